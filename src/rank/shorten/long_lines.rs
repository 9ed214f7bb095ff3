//! A line that is too long for its room keeps its ends and a window around each match. Such lines
//! are clipped first, so that the rest of shortening can choose among whole lines.

use std::ops::Range;

use super::{ContentKind, Indexed, Room, best_first, log, matches};
use crate::base::cut;
use crate::base::decode::boundary;
use crate::base::lines::{Lines, Runs};
use crate::rank::Query;

/// A line may take one part in this many of the room, and more if the other lines leave more.
const LINE_OF_ROOM: u64 = 4;
/// A line of no more bytes is never clipped: its ends, a window and the marks would be as long.
const MAX_ORDINARY_LINE_BYTES: usize = 200;
/// The lines that match best share two thirds of the room, if it has this many bytes for each.
pub const ROOM_BYTES_PER_MATCH: usize = 600;
/// How far a word may reach past the place where a fragment had to be broken.
const MAX_WORD_BYTES: usize = 32;
/// The best few matches of a line get wide windows before the others get any.
const WIDE_WINDOWS: usize = 3;

/// A text with some of its lines clipped. Every line keeps its number.
#[derive(Debug)]
pub struct Clipped {
    pub text: String,
    pub lines: Runs,
}

/// `None` if no line is too long.
pub fn clip(
    kind: ContentKind<'_>,
    query: &Query,
    indexed: &Indexed<'_>,
    room: &Room<'_>,
) -> Option<Clipped> {
    let long_lines = long_lines(query, indexed, room);
    if long_lines.is_empty() {
        return None;
    }
    let fragment_bytes = (room.size / 32).clamp(16, 64) as usize;
    // With one fragment to a line, they can be scored as lines are, and against each other.
    let (mut wrapped, mut starts_by_line) = (String::new(), Vec::new());
    for &(line, _) in &long_lines {
        let bytes = indexed.index.bytes(Lines::one(line));
        starts_by_line.push(wrap(indexed.text, bytes, fragment_bytes, &mut wrapped));
    }
    let mut scores = matches::find(query, &wrapped);
    if kind == ContentKind::Log {
        scores = log::scores(&scores, &Indexed::new(&wrapped, room.bytes));
    }

    let (mut cuts, mut lines, mut scores, mut before) = (Vec::new(), Vec::new(), &scores[..], 0);
    for ((line, allowance), starts) in long_lines.into_iter().zip(starts_by_line) {
        let fragments = Fragments { text: indexed.text, starts };
        let (own, later) =
            scores.split_at(scores.partition_point(|(at, _)| *at <= before + fragments.count()));
        let best = best_first(own.iter().map(|&(at, score)| (at - before, score)).collect());
        let own_cuts = fragments.cuts(&Vec::from_iter(best), allowance, room);
        if !own_cuts.is_empty() {
            lines.push(Lines::one(line));
            cuts.extend(own_cuts);
        }
        (scores, before) = (later, before + fragments.count());
    }
    Some(Clipped {
        text: cut::with_marks(indexed.text, 0..indexed.text.len(), &cuts),
        lines: lines.into_iter().collect(),
    })
}

/// The lines that are over their allowances, in order, each with its allowance.
fn long_lines(query: &Query, indexed: &Indexed<'_>, room: &Room<'_>) -> Vec<(u64, u64)> {
    let mut lines = Vec::from_iter(
        (1..=indexed.last_line())
            .filter(|&line| indexed.text_of(Lines::one(line)).len() > MAX_ORDINARY_LINE_BYTES),
    );
    if lines.is_empty() {
        return Vec::new();
    }
    let most_matches = (indexed.room / ROOM_BYTES_PER_MATCH).max(1);
    let mut best = matches::standouts(&matches::find(query, indexed.text), most_matches, |_| 1);
    best.sort_unstable();
    let allowance_of = |line: u64| match best.binary_search(&line) {
        Ok(_) => room.size / 3 * 2 / best.len() as u64,
        Err(_) => room.size / LINE_OF_ROOM,
    };
    let size_of = |line: u64| room.size_of(indexed.text_of(Lines::one(line)));
    lines.retain(|&line| size_of(line) > allowance_of(line));

    // What the other lines leave is shared out from the shortest up, which may not need its share.
    let mut spare = spare_room(indexed, &lines.iter().copied().map(Lines::one).collect(), room);
    lines.sort_by_key(|&line| indexed.text_of(Lines::one(line)).len());
    let mut long_lines = Vec::new();
    for (done, &line) in lines.iter().enumerate() {
        let allowance = allowance_of(line).max(spare / (lines.len() - done) as u64);
        let size = size_of(line);
        spare = spare.saturating_sub(size.min(allowance));
        if size > allowance {
            long_lines.push((line, allowance));
        }
    }
    long_lines.sort_unstable();
    long_lines
}

