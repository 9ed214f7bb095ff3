//! Following turns the places that a text points at into derived candidates, one for each file.
//! The text may be a stranger's, so whatever cannot be followed is only skipped.

mod finder;

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::slice;
use std::sync::Arc;

use self::finder::{Finder, Search, Target};
use super::SelectOptions;
use crate::access::filter::{Filter, RuleError};
use crate::access::jail::{Jail, JailedPath, Opened};
use crate::base::label::Label;
use crate::base::lines::{Lines, Runs};
use crate::formats::convert::Format;
use crate::model::advice::PartAdvice;
use crate::model::candidate::{BaseId, Candidate, Kind, Origin, SourceInfo, Tier, Why};
use crate::model::problem::Problem;
use crate::prompt::part::{Context, Extent, FollowedLines, PartSource};
use crate::redact;
use crate::tool_output::diff::{FileDiff, FileLines};
use crate::tool_output::places::{self, At, Mention};

/// A file is read whole to find a diff's hunks in it.
const MAX_COMPARED_BYTES: u64 = 64 << 20;
const MAX_REMOVED_BYTES: usize = 256 << 10;
const MAX_MENTIONED_LINES: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub struct FollowOptions {
    pub context: Context,
    /// A named file of more bytes will be cut or refused, so it cannot be relied on to show a place.
    pub most_shown_whole: u64,
}

/// All that the texts say of one file.
struct Pointed<'t> {
    target: Target,
    is_whole: bool,
    /// The lines that errors and hits point at, in order.
    mentioned: Vec<u64>,
    changed: Runs,
    names: Vec<String>,
    diffs: Vec<FileDiff<'t>>,
}

impl Pointed<'_> {
    fn lines(&self) -> Runs {
        if self.is_whole {
            return Lines::ALL.into();
        }
        self.mentioned.iter().copied().map(Lines::one).chain(self.changed.iter()).collect()
    }

    fn first_mentioned(&self) -> Vec<u64> {
        let mut seen = HashSet::new();
        let distinct = self.mentioned.iter().copied().filter(|&line| seen.insert(line));
        distinct.take(MAX_MENTIONED_LINES).collect()
    }

    fn removed(&self) -> String {
        let mut removed = String::new();
        for line in self.diffs.iter().flat_map(FileDiff::removed_lines) {
            if removed.len() + line.len() < MAX_REMOVED_BYTES {
                removed.extend([&line, "\n"]);
            }
        }
        removed
    }
}

