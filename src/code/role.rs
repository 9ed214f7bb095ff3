//! A file's role is what it is for, as far as the customs of naming and its first lines tell.

use super::file_type::{FileType, is_lock_file};
use super::languages::Language;
use crate::base::file_name::{extension, file_name, folder, split_extension, stem};
use crate::base::words::{self, is_among};

#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// From the project's root, with slashes.
    pub path: &'a str,
    pub marked: Option<Mark>,
}

/// What `.gitattributes` says of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Generated,
    Vendored,
    Documentation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    Test,
    Example,
    Document,
    /// What declares a package, its dependencies and its build.
    Manifest,
    /// The jobs of continuous integration.
    Pipeline,
    /// Settings, templates, style sheets, and whatever is not known.
    Other,
    Data,
    Changelog,
    Licence,
    Translation,
    Picture,
    Lock,
    /// Also minified files and source maps.
    Generated,
    Vendored,
}

/// A larger file of settings is data.
const MAX_SETTINGS_BYTES: usize = 100_000;
const MANIFESTS: &str = "cargo.toml package.json pyproject.toml setup.py setup.cfg go.mod pom.xml \
    build.gradle build.gradle.kts build.sbt gemfile composer.json mix.exs package.swift makefile \
    cmakelists.txt meson.build build.zig pubspec.yaml deno.json requirements.txt dockerfile";
/// A language that is parsed lists its own.
const GENERATED_ENDINGS: &str = ".min.css .js.map .mjs.map .css.map .ts.map";
const PIPELINES: &str = ".gitlab-ci.yml .travis.yml jenkinsfile azure-pipelines.yml appveyor.yml \
    .appveyor.yml .cirrus.yml .drone.yml bitbucket-pipelines.yml";

const LANGUAGES: &str = "ar bn de es fa fr he hi hu id it ja ko nl pt ru sv th tr uk vi zh";

impl Role {
    pub fn of_path(file: &File) -> Self {
        let path = file.path.to_ascii_lowercase();
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let (stem, extension) = split_extension(name);
        let file_type = FileType::of_extension(extension);
        let is_source = file_type.is_code();
        let is_prose = extension.is_empty() || file_type.is_prose();
        let by_folder = Self::of_folders(folders, is_source);

        if file_type == FileType::Lock || is_lock_file(file_name(file.path).as_bytes()) {
            Self::Lock
        } else if file.marked == Some(Mark::Generated) || has_generated_name(stem, name) {
            Self::Generated
        } else if file.marked == Some(Mark::Vendored)
            || by_folder == Some(Self::Vendored)
            || is_released_script(stem, extension)
        {
            Self::Vendored
        } else if file_type == FileType::Picture {
            Self::Picture
        } else if file_type == FileType::Translation
            || file_type == FileType::Structured && is_locale(self::stem(file.path))
        {
            Self::Translation
        } else if !is_source && is_licence(stem) {
            Self::Licence
        } else if is_prose
            && is_among(stem, "changelog changes history news releases release-notes")
        {
            Self::Changelog
        } else if is_among(name, PIPELINES) || folders.starts_with(".github/workflows") {
            Self::Pipeline
        } else if matches!(file_type, FileType::Table | FileType::Log | FileType::Data) {
            Self::Data
        } else if is_source && has_test_name(file.path) {
            Self::Test
        } else if let Some(role) = by_folder {
            role
        } else if is_among(name, MANIFESTS)
            || file_type == FileType::Manifest
            || extension == "gemspec"
        {
            Self::Manifest
        } else if file.marked == Some(Mark::Documentation) {
            Self::Document
        } else if is_source {
            Self::Source
        } else if file_type.is_prose() || stem == "readme" {
            Self::Document
        } else {
            Self::Other
        }
    }

