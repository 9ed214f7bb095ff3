//! Java.

use super::definition::Kind::{Field, Function, Type, Value, Variant};
use super::naming::{Naming, Visibility};
use super::syntax::Condition::{HasBody, Says};
use super::syntax::{PLAIN, Rule, Style, Syntax};

pub(super) const JAVA: Syntax = Syntax {
    name: "Java",
    extensions: "java",
    interpreters: "java",
    style: Style::Signatures,
    naming: &NAMING,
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

pub(super) const NAMING: Naming = Naming {
    family: "JVM",
    comments: "// /*",
    visibility: Visibility::Folder,
    has_properties: false,
    variables: "local_variable_declaration formal_parameter catch_formal_parameter \
        inferred_parameters enhanced_for_statement resource",
    imports: "import_declaration",
    import_words: "import",
    standard_library: "java javax kotlin scala",
    ..Naming::PLAIN
};
