//! Withholding in what is loaded: a saved patch or log may quote an excluded or a secret file.

use std::sync::OnceLock;

use super::text::RawText;
use super::{Loader, Read, Redaction};
use crate::access::filter::{Filter, Quote, RuleError, TextKind, Withholder};
use crate::access::jail::JailedPath;
use crate::base::lines::{LineIndex, Lines};
use crate::base::size::FileCap;
use crate::model::candidate::{Kind, SourceInfo};
use crate::model::problem::{Problem, TooLarge};
use crate::redact::LEAD_BYTES;
use crate::tool_output::diff::{self, Host};

/// The most that is read to learn whose hunk a part lies in.
const MAX_PATCH_BYTES: u64 = 256 << 20;

/// The filter as the loader's threads share it.
pub struct Exclusions<'a> {
    filter: Filter<'a>,
    /// The first rule file that could not be applied.
    failure: OnceLock<RuleError>,
}

impl<'a> Exclusions<'a> {
    pub fn new(filter: Filter<'a>) -> Self {
        Self { filter, failure: OnceLock::new() }
    }

    /// Fails if loading met rules that cannot be applied. The run must then write nothing.
    pub fn check(&self) -> Result<(), RuleError> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    pub(super) fn is_untrusted(&self) -> bool {
        self.filter.is_untrusted()
    }
}

/// How one source's text is searched for withheld files.
#[derive(Clone, Copy)]
pub struct QuoteFinder<'a> {
    withholder: Withholder<'a>,
    failure: &'a OnceLock<RuleError>,
    kind: TextKind,
    /// Whether blank lines stand in for those taken out, since the divisions of a converted text
    /// count its lines.
    pub keeps_line_count: bool,
}

impl QuoteFinder<'_> {
    /// `None` if the rules cannot be applied, so that none of `text` may be used.
    pub fn find(&self, text: &str) -> Option<Vec<Quote>> {
        self.withholder.quotes(text, self.kind).map_err(|error| self.failure.set(error)).ok()
    }
}

impl Loader<'_> {
    pub(super) fn withholder(&self) -> Withholder<'_> {
        let withholds_secrets = self.options.redaction != Redaction::Off;
        Withholder {
            filter: &self.exclusions.filter,
            withholds_secrets,
            encoding: self.options.encoding,
        }
    }

    /// `None` if what the source quotes may stay, or is already gone.
    pub(super) fn quote_finder(&self, info: &SourceInfo, read: &Read) -> Option<QuoteFinder<'_>> {
        let keeps_line_count = read.divisions.is_some();
        let kind = match &read.path {
            _ if read.is_piped => return None,
            _ if info.kind == Kind::Stdin => TextKind::Output,
            // A page from the web is about other files than the project's.
            None if info.kind == Kind::Url && self.is_own_choice(info) => return None,
            _ if keeps_line_count => TextKind::Saved(Host::Prose),
            Some(path) => TextKind::of_file(path)?,
            None => TextKind::Saved(Host::Output),
        };
        let (withholder, failure) = (self.withholder(), &self.exclusions.failure);
        Some(QuoteFinder { withholder, failure, kind, keeps_line_count })
    }

    /// Gives a part the whole file around it, if the part may lie in a hunk whose header is further
    /// back than was read.
    pub(super) fn reach_headers(&self, path: &JailedPath, read: &mut Read) -> Result<(), Problem> {
        let lacks_header = |raw: &RawText| {
            raw.kept.first().is_some_and(|(first_line, bytes)| {
                // Decoding may make a lead a third as long.
                let is_cut = *first_line > 1 && bytes.start as u64 >= LEAD_BYTES / 3;
                is_cut && diff::may_be_all_hunks(&raw.text[..bytes.start])
            })
        };
        let is_code = TextKind::of_file(&path.slashed()).is_none();
        if is_code || read.divisions.is_some() || !read.raw.iter().any(lacks_header) {
            return Ok(());
        }
        let mut window = self.window(path)?;
        if window.size > MAX_PATCH_BYTES {
            // A list in YAML and a column of numbers have signs too.
            if !window.holds("@@ -")? {
                return Ok(());
            }
            let cap = FileCap { bytes: MAX_PATCH_BYTES, ..self.options.file_cap };
            return Err(TooLarge::new(window.size, cap).into());
        }
        let bytes = window.first(MAX_PATCH_BYTES)?;
        let text = window.text(bytes)?.text;
        let index = LineIndex::new(&text);
        let kept = read.raw.iter().flat_map(|raw| &raw.kept).map(|(first_line, bytes)| {
            let start = index.bytes(Lines::one(*first_line)).start;
            (*first_line, start..text.floor_char_boundary(start + bytes.len()))
        });
        read.raw = vec![RawText { kept: kept.collect(), text }];
        Ok(())
    }
}
