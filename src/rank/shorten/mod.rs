//! To shorten a text is to list its lines from the most worth keeping to the least. The budget
//! takes as many of these excerpts as fit. What is worth keeping depends on the kind of content,
//! but the lines that match the prompt far better than the rest always come first.

mod commits;
mod diff;
mod log;
mod long_lines;
mod matches;
mod table;
#[cfg(test)]
mod tests;

pub use self::diff::is_given_up_first;
use self::long_lines::Clipped;
use self::matches::standouts;
use crate::base::file_name::file_name;
use crate::base::lines::{LineIndex, Lines, Runs};
use crate::code::definitions::Language;
use crate::code::file_type::FileType;
use crate::formats::convert::{Divisions, Format};
use crate::rank::passages::segmentation::Structure;
use crate::rank::passages::single::excerpts_of_one;
use crate::rank::{Purpose, Query};

/// How many of the lines that match are considered. It is more than a large budget has room for.
const MAX_MATCHES: usize = 20_000;
/// How many matches go first as bare lines, where a line says little without its passage or hunk.
const MAX_BARE_MATCHES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContentKind<'a> {
    /// Code or prose, with its path.
    Passages(&'a str, Structure<'a>),
    /// With the lines that open each sheet, if it is a workbook.
    Table(&'a [Lines]),
    Log,
    Diff,
}

impl<'a> ContentKind<'a> {
    pub fn of_file(path: &'a str, text: &str) -> Self {
        match FileType::of(path) {
            FileType::Table => Self::Table(&[]),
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
            Format::Sheets => Self::Table(&divisions.openings),
            _ => Self::Passages("", Structure::Marked(&divisions.headings)),
        }
    }

    pub fn of_piped(text: &str) -> Self {
        if diff::is_most_of(text) { Self::Diff } else { Self::Log }
    }
}

/// The room that there is for a text.
pub struct Room<'a> {
    /// In the budget's unit.
    pub size: u64,
    /// About as much, in bytes.
    pub bytes: u64,
    /// What a line's number adds to its size.
    pub per_line: u64,
    /// Gives the size of some text, in the budget's unit.
    pub measure: &'a dyn Fn(&str) -> u64,
}

impl Room<'_> {
    /// Of a text that is far over the room, only enough is measured to show that.
    fn size_of(&self, text: &str) -> u64 {
        const MAX_TIMES_ROOM: u64 = 64;
        let most = usize::try_from(self.bytes.saturating_mul(MAX_TIMES_ROOM)).unwrap_or(usize::MAX);
        if text.len() > most { self.size + 1 } else { (self.measure)(text) }
    }
}

pub struct Shortening {
    /// The text to take the excerpts from, if some lines were too long.
    pub clipped: Option<Clipped>,
    /// The most valuable first.
    pub excerpts: Vec<(Runs, Purpose)>,
    /// In a diff, the line that names each file.
    pub file_names: Vec<u64>,
}

/// What to keep of `text` in `room`.
pub fn shorten(kind: ContentKind<'_>, query: &Query, text: &str, room: &Room<'_>) -> Shortening {
    let mut indexed = Indexed::new(text, room.bytes);
    let clipped = long_lines::clip(kind, query, &indexed, room);
    if let Some(clipped) = &clipped {
        indexed = Indexed::new(&clipped.text, room.bytes);
    }
    let matches = matches::find(query, indexed.text);
    let (mut file_names, mut passages) = (Vec::new(), Vec::new());
    let first = match kind {
        ContentKind::Passages(path, structure) => {
            passages = excerpts_of_one(query, path, structure, indexed.text, room.bytes);
            standouts(&matches, MAX_BARE_MATCHES, |_| 1).into_iter().map(one_line).collect()
        }
        ContentKind::Table(sheets) => table::excerpts(&matches, &indexed, sheets, text),
        ContentKind::Log => log::excerpts(&matches, &indexed).into_iter().map(Runs::from).collect(),
        ContentKind::Diff => {
            let diff = diff::Diff::new(&indexed);
            file_names = diff.file_names();
            diff.excerpts(&matches)
        }
    };
    let excerpts = first.into_iter().map(|runs| (runs, Purpose::Content)).chain(passages).collect();
    Shortening { clipped, excerpts, file_names }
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

    fn all(&self) -> Runs {
        Lines { first: 1, last: self.last_line() }.into()
    }

    /// About how many bytes it takes to show `runs`, each with a gap mark.
    fn cost(&self, runs: &Runs) -> usize {
        const GAP_BYTES: usize = "[... lines 10000-20000 ...]\n".len();
        runs.iter().map(|lines| self.text_of(lines).len() + GAP_BYTES).sum()
    }

    /// The first of `excerpts`, as many as cost no more than `bytes` together.
    fn within(&self, bytes: usize, excerpts: impl Iterator<Item = Runs>) -> Vec<Runs> {
        let mut spent = 0;
        let within = excerpts.take_while(|excerpt| {
            spent += self.cost(excerpt);
            spent <= bytes
        });
        within.collect()
    }

    /// The standouts among `matches` within half of the room, where each line says enough alone.
    fn standouts(&self, matches: &[(u64, f32)]) -> Vec<u64> {
        const NUMBER_AND_GAP_BYTES: usize = 10;
        // Longer lines have been clipped to their shares, if there are few enough to fit so.
        const MAX_COST_BYTES: usize = long_lines::ROOM_BYTES_PER_MATCH / 2;
        let cost = |line| self.text_of(Lines::one(line)).len() + NUMBER_AND_GAP_BYTES;
        standouts(matches, self.room / 2, |line| cost(line).min(MAX_COST_BYTES))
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
        // A character of the budget may be this many bytes.
        const MAX_TIMES_ROOM: usize = 3;
        let (mut head, mut tail, mut stretches) = (0, self.last_line() + 1, Vec::new());
        for step in 1..=STEPS * MAX_TIMES_ROOM {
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

fn one_line(line: u64) -> Runs {
    Lines::one(line).into()
}

/// The lines of `scored`, the best first and otherwise in order.
fn best_first(mut scored: Vec<(u64, f32)>) -> impl Iterator<Item = u64> {
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().take(MAX_MATCHES).map(|(line, _)| line)
}
