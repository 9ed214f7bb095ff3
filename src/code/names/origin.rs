//! Where an imported name is defined, which may be several files on and under another name.

use super::Project;
use super::imports::Import;
use super::mention::{Mention, Qualifier};
use super::modules::Target;
use super::source::Source;
use crate::base::file_name::{file_name, folder, stem};
use crate::code::languages::naming::Visibility;

const MAX_REEXPORTS: usize = 4;
/// A module of more files is a package, which exports only what it defines.
const MAX_MODULE_FILES: usize = 2;
/// How many of a file's wildcards are searched for a name, and how many are opened for those they have.
const MAX_WILDCARDS: usize = 200;
const MAX_OPENED_WILDCARDS: usize = 4;
const MAX_PATH_WORDS: usize = 8;

/// The files that an import leads to, if that is known, and the name that is meant there.
pub struct Origin<'s> {
    pub files: Vec<usize>,
    pub name: &'s str,
    pub is_library: bool,
}

impl Project<'_> {
    /// What each import of `file` leads to.
    pub(super) fn targets<'s>(&self, file: usize, source: &'s Source) -> &'s [Target] {
        let resolve = |it| self.modules().resolve(self.files[file].path, source.reader.naming, it);
        source.targets.get_or_init(|| source.imports.iter().map(resolve).collect())
    }

    /// `None` if neither the name nor its qualifier is imported or written as a module's path.
    pub(super) fn imported<'s>(
        &'s self,
        file: usize,
        source: &'s Source,
        mention: &Mention<'s>,
    ) -> Option<Origin<'s>> {
        let (name, mut in_statement) = (mention.name, source.imports_at(mention.start));
        if !in_statement.is_empty() {
            let import = in_statement
                .find(|&at| source.imports[at].name() == name)
                .or(source.import_of(name));
            return Some(self.origin(file, source, import?, 0));
        }
        let Qualifier::Word(word) = mention.qualifier else {
            let import = source.import_of(name).filter(|&at| !source.imports[at].is_wildcard);
            let is_bare = matches!(mention.qualifier, Qualifier::None | Qualifier::Label(_));
            return match import {
                _ if !is_bare => None,
                Some(import) => Some(self.origin(file, source, import, 0)),
                None if source.reader.naming.visibility != Visibility::File => None,
                None => self.by_wildcard(file, source, name, 0),
            };
        };
        let (mut words, mut first) = (vec![source.word(word)], source.mention(word));
        while let Qualifier::Word(earlier) = first.qualifier
            && words.len() < MAX_PATH_WORDS
            && !first.is_call
        {
            first = source.mention(earlier);
            words.insert(0, first.name);
        }
        if first.qualifier != Qualifier::None || first.is_call || source.variable(&first).is_some()
        {
            return None;
        }
        let module = match source.import_of(first.name).map(|at| self.origin(file, source, at, 0)) {
            Some(origin) if words.len() == 1 || origin.is_library => origin,
            _ if words.len() == 1 && source.byte(mention.start.wrapping_sub(1)) != b':' => {
                return None;
            }
            _ => {
                let mut path = Import { may_run_on: true, ..Import::default() };
                words.iter().for_each(|word| path.push(word));
                let target =
                    self.modules().resolve(self.files[file].path, source.reader.naming, &path);
                // With dots, `path.name` may as well be a variable's field as a library's module.
                let is_library = target.is_library && source.byte(mention.start - 1) == b':';
                if target.files.is_empty() && !is_library || target.is_doubtful && words.len() > 1 {
                    return None;
                }
                Origin { files: target.files, name, is_library }
            }
        };
        Some(if module.is_library {
            Origin { name, ..module }
        } else {
            self.exported(module.files, name, 0)
        })
    }

    pub(super) fn origin<'s>(
        &'s self,
        file: usize,
        source: &'s Source,
        import: usize,
        depth: usize,
    ) -> Origin<'s> {
        let (target, import) = (&self.targets(file, source)[import], &source.imports[import]);
        let (files, name) = (target.files.clone(), import.name());
        if target.takes_member && name != "default" && !target.is_library {
            return self.exported(files, name, depth);
        }
        // A default export goes by any name.
        let only =
            if let ([only], false) = (&files[..], import.may_run_on) { Some(*only) } else { None };
        let name = only.and_then(|only| self.default_export(only)).unwrap_or(name);
        Origin { files, name, is_library: target.is_library }
    }

    /// Where the module of `files` has `name` from.
    fn exported<'s>(&'s self, files: Vec<usize>, name: &'s str, depth: usize) -> Origin<'s> {
        let may_pass_on = files.len() <= MAX_MODULE_FILES && depth < MAX_REEXPORTS;
        for &file in files.iter().filter(|_| may_pass_on) {
            let Some(source) = self.source(file).filter(|it| !it.defines(name)) else { break };
            let further = match source.import_of(name).filter(|&at| !source.imports[at].is_wildcard)
            {
                Some(import) => Some(self.origin(file, source, import, depth + 1)),
                None => self.by_wildcard(file, source, name, depth + 1),
            };
            if let Some(origin) = further.filter(|it| it.is_library || !it.files.is_empty()) {
                return origin;
            }
        }
        Origin { files, name, is_library: false }
    }

    /// Where one of the wildcards of `file` has `name` from.
    fn by_wildcard<'s>(
        &'s self,
        file: usize,
        source: &'s Source,
        name: &'s str,
        depth: usize,
    ) -> Option<Origin<'s>> {
        let all = source.imports.iter().zip(self.targets(file, source)).take(MAX_WILDCARDS);
        let modules = Vec::from_iter(all.filter(|(it, _)| it.is_wildcard).map(|(_, it)| &it.files));
        let is_defined_in =
            |files: &[usize], name| files.iter().any(|&it| self.index().defines(it, name));
        if let Some(&files) = modules.iter().find(|files| is_defined_in(files, name)) {
            return Some(Origin { files: files.clone(), name, is_library: false });
        }
        let passes_on = source.reader.naming.visibility == Visibility::File;
        let opened =
            modules.into_iter().filter(|it| passes_on && !it.is_empty()).take(MAX_OPENED_WILDCARDS);
        let mut further = opened.map(|files| self.exported(files.clone(), name, depth));
        further.find(|it| it.is_library || is_defined_in(&it.files, it.name))
    }

    /// The name of a component, or the one that follows `export default` or `module.exports =`.
    pub(super) fn default_export(&self, file: usize) -> Option<&str> {
        let (source, path) = (self.source(file)?, self.files[file].path);
        if source.reader.language?.syntax().is_component {
            return Some(stem(path));
        }
        let find = || {
            let marks = ["export default", "module.exports ="].into_iter();
            let mut ends = marks
                .flat_map(|mark| source.find(mark, 0..source.text.len()).map(|at| at + mark.len()));
            let end = ends.find(|&end| !source.after(end).starts_with(b"{"))?;
            let mut following = source.word_starts(end..source.code.len()).take(3);
            following
                .find(|&at| source.defines(source.word(at)))
                .or(Some(end.checked_sub("default".len())?))
        };
        let name = source.word((*source.default_export.get_or_init(find))?);
        Some(name).filter(|name| source.defines(name))
    }

    /// The word by which imports know `file`.
    pub(super) fn module_name(&self, file: usize) -> &str {
        module_name(self.files[file].path)
    }
}

/// The stem of `path` up to its first dot, or the name of its folder if it stands for that.
pub fn module_name(path: &str) -> &str {
    let name = file_name(path).split('.').find(|it| !it.is_empty()).unwrap_or_default();
    let index_files = super::by_lines::Reader::of(path, "").naming.index_files;
    let is_index = crate::base::words::is_among(name, index_files) && path.contains('/');
    if is_index { file_name(folder(path)) } else { name }
}
