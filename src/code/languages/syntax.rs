//! What a language's file says: how its files are known, and which nodes of its grammar's trees are
//! definitions.

use std::borrow::Cow;

use tree_sitter::Node;

use super::definition::{Definition, Kind};
use super::naming::Naming;
use super::node::{follow, lines};
use crate::base::lines::Lines;

/// How a language opens its definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// With a keyword, always.
    Keywords,
    /// A function may also be only `type name(…)`, as in C.
    Signatures,
}

/// Each list is words with spaces between them.
pub struct Syntax {
    pub name: &'static str,
    pub extensions: &'static str,
    /// Set only for a format of data: the files that have it without its extension.
    pub file_names: &'static str,
    pub interpreters: &'static str,
    /// How its definitions look, for finding them without the grammar.
    pub style: Style,
    /// How it imports and declares, for following names.
    pub naming: &'static Naming,
    /// Picks the grammar for a text.
    pub grammar: fn(&str) -> tree_sitter::Language,
    /// Blanks whatever in a text is not code.
    pub code: fn(&str) -> Cow<'_, str>,
    /// The grammar can read no more lines than this at once.
    pub max_lines: usize,
    /// Set only for a format of data: the names that one of its keys spells, outermost first.
    pub key_names: Option<fn(&str) -> Vec<String>>,
    /// Gives the text to parse, with every line in its place, or refuses it.
    pub prepare: fn(&str) -> Option<Cow<'_, str>>,
    /// The first rule that fits a node decides.
    pub rules: &'static [Rule],
    /// The lines of a definition's node.
    pub lines: fn(Node) -> Lines,
    /// Kinds of node that belong to the definition below them.
    pub attributes: &'static str,
    /// Tells them from the other nodes of those kinds, if there are any.
    pub is_attribute: fn(Node, &str) -> bool,
    /// Kinds of node that count as part of the definition directly inside them.
    pub wrappers: &'static str,
    /// Kinds of node that are a function without a name.
    pub closures: &'static str,
    /// Other kinds of node whose contents are local.
    pub blocks: &'static str,
    /// Kinds of node that end a definition's head, where the grammar has no field `body`.
    pub bodies: &'static str,
    /// Kinds of node in which a closure serves as a module, as in `(function () { … })()`.
    pub module_wrappers: &'static str,
    /// Kinds of node that call a macro, of whose arguments the grammar gives only tokens.
    pub macro_calls: &'static str,
    /// Adds what such a call defines, given the index of the definition around it.
    pub macro_items: fn(Node, &str, Option<usize>, &mut Vec<Definition>),
    /// Words after which the rest of a line may define anything.
    pub keywords: &'static str,
    /// Whether the line that a text starts with may define anything, though it has no keyword.
    pub is_defining_line: fn(&str) -> bool,
    /// Whether `a b` can define `a` with no keyword on the line.
    pub has_type_after_name: bool,
    /// Finds the text inside a definition or an attribute that serves as a doc comment.
    pub docstring: for<'t> fn(Node<'t>, &str) -> Option<Node<'t>>,
    /// What opens a comment that speaks of what is around it, and not of what follows.
    pub inner_comments: &'static [&'static str],
    /// Whether a name can end in `!` or `?`.
    pub has_marked_names: bool,
    /// What ends the stem of a test's file, beside the `test` that all languages use.
    pub test_endings: &'static str,
    /// What ends the name of a file that a tool wrote, in lower case.
    pub generated_endings: &'static str,
    /// Whether its files declare what other files implement.
    pub is_header: bool,
    /// Whether a file is itself a definition, which goes by the file's name.
    pub is_component: bool,
    /// Whether a type has an interface by having its methods, without saying so.
    pub has_structural_types: bool,
    /// The name of a file whose functions serve as parameters of the tests below its folder.
    pub fixture_file: &'static str,
    /// Whether any part of a program may have a `main` or an `index` file, which is then no entry.
    pub has_entry_only_at_top: bool,
    /// Whether its stack traces end in the innermost frame, rather than start with it.
    pub has_innermost_frame_last: bool,
}

/// What a language has unless it says otherwise. Each names its own grammar.
pub const PLAIN: Syntax = Syntax {
    name: "",
    extensions: "",
    file_names: "",
    interpreters: "",
    style: Style::Keywords,
    naming: &Naming::PLAIN,
    grammar: |_| tree_sitter_c::LANGUAGE.into(),
    code: |text| Cow::Borrowed(text),
    max_lines: usize::MAX,
    key_names: None,
    prepare: |text| Some(Cow::Borrowed(text)),
    rules: &[],
    lines,
    attributes: "",
    is_attribute: |_, _| true,
    wrappers: "",
    closures: "",
    blocks: "",
    bodies: "",
    module_wrappers: "",
    macro_calls: "",
    macro_items: |_, _, _, _| {},
    keywords: "",
    is_defining_line: |_| false,
    has_type_after_name: false,
    docstring: |_, _| None,
    inner_comments: &[],
    has_marked_names: false,
    test_endings: "",
    generated_endings: "",
    is_header: false,
    is_component: false,
    has_structural_types: false,
    fixture_file: "",
    has_entry_only_at_top: false,
    has_innermost_frame_last: false,
};

impl Syntax {
    pub fn is_data(&self) -> bool {
        self.key_names.is_some()
    }
}

/// Says which nodes are definitions, and where their names are.
pub struct Rule {
    pub nodes: &'static str,
    pub kind: Kind,
    pub name: Names,
    /// The path to a type, before the name, that the definition belongs to.
    pub owner: Option<&'static str>,
    /// The kinds of node that it must be directly inside, innermost first.
    pub within: &'static [&'static str],
    pub condition: Condition,
    /// A function's variables are no definitions, but its macros and constants may be.
    pub holds_in_functions: bool,
}

type FindNames = for<'t> fn(Node<'t>, &str) -> Vec<Node<'t>>;

/// The way from a definition's node to those of its names.
#[derive(Clone, Copy)]
pub enum Names {
    /// A path, as [`follow`] reads it.
    At(&'static str),
    FoundBy(FindNames),
}

impl Names {
    pub fn nodes<'t>(self, definition: Node<'t>, text: &str) -> Vec<Node<'t>> {
        match self {
            Self::At(path) => follow(definition, path),
            Self::FoundBy(find) => find(definition, text),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Condition {
    Always,
    HasBody,
    /// Its name is a node of this kind.
    NamedBy(&'static str),
    /// One of these words comes before the end of its name.
    Says(&'static str),
    /// The node at this path is one of these words.
    Spells(&'static str, &'static str),
    /// Its value is one of these kinds of node.
    Holds(&'static str),
    Passes(fn(Node, &str) -> bool),
}

impl Rule {
    pub const fn new(kind: Kind, nodes: &'static str) -> Self {
        Self {
            nodes,
            kind,
            name: Names::At("name"),
            owner: None,
            within: &[],
            condition: Condition::Always,
            holds_in_functions: !kind.is_variable(),
        }
    }

    pub const fn named(self, path: &'static str) -> Self {
        Self { name: Names::At(path), ..self }
    }

    pub const fn found_by(self, find: FindNames) -> Self {
        Self { name: Names::FoundBy(find), ..self }
    }

    pub const fn even_in_functions(self) -> Self {
        Self { holds_in_functions: true, ..self }
    }

    pub const fn owned_by(self, owner: &'static str) -> Self {
        Self { owner: Some(owner), ..self }
    }

    pub const fn within(self, within: &'static [&'static str]) -> Self {
        Self { within, ..self }
    }

    pub const fn when(self, condition: Condition) -> Self {
        Self { condition, ..self }
    }
}
