//! The names that a diff takes away. Whatever still uses one is broken.

use crate::base::file_name::{file_name, module_path, shared_folders};
use crate::code::definitions::Language;
use crate::code::names::{self, Project, Subject};
use crate::code::role::File;
use crate::tool_output::diff;

/// Removed names are looked for in this many of a diff's files, and in this many lines of each.
const MAX_FILES: usize = 64;
const MAX_LINES: usize = 5000;

/// What a diff removes from one file.
pub struct Removed {
    /// That file, or if it is deleted the nearest of its dialect.
    pub file: usize,
    is_deleted: bool,
    module: String,
    /// The names that the removed lines seem to declare.
    names: Vec<String>,
}

/// `texts` may hold diffs.
pub fn find(texts: &[&str], files: &[File]) -> Vec<Removed> {
    let mut found = Vec::new();
    for section in texts.iter().flat_map(|text| diff::read(text)) {
        let Some(path) = section.new_paths.first().or(section.old_paths.first()) else { continue };
        let Some(language) = Language::of(path, "").filter(|_| found.len() < MAX_FILES) else {
            continue;
        };
        let text = Vec::from_iter(section.removed_lines().take(MAX_LINES)).join("\n");
        let declared = names::declared_names(text.as_bytes(), language).into_iter();
        let mut names =
            Vec::from_iter(declared.filter_map(|name| Some(text.get(name)?.to_owned())));
        names.sort_unstable();
        names.dedup();
        if !names.is_empty()
            && let Some(file) = nearest(path, language, files)
        {
            let (is_deleted, module) =
                (section.new_paths.is_empty(), file_name(module_path(path)).to_owned());
            found.push(Removed { file, is_deleted, module, names });
        }
    }
    found
}

/// The file at `path`, which may start below the root, or else the nearest of its dialect.
fn nearest(path: &str, language: Language, files: &[File]) -> Option<usize> {
    let is_of_dialect = |file: &usize| {
        Language::of(files[*file].path, "").is_some_and(|it| it.dialect() == language.dialect())
    };
    let same = files.iter().position(|file| file.path == path);
    let same = same.or_else(|| {
        files
            .iter()
            .position(|file| file.path.strip_suffix(path).is_some_and(|above| above.ends_with('/')))
    });
    same.or_else(|| {
        (0..files.len())
            .filter(is_of_dialect)
            .max_by_key(|&file| shared_folders(files[file].path, path))
    })
}

impl Removed {
    /// Those of the names that the file no longer has.
    pub fn subjects(&self, project: &Project) -> Vec<Subject> {
        let source = project.source(self.file).filter(|_| !self.is_deleted);
        let gone = self.names.iter().filter(|name| source.is_none_or(|it| !it.has(name)));
        gone.map(|name| Subject {
            name: name.clone(),
            home: self.module.clone(),
            file: self.file,
            index: None,
        })
        .collect()
    }
}
