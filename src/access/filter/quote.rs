//! A quote is a stretch of a text that shows a withheld file. A note takes its place.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuoteForm {
    /// All the hunks below one header.
    Hunks,
    /// A run of hits, from the text of the first, or of other lines.
    Lines,
}

impl QuoteForm {
    /// An empty hunk or an empty text. It still points at the withheld file, so the ledger says why
    /// that is not followed, but it leads nowhere else.
    pub fn stub(self) -> &'static str {
        if self == Self::Hunks { "@@ -0,0 +0,0 @@" } else { "_" }
    }
}

#[derive(Clone, Debug)]
pub struct Quote {
    /// With its last line end, unless a sentence goes on after it.
    pub bytes: Range<usize>,
    pub form: QuoteForm,
    /// As the text gives it, which may be anything.
    pub path: String,
    pub why: Withholding,
}

impl Quote {
    /// What takes its place in `text`.
    pub fn note(&self, text: &str) -> String {
        let quoted = &text[self.bytes.clone()];
        let line_end = ["\r\n", "\r", "\n"].into_iter().find(|end| quoted.ends_with(end));
        note(self.form, self.why) + line_end.unwrap_or_default()
    }

    /// `text` with what `stand_in` gives for each of its `quotes`.
    pub fn replace<'t>(
        text: &'t str,
        quotes: &[Self],
        stand_in: impl Fn(&Self) -> String,
    ) -> Cow<'t, str> {
        if quotes.is_empty() {
            return text.into();
        }
        let (mut kept, mut copied) = (String::new(), 0);
        for quote in quotes {
            kept.extend([&text[copied..quote.bytes.start], &stand_in(quote)]);
            copied = quote.bytes.end;
        }
        (kept + &text[copied..]).into()
    }

    /// `text` with a stub of the same length for each note, whose words are nothing to search for.
    pub fn stub_notes(text: &str) -> Cow<'_, str> {
        let mut stubbed = Cow::Borrowed(text);
        for form in [QuoteForm::Hunks, QuoteForm::Lines] {
            for note in [Withholding::Secret, Withholding::Excluded].map(|why| note(form, why)) {
                if memchr::memmem::find(stubbed.as_bytes(), note.as_bytes()).is_some() {
                    stubbed =
                        stubbed.replace(&note, &format!("{:1$}", form.stub(), note.len())).into();
                }
            }
        }
        stubbed
    }

    /// `quotes` in order, with one for each run of a file's lines that only blank ones divide.
    pub(super) fn joined(mut quotes: Vec<Self>, text: &str) -> Vec<Self> {
        quotes.sort_by_key(|quote| quote.bytes.start);
        quotes.dedup_by(|next, run| {
            let is_one_run = (run.form, next.form) == (QuoteForm::Lines, QuoteForm::Lines)
                && run.path.trim_start_matches("./") == next.path.trim_start_matches("./")
                && text[run.bytes.end..next.bytes.start].trim_start().is_empty();
            if is_one_run {
                run.bytes.end = next.bytes.end;
            }
            is_one_run
        });
        quotes
    }
}

fn note(form: QuoteForm, why: Withholding) -> String {
    let what = if form == QuoteForm::Hunks { "changes to" } else { "lines of" };
    format!("[... the {what} this file are withheld: {why} ...]")
}
