//! What following names must know of a family of languages. Files import each other only within one.

use super::text::leading_word;
use crate::base::words::is_among;

/// How far into a statement the `=` of `name = require("path")` may be.
const MAX_PATTERN_BYTES: usize = 1000;

/// Each list is words with spaces between them.
pub struct Naming {
    pub family: &'static str,
    /// What opens a comment, for text that is read by lines.
    pub comments: &'static str,
    /// The signs that a name may hold beside letters, digits and underscores.
    pub name_signs: &'static [u8],
    pub visibility: Visibility,
    /// Whether a bare name inside a type may be one of the type's members.
    pub has_implicit_self: bool,
    /// Whether `a.b` without brackets may run a method, rather than read a field.
    pub has_properties: bool,
    /// Kinds of node that introduce a function's variables or parameters.
    pub variables: &'static str,
    /// Kinds of node that are an import if one of `import_words` opens them, or opens their value.
    pub imports: &'static str,
    pub import_words: &'static str,
    /// The stems of the files that stand for their folder. With none, a folder means all of its files.
    pub index_files: &'static str,
    /// The first segments of the standard library's modules.
    pub standard_library: &'static str,
    /// The names of the files that say what a module's path means, and how each is read.
    pub manifests: &'static [(&'static str, ReadManifest)],
}

/// Gives `None` for a broken manifest.
pub type ReadManifest = fn(&str) -> Option<Manifest>;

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

/// Modules are written with slashes, and paths start at the manifest's folder.
#[derive(Default)]
pub struct Manifest {
    /// How the modules that it offers to all files start, each with the path that this stands for.
    pub packages: Vec<(String, String)>,
    /// How modules may start in the files below it, each with the path that this stands for.
    pub aliases: Vec<(String, String)>,
    pub dependencies: Vec<String>,
}

impl Naming {
    /// What a family has unless it says otherwise, and what is assumed of code with no grammar.
    pub const PLAIN: Self = Self {
        family: "",
        comments: "// /* # --",
        name_signs: b"",
        visibility: Visibility::Project,
        has_implicit_self: true,
        has_properties: true,
        variables: "",
        imports: "",
        import_words: "import include require",
        index_files: "",
        standard_library: "",
        manifests: &[],
    };

    /// Whether the statement that `code` starts with is an import.
    pub fn opens_import(&self, code: &str) -> bool {
        let mut rest = code.trim_start_matches(['#', '@', ' ', '\t']);
        while is_among(leading_word(rest), "pub crate super global testable") {
            rest = rest[leading_word(rest).len()..].trim_start_matches(['(', ')', ' ']);
        }
        let word = leading_word(rest);
        let after = &rest[word.len()..];
        if word == "export" {
            let exported = after.trim_start().trim_start_matches("type ");
            return is_among(word, self.import_words) && exported.starts_with(['{', '*', '\'']);
        }
        if is_among(word, self.import_words) {
            return after.starts_with([' ', '(', '"', '\'', '<', '{'])
                && !after.trim_start().starts_with(['=', ':']);
        }
        let head = code.bytes().take(MAX_PATTERN_BYTES).position(|byte| b"=(;".contains(&byte));
        let Some(value) = head.and_then(|at| code[at..].strip_prefix('=')) else { return false };
        let value = value.trim_start().trim_start_matches("await ").trim_start_matches('@');
        let called = leading_word(value);
        is_among(called, self.import_words)
            && value[called.len()..].trim_start_matches([' ', '(']).starts_with(['"', '\''])
    }
}

/// The members of a JSON or TOML table, and none of anything else.
pub fn entries(table: &serde_json::Value) -> impl Iterator<Item = (&String, &serde_json::Value)> {
    table.as_object().into_iter().flatten()
}

/// Reads JSON as tools write their settings, with comments and trailing commas.
pub fn json(text: &str) -> Option<serde_json::Value> {
    jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default()).ok()
}
