//! The usual policy of `text` and `json`: it loads what [`shares::allot`] needs to decide, and
//! carries the decision out. However much is named, it holds no more than a few budgets' worth.

use std::collections::HashSet;

use super::companions::Companions;
use super::shares::{self, Allotment, Demand, Kept};
use super::{Plan, Planner, read_ahead, repeats, shown, shrink};
use crate::load::Document;
use crate::model::candidate::{Kind, Tier};
use crate::model::outcome::Outcome;
use crate::model::problem::Problem;
use crate::render::{Block, MAX_NAMES, tagged};

/// Named documents past this many budgets, or this size in all, are measured and let go. They are
/// read again if they must be cut.
const BUDGETS_HELD: u64 = 4;
const SIZE_HELD: u64 = 4_000_000;

pub fn plan(planner: Planner<'_>) -> Plan {
    let mut admission = Admission {
        planner,
        plan: planner.empty_plan(),
        named: Vec::new(),
        derived: Vec::new(),
        companions: Companions::new(planner),
    };
    admission.load_named();
    admission.load_derived();
    admission.cut_and_drop()
}

struct Admission<'a> {
    planner: Planner<'a>,
    plan: Plan,
    /// The sources that may yet go in, in order.
    named: Vec<Named>,
    derived: Vec<(usize, Block)>,
    /// Knows the lines that the named sources show, so that a followed file does not repeat them.
    companions: Companions<'a>,
}

struct Named {
    index: usize,
    demand: Demand,
    document: Option<Document>,
    /// The block that goes in unless it must be cut further.
    block: Option<Block>,
}

