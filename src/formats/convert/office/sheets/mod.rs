//! A workbook is a list of sheets, each written as CSV. Rows are taken one at a time, since a
//! grid that held both A1 and XFD1048576 would take hundreds of gigabytes.

mod cells;
mod merged;

use std::borrow::Cow;

use self::cells::{CellReader, Position, RichText, SharedFormulas};
use super::package::Package;
use super::xml::Element;
use super::{drawing, write_parts};
use crate::formats::convert::prose;
use crate::formats::convert::writer::{Note, Writer};
use crate::formats::convert::{Allowance, ConvertError, MAX_BYTES};
use crate::formats::numerals::Numerals;

/// More empty rows than this in a run become one line that says so.
const MAX_EMPTY_ROWS: u32 = 5;
/// Rows are filled out to the sheet's width, unless a stray cell has made it wider than this.
const MAX_PADDED_COLUMNS: u32 = 256;
const BROKEN: ConvertError = ConvertError::Damaged("a sheet or the list of sheets is broken");

/// A row that has a value.
struct Row {
    /// From 0.
    index: u32,
    /// The column of the last field in `csv`, from 0.
    last_column: u32,
    is_hidden: bool,
    csv: String,
}

/// The rows of a sheet while they are read.
struct SheetReader<'a> {
    cells: &'a CellReader,
    allowance: &'a mut Allowance,
    formulas: SharedFormulas,
    rows: Vec<Row>,
    next_row: u32,
}

pub fn write(writer: &mut Writer, package: &mut Package, main: &str) -> Result<(), ConvertError> {
    let (workbook, relationships) = (package.xml(main)?, package.relationships(main)?);
    let cells = &CellReader::new(package, workbook.root(), &relationships)?;
    // Any number of cells can show one long shared string.
    let mut allowance = Allowance(MAX_BYTES);
    write_parts(writer, package, workbook.root().child("sheets"), |writer, package, _, sheet| {
        writer.open_part(sheet.attribute("name").unwrap_or_default(), None);
        if sheet.attribute("state").is_some_and(|state| state != "visible") {
            writer.note(Note::Hidden);
        }
        let name = sheet.attribute(":id").and_then(|id| relationships.with_id(id)).ok_or(BROKEN)?;
        let (allowance, formulas) = (&mut allowance, SharedFormulas::default());
        let mut reader = SheetReader { cells, allowance, formulas, rows: Vec::new(), next_row: 0 };
        let rest = package.stream_xml(name, "row", &mut |row| reader.add_row(row))?;
        merged::repeat_values(rest.root(), &mut reader.rows, reader.allowance)?;
        write_rows(writer, &reader.rows)?;
        write_hidden_columns(writer, rest.root(), &reader.rows)?;
        write_objects(writer, rest.root())?;
        write_attachments(writer, package, name)
    })
}

impl SheetReader<'_> {
    fn add_row(&mut self, row: Element) -> Result<(), ConvertError> {
        let index = row.number("r").map_or(self.next_row, |number| number.saturating_sub(1));
        self.next_row = index.saturating_add(1);
        let mut next = (index, 0);
        for cell in row.children_named("c") {
            let place = cell.attribute("r").map_or(Some(next), position).ok_or(BROKEN)?;
            next = (place.0, place.1.saturating_add(1));
            let text = self.cells.text(cell, place, &mut self.formulas)?;
            self.allowance.spend(text.len() as u64 + 1)?;
            if !text.is_empty() {
                self.add_field(place, &text, row.is_set("hidden"))?;
            }
        }
        Ok(())
    }

    fn add_field(
        &mut self,
        (index, column): Position,
        text: &str,
        is_hidden: bool,
    ) -> Result<(), ConvertError> {
        if self.rows.last().is_none_or(|row| row.index != index || row.last_column >= column) {
            self.rows.push(Row { index, last_column: 0, is_hidden, csv: String::new() });
        }
        if let Some(row) = self.rows.last_mut() {
            let commas = column - row.last_column;
            self.allowance.spend(commas.saturating_sub(1).into())?;
            row.csv.extend(std::iter::repeat_n(',', commas as usize));
            row.csv += &quoted(text);
            row.last_column = column;
        }
        Ok(())
    }
}

