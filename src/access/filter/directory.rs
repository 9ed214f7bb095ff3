//! A directory is read and its entries are judged once a run, however many sweeps pass through it.

use std::sync::{Arc, OnceLock, PoisonError};

use super::git::{self, GitRules};
use super::{EXCLUSION_FILE, Filter, RuleError, Rules, SkipReason, UnreadableRules, names};
use crate::access::jail::{EntryKind, JailedPath, OpenError};
use crate::base::progress;
use crate::prompt::glob::Pairs;

/// A run has one of these for each directory, so its address tells which it is.
pub type Listed = Arc<Result<Directory, Closed>>;

pub struct Directory {
    /// In byte order of their names.
    pub entries: Vec<Judged>,
    /// Those that are not skipped.
    pub subdirectories: Vec<Subdirectory>,
    /// Whether it is a linked worktree, and those are ignored.
    pub is_worktree: bool,
    pub path_pairs: Pairs,
    /// For each entry, those of its name if it is a file, or else none. Every glob reads them all,
    /// so they lie apart from the rest.
    pub file_pairs: Vec<Pairs>,
    rules: Rules,
}

/// One is kept for each file of a large tree, so it is small.
pub struct Judged {
    pub place: JailedPath,
    pub kind: EntryKind,
    pub skip: Option<SkipReason>,
    /// How many of the directory's subdirectories come before it.
    subdirectories_before: u32,
}

pub struct Subdirectory {
    pub place: JailedPath,
    listed: OnceLock<Listed>,
}

/// Why nothing in a directory can be swept.
pub enum Closed {
    Unlistable(OpenError),
    Rules(Arc<UnreadableRules>),
}

impl Directory {
    /// The subdirectory that one of its entries is, unless it is skipped or something else.
    pub fn subdirectory(&self, entry: &Judged) -> Option<&Subdirectory> {
        let is_one = entry.kind == EntryKind::Directory && entry.skip.is_none();
        self.subdirectories.get(entry.subdirectories_before as usize).filter(|_| is_one)
    }
}

impl Subdirectory {
    /// What [`Filter::list_below`] gave, if it has been asked.
    pub fn listed(&self) -> Option<&Listed> {
        self.listed.get()
    }
}

impl Filter<'_> {
    pub fn list(&self, place: &JailedPath) -> Result<Listed, RuleError> {
        self.read_once(place, None)
    }

    /// The same, without a search for the directory or for the rule files above it.
    pub fn list_below(&self, parent: &Directory, sub: &Subdirectory) -> Result<Listed, RuleError> {
        if let Some(listed) = sub.listed() {
            return Ok(listed.clone());
        }
        let listed = self.read_once(&sub.place, Some(parent))?;
        Ok(sub.listed.get_or_init(|| listed).clone())
    }

    fn read_once(
        &self,
        place: &JailedPath,
        parent: Option<&Directory>,
    ) -> Result<Listed, RuleError> {
        let known = || self.known_directories.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listed) = known().get(place.path().as_os_str()) {
            return Ok(listed.clone());
        }
        let listed = Arc::new(self.read(place, parent)?);
        Ok(known().entry(place.key()).or_insert(listed).clone())
    }

    fn read(
        &self,
        place: &JailedPath,
        parent: Option<&Directory>,
    ) -> Result<Result<Directory, Closed>, RuleError> {
        let entries = match self.jail.list(place) {
            Ok(entries) => entries,
            Err(error) => return Ok(Err(Closed::Unlistable(error.into()))),
        };
        progress::ENTRIES.add(entries.len());
        let rules = match parent {
            Some(parent) => self.rules_below(&parent.rules, place, &entries)?,
            None => self.rules_in(place.path())?,
        };
        if let Err(unreadable) = &rules.git {
            return Ok(Err(Closed::Rules(unreadable.clone())));
        }
        let is_worktree = holds(&entries, ".git") && self.is_ignored_worktree(place.path());
        let (mut judged, mut subdirectories) = (Vec::with_capacity(entries.len()), Vec::new());
        let mut file_pairs = Vec::with_capacity(entries.len());
        for (place, kind) in entries {
            let skip = self.judge_entry(&rules, place.path(), kind == EntryKind::Directory);
            let subdirectories_before = subdirectories.len() as u32;
            if kind == EntryKind::Directory && skip.is_none() {
                subdirectories.push(Subdirectory { place: place.clone(), listed: OnceLock::new() });
            }
            let is_file = kind == EntryKind::File;
            file_pairs.push(if is_file { Pairs::of(names::of(place.path())) } else { Pairs::NONE });
            judged.push(Judged { place, kind, skip, subdirectories_before });
        }
        let path_pairs = Pairs::of_path(place.path());
        Ok(Ok(Directory {
            entries: judged,
            subdirectories,
            is_worktree,
            path_pairs,
            file_pairs,
            rules,
        }))
    }

    /// The rules in `directory`, given those of its parent. Its `entries` tell which rule files
    /// there are, so that none is looked for in vain.
    fn rules_below(
        &self,
        above: &Rules,
        directory: &JailedPath,
        entries: &[(JailedPath, EntryKind)],
    ) -> Result<Rules, RuleError> {
        let (directory, mut rules) = (directory.path(), above.clone());
        if holds(entries, EXCLUSION_FILE) {
            rules.exclusions = self.exclusions_within(&rules.exclusions, directory)?;
        }
        if self.obeys_git && holds(entries, ".git") {
            rules.git = GitRules::at_top(directory);
        }
        if self.obeys_git && holds(entries, git::IGNORE_FILE) {
            rules.git = rules.git.and_then(|git| git.within(self.jail, directory));
        }
        Ok(rules)
    }
}

fn holds(entries: &[(JailedPath, EntryKind)], name: &str) -> bool {
    entries.binary_search_by(|(place, _)| names::of(place.path()).cmp(name.as_bytes())).is_ok()
}
