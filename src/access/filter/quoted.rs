//! Judging a path that another tool wrote, in a diff's header or anywhere else. The tool
//! may have run in any directory of the project or in another checkout, and the file may be gone.

use std::collections::{HashMap, VecDeque};
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use encoding_rs::Encoding;

use super::{Filter, RuleError, SkipReason, is_secret_path, names, secrets};
use crate::access::jail::{EntryKind, Found, JailedPath, Lookup};
use crate::base::file_name::{file_name, folder};
use crate::base::{decode, paths};
use crate::code::file_type::FileType;
use crate::tool_output::paths::{PathWord, last_word};
use crate::tool_output::search_hits::Likelihood;

/// The search for a path's other end stops here, at twice the directories of Linux.
const MAX_DIRECTORIES: usize = 10_000;
/// A path that ends more than this many others says little of where it is from.
const MAX_ALIKE_PATHS: usize = 16;
/// Only so much of a file is compared with a text.
const MAX_COMPARED_BYTES: u64 = 16 << 20;
/// Enough of a file to tell a binary.
const SNIFF_BYTES: u64 = 8 << 10;

type Verdict = Result<Option<SkipReason>, RuleError>;
type ByName = HashMap<Box<str>, Vec<JailedPath>>;

/// What is worked out at most once a run, and only if a text calls for it.
#[derive(Default)]
pub struct KnownQuoted {
    verdicts: Mutex<HashMap<(String, Likelihood), Verdict>>,
    names_in_bases: OnceLock<HashMap<Box<[u8]>, EntryKind>>,
    index: OnceLock<Result<Index, RuleError>>,
}

/// What is in the project, by the last word of its path.
#[derive(Default)]
struct Index {
    withheld_files: ByName,
    other_files: ByName,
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

    /// The files that a `word` of a text may name, each with whether it is excluded or secret.
    pub(super) fn files_named(
        &self,
        word: PathWord<'_>,
        is_from_tool: bool,
    ) -> Result<Vec<(JailedPath, Option<SkipReason>)>, RuleError> {
        let mut found = self.files_from_bases(word.text);
        if found.is_empty() {
            // The path may be absolute, or from another checkout.
            let ends = word.text.match_indices('/').map(|(slash, _)| &word.text[slash + 1..]);
            let mut ends = ends.map(|end| self.files_from_bases(end));
            found = ends.find(|files| !files.is_empty()).unwrap_or_default();
            let is_settled = !found.is_empty()
                && (word.text.starts_with('/') || self.is_prefixed_file(word.text));
            if !is_settled && self.is_worth_a_walk(word, is_from_tool)? {
                let Index { withheld_files, other_files, .. } = self.index()?;
                for by_name in [withheld_files, other_files] {
                    let alike = ending_in_word(by_name, word.text).take(MAX_ALIKE_PATHS).cloned();
                    found.extend(alike.map(|place| Found {
                        place,
                        kind: EntryKind::File,
                        alias: None,
                    }));
                }
            }
        }
        let mut files = Vec::new();
        for Found { place, alias, .. } in found {
            let by_alias = alias.map(|alias| self.judge_path(&alias)).transpose()?.flatten();
            let verdict = graver(by_alias, self.judge_path(place.path())?);
            files.push((place, verdict));
        }
        Ok(files)
    }

    /// Whether there is cause to walk the project for a withheld file whose path ends in a word.
    /// Unless a tool wrote it, a word like `os.path` is none.
    pub(super) fn is_worth_a_walk(
        &self,
        word: PathWord<'_>,
        is_from_tool: bool,
    ) -> Result<bool, RuleError> {
        // No path ends in a URL or in a range of commits.
        if word.text.contains("//") || word.text.trim_start_matches("../").contains("..") {
            return Ok(false);
        }
        let has_type = FileType::of(word.text) != FileType::Unknown;
        // `/dev/null` and `/api/users` are not the project's.
        let is_path = word.text.contains('.') || word.text.find('/').is_some_and(|at| at > 0);
        // Only a walk would find the rules further down.
        if (word.is_place && has_type)
            || (is_path && secrets::is_secret(Path::new(word.text), false))
        {
            return Ok(true);
        }
        Ok((word.is_place || has_type || (is_path && is_from_tool))
            && (self.flagged.iter().any(|rules| !rules.is_empty())
                || !self.exclusions_in(self.jail.root().path())?.is_empty()))
    }

