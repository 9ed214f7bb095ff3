//! An offer is some lines of a file that may be worth showing. Each makes sense without the others
//! and may overlap them, since the packer passes over those that do not fit and shows no line twice.

use crate::base::lines::{LineIndex, Runs};

/// What an offer costs beside its characters: its tags or gap marks, and a reader's attention. It
/// keeps scraps from being a bargain.
const OVERHEAD: f32 = 150.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    /// An index into the files of the request.
    pub file: usize,
    pub lines: Runs,
    pub purpose: Purpose,
    pub reason: Reason,
    /// The chance that the lines are needed, or 0 if they only fill the room.
    pub chance: f32,
    pub cost: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Content,
    Outline,
}

/// Why some lines are worth showing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// An error, a hit or a diff points at them.
    Place {
        is_changed: bool,
    },
    /// They define this name, which the code at hand uses or the prompt writes.
    Definition(String),
    /// They use this name, whose definition is at hand.
    Caller(String),
    /// The same, in a test.
    Test(String),
    /// They match the prompt's words.
    Words,
    /// A reranker picked them.
    Picked,
    Tour,
}

impl Offer {
    /// `index` is that of the file's text.
    pub fn new(file: usize, index: &LineIndex, lines: Runs, reason: Reason) -> Self {
        let cost = cost(index, &lines);
        Self { file, lines, purpose: Purpose::Content, reason, chance: 0.0, cost }
    }

    pub fn worth(&self) -> f32 {
        worth(self.chance, self.cost)
    }
}

/// The chance that some lines are needed, for each character that they cost. Offers go by this.
pub fn worth(chance: f32, cost: u64) -> f32 {
    chance / (cost as f32 + OVERHEAD)
}

/// About how many characters it takes to show `lines` with their numbers. This orders offers, while
/// the renderer alone says what fits.
pub fn cost(index: &LineIndex, lines: &Runs) -> u64 {
    let mut cost = 0;
    for run in lines.iter() {
        let number_and_tab = u64::from(run.last.max(1).ilog10()) + 2;
        cost += index.bytes(run).len() as u64 + run.count() * number_and_tab;
    }
    cost
}
