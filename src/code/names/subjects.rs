//! A subject is a name whose uses are wanted. This module says which subjects a definition, some
//! changed lines, a moved file and a name in a question are.

use std::collections::BTreeSet;

use super::index::Entry;
use super::item::Item;
use super::mention::Mention;
use super::origin::module_name;
use super::source::Source;
use super::{DefinitionId, Project};
use crate::base::lines::{Lines, Runs};
use crate::base::words::rarity;
use crate::code::definitions::line_reader::columns_in;
use crate::code::definitions::{Context, Definitions, Kind, Language};
use crate::code::languages::text::words;
use crate::code::role::File;

/// How many words of one run of lines may be rare names, and how many files are opened to see if one is.
const MAX_RARE_NAMES: usize = 200;
const MAX_FILES_TRIED: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    pub name: String,
    /// The name of its type or its module, or the path of a file.
    pub home: String,
    /// Where it is or was, or else a file near there.
    pub file: usize,
    /// The index of its definition in that file, if it has one.
    pub index: Option<usize>,
    pub kind: SubjectKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubjectKind {
    Defined,
    /// A change took its definition away.
    Removed,
    /// A file that a change moved or deleted, or that a prompt asks the uses of.
    File,
    /// A prompt asks about it, and nothing is known to define it.
    Asked,
    /// A changed line has it, and nothing is known to define it. It has no uses unless they are few.
    Rare,
}

/// What a file held before a change.
pub struct Before<'a> {
    pub path: &'a str,
    pub text: String,
    /// If not, the text is only what was removed.
    pub is_whole: bool,
    pub removed: Runs,
}

impl Subject {
    /// The file that is or was at `path`. `file` is where it is now, or any near there.
    pub fn file(path: &str, file: usize) -> Self {
        Self::new(module_name(path), path, file, SubjectKind::File)
    }

    pub(super) fn id(&self) -> Option<DefinitionId> {
        Some(DefinitionId { file: self.file, index: self.index? })
    }

    fn new(name: &str, home: &str, file: usize, kind: SubjectKind) -> Self {
        Self { name: name.to_owned(), home: home.to_owned(), file, index: None, kind }
    }
}

