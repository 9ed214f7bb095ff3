//! A sweep finds the files under a directory, depth first and in name order, and says what it
//! passed over. It opens no file but the rule files.
//!
//! Directories are read and judged a level at a time, side by side. One thread then walks the
//! result in order and follows the symlinks, so the order owes nothing to timing.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use crate::access::filter::{Filter, RuleError, Rules, SkipReason};
use crate::access::jail::{EntryKind, Jail, JailedPath, Lookup, OpenError};
use crate::base::label::Label;
use crate::base::parallel;
use crate::base::paths;
use crate::base::platform;
use crate::base::progress;
use crate::text::glob::Glob;

/// Something that a sweep met.
#[derive(Debug)]
pub struct Entry {
    pub place: JailedPath,
    pub kind: EntryKind,
    /// Its path from the sweep's base.
    pub label: Label,
    /// Why it was passed over, if it was.
    pub obstacle: Option<Obstacle>,
}

/// Why a sweep passes over an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Filtered(SkipReason),
    Open(OpenError),
    /// A link whose own name matches the glob, though its target does not.
    LinkElsewhere,
}

pub struct Sweep<'a> {
    pub jail: &'a Jail,
    pub filter: &'a Filter<'a>,
    pub start: &'a JailedPath,
    /// Where labels start from.
    pub base: &'a Path,
    pub glob: Option<&'a Glob>,
    /// Directories past this many are left unread, the deepest first.
    pub most_directories: usize,
}

/// The entries of each directory read so far. Walking a directory takes them, so that it is
/// visited once however many links lead to it.
type Survey = HashMap<Arc<OsStr>, Option<Result<Vec<Entry>, Obstacle>>>;

