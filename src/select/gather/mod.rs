//! Gathering turns what the references name into candidates: it runs the sweeps, asks the
//! filter, fetches the pages, and sees that each thing comes once. It looks into a file only to
//! find a part, or to tell an image.

mod candidate_set;
mod fetched;
mod file;
mod known_files;
mod pictures;
mod piped;
mod project;
mod sweeps;
mod swept_parts;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::sync::Arc;

pub use self::piped::Piped;

use self::candidate_set::{CandidateSet, Identity};
use self::known_files::KnownFiles;
use super::follow::{FollowOptions, Follower};
use super::resolve::{Interpretation, Interpretations, Meaning, Wildcard};
use super::suggest::Suggester;
use super::{SelectOptions, Uncommitted};
use crate::access::filter::{Filter, RuleError};
use crate::access::jail::{EntryKind, Jail, JailedPath};
use crate::access::sweep::Entry;
use crate::access::web;
use crate::model::candidate::{BaseId, Candidate, Kind, Origin, SourceInfo};
use crate::model::problem::{NotFound, Problem};
use crate::model::reference::{self, ReferenceId, ResolvedReference};
use crate::model::warning::Warning;

pub struct Gathered {
    pub references: Vec<ResolvedReference>,
    /// In the order of the references, after any piped material and the diff of `--diff`.
    pub candidates: Vec<Candidate>,
    pub warnings: Vec<Warning>,
    pub is_project_searched: bool,
}

pub fn gather(
    prompt: &str,
    resolved: Vec<Interpretations>,
    piped: &Piped,
    uncommitted: Option<&Uncommitted>,
    jail: &Jail,
    filter: &Filter<'_>,
    options: &SelectOptions,
) -> Result<Gathered, RuleError> {
    let urls =
        resolved.iter().filter_map(|Interpretations { otherwise, .. }| match otherwise.meaning {
            Meaning::Url => Some(otherwise.reference.text.as_str()),
            _ => None,
        });
    let mut gatherer = Gatherer {
        pages: web::fetch_all(urls, &options.web, options.context.lines()),
        jail,
        filter,
        options,
        suggester: Suggester::new(jail, filter),
        candidates: CandidateSet::new(options.naming_wins),
        swept: HashSet::new(),
        known_files: KnownFiles::default(),
        images: Vec::new(),
        references: Vec::new(),
        warnings: Vec::new(),
    };
    let piped = &gatherer.add_piped(piped, resolved.is_empty() && uncommitted.is_none())?;
    let diff = &gatherer.add_uncommitted(uncommitted)?;
    let mut resolved = resolved.into_iter().peekable();
    while let Some(interpretations) = resolved.next() {
        gatherer.candidates.expects_more = resolved.peek().is_some() || options.follow.is_some();
        gatherer.add(interpretations)?;
    }
    if let Some(follow) = options.follow {
        gatherer.follow(prompt, piped, diff, follow)?;
    }
    let is_project_searched = options.searches_project && gatherer.add_project()?;
    let Gatherer { candidates, references, warnings, .. } = gatherer;
    Ok(Gathered {
        references,
        candidates: candidates.into_candidates(),
        warnings,
        is_project_searched,
    })
}

struct Gatherer<'a> {
    jail: &'a Jail,
    filter: &'a Filter<'a>,
    options: &'a SelectOptions,
    suggester: Suggester<'a>,
    /// The fetched pages that no reference has claimed yet.
    pages: web::Pages,
    /// The directories that have been swept whole.
    swept: HashSet<Arc<OsStr>>,
    known_files: KnownFiles,
    images: Vec<JailedPath>,
    candidates: CandidateSet,
    references: Vec<ResolvedReference>,
    warnings: Vec<Warning>,
}