impl Project<'_> {
    /// The name by which the definition at `id` is used. A constructor goes by its type's, and a
    /// namespace is no subject.
    pub fn subject(&self, id: DefinitionId) -> Option<Subject> {
        let mut item = self.item(id).filter(|it| !it.source.is_namespace(it))?;
        if item.source.is_constructor(&item) && item.owner().is_some() {
            let around = item.source.definitions.enclosing(item.name_line());
            let mut around = around.filter_map(|index| item.source.item(index));
            item = around.find(|it| it.kind == Kind::Type)?;
        }
        let subject = Subject::new(&item.name, self.home(item), id.file, SubjectKind::Defined);
        Some(Subject { index: Some(item.index), ..subject })
    }

    /// The name of the type that `item` is in, or else of its module.
    pub(super) fn home<'s>(&'s self, item: Item<'s>) -> &'s str {
        let owner = item.source.definitions.owner(item.definition);
        owner.unwrap_or(module_name(self.path(item.source.file)))
    }

    /// What a prompt means by a `name` that [`Self::definitions_named`] does not know: the word itself.
    pub fn subject_named(&self, name: &str) -> Option<Subject> {
        let file = self.scope.first().copied().or((0..self.files.len()).next())?;
        Some(Subject::new(name, "", file, SubjectKind::Asked))
    }

    /// The names that a change took from `file`, or if that is deleted from a file near it. The rare
    /// words of the removed lines follow.
    pub fn removed_subjects(&self, before: Before, file: usize, is_deleted: bool) -> Vec<Subject> {
        let Before { path, text, is_whole, removed } = before;
        let language = Language::of(path, &text).filter(|_| is_whole && !removed.is_empty());
        let parsed = language.and_then(|language| Definitions::parse(language, &text).ok());
        let old = Source::new(file, &File { path, marked: None }, text, parsed);
        let now = self.source(file).filter(|_| !is_deleted);
        let (mut subjects, mut seen) = (Vec::new(), BTreeSet::new());
        for item in
            old.items().filter(|it| removed.contains(it.name_line()) && it.kind != Kind::Group)
        {
            let (name, owner) = (item.definition.name.as_str(), item.owner());
            let is_same = |it: Item| it.owner() == owner && it.assigned_in() == item.assigned_in();
            let is_kept = now.is_some_and(|now| {
                now.named(name, item.name_line()).any(|it| !is_whole || is_same(it))
                    || owner.is_none() && now.import_of(name).is_some()
            });
            // Out of its place, a line that declares a field or a value may as well use one.
            let is_doubtful = !is_whole && item.kind.is_variable();
            let is_kept = is_kept || is_doubtful && now.is_some_and(|now| now.has_word(name));
            // A plain member says no more than its removed type.
            let is_slight =
                rarity(name) == 0 && (is_doubtful || owner.is_some_and(|it| seen.contains(it)));
            if item.is_original() && !item.is_local && !is_kept && !is_slight && seen.insert(name) {
                let home = owner.unwrap_or(module_name(path));
                subjects.push(Subject::new(name, home, file, SubjectKind::Removed));
            }
        }
        if let Some(now) = now.filter(|_| is_whole) {
            let lines = removed.iter().flat_map(|run| run.first..=run.last);
            for name in lines.filter_map(|line| key_on(&old, line)).take(MAX_RARE_NAMES) {
                if now.find(name, 0..now.text.len()).next().is_none() && seen.insert(name) {
                    subjects.push(Subject::new(name, "", file, SubjectKind::Removed));
                }
            }
        }
        let rare = removed.iter().flat_map(|lines| self.rare_in(&old, lines));
        subjects.extend(rare.filter(|it| !seen.contains(it.name.as_str())));
        subjects
    }

    /// The names on `lines` that nothing defines, such as a column in a migration.
    pub fn rare_subjects(&self, file: usize, lines: Lines) -> Vec<Subject> {
        self.source(file).map(|it| self.rare_in(it, lines)).unwrap_or_default()
    }

    /// In code with a grammar, only members, labels, symbols and strings count: whatever else the project
    /// does not define is a variable or a library's.
    fn rare_in(&self, source: &Source, lines: Lines) -> Vec<Subject> {
        let text = if source.reader.file_type.is_prose() { "" } else { source.text_of(lines) };
        let is_name = |word: &&str| {
            let mention = Mention::at(source, word.as_ptr().addr() - source.text.as_ptr().addr());
            let is_member = !mention.is_bare() || b":@".contains(&mention.sign());
            let is_type = mention.sign() != b'.' && word.starts_with(char::is_uppercase);
            match source.context(mention.start) {
                Context::Comment => false,
                Context::Code if source.reader.has_grammar => {
                    is_member && !mention.is_call && !is_type
                }
                _ => source.imports_at(mention.start).is_empty(),
            }
        };
        // The index also takes an assignment, or a key of some object, for a field.
        let is_defined = |word: &str| {
            let is_sure =
                |it: &Entry| it.kind != Kind::Field || !self.named(it.file, word, 0).is_empty();
            source.defines(word)
                || self.index().defining(word).iter().take(MAX_FILES_TRIED).any(is_sure)
        };
        let telling = words(text).filter(|word| rarity(word) > 0).chain(columns_in(text));
        let names = BTreeSet::from_iter(telling.filter(is_name));
        let undefined = names.into_iter().take(MAX_RARE_NAMES).filter(|word| !is_defined(word));
        undefined.map(|name| Subject::new(name, "", source.file, SubjectKind::Rare)).collect()
    }
}

/// The key or the column that a line declares, outside tests, functions, comments and imports.
fn key_on(source: &Source, line: u64) -> Option<&str> {
    let (start, text) = (source.line(line).start, source.text_of(Lines::one(line)));
    let name = source.reader.key_on(text).filter(|_| !source.is_in_test(line))?;
    let is_declared = !(source.reader.has_grammar && source.function_at(line).is_some())
        && source.context(start + name.start) != Context::Comment
        && source.imports_at(start + name.start).is_empty();
    is_declared.then_some(&text[name])
}
