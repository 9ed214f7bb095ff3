//! Go.

use super::definition::Kind::{Field, Function, Group, Type, Value};
use super::syntax::{PLAIN, Rule, Syntax};
use crate::code::dialect::{Dialect, Quote, Visibility};

pub(super) const GO: Syntax = Syntax {
    name: "Go",
    extensions: "go",
    dialect: &Dialect::GO,
    grammar: |_| tree_sitter_go::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "function_declaration method_elem"),
        Rule::new(Function, "method_declaration").owned_by("receiver/parameter_declaration/type"),
        Rule::new(Type, "type_spec type_alias"),
        Rule::new(Value, "const_spec var_spec").named("name*"),
        Rule::new(Field, "field_declaration").named("name*"),
        Rule::new(Group, "const_declaration type_declaration var_spec_list").named("("),
    ],
    closures: "func_literal",
    keywords: "func type const var",
    has_type_after_name: true,
    generated_endings: ".pb.go",
    ..PLAIN
};

impl Dialect {
    pub const GO: Self = Self {
        name: "Go",
        quotes: &[Quote::raw("`", "`"), Quote::line("\"")],
        visibility: Visibility::Folder,
        has_implicit_self: false,
        ..Self::C
    };
}
