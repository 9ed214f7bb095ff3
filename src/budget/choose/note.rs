//! The `<omitted>` note of a choice names the best of the files that were wanted and left out.

use std::collections::HashSet;

use crate::access::jail::JailedPath;
use crate::budget::{Plan, Planner};
use crate::model::candidate::Tier;
use crate::model::outcome::Status;
use crate::render::{Block, MAX_NAMES, tagged};

/// The names in the note take at most one part in this many of the budget.
const NOTE_OF_BUDGET: u64 = 10;

/// The budget, less what the `<omitted>` note will need if the sources ask for `asked`.
pub fn room_beside(planner: Planner<'_>, plan: &Plan, order: &[usize], asked: u64) -> u64 {
    let Planner { renderer, budget, .. } = planner;
    let is_any_refused =
        plan.outcomes.iter().any(|it| it.is_omission() && it.status() != Status::Dropped);
    if asked <= budget && !is_any_refused {
        return budget;
    }
    let bare = renderer.size(&note(planner, &[], plan.outcomes.len()));
    if asked + bare <= budget {
        return budget - bare;
    }
    // Which files will be left out is not known yet, but their names are about as long as these.
    let full =
        renderer.size(&note(planner, &order[..order.len().min(MAX_NAMES)], plan.outcomes.len()));
    budget.saturating_sub(bare.max(full.min(budget / NOTE_OF_BUDGET)))
}

/// Ends the plan with the note, which names the best of those left out as far as there is room.
pub fn add(planner: Planner<'_>, plan: &mut Plan, order: &[usize]) {
    let unranked = (0..plan.outcomes.len()).filter(|&index| plan.ranks[index].is_none());
    let (asked, swept): (Vec<_>, Vec<_>) = unranked.partition(|&index| {
        let info = &planner.candidates[index].info;
        info.tier() == Tier::Named || info.is_followed()
    });
    let mut omitted = [&asked, order, &swept].concat();
    // A file that one block shows some of is not missing, whatever became of another.
    let shown = HashSet::<_>::from_iter(planner.shown_paths(plan).map(JailedPath::path));
    let is_shown =
        |index: usize| planner.candidates[index].path().is_some_and(|it| shown.contains(it.path()));
    omitted.retain(|&index| plan.outcomes[index].is_omission() && !is_shown(index));
    for count in (0..=MAX_NAMES.min(omitted.len())).rev() {
        let note = note(planner, &omitted[..count], omitted.len());
        if plan.used + planner.renderer.size(&note) <= planner.budget {
            for &index in &omitted[..count] {
                if let Some(rank) = &mut plan.ranks[index] {
                    rank.is_named = true;
                }
            }
            plan.used += planner.renderer.size(&note);
            return plan.blocks.push(note);
        }
    }
    plan.blocks.push(Block::default());
}

fn note(planner: Planner<'_>, named: &[usize], total: usize) -> Block {
    let names =
        named.iter().map(|&index| planner.candidates[index].info.full_name(planner.references));
    tagged::omitted(planner.renderer, &Vec::from_iter(names), total)
}
