//! How a file gets its rank.
//!
//! `term_counts` reads every file once and gives each its cheap signals, BM25 first among them.
//! `rerank` reads the best again for the costly ones. A file's score is the weighted sum of its
//! signals plus the prior of its role, and the softmax of the scores is the chance that each file
//! is the one that is needed.

#[cfg(feature = "internals")]
pub mod fitting;
pub mod rerank;
pub mod term_counts;

use crate::code::role::File;
use crate::code::role::Role;
use crate::rank::files::term_counts::{FileCounts, TermCounts};
use crate::rank::query::Query;
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::tour;
use crate::rank::weights::{Signals, bm25_tf, softmax, spread_softmax};

/// How many files are read after all have been skimmed.
const MAX_FILES_READ: usize = 300;
const MAX_REASONS: usize = 5;

#[derive(Debug)]
pub struct Ranking {
    order: Vec<usize>,
    /// The files that match, best first. With none, the order is the tour's.
    pub matches: Vec<Match>,
    /// The IDF-scaled weight of each query term, by index.
    pub weights: Vec<f32>,
    /// Whether any file has each term, by index.
    pub is_in_project: Vec<bool>,
    /// For each file, the indices of the terms that added most to its score.
    reasons: Vec<Box<[u16]>>,
    /// Each term as it was typed.
    typed: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub file: usize,
    pub role: Role,
    pub size: usize,
    /// The chance that this file holds the answer.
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
            weights: Vec::new(),
            is_in_project: Vec::new(),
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
    let ranking = if wants_tour(query, files, &read) {
        None
    } else {
        rank_by_words(query, files, &skim, &read)
    };
    ranking.unwrap_or_else(|| Ranking::of_tour(tour::order(files, &read)))
}

/// Whether the prompt points nowhere, or only at the project as a whole.
pub fn wants_tour<T: AsRef<str>>(
    query: &Query,
    files: &[File],
    read: &impl Fn(usize) -> Option<T>,
) -> bool {
    !query.is_telling()
        || tour::project_name(files, read).is_some_and(|name| query.is_only_about([name.as_str()]))
}

/// `None` if no file matches.
pub fn rank_by_words<B: AsRef<[u8]>, T: AsRef<str>>(
    query: &Query,
    files: &[File],
    skim: &(impl Fn(usize) -> Option<B> + Sync),
    read: &(impl Fn(usize) -> Option<T> + Sync),
) -> Option<Ranking> {
    let counts = count_terms(query, files, &skim, &|file| read(file).map(Bytes));
    let (mut found, mut rest): (Vec<_>, Vec<_>) =
        (0..files.len()).partition(|&file| is_match(query, &counts.by_file[file]));
    if found.is_empty() {
        return None;
    }
    let mut signals = counts.signals(query, files);
    sort(query, &mut found, &counts, &signals);
    let weighted = WeightedQuery { query, weights: &counts.weights };
    rerank::add_signals(weighted, &found, files, &counts, &read, &mut signals);
    let scores = sort(query, &mut found, &counts, &signals);
    let roles = Vec::from_iter(found.iter().map(|&file| counts.by_file[file].role));
    let chances = if query.is_short { spread_softmax(&scores, &roles) } else { softmax(&scores) };
    rest.sort_by(|&a, &b| counts.by_file[b].prior.total_cmp(&counts.by_file[a].prior));

    let mut matches = Vec::new();
    let mut reasons = vec![Box::default(); files.len()];
    for (&file, chance) in found.iter().zip(chances) {
        let file_counts = &counts.by_file[file];
        matches.push(Match { file, role: file_counts.role, size: file_counts.size, chance });
        reasons[file] = reasons_for(query, file_counts, &counts.weights);
    }
    found.append(&mut rest);
    let typed = query.terms.iter().map(|term| term.typed.clone()).collect();
    let mut is_in_project = vec![false; query.terms.len()];
    for count in counts.by_file.iter().flat_map(|file| &file.counts) {
        is_in_project[usize::from(count.term)] = true;
    }
    Some(Ranking { order: found, is_in_project, matches, weights: counts.weights, reasons, typed })
}

/// A text, seen as bytes.
struct Bytes<T>(T);

impl<T: AsRef<str>> AsRef<[u8]> for Bytes<T> {
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref().as_bytes()
    }
}

fn count_terms<B: AsRef<[u8]>, T: AsRef<[u8]>>(
    query: &Query,
    files: &[File],
    skim: &(impl Fn(usize) -> Option<B> + Sync),
    read: &(impl Fn(usize) -> Option<T> + Sync),
) -> TermCounts {
    if files.len() <= 2 * MAX_FILES_READ {
        return TermCounts::new(query, files, read);
    }
    let mut counts = TermCounts::new(query, files, skim);
    let mut best =
        Vec::from_iter((0..files.len()).filter(|&file| is_match(query, &counts.by_file[file])));
    sort(query, &mut best, &counts, &counts.signals(query, files));
    best.truncate(MAX_FILES_READ);
    counts.recount(query, files, &best, read);
    counts
}

fn is_match(query: &Query, file_counts: &FileCounts) -> bool {
    let has_term =
        file_counts.counts.iter().any(|count| query.terms[usize::from(count.term)].is_telling);
    file_counts.is_wanted && (has_term || query.asks_about(file_counts.role))
}

/// Puts the best of `found` first, and returns their scores in that order.
fn sort(query: &Query, found: &mut [usize], counts: &TermCounts, signals: &[Signals]) -> Vec<f32> {
    // A dump holds every word, and would make all other files look poor.
    let rivals = found.iter().filter(|&&file| counts.by_file[file].role != Role::Data);
    let best = Signals::best_of(rivals.map(|&file| &signals[file]));
    let mut scored = Vec::new();
    for &file in found.iter() {
        scored.push((
            signals[file].score(&best, query.is_question) + counts.by_file[file].prior,
            file,
        ));
    }
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    for (place, (_, file)) in found.iter_mut().zip(&scored) {
        *place = *file;
    }
    scored.into_iter().map(|(score, _)| score).collect()
}

fn reasons_for(query: &Query, file_counts: &FileCounts, worth: &[f32]) -> Box<[u16]> {
    let mut terms = Vec::new();
    for count in
        file_counts.counts.iter().filter(|count| query.terms[usize::from(count.term)].is_telling)
    {
        let in_path = f32::from(count.in_name) + f32::from(count.in_folders) / 2.0;
        let share = bm25_tf(count.in_text.into(), 1.0) + in_path;
        terms.push((worth[usize::from(count.term)] * share, count.term));
    }
    terms.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut reasons: Vec<u16> = Vec::new();
    for (_, term) in terms {
        let typed = &query.terms[usize::from(term)].typed;
        if reasons.iter().all(|&other| query.terms[usize::from(other)].typed != *typed) {
            reasons.push(term);
        }
        if reasons.len() == MAX_REASONS {
            break;
        }
    }
    reasons.into()
}
