//! Writing runs of lines, with or without their numbers, and the gaps between them.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use crate::base::lines::Lines;
use crate::load::Run;
use crate::model::outcome::Shows;

pub const BRIEF_GAP: &str = "...\n";

pub struct RunWriter {
    pub text: String,
    pub is_numbered: bool,
    /// Whether a gap is only `...`, as it is where the numbers tell what is missing.
    pub are_gaps_brief: bool,
    /// An outline is nothing but gaps, so marking them would only double its length.
    marks_gaps: bool,
    /// Keeps unnumbered text from being taken for a frame.
    escape: fn(&str) -> Cow<'_, str>,
}

impl RunWriter {
    pub fn new(is_numbered: bool, shows: Shows, escape: fn(&str) -> Cow<'_, str>) -> Self {
        let marks_gaps = shows != Shows::Outline;
        Self { text: String::new(), is_numbered, are_gaps_brief: is_numbered, marks_gaps, escape }
    }

    pub fn push(&mut self, runs: &[Run<'_>]) {
        for (index, run) in runs.iter().enumerate() {
            if let Some(before) = runs[..index].last() {
                self.push_gap(Lines { first: before.lines().last + 1, last: run.first - 1 });
            }
            self.text.reserve(run.text.len() + run.text.len() / 4 + 16);
            if self.is_numbered {
                self.push_numbered(run);
            } else {
                self.text += &(self.escape)(run.text);
            }
        }
    }

    /// Does nothing if `gap` has no lines.
    pub fn push_gap(&mut self, gap: Lines) {
        if gap.first <= gap.last {
            self.push_named_gap(format_args!("lines {gap}"));
        }
    }

    pub fn push_named_gap(&mut self, name: impl Display) {
        if !self.marks_gaps {
            return;
        }
        if self.are_gaps_brief {
            self.text += BRIEF_GAP;
        } else {
            let _ = writeln!(self.text, "[... {name} ...]");
        }
    }

    pub fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    /// The numbers are not padded, since padding doubles what they cost in tokens.
    fn push_numbered(&mut self, run: &Run<'_>) {
        let (mut digits, mut number) = (itoa::Buffer::new(), run.first);
        // A number does not protect what follows a lone CR.
        let has_return = memchr::memchr(b'\r', run.text.as_bytes()).is_some();
        let mut rest = run.text;
        while !rest.is_empty() {
            let end = memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |at| at + 1);
            let line = &rest[..end];
            self.text.extend([digits.format(number), "\t"]);
            if has_return && let Some(at) = line.find('\r') {
                self.text.extend([&line[..at], &(self.escape)(&line[at..])]);
            } else {
                self.text += line;
            }
            (rest, number) = (&rest[end..], number + 1);
        }
    }
}
