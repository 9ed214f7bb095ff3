//! Where a definition is used. One pass finds the files that mention its name, and in the nearest
//! of those each mention is resolved, to see whether it leads back.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;

use super::source::{Qualifier, Source};
use super::{DefinitionId, Project};
use crate::base::file_name::{file_name, module_path, shared_folders};
use crate::base::parallel;
use crate::base::words::{is_name_byte, split};
use crate::code::definitions::Kind;
use crate::code::role::Role;

/// How many files of source, and of tests, are opened for one name, and for all names together.
const MAX_SOURCE_FILES: usize = 24;
const MAX_TEST_FILES: usize = 8;
const MAX_FILES_IN_ALL: usize = 160;
/// How many files of source, and as many of tests, an exhaustive search opens for all names together.
const MAX_FILES_FOR_EVERY_USE: usize = 500;
/// How many mentions of one name are resolved in one file.
const MAX_MENTIONS_IN_FILE: usize = 100;
/// What a call of an abstract method counts for as a call of one that implements it.
const THROUGH_SUPERTYPE: f32 = 0.6;

/// A name whose uses are wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    pub name: String,
    /// The name of its type, or else of its module.
    pub home: String,
    pub file: usize,
    /// The index of its definition in that file, unless a change has removed it.
    pub index: Option<usize>,
}

/// Which files are searched for uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those that are indexed, which in all but a very large project is every one.
    Near,
    /// Every file is searched, and the nearest few that mention the name are opened.
    Everywhere,
    /// Every file is searched, and hundreds are opened, since every use is wanted.
    Exhaustive,
}

impl Reach {
    /// How many files of source, and of tests, are opened for each of `subjects` names.
    fn most_files(self, subjects: usize) -> [usize; 2] {
        if self == Self::Exhaustive {
            return [MAX_FILES_FOR_EVERY_USE.div_ceil(subjects.max(1)); 2];
        }
        let share = MAX_FILES_IN_ALL.div_ceil(subjects.max(1));
        [MAX_SOURCE_FILES.min(share), MAX_TEST_FILES.min(share)]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub file: usize,
    pub line: u64,
    /// The probability that the name on this line means the subject.
    pub probability: f32,
}

impl Project<'_> {
    /// The name by which the definition at `id` is used. A constructor goes by its type's.
    pub fn subject(&self, id: DefinitionId) -> Option<Subject> {
        let (source, definition) = self.definition(id)?;
        let mut index = id.index;
        if source.is_constructor(definition)
            && source.definitions.owner(definition) != Some(&definition.name)
        {
            index = source
                .definitions
                .enclosing(definition.name_line())
                .find(|&index| source.definitions.as_slice()[index].kind == Kind::Type)?;
        }
        let definition = &source.definitions.as_slice()[index];
        let home = source
            .definitions
            .owner(definition)
            .unwrap_or(file_name(module_path(self.files[id.file].path)));
        Some(Subject {
            name: definition.name.clone(),
            home: home.to_owned(),
            file: id.file,
            index: Some(index),
        })
    }

    /// For each subject, the lines that use it, the nearest files first.
    pub fn callers(&self, subjects: &[Subject], reach: Reach) -> Vec<Vec<Caller>> {
        let (mut callers, aliases) = self.callers_by_name(subjects, reach);
        let renamed = Vec::from_iter(
            aliases
                .iter()
                .map(|(at, alias)| Subject { name: alias.clone(), ..subjects[*at].clone() }),
        );
        for ((at, _), mut found) in
            aliases.iter().zip(self.callers_by_name(&renamed, Reach::Near).0)
        {
            callers[*at].append(&mut found);
        }
        callers
    }

    /// Whether a search of all files for the callers of `name` left some that mention it unopened.
    pub fn has_unopened_users(&self, name: &str) -> bool {
        self.with_unopened_users.lock().is_ok_and(|names| names.iter().any(|other| other == name))
    }

    /// The callers under the subjects' own names, and the other names that imports give to each.
    fn callers_by_name(
        &self,
        subjects: &[Subject],
        reach: Reach,
    ) -> (Vec<Vec<Caller>>, BTreeSet<(usize, String)>) {
        let mut work = Vec::new();
        for (at, files) in self.files_mentioning(subjects, reach).into_iter().enumerate() {
            let files = self.nearest_users(&subjects[at], files, reach, subjects.len());
            work.extend(files.into_iter().map(|file| (at, file)));
        }
        let found = parallel::map_each(&work, |&(at, file)| self.callers_in(file, &subjects[at]));
        let mut callers = vec![Vec::new(); subjects.len()];
        let mut aliases = BTreeSet::new();
        for ((at, file), found) in work.into_iter().zip(found) {
            callers[at].extend(found);
            let (name, imports) =
                (&subjects[at].name, self.source(file).map_or(&[][..], |it| &it.imports));
            let renamed = imports
                .iter()
                .filter(|it| it.original() == name && it.local != *name && !it.is_wildcard);
            aliases.extend(renamed.map(|it| (at, it.local.clone())));
        }
        (callers, aliases)
    }

