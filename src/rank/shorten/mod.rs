//! To shorten a text is to list its lines from the most worth keeping to the least. The budget
//! takes as many of these wishes as fit. What is worth keeping depends on the sort of text.

mod diff;
mod log;
mod table;
#[cfg(test)]
mod tests;

use crate::base::lines::{LineIndex, Lines, Runs};
use crate::rank::{self, Kind, Query};

/// How many of the lines that match are considered. It is more than a large budget has room for.
const MOST_MATCHES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort<'a> {
    /// Code or prose, with a name whose extension tells which.
    Passages(&'a str),
    Table,
    Log,
    Diff,
}

impl<'a> Sort<'a> {
    pub fn of_file(path: &'a str, text: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
        match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            "csv" | "tsv" | "jsonl" | "ndjson" => Self::Table,
            "diff" | "patch" => Self::of_piped(text),
            "log" | "out" | "err" => Self::Log,
            _ if name.contains(".log.") || log::has_timestamps(text) => Self::Log,
            _ => Self::Passages(path),
        }
    }

    pub fn of_converted(text: &str) -> Self {
        if text.starts_with("[sheet ") { Self::Table } else { Self::Passages("text.md") }
    }

    pub fn of_piped(text: &str) -> Self {
        if diff::is_most_of(text) { Self::Diff } else { Self::Log }
    }
}

/// What to keep of `text` in about `room` bytes, the most valuable first.
pub fn wishes(sort: Sort<'_>, query: &Query, text: &str, room: u64) -> Vec<(Runs, Kind)> {
    let wishes = match sort {
        Sort::Passages(path) => return rank::passage_wishes(query, path, text, room),
        Sort::Table => table::wishes(query, &Page::new(text, room)),
        Sort::Log => {
            log::wishes(query, &Page::new(text, room)).into_iter().map(Runs::from).collect()
        }
        Sort::Diff => diff::wishes(query, &Page::new(text, room)),
    };
    wishes.into_iter().map(|runs| (runs, Kind::Excerpt)).collect()
}

/// The lines of a converted text that say which page, slide, cell or sheet follows. A sheet's first
/// row comes with its line.
pub fn openings(text: &str) -> Vec<Lines> {
    let mut openings = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let noun = line
            .strip_prefix('[')
            .filter(|_| line.ends_with(']'))
            .and_then(|it| it.split(' ').next());
        match noun {
            Some("page" | "slide" | "cell") => openings.push(Lines::one(number)),
            Some("sheet") => openings.push(Lines { first: number, last: number + 1 }),
            _ => {}
        }
    }
    openings
}

/// A text, its lines, and the room that there is for it.
struct Page<'a> {
    text: &'a str,
    index: LineIndex,
    room: usize,
}

impl<'a> Page<'a> {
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
    scored.into_iter().take(MOST_MATCHES).map(|(line, _)| line)
}
