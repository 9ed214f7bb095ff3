//! The shells of the Bourne family.

use super::definition::Kind::{Function, Value};
use super::naming::Naming;
use super::syntax::Condition::NamedBy;
use super::syntax::{PLAIN, Rule, Style, Syntax};

pub(super) const SHELL: Syntax = Syntax {
    name: "shell",
    extensions: "sh bash zsh ksh",
    interpreters: "sh bash dash ash ksh mksh zsh",
    style: Style::Signatures,
    naming: &NAMING,
    grammar: |_| tree_sitter_bash::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "function_definition"),
        Rule::new(Value, "variable_assignment").when(NamedBy("variable_name")),
    ],
    blocks: "command do_group case_item c_style_for_statement",
    keywords: "function",
    ..PLAIN
};

const NAMING: Naming = Naming { family: "shell", comments: "#", name_signs: b"-", ..Naming::PLAIN };
