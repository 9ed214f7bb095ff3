//! A name is a path as a header writes it: perhaps quoted as in C, behind a prefix such as `b/`,
//! or followed by a date.

use crate::tool_output::log_prefix::after_shape;

/// The name of the side where a file does not exist.
pub const NO_FILE: &str = "/dev/null";
/// Git's own prefixes: the usual two, and those of `diff.mnemonicPrefix`.
const PREFIXES: [&str; 8] = ["a", "b", "c", "i", "o", "w", "1", "2"];

/// The paths that `name` may stand for, likeliest first. The name on the `other` side shows
/// whether the first directory is a prefix, since the two prefixes differ.
pub fn paths(name: &str, other: &str, is_from_git: bool) -> Vec<String> {
    let (name, other) = (name.trim_start_matches("./"), other.trim_start_matches("./"));
    let (first, rest) = name.split_once('/').unwrap_or_default();
    let (other_first, other_rest) = other.split_once('/').unwrap_or_default();
    let is_usual = PREFIXES.contains(&first);
    let paths = match (is_usual, rest == other_rest) {
        _ if first.is_empty() || first == other_first => [name, ""],
        (true, true) if is_from_git => [rest, ""],
        (false, true) if is_from_git => [rest, name],
        (true, _) => [rest, name],
        (false, true) => [name, rest],
        (false, false) => [name, ""],
    };
    let paths = paths.into_iter().filter(|path| !path.is_empty());
    paths.map(|path| path.trim_start_matches("./").to_owned()).collect()
}

/// Whether the names on a `---` and a `+++` line are plainly those of one file.
pub fn are_a_pair(old: &str, new: &str) -> bool {
    let (old, new) = (without_date(old), without_date(new));
    let (old_name, new_name) = (old.rsplit('/').next(), new.rsplit('/').next());
    old == NO_FILE || new == NO_FILE || (old_name == new_name && old.contains(['/', '.']))
}

/// The two names after `diff --git`, where a space is no reason for quotes.
pub fn of_git_command(names: &str) -> (String, String) {
    if names.starts_with('"') || names.ends_with('"') {
        return last_two(names);
    }
    // Short of a rename, which later lines spell out, the two are equally long.
    match names.split_at_checked(names.len() / 2) {
        Some((old, new)) if new.starts_with(' ') => (old.to_owned(), new[1..].to_owned()),
        _ => last_two(names),
    }
}

/// The last two words of a command, either of which may be quoted.
pub fn last_two(command: &str) -> (String, String) {
    let (rest, new) = split_last(command);
    (unquoted(split_last(rest).1), unquoted(new))
}

fn split_last(command: &str) -> (&str, &str) {
    // A quote inside a name has a backslash before it, never a space.
    let space = match command.strip_suffix('"') {
        Some(open) => open.rfind(" \""),
        None => command.rfind(' '),
    };
    space.map_or(("", command), |space| (&command[..space], &command[space + 1..]))
}

/// The name on a `---` or `+++` line. A tab ends it, unless a terminal made spaces of the tab.
pub fn without_date(written: &str) -> String {
    let date = written.match_indices(' ').map(|(at, _)| at).find(|&at| is_date(&written[at + 1..]));
    let end = written.find('\t').or(date).unwrap_or(written.len());
    unquoted(written[..end].trim_end())
}

fn is_date(text: &str) -> bool {
    after_shape(text, "0000-00-00 00:00").is_some()
}

pub fn unquoted(written: &str) -> String {
    let Some(quoted) = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return written.to_owned();
    };
    let mut name = Vec::new();
    let mut rest = quoted.as_bytes();
    loop {
        let (byte, length) = match *rest {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') * 64 + (middle - b'0') * 8 + (low - b'0'), 4)
            }
            [b'\\', letter, ..] => (unescaped(letter), 2),
            [byte, ..] => (byte, 1),
            [] => return String::from_utf8_lossy(&name).into_owned(),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}

fn unescaped(letter: u8) -> u8 {
    match letter {
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        other => other,
    }
}
