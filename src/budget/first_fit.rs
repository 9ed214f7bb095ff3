//! The budget of `markers`: files go in order, and one that does not fit is passed over for later,
//! smaller ones.

use super::{Plan, Planner, choose, read_ahead};
use crate::model::candidate::{Kind, Tier};
use crate::model::outcome::Outcome;
use crate::model::reason::Reason;
use crate::render::{Block, markers};

struct Loaded {
    block: Box<Block>,
    /// The bytes of content that the block spends, and the room that it needs to go in.
    cost: u64,
    needs: u64,
}

/// Offers the named sources first, and then the swept ones from the best down.
pub fn plan_by_rank(planner: Planner<'_>) -> Plan {
    let (mut ranked, mut order) =
        (planner.empty_plan(), planner.loadable_if(|info| info.tier() == Tier::Named));
    order.extend(choose::order_by_rank(planner, &mut ranked));
    // A swept part has no rank of its own where its file is swept too.
    let derived = planner.loadable_if(|info| info.tier() == Tier::Derived).into_iter();
    order.extend(derived.filter(|&it| {
        ranked.ranks[it].is_none() && matches!(ranked.outcomes[it], Outcome::Dropped)
    }));
    plan(planner, ranked, order)
}

/// Offers the candidates in `order`. Their blocks stand in the order of the references.
pub fn plan(planner: Planner<'_>, mut plan: Plan, order: Vec<usize>) -> Plan {
    let (mut used, mut blocks) = (0, Vec::new());
    read_ahead::in_order(
        &order,
        planner.budget,
        |index, room| load(planner, index, room),
        |loaded| loaded.as_ref().map_or(0, |loaded| loaded.cost),
        |index, loaded, room| {
            match loaded {
                Ok(Loaded { needs, .. }) if needs > room => {}
                Ok(Loaded { block, cost, .. }) => {
                    used += cost;
                    blocks.push((index, block));
                }
                Err(outcome) => plan.outcomes[index] = outcome,
            }
            Some(planner.budget - used).filter(|&left| left > 0)
        },
    );
    blocks.sort_by_key(|(index, _)| *index);
    for (index, block) in blocks {
        planner.admit(&mut plan, index, *block);
    }
    plan.used = used;
    plan.blocks.push(footers(planner, &plan.outcomes));
    plan
}

fn load(planner: Planner<'_>, index: usize, room: u64) -> Result<Loaded, Outcome> {
    let candidate = &planner.candidates[index];
    let least = match planner.loader.least_bytes(candidate, room) {
        Ok(least) if least > room => return Err(Outcome::Dropped),
        Ok(least) => least,
        Err(problem) => return Err(Outcome::of(problem, candidate.info.tier())),
    };
    let (block, cost) = markers::block(planner.renderer, &planner.load(index)?);
    Ok(Loaded { block: block.into(), cost, needs: cost.max(least) })
}

fn footers(planner: Planner<'_>, outcomes: &[Outcome]) -> Block {
    let (mut dropped, mut unreadable) = (Vec::new(), Vec::new());
    for (candidate, outcome) in planner.candidates.iter().zip(outcomes) {
        match (outcome, candidate.info.kind) {
            (Outcome::Dropped, _) => dropped.push(&candidate.info.label),
            (Outcome::Refused(problem), Kind::File) if problem.reason() == Reason::Unreadable => {
                unreadable.push(&candidate.info.label)
            }
            _ => {}
        }
    }
    markers::footers(planner.renderer, planner.budget, &dropped, &unreadable)
}