impl Sweep<'_> {
    /// The starting directory comes first, and nothing comes twice.
    pub fn run(&self) -> Result<Vec<Entry>, RuleError> {
        let (mut survey, mut linked) = (Survey::new(), HashSet::new());
        self.survey(self.start, &mut survey)?;
        let mut met = Vec::with_capacity(
            1 + survey.values().flatten().flatten().map(Vec::len).sum::<usize>(),
        );
        let mut unfinished =
            vec![vec![self.entry(self.start.clone(), EntryKind::Directory, None)].into_iter()];
        while let Some(directory) = unfinished.last_mut() {
            let Some(mut entry) = directory.next() else {
                unfinished.pop();
                continue;
            };
            if entry.is_open(EntryKind::Symlink) {
                let Some(target) = self.follow(entry.place)? else { continue };
                if target.is_open(EntryKind::Directory) {
                    self.survey(&target.place, &mut survey)?;
                }
                linked.insert(target.place.key());
                entry = target;
            }
            if entry.is_open(EntryKind::Directory) {
                match survey.get_mut(entry.place.path().as_os_str()).and_then(Option::take) {
                    Some(Ok(entries)) => unfinished.push(entries.into_iter()),
                    Some(Err(obstacle)) => entry.obstacle = Some(obstacle),
                    None => continue,
                }
            }
            met.push(entry);
        }
        // Only what a link points at can have been met twice.
        let mut seen = HashSet::new();
        met.retain(|entry| {
            !linked.contains(entry.place.path().as_os_str()) || seen.insert(entry.place.key())
        });
        Ok(met)
    }

    /// Labels are made here, on the threads that have just read the names.
    fn entry(&self, place: JailedPath, kind: EntryKind, skip: Option<Obstacle>) -> Entry {
        let label = Label::of_bytes(&paths::relative(self.base, place.path()));
        let obstacle =
            skip.or((kind == EntryKind::Special).then_some(Obstacle::Open(OpenError::NotRegular)));
        Entry { place, kind, label, obstacle }
    }

    /// Reads `top` and all that lies below it, unless that has been done.
    fn survey(&self, top: &JailedPath, survey: &mut Survey) -> Result<(), RuleError> {
        let mut level = vec![(top.clone(), None)];
        while !level.is_empty() {
            level.retain(|(directory, _)| !survey.contains_key(directory.path().as_os_str()));
            level.truncate(self.most_directories.saturating_sub(survey.len()));
            let read =
                parallel::map(&level, |(directory, above)| self.read(directory, above.as_ref()));
            for ((directory, _), read) in std::mem::take(&mut level).into_iter().zip(read) {
                let entries = read?.map(|(entries, rules)| {
                    let below = entries.iter().filter(|entry| entry.is_open(EntryKind::Directory));
                    level.extend(below.map(|entry| (entry.place.clone(), Some(rules.clone()))));
                    entries
                });
                survey.insert(directory.key(), Some(entries));
            }
        }
        Ok(())
    }

    fn read(
        &self,
        directory: &JailedPath,
        above: Option<&Rules>,
    ) -> Result<JudgedDirectory, RuleError> {
        let listed = match self.jail.list(directory) {
            Ok(listed) => listed,
            Err(error) => return Ok(Err(Obstacle::Open(error.into()))),
        };
        progress::ENTRIES.add(listed.len());
        let rules = match above {
            Some(above) => self.filter.rules_below(above, directory, &listed)?,
            None => self.filter.rules_in(directory.path())?,
        };
        let judge = |(place, kind): (JailedPath, EntryKind)| {
            let is_wanted = self.wants(place.path(), kind);
            // A link is matched by its target, so it may count whatever its own name.
            if !is_wanted && kind != EntryKind::Symlink {
                return None;
            }
            let skip = self.filter.judge_entry(&rules, place.path(), kind == EntryKind::Directory);
            (is_wanted || skip.is_none())
                .then(|| self.entry(place, kind, skip.map(Obstacle::Filtered)))
        };
        Ok(Ok((listed.into_iter().filter_map(judge).collect(), rules)))
    }

    /// What the symlink at `link` stands for, or `None` if the glob has no use for it.
    fn follow(&self, link: JailedPath) -> Result<Option<Entry>, RuleError> {
        let (Some(parent), Some(name)) = (link.path().parent(), link.path().file_name()) else {
            return Ok(None);
        };
        let obstacle = match self.jail.locate(parent, Path::new(name)) {
            Lookup::Found(target) if !self.wants(target.place.path(), target.kind) => {
                if target.kind != EntryKind::File || !self.wants(link.path(), EntryKind::File) {
                    return Ok(None);
                }
                Obstacle::LinkElsewhere
            }
            Lookup::Found(target) => {
                let skip = self.filter.judge_link(self.start, &target)?;
                return Ok(Some(self.entry(
                    target.place,
                    target.kind,
                    skip.map(Obstacle::Filtered),
                )));
            }
            Lookup::Missing => Obstacle::Open(OpenError::NotRegular),
            Lookup::Unusable(error) => Obstacle::Open(error),
            Lookup::Outside | Lookup::Escapes => Obstacle::Open(OpenError::OutsideRoot),
        };
        let is_wanted = self.wants(link.path(), EntryKind::Symlink);
        Ok(is_wanted.then(|| self.entry(link, EntryKind::Symlink, Some(obstacle))))
    }

    fn wants(&self, path: &Path, kind: EntryKind) -> bool {
        let Some(glob) = self.glob else { return true };
        let Some(below) = paths::below(self.start.path(), path) else { return false };
        let below = platform::slashed_bytes(below);
        let below = String::from_utf8_lossy(&below);
        match kind {
            EntryKind::File | EntryKind::Special => glob.matches(&below),
            EntryKind::Directory => glob.may_enter(&below),
            EntryKind::Symlink => glob.matches(&below) || glob.may_enter(&below),
        }
    }
}

/// A directory's judged entries and the rules in force there, or why it cannot be read.
type JudgedDirectory = Result<(Vec<Entry>, Rules), Obstacle>;

impl Entry {
    /// Whether it has this kind and nothing keeps it out.
    pub fn is_open(&self, kind: EntryKind) -> bool {
        self.kind == kind && self.obstacle.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::access::filter::FilterOptions;
    use crate::access::fixture::Fixture;

    #[test]
    fn goes_depth_first_and_says_what_it_passed_over() {
        let names = ["b.rs", "a/z.rs", "a/old.rs", "a/notes.md", "a/.env", "dist/c.rs"];
        let Fixture { jail, .. } = &Fixture::new(&names.map(|name| (name, &b"x"[..])));
        let options =
            FilterOptions { excludes: vec!["old.*".into()], obeys_git: false, is_untrusted: false };
        let (filter, start) = (&Filter::new(jail, &options).unwrap(), jail.root());
        let glob = Glob::parse("**/*.rs").unwrap().ok();
        let sweep = Sweep {
            jail,
            filter,
            start,
            base: start.path(),
            glob: glob.as_ref(),
            most_directories: 9,
        };
        let met = sweep.run().unwrap();
        let met = met[1..].iter().map(|entry| format!("{} {:?}", entry.label, entry.obstacle));
        let expected = [
            "a None",
            "a/old.rs Some(Filtered(Excluded))",
            "a/z.rs None",
            "b.rs None",
            "dist Some(Filtered(Ignored))",
        ];
        assert_eq!(Vec::from_iter(met), expected);
    }
}
