//! A PDF is a list of pages, each a program that draws glyphs at positions. The interpreter runs
//! the programs. Finding the words, the lines and their order is left to us.

mod annotations;
mod columns;
mod fields;
mod glyphs;
mod layout;
mod limits;
mod line;
mod page;
mod program;
mod rules;
mod spelling;
mod table;
#[cfg(test)]
mod tests;

use std::thread;

use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use memchr::memmem;

use self::limits::Limits;
use self::page::{PageReader, Reading};
use super::writer::{Note, PICTURE, Writer};
use super::{ConvertError, Converted, Format, check_size, panics};

/// A stack for the deepest recursion that [`Limits`] lets through. Only what is used takes memory.
const STACK_BYTES: usize = 32 << 20;

pub fn convert(bytes: &[u8]) -> Result<Converted, ConvertError> {
    check_size(bytes)?;
    let work = || panics::contain(|| read(bytes));
    let result = thread::scope(|scope| {
        match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
            Ok(reader) => reader.join().ok()?,
            // The system has no thread to spare, and a sound file needs little stack.
            Err(_) => work(),
        }
    });
    result.unwrap_or(Err(ConvertError::READER_PANICKED))
}

fn read(bytes: &[u8]) -> Result<Converted, ConvertError> {
    let mut limits = Limits::new(bytes)?;
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => ConvertError::Encrypted,
        LoadPdfError::Invalid => ConvertError::Damaged("its pages cannot be found"),
    })?;
    let catalog = pdf.xref().get::<Dict>(pdf.xref().root_id()).unwrap_or_default();
    let stated_pages = catalog.get::<Dict>("Pages").and_then(|tree| tree.get::<usize>("Count"));
    // The library passes over the pages that it cannot find.
    let is_file_damaged = is_cut_short(bytes)
        || stated_pages > Some(pdf.pages().len())
        || limits.has_damaged_structure(&pdf)?;
    let mut reader = PageReader::new(limits);
    let form = catalog.get::<Dict>("AcroForm").unwrap_or_default();
    reader.are_appearances_stale = form.get("NeedAppearances") == Some(true);
    let mut writer = Writer::new(Format::Pdf);
    let mut is_damaged = is_file_damaged || pdf.pages().is_empty();
    for (index, page) in pdf.pages().iter().enumerate() {
        // What the reader keeps between pages is added to only once it is whole.
        let reading = match panics::contain(|| reader.read(page)) {
            Some(reading) => reading?,
            None => Reading { is_damaged: true, ..Reading::default() },
        };
        is_damaged |= reading.is_damaged;
        writer.open_part(index + 1, None);
        write_page(&mut writer, reading)?;
    }
    if is_file_damaged {
        writer.damaged_file();
    }
    if writer.has_content() {
        Ok(writer.finish())
    } else if is_damaged {
        Err(ConvertError::Damaged("its pages cannot be read"))
    } else {
        Err(ConvertError::NoText)
    }
}

/// Each revision of a file ends in an index and a mark, so no object follows the last mark.
fn is_cut_short(file: &[u8]) -> bool {
    let end = memmem::rfind(file, b"%%EOF").max(memmem::rfind(file, b"startxref"));
    memmem::find(&file[end.unwrap_or(0)..], b" obj").is_some()
}

fn write_page(writer: &mut Writer, reading: Reading) -> Result<(), ConvertError> {
    let text = layout::text(reading.lines);
    let unknown = text.matches(char::REPLACEMENT_CHARACTER).count();
    if unknown > 0 && unknown > 4 * text.chars().filter(|c| c.is_alphanumeric()).count() {
        writer.note(Note::Undecodable);
    } else {
        writer.lines(&text)?;
    }
    if reading.is_damaged {
        writer.note(Note::Unreadable);
    } else if text.is_empty() && (reading.has_picture || reading.has_curves) {
        writer.note(Note::Scanned);
    } else if reading.has_picture {
        writer.lines(PICTURE)?;
    }
    writer.lines(&reading.comments.join("\n"))
}
