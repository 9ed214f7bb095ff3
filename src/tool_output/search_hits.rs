//! The lines of a file that `grep`, `git grep` or `rg` quote under the file's name: `f:text`,
//! `f:10:text` and `f-9-text`, or `10:text` and `9-text` below a line that is only the path. A log
//! may put any prefix before them.
//!
//! Much else has those forms, so the caller says which names are files that it cares about. One
//! pass collects those names. A second, which most texts never need, finds their lines: a line of
//! context comes before the hit that tells where its path ends.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::paths::MAX_PATH_BYTES;
use super::{diff, log_prefix};

/// A path may hold a date or two before the `-9-` that ends it.
const MAX_CONTEXT_READINGS: usize = 8;

/// How sure it is, from the text alone, that a name is a file's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Likelihood {
    /// The file need not exist.
    Sure,
    /// The name could be a file's, but so could that of `.key:hover` in a style sheet.
    Plausible,
    /// The name is a bare word, or has spaces or punctuation, as the start of most lines has.
    Remote,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Hit<'a, T> {
    /// As the search wrote it.
    pub path: &'a str,
    /// What the caller said of the file.
    pub about: T,
    /// The file's own text, without a line end.
    pub text: Range<usize>,
    /// Whether the hit before is in the same file, and only a `--` lies between them, if anything.
    pub continues: bool,
}

/// The lines that `text`, which has no colour, quotes of each file that `ask` says something of.
pub fn find<T: Copy>(
    text: &str,
    ask: impl FnMut(&str, Likelihood) -> Option<T>,
) -> Vec<Hit<'_, T>> {
    let files = wanted_files(text, ask);
    let mut hits: Vec<Hit<T>> = Vec::new();
    if files.is_empty() {
        return hits;
    }
    let (mut heading, mut last_path) = (None::<Heading>, None);
    for line in lines(text) {
        if line.text == "--" || heading.is_some_and(|it| it.own_text(&line) == Some("--")) {
            continue;
        }
        if let Some(path) = line.starts().find(|start| files.contains_key(start)) {
            (heading, last_path) = (Some(Heading::of(&line, path)), None);
            continue;
        }
        let under_heading = heading.and_then(|heading| heading.quote(&line));
        heading = heading.filter(|_| under_heading.is_some());
        let mut readings = line.starts().flat_map(readings);
        let quote = under_heading.or_else(|| readings.find_map(|it| quote(it, &files)));
        if let Some((path, quoted)) = quote {
            let (text, continues) = (line.end - quoted.len()..line.end, last_path == Some(path));
            hits.push(Hit { path, about: files[path].about, text, continues });
        }
        last_path = quote.map(|(path, _)| path);
    }
    hits
}

/// The path that a search means by `written`: out of git's quotes, and with slashes.
pub fn path_of(written: &str) -> Cow<'_, str> {
    match (written.contains('\\'), written.starts_with('"')) {
        (false, _) => written.into(),
        (true, true) => diff::unquoted(written).into(),
        (true, false) => written.replace('\\', "/").into(),
    }
}

struct WantedFile<T> {
    about: T,
    /// Only then may its context be `f-text`, which is also how the name of another file may start.
    has_unnumbered_hit: bool,
}

type WantedFiles<'a, T> = HashMap<&'a str, WantedFile<T>>;

