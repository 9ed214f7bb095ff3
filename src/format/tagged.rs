//! The budget policy of `text` and `json`: it loads what [`budget::allot`] needs to decide, and
//! carries the decision out.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::block::{Block, Meter};
use super::draft::Draft;
use super::{Injection, MOST_NAMES, name_list};
use crate::budget::{self, Allotment, Demand, Kept};
use crate::jail::Jail;
use crate::load::Loader;
use crate::outcome::Outcome;
use crate::parallel;
use crate::settings::Settings;
use crate::source::{Candidate, Kind, Source, Tier};

/// With less room than this, files are read one by one, so that none is opened in vain.
const ROOM_TO_READ_AHEAD: u64 = 1_000_000;

pub fn admit(candidates: Vec<Candidate>, jail: &Jail, settings: &Settings) -> Injection {
    let mut admission = Admission {
        candidates: &candidates,
        outcomes: candidates.iter().map(Candidate::unloaded_outcome).collect(),
        jail,
        settings,
        meter: Meter::new(settings),
        budget: settings.budget.limit,
        named: Vec::new(),
        derived: Vec::new(),
    };
    admission.load_named();
    admission.load_derived();
    admission.cut_and_drop();
    let (note, used) = admission.closing_note();
    let outcomes = admission.outcomes;
    Injection { sources: Source::zip(candidates, outcomes), note, used }
}

struct Admission<'a> {
    candidates: &'a [Candidate],
    /// One for each candidate. Those not loaded yet stand as dropped.
    outcomes: Vec<Outcome>,
    jail: &'a Jail,
    settings: &'a Settings,
    meter: Meter,
    budget: u64,
    /// The indices of the candidates that have a block, by tier. A named one may yet be cut.
    named: Vec<(usize, Draft<'a>)>,
    derived: Vec<usize>,
}

impl<'a> Admission<'a> {
    fn load_named(&mut self) {
        let waiting = self.waiting(Tier::Named);
        let loaded = parallel::map(&waiting, |&index| self.load(index));
        for (index, (outcome, draft)) in waiting.into_iter().zip(loaded) {
            self.outcomes[index] = outcome;
            self.named.extend(draft.map(|draft| (index, draft)));
        }
    }

    /// Loads derived sources until the first that is too many.
    fn load_derived(&mut self) {
        let waiting = self.waiting(Tier::Derived);
        let mut waiting = waiting.as_slice();
        let mut room = self.budget.checked_sub(self.spent());
        while let Some(left) = room.filter(|_| !waiting.is_empty()) {
            let taken = AtomicU64::new(ROOM_TO_READ_AHEAD);
            let is_enough = |outcome: &Outcome| {
                let size = self.size(outcome);
                taken.fetch_add(size, Relaxed) + size > left
            };
            let loaded = parallel::map_until(waiting, |&index| self.load(index).0, is_enough);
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

    fn waiting(&self, tier: Tier) -> Vec<usize> {
        let is_waiting =
            |candidate: &Candidate| candidate.subject.tier == tier && candidate.origin.is_ok();
        (0..self.candidates.len()).filter(|&index| is_waiting(&self.candidates[index])).collect()
    }

    /// Loads one candidate, and applies the first rule.
    fn load(&self, index: usize) -> (Outcome, Option<Draft<'a>>) {
        let Candidate { subject, origin } = &self.candidates[index];
        let loader = |origin| Loader { subject, origin, jail: self.jail, settings: self.settings };
        let draft = match origin.as_ref().map_err(Clone::clone).map(loader).and_then(Draft::load) {
            Ok(draft) => draft,
            Err(problem) => return (Outcome::of(problem, subject.tier), None),
        };
        // Piped material cannot be asked for again.
        let limit = if subject.kind == Kind::Stdin {
            self.budget
        } else {
            budget::most_for_one(self.budget)
        };
        match draft.within(limit) {
            Some(block) => (Outcome::In(block.into()), Some(draft)),
            None => (Outcome::Dropped, None),
        }
    }

    fn cut_and_drop(&mut self) {
        if self.spent() + self.note_size(self.all(), 1) <= self.budget {
            return;
        }
        let size = |index: usize| self.size(&self.outcomes[index]);
        let named: Vec<Demand> = self
            .named
            .iter()
            .map(|(index, draft)| Demand { size: size(*index), least: draft.least() })
            .collect();
        let derived: Vec<u64> = self.derived.iter().map(|&index| size(index)).collect();
        let Allotment { kept, share } =
            budget::allot(self.budget, &named, &derived, |kept, names| self.note_size(kept, names));
        let dropped = self.named.drain(kept.named..).map(|(index, _)| index);
        for index in dropped.chain(self.derived.drain(kept.derived..)) {
            self.outcomes[index] = Outcome::Dropped;
        }
        for ((index, draft), _) in
            self.named.iter().zip(named).filter(|(_, demand)| demand.size > share)
        {
            self.outcomes[*index] =
                draft.within(share).map_or(Outcome::Dropped, |block| Outcome::In(block.into()));
        }
    }

    /// The note with as many names as there is room for, and the total with it.
    fn closing_note(&self) -> (Block, u64) {
        let spent = self.spent();
        let fits = |note: &Block| spent > 0 && spent + self.meter.size(note) <= self.budget;
        let note = (0..=MOST_NAMES)
            .rev()
            .map(|names| self.note(self.all(), names))
            .find(fits)
            .unwrap_or_default();
        let used = spent + self.meter.size(&note);
        (note, used)
    }

    /// The `<omitted>` note if only `kept` went in, with up to `names` names.
    fn note(&self, kept: Kept, names: usize) -> Block {
        let named_end = self.named.get(kept.named).map_or(usize::MAX, |(index, _)| *index);
        let derived_end = self.derived.get(kept.derived).copied().unwrap_or(usize::MAX);
        let sources =
            self.candidates.iter().map(|candidate| &candidate.subject).zip(&self.outcomes);
        let omitted = sources.enumerate().filter(|(index, (subject, outcome))| {
            let end = if subject.tier == Tier::Named { named_end } else { derived_end };
            outcome.is_omission() || (outcome.block().is_some() && *index >= end)
        });
        let total = omitted.clone().count();
        if total == 0 {
            return Block::default();
        }
        let names =
            omitted.take(names).map(|(_, (subject, _))| subject.label.attribute().to_string());
        self.meter
            .block(format!("<omitted files=\"{total}\">{}</omitted>\n\n", name_list(names, total)))
    }

    fn note_size(&self, kept: Kept, names: usize) -> u64 {
        self.meter.size(&self.note(kept, names))
    }

    fn all(&self) -> Kept {
        Kept { named: self.named.len(), derived: self.derived.len() }
    }

    fn size(&self, outcome: &Outcome) -> u64 {
        outcome.block().map_or(0, |block| self.meter.size(block))
    }

    fn spent(&self) -> u64 {
        self.outcomes.iter().map(|outcome| self.size(outcome)).sum()
    }
}
