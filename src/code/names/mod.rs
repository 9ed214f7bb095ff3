//! Which definition a name means, and where a name is used, with no compiler.
//!
//! A search for the whole word is the floor: `callers` finds each line that holds a name, in any
//! text file, and `users` takes it for a use until it is shown to mean something else. `subjects` says
//! which names a change or a question is about.
//!
//! A [`Project`] opens few of its files, since its `index` tells which may define a name. An open file
//! is a [`Source`], whose facts come from its syntax tree or else its lines. For one `mention` of a
//! name, the `evidence` is the `origin` of its `imports` among the `modules`, and the `types` of its
//! qualifier. `resolve` gives each rival `item` a probability from that.

mod callers;
mod evidence;
mod imports;
mod index;
mod item;
mod mention;
mod modules;
mod origin;
mod resolve;
mod source;
mod subjects;
#[cfg(test)]
mod tests;
mod types;
mod users;

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

pub use callers::{Caller, Reach};
pub use modules::Modules;
pub use source::Source;
pub use subjects::{Before, Subject, SubjectKind};
pub use users::FLOOR;

use self::index::Index;
use self::item::Item;
use super::definitions::line_reader::Reader;
use super::definitions::{Definition, Definitions, Language};
use super::role::File;
use crate::base::file_name::{extension, folder};
use crate::base::parallel;

/// Only this many of the files at hand say where to look.
const MAX_FILES_AT_HAND: usize = 64;

/// A definition: the index of its file, and the one that [`Source::definition`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefinitionId {
    pub file: usize,
    pub index: usize,
}

/// A definition that a name may mean, and the probability that it does.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    pub id: DefinitionId,
    pub probability: f32,
}

/// How a project's files are read, by their indices.
pub trait Texts: Sync {
    /// The text as it would be shown, which is redacted.
    fn read(&self, file: usize) -> Option<String>;

    /// The bytes as they are stored. They may only decide which files are read.
    fn skim(&self, file: usize) -> Option<Vec<u8>>;
}

pub struct Project<'a> {
    pub files: &'a [File<'a>],
    texts: &'a dyn Texts,
    /// The files in which definitions are looked for, the nearest to the code at hand first.
    scope: Vec<usize>,
    modules: OnceLock<Modules>,
    index: OnceLock<Index>,
    sources: Vec<OnceLock<Option<Box<Source>>>>,
    bytes_opened: AtomicUsize,
    /// The names that more files mention than a search for their callers opened.
    with_unopened_users: Mutex<BTreeSet<String>>,
}

impl<'a> Project<'a> {
    /// No name leads anywhere until [`Self::narrow_to`] has set a scope.
    pub fn new(files: &'a [File<'a>], texts: &'a dyn Texts) -> Self {
        Self {
            files,
            texts,
            scope: Vec::new(),
            modules: OnceLock::new(),
            index: OnceLock::new(),
            sources: files.iter().map(|_| OnceLock::new()).collect(),
            bytes_opened: AtomicUsize::new(0),
            with_unopened_users: Mutex::default(),
        }
    }

    /// Looks for definitions in the languages of the files `at_hand`, and first near those and their
    /// imports. A template or a file of settings may name what any language defines.
    pub fn narrow_to(&mut self, at_hand: &[usize]) {
        let at_hand = &at_hand[..at_hand.len().min(MAX_FILES_AT_HAND)];
        parallel::map_each(at_hand, |&file| self.source(file).is_some());
        let sources = Vec::from_iter(at_hand.iter().filter_map(|&file| self.source(file)));
        let families =
            BTreeSet::from_iter(sources.iter().filter_map(|it| self.family(it.file, it.reader)));
        let takes_any =
            families.is_empty() && sources.iter().any(|it| !it.reader.file_type.is_prose());
        let mut scope = Vec::from_iter((0..self.files.len()).filter(|&file| {
            let family = self.family(file, Reader::of(self.path(file), ""));
            family.is_some_and(|it| takes_any || families.contains(it))
        }));
        let near = at_hand.iter().chain(sources.iter().flat_map(|it| &self.targets(it).1));
        let near = HashSet::<&str>::from_iter(near.flat_map(|&file| ancestors(self.path(file))));
        let steps_up = |&file: &usize| ancestors(self.path(file)).position(|it| near.contains(it));
        scope.sort_by_cached_key(|file| steps_up(file).unwrap_or(usize::MAX));
        (self.scope, self.index) = (scope, OnceLock::new());
    }

    /// What the files of code that share their names have in common. With no grammar it is the extension.
    fn family(&self, file: usize, reader: Reader) -> Option<&'a str> {
        let own =
            if reader.has_grammar { reader.naming.family } else { extension(self.path(file)) };
        Some(own).filter(|_| reader.file_type.is_code())
    }

    /// `None` unless the file is readable text.
    pub fn source(&self, file: usize) -> Option<&Source> {
        self.open(file, true)
    }

    /// A file is opened once, so the first call decides whether it is parsed or read by lines.
    fn open(&self, file: usize, may_parse: bool) -> Option<&Source> {
        let open = || {
            let text = self.texts.read(file)?;
            let language = Language::of(self.path(file), &text).filter(|_| may_parse);
            let definitions = language.and_then(|language| {
                self.bytes_opened.fetch_add(text.len(), Relaxed);
                Definitions::parse(language, &text).ok()
            });
            Some(Box::new(Source::new(file, &self.files[file], text, definitions)))
        };
        self.sources[file].get_or_init(open).as_deref()
    }

    pub fn definition(&self, id: DefinitionId) -> Option<(&Source, &Definition)> {
        let source = self.source(id.file)?;
        Some((source, source.definition(id.index)?))
    }

    fn path(&self, file: usize) -> &'a str {
        self.files[file].path
    }

    fn item(&self, id: DefinitionId) -> Option<Item<'_>> {
        self.source(id.file)?.item(id.index)
    }

    /// The items called `name` in `file`.
    fn named(&self, file: usize, name: &str, line: u64) -> Vec<Item<'_>> {
        self.source(file).map(|it| it.named(name, line).collect()).unwrap_or_default()
    }

    /// How much source has been parsed. It depends on no timing while no other thread is at work.
    pub fn bytes_opened(&self) -> usize {
        self.bytes_opened.load(Relaxed)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self.files, &self.scope, self.texts))
    }

    fn modules(&self) -> &Modules {
        self.modules.get_or_init(|| {
            let mut modules = Modules::new(self.files, &Vec::from_iter(0..self.files.len()));
            modules.read_manifests(self.files, self.texts);
            modules
        })
    }
}

/// `a/b/c`, `a/b` and `a`.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(folder(path))).take_while(|path| !path.is_empty())
}
