//! Piped material and the diff of `--diff`, which are the first candidates. Following reads them
//! before the loader does, so withheld files leave them here, and no later stage has them as they came.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::Gatherer;
use super::candidate_set::Identity;
use crate::access::filter::{Quote, QuoteForm, RuleError, Withholder};
use crate::base::decode::Decoded;
use crate::formats::convert::Converted;
use crate::model::candidate::{Candidate, Kind, Origin, SourceInfo, Why};
use crate::model::problem::Problem;
use crate::model::warning::{Warning, WarningKind};
use crate::select::Uncommitted;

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
            Piped::Text(piped) => Ok(self.screened(piped, &mut followed)?),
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

    /// Returns the text that may be followed.
    pub(super) fn add_uncommitted<'u>(
        &mut self,
        uncommitted: Option<&'u Uncommitted>,
    ) -> Result<Cow<'u, str>, RuleError> {
        let mut followed = Cow::Borrowed("");
        let Some(Uncommitted { info, diff, left_out }) = uncommitted else { return Ok(followed) };
        let origin = if diff.text.is_empty() {
            Err(Problem::NoChanges)
        } else {
            Ok(self.screened(diff, &mut followed)?)
        };
        self.candidates.add(Identity::Diff, Candidate { info: info.clone(), origin });
        for (label, problem) in left_out.iter().cloned() {
            let file = SourceInfo::named("", Kind::File);
            let info = SourceInfo { label: label.clone(), why: Why::Untracked, ..file };
            self.candidates
                .add(Identity::Untracked(label), Candidate { info, origin: Err(problem) });
        }
        Ok(followed)
    }

    /// What the model may see of a tool's `output`. It also sets the text that may be `followed`.
    fn screened<'o>(
        &mut self,
        output: &'o Arc<Decoded>,
        followed: &mut Cow<'o, str>,
    ) -> Result<Origin, RuleError> {
        let quotes = self.withheld_in(&output.text)?;
        *followed = with_stubs(&output.text, &quotes);
        Ok(Origin::Piped(self.without_pictures(with_notes(output, &quotes))))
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
