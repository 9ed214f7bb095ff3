//! To withhold a file is to keep its text out where another text quotes it under its name: in the
//! hunks of a diff, or in the hits of a search.

use std::fmt;
use std::ops::Range;

use super::{Filter, RuleError, SkipReason};
use crate::tool_output::diff::{self, Host};
use crate::tool_output::search_hits::{self, Likelihood};
use crate::tool_output::uncoloured::Uncoloured;

/// Why a file is withheld.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Withholding {
    Secret,
    Excluded,
}

impl fmt::Display for Withholding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Secret { "secret" } else { "excluded" })
    }
}

/// How a text quotes a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuoteForm {
    /// All the hunks below one header, with their line ends.
    Hunks,
    /// The text of one hit, without its path, its number and its line end.
    Hit,
}

/// A stretch of a text that shows a withheld file.
#[derive(Clone, Debug)]
pub struct Quote {
    pub bytes: Range<usize>,
    pub form: QuoteForm,
    /// As the text gives it, which may be anything.
    pub path: String,
    pub why: Withholding,
    /// Whether the note for the quote before this one stands for both.
    pub continues: bool,
}

impl Quote {
    /// What takes its place in `text`.
    pub fn note(&self, text: &str) -> String {
        let why = self.why;
        if self.form == QuoteForm::Hit {
            return format!("[... the lines of this file are withheld: {why} ...]");
        }
        let line_end =
            ["\r\n", "\r"].into_iter().find(|end| text[..self.bytes.start].ends_with(end));
        format!(
            "[... the changes to this file are withheld: {why} ...]{}",
            line_end.unwrap_or("\n")
        )
    }
}

#[derive(Clone, Copy)]
pub struct Withholder<'a> {
    pub filter: &'a Filter<'a>,
    /// Whether secret files are withheld, as excluded ones always are.
    pub withholds_secrets: bool,
}

impl Withholder<'_> {
    /// The hunks of withheld files in `text`, in order. Every path that a header may mean counts,
    /// before the change and after it, so a rename hides nothing.
    pub fn hunks(self, text: &str, host: Host) -> Result<Vec<Quote>, RuleError> {
        let mut quotes = Vec::new();
        for (paths, bytes) in diff::contents(text, host) {
            for path in paths {
                if let Some(why) = self.judge(&path, Likelihood::Sure)? {
                    let form = QuoteForm::Hunks;
                    quotes.push(Quote { bytes, form, path, why, continues: false });
                    break;
                }
            }
        }
        Ok(quotes)
    }

    /// The hunks of withheld files in a tool's output, and a search's hits in them, in order.
    pub fn hunks_and_hits(self, text: &str) -> Result<Vec<Quote>, RuleError> {
        let (mut quotes, mut hits) = (self.hunks(text, Host::Output)?, self.hits(text)?);
        hits.retain(|hit| {
            let next = quotes.partition_point(|hunks| hunks.bytes.end <= hit.bytes.start);
            quotes.get(next).is_none_or(|hunks| hit.bytes.end < hunks.bytes.start)
        });
        quotes.append(&mut hits);
        quotes.sort_by_key(|quote| quote.bytes.start);
        Ok(quotes)
    }

    fn hits(self, text: &str) -> Result<Vec<Quote>, RuleError> {
        let (plain, mut failure) = (Uncoloured::new(text), None);
        let hits = search_hits::find(&plain.text, |written, likelihood| {
            let verdict = self.judge(&search_hits::path_of(written), likelihood);
            verdict.map_err(|error| failure = Some(error)).ok()?
        });
        let (mut quotes, mut has_note) = (Vec::new(), false);
        for hit in hits {
            let continues = hit.continues && has_note;
            // A blank line earns no note of its own.
            has_note = continues || !hit.text.is_empty();
            if has_note {
                let (path, form) = (search_hits::path_of(hit.path).into_owned(), QuoteForm::Hit);
                quotes.push(Quote { bytes: hit.text, form, path, why: hit.about, continues });
            }
        }
        plain.restore(quotes.iter_mut().map(|quote| &mut quote.bytes));
        failure.map_or(Ok(quotes), Err)
    }

    fn judge(self, path: &str, likelihood: Likelihood) -> Result<Option<Withholding>, RuleError> {
        Ok(match self.filter.judge_quoted(path, likelihood)? {
            Some(SkipReason::Excluded) => Some(Withholding::Excluded),
            Some(SkipReason::Secret) if self.withholds_secrets => Some(Withholding::Secret),
            _ => None,
        })
    }
}