    /// For each subject, the files that have its name as a word, and whether they also have that of
    /// its type or its module.
    fn files_mentioning(&self, subjects: &[Subject], reach: Reach) -> Vec<Vec<(usize, bool)>> {
        let mut mentioning = vec![Vec::new(); subjects.len()];
        let Some(finder) = AhoCorasick::new(subjects.iter().map(|it| &it.name))
            .ok()
            .filter(|_| !subjects.is_empty())
        else {
            return mentioning;
        };
        let homes = Vec::from_iter(
            subjects.iter().map(|subject| memchr::memmem::Finder::new(&subject.home)),
        );
        let scope =
            if reach == Reach::Near { &self.scope[..self.index().file_count] } else { &self.scope };
        let found = parallel::map(scope, |&file| {
            let (mut found, text) = (Vec::new(), self.texts.skim(file).unwrap_or_default());
            for hit in finder.find_overlapping_iter(&text) {
                let edges = [text.get(hit.start().wrapping_sub(1)), text.get(hit.end())];
                let subject = hit.pattern().as_usize();
                if !edges.into_iter().flatten().any(|&byte| is_name_byte(byte))
                    && found.iter().all(|&(other, _)| other != subject)
                {
                    found.push((subject, homes[subject].find(&text).is_some()));
                }
            }
            found
        });
        for (&file, found) in scope.iter().zip(found) {
            for (subject, knows_home) in found {
                mentioning[subject].push((file, knows_home));
            }
        }
        mentioning
    }

    fn nearest_users(
        &self,
        subject: &Subject,
        mut files: Vec<(usize, bool)>,
        reach: Reach,
        subject_count: usize,
    ) -> Vec<usize> {
        let [most_sources, most_tests] = reach.most_files(subject_count);
        let own = self.files[subject.file].path;
        files.retain(|&(file, _)| {
            file != subject.file && !Role::of_path(&self.files[file]).is_bulk()
        });
        files.sort_by_cached_key(|&(file, knows_home)| {
            (!knows_home, usize::MAX - shared_folders(own, self.files[file].path))
        });
        let (tests, sources): (Vec<_>, Vec<_>) =
            files.into_iter().map(|(file, _)| file).partition(|&file| self.is_test(file));
        if sources.len() > most_sources
            && reach != Reach::Near
            && let Ok(mut names) = self.with_unopened_users.lock()
        {
            names.push(subject.name.clone());
        }
        let sources = sources.into_iter().take(most_sources);
        [subject.file]
            .into_iter()
            .chain(sources)
            .chain(tests.into_iter().take(most_tests))
            .collect()
    }

    fn callers_in(&self, file: usize, subject: &Subject) -> Vec<Caller> {
        let Some(source) = self.source(file) else { return Vec::new() };
        let mentions = source.occurrences(&subject.name).iter().map(|&at| at as usize);
        let mut callers: Vec<Caller> = Vec::new();
        for at in mentions.take(MAX_MENTIONS_IN_FILE) {
            let line = source.tokens[at].line();
            let probability = match subject.index {
                Some(index) if source.is_use(at) => {
                    self.leads_to(file, at, DefinitionId { file: subject.file, index })
                }
                None if source.is_use(at) || source.is_import(line) => {
                    self.leads_nowhere(file, source, at, subject)
                }
                _ => continue,
            };
            match callers.last_mut() {
                Some(last) if last.line == line => {
                    last.probability = last.probability.max(probability)
                }
                _ => callers.push(Caller { file, line, probability }),
            }
        }
        callers
    }

    fn leads_to(&self, file: usize, at: usize, id: DefinitionId) -> f32 {
        let Some((source, definition)) = self.definition(id) else { return 0.0 };
        let mut probability = 0.0_f32;
        for meaning in self.meanings(file, at, 0, Some(id.file)) {
            let Some((other_source, other)) = self.definition(meaning.id) else { continue };
            let is_supertype = || {
                other_source
                    .definitions
                    .owner(other)
                    .is_some_and(|owner| source.owner_extends(definition, owner))
                    || other_source.is_abstract(other)
                        && self.implementations(meaning.id).contains(&id)
            };
            if meaning.id == id {
                probability += meaning.probability;
            } else if is_supertype() {
                probability += meaning.probability * THROUGH_SUPERTYPE;
            }
        }
        probability.min(1.0)
    }

    /// The probability that the token at `at` meant a definition that has been removed.
    fn leads_nowhere(&self, file: usize, source: &Source, at: usize, subject: &Subject) -> f32 {
        let is_bare = source.qualifier(at) == Qualifier::None;
        let import = source.import_of(source.word(at)).filter(|_| is_bare);
        let is_from_library = import.is_some_and(|it| {
            !it.segments.contains(&subject.home)
                && self.modules.resolve(self.files[file].path, it).files.is_empty()
        });
        if is_bare && source.is_local(at) || is_from_library {
            return 0.0;
        }
        let elsewhere: f32 = self.meanings(file, at, 0, None).iter().map(|it| it.probability).sum();
        // A short word after a dot is as likely a library's.
        let is_distinctive = is_bare || split(&subject.name).len() > 1;
        (1.0 - elsewhere).max(0.0) * if is_distinctive { 1.0 } else { 0.3 }
    }
}
