//! Finding the project's file that a path in another tool's output means.

use std::collections::HashMap;
use std::path::Path;

use super::elsewhere::{ends_with_segments, is_copy_of};
use crate::access::filter::{Filter, Refusal, RuleError};
use crate::access::jail::{EntryKind, Found, Jail, JailedPath, Lookup, OpenError};
use crate::access::sweep::Sweep;
use crate::base::label::Label;
use crate::model::problem::Problem;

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
    known: HashMap<(Vec<String>, Search), Result<Target, Problem>>,
    /// The project's files by name, each with its path from the root. The tree is walked at most once.
    by_name: Option<HashMap<String, Vec<(Label, JailedPath)>>>,
}

impl<'a> Finder<'a> {
    pub fn new(jail: &'a Jail, filter: &'a Filter<'a>) -> Self {
        Self { jail, filter, known: HashMap::new(), by_name: None }
    }

    /// `paths` are the ways to read one path, the likeliest first.
    pub fn find(
        &mut self,
        paths: &[String],
        search: Search,
    ) -> Result<Result<Target, Problem>, RuleError> {
        let key = (paths.to_vec(), search);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let found = self.search(paths, search)?;
        self.known.insert(key, found.clone());
        Ok(found)
    }

    fn search(
        &mut self,
        paths: &[String],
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
        for path in paths.iter().filter(|_| search != Search::Direct) {
            match &self.by_ending(path)?[..] {
                [] => {}
                [only] if is_in_other_package(only, path, &paths[0]) => {}
                [only] => return Ok(Ok(Target { place: only.clone(), base: self.root_base() })),
                several => return Ok(Err(Problem::Unplaced { rivals: several.len() })),
            }
        }
        Ok(Err(miss))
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

    /// The files whose paths `path` ends, or else those that it may be a copy of.
    fn by_ending(&mut self, path: &str) -> Result<Vec<JailedPath>, RuleError> {
        let path = path.trim_start_matches("./");
        let by_name = match &mut self.by_name {
            Some(known) => known,
            unknown => unknown.insert(files_by_name(self.jail, self.filter)?),
        };
        let (mut longer, mut shorter) = (Vec::new(), Vec::new());
        for (own, place) in by_name.get(name_of(path)).into_iter().flatten() {
            if ends_with_segments(own.as_str(), path) {
                longer.push(place.clone());
            } else if is_copy_of(path, own.as_str()) {
                shorter.push(place.clone());
            }
        }
        Ok(if longer.is_empty() { shorter } else { longer })
    }
}

/// Whether `found` has only the `bare` name of a Java frame's file, which is `packaged` in full.
/// Under the `java` folder of Maven and Gradle, a file's folders are its package.
fn is_in_other_package(found: &JailedPath, bare: &str, packaged: &str) -> bool {
    bare.ends_with(".java")
        && packaged.ends_with(&format!("/{bare}"))
        && found.path().ancestors().any(|it| it.ends_with("main/java") || it.ends_with("test/java"))
}

fn files_by_name(
    jail: &Jail,
    filter: &Filter<'_>,
) -> Result<HashMap<String, Vec<(Label, JailedPath)>>, RuleError> {
    let (start, mut by_name) = (jail.root(), HashMap::<_, Vec<_>>::new());
    let sweep = Sweep { jail, filter, start, base: start.path(), glob: None };
    for entry in sweep.run()?.into_iter().filter(|entry| entry.is_open(EntryKind::File)) {
        by_name
            .entry(name_of(entry.label.as_str()).to_owned())
            .or_default()
            .push((entry.label, entry.place));
    }
    Ok(by_name)
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
