//! Swift.

use super::definition::Kind::{Function, Type, Value, Variant};
use super::naming::Naming;
use super::syntax::{PLAIN, Rule, Syntax};

pub(super) const SWIFT: Syntax = Syntax {
    name: "Swift",
    extensions: "swift",
    interpreters: "swift",
    naming: &NAMING,
    grammar: |_| tree_sitter_swift::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "function_declaration protocol_function_declaration init_declaration"),
        Rule::new(Function, "deinit_declaration").named("deinit"),
        Rule::new(Function, "subscript_declaration").named("subscript"),
        Rule::new(Function, "macro_declaration").named("simple_identifier"),
        Rule::new(Type, "class_declaration protocol_declaration"),
        Rule::new(Type, "typealias_declaration associatedtype_declaration"),
        Rule::new(Value, "property_declaration protocol_property_declaration")
            .named("name/simple_identifier"),
        Rule::new(Variant, "enum_entry").named("simple_identifier*"),
    ],
    attributes: "attribute",
    closures: "lambda_literal",
    blocks: "computed_property willset_didset_block",
    keywords: "func class struct enum actor extension protocol typealias associatedtype let var",
    bodies: "function_body class_body enum_class_body computed_property",
    ..PLAIN
};

const NAMING: Naming = Naming {
    family: "Swift",
    comments: "// /*",
    variables: "parameter lambda_parameter property_declaration for_statement",
    imports: "import_declaration",
    import_words: "import",
    ..Naming::PLAIN
};