impl Admission<'_> {
    fn load_named(&mut self) {
        // `needed` is what they would take if each were cut down to its frame.
        let (mut asked, mut needed) = (0, 0);
        for index in self.waiting(Tier::Named) {
            if needed > self.planner.budget {
                break;
            }
            match self.measure(index, asked) {
                Ok(named) => {
                    asked += named.demand.size;
                    needed += named.demand.least.min(named.demand.size);
                    self.named.push(named);
                }
                Err(outcome) => self.plan.outcomes[index] = outcome,
            }
        }
        for index in self.companions.repeats() {
            self.plan.outcomes[index] = Outcome::Skipped(Problem::AlreadyShown);
        }
    }

    /// `asked` is what the named sources before it ask for.
    fn measure(&mut self, index: usize, asked: u64) -> Result<Named, Outcome> {
        let Planner { renderer, budget, .. } = self.planner;
        let (document, limit) = (self.planner.load(index)?, self.limit(index));
        let least = shrink::least(renderer, &document);
        // Once the budget is over, it would be cut again, so a cut to the limit would be wasted.
        let is_over = asked > budget && least <= limit;
        let block = shrink::within(renderer, &document, if is_over { u64::MAX } else { limit })
            .ok_or(Outcome::Dropped)?;
        self.companions.add(index, block.shown.shows, &shown::lines_of(&block));
        let demand = Demand { size: renderer.size(&block).min(limit), least };
        let document =
            Some(document).filter(|_| asked <= SIZE_HELD && asked / BUDGETS_HELD <= budget);
        Ok(Named { index, demand, document, block: Some(block).filter(|_| !is_over) })
    }

    /// Loads derived sources, the followed ones first, up to the first that passes the budget.
    fn load_derived(&mut self) {
        let (mut order, renderer) = (self.waiting(Tier::Derived), self.planner.renderer);
        order.sort_by_key(|&index| !self.planner.candidates[index].info.is_followed());
        let asked = self.named.iter().map(|named| named.demand.size).sum();
        let Some(room) = self.planner.budget.checked_sub(asked) else { return };
        let (planner, limit) = (self.planner, shares::most_for_one(self.planner.budget));
        read_ahead::in_order(
            &order,
            room,
            |index, _| {
                let document = repeats::load_beside(planner, index, &self.companions.shown(index))?;
                block_within(planner, index, Some(document), limit)
            },
            |block| block.as_ref().map_or(0, |block| renderer.size(block)),
            |index, block, room| match block {
                Ok(block) => {
                    let left = room.checked_sub(renderer.size(&block));
                    self.derived.push((index, block));
                    left
                }
                Err(outcome) => {
                    self.plan.outcomes[index] = outcome;
                    Some(room)
                }
            },
        );
    }

    fn cut_and_drop(mut self) -> Plan {
        let Planner { renderer, budget, .. } = self.planner;
        let demands = Vec::from_iter(self.named.iter().map(|named| named.demand));
        let sizes = Vec::from_iter(self.derived.iter().map(|(_, block)| renderer.size(block)));
        let Allotment { kept, share } = shares::allot(budget, &demands, &sizes, |kept, names| {
            renderer.size(&self.note(kept, names))
        });
        let mut blocks = self.named_blocks(kept.named, share);
        self.derived.truncate(kept.derived);
        self.keep_hidden_places(&mut blocks);
        blocks.append(&mut self.derived);
        blocks.sort_by_key(|(index, _)| *index);
        for (index, block) in blocks {
            self.planner.admit_and_charge(&mut self.plan, index, block);
        }
        self.add_note()
    }

    /// The blocks of the first `count` named sources, none larger than `share`.
    fn named_blocks(&mut self, count: usize, share: u64) -> Vec<(usize, Block)> {
        let mut blocks = Vec::new();
        for Named { index, demand, document, block } in
            std::mem::take(&mut self.named).into_iter().take(count)
        {
            let block = block.filter(|_| demand.size <= share);
            match block.map_or_else(
                || block_within(self.planner, index, document, demand.size.min(share)),
                Ok,
            ) {
                Ok(block) => blocks.push((index, block)),
                Err(outcome) => self.plan.outcomes[index] = outcome,
            }
        }
        blocks
    }

    /// Where a cut hides followed places and their own block has no room, the cut source gives
    /// them up to half of its own.
    fn keep_hidden_places(&mut self, named: &mut [(usize, Block)]) {
        let mut companions = Companions::new(self.planner);
        for (index, block) in named.iter() {
            companions.add(*index, block.shown.shows, &shown::lines_of(block));
        }
        for index in self.companions.repeats() {
            self.plan.outcomes[index] = Outcome::Dropped;
        }
        for index in companions.repeats() {
            self.plan.outcomes[index] = Outcome::Skipped(Problem::AlreadyShown);
        }
        let mut kept = HashSet::<_>::from_iter(self.derived.iter().map(|(index, _)| *index));
        for (index, block) in named.iter_mut().filter(|(_, block)| block.shown.is_cut()) {
            if let Some(companion) = companions.of(*index)
                && !kept.contains(&companion)
                && matches!(self.plan.outcomes[companion], Outcome::Dropped)
                && let Ok((smaller, places)) = self.split(*index, block, companion)
            {
                *block = smaller;
                kept.insert(companion);
                self.derived.push((companion, places));
            }
        }
    }

    /// Two blocks in the room of `block`: the named source at `index`, and its `companion`. That
    /// has all of its places, since the smaller cut may hide more.
    fn split(
        &self,
        index: usize,
        block: &Block,
        companion: usize,
    ) -> Result<(Block, Block), Outcome> {
        let (planner, room) = (self.planner, self.planner.renderer.size(block));
        let places = block_within(planner, companion, None, room / 2)?;
        Ok((block_within(planner, index, None, room - planner.renderer.size(&places))?, places))
    }

    /// Ends the plan with the note, which has as many names as there is room for.
    fn add_note(mut self) -> Plan {
        let Planner { renderer, budget, .. } = self.planner;
        let room = if self.plan.blocks.is_empty() { 0 } else { budget - self.plan.used };
        let mut notes =
            (0..=MAX_NAMES).rev().map(|names| self.note(Kept { named: 0, derived: 0 }, names));
        let note = notes.find(|note| renderer.size(note) <= room).unwrap_or_default();
        self.plan.used += renderer.size(&note);
        self.plan.blocks.push(note);
        self.plan
    }

    /// The `<omitted>` note if `kept` joined what has gone in, with up to `most_names` names.
    fn note(&self, kept: Kept, most_names: usize) -> Block {
        let mut is_kept = vec![false; self.plan.outcomes.len()];
        let named = self.named[..kept.named].iter().map(|named| named.index);
        for index in named.chain(self.derived[..kept.derived].iter().map(|(index, _)| *index)) {
            is_kept[index] = true;
        }
        let (mut names, mut total) = (Vec::new(), 0);
        for (index, outcome) in self.plan.outcomes.iter().enumerate() {
            if outcome.is_omission() && !is_kept[index] {
                total += 1;
                if names.len() < most_names {
                    names.push(
                        self.planner.candidates[index].info.full_name(self.planner.references),
                    );
                }
            }
        }
        tagged::omitted(self.planner.renderer, &names, total)
    }

    fn waiting(&self, tier: Tier) -> Vec<usize> {
        self.planner.loadable_if(|info| info.tier() == tier)
    }

    /// The most that one source may take. Piped material is exempt, since it cannot be asked for again.
    fn limit(&self, index: usize) -> u64 {
        match self.planner.candidates[index].info.kind {
            Kind::Stdin | Kind::Diff => self.planner.budget,
            _ => shares::most_for_one(self.planner.budget),
        }
    }
}

/// The block of the candidate at `index`, cut to `limit`. It is loaded unless it is `held`.
fn block_within(
    planner: Planner<'_>,
    index: usize,
    held: Option<Document>,
    limit: u64,
) -> Result<Block, Outcome> {
    let document = held.map_or_else(|| planner.load(index), Ok)?;
    shrink::within(planner.renderer, &document, limit).ok_or(Outcome::Dropped)
}
