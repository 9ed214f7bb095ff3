//! A hunk is an `@@` line and the lines that it counts. A merge's has one more `@`, one more
//! range and one more column of signs for each further parent.

use std::ops::Range;

use super::cursor::{Cursor, DiffLine};
use super::{Span, header, names};

/// Each line costs a step for each parent. Linux's widest merge has 66.
pub const MAX_PARENTS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk<'a> {
    /// Where it stands in the text, with its `@@` line.
    pub span: Span,
    /// Whether all the lines that it counts are there, and a change among them. Under
    /// `--word-diff` lines have no signs, and an indent passes for one.
    pub(super) is_complete: bool,
    pub(super) margin: usize,
    /// How many lines of the new file precede it, and how many it has, by its `@@` line.
    pub(super) start: u64,
    pub(super) new_count: u64,
    text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Context,
    Added,
    Removed,
}

/// What a hunk says of the file.
pub struct Content {
    /// How many lines of the new file precede the hunk.
    pub start: u64,
    /// A line from above the hunk, or a piece of it, which git puts after the ranges.
    pub heading: String,
    pub lines: Vec<(Sign, String)>,
}

pub fn starts_at(cursor: Cursor<'_>) -> bool {
    cursor.may_start_with(b"@") && cursor.peek().is_some_and(|line| Counter::of(&line).is_some())
}

impl<'a> Hunk<'a> {
    /// Reads the hunk at the cursor, if one starts there, up to the first line that does not fit.
    pub(super) fn read(cursor: &mut Cursor<'a>) -> Option<Self> {
        if !cursor.may_start_with(b"@") {
            return None;
        }
        let start = *cursor;
        let mut counter = Counter::of(&cursor.peek()?)?;
        let new_count = counter.new;
        cursor.next_line();
        let mut ahead = *cursor;
        while !counter.yields_to_header(ahead)
            && let Some(line) = ahead.next_line()
            && (counter.is_remark(&line) || counter.take(&line).is_some())
        {
            *cursor = ahead;
        }
        let span = cursor.span_since(start)?;
        Some(Self {
            span,
            is_complete: counter.is_done() && counter.has_change,
            margin: counter.margin,
            start: counter.start,
            new_count,
            text: cursor.text_since(start),
        })
    }

    /// The lines of the new file that it stands for, counted from 0.
    pub fn replaces(&self) -> Range<u64> {
        self.start..self.start.saturating_add(self.new_count)
    }

    /// Each line's sign, and where the file's own text is in the text, which has no colour.
    pub fn signed_lines(&self) -> Vec<(Sign, Range<usize>)> {
        let top = Cursor::new(self.text);
        let (mut lines, mut cursor) = (Vec::new(), top);
        let Some(mut counter) = cursor.next_line().and_then(|it| Counter::of(&it)) else {
            return lines;
        };
        let (mut start, mut at) = (cursor, self.span.bytes.start + cursor.text_since(top).len());
        while let Some(line) = cursor.next_line() {
            let written = cursor.text_since(start);
            let read = written.trim_end();
            if let Some((sign, text)) = counter.take(&line).filter(|it| read.ends_with(it.1)) {
                lines.push((sign, at + read.len() - text.len()..at + read.len()));
            }
            (start, at) = (cursor, at + written.len());
        }
        lines
    }

    pub(super) fn content(&self) -> Option<Content> {
        let mut cursor = Cursor::new(self.text);
        let first = cursor.next_line()?;
        let mut counter = Counter::of(&first)?;
        let heading = first.content().split_once(" @@").map_or("", |(_, heading)| heading);
        let heading = heading.trim_start_matches('@').trim().to_owned();
        let mut lines = Vec::new();
        while let Some(line) = cursor.next_line() {
            if let Some((sign, text)) = counter.take(&line)
                // A cut may fall in the middle of a line.
                && (self.is_complete || line.has_line_end())
            {
                lines.push((sign, text.to_owned()));
            }
        }
        if !self.is_complete {
            // Blank lines after a cut were taken for context.
            while lines.pop_if(|(sign, text)| *sign == Sign::Context && text.is_empty()).is_some() {
            }
        }
        Some(Content { start: counter.start, heading, lines })
    }
}

