//! An outcome is what became of a source. Its sentence, its JSON `status` and `reason`, and its
//! weight under `--strict` all come from here.

use serde::Serialize;

use super::candidate::Tier;
use super::note::LedgerNote;
use super::problem::Problem;
use super::reason::Reason;
use super::warning::WarningKind;

#[derive(Debug)]
pub enum Outcome {
    Shown(Box<Shown>),
    /// For lack of budget.
    Dropped,
    /// Asked for, but it cannot go in.
    Refused(Problem),
    /// Passed over by a sweep, or only a mention.
    Skipped(Problem),
    /// `--auto` found nothing in it that is needed, so it is no source, and the ledger only counts it.
    Unneeded,
}

/// Why sources were dropped, and what to do about it.
#[derive(Clone, Copy)]
pub struct DropWording {
    pub cause: &'static str,
    pub advice: &'static str,
}

impl DropWording {
    pub const NO_ROOM: Self =
        Self { cause: "dropped for lack of budget", advice: "Ask for less, or raise --budget" };
    /// A larger budget would not bring generated files, or those with no line short enough.
    pub const NO_USE: Self =
        Self { cause: "dropped as of no use to the prompt", advice: "Name a file to get it" };
}

/// What the ledger says of a source that went in.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    pub chars: u64,
    pub tokens: u64,
    pub shows: Shows,
    pub notes: Vec<LedgerNote>,
    pub warnings: Vec<WarningKind>,
}

/// How much of a source is in the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shows {
    #[default]
    Whole,
    Excerpts,
    Outline,
    Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Injected,
    Truncated,
    Dropped,
    Refused,
    Skipped,
    /// It tried to leave the project. That fails the run before any source has an outcome.
    Rejected,
}

impl Shown {
    pub fn is_cut(&self) -> bool {
        self.notes.iter().any(|note| note.reason().is_some())
    }
}

impl Outcome {
    /// A sweep asks for whatever text there is, so only text that it cannot deliver is refused.
    pub fn of(problem: Problem, tier: Tier) -> Self {
        match (problem.reason(), tier) {
            _ if problem.is_harmless() => Self::Skipped(problem),
            _ if matches!(problem, Problem::Convert(_)) => Self::Refused(problem),
            (Reason::TooLarge | Reason::Unreadable, _) | (_, Tier::Named) => Self::Refused(problem),
            (_, Tier::Derived) => Self::Skipped(problem),
        }
    }

    pub fn shown(&self) -> Option<&Shown> {
        if let Self::Shown(shown) = self { Some(shown) } else { None }
    }

    /// False for a file that was only searched, or was followed and had nothing to add.
    pub fn is_source(&self) -> bool {
        !matches!(self, Self::Unneeded | Self::Skipped(Problem::AlreadyShown))
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Shown(shown) if shown.is_cut() => Status::Truncated,
            Self::Shown(_) => Status::Injected,
            Self::Dropped => Status::Dropped,
            Self::Refused(_) => Status::Refused,
            Self::Skipped(_) | Self::Unneeded => Status::Skipped,
        }
    }

    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Shown(shown) => shown.notes.iter().find_map(LedgerNote::reason),
            Self::Unneeded => None,
            Self::Dropped => Some(Reason::Budget),
            Self::Refused(problem) | Self::Skipped(problem) => Some(problem.reason()),
        }
    }

    pub fn message(&self, dropped: DropWording) -> Option<String> {
        match self {
            Self::Unneeded => None,
            Self::Shown(shown) if shown.notes.is_empty() => None,
            Self::Shown(shown) => {
                Some(Vec::from_iter(shown.notes.iter().map(LedgerNote::to_string)).join("; "))
            }
            Self::Dropped => Some(format!("{}. {}", dropped.cause, dropped.advice)),
            Self::Refused(problem) | Self::Skipped(problem) => Some(problem.to_string()),
        }
    }

    pub fn fails_strict(&self) -> bool {
        match self {
            Self::Shown(shown) => shown.is_cut() || shown.warnings.iter().any(WarningKind::is_loss),
            Self::Skipped(_) | Self::Unneeded => false,
            Self::Dropped | Self::Refused(_) => true,
        }
    }

    /// Whether the `<omitted>` note tells the model of it.
    pub fn is_omission(&self) -> bool {
        match self {
            Self::Dropped => true,
            Self::Refused(problem) => problem.is_nameable(),
            Self::Shown(_) | Self::Skipped(_) | Self::Unneeded => false,
        }
    }
}
