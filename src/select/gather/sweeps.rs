//! A directory or a glob: running its sweep, and making a listing or derived sources of it.

use super::Gatherer;
use crate::access::filter::Bar;
use crate::access::jail::Shape;
use crate::access::sweep::{Entry, Sweep};
use crate::base::label;
use crate::cli::exit::Fatal;
use crate::cli::flags::Dirs;
use crate::model::candidate::{Index, Kind, Origin, Subject, Tier};
use crate::model::outcome::Problem;
use crate::select::resolve::Hit;
use crate::text::glob::Glob;
use crate::text::listing::Listing;

/// What a sweep met, or why it could not start.
pub type Swept = Result<Vec<Entry>, Problem>;

impl Gatherer<'_> {
    pub(super) fn add_directory(&mut self, subject: Subject, start: &Hit) -> Result<(), Fatal> {
        // A second sweep of it (`@. @./ @././`) could only find the same again.
        if self.filter.judge_named(&start.found)?.is_none()
            && !self.swept.insert(start.found.place.key())
        {
            return Ok(());
        }
        let is_empty =
            |entries: &[Entry]| entries.iter().all(|entry| entry.is_open(Shape::Directory));
        match (self.sweep(start, None)?, self.settings.dirs) {
            (Ok(entries), Dirs::Tree) => self.add_listing(subject, start, entries),
            (Ok(entries), Dirs::Contents) if is_empty(&entries) => {
                self.refuse(subject, Problem::EmptyDirectory)
            }
            (swept, _) => self.add_swept(subject, start, swept),
        }
        Ok(())
    }

    pub(super) fn sweep(&self, start: &Hit, glob: Option<&Glob>) -> Result<Swept, Fatal> {
        if let Some(problem) = self.filter.judge_named(&start.found)? {
            return Ok(Err(problem));
        }
        let (jail, filter) = (self.jail, self.filter);
        let (base, start) = (&jail.bases()[label_base(start)].path, &start.found.place);
        let entries =
            Sweep { jail, filter, start, base, glob, most_directories: usize::MAX }.run()?;
        let unreadable = entries.first().and_then(|start| start.problem.clone());
        Ok(unreadable.map_or(Ok(entries), Err))
    }

    pub(super) fn add_swept(&mut self, subject: Subject, start: &Hit, swept: Swept) {
        match swept {
            Ok(entries) => self.add_derived(start, entries),
            Err(problem) => self.refuse(subject, problem),
        }
    }

    fn add_listing(&mut self, subject: Subject, start: &Hit, mut entries: Vec<Entry>) {
        let directory = &start.found.place;
        let is_shown =
            |entry: &Entry| matches!(entry.problem, None | Some(Problem::Barred(Bar::LockFile)));
        let paths = entries.iter().filter(|entry| is_shown(entry)).map(|entry| {
            (label::relative(directory.path(), entry.place.path()), entry.shape == Shape::Directory)
        });
        let listing = Listing::new(paths.collect());
        self.roster
            .enter_place(directory.clone(), subject, |_| Ok(Origin::Listing(listing.into())));
        entries.retain(|entry| !is_shown(entry));
        self.add_derived(start, entries);
    }

    /// Adds what a sweep met under the latest token.
    pub(super) fn add_derived(&mut self, start: &Hit, entries: Vec<Entry>) {
        let token = self.tokens.len().checked_sub(1).and_then(Index::new);
        let base = Index::new(label_base(start));
        self.roster.reserve(entries.len());
        for Entry { place, shape, label, problem, .. } in entries {
            let kind = match (shape, &problem) {
                (Shape::Directory, None) => continue,
                (Shape::Directory, Some(_)) => Kind::Directory,
                _ => Kind::File,
            };
            let subject = Subject { label, kind, tier: Tier::Derived, token, base };
            self.roster
                .enter_place(place, subject, |place| problem.map_or(Ok(Origin::File(place)), Err));
        }
    }
}

/// The base that a sweep's labels start from. An absolute path has none of its own, so it takes
/// the first, from which a label always finds its file again.
fn label_base(start: &Hit) -> usize {
    start.base.unwrap_or(0)
}
