//! Some programs draw columns of prose row by row, as they would a table. Both have gutters, the
//! empty strips between columns. Only in prose does a sentence fill a line and run on into the next.

use std::ops::Range;

use super::line::{self, CELL_GAP, COLUMN_GAP, TextLine};
use super::spelling;

/// A narrower column, in ems, holds labels or figures.
const MIN_COLUMN_WIDTH: f64 = 8.0;
/// Fewer lines do not show whether they are prose.
const MIN_LINES: usize = 3;
/// A line of fewer words is a name or a value.
const MIN_WORDS: usize = 3;
/// Each gap of a row is followed down the page, so their number needs a bound.
const MAX_GUTTERS: usize = 8;
/// A line that is more ems than this below the others is not in their columns.
const MAX_ROW_SHIFT: f64 = 3.0;
/// A line is full if it is this share of its column's width with the next line's first word.
const FULL: f64 = 0.9;

/// `lines`, which all have words, with any prose that was drawn row by row put column by column.
pub fn untangled(lines: Vec<TextLine>) -> Vec<TextLine> {
    let (mut result, mut rest) = (Vec::new(), lines.into_iter());
    while rest.len() > 0 {
        let (length, cuts) = gutters(rest.as_slice());
        let rows = Vec::from_iter(rest.by_ref().take(length));
        result.extend(by_column(&rows, &cuts).unwrap_or(rows));
    }
    result
}

/// How many of `lines` share the gutters of their first row, and where those are, from the left.
fn gutters(lines: &[TextLine]) -> (usize, Vec<f64>) {
    let gaps = gaps_of_first_row(lines).into_iter().take(MAX_GUTTERS);
    let mut found = Vec::from_iter(gaps.map(|gap| follow(gap, lines)));
    // The wide spaces of justified lines seldom line up for long.
    let longest = found.iter().map(|(length, _)| *length).max().unwrap_or(0);
    found.retain(|(length, _)| *length >= MIN_LINES.max(longest / 2));
    let mut length = found.iter().map(|(length, _)| *length).min().unwrap_or(1);
    // A last line that stands apart is a page number, or the heading of what follows.
    if let [.., above, last] = &lines[..length]
        && last.baseline > above.baseline
        && !above.is_followed_by(last)
    {
        length -= 1;
    }
    (length, found.into_iter().map(|(_, cut)| cut).collect())
}

/// Columns whose baselines differ make two lines of one row.
fn gaps_of_first_row(lines: &[TextLine]) -> Vec<Range<f64>> {
    let (first, em) = (&lines[0], lines[0].em);
    let mut pieces = Vec::from_iter(first.split(CELL_GAP).map(line::extent));
    if let Some(next) = lines.get(1)
        && (first.right < next.left || next.right < first.left)
        && (next.baseline - first.baseline).abs() < MAX_ROW_SHIFT * em
    {
        pieces.extend(next.split(CELL_GAP).map(line::extent));
    }
    pieces.sort_by(|a, b| a.0.total_cmp(&b.0));
    let gaps = pieces.windows(2).map(|pair| pair[0].1..pair[1].0);
    gaps.filter(|gap| gap.end - pieces[0].0 > MIN_COLUMN_WIDTH * em).collect()
}

/// How many of `lines` leave some of `gap` empty, and the middle of what they leave.
fn follow(mut gap: Range<f64>, lines: &[TextLine]) -> (usize, f64) {
    let first = &lines[0];
    let (mut length, mut bottom, reach) = (0, first.baseline, MAX_ROW_SHIFT * first.em);
    for line in lines {
        let mut rest = gap.clone();
        for word in &line.words {
            if word.left - rest.start > rest.end - word.right {
                rest.end = rest.end.min(word.left);
            } else {
                rest.start = rest.start.max(word.right);
            }
        }
        let is_near = (first.baseline - reach..bottom + reach).contains(&line.baseline);
        if !is_near || !line.is_parallel(first) || rest.end - rest.start < CELL_GAP * first.em {
            break;
        }
        (length, gap, bottom) = (length + 1, rest, bottom.max(line.baseline));
    }
    (length, gap.start.midpoint(gap.end))
}

/// The lines of each column in turn, if `rows` are prose that was drawn across the `cuts`.
fn by_column(rows: &[TextLine], cuts: &[f64]) -> Option<Vec<TextLine>> {
    if !is_drawn_across(rows, *cuts.first()?) {
        return None;
    }
    let edges = [&[f64::NEG_INFINITY], cuts, &[f64::INFINITY]].concat();
    let mut columns = Vec::new();
    for edge in edges.windows(2) {
        let column = Vec::from_iter(rows.iter().filter_map(|row| row.part(edge[0]..edge[1])));
        if !is_prose(&column) {
            return None;
        }
        columns.push(column);
    }
    let words = || rows.iter().flat_map(|row| &row.words).map(|word| &word.text);
    // Phrases in the cells of a table may be in lower case too, but need no punctuation.
    if !words().any(|word| word.contains([',', '.', '،', '।', '、', '，', '。'])) {
        return None;
    }
    let leftward = words().filter(|word| word.contains(spelling::is_right_to_left)).count();
    if 2 * leftward > words().count() {
        columns.reverse();
    }
    Some(columns.into_iter().flatten().collect())
}

/// Whether the drawing changes sides with nearly every line. That of a table finishes a cell first.
fn is_drawn_across(rows: &[TextLine], cut: f64) -> bool {
    let mut sides = Vec::new();
    for row in rows {
        sides.extend(
            row.words.chunk_by(|a, b| (a.left < cut) == (b.left < cut)).map(|it| it[0].left < cut),
        );
    }
    let left = sides.iter().filter(|&&is_left| is_left).count();
    let changes = sides.windows(2).filter(|pair| pair[0] != pair[1]).count();
    left >= MIN_LINES && 2 * changes >= 3 * left.min(sides.len() - left)
}

/// Whether `column` is wrapped text: few of its lines stop short in the midst of a sentence, and
/// at least half run on into a word in lower case.
fn is_prose(column: &[TextLine]) -> bool {
    let left = column.iter().map(|line| line.left).fold(f64::INFINITY, f64::min);
    let width = column.iter().map(|line| line.right - left).fold(0.0, f64::max);
    let (mut running, mut broken) = (0, 0);
    for (line, next) in column.iter().zip(column.iter().skip(1)) {
        let (Some(last), Some(word)) = (line.words.last(), next.words.first()) else { continue };
        if !line.is_followed_by(next) || last.text.ends_with(['.', '?', '!', ':', '。']) {
            continue;
        }
        // Text without spaces may be wrapped anywhere.
        let is_unspaced = word.text.starts_with(spelling::is_unspaced);
        let wrapped = if is_unspaced { line.em } else { word.right - word.left };
        if line.right - left + wrapped < FULL * width
            || (line.words.len() < MIN_WORDS && !is_unspaced)
            || line.split(COLUMN_GAP).nth(1).is_some()
        {
            broken += 1;
        } else if word.text.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase()) {
            running += 1;
        }
    }
    running > 2 * broken
        && 2 * running + 1 >= column.len()
        && width > MIN_COLUMN_WIDTH * column[0].em
}
