//! Of a log, the start, the end, and the lines around errors and the question's words are worth
//! keeping. A line that repeats is worth less each time, so one noisy error cannot hide the rest.

use std::collections::HashMap;

use super::{Indexed, best_first};
use crate::base::lines::Lines;
use crate::rank::query::trouble;

/// The weight of the line that best matches the prompt, on the scale of `trouble`.
const QUESTION: f32 = 1.5;
const LINES_AROUND: u64 = 2;
/// The most lines of a stack trace or a compiler's drawing that come with the line above them.
const MAX_TRACE_LINES: u64 = 40;
/// How much of a line tells whether it is a repeat.
const SHAPE_BYTES: usize = 200;

pub fn excerpts(matches: &[(u64, f32)], indexed: &Indexed<'_>) -> Vec<Lines> {
    let standouts = indexed.standouts(matches);
    let (best, others) = standouts.split_at(standouts.len().min(1));
    let ends = [indexed.last_line(), 1];
    let mut excerpts =
        Vec::from_iter(best.iter().chain(&ends).chain(others).copied().map(Lines::one));
    excerpts.extend([indexed.tail(indexed.room / 10), indexed.head(indexed.room / 20)]);
    for line in best_first(scores(matches, indexed)) {
        excerpts.extend([Lines::one(line), around(indexed, line)]);
    }
    excerpts.extend(indexed.inward(2.0));
    excerpts
}

/// Whether most of the first lines hold a time of day near their start.
pub fn has_timestamps(text: &str) -> bool {
    const SAMPLE: usize = 20;
    let stamped = text.lines().take(SAMPLE).filter(|line| {
        let mut windows = line.as_bytes().windows(5).take(40);
        windows.any(|it| matches!(it, [b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
    });
    stamped.count() > SAMPLE / 2
}

/// The lines that report trouble or are among `matches`, in order, each with its score.
pub fn scores(matches: &[(u64, f32)], indexed: &Indexed<'_>) -> Vec<(u64, f32)> {
    let best = matches.iter().map(|(_, weight)| *weight).fold(f32::MIN_POSITIVE, f32::max);
    let mut scores = trouble::lines(indexed.text);
    scores.extend(matches.iter().map(|&(line, weight)| (line, QUESTION * weight / best)));
    scores.sort_by_key(|(line, _)| *line);
    scores.dedup_by(|next, kept| {
        let is_same_line = next.0 == kept.0;
        if is_same_line {
            kept.1 += next.1;
        }
        is_same_line
    });
    let (mut repeats, mut shape) = (HashMap::<Vec<u8>, f32>::new(), Vec::new());
    for (line, score) in &mut scores {
        shape.clear();
        // A line that matches better, if only by a number, is no repeat.
        shape.extend(score.to_le_bytes());
        shape.extend(
            indexed
                .text_of(Lines::one(*line))
                .bytes()
                .filter(u8::is_ascii_alphabetic)
                .take(SHAPE_BYTES),
        );
        if let Some(seen) = repeats.get_mut(&shape) {
            *seen += 1.0;
            *score /= *seen;
        } else {
            repeats.insert(shape.clone(), 1.0);
        }
    }
    scores
}

/// `line` with its neighbours, and with the indented lines that continue it.
fn around(indexed: &Indexed<'_>, line: u64) -> Lines {
    let mut last = line;
    while last < line + MAX_TRACE_LINES && continues(indexed.text_of(Lines::one(last + 1))) {
        last += 1;
    }
    let first = line.saturating_sub(LINES_AROUND).max(1);
    Lines { first, last: indexed.last_line().min(last + LINES_AROUND) }
}

/// Compilers start a line of their drawing with its number and a bar.
fn continues(line: &str) -> bool {
    line.starts_with([' ', '\t']) || line.trim_start_matches(char::is_numeric).starts_with(" |")
}
