//! The roster is the list of candidates, in which each thing stands once however many
//! references lead to it.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use crate::jail::{Found, Place};
use crate::outcome::Problem;
use crate::source::{Candidate, Origin, Subject, Tier};

pub struct Roster {
    /// A candidate that a stronger claim displaced leaves a gap.
    slots: Vec<Option<Candidate>>,
    slot_of: HashMap<Arc<OsStr>, usize>,
    swept: HashSet<(PathBuf, Option<PathBuf>)>,
    naming_wins: bool,
    /// Whether any reference comes after the one being gathered.
    pub expects_more: bool,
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
            swept: HashSet::new(),
            naming_wins,
            expects_more: true,
        }
    }

    /// Adds `candidate`, unless one with the same `identity` has as good a claim. The identity of
    /// something on disk is its real path; that of a miss is its label.
    pub fn enter(&mut self, identity: Arc<OsStr>, candidate: Candidate) {
        if self.make_way(&identity, self.claim(&candidate.subject, candidate.origin.is_ok())) {
            self.slot_of.insert(identity, self.slots.len());
            self.slots.push(Some(candidate));
        }
    }

    /// [`Self::enter`] for what a sweep met. A sweep meets nothing twice, so the last one's
    /// entries need no index, which is slow to build for a large tree.
    pub fn enter_swept(&mut self, subject: Subject, place: Place, problem: Option<Problem>) {
        if self.make_way(place.path().as_os_str(), self.claim(&subject, problem.is_none())) {
            if self.expects_more {
                self.slot_of.insert(place.key(), self.slots.len());
            }
            let origin = problem.map_or(Ok(Origin::File(place)), Err);
            self.slots.push(Some(Candidate { subject, origin }));
        }
    }

    /// Whether `identity` is free, once any holder with a weaker claim has been displaced.
    fn make_way(&mut self, identity: &OsStr, claim: Claim) -> bool {
        let Some(&slot) = self.slot_of.get(identity) else { return true };
        let held = self.slots[slot]
            .as_ref()
            .map(|holder| self.claim(&holder.subject, holder.origin.is_ok()));
        self.slots[slot].take_if(|_| held < Some(claim)).is_some()
    }

    fn claim(&self, subject: &Subject, can_go_in: bool) -> Claim {
        match subject.tier {
            Tier::Named if self.naming_wins => Claim::Named,
            Tier::Derived if !can_go_in => Claim::Skipped,
            _ => Claim::Wanted,
        }
    }

    pub fn reserve(&mut self, more: usize) {
        self.slots.reserve(more);
    }

    /// A second sweep of a whole directory (`@. @./ @././`) could only find the same again.
    pub fn is_first_sweep_of(&mut self, directory: &Found) -> bool {
        self.swept.insert((directory.place.path().into(), directory.alias.clone()))
    }

    #[allow(clippy::filter_map_identity, reason = "unlike `flatten`, it reuses the allocation")]
    pub fn into_candidates(self) -> Vec<Candidate> {
        self.slots.into_iter().filter_map(|slot| slot).collect()
    }
}
