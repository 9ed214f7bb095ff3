//! Locating a part: which lines of a file it means, and where their bytes are.

use std::io::{self, Read, Seek};
use std::slice;

use encoding_rs::Encoding;

use super::counter::{Counter, Extent, Mark};
use super::{MissingPart, Span};
use crate::base::decode::{self, Binary};
use crate::base::limits;
use crate::base::lines::{Lines, Runs};
use crate::base::nearest::{Fragment, nearest_fragments};
use crate::code::definitions::{Case, DataFormat, Definitions, Keys, Language, Name, ParseError};
use crate::formats::saved_page;
use crate::formats::sections::{Markup, Sections};
use crate::redact;

/// How many headings a refusal offers.
const MAX_OFFERED: usize = 40;
/// How many misses in one file get the nearest names, which takes a look at all of them.
const MAX_SEARCHES: usize = 40;
/// What a line brings on each side when no definition holds it.
const NEARBY_LINES: u64 = 20;

/// How a range of lines is widened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// By this many lines on each side.
    Lines(u64),
    /// To the definitions that hold its ends, if they have at most `longest` lines.
    Definition { longest: u64 },
}

impl Context {
    /// What it adds on each side where there are no definitions.
    pub fn lines(self) -> u64 {
        match self {
            Self::Lines(count) => count,
            Self::Definition { .. } => NEARBY_LINES,
        }
    }
}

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
    misses: usize,
    sections: Option<Sections>,
    definitions: Option<Result<Definitions, MissingPart>>,
    keys: Option<Result<Keys, ParseError>>,
}

pub enum PartError {
    Missing(MissingPart),
    Binary(Binary),
    Io(io::Error),
}

/// Whether a file of this name can have definitions or headings, which a sweep looks for.
pub fn has_named_parts(path: &str) -> bool {
    Markup::of(path).is_some() || Language::is_possible(path)
}

/// Whether a file of this name can define a name that ends in `!` or `?`.
pub fn may_have_marked_names(path: &str) -> bool {
    Language::of(path, "").map_or(Language::is_possible(path), Language::has_marked_names)
}

/// The lines of the signatures in `text`, or of its headings or keys.
pub fn outline(path: &str, text: &str) -> Result<Runs, MissingPart> {
    let outline = if let Some(markup) = Markup::of(path) {
        markup.outline(text)
    } else if let Some(format) = DataFormat::of(path) {
        let keys = Keys::parse(format, text).map_err(MissingPart::Unparsed)?;
        keys.outline().iter().map(|key| Lines::one(key.line)).collect()
    } else if saved_page::is_saved_page(path) {
        return Err(MissingPart::PageOutline);
    } else {
        parse(path, text)?.outline()
    };
    if outline.is_empty() { Err(MissingPart::EmptyOutline) } else { Ok(outline) }
}

fn parse(path: &str, text: &str) -> Result<Definitions, MissingPart> {
    let language = Language::of(path, text).ok_or(MissingPart::UnknownLanguage)?;
    Definitions::parse(language, text).map_err(MissingPart::Unparsed)
}

impl PartIndex {
    /// The lines of `spans`, widened by `context`.
    pub fn ranges<R: Read + Seek>(
        &mut self,
        spans: &[Span],
        source: &mut PartSource<'_, R>,
        context: Context,
    ) -> Result<Vec<Extent>, PartError> {
        let mut counter = self.counter(source)?;
        let mut extents = Vec::new();
        for &span in spans {
            extents.push(counter.locate(span)?.map_err(MissingPart::Lines)?);
        }
        if extents.len() == 1 && context == Context::Lines(0) {
            return Ok(extents);
        }
        let asked = Vec::from_iter(extents.iter().map(|extent| extent.lines));
        let widened = self.widened(&asked, source, context);
        self.extents(&widened, source)
    }

    /// The result may run past the last line.
    pub(super) fn widened<R: Read + Seek>(
        &mut self,
        asked: &[Lines],
        source: &mut PartSource<'_, R>,
        context: Context,
    ) -> Runs {
        let (definitions, longest) = match context {
            Context::Definition { longest } => (self.definitions(source).ok(), longest),
            Context::Lines(_) => (None, 0),
        };
        let mut widened = asked.to_vec();
        for end in asked.iter().flat_map(|lines| [lines.first, lines.last]) {
            if let Some(definitions) = definitions
                && let Some(holder) = definitions.holding(end)
                && holder.lines.count() <= longest
            {
                widened.push(holder.lines);
                widened.extend(definitions.openings(holder));
            } else {
                let first = end.saturating_sub(context.lines()).max(1);
                widened.push(Lines { first, last: end.saturating_add(context.lines()) });
            }
        }
        widened.into_iter().collect()
    }

    /// The lines of the section, the keys or the definitions called `name`.
    pub fn named<R: Read + Seek>(
        &mut self,
        name: &str,
        source: &mut PartSource<'_, R>,
    ) -> Result<Vec<Extent>, PartError> {
        let runs = if let Some(markup) = Markup::of(source.path) {
            self.section(markup, name, source)?.into()
        } else if let Some(format) = DataFormat::of(source.path) {
            self.key(format, name, source)?
        } else {
            self.definition_or_field(name, source)?
        };
        self.extents(&runs, source)
    }

    /// Counts a miss, and says whether it still earns a search for the nearest names.
    fn may_search(&mut self) -> bool {
        self.misses += 1;
        self.misses <= MAX_SEARCHES
    }

