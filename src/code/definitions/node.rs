//! What one node of a syntax tree says about itself: its names, its body and its signature.

use tree_sitter::Node;

use super::Kind;
use super::language::{Condition, Rule, Syntax, has};
use super::name::{MAX_NAME_BYTES, is_word_char, leading_word, words};
use crate::base::lines::Lines;

/// Kinds of node that are a body, in grammars that have no field for it.
const BODIES: &str = "function_body class_body enum_class_body block accessor_list \
    arrow_expression_clause computed_property";
/// How deep a name is looked for, in nodes, and how long a head may be, in bytes.
const MAX_DESCENT: usize = 32;
const MAX_HEAD_BYTES: usize = 4096;
const MAX_OWNERS: usize = 8;

/// A name as a definition spells it.
pub(super) struct Named {
    pub name: String,
    pub owners: Vec<String>,
    pub line: u64,
}

pub(super) fn lines(node: Node) -> Lines {
    let (start, end) = (node.start_position(), node.end_position());
    let takes_newline = end.column == 0 && end.row > start.row;
    Lines { first: start.row as u64 + 1, last: end.row as u64 + u64::from(!takes_newline) }
}

pub(super) fn spelling<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.start_byte()..node.end_byte().min(text.len())).unwrap_or_default()
}

/// The names that `node` defines by `rule`: none if the rule does not fit.
pub(super) fn names(syntax: &Syntax, rule: &Rule, node: Node, text: &str) -> Vec<Named> {
    let mut found = Vec::new();
    for holder in follow(node, rule.name) {
        if matches!(rule.condition, Condition::Destructures) {
            if holder.kind().ends_with("_pattern") && !is_import(node, text) {
                add_bound_names(holder, text, 0, &mut found);
            }
            continue;
        }
        let (name, is_function) = innermost(holder);
        let head = text.get(node.start_byte()..name.end_byte()).unwrap_or_default();
        let says = words(if head.len() <= MAX_HEAD_BYTES { head } else { "" });
        let fits = match rule.condition {
            Condition::Always => true,
            Condition::HasBody => node.child_by_field_name("body").is_some(),
            Condition::NamedBy(kind) => holder.kind() == kind,
            Condition::Says(list) => { says }.any(|word| has(list, word)),
            Condition::Holds(kinds) => value(node).is_some_and(|value| has(kinds, value.kind())),
            Condition::Wraps(kinds) => value(node).is_some_and(|value| wraps(value, kinds)),
            Condition::Destructures => false,
            Condition::IsVariable => name.kind().ends_with("identifier") && !is_import(node, text),
            Condition::DeclaresFunction => is_function,
        };
        if !fits || name.kind().ends_with("_pattern") {
            continue;
        }
        let mut path = Vec::new();
        let owner = rule.owner.and_then(|owner| follow(node, owner).pop());
        if let Some(owner) = owner.filter(|owner| owner.end_byte() <= name.start_byte()) {
            path = segments(spelling(innermost(owner).0, text));
        }
        let mut own = match (syntax.key_names, spelling(name, text)) {
            (Some(key_names), key) if key.len() <= MAX_NAME_BYTES => key_names(key),
            (_, name) => segments(name),
        };
        let Some(last) = own.pop() else { continue };
        path.extend(own);
        path.drain(..path.len().saturating_sub(MAX_OWNERS));
        found.push(Named { name: last, owners: path, line: lines(name).first });
    }
    found
}

/// Adds the names that a JavaScript pattern binds: `a`, `c` and `d` in `{ a = 1, b: [c], ...d }`.
fn add_bound_names(pattern: Node, text: &str, depth: usize, found: &mut Vec<Named>) {
    let inner = match pattern.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => {
            let name = segments(spelling(pattern, text)).pop();
            let line = lines(pattern).first;
            return found.extend(name.map(|name| Named { name, owners: Vec::new(), line }));
        }
        _ if depth == MAX_DESCENT => return,
        "pair_pattern" => follow(pattern, "value"),
        "assignment_pattern" | "object_assignment_pattern" => follow(pattern, "left"),
        _ => pattern.named_children(&mut pattern.walk()).collect(),
    };
    for pattern in inner {
        add_bound_names(pattern, text, depth + 1, found);
    }
}

/// Whether `call` is given one of `kinds`, directly or through calls as its first argument.
fn wraps(mut call: Node, kinds: &str) -> bool {
    for _ in 0..MAX_DESCENT {
        let Some(list) = call.child_by_field_name("arguments") else { break };
        if list.named_children(&mut list.walk()).any(|argument| has(kinds, argument.kind())) {
            return true;
        }
        let Some(first) = list.named_child(0) else { break };
        call = first;
    }
    false
}

