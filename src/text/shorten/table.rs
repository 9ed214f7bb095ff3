//! Of a table, the header, the first and last rows, and the rows that match are worth keeping.

use super::{Page, best_first};
use crate::text::lines::Lines;
use crate::text::rank::Query;

/// How many rows of each end come before the matches.
const SAMPLE_ROWS: u64 = 3;

pub fn wishes(query: &Query, page: &Page<'_>) -> Vec<Lines> {
    let mut rows = vec![1];
    for row in 0..SAMPLE_ROWS.min(page.last_line().saturating_sub(1)) {
        rows.extend([2 + row, page.last_line() - row]);
    }
    rows.extend(best_first(query.line_matches(page.text)));
    rows.into_iter().map(Lines::one).chain(page.inward(0.5)).collect()
}
