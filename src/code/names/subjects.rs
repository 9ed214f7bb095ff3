//! A subject is a name whose uses are wanted. This module says which subjects a definition, some
//! changed lines, a moved file and a name in a question are.

use std::collections::BTreeSet;

use super::mention::Qualifier;
use super::origin::module_name;
use super::source::Source;
use super::{DefinitionId, Project, weigh};
use crate::base::lines::{Lines, Runs};
use crate::code::definitions::{Context, Definitions, Kind, Language};
use crate::code::languages::text::words;
use crate::code::role::File;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    pub name: String,
    /// The name of its type or its module, or the path that a moved file had.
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
    /// A file that a change moved or deleted.
    Moved,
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
    /// The file that was at `path`. `file` is where it went, or any near there.
    pub fn moved(path: &str, file: usize) -> Self {
        Self {
            home: path.to_owned(),
            ..Self::undefined(module_name(path), file, SubjectKind::Moved)
        }
    }

    fn undefined(name: &str, file: usize, kind: SubjectKind) -> Self {
        Self { name: name.to_owned(), home: String::new(), file, index: None, kind }
    }
}

impl Source {
    /// The indices of the fields, keys and enums' cases that `lines` declare, and that of the file
    /// itself if it is a component. [`Self::holder`] gives none of those.
    pub fn members_on(&self, lines: Lines) -> Vec<usize> {
        let members = self.all_definitions().filter(|&(index, it)| {
            let is_member = index >= self.definitions.as_slice().len() || it.kind == Kind::Variant;
            is_member
                && !it.is_local
                && it.signature().first <= lines.last
                && lines.first <= it.lines.last
        });
        members.map(|(index, _)| index).collect()
    }
}

impl Project<'_> {
    /// The name by which the definition at `id` is used. A constructor goes by its type's, and a
    /// namespace is no subject.
    pub fn subject(&self, id: DefinitionId) -> Option<Subject> {
        let (source, mut definition) = self.definition(id)?;
        let mut index = id.index;
        if source.is_constructor(definition)
            && source.definitions.owner(definition) != Some(&definition.name)
        {
            let is_type =
                |&index: &usize| source.definition(index).is_some_and(|it| it.kind == Kind::Type);
            index = source.definitions.enclosing(definition.name_line()).find(is_type)?;
            definition = source.definition(index)?;
        }
        let home = source.definitions.owner(definition).unwrap_or(self.module_name(id.file));
        (!source.is_namespace(definition)).then(|| Subject {
            home: home.to_owned(),
            index: Some(index),
            ..Subject::undefined(&definition.name, id.file, SubjectKind::Defined)
        })
    }

    /// What a prompt means by a `name` that [`Self::definitions_named`] does not know: the word itself.
    pub fn subject_named(&self, name: &str) -> Option<Subject> {
        let file = self.scope.first().copied().or((0..self.files.len()).next())?;
        Some(Subject::undefined(name, file, SubjectKind::Asked))
    }

    /// The names that a change took from `file`, or if that is deleted from a file near it. The rare
    /// words of the removed lines follow.
    pub fn removed_subjects(&self, before: Before, file: usize, is_deleted: bool) -> Vec<Subject> {
        let Before { path, text, is_whole, removed } = before;
        let language = Language::of(path, &text).filter(|_| is_whole && !removed.is_empty());
        let parsed = language.and_then(|language| Definitions::parse(language, &text).ok());
        let old = Source::new(&File { path, marked: None }, text, parsed);
        let now = self.source(file).filter(|_| !is_deleted);
        let (mut subjects, mut seen) = (Vec::new(), BTreeSet::new());
        for (_, definition) in old.all_definitions().filter(|it| removed.contains(it.1.name_line()))
        {
            let (name, owner) = (definition.name.as_str(), old.definitions.owner(definition));
            let is_kept = now.is_some_and(|now| {
                let mut named = now.named(name, definition.name_line());
                named.any(|it| !is_whole || now.definitions.owner(it.1) == owner)
                    || owner.is_none() && now.import_of(name).is_some()
            });
            // Out of their place, a function's variables look like fields.
            let is_local = definition.is_local
                || !is_whole && definition.kind == Kind::Field && !weigh::is_distinctive(name);
            let is_name = definition.kind != Kind::Group
                && !old.is_namespace(definition)
                && !old.is_extension(definition);
            // The members of a type that is gone say no more than the type does.
            let is_implied =
                owner.is_some_and(|it| seen.contains(it)) && !weigh::is_distinctive(name);
            if is_name && !is_kept && !is_local && !is_implied && seen.insert(name) {
                let home = owner.unwrap_or(module_name(path)).to_owned();
                subjects
                    .push(Subject { home, ..Subject::undefined(name, file, SubjectKind::Removed) });
            }
        }
        let rare = removed.iter().flat_map(|lines| self.undefined_words(&old, lines));
        let rare = rare.filter(|name| seen.insert(name));
        subjects.extend(rare.map(|name| Subject::undefined(name, file, SubjectKind::Rare)));
        subjects
    }

    /// The names on `lines` that nothing defines, such as a column in a migration.
    pub fn rare_subjects(&self, file: usize, lines: Lines) -> Vec<Subject> {
        let names = self.source(file).map(|it| self.undefined_words(it, lines)).unwrap_or_default();
        names.into_iter().map(|name| Subject::undefined(name, file, SubjectKind::Rare)).collect()
    }

    /// In code with a grammar, only members, labels, symbols and strings count: whatever else the project
    /// does not define is a variable or a library's.
    fn undefined_words<'s>(&self, source: &'s Source, lines: Lines) -> BTreeSet<&'s str> {
        let text = if source.reader.file_type.is_prose() { "" } else { source.text_of(lines) };
        let is_name = |word: &&str| {
            let start = word.as_ptr().addr() - source.text.as_ptr().addr();
            let (mention, sign) = (source.mention(start), source.byte(start.wrapping_sub(1)));
            let is_member = mention.qualifier != Qualifier::None || b":@".contains(&sign);
            let is_type = sign != b'.' && word.starts_with(char::is_uppercase);
            match source.context(start) {
                Context::Comment => false,
                Context::Code if source.reader.language.is_some() => {
                    is_member && !mention.is_call && !is_type
                }
                _ => source.imports_at(start).is_empty(),
            }
        };
        let is_undefined = |word: &&str| {
            // The index also takes an assignment or a key of some object for a field.
            let entries = self.index().defining(word);
            let defines = |file| self.source(file).is_some_and(|it| it.defines(word));
            !source.defines(word)
                && entries.len() <= 2
                && !entries.iter().any(|it| !it.is_field || defines(it.file))
        };
        words(text)
            .filter(|word| weigh::is_distinctive(word))
            .filter(is_name)
            .filter(is_undefined)
            .collect()
    }
}
