//! The names that a diff takes away, and the files that it moves or deletes. Whatever still uses one
//! is broken.

use crate::base::file_name::{extension, shared_folders};
use crate::base::lines::Lines;
use crate::code::names::{Before, Project, Subject};
use crate::code::role::{File, Role};
use crate::tool_output::diff::{self, FileDiff};

/// Removed names are looked for in this many of a diff's files, and in this many lines of one that
/// does not fit the file.
const MAX_FILES: usize = 64;
const MAX_LINES: usize = 5000;

/// What a diff removes from one file.
pub struct Removed<'a> {
    /// That file, or if it is gone the nearest of its kind.
    pub file: usize,
    /// The path that it had.
    path: String,
    is_deleted: bool,
    has_left_path: bool,
    section: FileDiff<'a>,
}

/// `texts` may hold diffs.
pub fn find<'a>(texts: &[&'a str], files: &[File]) -> Vec<Removed<'a>> {
    let mut found = Vec::new();
    for section in texts.iter().flat_map(|text| diff::read(text)) {
        let Some(path) = section.old_paths.first().filter(|_| found.len() < MAX_FILES) else {
            continue;
        };
        let now = section.new_paths.iter().find_map(|path| file_at(path, files));
        let is_deleted = section.new_paths.is_empty();
        // The two sides of `diff old.py new.py` differ in name too, but both are still there.
        let has_left_path = section.old_paths.iter().all(|old| !section.new_paths.contains(old))
            && files.iter().all(|file| !section.old_paths.iter().any(|old| old == file.path));
        let role = Role::of_path(&File { path, marked: None });
        if (has_left_path || section.removed_lines().next().is_some())
            && (!role.is_bulk() || matches!(role, Role::Translation | Role::Picture))
            && let Some(file) = now.or_else(|| nearest(path, files))
        {
            let is_deleted = is_deleted || now.is_none();
            found.push(Removed { file, path: path.clone(), is_deleted, has_left_path, section });
        }
    }
    found
}

/// The file at `path`, which may start below the root.
fn file_at(path: &str, files: &[File]) -> Option<usize> {
    let ends_so = |file: &File| file.path.strip_suffix(path).is_some_and(|it| it.ends_with('/'));
    files.iter().position(|file| file.path == path).or_else(|| files.iter().position(ends_so))
}

fn nearest(path: &str, files: &[File]) -> Option<usize> {
    (0..files.len()).max_by_key(|&file| {
        (extension(files[file].path) == extension(path), shared_folders(files[file].path, path))
    })
}

impl Removed<'_> {
    pub fn subjects(&self, project: &Project) -> Vec<Subject> {
        let now = project.source(self.file).filter(|_| !self.is_deleted);
        let whole = self.section.undone(now.map_or("", |source| &source.text));
        let is_whole = whole.is_some();
        let (text, removed) = whole.unwrap_or_else(|| {
            let removed = Vec::from_iter(self.section.removed_lines().take(MAX_LINES));
            (removed.join("\n"), Lines::ALL.into())
        });
        let before = Before { path: &self.path, text, is_whole, removed };
        let mut subjects =
            Vec::from_iter(self.has_left_path.then(|| Subject::file(&self.path, self.file)));
        subjects.extend(project.removed_subjects(before, self.file, self.is_deleted));
        subjects
    }
}