impl Gatherer<'_> {
    fn add(
        &mut self,
        Interpretations { globs, mut otherwise, rereadings, marked }: Interpretations,
    ) -> Result<(), RuleError> {
        // What the likeliest sweep skipped may be why nothing matched.
        let mut fruitless = None;
        for Interpretation { reference, leniency, meaning: Wildcard { glob, starts, part } } in
            globs
        {
            for start in starts {
                match self.sweep(&start, Some(&glob))? {
                    Ok(entries) if !entries.iter().any(is_match) => {
                        fruitless = fruitless.or(Some((start, entries)))
                    }
                    swept => {
                        let info = self.begin(reference, leniency, Kind::Glob, start.base);
                        match (swept, &part) {
                            (Ok(entries), Some(part)) => {
                                self.add_part_of_each(info, &start, entries, part)
                            }
                            (swept, _) => self.add_swept(info, &start, swept),
                        }
                        return Ok(());
                    }
                }
            }
        }
        if let Some(marked) = marked
            && !self.lacks_part(&marked.meaning)?
        {
            otherwise = marked;
        }
        if !rereadings.is_empty() && self.lacks_part(&otherwise.meaning)? {
            for rereading in rereadings {
                if !self.lacks_part(&rereading.meaning)? {
                    otherwise = rereading;
                    break;
                }
            }
        }
        let is_miss = match &otherwise.meaning {
            Meaning::Path(_) | Meaning::Part(..) | Meaning::PartOfEach(..) => false,
            Meaning::Unusable(problem) => !problem.is_harmless(),
            Meaning::Url | Meaning::Missing | Meaning::Unopenable(_) => true,
        };
        self.add_settled(otherwise)?;
        if is_miss && let Some((start, entries)) = fruitless {
            self.add_derived(&start, entries);
        }
        Ok(())
    }

    fn add_settled(&mut self, settled: Interpretation<Meaning>) -> Result<(), RuleError> {
        let Interpretation { mut reference, leniency, meaning } = settled;
        let written = reference.text.clone();
        if matches!(meaning, Meaning::Url) {
            reference.text = web::without_password(&written);
        }
        let (kind, base) = match &meaning {
            Meaning::Path(hit) if hit.found.kind == EntryKind::Directory => {
                (Kind::Directory, hit.base)
            }
            Meaning::Path(hit) | Meaning::Part(hit, _) => (Kind::File, hit.base),
            Meaning::PartOfEach(hit, _) => (Kind::Directory, hit.base),
            Meaning::Url => (Kind::Url, None),
            Meaning::Missing | Meaning::Unopenable(_) | Meaning::Unusable(_) => {
                (Kind::of_unfound(&written), None)
            }
        };
        let info = self.begin(reference, leniency, kind, base);
        match meaning {
            Meaning::Path(hit) if kind == Kind::Directory => self.add_directory(info, &hit)?,
            Meaning::Path(hit) => self.add_file(info, hit.found)?,
            Meaning::Part(hit, part) => self.add_part(info, &written, hit.found, &part)?,
            Meaning::PartOfEach(hit, part) => match self.sweep(&hit, None)? {
                Ok(entries) => self.add_part_of_each(info, &hit, entries, &part),
                Err(problem) => self.refuse(info, problem),
            },
            Meaning::Url => self.add_page(info, written),
            Meaning::Missing => {
                let (searched, suggestion) =
                    (self.jail.searched(), self.suggester.suggest(&written));
                self.refuse(info, Problem::NotFound(NotFound { searched, suggestion }.into()));
            }
            Meaning::Unopenable(unusable) => match self.filter.judge_unusable(&unusable)? {
                Some(refusal) => self.refuse(info, Problem::Filtered(refusal)),
                None => self.refuse(info, unusable.error.into()),
            },
            Meaning::Unusable(problem) => self.refuse(info, problem),
        }
        Ok(())
    }

    fn follow(
        &mut self,
        prompt: &str,
        piped: &str,
        diff: &str,
        options: FollowOptions,
    ) -> Result<(), RuleError> {
        // A reference says for itself how much it wants.
        let prose = reference::replaced(prompt, self.references.iter(), |_| "@");
        let mut follower = Follower::new(self.jail, self.filter, self.options, options);
        follower.read("prompt", &prose)?;
        follower.read("stdin", piped)?;
        follower.read("--diff", diff)?;
        for candidate in follower.finish(self.candidates.iter(), &mut self.warnings) {
            match &candidate.origin {
                Ok(Origin::File(path) | Origin::Convertible(path, _)) => {
                    self.candidates.add_path(path.key(), candidate)
                }
                _ => self.candidates.add(
                    Identity::Followed(candidate.info.label.clone(), candidate.origin.is_ok()),
                    candidate,
                ),
            }
        }
        Ok(())
    }

    /// Records how a reference was finally read, and describes the source that it names.
    fn begin(
        &mut self,
        reference: ResolvedReference,
        leniency: Option<Warning>,
        kind: Kind,
        base: Option<usize>,
    ) -> SourceInfo {
        let info = SourceInfo::named(&reference.text, kind);
        self.warnings.extend(leniency);
        self.references.push(reference);
        SourceInfo {
            reference: ReferenceId::of_last(&self.references),
            base: base.and_then(BaseId::new),
            ..info
        }
    }

    fn refuse(&mut self, info: SourceInfo, problem: Problem) {
        let written = info.full_name(&self.references).to_string();
        self.candidates.add(Identity::Written(written), Candidate { info, origin: Err(problem) });
    }
}

fn is_match(entry: &Entry) -> bool {
    matches!(entry.kind, EntryKind::File | EntryKind::Special)
}
