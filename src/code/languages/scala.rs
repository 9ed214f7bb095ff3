//! Scala 2 and 3.

use tree_sitter::Node;

use super::definition::Kind::{Field, Function, Group, Type, Value, Variant};
use super::java;
use super::naming::Naming;
use super::node;
use super::syntax::Condition::{HasBody, NamedBy};
use super::syntax::{PLAIN, Rule, Syntax};
use crate::base::lines::Lines;

const VARIABLES: &str = "val_definition var_definition";

pub(super) const SCALA: Syntax = Syntax {
    name: "Scala",
    extensions: "scala sc sbt",
    interpreters: "scala scala-cli amm",
    naming: &NAMING,
    grammar: |_| tree_sitter_scala::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "function_definition function_declaration"),
        Rule::new(Type, "class_definition object_definition trait_definition enum_definition"),
        Rule::new(Type, "type_definition given_definition package_object"),
        Rule::new(Type, "package_clause").when(HasBody),
        Rule::new(Value, VARIABLES).named("pattern").when(NamedBy("identifier")),
        Rule::new(Value, VARIABLES).named("identifiers/identifier*"),
        Rule::new(Value, VARIABLES).named("tuple_pattern/identifier*"),
        Rule::new(Value, "val_declaration var_declaration").named("name*"),
        Rule::new(Variant, "simple_enum_case full_enum_case"),
        Rule::new(Field, "class_parameter"),
        Rule::new(Group, "given_definition").named("given"),
        Rule::new(Group, "extension_definition").named("extension"),
    ],
    lines: without_next_comments,
    attributes: "annotation",
    closures: "lambda_expression",
    blocks: "block indented_block case_block indented_cases",
    keywords: "def class object trait enum type given package val var case",
    test_endings: "Spec Suite",
    ..PLAIN
};

const NAMING: Naming = Naming {
    has_properties: true,
    variables: "parameter binding val_definition var_definition",
    ..java::NAMING
};

/// The grammar ends a body without braces only after the comments of the next definition.
fn without_next_comments(definition: Node) -> Lines {
    let margin = definition.start_position().column;
    let is_own = |child: &Node| {
        let is_outer_comment = child.is_extra() && child.start_position().column <= margin;
        !is_outer_comment && !child.byte_range().is_empty()
    };
    let mut last = definition;
    for _ in 0..node::MAX_DESCENT {
        // The end of a string is no node.
        match last.children(&mut last.walk()).filter(is_own).last() {
            Some(child) if !last.kind().contains("string") && !last.is_extra() => last = child,
            _ => break,
        }
    }
    let lines = node::lines(definition);
    Lines { first: lines.first, last: node::lines(last).last.min(lines.last) }
}
