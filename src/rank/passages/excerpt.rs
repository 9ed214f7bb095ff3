//! An excerpt is some lines of a file that are worth showing. Excerpts come in a list, the most
//! valuable first. Each makes sense without the others, since any may be passed over for lack of room.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::lines::{LineIndex, Lines, Runs};
use crate::code::role::File;
use crate::rank::passages::segmentation::{GAP, Segmentation, cost_of_lines};

/// The characters that a block costs beside its lines and its path.
const BLOCK: u64 = 50;
/// A gap that hides less than this saves too little for the doubt that it raises.
const MIN_GAP_SIZE: u64 = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Content,
    Outline,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// An index into the files that were ranked.
    pub file: usize,
    pub lines: Runs,
    pub purpose: Purpose,
    pub reason: Reason,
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
    Tour,
}

/// The longest passage for a room: a definition is shown whole if it is no longer.
pub fn longest_passage(room: u64) -> usize {
    (room / 8).clamp(250, 6000) as usize
}

/// A list of excerpts in the making, and about what they add up to.
pub struct ExcerptList<'a> {
    files: &'a [File<'a>],
    pub room: u64,
    pub spent: u64,
    /// The reason of the excerpts that are added next.
    pub reason: Reason,
    excerpts: Vec<Excerpt>,
    listed: HashMap<usize, ListedLines>,
}

/// What has been listed in one file.
struct ListedLines {
    /// Whether each line is listed, by its number.
    has_line: Vec<bool>,
    cost: u64,
}

impl<'a> ExcerptList<'a> {
    pub fn new(files: &'a [File<'a>], room: u64) -> Self {
        Self {
            files,
            room,
            spent: 0,
            reason: Reason::Words,
            excerpts: Vec::new(),
            listed: HashMap::new(),
        }
    }

    /// There are more excerpts than room, so that small ones can fill what large ones leave.
    pub fn is_full(&self) -> bool {
        self.spent >= self.room.saturating_add(self.room / 2)
    }

    /// What the lines that are listed in this file cost.
    pub fn spent_on(&self, file: usize) -> u64 {
        self.listed.get(&file).map_or(0, |listed| listed.cost)
    }

    /// Passes over what adds nothing. What could never fit costs nothing, but is listed, so that the
    /// ledger can say that it was wanted.
    pub fn add(&mut self, file: usize, segments: &Segmentation, lines: Runs, purpose: Purpose) {
        self.add_lines(file, &segments.index, lines, purpose);
    }

    fn add_lines(&mut self, file: usize, index: &LineIndex, lines: Runs, purpose: Purpose) {
        let listed = self.listed.entry(file).or_insert_with(|| ListedLines {
            has_line: vec![false; index.line_count() as usize + 1],
            cost: 0,
        });
        let mut added = Vec::from_iter(lines.iter().flat_map(|run| run.first..=run.last));
        added.retain(|&line| listed.has_line.get(line as usize) == Some(&false));
        let cost: u64 = added.iter().map(|&line| cost_of_lines(index, Lines::one(line))).sum();
        if cost == 0 {
            return;
        } else if cost > self.room {
            return self.excerpts.push(Excerpt {
                file,
                lines,
                purpose,
                reason: self.reason.clone(),
            });
        }
        if listed.cost == 0 {
            self.spent += BLOCK + self.files[file].path.len() as u64;
        }
        for line in added {
            listed.has_line[line as usize] = true;
        }
        listed.cost += cost;
        self.spent += cost + GAP * lines.as_slice().len() as u64;
        self.excerpts.push(Excerpt { file, lines, purpose, reason: self.reason.clone() });
    }

    /// Adds a passage, and what little stands between it and the lines that are listed already.
    pub fn add_excerpt(&mut self, file: usize, segments: &Segmentation, unit: &Range<usize>) {
        self.add_bridged(file, &segments.index, &segments.excerpt(unit));
    }

    /// The same for any lines.
    pub fn add_bridged(&mut self, file: usize, index: &LineIndex, excerpt: &Runs) {
        let mut lines = Vec::from_iter(excerpt.iter());
        for run in excerpt.iter() {
            lines.extend(self.bridge(file, index, excerpt, (1..run.first).rev()));
            lines.extend(self.bridge(file, index, excerpt, run.last + 1..=index.line_count()));
        }
        self.add_lines(file, index, lines.into_iter().collect(), Purpose::Content);
    }

    /// The lines of `outwards` up to one that is shown, or to the text's end, if they are few.
    fn bridge(
        &self,
        file: usize,
        index: &LineIndex,
        excerpt: &Runs,
        outwards: impl Iterator<Item = u64>,
    ) -> Vec<Lines> {
        let listed = self.listed.get(&file);
        let (mut bridge, mut cost) = (Vec::new(), 0);
        for line in outwards {
            let is_listed = listed.is_some_and(|it| it.has_line.get(line as usize) == Some(&true));
            if is_listed || excerpt.iter().any(|run| run.contains(line)) {
                break;
            }
            cost += cost_of_lines(index, Lines::one(line));
            if cost >= MIN_GAP_SIZE.min(self.room / 40) {
                return Vec::new();
            }
            bridge.push(Lines::one(line));
        }
        bridge
    }

    pub fn count(&self) -> usize {
        self.excerpts.len()
    }

    pub fn finish(self) -> Vec<Excerpt> {
        self.excerpts
    }
}
