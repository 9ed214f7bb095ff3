//! Piped material, which is the first candidate. Following reads it before the loader does, so
//! withheld files leave it here, and no later stage has the text as it came.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::Gatherer;
use super::candidate_set::Identity;
use crate::access::filter::{Quote, QuoteForm, RuleError, Withholder};
use crate::base::decode::Decoded;
use crate::formats::convert::Converted;
use crate::model::candidate::{Candidate, Kind, Origin, SourceInfo};
use crate::model::problem::Problem;
use crate::model::warning::{Warning, WarningKind};

/// What came on stdin beside a prompt that is an argument.
pub enum Piped {
    Nothing,
    /// A pipe with nothing in it, which often means that the command before it failed.
    Empty,
    Text(Arc<Decoded>),
    Converted(Converted),
}

impl Gatherer<'_> {
    /// Returns the text that may be followed. `is_alone` says that the prompt has no references.
    pub(super) fn add_piped<'p>(
        &mut self,
        piped: &'p Piped,
        is_alone: bool,
    ) -> Result<Cow<'p, str>, RuleError> {
        let mut followed = Cow::Borrowed("");
        let origin = match piped {
            Piped::Text(piped) => {
                let quotes = self.withheld_in(&piped.text)?;
                followed = with_stubs(&piped.text, &quotes);
                Ok(Origin::Piped(self.without_pictures(with_notes(piped, &quotes))))
            }
            Piped::Converted(converted) => Ok(Origin::Converted(converted.clone().into(), None)),
            Piped::Empty if is_alone => {
                Err(Problem::EmptyPipe { is_searched: self.options.searches_project })
            }
            Piped::Empty | Piped::Nothing => return Ok(followed),
        };
        let info = SourceInfo::named("stdin", Kind::Stdin);
        self.candidates.add(Identity::Piped, Candidate { info, origin });
        Ok(followed)
    }

    /// Finds what `text` quotes of withheld files, and warns of each file once.
    fn withheld_in(&mut self, text: &str) -> Result<Vec<Quote>, RuleError> {
        let withholds_secrets = self.options.withholds_secrets;
        let quotes = Withholder { filter: self.filter, withholds_secrets }.hunks_and_hits(text)?;
        let mut warned = HashSet::new();
        for Quote { path, why, form, .. } in &quotes {
            if warned.insert(path) {
                self.warnings.push(Warning::new(path, WarningKind::Withheld(*why, *form)));
            }
        }
        Ok(quotes)
    }
}

/// `piped` with one line for each diff of a withheld file, and for each run of hits in one.
fn with_notes(piped: &Arc<Decoded>, quotes: &[Quote]) -> Arc<Decoded> {
    if quotes.is_empty() {
        return piped.clone();
    }
    let (text, mut kept, mut copied) = (&piped.text, String::new(), 0);
    for quote in quotes {
        if !quote.continues {
            kept.extend([&text[copied..quote.bytes.start], &quote.note(text)]);
        }
        copied = quote.bytes.end;
    }
    Decoded { text: kept + &text[copied..], loss: piped.loss }.into()
}

/// `text` with an empty hunk or a word for each quote. It still points at the withheld files, so
/// the ledger says why they are not followed, but what they hold leads nowhere.
fn with_stubs<'t>(text: &'t str, quotes: &[Quote]) -> Cow<'t, str> {
    if quotes.is_empty() {
        return text.into();
    }
    let (mut kept, mut copied) = (String::new(), 0);
    for Quote { bytes, form, .. } in quotes {
        let stub = if *form == QuoteForm::Hunks { "@@ -0,0 +0,0 @@\n" } else { "withheld" };
        kept.extend([&text[copied..bytes.start], stub]);
        copied = bytes.end;
    }
    (kept + &text[copied..]).into()
}
