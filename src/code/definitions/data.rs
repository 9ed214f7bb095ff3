//! What the grammars of JSON, YAML and TOML need: texts without the common extensions that they do
//! not know, and the way each format spells a key.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::ParseError;

/// YAML's scanner counts lines in 16 bits, and loses its place when they run out.
pub(super) const MAX_YAML_LINES: usize = 32_000;
/// YAML's scanner saves four bytes for each open level in 1,024 bytes, and overruns them when they
/// are full. A column can open two levels: a mapping, and a list under one of its keys.
const MAX_YAML_COLUMNS: usize = 120;

/// JSON without commas before closing brackets, and without the `+` of an exponent.
pub(super) fn json(text: &str) -> Result<Cow<'_, str>, ParseError> {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut comma) = (0, None);
    while let Some(&byte) = bytes.get(at) {
        let rest = &text.as_bytes()[at..];
        if let Some(length) = comment_length(rest) {
            at += length;
            continue;
        }
        match (byte, comma) {
            (b']' | b'}', Some(comma)) => bytes[comma] = b' ',
            (b'+', _) => bytes[at] = b'0',
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            comma = Some(at).filter(|_| byte == b',');
        }
        at += if byte == b'"' { string_length(rest) } else { 1 };
    }
    // The last member of a piece may also have a comma, with no bracket after it.
    if let Some(comma) = comma {
        bytes[comma] = b' ';
    }
    Ok(String::from_utf8(bytes).map_or(Cow::Borrowed(text), Cow::Owned))
}

fn comment_length(json: &[u8]) -> Option<usize> {
    let end = match json {
        [b'/', b'/', ..] => "\n",
        [b'/', b'*', ..] => "*/",
        _ => return None,
    };
    let found = memchr::memmem::find(&json[2..], end.as_bytes());
    Some(found.map_or(json.len(), |at| 2 + at + end.len()))
}

/// The length of the string that `text` starts with, quotes included. It ends with its line.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'\n') {
        if byte == text[0] {
            return at + 1;
        }
        at += if byte == b'\\' && text[0] == b'"' { 2 } else { 1 };
    }
    at.min(text.len())
}

/// YAML without the tags of templates, as Helm, Jinja and ERB write them.
pub(super) fn yaml(text: &str) -> Result<Cow<'_, str>, ParseError> {
    let mut columns = BTreeSet::new();
    let mut plain = String::with_capacity(text.len());
    // To the scanner, a lone CR ends a line too.
    for line in text.split_inclusive(['\n', '\r']) {
        let start = plain.len();
        push_without_tags(line, &mut plain);
        add_opening_columns(&plain[start..], &mut columns);
        if columns.len() > MAX_YAML_COLUMNS {
            return Err(ParseError::TooComplex);
        }
    }
    Ok(Cow::Owned(plain))
}

pub(super) fn is_only_tags(line: &str) -> bool {
    let code = line.trim();
    ["{{", "{%", "<%"].iter().any(|opener| code.starts_with(opener))
        && ["}}", "%}", "%>"].iter().any(|closer| code.ends_with(closer))
        && !code.contains("}}: ")
}

/// A line of nothing but tags becomes blank, and a tag within a line becomes a plain word.
fn push_without_tags(line: &str, plain: &mut String) {
    if is_only_tags(line) {
        plain.push_str(&line[line.trim_end().len()..]);
        return;
    }
    let mut rest = line;
    while let Some((before, tag)) = rest.split_once("{{")
        && let Some((_, after)) = tag.split_once("}}")
    {
        plain.extend([before, "_"]);
        rest = after;
    }
    plain.push_str(rest);
}

