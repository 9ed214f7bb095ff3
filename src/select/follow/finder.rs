//! Finding the project's file that a path in another tool's output means.

use std::collections::HashMap;
use std::path::Path;

use super::elsewhere::{Endings, Rivals, is_library};
use crate::access::filter::SkipReason::{self, Excluded, Secret};
use crate::access::filter::{Filter, Refusal, RuleError};
use crate::access::jail::{EntryKind, Found, Jail, JailedPath, Lookup, OpenError};
use crate::access::sweep::{Entry, Obstacle, Sweep};
use crate::base::file_name::file_name;
use crate::base::label::Label;
use crate::model::problem::Problem;

/// The walk of excluded directories, which may hold any amount of data, stops here.
const MAX_EXCLUDED_ENTRIES: usize = 100_000;

/// A file of the project, or why it stays out.
type ProjectFile = Result<JailedPath, SkipReason>;
/// The arguments of [`Finder::find`].
type Sought = (Vec<String>, Vec<String>, Search);

/// A file, and the index of the base that its label starts from.
#[derive(Clone)]
pub struct Target {
    pub place: JailedPath,
    pub base: usize,
}

/// How hard to look.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Search {
    /// From each base in turn. It is for a word that is probably no path at all.
    Direct,
    /// Then by the end of the path.
    Thorough,
    /// The same, but from the root first, which is where git's paths start.
    FromRoot,
}

pub struct Finder<'a> {
    jail: &'a Jail,
    filter: &'a Filter<'a>,
    known: HashMap<Sought, Result<Target, Problem>>,
    /// The tree is walked at most once.
    endings: Option<Endings<ProjectFile>>,
}

impl<'a> Finder<'a> {
    pub fn new(jail: &'a Jail, filter: &'a Filter<'a>) -> Self {
        Self { jail, filter, known: HashMap::new(), endings: None }
    }

    /// `paths` are the ways to read one path, the likeliest first. `nearby` breaks a tie.
    pub fn find(
        &mut self,
        paths: &[String],
        nearby: &[String],
        search: Search,
    ) -> Result<Result<Target, Problem>, RuleError> {
        let key = (paths.to_vec(), nearby.to_vec(), search);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let found = self.search(paths, nearby, search)?;
        self.known.insert(key, found.clone());
        Ok(found)
    }

    fn search(
        &mut self,
        paths: &[String],
        nearby: &[String],
        search: Search,
    ) -> Result<Result<Target, Problem>, RuleError> {
        let mut miss = Problem::Open(OpenError::OutsideRoot);
        for path in paths.iter().filter(|path| !path.starts_with('~')) {
            for base in self.bases(path, search) {
                match self.jail.locate(&self.jail.bases()[base].path, Path::new(path)) {
                    Lookup::Found(found) if found.kind == EntryKind::File => {
                        return self.judged(found, base);
                    }
                    Lookup::Escapes => return Ok(Err(Problem::Open(OpenError::OutsideRoot))),
                    Lookup::Outside => {}
                    _ => miss = Problem::Unplaced { rivals: 0 },
                }
            }
        }
        let found = if search == Search::Direct { None } else { self.by_ending(paths, nearby)? };
        Ok(found.unwrap_or(Err(miss)))
    }

    fn bases(&self, path: &str, search: Search) -> Vec<usize> {
        let root = self.root_base();
        if Path::new(path).has_root() {
            return vec![root];
        }
        let mut bases = Vec::from_iter(0..self.jail.bases().len());
        bases.sort_by_key(|&base| search == Search::FromRoot && base != root);
        bases
    }

    fn root_base(&self) -> usize {
        self.jail.bases().iter().position(|base| base.path == self.jail.root().path()).unwrap_or(0)
    }

    /// Nobody named it, so it is judged as a sweep would judge it.
    fn judged(&self, found: Found, base: usize) -> Result<Result<Target, Problem>, RuleError> {
        let swept = self.filter.judge_from(self.jail.root(), &found)?.map(Refusal::Skipped);
        Ok(match swept.or(self.filter.judge_named(&found)?) {
            Some(refusal) => Err(Problem::Filtered(refusal)),
            None => Ok(Target { place: found.place, base }),
        })
    }

    /// The file that shares the longest ending with one of `paths`, if any does.
    fn by_ending(
        &mut self,
        paths: &[String],
        nearby: &[String],
    ) -> Result<Option<Result<Target, Problem>>, RuleError> {
        let base = self.root_base();
        let endings = match &mut self.endings {
            Some(known) => known,
            unknown => unknown.insert(project_files(self.jail, self.filter)?),
        };
        for path in paths {
            let file = match break_tie(endings, path, nearby) {
                [] => continue,
                [(_, file)] => file.clone(),
                tied => return Ok(Some(Err(Problem::Unplaced { rivals: tied.len() }))),
            };
            match file {
                Ok(place) if is_in_other_package(&place, paths) => {}
                Ok(place) => return Ok(Some(Ok(Target { place, base }))),
                Err(reason) => return Ok(Some(Err(Problem::Filtered(Refusal::Skipped(reason))))),
            }
        }
        Ok(None)
    }
}

/// The files that `path` may mean. A tie goes to the one in a `nearby` folder, or else to the one
/// whose whole path is the ending.
fn break_tie<'e>(
    endings: &'e Endings<ProjectFile>,
    path: &str,
    nearby: &[String],
) -> &'e [(String, ProjectFile)] {
    let Rivals { files, is_first_whole } = endings.longest(path);
    if files.len() < 2 {
        return files;
    }
    for folder in nearby {
        if let only @ [_] = endings.longest(&format!("{folder}/{path}")).files {
            return only;
        }
    }
    if is_first_whole { &files[..1] } else { files }
}

/// Whether `paths` are a Java frame's, with its package and without, and `found` is in another.
/// Under the `java` folder of Maven and Gradle, a file's folders are its package.
fn is_in_other_package(found: &JailedPath, paths: &[String]) -> bool {
    let [packaged, bare] = paths else { return false };
    bare.ends_with(".java")
        && packaged.ends_with(&format!("/{bare}"))
        && !found.path().ends_with(packaged)
        && found.path().ancestors().any(|it| it.ends_with("main/java") || it.ends_with("test/java"))
}

/// Excluded and secret files take part, so that a path to one does not bring its namesake.
fn project_files(jail: &Jail, filter: &Filter<'_>) -> Result<Endings<ProjectFile>, RuleError> {
    let (start, mut files, mut excluded) = (jail.root(), Vec::new(), Vec::new());
    let sweep = Sweep { jail, filter, start, base: start.path(), glob: None };
    for Entry { place, kind, label, obstacle } in sweep.run()? {
        match (kind, obstacle) {
            (EntryKind::File, None) => files.push((label, Ok(place))),
            (EntryKind::File, Some(Obstacle::Filtered(why @ (Excluded | Secret)))) => {
                files.push((label, Err(why)))
            }
            (EntryKind::Directory, Some(Obstacle::Filtered(Excluded))) => excluded.push(place),
            _ => {}
        }
    }
    let is_own = |directory: &JailedPath| !is_library(&[file_name(&directory.slashed())]);
    let inside = excluded.iter().filter(|it| is_own(it));
    let inside = inside.flat_map(|it| jail.walk(it, usize::MAX, |below| is_own(&below.place)));
    for found in inside.take(MAX_EXCLUDED_ENTRIES).filter(|it| it.kind == EntryKind::File) {
        files.push((Label::of_relative(start.path(), found.place.key()), Err(Excluded)));
    }
    Ok(Endings::new(files.iter().map(|(label, file)| (label.as_str(), file.clone()))))
}
