//! A wish is some lines of a file that are worth showing. Wishes come in a list, the most valuable
//! first. Each makes sense without the others, since any may be passed over for lack of room.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::lines::{Lines, Runs};
use crate::code::role::File;
use crate::rank::passages::segmentation::{GAP, Layout};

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
pub fn longest_passage(room: u64) -> usize {
    (room / 8).clamp(250, 6000) as usize
}

/// A list of wishes in the making, and about what they add up to.
pub struct WishList<'a> {
    files: &'a [File<'a>],
    pub room: u64,
    pub spent: u64,
    wishes: Vec<Wish>,
    wished: HashMap<usize, Wished>,
}

/// What has been wished for in one file.
struct Wished {
    /// By line number.
    has_line: Vec<bool>,
    cost: u64,
}

impl<'a> WishList<'a> {
    pub fn new(files: &'a [File<'a>], room: u64) -> Self {
        Self { files, room, spent: 0, wishes: Vec::new(), wished: HashMap::new() }
    }

    /// There are more wishes than room, so that small ones can fill what large ones leave.
    pub fn is_full(&self) -> bool {
        self.spent >= self.room.saturating_add(self.room / 2)
    }

    /// What the lines that are wished for in this file cost.
    pub fn spent_on(&self, file: usize) -> u64 {
        self.wished.get(&file).map_or(0, |wished| wished.cost)
    }

    /// Passes over what adds nothing, and what could never fit.
    pub fn add(&mut self, file: usize, layout: &Layout, lines: Runs, kind: Kind) {
        let wished = self.wished.entry(file).or_insert_with(|| Wished {
            has_line: vec![false; layout.index.line_count() as usize + 1],
            cost: 0,
        });
        let mut added = Vec::from_iter(lines.iter().flat_map(|run| run.first..=run.last));
        added.retain(|&line| wished.has_line.get(line as usize) == Some(&false));
        let cost: u64 = added.iter().map(|&line| layout.cost_of_lines(Lines::one(line))).sum();
        if cost == 0 || cost > self.room {
            return;
        }
        if wished.cost == 0 {
            self.spent += BLOCK + self.files[file].path.len() as u64;
        }
        for line in added {
            wished.has_line[line as usize] = true;
        }
        wished.cost += cost;
        self.spent += cost + GAP * lines.as_slice().len() as u64;
        self.wishes.push(Wish { file, lines, kind });
    }

    /// Adds a passage, and what little stands between it and the lines that are wished already.
    pub fn add_excerpt(&mut self, file: usize, layout: &Layout, unit: &Range<usize>) {
        let excerpt = layout.excerpt(unit);
        let mut lines = Vec::from_iter(excerpt.iter());
        for run in excerpt.iter() {
            lines.extend(self.bridge(file, layout, &excerpt, (1..run.first).rev()));
            lines.extend(self.bridge(
                file,
                layout,
                &excerpt,
                run.last + 1..=layout.index.line_count(),
            ));
        }
        self.add(file, layout, lines.into_iter().collect(), Kind::Excerpt);
    }

    /// The lines of `outwards` up to one that is shown, or to the text's end, if they are few.
    fn bridge(
        &self,
        file: usize,
        layout: &Layout,
        excerpt: &Runs,
        outwards: impl Iterator<Item = u64>,
    ) -> Vec<Lines> {
        let wished = self.wished.get(&file);
        let (mut bridge, mut cost) = (Vec::new(), 0);
        for line in outwards {
            let is_wished = wished.is_some_and(|it| it.has_line.get(line as usize) == Some(&true));
            if is_wished || excerpt.iter().any(|run| run.contains(line)) {
                break;
            }
            cost += layout.cost_of_lines(Lines::one(line));
            if cost >= SMALLEST_GAP.min(self.room / 40) {
                return Vec::new();
            }
            bridge.push(Lines::one(line));
        }
        bridge
    }

    pub fn finish(self) -> Vec<Wish> {
        self.wishes
    }
}
