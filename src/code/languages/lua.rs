//! Lua. A table serves as a module or a class, so `function Cart:add()` is a member of `Cart`.

use tree_sitter::Node;

use super::definition::Kind::{Closure, Field, Function, Value};
use super::naming::Naming;
use super::node;
use super::syntax::Condition::{Holds, NamedBy, Passes, Spells};
use super::syntax::{PLAIN, Rule, Syntax};
use super::text::leading_word;

pub(super) const LUA: Syntax = Syntax {
    name: "Lua",
    extensions: "lua",
    interpreters: "lua luajit resty",
    naming: &NAMING,
    grammar: |_| tree_sitter_lua::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "function_declaration"),
        Rule::new(Closure, "assignment_statement").found_by(assigned).when(Passes(holds_function)),
        Rule::new(Closure, "field").when(Holds("function_definition")),
        Rule::new(Value, "assignment_statement").found_by(assigned),
        Rule::new(Value, "variable_declaration").named("variable_list/name*"),
        Rule::new(Field, "field").when(NamedBy("identifier")),
        Rule::new(Field, "assignment_statement")
            .named("variable_list/name/field")
            .when(Spells("variable_list/name/table", "self"))
            .even_in_functions(),
    ],
    closures: "function_definition",
    blocks: "for_statement while_statement repeat_statement",
    bodies: "end",
    keywords: "function local",
    is_defining_line: |line| line.starts_with(|c: char| c.is_alphabetic() || c == '_'),
    test_endings: "_spec",
    ..PLAIN
};

const NAMING: Naming = Naming {
    family: "Lua",
    comments: "--",
    has_implicit_self: false,
    variables: "parameters for_generic_clause for_numeric_clause variable_declaration",
    imports: "variable_declaration function_call",
    import_words: "require",
    index_files: "init",
    ..Naming::PLAIN
};

/// The `a` and `M.b` of `a, M.b, c[i] = …`, unless that is an import.
fn assigned<'t>(assignment: Node<'t>, text: &str) -> Vec<Node<'t>> {
    if value(assignment).is_some_and(|it| leading_word(node::spelling(it, text)) == "require") {
        return Vec::new();
    }
    let mut names = node::follow(assignment, "variable_list/name*");
    names.retain(|name| name.kind() != "bracket_index_expression");
    names
}

fn holds_function(assignment: Node, _: &str) -> bool {
    value(assignment).is_some_and(|value| value.kind() == "function_definition")
}

fn value(assignment: Node) -> Option<Node> {
    node::follow(assignment, "expression_list/value").pop()
}