fn is_import(node: Node, text: &str) -> bool {
    let value = node.child_by_field_name("value");
    value.is_some_and(|value| spelling(value, text).starts_with("require("))
}

fn value(node: Node) -> Option<Node> {
    node.child_by_field_name("value").or_else(|| node.child_by_field_name("right"))
}

/// The nodes at the end of one of a rule's paths.
fn follow<'t>(node: Node<'t>, path: &str) -> Vec<Node<'t>> {
    let mut reached = vec![node];
    let mut cursor = node.walk();
    for step in path.split_terminator('/') {
        let (step, most) = step.strip_suffix('*').map_or((step, 1), |step| (step, usize::MAX));
        for from in std::mem::take(&mut reached) {
            let before = reached.len();
            let in_field = from.children_by_field_name(step, &mut cursor);
            reached.extend(in_field.filter(|child| child.kind() != ",").take(most));
            if reached.len() == before {
                reached
                    .extend(from.children(&mut cursor).filter(|it| it.kind() == step).take(most));
            }
        }
    }
    reached
}

/// The name within a declarator or a type, and whether parameters apply directly to it.
fn innermost(mut node: Node) -> (Node, bool) {
    let mut is_function = false;
    for _ in 0..MAX_DESCENT {
        let inner = match node.kind() {
            "parenthesized_declarator" | "reference_declarator" => {
                node.named_children(&mut node.walk()).last()
            }
            "attributed_declarator" => node.named_child(0),
            "reference_type" | "pointer_type" | "generic_type" => node.child_by_field_name("type"),
            "operator_cast" => return (node, true),
            kind if kind.ends_with("_declarator") => node.child_by_field_name("declarator"),
            _ => None,
        };
        let Some(inner) = inner else { break };
        if !matches!(node.kind(), "parenthesized_declarator" | "attributed_declarator") {
            is_function = node.kind() == "function_declarator";
        }
        node = inner;
    }
    (node, is_function)
}

/// Splits `a::B<T>::c` or `A.prototype.b` into plain names.
fn segments(spelling: &str) -> Vec<String> {
    if spelling.len() > MAX_NAME_BYTES {
        return Vec::new();
    }
    let mut plain = String::new();
    let mut depth = 0_usize;
    for (at, c) in spelling.char_indices() {
        if plain.rsplit(':').next() == Some("operator") && !is_word_char(c) {
            plain.push_str(spelling[at..].trim_end());
            break;
        }
        match c {
            '<' | '[' if depth > 0 || plain.ends_with(is_word_char) => depth += 1,
            '>' | ']' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(c),
            _ => {}
        }
    }
    let mut found = Vec::new();
    for segment in plain.split(['.', ':', '\\']).map(str::trim) {
        let bare = segment.trim_matches(['"', '\'', '`', '#', '*', '[', ']']);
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
    let last = match (kind, line_before_body(holder)) {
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
            parts.iter().find(|it| !it.is_extra() && !has(syntax.attributes, it.kind()))
        {
            return lines(*code).first;
        }
    }
    lines(node).first
}

/// Where the head of a definition ends, if a body follows it. Ruby's empty body is just `end`.
fn line_before_body(node: Node) -> Option<u64> {
    let body = node.child_by_field_name("body");
    let mut line = None;
    for child in node.children(&mut node.walk()).filter(|child| !child.is_extra()) {
        let ends_head =
            has(BODIES, child.kind()) || has("end field_initializer_list", child.kind());
        if Some(child) == body || ends_head {
            return line;
        }
        line = Some(lines(child).last);
    }
    None
}

/// The string that opens the body of `node`.
pub(super) fn docstring(node: Node) -> Option<Node> {
    let statement = node.child_by_field_name("body")?.named_child(0)?;
    let string =
        if statement.kind() == "expression_statement" { statement.child(0)? } else { statement };
    Some(string).filter(|string| string.kind() == "string")?.named_child(1)
}

/// The first line of a comment that has words in it. Tags such as `<summary>` are not words.
pub(super) fn summary(comment: Node, text: &str) -> Option<u64> {
    let at = spelling(comment, text).lines().position(|line| {
        let line =
            line.trim_start_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '<' | '@'));
        let is_tag = line.starts_with('@') && !has("brief deprecated", leading_word(&line[1..]));
        let mut outside_tags =
            line.split('<').map(|part| part.split_once('>').map_or(part, |it| it.1));
        !is_tag && outside_tags.any(|part| part.contains(char::is_alphabetic))
    })?;
    Some(lines(comment).first + at as u64)
}
