//! The roster is the list of candidates, in which each thing stands once however many
//! references lead to it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;

use crate::jail::Found;
use crate::source::{Candidate, Tier};

pub struct Roster {
    /// A candidate that a stronger claim displaced leaves a gap.
    slots: Vec<Option<Candidate>>,
    slot_of: HashMap<OsString, usize>,
    swept: HashSet<(PathBuf, Option<PathBuf>)>,
    naming_wins: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Skipped,
    Wanted,
    Named,
}

impl Roster {
    pub fn new(naming_wins: bool) -> Self {
        Self { slots: Vec::new(), slot_of: HashMap::new(), swept: HashSet::new(), naming_wins }
    }

    /// Adds `candidate`, unless one with the same `identity` has as good a claim. The identity of
    /// something on disk is its real path; that of a miss is its label.
    pub fn enter(&mut self, identity: OsString, candidate: Candidate) {
        let claim = |candidate: &Candidate| match candidate.subject.tier {
            Tier::Named if self.naming_wins => Claim::Named,
            Tier::Derived if candidate.origin.is_err() => Claim::Skipped,
            _ => Claim::Wanted,
        };
        let next = self.slots.len();
        match self.slot_of.entry(identity) {
            Entry::Vacant(vacant) => drop(vacant.insert(next)),
            Entry::Occupied(mut held) => {
                if self.slots[*held.get()]
                    .take_if(|holder| claim(holder) < claim(&candidate))
                    .is_none()
                {
                    return;
                }
                held.insert(next);
            }
        }
        self.slots.push(Some(candidate));
    }

    /// A second sweep of a whole directory (`@. @./ @././`) could only find the same again.
    pub fn is_first_sweep_of(&mut self, directory: &Found) -> bool {
        self.swept.insert((directory.place.path().into(), directory.alias.clone()))
    }

    pub fn into_candidates(self) -> Vec<Candidate> {
        self.slots.into_iter().flatten().collect()
    }
}
