//! The budget policy of `text` and `json`: it loads what [`shares::allot`] needs to decide, and
//! carries the decision out. However much is named, it holds little more than a budget's worth.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::access::jail::Jail;
use crate::base::parallel;
use crate::budget::shares::{self, Allotment, Demand, Kept};
use crate::cli::settings::Settings;
use crate::load::Loader;
use crate::model::candidate::{Candidate, Kind, Source, Tier, Token};
use crate::model::outcome::Outcome;
use crate::render::block::{Block, Meter};
use crate::render::tagged::Draft;
use crate::render::{Injection, MOST_NAMES, name_list};

/// With less room than this, files are read one by one, so that none is opened in vain.
const ROOM_TO_READ_AHEAD: u64 = 1_000_000;

pub fn admit(
    candidates: Vec<Candidate>,
    tokens: &[Token],
    jail: &Jail,
    settings: &Settings,
) -> Injection {
    let mut admission = Admission {
        candidates: &candidates,
        outcomes: candidates.iter().map(Candidate::unloaded_outcome).collect(),
        tokens,
        jail,
        settings,
        meter: Meter::new(settings),
        budget: settings.budget.limit,
        named: Vec::new(),
        derived: Vec::new(),
    };
    let demands = admission.load_named();
    admission.load_derived(&demands);
    admission.cut_and_drop(&demands);
    let (note, used) = admission.closing_note();
    let outcomes = admission.outcomes;
    Injection { sources: Source::zip(candidates, outcomes), note, used }
}

struct Admission<'a> {
    candidates: &'a [Candidate],
    /// One for each candidate. Those that have no block yet stand as dropped.
    outcomes: Vec<Outcome>,
    tokens: &'a [Token],
    jail: &'a Jail,
    settings: &'a Settings,
    meter: Meter,
    budget: u64,
    /// The indices of the candidates that are in the running, by tier and in order.
    named: Vec<usize>,
    derived: Vec<usize>,
}

impl<'a> Admission<'a> {
    /// Returns what each named source in the running asks for.
    fn load_named(&mut self) -> Vec<Demand> {
        let (mut demands, mut asked, mut needed) = (Vec::new(), 0, 0);
        for index in self.waiting(Tier::Named) {
            // Even cut to nothing, those so far are too many.
            if needed > self.budget {
                break;
            }
            match self.demand(index, asked <= self.budget) {
                Ok(demand) => {
                    (asked, needed) = (asked + demand.size, needed + demand.least.min(demand.size));
                    self.named.push(index);
                    demands.push(demand);
                }
                Err(outcome) => self.outcomes[index] = outcome,
            }
        }
        demands
    }

    /// Once the budget is over, a block would probably be cut again, so none is kept.
    fn demand(&mut self, index: usize, keeps_block: bool) -> Result<Demand, Outcome> {
        let (draft, limit) = (self.draft(index)?, self.limit(index));
        let least = draft.least();
        let whole = || draft.within(u64::MAX).filter(|_| least <= limit);
        let block =
            if keeps_block { draft.within(limit) } else { whole() }.ok_or(Outcome::Dropped)?;
        let demand = Demand { size: self.meter.size(&block).min(limit), least };
        if keeps_block {
            self.outcomes[index] = Outcome::In(block.into());
        }
        Ok(demand)
    }

    /// Loads derived sources until the first that is too many.
    fn load_derived(&mut self, named: &[Demand]) {
        let waiting = self.waiting(Tier::Derived);
        let mut waiting = waiting.as_slice();
        let mut room = self.budget.checked_sub(named.iter().map(|demand| demand.size).sum());
        while let Some(left) = room.filter(|_| !waiting.is_empty()) {
            let taken = AtomicU64::new(ROOM_TO_READ_AHEAD);
            let is_enough = |outcome: &Outcome| {
                let size = self.size(outcome);
                taken.fetch_add(size, Relaxed) + size > left
            };
            let loaded = parallel::map_until(
                waiting,
                |&index| self.load(index, self.limit(index)),
                is_enough,
            );
            let batch;
            (batch, waiting) = waiting.split_at(loaded.len());
            for (&index, outcome) in batch.iter().zip(loaded) {
                let Some(left) = room else { break };
                room = left.checked_sub(self.size(&outcome));
                self.derived.extend(outcome.block().map(|_| index));
                self.outcomes[index] = outcome;
            }
        }
    }

