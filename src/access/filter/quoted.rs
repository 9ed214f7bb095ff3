//! Judging a path that another tool wrote, in a diff's header or before a search's hit. The tool
//! may have run in any directory of the project or in another checkout, and the file may be gone.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::{Filter, RuleError, SkipReason, is_secret_path, names};
use crate::access::jail::{EntryKind, JailedPath, Lookup};
use crate::base::file_name::{file_name, folder};
use crate::base::paths;
use crate::tool_output::search_hits::Likelihood;

/// The search for a path's other end stops here, at twice the directories of Linux.
const MAX_DIRECTORIES: usize = 10_000;
/// A path that ends more than this many others says little of where it is from.
const MAX_ALIKE_PATHS: usize = 16;

type Verdict = Result<Option<SkipReason>, RuleError>;
type ByName = HashMap<Box<[u8]>, Vec<JailedPath>>;

/// What is worked out at most once a run, and only if a text calls for it.
#[derive(Default)]
pub struct KnownQuoted {
    verdicts: Mutex<HashMap<(String, Likelihood), Verdict>>,
    names_in_bases: OnceLock<HashSet<Box<[u8]>>>,
    index: OnceLock<Result<Index, RuleError>>,
}

/// What is in the project, by the last segment of its path.
#[derive(Default)]
struct Index {
    withheld_files: ByName,
    directories: ByName,
}

