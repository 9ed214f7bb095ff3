//! The list of candidates, in which each thing stands once however many references lead to it.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::sync::Arc;

use crate::model::candidate::{Candidate, Tier};
use crate::text::lines::Lines;

pub struct CandidateSet {
    /// A candidate that a stronger claim displaced leaves a gap.
    slots: Vec<Option<Candidate>>,
    slot_of_path: HashMap<Arc<OsStr>, usize>,
    others: HashSet<Identity>,
    naming_wins: bool,
}

/// What makes two candidates the same, when they are not a whole file or directory.
#[derive(PartialEq, Eq, Hash)]
pub enum Identity {
    Piped,
    Part(Arc<OsStr>, Lines),
    /// A URL, a miss or a refusal is known only by how it was written.
    Written(String),
}

/// How strongly a candidate holds its place, the weakest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Skipped,
    Wanted,
    Named,
}

impl CandidateSet {
    pub fn new(naming_wins: bool) -> Self {
        Self {
            slots: Vec::new(),
            slot_of_path: HashMap::new(),
            others: HashSet::new(),
            naming_wins,
        }
    }

    /// Adds what no sweep can meet, unless it is there already.
    pub fn add(&mut self, identity: Identity, candidate: Candidate) {
        if self.others.insert(identity) {
            self.slots.push(Some(candidate));
        }
    }

    /// Adds the file or directory at `path`, unless it is there with as good a claim.
    pub fn add_path(&mut self, path: Arc<OsStr>, candidate: Candidate) {
        let next = self.slots.len();
        let slot = self.slot_of_path.entry(path).or_insert(next);
        if let Some(Some(holder)) = self.slots.get(*slot) {
            if claim(holder, self.naming_wins) >= claim(&candidate, self.naming_wins) {
                return;
            }
            self.slots[*slot] = None;
            *slot = next;
        }
        self.slots.push(Some(candidate));
    }

    pub fn reserve(&mut self, more: usize) {
        self.slots.reserve(more);
        self.slot_of_path.reserve(more);
    }

    #[allow(clippy::filter_map_identity, reason = "unlike `flatten`, it reuses the allocation")]
    pub fn into_candidates(self) -> Vec<Candidate> {
        self.slots.into_iter().filter_map(|slot| slot).collect()
    }
}

fn claim(candidate: &Candidate, naming_wins: bool) -> Claim {
    match candidate.info.tier {
        Tier::Named if naming_wins => Claim::Named,
        Tier::Derived if candidate.origin.is_err() => Claim::Skipped,
        _ => Claim::Wanted,
    }
}
