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
            state = state.after(&line, margin.unwrap_or(0));
            if state == State::Open {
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
    fn after(self, line: &DiffLine<'_>, margin: usize) -> Self {
        let text = line.after_margin(margin).unwrap_or_default();
        match self {
            _ if starts_commit(line.content()) => Self::Closed,
            // A mail's signature.
            Self::Ended if text == "--" => Self::Interrupted,
            Self::Ended if text.starts_with([' ', '+', '-', '@']) => Self::Open,
            Self::Ended => Self::Interrupted,
            Self::Interrupted if text.starts_with(['+', '-']) && !text.starts_with("--") => {
                Self::Open
            }
            _ => self,
        }
    }
}

/// The first line of a commit, in `git log` or `git format-patch`.
fn starts_commit(line: &str) -> bool {
    const SHORTEST_HASH: usize = 7;
    let line = line.trim_start_matches(['*', '|', ' ']);
    let rest = line.strip_prefix("commit ").or(line.strip_prefix("From "));
    let hash = rest.and_then(|rest| rest.split(' ').next()).unwrap_or_default();
    hash.len() >= SHORTEST_HASH && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
}
