//! Lines by their numbers. Whatever shows less than a whole text shows [`Runs`] of its lines.

use std::fmt;
use std::ops::Range;

/// Consecutive lines, counted from 1, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lines {
    pub first: u64,
    pub last: u64,
}

impl Lines {
    pub const ALL: Self = Self { first: 1, last: u64::MAX };

    pub fn one(line: u64) -> Self {
        Self { first: line, last: line }
    }

    pub fn count(self) -> u64 {
        (self.last - self.first).saturating_add(1)
    }

    pub fn contains(self, line: u64) -> bool {
        (self.first..=self.last).contains(&line)
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.first, self.last)
    }
}

/// A set of lines, as runs that are in order and neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Runs(Vec<Lines>);

impl Runs {
    pub fn as_slice(&self) -> &[Lines] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = Lines> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, line: u64) -> bool {
        self.0
            .get(self.0.partition_point(|run| run.last < line))
            .is_some_and(|run| run.first <= line)
    }

    pub fn line_count(&self) -> u64 {
        self.iter().map(Lines::count).fold(0, u64::saturating_add)
    }

    /// Where those of `lines` that it has would stand if its runs were written one after the other.
    pub fn positions_of(&self, lines: &Self) -> Self {
        let (mut positions, mut before) = (Vec::new(), 0_u64);
        for run in self.iter() {
            for found in &lines.0[lines.touching(run)] {
                let (first, last) = (found.first.max(run.first), found.last.min(run.last));
                if first <= last {
                    let [first, last] = [first, last].map(|line| line - run.first + before + 1);
                    positions.push(Lines { first, last });
                }
            }
            before = run.count().saturating_add(before);
        }
        positions.into_iter().collect()
    }

    /// Which of the runs `lines` would merge with.
    pub fn touching(&self, lines: Lines) -> Range<usize> {
        let start = self.0.partition_point(|run| run.last.saturating_add(1) < lines.first);
        start..self.0.partition_point(|run| run.first <= lines.last.saturating_add(1))
    }

    pub fn insert(&mut self, lines: Lines) {
        let (touching, mut merged) = (self.touching(lines), lines);
        for run in &self.0[touching.clone()] {
            merged = Lines { first: merged.first.min(run.first), last: merged.last.max(run.last) };
        }
        self.0.splice(touching, [merged]);
    }

    /// The lines that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for run in self.iter() {
            let mut next = run.first;
            let start = other.0.partition_point(|gap| gap.last < run.first);
            for gap in other.0[start..].iter().take_while(|gap| gap.first <= run.last) {
                if next < gap.first {
                    left.push(Lines { first: next, last: gap.first - 1 });
                }
                next = gap.last.saturating_add(1);
            }
            if next <= run.last && next != u64::MAX {
                left.push(Lines { first: next, last: run.last });
            }
        }
        Self(left)
    }
}

impl From<Lines> for Runs {
    fn from(lines: Lines) -> Self {
        Self(vec![lines])
    }
}

impl Extend<Lines> for Runs {
    fn extend<I: IntoIterator<Item = Lines>>(&mut self, all: I) {
        for lines in all {
            self.insert(lines);
        }
    }
}

impl FromIterator<Lines> for Runs {
    fn from_iter<I: IntoIterator<Item = Lines>>(lines: I) -> Self {
        let mut runs = Vec::from_iter(lines);
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let touches = next.first <= kept.last.saturating_add(1);
            if touches {
                kept.last = kept.last.max(next.last);
            }
            touches
        });
        Self(runs)
    }
}

/// Where each line of a text starts. Only LF ends a line, and the last line needs none.
#[derive(Clone, Debug)]
pub struct LineIndex {
    /// One offset for each line, then the text's length.
    starts: Vec<usize>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1));
        if starts.last() != Some(&text.len()) {
            starts.push(text.len());
        }
        Self { starts }
    }

    pub fn line_count(&self) -> u64 {
        self.starts.len() as u64 - 1
    }

    /// The bytes of those of `lines` that exist, with their line ends.
    pub fn bytes(&self, lines: Lines) -> Range<usize> {
        let end = lines.last.min(self.line_count());
        let start = lines.first.saturating_sub(1).min(end);
        self.starts[start as usize]..self.starts[end as usize]
    }

    /// The line that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> u64 {
        let started = self.starts.partition_point(|&start| start <= offset) as u64;
        started.min(self.line_count()).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(pairs: &[(u64, u64)]) -> Runs {
        pairs.iter().map(|&(first, last)| Lines { first, last }).collect()
    }

    #[test]
    fn runs_that_touch_or_overlap_merge() {
        assert_eq!(runs(&[(8, 9), (1, 3), (2, 2), (4, 6)]).0, runs(&[(1, 6), (8, 9)]).0);
        assert_eq!(runs(&[(1, 6), (8, 9)]).0.len(), 2);
    }

    #[test]
    fn inserting_merges_too() {
        let mut some = runs(&[(1, 2), (5, 6), (9, 9), (20, 30)]);
        some.insert(Lines { first: 3, last: 8 });
        some.insert(Lines::one(15));
        assert_eq!(some, runs(&[(1, 9), (15, 15), (20, 30)]));
    }

    #[test]
    fn positions_skip_the_gaps() {
        let positions = runs(&[(5, 9), (20, 29)]).positions_of(&runs(&[(4, 4), (6, 6), (15, 21)]));
        assert_eq!(positions, runs(&[(2, 2), (6, 7)]));
    }

    #[test]
    fn taking_lines_away() {
        let left = runs(&[(1, 10), (20, 30)]).without(&runs(&[(3, 4), (9, 21), (30, u64::MAX)]));
        assert_eq!(left, runs(&[(1, 2), (5, 8), (22, 29)]));
    }

    #[test]
    fn the_last_line_needs_no_newline() {
        let index = LineIndex::new("a\nbb\nc");
        assert_eq!((index.line_count(), LineIndex::new("").line_count()), (3, 0));
        assert_eq!(index.bytes(Lines { first: 2, last: 9 }), 2..6);
        assert_eq!(index.bytes(Lines::one(7)), 6..6);
        assert_eq!([0, 1, 2, 5, 6].map(|offset| index.line_at(offset)), [1, 1, 2, 3, 3]);
    }
}
