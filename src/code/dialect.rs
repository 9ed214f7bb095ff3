//! A dialect is what following names must know of a family of languages, none of which takes a
//! grammar: how it writes comments and strings, and where a bare name may be defined. Files refer
//! to each other only within a dialect. Each is written in the file of its language.

#[derive(Debug)]
pub struct Dialect {
    pub name: &'static str,
    pub line_comments: &'static [&'static str],
    pub has_block_comments: bool,
    /// Longer delimiters come first.
    pub quotes: &'static [Quote],
    /// The signs that a name may hold beside letters, digits and underscores.
    pub name_signs: &'static [u8],
    pub visibility: Visibility,
    /// Whether a bare name inside a type may be one of the type's members.
    pub has_implicit_self: bool,
    /// Whether `a.b` without brackets may run a method, rather than read a field.
    pub has_properties: bool,
    /// The words that start a line by which a type takes on another's members.
    pub mixin_keywords: &'static [&'static str],
}

/// One way to write a string.
#[derive(Debug)]
pub struct Quote {
    pub open: &'static str,
    pub close: &'static str,
    pub spans_lines: bool,
    pub has_escapes: bool,
    /// What opens code inside it, up to the matching bracket.
    pub interpolation: Option<&'static str>,
}

/// Which definitions a file can use without importing them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// Only its own.
    File,
    /// Those of its package, which is its folder.
    Folder,
    /// Any.
    Project,
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Quote {
    pub const TRIPLE: &str = "\"\"\"";

    pub const fn line(delimiter: &'static str) -> Self {
        let (open, close) = (delimiter, delimiter);
        Self { open, close, spans_lines: false, has_escapes: true, interpolation: None }
    }

    pub const fn block(delimiter: &'static str) -> Self {
        Self { spans_lines: true, ..Self::line(delimiter) }
    }

    pub const fn raw(open: &'static str, close: &'static str) -> Self {
        Self { open, has_escapes: false, ..Self::block(close) }
    }

    pub const fn opened_by(self, open: &'static str) -> Self {
        Self { open, ..self }
    }

    pub const fn with(self, interpolation: &'static str) -> Self {
        Self { interpolation: Some(interpolation), ..self }
    }
}
