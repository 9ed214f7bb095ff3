//! The policy of `--fit`. If everything fits, everything goes in. Otherwise the named sources come
//! first, then the followed places, and then the best excerpts of the swept files.

pub mod grants;
mod portion;
pub mod requested;
pub mod swept;

use std::collections::HashSet;

use self::requested::Requested;
use super::ranks::{self, Ranked};
use super::{Plan, Planner, shares};
use crate::access::jail::JailedPath;
use crate::model::candidate::{Origin, SourceInfo, Tier, Why};
use crate::model::outcome::Status;
use crate::render::{Block, MAX_NAMES, tagged};

/// A followed file is dropped rather than shortened to less than one part in this many of the budget.
const FOLLOWED_FLOOR: u64 = 16;
/// The names in the `<omitted>` note take at most one part in this many of the budget.
const NOTE_OF_BUDGET: u64 = 10;

pub fn plan(planner: Planner<'_>) -> Plan {
    let (mut plan, budget) = (planner.empty_plan(), planner.budget);
    let named = planner.loadable_if(|info| info.tier() == Tier::Named);
    let named = Requested::load(planner, &mut plan, named, 0);
    let (parts, swept) = split_swept(planner);
    let followed = [planner.loadable_if(SourceInfo::is_followed), parts].concat();
    let followed = Requested::load(planner, &mut plan, followed, budget / FOLLOWED_FLOOR);
    let query = ranks::query(planner, true);
    let ranked = Ranked::new(planner, &query, swept);
    let order = ranked.record(&mut plan);

    let quarter = shares::derived_quarter(budget);
    let for_derived = budget.saturating_sub(named.size()).max(quarter);
    let for_swept = for_derived.checked_sub(followed.size());
    let whole = for_swept.and_then(|room| swept::whole(planner, &mut plan, &order, room));
    let derived_size = whole.as_ref().map_or(budget + 1, |whole| whole.size + followed.size());
    let room = room_beside_note(planner, &plan, &order, named.size() + derived_size);

    let is_short = named.size() + derived_size > room;
    let for_named = room.saturating_sub(derived_size.min(quarter));
    named.admit(planner, &mut plan, &query, for_named, is_short);
    let left = room - plan.used;
    followed.admit(planner, &mut plan, &query, left, is_short);
    let left = room - plan.used;
    match whole.filter(|whole| whole.size <= left) {
        Some(whole) => whole.admit(planner, &mut plan),
        None => swept::admit(planner, &mut plan, &ranked, &order, left),
    }
    add_note(planner, &mut plan, &order);
    plan.has_spare_room = plan.used < budget / 2;
    plan
}

/// The parts that one sweep takes of files that another takes whole, and the other swept candidates.
/// Such parts go in first, so that the excerpts of their files can leave them out.
fn split_swept(planner: Planner<'_>) -> (Vec<usize>, Vec<usize>) {
    let swept = planner.loadable_if(|info| info.why == Why::Swept);
    let is_part = |&index: &usize| {
        matches!(planner.candidates[index].origin, Ok(Origin::Part(..) | Origin::Outline(_)))
    };
    if !swept.iter().any(is_part) {
        return (Vec::new(), swept);
    }
    let path = |&index: &usize| planner.candidates[index].path().map(JailedPath::path);
    let whole = HashSet::<_>::from_iter(swept.iter().filter(|index| !is_part(index)).map(path));
    swept.into_iter().partition(|index| is_part(index) && whole.contains(&path(index)))
}

/// The budget, less what the `<omitted>` note will need if the sources ask for `asked`.
pub fn room_beside_note(planner: Planner<'_>, plan: &Plan, order: &[usize], asked: u64) -> u64 {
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
pub fn add_note(planner: Planner<'_>, plan: &mut Plan, order: &[usize]) {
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
