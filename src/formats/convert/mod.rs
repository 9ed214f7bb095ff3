//! To convert is to take the text out of a notebook, a PDF or an Office file.
//!
//! A format is known by its content. Only the bytes given are read: no font, entity or
//! relationship in them leads to another file or to a URL.

mod cell_lines;
mod converted;
mod divisions;
mod error;
mod gaps;
mod lenient_json;
mod notebook;
mod numbered;
mod office;
mod panics;
mod pdf;
mod prose;
mod symbol_font;
#[cfg(test)]
mod tests;
mod writer;

use std::path::Path;

pub use cell_lines::cell_lines;
pub use converted::{Converted, LINES, NoSuchPart, OUTLINE};
pub use divisions::Divisions;
pub use error::ConvertError;
pub use gaps::Gaps;
pub use notebook::NotebookFault;
pub use numbered::{NumberedParts, canonical_fragment};

use crate::base::decode;
use crate::base::file_name::extension;

/// The most that is converted, and the most text that may come of it.
pub const MAX_BYTES: u64 = 100 << 20;
/// The most that the compressed pieces of one file may inflate to.
const MAX_UNPACKED_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Notebook,
    Pdf,
    Word,
    Slides,
    Sheets,
}

impl Format {
    pub fn of_extension(path: &str) -> Option<Self> {
        let extension = extension(path);
        let formats = [
            ("ipynb", Self::Notebook),
            ("pdf", Self::Pdf),
            ("docx", Self::Word),
            ("docm", Self::Word),
            ("pptx", Self::Slides),
            ("pptm", Self::Slides),
            ("xlsx", Self::Sheets),
            ("xlsm", Self::Sheets),
        ];
        let known = formats.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        known.map(|(_, format)| format)
    }

    /// The word in the line that opens each part, as in `[page 3]`. Word has headings instead.
    fn part_noun(self) -> &'static str {
        match self {
            Self::Notebook => "cell",
            Self::Pdf => "page",
            Self::Word => "heading",
            Self::Slides => "slide",
            Self::Sheets => "sheet",
        }
    }
}

/// Whether a file that starts with `head` is worth reading to its end for [`convert`]. A notebook
/// has no signature.
pub fn may_be_convertible(head: &[u8]) -> bool {
    decode::pdf_from_header(head).is_some() || office::has_signature(head)
}

/// Whether the file at `path` is a notebook, if it is sound.
pub fn is_notebook_name(path: &Path) -> bool {
    Format::of_extension(&path.to_string_lossy()) == Some(Format::Notebook)
}

/// Whether a text with no name may be a notebook, which is JSON that speaks of cells.
pub fn may_be_notebook(start: &[u8]) -> bool {
    starts_like_json(start) && memchr::memmem::find(start, b"\"cell_type\"").is_some()
}

pub fn starts_like_json(start: &[u8]) -> bool {
    start.iter().take(8).any(|&byte| byte == b'{')
}

/// The text of `bytes`, or `None` if they are of no [`Format`]. A damaged notebook is of none.
pub fn convert(bytes: &[u8], may_be_notebook: bool) -> Result<Option<Converted>, ConvertError> {
    let converted = panics::contain(|| {
        if let Some(pdf) = decode::pdf_from_header(bytes) {
            pdf::convert(pdf).map(Some)
        } else if office::has_signature(bytes) {
            office::convert(bytes)
        } else if may_be_notebook {
            notebook::convert(bytes)
        } else {
            Ok(None)
        }
    });
    converted.unwrap_or(Err(ConvertError::READER_PANICKED))
}

fn check_size(bytes: &[u8]) -> Result<(), ConvertError> {
    if bytes.len() as u64 > MAX_BYTES { Err(ConvertError::TooLarge) } else { Ok(()) }
}

/// What is left of a limit in bytes.
struct Allowance(u64);

impl Allowance {
    fn spend(&mut self, bytes: u64) -> Result<(), ConvertError> {
        self.0 = self.0.checked_sub(bytes).ok_or(ConvertError::TooLarge)?;
        Ok(())
    }
}
