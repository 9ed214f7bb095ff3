//! Java.

use super::definition::Kind::{Field, Function, Type, Value, Variant};
use super::syntax::Condition::{HasBody, Says};
use super::syntax::{PLAIN, Rule, Style, Syntax};
use crate::code::dialect::{Dialect, Quote, Visibility};

pub(super) const JAVA: Syntax = Syntax {
    name: "Java",
    extensions: "java",
    interpreters: "java",
    style: Style::Signatures,
    dialect: &Dialect::JVM,
    grammar: |_| tree_sitter_java::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "method_declaration annotation_type_element_declaration"),
        Rule::new(Function, "constructor_declaration compact_constructor_declaration"),
        Rule::new(Type, "class_declaration interface_declaration enum_declaration"),
        Rule::new(Type, "record_declaration annotation_type_declaration module_declaration"),
        Rule::new(Value, "field_declaration").named("declarator*/name").when(Says("static")),
        Rule::new(Value, "constant_declaration").named("declarator*/name"),
        Rule::new(Value, "enum_constant").when(HasBody),
        Rule::new(Variant, "enum_constant"),
        Rule::new(Field, "field_declaration").named("declarator*/name"),
        Rule::new(Field, "formal_parameter").within(&["formal_parameters", "record_declaration"]),
    ],
    attributes: "annotation marker_annotation",
    closures: "lambda_expression",
    blocks: "block",
    keywords: "class interface enum record module",
    ..PLAIN
};

impl Dialect {
    pub const JVM: Self = Self {
        name: "JVM",
        quotes: &[Quote::block(Quote::TRIPLE).with("${"), Quote::line("\"").with("${")],
        visibility: Visibility::Folder,
        ..Self::C
    };
}
