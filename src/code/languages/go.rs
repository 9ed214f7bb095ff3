//! Go.

use super::definition::Kind::{Field, Function, Group, Type, Value};
use super::naming::{Manifest, Naming, Visibility};
use super::syntax::{PLAIN, Rule, Syntax};

pub(super) const GO: Syntax = Syntax {
    name: "Go",
    extensions: "go",
    naming: &NAMING,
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
    has_structural_types: true,
    ..PLAIN
};

const NAMING: Naming = Naming {
    family: "Go",
    comments: "// /*",
    visibility: Visibility::Folder,
    has_implicit_self: false,
    has_properties: false,
    variables: "parameter_declaration variadic_parameter_declaration short_var_declaration \
        var_spec range_clause",
    imports: "import_declaration",
    import_words: "import",
    standard_library: "bufio bytes cmp context crypto database encoding errors flag fmt io log maps \
        math net os path reflect regexp runtime slices sort strconv strings sync syscall testing \
        text time unicode",
    manifests: &[("go.mod", go_mod)],
    ..Naming::PLAIN
};

fn go_mod(text: &str) -> Option<Manifest> {
    let mut manifest = Manifest::default();
    for line in text.lines() {
        let words = Vec::from_iter(
            line.split("//").next()?.split_whitespace().map(|it| it.trim_matches('"')),
        );
        match words[..] {
            ["module", module] => manifest.packages.push((module.to_owned(), String::new())),
            ["require", module, version] | [module, version] if version.starts_with('v') => {
                manifest.dependencies.push(module.to_owned());
            }
            _ => {}
        }
    }
    Some(manifest).filter(|it| !it.packages.is_empty())
}
