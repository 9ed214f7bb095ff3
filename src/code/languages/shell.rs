//! The shells of the Bourne family.

use super::definition::Kind::{Function, Value};
use super::syntax::Condition::NamedBy;
use super::syntax::{PLAIN, Rule, Style, Syntax};
use crate::code::dialect::{Dialect, Quote};

pub(super) const SHELL: Syntax = Syntax {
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

impl Dialect {
    pub const SHELL: Self = Self {
        name: "shell",
        name_signs: b"-",
        line_comments: &["# "],
        // Between double quotes, a variable or a command may stand anywhere.
        quotes: &[Quote::line("'")],
        ..Self::RUBY
    };
}
