//! Elixir. Its grammar knows only calls and operators, so a definition is told by what is called.

use tree_sitter::Node;

use super::definition::Kind::{Field, Function, Group, Type, Value};
use super::naming::Naming;
use super::node::{follow, spelling, spells};
use super::syntax::Condition::{Passes, Spells};
use super::syntax::{PLAIN, Rule, Syntax};

pub(super) const ELIXIR: Syntax = Syntax {
    name: "Elixir",
    extensions: "ex exs",
    interpreters: "elixir",
    naming: &NAMING,
    grammar: |_| tree_sitter_elixir::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "call").found_by(head_name).when(Spells("target", FUNCTIONS)),
        Rule::new(Type, "call").named("arguments/alias").when(Spells("target", MODULES)),
        Rule::new(Type, "call")
            .found_by(implementing_type)
            .owned_by("arguments/alias")
            .when(Spells("target", "defimpl")),
        Rule::new(Field, "call").found_by(fields).when(Spells("target", "defstruct defexception")),
        Rule::new(Group, "call").named("target").when(Spells("target", "describe test setup")),
        Rule::new(Function, "unary_operator")
            .found_by(declared_name)
            .when(Spells(ATTRIBUTE, "callback macrocallback")),
        Rule::new(Type, "unary_operator")
            .found_by(declared_name)
            .when(Spells(ATTRIBUTE, "type typep opaque")),
        Rule::new(Value, "unary_operator").named(ATTRIBUTE).when(Passes(is_constant)),
    ],
    attributes: "unary_operator",
    is_attribute: |operator, text| spells(operator, ATTRIBUTE, ABOUT_NEXT, text),
    closures: "anonymous_function",
    bodies: "do_block",
    keywords: "def defp defmacro defmacrop defguard defguardp defdelegate defn defnp defmodule \
        defprotocol defimpl defstruct defexception",
    is_defining_line: |line| line.trim_start().starts_with(['@', ':']),
    has_type_after_name: true,
    docstring,
    has_marked_names: true,
    ..PLAIN
};

const FUNCTIONS: &str = "def defp defmacro defmacrop defguard defguardp defdelegate defn defnp";
const MODULES: &str = "defmodule defprotocol";
/// The path from `@name value` to its name.
const ATTRIBUTE: &str = "operand/target";
/// The attributes that speak of the next definition, and those that speak of their module.
const ABOUT_NEXT: &str = "doc typedoc spec impl deprecated since tag";
const ABOUT_MODULE: &str = "moduledoc moduletag describetag behaviour derive enforce_keys compile \
    before_compile after_compile dialyzer external_resource on_load optional_callbacks";

const NAMING: Naming = Naming {
    family: "Elixir",
    comments: "#",
    name_signs: b"?!",
    imports: "call",
    import_words: "alias import require",
    ..Naming::PLAIN
};

/// The `add` of `def add(a) when a > 0`, `def add` or `@callback add(t) :: t`.
fn head_name<'t>(call: Node<'t>, _: &str) -> Vec<Node<'t>> {
    let mut head = follow(call, "arguments").pop().and_then(|list| list.named_child(0));
    for sign in ["when", "::"] {
        if let Some(outer) = head
            && outer.child_by_field_name("operator").is_some_and(|it| it.kind() == sign)
        {
            head = outer.child_by_field_name("left");
        }
    }
    Vec::from_iter(head.and_then(|head| match head.kind() {
        "identifier" => Some(head),
        "call" => head.child_by_field_name("target").filter(|it| it.kind() == "identifier"),
        _ => head.child_by_field_name("operator"),
    }))
}

fn declared_name<'t>(attribute: Node<'t>, text: &str) -> Vec<Node<'t>> {
    attribute.child_by_field_name("operand").map_or(Vec::new(), |call| head_name(call, text))
}

/// The `Cart` of `defimpl Size, for: Cart`, or else the protocol.
fn implementing_type<'t>(call: Node<'t>, _: &str) -> Vec<Node<'t>> {
    let named = follow(call, "arguments/keywords/pair/alias").pop();
    Vec::from_iter(named.or_else(|| follow(call, "arguments/alias").pop()))
}

/// The `a` and `b` of `defstruct [:a, b: 1]`.
fn fields<'t>(call: Node<'t>, _: &str) -> Vec<Node<'t>> {
    let paths = [
        "arguments/list/atom*",
        "arguments/list/keywords/pair*/key",
        "arguments/keywords/pair*/key",
    ];
    paths.iter().flat_map(|path| follow(call, path)).collect()
}

fn is_constant(operator: Node, text: &str) -> bool {
    spelling(operator, text).starts_with('@') && !spells(operator, ATTRIBUTE, ABOUT_MODULE, text)
}

/// The text of a `@doc` or a `@typedoc`, or that of a module's `@moduledoc`.
fn docstring<'t>(node: Node<'t>, text: &str) -> Option<Node<'t>> {
    let attribute = if spells(node, ATTRIBUTE, "doc typedoc", text) {
        node
    } else {
        let mut inside = follow(node, "do_block/unary_operator*").into_iter();
        inside.find(|&it| spells(it, ATTRIBUTE, "moduledoc", text))?
    };
    let string = follow(attribute, "operand/arguments").pop()?.named_child(0)?;
    follow(string, "quoted_content").pop()
}
