//! The filter decides which paths inside the jail stay out: the excluded, the secret and the
//! ignored. Every route to a file, whether named, swept or linked, asks it.

mod directory;
mod error;
mod flagged;
mod git;
mod linguist;
mod names;
mod patterns;
mod quote;
mod quoted;
mod repository;
mod rules;
mod secrets;
mod syntax;
mod withhold;

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use directory::{Closed, Directory, Judged, Listed};
pub use error::{RuleError, UnreadableRules};
pub use quote::{Quote, QuoteForm, Withholding};
pub use secrets::is_secret_path;
pub use syntax::Mistake;
pub use withhold::{TextKind, Withholder};

use self::git::GitRules;
use self::linguist::AttributeRules;
use self::quoted::KnownQuoted;
use self::repository::Repository;
use self::rules::{Inherited, Stack};
use crate::access::jail::{self, EntryKind, Found, Jail, JailedPath, Unusable};
use crate::base::{paths, platform};
use crate::code::file_type;

const EXCLUSION_FILE: &str = ".refinjectignore";

/// Why a path is kept out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipReason {
    Excluded,
    Secret,
    /// By a built-in name, which no flag lifts.
    Ignored,
    /// It is this run's stdout.
    Output,
    GitIgnored,
    LockFile,
    /// A linked worktree, which is one more copy of a project.
    Worktree,
    /// Ignore rules that cannot be read govern it.
    RulesUnreadable,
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
#[derive(Clone)]
struct Rules {
    exclusions: Stack,
    git: Result<GitRules, Arc<UnreadableRules>>,
}

pub struct Filter<'a> {
    jail: &'a Jail,
    /// `--exclude`, anchored at each base in the jail. No `.refinjectignore` can negate it.
    flagged: Vec<Stack>,
    obeys_git: bool,
    is_untrusted: bool,
    output: Option<PathBuf>,
    known_exclusions: Inherited<Result<Stack, RuleError>>,
    known_git: Inherited<Result<GitRules, Arc<UnreadableRules>>>,
    known_attributes: Inherited<AttributeRules>,
    known_private_attributes: Inherited<AttributeRules>,
    known_directories: Mutex<HashMap<Arc<OsStr>, Listed>>,
    known_quoted: KnownQuoted,
    /// The secret files that the user names, which other texts may then quote.
    named_secrets: Vec<PathBuf>,
    mistakes: Mutex<BTreeSet<(String, Mistake)>>,
}

impl<'a> Filter<'a> {
    pub fn new(jail: &'a Jail, options: &FilterOptions) -> Result<Self, RuleError> {
        let anchors = jail.bases().iter().filter(|base| jail.holder(&base.path).is_some());
        let flagged = anchors.map(|base| flagged::rules_at(&base.path, &options.excludes));
        let mistakes =
            options.excludes.iter().filter_map(|it| Some((it.clone(), Mistake::of(it)?)));
        Ok(Self {
            jail,
            flagged: flagged.collect::<Result<_, _>>()?,
            obeys_git: options.obeys_git,
            is_untrusted: options.is_untrusted,
            output: platform::stdout_path(),
            known_exclusions: Inherited::new(),
            known_git: Inherited::new(),
            known_attributes: Inherited::new(),
            known_private_attributes: Inherited::new(),
            known_directories: Mutex::default(),
            known_quoted: KnownQuoted::default(),
            named_secrets: Vec::new(),
            mistakes: Mutex::new(mistakes.collect()),
        })
    }

    /// Frees the secret files among the `targets` of a prompt's references, unless it is a stranger's.
    pub fn naming(mut self, targets: &[String]) -> Self {
        let root = self.jail.root().path();
        for target in
            targets.iter().filter(|it| !self.is_untrusted && is_secret_path(root, &root.join(it)))
        {
            let mut bases = self.jail.bases().iter();
            let found = bases.find_map(|base| self.file_at(&base.path, target));
            self.named_secrets.extend(found.map(|found| found.place.path().to_owned()));
        }
        self
    }

