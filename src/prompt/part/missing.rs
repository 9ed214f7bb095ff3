//! Why a file does not have the part that was asked for, and what it has instead.

use std::fmt;

use crate::base::label::Label;
use crate::base::limits;
use crate::base::wording::{Count, name_list};
use crate::code::definitions::{Definitions, Name, ParseError};
use crate::formats::{convert, saved_page};
use crate::redact;

/// How many files a miss names as not parsed.
const MAX_UNPARSED: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MissingPart {
    /// The file has this many lines.
    Lines(u64),
    /// The slugs of some of the headings that it does have, the nearest first.
    Heading {
        some: Vec<String>,
        total: usize,
    },
    /// The nearest names that it does define.
    Definition(Vec<String>),
    /// The nearest names in a sweep, and its files that could not be parsed and so may define it.
    DefinitionInSweep {
        nearest: Vec<String>,
        unparsed: Vec<(Label, ParseError)>,
    },
    /// The paths of the nearest keys that it does have.
    Key(Vec<String>),
    /// The nearest fragments that a saved page does have.
    Fragment(Vec<String>),
    /// A saved page has next to no text.
    NoPageText,
    /// A saved page's markup has no outline.
    PageOutline,
    PageTooLarge,
    InConverted(convert::NoSuchPart),
    EmptyOutline,
    Malformed,
    UnknownLanguage,
    Unparsed(ParseError),
    MarkdownTooLarge,
}

impl MissingPart {
    /// None of `files` defines `name`.
    pub fn definition(name: &Name, files: &[Definitions]) -> Self {
        Self::Definition(redact::harmless(Definitions::nearest(files, name)))
    }

    /// No file of a sweep is known to define `name`. `files` are those with names like it.
    pub fn in_sweep(
        name: &Name,
        files: &[Definitions],
        unparsed: Vec<(Label, ParseError)>,
    ) -> Self {
        let nearest = redact::harmless(Definitions::nearest(files, name));
        Self::DefinitionInSweep { nearest, unparsed }
    }

    /// A part that the file does have.
    pub fn example(&self) -> String {
        match self {
            Self::Lines(0) | Self::EmptyOutline | Self::NoPageText => String::new(),
            Self::InConverted(missing) => missing.example(),
            Self::Lines(count) => format!(":1-{}", count.min(&20)),
            Self::Heading { some, .. }
            | Self::Definition(some)
            | Self::DefinitionInSweep { nearest: some, .. }
            | Self::Key(some)
            | Self::Fragment(some)
                if !some.is_empty() =>
            {
                format!("#{}", Label::new(&some[0]).as_str().replace(' ', "\\ "))
            }
            Self::Fragment(_) | Self::PageOutline => format!("#{}", saved_page::TEXT),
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
            Self::Heading { some, .. } if some.is_empty() => f.write_str("no such heading"),
            Self::Heading { some, total } => {
                let slugs = name_list(some.iter().map(|slug| format!("#{slug}")), *total);
                write!(f, "no such heading: it has {slugs}")
            }
            Self::Definition(nearest) => write_miss(f, "definition", nearest),
            Self::DefinitionInSweep { nearest, unparsed } => {
                write_miss(f, "definition", nearest)?;
                for error in [ParseError::TooLarge, ParseError::TooComplex] {
                    let files = unparsed.iter().filter(|it| it.1 == error).map(|it| &it.0);
                    let count = files.clone().count();
                    if count > 0 {
                        let files = name_list(files.take(MAX_UNPARSED), count);
                        write!(f, ". It may be in {files}: {error}")?;
                    }
                }
                Ok(())
            }
            Self::Key(nearest) => write_miss(f, "key", nearest),
            Self::Fragment(nearest) => write_miss(f, "fragment", nearest),
            Self::NoPageText => f.write_str("no text: a script may write it, so take its source"),
            Self::PageOutline => {
                f.write_str("no outline: take the text of the page, or a fragment")
            }
            Self::EmptyOutline => f.write_str("no outline: it has no definitions or headings"),
            Self::Malformed => f.write_str(
                "the file exists, but what follows its name is no range of lines and no name",
            ),
            Self::UnknownLanguage => {
                f.write_str("this type of file has no named parts, so give line numbers")
            }
            Self::PageTooLarge => write!(
                f,
                "over {} MiB is too large to read as a page, so give line numbers",
                saved_page::MAX_PAGE_BYTES >> 20
            ),
            Self::InConverted(missing) => missing.fmt(f),
            Self::Unparsed(error) => error.fmt(f),
            Self::MarkdownTooLarge => write!(
                f,
                "over {} MiB is too large to search for a heading, so give line numbers",
                limits::MARKDOWN_BYTES >> 20
            ),
        }
    }
}

fn write_miss(f: &mut fmt::Formatter<'_>, noun: &str, nearest: &[String]) -> fmt::Result {
    write!(f, "no such {noun}")?;
    if !nearest.is_empty() {
        write!(f, ": the nearest are {}", Label::new(&nearest.join(", ")))?;
    }
    Ok(())
}
