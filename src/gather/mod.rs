//! Gathering turns what the references name into candidates: it runs the sweeps, asks the
//! filter, fetches the pages, and sees that each thing comes once. It loads no file.

mod file;
mod roster;
mod suggest;

use std::ffi::OsStr;

use self::roster::Roster;
use self::suggest::Suggester;
use crate::cli::Dirs;
use crate::decode::Decoded;
use crate::exit::Fatal;
use crate::filter::{Bar, Filter};
use crate::glob::Glob;
use crate::jail::{Base, Jail, Place, Shape};
use crate::label::{self, Label};
use crate::listing::Listing;
use crate::outcome::{Miss, Problem};
use crate::resolve::{Hit, Meaning, Reading, Resolved, Wildcard};
use crate::settings::Settings;
use crate::source::{Candidate, Index, Kind, Origin, Subject, Tier, Token};
use crate::sweep::{Entry, Sweep};
use crate::warning::{Caution, Warning};
use crate::web;

pub struct Gathered {
    pub tokens: Vec<Token>,
    /// In the order of the references, after any piped material.
    pub candidates: Vec<Candidate>,
    pub warnings: Vec<Warning>,
}

pub fn gather(
    resolved: Vec<Resolved>,
    piped: Option<Decoded>,
    jail: &Jail,
    settings: &Settings,
) -> Result<Gathered, Fatal> {
    let filter = Filter::new(jail, settings)?;
    let readings = resolved.iter().map(|reference| &reference.otherwise);
    let urls = readings.filter(|reading| matches!(reading.meaning, Meaning::Url));
    let mut gatherer = Gatherer {
        pages: web::fetch_all(
            urls.map(|reading| reading.token.text.as_str()),
            &settings.web,
            settings.context,
        ),
        jail,
        filter: &filter,
        settings,
        suggester: Suggester::new(jail, &filter),
        roster: Roster::new(settings.naming_wins),
        images: Vec::new(),
        tokens: Vec::new(),
        warnings: Vec::new(),
    };
    if let Some(piped) = piped {
        let origin = Ok(Origin::Piped(piped.into()));
        gatherer.roster.enter(
            OsStr::new("").into(),
            Candidate { subject: Subject::named("stdin", Kind::Stdin), origin },
        );
    }
    for (still_to_come, reference) in (0..resolved.len()).rev().zip(resolved) {
        gatherer.roster.expects_more = still_to_come > 0;
        gatherer.add(reference)?;
    }
    let Gatherer { roster, tokens, warnings, .. } = gatherer;
    Ok(Gathered { tokens, candidates: roster.into_candidates(), warnings })
}

struct Gatherer<'a> {
    jail: &'a Jail,
    filter: &'a Filter<'a>,
    settings: &'a Settings,
    suggester: Suggester<'a>,
    /// The fetched pages that no reference has claimed yet.
    pages: web::Pages,
    images: Vec<Place>,
    roster: Roster,
    tokens: Vec<Token>,
    warnings: Vec<Warning>,
}

/// What a sweep met, or why it could not start.
type Swept = Result<Vec<Entry>, Problem>;

