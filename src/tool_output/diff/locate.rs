//! To locate a diff is to find its changes in the file as it is now, which may have been edited
//! since. A hunk's numbers are only a hint: its text decides.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;

use super::FileDiff;
use super::hunk::{Content, Sign};
use super::locate_words::SqueezedFile;
use crate::base::colour;
use crate::base::lines::{Lines, Runs};

/// With fewer letters and digits than this, a hunk such as `} else {` could be anywhere.
const TELLING_LETTERS: usize = 8;
/// How many places are tried for a hunk, which keeps a file of repeated lines linear.
const MAX_TRIES: usize = 64;
/// How many lines up a hunk's heading is looked for, and the code before a deletion.
const HEADING_REACH: usize = 2000;
const BLANK_REACH: usize = 5;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Located {
    /// The added lines, and one line beside each deletion that adds none. Blank lines count only
    /// between other added ones.
    pub lines: Runs,
    /// The hunks whose lines are gone, or cannot be told from others like them.
    pub stale_hunks: usize,
}

/// A file's present text, prepared once for all the sections of a log that change it.
pub struct FileLines<'a> {
    lines: Vec<Cow<'a, str>>,
    /// Where each distinct line stands. A fresh diff never needs it.
    positions: OnceCell<HashMap<String, Vec<usize>>>,
    /// The lines that git would take for a hunk's heading: those that start with a word.
    headings: OnceCell<Vec<usize>>,
    squeezed: OnceCell<SqueezedFile>,
}

impl FileDiff<'_> {
    pub fn locate(&self, file: &FileLines<'_>) -> Located {
        let word_hunks = self.possible_word_hunks();
        if word_hunks.is_empty() {
            return self.locate_signed(file);
        }
        let lines = file.lines.iter().map(AsRef::as_ref);
        let by_words = file.squeezed.get_or_init(|| SqueezedFile::new(lines)).locate(&word_hunks);
        // A diff with signs passes for a word diff if it is cut, and has colour or the marks.
        let by_signs = self.locate_signed(file);
        if by_signs.stale_hunks < by_words.stale_hunks { by_signs } else { by_words }
    }

    fn locate_signed(&self, file: &FileLines<'_>) -> Located {
        let contents = self.hunks.iter().filter_map(|hunk| hunk.content());
        let hunks: Vec<_> = contents.map(NewSide::of).collect();
        let starts = if is_fresh(&hunks, file) {
            hunks.iter().map(|hunk| Some(hunk.start)).collect()
        } else {
            search(&hunks, file)
        };
        let (mut changed, mut stale_hunks) = (Vec::new(), 0);
        for (hunk, start) in hunks.iter().zip(starts) {
            match start {
                Some(start) if hunk.has_change => {
                    changed.extend(hunk.changes.iter().filter_map(|c| c.line(start, file)));
                }
                _ => stale_hunks += 1,
            }
        }
        let lines = changed.into_iter().map(|index| Lines::one(index as u64 + 1)).collect();
        Located { lines, stale_hunks }
    }
}

/// The lines that a hunk leaves in the file. All positions count from 0.
struct NewSide {
    start: usize,
    heading: String,
    lines: Vec<String>,
    /// Without those that only add or delete blank lines.
    changes: Vec<Change>,
    has_change: bool,
}

enum Change {
    Added {
        at: usize,
    },
    /// `indent` is that of the first deleted line that is not blank.
    Deleted {
        before: usize,
        indent: usize,
    },
}

impl NewSide {
    fn of(content: Content) -> Self {
        let has_change = content.lines.iter().any(|(sign, _)| *sign != Sign::Context);
        let (mut lines, mut changes) = (Vec::new(), Vec::new());
        // How many of the changes come before the last line of context.
        let mut settled = 0;
        for (sign, text) in content.lines {
            let at = lines.len();
            match (sign, indent_of(&text), changes[settled..].last()) {
                (Sign::Context, ..) => settled = changes.len(),
                (_, None, _) | (Sign::Removed, _, Some(Change::Deleted { .. })) => {}
                (Sign::Removed, Some(indent), _) => {
                    changes.push(Change::Deleted { before: at, indent });
                }
                (Sign::Added, _, Some(&Change::Added { at: last })) => {
                    changes.extend((last + 1..=at).map(|at| Change::Added { at }));
                }
                // What replaces a deletion stands for it.
                (Sign::Added, _, Some(Change::Deleted { .. })) => {
                    changes.pop();
                    changes.push(Change::Added { at });
                }
                (Sign::Added, _, None) => changes.push(Change::Added { at }),
            }
            if sign != Sign::Removed {
                lines.push(text);
            }
        }
        let start = usize::try_from(content.start).unwrap_or(usize::MAX);
        Self { start, heading: content.heading, lines, changes, has_change }
    }

