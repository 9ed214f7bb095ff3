//! An outcome is what became of a source. Its sentence, its JSON `status` and `reason`, and its
//! weight under `--strict` all come from here.

use std::fmt;

pub use super::note::Remark;
pub use super::problem::{Excess, Miss, NoPart, Problem};
pub use crate::access::web::error::FetchFailure;

use crate::model::candidate::Tier;
use crate::render::Block;

#[derive(Debug)]
pub enum Outcome {
    In(Box<Block>),
    /// For lack of budget.
    Dropped,
    /// Asked for, but it cannot go in.
    Refused(Problem),
    /// Passed over by a sweep, or only a mention.
    Skipped(Problem),
    /// It tried to leave the project, which fails the run.
    Rejected,
}

impl Outcome {
    /// A sweep asks for whatever text there is, so only text that it cannot deliver is refused.
    pub fn of(problem: Problem, tier: Tier) -> Self {
        match (&problem, tier) {
            (Problem::Mention, _) => Self::Skipped(problem),
            (Problem::TooLarge(_) | Problem::Unreadable(..), _) | (_, Tier::Named) => {
                Self::Refused(problem)
            }
            (_, Tier::Derived) => Self::Skipped(problem),
        }
    }

    pub fn block(&self) -> Option<&Block> {
        if let Self::In(block) = self { Some(block) } else { None }
    }

    pub fn status(&self) -> &'static str {
        match self {
            Self::In(block) if block.is_cut() => "truncated",
            Self::In(_) => "injected",
            Self::Dropped => "dropped",
            Self::Refused(_) => "refused",
            Self::Skipped(_) => "skipped",
            Self::Rejected => "rejected",
        }
    }

    pub fn reason(&self) -> Option<&'static str> {
        match self {
            Self::In(block) => block.remarks.iter().find_map(Remark::reason),
            Self::Dropped => Some("budget"),
            Self::Refused(problem) | Self::Skipped(problem) => Some(problem.reason()),
            Self::Rejected => Some(Problem::OutsideRoot.reason()),
        }
    }

    pub fn message(&self) -> Option<String> {
        match self {
            Self::In(block) => {
                let remarks: Vec<String> = block.remarks.iter().map(Remark::to_string).collect();
                (!remarks.is_empty()).then(|| remarks.join("; "))
            }
            Self::Dropped => {
                Some("dropped for lack of budget. Ask for less, or raise --budget".into())
            }
            Self::Refused(problem) | Self::Skipped(problem) => Some(problem.to_string()),
            Self::Rejected => Some(Problem::OutsideRoot.to_string()),
        }
    }

    pub fn fails_strict(&self) -> bool {
        match self {
            Self::In(block) => block.is_cut() || block.cautions.iter().any(|c| c.is_loss()),
            Self::Skipped(_) => false,
            Self::Dropped | Self::Refused(_) | Self::Rejected => true,
        }
    }

    /// Whether the `<omitted>` note tells the model of it.
    pub fn is_omission(&self) -> bool {
        match self {
            Self::Dropped => true,
            Self::Refused(problem) => problem.is_nameable(),
            Self::In(_) | Self::Skipped(_) | Self::Rejected => false,
        }
    }
}

/// A number and its noun, in the plural unless it is one.
pub struct Count(pub u64, pub &'static str);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.0, self.1, if self.0 == 1 { "" } else { "s" })
    }
}
