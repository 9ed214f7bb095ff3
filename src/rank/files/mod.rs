//! A ranking is every file of a sweep, best first, with the words that put it there.

pub mod imports;
pub mod rerank;
pub mod term_counts;

use crate::code::role::File;
use crate::code::role::Role;
use crate::rank::files::rerank as finalists;
use crate::rank::files::term_counts::{Survey, Tally};
use crate::rank::query::Query;
use crate::rank::query::weighted::Lens;
use crate::rank::tour;
use crate::rank::weights::{Signals, chances, frequency, spread_chances};

/// How many files are read after all have been skimmed.
const MOST_READ: usize = 300;
const MOST_REASONS: usize = 5;

#[derive(Debug)]
pub struct Ranking {
    order: Vec<usize>,
    /// The files that match, best first. With none, the order is the tour's.
    pub matches: Vec<Match>,
    /// Of each term.
    pub worth: Vec<f32>,
    /// For each file, the terms that did most for it.
    reasons: Vec<Box<[u16]>>,
    /// Each term as it was typed.
    typed: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub file: usize,
    pub role: Role,
    pub size: usize,
    /// That it holds the answer.
    pub chance: f32,
}

impl Ranking {
    /// The index of every file, best first.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Up to five words of the question, as typed, that did most for the file of this index.
    pub fn matched(&self, file: usize) -> Vec<&str> {
        let terms = self.reasons.get(file).into_iter().flatten();
        terms.map(|&term| self.typed[usize::from(term)].as_str()).collect()
    }

    fn of_tour(order: Vec<usize>) -> Self {
        Self {
            order,
            matches: Vec::new(),
            worth: Vec::new(),
            reasons: Vec::new(),
            typed: Vec::new(),
        }
    }
}

/// Ranks `files` by their bearing on `query`.
///
/// `read` gives the text of the file of an index as it would be shown, with LF line ends, or `None`
/// to have it ranked by its path. `skim` may give its raw bytes instead, if those are cheaper. They
/// only decide which of very many files are read: the others are ranked by their paths. Both may be
/// asked for a file again.
pub fn rank<B: AsRef<[u8]>, T: AsRef<str>>(
    query: &Query,
    files: &[File],
    skim: impl Fn(usize) -> Option<B> + Sync,
    read: impl Fn(usize) -> Option<T> + Sync,
) -> Ranking {
    if !query.is_telling()
        || tour::project_name(files, &read).is_some_and(|name| query.is_only_about(&name))
    {
        return Ranking::of_tour(tour::order(files, &read));
    }
    let survey = survey(query, files, &skim, &|file| read(file).map(Bytes));
    let (mut found, mut rest): (Vec<_>, Vec<_>) =
        (0..files.len()).partition(|&file| is_match(query, &survey.tallies[file]));
    if found.is_empty() {
        return Ranking::of_tour(tour::order(files, &read));
    }
    let mut signals = survey.signals(query, files);
    sort(query, &mut found, &survey, &signals);
    let lens = Lens { query, worth: &survey.worth };
    finalists::add_signals(lens, &found, files, &survey, &read, &mut signals);
    let scores = sort(query, &mut found, &survey, &signals);
    let roles = Vec::from_iter(found.iter().map(|&file| survey.tallies[file].role));
    let chances = if query.is_short { spread_chances(&scores, &roles) } else { chances(&scores) };
    rest.sort_by(|&a, &b| survey.tallies[b].prior.total_cmp(&survey.tallies[a].prior));

    let mut matches = Vec::new();
    let mut reasons = vec![Box::default(); files.len()];
    for (&file, chance) in found.iter().zip(chances) {
        let tally = &survey.tallies[file];
        matches.push(Match { file, role: tally.role, size: tally.size, chance });
        reasons[file] = reasons_for(query, tally, &survey.worth);
    }
    found.append(&mut rest);
    let typed = query.terms.iter().map(|term| term.typed.clone()).collect();
    Ranking { order: found, matches, worth: survey.worth, reasons, typed }
}

/// A text, seen as bytes.
struct Bytes<T>(T);

impl<T: AsRef<str>> AsRef<[u8]> for Bytes<T> {
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref().as_bytes()
    }
}

fn survey<B: AsRef<[u8]>, T: AsRef<[u8]>>(
    query: &Query,
    files: &[File],
    skim: &(impl Fn(usize) -> Option<B> + Sync),
    read: &(impl Fn(usize) -> Option<T> + Sync),
) -> Survey {
    if files.len() <= 2 * MOST_READ {
        return Survey::new(query, files, read);
    }
    let mut survey = Survey::new(query, files, skim);
    let mut best =
        Vec::from_iter((0..files.len()).filter(|&file| is_match(query, &survey.tallies[file])));
    sort(query, &mut best, &survey, &survey.signals(query, files));
    best.truncate(MOST_READ);
    survey.recount(query, files, &best, read);
    survey
}

fn is_match(query: &Query, tally: &Tally) -> bool {
    let has_term = tally.counts.iter().any(|count| query.terms[usize::from(count.term)].is_telling);
    tally.is_wanted && (has_term || query.asks_about(tally.role))
}

/// Puts the best of `found` first, and returns their scores in that order.
fn sort(query: &Query, found: &mut [usize], survey: &Survey, signals: &[Signals]) -> Vec<f32> {
    // A dump holds every word, and would make all other files look poor.
    let rivals = found.iter().filter(|&&file| survey.tallies[file].role != Role::Data);
    let best = Signals::best_of(rivals.map(|&file| &signals[file]));
    let mut scored = Vec::new();
    for &file in found.iter() {
        scored.push((
            signals[file].score(&best, query.is_question) + survey.tallies[file].prior,
            file,
        ));
    }
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    for (place, (_, file)) in found.iter_mut().zip(&scored) {
        *place = *file;
    }
    scored.into_iter().map(|(score, _)| score).collect()
}

fn reasons_for(query: &Query, tally: &Tally, worth: &[f32]) -> Box<[u16]> {
    let mut terms = Vec::new();
    for count in tally.counts.iter().filter(|count| query.terms[usize::from(count.term)].is_telling)
    {
        let in_path = f32::from(count.in_name) + f32::from(count.in_folders) / 2.0;
        let share = frequency(count.in_text.into(), 1.0) + in_path;
        terms.push((worth[usize::from(count.term)] * share, count.term));
    }
    terms.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut reasons: Vec<u16> = Vec::new();
    for (_, term) in terms {
        let typed = &query.terms[usize::from(term)].typed;
        if reasons.iter().all(|&other| query.terms[usize::from(other)].typed != *typed) {
            reasons.push(term);
        }
        if reasons.len() == MOST_REASONS {
            break;
        }
    }
    reasons.into()
}