    /// Where the hunk is by its text alone.
    fn find(&self, file: &FileLines<'_>) -> Verdict {
        let copies = file.copies(&self.lines).filter(|_| is_telling(&self.lines));
        let Some(mut starts) = copies else { return Verdict::Unsure };
        if starts.is_empty() {
            return self.find_core(file).map_or(Verdict::Gone, Verdict::At);
        }
        // The nearest of several is only a guess, but the heading may tell them apart. It must
        // also vouch for a line with no context, such as `version = "1.0"`.
        if starts.len() > 1 || (self.lines.len() == 1 && !self.heading.is_empty()) {
            starts.retain(|&start| file.is_under(start, &self.heading));
        }
        if let [start] = starts[..] { Verdict::At(start) } else { Verdict::Unsure }
    }

    /// A later edit may have touched only the outer context. One line of it on each side, and no
    /// second copy, still tell the changed lines from the same ones elsewhere.
    fn find_core(&self, file: &FileLines<'_>) -> Option<usize> {
        let first = match *self.changes.first()? {
            Change::Added { at } | Change::Deleted { before: at, .. } => at.saturating_sub(1),
        };
        let end = match *self.changes.last()? {
            Change::Added { at } => at + 2,
            Change::Deleted { before, .. } => before + 1,
        };
        let core = &self.lines[first..end.min(self.lines.len())];
        match file.copies(core)?[..] {
            [start] if is_telling(core) => start.checked_sub(first),
            _ => None,
        }
    }

    /// Where the hunk would be, had it moved as far as `other`, which is now at `other_start`.
    fn moved_like(&self, other: &Self, other_start: usize) -> Option<usize> {
        self.start.checked_add(other_start)?.checked_sub(other.start)
    }
}

#[derive(Clone, Copy)]
enum Verdict {
    At(usize),
    Gone,
    /// Its text is too common to say.
    Unsure,
}

/// Whether every hunk is where it says. If none has text to speak of, as with deletions under
/// `-U0`, the first one's heading is the only witness: no hunk can have changed that line.
fn is_fresh(hunks: &[NewSide], file: &FileLines<'_>) -> bool {
    let Some(first) = hunks.first() else { return true };
    if !hunks.iter().all(|hunk| file.holds(&hunk.lines, hunk.start)) {
        return false;
    }
    hunks.iter().any(|hunk| is_telling(&hunk.lines)) || is_still_under_heading(first, file)
}

/// Whether its heading is above it, with no line between that opens something of the same sort.
fn is_still_under_heading(hunk: &NewSide, file: &FileLines<'_>) -> bool {
    let Some(word) = hunk.heading.split_whitespace().next() else { return true };
    let above = &file.lines[hunk.start.saturating_sub(HEADING_REACH)..hunk.start];
    let Some(at) = above.iter().rposition(|line| line.trim_start().starts_with(&hunk.heading))
    else {
        return false;
    };
    let opening = &above[at][..above[at].len() - above[at].trim_start().len() + word.len()];
    !above[at + 1..].iter().any(|line| line.starts_with(opening))
}

/// Where each hunk starts now. Those that their text cannot place go by their neighbours.
fn search(hunks: &[NewSide], file: &FileLines<'_>) -> Vec<Option<usize>> {
    let verdicts: Vec<_> = hunks.iter().map(|hunk| hunk.find(file)).collect();
    let from_above = by_neighbour(hunks.iter().zip(&verdicts), file);
    let from_below = by_neighbour(hunks.iter().zip(&verdicts).rev(), file);
    let mut starts = Vec::new();
    for ((hunk, above), below) in hunks.iter().zip(from_above).zip(from_below.into_iter().rev()) {
        starts.push(match (above, below) {
            _ if above == below => above,
            (Some(start), None) | (None, Some(start)) if is_telling(&hunk.lines) => Some(start),
            _ => None,
        });
    }
    starts
}

