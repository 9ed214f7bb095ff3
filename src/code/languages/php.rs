//! PHP.

use super::definition::Kind::{Field, Function, Type, Value, Variant};
use super::naming::{Manifest, Naming, entries, json};
use super::syntax::{PLAIN, Rule, Syntax};

pub(super) const PHP: Syntax = Syntax {
    name: "PHP",
    extensions: "php phtml",
    interpreters: "php",
    naming: &NAMING,
    grammar: |_| tree_sitter_php::LANGUAGE_PHP.into(),
    rules: &[
        Rule::new(Function, "function_definition method_declaration"),
        Rule::new(Type, "class_declaration interface_declaration trait_declaration"),
        Rule::new(Type, "enum_declaration namespace_definition"),
        Rule::new(Value, "const_declaration").named("const_element*/name"),
        Rule::new(Variant, "enum_case"),
        Rule::new(Field, "property_declaration").named("property_element*/name/name"),
        Rule::new(Field, "property_promotion_parameter").named("name/name").even_in_functions(),
    ],
    attributes: "attribute_list",
    closures: "anonymous_function arrow_function",
    keywords: "function class interface trait enum namespace const",
    ..PLAIN
};

const NAMING: Naming = Naming {
    family: "PHP",
    comments: "// /* #",
    has_implicit_self: false,
    has_properties: false,
    variables: "simple_parameter assignment_expression foreach_statement global_declaration",
    imports: "namespace_use_declaration require_expression require_once_expression \
        include_expression include_once_expression",
    import_words: "use require require_once include include_once",
    manifests: &[("composer.json", composer_json)],
    ..Naming::PLAIN
};

fn composer_json(text: &str) -> Option<Manifest> {
    let (json, mut manifest) = (json(text)?, Manifest::default());
    for (namespace, folders) in
        ["autoload", "autoload-dev"].iter().flat_map(|it| entries(&json[it]["psr-4"]))
    {
        let module = namespace.trim_end_matches('\\').replace('\\', "/");
        let folders =
            folders.as_array().into_iter().flatten().chain([folders]).filter_map(|it| it.as_str());
        manifest.packages.extend(folders.map(|folder| (module.clone(), folder.to_owned())));
    }
    Some(manifest)
}
