//! Following turns the places that a text points at into derived candidates, one for each file.
//! The text may be a stranger's, so whatever cannot be followed is only skipped.

mod elsewhere;
mod finder;
mod pointed;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::Read;
use std::slice;
use std::sync::Arc;

use self::finder::{Finder, Search, Target};
use self::pointed::{Named, Pointed};
use super::SelectOptions;
use crate::access::filter::{Filter, RuleError};
use crate::access::jail::{Jail, Opened};
use crate::base::decode;
use crate::base::label::Label;
use crate::base::lines::Runs;
use crate::model::advice::PartAdvice;
use crate::model::candidate::{BaseId, Candidate, Kind, Origin, SourceInfo, Tier, Why};
use crate::model::problem::Problem;
use crate::model::warning::{Warning, WarningKind};
use crate::prompt::part::{Context, PartError};
use crate::redact;
use crate::tool_output::diff::{self, FileDiff, FileLines};
use crate::tool_output::places::{self, At, Mention, Place};

/// A file is read whole to find a diff's hunks in it.
const MAX_COMPARED_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug)]
pub struct FollowOptions {
    pub context: Context,
}

pub struct Follower<'a> {
    jail: &'a Jail,
    filter: &'a Filter<'a>,
    encoding: &'static encoding_rs::Encoding,
    options: FollowOptions,
    finder: Finder<'a>,
    /// In order of first mention.
    files: Vec<Pointed<'a>>,
    file_of_path: HashMap<Arc<OsStr>, usize>,
    skipped: Vec<Candidate>,
}

impl<'a> Follower<'a> {
    pub fn new(
        jail: &'a Jail,
        filter: &'a Filter<'a>,
        select: &SelectOptions,
        options: FollowOptions,
    ) -> Self {
        let (finder, encoding) = (Finder::new(jail, filter), select.encoding);
        Self {
            jail,
            filter,
            encoding,
            options,
            finder,
            files: Vec::new(),
            file_of_path: HashMap::new(),
            skipped: Vec::new(),
        }
    }

    /// Notes the places in `text`, which the ledger calls `name`.
    pub fn read(&mut self, name: &str, text: &'a str) -> Result<(), RuleError> {
        let found = places::find(text);
        for mention in found.mentions {
            match mention {
                Mention::Place(place) => self.add_place(place)?,
                // A deleted file has no new side, and a plain rename changes no line.
                Mention::Diff(diff) if diff.new_paths.is_empty() || diff.hunks.is_empty() => {}
                Mention::Diff(diff) => {
                    let search = self.search_for(&diff, text)?;
                    match self.finder.find(&diff.new_paths, &[], search)? {
                        Ok(target) => self.file(target).diffs.push(diff),
                        Err(problem) => self.skipped.push(skip(&diff.new_paths[0], problem)),
                    }
                }
            }
        }
        if found.is_cut_short {
            self.skipped.push(skip(name, Problem::TooManyPlaces));
        }
        Ok(())
    }

    fn add_place(&mut self, place: Place) -> Result<(), RuleError> {
        let Place { paths, nearby, at, is_guess } = place;
        // `lib/Makefile:3` is a guess for want of an extension, yet worth a search.
        let is_pathlike = at != At::Whole && paths.iter().all(|path| path.contains('/'));
        let search = if is_guess && !is_pathlike { Search::Direct } else { Search::Thorough };
        match (self.finder.find(&paths, &nearby, search)?, at) {
            (Ok(target), At::Line(line)) => self.file(target).mentioned.push(line),
            (Ok(target), At::Name(name)) => self.file(target).names.push(name),
            (Ok(target), At::Whole) => self.file(target).is_whole = true,
            (Err(problem), _) if is_guess && !matches!(problem, Problem::Filtered(_)) => {}
            (Err(problem), _) => self.skipped.extend(paths.first().map(|it| skip(it, problem))),
        }
        Ok(())
    }

    /// Git's paths start from the root, unless it is told otherwise, and those of `diff` from the
    /// current directory. Where both have such a file, the hunks decide.
    fn search_for(&mut self, diff: &FileDiff<'_>, text: &str) -> Result<Search, RuleError> {
        let is_from_git =
            diff.header.as_ref().is_some_and(|it| text[it.bytes.clone()].contains("diff --"));
        let [likelier, other] = if is_from_git {
            [Search::FromRoot, Search::Thorough]
        } else {
            [Search::Thorough, Search::FromRoot]
        };
        if let (Ok(first), Ok(second)) = (
            self.finder.find(&diff.new_paths, &[], likelier)?,
            self.finder.find(&diff.new_paths, &[], other)?,
        ) && first.place != second.place
        {
            let [first, second] = [first, second].map(|it| {
                self.locate(&it, slice::from_ref(diff)).is_ok_and(|it| it.stale_hunks == 0)
            });
            return Ok(if second && !first { other } else { likelier });
        }
        Ok(likelier)
    }