/// Places each unsure hunk as if it had moved with the last sure one, if its text fits there.
fn by_neighbour<'h>(
    hunks: impl Iterator<Item = (&'h NewSide, &'h Verdict)>,
    file: &FileLines<'_>,
) -> Vec<Option<usize>> {
    let mut starts = Vec::new();
    let mut neighbour = None;
    for (hunk, &verdict) in hunks {
        match verdict {
            Verdict::At(start) => neighbour = Some((hunk, start)),
            Verdict::Gone => neighbour = None,
            Verdict::Unsure => {
                let start = neighbour.and_then(|(other, start)| hunk.moved_like(other, start));
                starts.push(start.filter(|&start| file.holds(&hunk.lines, start)));
                continue;
            }
        }
        starts.push(neighbour.map(|(_, start)| start));
    }
    starts
}

impl Change {
    /// The line of the file that shows this change, for a hunk at `start`.
    fn line(&self, start: usize, file: &FileLines<'_>) -> Option<usize> {
        let (after, indent) = match *self {
            Self::Added { at } => return Some(start + at),
            Self::Deleted { before, indent } => (start + before, indent),
        };
        let mut above = (after.saturating_sub(BLANK_REACH)..after).rev();
        let before = above.find(|&index| file.indent(index).is_some());
        // What stood between a blank line and code as deep as itself led that code, as a
        // decorator does. Anything else continued the code above.
        let led = before.is_none_or(|before| before + 1 < after)
            && file.indent(after).is_some_and(|next| next >= indent);
        let last = file.lines.len().checked_sub(1)?;
        Some(if led { after } else { before.unwrap_or(after.min(last)) })
    }
}

impl<'a> FileLines<'a> {
    pub fn new(text: &'a str) -> Self {
        // A diff's colour cannot be told from the file's own, so neither counts.
        Self {
            lines: text.lines().map(colour::strip).collect(),
            positions: OnceCell::new(),
            headings: OnceCell::new(),
            squeezed: OnceCell::new(),
        }
    }

    fn indent(&self, index: usize) -> Option<usize> {
        indent_of(self.lines.get(index)?)
    }

    fn holds(&self, lines: &[String], start: usize) -> bool {
        let present = self.lines.get(start..).and_then(|rest| rest.get(..lines.len()));
        present.is_some_and(|present| present.iter().zip(lines).all(|(a, b)| key(a) == key(b)))
    }

    fn positions_of(&self, line: &str) -> &[usize] {
        let positions = self.positions.get_or_init(|| {
            let mut positions = HashMap::<_, Vec<_>>::new();
            for (index, line) in self.lines.iter().enumerate() {
                positions.entry(key(line).to_owned()).or_default().push(index);
            }
            positions
        });
        positions.get(key(line)).map_or(&[], Vec::as_slice)
    }

    fn is_under(&self, start: usize, heading: &str) -> bool {
        let headings = self.headings.get_or_init(|| {
            let is_word = |c: char| c.is_ascii_alphabetic() || c == '_' || c == '$';
            (0..self.lines.len()).filter(|&index| self.lines[index].starts_with(is_word)).collect()
        });
        let above = &headings[..headings.partition_point(|&index| index < start)];
        !heading.is_empty()
            && above.last().is_some_and(|&index| self.lines[index].starts_with(heading))
    }

    /// Where each copy of `lines` starts, or `None` if even the rarest of them is too common.
    fn copies(&self, lines: &[String]) -> Option<Vec<usize>> {
        let all = lines.iter().map(|line| self.positions_of(line)).enumerate();
        let (offset, positions) = all.min_by_key(|(_, positions)| positions.len())?;
        if positions.len() > MAX_TRIES {
            return None;
        }
        let starts = positions.iter().filter_map(|at| at.checked_sub(offset));
        Some(starts.filter(|&start| self.holds(lines, start)).collect())
    }
}

/// What is compared of a line. A diff keeps the byte-order mark that decoding drops, and loses
/// trailing space on its way through an editor.
fn key(line: &str) -> &str {
    line.trim_start_matches('\u{FEFF}').trim_end()
}

/// A blank line has none.
fn indent_of(line: &str) -> Option<usize> {
    line.find(|c: char| !c.is_whitespace())
}

fn is_telling(lines: &[String]) -> bool {
    let letters = lines.iter().flat_map(|line| line.chars()).filter(|c| c.is_alphanumeric());
    letters.take(TELLING_LETTERS).count() == TELLING_LETTERS
}
