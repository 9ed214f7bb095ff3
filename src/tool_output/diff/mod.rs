//! A diff is a series of sections, one for each file: a header that names the file, then hunks
//! of changed lines. This module finds them in any text, such as a log, a mail or a prompt.

mod body;
mod cursor;
mod header;
mod hunk;
mod locate;
mod names;
mod withhold;

use std::ops::Range;

pub use hunk::Hunk;
pub use locate::FileLines;
pub use names::unquoted;
pub use withhold::{Host, contents, may_be_all_hunks};

use crate::base::lines::Lines;
use cursor::Cursor;
use header::Header;

/// Whole lines of the text that a diff was read from, with their line ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub bytes: Range<usize>,
    pub lines: Lines,
}

/// One file's section of a diff.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileDiff<'a> {
    /// What the file may have been called, likeliest first: a diff does not always tell a prefix
    /// from a directory. A new file has none.
    pub old_paths: Vec<String>,
    /// The same after the change. A deleted file has none.
    pub new_paths: Vec<String>,
    /// Those, and any other that the header gives, such as that of a merge's second parent.
    pub all_paths: Vec<String>,
    /// Hunks that no header precedes make a section with no header and no paths.
    pub header: Option<Span>,
    /// All that may show the file's content. Where the last hunk's counts are off, nothing says
    /// where that ends, so it runs to the next header or commit, or the end of the text.
    pub body: Option<Span>,
    pub hunks: Vec<Hunk<'a>>,
}

/// The sections in `text`, in order. A hunk belongs to the last header before it.
pub fn read(text: &str) -> impl Iterator<Item = FileDiff<'_>> {
    let mut cursor = Cursor::new(text);
    std::iter::from_fn(move || {
        loop {
            let start = cursor;
            let header = Header::read(&mut cursor);
            if header.is_some() || hunk::starts_at(cursor) {
                let (header, span) = (header.unwrap_or_default(), cursor.span_since(start));
                let (body, hunks) = body::read(&mut cursor, header.promises_content);
                let (old_paths, new_paths) = header.paths();
                let all_paths = header.all_paths();
                return Some(FileDiff {
                    old_paths,
                    new_paths,
                    all_paths,
                    header: span,
                    body,
                    hunks,
                });
            }
            cursor.next_line()?;
        }
    })
}

/// The hunks that [`read`] finds, one at a time and in constant memory.
pub fn hunks(text: &str) -> impl Iterator<Item = Hunk<'_>> {
    // Most texts have none, and need not be split into lines.
    let has_any = memchr::memmem::find(text.as_bytes(), b"@@ -").is_some();
    let mut cursor = Cursor::new(if has_any { text } else { "" });
    std::iter::from_fn(move || {
        loop {
            if let Some(hunk) = Hunk::read(&mut cursor) {
                return Some(hunk);
            }
            cursor.next_line()?;
        }
    })
}

#[cfg(test)]
mod tests;
