//! The scanner finds the references in a prompt. It reads text only, in linear time: what a
//! target names is the resolver's question.

mod target;
mod verbatim;

use std::collections::HashSet;
use std::ops::Range;

pub use target::{NARROW_SPACE, Spelling, Target, bare_reference, pasteable};

use crate::base::cjk;
use crate::base::limits;

/// An `@` and its target, where it first stands. A repeat can bring nothing new.
#[derive(Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    /// The byte offset of the `@`.
    pub at: usize,
    pub target: Target<'a>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Scan<'a> {
    pub references: Vec<Reference<'a>>,
    /// Targets that a space before their `@` would have made references.
    pub unspaced: Vec<Target<'a>>,
    /// The first word of each target whose quote is never closed, with the quote.
    pub unclosed: Vec<&'a str>,
}

/// The prompt is past a limit on what is distinct in it.
#[derive(Debug)]
pub enum TooMany {
    References,
    Globs,
}

pub fn scan(prompt: &str) -> Result<Scan<'_>, TooMany> {
    let mut scanner = Scanner::default();
    if memchr::memchr(b'@', prompt.as_bytes()).is_some() {
        verbatim::prose(prompt, |stretch| scanner.read(prompt, stretch))?;
    }
    Ok(scanner.scan)
}

#[derive(Default)]
struct Scanner<'a> {
    scan: Scan<'a>,
    seen: HashSet<Target<'a>>,
    seen_unspaced: HashSet<Target<'a>>,
    seen_unclosed: HashSet<&'a str>,
    globs: usize,
}

impl<'a> Scanner<'a> {
    fn read(&mut self, prompt: &'a str, stretch: Range<usize>) -> Result<(), TooMany> {
        let text = &prompt[stretch.clone()];
        // An `@` inside a target, as in `@"a @b"`, opens nothing.
        let mut target_end = 0;
        for at in memchr::memchr_iter(b'@', text.as_bytes()) {
            let rest = &text[at + 1..];
            match text[..at].chars().next_back() {
                Some(before) if invites_unspaced(before) => self.note_unspaced(rest),
                Some(before) if !before.is_whitespace() => {}
                _ if at < target_end => {}
                _ => target_end = at + 1 + self.read_target(stretch.start + at, rest)?,
            }
        }
        Ok(())
    }

    /// Returns how much of `rest` the target takes up.
    fn read_target(&mut self, at: usize, rest: &'a str) -> Result<usize, TooMany> {
        let Some(target) = Target::read(rest) else {
            let word = target::bare_word(rest);
            if word.len() <= limits::TARGET_BYTES
                && self.seen_unclosed.len() < limits::REFERENCES
                && self.seen_unclosed.insert(word)
            {
                self.scan.unclosed.push(word);
            }
            return Ok(0);
        };
        if !target.is_prose() && self.seen.insert(target) {
            self.globs += usize::from(target.is_glob());
            self.scan.references.push(Reference { at, target });
        }
        if self.seen.len() > limits::REFERENCES {
            return Err(TooMany::References);
        }
        if self.globs > limits::GLOBS {
            return Err(TooMany::Globs);
        }
        Ok(target.len())
    }

    fn note_unspaced(&mut self, rest: &'a str) {
        // Stopping at the next such `@` keeps `(@(@(@…` linear.
        let next = memchr::memchr_iter(b'@', rest.as_bytes())
            .find(|&at| rest[..at].chars().next_back().is_some_and(invites_unspaced));
        let rest = &rest[..next.unwrap_or(rest.len())];
        let code_end = memchr::memchr(b'`', rest.as_bytes());
        if let Some(target) = Target::read(&rest[..code_end.unwrap_or(rest.len())])
            && !target.is_prose()
            && self.seen_unspaced.len() < limits::REFERENCES
            && self.seen_unspaced.insert(target)
        {
            self.scan.unspaced.push(target);
        }
    }
}

/// Whether people put an `@` straight after this character and still mean a reference.
fn invites_unspaced(before: char) -> bool {
    matches!(before, '(' | '[' | '{' | '<' | '`' | ',')
        || (cjk::is_cjk(before) && !before.is_whitespace())
}

/// What follows every `@` up to the next whitespace, exactly as typed: all that a less careful
/// tool further down the pipe might expand.
pub fn every_target(prompt: &str) -> impl Iterator<Item = &str> {
    /// A target runs over at most this many further `@`s, or a word of them would take
    /// quadratic time. Each of those is judged in its turn.
    const INNER_ATS: usize = 8;
    memchr::memchr_iter(b'@', prompt.as_bytes()).filter_map(|at| {
        let mut ats = 0;
        let target = prompt[at + 1..].split(|c: char| {
            ats += usize::from(c == '@');
            c.is_whitespace() || ats > INNER_ATS
        });
        { target }.next().filter(|target| !target.is_empty())
    })
}

#[cfg(test)]
mod tests;
