//! The pieces of one line of a configuration file, in whichever language.

use std::ops::Range;

use super::values;

const MAX_NAME_BYTES: usize = 128;
/// The longer quotes come first. An escaped quote belongs to JSON inside a string.
const QUOTES: [&str; 5] = ["\"\"\"", "'''", "\\\"", "\"", "'"];

/// A line less its margin, and less the spaces at its end.
pub struct ConfigLine<'t> {
    pub text: &'t str,
    /// Where `text` starts in the whole text.
    pub offset: usize,
    /// The width of the margin: a diff's signs, the indent and a list's dash.
    pub indent: usize,
    /// Whether the margin has a dash.
    pub starts_item: bool,
}

impl<'t> ConfigLine<'t> {
    pub fn new(text: &'t str, line: Range<usize>) -> Self {
        let content = text[line.clone()].trim_start_matches([' ', '\t', '+', '-']);
        let indent = line.len() - content.len();
        let starts_item = text[line.start..line.start + indent].contains('-');
        Self { text: content.trim_end(), offset: line.start + indent, indent, starts_item }
    }
}

pub struct Key<'t> {
    pub name: &'t str,
    pub starts_line: bool,
}

impl<'t> Key<'t> {
    pub fn before(line: &'t str, separator: usize) -> Option<Self> {
        let spaced = line[..separator].trim_end();
        let end = without_last_quote(spaced).unwrap_or(spaced);
        let length = end.bytes().rev().take(MAX_NAME_BYTES).take_while(|&b| is_in_name(b)).count();
        let (lead, name) = end.split_at(end.len() - length);
        let is_quoted = end.len() < spaced.len();
        let lead = if is_quoted { without_last_quote(lead)? } else { lead };
        let starts_line = matches!(lead, "" | "\u{feff}" | "export " | "declare -x ");
        // `arn:aws:secretsmanager:secret:name` is no chain of settings.
        let is_joint = line[separator..].starts_with(':') && !line[separator..].starts_with(": ");
        if name.is_empty() || (is_joint && !is_quoted && !starts_line) {
            return None;
        }
        Some(Self { name, starts_line: starts_line && !is_quoted })
    }
}

fn without_last_quote(text: &str) -> Option<&str> {
    QUOTES.iter().find_map(|quote| text.strip_suffix(quote))
}

pub fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The name that a `value` starts with.
pub fn first_name(value: &str) -> &str {
    let rest = value.trim_start().trim_start_matches(['"', '\'']);
    &rest[..rest.bytes().take(MAX_NAME_BYTES).take_while(|&byte| is_in_name(byte)).count()]
}

pub struct Value {
    /// Where the value stands in its line, without its quotes.
    pub range: Range<usize>,
    pub quote: Option<&'static str>,
}

impl Value {
    pub fn after(line: &str, separator: usize, key: &Key) -> Self {
        let length = if key.starts_line { length_to_comment } else { inner_length };
        Self::at(line, separator + 1, length)
    }

    /// The value at `start` that has the rest of `line` to itself.
    pub fn whole(line: &str, start: usize) -> Self {
        Self::at(line, start, length_to_comment)
    }

    /// The item at `start`, and what follows it. A key, a map or a sentence is no item.
    pub fn item(line: &str, start: usize, is_in_brackets: bool) -> Option<(Self, &str)> {
        let is_end = |c: char| c.is_whitespace() || (is_in_brackets && ",[]{}".contains(c));
        let item = Self::at(line, start, |rest| rest.find(is_end).unwrap_or(rest.len()));
        let text = &line[item.range.clone()];
        let rest = &line[item.range.end..];
        let rest = rest.strip_prefix(item.quote.unwrap_or("")).unwrap_or(rest).trim_start();
        let is_structure = text.is_empty() || text.starts_with('{') || text.ends_with(':');
        let is_whole = is_blank(rest) || rest.starts_with([',', ']', '}']);
        if is_whole && (item.quote.is_some() || !is_structure) { Some((item, rest)) } else { None }
    }

