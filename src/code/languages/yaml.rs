//! YAML, also as a template.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::definition::Kind::Type;
use super::naming::Naming;
use super::syntax::{PLAIN, Rule, Syntax};
use super::text::{is_only_tags, plain_key};

pub(super) const YAML: Syntax = Syntax {
    name: "YAML",
    extensions: "yaml yml cff",
    file_names: ".clang-format .clang-tidy",
    naming: &Naming { comments: "#", ..Naming::PLAIN },
    grammar: |_| tree_sitter_yaml::LANGUAGE.into(),
    max_lines: MAX_YAML_LINES,
    key_names: Some(plain_key),
    prepare: without_tags,
    rules: &[Rule::new(Type, "block_mapping_pair flow_pair").named("key")],
    ..PLAIN
};

/// YAML's scanner counts lines in 16 bits, and loses its place when they run out.
const MAX_YAML_LINES: usize = 32_000;
/// YAML's scanner saves four bytes for each open level in 1,024 bytes, and overruns them when they
/// are full. A column can open two levels: a mapping, and a list under one of its keys.
const MAX_YAML_COLUMNS: usize = 120;

/// YAML without the tags of templates, as Helm, Jinja and ERB write them.
fn without_tags(text: &str) -> Option<Cow<'_, str>> {
    let mut columns = BTreeSet::new();
    let mut plain = String::with_capacity(text.len());
    // To the scanner, a lone CR ends a line too.
    for line in text.split_inclusive(['\n', '\r']) {
        let start = plain.len();
        push_without_tags(line, &mut plain);
        add_opening_columns(&plain[start..], &mut columns);
        if columns.len() > MAX_YAML_COLUMNS {
            return None;
        }
    }
    Some(Cow::Owned(plain))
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
