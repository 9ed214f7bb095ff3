//! Python.

use std::borrow::Cow;
use std::collections::BTreeSet;

use tree_sitter::Node;

use super::definition::Kind::{Field, Function, Type, Value};
use super::syntax::Condition::{NamedBy, Spells};
use super::syntax::{PLAIN, Rule, Syntax};
use crate::code::dialect::{Dialect, Quote, Visibility};

pub(super) const PYTHON: Syntax = Syntax {
    name: "Python",
    extensions: "py pyi pyw",
    interpreters: "python pypy uv",
    dialect: &Dialect::PYTHON,
    grammar: |_| tree_sitter_python::LANGUAGE.into(),
    prepare: refuse_deep_indents,
    rules: &[
        Rule::new(Function, "function_definition"),
        Rule::new(Type, "class_definition"),
        Rule::new(Type, "type_alias_statement").named("left"),
        Rule::new(Value, "assignment").named("left").when(NamedBy("identifier")),
        Rule::new(Value, "assignment").named("pattern_list/identifier*"),
        Rule::new(Field, "assignment")
            .named("left/attribute")
            .when(Spells("left/object", "self"))
            .even_in_functions(),
    ],
    attributes: "decorator",
    wrappers: "decorated_definition",
    blocks: "for_statement while_statement",
    keywords: "def class type",
    docstring,
    has_innermost_frame_last: true,
    generated_endings: "_pb2.py _pb2_grpc.py",
    ..PLAIN
};

impl Dialect {
    pub const PYTHON: Self = Self {
        name: "Python",
        line_comments: &["#"],
        has_block_comments: false,
        quotes: &[
            Quote::block(Quote::TRIPLE).opened_by("f\"\"\"").with("{"),
            Quote::block(Quote::TRIPLE),
            Quote::block("'''"),
            Quote::line("\"").opened_by("f\"").with("{"),
            Quote::line("'").opened_by("f'").with("{"),
            Quote::line("\""),
            Quote::line("'"),
        ],
        name_signs: b"",
        visibility: Visibility::File,
        has_implicit_self: false,
        has_properties: true,
        mixin_keywords: &[],
    };
}

/// The string that opens the body of `node`.
fn docstring<'t>(node: Node<'t>, _: &str) -> Option<Node<'t>> {
    let statement = node.child_by_field_name("body")?.named_child(0)?;
    let string =
        if statement.kind() == "expression_statement" { statement.child(0)? } else { statement };
    Some(string).filter(|string| string.kind() == "string")?.named_child(1)
}

/// Each open level of indentation takes two bytes, and open strings up to 257.
const MAX_INDENT_WIDTHS: usize = 380;

/// The scanner saves its state in 1,024 bytes, and aborts the process by miscounting at that limit.
/// No real code comes near it.
fn refuse_deep_indents(text: &str) -> Option<Cow<'_, str>> {
    let mut widths = BTreeSet::new();
    let mut width = 0;
    for line in text.lines() {
        let code = line.trim_start_matches([' ', '\t', '\r', '\x0c']);
        for blank in line.bytes().take(line.len() - code.len()) {
            width = match blank {
                b' ' => width + 1,
                b'\t' => width + 8,
                _ => 0,
            };
        }
        // Indentation carries on past a backslash.
        if code != "\\" {
            widths.insert(std::mem::take(&mut width));
        }
    }
    if widths.len() > MAX_INDENT_WIDTHS {
        return None;
    }
    Some(Cow::Borrowed(text))
}
