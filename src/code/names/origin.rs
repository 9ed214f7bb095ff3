//! Where an imported name is defined, which may be several files on and under another name.

use std::collections::HashSet;

use super::Project;
use super::imports::Import;
use super::mention::{Mention, Qualifier};
use super::modules::Target;
use super::source::Source;
use crate::base::file_name::{file_name, folder};
use crate::base::words::is_among;
use crate::code::definitions::line_reader::Reader;
use crate::code::languages::naming::Visibility;

const MAX_REEXPORTS: usize = 4;
/// A module of more files is a package, which exports only what it defines.
const MAX_MODULE_FILES: usize = 2;
/// How many of a file's imports are searched for a wildcard's name, and how many are opened for it.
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
    /// What each import of `source` leads to, and all of those files.
    pub(super) fn targets<'s>(&self, source: &'s Source) -> &'s (Vec<Target>, HashSet<usize>) {
        source.names.targets.get_or_init(|| {
            let resolve = |it| self.modules().resolve(self.path(source.file), source, it);
            let targets = Vec::from_iter(source.names.imports.iter().map(resolve));
            let files = targets.iter().flat_map(|it| it.files.iter().copied()).collect();
            (targets, files)
        })
    }

    /// `None` if neither the name nor its qualifier is imported or written as a module's path.
    pub(super) fn imported<'s>(&'s self, mention: Mention<'s>) -> Option<Origin<'s>> {
        let Mention { source, name, start, qualifier, .. } = mention;
        let is_named = |at: &usize| source.names.imports[*at].name() == name;
        if let Some(import) = source.imports_at(start).find(is_named) {
            return Some(self.origin(source, import, 0));
        } else if matches!(qualifier, Qualifier::None | Qualifier::Label(_)) {
            return self.brought_in(source, name, 0);
        }
        let receivers = std::iter::successors(mention.receiver(), |it| it.receiver());
        let path = Vec::from_iter(receivers.take(MAX_PATH_WORDS));
        let first = path.last().filter(|it| it.is_bare() && it.variable().is_none())?;
        let module = source.import_of(first.name).map(|at| self.origin(source, at, 0));
        let (files, is_library) = match module {
            _ if path.iter().any(|it| it.is_call) => return None,
            Some(module) if path.len() == 1 || module.is_library => {
                (module.files, module.is_library)
            }
            // After dots, a name may as well be a variable's field as something in a module.
            _ if path.len() == 1 && mention.sign() != b':' => return None,
            _ => {
                let mut written = Import { may_run_on: true, ..Import::default() };
                path.iter().rev().for_each(|it| written.push(it.name));
                let target = self.modules().resolve(self.path(source.file), source, &written);
                let is_known = !target.files.is_empty() && (path.len() == 1 || !target.is_doubtful);
                let is_library = target.is_library && mention.sign() == b':';
                (is_known || is_library).then_some((target.files, is_library))?
            }
        };
        let origin = self.exported(files, name, 0);
        Some(Origin { is_library: is_library || origin.is_library, ..origin })
    }

    /// Where the import at this index of `source` leads.
    pub(super) fn origin<'s>(
        &'s self,
        source: &'s Source,
        import: usize,
        depth: usize,
    ) -> Origin<'s> {
        let (target, import) = (&self.targets(source).0[import], &source.names.imports[import]);
        let (files, name) = (target.files.clone(), import.name());
        // A default export goes by any name.
        let default = match files[..] {
            [_, ..] if target.takes_member && name != "default" => {
                return self.exported(files, name, depth);
            }
            [only] if !import.may_run_on => self.source(only).and_then(Source::default_export),
            _ => None,
        };
        Origin { files, name: default.unwrap_or(name), is_library: target.is_library }
    }

    /// Where the module of `files` has `name` from.
    fn exported<'s>(&'s self, files: Vec<usize>, name: &'s str, depth: usize) -> Origin<'s> {
        let may_pass_on = files.len() <= MAX_MODULE_FILES && depth < MAX_REEXPORTS;
        let sources = files.iter().filter(|_| may_pass_on).filter_map(|&file| self.source(file));
        let lacking = sources.take_while(|it| !it.defines(name));
        let mut further = lacking.filter_map(|it| self.brought_in(it, name, depth + 1));
        let origin = further.find(|it| it.is_library || !it.files.is_empty());
        origin.unwrap_or(Origin { files, name, is_library: false })
    }

    /// Where `source` has a bare `name` from, by an import of it or by a wildcard.
    fn brought_in<'s>(
        &'s self,
        source: &'s Source,
        name: &'s str,
        depth: usize,
    ) -> Option<Origin<'s>> {
        let imports = &source.names.imports;
        if let Some(at) = source.import_of(name).filter(|&at| !imports[at].is_wildcard) {
            return Some(self.origin(source, at, depth));
        } else if source.reader.naming.visibility != Visibility::File {
            return None;
        }
        let all = imports.iter().zip(&self.targets(source).0).take(MAX_WILDCARDS);
        let mut modules = Vec::from_iter(all.filter(|it| it.0.is_wildcard).map(|it| &it.1.files));
        let defines =
            |files: &[usize], name| files.iter().any(|&it| self.index().defines(it, name));
        modules.sort_by_cached_key(|files| (files.is_empty(), !defines(files, name)));
        let opened = modules.into_iter().take(MAX_OPENED_WILDCARDS);
        let mut origins = opened.map(|files| self.exported(files.clone(), name, depth));
        origins.find(|it| it.is_library || defines(&it.files, it.name))
    }
}

impl Source {
    /// The name of a component, or the one that follows `export default` or `module.exports =`.
    pub(super) fn default_export(&self) -> Option<&str> {
        let after = |mark: &str| {
            let end = self.find(mark, 0..self.text.len()).next()? + mark.len();
            let count = if self.after(end).starts_with(b"{") { 0 } else { 3 };
            let following = self.words(end..self.code.len()).take(count);
            following.chain(["default"]).find(|word| self.defines(word)).map(str::to_owned)
        };
        if self.reader.syntax.is_component {
            return Some(&self.members.last()?.name);
        }
        let find = || after("export default").or_else(|| after("module.exports ="));
        self.names.default_export.get_or_init(find).as_deref()
    }
}

/// The stem of `path` up to its first dot, or the name of its folder if it stands for that.
pub fn module_name(path: &str) -> &str {
    let name = file_name(path).split('.').find(|it| !it.is_empty()).unwrap_or_default();
    let is_index = is_among(name, Reader::of(path, "").naming.index_files) && path.contains('/');
    if is_index { file_name(folder(path)) } else { name }
}
