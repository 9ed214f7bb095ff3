//! Which definition a name means, and where a name is used, with no compiler.
//!
//! A search for the whole word is the floor: `callers` takes each line that holds a name for a use,
//! in any text file, until something shows that it means something else. `subjects` says which names
//! a change or a question is about.
//!
//! A [`Project`] opens few of its files, since its `index` tells which may define a name. An open file
//! is a [`Source`], whose facts come from its syntax tree or else `by_lines`. For one `mention` of a
//! name, `weigh` gathers the evidence: the `origin` of its `imports` among the `modules`, and the
//! `types` of its qualifier with their `hierarchy`. `resolve` gives each rival a probability from that.

mod by_lines;
mod callers;
mod hierarchy;
mod imports;
mod index;
mod mention;
mod modules;
mod origin;
mod resolve;
mod source;
mod subjects;
#[cfg(test)]
mod tests;
mod types;
mod weigh;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

pub use callers::{Caller, FLOOR, Reach};
pub use modules::Modules;
pub use source::Source;
pub use subjects::{Before, Subject, SubjectKind};

use self::by_lines::Reader;
use self::index::Index;
use super::definitions::{Definition, Definitions, Language};
use super::role::{File, Role};
use crate::base::file_name::extension;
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

    /// The definitions of the text, if they are known well enough without parsing it.
    fn definitions(&self, _file: usize) -> Option<Definitions> {
        None
    }
}

pub struct Project<'a> {
    pub files: &'a [File<'a>],
    texts: &'a dyn Texts,
    /// The files in which definitions are looked for, the nearest to the code at hand first.
    scope: Vec<usize>,
    modules: OnceLock<Modules>,
    index: OnceLock<Index>,
    sources: Vec<OnceLock<Option<Box<Source>>>>,
    /// The bytes of each file that has been searched for a word, kept since more searches tend to follow.
    skimmed: Vec<OnceLock<Box<[u8]>>>,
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
            skimmed: files.iter().map(|_| OnceLock::new()).collect(),
            bytes_opened: AtomicUsize::new(0),
            with_unopened_users: Mutex::default(),
        }
    }

    /// Looks for definitions in the languages of the files `at_hand`, and first near those and their
    /// imports. A template or a file of settings may name what any language defines.
    pub fn narrow_to(&mut self, at_hand: &[usize]) {
        let at_hand = &at_hand[..at_hand.len().min(MAX_FILES_AT_HAND)];
        parallel::map_each(at_hand, |&file| self.source(file).is_some());
        let (mut families, mut near, mut takes_any) = (BTreeSet::new(), at_hand.to_vec(), false);
        for (file, source) in at_hand.iter().filter_map(|&file| Some((file, self.source(file)?))) {
            families.insert(family(self.files[file].path, source.reader));
            takes_any |= !source.reader.is_code() && !source.reader.file_type.is_prose();
            near.extend(self.targets(file, source).iter().flat_map(|it| &it.files));
        }
        takes_any &= families.iter().all(Option::is_none);
        let is_in_scope = |&file: &usize| {
            let family = family(self.files[file].path, Reader::of(self.files[file].path, ""));
            family.is_some() && (takes_any || families.contains(&family))
        };
        let mut scope = Vec::from_iter((0..self.files.len()).filter(is_in_scope));
        index::sort_by_nearness(&mut scope, &near, self.files);
        (self.scope, self.index) = (scope, OnceLock::new());
    }

    /// `None` unless the file is readable text.
    pub fn source(&self, file: usize) -> Option<&Source> {
        self.open(file, true)
    }

    /// A file is opened once, so the first call decides whether it is parsed or read by lines.
    fn open(&self, file: usize, may_parse: bool) -> Option<&Source> {
        let open = || {
            let text = self.texts.read(file)?;
            let language = Language::of(self.files[file].path, &text).filter(|_| may_parse);
            let definitions = language.and_then(|language| {
                self.bytes_opened.fetch_add(text.len(), Relaxed);
                self.texts.definitions(file).or_else(|| Definitions::parse(language, &text).ok())
            });
            Some(Box::new(Source::new(&self.files[file], text, definitions)))
        };
        self.sources[file].get_or_init(open).as_deref()
    }

    pub fn definition(&self, id: DefinitionId) -> Option<(&Source, &Definition)> {
        let source = self.source(id.file)?;
        Some((source, source.definition(id.index)?))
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

    /// Whether `word` is in the bytes of `file`, which takes no parsing.
    fn may_hold(&self, file: usize, word: &str) -> bool {
        let text =
            self.skimmed[file].get_or_init(|| self.texts.skim(file).unwrap_or_default().into());
        memchr::memmem::find(text, word.as_bytes()).is_some()
    }

    fn is_test(&self, file: usize) -> bool {
        Role::of_path(&self.files[file]) == Role::Test
    }
}

/// What the files of code that share their names have in common. With no grammar it is the extension.
fn family(path: &str, reader: Reader) -> Option<&str> {
    match reader.language {
        Some(_) => Some(reader.naming.family),
        None => Some(extension(path)).filter(|_| reader.is_code()),
    }
}
