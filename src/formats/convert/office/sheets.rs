//! A workbook is a list of sheets, each written as CSV. Cells are taken one at a time, since a
//! grid that held both A1 and XFD1048576 would take hundreds of gigabytes.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{
    DataRef, ExcelDateTime, Reader, SheetVisible, Xlsx, XlsxError, XlsxFormulaMetadata,
};

use super::package::Package;
use super::xml::Element;
use crate::formats::convert::writer::{Note, Writer};
use crate::formats::convert::{Allowance, ConvertError, MAX_BYTES};

/// More empty rows than this in a run become one line that says so.
const MAX_EMPTY_ROWS: u32 = 5;
/// Rows are filled out to the sheet's width, unless a stray cell has made it wider than this.
const MAX_PADDED_COLUMNS: u32 = 256;
/// The serial number of the day after 9999-12-31.
const END_OF_DATES: f64 = 2_958_466.0;
const BROKEN: ConvertError = ConvertError::Damaged("a sheet or the list of sheets is broken");

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A row that has a value.
struct Row {
    /// From 0.
    index: u32,
    /// The column of the last field in `csv`, from 0.
    last_column: u32,
    csv: String,
}

/// The library would unpack one entry again for each sheet that leads to it, without limit.
pub fn check_distinct(package: &mut Package, main: &str) -> Result<(), ConvertError> {
    let (workbook, relationships) = (package.xml(main)?, package.relationships(main)?);
    let (mut names, mut entries) = (BTreeSet::new(), BTreeSet::new());
    for sheet in workbook.root().child("sheets").into_iter().flat_map(Element::children) {
        let entry = sheet.attribute(":id").and_then(|id| relationships.with_id(id));
        let is_shared =
            package.find(entry.unwrap_or_default())?.is_some_and(|entry| !entries.insert(entry));
        if is_shared || !names.insert(sheet.attribute("name")) {
            return Err(BROKEN);
        }
    }
    Ok(())
}

pub fn write(writer: &mut Writer, bytes: &[u8]) -> Result<(), ConvertError> {
    let mut workbook = Workbook::new(Cursor::new(bytes)).or(Err(BROKEN))?;
    // Any number of cells can show one long shared string.
    let mut allowance = Allowance(MAX_BYTES);
    for sheet in workbook.sheets_metadata().to_vec() {
        writer.open_part(&sheet.name, None);
        if sheet.visible != SheetVisible::Visible {
            writer.note(Note::Hidden);
        }
        write_rows(writer, &read_rows(&mut workbook, &sheet.name, &mut allowance)?)?;
    }
    Ok(())
}

fn read_rows(
    workbook: &mut Workbook,
    sheet: &str,
    allowance: &mut Allowance,
) -> Result<Vec<Row>, ConvertError> {
    let mut cells = match workbook.worksheet_cells_reader(sheet) {
        // A sheet that is one chart has no cells.
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
        cells => cells.or(Err(BROKEN))?,
    };
    let mut rows: Vec<Row> = Vec::new();
    while let Some(cell) = cells.next_cell_with_formula_metadata().or(Err(BROKEN))? {
        let (index, column) = cell.pos;
        let text = cell_text(&cell.value, cell.formula);
        allowance.spend(text.len() as u64 + 1)?;
        if text.is_empty() {
            continue;
        }
        if rows.last().is_none_or(|row| row.index != index || row.last_column >= column) {
            rows.push(Row { index, last_column: 0, csv: String::new() });
        }
        if let Some(row) = rows.last_mut() {
            let commas = column - row.last_column;
            allowance.spend(commas.saturating_sub(1).into())?;
            row.csv.extend(std::iter::repeat_n(',', commas as usize));
            row.csv += &quoted(&text);
            row.last_column = column;
        }
    }
    Ok(rows)
}

/// Rows and columns keep their places, so that a question about B7 can be answered.
fn write_rows(writer: &mut Writer, rows: &[Row]) -> Result<(), ConvertError> {
    let last_columns = rows.iter().map(|row| row.last_column);
    let last_column = last_columns.filter(|&column| column < MAX_PADDED_COLUMNS).max().unwrap_or(0);
    let mut next = 0;
    for row in rows {
        match row.index.saturating_sub(next) {
            empty @ ..=MAX_EMPTY_ROWS => {
                writer.lines(&(",".repeat(last_column as usize) + "\n").repeat(empty as usize))?;
            }
            _ => writer.lines(&format!("[rows {}-{} are empty]", next + 1, row.index))?,
        }
        let filling = ",".repeat(last_column.saturating_sub(row.last_column) as usize);
        writer.lines(&format!("{}{filling}", row.csv))?;
        next = row.index.saturating_add(1);
    }
    Ok(())
}

/// A formula gives its value. One that a script wrote has never been worked out, and gives itself.
fn cell_text<'a>(value: &'a DataRef, formula: Option<XlsxFormulaMetadata>) -> Cow<'a, str> {
    match value {
        DataRef::Empty => match formula {
            Some(
                XlsxFormulaMetadata::Normal { formula }
                | XlsxFormulaMetadata::Shared { formula, .. },
            ) => format!("={formula}").into(),
            _ => "".into(),
        },
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.into()
        }
        DataRef::Int(integer) => integer.to_string().into(),
        DataRef::Float(float) => number(*float).into(),
        DataRef::Bool(true) => "TRUE".into(),
        DataRef::Bool(false) => "FALSE".into(),
        DataRef::DateTime(moment) => date_or_time(moment).into(),
        DataRef::Error(error) => error.to_string().into(),
    }
}

/// To the fifteen digits that Excel shows, so that 0.1 + 0.2 is 0.3.
fn number(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e21 {
        return value.to_string();
    }
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    if (1e-9..1e21).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

fn date_or_time(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || (0.0..1.0).contains(&days) {
        let sign = if days < 0.0 { "-" } else { "" };
        let milliseconds = (days.abs() * 86_400_000.0).round() as u64;
        return format!("{sign}{}", clock(milliseconds));
    }
    if !(1.0..END_OF_DATES).contains(&days) {
        return number(days);
    }
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let seconds = (u64::from(hour) * 60 + u64::from(minute)) * 60 + u64::from(second);
    match seconds * 1000 + u64::from(millisecond) {
        0 => format!("{year}-{month:02}-{day:02}"),
        time => format!("{year}-{month:02}-{day:02} {}", clock(time)),
    }
}

fn clock(milliseconds: u64) -> String {
    let seconds = milliseconds / 1000;
    let time = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    match milliseconds % 1000 {
        0 => time,
        rest => format!("{time}.{rest:03}"),
    }
}

fn quoted(field: &str) -> Cow<'_, str> {
    if field.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", field.replace('"', "\"\"")).into()
    } else {
        field.into()
    }
}