fn wanted_files<T>(
    text: &str,
    mut ask: impl FnMut(&str, Likelihood) -> Option<T>,
) -> WantedFiles<'_, T> {
    let mut files = WantedFiles::new();
    if memchr::memchr2(b':', b'-', text.as_bytes()).is_none() {
        return files;
    }
    let mut consider = |path, evidence| {
        if let Some(likelihood) = likelihood(path, evidence)
            && let Some(about) = ask(path, likelihood)
        {
            let file = files.entry(path).or_insert(WantedFile { about, has_unnumbered_hit: false });
            file.has_unnumbered_hit |= matches!(evidence, Evidence::Colon | Evidence::Assignment);
        }
    };
    // Below a heading, a hit has a separator too.
    let mut is_below_separated = true;
    for line in lines(text) {
        let is_separated = std::mem::replace(&mut is_below_separated, has_separator(line.below));
        if !is_separated && !is_below_separated {
            continue;
        }
        for start in line.starts() {
            if is_below_separated
                && !start.contains(':')
                && Heading::of(&line, start).is_above(line.below)
            {
                consider(start, Evidence::LineNumber);
            }
            for reading in readings(start) {
                let (name, rest) = split_at_colon(reading);
                if let Some(evidence) = rest.and_then(Evidence::of) {
                    consider(name, evidence);
                }
                let dashes = memchr::memchr_iter(b'-', name.as_bytes());
                let ends = dashes.filter(|&at| after_number(&name[at + 1..], b"-").is_some());
                for end in ends.take(MAX_CONTEXT_READINGS) {
                    consider(&name[..end], Evidence::Context);
                }
            }
        }
    }
    files
}

/// Whether `line` has a mark that may end a hit's path or its number. Most lines of prose have none.
fn has_separator(line: &str) -> bool {
    let bytes = line.as_bytes();
    memchr::memchr3_iter(b':', b'-', b'=', bytes).any(|at| match (&bytes[..at], &bytes[at..]) {
        ([.., b'0'..=b'9'], _) | (_, [b':', b' ', b' ' | b'\t', ..]) => true,
        (_, [b':', next, ..]) => *next != b' ',
        _ => false,
    })
}

/// What follows a name and speaks for a search.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Evidence {
    LineNumber,
    /// `f:NAME=value`.
    Assignment,
    /// `f:text`.
    Colon,
    /// `f-9-text`, which may as well be `report-2024-final.pdf`.
    Context,
}

impl Evidence {
    /// `rest` follows the name's colon.
    fn of(rest: &str) -> Option<Self> {
        let quoted = after_colon(rest).filter(|quoted| !quoted.is_empty())?;
        let after_name = quoted.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        Some(if quoted.len() < rest.len() {
            Self::LineNumber
        } else if after_name.starts_with('=') {
            Self::Assignment
        } else {
            Self::Colon
        })
    }
}

/// `None` if `name` is no file's.
fn likelihood(name: &str, evidence: Evidence) -> Option<Likelihood> {
    // An indent, or a diff's sign.
    if name.is_empty() || name.len() > MAX_PATH_BYTES || name.starts_with([' ', '\t', '+', '-']) {
        return None;
    }
    let has_slash = memchr::memchr2(b'/', b'\\', name.as_bytes()).is_some();
    if !has_slash && !name.contains('.') {
        return if name.contains(' ') { None } else { Some(Likelihood::Remote) };
    }
    // Git quotes a path that is not ASCII.
    let bare = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let bare = bare.filter(|bare| bare.contains('\\')).unwrap_or(name);
    let is_plain = bare.chars().all(|c| c.is_alphanumeric() || "/\\._-+~@".contains(c));
    Some(match evidence {
        _ if !is_plain => Likelihood::Remote,
        Evidence::LineNumber | Evidence::Assignment => Likelihood::Sure,
        Evidence::Colon if has_slash => Likelihood::Sure,
        Evidence::Colon | Evidence::Context => Likelihood::Plausible,
    })
}

/// The wanted file that starts `line`, and the text that is quoted of it. The shortest path wins,
/// since a longer one would take in some of a context line's text.
fn quote<'a, T>(line: &'a str, files: &WantedFiles<'a, T>) -> Option<(&'a str, &'a str)> {
    let (name, after_name) = split_at_colon(line);
    // `git grep -p` writes `=` around the number of a function's first line.
    for end in memchr::memchr2_iter(b'-', b'=', name.as_bytes()) {
        let (path, rest) = (&line[..end], &line[end + 1..]);
        let Some(file) = files.get(path) else { continue };
        let unnumbered = Some(rest).filter(|_| file.has_unnumbered_hit);
        if let Some(quoted) = after_number(rest, b"-=").or(unnumbered) {
            return Some((path, quoted));
        }
    }
    Some((name, after_colon(after_name.filter(|_| files.contains_key(name))?)?))
}

