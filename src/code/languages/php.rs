//! PHP.

use super::definition::Kind::{Field, Function, Type, Value, Variant};
use super::syntax::{PLAIN, Rule, Syntax};
use crate::code::dialect::{Dialect, Quote};

pub(super) const PHP: Syntax = Syntax {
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
        Rule::new(Field, "property_promotion_parameter").named("name/name").even_in_functions(),
    ],
    attributes: "attribute_list",
    closures: "anonymous_function arrow_function",
    keywords: "function class interface trait enum namespace const",
    ..PLAIN
};

impl Dialect {
    pub const PHP: Self = Self {
        name: "PHP",
        mixin_keywords: &["use"],
        has_implicit_self: false,
        line_comments: &["//", "# "],
        quotes: &[Quote::line("\"").with("{"), Quote::line("'")],
        ..Self::C
    };
}