    fn cut_and_drop(&mut self, named: &[Demand]) {
        let derived: Vec<u64> =
            self.derived.iter().map(|&index| self.size(&self.outcomes[index])).collect();
        let note = |kept, names| self.meter.size(&self.note(kept, names));
        let Allotment { kept, share } = shares::allot(self.budget, named, &derived, note);
        for index in self.named.drain(kept.named..).chain(self.derived.drain(kept.derived..)) {
            self.outcomes[index] = Outcome::Dropped;
        }
        for (&index, demand) in self.named.iter().zip(named) {
            if demand.size > share || self.outcomes[index].block().is_none() {
                self.outcomes[index] = self.load(index, demand.size.min(share));
            }
        }
        // A file may have changed since it was measured.
        self.named.retain(|&index| self.outcomes[index].block().is_some());
    }

    fn waiting(&self, tier: Tier) -> Vec<usize> {
        let is_waiting =
            |candidate: &Candidate| candidate.subject.tier == tier && candidate.origin.is_ok();
        (0..self.candidates.len()).filter(|&index| is_waiting(&self.candidates[index])).collect()
    }

    /// The first rule. Piped material is exempt, since it cannot be asked for again.
    fn limit(&self, index: usize) -> u64 {
        match self.candidates[index].subject.kind {
            Kind::Stdin => self.budget,
            _ => shares::most_for_one(self.budget),
        }
    }

    fn load(&self, index: usize, limit: u64) -> Outcome {
        let block = self.draft(index).and_then(|draft| draft.within(limit).ok_or(Outcome::Dropped));
        block.map_or_else(|outcome| outcome, |block| Outcome::In(block.into()))
    }

    fn draft(&self, index: usize) -> Result<Draft<'a>, Outcome> {
        let Candidate { subject, origin } = &self.candidates[index];
        let loader = |origin| Loader { subject, origin, jail: self.jail, settings: self.settings };
        let draft = origin.as_ref().map_err(Clone::clone).map(loader).and_then(Draft::load);
        draft.map_err(|problem| Outcome::of(problem, subject.tier))
    }

    /// The note with as many names as there is room for, and the total with it.
    fn closing_note(&self) -> (Block, u64) {
        let spent: u64 = self.outcomes.iter().map(|outcome| self.size(outcome)).sum();
        let all = Kept { named: self.named.len(), derived: self.derived.len() };
        let fits = |note: &Block| spent > 0 && spent + self.meter.size(note) <= self.budget;
        let note = (0..=MOST_NAMES)
            .rev()
            .map(|names| self.note(all, names))
            .find(fits)
            .unwrap_or_default();
        let used = spent + self.meter.size(&note);
        (note, used)
    }

    /// The `<omitted>` note if only `kept` went in, with up to `names` names.
    fn note(&self, kept: Kept, names: usize) -> Block {
        let kept = [&self.named[..kept.named], &self.derived[..kept.derived]];
        let omitted = self.outcomes.iter().enumerate().filter(|(index, outcome)| {
            (outcome.is_omission() || outcome.block().is_some())
                && kept.iter().all(|indices| indices.binary_search(index).is_err())
        });
        let total = omitted.clone().count();
        if total == 0 {
            return Block::default();
        }
        let name = |(index, _): (usize, _)| {
            self.candidates[index].subject.full_name(self.tokens).attribute().to_string()
        };
        let names = name_list(omitted.take(names).map(name), total);
        self.meter.block(format!("<omitted files=\"{total}\">{names}</omitted>\n\n"))
    }

    fn size(&self, outcome: &Outcome) -> u64 {
        outcome.block().map_or(0, |block| self.meter.size(block))
    }
}
