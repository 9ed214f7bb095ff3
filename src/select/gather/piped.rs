//! Piped material, which is the first candidate.

use super::Gatherer;
use super::candidate_set::Identity;
use crate::access::filter::{RuleError, SkipReason};
use crate::base::decode::Decoded;
use crate::formats::convert::Converted;
use crate::model::candidate::{Candidate, Kind, Origin, SourceInfo};
use crate::model::problem::Problem;
use crate::model::warning::{Warning, WarningKind, Withholding};
use crate::tool_output::diff::{self, Withheld};

/// What came on stdin beside a prompt that is an argument.
pub enum Piped {
    Nothing,
    /// A pipe with nothing in it, which often means that the command before it failed.
    Empty,
    Text(Decoded),
    Converted(Converted),
}

impl Gatherer<'_> {
    /// `is_alone` says that the prompt has no references.
    pub(super) fn add_piped(&mut self, piped: &Piped, is_alone: bool) -> Result<(), RuleError> {
        let origin = match piped {
            Piped::Text(piped) => {
                Ok(Origin::Piped(Decoded { text: self.withhold(&piped.text)?, ..*piped }.into()))
            }
            Piped::Converted(converted) => Ok(Origin::Converted(converted.clone().into(), None)),
            Piped::Empty if is_alone => Err(Problem::EmptyPipe),
            Piped::Empty | Piped::Nothing => return Ok(()),
        };
        let info = SourceInfo::named("stdin", Kind::Stdin);
        self.candidates.add(Identity::Piped, Candidate { info, origin });
        Ok(())
    }

    /// `text` without the hunks of excluded and secret files.
    fn withhold(&mut self, text: &str) -> Result<String, RuleError> {
        let mut failure = None;
        let (text, withheld) = diff::withhold(text, |path| match self.filter.judge_in_diff(path) {
            Ok(Some(SkipReason::Secret)) if self.options.withholds_secrets => {
                Some(Withholding::Secret)
            }
            Ok(Some(SkipReason::Excluded)) => Some(Withholding::Excluded),
            Ok(_) => None,
            Err(error) => {
                failure = Some(error);
                None
            }
        });
        for Withheld { path, why } in withheld {
            self.warnings.push(Warning::new(&path, WarningKind::Withheld(why)));
        }
        failure.map_or(Ok(self.without_pictures(text.into_owned())), Err)
    }
}
