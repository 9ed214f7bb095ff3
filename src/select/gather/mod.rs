//! Gathering turns what the references name into candidates: it runs the sweeps, asks the
//! filter, fetches the pages, and sees that each thing comes once. It looks into a file only to
//! find a part, or to tell an image.

mod candidate_set;
mod file;
mod sweeps;

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::sync::Arc;

use self::candidate_set::{Identity, Roster};
use super::suggest::Suggester;
use crate::access::filter::Filter;
use crate::access::jail::{Jail, Place, Shape};
use crate::access::sweep::Entry;
use crate::access::web;
use crate::base::decode::Decoded;
use crate::cli::exit::Fatal;
use crate::cli::settings::Settings;
use crate::model::candidate::{Candidate, Index, Kind, Origin, Subject, Token};
use crate::model::outcome::{Miss, Problem};
use crate::model::warning::Warning;
use crate::select::resolve::{Meaning, Reading, Resolved, Wildcard};
use crate::text::part::Guide;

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
        swept: HashSet::new(),
        guides: HashMap::new(),
        images: Vec::new(),
        tokens: Vec::new(),
        warnings: Vec::new(),
    };
    if let Some(piped) = piped {
        gatherer.roster.enter(
            Identity::Piped,
            Subject::named("stdin", Kind::Stdin),
            Ok(Origin::Piped(piped.into())),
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
    /// The directories that have been swept whole.
    swept: HashSet<Arc<OsStr>>,
    guides: HashMap<Arc<OsStr>, Guide>,
    images: Vec<Place>,
    roster: Roster,
    tokens: Vec<Token>,
    warnings: Vec<Warning>,
}

impl Gatherer<'_> {
    fn add(&mut self, Resolved { globs, otherwise }: Resolved) -> Result<(), Fatal> {
        // What the likeliest sweep skipped may be why nothing matched.
        let mut fruitless = None;
        for Reading { token, leniency, meaning: Wildcard { glob, starts } } in globs {
            for start in starts {
                let swept = self.sweep(&start, Some(&glob))?;
                let is_match =
                    |entry: &Entry| entry.shape == Shape::File || entry.shape == Shape::Special;
                match swept {
                    Ok(entries) if !entries.iter().any(is_match) => {
                        fruitless = fruitless.or(Some((start, entries)))
                    }
                    swept => {
                        let subject = self.begin(token, leniency, Kind::Glob, start.base);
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
        Reading { token, leniency, meaning }: Reading<Meaning>,
    ) -> Result<(), Fatal> {
        let (written, unfound) = (token.text.clone(), Kind::of_unfound(&token.text));
        let begin = |kind, base| self.begin(token, leniency, kind, base);
        match meaning {
            Meaning::Path(hit) if hit.found.shape == Shape::Directory => {
                let subject = begin(Kind::Directory, hit.base);
                self.add_directory(subject, &hit)?;
            }
            Meaning::Path(hit) => {
                let subject = begin(Kind::File, hit.base);
                self.add_file(subject, hit.found)?;
            }
            Meaning::Part(hit, part) => {
                let subject = begin(Kind::File, hit.base);
                self.add_part(subject, &written, hit.found, &part)?;
            }
            Meaning::Url => {
                let subject = begin(Kind::Url, None);
                if let Some(page) = self.pages.remove(&written) {
                    self.roster.enter(
                        Identity::Written(written),
                        subject,
                        page.map(|page| Origin::Page(page.into())),
                    );
                }
            }
            Meaning::Missing => {
                let subject = begin(unfound, None);
                let miss = Miss {
                    searched: self.jail.searched(),
                    suggestion: self.suggester.suggest(&written),
                };
                self.refuse(subject, Problem::NotFound(miss.into()));
            }
            Meaning::Unusable(problem) => {
                let subject = begin(unfound, None);
                self.refuse(subject, problem);
            }
        }
        Ok(())
    }

    /// Records the token that a reference turned out to be, and returns what it names.
    fn begin(
        &mut self,
        token: Token,
        leniency: Option<Warning>,
        kind: Kind,
        base: Option<usize>,
    ) -> Subject {
        let subject = Subject {
            token: Index::new(self.tokens.len()),
            base: base.and_then(Index::new),
            ..Subject::named(&token.text, kind)
        };
        self.warnings.extend(leniency);
        self.tokens.push(token);
        subject
    }

    fn refuse(&mut self, subject: Subject, problem: Problem) {
        let written = subject.full_name(&self.tokens).to_string();
        self.roster.enter(Identity::Written(written), subject, Err(problem));
    }
}
