//! A merged cell has its value in its first row alone, and is listed after all the rows of its
//! sheet, which are CSV by then.

use std::collections::BTreeMap;

use super::cells::Position;
use super::{Row, position};
use crate::formats::convert::office::xml::Element;
use crate::formats::convert::{Allowance, ConvertError};

/// Repeats the value of each merged cell of `sheet` in the further `rows` that it spans.
pub(super) fn repeat_values(
    sheet: Element,
    rows: &mut [Row],
    allowance: &mut Allowance,
) -> Result<(), ConvertError> {
    let last_rows = BTreeMap::from_iter(sheet.descendants_named("mergeCell").filter_map(span));
    // The last row and the value of the cells that reach down to the row at hand, by column.
    let mut open = BTreeMap::<u32, (u32, String)>::new();
    for row in rows {
        open.retain(|_, (last_row, _)| row.index <= *last_row);
        let mut starting = last_rows.range((row.index, 0)..=(row.index, u32::MAX));
        if open.is_empty() && starting.next().is_none() {
            continue;
        }
        row.last_column = row.last_column.max(open.keys().next_back().copied().unwrap_or(0));
        let mut csv = String::new();
        for (column, field) in (0..=row.last_column).zip(fields(&row.csv)) {
            if field.is_empty() {
                csv += open.get(&column).map_or("", |(_, value)| value);
            } else {
                csv += field;
                let last_row = last_rows.get(&(row.index, column));
                open.extend(last_row.map(|&last_row| (column, (last_row, field.into()))));
            }
            csv.push(',');
        }
        csv.pop();
        allowance.spend((csv.len() - row.csv.len()) as u64)?;
        row.csv = csv;
    }
    Ok(())
}

/// The first position and the last row of a `mergeCell`.
fn span(merged: Element) -> Option<(Position, u32)> {
    let (first, last) = merged.attribute("ref")?.split_once(':')?;
    Some((position(first)?, position(last)?.0))
}

/// The fields of a row with their quotes, and then empty ones without end.
fn fields(csv: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_field = move |c| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    };
    csv.split(ends_field).chain(std::iter::repeat(""))
}
