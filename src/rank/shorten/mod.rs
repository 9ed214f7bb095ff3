//! To shorten a text is to list its lines from the most worth keeping to the least. The budget
//! takes as many of these excerpts as fit. What is worth keeping depends on the kind of content.

mod diff;
mod log;
mod table;
#[cfg(test)]
mod tests;

use crate::base::file_name::file_name;
use crate::base::lines::{LineIndex, Lines, Runs};
use crate::code::definitions::Language;
use crate::code::file_type::FileType;
use crate::formats::convert::{Divisions, Format};
use crate::rank::passages::segmentation::Structure;
use crate::rank::{self, Purpose, Query};

/// How many of the lines that match are considered. It is more than a large budget has room for.
const MAX_MATCHES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContentKind<'a> {
    /// Code or prose, with its path.
    Passages(&'a str, Structure<'a>),
    Table,
    Log,
    Diff,
}

impl<'a> ContentKind<'a> {
    pub fn of_file(path: &'a str, text: &str) -> Self {
        match FileType::of(path) {
            FileType::Table => Self::Table,
            FileType::Diff => Self::of_piped(text),
            FileType::Log => Self::Log,
            _ if file_name(path).contains(".log.") || log::has_timestamps(text) => Self::Log,
            FileType::Code(style) => Self::Passages(path, Structure::Code(style)),
            _ => match Language::of(path, text) {
                Some(script) => Self::Passages(path, Structure::Code(script.style())),
                None => Self::Passages(path, Structure::Markup(path)),
            },
        }
    }

    pub fn of_page() -> Self {
        // A page's text has Markdown's headings.
        Self::Passages("", Structure::Markup("page.md"))
    }

    pub fn of_converted(divisions: &'a Divisions) -> Self {
        match divisions.format {
            Format::Sheets => Self::Table,
            _ => Self::Passages("", Structure::Marked(&divisions.headings)),
        }
    }

    pub fn of_piped(text: &str) -> Self {
        if diff::is_most_of(text) { Self::Diff } else { Self::Log }
    }
}

/// What to keep of `text` in about `room` bytes, the most valuable first.
pub fn excerpts(
    sort: ContentKind<'_>,
    query: &Query,
    text: &str,
    room: u64,
) -> Vec<(Runs, Purpose)> {
    let excerpts = match sort {
        ContentKind::Passages(path, structure) => {
            return rank::excerpts_of_one(query, path, structure, text, room);
        }
        ContentKind::Table => table::excerpts(query, &Indexed::new(text, room)),
        ContentKind::Log => {
            log::excerpts(query, &Indexed::new(text, room)).into_iter().map(Runs::from).collect()
        }
        ContentKind::Diff => diff::excerpts(query, &Indexed::new(text, room)),
    };
    excerpts.into_iter().map(|runs| (runs, Purpose::Content)).collect()
}

/// A text, its lines, and the room that there is for it.
struct Indexed<'a> {
    text: &'a str,
    index: LineIndex,
    room: usize,
}

impl<'a> Indexed<'a> {
    fn new(text: &'a str, room: u64) -> Self {
        Self { text, index: LineIndex::new(text), room: room.try_into().unwrap_or(usize::MAX) }
    }

    fn last_line(&self) -> u64 {
        self.index.line_count()
    }

    fn text_of(&self, lines: Lines) -> &'a str {
        &self.text[self.index.bytes(lines)]
    }

    /// The first lines, within `bytes`, or the first alone.
    fn head(&self, bytes: usize) -> Lines {
        Lines { first: 1, last: (self.index.line_at(bytes) - 1).max(1) }
    }

    /// The last lines, within `bytes`, or the last alone.
    fn tail(&self, bytes: usize) -> Lines {
        let first = self.index.line_at(self.text.len().saturating_sub(bytes)) + 1;
        Lines { first: first.min(self.last_line()), last: self.last_line() }
    }

    /// Stretches that grow inward from both ends until they would fill the room. The end gets
    /// `tail_share` bytes for each that the start gets.
    fn inward(&self, tail_share: f32) -> Vec<Lines> {
        const STEPS: usize = 200;
        let (mut head, mut tail, mut stretches) = (0, self.last_line() + 1, Vec::new());
        for step in 1..=STEPS {
            let bytes = self.room.min(self.text.len()).div_ceil(STEPS) * step;
            let next_tail = self.tail((bytes as f32 * tail_share) as usize).first;
            let next_head = self.head(bytes).last;
            stretches.push(Lines { first: next_tail, last: tail - 1 });
            stretches.push(Lines { first: head + 1, last: next_head });
            (head, tail) = (next_head, next_tail);
        }
        stretches.retain(|lines| lines.first <= lines.last);
        stretches
    }
}

/// The lines of `scored`, the best first and otherwise in order.
fn best_first(mut scored: Vec<(u64, f32)>) -> impl Iterator<Item = u64> {
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().take(MAX_MATCHES).map(|(line, _)| line)
}
