//! Piped material, which is the first candidate.

use super::Gatherer;
use super::candidate_set::Identity;
use crate::access::filter::RuleError;
use crate::base::decode::Decoded;
use crate::model::candidate::{Candidate, Kind, Origin, SourceInfo};
use crate::model::problem::Problem;
use crate::text::convert::{ConvertError, Converted};

/// What came on stdin beside a prompt that is an argument.
pub enum Piped {
    Nothing,
    /// A pipe with nothing in it, which often means that the command before it failed.
    Empty,
    Text(Decoded),
    Converted(Result<Converted, ConvertError>),
}

impl Gatherer<'_> {
    /// `is_alone` says that the prompt has no references.
    pub(super) fn add_piped(&mut self, piped: &Piped, is_alone: bool) -> Result<(), RuleError> {
        let origin = match piped {
            Piped::Text(piped) => Ok(Origin::Piped(piped.clone().into())),
            Piped::Converted(Ok(converted)) => {
                Ok(Origin::Converted(converted.clone().into(), None))
            }
            Piped::Converted(Err(error)) => Err(Problem::Convert(error.clone().into())),
            Piped::Empty if is_alone => Err(Problem::EmptyPipe),
            Piped::Empty | Piped::Nothing => return Ok(()),
        };
        let info = SourceInfo::named("stdin", Kind::Stdin);
        self.candidates.add(Identity::Piped, Candidate { info, origin });
        Ok(())
    }
}
