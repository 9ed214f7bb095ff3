//! Kotlin.

use std::borrow::Cow;

use super::definition::Kind::{Field, Function, Group, Type, Value, Variant};
use super::java;
use super::naming::Naming;
use super::syntax::Condition::Says;
use super::syntax::{PLAIN, Rule, Syntax};

pub(super) const KOTLIN: Syntax = Syntax {
    name: "Kotlin",
    extensions: "kt kts",
    interpreters: "kotlin",
    naming: &NAMING,
    grammar: |_| tree_sitter_kotlin_ng::LANGUAGE.into(),
    prepare: end_last_members,
    rules: &[
        Rule::new(Function, "function_declaration").owned_by("user_type"),
        Rule::new(Function, "secondary_constructor").named("constructor"),
        Rule::new(Type, "class_declaration object_declaration companion_object"),
        Rule::new(Type, "type_alias").named("type"),
        Rule::new(Value, "property_declaration")
            .named("variable_declaration/identifier")
            .owned_by("user_type"),
        Rule::new(Variant, "enum_entry").named("identifier"),
        Rule::new(Field, "class_parameter").named("identifier").when(Says("val var")),
        Rule::new(Group, "companion_object").named("companion"),
    ],
    attributes: "annotation",
    closures: "lambda_literal anonymous_function",
    blocks: "anonymous_initializer getter setter",
    keywords: "fun class interface object typealias val var",
    bodies: "function_body class_body enum_class_body block",
    ..PLAIN
};

const NAMING: Naming = Naming {
    has_properties: true,
    variables: "parameter variable_declaration",
    imports: "import",
    ..java::NAMING
};

/// The grammar wants a line end or a semicolon after a type's last member. Without one, as in
/// `class A { fun f() = 1 }`, it may lose the rest of the file.
fn end_last_members(text: &str) -> Option<Cow<'_, str>> {
    let mut ended = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let opens_type = ["class ", "object ", "interface "].iter().any(|word| line.contains(word));
        match line.rsplit_once('}') {
            Some((body, rest)) if opens_type && body.contains('{') && !body.contains("${") => {
                let is_ended = body.trim_end().ends_with(['{', ';', ',']);
                ended.extend([body, if is_ended { "}" } else { ";}" }, rest]);
            }
            _ => ended.push_str(line),
        }
    }
    Some(ended.into())
}
