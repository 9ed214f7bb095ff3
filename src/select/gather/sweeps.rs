//! A directory or a glob: running its sweep, and making a listing or derived sources of it.

use super::Gatherer;
use super::swept_parts::may_have_parts;
use crate::access::filter::{RuleError, SkipReason};
use crate::access::jail::EntryKind;
use crate::access::sweep::{Entry, Obstacle, Sweep};
use crate::base::label::Label;
use crate::base::listing::Listing;
use crate::base::paths;
use crate::formats::convert::Format;
use crate::model::candidate::{BaseId, Candidate, Kind, Origin, SourceInfo, Why};
use crate::model::problem::Problem;
use crate::model::reference::ReferenceId;
use crate::prompt::glob::Glob;
use crate::select::Dirs;
use crate::select::resolve::Hit;

/// What a sweep met, or why it could not start.
pub type Swept = Result<Vec<Entry>, Problem>;

impl Gatherer<'_> {
    pub(super) fn add_directory(&mut self, info: SourceInfo, start: &Hit) -> Result<(), RuleError> {
        // A second sweep of it (`@. @./ @././`) could only find the same again.
        if self.filter.judge_named(&start.found)?.is_none()
            && !self.swept.insert(start.found.place.key())
        {
            return Ok(());
        }
        match (self.sweep(start, None)?, self.options.dirs) {
            (Ok(entries), Dirs::Tree | Dirs::Outline) => self.add_listing(info, start, entries),
            (Ok(entries), _) if entries.iter().all(|entry| entry.is_open(EntryKind::Directory)) => {
                self.refuse(info, Problem::EmptyDirectory)
            }
            (swept, _) => self.add_swept(info, start, swept),
        }
        Ok(())
    }

    pub(super) fn sweep(&self, start: &Hit, glob: Option<&Glob>) -> Result<Swept, RuleError> {
        if let Some(refusal) = self.filter.judge_named(&start.found)? {
            return Ok(Err(Problem::Filtered(refusal)));
        }
        let (jail, filter) = (self.jail, self.filter);
        let (base, start) = (&jail.bases()[label_base(start)].path, &start.found.place);
        let entries = Sweep { jail, filter, start, base, glob }.run()?;
        Ok(match entries.first().and_then(|start| start.obstacle.clone()) {
            Some(unreadable) => Err(unreadable.into()),
            None => Ok(entries),
        })
    }

    pub(super) fn add_swept(&mut self, info: SourceInfo, start: &Hit, swept: Swept) {
        match swept {
            Ok(entries) => self.add_derived(start, entries),
            Err(problem) => self.refuse(info, problem),
        }
    }

    fn add_listing(&mut self, info: SourceInfo, start: &Hit, entries: Vec<Entry>) {
        let directory = &start.found.place;
        let paths = entries.iter().filter(|entry| is_listed(entry)).map(|entry| {
            (
                paths::relative(directory.path(), entry.place.path()),
                entry.kind == EntryKind::Directory,
            )
        });
        let origin = Ok(Origin::Listing(directory.clone(), Listing::new(paths.collect()).into()));
        self.candidates.add_path(directory.key(), Candidate { info, origin });
        let (listed, skipped): (Vec<_>, _) = entries.into_iter().partition(is_listed);
        if self.options.dirs == Dirs::Outline {
            for entry in listed.iter().filter(|entry| may_have_parts(entry)) {
                self.add_outline(start, entry);
            }
        }
        self.add_derived(start, skipped);
    }

    /// Converting is slow, so but for notebooks it takes a glob that ends in the file's extension.
    fn converts_swept(&self, label: &Label) -> bool {
        let Some(format) = Format::of_extension(label.as_str()) else {
            return false;
        };
        let glob = self.references.last().map_or("", |reference| &reference.text);
        let endings = glob.rsplit_once('.').map_or("", |(_, endings)| endings);
        let mut endings = endings.split(['{', ',', '}']);
        format == Format::Notebook
            || endings.any(|it| Format::of_extension(&format!("*.{it}")) == Some(format))
    }

    /// Describes a file that the latest reference has swept in.
    pub(super) fn derived_file(&self, start: &Hit, label: Label) -> SourceInfo {
        let (reference, base) =
            (ReferenceId::of_last(&self.references), BaseId::new(label_base(start)));
        SourceInfo { label, kind: Kind::File, why: Why::Swept, reference, base, mark: None }
    }

    /// Adds what a sweep met under the latest reference.
    pub(super) fn add_derived(&mut self, start: &Hit, entries: Vec<Entry>) {
        self.add_entries(start, entries, Why::Swept);
    }

    pub(super) fn add_entries(&mut self, start: &Hit, entries: Vec<Entry>, why: Why) {
        let reference = ReferenceId::of_last(&self.references).filter(|_| why == Why::Swept);
        self.candidates.reserve(entries.len());
        for Entry { place, kind, label, obstacle } in entries {
            let kind = match (kind, &obstacle) {
                (EntryKind::Directory, None) => continue,
                (EntryKind::Directory, Some(_)) => Kind::Directory,
                _ => Kind::File,
            };
            let is_ranked = self.options.reads_attributes && obstacle.is_none();
            let mark = if is_ranked { self.filter.mark(&place) } else { None };
            let info = SourceInfo { kind, mark, why, reference, ..self.derived_file(start, label) };
            let key = place.key();
            let origin = match obstacle {
                Some(obstacle) => Err(obstacle.into()),
                None if self.options.converts && self.converts_swept(&info.label) => {
                    Ok(Origin::Convertible(place, None))
                }
                None => Ok(Origin::File(place)),
            };
            self.candidates.add_path(key, Candidate { info, origin });
        }
    }
}

/// A lock file's name tells something about a project, though its text does not.
fn is_listed(entry: &Entry) -> bool {
    matches!(entry.obstacle, None | Some(Obstacle::Filtered(SkipReason::LockFile)))
}

/// The base that a sweep's labels start from. An absolute path has none of its own, so it takes
/// the first, from which a label always finds its file again.
fn label_base(start: &Hit) -> usize {
    start.base.unwrap_or(0)
}
