//! The head of a definition: the names that it gives, and the lines of its signature.

use tree_sitter::Node;

use super::Kind;
use super::name::MAX_NAME_BYTES;
use crate::base::lines::Lines;
use crate::base::words::is_among;
use crate::code::languages::node::{follow, lines, spelling, spells};
use crate::code::languages::syntax::{Condition, Rule, Syntax};
use crate::code::languages::text::{is_word_char, words};

const MAX_HEAD_BYTES: usize = 4096;
/// An escape takes up to four times the bytes of its character.
const MAX_KEY_BYTES: usize = 4 * MAX_NAME_BYTES;
const MAX_OWNERS: usize = 8;

/// A name as a definition spells it.
pub(super) struct Named {
    pub name: String,
    pub owners: Vec<String>,
    pub line: u64,
}

/// The names that `node` defines by `rule`: none if the rule does not fit.
pub(super) fn names(syntax: &Syntax, rule: &Rule, node: Node, text: &str) -> Vec<Named> {
    let mut found = Vec::new();
    for name in rule.name.nodes(node, text) {
        let is_pattern = name.kind().ends_with("_pattern") && name.child_count() > 0;
        if is_pattern || !fits(rule.condition, node, name, text) {
            continue;
        }
        let mut path = Vec::new();
        let owner = rule.owner.and_then(|owner| follow(node, owner).pop());
        if let Some(owner) = owner.filter(|owner| owner.end_byte() <= name.start_byte()) {
            path = segments(spelling(owner, text));
        }
        let mut own = match (syntax.key_names, spelling(name, text)) {
            (Some(key_names), key) if key.len() <= MAX_KEY_BYTES => key_names(key),
            (_, name) => segments(name),
        };
        let Some(last) = own.pop() else { continue };
        path.extend(own);
        path.drain(..path.len().saturating_sub(MAX_OWNERS));
        found.push(Named { name: last, owners: path, line: lines(name).first });
    }
    found
}

fn fits(condition: Condition, node: Node, name: Node, text: &str) -> bool {
    match condition {
        Condition::Always => true,
        Condition::HasBody => node.child_by_field_name("body").is_some(),
        Condition::NamedBy(kind) => name.kind() == kind,
        Condition::Says(list) => {
            let head = text.get(node.start_byte()..name.end_byte()).unwrap_or_default();
            head.len() <= MAX_HEAD_BYTES && words(head).any(|word| is_among(word, list))
        }
        Condition::Spells(path, list) => spells(node, path, list, text),
        Condition::Holds(kinds) => value(node).is_some_and(|value| is_among(value.kind(), kinds)),
        Condition::Passes(test) => test(node, text),
    }
}

fn value(node: Node) -> Option<Node> {
    node.child_by_field_name("value").or_else(|| node.child_by_field_name("right"))
}

/// Splits `a::B<T>::c` or `A.prototype.b` into plain names.
fn segments(spelling: &str) -> Vec<String> {
    if spelling.len() > MAX_NAME_BYTES {
        return Vec::new();
    }
    // An operator such as `::` or `..` is one name.
    if !spelling.is_empty() && !spelling.contains(is_word_char) {
        return vec![spelling.to_owned()];
    }
    let mut plain = String::new();
    let mut depth = 0_usize;
    for (at, c) in spelling.char_indices() {
        if plain.rsplit(':').next() == Some("operator") && !is_word_char(c) {
            plain.push_str(spelling[at..].trim_end());
            break;
        }
        match c {
            '>' if spelling[..at].ends_with('-') && depth > 0 => {}
            '<' | '[' if depth > 0 || plain.ends_with(is_word_char) => depth += 1,
            '>' | ']' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(c),
            _ => {}
        }
    }
    let mut found = Vec::new();
    for segment in plain.split(['.', ':', '\\']).map(str::trim) {
        let bare = segment.trim_matches(['"', '\'', '`', '#', '@', '*', '[', ']']);
        let segment = if bare.is_empty() { segment } else { bare };
        if !segment.is_empty() && segment != "prototype" {
            found.push(segment.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
    found
}

/// The lines from the first word of a definition, after its attributes, up to its body.
pub(super) fn signature(syntax: &Syntax, kind: Kind, node: Node, name_line: u64) -> Lines {
    let first = first_code_line(syntax, node).min(name_line);
    let holder = if kind == Kind::Closure { value(node).unwrap_or(node) } else { node };
    let last = match (kind, line_before_body(syntax, holder)) {
        (Kind::Function | Kind::Closure | Kind::Type, Some(line)) => line,
        (Kind::Function | Kind::Prototype, _) => lines(node).last,
        _ => node.child_by_field_name("parameters").map_or(first, |list| lines(list).last),
    };
    Lines { first, last: last.max(first) }
}

pub(super) fn first_code_line(syntax: &Syntax, node: Node) -> u64 {
    for child in node.children(&mut node.walk()) {
        let parts = match child.kind() {
            "modifiers" => child.children(&mut child.walk()).collect(),
            _ => vec![child],
        };
        if let Some(code) =
            parts.iter().find(|it| !it.is_extra() && !is_among(it.kind(), syntax.attributes))
        {
            return lines(*code).first;
        }
    }
    lines(node).first
}

/// Where the head of a definition ends, if a body follows it.
fn line_before_body(syntax: &Syntax, node: Node) -> Option<u64> {
    let body = node.child_by_field_name("body");
    let mut line = None;
    for child in node.children(&mut node.walk()).filter(|child| !child.is_extra()) {
        if Some(child) == body || is_among(child.kind(), syntax.bodies) {
            return line;
        }
        line = Some(lines(child).last);
    }
    None
}
