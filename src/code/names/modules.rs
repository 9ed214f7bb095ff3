//! Which of a project's files an import means. No build configuration is read: a module is known by
//! the end of its path, and among equals by its nearness to the importing file.

use std::collections::HashMap;

use super::imports::{self, Import, Start};
use super::tokens;
use crate::base::file_name::{extension, file_name, folder, module_path, shared_folders};
use crate::code::definitions::Language;
use crate::code::dialect::{Dialect, Visibility};
use crate::code::role::File;

/// Where only the imports of a text are wanted, they are looked for in this much of it.
const MAX_HEAD_BYTES: usize = 8 << 10;
/// A path of words may run this far past its module, as in `use module::Type::Variant`.
const MAX_MEMBERS: usize = 2;
/// Folders that hold a package's source and have no place in its imports.
const SOURCE_FOLDERS: [&str; 2] = ["src", "lib"];

#[derive(Default)]
pub struct Modules<'a> {
    /// By the last segment of the module's path, in which a hyphen counts as an underscore.
    by_name: HashMap<String, Vec<Module<'a>>>,
}

struct Module<'a> {
    file: usize,
    path: &'a str,
    dialect: &'static Dialect,
    /// Whether the file stands for its folder, as `__init__.py` and `lib.rs` do.
    is_package: bool,
}

/// What an import leads to. It has no files if it is a library's.
#[derive(Debug, Default)]
pub struct Imported<'i> {
    pub files: Vec<usize>,
    /// What is taken from those files, unless it is the module itself.
    pub member: Option<&'i str>,
}