/// The lines that a hunk has still to come, on each side.
struct Counter {
    margin: usize,
    start: u64,
    /// One count for each parent.
    old: Vec<u64>,
    new: u64,
    has_context: bool,
    has_change: bool,
}

impl Counter {
    fn of(line: &DiffLine<'_>) -> Option<Self> {
        let (ats, rest) = line.content().split_once(' ')?;
        if !(2..=MAX_PARENTS + 1).contains(&ats.len()) || ats.bytes().any(|byte| byte != b'@') {
            return None;
        }
        let mut words = rest.split(' ');
        let mut old = Vec::new();
        for _ in 1..ats.len() {
            old.push(range(words.next()?.strip_prefix('-')?)?.1);
        }
        let (first, new) = range(words.next()?.strip_prefix('+')?)?;
        words.next()?.strip_prefix(ats)?;
        // An empty range gives the line before it.
        let start = if new == 0 { first } else { first.saturating_sub(1) };
        Some(Self { margin: line.margin(), start, old, new, has_context: false, has_change: false })
    }

    fn is_done(&self) -> bool {
        self.new == 0 && self.old.iter().all(|&count| count == 0)
    }

    /// "\ No newline at end of file", in any language. After the last line, a backslash with no
    /// space is the prose that follows.
    fn is_remark(&self, line: &DiffLine<'_>) -> bool {
        let start = if self.is_done() { "\\ " } else { "\\" };
        line.after_margin(self.margin).is_some_and(|rest| rest.starts_with(start))
    }

    /// Counts the line if it fits, and returns its sign and text.
    fn take<'l>(&mut self, line: &'l DiffLine<'_>) -> Option<(Sign, &'l str)> {
        let line = line.after_margin(self.margin)?;
        // Editors strip the spaces from a blank line's columns.
        let (columns, text) = line.split_at_checked(self.old.len().min(line.len()))?;
        if !columns.bytes().all(|column| b" +-".contains(&column)) {
            return None;
        }
        let (sign, mark_of_parent) = if columns.contains('-') {
            (Sign::Removed, b'-')
        } else if columns.contains('+') {
            (Sign::Added, b' ')
        } else {
            (Sign::Context, b' ')
        };
        let columns = columns.bytes().chain(std::iter::repeat(b' '));
        let in_parents = columns.map(|column| u64::from(column == mark_of_parent));
        if self.old.iter().zip(in_parents.clone()).any(|(&left, taken)| left < taken) {
            return None;
        }
        self.new = self.new.checked_sub(u64::from(sign != Sign::Removed))?;
        for (left, taken) in self.old.iter_mut().zip(in_parents) {
            *left -= taken;
        }
        self.has_context |= sign == Sign::Context;
        self.has_change |= sign != Sign::Context;
        Some((sign, text))
    }

    /// A hunk that is cut short must not take the next file's `---` and `+++` for changed lines,
    /// or that file's hunks would go under the wrong name. Changed lines can stand right before
    /// an `@@` line only where a hunk without context ends.
    fn yields_to_header(&self, cursor: Cursor<'_>) -> bool {
        let Some((old, new)) = header::names_at(cursor) else { return false };
        let may_end_so = !self.has_context && self.old == [1] && self.new == 1;
        (!may_end_so || names::are_a_pair(&old, &new))
            && cursor.peek().is_some_and(|line| line.margin() == self.margin)
    }
}

/// The first line and the count of `10,3` or `10`.
fn range(text: &str) -> Option<(u64, u64)> {
    let (first, count) = text.split_once(',').unwrap_or((text, "1"));
    Some((first.parse().ok()?, count.parse().ok()?))
}
