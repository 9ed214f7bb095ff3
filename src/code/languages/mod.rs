//! A language is one file here and one sample in `tests/languages`. The rest of the program reads its
//! [`Syntax`], and never asks which language it is.
//!
//! # Adding a language
//!
//! 1. Add its tree-sitter grammar to `Cargo.toml`. Read the grammar's `scanner.c` first: if some text
//!    can make it overrun its saved state, refuse that text in `prepare`, as `python` does.
//! 2. Copy `go.rs`, the plainest file, and list the new one in `LANGUAGES`. If `code/file_type.rs` has
//!    its extensions among those with no grammar, take them out.
//! 3. Write a [`syntax::Rule`] for each kind of node that defines a name. The grammar's
//!    `node-types.json` has the kinds and their fields, and its `queries/tags.scm` is a start. Where no
//!    path leads to the name, give a function, as `c` does for its declarators.
//! 4. Set whatever else differs from [`syntax::PLAIN`]. Each field of [`Syntax`] says what it is for.
//!    For following names, its [`naming::Naming`] lists the nodes that import and that declare variables.
//! 5. Write the sample, with the language's awkward forms. Below a line of `===` it has a file name,
//!    the lines of its outline, and the lines of each name: see `definitions/tests/samples.rs`.
//!    `cargo test samples` prints what differs, and fails for a language that has no sample.
//! 6. Ranking reads many files by lines, with one vocabulary for all languages. If a function or a type
//!    opens with a keyword that `definitions/by_line.rs` lacks, add it there.
//! 7. Name the language in the manual.

mod c;
mod c_sharp;
mod components;
mod dart;
mod elixir;
mod go;
mod java;
mod javascript;
mod json;
mod kotlin;
mod lua;
mod php;
mod python;
mod ruby;
mod rust;
mod scala;
mod shell;
mod swift;
mod toml;
mod yaml;

pub mod definition;
pub mod naming;
pub mod node;
pub mod syntax;
pub mod text;

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use crate::base::file_name::{extension, file_name};
use crate::base::words::is_among;
use syntax::{Style, Syntax};

static LANGUAGES: &[Syntax] = &[
    rust::RUST,
    python::PYTHON,
    javascript::JAVASCRIPT,
    javascript::TYPESCRIPT,
    javascript::TSX,
    go::GO,
    java::JAVA,
    c::C,
    c::CPP,
    c::HEADER,
    c_sharp::C_SHARP,
    ruby::RUBY,
    php::PHP,
    kotlin::KOTLIN,
    swift::SWIFT,
    scala::SCALA,
    dart::DART,
    lua::LUA,
    elixir::ELIXIR,
    shell::SHELL,
    components::COMPONENT,
    components::ASTRO,
];

static DATA_FORMATS: &[Syntax] = &[json::JSON, yaml::YAML, toml::TOML];

static BY_EXTENSION: LazyLock<HashMap<&str, Language>> = LazyLock::new(|| {
    let each = |it: Language| it.extensions().split(' ').map(move |extension| (extension, it));
    Language::all().flat_map(each).collect()
});

#[derive(Clone, Copy)]
pub struct Language(&'static Syntax);

impl Language {
    /// The language of a file, by its extension or, if it has none, by its `#!` line.
    pub fn of(path: &str, text: &str) -> Option<Self> {
        match extension(path) {
            "" => {
                let program = interpreter(text)?;
                Self::all().find(|it| is_among(program, it.0.interpreters))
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

    pub fn syntax(self) -> &'static Syntax {
        self.0
    }

    pub(super) fn of_data(path: &str) -> Option<Self> {
        let (name, extension) = (file_name(path), extension(path).to_ascii_lowercase());
        let by_name = DATA_FORMATS.iter().find(|it| is_among(name, it.file_names));
        by_name.or(DATA_FORMATS.iter().find(|it| is_among(&extension, it.extensions))).map(Self)
    }

    fn by_extension(extension: &str) -> Option<Self> {
        BY_EXTENSION.get(extension.to_ascii_lowercase().as_str()).copied()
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
