//! Runs tree-sitter within a fixed amount of work for each byte. The work is counted, never timed,
//! so a text fails the same way on every run.

use std::cell::Cell;
use std::fmt;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use crate::base::limits::PARSED_BYTES;

/// The parser reports after every hundred operations. Real code earns a report in 60 bytes or
/// more, and `a<a<…` as C++ in 10.
const BYTES_PER_REPORT: usize = 24;
/// Unused work is saved only up to this many bytes, so that a long comment cannot pay for an attack.
const MAX_CREDIT: usize = 16 << 10;
/// Memory follows the operations, so they have a ceiling too.
const MAX_REPORTS: usize = 80_000;

/// A lexer that looks far ahead at every token makes no reports, but has to ask for the text again.
const CHUNK_BYTES: usize = 256;
const MAX_READS_PER_BYTE: usize = 24;
const FREE_READ_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseError {
    TooLarge,
    TooComplex,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "too large to parse (over {} MiB)", PARSED_BYTES >> 20)?,
            Self::TooComplex => f.write_str("too complex to parse")?,
        }
        f.write_str(", so give line numbers")
    }
}

pub(super) fn parse(grammar: &tree_sitter::Language, text: &str) -> Result<Tree, ParseError> {
    let mut parser = Parser::new();
    // Only a grammar of the wrong version fails here, which the tests of each language rule out.
    parser.set_language(grammar).map_err(|_| ParseError::TooComplex)?;
    let reader = MeteredInput::new(text);
    let mut allowance =
        Allowance { credit: MAX_CREDIT, for_end: text.len(), reached: 0, reports: 0 };
    let mut progress = |state: &ParseState| {
        let is_paid = allowance.spend(state.current_byte_offset(), reader.is_at_end.get());
        if is_paid && !reader.is_spent.get() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(&mut |at, _| reader.read(at), None, Some(options));
    tree.filter(|_| !reader.is_spent.get()).ok_or(ParseError::TooComplex)
}

/// The work that the parser may still do. It earns more by getting further into the text.
struct Allowance {
    credit: usize,
    /// The tree is balanced once all is read, which takes work in proportion to the text.
    for_end: usize,
    reached: usize,
    reports: usize,
}

impl Allowance {
    /// Pays for one report, if it can.
    fn spend(&mut self, offset: usize, is_at_end: bool) -> bool {
        if is_at_end && self.for_end > BYTES_PER_REPORT {
            self.for_end -= BYTES_PER_REPORT;
            self.credit += BYTES_PER_REPORT;
        }
        let credit = MAX_CREDIT.min(self.credit + offset.saturating_sub(self.reached));
        self.credit = credit.saturating_sub(BYTES_PER_REPORT);
        self.reached = self.reached.max(offset);
        self.reports += 1;
        self.credit > 0 && self.reports <= MAX_REPORTS
    }
}

/// Hands out the text in chunks, and cuts it short once too much of it has been read.
///
/// What it gives always ends in a newline: without one, Kotlin's scanner can loop forever.
struct MeteredInput<'a> {
    text: &'a [u8],
    bytes_left: Cell<usize>,
    is_spent: Cell<bool>,
    is_at_end: Cell<bool>,
}

impl<'a> MeteredInput<'a> {
    fn new(text: &'a str) -> Self {
        let bytes_left = Cell::new(FREE_READ_BYTES + text.len() * MAX_READS_PER_BYTE);
        Self {
            text: text.as_bytes(),
            bytes_left,
            is_spent: Cell::new(false),
            is_at_end: Cell::new(false),
        }
    }

    fn read(&self, at: usize) -> &'a [u8] {
        if self.is_spent.get() {
            return b"";
        }
        let Some(bytes_left) = self.bytes_left.get().checked_sub(CHUNK_BYTES) else {
            self.is_spent.set(true);
            return b"\n";
        };
        self.bytes_left.set(bytes_left);
        self.is_at_end.set(at + CHUNK_BYTES >= self.text.len());
        match self.text.get(at..) {
            Some([]) if !self.text.ends_with(b"\n") => b"\n",
            Some(rest) => &rest[..rest.len().min(CHUNK_BYTES)],
            None => b"",
        }
    }
}
