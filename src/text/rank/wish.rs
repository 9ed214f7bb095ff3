//! A wish is some lines of a file that are worth showing. Wishes come in a list, the most valuable
//! first. Each makes sense without the others, since any may be passed over for lack of room.

use std::collections::HashMap;

use super::File;
use super::layout::Layout;
use crate::text::lines::{Lines, Runs};

/// What a block costs beside its lines and its path.
const BLOCK: u64 = 50;
/// A gap that hides less than this saves too little for the doubt that it raises.
const SMALLEST_GAP: u64 = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Excerpt,
    Outline,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wish {
    /// An index into the files that were ranked.
    pub file: usize,
    pub lines: Runs,
    pub kind: Kind,
}

/// The longest passage for a room: a definition is shown whole if it is no longer.
pub(super) fn longest_passage(room: u64) -> usize {
    (room / 8).clamp(250, 6000) as usize
}

/// A list of wishes in the making, and about what they add up to.
pub(super) struct WishList<'a> {
    files: &'a [File<'a>],
    pub room: u64,
    pub spent: u64,
    wishes: Vec<Wish>,
    wished: HashMap<usize, Runs>,
}

impl<'a> WishList<'a> {
    pub fn new(files: &'a [File<'a>], room: u64) -> Self {
        Self { files, room, spent: 0, wishes: Vec::new(), wished: HashMap::new() }
    }

    /// There are more wishes than room, so that small ones can fill what large ones leave.
    pub fn is_full(&self) -> bool {
        self.spent >= self.room.saturating_add(self.room / 2)
    }

    pub fn has(&self, file: usize) -> bool {
        self.wished.contains_key(&file)
    }

    /// What `lines` would add.
    pub fn cost(&self, file: usize, layout: &Layout, lines: &Runs) -> u64 {
        match self.wished.get(&file) {
            Some(wished) => layout.cost(&lines.without(wished)),
            None => layout.cost(lines) + BLOCK + self.files[file].path.len() as u64,
        }
    }

    /// Passes over what adds nothing, and what could never fit.
    pub fn add(&mut self, file: usize, layout: &Layout, lines: Runs, kind: Kind) {
        let cost = self.cost(file, layout, &lines);
        if lines.is_empty() || cost == 0 || cost > self.room.saturating_mul(2) {
            return;
        }
        self.spent += cost;
        let wished = self.wished.entry(file).or_default();
        *wished = wished.iter().chain(lines.iter()).collect();
        self.wishes.push(Wish { file, lines, kind });
    }

    /// Adds a passage, and what little stands between it and those that are wished already.
    pub fn add_excerpt(&mut self, file: usize, layout: &Layout, passage: usize) {
        let excerpt = layout.excerpt(passage);
        let wished = self.wished.get(&file).map_or(&[][..], Runs::as_slice);
        let mut bridges = Vec::new();
        let mut last_end = 0;
        for lines in excerpt.iter() {
            let before = wished[..wished.partition_point(|run| run.last < lines.first)].last();
            let after = wished.get(wished.partition_point(|run| run.first <= lines.last));
            let from = before.map_or(0, |run| run.last).max(last_end) + 1;
            let to = after.map_or(layout.index.line_count(), |run| run.first - 1);
            bridges.push(Lines { first: from, last: lines.first - 1 });
            bridges.push(Lines { first: lines.last + 1, last: to });
            last_end = lines.last;
        }
        let smallest = SMALLEST_GAP.min(self.room / 40);
        bridges.retain(|&gap| gap.first <= gap.last && layout.cost_of_lines(gap) < smallest);
        self.add(file, layout, excerpt.iter().chain(bridges).collect(), Kind::Excerpt);
    }

    pub fn finish(self) -> Vec<Wish> {
        self.wishes
    }
}