    fn file(&mut self, target: Target) -> &mut Pointed<'a> {
        let index = *self.file_of_path.entry(target.place.key()).or_insert(self.files.len());
        if index == self.files.len() {
            self.files.push(Pointed::new(target));
        }
        &mut self.files[index]
    }

    /// What to add to the `earlier` candidates. A file that is named as well stays a candidate,
    /// since the budget may cut what names it.
    pub fn finish<'c>(
        mut self,
        earlier: impl Iterator<Item = &'c Candidate>,
        warnings: &mut Vec<Warning>,
    ) -> Vec<Candidate> {
        let named = naming(earlier);
        let mut candidates = Vec::new();
        for mut file in std::mem::take(&mut self.files) {
            let Target { place, base } = &file.target;
            let label = Label::of_relative(&self.jail.bases()[*base].path, place.key());
            let info = SourceInfo { base: BaseId::new(*base), ..followed(label) };
            let naming = named.get(&place.key()).copied();
            if let Err(problem) = self.add_changed_lines(&mut file) {
                self.skipped.push(Candidate { info: info.clone(), origin: Err(problem) });
            }
            if file.is_stale {
                let label = info.label.clone();
                warnings.push(Warning { label, kind: WarningKind::ChangedSinceDiff });
            }
            if let Some(origin) = file.into_origin(naming, self.options.context) {
                candidates.push(Candidate { info, origin: Ok(origin) });
            }
        }
        candidates.append(&mut self.skipped);
        candidates
    }

    /// Adds the lines of the hunks that can still be found, and fails if any cannot.
    fn add_changed_lines(&self, file: &mut Pointed<'_>) -> Result<(), Problem> {
        if file.diffs.is_empty() {
            return Ok(());
        }
        let Changes { lines, stale_hunks, is_stale } = self.locate(&file.target, &file.diffs)?;
        (file.changed, file.is_stale) = (lines, is_stale);
        if stale_hunks == 0 { Ok(()) } else { Err(Problem::Changed { hunks: stale_hunks }) }
    }

    fn locate(&self, target: &Target, diffs: &[FileDiff<'_>]) -> Result<Changes, Problem> {
        let Opened { file, size } = self.jail.open(&target.place)?;
        if size > MAX_COMPARED_BYTES {
            return Err(Problem::TooLargeToCompare);
        }
        let problem = |error| Problem::of_part(error, size, &PartAdvice::default());
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size).read_to_end(&mut bytes).map_err(|error| problem(error.into()))?;
        // The id of a converted file's blob is not that of its bytes.
        let is_converted = self.filter.is_converted_by_git(&target.place);
        let is_current = if is_converted { None } else { diff::end_in(diffs, &bytes) };
        let text =
            decode::text(bytes, self.encoding).map_err(|it| problem(PartError::Binary(it)))?;
        let (present, mut lines, mut stale_hunks) = (FileLines::new(&text.text), Vec::new(), 0);
        for diff in diffs {
            let located = diff.locate(&present);
            lines.extend(located.lines.iter());
            // The hash vouches for the numbers of a hunk that is cut, or has marks of its own.
            let is_vouched_for = is_current == Some(true) && diffs.len() == 1;
            if located.stale_hunks > 0 && is_vouched_for && diff.may_lack_signs() {
                lines.extend(
                    diff.stated_lines().filter(|&it| located.lines.touching(it).is_empty()),
                );
            } else {
                stale_hunks += located.stale_hunks;
            }
        }
        let lines = lines.into_iter().collect();
        Ok(Changes { lines, stale_hunks, is_stale: is_current == Some(false) })
    }
}

/// What a file's diffs change in it as it is now.
struct Changes {
    lines: Runs,
    /// How many hunks cannot be found.
    stale_hunks: usize,
    is_stale: bool,
}

/// How much the named ones among `candidates` ask for of each file.
fn naming<'c>(candidates: impl Iterator<Item = &'c Candidate>) -> HashMap<Arc<OsStr>, Named> {
    let mut named = HashMap::new();
    for candidate in candidates.filter(|candidate| candidate.info.tier() == Tier::Named) {
        match &candidate.origin {
            Ok(Origin::File(path) | Origin::Convertible(path, None)) => {
                named.insert(path.key(), Named::Whole);
            }
            Ok(Origin::Part(path, _)) => {
                named.entry(path.key()).or_insert(Named::Part);
            }
            _ => {}
        }
    }
    named
}

fn followed(label: Label) -> SourceInfo {
    SourceInfo { label, why: Why::Followed, ..SourceInfo::named("", Kind::File) }
}

/// `name` comes from the text, which goes to the model only redacted.
fn skip(name: &str, problem: Problem) -> Candidate {
    let label = Label::new(&redact::apply(name, &redact::find(name, None)));
    Candidate { info: followed(label), origin: Err(problem) }
}
