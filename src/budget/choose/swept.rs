//! What is done with all the swept files at once: they go in whole if they fit, and are listed if not.

use std::sync::Arc;

use super::portion::cannot_fit;
use crate::base::bisect::largest_fitting;
use crate::base::listing::Listing;
use crate::budget::{Plan, Planner, read_ahead};
use crate::load::{Body, Document};
use crate::model::candidate::{Kind, SourceInfo, Why};
use crate::model::note::LedgerNote;
use crate::model::outcome::Outcome;
use crate::render::Block;
use crate::render::tagged::{self, Detail};

/// Every derived file's whole block, with its candidate's index.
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

/// The whole blocks of all the derived candidates, unless they take more than `room`.
pub fn whole(planner: Planner<'_>, plan: &mut Plan, room: u64) -> Option<WholeBlocks> {
    let mut indices = planner.loadable_if(|info| info.why != Why::Named);
    indices.retain(|&index| matches!(plan.outcomes[index], Outcome::Dropped));
    let (renderer, mut blocks, mut do_all_fit) = (planner.renderer, Vec::new(), true);
    read_ahead::in_order(
        &indices,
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

/// The listing that shows what else there is.
pub struct Overview {
    pub block: Block,
    /// The indices of the candidates whose names it has.
    named: Vec<usize>,
}

/// The fullest listing of the candidates at `indices` that fits in `limit`.
pub fn listing(planner: Planner<'_>, mut indices: Vec<usize>, limit: u64) -> Option<Overview> {
    indices.sort_unstable();
    let label = |index: usize| planner.candidates[index].info.label.as_str();
    let listing = Arc::new(Listing::new(
        indices.iter().map(|&index| (label(index).as_bytes().into(), false)).collect(),
    ));
    let (document, folds) =
        (Document::new(&overview_info(), Body::Listing(listing.clone())), listing.folds());
    let (at, mut block) = largest_fitting(folds.len().saturating_sub(1), |at| {
        let fold = *folds.get(at)?;
        let block = tagged::block(planner.renderer, &document, Detail::Folded(fold));
        Some((at, block)).filter(|(_, block)| planner.renderer.size(block) <= limit)
    })?;
    block.shown.notes = vec![LedgerNote::Overview];
    indices.retain(|&index| listing.names(folds[at], label(index)));
    // The shortest fold has no names at all.
    (at > 0).then_some(Overview { block, named: indices })
}

fn overview_info() -> SourceInfo {
    SourceInfo { why: Why::Swept, ..SourceInfo::named(".", Kind::Directory) }
}

impl Overview {
    /// Puts it at this `place` among the blocks of `plan`, whose candidates are ranked.
    pub fn admit(self, planner: Planner<'_>, plan: &mut Plan, place: usize) {
        for index in self.named {
            plan.ranks[index].iter_mut().for_each(|rank| rank.is_named = true);
        }
        plan.overview = Some((overview_info(), Outcome::Shown(self.block.shown.clone().into())));
        plan.used += planner.renderer.size(&self.block);
        plan.blocks.insert(place, self.block);
    }
}
