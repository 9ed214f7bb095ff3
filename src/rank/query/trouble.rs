//! The words by which a log reports a failure.

use aho_corasick::AhoCorasick;

use crate::base::decode::newlines;
use crate::rank::query::search::{Form, Hit, Searcher};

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

fn searcher() -> Searcher {
    let words = TROUBLE.map(|(word, _)| [word.to_owned()]);
    Searcher::new(words.iter().map(|word| (Form::Anywhere, &word[..])))
}

/// Whether `line` reports a test that passed.
pub fn is_pass(line: &str) -> bool {
    PASSED.iter().any(|passed| line.trim_end().ends_with(passed))
}

/// The lines that report a failure, in order, each with the weight of its most serious word.
pub fn lines(text: &str) -> Vec<(u64, f32)> {
    let mut scores: Vec<(u64, f32)> = Vec::new();
    let (mut number, mut line, bytes) = (1, 0..0, text.as_bytes());
    searcher().each_hit(bytes, |hit| {
        if hit.start >= line.end {
            number += newlines(&text[line.end..hit.start]);
            let end = memchr::memchr(b'\n', &bytes[hit.start..]);
            line = hit.start..end.map_or(text.len(), |end| hit.start + end);
            if !is_pass(&text[line.clone()]) {
                scores.push((number, 0.0));
            }
        }
        if let Some((_, weight)) = scores.last_mut().filter(|(last, _)| *last == number) {
            *weight = weight.max(weight_of(hit, bytes));
        }
    });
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
    let (mut seen, mut offsets) = ([0; TROUBLE.len()], Vec::new());
    searcher().each_hit(text, |hit| {
        if weight_of(hit, text) >= SERIOUS && seen[hit.term] < MAX_REPORTS_OF_A_WORD {
            seen[hit.term] += 1;
            offsets.push(hit.start);
        }
    });
    offsets
}

/// `ERROR`, `error:` and `error[E1]` report a failure. `error_test` or `errors.go` only name one.
fn weight_of(hit: Hit, text: &[u8]) -> f32 {
    let is_report = !text[hit.start..hit.end].iter().any(u8::is_ascii_lowercase)
        || !text.get(hit.end).is_some_and(|next| b"_./-s".contains(next));
    TROUBLE[hit.term].1 * if is_report { 1.0 } else { 0.2 }
}
