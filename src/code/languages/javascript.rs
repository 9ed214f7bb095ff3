//! JavaScript and TypeScript, with JSX and TSX.

use serde_json::Value as Json;
use tree_sitter::Node;

use super::definition::Kind::{Closure, Field, Function, Type, Value, Variant};
use super::naming::{Manifest, Naming, Visibility, entries, json};
use super::node;
use super::syntax::Condition::{Holds, Passes, Says, Spells};
use super::syntax::{PLAIN, Rule, Style, Syntax};
use crate::base::words::is_among;

const CLOSURES: &str = "arrow_function function_expression generator_function";

pub(super) const TYPESCRIPT: Syntax = Syntax {
    name: "TypeScript",
    extensions: "ts mts cts",
    interpreters: "deno bun ts-node tsx",
    style: Style::Signatures,
    naming: &NAMING,
    grammar: |_| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    rules: &[
        Rule::new(Function, "function_declaration generator_function_declaration"),
        Rule::new(Function, "function_signature method_signature abstract_method_signature"),
        Rule::new(Function, "method_definition"),
        Rule::new(Type, "class_declaration abstract_class_declaration class enum_declaration"),
        Rule::new(Type, "interface_declaration type_alias_declaration internal_module module"),
        Rule::new(Closure, "function_expression generator_function"),
        Rule::new(Closure, "variable_declarator").when(Holds(CLOSURES)),
        Rule::new(Closure, "public_field_definition").when(Holds(CLOSURES)),
        Rule::new(Closure, "field_definition").named("property").when(Holds(CLOSURES)),
        Rule::new(Closure, "pair").named("key").when(Holds(CLOSURES)),
        Rule::new(Closure, "assignment_expression").named("left").when(Holds(CLOSURES)),
        Rule::new(Closure, "export_statement").named("default").when(Holds(CLOSURES)),
        Rule::new(Type, "export_statement").named("default").when(Holds("class object")),
        Rule::new(Type, "assignment_expression").named("left").when(Holds("class")),
        Rule::new(Value, "assignment_expression").named("left").when(Says("exports prototype")),
        Rule::new(Value, "variable_declarator").found_by(variable),
        Rule::new(Value, "public_field_definition").when(Says("static")),
        Rule::new(Value, "field_definition").named("property").when(Says("static")),
        Rule::new(Closure, "public_field_definition").when(Passes(wraps_closure)),
        Rule::new(Closure, "field_definition").named("property").when(Passes(wraps_closure)),
        Rule::new(Value, "variable_declarator")
            .within(&["lexical_declaration variable_declaration", "export_statement"])
            .found_by(bound_names),
        Rule::new(Variant, "enum_assignment"),
        Rule::new(Variant, "property_identifier string").named("").within(&["enum_body"]),
        Rule::new(Field, "variable_declarator").found_by(bound_names),
        Rule::new(Field, "public_field_definition property_signature"),
        Rule::new(Field, "field_definition").named("property"),
        Rule::new(Field, "pair").named("key"),
        Rule::new(Field, "required_parameter optional_parameter")
            .named("pattern")
            .when(Says("public private protected readonly"))
            .even_in_functions(),
        Rule::new(Field, "assignment_expression")
            .named("left/property")
            .when(Spells("left/object", "this"))
            .even_in_functions(),
    ],
    attributes: "decorator",
    wrappers: "export_statement",
    closures: CLOSURES,
    blocks: "for_statement for_in_statement class_static_block",
    keywords: "function class interface type enum namespace module export constructor",
    module_wrappers: "parenthesized_expression",
    ..PLAIN
};

pub(super) const JAVASCRIPT: Syntax = Syntax {
    name: "JavaScript",
    extensions: "js jsx mjs cjs",
    interpreters: "node nodejs",
    grammar: |_| tree_sitter_javascript::LANGUAGE.into(),
    generated_endings: ".min.js .min.mjs -min.js .bundle.js",
    ..TYPESCRIPT
};

pub(super) const TSX: Syntax = Syntax {
    name: "TSX",
    extensions: "tsx",
    interpreters: "",
    grammar: |_| tree_sitter_typescript::LANGUAGE_TSX.into(),
    ..TYPESCRIPT
};

const NAMING: Naming = Naming {
    family: "JavaScript",
    comments: "// /*",
    name_signs: b"$",
    visibility: Visibility::File,
    has_implicit_self: false,
    variables: "variable_declarator formal_parameters required_parameter optional_parameter \
        arrow_function catch_clause for_in_statement",
    imports: "import_statement export_statement variable_declarator",
    import_words: "import export require",
    index_files: "index",
    standard_library: "node assert child_process crypto fs http https net os path stream url util zlib",
    manifests: &[
        ("package.json", package_json),
        ("tsconfig.json", tsconfig_json),
        ("tsconfig.base.json", tsconfig_json),
        ("tsconfig.app.json", tsconfig_json),
        ("jsconfig.json", tsconfig_json),
    ],
    ..Naming::PLAIN
};

