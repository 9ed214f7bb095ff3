//! What a file is, by its name. Every layer that asks gets its answer here.
//!
//! A language that is parsed is one file of `languages`, which this module reads. Any other
//! type of file is one row of [`TYPES`].

use std::collections::HashMap;
use std::sync::LazyLock;

use super::languages::Language;
use super::languages::syntax::Style;
use crate::base::file_name::extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    Code(Style),
    Markdown,
    /// Text for people, in any other markup or none.
    Prose,
    /// A PDF or an Office document, whose text takes converting.
    Document,
    /// Configuration, which is data when it is large.
    Structured,
    /// Style sheets, and settings that people write by hand.
    Settings,
    /// One record a line.
    Table,
    Log,
    Diff,
    Data,
    Picture,
    Translation,
    Manifest,
    Lock,
    Unknown,
}

const TYPES: [(FileType, &str); 15] = [
    (FileType::Code(Style::Signatures), "m mm groovy d glsl hlsl"),
    (
        FileType::Code(Style::Keywords),
        "pyx pxd pl pm jl zig nim vim proto sol cr gd fish ps1 tcl wgsl graphql \
         f f90 clj cljs erl hrl hs ml mli fs r v sv vhd el lisp scm rkt sql s asm elm tf nix pas \
         adb ads y l awk vb",
    ),
    (FileType::Markdown, "md markdown mdx mdown mkd qmd"),
    (FileType::Prose, "rst adoc asciidoc txt org tex pod rdoc texi man 1 5 7 8"),
    (FileType::Document, "pdf docx odt pptx epub"),
    (FileType::Structured, "json xml yaml yml html htm plist ipynb"),
    (FileType::Settings, "toml ini css scss cmake gradle"),
    (FileType::Table, "csv tsv jsonl ndjson"),
    (FileType::Log, "log out err"),
    (FileType::Diff, "diff patch"),
    (FileType::Data, "dat geojson arff har snap golden dump xlsx"),
    (FileType::Picture, "svg png jpg jpeg gif ico webp bmp eps ps ai ttf otf woff woff2 afm"),
    (FileType::Translation, "po pot mo xlf xliff arb strings resx"),
    (FileType::Manifest, "csproj cabal rockspec"),
    (FileType::Lock, "lock lockb lockfile"),
];

/// Package managers' lock files. Sweeps skip these, so a name here changes what `@**` gives.
const LOCK_FILES: [&str; 30] = [
    ".terraform.lock.hcl",
    "Cargo.lock",
    "Cartfile.resolved",
    "Gemfile.lock",
    "Gopkg.lock",
    "MODULE.bazel.lock",
    "Package.resolved",
    "Pipfile.lock",
    "Podfile.lock",
    "bun.lock",
    "bun.lockb",
    "composer.lock",
    "conan.lock",
    "deno.lock",
    "flake.lock",
    "go.sum",
    "go.work.sum",
    "gradle.lockfile",
    "mix.lock",
    "npm-shrinkwrap.json",
    "package-lock.json",
    "packages.lock.json",
    "pdm.lock",
    "pixi.lock",
    "pnpm-lock.yaml",
    "poetry.lock",
    "pubspec.lock",
    "renv.lock",
    "uv.lock",
    "yarn.lock",
];

static BY_EXTENSION: LazyLock<HashMap<&str, FileType>> = LazyLock::new(|| {
    let parsed = Language::all().map(|it| (FileType::Code(it.style()), it.extensions()));
    let mut by_extension = HashMap::new();
    for (file_type, extensions) in TYPES.into_iter().chain(parsed) {
        by_extension.extend(extensions.split_ascii_whitespace().map(|it| (it, file_type)));
    }
    by_extension
});

impl FileType {
    pub fn of(path: &str) -> Self {
        Self::of_extension(extension(path))
    }

    /// `extension` has no dot, and may be in any letter case.
    pub fn of_extension(extension: &str) -> Self {
        let known = BY_EXTENSION.get(extension);
        let known = known.or_else(|| BY_EXTENSION.get(extension.to_ascii_lowercase().as_str()));
        known.copied().unwrap_or(Self::Unknown)
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Code(_))
    }

    /// Whether it is written to be read by people.
    pub fn is_prose(self) -> bool {
        matches!(self, Self::Markdown | Self::Prose | Self::Document)
    }
}

pub fn is_lock_file(name: &[u8]) -> bool {
    LOCK_FILES.iter().any(|lock| name == lock.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_is_parsed_is_code() {
        for extension in Language::all().flat_map(|it| it.extensions().split_ascii_whitespace()) {
            assert!(FileType::of(&format!("a/b.{extension}")).is_code(), "{extension}");
        }
        assert_eq!(FileType::of("A.MD"), FileType::Markdown);
        assert_eq!(FileType::of("a.rs/.md"), FileType::Unknown);
    }
}
