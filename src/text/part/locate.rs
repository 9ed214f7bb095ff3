//! Locating a part: which lines of a file it means, and where their bytes are.

use std::fmt;
use std::io::{self, Read, Seek};

use encoding_rs::Encoding;

use super::counter::{Counter, Extent, Mark};
use super::{Part, Span};
use crate::base::decode::{self, Binary};
use crate::base::limits;
use crate::base::wording::{Count, name_list};
use crate::text::sections::{self, Sections};

/// How many headings a refusal offers.
const MOST_OFFERED: usize = 40;

/// A file, or a page's text, to find a part in.
pub struct PartSource<'a, R> {
    pub reader: R,
    pub size: u64,
    /// It tells what kind of text this is.
    pub path: &'a str,
    /// The encoding, unless there is a byte-order mark.
    pub fallback: &'static Encoding,
}

/// What has been learnt of one file, so that many parts of it cost one pass.
#[derive(Default)]
pub struct PartIndex {
    marks: Vec<Mark>,
    sections: Option<Sections>,
}

pub enum PartError {
    Missing(MissingPart),
    Binary(Binary),
    Io(io::Error),
}

/// Why a file does not have the part that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MissingPart {
    /// The file has this many lines.
    Lines(u64),
    /// The slugs of some of the headings that it does have.
    Heading {
        some: Vec<String>,
        total: usize,
    },
    Malformed,
    NotMarkdown,
    MarkdownTooLarge,
}

impl PartIndex {
    /// Finds `part` in `source`. Only a line range is widened by `context`.
    pub fn locate<R: Read + Seek>(
        &mut self,
        part: &Part,
        mut source: PartSource<'_, R>,
        context: u64,
    ) -> Result<Extent, PartError> {
        let (span, context) = match part {
            Part::Lines(span) => (*span, context),
            Part::Heading(heading) => (self.section(heading, &mut source)?, 0),
            Part::Malformed => return Err(MissingPart::Malformed.into()),
        };
        let mut counter =
            Counter::new(source.reader, source.size, source.fallback, &mut self.marks)?;
        Ok(counter.locate(span, context)?.map_err(MissingPart::Lines)?)
    }

    fn section<R: Read>(
        &mut self,
        heading: &str,
        source: &mut PartSource<'_, R>,
    ) -> Result<Span, PartError> {
        if !sections::is_markdown(source.path) {
            return Err(MissingPart::NotMarkdown.into());
        }
        if source.size > limits::MARKDOWN_BYTES {
            return Err(MissingPart::MarkdownTooLarge.into());
        }
        let sections = match &mut self.sections {
            Some(known) => known,
            unknown => unknown.insert(Sections::of(&source.text()?)),
        };
        let Some(lines) = sections.find(heading) else {
            let some = sections.slugs().iter().take(MOST_OFFERED).cloned().collect();
            return Err(MissingPart::Heading { some, total: sections.count() }.into());
        };
        Ok(Span::Range { first: lines.first, last: lines.last })
    }
}

impl<R: Read> PartSource<'_, R> {
    fn text(&mut self) -> Result<String, PartError> {
        let mut bytes = Vec::new();
        self.reader.by_ref().take(self.size).read_to_end(&mut bytes)?;
        Ok(decode::text(bytes, self.fallback).map_err(PartError::Binary)?.text)
    }
}

impl From<MissingPart> for PartError {
    fn from(missing: MissingPart) -> Self {
        Self::Missing(missing)
    }
}

impl From<io::Error> for PartError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl MissingPart {
    /// A part that the file does have.
    pub fn example(&self) -> String {
        match self {
            Self::Lines(0) => String::new(),
            Self::Lines(count) => format!(":1-{}", count.min(&20)),
            Self::Heading { some, .. } if !some.is_empty() => format!("#{}", some[0]),
            _ => ":1-20".into(),
        }
    }
}

impl fmt::Display for MissingPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lines(count) => {
                let lines = Count(*count, "line");
                write!(f, "no such lines: it has {lines}, and a range counts up from 1")
            }
            Self::Heading { total: 0, .. } => f.write_str("no such heading: it has none"),
            Self::Heading { some, total } => {
                let slugs = name_list(some.iter().map(|slug| format!("#{slug}")), *total);
                write!(f, "no such heading: it has {slugs}")
            }
            Self::Malformed => {
                f.write_str("the file exists, but what follows its name is no range of lines")
            }
            Self::NotMarkdown => {
                f.write_str("only Markdown has named sections, so give line numbers")
            }
            Self::MarkdownTooLarge => write!(
                f,
                "over {} MiB is too large to search for a heading, so give line numbers",
                limits::MARKDOWN_BYTES >> 20
            ),
        }
    }
}
