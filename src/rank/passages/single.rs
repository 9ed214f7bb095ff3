//! What to show of one source that was asked for and is too large.

use super::outline::{Outliner, slices};
use super::scored::ScoredFile;
use super::segmentation::{Segmentation, Structure, longest_passage};
use crate::base::lines::{Lines, Runs};
use crate::code::role::Role;
use crate::rank::files::Match;
use crate::rank::model::Feature;
use crate::rank::offer::{Purpose, worth};
use crate::rank::query::Query;
use crate::rank::query::weighted::WeightedQuery;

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
    let weights = query.unscaled_weights();
    let found = Match { file: 0, role: Role::Source, size: text.len(), chance: 1.0 };
    let mut scored =
        [ScoredFile::new(WeightedQuery::new(query, &weights), found, path, text, segments)];
    super::score(query, query.context, &mut scored);
    let segments = &scored[0].segments;
    let matches = if query.is_telling() { best_first(&scored[0], room) } else { Vec::new() };

    let outline = Outliner::new().outline(path, text, segments).without(&labels(structure));
    // The outline gives way to matches beyond a quarter of the room, and to the text beyond 3/4.
    let outline_share = if matches.is_empty() { room / 4 * 3 } else { room / 4 };
    let slices = slices(&outline, segments, room / 16);
    let (slices, _) = split_at_cost(&slices, segments, outline_share);
    let for_matches = room - segments.cost(&outline).min(outline_share);
    let (first, later) = split_at_cost(&matches, segments, for_matches);

    let content = |lines: &Runs| (lines.clone(), Purpose::Content);
    let mut excerpts = Vec::from_iter(first.iter().map(content));
    excerpts.extend(slices.iter().map(|slice| (slice.clone(), Purpose::Outline)));
    excerpts.extend(later.iter().map(content));
    excerpts
        .extend((0..segments.passages.len()).map(|at| content(&segments.excerpt(&(at..at + 1)))));
    excerpts
}

/// The first of `excerpts`, up to the one that reaches `share`, and the others.
fn split_at_cost<'a>(
    excerpts: &'a [Runs],
    segments: &Segmentation,
    share: u64,
) -> (&'a [Runs], &'a [Runs]) {
    let (mut count, mut spent) = (0, 0);
    while count < excerpts.len() && spent < share {
        spent += segments.cost(&excerpts[count]);
        count += 1;
    }
    excerpts.split_at(count)
}

/// The lines that only number a page, a slide or a cell. Without their text they say nothing.
fn labels(structure: Structure) -> Runs {
    let Structure::Marked(headings) = structure else { return Runs::default() };
    headings.iter().filter(|it| it.level == 0).map(|it| Lines::one(it.line)).collect()
}

/// The passages that match. One that has only words which are all over the text does not.
fn best_first(file: &ScoredFile<&str>, room: u64) -> Vec<Runs> {
    const MIN_SHARE_OF_BEST: f32 = 0.1;
    let best = file.features.iter().map(|it| it[Feature::Words]).fold(0.0, f32::max);
    let mut matches = Vec::new();
    for unit in file.segments.units(room / 2) {
        let is_match = file.features[unit.clone()].iter().any(|it| {
            it[Feature::Defined] + it[Feature::CitedLine] > 0.0
                || it[Feature::Words] > best * MIN_SHARE_OF_BEST
        });
        if is_match {
            let lines = file.segments.excerpt(&unit);
            matches
                .push((worth(file.chances[unit].iter().sum(), file.segments.cost(&lines)), lines));
        }
    }
    matches.sort_by(|a, b| b.0.total_cmp(&a.0));
    matches.into_iter().map(|(_, lines)| lines).collect()
}