/// The room that is left once all but the `long` lines are shown.
fn spare_room(indexed: &Indexed<'_>, long: &Runs, room: &Room<'_>) -> u64 {
    let mut spare = room.size.saturating_sub(room.per_line * indexed.last_line());
    for lines in indexed.all().without(long).iter() {
        spare = spare.saturating_sub(room.size_of(indexed.text_of(lines)));
    }
    spare
}

/// Appends each fragment of `line` to `wrapped` as a line. Returns their starts, then the line's end.
fn wrap(text: &str, line: Range<usize>, usual_bytes: usize, wrapped: &mut String) -> Vec<usize> {
    let (mut starts, mut start) = (vec![line.start], line.start);
    while start < line.end {
        let rest = &text[start..line.end];
        let up_to = |bytes: usize| boundary(rest, (0..=bytes.min(rest.len())).rev());
        let (length, scored) = match natural_break(rest.as_bytes(), usual_bytes) {
            Some(length) => (length, length),
            None => (up_to(usual_bytes), up_to(usual_bytes + MAX_WORD_BYTES)),
        };
        wrapped.extend([rest[..scored].trim_end_matches(['\r', '\n']), "\n"]);
        start += length;
        starts.push(start);
    }
    starts
}

/// The length of a fragment that ends with a CR, or else between words, or else with the line.
fn natural_break(rest: &[u8], usual_bytes: usize) -> Option<usize> {
    const MIN_FRAGMENT_BYTES: usize = 4;
    let find = |within: Range<usize>, is_end: fn(u8) -> bool| {
        within.take_while(|&at| at < rest.len()).find(|&at| is_end(rest[at])).map(|at| at + 1)
    };
    if let Some(length) = find(MIN_FRAGMENT_BYTES..3 * usual_bytes, |byte| byte == b'\r') {
        return Some(if rest[length..] == *b"\n" { rest.len() } else { length });
    }
    if rest.len() <= 2 * usual_bytes {
        return Some(rest.len());
    }
    find(usual_bytes..usual_bytes / 2 * 3, |byte| {
        byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_'
    })
}

/// The fragments of one line. They are numbered from 1, so that [`Runs`] can hold a set of them.
struct Fragments<'a> {
    text: &'a str,
    /// The offset of each in the text, then the line's end.
    starts: Vec<usize>,
}

impl Fragments<'_> {
    fn count(&self) -> u64 {
        self.starts.len() as u64 - 1
    }

    fn bytes(&self, fragments: Lines) -> Range<usize> {
        self.starts[fragments.first as usize - 1]..self.starts[fragments.last as usize]
    }

    fn window(&self, middle: u64, reach: u64) -> Lines {
        Lines { first: middle.saturating_sub(reach).max(1), last: self.count().min(middle + reach) }
    }

    /// What to take out so that the line fits `allowance`. Its ends and its best match always stay.
    fn cuts(&self, best: &[u64], allowance: u64, room: &Room<'_>) -> Vec<Range<usize>> {
        let cuts = self.cuts_by_sum(best, allowance, room);
        // The tokens of small pieces do not add up exactly, and the error grows with their number.
        let line = self.bytes(Lines { first: 1, last: self.count() });
        let size = room.size_of(&cut::with_marks(self.text, line, &cuts));
        match size.saturating_sub(allowance) {
            0 => cuts,
            excess => self.cuts_by_sum(best, allowance.saturating_sub(2 * excess), room),
        }
    }

    fn cuts_by_sum(&self, best: &[u64], allowance: u64, room: &Room<'_>) -> Vec<Range<usize>> {
        let all = Lines { first: 1, last: self.count() };
        let mark = cut::mark(self.bytes(all).len());
        let mark_size = room.size_of(&mark);
        let size_of = |fragments: &Runs| -> u64 {
            fragments.iter().map(|run| room.size_of(&self.text[self.bytes(run)])).sum()
        };
        let ends = [Lines::one(1), Lines::one(all.last)];
        let mut kept =
            Runs::from_iter(ends.into_iter().chain(best.first().map(|&at| self.window(at, 1))));
        let mut size = size_of(&kept);
        for window in self.windows(best) {
            let more = size + size_of(&Runs::from(window).without(&kept));
            let gaps = (kept.as_slice().len() - kept.touching(window).len()) as u64;
            if more + gaps * mark_size > allowance {
                break;
            }
            kept.insert(window);
            size = more;
        }
        let cuts = Runs::from(all).without(&kept);
        cuts.iter().map(|run| self.bytes(run)).filter(|bytes| bytes.len() > mark.len()).collect()
    }

    /// Windows around the `best` fragments, which widen, and then the ends, which grow inward.
    fn windows(&self, best: &[u64]) -> impl Iterator<Item = Lines> {
        let around = move |reach: u64, most: usize| {
            best.iter().take(most).map(move |&at| self.window(at, reach))
        };
        let inward = (1..self.count())
            .flat_map(|reach| [self.window(1, reach), self.window(self.count(), reach)]);
        (1..=3)
            .flat_map(move |reach| around(reach, WIDE_WINDOWS))
            .chain((1..=8).flat_map(move |reach| around(reach, usize::MAX)))
            .chain(inward)
    }
}
