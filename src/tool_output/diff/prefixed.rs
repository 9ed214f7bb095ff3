//! A diff behind a prefix that `log_prefix` does not know, such as `[INFO] `. Whatever stands
//! before the first two lines of a header is taken for the prefix of the lines below.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::cursor::MARGIN;
use crate::tool_output::log_prefix::{self, MAX_PREFIX_BYTES};

/// How a header's first line may start, and how its second then may.
const OPENINGS: [(&str, &[&str]); 4] = [
    ("diff -", &["index ", "--- ", "*** ", "old mode", "new file", "deleted file", "similarity"]),
    ("--- ", &["+++ "]),
    ("+++ ", &["@@ -"]),
    ("*** ", &["--- "]),
];

/// Where such prefixes are in `text`, which has no colour, in order.
pub fn prefixes(text: &str) -> Vec<Range<usize>> {
    let (headers, mut prefixes) = (headers(text), Vec::new());
    let ends = headers.iter().skip(1).map(|next| next.start).chain([text.len()]);
    for (header, end) in headers.iter().zip(ends).filter(|(header, _)| !header.is_empty()) {
        let (sample, mut start) = (&text[header.clone()], header.start);
        for line in text[start..end].split_inclusive('\n') {
            if let Some(rest) = log_prefix::after_like(line, sample) {
                prefixes.push(start..start + line.len() - rest.len());
            }
            start += line.len();
        }
    }
    prefixes
}

/// The prefix of each header, which is empty where the reader needs no help.
fn headers(text: &str) -> Vec<Range<usize>> {
    static SEARCHER: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let firsts = OPENINGS.map(|(first, _)| first);
        AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(firsts).ok()
    });
    let mut headers: Vec<Range<usize>> = Vec::new();
    let Some(searcher) = super::may_have_header(text).then(|| SEARCHER.as_ref()).flatten() else {
        return headers;
    };
    let mut hunks = super::hunks(text).map(|hunk| hunk.span.bytes).peekable();
    for found in searcher.find_iter(text) {
        let Some(prefix) = prefix_before(text, found.start(), OPENINGS[found.pattern()].1) else {
            continue;
        };
        if log_prefix::strip(&text[prefix.clone()]).trim_start_matches(MARGIN).is_empty() {
            headers.push(prefix.start..prefix.start);
            continue;
        }
        // A hunk may show a test or a log that holds a diff.
        while hunks.next_if(|hunk| hunk.end <= prefix.start).is_some() {}
        let outer = headers.last().filter(|outer| outer.start < outer.end);
        let inner =
            outer.and_then(|it| log_prefix::after_like(&text[prefix.clone()], &text[it.clone()]));
        let is_in_hunk = hunks.peek().is_some_and(|hunk| hunk.start <= prefix.start)
            || inner.is_some_and(|rest| rest.starts_with([' ', '+', '-']));
        if !is_in_hunk {
            headers.push(prefix);
        }
    }
    headers
}

/// What precedes `at` on its line, if the next line has the like and then one of `seconds`.
fn prefix_before(text: &str, at: usize, seconds: &[&str]) -> Option<Range<usize>> {
    let (bytes, earliest) = (text.as_bytes(), at.saturating_sub(MAX_PREFIX_BYTES));
    let start = match memchr::memrchr(b'\n', &bytes[earliest..at]) {
        Some(newline) => earliest + newline + 1,
        None if earliest == 0 => 0,
        None => return None,
    };
    let next = &text[at + memchr::memchr(b'\n', &bytes[at..])? + 1..];
    let rest = log_prefix::after_like(next, &text[start..at])?;
    seconds.iter().any(|second| rest.starts_with(second)).then_some(start..at)
}
