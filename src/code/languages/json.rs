//! JSON, with comments.

use std::borrow::Cow;

use super::definition::Kind::Type;
use super::syntax::{PLAIN, Rule, Syntax};
use super::text::{plain_key, string_length};

pub(super) const JSON: Syntax = Syntax {
    name: "JSON",
    extensions: "json jsonc webmanifest geojson",
    file_names: ".babelrc .eslintrc .swcrc Pipfile.lock composer.lock flake.lock",
    grammar: |_| tree_sitter_json::LANGUAGE.into(),
    key_names: Some(plain_key),
    prepare: without_extensions,
    rules: &[Rule::new(Type, "pair").named("key")],
    ..PLAIN
};

/// JSON without commas before closing brackets, and without the `+` of an exponent.
fn without_extensions(text: &str) -> Option<Cow<'_, str>> {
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
    Some(String::from_utf8(bytes).map_or(Cow::Borrowed(text), Cow::Owned))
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
