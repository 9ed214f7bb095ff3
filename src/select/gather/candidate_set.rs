//! The list of candidates, in which each thing stands once however many references lead to it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::sync::Arc;

use crate::access::jail::JailedPath;
use crate::base::label::Label;
use crate::base::lines::Runs;
use crate::model::candidate::{Candidate, Origin, Tier};
use crate::prompt::part::Extent;

pub struct CandidateSet {
    /// A candidate that a stronger claim displaced leaves a gap.
    slots: Vec<Option<Candidate>>,
    slot_of_path: HashMap<Arc<OsStr>, usize>,
    slot_of_other: HashMap<Identity, usize>,
    naming_wins: bool,
    /// Whether a later reference may lead to the paths that are added now.
    pub expects_more: bool,
}

/// What makes two candidates the same, when they are not a whole file or directory.
#[derive(PartialEq, Eq, Hash)]
pub enum Identity {
    Piped,
    Diff,
    Untracked(Label),
    Part(Arc<OsStr>, Runs),
    Outline(Arc<OsStr>),
    Fragment(Arc<OsStr>, String),
    /// Whether it can go in tells the hunks of a file that were found from those that were not.
    Followed(Label, bool),
    /// A URL, a miss or a refusal is known only by how it was written.
    Written(String),
}

impl Identity {
    pub fn of_extents(path: &JailedPath, extents: &[Extent]) -> Self {
        Self::Part(path.key(), extents.iter().map(|extent| extent.lines).collect())
    }
}

/// How strongly a candidate holds its place, the weakest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Skipped,
    Wanted,
    /// A glob that ends in `.pdf` asks for what an earlier sweep would skip as binary.
    Converted,
    Followed,
    Named,
}

impl CandidateSet {
    pub fn new(naming_wins: bool) -> Self {
        Self {
            slots: Vec::new(),
            slot_of_path: HashMap::new(),
            slot_of_other: HashMap::new(),
            naming_wins,
            expects_more: true,
        }
    }

    /// Adds it, unless it is there with as good a claim.
    pub fn add(&mut self, identity: Identity, candidate: Candidate) {
        let slot = self.slot_of_other.entry(identity).or_insert(self.slots.len());
        contest(&mut self.slots, slot, candidate, self.naming_wins);
    }

    /// The same for the whole file or directory at `path`.
    pub fn add_path(&mut self, path: Arc<OsStr>, candidate: Candidate) {
        // Not indexing the last sweep spares 7% of a run on a large tree.
        if !self.expects_more
            && (self.slot_of_path.is_empty() || !self.slot_of_path.contains_key(&path))
        {
            return self.slots.push(Some(candidate));
        }
        let slot = self.slot_of_path.entry(path).or_insert(self.slots.len());
        contest(&mut self.slots, slot, candidate, self.naming_wins);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Candidate> {
        self.slots.iter().flatten()
    }

    pub fn reserve(&mut self, more: usize) {
        self.slots.reserve(more);
    }

    #[allow(clippy::filter_map_identity, reason = "unlike `flatten`, it reuses the allocation")]
    pub fn into_candidates(self) -> Vec<Candidate> {
        self.slots.into_iter().filter_map(|slot| slot).collect()
    }
}

/// Puts `candidate` at the end, unless what holds `slot` has as good a claim.
fn contest(
    slots: &mut Vec<Option<Candidate>>,
    slot: &mut usize,
    candidate: Candidate,
    naming_wins: bool,
) {
    if let Some(Some(holder)) = slots.get(*slot) {
        if claim(holder, naming_wins) >= claim(&candidate, naming_wins) {
            return;
        }
        slots[*slot] = None;
        *slot = slots.len();
    }
    slots.push(Some(candidate));
}

fn claim(candidate: &Candidate, naming_wins: bool) -> Claim {
    match candidate.info.tier() {
        Tier::Named if naming_wins => Claim::Named,
        Tier::Derived if candidate.origin.is_err() => Claim::Skipped,
        _ if candidate.info.is_followed() => Claim::Followed,
        _ if matches!(candidate.origin, Ok(Origin::Convertible(..))) => Claim::Converted,
        _ => Claim::Wanted,
    }
}