/// Adds the columns at which `line` may open a mapping or a list.
fn add_opening_columns(line: &str, columns: &mut BTreeSet<usize>) {
    let mut rest = line.trim_start_matches([' ', '\t', '\u{feff}']);
    while let Some(after) = rest.strip_prefix(['-', '?', ':'])
        && (after.is_empty() || after.starts_with([' ', '\t', '\r', '\n']))
    {
        columns.insert(line.len() - rest.len());
        rest = after.trim_start_matches([' ', '\t']);
    }
    if rest.contains(':') {
        columns.insert(line.len() - rest.len());
    }
}

/// TOML with each inline table as a list of tables of one key, which adds nothing to any path.
/// Since TOML 1.1 an inline table may span lines and end in a comma, as a list always could.
pub(super) fn toml(text: &str) -> Result<Cow<'_, str>, ParseError> {
    #[derive(PartialEq)]
    enum Open {
        List,
        Table,
        Member,
    }
    let (mut plain, mut open) = (String::with_capacity(text.len()), Vec::new());
    // Space and comments wait here, so that a member's brace can close before them.
    let (mut rest, mut space) = (text, String::new());
    while let Some(token) = toml_token(rest) {
        rest = &rest[token.len()..];
        if token.starts_with([' ', '\t', '\r', '\n', '#']) {
            space.push_str(token);
            continue;
        }
        if matches!(token, "," | "}") && open.pop_if(|last| *last == Open::Member).is_some() {
            plain.push('}');
        }
        plain.extend(space.drain(..));
        if !matches!(token, "," | "}") && open.last() == Some(&Open::Table) {
            open.push(Open::Member);
            plain.push('{');
        }
        match token {
            "[" => open.push(Open::List),
            "{" => open.push(Open::Table),
            "]" | "}" => drop(open.pop()),
            _ => {}
        }
        plain.push_str(match token {
            "{" => "[",
            "}" => "]",
            _ => token,
        });
    }
    Ok(Cow::Owned(plain + &space))
}

/// The string, the comment or else the character that `toml` starts with.
fn toml_token(toml: &str) -> Option<&str> {
    let length = match *toml.as_bytes() {
        [quote @ (b'"' | b'\''), b, c, ..] if quote == b && quote == c => {
            long_string_length(toml.as_bytes())
        }
        [b'"' | b'\'', ..] => string_length(toml.as_bytes()),
        [b'#', ..] => toml.find('\n').unwrap_or(toml.len()),
        _ => toml.chars().next()?.len_utf8(),
    };
    toml.get(..length)
}

/// The length of the string in three quotes that `toml` starts with. Its text may end in quotes too.
fn long_string_length(toml: &[u8]) -> usize {
    let (quotes, mut at) = (&toml[..3], 3);
    while at < toml.len() {
        if toml[at..].starts_with(quotes) {
            return at + toml[at..].iter().take_while(|&&byte| byte == toml[0]).count();
        }
        at += if toml[at] == b'\\' && toml[0] == b'"' { 2 } else { 1 };
    }
    toml.len()
}

/// The one name that a key of JSON or YAML spells.
pub(super) fn plain_key(spelling: &str) -> Vec<String> {
    vec![unquoted(spelling.trim())]
}

/// The names in TOML's `a.b."c.d"`.
pub(super) fn dotted_key(spelling: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut rest = spelling.trim();
    while !rest.is_empty() {
        let length = if rest.starts_with(['"', '\'']) {
            string_length(rest.as_bytes())
        } else {
            rest.find('.').unwrap_or(rest.len())
        };
        let Some((name, after)) = rest.split_at_checked(length) else { break };
        names.push(unquoted(name.trim()));
        rest = after.trim_start_matches([' ', '\t', '.']);
    }
    names
}

fn unquoted(key: &str) -> String {
    let inside = |quote| key.strip_prefix(quote)?.strip_suffix(quote);
    match (inside('"'), inside('\'')) {
        (Some(name), _) if name.contains('\\') => {
            serde_json::from_str(key).unwrap_or_else(|_| name.to_owned())
        }
        (Some(name), _) | (_, Some(name)) => name.to_owned(),
        (None, None) => key.to_owned(),
    }
}
