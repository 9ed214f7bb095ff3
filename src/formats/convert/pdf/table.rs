//! A PDF has no tables, only words that line up. Two spaces are enough to part the cells of full
//! rows, but cannot show which cell a row leaves empty, and a debit would read like a credit. So a
//! table with an empty cell is padded until its columns line up in the text too.
//!
//! Bars between the cells would be shorter, but a listing with comments looks like a table, and
//! they would change its code.

use super::line::{self, CELL_GAP, COLUMN_GAP, SEPARATOR, TextLine, Word};

/// Each cell is compared with each column.
const MAX_COLUMNS: usize = 64;
/// One long cell widens its column for every row, but by no more than this.
const MAX_COLUMN_CHARS: usize = 60;
/// Lines further apart than this many ems are not in one table.
const MAX_ROW_SHIFT: f64 = 4.0;
/// Between two rows there may be a subheading, or the further lines of a cell.
const MAX_LINES_BETWEEN_ROWS: usize = 8;

struct Cell<'a> {
    words: &'a [Word],
    left: f64,
    right: f64,
}

struct Column {
    left: f64,
    right: f64,
    has_header: bool,
    /// Whether a row below the first has a cell in the column.
    has_body: bool,
}

/// Writes the text of the lines that are the rows of a table with empty cells. Every line must
/// have words, but some may be left with none.
pub fn align_columns(mut lines: &mut [TextLine]) {
    while let Some(start) = lines.iter().position(is_row) {
        let length = gather_rows(&mut lines[start..]);
        let (table, rest) = lines[start..].split_at_mut(length);
        if let Some(texts) = aligned_rows(table) {
            for (line, text) in table.iter_mut().zip(texts) {
                line.text = text;
            }
        }
        lines = rest;
    }
}

fn is_row(line: &TextLine) -> bool {
    line.split(CELL_GAP).nth(1).is_some()
}

/// Finds how many of `lines`, of which the first is a row, belong to one table. A row that a
/// wrapped cell has interrupted is put together again, which leaves lines without words.
fn gather_rows(lines: &mut [TextLine]) -> usize {
    let (mut length, mut width, mut bottom) =
        (1, lines[0].right - lines[0].left, lines[0].baseline);
    for index in 1..lines.len() {
        let (earlier, [line, ..]) = lines.split_at_mut(index) else { break };
        let above = &earlier[index - 1];
        if !line.is_parallel(above) || index - length > MAX_LINES_BETWEEN_ROWS {
            break;
        }
        // From a denominator back to its formula is less than a line.
        let goes_back = above.baseline - line.baseline > 0.9 * line.em;
        let mut recent = earlier.iter_mut().rev().take(1 + MAX_LINES_BETWEEN_ROWS);
        if goes_back && let Some(row) = recent.find(|row| continues(row, line)) {
            line.words[0].follows_space = true;
            row.words.append(&mut line.words);
            row.right = line.right;
            (length, width) = (index + 1, width.max(row.right - row.left));
        } else if (line.baseline - bottom).abs() > MAX_ROW_SHIFT * line.em {
            break;
        } else if is_row(line) {
            (length, width) = (index + 1, width.max(line.right - line.left));
        } else if line.right - line.left > 0.6 * width {
            // Running text.
            break;
        }
        bottom = bottom.max(line.baseline);
    }
    length
}

/// Whether `line` has more cells of `row`.
fn continues(row: &TextLine, line: &TextLine) -> bool {
    !row.words.is_empty()
        && (row.baseline - line.baseline).abs() < 0.1 * line.em
        && row.right < line.left
}

