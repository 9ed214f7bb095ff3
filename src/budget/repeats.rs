//! A followed block is a repeat if another block shows all of its lines. Only the finished plan can
//! tell, since that other block might have been cut or dropped.

use super::shown::ShownLines;
use super::{Plan, Planner};
use crate::model::candidate::{Candidate, Origin};
use crate::model::outcome::Outcome;
use crate::model::problem::Problem;

pub fn remove(planner: Planner<'_>, plan: &mut Plan) {
    let is_followed = |candidate: &Candidate| matches!(candidate.origin, Ok(Origin::Followed(..)));
    let mut admitted = plan.blocks.iter().filter_map(|block| block.candidate);
    if !admitted.any(|index| is_followed(&planner.candidates[index])) {
        return;
    }
    let shown = ShownLines::of(planner, plan, |it| {
        matches!(it.origin, Ok(Origin::File(_) | Origin::Part(..)))
    });
    for block in &plan.blocks {
        if let Some(index) = block.candidate
            && is_followed(&planner.candidates[index])
            && !block.lines.is_empty()
            && shown.remove_from(&planner.candidates[index], &block.lines).is_empty()
        {
            plan.outcomes[index] = Outcome::Skipped(Problem::AlreadyShown);
        }
    }
    plan.blocks
        .retain(|block| block.candidate.is_none_or(|index| plan.outcomes[index].shown().is_some()));
    plan.used = plan.blocks.iter().map(|block| planner.renderer.size(block)).sum();
}
