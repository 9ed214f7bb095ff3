//! An import is a line by which one file leans on another. It is told by its looks, and matched to
//! files by name alone.

use std::collections::HashMap;

use crate::base::file_name::{file_name, module_path, split_extension};
use crate::base::words::is_among;
use crate::code::role::File;

/// Imports are looked for in this many lines from the top.
const IMPORT_LINES: usize = 150;

/// The names by which source files can be imported: the last segment of a module's path, and the
/// last two.
pub struct Modules<'a> {
    /// By whether it is C or its synonyms, which share no imports with other languages, and by name.
    places: HashMap<(bool, &'a str, &'a str), usize>,
    /// The files that have each name.
    pub files: Vec<Vec<usize>>,
}

impl<'a> Modules<'a> {
    pub fn new(files: &[File<'a>], sources: &[usize]) -> Self {
        let mut modules = Self { places: HashMap::new(), files: Vec::new() };
        for &file in sources {
            let path = files[file].path;
            // Go imports folders, and C imports only headers.
            let module = match path.rsplit_once('/') {
                Some((folder, name)) if name.ends_with(".go") => folder,
                _ if path.ends_with(".c") => continue,
                _ => module_path(path),
            };
            let is_c = is_among(split_extension(file_name(path)).1, "h hh hpp hxx cc cpp cxx m mm");
            let mut segments = module.rsplit('/');
            let name = segments.next().unwrap_or_default();
            for folder in segments.next().into_iter().chain([""]) {
                let place =
                    *modules.places.entry((is_c, folder, name)).or_insert(modules.files.len());
                if place == modules.files.len() {
                    modules.files.push(Vec::new());
                }
                modules.files[place].push(file);
            }
        }
        modules
    }

    /// The places in `files` of the modules that `text` imports.
    pub fn imported_by(&self, text: &str) -> Vec<usize> {
        let mut imported = Vec::new();
        for line in text.lines().take(IMPORT_LINES).map(str::trim).filter(|line| is_import(line)) {
            let is_c = line.starts_with("#include");
            let mut before = "";
            let names = line.split(|c: char| !c.is_alphanumeric() && !"_-$".contains(c));
            for name in names.filter(|name| !name.is_empty()).skip(1) {
                imported.extend(
                    self.places.get(&(is_c, before, name)).or(self.places.get(&(is_c, "", name))),
                );
                before = name;
            }
        }
        imported.sort_unstable();
        imported.dedup();
        imported
    }
}

fn is_import(line: &str) -> bool {
    if ["use std::", "use core::", "import java."].iter().any(|start| line.starts_with(start)) {
        return false;
    }
    let openings =
        ["import ", "from ", "use ", "pub use ", "using ", "#include", "} from ", "require"];
    let is_go_package = line.starts_with('"') && line.ends_with('"') && line.contains('/');
    is_go_package
        || line.contains("require(")
        || openings.iter().any(|start| line.starts_with(start))
}
