//! A word diff, from `--word-diff` or `--color-words`, has no column of signs. Its lines are those
//! of the new file, with the removed words put back in and each change marked or coloured.
//!
//! Git moves white space and line ends about in it, so it is compared without them.

use super::cursor::MARGIN;
use super::hunk::Sign;
use super::{FileDiff, Hunk};
use crate::base::colour;
use crate::tool_output::log_prefix;

/// A hunk that is read as a word diff's.
#[derive(Default)]
pub struct WordHunk {
    /// Where it ends in the text that it was read from.
    pub end: usize,
    /// How many lines of the new file precede it.
    pub start: u64,
    /// What it leaves in the file, [`squeezed`], as far as the last line that it changes.
    pub kept: String,
    /// For each change, an offset in `kept` on the line that shows it.
    pub changes: Vec<usize>,
    pub removed: Vec<String>,
    /// A diff with signs is red and green as well, but only in lines that start with one.
    has_unsigned_change: bool,
}

/// The characters of `text` that are compared.
pub fn squeezed(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !c.is_whitespace() && c != '\u{FEFF}')
}

impl FileDiff<'_> {
    /// The hunks of a section that is plainly a word diff, and none of any other.
    pub(super) fn word_hunks(&self) -> Vec<WordHunk> {
        let hunks = self.possible_word_hunks();
        if hunks.iter().any(|hunk| hunk.has_unsigned_change) { hunks } else { Vec::new() }
    }

    /// The hunks as a word diff's, or none if the section cannot be one.
    pub(super) fn possible_word_hunks(&self) -> Vec<WordHunk> {
        let Some(body) = self.body.as_ref().filter(|_| self.may_lack_signs()) else {
            return Vec::new();
        };
        let ends = self.hunks.iter().skip(1).map(|next| next.span.bytes.start);
        let hunks = self.hunks.iter().zip(ends.chain([body.bytes.end]));
        let hunks =
            Vec::from_iter(hunks.map(|(hunk, end)| WordHunk::read(hunk, &self.text[..end])));
        if hunks.iter().any(|hunk| !hunk.changes.is_empty()) { hunks } else { Vec::new() }
    }

    /// Whether some hunk's signs do not add up to its counts, as in a word diff or a cut one.
    pub fn may_lack_signs(&self) -> bool {
        self.hunks.iter().any(|hunk| !hunk.is_complete)
    }
}

impl WordHunk {
    /// `text` ends where `hunk` must have ended.
    fn read(hunk: &Hunk<'_>, text: &str) -> Self {
        let mut lines = text[hunk.span.bytes.start..].split_inclusive('\n');
        let first = lines.next().unwrap_or_default();
        let (is_coloured, has_prefix) = (first.contains('\x1b'), log_prefix::strip(first) != first);
        let (end, start) = (hunk.span.bytes.start + first.len(), hunk.start);
        let mut read = Self { end, start, ..Self::default() };
        let mut to_come = ToCome { lines: hunk.new_count, ..ToCome::default() };
        let mut needed = 0;
        for written in lines {
            let line = if has_prefix { log_prefix::strip(written) } else { written };
            let margin = line.len() - line.trim_start_matches(MARGIN).len();
            let line = &line[margin.min(hunk.margin)..];
            let mut pieces = if is_coloured { by_colour(line) } else { by_marks(line) };
            pieces.retain(|(_, words)| !words.trim().is_empty());
            if !to_come.takes(&pieces) {
                break;
            }
            let changes_before = read.changes.len();
            read.add_line(pieces);
            if read.changes.len() > changes_before {
                needed = read.kept.len();
                read.has_unsigned_change |= !is_coloured || !starts_with_coloured_sign(line);
            }
            read.end += written.len();
        }
        read.kept.truncate(needed);
        read
    }

    fn add_line(&mut self, pieces: Vec<Piece>) {
        let line_start = self.kept.len();
        for (sign, words) in pieces {
            let start = self.kept.len();
            if sign == Sign::Removed {
                self.removed.push(words);
            } else {
                self.kept.extend(squeezed(&words));
            }
            if sign != Sign::Context {
                // Removed words belong to the words before them on their line, if there are any.
                let is_trailing = sign == Sign::Removed && start > line_start;
                self.changes.push(start - usize::from(is_trailing));
            }
        }
    }
}

