//! A part is some of a file's lines: named by their numbers, by a definition, a heading or a
//! key, or its outline.

mod counter;
mod followed;
mod locate;
mod missing;

pub use counter::Extent;
pub use followed::FollowedLines;
pub use locate::{
    Context, PartError, PartIndex, PartSource, has_named_parts, may_have_marked_names, outline,
};
pub use missing::MissingPart;

use crate::code::definitions::Name;

/// How many `#`s of one target, and how many `:`s, are tried as the start of its part.
const MAX_HASHES: usize = 4;
const MAX_COLONS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// At least one.
    Lines(Vec<Span>),
    /// A definition, a heading or a key, whichever the file has.
    Named(String),
    Outline,
    /// Something like `:10..20` after the name of a file that exists.
    Malformed,
}

/// Lines as they were asked for, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Range { first: u64, last: u64 },
    Tail(u64),
}

/// What stands before the first `:` or `#`, in case the rest is a mistyped part.
pub fn before_any_part(target: &str) -> Option<&str> {
    target.split_once([':', '#']).map(|(file, _)| file).filter(|file| !file.is_empty())
}

/// The ways to read `target` as a file and a part of it, the longest file name first.
pub fn splits(target: &str) -> Vec<(&str, Part)> {
    let mut splits = Vec::new();
    if let Some((file, last)) = target.rsplit_once(':') {
        let spans: Option<Vec<Span>> = last.split(',').map(Span::after_colon).collect();
        splits.extend(spans.map(|spans| (file, Part::Lines(spans))));
        // A compiler's `file:line:column`.
        if let (Some((file, line)), Some(_)) = (file.rsplit_once(':'), number(last)) {
            splits.extend(number(line).map(|line| (file, Part::Lines(vec![Span::line(line)]))));
        }
    }
    for (at, _) in target.rmatch_indices('#').take(MAX_HASHES) {
        splits.extend(Part::of_fragment(&target[at + 1..]).map(|part| (&target[..at], part)));
    }
    for (at, _) in target.match_indices(':').take(MAX_COLONS) {
        let (file, rest) = (&target[..at], &target[at + 1..]);
        let name = rest.strip_prefix(':').unwrap_or(rest);
        if !file.ends_with(':') && Name::parse(name).is_some() {
            splits.push((file, Part::Named(name.into())));
        }
    }
    splits.retain(|(file, _)| !file.is_empty());
    splits.sort_by_key(|(file, _)| std::cmp::Reverse(file.len()));
    splits
}

/// What a sweep may take of each of its files.
#[derive(Clone, Debug)]
pub enum SweptPart {
    Definition {
        name: Name,
        /// A `!` or `?` that follows the name in the prompt, and may belong to it.
        mark: Option<char>,
    },
    Outline,
}

/// Reads `target` as a directory or a glob, a `#`, and what to take of each file.
pub fn split_sweep(target: &str) -> Option<(&str, SweptPart)> {
    let (sweep, fragment) = target.rsplit_once('#')?;
    match Part::of_fragment(fragment)? {
        Part::Outline => Some((sweep, SweptPart::Outline)),
        Part::Named(name) => {
            Some((sweep, SweptPart::Definition { name: Name::parse(&name)?, mark: None }))
        }
        Part::Lines(_) | Part::Malformed => None,
    }
}

impl SweptPart {
    pub fn set_mark(&mut self, following: Option<char>) {
        if let Self::Definition { mark, .. } = self {
            *mark = following;
        }
    }

    /// As it is written after a file's name.
    pub fn written(&self) -> String {
        match self {
            Self::Definition { name, .. } => format!("#{name}"),
            Self::Outline => "#*".into(),
        }
    }
}

impl Part {
    /// Reads what follows a `#`.
    pub fn of_fragment(fragment: &str) -> Option<Self> {
        match (Span::after_hash(fragment), fragment) {
            (Some(span), _) => Some(Self::Lines(vec![span])),
            (None, "") => None,
            (None, "*") => Some(Self::Outline),
            (None, name) => Some(Self::Named(name.into())),
        }
    }

    /// `target` less this part. A lenient spelling may have changed a heading, hence the fallback.
    pub fn file_in<'a>(&self, target: &'a str) -> &'a str {
        let own = splits(target).into_iter().find(|(_, part)| part == self);
        own.map(|(file, _)| file).or(before_any_part(target)).unwrap_or(target)
    }
}

impl Span {
    fn line(line: u64) -> Self {
        Self::Range { first: line, last: line }
    }

    /// `10`, `10-20`, `L10-L20`, `10-` or `-200`.
    fn after_colon(text: &str) -> Option<Self> {
        match text.strip_prefix('-') {
            Some(count) => number(count).map(Self::Tail),
            None => Self::range(text, |end| number(end.strip_prefix('L').unwrap_or(end))),
        }
    }

    /// GitHub's `L10`, `L10-L20` and `L10C5-L20C9`, and GitLab's `L10-20`.
    fn after_hash(text: &str) -> Option<Self> {
        Self::range(text.strip_prefix('L')?, |end| {
            let end = end.strip_prefix('L').unwrap_or(end);
            let (line, column) = end.split_once('C').unwrap_or((end, "1"));
            number(column).and(number(line))
        })
    }

    fn range(text: &str, end: impl Fn(&str) -> Option<u64>) -> Option<Self> {
        match text.split_once('-') {
            None => end(text).map(Self::line),
            Some((first, "")) => Some(Self::Range { first: end(first)?, last: u64::MAX }),
            Some((first, last)) => Some(Self::Range { first: end(first)?, last: end(last)? }),
        }
    }
}

/// A number too large to hold is past the end of any file.
fn number(digits: &str) -> Option<u64> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u64::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_range() {
        let range = |first, last| Span::Range { first, last };
        for (spellings, span) in [
            (
                &[":10-20", ":L10-20", ":L10-L20", "#L10-L20", "#L10-20", "#L10C2-L20C9"][..],
                range(10, 20),
            ),
            (&[":10", "#L10", ":10:5"], range(10, 10)),
            (&[":10-", ":10-999999999999999999999"], range(10, u64::MAX)),
            (&[":-200"], Span::Tail(200)),
        ] {
            for spelling in spellings {
                let target = format!("f{spelling}");
                let own = splits(&target).into_iter().find(|(file, _)| *file == "f");
                assert_eq!(own, Some(("f", Part::Lines(vec![span]))), "{spelling}");
            }
        }
    }

    #[test]
    fn the_longest_file_name_comes_first() {
        let files = |target| splits(target).into_iter().map(|(file, _)| file).collect::<Vec<_>>();
        assert_eq!(files("f:10:5"), ["f:10", "f"]);
        assert_eq!(files("C#/a.md#License"), ["C#/a.md", "C"]);
        assert_eq!(files("t.py::A::b[x:y]"), ["t.py::A", "t.py"]);
        for target in ["f", "f:", "f#", "f:-", "f:1,", "f:+1", ":1", "#a"] {
            assert_eq!(files(target), [""; 0], "{target}");
        }
    }
}
