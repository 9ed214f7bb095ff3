//! A first guess at each weight: how often a token starts inside that pair.

use std::collections::HashMap;

use crate::weight_indices;
use refinject::internals::tokens::features::{PAIRS, index};

/// A pair is taken to have been seen this many more times, at the rate of its
/// family.
const FAMILY_SIGHTINGS: f64 = 3.0;

#[derive(Clone, Copy, Default)]
struct Tally {
    seen: f64,
    split: f64,
}

/// How often each pair is seen, and how often a token boundary splits it.
pub struct Boundaries(Vec<Tally>);

impl Boundaries {
    pub fn new() -> Self {
        Self(vec![Tally::default(); PAIRS])
    }

    pub fn observe(&mut self, text: &[u8], token_starts: &[usize]) {
        let indices: Vec<_> = weight_indices(text).collect();
        for &at in &indices {
            self.0[at].seen += 1.0;
        }
        for &start in token_starts.iter().skip(1) {
            // Splits inside a number are counted by rule, not by pair.
            if !text[start - 1..=start].iter().all(u8::is_ascii_digit) {
                self.0[indices[start - 1]].split += 1.0;
            }
        }
    }

    /// The rate of each pair, by index.
    pub fn rates(&self) -> Vec<f64> {
        let family_rates = self.family_rates();
        let rate = |pair| {
            let Tally { seen, split } = self.0[index(pair)];
            let usual = family_rates.get(&family(pair)).unwrap_or(&1.0);
            (split + FAMILY_SIGHTINGS * usual) / (seen + FAMILY_SIGHTINGS)
        };
        all_pairs().map(rate).collect()
    }

    /// Each pair that was seen has one vote, as rare pairs resemble each other
    /// more than they do the common ones.
    fn family_rates(&self) -> HashMap<[u8; 2], f64> {
        let mut votes: HashMap<_, Tally> = HashMap::new();
        for (pair, tally) in all_pairs().zip(&self.0).filter(|(_, t)| t.seen > 0.0) {
            let vote = votes.entry(family(pair)).or_default();
            vote.seen += 1.0;
            vote.split += tally.split / tally.seen;
        }
        let rates = votes.into_iter().map(|(key, t)| (key, t.split / t.seen));
        rates.collect()
    }
}

fn all_pairs() -> impl Iterator<Item = [u8; 2]> {
    (0..=u16::MAX).map(u16::to_le_bytes)
}

fn family(pair: [u8; 2]) -> [u8; 2] {
    pair.map(|byte| match byte {
        b'a'..=b'z' => b'a',
        b'A'..=b'Z' => b'A',
        b'0'..=b'9' => b'0',
        _ if byte.is_ascii_punctuation() => b'.',
        0x80..=0xbf => 0x80,
        _ => byte,
    })
}
