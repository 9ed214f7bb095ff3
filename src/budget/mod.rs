//! The budget decides how much of each candidate goes in. A policy sees the disk only through
//! [`Load`], and asks for a document only once there may be room for it.

mod advice;
mod choose;
mod companions;
mod findings;
mod first_fit;
mod in_order;
mod read_ahead;
mod repeats;
mod shares;
mod shown;
mod shrink;

use std::collections::HashSet;
use std::path::Path;

pub use advice::Advice;
pub use findings::{Findings, NameCount, Rank};

use crate::access::jail::JailedPath;
use crate::load::{Document, Load};
use crate::model::candidate::{Candidate, SourceInfo, Why};
use crate::model::outcome::Outcome;
use crate::model::reference::ResolvedReference;
use crate::rank::Goal;
use crate::rank::rerank::Reranker;
use crate::render::{Block, Renderer};

#[derive(Clone, Copy, Debug)]
pub enum Policy {
    /// Cut what is over half the budget, and drop from the end.
    InOrder,
    /// A relay's rule: whole files, first come, first served.
    FirstFit,
    /// The same, with swept files coming in the order of their ranks.
    RankedFirstFit,
    /// Choose by the prompt, and shorten what is too large: `--fit`, `--auto` or both.
    Choose(Goal),
}

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub prompt: &'a str,
    pub root: &'a Path,
    pub candidates: &'a [Candidate],
    pub references: &'a [ResolvedReference],
    pub loader: &'a dyn Load,
    pub renderer: Renderer,
    pub budget: u64,
    pub reranker: Option<&'a dyn Reranker>,
}

/// What becomes of every candidate, and all that stdout gains.
#[derive(Debug, Default)]
pub struct Plan {
    /// One for each candidate.
    pub outcomes: Vec<Outcome>,
    /// In the order of the output. The last, which may be empty, tells what is missing.
    pub blocks: Vec<Block>,
    /// How much of the budget is spent, in its unit.
    pub used: u64,
    /// One for each candidate, if any was ranked.
    pub ranks: Vec<Option<Rank>>,
    /// The listing that `--fit` adds, which no candidate stands for.
    pub overview: Option<(SourceInfo, Outcome)>,
    /// Only `--auto` has any.
    pub findings: Option<Findings>,
    /// The indices of the derived candidates that `--strict` does not ask to be whole.
    pub optional: HashSet<usize>,
    /// Whether `--fit` left files out though it had room, so that a larger budget would not help.
    pub has_spare_room: bool,
}

impl Plan {
    /// How many sources fail `--strict`.
    pub fn strict_failures(&self) -> usize {
        let outcomes = self.outcomes.iter().enumerate();
        outcomes
            .filter(|(index, outcome)| outcome.fails_strict() && !self.optional.contains(index))
            .count()
    }

    /// Under `--auto`, a prompt for which nothing was found fails too.
    pub fn fails_strict(&self) -> bool {
        self.strict_failures() > 0 || self.findings.is_some() && self.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.outcomes.iter().all(|outcome| outcome.shown().is_none())
    }
}

impl<'a> Planner<'a> {
    pub fn plan(self, policy: Policy) -> Plan {
        let mut plan = match policy {
            Policy::InOrder => in_order::plan(self),
            Policy::FirstFit => first_fit::plan(self, self.empty_plan(), self.loadable().collect()),
            Policy::RankedFirstFit => first_fit::plan_by_rank(self),
            Policy::Choose(goal) => return choose::plan(self, goal),
        };
        repeats::remove(self, &mut plan);
        plan
    }

    /// The files and directories of which `plan` shows anything.
    pub fn shown_paths(self, plan: &Plan) -> impl Iterator<Item = &'a JailedPath> {
        plan.blocks.iter().filter_map(move |block| self.candidates[block.candidate?].path())
    }

    /// Whether a directory or a glob has brought any file.
    fn has_sweep(self) -> bool {
        self.candidates.iter().any(|it| it.info.why == Why::Swept)
    }

    /// A plan in which nothing has gone in yet.
    fn empty_plan(self) -> Plan {
        let outcomes = self.candidates.iter().map(|Candidate { info, origin }| match origin {
            Ok(_) => Outcome::Dropped,
            Err(problem) => Outcome::of(problem.clone(), info.tier()),
        });
        Plan { outcomes: outcomes.collect(), ..Plan::default() }
    }

    fn admit(self, plan: &mut Plan, index: usize, block: Block) {
        plan.outcomes[index] = Outcome::Shown(block.shown.clone().into());
        plan.blocks.push(Block {
            candidate: Some(index),
            reference: self.candidates[index].info.reference,
            ..block
        });
    }

    /// The same, and charges the block to the budget.
    fn admit_and_charge(self, plan: &mut Plan, index: usize, block: Block) {
        plan.used += self.renderer.size(&block);
        self.admit(plan, index, block);
    }

    fn load(self, index: usize) -> Result<Document, Outcome> {
        let candidate = &self.candidates[index];
        self.loader.load(candidate).map_err(|problem| Outcome::of(problem, candidate.info.tier()))
    }

    /// The indices of the candidates that `is_wanted` and that have something to load.
    fn loadable_if(self, is_wanted: impl Fn(&SourceInfo) -> bool) -> Vec<usize> {
        self.loadable().filter(|&index| is_wanted(&self.candidates[index].info)).collect()
    }

    /// The indices of the candidates that have something to load.
    fn loadable(self) -> impl Iterator<Item = usize> {
        (0..self.candidates.len()).filter(move |&index| self.candidates[index].origin.is_ok())
    }
}

#[cfg(test)]
mod tests;
