//! The words of a text that may be paths, wherever they stand.

use crate::base::cjk;

/// No tool writes a longer path.
pub const MAX_PATH_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PathWord<'a> {
    pub text: &'a str,
    /// Whether a line number follows it, as in `a.c:3`, `a.cs(3,5)` and `a.pl line 3`.
    pub is_place: bool,
}

/// The words of `text` that have a dot or a slash or are places, or with `takes_all` every word. A
/// backslash or a space ends a word, which leaves an ending of the path.
pub fn words(text: &str, takes_all: bool) -> impl Iterator<Item = PathWord<'_>> {
    let mut at = 0;
    let runs = std::iter::from_fn(move || {
        let rest = &text[at..];
        let sign = match takes_all {
            true => rest.find(is_in_word)?,
            false => memchr::memchr3(b'.', b'/', b':', rest.as_bytes())?,
        };
        let start = at + rest[..sign].trim_end_matches(is_in_word).len();
        let end = text.len() - rest[sign..].trim_start_matches(is_in_word).len();
        at = end.max(at + sign + 1);
        Some((start, end))
    });
    runs.flat_map(move |(start, end)| {
        let (word, is_place) = (text[start..end].trim_end_matches('.'), has_line(&text[end..]));
        let is_wanted = (takes_all || is_place || word.contains(['.', '/']))
            && (1..=MAX_PATH_BYTES).contains(&word.len())
            && !is_number(word);
        // In a string, the first letter may be that of `\n`.
        let unescaped = word.strip_prefix(['n', 't']).filter(|_| text[..start].ends_with('\\'));
        // Chinese and Japanese put no space around a path.
        let unspaced = Some(word.trim_matches(cjk::is_cjk)).filter(|it| it.len() < word.len());
        let readings = [Some(word), unescaped, unspaced].into_iter().flatten();
        readings.filter(move |_| is_wanted).map(move |text| PathWord { text, is_place })
    })
}

/// The word that `line` starts with, which may be empty.
pub fn first_word(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(is_in_word).len()]
}

/// What [`words`] gives of the end of a file's `name`: `notes.txt` of `my notes.txt`.
pub fn last_word(name: &str) -> &str {
    &name[name.trim_end_matches(|c| is_in_word(c) && c != '/').len()..]
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '/' | '.' | '_' | '-' | '~')
}

fn has_line(rest: &str) -> bool {
    match rest.as_bytes() {
        [b':' | b'(', b'0'..=b'9', ..] => true,
        [b' ', b'l', ..] | [b':' | b'"', b' ' | b',', ..] => {
            let rest = rest.trim_start_matches([':', '"', ',']);
            rest.strip_prefix(" line ").is_some_and(starts_with_digit)
        }
        _ => false,
    }
}

/// A time, a version, an address or a route such as `/users/7`, of which a log has millions.
fn is_number(word: &str) -> bool {
    word.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('/')
        || (starts_with_digit(word)
            && word.rsplit(['.', '/']).next().is_some_and(starts_with_digit))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_a_whole_word() {
        let text =
            r"10:00:00.12Z ‘é/a.c’ process.env, see .env. Makefile:3 note: x\n.npmrc 2026/a.py";
        let found = Vec::from_iter(words(text, false).map(|word| word.text));
        let expected =
            ["é/a.c", "process.env", ".env", "Makefile", "n.npmrc", ".npmrc", "2026/a.py"];
        assert_eq!(found, expected);
        assert!(words("head credentials", true).any(|word| word.text == "credentials"));
    }
}
