//! A weighted query is a query whose terms have been scaled by how rare they are in some files. It
//! tells how well a text or a name matches.

use std::collections::BTreeSet;

use crate::rank::query::Query;
use crate::rank::query::search::{Form, Hit};

/// Words that are further apart than ` of the ` are not neighbours.
const MAX_PAIR_GAP_BYTES: usize = 8;

#[derive(Clone, Copy)]
pub struct WeightedQuery<'a> {
    pub query: &'a Query,
    /// The IDF-scaled weight of each query term, by index.
    pub weights: &'a [f32],
}

/// What a text holds of the question.
pub struct TextMatch {
    /// The index of each term that the text has, and how often it has it.
    pub counts: Vec<(usize, u32)>,
    /// The weight of the pairs of words that are neighbours both in the text and in the prompt.
    pub pairs: f32,
}

/// How well the name of a definition or a section matches.
#[derive(Default)]
pub struct NameMatch {
    /// The weight of a term that is the whole name.
    pub whole: f32,
    /// The weight of the terms among the name's words, times the share of the name that they cover.
    pub words: f32,
    /// That share.
    pub share: f32,
}

impl WeightedQuery<'_> {
    pub fn top_weight(self) -> f32 {
        self.weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max)
    }

    pub fn text(self, text: &str) -> TextMatch {
        let mut counts = vec![0_u32; self.weights.len()];
        let mut pairs = BTreeSet::new();
        let mut last: Option<Hit> = None;
        self.query.searcher.each_hit(text.as_bytes(), |hit| {
            counts[hit.term] = counts[hit.term].saturating_add(1);
            let is_word = self.query.terms[hit.term].form != Form::Name;
            if !is_word || last.is_some_and(|last| last.start == hit.start) {
                return;
            }
            if let Some(before) = last.replace(hit)
                && hit.start <= before.end + MAX_PAIR_GAP_BYTES
                && self.query.pairs.contains(&[before.term, hit.term])
            {
                pairs.insert([before.term, hit.term]);
            }
        });
        TextMatch {
            counts: counts.into_iter().enumerate().filter(|&(_, count)| count > 0).collect(),
            pairs: pairs.iter().flatten().map(|&term| self.weights[term]).sum(),
        }
    }

    /// The share of the prompt's telling words that `text` has, or has a synonym of, by weight. A
    /// word that no file has counts for nothing.
    pub fn coverage(self, text: &str, is_in_project: &[bool]) -> f32 {
        let terms = &self.query.terms;
        let found = Vec::from_iter(
            self.text(text).counts.into_iter().map(|(term, _)| terms[term].typed.as_str()),
        );
        let (mut covered, mut total) = (0.0, f32::MIN_POSITIVE);
        for (index, term) in
            terms.iter().enumerate().filter(|(_, term)| term.is_telling && !term.is_synonym)
        {
            let is_found = found.contains(&term.typed.as_str());
            if is_found || is_in_project[index] {
                total += self.weights[index];
                covered += if is_found { self.weights[index] } else { 0.0 };
            }
        }
        covered / total
    }

    pub fn name(self, name: &str) -> NameMatch {
        let len = name.trim_matches(['_', '#', ' ']).len();
        let mut found = NameMatch::default();
        let mut terms = BTreeSet::new();
        let (mut covered, mut covered_to) = (0, 0);
        self.query.searcher.each_hit(name.as_bytes(), |hit| {
            if hit.end - hit.start >= len {
                let certainty = if self.query.terms[hit.term].is_code { 1.0 } else { 0.5 };
                found.whole = found.whole.max(self.weights[hit.term] * certainty);
            }
            terms.insert(hit.term);
            covered += hit.end.saturating_sub(hit.start.max(covered_to));
            covered_to = covered_to.max(hit.end);
        });
        let weight: f32 = terms.iter().map(|&term| self.weights[term]).sum();
        found.share = covered as f32 / name.len().max(1) as f32;
        found.words = weight * found.share;
        found
    }
}