    /// The role that the folders give to what is in them. The first that a file has counts.
    fn of_folders(folders: &str, is_source: bool) -> Option<Self> {
        let mut role = None;
        for folder in folders.split('/') {
            let found = match folder.trim_matches('_') {
                "vendor" | "vendored" | "third_party" | "third-party" | "thirdparty"
                | "3rdparty" | "node_modules" | "bower_components" | "site-packages" => {
                    return Some(Self::Vendored);
                }
                "licenses" | "licences" if !is_source => return Some(Self::Licence),
                "changelog" | "changelog.d" | "changes" | "releases" | "release-notes"
                | "releasenotes" | "whats_new" | "whatsnew" | ".changeset"
                    if !is_source =>
                {
                    return Some(Self::Changelog);
                }
                "locale" | "locales" | "translations" | "i18n" | "l10n" if !is_source => {
                    return Some(Self::Translation);
                }
                "generated" => return Some(Self::Generated),
                // Below these, `com/example` and the like spell a package.
                "java" | "kotlin" | "scala" if folders.contains("src/main/") => break,
                "test" | "tests" | "testing" | "spec" | "testdata" | "fixtures" | "e2e"
                | "mocks" | "fuzz" | "selftests" | "testsuite" => Self::Test,
                "example" | "examples" | "samples" | "demo" | "demos" | "tutorials" | "bench"
                | "benches" | "benchmarks" | "galleries" => Self::Example,
                "doc" | "docs" | "documentation" | "man" => Self::Document,
                ".circleci" | ".buildkite" | "ci" | ".ci" => Self::Pipeline,
                _ => continue,
            };
            role = role.or(Some(found));
        }
        role
    }

    /// Corrects the role that a path suggests by what the text shows.
    pub fn given_text(self, path: &str, text: &[u8]) -> Self {
        let may_be_data = FileType::of(path) == FileType::Structured || extension(path) == "sql";
        if self.is_bulk() {
            self
        } else if says_it_is_generated(text) || self != Self::Document && is_minified(text) {
            if self == Self::Data || may_be_data { Self::Data } else { Self::Generated }
        } else if text.len() > MAX_SETTINGS_BYTES && (self == Self::Other || may_be_data) {
            Self::Data
        } else if self == Self::Other && text.starts_with(b"#!") {
            Self::Source
        } else {
            self
        }
    }

    pub fn is_settings(self) -> bool {
        matches!(self, Self::Manifest | Self::Pipeline | Self::Other)
    }

    /// Whether such a file is of no use unless the question asks for it.
    pub fn is_bulk(self) -> bool {
        use Role::*;
        matches!(self, Changelog | Licence | Translation | Picture | Lock | Generated | Vendored)
    }
}

/// `jquery-3.5.1.js`: only a copy of a release has its version in its name.
fn is_released_script(stem: &str, extension: &str) -> bool {
    let version = stem.rsplit_once('-').map_or("", |(_, version)| version);
    matches!(extension, "js" | "css")
        && version.starts_with(|c: char| c.is_ascii_digit())
        && version.contains('.')
}

/// Whether a folder is named for a language other than English: `docs/ja/`, `zh_CN/`.
pub fn is_translated(path: &str) -> bool {
    folder(path).split('/').any(is_locale)
}

/// `ja`, `pt-BR` or `zh_Hans`.
fn is_locale(name: &str) -> bool {
    let (language, region) = name.split_once(['-', '_']).unwrap_or((name, ""));
    let is_region = region.len() == 2 && region.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_regional = is_region && language.len() == 2 && language != "en";
    is_regional || name.len() <= "zh-hans".len() && is_among(language, LANGUAGES)
}

fn is_licence(stem: &str) -> bool {
    let first = stem.split(['-', '_', '.']).next().unwrap_or(stem);
    is_among(first, "license licence unlicense copying copyright notice authors patents")
}

fn has_generated_name(stem: &str, name: &str) -> bool {
    let own = Language::of(name, "").map_or(GENERATED_ENDINGS, |it| it.syntax().generated_endings);
    stem.ends_with("generated") || ends_in_any(name, own)
}

fn ends_in_any(name: &str, endings: &str) -> bool {
    endings.split_ascii_whitespace().any(|ending| name.ends_with(ending))
}

/// `test_cart.py`, `cart_test.go`, `cart.spec.ts`, `CartTest.java`, `tests.rs`.
fn has_test_name(path: &str) -> bool {
    let stem = stem(path);
    let last = words::split(stem).last().copied().unwrap_or_default();
    stem.starts_with("test_")
        || matches!(last, "test" | "tests" | "Test" | "Tests" | "conftest" | "unittest")
        || stem.ends_with(".spec")
        || Language::of(path, "").is_some_and(|it| ends_in_any(stem, it.syntax().test_endings))
}

