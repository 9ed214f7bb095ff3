//! The languages and the formats of data. To add one, add its grammar to `Cargo.toml` and a row here.
//! The row names a [`Dialect`], which is a new one if no language here writes comments and strings as it does.

use std::borrow::Cow;

use super::Kind::{Closure, Field, Function, Group, Prototype, Type, Value, Variant};
use super::by_line::Style;
use super::language::Condition::{
    DeclaresFunction, Destructures, HasBody, Holds, IsVariable, NamedBy, Says, Wraps,
};
use super::language::{Rule, Syntax};
use super::{brackets, components, data, hazards, macros};
use crate::code::dialect::Dialect;

pub(super) static LANGUAGES: [Syntax; 18] = [
    RUST, PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, JAVA, C, CPP, HEADER, C_SHARP, RUBY, PHP,
    KOTLIN, SWIFT, SHELL, COMPONENT, ASTRO,
];

pub(super) static DATA_FORMATS: [Syntax; 3] = [JSON, YAML, TOML];

/// What a row has unless it says otherwise. Each row names its own grammar.
const PLAIN: Syntax = Syntax {
    name: "",
    extensions: "",
    file_names: "",
    interpreters: "",
    style: Style::Keywords,
    dialect: &Dialect::C,
    grammar: |_| tree_sitter_c::LANGUAGE.into(),
    code: |text| Cow::Borrowed(text),
    max_lines: usize::MAX,
    key_names: None,
    prepare: |text| Ok(Cow::Borrowed(text)),
    rules: &[],
    attributes: "",
    wrappers: "",
    closures: "",
    blocks: "",
    macro_calls: "",
    keywords: "",
    has_type_after_name: false,
    has_docstrings: false,
    has_inner_comments: false,
    has_marked_names: false,
};

const RUST: Syntax = Syntax {
    name: "Rust",
    extensions: "rs",
    interpreters: "rust-script cargo",
    dialect: &Dialect::RUST,
    grammar: |_| tree_sitter_rust::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "function_item function_signature_item"),
        Rule::new(Type, "struct_item enum_item union_item trait_item mod_item"),
        Rule::new(Type, "type_item associated_type macro_definition"),
        Rule::new(Type, "impl_item").named("type").owned_by("trait"),
        Rule::new(Value, "const_item static_item"),
        Rule::new(Variant, "enum_variant"),
        Rule::new(Field, "field_declaration"),
        Rule::new(Group, "foreign_mod_item").named("extern_modifier"),
    ],
    attributes: "attribute_item",
    closures: "closure_expression",
    macro_calls: "macro_invocation",
    keywords: "fn struct enum union trait mod type macro_rules impl for const static",
    has_inner_comments: true,
    ..PLAIN
};

const PYTHON: Syntax = Syntax {
    name: "Python",
    extensions: "py pyi pyw",
    interpreters: "python pypy uv",
    dialect: &Dialect::PYTHON,
    grammar: |_| tree_sitter_python::LANGUAGE.into(),
    prepare: hazards::python,
    rules: &[
        Rule::new(Function, "function_definition"),
        Rule::new(Type, "class_definition"),
        Rule::new(Type, "type_alias_statement").named("left"),
        Rule::new(Value, "assignment").named("left").when(NamedBy("identifier")),
        Rule::new(Value, "assignment").named("pattern_list/identifier*"),
    ],
    attributes: "decorator",
    wrappers: "decorated_definition",
    blocks: "for_statement while_statement",
    keywords: "def class type",
    has_docstrings: true,
    ..PLAIN
};

const SCRIPT_CLOSURES: &str = "arrow_function function_expression generator_function";

const JAVASCRIPT: Syntax = Syntax {
    name: "JavaScript",
    extensions: "js jsx mjs cjs",
    interpreters: "node nodejs",
    grammar: |_| tree_sitter_javascript::LANGUAGE.into(),
    ..TYPESCRIPT
};

