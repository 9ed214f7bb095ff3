//! A weighted query is a query whose terms have been scaled by how rare they are in some files. It
//! tells how well a name or some terms match.

use std::collections::BTreeSet;

use crate::rank::query::Query;

#[derive(Clone, Copy)]
pub struct WeightedQuery<'a> {
    pub query: &'a Query,
    /// The IDF-scaled weight of each query term, by index.
    pub weights: &'a [f32],
    /// The weight of all the telling words of the prompt's first line.
    opening_weight: f32,
}

/// How well the name of a definition or a section matches.
#[derive(Default)]
pub struct NameMatch {
    pub terms: BTreeSet<usize>,
    /// The weight of a term that is the whole name.
    pub whole: f32,
    /// The weight of the terms among the name's words, times the share of the name that they cover.
    pub words: f32,
    /// That share.
    pub share: f32,
}

impl<'a> WeightedQuery<'a> {
    pub fn new(query: &'a Query, weights: &'a [f32]) -> Self {
        let opening =
            query.terms.iter().zip(weights).filter(|(it, _)| it.is_opening && it.is_subject());
        Self { query, weights, opening_weight: opening.map(|(_, weight)| weight).sum() }
    }

    pub fn top_weight(self) -> f32 {
        self.weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max)
    }

    pub fn sum(self, terms: impl IntoIterator<Item = usize>) -> f32 {
        terms.into_iter().map(|term| self.weights[term]).sum()
    }

    /// The share of the first line's weight that `terms` have.
    pub fn coverage(self, terms: &BTreeSet<usize>) -> f32 {
        let is_counted = |&index: &usize| {
            self.query.terms[index].is_opening && self.query.terms[index].is_telling
        };
        let weight = self.sum(terms.iter().copied().filter(is_counted));
        weight / self.opening_weight.max(weight).max(f32::MIN_POSITIVE)
    }

    pub fn name(self, name: &str) -> NameMatch {
        let len = name.trim_matches(['_', '#', ' ']).len();
        let mut found = NameMatch::default();
        let (mut covered, mut covered_to) = (0, 0);
        self.query.searcher.each_hit(name.as_bytes(), |hit| {
            if hit.end - hit.start >= len {
                let certainty = if self.query.terms[hit.term].is_code { 1.0 } else { 0.5 };
                found.whole = found.whole.max(self.weights[hit.term] * certainty);
            }
            found.terms.insert(hit.term);
            covered += hit.end.saturating_sub(hit.start.max(covered_to));
            covered_to = covered_to.max(hit.end);
        });
        found.share = covered as f32 / name.len().max(1) as f32;
        found.words = self.sum(found.terms.iter().copied()) * found.share;
        found
    }
}

/// BM25's inverse document frequency, made a little steeper.
pub fn idf(having: usize, among: usize) -> f32 {
    (1.0 + (among.saturating_sub(having) as f32 + 0.5) / (having as f32 + 0.5)).ln().powf(1.3)
}

/// BM25's term frequency, in a text that is `length` times as long as is usual.
pub fn bm25_tf(count: u32, length: f32) -> f32 {
    const K1: f32 = 2.0;
    const B: f32 = 0.75;
    let count = count as f32;
    count / (count + K1 * (1.0 - B + B * length))
}
