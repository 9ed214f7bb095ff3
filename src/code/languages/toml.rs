//! TOML.

use std::borrow::Cow;

use super::definition::Kind::Type;
use super::syntax::{PLAIN, Rule, Syntax};
use super::text::{string_length, unquoted};

const ENTRIES: &str = "table table_array_element pair";

pub(super) const TOML: Syntax = Syntax {
    name: "TOML",
    extensions: "toml",
    file_names: "Cargo.lock Pipfile poetry.lock uv.lock",
    grammar: |_| tree_sitter_toml_ng::LANGUAGE.into(),
    key_names: Some(dotted_key),
    prepare: tables_as_lists,
    rules: &[
        Rule::new(Type, ENTRIES).named("bare_key"),
        Rule::new(Type, ENTRIES).named("dotted_key"),
        Rule::new(Type, ENTRIES).named("quoted_key"),
    ],
    ..PLAIN
};

/// TOML with each inline table as a list of tables of one key, which adds nothing to any path.
/// Since TOML 1.1 an inline table may span lines and end in a comma, as a list always could.
fn tables_as_lists(text: &str) -> Option<Cow<'_, str>> {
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
        match token {
            "{" => plain.push('['),
            "}" => plain.push(']'),
            _ if token.starts_with('"') => plain.push_str(&with_old_escapes(token)),
            _ => plain.push_str(token),
        }
    }
    Some(Cow::Owned(plain + &space))
}

/// The grammar lacks the `\e` and `\x` of TOML 1.1.
fn with_old_escapes(string: &str) -> String {
    let pieces = string.split(r"\\").map(|it| it.replace(r"\e", r"\u001B").replace(r"\x", r"\u00"));
    Vec::from_iter(pieces).join(r"\\")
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

/// The names in TOML's `a.b."c.d"`.
fn dotted_key(spelling: &str) -> Vec<String> {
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