const TYPESCRIPT: Syntax = Syntax {
    name: "TypeScript",
    extensions: "ts mts cts",
    interpreters: "deno bun ts-node tsx",
    style: Style::Signatures,
    dialect: &Dialect::SCRIPT,
    grammar: |_| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    rules: &[
        Rule::new(Function, "function_declaration generator_function_declaration"),
        Rule::new(Function, "function_signature method_signature abstract_method_signature"),
        Rule::new(Function, "method_definition"),
        Rule::new(Type, "class_declaration abstract_class_declaration class enum_declaration"),
        Rule::new(Type, "interface_declaration type_alias_declaration internal_module module"),
        Rule::new(Closure, "function_expression generator_function"),
        Rule::new(Closure, "variable_declarator").when(Holds(SCRIPT_CLOSURES)),
        Rule::new(Closure, "public_field_definition").when(Holds(SCRIPT_CLOSURES)),
        Rule::new(Closure, "field_definition").named("property").when(Holds(SCRIPT_CLOSURES)),
        Rule::new(Closure, "pair").named("key").when(Holds(SCRIPT_CLOSURES)),
        Rule::new(Closure, "assignment_expression").named("left").when(Holds(SCRIPT_CLOSURES)),
        Rule::new(Closure, "export_statement").named("default").when(Holds(SCRIPT_CLOSURES)),
        Rule::new(Type, "export_statement").named("default").when(Holds("class object")),
        Rule::new(Type, "assignment_expression").named("left").when(Holds("class")),
        Rule::new(Value, "assignment_expression").named("left").when(Says("exports prototype")),
        Rule::new(Value, "variable_declarator").when(IsVariable),
        Rule::new(Value, "public_field_definition").when(Says("static")),
        Rule::new(Value, "field_definition").named("property").when(Says("static")),
        Rule::new(Closure, "public_field_definition").when(Wraps(SCRIPT_CLOSURES)),
        Rule::new(Closure, "field_definition").named("property").when(Wraps(SCRIPT_CLOSURES)),
        Rule::new(Value, "variable_declarator")
            .within(&["lexical_declaration variable_declaration", "export_statement"])
            .when(Destructures),
        Rule::new(Variant, "enum_assignment"),
        Rule::new(Variant, "property_identifier string").named("").within(&["enum_body"]),
        Rule::new(Field, "variable_declarator").when(Destructures),
        Rule::new(Field, "public_field_definition property_signature"),
        Rule::new(Field, "field_definition").named("property"),
    ],
    attributes: "decorator",
    wrappers: "export_statement",
    closures: SCRIPT_CLOSURES,
    blocks: "for_statement for_in_statement class_static_block",
    keywords: "function class interface type enum namespace module export",
    ..PLAIN
};

const TSX: Syntax = Syntax {
    name: "TSX",
    extensions: "tsx",
    interpreters: "",
    grammar: |_| tree_sitter_typescript::LANGUAGE_TSX.into(),
    ..TYPESCRIPT
};

const COMPONENT: Syntax = Syntax {
    name: "Vue or Svelte",
    extensions: "vue svelte",
    interpreters: "",
    grammar: components::grammar,
    code: components::scripts,
    ..TYPESCRIPT
};

const ASTRO: Syntax = Syntax {
    name: "Astro",
    extensions: "astro",
    interpreters: "",
    code: components::astro,
    ..TYPESCRIPT
};

const GO: Syntax = Syntax {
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
    ..PLAIN
};

const JAVA: Syntax = Syntax {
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
    ],
    attributes: "annotation marker_annotation",
    closures: "lambda_expression",
    blocks: "block",
    keywords: "class interface enum record module",
    ..PLAIN
};

const C: Syntax = Syntax {
    name: "C",
    extensions: "c",
    grammar: |_| tree_sitter_c::LANGUAGE.into(),
    prepare: |text| Ok(Cow::Owned(macros::plain_c(text))),
    ..CPP
};

const CPP: Syntax = Syntax {
    name: "C++",
    extensions: "cc cpp cxx c++ hh hpp hxx h++ ipp inl tcc tpp cu cuh ino",
    style: Style::Signatures,
    dialect: &Dialect::C,
    grammar: |_| tree_sitter_cpp::LANGUAGE.into(),
    prepare: |text| Ok(Cow::Owned(macros::plain_cpp(text))),
    rules: &[
        Rule::new(Function, "function_definition").named("declarator"),
        Rule::new(Type, "struct_specifier union_specifier").when(HasBody),
        Rule::new(Type, "class_specifier enum_specifier").when(HasBody),
        Rule::new(Type, "namespace_definition alias_declaration concept_definition"),
        Rule::new(Type, "type_definition").named("declarator*"),
        Rule::new(Prototype, "declaration field_declaration")
            .named("declarator*")
            .when(DeclaresFunction),
        Rule::new(Value, "declaration").named("declarator*").when(IsVariable),
        Rule::new(Value, "field_declaration").named("declarator*").when(Says("static")),
        Rule::new(Value, "preproc_def preproc_function_def"),
        Rule::new(Variant, "enumerator"),
        Rule::new(Field, "field_declaration").named("declarator*"),
        Rule::new(Group, "enum_specifier").named("enum").when(HasBody),
    ],
    attributes: "attribute_declaration",
    wrappers: "template_declaration",
    closures: "lambda_expression",
    blocks: "compound_statement",
    keywords: "define typedef namespace using concept",
    ..PLAIN
};

const HEADER: Syntax = Syntax {
    name: "C or C++",
    extensions: "h",
    grammar: |text| (if macros::is_cpp(text) { CPP.grammar } else { C.grammar })(text),
    prepare: |text| (if macros::is_cpp(text) { CPP.prepare } else { C.prepare })(text),
    ..CPP
};