impl Filter<'_> {
    /// Whether the file that a tool calls `name` is excluded or secret.
    pub(super) fn judge_quoted(&self, name: &str, likelihood: Likelihood) -> Verdict {
        // Nearly every line of a log ends here, without a system call.
        match likelihood {
            Likelihood::Sure => {}
            _ if self.may_start_in_a_base(name) => {}
            Likelihood::Plausible => return self.judge_from_elsewhere(name, likelihood),
            Likelihood::Remote => return Ok(None),
        }
        let verdicts = || self.known_quoted.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (name.to_owned(), likelihood);
        if let Some(known) = verdicts().get(&key) {
            return known.clone();
        }
        let verdict = self.judge_every_reading(name, likelihood);
        verdicts().insert(key, verdict.clone());
        verdict
    }

    fn judge_every_reading(&self, name: &str, likelihood: Likelihood) -> Verdict {
        let (mut verdict, mut exists) = (None, false);
        for base in self.jail.bases() {
            let file = self.file_at(&base.path, name);
            if likelihood == Likelihood::Sure || file.is_some() {
                verdict = graver(verdict, self.judge_path(&base.path.join(name))?);
            }
            // The name may be a symlink's.
            if let Some(file) = file {
                (verdict, exists) = (graver(verdict, self.judge_path(file.path())?), true);
            }
        }
        if exists || verdict == Some(SkipReason::Excluded) || likelihood == Likelihood::Remote {
            return Ok(verdict);
        }
        // Every diff of git's has such names, and a walk of Linux for them takes a quarter of a second.
        if self.is_prefixed_file(name) {
            return Ok(graver(verdict, self.judge_from_above(name)?));
        }
        Ok(graver(verdict, self.judge_from_elsewhere(name, likelihood)?))
    }

    /// Whether `name` is a file of the project after a diff's prefix, such as `a/`.
    fn is_prefixed_file(&self, name: &str) -> bool {
        name.split_once('/').is_some_and(|(prefix, path)| {
            matches!(prefix.as_bytes(), [b'a'..=b'z'])
                && self.file_at(self.jail.root().path(), path).is_some()
        })
    }

    /// Judges a `name` that is no file's from any base.
    fn judge_from_elsewhere(&self, name: &str, likelihood: Likelihood) -> Verdict {
        Ok(graver(self.judge_from_above(name)?, self.judge_from_below(name, likelihood)?))
    }

    /// Judges the file of the project whose path ends `name`, as one from another checkout does.
    fn judge_from_above(&self, name: &str) -> Verdict {
        let ends = name.match_indices('/').map(|(slash, _)| &name[slash + 1..]);
        // A file's name alone is that of too many others.
        let mut ends = ends.filter(|end| end.contains('/') && self.may_start_in_a_base(end));
        match ends.find_map(|end| self.file_at(self.jail.root().path(), end)) {
            Some(file) => self.judge_path(file.path()),
            None => Ok(None),
        }
    }

    /// Judges the files whose paths `name` ends, as one from a subdirectory does.
    fn judge_from_below(&self, name: &str, likelihood: Likelihood) -> Verdict {
        let name = name.trim_start_matches("./");
        if name.starts_with('/') || name.starts_with("../") {
            return Ok(None);
        }
        let index = self.known_quoted.index.get_or_init(|| self.index());
        let Index { withheld_files, directories } = index.as_ref().map_err(RuleError::clone)?;
        let mut paths = Vec::from_iter(
            ending_with(withheld_files, name).take(MAX_ALIKE_PATHS).map(Path::to_owned),
        );
        // A deleted file's directory tells where the tool ran, unless a base has one of that name.
        if likelihood == Likelihood::Sure && !self.may_start_in_a_base(name) {
            let alike = Vec::from_iter(ending_with(directories, folder(name)));
            if alike.len() <= MAX_ALIKE_PATHS {
                paths.extend(alike.iter().map(|directory| directory.join(file_name(name))));
            }
        }
        let mut verdict = None;
        for path in &paths {
            verdict = graver(verdict, self.judge_path(path)?);
        }
        Ok(verdict)
    }

    fn judge_path(&self, path: &Path) -> Verdict {
        let path = paths::normalised(path);
        // Outside the project, no rule file may be read.
        if self.jail.holder(&path).is_some() && self.is_excluded(&path, false)? {
            return Ok(Some(SkipReason::Excluded));
        }
        Ok(is_secret_path(self.jail.root().path(), &path).then_some(SkipReason::Secret))
    }

    fn file_at(&self, directory: &Path, name: &str) -> Option<JailedPath> {
        match self.jail.locate(directory, Path::new(name)) {
            Lookup::Found(found) if found.kind == EntryKind::File => Some(found.place),
            _ => None,
        }
    }

    fn may_start_in_a_base(&self, name: &str) -> bool {
        let names = self.known_quoted.names_in_bases.get_or_init(|| {
            let mut names = HashSet::from(["", ".", ".."].map(|name| name.as_bytes().into()));
            for base in self.jail.bases() {
                if let Lookup::Found(found) = self.jail.locate(&base.path, Path::new(".")) {
                    let entries = self.jail.list(&found.place).unwrap_or_default();
                    names.extend(entries.iter().map(|(entry, _)| names::of(entry.path()).into()));
                }
            }
            names
        });
        names.contains(name.split('/').next().unwrap_or(name).as_bytes())
    }

    /// Walks the project from the top down, into excluded directories too.
    fn index(&self) -> Result<Index, RuleError> {
        let mut index = Index::default();
        // Each directory comes with whether it lies in an excluded one.
        let mut directories = VecDeque::from([(self.jail.root().clone(), false)]);
        for _ in 0..MAX_DIRECTORIES {
            let Some((directory, is_excluded)) = directories.pop_front() else { break };
            let rules = if is_excluded { None } else { Some(self.rules_in(directory.path())?) };
            for (place, kind) in self.jail.list(&directory).unwrap_or_default() {
                let (name, is_directory) = (names::of(place.path()), kind == EntryKind::Directory);
                let skip = match &rules {
                    Some(rules) => self.judge_entry(rules, place.path(), is_directory),
                    None => Some(SkipReason::Excluded),
                };
                let is_wanted = match skip {
                    // What a package manager installs has every common name.
                    Some(SkipReason::Excluded) => !names::is_ignored(name),
                    Some(SkipReason::Secret) => !is_directory,
                    None | Some(SkipReason::RulesUnreadable) => is_directory,
                    Some(_) => false,
                };
                if is_wanted && is_directory {
                    index.directories.entry(name.into()).or_default().push(place.clone());
                    directories.push_back((place, skip == Some(SkipReason::Excluded)));
                } else if is_wanted {
                    index.withheld_files.entry(name.into()).or_default().push(place.clone());
                }
            }
        }
        Ok(index)
    }
}

/// The paths in `by_name` whose last segments are `end`.
fn ending_with<'a>(by_name: &'a ByName, end: &str) -> impl Iterator<Item = &'a Path> {
    let alike = by_name.get(file_name(end).as_bytes()).into_iter().flatten();
    alike.map(JailedPath::path).filter(move |path| path.ends_with(end))
}

/// An exclusion outranks a secret's name, since no flag lifts it.
fn graver(one: Option<SkipReason>, other: Option<SkipReason>) -> Option<SkipReason> {
    if other == Some(SkipReason::Excluded) { other } else { one.or(other) }
}
