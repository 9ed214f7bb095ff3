//! A body is all that a section shows of a file's content. Withholding rests on where it ends, so
//! in doubt it ends late.

use super::cursor::{Cursor, DiffLine};
use super::{Hunk, Span, header};

/// Reads from the end of one header to the start of the next.
pub fn read<'a>(cursor: &mut Cursor<'a>, promises_content: bool) -> (Option<Span>, Vec<Hunk<'a>>) {
    let start = *cursor;
    let mut hunks = Vec::new();
    let mut end = start;
    let mut state = if promises_content { State::Open } else { State::Ended };
    let mut margin = None;
    while !header::starts_at(*cursor) {
        if let Some(hunk) = Hunk::read(cursor) {
            state = if hunk.is_complete { State::Ended } else { State::Open };
            (end, margin) = (*cursor, Some(hunk.margin));
            hunks.push(hunk);
            continue;
        }
        let Some(line) = cursor.next_line() else { break };
        if !line.content().is_empty() {
            let is_content;
            (state, is_content) = state.after(&line, margin.unwrap_or(0));
            if is_content {
                end = *cursor;
            }
        }
    }
    (end.span_since(start), hunks)
}

/// What the lines outside hunks are taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Content, since no count says where that ends.
    Open,
    /// The content has just ended, unless the counts were too low.
    Ended,
    /// Other text has followed, though it may only mark a cut.
    Interrupted,
    /// The next commit's message.
    Closed,
}

impl State {
    /// The next state, and whether `line` is content.
    fn after(self, line: &DiffLine<'_>, margin: usize) -> (Self, bool) {
        let text = line.after_margin(margin).unwrap_or_default();
        match self {
            _ if starts_commit(line.content()) => (Self::Closed, false),
            // `--` is a mail's signature.
            Self::Ended if text != "--" && text.starts_with([' ', '+', '-', '@']) => (self, true),
            Self::Ended => (Self::Interrupted, false),
            Self::Interrupted if is_plainly_changed(text) => (Self::Ended, true),
            _ => (self, self == Self::Open),
        }
    }
}

/// Whether `line` has a diff's sign, and is not a list's item, a shell's trace or a rule.
pub fn is_plainly_changed(line: &str) -> bool {
    let Some(text) = line.strip_prefix(['+', '-']) else { return false };
    !line.starts_with("--") && (!text.starts_with(' ') || text.starts_with("  "))
}

/// The first line of a commit, in `git log` or `git format-patch`.
fn starts_commit(line: &str) -> bool {
    const SHORTEST_HASH: usize = 7;
    let line = line.trim_start_matches(['*', '|', ' ']);
    let rest = line.strip_prefix("commit ").or(line.strip_prefix("From "));
    let hash = rest.and_then(|rest| rest.split(' ').next()).unwrap_or_default();
    hash.len() >= SHORTEST_HASH && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
}
