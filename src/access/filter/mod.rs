//! The filter decides which paths inside the jail stay out: the excluded, the secret and the
//! ignored. Every route to a file, whether named, swept or linked, asks it.

mod error;
mod flagged;
mod git;
mod names;
mod rules;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use ignore::gitignore::Gitignore;

pub use error::RuleError;
pub use names::is_secret_path;

use self::git::GitRules;
use self::rules::{Dialect, Stack};
use crate::access::jail::{self, EntryKind, Found, Jail, JailedPath};
use crate::base::paths;

const EXCLUSION_FILE: &str = ".refinjectignore";

/// Why a path is kept out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipReason {
    Excluded,
    Secret,
    /// By a built-in name, which no flag lifts.
    Ignored,
    GitIgnored,
    LockFile,
}

/// Why something that the prompt names is kept out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Skipped(SkipReason),
    /// Naming it would have let it in, but for `--untrusted`.
    Untrusted(SkipReason),
    LinkToSecret,
}

#[derive(Debug)]
pub struct FilterOptions {
    pub excludes: Vec<String>,
    pub obeys_git: bool,
    pub is_untrusted: bool,
}

/// The rules in force in one directory.
#[derive(Clone, Default)]
pub struct Rules {
    exclusions: Stack,
    git: Stack,
}

type Cache = Mutex<HashMap<OsString, Stack>>;

pub struct Filter<'a> {
    jail: &'a Jail,
    /// `--exclude`, anchored at each base in the jail. No `.refinjectignore` can negate it.
    flagged: Vec<Gitignore>,
    /// `None` under `--no-ignore`.
    git: Option<GitRules<'a>>,
    is_untrusted: bool,
    known_exclusions: Cache,
    known_git: Cache,
}

impl<'a> Filter<'a> {
    pub fn new(jail: &'a Jail, options: &FilterOptions) -> Result<Self, RuleError> {
        let anchors = jail.bases().iter().filter(|base| jail.holder(&base.path).is_some());
        let flagged = anchors.map(|base| flagged::rules_at(&base.path, &options.excludes));
        Ok(Self {
            jail,
            flagged: flagged.collect::<Result<_, _>>()?,
            git: options.obeys_git.then(|| GitRules::new(jail)),
            is_untrusted: options.is_untrusted,
            known_exclusions: Cache::default(),
            known_git: Cache::default(),
        })
    }

    /// Judges a file that the prompt names, or a directory where it starts a sweep.
    pub fn judge_named(&self, found: &Found) -> Result<Option<Refusal>, RuleError> {
        let real = found.place.path();
        let named = found.alias.as_deref().unwrap_or(real);
        let is_directory = found.kind == EntryKind::Directory;
        for path in [real].into_iter().chain(found.alias.as_deref()) {
            if self.is_excluded(path, is_directory)? {
                return Ok(Some(Refusal::Skipped(SkipReason::Excluded)));
            }
        }
        let is_secret = |path| names::is_secret_path(self.jail.root().path(), path);
        if (is_secret(real) && !is_secret(named))
            || (names::is_in_git(real) && !names::is_in_git(named))
        {
            return Ok(Some(Refusal::LinkToSecret));
        }
        if self.is_untrusted {
            for path in [real].into_iter().chain(found.alias.as_deref()) {
                if let Some(reason) = self.judge_way(self.jail.root().path(), path, is_directory)? {
                    return Ok(Some(Refusal::Untrusted(reason)));
                }
            }
        }
        Ok(never_swept(real).filter(|_| is_directory).map(Refusal::Skipped))
    }

    /// Judges what a symlink points at, met in a sweep that began at `start`.
    pub fn judge_link(
        &self,
        start: &JailedPath,
        target: &Found,
    ) -> Result<Option<SkipReason>, RuleError> {
        let (path, is_directory) = (target.place.path(), target.kind == EntryKind::Directory);
        if self.is_excluded(path, is_directory)? {
            return Ok(Some(SkipReason::Excluded));
        }
        self.judge_way(start.path(), path, is_directory)
    }

    /// Judges one entry of a directory whose `rules` are known.
    pub fn judge_entry(
        &self,
        rules: &Rules,
        path: &Path,
        is_directory: bool,
    ) -> Option<SkipReason> {
        let name = names::of(path);
        let below_root = || paths::below(self.jail.root().path(), path);
        if self.excludes(&rules.exclusions, path, is_directory) {
            Some(SkipReason::Excluded)
        } else if names::is_secret(name) {
            Some(SkipReason::Secret)
        } else if names::is_ignored(name) || below_root().is_some_and(names::is_ignored_path) {
            Some(SkipReason::Ignored)
        } else if rules.git.matches(path, is_directory) {
            Some(SkipReason::GitIgnored)
        } else {
            (self.git.is_some() && names::is_lock_file(name)).then_some(SkipReason::LockFile)
        }
    }

