//! A diff is a series of sections, one for each file: a header that names the file, then hunks
//! of changed lines. This module finds them in any text, such as a log, a mail or a prompt.

mod blob;
mod body;
mod cursor;
mod header;
mod hunk;
mod locate;
mod locate_words;
mod names;
mod pictures;
mod prefixed;
mod withhold;
mod words;
mod write;

use std::borrow::Cow;
use std::ops::Range;

pub use blob::end_in;
pub use hunk::{Hunk, Sign};
pub use locate::FileLines;
pub use names::unquoted;
pub use pictures::{Pictures, without_pictures};
pub use prefixed::prefixes;
pub use withhold::{Host, may_be_all_hunks};
pub use write::{NewFile, with_new_files};

use crate::base::lines::{Lines, Runs};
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
    /// The start of the new file's blob id.
    new_id: Option<String>,
    /// All of the text that it was read from.
    text: &'a str,
}

impl FileDiff<'_> {
    /// The text of each line that the hunks remove, or of each run of words in a word diff.
    pub fn removed_lines(&self) -> impl Iterator<Item = String> {
        let word_hunks = self.word_hunks();
        let signed = if word_hunks.is_empty() { &self.hunks[..] } else { &[] };
        let lines = signed.iter().filter_map(Hunk::content).flat_map(|content| content.lines);
        let lines = lines.filter(|(sign, _)| *sign == Sign::Removed).map(|(_, text)| text);
        lines.chain(word_hunks.into_iter().flat_map(|hunk| hunk.removed))
    }

    /// The text that the file had before the change, and those of its lines that were removed. `None`
    /// unless `new` has the hunks' lines where they say.
    pub fn undone(&self, new: &str) -> Option<(String, Runs)> {
        let (mut rest, mut passed) = (new.lines(), 0);
        let (mut old, mut removed) = (Vec::<Cow<str>>::new(), Runs::default());
        for hunk in &self.hunks {
            let content = hunk.content().filter(|_| hunk.is_complete)?;
            let between = usize::try_from(content.start.checked_sub(passed)?).ok()?;
            old.extend(rest.by_ref().take(between).map(Cow::from));
            passed = content.start.saturating_add(hunk.new_count);
            for (sign, line) in content.lines {
                if sign == Sign::Removed {
                    removed.insert(Lines::one(old.len() as u64 + 1));
                } else if rest.next()?.trim() != line.trim_start_matches('\u{feff}').trim() {
                    return None;
                }
                old.extend((sign != Sign::Added).then_some(line.into()));
            }
        }
        old.extend(rest.map(Cow::from));
        Some((old.join("\n"), removed))
    }

    /// The lines of the new file that the hunks' `@@` lines state, context included.
    pub fn stated_lines(&self) -> impl Iterator<Item = Lines> {
        self.hunks.iter().map(|hunk| {
            let last = hunk.start.saturating_add(hunk.new_count).max(1);
            Lines { first: hunk.start.saturating_add(1).min(last), last }
        })
    }

    /// The bytes that are surely the section's, in order: its header and each hunk, but not what
    /// may stand between them.
    pub fn own_bytes(&self) -> Vec<Range<usize>> {
        let unread_body = self.body.iter().filter(|_| self.hunks.is_empty());
        let spans = self.header.iter().chain(unread_body);
        let mut own = Vec::from_iter(spans.map(|span| span.bytes.clone()));
        let mut word_ends = self.word_hunks().into_iter().map(|hunk| hunk.end);
        for Hunk { span, .. } in &self.hunks {
            own.push(span.bytes.start..span.bytes.end.max(word_ends.next().unwrap_or(0)));
        }
        own
    }
}

/// The sections in `text`, in order. A hunk belongs to the last header before it.
pub fn read(text: &str) -> impl Iterator<Item = FileDiff<'_>> {
    // Most texts have none, and need not be split into lines.
    let may_have_any =
        memchr::memmem::find(text.as_bytes(), b"@@").is_some() || may_have_header(text);
    let mut cursor = Cursor::new(if may_have_any { text } else { "" });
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
                    new_id: header.new_id,
                    text,
                });
            }
            cursor.next_line()?;
        }
    })
}

fn may_have_header(text: &str) -> bool {
    let has = |sign: &str| memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_some();
    has("+++ ") || has("diff ") || (has("********") && has("--- "))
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
