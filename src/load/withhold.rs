//! Withholding in what is loaded: a saved patch or log may quote an excluded or a secret file.

use std::sync::OnceLock;

use super::text::RawText;
use super::{Loader, Read, Redaction};
use crate::access::filter::{Filter, Quote, RuleError, Withholder};
use crate::access::jail::JailedPath;
use crate::base::label::Label;
use crate::base::lines::{LineIndex, Lines};
use crate::base::size::FileCap;
use crate::model::problem::{Problem, TooLarge};
use crate::model::warning::WarningKind;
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
    host: Host,
    /// Whether blank lines stand in for those taken out, since the divisions of a converted text
    /// count its lines.
    pub keeps_line_count: bool,
}

impl QuoteFinder<'_> {
    /// `None` if the rules cannot be applied, so that none of `text` may be used.
    pub fn find(&self, text: &str) -> Option<Vec<Quote>> {
        self.withholder.hunks(text, self.host).map_err(|error| self.failure.set(error)).ok()
    }
}

impl Loader<'_> {
    pub(super) fn quote_finder(&self, read: &Read) -> QuoteFinder<'_> {
        let Exclusions { filter, failure } = self.exclusions;
        let withholds_secrets = self.options.redaction != Redaction::Off;
        let host = match &read.path {
            _ if read.divisions.is_some() => Host::Source,
            Some(path) => Host::of(path),
            None => Host::Output,
        };
        let withholder = Withholder { filter, withholds_secrets };
        QuoteFinder { withholder, failure, host, keeps_line_count: read.divisions.is_some() }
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
        if read.divisions.is_some() || !read.raw.iter().any(lacks_header) {
            return Ok(());
        }
        let mut window = self.window(path)?;
        if window.size > MAX_PATCH_BYTES {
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

/// One warning for the excluded files among `quotes`, and one for the secret ones.
pub fn warnings(quotes: &[Quote]) -> Vec<WarningKind> {
    let mut quotes = Vec::from_iter(quotes.iter().map(|quote| (quote.why, quote.path.as_str())));
    quotes.sort_unstable();
    quotes.dedup();
    let alike = quotes.chunk_by(|a, b| a.0 == b.0);
    let labels = |files: &[(_, &str)]| files.iter().map(|(_, path)| Label::new(path)).collect();
    alike.map(|files| WarningKind::QuotesWithheld(files[0].0, labels(files))).collect()
}