    /// Judges every segment of `path` that lies inside the jail and is not on the way to `start`.
    fn judge_way(
        &self,
        start: &Path,
        path: &Path,
        is_directory: bool,
    ) -> Result<Option<SkipReason>, RuleError> {
        let mut found = never_swept(path);
        for (step, parent) in steps(path) {
            if self.jail.holder(parent).is_some() && !start.starts_with(step) {
                let reason =
                    self.judge_entry(&self.rules_in(parent)?, step, is_directory || step != path);
                // A secret is not even named to the model, so that verdict outranks the others.
                found = if reason == Some(SkipReason::Secret) { reason } else { found.or(reason) };
            }
        }
        Ok(found)
    }

    fn is_excluded(&self, path: &Path, is_directory: bool) -> Result<bool, RuleError> {
        for (step, parent) in steps(path) {
            if self.excludes(&self.exclusions_in(parent)?, step, is_directory || step != path) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn excludes(&self, exclusions: &Stack, path: &Path, is_directory: bool) -> bool {
        let is_flagged = |rules: &Gitignore| {
            !rules.is_empty()
                && paths::below(rules.path(), path).is_some()
                && rules.matched(path, is_directory).is_ignore()
        };
        self.flagged.iter().any(is_flagged) || exclusions.matches(path, is_directory)
    }

    /// The rules in `directory`, read from the top down.
    pub fn rules_in(&self, directory: &Path) -> Result<Rules, RuleError> {
        Ok(Rules { exclusions: self.exclusions_in(directory)?, git: self.git_rules_in(directory)? })
    }

    /// The rules in `directory`, given those of its parent. Its `entries` tell which rule files
    /// there are, so that none is looked for in vain.
    pub fn rules_below(
        &self,
        above: &Rules,
        directory: &JailedPath,
        entries: &[(JailedPath, EntryKind)],
    ) -> Result<Rules, RuleError> {
        let directory = directory.path();
        let holds = |name: &str| {
            let order =
                |(place, _): &(JailedPath, EntryKind)| names::of(place.path()).cmp(name.as_bytes());
            entries.binary_search_by(order).is_ok()
        };
        let mut rules = above.clone();
        if holds(EXCLUSION_FILE) {
            rules.exclusions = self.exclusions_within(&rules.exclusions, directory)?;
        }
        if let Some(git) = &self.git {
            if holds(".git") {
                rules.git = git.at_top(directory)?;
            }
            if holds(git::IGNORE_FILE) {
                rules.git = git.within(&rules.git, directory)?;
            }
        }
        Ok(rules)
    }

    fn exclusions_in(&self, directory: &Path) -> Result<Stack, RuleError> {
        stack_up(&self.known_exclusions, directory.ancestors(), |above, directory| {
            self.exclusions_within(&above.unwrap_or_default(), directory)
        })
    }

    fn exclusions_within(&self, above: &Stack, directory: &Path) -> Result<Stack, RuleError> {
        // The files above the project are the user's, while those in it may be a stranger's.
        let is_binding = self.jail.holder(directory).is_none();
        let stack =
            self.jail.read_rule_file(directory, EXCLUSION_FILE).and_then(|file| match file {
                Some(bytes) => {
                    Ok(above
                        .with(rules::parse(directory, &bytes, Dialect::Exclusions)?, is_binding))
                }
                None => Ok(above.clone()),
            });
        stack.map_err(|cause| RuleError::File { path: directory.join(EXCLUSION_FILE), cause })
    }

    fn git_rules_in(&self, directory: &Path) -> Result<Stack, RuleError> {
        let Some(git) = &self.git else { return Ok(Stack::default()) };
        let top = jail::repository_top(directory).or(self.jail.holder(directory));
        let levels =
            directory.ancestors().take_while(|level| level.starts_with(top.unwrap_or(directory)));
        stack_up(&self.known_git, levels, |above, directory| {
            git.within(&above.map_or_else(|| git.at_top(directory), Ok)?, directory)
        })
    }
}

/// `.git` and the directories of secrets are not swept, even from inside.
fn never_swept(path: &Path) -> Option<SkipReason> {
    let secret = names::is_in_secret_directory(path).then_some(SkipReason::Secret);
    secret.or(names::is_in_git(path).then_some(SkipReason::Ignored))
}

/// Each segment of `path` from the top down, as its path and its parent's.
fn steps(path: &Path) -> impl Iterator<Item = (&Path, &Path)> {
    path.ancestors().zip(path.ancestors().skip(1)).collect::<Vec<_>>().into_iter().rev()
}

/// The stack for the first of `levels`, which run upward. `add` makes a level's stack from that
/// of the level above, and is called once a level for the whole run.
fn stack_up<'p>(
    known: &Cache,
    levels: impl Iterator<Item = &'p Path>,
    add: impl Fn(Option<Stack>, &Path) -> Result<Stack, RuleError>,
) -> Result<Stack, RuleError> {
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    let mut stack = None;
    let unknown = levels.take_while(|level| {
        stack = known.get(level.as_os_str()).cloned();
        stack.is_none()
    });
    for level in unknown.collect::<Vec<_>>().into_iter().rev() {
        let added = add(stack, level)?;
        known.insert(level.into(), added.clone());
        stack = Some(added);
    }
    Ok(stack.unwrap_or_default())
}
