//! Piped material and the diff of `--diff`, which are the first candidates. Following reads them
//! before the loader does, so withheld files leave them here, and no later stage has them as they came.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::Gatherer;
use super::candidate_set::Identity;
use crate::access::filter::{Quote, RuleError, TextKind};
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
        *followed =
            Quote::replace(&output.text, &quotes, |quote| format!("{}\n", quote.form.stub()));
        Ok(Origin::Piped(self.without_pictures(with_notes(output, &quotes))))
    }

    /// Finds what `text` quotes of withheld files, and warns of each file once.
    fn withheld_in(&mut self, text: &str) -> Result<Vec<Quote>, RuleError> {
        let quotes = self.options.withholder(self.filter).quotes(text, TextKind::Output)?;
        let mut warned = HashSet::new();
        for Quote { path, why, form, .. } in &quotes {
            if warned.insert(path) {
                self.warnings.push(Warning::new(path, WarningKind::Withheld(*why, *form)));
            }
        }
        Ok(quotes)
    }
}

/// `piped` with one line for each quote.
fn with_notes(piped: &Arc<Decoded>, quotes: &[Quote]) -> Arc<Decoded> {
    match Quote::replace(&piped.text, quotes, |quote| quote.note(&piped.text)) {
        Cow::Borrowed(_) => piped.clone(),
        Cow::Owned(text) => Decoded { text, loss: piped.loss }.into(),
    }
}