/// Whether a comment in the first lines says so, as generators write it.
fn says_it_is_generated(text: &[u8]) -> bool {
    let start = &text[..text.len().min(600)];
    if memchr::memmem::find(start, b"enerated")
        .or(memchr::memmem::find(start, b"ENERATED"))
        .is_none()
    {
        return false;
    }
    let start = String::from_utf8_lossy(start).to_ascii_lowercase();
    let is_warned = start.contains("do not edit") || start.contains("do not modify");
    start.lines().filter(|line| !line.starts_with(char::is_alphabetic)).any(|line| {
        let said = line.trim_start_matches(|c: char| !c.is_alphabetic() && c != '@');
        let said = ["this file ", "this code ", "is ", "was ", "has been "]
            .iter()
            .fold(said, |said, opening| said.strip_prefix(opening).unwrap_or(said));
        let openings = ["@generated", "auto-generated", "autogenerated", "automatically generated"];
        is_warned && line.contains("generated")
            || openings.iter().any(|opening| said.starts_with(opening))
    })
}

/// Whether the lines are far longer than anyone writes them, in most of the places looked at.
fn is_minified(text: &[u8]) -> bool {
    const SAMPLE: usize = 4000;
    let Some(last_start) = text.len().checked_sub(SAMPLE) else { return false };
    let samples = [1, 2, 3].map(|quarter| &text[last_start / 4 * quarter..][..SAMPLE]);
    let is_dense = |sample: &[u8]| memchr::memchr_iter(b'\n', sample).nth(SAMPLE / 400).is_none();
    samples.into_iter().filter(|sample| is_dense(sample)).count() >= 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_tell_roles() {
        for (role, paths) in [
            (Role::Source, "src/license.rs history.go src/main/java/com/example/A.java latest.py"),
            (Role::Test, "a_test.go a.spec.ts src/CartTest.java tests/data.json __tests__/a.js"),
            (Role::Test, "a_spec.rb a_spec.lua a_test.exs a_test.dart ASpec.scala ASuite.scala"),
            (Role::Source, "open_api_spec.py KeySpec.java src/main/scala/com/example/A.scala"),
            (Role::Example, "examples/a.rs benches/b.rs"),
            (Role::Document, "README docs/conf.py GUIDE.md"),
            (Role::Manifest, "Cargo.toml web/package.json CMakeLists.txt build.sbt mix.exs"),
            (Role::Pipeline, ".github/workflows/test.yml .gitlab-ci.yml"),
            (Role::Changelog, "CHANGELOG.md NEWS docs/releases/1.2.txt"),
            (Role::Licence, "LICENSE-MIT COPYING LICENSES/GPL-2.0"),
            (Role::Translation, "po/de.po web/locales/fr.json web/messages/km-KH.json"),
            (Role::Lock, "Cargo.lock go.sum web/package-lock.json"),
            (Role::Generated, "app.min.js app.js.map api.pb.go a_pb2.py a.g.dart a.freezed.dart"),
            (Role::Vendored, "vendor/a/b.go tests/third_party/c.c"),
        ] {
            for path in paths.split(' ') {
                assert_eq!(Role::of_path(&File { path, marked: None }), role, "{path}");
            }
        }
    }

    #[test]
    fn texts_tell_what_a_tool_wrote() {
        let is_generated =
            |path, text: &str| Role::Source.given_text(path, text.as_bytes()) == Role::Generated;
        assert!(is_generated("a.go", "// Code generated by stringer. DO NOT EDIT.\n"));
        assert!(is_generated("a.c", "/* This file is automatically generated. */\n"));
        assert!(is_generated("a.js", &"var a=1;".repeat(1000)));
        assert!(!is_generated("a.rs", "//! Checks the ids that are generated for users.\n"));
        let prose = "A paragraph on one line. ".repeat(1000);
        assert_eq!(Role::Document.given_text("a.md", prose.as_bytes()), Role::Document);
    }
}