impl Gatherer<'_> {
    fn add(&mut self, Resolved { globs, otherwise }: Resolved) -> Result<(), Fatal> {
        // What the likeliest sweep skipped may be why nothing matched.
        let mut fruitless = None;
        for Reading { token, spelled, meaning: Wildcard { glob, starts } } in globs {
            for start in starts {
                let swept = self.sweep(&start, Some(&glob))?;
                let is_match =
                    |entry: &Entry| entry.shape == Shape::File || entry.shape == Shape::Special;
                match swept {
                    Ok(entries) if !entries.iter().any(is_match) => {
                        fruitless = fruitless.or(Some((start, entries)))
                    }
                    swept => {
                        let subject = self.begin(token, spelled, Kind::Glob, start.base);
                        self.add_swept(subject, &start, swept);
                        return Ok(());
                    }
                }
            }
        }
        let is_miss = !matches!(
            otherwise.meaning,
            Meaning::Path(_) | Meaning::Part(..) | Meaning::Unusable(Problem::Mention)
        );
        self.add_settled(otherwise)?;
        if let Some((start, entries)) = fruitless.filter(|_| is_miss) {
            self.add_derived(&start, entries);
        }
        Ok(())
    }

    fn add_settled(
        &mut self,
        Reading { token, spelled, meaning }: Reading<Meaning>,
    ) -> Result<(), Fatal> {
        let problem = match meaning {
            Meaning::Path(hit) if hit.found.shape == Shape::Directory => {
                let subject = self.begin(token, spelled, Kind::Directory, hit.base);
                return self.add_directory(subject, &hit);
            }
            Meaning::Path(hit) => {
                let subject = self.begin(token, spelled, Kind::File, hit.base);
                return self.add_file(subject, hit.found, None);
            }
            Meaning::Part(hit, part) => {
                let name = Label::new(part.file_in(&token.text));
                let mut subject = self.begin(token, spelled, Kind::File, hit.base);
                if !self.settings.labels_parts {
                    subject.label = name;
                }
                return self.add_file(subject, hit.found, Some(part));
            }
            Meaning::Url => {
                if let Some((url, page)) = self.pages.remove_entry(&token.text) {
                    let subject = self.begin(token, spelled, Kind::Url, None);
                    let origin = page.map(|page| Origin::Page(page.into()));
                    self.roster.enter(OsStr::new(&url).into(), Candidate { subject, origin });
                }
                return Ok(());
            }
            Meaning::Missing => {
                let suggestion = self.suggester.suggest(&token.text);
                Problem::NotFound(Miss { searched: self.jail.searched(), suggestion }.into())
            }
            Meaning::Unusable(problem) => problem,
        };
        let kind = Kind::of_unfound(&token.text);
        let subject = self.begin(token, spelled, kind, None);
        self.refuse(subject, problem);
        Ok(())
    }

    /// Records the token that a reference turned out to be, and returns what it names.
    fn begin(
        &mut self,
        token: Token,
        spelled: Option<Label>,
        kind: Kind,
        base: Option<usize>,
    ) -> Subject {
        let subject = Subject {
            token: Index::new(self.tokens.len()),
            base: base.and_then(Index::new),
            ..Subject::named(&token.text, kind)
        };
        let warn =
            |found| Warning { label: subject.label.clone(), caution: Caution::Spelling(found) };
        self.warnings.extend(spelled.map(warn));
        self.tokens.push(token);
        subject
    }

    fn refuse(&mut self, subject: Subject, problem: Problem) {
        self.roster.enter(
            OsStr::new(subject.label.as_str()).into(),
            Candidate { subject, origin: Err(problem) },
        );
    }

    fn add_directory(&mut self, subject: Subject, start: &Hit) -> Result<(), Fatal> {
        if !self.roster.is_first_sweep_of(&start.found) {
            return Ok(());
        }
        match (self.sweep(start, None)?, self.settings.dirs) {
            (Ok(entries), Dirs::Tree) => self.add_listing(subject, start, entries),
            (Ok(entries), Dirs::Contents)
                if entries.iter().all(|entry| entry.is_open(Shape::Directory)) =>
            {
                self.refuse(subject, Problem::EmptyDirectory);
            }
            (swept, _) => self.add_swept(subject, start, swept),
        }
        Ok(())
    }

    fn add_listing(&mut self, subject: Subject, start: &Hit, mut entries: Vec<Entry>) {
        let directory = start.found.place.path();
        let is_shown =
            |entry: &Entry| matches!(entry.problem, None | Some(Problem::Barred(Bar::LockFile)));
        let paths = entries.iter().filter(|entry| is_shown(entry)).map(|entry| {
            (label::relative(directory, entry.place.path()), entry.shape == Shape::Directory)
        });
        let listing = Listing::new(paths.collect());
        entries.retain(|entry| !is_shown(entry));
        self.roster.enter(
            start.found.place.key(),
            Candidate { subject, origin: Ok(Origin::Listing(listing.into())) },
        );
        self.add_derived(start, entries);
    }

    fn sweep(&self, start: &Hit, glob: Option<&Glob>) -> Result<Swept, Fatal> {
        if let Some(problem) = self.filter.judge_named(&start.found)? {
            return Ok(Err(problem));
        }
        let base = self
            .base_of(start)
            .map_or(self.jail.root().path(), |base| &self.jail.bases()[base].path);
        let (jail, filter, start) = (self.jail, self.filter, &start.found.place);
        let entries =
            Sweep { jail, filter, start, base, glob, most_directories: usize::MAX }.run()?;
        let unreadable = entries.first().and_then(|start| start.problem.clone());
        Ok(unreadable.map_or(Ok(entries), Err))
    }

    fn add_swept(&mut self, subject: Subject, start: &Hit, swept: Swept) {
        match swept {
            Ok(entries) => self.add_derived(start, entries),
            Err(problem) => self.refuse(subject, problem),
        }
    }

    /// Adds what a sweep met under the latest token.
    fn add_derived(&mut self, start: &Hit, entries: Vec<Entry>) {
        let [token, base] = [self.tokens.len().checked_sub(1), self.base_of(start)]
            .map(|at| at.and_then(Index::new));
        self.roster.reserve(entries.len());
        for Entry { place, shape, label, problem, .. } in entries {
            let kind = match (shape, &problem) {
                (Shape::Directory, None) => continue,
                (Shape::Directory, Some(_)) => Kind::Directory,
                _ => Kind::File,
            };
            self.roster.enter_swept(
                Subject { label, kind, tier: Tier::Derived, token, base },
                place,
                problem,
            );
        }
    }

    /// The base that a sweep's labels start from. An absolute path takes the first that holds it.
    fn base_of(&self, start: &Hit) -> Option<usize> {
        let holds = |base: &Base| start.found.place.path().starts_with(&base.path);
        start.base.or_else(|| self.jail.bases().iter().position(holds))
    }
}