pub struct Follower<'a> {
    jail: &'a Jail,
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
                Mention::Place(place) => {
                    let search = if place.is_guess { Search::Direct } else { Search::Thorough };
                    let Some(file) = self.file(&place.paths, search)? else { continue };
                    match place.at {
                        At::Line(line) => file.mentioned.push(line),
                        At::Name(name) => file.names.push(name),
                        At::Whole => file.is_whole = true,
                    }
                }
                // A deleted file has no new side, and a plain rename changes no line.
                Mention::Diff(diff) if diff.new_paths.is_empty() || diff.hunks.is_empty() => {}
                Mention::Diff(diff) => {
                    let search = self.search_for(&diff, text)?;
                    if let Some(file) = self.file(&diff.new_paths, search)? {
                        file.diffs.push(diff);
                    }
                }
            }
        }
        if found.is_cut_short {
            self.skipped.push(skip(name, Problem::TooManyPlaces));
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
            self.finder.find(&diff.new_paths, likelier)?,
            self.finder.find(&diff.new_paths, other)?,
        ) && first.place != second.place
        {
            let [first, second] = [first, second].map(|it| {
                self.locate(&it, slice::from_ref(diff)).is_ok_and(|(_, stale)| stale == 0)
            });
            return Ok(if second && !first { other } else { likelier });
        }
        Ok(likelier)
    }

    fn file(
        &mut self,
        paths: &[String],
        search: Search,
    ) -> Result<Option<&mut Pointed<'a>>, RuleError> {
        let target = match self.finder.find(paths, search)? {
            Ok(target) => target,
            Err(problem) => {
                if search != Search::Direct || matches!(problem, Problem::Filtered(_)) {
                    self.skipped.extend(paths.first().map(|path| skip(path, problem)));
                }
                return Ok(None);
            }
        };
        let index = *self.file_of_path.entry(target.place.key()).or_insert(self.files.len());
        if index == self.files.len() {
            self.files.push(Pointed {
                target,
                is_whole: false,
                mentioned: Vec::new(),
                changed: Runs::default(),
                names: Vec::new(),
                diffs: Vec::new(),
            });
        }
        Ok(self.files.get_mut(index))
    }

    /// What to add to the `earlier` candidates.
    pub fn finish<'c>(mut self, earlier: impl Iterator<Item = &'c Candidate>) -> Vec<Candidate> {
        let mut shown = self.shown_by(earlier);
        let mut candidates = Vec::new();
        for mut file in std::mem::take(&mut self.files) {
            let (Target { place, base }, shown) =
                (file.target.clone(), shown.remove(&file.target.place.key()).unwrap_or_default());
            let label = Label::of_relative(&self.jail.bases()[base].path, place.key());
            let info = SourceInfo { base: BaseId::new(base), ..followed(label) };
            if let Err(problem) = self.add_changed_lines(&mut file) {
                self.skipped.push(Candidate { info: info.clone(), origin: Err(problem) });
            }
            let everything = Runs::from(Lines::ALL);
            let lines = file.lines();
            let origin = if file.is_whole && shown.is_empty() {
                match Format::of_extension(info.label.as_str()) {
                    Some(Format::Notebook) => Origin::Convertible(place, None),
                    _ => Origin::File(place),
                }
            } else if shown == everything
                || (lines.without(&shown).is_empty() && file.names.is_empty())
            {
                continue;
            } else {
                Origin::Followed(
                    place,
                    FollowedLines {
                        lines,
                        removed: file.removed(),
                        mentioned: file.first_mentioned(),
                        changed: file.changed,
                        names: file.names,
                        context: self.options.context,
                        shown,
                    }
                    .into(),
                )
            };
            candidates.push(Candidate { info, origin: Ok(origin) });
        }
        candidates.append(&mut self.skipped);
        candidates
    }

    /// The lines that the named sources show of each file that is pointed at.
    fn shown_by<'c>(
        &self,
        candidates: impl Iterator<Item = &'c Candidate>,
    ) -> HashMap<Arc<OsStr>, Runs> {
        let mut shown = HashMap::<_, Runs>::new();
        for candidate in candidates.filter(|candidate| candidate.info.tier() == Tier::Named) {
            match &candidate.origin {
                Ok(Origin::File(path) | Origin::Convertible(path, None))
                    if self.goes_in_whole(path) =>
                {
                    shown.entry(path.key()).or_default().insert(Lines::ALL);
                }
                Ok(Origin::Part(path, extents))
                    if Extent::size(extents) <= self.options.most_shown_whole =>
                {
                    for extent in extents {
                        shown.entry(path.key()).or_default().insert(extent.lines);
                    }
                }
                _ => {}
            }
        }
        shown
    }

    /// Only files that are pointed at are worth opening for this.
    fn goes_in_whole(&self, named: &JailedPath) -> bool {
        self.file_of_path.contains_key(&named.key())
            && self.jail.open(named).is_ok_and(|it| it.size <= self.options.most_shown_whole)
    }

    /// Adds the lines of the hunks that can still be found, and fails if any cannot.
    fn add_changed_lines(&self, file: &mut Pointed<'_>) -> Result<(), Problem> {
        if file.diffs.is_empty() {
            return Ok(());
        }
        let (lines, hunks) = self.locate(&file.target, &file.diffs)?;
        file.changed = lines.into_iter().collect();
        if hunks == 0 { Ok(()) } else { Err(Problem::Changed { hunks }) }
    }

    /// The lines that `diffs` change, and how many of their hunks cannot be found.
    fn locate(
        &self,
        target: &Target,
        diffs: &[FileDiff<'_>],
    ) -> Result<(Vec<Lines>, usize), Problem> {
        let Opened { file: reader, size } = self.jail.open(&target.place)?;
        if size > MAX_COMPARED_BYTES {
            return Err(Problem::TooLargeToCompare);
        }
        let text = PartSource { reader, size, path: "", fallback: self.encoding }.text();
        let text = text.map_err(|error| Problem::of_part(error, size, &PartAdvice::default()))?;
        let (present, mut lines, mut stale) = (FileLines::new(&text), Vec::new(), 0);
        for diff in diffs {
            let located = diff.locate(&present);
            lines.extend(located.lines.iter());
            stale += located.stale_hunks;
        }
        Ok((lines, stale))
    }
}

fn followed(label: Label) -> SourceInfo {
    SourceInfo { label, why: Why::Followed, ..SourceInfo::named("", Kind::File) }
}

/// `name` comes from the text, which goes to the model only redacted.
fn skip(name: &str, problem: Problem) -> Candidate {
    let label = Label::new(&redact::apply(name, &redact::find(name, None)));
    Candidate { info: followed(label), origin: Err(problem) }
}