/// The position that a reference such as `B7` names.
fn position(reference: &str) -> Option<Position> {
    let digits = reference.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let mut column = 0_u32;
    for letter in reference[..reference.len() - digits.len()].bytes() {
        let value = letter.to_ascii_uppercase() - b'A' + 1;
        column = column.checked_mul(26)?.checked_add(value.into())?;
    }
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

/// Rows and columns keep their places, so that a question about B7 can be answered.
fn write_rows(writer: &mut Writer, rows: &[Row]) -> Result<(), ConvertError> {
    let last_columns = rows.iter().map(|row| row.last_column);
    let last_column = last_columns.filter(|&column| column < MAX_PADDED_COLUMNS).max().unwrap_or(0);
    let is_same_run = |row: &Row, next: &Row| {
        row.is_hidden == next.is_hidden && next.index.checked_sub(row.index) == Some(1)
    };
    let mut next = 0;
    for run in rows.chunk_by(is_same_run) {
        let first = &run[0];
        match first.index.saturating_sub(next) {
            empty @ ..=MAX_EMPTY_ROWS => {
                writer.lines(&(",".repeat(last_column as usize) + "\n").repeat(empty as usize))?;
            }
            _ => writer.lines(&format!("[rows {}-{} are empty]", next + 1, first.index))?,
        }
        match run.len() {
            _ if !first.is_hidden => {}
            1 => writer.lines("[the next row is hidden]")?,
            count => writer.lines(&format!("[the next {count} rows are hidden]"))?,
        }
        for row in run {
            let filling = ",".repeat(last_column.saturating_sub(row.last_column) as usize);
            writer.lines(&format!("{}{filling}", row.csv))?;
            next = row.index.saturating_add(1);
        }
    }
    Ok(())
}

fn write_hidden_columns(
    writer: &mut Writer,
    sheet: Element,
    rows: &[Row],
) -> Result<(), ConvertError> {
    let width = rows.iter().map(|row| row.last_column.saturating_add(1)).max().unwrap_or(0);
    // Columns are lettered as the items of a page's list are: after Z comes AA.
    let letters = |number: u32| Numerals::UpperLetters.write_in_page(number as i32);
    let is_hidden = |it: &Element| it.is_set("hidden") || it.attribute("width") == Some("0");
    for columns in sheet.descendants_named("col").filter(is_hidden) {
        let (Some(first), Some(last)) = (columns.number("min"), columns.number("max")) else {
            continue;
        };
        let last = last.min(width);
        if first == last {
            writer.lines(&format!("[column {} is hidden]", letters(first)))?;
        } else if first < last {
            writer.lines(&format!("[columns {}-{} are hidden]", letters(first), letters(last)))?;
        }
    }
    Ok(())
}

fn write_objects(writer: &mut Writer, sheet: Element) -> Result<(), ConvertError> {
    for object in sheet.child("oleObjects").into_iter().flat_map(Element::children) {
        let object = object.child("oleObject").unwrap_or(object);
        writer.lines(&drawing::object(object.attribute("progId")))?;
    }
    Ok(())
}

/// Writes the comments of the sheet in the entry `name`, and what is drawn over its cells.
fn write_attachments(
    writer: &mut Writer,
    package: &mut Package,
    name: &str,
) -> Result<(), ConvertError> {
    let relationships = package.relationships(name)?;
    let comments = package.optional_xml(relationships.of_kind("comments"))?;
    for comment in comments.root().child("commentList").into_iter().flat_map(Element::children) {
        let (Some(cell), Some(text)) = (comment.attribute("ref"), comment.child("text")) else {
            continue;
        };
        let text = RichText::new(text).text;
        // Excel copies a thread into a plain comment, after a notice for its older versions.
        let thread =
            text.strip_prefix("[Threaded comment]").and_then(|it| it.split_once("Comment:"));
        let text = thread.map_or(text.as_str(), |(_, thread)| thread);
        writer.lines(&prose::comment("", cell, text))?;
    }
    let drawing = package.optional_xml(relationships.of_kind("drawing"))?;
    let anchors = drawing.root().children();
    writer.lines(&Vec::from_iter(anchors.flat_map(drawing::marks)).join("\n"))
}

fn quoted(field: &str) -> Cow<'_, str> {
    if field.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", field.replace('"', "\"\"")).into()
    } else {
        field.into()
    }
}
