//! A form is a way to write a place within a line. Each has a suffix after the path, such as
//! `:10` or ` on line 10`, so a line is searched for suffixes and each path is read backward.

use super::path::{self, Written};
use super::{At, MAX_PATH_BYTES, Place, reports, served, split_number};

/// What a compiler's message starts with, as opposed to a line that a search quotes.
const SEVERITIES: [&str; 4] = [" error", " fatal error", " warning", " note"];
/// The ends of host names. Some are extensions too, so the number must also look like a port.
const DOMAINS: &str = "ai app cloud cn co com de dev edu example fr gov internal invalid io jp \
    lan local localdomain localhost net org svc test uk us xyz";

/// Calls `visit` with each place in `line`, in order.
pub fn each_place(line: &str, mut visit: impl FnMut(Place)) {
    if is_source_excerpt(line) {
        return;
    }
    let failed_test = reports::in_maven_summary(line);
    if !failed_test.is_empty() {
        failed_test.into_iter().for_each(visit);
    } else if let Some((properties, message)) = reports::split_annotation(line) {
        reports::in_properties(properties).into_iter().for_each(&mut visit);
        each_suffixed(message, visit);
    } else {
        let mut has_place = false;
        each_suffixed(line, |place| {
            has_place = true;
            visit(place);
        });
        if !has_place {
            reports::in_properties(line).into_iter().for_each(visit);
        }
    }
}

fn each_suffixed(line: &str, mut visit: impl FnMut(Place)) {
    // No path reaches back past the last suffix, which keeps a long line linear.
    let mut floor = 0;
    let mut closing_line = closing_position(line);
    for at in memchr::memchr3_iter(b':', b'(', b' ', line.as_bytes()) {
        if at < floor {
            continue;
        }
        let (before, after) = (&line[floor..at], &line[at..]);
        if let Some(rest) = after_url(before, after) {
            floor = line.len() - rest.len();
            let address = line[at..floor].strip_prefix("://");
            address.and_then(|it| served::place(before, it)).into_iter().for_each(&mut visit);
        } else if let Some(suffix) = Suffix::read(after, closing_line) {
            let starts_line = floor == 0;
            floor = line.len() - suffix.rest.len();
            let Some(written) = suffix.path(before, starts_line) else { continue };
            let is_hit = starts_line && suffix.is_of_hit(&written, before);
            if let Some(place) = written.into_place(suffix.at) {
                visit(place);
                closing_line = None;
                if is_hit {
                    return;
                }
            }
        }
    }
}

/// `12 | code`, under a compiler's message.
fn is_source_excerpt(line: &str) -> bool {
    split_number(line.trim_start()).is_some_and(|(_, rest)| rest.starts_with(" | "))
}

/// The line of the `(10:5)` that ends a message of Prettier's or Babel's.
fn closing_position(line: &str) -> Option<u64> {
    let line = line.trim_end().trim_end_matches(':');
    let (_, position) = line.strip_suffix(')')?.rsplit_once(" (")?;
    line_and_column(position).filter(|(_, rest)| rest.is_empty()).map(|(line, _)| line)
}

/// What follows the URL whose scheme ends `before`, unless it is a file's.
fn after_url<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let is_url = after.starts_with("://") && !before.ends_with("file");
    let is_built_in = after.starts_with(":internal/") && before.ends_with("node");
    if !is_url && !is_built_in {
        return None;
    }
    Some(after.trim_start_matches(|c: char| !c.is_whitespace() && !"\"'<>".contains(c)))
}

struct Suffix<'a> {
    form: Form,
    at: At,
    /// The rest of the line.
    rest: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// `f:10`, `f:10:5`, `f:[10,5]`, `f: (10, 5)` and `f:line 10`.
    Colon,
    /// `f(10,5)` and `f(10):`.
    Parentheses,
    /// `"f", line 10`, `f on line 10` and `f: line 10`.
    Words,
    /// `f 10:5`, `f (10:5)` and `f: message (10:5)`.
    Position,
    /// `f::Class::test`.
    Test,
}

impl<'a> Suffix<'a> {
    /// `closing_line` is that of a position at the end of the line which no path has claimed.
    fn read(text: &'a str, closing_line: Option<u64>) -> Option<Self> {
        if let Some(name) = text.strip_prefix("::") {
            let (name, rest) = name.split_at(test_name_length(name)?);
            return Some(Self { form: Form::Test, at: At::Name(name.to_owned()), rest });
        }
        let (form, (line, rest)) =
            if let Some(line) = closing_line.filter(|_| text.starts_with(": ")) {
                (Form::Position, (line, &text[1..]))
            } else if let Some(text) = text.strip_prefix(':') {
                (Form::Colon, after_colon(text)?)
            } else if let Some(text) = text.strip_prefix('(') {
                (Form::Parentheses, in_parentheses(text)?)
            } else if let Some(text) = text.strip_prefix(" line ") {
                (Form::Words, split_number(text)?)
            } else {
                (Form::Position, line_and_column(text.strip_prefix(" (").unwrap_or(&text[1..]))?)
            };
        Some(Self { form, at: At::Line(line), rest })
    }

