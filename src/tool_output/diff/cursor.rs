//! A cursor is a position between two lines of a text. A copy of it looks ahead.

use std::borrow::Cow;

use super::Span;
use crate::base::colour;
use crate::base::lines::Lines;
use crate::tool_output::log_prefix;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    line_end: u8,
    offset: usize,
    lines_read: u64,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        // Git counts a lone CR as content. It ends lines only in a text that has no other way to.
        let line_end = if text.contains('\n') { b'\n' } else { b'\r' };
        Self { text, line_end, offset: 0, lines_read: 0 }
    }

    pub fn next_line(&mut self) -> Option<DiffLine<'a>> {
        let rest = self.rest();
        if rest.is_empty() {
            return None;
        }
        let length =
            memchr::memchr(self.line_end, rest.as_bytes()).map_or(rest.len(), |end| end + 1);
        self.offset += length;
        self.lines_read += 1;
        Some(DiffLine::new(&rest[..length]))
    }

    pub fn peek(mut self) -> Option<DiffLine<'a>> {
        self.next_line()
    }

    /// A quick test that rules out most lines: whether the content may start with one of `bytes`.
    pub fn may_start_with(self, bytes: &[u8]) -> bool {
        let line = log_prefix::strip(self.rest());
        let first = line.bytes().find(|&byte| !MARGIN.contains(&char::from(byte)));
        first.is_some_and(|first| matches!(first, 0x1b | b'^') || bytes.contains(&first))
    }

    /// The lines from `start` to here, if there are any.
    pub fn span_since(self, start: Self) -> Option<Span> {
        if self.lines_read == start.lines_read {
            return None;
        }
        let lines = Lines { first: start.lines_read + 1, last: self.lines_read };
        Some(Span { bytes: start.offset..self.offset, lines })
    }

    pub fn text_since(self, start: Self) -> &'a str {
        &self.text[start.offset..self.offset]
    }

    fn rest(self) -> &'a str {
        &self.text[self.offset..]
    }
}

/// What may stand before each line of a diff: an indent, a quote's marks, `git log --graph`.
pub const MARGIN: [char; 4] = [' ', '\t', '>', '|'];

/// A line without its colour or a log's prefix.
pub struct DiffLine<'a>(Cow<'a, str>);

impl<'a> DiffLine<'a> {
    fn new(written: &'a str) -> Self {
        Self(match colour::strip(written) {
            Cow::Borrowed(line) => log_prefix::strip(line).into(),
            Cow::Owned(line) => log_prefix::strip(&line).to_owned().into(),
        })
    }

    /// The line without its margin or trailing space.
    pub fn content(&self) -> &str {
        self.0.trim_start_matches(MARGIN).trim_end()
    }

    /// The width of the margin, for a line whose content cannot start like one.
    pub fn margin(&self) -> usize {
        self.0.len() - self.0.trim_start_matches(MARGIN).len()
    }

    /// What follows a margin of this width, without trailing space. A blank line may be narrower.
    pub fn after_margin(&self, width: usize) -> Option<&str> {
        let line = self.0.trim_end();
        let (margin, rest) = line.split_at_checked(width.min(line.len()))?;
        if margin.trim_start_matches(MARGIN).is_empty() { Some(rest) } else { None }
    }

    pub fn has_line_end(&self) -> bool {
        self.0.ends_with(['\n', '\r'])
    }
}
