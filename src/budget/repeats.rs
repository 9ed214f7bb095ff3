//! A followed block is a repeat if another block shows all of its lines. Only the finished plan can
//! tell, since that other block might have been cut or dropped.

use std::collections::HashMap;

use super::{Plan, Planner};
use crate::base::lines::{Lines, Runs};
use crate::model::candidate::Origin;
use crate::model::note::LedgerNote;
use crate::model::outcome::{Outcome, Shows};
use crate::model::problem::Problem;
use crate::render::Block;

pub fn remove(planner: Planner<'_>, plan: &mut Plan) {
    let mut followed = HashMap::new();
    for block in &plan.blocks {
        if let Some(index) = block.candidate
            && let Ok(Origin::Spots(path, _)) = &planner.candidates[index].origin
        {
            followed.insert(path.path(), (index, block.lines.clone()));
        }
    }
    if followed.is_empty() {
        return;
    }
    for block in &plan.blocks {
        if let Some(Ok(Origin::File(path) | Origin::Part(path, _))) =
            block.candidate.map(|index| &planner.candidates[index].origin)
            && let Some((index, unseen)) = followed.get_mut(path.path())
        {
            *unseen = unseen.without(&lines_shown(block));
            if unseen.is_empty() {
                plan.outcomes[*index] = Outcome::Skipped(Problem::AlreadyShown);
            }
        }
    }
    plan.blocks
        .retain(|block| block.candidate.is_none_or(|index| plan.outcomes[index].shown().is_some()));
    plan.used = plan.blocks.iter().map(|block| planner.renderer.size(block)).sum();
}

fn lines_shown(block: &Block) -> Runs {
    match block.shown.shows {
        Shows::Whole => Lines::ALL.into(),
        _ if block.shown.notes.iter().any(|note| matches!(note, LedgerNote::Cut { .. })) => {
            Runs::default()
        }
        _ => block.lines.clone(),
    }
}