type Piece = (Sign, String);

/// The new file's lines that a hunk has still to come. A line end beside removed words may be the
/// old file's, so it is not counted, and the hunk ends late rather than early.
#[derive(Default)]
struct ToCome {
    lines: u64,
    /// The blank lines since the last words, unless those were removed.
    blanks: u64,
    is_after_removal: bool,
}

impl ToCome {
    /// Counts a line, and returns whether it belongs to the hunk.
    fn takes(&mut self, line: &[Piece]) -> bool {
        let (Some((first, _)), Some((last, _))) = (line.first(), line.last()) else {
            self.blanks += u64::from(!self.is_after_removal);
            return true;
        };
        let blanks = std::mem::take(&mut self.blanks);
        if *first != Sign::Removed {
            self.lines = self.lines.saturating_sub(blanks);
            if self.lines == 0 {
                return false;
            }
        }
        self.is_after_removal = *last == Sign::Removed;
        self.lines = self.lines.saturating_sub(u64::from(!self.is_after_removal));
        true
    }
}

fn starts_with_coloured_sign(line: &str) -> bool {
    line.starts_with('\x1b') && colour::strip(line).starts_with(['+', '-'])
}

/// Removed words are red and added ones green. `--word-diff --color` marks them as well.
fn by_colour(line: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (index, piece) in line.split('\x1b').enumerate() {
        let styled = piece.strip_prefix('[').and_then(|rest| rest.split_once('m'));
        let Some((styles, words)) = styled.filter(|_| index > 0) else {
            let plain = if index > 0 { &format!("\x1b{piece}") } else { piece };
            pieces.push((Sign::Context, colour::strip(plain).into_owned()));
            continue;
        };
        let (sign, open, close) = match styles.rsplit(';').next() {
            Some("31" | "91") => (Sign::Removed, "[-", "-]"),
            Some("32" | "92") => (Sign::Added, "{+", "+}"),
            _ => (Sign::Context, "", ""),
        };
        let unmarked = words.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        pieces.push((sign, unmarked.unwrap_or(words).to_owned()));
    }
    pieces
}

/// Git does not escape its marks, and code has them too: `items[-1]`.
fn by_marks(line: &str) -> Vec<Piece> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for at in memchr::memchr2_iter(b']', b'}', line.as_bytes()) {
        let rest = &line[done..=at];
        let (sign, before, open) = match (rest.strip_suffix("-]"), rest.strip_suffix("+}")) {
            (Some(before), _) => (Sign::Removed, before, *b"[-]"),
            (_, Some(before)) => (Sign::Added, before, *b"{+}"),
            _ => continue,
        };
        let words = opening(before.as_bytes(), open).map(|start| (start, &before[start + 2..]));
        // In `{+}+}`, the first `+` is the opening mark's.
        if words.is_none() && before.as_bytes().last() == open.first() {
            continue;
        }
        pieces.push((Sign::Context, rest[..words.map_or(rest.len(), |(start, _)| start)].into()));
        pieces.extend(words.map(|(_, words)| (sign, words.to_owned())));
        done = at + 1;
    }
    pieces.push((Sign::Context, line[done..].to_owned()));
    pieces
}

/// Where the mark opens that closes at the end of `text`: the first that no bracket of the code
/// closes, or else the last.
fn opening(text: &[u8], [open, sign, close]: [u8; 3]) -> Option<usize> {
    let (mut unclosed, mut last, mut depth) = (None, None, 0_usize);
    for (at, &byte) in text.iter().enumerate().rev() {
        if byte == close {
            depth += 1;
        } else if byte == open {
            if text.get(at + 1) == Some(&sign) {
                last = last.or(Some(at));
                unclosed = if depth == 0 { Some(at) } else { unclosed };
            }
            depth = depth.saturating_sub(1);
        }
    }
    unclosed.or(last)
}
