//! A lens is a question whose terms have been given a worth. It tells how well a text matches.

use std::collections::BTreeSet;

use crate::rank::query::Query;
use crate::rank::query::search::{Form, Hit};

/// Words that are further apart than ` of the ` are not neighbours.
const WIDEST_GAP: usize = 8;

#[derive(Clone, Copy)]
pub struct Lens<'a> {
    pub query: &'a Query,
    /// Of each term.
    pub worth: &'a [f32],
}

/// What a text holds of the question.
pub struct Reading {
    /// Each term that it has, and how often.
    pub counts: Vec<(usize, u32)>,
    /// The worth of the words that are neighbours both in it and in the question.
    pub pairs: f32,
}

/// How well the name of a definition or a section matches.
#[derive(Default)]
pub struct NameMatch {
    /// The worth of a term that is all of it.
    pub whole: f32,
    /// The worth of its words, by the share of it that they cover.
    pub words: f32,
}

impl Lens<'_> {
    pub fn top_worth(self) -> f32 {
        self.worth.iter().copied().fold(0.0, f32::max)
    }

    pub fn read(self, text: &str) -> Reading {
        let mut counts = vec![0_u32; self.worth.len()];
        let mut pairs = BTreeSet::new();
        let mut last: Option<Hit> = None;
        self.query.searcher.each_hit(text.as_bytes(), |hit| {
            counts[hit.term] = counts[hit.term].saturating_add(1);
            let is_word = self.query.terms[hit.term].form != Form::Name;
            if !is_word || last.is_some_and(|last| last.start == hit.start) {
                return;
            }
            if let Some(before) = last.replace(hit)
                && hit.start <= before.end + WIDEST_GAP
                && self.query.pairs.contains(&[before.term, hit.term])
            {
                pairs.insert([before.term, hit.term]);
            }
        });
        Reading {
            counts: counts.into_iter().enumerate().filter(|&(_, count)| count > 0).collect(),
            pairs: pairs.iter().flatten().map(|&term| self.worth[term]).sum(),
        }
    }

    pub fn name(self, name: &str) -> NameMatch {
        let len = name.trim_matches(['_', '#', ' ']).len();
        let mut found = NameMatch::default();
        let mut terms = BTreeSet::new();
        let (mut covered, mut covered_to) = (0, 0);
        self.query.searcher.each_hit(name.as_bytes(), |hit| {
            if hit.end - hit.start >= len {
                let doubt = if self.query.terms[hit.term].is_code { 1.0 } else { 0.5 };
                found.whole = found.whole.max(self.worth[hit.term] * doubt);
            }
            terms.insert(hit.term);
            covered += hit.end.saturating_sub(hit.start.max(covered_to));
            covered_to = covered_to.max(hit.end);
        });
        let worth: f32 = terms.iter().map(|&term| self.worth[term]).sum();
        found.words = worth * covered as f32 / name.len().max(1) as f32;
        found
    }
}
