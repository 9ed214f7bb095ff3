//! Of a log, the start, the end, and the lines around errors and the question's words are worth
//! keeping. A line that repeats is worth less each time, so one noisy error cannot hide the rest.

use std::collections::HashMap;

use aho_corasick::{AhoCorasick, Match};

use super::{Page, best_first};
use crate::base::lines::Lines;
use crate::rank::Query;

/// The starts of words that tell of trouble, and their weights. The best match of the question
/// weighs [`QUESTION`].
const TROUBLE: [(&str, f32); 16] = [
    ("fatal", 1.2),
    ("panic", 1.2),
    ("traceback", 1.2),
    ("segmentation fault", 1.2),
    ("critical", 1.0),
    ("error", 1.0),
    ("exception", 1.0),
    ("fail", 0.8),
    ("assert", 0.8),
    ("not ok", 0.8),
    ("abort", 0.6),
    ("denied", 0.6),
    ("refused", 0.6),
    ("timed out", 0.6),
    ("killed", 0.6),
    ("warn", 0.3),
];
const QUESTION: f32 = 1.5;
/// Test runners end the line of a passing test so, whatever its name says.
const PASSED: [&str; 3] = [" ok", "PASSED", "passed"];
const LINES_AROUND: u64 = 2;
/// The most lines of a stack trace or a compiler's drawing that come with the line above them.
const LONGEST_TRACE: u64 = 40;
/// How much of a line tells whether it is a repeat.
const SHAPE_BYTES: usize = 200;

pub fn wishes(query: &Query, page: &Page<'_>) -> Vec<Lines> {
    let mut wishes = vec![Lines::one(page.last_line()), Lines::one(1)];
    wishes.extend([page.tail(page.room / 10), page.head(page.room / 20)]);
    for line in best_first(scores(query, page)) {
        wishes.extend([Lines::one(line), around(page, line)]);
    }
    wishes.extend(page.inward(2.0));
    wishes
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

fn scores(query: &Query, page: &Page<'_>) -> Vec<(u64, f32)> {
    let matches = query.line_matches(page.text);
    let best = matches.iter().map(|(_, weight)| *weight).fold(f32::MIN_POSITIVE, f32::max);
    let mut scores = troubles(page);
    scores.extend(matches.into_iter().map(|(line, weight)| (line, QUESTION * weight / best)));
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
        shape.extend(
            page.text_of(Lines::one(*line))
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

/// The lines that tell of trouble, in order, each with its heaviest word's weight.
fn troubles(page: &Page<'_>) -> Vec<(u64, f32)> {
    let (mut scores, words) = (Vec::new(), TROUBLE.map(|(word, _)| word));
    let Ok(finder) = AhoCorasick::builder().ascii_case_insensitive(true).build(words) else {
        return scores;
    };
    for (number, line) in (1..).zip(page.text.lines()) {
        let weight = finder.find_iter(line).map(|found| weight_of(found, line)).fold(0.0, f32::max);
        if weight > 0.0 && !PASSED.iter().any(|passed| line.trim_end().ends_with(passed)) {
            scores.push((number, weight));
        }
    }
    scores
}

/// `ERROR`, `error:` and `error[E1]` report one. `error_test` or `errors.go` only name it.
fn weight_of(found: Match, line: &str) -> f32 {
    let is_report = !line[found.range()].contains(char::is_lowercase)
        || !line[found.end()..].starts_with(['_', '.', '/', '-', 's']);
    TROUBLE[found.pattern()].1 * if is_report { 1.0 } else { 0.2 }
}

/// `line` with its neighbours, and with the indented lines that continue it.
fn around(page: &Page<'_>, line: u64) -> Lines {
    let mut last = line;
    while last < line + LONGEST_TRACE && continues(page.text_of(Lines::one(last + 1))) {
        last += 1;
    }
    let first = line.saturating_sub(LINES_AROUND).max(1);
    Lines { first, last: page.last_line().min(last + LINES_AROUND) }
}

/// Compilers start a line of their drawing with its number and a bar.
fn continues(line: &str) -> bool {
    line.starts_with([' ', '\t']) || line.trim_start_matches(char::is_numeric).starts_with(" |")
}
