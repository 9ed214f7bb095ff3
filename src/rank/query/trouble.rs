//! The words by which a log reports a failure.

use aho_corasick::{AhoCorasick, Match};

/// The start of each word, and how serious a failure it tells of.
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
/// Test runners end the line of a passing test so, whatever its name says.
const PASSED: [&str; 3] = [" ok", "PASSED", "passed"];
/// How many mentions of each word [`first_reports`] gives.
const MAX_REPORTS_OF_A_WORD: usize = 16;

fn finder() -> Option<AhoCorasick> {
    AhoCorasick::builder().ascii_case_insensitive(true).build(TROUBLE.map(|(word, _)| word)).ok()
}

/// Whether `line` reports a test that passed.
pub fn is_pass(line: &str) -> bool {
    PASSED.iter().any(|passed| line.trim_end().ends_with(passed))
}

/// The lines that report a failure, in order, each with the weight of its most serious word.
pub fn lines(text: &str) -> Vec<(u64, f32)> {
    let (Some(finder), mut scores) = (finder(), Vec::new()) else { return Vec::new() };
    for (number, line) in (1..).zip(text.lines()) {
        let weights = finder.find_iter(line).map(|found| weight_of(found, line.as_bytes()));
        let weight = weights.fold(0.0, f32::max);
        if weight > 0.0 && !is_pass(line) {
            scores.push((number, weight));
        }
    }
    scores
}

/// Whether `text` tells of a program that ran and failed, rather than of one that did not compile.
pub fn is_at_run_time(text: &str) -> bool {
    let words = [
        "panic",
        "traceback",
        "exception",
        "assert",
        "fail",
        "not ok",
        "segmentation fault",
        "\n    at ",
    ];
    let finder = AhoCorasick::builder().ascii_case_insensitive(true).build(words);
    finder.is_ok_and(|finder| finder.is_match(text))
}

/// The offsets of the first few reports of each serious failure.
pub fn first_reports(text: &[u8]) -> Vec<usize> {
    const SERIOUS: f32 = 0.8;
    let (Some(finder), mut offsets) = (finder(), Vec::new()) else { return Vec::new() };
    let mut seen = [0; TROUBLE.len()];
    for found in finder.find_iter(text).filter(|&found| weight_of(found, text) >= SERIOUS) {
        seen[found.pattern()] += 1;
        if seen[found.pattern()] <= MAX_REPORTS_OF_A_WORD {
            offsets.push(found.start());
        }
    }
    offsets
}

/// `ERROR`, `error:` and `error[E1]` report a failure. `error_test` or `errors.go` only name one.
fn weight_of(found: Match, text: &[u8]) -> f32 {
    let is_report = !text[found.range()].iter().any(u8::is_ascii_lowercase)
        || !text.get(found.end()).is_some_and(|next| b"_./-s".contains(next));
    TROUBLE[found.pattern()].1 * if is_report { 1.0 } else { 0.2 }
}
