//! C#.

use super::definition::Kind::{Field, Function, Type, Value, Variant};
use super::naming::Naming;
use super::syntax::Condition::Says;
use super::syntax::{PLAIN, Rule, Style, Syntax};

pub(super) const C_SHARP: Syntax = Syntax {
    name: "C#",
    extensions: "cs csx",
    style: Style::Signatures,
    naming: &NAMING,
    grammar: |_| tree_sitter_c_sharp::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "method_declaration constructor_declaration destructor_declaration"),
        Rule::new(Function, "local_function_statement delegate_declaration"),
        Rule::new(Function, "property_declaration event_declaration"),
        Rule::new(Function, "indexer_declaration").named("this"),
        Rule::new(Function, "operator_declaration conversion_operator_declaration").named("type"),
        Rule::new(Type, "class_declaration struct_declaration interface_declaration"),
        Rule::new(Type, "enum_declaration record_declaration"),
        Rule::new(Type, "namespace_declaration file_scoped_namespace_declaration"),
        Rule::new(Value, "field_declaration event_field_declaration")
            .named("variable_declaration/variable_declarator*/name")
            .when(Says("const static event")),
        Rule::new(Variant, "enum_member_declaration"),
        Rule::new(Field, "parameter").within(&["parameter_list", "record_declaration"]),
        Rule::new(Field, "field_declaration")
            .named("variable_declaration/variable_declarator*/name"),
    ],
    attributes: "attribute_list",
    closures: "lambda_expression anonymous_method_expression",
    keywords: "class struct interface enum record namespace operator",
    bodies: "block accessor_list arrow_expression_clause",
    generated_endings: ".designer.cs",
    ..PLAIN
};

const NAMING: Naming = Naming {
    family: "C#",
    comments: "// /*",
    variables: "variable_declaration parameter foreach_statement catch_declaration",
    imports: "using_directive",
    import_words: "using",
    standard_library: "System",
    ..Naming::PLAIN
};
