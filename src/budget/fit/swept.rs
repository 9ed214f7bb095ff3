//! Swept files share what the sources that were asked for leave. Their wishes are granted in order.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;

use super::portion::{Portion, cannot_fit};
use crate::base::bisect::largest_fitting;
use crate::base::lines::Runs;
use crate::base::listing::Listing;
use crate::budget::ranks::Ranked;
use crate::budget::{Plan, Planner, read_ahead};
use crate::load::{Body, Document};
use crate::model::candidate::{Kind, Origin, SourceInfo, Tier};
use crate::model::note::LedgerNote;
use crate::model::outcome::{Outcome, Shows};
use crate::render::Block;
use crate::render::tagged::{self, Detail};

/// The listing takes at most one part in this many, of the budget and of the room that is left.
const LISTING_OF_BUDGET: u64 = 20;
const LISTING_OF_ROOM: u64 = 4;
/// With less room than this, no further file is opened.
const SMALLEST_BLOCK: u64 = 40;

/// Every swept file's whole block, with its candidate's index.
pub struct WholeBlocks {
    blocks: Vec<(usize, Block)>,
    pub size: u64,
}

impl WholeBlocks {
    /// Nothing had to be chosen, so the order is the usual one.
    pub fn admit(self, planner: Planner<'_>, plan: &mut Plan) {
        for (index, block) in self.blocks {
            super::admit(planner, plan, index, block);
        }
        plan.blocks.sort_by_key(|block| block.candidate);
    }
}

/// The whole blocks of all the candidates at `indices`, unless they take more than `room`.
pub fn whole(
    planner: Planner<'_>,
    plan: &mut Plan,
    indices: &[usize],
    mut room: u64,
) -> Option<WholeBlocks> {
    let (renderer, mut waiting, mut blocks) = (planner.renderer, indices, Vec::new());
    while !waiting.is_empty() {
        let loaded = read_ahead(
            waiting,
            room,
            |index| whole_block(planner, index, room),
            |block| match block {
                Ok(block) => block.as_ref().map_or(room + 1, |block| renderer.size(block)),
                Err(_) => 0,
            },
        );
        let batch;
        (batch, waiting) = waiting.split_at(loaded.len());
        for (&index, block) in batch.iter().zip(loaded) {
            match block {
                Ok(block) => {
                    let block = block?;
                    room = room.checked_sub(renderer.size(&block))?;
                    blocks.push((index, block));
                }
                Err(outcome) => plan.outcomes[index] = outcome,
            }
        }
    }
    Some(WholeBlocks { size: blocks.iter().map(|(_, block)| renderer.size(block)).sum(), blocks })
}

/// `None` if it is plainly larger than `room`.
fn whole_block(planner: Planner<'_>, index: usize, room: u64) -> Result<Option<Block>, Outcome> {
    let least = planner.loader.least_bytes(&planner.candidates[index], u64::MAX);
    if least.is_ok_and(|least| {
        least + 3 < planner.loader.file_cap().bytes
            && cannot_fit(planner.renderer, least as usize, room)
    }) {
        return Ok(None);
    }
    Ok(Some(tagged::block(planner.renderer, &planner.load(index)?, Detail::Whole)))
}

