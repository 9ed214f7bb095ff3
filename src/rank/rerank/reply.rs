//! A reply is a stranger's text. It is read leniently, and yields only indices of files that were
//! searched, and words to search for.

use std::collections::HashMap;

use crate::base::file_name::file_name;
use crate::base::lines::Lines;
use crate::code::role::File;
use crate::rank::model::Feature;
use crate::rank::passages::scored::ScoredFile;

/// A reply that names more than this is not choosing.
const MAX_PICKS: usize = 16;
const MAX_WORDS: usize = 12;

#[derive(Debug, Default, PartialEq)]
pub struct Reply {
    /// The best first.
    pub picks: Vec<Pick>,
    pub words: String,
}

#[derive(Debug, PartialEq)]
pub struct Pick {
    pub file: usize,
    at: At,
}

#[derive(Debug, PartialEq)]
enum At {
    Line(u64),
    Name(String),
    Anywhere,
}

impl Reply {
    pub fn read(text: &str, files: &[File]) -> Self {
        let mut by_name = HashMap::<&str, Vec<usize>>::new();
        for (index, file) in files.iter().enumerate() {
            by_name.entry(file_name(file.path)).or_default().push(index);
        }
        let (mut reply, mut known) = (Self::default(), HashMap::new());
        // The request's own `@`s are escaped, and so a model may repeat them.
        let text = text.replace("\\@", "@");
        for line in text.lines() {
            if let Some((label, words)) = line.split_once(':')
                && label.trim_matches(|c: char| !c.is_alphabetic()).eq_ignore_ascii_case("words")
            {
                let words =
                    words.split([' ', ',', '\t']).filter(|it| it.contains(char::is_alphabetic));
                reply.words = Vec::from_iter(words.take(MAX_WORDS)).join(" ");
                continue;
            }
            // A path may hold spaces, so the whole line is tried before its words.
            let item =
                line.trim_start_matches(|c: char| c.is_ascii_digit() || "-*.) \t".contains(c));
            let words = line.split(|c: char| c.is_whitespace() || "`\"'*,;<>|".contains(c));
            for token in [item].into_iter().chain(words) {
                let (path, at) = split_place(token);
                let file = *known.entry(path).or_insert_with(|| find(path, files, &by_name));
                let pick = file.map(|file| Pick { file, at });
                if reply.picks.len() < MAX_PICKS
                    && pick.as_ref().is_some_and(|it| !reply.picks.contains(it))
                {
                    reply.picks.extend(pick);
                }
            }
        }
        reply
    }
}

/// `path:12`, `path#L12`, `path#name`, `path:name`, `path: name:12` or a bare `path`.
fn split_place(token: &str) -> (&str, At) {
    let token = token.trim_start_matches(['(', '[']).trim_end_matches([')', ']', '.', ':', ' ']);
    let Some((path, part)) = token.split_once([':', '#']) else { return (token, At::Anywhere) };
    let mut fields =
        part.split([':', '#', '-', ' ', '(', '`', '*', ',']).filter(|it| !it.is_empty()).take(2);
    let line = fields.clone().find_map(|it| it.trim_start_matches('L').parse().ok());
    let name = fields.next().and_then(|it| it.rsplit('.').next()).map(|it| At::Name(it.to_owned()));
    (path, line.map(At::Line).or(name).unwrap_or(At::Anywhere))
}

/// The file at `path`, or else the only one whose path ends so.
fn find(path: &str, files: &[File], by_name: &HashMap<&str, Vec<usize>>) -> Option<usize> {
    let path = path.strip_prefix("./").unwrap_or(path);
    let named = by_name.get(file_name(path))?.iter().copied();
    let ends_so =
        |&file: &usize| files[file].path.strip_suffix(path).is_some_and(|it| it.ends_with('/'));
    let exact = named.clone().find(|&file| files[file].path == path);
    // A word such as `build` is prose, whatever a script deep in the tree is called.
    let mut ending = named.filter(|_| path.contains(['.', '/'])).filter(ends_so);
    exact.or_else(|| ending.next().filter(|_| ending.next().is_none()))
}

impl Pick {
    /// The passages of the definition that is picked. A bare path picks the one that matches best.
    pub fn lines_in(&self, file: &ScoredFile) -> Lines {
        let passages = &file.segments.passages;
        let picked = match &self.at {
            At::Line(line) => passages.iter().position(|it| it.lines.contains(*line)),
            At::Name(name) => passages.iter().position(|it| file.name_of(it) == Some(name)),
            At::Anywhere => None,
        };
        let words = |at: &usize| file.features[*at][Feature::Words];
        let best = || (0..passages.len()).rev().max_by(|a, b| words(a).total_cmp(&words(b)));
        let Some(at) = picked.or_else(best) else { return Lines::one(1) };
        let unit = file.segments.units(u64::MAX).into_iter().find(|unit| unit.contains(&at));
        file.segments.lines_of(&unit.unwrap_or(at..at + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let paths =
            ["src/a.py", "lib/a.py", "src/b c.rs", "web/@x/[id].ts", "tools/build", "src/z.go"];
        let reply = Reply::read(text, &paths.map(|path| File { path, marked: None }));
        let picks = reply.picks.iter().map(|pick| format!("{} {:?}", paths[pick.file], pick.at));
        Vec::from_iter(picks.chain(Some(reply.words).filter(|it| !it.is_empty()))).join(", ")
    }

    #[test]
    fn places_are_found_amid_prose_bullets_and_fences() {
        for (text, expected) in [
            ("src/a.py:12\nsrc/a.py:12", "src/a.py Line(12)"),
            ("I think:\n```\n1. `src/a.py#Cart.total` (the tax)\n```", "src/a.py Name(\"total\")"),
            ("- **lib/a.py:3-9**, then (./src/a.py#L4).", "lib/a.py Line(3), src/a.py Line(4)"),
            ("src/b c.rs:7\r\nweb/\\@x/[id].ts", "src/b c.rs Line(7), web/@x/[id].ts Anywhere"),
            ("see z.go.\n**Words:** `a_b`, c", "src/z.go Anywhere, `a_b` c"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    #[test]
    fn what_is_no_searched_file_is_no_pick() {
        assert_eq!(read("a.py:1 ../src/a.py /src/a.py .env https://x/src/a.py build it"), "");
    }
}
