//! Locating a word diff: each hunk is looked for in the file's text without its white space.

use std::cell::Cell;

use memchr::memmem;

use super::locate::Located;
use super::words::{self, WordHunk};
use crate::base::lines::Lines;

/// How often one file is searched for hunks that have moved, which keeps a long diff linear.
const MAX_SEARCHES: usize = 64;
/// A shorter hunk could be anywhere.
const MIN_SEARCHED_BYTES: usize = 16;

pub struct SqueezedFile {
    text: String,
    /// Where each line starts in `text`.
    starts: Vec<usize>,
    searches: Cell<usize>,
}

impl SqueezedFile {
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for line in lines {
            starts.push(text.len());
            text.extend(words::squeezed(line));
        }
        Self { text, starts, searches: Cell::new(0) }
    }

    pub fn locate(&self, hunks: &[WordHunk]) -> Located {
        let (mut lines, mut stale_hunks, mut moved) = (Vec::new(), 0, 0);
        for hunk in hunks {
            let line = usize::try_from(hunk.start).ok().and_then(|line| self.starts.get(line));
            let stated = line.copied().unwrap_or(self.text.len());
            let Some(start) = self.find(&hunk.kept, stated, moved) else {
                stale_hunks += 1;
                continue;
            };
            moved = start as isize - stated as isize;
            lines.extend(hunk.changes.iter().filter_map(|change| self.line_at(start + change)));
        }
        Located { lines: lines.into_iter().collect(), stale_hunks }
    }

    /// Where `kept` is: at the `stated` offset, as far from that as the last hunk `moved`, or in
    /// the one place that has it.
    fn find(&self, kept: &str, stated: usize, moved: isize) -> Option<usize> {
        let text = self.text.as_bytes();
        let mut likely = [stated.saturating_add_signed(moved), stated].into_iter();
        let is_at = |at: &usize| text.get(*at..).is_some_and(|it| it.starts_with(kept.as_bytes()));
        if let Some(start) = likely.find(is_at) {
            return Some(start);
        }
        if kept.len() < MIN_SEARCHED_BYTES || self.searches.get() == MAX_SEARCHES {
            return None;
        }
        self.searches.set(self.searches.get() + 1);
        let mut copies = memmem::find_iter(text, kept);
        copies.next().filter(|_| copies.next().is_none())
    }

    /// The line that holds the byte at `offset`, or the last byte. It is never blank.
    fn line_at(&self, offset: usize) -> Option<Lines> {
        let offset = offset.min(self.text.len().checked_sub(1)?);
        Some(Lines::one(self.starts.partition_point(|&line| line <= offset) as u64))
    }
}
