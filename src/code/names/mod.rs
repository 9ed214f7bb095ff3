//! Which definition a name means, and where a definition is used, with no compiler.
//!
//! A [`Project`] is some files that can be read. It opens few of them: `index` tells from the looks
//! of lines which files may define or use a name, and only those become a [`Source`], which has
//! `tokens`, `imports` and parsed definitions. `resolve` weighs the rival definitions of a name by
//! the imports (through `modules`), the qualifier's type (through `declarations`, `types` and
//! `hierarchy`) and the file, and gives each a probability. `callers` goes the other way.

mod callers;
mod declarations;
mod hierarchy;
mod imports;
mod index;
mod modules;
mod reexports;
mod resolve;
mod source;
#[cfg(test)]
mod tests;
mod tokens;
mod types;
mod weigh;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

pub use callers::{Caller, Reach, Subject};
pub use index::declared_names;
pub use modules::Modules;
pub use source::Source;

use self::index::Index;
use super::definitions::{Definition, Definitions, Language};
use super::role::{File, Role};
use crate::base::parallel;

/// Only this many of the files at hand say where to look.
const MAX_FILES_AT_HAND: usize = 64;

/// A definition: the index of its file, and its index among that file's.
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

    /// The definitions of the text, if they are known well enough without parsing it.
    fn definitions(&self, _file: usize) -> Option<Definitions> {
        None
    }
}

pub struct Project<'a> {
    pub files: &'a [File<'a>],
    texts: &'a dyn Texts,
    /// The files in which names are looked for, the nearest to the code at hand first.
    scope: Vec<usize>,
    modules: Modules<'a>,
    index: OnceLock<Index>,
    sources: Vec<OnceLock<Option<Box<Source>>>>,
    /// The bytes of each file that has been searched for a word, kept since more searches tend to follow.
    skimmed: Vec<OnceLock<Box<[u8]>>>,
    bytes_opened: AtomicUsize,
    /// The names that more files mention than a search for their callers opened.
    with_unopened_users: Mutex<Vec<String>>,
}

impl<'a> Project<'a> {
    /// No name leads anywhere until [`Self::narrow_to`] has set a scope.
    pub fn new(files: &'a [File<'a>], texts: &'a dyn Texts) -> Self {
        Self {
            files,
            texts,
            scope: Vec::new(),
            modules: Modules::default(),
            index: OnceLock::new(),
            sources: files.iter().map(|_| OnceLock::new()).collect(),
            skimmed: files.iter().map(|_| OnceLock::new()).collect(),
            bytes_opened: AtomicUsize::new(0),
            with_unopened_users: Mutex::default(),
        }
    }

    /// Looks for names in the dialects of the files `at_hand`, and first near those and their imports.
    pub fn narrow_to(&mut self, at_hand: &[usize]) {
        let at_hand = &at_hand[..at_hand.len().min(MAX_FILES_AT_HAND)];
        parallel::map_each(at_hand, |&file| self.source(file).is_some());
        self.index = OnceLock::new();
        let mut dialects =
            Vec::from_iter(at_hand.iter().filter_map(|&file| Some(self.source(file)?.dialect)));
        dialects.dedup();
        let is_in_scope = |file: &File| {
            Language::of(file.path, "").is_some_and(|it| dialects.contains(&it.dialect()))
        };
        let mut scope =
            Vec::from_iter((0..self.files.len()).filter(|&file| is_in_scope(&self.files[file])));
        self.modules = Modules::new(self.files, &scope);
        let mut near = at_hand.to_vec();
        for &file in at_hand {
            for import in self.source(file).map_or(&[][..], |source| &source.imports) {
                near.extend(self.modules.resolve(self.files[file].path, import).files);
            }
        }
        index::sort_by_nearness(&mut scope, &near, self.files);
        self.scope = scope;
    }

    /// `None` unless the file is readable code in a language that is parsed.
    pub fn source(&self, file: usize) -> Option<&Source> {
        let open = || {
            let File { path, .. } = self.files[file];
            let text = Language::is_possible(path).then(|| self.texts.read(file))??;
            self.bytes_opened.fetch_add(text.len(), Relaxed);
            Source::new(&self.files[file], text, self.texts.definitions(file)).map(Box::new)
        };
        self.sources[file].get_or_init(open).as_deref()
    }

    pub fn definition(&self, id: DefinitionId) -> Option<(&Source, &Definition)> {
        let source = self.source(id.file)?;
        Some((source, source.definitions.as_slice().get(id.index)?))
    }

    /// How much source has been parsed. It depends on no timing while no other thread is at work.
    pub fn bytes_opened(&self) -> usize {
        self.bytes_opened.load(Relaxed)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self.files, &self.scope, self.texts))
    }

    fn is_test(&self, file: usize) -> bool {
        Role::of_path(&self.files[file]) == Role::Test
    }
}