    fn definition_or_field<R: Read + Seek>(
        &mut self,
        written: &str,
        source: &mut PartSource<'_, R>,
    ) -> Result<Runs, PartError> {
        let definitions = self.definitions(source)?.clone();
        let name = Name::parse(written).ok_or(MissingPart::Malformed)?;
        for case in [Case::Exact, Case::Any] {
            if let Some((runs, _)) = definitions.find_or_field(&name, case) {
                return Ok(runs);
            }
        }
        let searched = if self.may_search() { slice::from_ref(&definitions) } else { &[] };
        Err(MissingPart::definition(&name, searched).into())
    }

    fn key<R: Read + Seek>(
        &mut self,
        format: DataFormat,
        path: &str,
        source: &mut PartSource<'_, R>,
    ) -> Result<Runs, PartError> {
        let runs = self.keys(format, source)?.find(path);
        if !runs.is_empty() {
            return Ok(runs);
        }
        let nearest =
            if self.may_search() { self.keys(format, source)?.nearest(path) } else { Vec::new() };
        Err(MissingPart::Key(redact::harmless(nearest)).into())
    }

    fn keys<R: Read + Seek>(
        &mut self,
        format: DataFormat,
        source: &mut PartSource<'_, R>,
    ) -> Result<&Keys, PartError> {
        if source.size > limits::PARSED_BYTES {
            return Err(MissingPart::Unparsed(ParseError::TooLarge).into());
        }
        let parsed = match &mut self.keys {
            Some(known) => known,
            unknown => unknown.insert(Keys::parse(format, &source.text()?)),
        };
        parsed.as_ref().map_err(|&error| MissingPart::Unparsed(error).into())
    }

    /// Where those of `runs` that exist are.
    pub fn extents<R: Read + Seek>(
        &mut self,
        runs: &Runs,
        source: &mut PartSource<'_, R>,
    ) -> Result<Vec<Extent>, PartError> {
        let (mut counter, mut extents) = (self.counter(source)?, Vec::new());
        for Lines { first, last } in runs.iter() {
            match counter.locate(Span::Range { first, last })? {
                Ok(extent) => extents.push(extent),
                Err(total) if extents.is_empty() => return Err(MissingPart::Lines(total).into()),
                Err(_) => break,
            }
        }
        Ok(extents)
    }

    fn counter<'a, R: Read + Seek>(
        &'a mut self,
        source: &'a mut PartSource<'_, R>,
    ) -> io::Result<Counter<'a, &'a mut R>> {
        Counter::new(&mut source.reader, source.size, source.fallback, &mut self.marks)
    }

    fn section<R: Read + Seek>(
        &mut self,
        markup: Markup,
        heading: &str,
        source: &mut PartSource<'_, R>,
    ) -> Result<Lines, PartError> {
        if let Some(lines) = self.sections(markup, source)?.find(heading) {
            return Ok(lines);
        }
        let may_search = self.may_search();
        let sections = self.sections(markup, source)?;
        let slugs = sections.slugs().iter().map(|name| Fragment { name, is_section: false });
        let nearest = if may_search { nearest_fragments(heading, slugs) } else { Vec::new() };
        let others = sections.slugs().iter().filter(|slug| !nearest.contains(slug));
        let some = nearest.iter().chain(others).take(MAX_OFFERED).cloned().collect();
        Err(MissingPart::Heading { some, total: sections.count() }.into())
    }

    fn sections<R: Read + Seek>(
        &mut self,
        markup: Markup,
        source: &mut PartSource<'_, R>,
    ) -> Result<&Sections, PartError> {
        if source.size > limits::MARKDOWN_BYTES {
            return Err(MissingPart::MarkdownTooLarge.into());
        }
        Ok(match &mut self.sections {
            Some(known) => known,
            unknown => unknown.insert(Sections::in_markup(markup, &source.text()?)),
        })
    }

    /// What may follow a `#`. Keys are too many to list, so they are only those that go on from `start`.
    pub fn names<R: Read + Seek>(
        &mut self,
        start: &str,
        source: &mut PartSource<'_, R>,
    ) -> Result<Vec<String>, PartError> {
        if let Some(markup) = Markup::of(source.path) {
            return Ok(self.sections(markup, source)?.slugs().to_vec());
        }
        if let Some(format) = DataFormat::of(source.path) {
            return Ok(redact::harmless(self.keys(format, source)?.completions(start)));
        }
        Ok(redact::harmless(self.definitions(source)?.names()))
    }

    /// The lines of the definitions called `written`, if there are any.
    pub(super) fn defined<R: Read + Seek>(
        &mut self,
        written: &str,
        source: &mut PartSource<'_, R>,
    ) -> Result<Runs, PartError> {
        let definitions = self.definitions(source)?;
        let name = Name::parse(written).ok_or(MissingPart::Malformed)?;
        let exact = definitions.find(&name, Case::Exact);
        Ok(if exact.is_empty() { definitions.find(&name, Case::Any) } else { exact })
    }

    fn definitions<R: Read + Seek>(
        &mut self,
        source: &mut PartSource<'_, R>,
    ) -> Result<&Definitions, PartError> {
        if !Language::is_possible(source.path) {
            return Err(MissingPart::UnknownLanguage.into());
        }
        if source.size > limits::PARSED_BYTES {
            return Err(MissingPart::Unparsed(ParseError::TooLarge).into());
        }
        let parsed = match &mut self.definitions {
            Some(known) => known,
            unknown => unknown.insert(parse(source.path, &source.text()?)),
        };
        parsed.as_ref().map_err(|missing| missing.clone().into())
    }
}

impl<R: Read + Seek> PartSource<'_, R> {
    pub fn text(&mut self) -> Result<String, PartError> {
        let mut bytes = Vec::with_capacity(self.size as usize);
        self.reader.rewind()?;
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