    /// Whether a word with neither a dot nor a slash may name a withheld file.
    pub(super) fn withholds_a_bare_name(&self) -> Result<bool, RuleError> {
        for (name, kind) in self.names_in_bases() {
            if *kind != EntryKind::Directory && !name.contains(&b'.') {
                for base in self.jail.bases() {
                    if self.judge_path(&base.path.join(&*String::from_utf8_lossy(name)))?.is_some()
                    {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// The start of a file, to compare with a text that quotes it. It must never be shown.
    pub(super) fn compared_text(
        &self,
        place: &JailedPath,
        encoding: &'static Encoding,
    ) -> Option<String> {
        let (mut file, mut bytes) =
            (self.jail.open(place).ok()?.file.take(SNIFF_BYTES), Vec::new());
        file.read_to_end(&mut bytes).ok()?;
        decode::text(bytes.clone(), encoding).ok()?;
        file.set_limit(MAX_COMPARED_BYTES - SNIFF_BYTES);
        file.read_to_end(&mut bytes).ok()?;
        Some(decode::decode_owned(bytes, encoding).text)
    }

    fn files_from_bases(&self, name: &str) -> Vec<Found> {
        if name.is_empty() || name.starts_with('/') || !self.may_start_in_a_base(name) {
            return Vec::new();
        }
        self.jail.bases().iter().filter_map(|base| self.file_at(&base.path, name)).collect()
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
                (verdict, exists) = (graver(verdict, self.judge_path(file.place.path())?), true);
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
            Some(file) => self.judge_path(file.place.path()),
            None => Ok(None),
        }
    }

    /// Judges the files whose paths `name` ends, as one from a subdirectory does.
    fn judge_from_below(&self, name: &str, likelihood: Likelihood) -> Verdict {
        let name = name.trim_start_matches("./");
        if name.starts_with('/') || name.starts_with("../") {
            return Ok(None);
        }
        let Index { withheld_files, directories, .. } = self.index()?;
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
        let is_secret = is_secret_path(self.jail.root().path(), &path);
        Ok((is_secret && !self.named_secrets.contains(&path)).then_some(SkipReason::Secret))
    }

    pub(super) fn file_at(&self, directory: &Path, name: &str) -> Option<Found> {
        match self.jail.locate(directory, Path::new(name)) {
            Lookup::Found(found) if found.kind == EntryKind::File => Some(found),
            _ => None,
        }
    }

    pub(super) fn may_start_in_a_base(&self, name: &str) -> bool {
        let first = name.split('/').next().unwrap_or(name);
        matches!(first, "" | "." | "..") || self.names_in_bases().contains_key(first.as_bytes())
    }

    fn names_in_bases(&self) -> &HashMap<Box<[u8]>, EntryKind> {
        self.known_quoted.names_in_bases.get_or_init(|| {
            let mut names = HashMap::new();
            for base in self.jail.bases() {
                if let Lookup::Found(found) = self.jail.locate(&base.path, Path::new(".")) {
                    let entries = self.jail.list(&found.place).unwrap_or_default();
                    names.extend(
                        entries.iter().map(|(it, kind)| (names::of(it.path()).into(), *kind)),
                    );
                }
            }
            names
        })
    }

    fn index(&self) -> Result<&Index, RuleError> {
        self.known_quoted.index.get_or_init(|| self.walk()).as_ref().map_err(RuleError::clone)
    }

    /// Walks the project from the top down, into excluded directories too.
    fn walk(&self) -> Result<Index, RuleError> {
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
                let by_name = match (skip, is_directory) {
                    // What a package manager installs has every common name.
                    (Some(SkipReason::Excluded), _) if names::is_ignored(name) => continue,
                    (None | Some(SkipReason::Excluded | SkipReason::RulesUnreadable), true) => {
                        directories.push_back((place.clone(), skip == Some(SkipReason::Excluded)));
                        &mut index.directories
                    }
                    (Some(SkipReason::Excluded | SkipReason::Secret), false) => {
                        &mut index.withheld_files
                    }
                    (None, false) => &mut index.other_files,
                    _ => continue,
                };
                let word = last_word(&String::from_utf8_lossy(name)).into();
                by_name.entry(word).or_default().push(place);
            }
        }
        Ok(index)
    }
}

/// The paths in `by_name` whose last segments are `end`.
fn ending_with<'a>(by_name: &'a ByName, end: &str) -> impl Iterator<Item = &'a Path> {
    // Every path ends with no segments, and a name such as `[id]` has no last word.
    let alike = by_name.get(last_word(end)).filter(|_| !end.is_empty()).into_iter().flatten();
    alike.map(JailedPath::path).filter(move |path| path.ends_with(end))
}

/// The paths in `by_name` that `word` ends. Their names may have spaces, which no word has.
fn ending_in_word<'a>(by_name: &'a ByName, word: &'a str) -> impl Iterator<Item = &'a JailedPath> {
    let end = match word.rmatch_indices('/').nth(1) {
        // A container mounts any directory anywhere, so an absolute path keeps only its last one.
        Some((slash, _)) if word.starts_with('/') => &word[slash..],
        _ => word.trim_start_matches("../").trim_start_matches("./"),
    };
    by_name.get(last_word(end)).into_iter().flatten().filter(move |place| {
        let path = place.slashed();
        path.strip_suffix(end)
            .is_some_and(|lead| end.starts_with('/') || last_word(lead).is_empty())
    })
}

/// An exclusion outranks a secret's name, since no flag lifts it.
fn graver(one: Option<SkipReason>, other: Option<SkipReason>) -> Option<SkipReason> {
    if other == Some(SkipReason::Excluded) { other } else { one.or(other) }
}
