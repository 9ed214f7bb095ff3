//! Of a table, the header, the first and last rows, and the rows that match are worth keeping.

use super::{Indexed, best_first};
use crate::base::lines::{Lines, Runs};
use crate::rank::Query;

/// How many of the best matches, and then of the rows at each end, come before the other matches.
const SAMPLE_ROWS: u64 = 3;
/// A quote that stays open for more lines than this is a stray one.
const MAX_ROW_LINES: u64 = 50;

pub fn excerpts(query: &Query, indexed: &Indexed<'_>) -> Vec<Runs> {
    let mut matches = best_first(query.line_matches(indexed.text));
    let mut lines =
        Vec::from_iter([1].into_iter().chain(matches.by_ref().take(SAMPLE_ROWS as usize)));
    for row in 0..SAMPLE_ROWS.min(indexed.last_line().saturating_sub(1)) {
        lines.extend([2 + row, indexed.last_line() - row]);
    }
    let long_rows = long_rows(indexed.text);
    let excerpts = lines.into_iter().chain(matches).map(Lines::one).chain(indexed.inward(0.5));
    excerpts.map(|lines| whole_rows(lines, &long_rows)).collect()
}

/// The rows that run over several lines, because a quoted cell does. JSON has none.
fn long_rows(text: &str) -> Vec<Lines> {
    let (mut rows, mut opened) = (Vec::new(), None);
    for (number, line) in (1..).zip(text.lines()).filter(|_| !text.starts_with(['{', '['])) {
        opened = opened.filter(|first| number - first < MAX_ROW_LINES);
        if line.matches('"').count() % 2 == 1 {
            match opened.take() {
                Some(first) => rows.push(Lines { first, last: number }),
                None => opened = Some(number),
            }
        }
    }
    rows
}

fn whole_rows(lines: Lines, long_rows: &[Lines]) -> Runs {
    let around = [lines.first, lines.last].into_iter().filter_map(|line| {
        long_rows
            .get(long_rows.partition_point(|row| row.last < line))
            .filter(|row| row.contains(line))
    });
    around.copied().chain([lines]).collect()
}
