//! A place is a spot in a file that some text points at: a compiler's error, a frame of a stack
//! trace, a hit of a search. Whether the file exists is the caller's question.

mod folders;
mod forms;
mod hits;
mod listed;
mod path;
mod reports;
mod served;

use std::collections::HashSet;

use crate::base::colour;
use crate::code::languages::Language;
use crate::tool_output::diff::{self, FileDiff};
use crate::tool_output::log_prefix;
use folders::Folders;
use hits::{SearchedFiles, UnderHeading};

const MAX_MENTIONS: usize = 100_000;
/// Guesses get only a part of that, so that a log full of `key:1` cannot crowd out its errors.
const MAX_GUESSES: usize = 50_000;
/// No tool writes a longer path.
const MAX_PATH_BYTES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The ways to read the path, with slashes, in the order to try them. There is at least one.
    /// More arise where a path may hold spaces, and from a package's name.
    pub paths: Vec<String>,
    /// Folders that the text names near it, and that the path may start from, the likeliest first.
    pub nearby: Vec<String>,
    pub at: At,
    /// It is worth a try, but is as likely no file at all (`Makefile:3`, `redis:6379`, a word
    /// alone on its line), so a miss is not worth reporting.
    pub is_guess: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum At {
    /// Counted from 1.
    Line(u64),
    /// A test as pytest names it: `Class::test[case]`.
    Name(String),
    Whole,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Mention<'a> {
    Place(Place),
    Diff(FileDiff<'a>),
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Found<'a> {
    /// In order of first mention, with no place twice beside the same folders.
    pub mentions: Vec<Mention<'a>>,
    /// The text has more than the limit of 100,000, and the rest are left out.
    pub is_cut_short: bool,
}

/// The places in `text`, and the sections of diffs that name a file. The lines of a diff are a
/// file's content, and point at nothing.
pub fn find(text: &str) -> Found<'_> {
    let mut finder = Finder::default();
    let mut read = 0;
    for section in diff::read(text) {
        let spans = section.own_bytes();
        let mut named = Some(section).filter(|section| section.header.is_some());
        for span in spans {
            finder.read(&text[read..span.start]);
            read = span.end;
            if let Some(section) = named.take() {
                finder.add(Mention::Diff(section));
            }
        }
    }
    finder.read(&text[read..]);
    finder.found
}

/// Whether a stack trace through this file ends in its innermost frame, as Python's does. Those of
/// other languages start with it.
pub fn is_innermost_last(path: &str) -> bool {
    Language::of(path, "").is_some_and(|it| it.syntax().has_innermost_frame_last)
}

#[derive(Default)]
struct Finder<'a> {
    found: Found<'a>,
    seen: HashSet<Place>,
    guesses: usize,
}

/// A line that is only a path. It means the whole file, unless hits follow under it.
struct Heading {
    place: Place,
    last_hit: Option<u64>,
}

impl<'a> Finder<'a> {
    fn read(&mut self, text: &str) {
        let text = colour::strip(text);
        let searched = SearchedFiles::of(&text);
        let (mut heading, mut folders) = (None, Folders::of(&text));
        for (number, line) in text.lines().map(log_prefix::strip).enumerate() {
            if self.found.is_cut_short {
                return;
            }
            if let Some(heading) = &mut heading
                && self.read_under(heading, line)
            {
                continue;
            }
            self.close(heading.take());
            if searched.has_context_line(line) {
                continue;
            }
            let mut has_place = false;
            forms::each_place(line, |place| {
                has_place = true;
                self.add_place(folders.around(place, number, line));
            });
            if !has_place {
                heading = listed::place(line).map(|place| Heading { place, last_hit: None });
                folders.pass(number, line);
            }
        }
        self.close(heading);
    }

    /// Returns whether the line belongs under the heading.
    fn read_under(&mut self, heading: &mut Heading, line: &str) -> bool {
        let Some(under) = UnderHeading::of(line) else { return false };
        if let UnderHeading::Hit(number) = under
            && heading.last_hit.is_none_or(|last| last < number)
        {
            heading.last_hit = Some(number);
            self.add_place(Place { at: At::Line(number), ..heading.place.clone() });
        }
        true
    }

    fn close(&mut self, heading: Option<Heading>) {
        if let Some(Heading { place, last_hit: None }) = heading {
            self.add_place(place);
        }
    }

    fn add_place(&mut self, place: Place) {
        let has_room = !self.found.is_cut_short && (!place.is_guess || self.guesses < MAX_GUESSES);
        if has_room && !self.seen.contains(&place) {
            self.guesses += usize::from(place.is_guess);
            self.seen.insert(place.clone());
            self.add(Mention::Place(place));
        }
    }

    fn add(&mut self, mention: Mention<'a>) {
        if self.found.mentions.len() < MAX_MENTIONS {
            self.found.mentions.push(mention);
        } else {
            self.found.is_cut_short = true;
        }
    }
}

/// The line number that `text` starts with, and what follows it.
fn split_number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok().filter(|&number| number > 0)?, rest))
}

#[cfg(test)]
mod tests;