/// The file's text in what follows `f:`. `None` if that is about the file: a compiler's message, a
/// place, a frame of a stack trace, a test's name or a Makefile's rule.
fn after_colon(rest: &str) -> Option<&str> {
    let (text, is_remark) = match after_number(rest, b":") {
        Some(text) => {
            let is_ruby_frame = text.starts_with("in `") || text.starts_with("in '");
            (text, is_ruby_frame || is_message(after_number(text, b":").unwrap_or(text)))
        }
        None => {
            let is_rule = rest.is_empty() || rest.trim_start().starts_with("## ");
            (rest, is_rule || rest.starts_with(':') || is_message(rest))
        }
    };
    if is_remark || is_place(text) { None } else { Some(text) }
}

/// Whether `text` is the last number of a place, or a range, with what is said of it.
fn is_place(text: &str) -> bool {
    let last = after_number(text, b"-").unwrap_or(text);
    let rest = last.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < last.len()
        && rest.trim_start_matches([',', '.', '?', ')']).chars().next().is_none_or(|c| c == ' ')
}

/// A message has one space before it, where an indented line of a file has more.
fn is_message(text: &str) -> bool {
    text.strip_prefix(' ').is_some_and(|rest| !rest.starts_with([' ', '\t']))
}

/// What follows a number and one of `separators` at the start of `text`.
fn after_number<'a>(text: &'a str, separators: &[u8]) -> Option<&'a str> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let is_numbered = digits > 0 && separators.contains(text.as_bytes().get(digits)?);
    if is_numbered { Some(&text[digits + 1..]) } else { None }
}

/// What precedes the first colon, within the length of a path, and what follows the colon.
fn split_at_colon(line: &str) -> (&str, Option<&str>) {
    let start = &line[..line.floor_char_boundary(MAX_PATH_BYTES)];
    match memchr::memchr(b':', start.as_bytes()) {
        Some(colon) => (&line[..colon], Some(&line[colon + 1..])),
        None => (start, None),
    }
}

/// Where a path may start: at the start of `line`, or after the revision of `git grep` or a drive.
fn readings(line: &str) -> impl Iterator<Item = &str> {
    let is_end = |byte: &u8| matches!(byte, b':' | b' ' | b'\t');
    let first_end = line.as_bytes().iter().take(MAX_PATH_BYTES).position(is_end);
    let after_revision = first_end.and_then(|end| line[end..].strip_prefix(':'));
    [line].into_iter().chain(after_revision.filter(|rest| !rest.starts_with("//")))
}

/// A line that is only a path.
#[derive(Clone, Copy)]
struct Heading<'a> {
    path: &'a str,
    /// Whether it has a known prefix. If not, `10:12:34 text` below it is a line and a column.
    is_stamped: bool,
    /// What else stands before the path.
    prefix: &'a str,
}

impl<'a> Heading<'a> {
    /// `path` ends `line`.
    fn of(line: &OutputLine<'a>, path: &'a str) -> Self {
        let prefix = &line.text[..line.text.len() - path.len()];
        Self { path, is_stamped: line.text.len() < line.written.len(), prefix }
    }

    fn is_above(self, text: &str) -> bool {
        log_prefix::after_like(text, self.prefix)
            .is_some_and(|it| after_number(it, b":-=").is_some())
    }

    fn own_text(self, line: &OutputLine<'a>) -> Option<&'a str> {
        log_prefix::after_like(if self.is_stamped { line.text } else { line.written }, self.prefix)
    }

    fn quote(self, line: &OutputLine<'a>) -> Option<(&'a str, &'a str)> {
        Some((self.path, after_number(self.own_text(line)?, b":-=")?))
    }
}

struct OutputLine<'a> {
    /// The line without its end.
    written: &'a str,
    /// The same without a known prefix.
    text: &'a str,
    /// Where both end in the whole text.
    end: usize,
    /// The `text` of its neighbours.
    above: &'a str,
    below: &'a str,
}

