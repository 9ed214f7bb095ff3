//! Where an imported name is defined, which may be several files on and under another name.

use super::Project;
use super::imports::Import;
use super::source::{Qualifier, Source};
use crate::code::dialect::Dialect;

const MAX_REEXPORTS: usize = 4;
const MAX_PATH_SEGMENTS: usize = 8;

/// The files that an import leads to, which are none for a library, and the name that is meant there.
type Origin<'s> = (Vec<usize>, &'s str);

impl Project<'_> {
    /// `None` if neither the word at `at` nor its qualifier is imported.
    pub(super) fn imported<'s>(
        &'s self,
        file: usize,
        source: &'s Source,
        at: usize,
        qualifier: Qualifier,
    ) -> Option<Origin<'s>> {
        let (name, path) = (source.word(at), self.files[file].path);
        match qualifier {
            Qualifier::None => {
                Some(self.origin_of(file, source.import_of(name).filter(|it| !it.is_wildcard)?))
            }
            Qualifier::Word(word) if let Some(import) = source.import_of(source.word(word)) => {
                let imported = self.modules.resolve(path, import);
                match imported.member {
                    _ if source.is_local(word) => None,
                    None => Some(self.past_reexports(imported.files, name)),
                    Some(_) => Some((self.origin_of(file, import).0, name)),
                }
            }
            // Rust may spell out the path where the name is used.
            Qualifier::Word(_) if *source.dialect == Dialect::RUST => {
                let written = path_before(source, at);
                let imported = self.modules.resolve(path, &written);
                let is_module = imported.member.is_none() && !imported.files.is_empty();
                is_module.then(|| self.past_reexports(imported.files, name))
            }
            _ => None,
        }
    }

    fn origin_of<'s>(&'s self, file: usize, import: &'s Import) -> Origin<'s> {
        let imported = self.modules.resolve(self.files[file].path, import);
        let only = if let [only] = imported.files[..] { self.source(only) } else { None };
        // JavaScript's default export goes by any name.
        let default = only
            .filter(|_| imported.member.is_none_or(|name| name == "default"))
            .and_then(default_export);
        self.past_reexports(imported.files, default.or(imported.member).unwrap_or(&import.local))
    }

    fn past_reexports<'s>(&'s self, mut files: Vec<usize>, mut name: &'s str) -> Origin<'s> {
        for _ in 0..MAX_REEXPORTS {
            let [only] = files[..] else { break };
            let Some(source) =
                self.source(only).filter(|it| it.definitions.named(name).next().is_none())
            else {
                break;
            };
            let resolve = |import: &'s Import| self.modules.resolve(self.files[only].path, import);
            let by_name = source.import_of(name).filter(|it| !it.is_wildcard).map(resolve);
            let mut wildcards = source.imports.iter().filter(|it| it.is_wildcard).map(resolve);
            let next = by_name.or_else(|| {
                wildcards.find(|it| it.files.iter().any(|&file| self.may_define(file, name)))
            });
            let Some(next) = next.filter(|it| !it.files.is_empty()) else { break };
            let default = self
                .source(next.files[0])
                .filter(|_| next.member == Some("default"))
                .and_then(default_export);
            (name, files) = (default.or(next.member).unwrap_or(name), next.files);
        }
        (files, name)
    }
}

/// The `a::b` of `a::b::name`, as an import.
fn path_before(source: &Source, mut at: usize) -> Import {
    let mut words = Vec::new();
    while let Qualifier::Word(word) = source.qualifier(at)
        && source.tokens[at - 1].is(b":")
        && words.len() < MAX_PATH_SEGMENTS
    {
        words.push(source.word(word));
        at = word;
    }
    let mut import = Import::default();
    for word in words.into_iter().rev() {
        import.push(word, 1);
    }
    import
}

/// The name that follows `export default` and its keywords, or `module.exports =`.
fn default_export(source: &Source) -> Option<&str> {
    let marks = source.occurrences("default").iter().chain(source.occurrences("exports"));
    let exported = marks
        .map(|&at| at as usize)
        .filter(|&at| at > 0 && matches!(source.word(at - 1), "export" | "."));
    let mut following = exported.flat_map(|at| (at + 1..source.tokens.len()).take(3).chain([at]));
    let is_defined = |at: &usize| source.definitions.named(source.word(*at)).next().is_some();
    following
        .find(is_defined)
        .map(|at| source.word(at))
        .filter(|_| *source.dialect == Dialect::SCRIPT)
}
