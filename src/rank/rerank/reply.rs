//! A reply is a stranger's text. It is read leniently, and yields only indices of files that were
//! searched, and words to search for.

use std::collections::HashMap;

use crate::base::colour;
use crate::base::file_name::file_name;
use crate::base::lines::Lines;
use crate::code::names::Project;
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
        // The request's own `@`s are escaped, and so a model may repeat them. JSON escapes line ends.
        let text = colour::strip(text).replace("\\@", "@").replace("\\n", "\n");
        let answer = text.rsplit("</think>").next().unwrap_or_default();
        let (mut reply, mut paths) = (Self::default(), Paths::new(files));
        for line in answer.lines() {
            let (places, words) = split_off_words(line);
            for pick in picks_on(places, &mut paths) {
                if reply.picks.len() < MAX_PICKS && !reply.picks.contains(&pick) {
                    reply.picks.push(pick);
                }
            }
            if let Some(words) = words {
                let words =
                    words.split([' ', ',', '\t']).filter(|it| it.contains(char::is_alphabetic));
                reply.words = Vec::from_iter(words.take(MAX_WORDS)).join(" ");
            }
        }
        reply
    }
}

/// What stands before a label such as `words:` or `**Keywords**:`, and what follows it.
fn split_off_words(line: &str) -> (&str, Option<&str>) {
    for (colon, _) in line.match_indices(':') {
        let label = line[..colon].trim_end_matches(['*', '"', '`']);
        let before = label.trim_end_matches(char::is_alphabetic);
        let is_label =
            ["words", "keywords"].map(|it| label[before.len()..].eq_ignore_ascii_case(it));
        if is_label.contains(&true) && !before.ends_with(['/', '.', '#']) {
            return (before, Some(&line[colon + 1..]));
        }
    }
    (line, None)
}

/// Each path on `line`, at the places that follow it there.
fn picks_on(line: &str, paths: &mut Paths) -> Vec<Pick> {
    // A path may hold spaces, so the start of the line is tried before its words.
    let item = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-*.) \t".contains(c));
    let first = item.split([':', '#']).next().unwrap_or_default();
    let start = if paths.find(first).is_some() { first.len() } else { 0 };
    let is_divider = |c: char| c.is_whitespace() || "`\"'*,;<>|{}:#".contains(c);
    let rest = item[start..].split("](").flat_map(|it| it.split(is_divider));
    let (mut picks, mut end, mut expects_line) = (Vec::<Pick>::new(), 0, false);
    for token in [&item[..start]].into_iter().chain(rest).filter(|it| !it.is_empty()) {
        let offset = token.as_ptr().addr() - item.as_ptr().addr();
        let is_joined = matches!(&item[end..offset], ":" | "#" | "::");
        let is_listed = &item[end..offset] == ",";
        end = offset + token.len();
        let token = token.trim_start_matches(['(', '[']).trim_end_matches([')', ']', '.']);
        if let Some(file) = paths.find(token).filter(|_| !is_joined || token.contains('/')) {
            picks.push(Pick { file, at: At::Anywhere });
        } else if let Some(last) = picks.last() {
            let digits = token.trim_start_matches('L').split(|c: char| !c.is_ascii_digit()).next();
            let name = token.split('(').next().and_then(|it| it.rsplit('.').next());
            let at = match digits.and_then(|it| it.parse().ok()) {
                Some(line) if is_joined || is_listed || expects_line => Some(At::Line(line)),
                None if is_joined && last.at == At::Anywhere => name.map(|it| At::Name(it.into())),
                _ => None,
            };
            // What follows a line and a colon is a column.
            let is_column =
                is_joined && matches!(last.at, At::Line(_)) && is_number(&item[..offset - 1]);
            if let Some(at) = at.filter(|_| !is_column) {
                let file = last.file;
                picks.pop_if(|it| !matches!(it.at, At::Line(_)));
                picks.push(Pick { file, at });
            }
        }
        expects_line = token.eq_ignore_ascii_case("line") || token.eq_ignore_ascii_case("lines");
    }
    picks
}

/// Whether the last field of `text` is a number.
fn is_number(text: &str) -> bool {
    text.rsplit([':', ' ']).next().is_some_and(|it| it.parse::<u64>().is_ok())
}

/// Finds the searched files by what a reply calls them.
struct Paths<'a> {
    files: &'a [File<'a>],
    by_name: HashMap<&'a str, Vec<usize>>,
    known: HashMap<String, Option<usize>>,
}

impl<'a> Paths<'a> {
    fn new(files: &'a [File<'a>]) -> Self {
        let mut by_name = HashMap::<&str, Vec<usize>>::new();
        for (index, file) in files.iter().enumerate() {
            by_name.entry(file_name(file.path)).or_default().push(index);
        }
        Self { files, by_name, known: HashMap::new() }
    }

    /// The file at `path`, or else the only one whose path ends so. An agent may write a whole path.
    fn find(&mut self, path: &str) -> Option<usize> {
        let path = path.trim_start_matches(['\u{feff}', '@']).trim_start_matches("./");
        let (files, named) = (self.files, self.by_name.get(file_name(path))?.iter().copied());
        let ends_in =
            |long: &str, short| long.strip_suffix(short).is_some_and(|it| it.ends_with('/'));
        *self.known.entry(path.to_owned()).or_insert_with(|| {
            if path.starts_with('/') && !path.starts_with("//") {
                let within = named.filter(|&file| ends_in(path, files[file].path));
                return within.max_by_key(|&file| files[file].path.len());
            }
            let exact = named.clone().find(|&file| files[file].path == path);
            // A word such as `build` is prose, whatever a script deep in the tree is called.
            let mut ending =
                named.filter(|&file| path.contains(['.', '/']) && ends_in(files[file].path, path));
            exact.or_else(|| ending.next().filter(|_| ending.next().is_none()))
        })
    }
}

impl Pick {
    /// The passages of the definition that is picked. A bare path picks the one that matches best.
    pub fn lines_in(&self, file: &ScoredFile, project: &Project) -> Lines {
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
        let mut lines = file.segments.lines_of(&unit.unwrap_or(at..at + 1));
        // Passages go by indentation, so a string or a heredoc at the margin ends a function early.
        let part = file.segments.around(passages[at].part).next().filter(|it| !it.has_members);
        if let (Some(part), Some(source)) = (part, project.source(self.file))
            && let Some(function) = source.function_at(part.line)
            && lines.contains(function.name_line())
        {
            lines.last = lines.last.max(function.lines.last);
        }
        lines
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
            ("<think>\nlib/a.py? No.\n</think>\nz.go:3:14", "src/z.go Line(3)"),
            ("\u{feff}\x1b[32m@src/z.go:3\x1b[0m handles 404", "src/z.go Line(3)"),
            ("[f](src/z.go#L3), lib/a.py (line 4)", "src/z.go Line(3), lib/a.py Line(4)"),
            ("z.go:3,9–12", "src/z.go Line(3), src/z.go Line(9)"),
            ("z.go: A:3 b:9", "src/z.go Line(3), src/z.go Line(9)"),
            ("/home/me/shop/src/a.py:2\nKeywords: b", "src/a.py Line(2), b"),
            (r#"[{"path": "z.go", "line": 3}], "words": b"#, "src/z.go Line(3), b"),
            (r#"{"result":"z.go:3\nlib/a.py:4"}"#, "src/z.go Line(3), lib/a.py Line(4)"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    #[test]
    fn what_is_no_searched_file_is_no_pick() {
        assert_eq!(read("a.py:1 ../src/a.py /etc/a.py .env https://x/src/a.py build it"), "");
    }
}
