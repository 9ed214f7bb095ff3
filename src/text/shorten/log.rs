//! Of a log, the start, the end, and the lines around errors and the question's words are worth
//! keeping. A line that repeats is worth less each time, so one noisy error cannot hide the rest.

use std::collections::{BTreeMap, HashMap};

use aho_corasick::AhoCorasick;

use super::{Page, best_first};
use crate::text::lines::Lines;
use crate::text::rank::Query;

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
    let mut scores = troubles(page);
    let matches = query.line_matches(page.text);
    let best = matches.iter().map(|(_, weight)| *weight).fold(f32::MIN_POSITIVE, f32::max);
    for (line, weight) in matches {
        *scores.entry(line).or_default() += QUESTION * weight / best;
    }
    let (mut repeats, mut scored) = (HashMap::new(), Vec::new());
    for (line, score) in scores {
        let text = page.text_of(Lines::one(line));
        let shape = Vec::from_iter(text.bytes().filter(u8::is_ascii_alphabetic).take(SHAPE_BYTES));
        let seen: &mut f32 = repeats.entry(shape).or_default();
        *seen += 1.0;
        scored.push((line, score / *seen));
    }
    scored
}

/// The lines that tell of trouble, each with its heaviest word's weight.
fn troubles(page: &Page<'_>) -> BTreeMap<u64, f32> {
    let mut scores = BTreeMap::new();
    let words = TROUBLE.map(|(word, _)| word);
    let Ok(finder) = AhoCorasick::builder().ascii_case_insensitive(true).build(words) else {
        return scores;
    };
    for found in finder.find_iter(page.text) {
        let word = &page.text[found.range()];
        // `ERROR`, `error:` and `error[E1]` report one. `error_test` or `errors.go` only name it.
        let is_report = !word.contains(char::is_lowercase)
            || !page.text[found.end()..].starts_with(['_', '.', '/', '-', 's']);
        let weight = TROUBLE[found.pattern()].1 * if is_report { 1.0 } else { 0.2 };
        let score: &mut f32 = scores.entry(page.index.line_at(found.start())).or_default();
        *score = score.max(weight);
    }
    scores.retain(|&line, _| {
        let text = page.text_of(Lines::one(line)).trim_end();
        !PASSED.iter().any(|passed| text.ends_with(passed))
    });
    scores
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
