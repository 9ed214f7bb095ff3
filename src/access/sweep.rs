//! A sweep finds the files under a directory, depth first and in name order, and says what it
//! passed over. It opens no file but the rule files.
//!
//! Directories are read and judged a level at a time, side by side. One thread then walks the
//! result in order and follows the symlinks, so the order owes nothing to timing.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use crate::access::filter::{Filter, Rules};
use crate::access::jail::{Jail, Lookup, Place, Shape};
use crate::base::label::{self, Label};
use crate::base::parallel;
use crate::base::platform;
use crate::base::progress;
use crate::cli::exit::Fatal;
use crate::model::outcome::Problem;
use crate::text::glob::Glob;

/// Something that a sweep met.
#[derive(Debug)]
pub struct Entry {
    pub place: Place,
    pub shape: Shape,
    /// Its path from the sweep's base.
    pub label: Label,
    /// Why it was passed over, if it was.
    pub problem: Option<Problem>,
    /// Equal for equal paths. It spares a look at every path when repeats are sought.
    fingerprint: u32,
}

pub struct Sweep<'a> {
    pub jail: &'a Jail,
    pub filter: &'a Filter<'a>,
    pub start: &'a Place,
    /// Where labels start from.
    pub base: &'a Path,
    pub glob: Option<&'a Glob>,
    /// Directories past this many are left unread, the deepest first.
    pub most_directories: usize,
}

/// The entries of each directory read so far. Walking a directory takes them, so that it is
/// visited once however many links lead to it.
type Survey = HashMap<Arc<OsStr>, Option<Result<Vec<Entry>, Problem>>>;

impl Sweep<'_> {
    /// The starting directory comes first, and nothing comes twice.
    pub fn run(&self) -> Result<Vec<Entry>, Fatal> {
        let (mut survey, mut linked) = (Survey::new(), BTreeSet::new());
        self.survey(self.start, &mut survey)?;
        let mut met = Vec::with_capacity(
            1 + survey.values().flatten().flatten().map(Vec::len).sum::<usize>(),
        );
        let mut unfinished =
            vec![vec![self.entry(self.start.clone(), Shape::Directory, None)].into_iter()];
        while let Some(directory) = unfinished.last_mut() {
            let Some(mut entry) = directory.next() else {
                unfinished.pop();
                continue;
            };
            if entry.is_open(Shape::Symlink) {
                let Some(target) = self.follow(entry.place)? else { continue };
                if target.is_open(Shape::Directory) {
                    self.survey(&target.place, &mut survey)?;
                }
                linked.insert(target.fingerprint);
                entry = target;
            }
            if entry.is_open(Shape::Directory) {
                match survey.get_mut(entry.place.path().as_os_str()).and_then(Option::take) {
                    Some(Ok(entries)) => unfinished.push(entries.into_iter()),
                    Some(Err(problem)) => entry.problem = Some(problem),
                    None => continue,
                }
            }
            met.push(entry);
        }
        // Only what a link points at can have been met twice.
        let mut seen = HashSet::new();
        met.retain(|entry| !linked.contains(&entry.fingerprint) || seen.insert(entry.place.key()));
        Ok(met)
    }

    /// Labels are made here, on the threads that have just read the names.
    fn entry(&self, place: Place, shape: Shape, bar: Option<Problem>) -> Entry {
        let label = Label::of_bytes(&label::relative(self.base, place.path()));
        let problem = bar.or((shape == Shape::Special).then_some(Problem::NotRegular));
        let mix = |mixed: u32, byte: u8| mixed.rotate_left(5) ^ u32::from(byte);
        Entry { fingerprint: label.as_str().bytes().fold(0, mix), place, shape, label, problem }
    }

    /// Reads `top` and all that lies below it, unless that has been done.
    fn survey(&self, top: &Place, survey: &mut Survey) -> Result<(), Fatal> {
        let mut level = vec![(top.clone(), None)];
        while !level.is_empty() {
            level.retain(|(directory, _)| !survey.contains_key(directory.path().as_os_str()));
            level.truncate(self.most_directories.saturating_sub(survey.len()));
            let read =
                parallel::map(&level, |(directory, above)| self.read(directory, above.as_ref()));
            for ((directory, _), read) in std::mem::take(&mut level).into_iter().zip(read) {
                let entries = read?.map(|(entries, rules)| {
                    let below = entries.iter().filter(|entry| entry.is_open(Shape::Directory));
                    level.extend(below.map(|entry| (entry.place.clone(), Some(rules.clone()))));
                    entries
                });
                survey.insert(directory.key(), Some(entries));
            }
        }
        Ok(())
    }

    fn read(&self, directory: &Place, above: Option<&Rules>) -> Result<Reading, Fatal> {
        let listed = match self.jail.list(directory) {
            Ok(listed) => listed,
            Err(error) => return Ok(Err(error.into())),
        };
        progress::ENTRIES.add(listed.len());
        let rules = match above {
            Some(above) => self.filter.rules_below(above, directory, &listed)?,
            None => self.filter.rules_in(directory.path())?,
        };
        let judge = |(place, shape): (Place, Shape)| {
            let is_wanted = self.wants(place.path(), shape);
            // A link is matched by its target, so it may count whatever its own name.
            if !is_wanted && shape != Shape::Symlink {
                return None;
            }
            let bar = self.filter.judge_entry(&rules, place.path(), shape == Shape::Directory);
            (is_wanted || bar.is_none()).then(|| self.entry(place, shape, bar.map(Problem::Barred)))
        };
        Ok(Ok((listed.into_iter().filter_map(judge).collect(), rules)))
    }

    /// What the symlink at `link` stands for, or `None` if the glob has no use for it.
    fn follow(&self, link: Place) -> Result<Option<Entry>, Fatal> {
        let (Some(parent), Some(name)) = (link.path().parent(), link.path().file_name()) else {
            return Ok(None);
        };
        let problem = match self.jail.locate(parent, Path::new(name)) {
            Lookup::Found(target) if !self.wants(target.place.path(), target.shape) => {
                if target.shape != Shape::File || !self.wants(link.path(), Shape::File) {
                    return Ok(None);
                }
                Problem::LinkElsewhere
            }
            Lookup::Found(target) => {
                let bar = self.filter.judge_link(self.start, &target)?;
                return Ok(Some(self.entry(target.place, target.shape, bar.map(Problem::Barred))));
            }
            Lookup::Missing => Problem::NotRegular,
            Lookup::Unusable(problem) => problem,
            Lookup::Outside | Lookup::Escapes => Problem::OutsideRoot,
        };
        let is_wanted = self.wants(link.path(), Shape::Symlink);
        Ok(is_wanted.then(|| self.entry(link, Shape::Symlink, Some(problem))))
    }

    fn wants(&self, path: &Path, shape: Shape) -> bool {
        let Some(glob) = self.glob else { return true };
        let Some(below) = label::below(self.start.path(), path) else { return false };
        let below = platform::slashed_bytes(below);
        let below = String::from_utf8_lossy(&below);
        match shape {
            Shape::File | Shape::Special => glob.matches(&below),
            Shape::Directory => glob.may_enter(&below),
            Shape::Symlink => glob.matches(&below) || glob.may_enter(&below),
        }
    }
}

/// A directory's judged entries and the rules in force there, or why it cannot be read.
type Reading = Result<(Vec<Entry>, Rules), Problem>;

impl Entry {
    /// Whether it has this shape and nothing keeps it out.
    pub fn is_open(&self, shape: Shape) -> bool {
        self.shape == shape && self.problem.is_none()
    }
}
