//! A component is a Vue, Svelte or Astro file: markup with scripts in it. Its code is its text with
//! spaces for the markup, so every line and byte stays in its place.

use std::borrow::Cow;
use std::ops::Range;

use super::javascript::TYPESCRIPT;
use super::syntax::Syntax;
use crate::base::words::is_among;

pub(super) const COMPONENT: Syntax = Syntax {
    name: "Vue or Svelte",
    extensions: "vue svelte",
    interpreters: "",
    grammar,
    code: scripts,
    is_component: true,
    ..TYPESCRIPT
};

pub(super) const ASTRO: Syntax = Syntax {
    name: "Astro",
    extensions: "astro",
    interpreters: "",
    code: astro,
    is_component: true,
    ..TYPESCRIPT
};

const FENCE: &str = "---";
/// What the `type` of a script may end in. Any other type marks data or a template.
const CODE_TYPES: &str = "module javascript typescript ts babel jsx";

struct Script<'a> {
    /// What stands between `<script` and `>`.
    attributes: &'a str,
    code: Range<usize>,
}

/// The code of a Vue or Svelte file.
fn scripts(text: &str) -> Cow<'_, str> {
    only(text, script_elements(text, 0).into_iter().map(|script| script.code))
}

/// The code of an Astro file: its front matter, and its scripts.
fn astro(text: &str) -> Cow<'_, str> {
    let front = front_matter(text).unwrap_or(0..0);
    let scripts = script_elements(text, front.end).into_iter().map(|script| script.code);
    only(text, [front].into_iter().chain(scripts))
}

/// The one grammar that reads all the scripts of a Vue or Svelte file.
fn grammar(text: &str) -> tree_sitter::Language {
    let scripts = script_elements(text, 0);
    let mut languages = scripts.iter().filter_map(|script| attribute(script.attributes, "lang"));
    if languages.any(|language| is_among(language, "tsx jsx")) {
        tree_sitter_typescript::LANGUAGE_TSX.into()
    } else {
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()
    }
}

/// `text` with spaces for all but its line ends and the `kept` ranges, which are in order.
fn only(text: &str, kept: impl Iterator<Item = Range<usize>>) -> Cow<'_, str> {
    let mut code = String::with_capacity(text.len());
    for range in kept.chain(std::iter::once(text.len()..text.len())) {
        for byte in text[code.len()..range.start].bytes() {
            code.push(if matches!(byte, b'\r' | b'\n') { char::from(byte) } else { ' ' });
        }
        code.push_str(&text[range]);
    }
    Cow::Owned(code)
}

fn front_matter(text: &str) -> Option<Range<usize>> {
    let rest = text.trim_start_matches('\u{feff}').trim_start().strip_prefix(FENCE)?;
    let start = text.len() - rest.len();
    let lines = rest.split_inclusive('\n').take_while(|line| line.trim() != FENCE);
    Some(start..start + lines.map(str::len).sum::<usize>())
}

/// The scripts from `at` on that are code, and are neither in a comment nor in a line of text.
fn script_elements(text: &str, mut at: usize) -> Vec<Script<'_>> {
    let end_of = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |it| from + it);
    let mut scripts = Vec::new();
    while let Some(offset) = text[at..].find('<') {
        let start = at + offset;
        at = start + 1;
        if text[at..].starts_with("!--") {
            at = end_of(at, "-->");
        } else if let Some(rest) = text[at..].strip_prefix("script")
            && rest.starts_with(|c: char| c == '>' || c.is_ascii_whitespace())
            && follows_tag_or_line_end(&text[..start])
        {
            let Some(attributes) = tag_contents(rest) else { break };
            at = text.len() - rest.len() + attributes.len() + 1;
            if attributes.ends_with('/') {
                continue;
            }
            let code = at..end_of(at, "</script");
            at = code.end;
            let subtype = attribute(attributes, "type").and_then(|it| it.rsplit('/').next());
            if subtype.is_none_or(|subtype| is_among(subtype, CODE_TYPES)) {
                scripts.push(Script { attributes, code });
            }
        }
    }
    scripts
}

fn follows_tag_or_line_end(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t', '\u{feff}']);
    before.is_empty() || before.ends_with(['\n', '>'])
}

/// `rest` up to the `>` that ends its tag. The one in `generic="T extends A<B>"` does not.
fn tag_contents(rest: &str) -> Option<&str> {
    let mut quote = None;
    for (at, byte) in rest.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return Some(&rest[..at]),
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    None
}

fn attribute<'a>(attributes: &'a str, name: &str) -> Option<&'a str> {
    let mut words = attributes.split_ascii_whitespace();
    let value = words.find_map(|word| word.strip_prefix(name)?.strip_prefix('='))?;
    Some(value.trim_matches(['"', '\'']))
}