impl<'a> OutputLine<'a> {
    /// Its text, then each end of that which may follow another prefix and start with a path.
    fn starts(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = self.text;
        let ends = log_prefix::possible_ends(text, [self.above, self.below]);
        let starts_with_path = |rest: &&str| {
            let start = &rest[..rest.floor_char_boundary(MAX_PATH_BYTES)];
            start
                .bytes()
                .take_while(|&byte| byte != b' ')
                .any(|byte| matches!(byte, b'.' | b'/' | b'\\'))
        };
        [text].into_iter().chain(ends.map(move |end| &text[end..]).filter(starts_with_path))
    }
}

fn lines(text: &str) -> impl Iterator<Item = OutputLine<'_>> {
    let (mut start, mut above) = (0, "");
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    let lines = ends.map(move |newline| {
        let written = text[start..newline].trim_end_matches('\r');
        let end = start + written.len();
        start = newline + 1;
        (written, log_prefix::strip(written), end)
    });
    let mut lines = lines.peekable();
    std::iter::from_fn(move || {
        let (written, text, end) = lines.next()?;
        let below = lines.peek().map_or("", |line| line.1);
        Some(OutputLine { written, text, end, above: std::mem::replace(&mut above, text), below })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text that is quoted of `.env`, which exists, and of `private/`, which does not.
    fn quoted(text: &str) -> Vec<&str> {
        let hits = find(text, |path, likelihood| {
            let is_private = path.contains("private") && likelihood == Likelihood::Sure;
            (path == ".env" || is_private).then_some(())
        });
        hits.into_iter().map(|hit| &text[hit.text]).collect()
    }

    #[test]
    fn every_form_of_a_hit() {
        for (text, expected) in [
            (".env:A=1\n.env-B=2\na.py:x", &["A=1", "B=2"][..]),
            (".env:3:A=1\n.env:4:5:B\n.env:5:  C\n.env:\tD", &["A=1", "5:B", "  C", "\tD"]),
            (".env-2- A\n--\n.env=7=B", &[" A", "B"]),
            ("private/a-2-b:80:80\nprivate/a:3:c", &["b:80:80", "c"]),
            ("HEAD~1:private/a:3:b\nC:\\private\\a:3:c", &["b", "c"]),
            ("\"private/\\303\\251\":3:a", &["a"]),
            (".env\n9-A\n10: B\n--\n12:C\n\na.py\n3:x", &["A", " B", "C"]),
            ("a.py\n3:x\nprivate/a\n4:A\nb.py\n5:y", &["A"]),
        ] {
            assert_eq!(quoted(text), expected, "{text}");
            assert_eq!(quoted(&text.replace('\n', "\r\n")), expected, "{text}");
            let others = ["[INFO] ", "remote: ", "May 01 10:00:00 host ci[1]: ", "db  | "];
            for prefix in log_prefix::SAMPLES.into_iter().chain(others) {
                let stamped = String::from_iter(
                    ["start"].into_iter().chain(text.lines()).map(|it| format!("{prefix}{it}\n")),
                );
                assert_eq!(quoted(&stamped), expected, "{stamped}");
            }
        }
    }

    #[test]
    fn what_is_said_about_a_file_is_no_hit() {
        let text = ".env:1: message\n.env:1:2: message\n.env:\n.env: .env.example\n.env:  ## Help\n\
            private/a.py::test_b FAILED\nprivate/a.rb:3:in `b'\nprivate/a.ts:3:5 - error TS1\n\
            private/a:3\nprivate/a:3:5\nprivate/a:3 is wrong\nprivate/a:3-9, why?\nsee private/a:3:b\n  private/a:3:b\nprivate/a-2024-b.pdf\n.env\nb.py\n.env-a.js:3:b";
        assert_eq!(quoted(&format!(".env:9:A\n{text}")), ["A"]);
    }
}
