//! The roster is the list of candidates, in which each thing stands once however many
//! references lead to it.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::sync::Arc;

use crate::access::jail::Place;
use crate::model::candidate::{Candidate, Origin, Subject, Tier};
use crate::model::outcome::Problem;
use crate::text::part::Lines;

pub struct Roster {
    /// A candidate that a stronger claim displaced leaves a gap.
    slots: Vec<Option<Candidate>>,
    slot_of: HashMap<Arc<OsStr>, usize>,
    others: HashSet<Identity>,
    naming_wins: bool,
    /// Whether any reference comes after the one being gathered.
    pub expects_more: bool,
}

/// What makes two candidates the same, when they are not a whole file or directory.
#[derive(PartialEq, Eq, Hash)]
pub enum Identity {
    Piped,
    Part(Arc<OsStr>, Lines),
    /// A URL, a miss or a refusal is known only by how it was written.
    Written(String),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Skipped,
    Wanted,
    Named,
}

impl Roster {
    pub fn new(naming_wins: bool) -> Self {
        Self {
            slots: Vec::new(),
            slot_of: HashMap::new(),
            others: HashSet::new(),
            naming_wins,
            expects_more: true,
        }
    }

    /// Adds what no sweep can meet, unless it is there already.
    pub fn enter(&mut self, identity: Identity, subject: Subject, origin: Result<Origin, Problem>) {
        if self.others.insert(identity) {
            self.slots.push(Some(Candidate { subject, origin }));
        }
    }

    /// Adds the file or directory at `place`, unless it is there with as good a claim.
    pub fn enter_place(
        &mut self,
        place: Place,
        subject: Subject,
        origin: impl FnOnce(Place) -> Result<Origin, Problem>,
    ) {
        // One reference meets nothing twice, so the last needs no index, which is slow to build
        // for a large tree.
        let key = self.expects_more.then(|| place.key());
        let held = self.slot_of.get(place.path().as_os_str()).copied();
        let candidate = Candidate { subject, origin: origin(place) };
        if let Some(slot) = held {
            if self.slots[slot]
                .as_ref()
                .is_some_and(|holder| self.claim(holder) >= self.claim(&candidate))
            {
                return;
            }
            self.slots[slot] = None;
        }
        self.slot_of.extend(key.map(|key| (key, self.slots.len())));
        self.slots.push(Some(candidate));
    }

    fn claim(&self, candidate: &Candidate) -> Claim {
        match candidate.subject.tier {
            Tier::Named if self.naming_wins => Claim::Named,
            Tier::Derived if candidate.origin.is_err() => Claim::Skipped,
            _ => Claim::Wanted,
        }
    }

    pub fn reserve(&mut self, more: usize) {
        self.slots.reserve(more);
    }

    #[allow(clippy::filter_map_identity, reason = "unlike `flatten`, it reuses the allocation")]
    pub fn into_candidates(self) -> Vec<Candidate> {
        self.slots.into_iter().filter_map(|slot| slot).collect()
    }
}
