//! Swept files share what the sources that were asked for leave. Their excerpts are granted in order.

use std::sync::Arc;

use super::grants::Grants;
use super::portion::cannot_fit;
use crate::base::bisect::largest_fitting;
use crate::base::listing::Listing;
use crate::budget::ranks::Ranked;
use crate::budget::shown::ShownLines;
use crate::budget::{Plan, Planner, read_ahead};
use crate::load::{Body, Document};
use crate::model::candidate::{Kind, SourceInfo, Why};
use crate::model::note::LedgerNote;
use crate::model::outcome::Outcome;
use crate::rank::Excerpt;
use crate::render::Block;
use crate::render::tagged::{self, Detail};

/// The listing takes at most one part in this many, of the budget and of the room that is left.
const LISTING_OF_BUDGET: u64 = 20;
const LISTING_OF_ROOM: u64 = 4;
/// With less room than this, no further file is opened.
const MIN_BLOCK_SIZE: u64 = 40;

/// Every swept file's whole block, with its candidate's index.
pub struct WholeBlocks {
    blocks: Vec<(usize, Block)>,
    pub size: u64,
}

impl WholeBlocks {
    /// Admits the blocks in the usual order, since nothing had to be chosen.
    pub fn admit(self, planner: Planner<'_>, plan: &mut Plan) {
        for (index, block) in self.blocks {
            planner.admit_and_charge(plan, index, block);
        }
        plan.blocks.sort_by_key(|block| block.candidate);
    }
}

/// The whole blocks of all the candidates at `indices`, unless they take more than `room`.
pub fn whole(
    planner: Planner<'_>,
    plan: &mut Plan,
    indices: &[usize],
    room: u64,
) -> Option<WholeBlocks> {
    let (renderer, mut blocks, mut do_all_fit) = (planner.renderer, Vec::new(), true);
    read_ahead::in_order(
        indices,
        room,
        |index, room| whole_block(planner, index, room),
        |block| match block {
            Ok(block) => block.as_ref().map_or(room + 1, |block| renderer.size(block)),
            Err(_) => 0,
        },
        |index, block, room| match block {
            Ok(block) => {
                let left = block.as_ref().and_then(|block| room.checked_sub(renderer.size(block)));
                blocks.extend(block.map(|block| (index, block)));
                do_all_fit = left.is_some();
                left
            }
            Err(outcome) => {
                plan.outcomes[index] = outcome;
                Some(room)
            }
        },
    );
    let size = blocks.iter().map(|(_, block)| renderer.size(block)).sum();
    if do_all_fit { Some(WholeBlocks { size, blocks }) } else { None }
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
    let (mut grants, shown) =
        (Grants::new(planner.renderer, room), ShownLines::of(planner, plan, |_| true));
    for Excerpt { file: index, lines, purpose, .. } in
        ranked.excerpts(planner.renderer.unit.in_bytes(room))
    {
        if !grants.has(index) && grants.left() >= MIN_BLOCK_SIZE {
            match planner.load(index) {
                Ok(document) => grants.add(index, document),
                Err(outcome) => plan.outcomes[index] = outcome,
            }
        }
        grants.grant(index, &shown.remove_from(&planner.candidates[index], &lines), purpose);
    }
    let mut blocks = grants.trim_to_fit();
    for &index in order {
        if let Some(block) = blocks.remove(&index) {
            planner.admit_and_charge(plan, index, block);
        }
    }
}

/// Adds the fullest listing that fits in `limit`, and returns its size.
pub fn add_listing(planner: Planner<'_>, plan: &mut Plan, order: &[usize], limit: u64) -> u64 {
    let mut swept = order.to_vec();
    swept.sort_unstable();
    let label = |index: usize| planner.candidates[index].info.label.as_str();
    let listing = Arc::new(Listing::new(
        swept.iter().map(|&index| (label(index).as_bytes().into(), false)).collect(),
    ));
    let info = SourceInfo { why: Why::Swept, ..SourceInfo::named(".", Kind::Directory) };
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
