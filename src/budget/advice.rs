//! The ledger's closing advice: what to try when something was left out, or nothing was found.

use std::fmt;

use super::{Plan, Planner, Policy, shares};
use crate::base::label::Label;
use crate::base::size::Unit;
use crate::model::candidate::Tier;
use crate::model::outcome::Outcome;
use crate::model::problem::Problem;
use crate::model::reason::Reason;
use crate::rank::Goal;
use crate::render::tagged::{self, Detail};

/// How much is read again only to say what budget would do.
const MAX_BYTES: u64 = 16 << 20;
const MAX_SOURCES: usize = 200;
/// Room for an `<omitted>` note without names.
const NOTE: u64 = 50;

pub enum Advice {
    /// Something was cut or left out. `whole` is a `--budget` that would take a named source whole,
    /// and that source.
    LeftOut { suggests_fit: bool, whole: Option<(String, Label)> },
    /// `--fit` had no directory or glob to choose from.
    NothingToChoose,
    /// `--auto` did not search, since the root is no repository.
    NoProject,
    /// `--auto` searched and found nothing.
    NoMatch,
    /// `--auto` found nothing, but this file was too large to search.
    Unsearched(Label),
    /// The prompt speaks of changes, and has none with it.
    NoDiff,
    /// `--auto` chose many callers of this name, but not all.
    MoreCallers(Label),
}

impl Advice {
    pub fn new(
        planner: Planner<'_>,
        policy: Policy,
        plan: &Plan,
        is_project_searched: bool,
    ) -> Option<Self> {
        match policy {
            Policy::Choose(Goal::Fit) if planner.references.is_empty() && plan.is_empty() => {
                Some(Self::NothingToChoose)
            }
            Policy::Choose(Goal::Auto | Goal::AutoFit)
                if !is_project_searched && !planner.has_sweep() =>
            {
                Some(Self::NoProject)
            }
            _ if plan.findings.as_ref().is_some_and(|it| it.lacks_diff) => Some(Self::NoDiff),
            Policy::Choose(Goal::Auto | Goal::AutoFit)
                if plan.is_empty() && plan.strict_failures() == 0 =>
            {
                let is_unsearched =
                    |it: &Outcome| matches!(it, Outcome::Skipped(Problem::TooLargeToSearch));
                Some(match plan.outcomes.iter().position(is_unsearched) {
                    Some(index) => Self::Unsearched(planner.candidates[index].info.label.clone()),
                    None => Self::NoMatch,
                })
            }
            _ => Self::left_out(planner, policy, plan).or_else(|| {
                plan.findings.as_ref()?.name_with_more_uses.clone().map(Self::MoreCallers)
            }),
        }
    }

    fn left_out(planner: Planner<'_>, policy: Policy, plan: &Plan) -> Option<Self> {
        let short = (0..plan.outcomes.len())
            .filter(|&index| is_short(&plan.outcomes[index], planner, index));
        let mut short = short.peekable();
        short.peek()?;
        let named = short.find(|&index| planner.candidates[index].info.tier() == Tier::Named);
        let whole = named.and_then(|index| {
            let name = planner.candidates[index].info.full_name(planner.references);
            Some((budget_for_named(planner, policy, plan)?, name))
        });
        let suggests_fit = matches!(policy, Policy::InOrder | Policy::FirstFit);
        if suggests_fit || whole.is_some() {
            Some(Self::LeftOut { suggests_fit, whole })
        } else {
            None
        }
    }
}

fn is_short(outcome: &Outcome, planner: Planner<'_>, index: usize) -> bool {
    planner.candidates[index].origin.is_ok()
        && matches!(outcome.reason(), Some(Reason::Budget | Reason::TooLarge))
}

/// A budget under which every named source would go in whole, if that is cheap to learn.
fn budget_for_named(planner: Planner<'_>, policy: Policy, plan: &Plan) -> Option<String> {
    let Planner { loader, renderer, .. } = planner;
    let named = planner.loadable_if(|info| info.tier() == Tier::Named);
    if renderer.unit == Unit::Bytes || named.len() > MAX_SOURCES {
        return None;
    }
    let (mut bytes, mut total, mut least) = (0, NOTE, 0);
    for index in named {
        let (candidate, outcome) = (&planner.candidates[index], &plan.outcomes[index]);
        let is_too_large = outcome.reason() == Some(Reason::TooLarge);
        if is_too_large && loader.file_cap().flag != "--budget" {
            return None;
        } else if matches!(outcome, Outcome::Refused(_)) && !is_too_large {
            continue;
        }
        let document = loader.load_with_cap(candidate, MAX_BYTES.checked_sub(bytes)?).ok()?;
        let size = renderer.size(&tagged::block(renderer, &document, Detail::Whole));
        (bytes, total) = (bytes + document.text().len() as u64, total + size);
        if let Outcome::Refused(Problem::TooLarge(too_large)) = outcome {
            least = least.max(too_large.size.div_ceil(renderer.unit.in_bytes(1)));
        }
        if matches!(policy, Policy::InOrder) && !candidate.info.kind.is_tool_output() {
            least = least.max(shares::least_budget_for(size));
        }
    }
    if matches!(policy, Policy::Choose(_))
        && planner.candidates.iter().any(|it| it.info.tier() == Tier::Derived)
    {
        total = shares::with_derived_quarter(total);
    }
    let suffix = if renderer.unit == Unit::Tokens { "tok" } else { "" };
    Some(format!("{}k{suffix}", total.max(least).div_ceil(1000)))
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (suggests_fit, whole) = match self {
            Self::LeftOut { suggests_fit, whole } => (*suggests_fit, whole),
            Self::NothingToChoose => return f.write_str("The prompt names nothing for --fit to choose from. Add @. to it, or pass --auto."),
            Self::NoProject => return f.write_str("This is no repository, so --auto looked only at what the prompt names. Add @. to it, or pass --root."),
            Self::NoMatch => return f.write_str("Nothing matches the prompt. Use words that the code would use, or name a file."),
            Self::Unsearched(name) => return write!(f, "{name} is too large to search, and no other file matches the prompt. Name it to get its lines that do."),
            Self::NoDiff => return f.write_str("No diff came with the prompt. --diff adds the uncommitted work, and --diff=main all that the branch changes."),
            Self::MoreCallers(name) => return write!(f, "Only the likeliest uses of {name} went in. Ask for all its callers to get more."),
        };
        let mut sentences = Vec::new();
        if suggests_fit {
            sentences.push("--fit would choose what goes in by the prompt's words.".to_owned());
        }
        if let Some((budget, name)) = whole {
            sentences.push(format!("--budget={budget} would take {name} whole."));
        }
        f.write_str(&sentences.join(" "))
    }
}