const C_SHARP: Syntax = Syntax {
    name: "C#",
    extensions: "cs csx",
    style: Style::Signatures,
    dialect: &Dialect::C_SHARP,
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
        Rule::new(Field, "field_declaration")
            .named("variable_declaration/variable_declarator*/name"),
    ],
    attributes: "attribute_list",
    closures: "lambda_expression anonymous_method_expression",
    keywords: "class struct interface enum record namespace operator",
    ..PLAIN
};

const RUBY: Syntax = Syntax {
    name: "Ruby",
    extensions: "rb rake gemspec ru",
    interpreters: "ruby jruby",
    dialect: &Dialect::RUBY,
    grammar: |_| tree_sitter_ruby::LANGUAGE.into(),
    prepare: hazards::ruby,
    rules: &[
        Rule::new(Function, "method singleton_method alias"),
        Rule::new(Type, "class module"),
        Rule::new(Value, "assignment").named("left").when(NamedBy("constant")),
        Rule::new(Value, "call")
            .named("arguments/simple_symbol*")
            .when(Says("attr_reader attr_writer attr_accessor define_method")),
        Rule::new(Group, "singleton_class").named("value"),
    ],
    keywords: "def class module alias attr_reader attr_writer attr_accessor define_method",
    has_marked_names: true,
    ..PLAIN
};

const PHP: Syntax = Syntax {
    name: "PHP",
    extensions: "php phtml",
    interpreters: "php",
    dialect: &Dialect::PHP,
    grammar: |_| tree_sitter_php::LANGUAGE_PHP.into(),
    rules: &[
        Rule::new(Function, "function_definition method_declaration"),
        Rule::new(Type, "class_declaration interface_declaration trait_declaration"),
        Rule::new(Type, "enum_declaration namespace_definition"),
        Rule::new(Value, "const_declaration").named("const_element*/name"),
        Rule::new(Variant, "enum_case"),
        Rule::new(Field, "property_declaration").named("property_element*/name/name"),
    ],
    attributes: "attribute_list",
    closures: "anonymous_function arrow_function",
    keywords: "function class interface trait enum namespace const",
    ..PLAIN
};

const KOTLIN: Syntax = Syntax {
    name: "Kotlin",
    extensions: "kt kts",
    interpreters: "kotlin",
    dialect: &Dialect::JVM,
    grammar: |_| tree_sitter_kotlin_ng::LANGUAGE.into(),
    prepare: brackets::kotlin,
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
    ..PLAIN
};

const SWIFT: Syntax = Syntax {
    name: "Swift",
    extensions: "swift",
    interpreters: "swift",
    dialect: &Dialect::SWIFT,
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
    ..PLAIN
};

const SHELL: Syntax = Syntax {
    name: "shell",
    extensions: "sh bash zsh ksh",
    interpreters: "sh bash dash ash ksh mksh zsh",
    style: Style::Signatures,
    dialect: &Dialect::SHELL,
    grammar: |_| tree_sitter_bash::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "function_definition"),
        Rule::new(Value, "variable_assignment").when(NamedBy("variable_name")),
    ],
    blocks: "command do_group case_item c_style_for_statement",
    keywords: "function",
    ..PLAIN
};

const JSON: Syntax = Syntax {
    name: "JSON",
    extensions: "json jsonc webmanifest geojson",
    file_names: ".babelrc .eslintrc .swcrc Pipfile.lock composer.lock flake.lock",
    grammar: |_| tree_sitter_json::LANGUAGE.into(),
    key_names: Some(data::plain_key),
    prepare: data::json,
    rules: &[Rule::new(Type, "pair").named("key")],
    ..PLAIN
};

const YAML: Syntax = Syntax {
    name: "YAML",
    extensions: "yaml yml cff",
    file_names: ".clang-format .clang-tidy",
    dialect: &Dialect::SHELL,
    grammar: |_| tree_sitter_yaml::LANGUAGE.into(),
    max_lines: data::MAX_YAML_LINES,
    key_names: Some(data::plain_key),
    prepare: data::yaml,
    rules: &[Rule::new(Type, "block_mapping_pair flow_pair").named("key")],
    ..PLAIN
};

const TOML_ENTRIES: &str = "table table_array_element pair";

const TOML: Syntax = Syntax {
    name: "TOML",
    extensions: "toml",
    file_names: "Cargo.lock Pipfile poetry.lock uv.lock",
    grammar: |_| tree_sitter_toml_ng::LANGUAGE.into(),
    key_names: Some(data::dotted_key),
    prepare: data::toml,
    rules: &[
        Rule::new(Type, TOML_ENTRIES).named("bare_key"),
        Rule::new(Type, TOML_ENTRIES).named("dotted_key"),
        Rule::new(Type, TOML_ENTRIES).named("quoted_key"),
    ],
    ..PLAIN
};
