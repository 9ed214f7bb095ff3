//! Of a table, the header, the first and last rows, and the rows that match are worth keeping.

use super::{Indexed, best_first, one_line};
use crate::base::lines::{Lines, Runs};

/// How many of the rows at each end come before the lesser matches.
const SAMPLE_ROWS: u64 = 3;
const MAX_SHORT_ROW_BYTES: usize = 120;
/// A quote that stays open for more lines than this is a stray one.
const MAX_ROW_LINES: u64 = 50;

/// `unclipped` is the text with all of its quotes, which tell where its rows end.
pub fn excerpts(
    matches: &[(u64, f32)],
    indexed: &Indexed<'_>,
    sheets: &[Lines],
    unclipped: &str,
) -> Vec<Runs> {
    let long_rows = long_rows(unclipped);
    let row = |line: u64| whole_rows(Lines::one(line), &long_rows);
    let standouts = indexed.standouts(matches);
    let (best, others) = standouts.split_at(standouts.len().min(1));
    let mut excerpts = Vec::new();
    for &line in best.iter().chain(&[1]).chain(others) {
        // The line alone is for a row that does not fit.
        excerpts.extend([row(line), one_line(line)]);
    }
    let short = (indexed.room / 32).max(MAX_SHORT_ROW_BYTES);
    for offset in 0..SAMPLE_ROWS.min(indexed.last_line().saturating_sub(1)) {
        let samples = [2 + offset, indexed.last_line() - offset].map(row);
        // One long row from each end shows what the rows are like, and leaves room for matches.
        excerpts.extend(samples.into_iter().filter(|it| offset == 0 || indexed.cost(it) <= short));
    }
    excerpts.extend(indexed.within(indexed.room / 4, sheets.iter().copied().map(Runs::from)));
    excerpts.extend(best_first(matches.to_vec()).map(row));
    excerpts.extend(indexed.inward(0.5).into_iter().map(|lines| whole_rows(lines, &long_rows)));
    excerpts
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
