//! What to show of one source that was asked for and is too large.

use std::ops::Range;

use crate::base::lines::Runs;
use crate::code::definitions::by_line::Style;
use crate::code::role::File;
use crate::rank::passages::excerpt::{Kind, WishList, longest_passage};
use crate::rank::passages::outline::{Outliner, slices};
use crate::rank::passages::scores::Study;
use crate::rank::passages::segmentation::Layout;
use crate::rank::query::Query;
use crate::rank::query::weighted::Lens;
use crate::rank::weights::Signal;

/// What to show of `text` in about `room` characters, the most valuable first: the passages that
/// match best, the outline, the other matches, and the rest from the top. Together they cover every
/// line. A `path` with no known extension is code if it has a `#!` line, and otherwise prose.
pub fn passage_wishes(query: &Query, path: &str, text: &str, room: u64) -> Vec<(Runs, Kind)> {
    let style = match Style::of(path) {
        Style::Plain if text.starts_with("#!") => Style::Keywords,
        Style::Plain => Style::Prose,
        style => style,
    };
    let layout = Layout::new(style, text, longest_passage(room));
    let worth = Vec::from_iter(query.terms.iter().map(|term| term.weight));
    let study = Study::new(Lens { query, worth: &worth }, path, text, layout);
    let layout = &study.layout;
    let mut matches = best_first(query, &study, room).into_iter().peekable();

    let files = [File { path, marked: None }];
    let mut list = WishList::new(&files, room);
    let slices = slices(&Outliner::new().outline(path, text, layout), layout, room / 16);
    let outline_cost: u64 = slices.iter().map(|slice| layout.cost(slice)).sum();
    // The outline gives way to matches beyond a quarter of the room, and to the text beyond 3/4.
    let outline_share = if matches.peek().is_some() { room / 4 } else { room / 4 * 3 };
    let for_outline = outline_cost.min(outline_share);
    while let Some(unit) = matches.next_if(|_| list.spent < room - for_outline) {
        list.add_excerpt(0, layout, &unit);
    }
    let limit = list.spent + outline_share;
    for slice in slices {
        if list.spent < limit {
            list.add(0, layout, slice, Kind::Outline);
        }
    }
    let mut wishes = Vec::from_iter(list.finish().into_iter().map(|wish| (wish.lines, wish.kind)));
    let rest = matches.chain((0..layout.passages.len()).map(|passage| passage..passage + 1));
    wishes.extend(rest.map(|unit| (layout.excerpt(&unit), Kind::Excerpt)));
    wishes
}

/// The passages that match. One that has only words which are all over the text does not.
fn best_first(query: &Query, study: &Study, room: u64) -> Vec<Range<usize>> {
    const FAINTEST: f32 = 0.05;
    if !query.is_telling() {
        return Vec::new();
    }
    let best = study.signals.iter().map(|signals| signals[Signal::OwnWords]).fold(0.0, f32::max);
    let mut matches = Vec::new();
    let worth_of = |passage: usize| {
        let signals = &study.signals[passage];
        let is_named = signals[Signal::Defined] + signals[Signal::CitedLine] > 0.0;
        let is_match = is_named || signals[Signal::OwnWords] > best * FAINTEST;
        is_match.then(|| study.chances[passage] / signals[Signal::Length].exp().sqrt())
    };
    for unit in study.layout.units(room / 2) {
        if let Some(worth) = unit.clone().filter_map(worth_of).reduce(f32::max) {
            matches.push((unit, worth));
        }
    }
    matches.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    matches.into_iter().map(|(unit, _)| unit).collect()
}