    /// The exclusions read so far that cannot mean what they seem to, in order.
    pub fn mistakes(&self) -> BTreeSet<(String, Mistake)> {
        self.mistakes.lock().unwrap_or_else(PoisonError::into_inner).clone()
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
        let is_secret = |path| secrets::is_secret_path(self.jail.root().path(), path);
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

    /// Judges what the prompt names but cannot be opened. It may be barred even from being named
    /// to the model.
    pub fn judge_unusable(&self, unusable: &Unusable) -> Result<Option<Refusal>, RuleError> {
        for path in &unusable.paths {
            // Nobody can tell whether it would have been a file or a directory.
            if self.is_excluded(path, false)? || self.is_excluded(path, true)? {
                return Ok(Some(Refusal::Skipped(SkipReason::Excluded)));
            }
        }
        let is_secret = |path: &PathBuf| is_secret_path(self.jail.root().path(), path);
        let is_barred = self.is_untrusted && unusable.paths.iter().any(is_secret);
        Ok(is_barred.then_some(Refusal::Untrusted(SkipReason::Secret)))
    }

    /// Whether a stranger wrote the prompt, so that naming a file is not the user's choice.
    pub fn is_untrusted(&self) -> bool {
        self.is_untrusted
    }

    /// Judges `target` as a sweep from `start` would, even if a symlink or a search led to it.
    pub fn judge_from(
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
    fn judge_entry(&self, rules: &Rules, path: &Path, is_directory: bool) -> Option<SkipReason> {
        let name = names::of(path);
        let below_root = || paths::below(self.jail.root().path(), path);
        if self.excludes(&rules.exclusions, path, is_directory) {
            Some(SkipReason::Excluded)
        } else if secrets::is_secret(path, is_directory) {
            Some(SkipReason::Secret)
        } else if names::is_ignored(name) || below_root().is_some_and(names::is_ignored_path) {
            Some(SkipReason::Ignored)
        } else if self.output.as_ref().is_some_and(|output| output.as_os_str() == path.as_os_str())
        {
            Some(SkipReason::Output)
        } else {
            match &rules.git {
                Err(_) => Some(SkipReason::RulesUnreadable),
                Ok(git) if git.matches(path, is_directory) => Some(SkipReason::GitIgnored),
                Ok(_) if self.obeys_git && file_type::is_lock_file(name) => {
                    Some(SkipReason::LockFile)
                }
                Ok(_) => None,
            }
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
                let is_directory = is_directory || step != path;
                let mut reason = self.judge_entry(&self.rules_in(parent)?, step, is_directory);
                if reason.is_none() && is_directory && self.is_ignored_worktree(step) {
                    reason = Some(SkipReason::Worktree);
                }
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
        self.flagged.iter().chain([exclusions]).any(|stack| stack.matches(path, is_directory))
    }

    fn is_ignored_worktree(&self, directory: &Path) -> bool {
        self.obeys_git && Repository::at(directory).is_ok_and(|found| found.is_linked_worktree())
    }

    /// The rules in `directory`, read from the top down.
    fn rules_in(&self, directory: &Path) -> Result<Rules, RuleError> {
        Ok(Rules { exclusions: self.exclusions_in(directory)?, git: self.git_rules_in(directory) })
    }

    fn exclusions_in(&self, directory: &Path) -> Result<Stack, RuleError> {
        let top = directory.ancestors().last().unwrap_or(directory);
        self.known_exclusions.get(top, directory, |above, level| {
            self.exclusions_within(&above.transpose()?.unwrap_or_default(), level)
        })
    }

    fn exclusions_within(&self, above: &Stack, directory: &Path) -> Result<Stack, RuleError> {
        let path = || directory.join(EXCLUSION_FILE);
        let read = self.jail.read_rule_file(directory, EXCLUSION_FILE);
        let Some(bytes) = read.map_err(|error| RuleError::unopened(path(), error))? else {
            return Ok(above.clone());
        };
        let mut mistakes = self.mistakes.lock().unwrap_or_else(PoisonError::into_inner);
        let patterns =
            syntax::parse_exclusions(&bytes, |line, it| _ = mistakes.insert((line.into(), it)))
                .map_err(|cause| RuleError::File { path: path(), cause })?;
        // The files above the project are the user's, while those in it may be a stranger's.
        let is_binding = self.jail.holder(directory).is_none();
        Ok(above.with(directory, patterns, is_binding))
    }

    fn git_rules_in(&self, directory: &Path) -> Result<GitRules, Arc<UnreadableRules>> {
        if !self.obeys_git {
            return Ok(GitRules::default());
        }
        let top = jail::repository_top(directory).or(self.jail.holder(directory));
        self.known_git.get(top.unwrap_or(directory), directory, |above, level| {
            above.unwrap_or_else(|| GitRules::at_top(level))?.within(self.jail, level)
        })
    }
}

/// `.git` and the directories of secrets are not swept, even from inside.
fn never_swept(path: &Path) -> Option<SkipReason> {
    let secret = secrets::is_in_secret_directory(path).then_some(SkipReason::Secret);
    secret.or(names::is_in_git(path).then_some(SkipReason::Ignored))
}

/// Each segment of `path` from the top down, as its path and its parent's.
fn steps(path: &Path) -> impl Iterator<Item = (&Path, &Path)> {
    path.ancestors().zip(path.ancestors().skip(1)).collect::<Vec<_>>().into_iter().rev()
}