/// Fills `room` with a listing of the candidates in `order`, and with the best of them.
pub fn admit(
    planner: Planner<'_>,
    plan: &mut Plan,
    ranked: &Ranked<'_>,
    order: &[usize],
    mut room: u64,
) {
    room -= add_listing(
        planner,
        plan,
        order,
        (planner.budget / LISTING_OF_BUDGET).min(room / LISTING_OF_ROOM),
    );
    let (mut portions, mut grants, mut left) = (HashMap::new(), Vec::new(), room);
    let shown = shown_lines(planner, plan);
    for mut wish in ranked.wishes(planner.renderer.unit.in_bytes(room)) {
        if let Ok(Origin::File(path)) = &planner.candidates[wish.file].origin
            && let Some(shown) = shown.get(path.path())
        {
            wish.lines = wish.lines.without(shown);
        }
        let portion = match portions.entry(wish.file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(_) if left < SMALLEST_BLOCK => continue,
            Entry::Vacant(unknown) => match planner.load(wish.file) {
                Ok(document) => unknown.insert(Portion::new(planner.renderer, document)),
                Err(outcome) => {
                    plan.outcomes[wish.file] = outcome;
                    continue;
                }
            },
        };
        if let Some(cost) = portion.grant(&wish.lines, wish.kind, left) {
            left -= cost;
            grants.push(wish.file);
        }
    }
    let mut blocks = settled(planner, portions, grants, room);
    for &index in order {
        if let Some(block) = blocks.remove(&index) {
            super::admit(planner, plan, index, block);
        }
    }
}

/// The lines that are in the plan already, of each file that a named or followed part came from.
fn shown_lines<'a>(planner: Planner<'a>, plan: &Plan) -> HashMap<&'a Path, Runs> {
    let mut shown = HashMap::<_, Runs>::new();
    for block in plan.blocks.iter().filter(|block| block.shown.shows == Shows::Excerpts) {
        if let Some(path) = block.candidate.and_then(|index| planner.candidates[index].path()) {
            let known = shown.entry(path.path()).or_default();
            *known = known.iter().chain(block.lines.iter()).collect();
        }
    }
    shown
}

/// The blocks of `portions`, less the latest of `grants` if they prove larger than `room`.
fn settled(
    planner: Planner<'_>,
    mut portions: HashMap<usize, Portion>,
    mut grants: Vec<usize>,
    room: u64,
) -> HashMap<usize, Block> {
    let mut blocks = HashMap::new();
    blocks.extend(portions.iter().filter_map(|(&index, portion)| Some((index, portion.block()?))));
    let mut total: u64 = blocks.values().map(|block| planner.renderer.size(block)).sum();
    while total > room
        && let Some(index) = grants.pop()
        && let Some(portion) = portions.get_mut(&index)
    {
        portion.revoke(1);
        total -= blocks.remove(&index).map_or(0, |block| planner.renderer.size(&block));
        if let Some(block) = portion.block() {
            total += planner.renderer.size(&block);
            blocks.insert(index, block);
        }
    }
    blocks
}

/// Adds the fullest listing that fits in `limit`, and returns its size.
fn add_listing(planner: Planner<'_>, plan: &mut Plan, order: &[usize], limit: u64) -> u64 {
    let mut swept = order.to_vec();
    swept.sort_unstable();
    let label = |index: usize| planner.candidates[index].info.label.as_str();
    let listing = Arc::new(Listing::new(
        swept.iter().map(|&index| (label(index).as_bytes().into(), false)).collect(),
    ));
    let info = SourceInfo { tier: Tier::Derived, ..SourceInfo::named(".", Kind::Directory) };
    let (document, folds) = (Document::new(&info, Body::Listing(listing.clone())), listing.folds());
    let fullest = largest_fitting(folds.len().saturating_sub(1), |at| {
        let fold = *folds.get(at)?;
        let block = tagged::block(planner.renderer, &document, Detail::Folded(fold));
        Some((at, block)).filter(|(_, block)| planner.renderer.size(block) <= limit)
    });
    // The shortest fold has no names at all.
    let Some((at @ 1.., mut block)) = fullest else { return 0 };
    for index in swept {
        if let Some(rank) = &mut plan.ranks[index] {
            rank.is_named = listing.names(folds[at], label(index));
        }
    }
    let size = planner.renderer.size(&block);
    block.shown.notes = vec![LedgerNote::Overview];
    plan.overview = Some((info, Outcome::Shown(block.shown.clone().into())));
    plan.used += size;
    plan.blocks.push(block);
    size
}