fn package_json(text: &str) -> Option<Manifest> {
    let (json, mut manifest) = (json(text)?, Manifest::default());
    if let Some(name) = json["name"].as_str() {
        manifest.packages.extend(mapped(&json["exports"], name));
        let mains =
            [&json["source"], &json["exports"], &json["main"]].into_iter().filter_map(Json::as_str);
        // What is exported is often built, and then its source is in one of the usual places.
        manifest
            .packages
            .extend(mains.chain(["src", "", "lib"]).map(|path| (name.to_owned(), path.to_owned())));
    }
    manifest.aliases = mapped(&json["imports"], "");
    for table in ["dependencies", "devDependencies", "peerDependencies"] {
        let is_own = |version: &Json| {
            let protocol = version.as_str().and_then(|it| it.split(':').next());
            protocol.is_some_and(|it| is_among(it, "workspace file link"))
        };
        let outside = entries(&json[table]).filter(|(_, version)| !is_own(version));
        manifest.dependencies.extend(outside.map(|(name, _)| name.clone()));
    }
    Some(manifest)
}

fn tsconfig_json(text: &str) -> Option<Manifest> {
    let options = &json(text)?["compilerOptions"];
    let (mut aliases, base) = (mapped(&options["paths"], ""), options["baseUrl"].as_str());
    if let Some(base) = base {
        aliases.iter_mut().for_each(|(_, path)| *path = format!("{base}/{path}"));
        aliases.push((String::new(), base.to_owned()));
    }
    Some(Manifest { aliases, ..Manifest::default() })
}

/// The pairs of a table from modules to paths, such as `"@/*": ["src/*"]`. A dot stands for `package`.
fn mapped(table: &Json, package: &str) -> Vec<(String, String)> {
    let before_star = |pattern: &str| {
        pattern.split('*').next().unwrap_or(pattern).trim_end_matches('/').to_owned()
    };
    let mut pairs = Vec::new();
    for (module, paths) in entries(table) {
        let module =
            module.strip_prefix('.').map_or(module.clone(), |rest| format!("{package}{rest}"));
        let choices = paths.as_array().into_iter().flatten().chain(entries(paths).map(|it| it.1));
        let paths = choices.chain([paths]).filter_map(Json::as_str);
        pairs.extend(paths.map(|path| (before_star(&module), before_star(path))));
    }
    pairs
}

/// The plain name of a variable that is not an import.
fn variable<'t>(declarator: Node<'t>, text: &str) -> Vec<Node<'t>> {
    let name = declarator.child_by_field_name("name");
    Vec::from_iter(name.filter(|it| it.kind() == "identifier" && !is_import(declarator, text)))
}

/// The names that a pattern binds, unless it is an import.
fn bound_names<'t>(declarator: Node<'t>, text: &str) -> Vec<Node<'t>> {
    let mut found = Vec::new();
    if let Some(pattern) = declarator.child_by_field_name("name")
        && pattern.kind().ends_with("_pattern")
        && !is_import(declarator, text)
    {
        add_bound_names(pattern, 0, &mut found);
    }
    found
}

/// Adds the `a`, `c` and `d` of `{ a = 1, b: [c], ...d }`.
fn add_bound_names<'t>(pattern: Node<'t>, depth: usize, found: &mut Vec<Node<'t>>) {
    let inner = match pattern.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => return found.push(pattern),
        _ if depth == node::MAX_DESCENT => return,
        "pair_pattern" => node::follow(pattern, "value"),
        "assignment_pattern" | "object_assignment_pattern" => node::follow(pattern, "left"),
        _ => pattern.named_children(&mut pattern.walk()).collect(),
    };
    for pattern in inner {
        add_bound_names(pattern, depth + 1, found);
    }
}

/// Whether a field's value is a call that is given a closure, directly or through calls as its
/// first argument.
fn wraps_closure(field: Node, _: &str) -> bool {
    let Some(mut call) = field.child_by_field_name("value") else { return false };
    for _ in 0..node::MAX_DESCENT {
        let Some(list) = call.child_by_field_name("arguments") else { break };
        if list.named_children(&mut list.walk()).any(|it| is_among(it.kind(), CLOSURES)) {
            return true;
        }
        let Some(first) = list.named_child(0) else { break };
        call = first;
    }
    false
}

fn is_import(node: Node, text: &str) -> bool {
    let value = node.child_by_field_name("value");
    value.is_some_and(|value| node::spelling(value, text).starts_with("require("))
}
