//! Hits are the lines that a search or a linter lists. They quote files, and what a quoted line
//! says is no place.

use std::collections::HashSet;

use super::{LONGEST_PATH, MAX_MENTIONS, split_number};
use crate::tool_output::log_prefix;

/// The paths that start a line as `path:12:` does. Only they tell the context line
/// `ch-1-intro` from the file of that name.
pub struct SearchedFiles<'a>(HashSet<&'a str>);

impl<'a> SearchedFiles<'a> {
    pub fn of(text: &'a str) -> Self {
        let paths = text
            .lines()
            .map(log_prefix::strip)
            .filter_map(|line| before_numbers(line, b':').next());
        let mut searched = HashSet::new();
        for path in paths.filter(|path| path.contains(char::is_alphabetic)) {
            if searched.len() < MAX_MENTIONS {
                searched.insert(path);
            }
        }
        Self(searched)
    }

    /// Whether `line` is `path-11-text`, as `grep -C` writes around a hit.
    pub fn has_context_line(&self, line: &str) -> bool {
        /// A path may hold a date or two.
        const MAX_TRIES: usize = 8;
        !self.0.is_empty()
            && before_numbers(line, b'-').take(MAX_TRIES).any(|path| self.0.contains(path))
    }
}

/// Each start of `line` that a number between two `separator`s follows.
fn before_numbers(line: &str, separator: u8) -> impl Iterator<Item = &str> {
    let start = &line.as_bytes()[..line.len().min(LONGEST_PATH)];
    memchr::memchr_iter(separator, start).filter_map(move |at| {
        let (_, rest) = split_number(&line[at + 1..])?;
        rest.strip_prefix(char::from(separator)).and(line.get(..at))
    })
}

/// A line under a path, as `rg --heading` and ESLint write them.
pub enum UnderHeading {
    Hit(u64),
    Context,
}

impl UnderHeading {
    pub fn of(line: &str) -> Option<Self> {
        if line == "--" {
            return Some(Self::Context);
        }
        let (number, rest) = split_number(line.trim_start())?;
        if line.starts_with(' ') {
            let (_column, message) = rest.strip_prefix(':')?.split_once(' ')?;
            let is_lint = matches!(message.split_whitespace().next()?, "error" | "warning");
            return if is_lint { Some(Self::Hit(number)) } else { None };
        }
        match rest.bytes().next()? {
            _ if starts_with_time(line) => None,
            b':' => Some(Self::Hit(number)),
            b'-' => Some(Self::Context),
            _ => None,
        }
    }
}

fn starts_with_time(line: &str) -> bool {
    line.starts_with('0')
        || ["00:00:00", "0000-00-00"]
            .iter()
            .any(|time| log_prefix::after_shape(line, time).is_some())
}
