//! Dart.

use tree_sitter::Node;

use super::definition::Kind::{Field, Function, Type, Value, Variant};
use super::naming::Naming;
use super::node;
use super::syntax::Condition::Says;
use super::syntax::{PLAIN, Rule, Style, Syntax};

pub(super) const DART: Syntax = Syntax {
    name: "Dart",
    extensions: "dart",
    interpreters: "dart",
    style: Style::Signatures,
    naming: &NAMING,
    grammar: |_| tree_sitter_dart::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, FUNCTIONS).found_by(function_name),
        Rule::new(Type, "class_declaration mixin_declaration enum_declaration"),
        Rule::new(Type, "class_declaration").named("mixin_application_class/identifier"),
        Rule::new(Type, "extension_declaration extension_type_declaration"),
        Rule::new(Type, "extension_declaration").named("class"),
        Rule::new(Type, "type_alias").named("type_identifier"),
        Rule::new(Value, "top_level_variable_declaration external_variable_declaration")
            .found_by(variables),
        Rule::new(Value, "declaration").found_by(variables).when(Says("static")),
        Rule::new(Variant, "enum_entry"),
        Rule::new(Field, "declaration").found_by(variables),
        Rule::new(Field, "extension_type_representation"),
        Rule::new(Field, "formal_parameter")
            .when(Says("final var"))
            .within(&["formal_parameter_list", "primary_constructor"]),
    ],
    attributes: "annotation",
    closures: "function_expression",
    bodies: "function_body initializers",
    keywords: "class mixin enum extension typedef get factory const",
    // The case of an enum looks like a call, but stands further left.
    is_defining_line: |line| !line.starts_with("    "),
    generated_endings: ".g.dart .freezed.dart .mocks.dart .pb.dart",
    ..PLAIN
};

const FUNCTIONS: &str = "function_declaration getter_declaration setter_declaration \
    method_declaration local_function_declaration declaration external_function_declaration \
    external_getter_declaration external_setter_declaration";

const NAMING: Naming = Naming {
    family: "Dart",
    comments: "// /*",
    variables: "formal_parameter initialized_variable_declaration",
    imports: "import_or_export",
    import_words: "import export",
    standard_library: "dart",
    ..Naming::PLAIN
};

/// The name is in the innermost signature. That of the constructor `Cart.empty` is `empty`.
fn function_name<'t>(declaration: Node<'t>, _: &str) -> Vec<Node<'t>> {
    let Some(outer) = signature(declaration) else { return Vec::new() };
    let signature = signature(outer).unwrap_or(outer);
    let name = node::follow(signature, "name*").pop();
    Vec::from_iter(name.or(signature.child_by_field_name("operator")))
}

fn signature(outer: Node) -> Option<Node> {
    outer.named_children(&mut outer.walk()).find(|child| child.kind().ends_with("_signature"))
}

fn variables<'t>(declaration: Node<'t>, _: &str) -> Vec<Node<'t>> {
    let paths = [
        "initialized_identifier_list/initialized_identifier*/name",
        "static_final_declaration_list/static_final_declaration*/name",
        "identifier_list/identifier*",
    ];
    paths.iter().flat_map(|path| node::follow(declaration, path)).collect()
}
