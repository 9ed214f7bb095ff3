//! A language is a row of data: how its files are known, and which nodes of its grammar's trees
//! are definitions. The rows themselves are in `table`.

use std::borrow::Cow;
use std::fmt;

use super::by_line::Style;
use super::table::{DATA_FORMATS, LANGUAGES};
use super::{Kind, ParseError};
use crate::base::file_name::{extension, file_name};
use crate::code::dialect::Dialect;

#[derive(Clone, Copy)]
pub struct Language(&'static Syntax);

impl Language {
    /// The language of a file, by its extension or, if it has none, by its `#!` line.
    pub fn of(path: &str, text: &str) -> Option<Self> {
        match extension(path) {
            "" => {
                let program = interpreter(text)?;
                Self::all().find(|it| has(it.0.interpreters, program))
            }
            extension => Self::by_extension(extension),
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        LANGUAGES.iter().map(Self)
    }

    /// With spaces between them.
    pub fn extensions(self) -> &'static str {
        self.0.extensions
    }

    pub fn style(self) -> Style {
        self.0.style
    }

    pub fn dialect(self) -> &'static Dialect {
        self.0.dialect
    }

    /// The code in `text`, with every line and byte in its place. That is all of it, except in a
    /// component, whose markup becomes spaces.
    pub fn code(self, text: &str) -> Cow<'_, str> {
        (self.0.code)(text)
    }

    /// Whether a name can end in `!` or `?`.
    pub fn has_marked_names(self) -> bool {
        self.0.has_marked_names
    }

    /// Whether a file of this name can have a language, whatever its text.
    pub fn is_possible(path: &str) -> bool {
        extension(path).is_empty() || Self::by_extension(extension(path)).is_some()
    }

    pub(super) fn syntax(self) -> &'static Syntax {
        self.0
    }

    pub(super) fn of_data(path: &str) -> Option<Self> {
        let by_name = DATA_FORMATS.iter().find(|row| has(row.file_names, file_name(path)));
        by_name.map(Self).or_else(|| Self::among(&DATA_FORMATS, extension(path)))
    }

    fn by_extension(extension: &str) -> Option<Self> {
        Self::among(&LANGUAGES, extension)
    }

    fn among(rows: &'static [Syntax], extension: &str) -> Option<Self> {
        let extension = extension.to_ascii_lowercase();
        rows.iter().find(|row| has(row.extensions, &extension)).map(Self)
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name)
    }
}

/// The program that a `#!` line runs, without its folder or version.
fn interpreter(text: &str) -> Option<&str> {
    let line = text.trim_start_matches('\u{feff}').strip_prefix("#!")?.lines().next()?;
    let arguments = line.split_whitespace().filter(|it| !it.starts_with('-') && !it.contains('='));
    let program = arguments.filter_map(|it| it.rsplit('/').next()).find(|&it| it != "env")?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// Whether `word` is in a list of words with spaces between them.
pub(super) fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// One row of the table. Each list is words with spaces between them.
pub(super) struct Syntax {
    pub name: &'static str,
    pub extensions: &'static str,
    /// Set only for a format of data: the files that have it without its extension.
    pub file_names: &'static str,
    pub interpreters: &'static str,
    /// How its definitions look, for finding them without the grammar.
    pub style: Style,
    /// How it writes comments, strings and imports, for following names.
    pub dialect: &'static Dialect,
    /// Picks the grammar for a text.
    pub grammar: fn(&str) -> tree_sitter::Language,
    /// Blanks whatever in a text is not code.
    pub code: fn(&str) -> Cow<'_, str>,
    /// The grammar can read no more lines than this at once.
    pub max_lines: usize,
    /// Set only for a format of data: the names that one of its keys spells, outermost first.
    pub key_names: Option<fn(&str) -> Vec<String>>,
    /// Gives the text to parse, with every line in its place, or refuses it.
    pub prepare: fn(&str) -> Result<Cow<'_, str>, ParseError>,
    /// The first rule that fits a node decides.
    pub rules: &'static [Rule],
    /// Kinds of node that belong to the definition below them.
    pub attributes: &'static str,
    /// Kinds of node that count as part of the definition directly inside them.
    pub wrappers: &'static str,
    /// Kinds of node that are a function without a name.
    pub closures: &'static str,
    /// Other kinds of node whose contents are local.
    pub blocks: &'static str,
    /// Kinds of node that call a macro, whose arguments may be Rust's items.
    pub macro_calls: &'static str,
    /// Words after which the rest of a line may define anything.
    pub keywords: &'static str,
    /// Whether `a b` can define `a` with no keyword on the line.
    pub has_type_after_name: bool,
    /// Whether a string that opens a body is its doc comment.
    pub has_docstrings: bool,
    /// Whether `//!` speaks of what is around it, and not of what follows.
    pub has_inner_comments: bool,
    /// Whether a name can end in `!` or `?`.
    pub has_marked_names: bool,
}

impl Syntax {
    pub fn is_data(&self) -> bool {
        self.key_names.is_some()
    }
}

/// Says which nodes are definitions, and where their names are.
///
/// A path leads down from the node, with `/` between steps. A step is a field or, failing that, a
/// kind of child. It takes the first that fits, or all of them if it ends in `*`. The
/// empty path leads to the node itself.
pub(super) struct Rule {
    pub nodes: &'static str,
    pub kind: Kind,
    pub name: &'static str,
    /// The path to a type, before the name, that the definition belongs to.
    pub owner: Option<&'static str>,
    /// The kinds of node that it must be directly inside, innermost first.
    pub within: &'static [&'static str],
    pub condition: Condition,
}

#[derive(Clone, Copy)]
pub(super) enum Condition {
    Always,
    HasBody,
    /// Its name is a node of this kind.
    NamedBy(&'static str),
    /// One of these words comes before the end of its name.
    Says(&'static str),
    /// Its value is one of these kinds of node.
    Holds(&'static str),
    /// Its value is a call with one of these kinds of node among its arguments.
    Wraps(&'static str),
    /// Its name is a pattern that binds names, and it is not an import.
    Destructures,
    /// It is a variable with a plain name, and not an import.
    IsVariable,
    /// Its declarator is a function's, and not a pointer's to one.
    DeclaresFunction,
}

impl Rule {
    pub const fn new(kind: Kind, nodes: &'static str) -> Self {
        Self { nodes, kind, name: "name", owner: None, within: &[], condition: Condition::Always }
    }

    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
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