impl<'a> Modules<'a> {
    /// The modules that the files at `indices` are.
    pub fn new(files: &[File<'a>], indices: &[usize]) -> Self {
        let mut modules = Self::default();
        for &file in indices {
            let own = files[file].path;
            let Some(dialect) = Language::of(own, "").map(Language::dialect) else { continue };
            // Go imports folders.
            let path = if *dialect == Dialect::GO { folder(own) } else { module_path(own) };
            // Kotlin imports a name from its package, in whichever file that is.
            let package = Some(folder(own)).filter(|_| extension(own) == "kt");
            for path in [path].into_iter().chain(package) {
                let module =
                    Module { file, path, dialect, is_package: path.len() <= folder(own).len() };
                modules.by_name.entry(key(file_name(path))).or_default().push(module);
            }
        }
        modules
    }

    /// For each import at the top of `text`, the files that it may mean.
    pub fn imported_by(&self, path: &str, text: &str) -> Vec<Vec<usize>> {
        let Some(language) = Language::of(path, text) else { return Vec::new() };
        let code = language.code(text);
        let head = &code[..code.floor_char_boundary(MAX_HEAD_BYTES)];
        let (imports, _) = imports::imports(head, &tokens::tokens(head, language.dialect()));
        let mut imported =
            Vec::from_iter(imports.iter().map(|import| self.resolve(path, import).files));
        imported.retain(|files| !files.is_empty());
        imported.sort_unstable();
        imported.dedup();
        imported
    }

    pub(super) fn resolve<'i>(&self, importer: &str, import: &'i Import) -> Imported<'i> {
        let Some(dialect) = Language::of(importer, "").map(Language::dialect) else {
            return Imported::default();
        };
        let (segments, base) = (&import.segments[..], base(importer, import.start));
        let most_members = if import.member.is_some() { 0 } else { MAX_MEMBERS };
        for length in (segments.len().saturating_sub(most_members)..=segments.len()).rev() {
            let files = match base {
                Some(base) => self.at(base, &segments[..length], dialect),
                None => self.ending_in(&segments[..length], importer, dialect),
            };
            if !files.is_empty() {
                let member = import.member.as_ref().or(segments[length..].last());
                return Imported { files, member: member.map(String::as_str) };
            }
        }
        Imported::default()
    }

    /// The files of the module at `segments` below the folder `base`.
    fn at(&self, base: &str, segments: &[String], dialect: &Dialect) -> Vec<usize> {
        let path = Vec::from_iter(
            [base]
                .into_iter()
                .filter(|base| !base.is_empty())
                .chain(segments.iter().map(String::as_str)),
        )
        .join("/");
        let spellings = [path.as_str(), path.strip_suffix("/src").unwrap_or(&path)];
        let found = spellings.iter().flat_map(|&path| {
            self.named(file_name(path), dialect).filter(move |it| it.path == path)
        });
        let mut files = Vec::from_iter(found.map(|module| module.file));
        files.sort_unstable();
        files.dedup();
        files
    }

    fn ending_in(&self, segments: &[String], importer: &str, dialect: &Dialect) -> Vec<usize> {
        let Some(last) = segments.last() else { return Vec::new() };
        // A workspace names its package `grep_printer`, and keeps it in `printer/`.
        let short =
            last.rsplit_once(['_', '-']).filter(|_| segments.len() == 1).map(|(_, short)| short);
        let packages = short
            .into_iter()
            .flat_map(|short| self.named(short, dialect).filter(|it| it.is_package));
        let (mut best, mut files) = ((0, 0), Vec::new());
        for module in self.named(last, dialect).chain(packages) {
            let Some(matched) = self.segments_matched(module, segments, importer) else { continue };
            let fit = (matched, shared_folders(module.path, importer));
            if fit > best {
                (best, files) = (fit, Vec::new());
            }
            if fit == best {
                files.push(module.file);
            }
        }
        files
    }

    /// How many of `segments` end the path of `module`, unless those are too few to mean it.
    fn segments_matched(
        &self,
        module: &Module,
        segments: &[String],
        importer: &str,
    ) -> Option<usize> {
        let mut own =
            module.path.rsplit('/').skip(1).filter(|it| !SOURCE_FOLDERS.contains(it)).peekable();
        let written =
            segments.iter().rev().skip(1).filter(|it| !SOURCE_FOLDERS.contains(&it.as_str()));
        let mut matched = 1;
        for segment in written {
            if own.next_if(|own| key(segment).ends_with(&key(own))).is_none() {
                let is_long_name =
                    own.peek().is_none() && module.dialect.visibility == Visibility::Folder;
                let is_named_package = module.is_package && !self.is_in_package(module);
                return (matched > 1
                    || is_long_name
                    || is_named_package && module.dialect.visibility == Visibility::File)
                    .then_some(matched);
            }
            matched += 1;
        }
        // A bare `json` is the library's, whatever `app/json.py` there is inside a package.
        let is_child =
            folder(module.path) == module_path(importer) && *module.dialect == Dialect::RUST;
        let is_near = module.is_package || folder(module.path) == folder(importer);
        let is_reachable = matched > 1
            || own.peek().is_none()
            || module.dialect.visibility == Visibility::Project
            || is_child
            || is_near && (*module.dialect == Dialect::RUST || !self.is_in_package(module));
        is_reachable.then_some(matched)
    }

    fn is_in_package(&self, module: &Module) -> bool {
        !self.at(folder(module.path), &[], module.dialect).is_empty()
    }

    fn named<'s>(
        &'s self,
        name: &str,
        dialect: &'s Dialect,
    ) -> impl Iterator<Item = &'s Module<'a>> + use<'s, 'a> {
        self.by_name
            .get(&key(name))
            .into_iter()
            .flatten()
            .filter(move |module| module.dialect == dialect)
    }
}

fn key(segment: &str) -> String {
    segment.replace('-', "_")
}

/// The folder that a relative import starts from.
fn base(importer: &str, start: Start) -> Option<&str> {
    let above = |path, count| (0..count).fold(path, |path, _| folder(path));
    match start {
        Start::Package => None,
        Start::Folder(up) => Some(above(importer, up + 1)),
        Start::Module(up) if matches!(file_name(importer), "mod.rs" | "lib.rs" | "main.rs") => {
            Some(above(importer, up + 1))
        }
        Start::Module(up) => Some(above(module_path(importer), up)),
        Start::Root => match importer.rfind("/src/") {
            Some(at) => Some(&importer[..at + "/src".len()]),
            None if importer.starts_with("src/") => Some("src"),
            // Without such a folder, the top is not known.
            None => None,
        },
    }
}