    /// The path that ends `before`, if it is one that this form is written with.
    fn path(&self, before: &'a str, starts_line: bool) -> Option<Written<'a>> {
        let before = match self.form {
            Form::Words => before.trim_end_matches(" on").trim_end_matches([',', ':']),
            _ => before,
        };
        if let Some(quoted) = Written::quoted(before).filter(|_| self.form == Form::Words) {
            return Some(quoted).filter(|path| before.contains("File ") || path.has_extension());
        }
        let is_delimited = self.rest.starts_with(':') || self.form == Form::Test;
        let written = Written::ending(before, starts_line && is_delimited)?;
        let fits = match self.form {
            Form::Colon => written.is_plain() || self.may_follow_any_name(written.word),
            // `point.scale(10,5)` is a call.
            Form::Parentheses => written.is_plain() || (is_delimited && written.has_extension()),
            Form::Words => written.has_extension(),
            Form::Position => written.is_plain(),
            Form::Test => written.word.ends_with(".py"),
        };
        if fits { Some(written) } else { None }
    }

    /// Rules out times, addresses, ports and versions.
    fn may_follow_any_name(&self, word: &str) -> bool {
        let name = path::file_name(word);
        let ending = name.rsplit('.').next().unwrap_or(name);
        let is_time_or_address = ending.ends_with(|c: char| c.is_ascii_digit())
            && (name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
                || name == word && name == ending);
        let is_port = matches!(self.at, At::Line(22 | 80 | 443 | 1000..=65535));
        let is_bare = name == word && !self.rest.starts_with(':');
        let is_host = is_port && (is_bare || DOMAINS.split(' ').any(|domain| domain == ending));
        let is_version =
            self.rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_numeric));
        !is_time_or_address && !is_host && !is_version
    }

    /// Whether the line is `path:10:` and then a line of that file.
    fn is_of_hit(&self, written: &Written<'_>, before: &str) -> bool {
        let Some(text) = self.rest.strip_prefix(':').filter(|_| self.form == Form::Colon) else {
            return false;
        };
        if written.word == before {
            return !SEVERITIES.iter().any(|severity| text.starts_with(severity));
        }
        // Words before the path may be a log's, and then one space leads to its message.
        let is_message = text.starts_with(' ') && !text.starts_with("  ");
        written.with_spaces == Some(before) && written.has_extension() && !is_message
    }
}

fn after_colon(text: &str) -> Option<(u64, &str)> {
    if let Some(text) = text.strip_prefix('[') {
        let (line, rest) = split_number(text)?;
        return Some((line, after_column(rest, ',').strip_prefix(']')?));
    }
    if let Some(text) = text.strip_prefix(" (") {
        let (line, rest) = split_number(text)?;
        return Some((line, split_number(rest.strip_prefix(", ")?)?.1.strip_prefix(')')?));
    }
    let (line, rest) = split_number(text.strip_prefix("line ").unwrap_or(text))?;
    // A hash, or a number with its unit.
    if rest.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    Some((line, after_column(rest, ':')))
}

/// The line of `10:5`, and what follows the column. `10:05` and `10:30:00` are times.
fn line_and_column(text: &str) -> Option<(u64, &str)> {
    let (line, after_line) = split_number(text)?;
    let rest = after_column(after_line, ':');
    let column = after_line[..after_line.len() - rest.len()].strip_prefix(':')?;
    let is_padded = text.starts_with('0') || (column.len() > 1 && column.starts_with('0'));
    let is_ended = rest.is_empty() || rest.starts_with([' ', ')', '-']);
    if is_ended && !is_padded { Some((line, rest)) } else { None }
}

fn in_parentheses(text: &str) -> Option<(u64, &str)> {
    let (line, after_line) = split_number(text)?;
    // C# may give the line and column of the end too.
    let rest = (0..3).fold(after_line, |rest, _| after_column(rest, ',')).strip_prefix(')')?;
    if after_line.starts_with(',') || rest.starts_with(':') { Some((line, rest)) } else { None }
}

fn after_column(text: &str, separator: char) -> &str {
    let column =
        text.strip_prefix(separator).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    column.map_or(text, |column| column.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// The length of the `Class::test[case]` that `text` starts with. A case may hold anything.
fn test_name_length(text: &str) -> Option<usize> {
    if !text.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        return None;
    }
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == ':');
    let name = text[..text.len() - rest.len()].trim_end_matches(':').len();
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().skip(name).take(MAX_PATH_BYTES) {
        match byte {
            b'[' => depth += 1,
            _ if depth == 0 => break,
            b']' if depth == 1 => return Some(at + 1),
            b']' => depth -= 1,
            // The next test's name.
            b':' if text[at..].starts_with("::") => break,
            _ => {}
        }
    }
    Some(name)
}
