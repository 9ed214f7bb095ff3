//! Python.

use std::borrow::Cow;
use std::collections::BTreeSet;

use tree_sitter::Node;

use super::definition::Kind::{Field, Function, Type, Value};
use super::naming::{Naming, Visibility};
use super::syntax::Condition::{NamedBy, Spells};
use super::syntax::{PLAIN, Rule, Syntax};

pub(super) const PYTHON: Syntax = Syntax {
    name: "Python",
    extensions: "py pyi pyw",
    interpreters: "python pypy uv",
    naming: &NAMING,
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
    fixture_file: "conftest.py",
    ..PLAIN
};

const NAMING: Naming = Naming {
    family: "Python",
    comments: "#",
    visibility: Visibility::File,
    has_implicit_self: false,
    variables: "parameters lambda_parameters default_parameter typed_parameter \
        typed_default_parameter assignment for_statement for_in_clause as_pattern_target \
        global_statement",
    imports: "import_statement import_from_statement",
    import_words: "import from",
    index_files: "__init__",
    standard_library: "abc argparse ast asyncio base64 collections concurrent contextlib copy csv \
        dataclasses datetime decimal email enum functools hashlib html http importlib inspect io \
        itertools json logging math multiprocessing operator os pathlib pickle queue random re \
        shutil socket sqlite3 ssl string struct subprocess sys tempfile threading time types \
        typing unittest urllib uuid warnings weakref xml",
    ..Naming::PLAIN
};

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