    /// The name and the value in the `name value` at `start`. A `;` ends a directive of nginx.
    pub fn after_space(line: &str, start: usize) -> Option<(&str, Self)> {
        let (name, rest) = line[start..].split_once([' ', '\t'])?;
        if !name.bytes().all(is_in_name) || rest.trim_start().starts_with([':', '=']) {
            return None;
        }
        let value = Self::whole(line, start + name.len());
        if line[value.range.clone()].ends_with(';') { None } else { Some((name, value)) }
    }

    fn at(line: &str, start: usize, bare_length: impl Fn(&str) -> usize) -> Self {
        let rest = without_anchor(line[start..].trim_start());
        let quote = QUOTES.into_iter().find(|quote| rest.starts_with(quote));
        let start = line.len() - rest.len() + quote.map_or(0, str::len);
        let length = match quote {
            Some(quote) => quoted_length(&line[start..], quote),
            None => bare_length(rest),
        };
        Self { range: start..start + length, quote }
    }
}

/// Whether the `rest` of a line holds a comment at most.
pub fn is_blank(rest: &str) -> bool {
    let rest = rest.trim_start();
    rest.is_empty() || rest == "#" || rest.starts_with("# ") || rest.starts_with("// ")
}

/// In YAML, `&name` or `!!str` may stand before a value.
fn without_anchor(value: &str) -> &str {
    let Some(marked) = value.strip_prefix('&').or(value.strip_prefix("!!")) else { return value };
    let name = marked.bytes().take_while(|&byte| is_in_name(byte)).count();
    marked[name..].strip_prefix(' ').map_or(value, str::trim_start)
}

/// How much of `rest` comes before the closing `quote`.
fn quoted_length(rest: &str, quote: &str) -> usize {
    let (bytes, mut at) = (rest.as_bytes(), 0);
    while at < bytes.len() {
        match &bytes[at..] {
            [b'\\', ..] if quote.starts_with('"') => at += 2,
            [b'\'', b'\'', ..] if quote == "'" => at += 2,
            closing if closing.starts_with(quote.as_bytes()) => return at,
            _ => at += 1,
        }
    }
    rest.len()
}

fn length_to_comment(rest: &str) -> usize {
    let comment = [" #", "\t#", " ;", " //"].iter().filter_map(|opening| rest.find(opening)).min();
    rest[..comment.unwrap_or(rest.len())].trim_end().len()
}

/// The length of a bare value that shares its line with more: a list, a map or a string. One
/// that opens a list or a map is left to be read as settings.
fn inner_length(rest: &str) -> usize {
    if rest.starts_with(['{', '[']) {
        return 0;
    }
    let mut end = rest.len();
    for (at, c) in rest.char_indices() {
        let starts_next = matches!(c, ';' | '&' | ',') && starts_a_setting(&rest[at + 1..]);
        if starts_next || c <= ' ' || matches!(c, '"' | '\'' | '`' | '\\') {
            end = at;
            break;
        }
    }
    let value = rest[..end].trim_end_matches([',', ';']);
    let is_bracketed = value.contains(['{', '[', '(']);
    if is_bracketed { value.len() } else { value.trim_end_matches(['}', ']', ')']).len() }
}

fn starts_a_setting(text: &str) -> bool {
    let name =
        text.bytes().take(MAX_NAME_BYTES).take_while(|&b| is_in_name(b) || b == b' ').count();
    name > 0 && text[name..].starts_with(['=', ':'])
}

/// The part of a value that may be a credential: all of it, unless it is `Bearer X` or
/// `${NAME:-X}`.
pub fn literal_within(line: &str, value: Range<usize>) -> Range<usize> {
    let text = &line[value.clone()];
    for scheme in ["Bearer ", "Basic ", "Token ", "token "] {
        if text.strip_prefix(scheme).is_some_and(values::is_generated) {
            return value.start + scheme.len()..value.end;
        }
    }
    let variable = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    match variable.and_then(|variable| variable.split_once(':')) {
        Some((name, default))
            if name != "env" && !default.starts_with('?') && !default.contains(':') =>
        {
            let default = default.strip_prefix(['-', '=']).unwrap_or(default);
            value.end - 1 - default.len()..value.end - 1
        }
        _ => value,
    }
}
