//! The walk through the directories of one sweep.
//!
//! They are first read a level at a time, side by side. One thread then goes through them in order
//! and follows the symlinks, so the order owes nothing to timing.

use std::collections::hash_map::Entry::Vacant;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::sync::Arc;

use super::links::{Followed, MAX_BEHIND_LINKS};
use super::{Entry, Obstacle, Sweep};
use crate::access::filter::{Closed, Directory, Judged, Listed, RuleError, SkipReason};
use crate::access::jail::{EntryKind, JailedPath};
use crate::base::parallel;

pub struct Walk<'a> {
    sweep: &'a Sweep<'a>,
    met: Vec<Entry>,
    /// The directories within reach, and whether each has been visited. It is visited once,
    /// however many links lead to it.
    surveyed: HashMap<*const Result<Directory, Closed>, bool>,
    /// What may be met twice: the target of a link, or a rule file.
    repeatable: HashSet<Arc<OsStr>>,
    spare_behind_links: usize,
}

impl<'a> Walk<'a> {
    pub fn new(sweep: &'a Sweep<'a>) -> Self {
        Self {
            sweep,
            met: Vec::new(),
            surveyed: HashMap::new(),
            repeatable: HashSet::new(),
            spare_behind_links: MAX_BEHIND_LINKS,
        }
    }

    pub fn run(mut self) -> Result<Vec<Entry>, RuleError> {
        let start = self.survey(self.sweep.start)?;
        // Each directory that has been entered, and how many of its entries have been met.
        let mut unfinished = Vec::from_iter(self.enter(self.sweep.start, &start).map(|d| (d, 0)));
        while let Some((listed, done)) = unfinished.pop() {
            let Ok(directory) = &*listed else { continue };
            for (index, &file) in directory.file_pairs.iter().enumerate().skip(done) {
                if self.sweep.may_want(directory.path_pairs, file)
                    && let Some(inner) = self.meet(directory, &directory.entries[index])?
                {
                    unfinished.extend([(listed.clone(), index + 1), (inner, 0)]);
                    break;
                }
            }
        }
        Ok(self.without_repeats())
    }

    fn without_repeats(mut self) -> Vec<Entry> {
        // Most paths can be told by how they end, which spares 2% of a run on a large tree.
        let endings = BTreeSet::from_iter(self.repeatable.iter().map(|path| ending(path)));
        let mut seen = HashSet::new();
        self.met.retain(|entry| {
            let path = entry.place.path().as_os_str();
            let is_repeatable = endings.contains(&ending(path)) && self.repeatable.contains(path);
            !is_repeatable || seen.insert(entry.place.key())
        });
        self.met
    }

    /// Reads `top` and what the sweep wants below it, unless that has been done.
    fn survey(&mut self, top: &JailedPath) -> Result<Listed, RuleError> {
        let filter = self.sweep.filter;
        let listed = filter.list(top)?;
        let mut level = Vec::from_iter(self.reach(top, &listed));
        while !level.is_empty() {
            let mut below = Vec::new();
            for parent in level {
                for subdirectory in &parent.subdirectories {
                    if self.sweep.wants_inside(&subdirectory.place, EntryKind::Directory) {
                        below.push((parent, subdirectory));
                    }
                }
            }
            let unread = Vec::from_iter(below.iter().filter(|(_, sub)| sub.listed().is_none()));
            for read in parallel::map(&unread, |(parent, sub)| filter.list_below(parent, sub)) {
                read?;
            }
            let reached = below.iter().filter_map(|(_, sub)| self.reach(&sub.place, sub.listed()?));
            level = reached.collect();
        }
        Ok(listed)
    }

    /// Brings a directory within reach, and returns it if the survey should go on below it.
    fn reach<'l>(&mut self, place: &JailedPath, listed: &'l Listed) -> Option<&'l Directory> {
        let Vacant(unknown) = self.surveyed.entry(Arc::as_ptr(listed)) else { return None };
        unknown.insert(false);
        Result::as_ref(listed).ok().filter(|_| !self.is_other_worktree(place, listed))
    }

    /// Notes one entry of `directory`, and returns the directory that it leads into, if any.
    fn meet(
        &mut self,
        directory: &Directory,
        judged: &Judged,
    ) -> Result<Option<Listed>, RuleError> {
        let Judged { place, kind, skip, .. } = judged;
        // A link is matched by its target, so it may count whatever its own name.
        if *kind == EntryKind::Symlink && skip.is_none() {
            return self.meet_link(place);
        }
        if !self.sweep.wants_inside(place, *kind) {
            return Ok(None);
        }
        match directory.subdirectory(judged) {
            Some(subdirectory) => Ok(subdirectory.listed().and_then(|sub| self.enter(place, sub))),
            None => {
                self.note(place.clone(), *kind, skip.map(Obstacle::Filtered));
                Ok(None)
            }
        }
    }

    fn meet_link(&mut self, link: &JailedPath) -> Result<Option<Listed>, RuleError> {
        match self.sweep.follow(link)? {
            Followed::Unwanted => {}
            Followed::Stopped(kind, obstacle) => self.note(link.clone(), kind, Some(obstacle)),
            Followed::Target(target, None) if target.kind == EntryKind::Directory => {
                let listed = self.survey(&target.place)?;
                if self.sweep.loses_behind(link, &listed, &mut self.spare_behind_links)? {
                    self.note(link.clone(), target.kind, Some(Obstacle::LinkElsewhere));
                }
                self.repeatable.insert(target.place.key());
                return Ok(self.enter(&target.place, &listed));
            }
            Followed::Target(target, skip) => {
                self.repeatable.insert(target.place.key());
                self.note(target.place, target.kind, skip.map(Obstacle::Filtered));
            }
        }
        Ok(None)
    }

    /// Notes a directory, and returns it if its entries are to be met now.
    fn enter(&mut self, place: &JailedPath, listed: &Listed) -> Option<Listed> {
        let is_visited = self.surveyed.get_mut(&Arc::as_ptr(listed))?;
        if std::mem::replace(is_visited, true) {
            return None;
        }
        let (obstacle, rule_file) = match &**listed {
            _ if self.is_other_worktree(place, listed) => {
                (Some(Obstacle::Filtered(SkipReason::Worktree)), None)
            }
            Ok(_) => (None, None),
            Err(Closed::Unlistable(error)) => (Some(Obstacle::Open(error.clone())), None),
            Err(Closed::Rules(rules)) => {
                (Some(Obstacle::Rules(rules.clone())), self.sweep.jail.rule_file_place(&rules.path))
            }
        };
        let is_open = obstacle.is_none();
        if let Some(file) = rule_file {
            self.note(place.clone(), EntryKind::Directory, None);
            self.repeatable.insert(file.key());
            self.note(file, EntryKind::File, obstacle);
        } else if !is_open || self.sweep.glob.is_none() || self.met.is_empty() {
            self.note(place.clone(), EntryKind::Directory, obstacle);
        }
        if is_open { Some(listed.clone()) } else { None }
    }

    /// A sweep that starts in a linked worktree has named it.
    fn is_other_worktree(&self, place: &JailedPath, listed: &Listed) -> bool {
        matches!(&**listed, Ok(directory) if directory.is_worktree)
            && !self.sweep.start.path().starts_with(place.path())
    }

    fn note(&mut self, place: JailedPath, kind: EntryKind, obstacle: Option<Obstacle>) {
        self.met.push(self.sweep.entry(place, kind, obstacle));
    }
}

fn ending(path: &OsStr) -> u64 {
    path.as_encoded_bytes().last_chunk().copied().map_or(0, u64::from_le_bytes)
}