/// The text of each line, if the lines make a grid in which an empty cell comes before a full one.
fn aligned_rows(lines: &[TextLine]) -> Option<Vec<String>> {
    let all = Vec::from_iter(lines.iter().map(cells));
    let rows = Vec::from_iter(all.iter().map(Vec::as_slice).filter(|row| row.len() > 1));
    let spread = lines.iter().filter(|line| line.split(COLUMN_GAP).nth(1).is_some()).count();
    // The spaces of justified text can be as wide as those of a tight table, but seldom wider.
    if rows.len() < 2 || 2 * spread < rows.len() {
        return None;
    }
    let columns = columns(&rows)?;
    // Empty cells at the end of a row move no other cell.
    let skips_a_column = |row: &&[Cell]| {
        let mut next = 0;
        row.iter()
            .map(|cell| overlapped(&columns, cell))
            .any(|spanned| spanned.start > std::mem::replace(&mut next, spanned.end))
    };
    if rows.iter().any(skips_a_column) { Some(padded(&all, &columns)) } else { None }
}

/// Each row with its cells at the starts of their columns, and all of one length.
fn padded(rows: &[Vec<Cell>], columns: &[Column]) -> Vec<String> {
    let mut widths = vec![0; columns.len() + 1];
    for cell in rows.iter().flatten() {
        let spanned = overlapped(columns, cell);
        if spanned.len() == 1 {
            let chars = line::joined(cell.words).chars().count().min(MAX_COLUMN_CHARS);
            widths[spanned.start] = widths[spanned.start].max(chars + SEPARATOR.len());
        }
    }
    let start_of = |column: usize| widths[..column].iter().sum::<usize>();
    let mut texts = Vec::new();
    for row in rows {
        let (mut text, mut chars) = (String::new(), 0);
        for cell in row {
            let padding = start_of(overlapped(columns, cell).start).saturating_sub(chars);
            let field = " ".repeat(padding) + &line::joined(cell.words) + SEPARATOR;
            chars += field.chars().count();
            text += &field;
        }
        // A row in a right-to-left script is yet to be turned, and then starts at this end.
        texts.push(text + &" ".repeat(start_of(columns.len()).saturating_sub(chars)));
    }
    texts
}

fn cells(line: &TextLine) -> Vec<Cell<'_>> {
    let cells = line.split(CELL_GAP).map(|words| {
        let (left, right) = line::extent(words);
        Cell { words, left, right }
    });
    cells.collect()
}

/// The columns from left to right, or `None` if the rows do not line up.
fn columns(rows: &[&[Cell]]) -> Option<Vec<Column>> {
    // The fullest rows go first, so that a cell which spans columns finds them there.
    let mut fullest = Vec::from_iter(rows.iter().enumerate());
    fullest.sort_by_key(|(_, row)| std::cmp::Reverse(row.len()));
    let mut columns: Vec<Column> = Vec::new();
    for (number, row) in &fullest {
        for cell in row.iter() {
            let (found, &Cell { left, right, .. }) = (overlapped(&columns, cell), cell);
            let column = Column { left, right, has_header: *number == 0, has_body: *number > 0 };
            match found.len() {
                0 if columns.len() == MAX_COLUMNS => return None,
                0 => columns.insert(found.start, column),
                1 => columns[found.start].absorb(&column),
                _ => {}
            }
        }
    }
    // A header that is set to the left need not overlap figures that are set to the right.
    columns.dedup_by(|next, kept| {
        let is_one = kept.has_header != next.has_header && kept.has_body != next.has_body;
        if is_one {
            kept.absorb(next);
        }
        is_one
    });
    let most_cells = fullest.first()?.1.len();
    Some(columns).filter(|columns| columns.len() <= most_cells + most_cells / 2)
}

impl Column {
    fn absorb(&mut self, other: &Self) {
        (self.left, self.right) = (self.left.min(other.left), self.right.max(other.right));
        self.has_header |= other.has_header;
        self.has_body |= other.has_body;
    }
}

/// The columns that `cell` overlaps. With none, the range starts where its column would go.
fn overlapped(columns: &[Column], cell: &Cell) -> std::ops::Range<usize> {
    let start = columns.partition_point(|column| column.right <= cell.left);
    start..start + columns[start..].partition_point(|column| column.left < cell.right)
}
