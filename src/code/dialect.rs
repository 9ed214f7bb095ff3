//! A dialect is what following names must know of a family of languages, none of which takes a
//! grammar: how it writes comments and strings, and where a bare name may be defined. Files refer
//! to each other only within a dialect.

#[derive(Debug)]
pub struct Dialect {
    name: &'static str,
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
    const fn line(delimiter: &'static str) -> Self {
        let (open, close) = (delimiter, delimiter);
        Self { open, close, spans_lines: false, has_escapes: true, interpolation: None }
    }

    const fn block(delimiter: &'static str) -> Self {
        Self { spans_lines: true, ..Self::line(delimiter) }
    }

    const fn raw(open: &'static str, close: &'static str) -> Self {
        Self { open, has_escapes: false, ..Self::block(close) }
    }

    const fn opened_by(self, open: &'static str) -> Self {
        Self { open, ..self }
    }

    const fn with(self, interpolation: &'static str) -> Self {
        Self { interpolation: Some(interpolation), ..self }
    }
}

const TRIPLE: &str = "\"\"\"";

impl Dialect {
    pub const C: Self = Self {
        name: "C",
        line_comments: &["//"],
        has_block_comments: true,
        quotes: &[Quote::raw("R\"(", ")\""), Quote::line("\"")],
        name_signs: b"",
        visibility: Visibility::Project,
        has_implicit_self: true,
        has_properties: false,
        mixin_keywords: &[],
    };

    pub const RUST: Self = Self {
        name: "Rust",
        quotes: &[
            Quote::raw("r##\"", "\"##"),
            Quote::raw("r#\"", "\"#"),
            Quote::raw("r\"", "\""),
            Quote::block("\""),
        ],
        visibility: Visibility::File,
        has_implicit_self: false,
        ..Self::C
    };

    pub const GO: Self = Self {
        name: "Go",
        quotes: &[Quote::raw("`", "`"), Quote::line("\"")],
        visibility: Visibility::Folder,
        has_implicit_self: false,
        ..Self::C
    };

    pub const JVM: Self = Self {
        name: "JVM",
        quotes: &[Quote::block(TRIPLE).with("${"), Quote::line("\"").with("${")],
        visibility: Visibility::Folder,
        ..Self::C
    };

    pub const C_SHARP: Self = Self {
        name: "C#",
        has_properties: true,
        quotes: &[
            Quote::raw(TRIPLE, TRIPLE),
            Quote::raw("@\"", "\""),
            Quote::line("\"").opened_by("$\"").with("{"),
            Quote::line("\""),
        ],
        ..Self::C
    };

    pub const SWIFT: Self = Self {
        name: "Swift",
        has_properties: true,
        quotes: &[Quote::block(TRIPLE).with("\\("), Quote::line("\"").with("\\(")],
        ..Self::C
    };

    /// JavaScript and TypeScript.
    pub const SCRIPT: Self = Self {
        name: "JavaScript",
        quotes: &[Quote::block("`").with("${"), Quote::line("\""), Quote::line("'")],
        name_signs: b"$",
        visibility: Visibility::File,
        has_implicit_self: false,
        has_properties: true,
        ..Self::C
    };

    pub const PHP: Self = Self {
        name: "PHP",
        mixin_keywords: &["use"],
        has_implicit_self: false,
        line_comments: &["//", "# "],
        quotes: &[Quote::line("\"").with("{"), Quote::line("'")],
        ..Self::C
    };

    pub const PYTHON: Self = Self {
        name: "Python",
        line_comments: &["#"],
        has_block_comments: false,
        quotes: &[
            Quote::block(TRIPLE).opened_by("f\"\"\"").with("{"),
            Quote::block(TRIPLE),
            Quote::block("'''"),
            Quote::line("\"").opened_by("f\"").with("{"),
            Quote::line("'").opened_by("f'").with("{"),
            Quote::line("\""),
            Quote::line("'"),
        ],
        name_signs: b"",
        visibility: Visibility::File,
        has_implicit_self: false,
        has_properties: true,
        mixin_keywords: &[],
    };

    pub const RUBY: Self = Self {
        name: "Ruby",
        mixin_keywords: &["include", "extend", "prepend"],
        quotes: &[Quote::line("\"").with("#{"), Quote::line("'")],
        name_signs: b"?!",
        visibility: Visibility::Project,
        has_implicit_self: true,
        ..Self::PYTHON
    };

    pub const SHELL: Self = Self {
        name: "shell",
        name_signs: b"-",
        line_comments: &["# "],
        // Between double quotes, a variable or a command may stand anywhere.
        quotes: &[Quote::line("'")],
        ..Self::RUBY
    };
}
