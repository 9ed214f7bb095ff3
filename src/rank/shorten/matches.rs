//! A match is a line that holds a word of the prompt, with a weight. The standouts are the few that
//! get room before anything else does.

use crate::base::decode::newlines;
use crate::rank::Query;

/// A word that a text has no more often than this is rare in it.
const MAX_RARE_HITS: usize = 3;
/// How many of the rare words get their lines first.
const MAX_RARE_WORDS: usize = 3;

/// The matches of `text`, in order. The lines of the prompt's rarest words, if those are rare,
/// outweigh all others, however many commoner words the others have.
pub fn find(query: &Query, text: &str) -> Vec<(u64, f32)> {
    let mut matches = query.line_matches(text);
    let mut best = best_weight(&matches);
    for offsets in rare_words(query, text).into_iter().take(MAX_RARE_WORDS).rev() {
        best = best.next_up();
        for line in offsets.into_iter().map(|offset| 1 + newlines(&text[..offset])) {
            if let Ok(at) = matches.binary_search_by_key(&line, |(line, _)| *line) {
                matches[at].1 = best;
            }
        }
    }
    matches
}

/// The offsets of each rare word, the rarest first.
fn rare_words(query: &Query, text: &str) -> Vec<Vec<usize>> {
    let mut offsets = vec![Vec::new(); query.terms.len()];
    query.searcher.each_hit(text.as_bytes(), |hit| {
        if offsets[hit.term].len() <= MAX_RARE_HITS {
            offsets[hit.term].push(hit.start);
        }
    });
    let mut rare = Vec::from_iter(query.terms.iter().zip(offsets).filter(|(term, offsets)| {
        term.is_subject() && (1..=MAX_RARE_HITS).contains(&offsets.len())
    }));
    rare.sort_by(|a, b| a.1.len().cmp(&b.1.len()).then(b.0.weight.total_cmp(&a.0.weight)));
    rare.into_iter().map(|(_, offsets)| offsets).collect()
}

pub fn best_weight<'a>(matches: impl IntoIterator<Item = &'a (u64, f32)>) -> f32 {
    matches.into_iter().map(|(_, weight)| *weight).fold(0.0, f32::max)
}

/// The lines that match best, the best first, as far as their costs add up to at most `most`. Lines
/// that match equally well come all or not at all, so a word that is all over the text has none.
pub fn standouts(matches: &[(u64, f32)], mut most: usize, cost: impl Fn(u64) -> usize) -> Vec<u64> {
    const MIN_SHARE_OF_BEST: f32 = 1.0 / 3.0;
    let least = best_weight(matches) * MIN_SHARE_OF_BEST;
    let mut good = Vec::from_iter(matches.iter().filter(|(_, weight)| *weight >= least));
    good.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut lines = Vec::new();
    for equals in good.chunk_by(|a, b| a.1 == b.1) {
        if let Some(left) = most.checked_sub(equals.iter().map(|(line, _)| cost(*line)).sum()) {
            most = left;
            lines.extend(equals.iter().map(|(line, _)| *line));
        }
    }
    lines
}
