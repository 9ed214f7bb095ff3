//! What to show of one source that was asked for and is too large.

use std::ops::Range;

use crate::base::lines::{Lines, Runs};
use crate::code::role::File;
use crate::rank::passages::excerpt::{ExcerptList, Purpose, longest_passage};
use crate::rank::passages::outline::{Outliner, slices};
use crate::rank::passages::scores::PassageScores;
use crate::rank::passages::segmentation::Segmentation;
use crate::rank::passages::segmentation::Structure;
use crate::rank::query::Query;
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::weights::Signal;

/// What to show of `text` in about `room` characters, the most valuable first: the passages that
/// match best, the outline, the other matches, and the rest from the top. Together they cover every
/// line.
pub fn excerpts_of_one(
    query: &Query,
    path: &str,
    structure: Structure,
    text: &str,
    room: u64,
) -> Vec<(Runs, Purpose)> {
    let segments = Segmentation::new(structure, text, longest_passage(room));
    let worth = Vec::from_iter(query.terms.iter().map(|term| term.weight));
    let scores = PassageScores::new(WeightedQuery { query, weights: &worth }, path, text, segments);
    let segments = &scores.segments;
    let mut matches = best_first(query, &scores, room).into_iter().peekable();

    let files = [File { path, marked: None }];
    let mut list = ExcerptList::new(&files, room);
    let outline = Outliner::new().outline(path, text, segments).without(&labels(structure));
    let slices = slices(&outline, segments, room / 16);
    let outline_cost: u64 = slices.iter().map(|slice| segments.cost(slice)).sum();
    // The outline gives way to matches beyond a quarter of the room, and to the text beyond 3/4.
    let outline_share = if matches.peek().is_some() { room / 4 } else { room / 4 * 3 };
    let for_outline = outline_cost.min(outline_share);
    while let Some(unit) = matches.next_if(|_| list.spent < room - for_outline) {
        list.add_excerpt(0, segments, &unit);
    }
    let limit = list.spent + outline_share;
    for slice in slices {
        if list.spent < limit {
            list.add(0, segments, slice, Purpose::Outline);
        }
    }
    let mut excerpts =
        Vec::from_iter(list.finish().into_iter().map(|excerpt| (excerpt.lines, excerpt.purpose)));
    let rest = matches.chain((0..segments.passages.len()).map(|passage| passage..passage + 1));
    excerpts.extend(rest.map(|unit| (segments.excerpt(&unit), Purpose::Content)));
    excerpts
}

/// The lines that only number a page, a slide or a cell. Without their text they say nothing.
fn labels(structure: Structure) -> Runs {
    let Structure::Marked(headings) = structure else { return Runs::default() };
    headings.iter().filter(|it| it.level == 0).map(|it| Lines::one(it.line)).collect()
}

/// The passages that match. One that has only words which are all over the text does not.
fn best_first(query: &Query, scores: &PassageScores, room: u64) -> Vec<Range<usize>> {
    const MIN_SHARE_OF_BEST: f32 = 0.05;
    if !query.is_telling() {
        return Vec::new();
    }
    let best = scores.signals.iter().map(|signals| signals[Signal::OwnWords]).fold(0.0, f32::max);
    let mut matches = Vec::new();
    let worth_of = |passage: usize| {
        let signals = &scores.signals[passage];
        let is_named = signals[Signal::Defined] + signals[Signal::CitedLine] > 0.0;
        let is_match = is_named || signals[Signal::OwnWords] > best * MIN_SHARE_OF_BEST;
        is_match.then(|| scores.chances[passage] / signals[Signal::Length].exp().sqrt())
    };
    for unit in scores.segments.units(room / 2) {
        if let Some(worth) = unit.clone().filter_map(worth_of).reduce(f32::max) {
            matches.push((unit, worth));
        }
    }
    matches.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    matches.into_iter().map(|(unit, _)| unit).collect()
}
