//! Which definition a use of a name means. Each rival gets a weight from the evidence for it, a
//! library gets one too, and a rival's probability is its share of the total.

use std::collections::{BTreeMap, HashSet};

use super::source::{Qualifier, Source};
use super::weigh::{CERTAIN, Evidence, LIBRARY_IMPORT, LIBRARY_NAME, LIKELY, OVERRIDING, UNLIKELY};
use super::{DefinitionId, Meaning, Project};
use crate::base::file_name::{extension, file_name, folder, module_path, shared_folders};
use crate::base::lines::Lines;
use crate::base::words;
use crate::code::definitions::Kind;
use crate::code::dialect::Dialect;

/// The factor on an overload that takes another number of arguments.
const OTHER_ARITY: f32 = 0.1;

/// How many of the files that seem to define a name are opened for it.
const MAX_RIVAL_FILES: usize = 5;
/// How many calls deep the type of a qualifier is looked for.
const MAX_DEPTH: usize = 2;

/// A name on some line, and what it may mean.
pub struct Use {
    pub line: u64,
    pub is_call: bool,
    pub meanings: Vec<Meaning>,
}

impl Project<'_> {
    /// The names that `lines` of `file` use and the project defines, each once for each qualifier.
    pub fn uses(&self, file: usize, lines: Lines) -> Vec<Use> {
        let Some(source) = self.source(file) else { return Vec::new() };
        let (mut seen, mut uses) = (HashSet::new(), Vec::new());
        for at in source.tokens_on(lines).filter(|&at| source.tokens[at].is_word()) {
            let qualifier = match source.qualifier(at) {
                Qualifier::Word(word) | Qualifier::Call(word) => source.word(word),
                Qualifier::None => "",
                _ => ".",
            };
            if !self.may_be_defined(source, at)
                || !source.is_use(at)
                || !seen.insert((source.word(at), qualifier, source.item_count(at + 1)))
            {
                continue;
            }
            let meanings = self.meanings(file, at, 0, None);
            if !meanings.is_empty() {
                uses.push(Use {
                    line: source.tokens[at].line(),
                    is_call: source.is_call(at),
                    meanings,
                });
            }
        }
        uses
    }

    /// The definitions that a prompt may mean by `name`, which may be a member of one of `owners`,
    /// and must be if it `is_qualified`.
    pub fn definitions_named(
        &self,
        owners: &[&str],
        name: &str,
        is_qualified: bool,
    ) -> Vec<Meaning> {
        let library = match words::split(name).len() {
            _ if is_qualified => OVERRIDING,
            1 => LIBRARY_NAME,
            // No library is likely to have the same name of several words.
            _ => UNLIKELY / 4.0,
        };
        let mut files = Vec::from_iter(self.index().files_defining(name));
        let rivals = files.len();
        let has_owner = |file: usize| {
            owners.iter().any(|owner| self.index().files_defining(owner).any(|other| other == file))
        };
        files.sort_by_cached_key(|&file| (self.is_test(file), !has_owner(file)));
        let mut weights = Vec::new();
        for file in files.into_iter().take(MAX_RIVAL_FILES) {
            let Some(source) = self.source(file) else { continue };
            for index in source.definitions.named(name) {
                let definition = &source.definitions.as_slice()[index];
                let own = source
                    .definitions
                    .owner(definition)
                    .unwrap_or(file_name(module_path(self.files[file].path)));
                let weight = if owners.iter().any(|owner| owner.eq_ignore_ascii_case(own)) {
                    CERTAIN
                } else {
                    1.0
                };
                let is_minor = definition.is_local
                    || source.is_extension(definition)
                    || source.is_in_test(definition.name_line())
                    || source.is_constructor(definition) && weight < CERTAIN;
                weights.push((
                    DefinitionId { file, index },
                    if is_minor { weight * UNLIKELY } else { weight },
                ));
            }
        }
        self.shares(weights, library + rivals.saturating_sub(MAX_RIVAL_FILES) as f32, None)
    }

    /// Rules out most words at the cost of a few look-ups.
    fn may_be_defined(&self, source: &Source, at: usize) -> bool {
        let word = source.word(at);
        self.index().files_defining(word).len() > 0
            || source.definitions.named(word).next().is_some()
            || source.import_of(word).is_some()
            || word.starts_with(char::is_uppercase) && source.qualifier(at) != Qualifier::None
            // A module may export it under a name that no definition has.
            || matches!(source.qualifier(at), Qualifier::Word(module)
                if source.follows(at, b":") || source.import_of(source.word(module)).is_some())
    }

    /// What the token at `at` may mean. The file `also` is among the rivals, whatever the evidence.
    pub(super) fn meanings(
        &self,
        file: usize,
        at: usize,
        depth: usize,
        also: Option<usize>,
    ) -> Vec<Meaning> {
        let Some(source) = self.source(file).filter(|_| depth <= MAX_DEPTH) else {
            return Vec::new();
        };
        let is_local = source.qualifier(at) == Qualifier::None && source.is_local(at);
        // A test's parameter may be a fixture, which is a function in a file of tests.
        if is_local && !(source.is_test && *source.dialect == Dialect::PYTHON) {
            return Vec::new();
        }
        let evidence = self.evidence(file, source, at, depth);
        let mut files =
            [&[file][..], evidence.imported.as_deref().unwrap_or_default(), &evidence.type_files]
                .concat();
        files.extend(also);
        files.retain(|&other| other == file || self.may_define(other, evidence.name));
        let mut weights = self.weigh(&evidence, &mut files);
        let mut library = evidence.library_weight();
        if library < LIBRARY_IMPORT && weights.iter().all(|(_, weight)| *weight < LIKELY) {
            let mut rivals = self.likely_files(file, evidence.name);
            library += rivals.len().saturating_sub(MAX_RIVAL_FILES) as f32
                * if evidence.qualifier == Qualifier::None { UNLIKELY } else { 0.5 };
            // Of the many that have a name such as `get`, only those that the file names stand a chance.
            let is_common = rivals.len() > 2 * MAX_RIVAL_FILES;
            rivals.truncate(MAX_RIVAL_FILES);
            rivals.retain(|&rival| !is_common || self.names_module_of(source, rival));
            rivals.retain(|rival| !files.contains(rival));
            weights.extend(self.weigh(&evidence, &mut rivals));
        }
        if is_local {
            weights.retain(|(id, _)| {
                self.definition(*id)
                    .is_some_and(|(source, it)| source.is_test && it.is_function() && !it.is_local)
                    && !is_foreign_conftest(self.files[id.file].path, self.files[file].path)
            });
            weights.iter_mut().for_each(|(_, weight)| *weight = 1.0);
        }
        self.shares(weights, library, source.item_count(at + 1))
    }

    fn evidence<'s>(
        &'s self,
        file: usize,
        source: &'s Source,
        at: usize,
        depth: usize,
    ) -> Evidence<'s> {
        let qualifier = source.qualifier(at);
        let (imported, name) = match self.imported(file, source, at, qualifier) {
            Some((files, name)) => (Some(files), name),
            None => (None, source.word(at)),
        };
        let is_own = matches!(qualifier, Qualifier::Own | Qualifier::Super)
            || qualifier == Qualifier::None
                && source.dialect.has_implicit_self
                && imported.is_none();
        let owners = if is_own {
            own_types(source, source.tokens[at].line())
        } else {
            self.types_of(file, qualifier, depth)
        };
        let types = Vec::from_iter(
            owners.iter().take(MAX_RIVAL_FILES).flat_map(|owner| self.types_named(file, owner)),
        );
        let has_it = |id: &DefinitionId| {
            self.source(id.file).is_some_and(|it| {
                it.definitions.named(name).any(|index| {
                    it.definitions
                        .owner(&it.definitions.as_slice()[index])
                        .is_some_and(|owner| owners.contains(&owner))
                })
            })
        };
        let supertypes = if qualifier != Qualifier::Super && types.iter().any(has_it) {
            Vec::new()
        } else {
            self.supertypes(&types)
        };
        let type_files = types.iter().chain(&supertypes).map(|id| id.file).collect();
        let supertypes = supertypes
            .iter()
            .filter_map(|&id| Some(self.definition(id)?.1.name.as_str()))
            .collect();
        Evidence { file, source, at, qualifier, name, imported, owners, supertypes, type_files }
    }

    /// Turns weights into probabilities. The overloads of one name in one type are no rivals of each
    /// other, and neither are a type and its constructors: the number of `arguments` tells them apart.
    fn shares(
        &self,
        weights: Vec<(DefinitionId, f32)>,
        library: f32,
        arguments: Option<usize>,
    ) -> Vec<Meaning> {
        let mut groups = BTreeMap::<_, (f32, Vec<_>)>::new();
        for (id, weight) in weights {
            let Some((source, definition)) = self.definition(id) else { continue };
            let owner = source
                .definitions
                .owner(definition)
                .filter(|&owner| owner != definition.name && definition.kind != Kind::Type);
            let arity = source
                .parameters(definition)
                .and_then(|it| source.item_count(it.start))
                .filter(|_| definition.is_function());
            let group = groups.entry((id.file, owner)).or_default();
            group.0 = group.0.max(weight);
            group.1.push((id, weight, arity));
        }
        let total = library + groups.values().map(|group| group.0).sum::<f32>();
        let mut meanings = Vec::new();
        for (_, overloads) in groups.into_values() {
            let has_fitting =
                overloads.iter().any(|(.., arity)| arity.is_some() && *arity == arguments);
            for (id, weight, arity) in overloads {
                let fit = if has_fitting && arity.is_some() && arity != arguments {
                    OTHER_ARITY
                } else {
                    1.0
                };
                meanings.push(Meaning { id, probability: fit * weight / total });
            }
        }
        meanings
    }

    /// The files that seem to define `name`, the likeliest for a use in `file` first.
    pub(super) fn likely_files(&self, file: usize, name: &str) -> Vec<usize> {
        let (own, source) = (self.files[file].path, self.source(file));
        let mut files = Vec::from_iter(self.index().files_defining(name));
        if files.len() > 1 {
            files.sort_by_cached_key(|&other| {
                let path = self.files[other].path;
                let is_mentioned = source.is_some_and(|source| self.names_module_of(source, other));
                (
                    folder(path) != folder(own) && self.is_test(other),
                    !is_mentioned,
                    folder(path) != folder(own),
                    usize::MAX - shared_folders(own, path),
                )
            });
        }
        files
    }

    /// Whether `source` has the name of the module that `file` is, in its code or in an import.
    fn names_module_of(&self, source: &Source, file: usize) -> bool {
        let module = file_name(module_path(self.files[file].path));
        !source.occurrences(module).is_empty()
            || source.imports.iter().any(|it| it.segments.last().is_some_and(|last| last == module))
    }

    /// Whether `file` is worth opening for `name`. The index misses some members, such as an enum's.
    pub(super) fn may_define(&self, file: usize, name: &str) -> bool {
        let is_indexed = self.index().files_defining(name).any(|other| other == file);
        // A Go import leads to every file of a package, and the index knows all that those declare.
        is_indexed || extension(self.files[file].path) != "go" && self.mentions(file, name)
    }

    pub(super) fn mentions(&self, file: usize, word: &str) -> bool {
        let text =
            self.skimmed[file].get_or_init(|| self.texts.skim(file).unwrap_or_default().into());
        memchr::memmem::find(text, word.as_bytes()).is_some()
    }
}

/// The names of the types around `line`, innermost first.
fn own_types(source: &Source, line: u64) -> Vec<&str> {
    let mut types = Vec::new();
    for definition in
        source.definitions.enclosing(line).map(|index| &source.definitions.as_slice()[index])
    {
        types.extend(if definition.kind == Kind::Type {
            Some(definition.name.as_str())
        } else {
            source.definitions.owner(definition)
        });
    }
    types.dedup();
    types
}

/// pytest offers the fixtures of a `conftest.py` only to the tests under its folder.
fn is_foreign_conftest(path: &str, test: &str) -> bool {
    path.strip_suffix("conftest.py").is_some_and(|folder| !test.starts_with(folder))
}
