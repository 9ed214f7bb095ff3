//! The second choice: which passages of the likely files to show.

pub mod neighbours;
pub mod outline;
pub mod scored;
pub mod segmentation;
pub mod single;

use self::scored::ScoredFile;
use super::files::Match;
use super::model::{Context, Feature, Features};
use super::offer::{Offer, Reason};
use super::query::Query;
use crate::code::role::Role;

/// Files are scored until they hold this many times the room, and at least this many of them.
const SCORED_PER_ROOM: u64 = 10;
const MIN_SCORED_FILES: usize = 30;
const MAX_BYTES_FOR_VARIETY: u64 = 32 << 20;
/// A function is offered whole, or not at all, if it takes at most one part in this many of the room.
const WHOLE_WITHIN: u64 = 4;
/// What a reranker picked is code at hand, and is wanted even if it has none of the words.
const MIN_PICKED_CHANCE: f32 = 0.02;

/// The first of `matches`, as many as are worth reading closely for this room.
pub fn shortlist(matches: &[Match], room: u64) -> Vec<Match> {
    let (mut shortlist, mut bytes) = (Vec::new(), 0);
    for found in matches.iter().filter(|found| found.size > 0) {
        let has_variety = shortlist.len() >= MIN_SCORED_FILES || bytes > MAX_BYTES_FOR_VARIETY;
        if has_variety && bytes > room.saturating_mul(SCORED_PER_ROOM) {
            break;
        }
        bytes += found.size as u64;
        shortlist.push(*found);
    }
    shortlist
}

/// Gives every passage its chance, and returns all the rivals' features and chances.
pub fn score<T>(
    query: &Query,
    context: Context,
    scored: &mut [ScoredFile<T>],
) -> (Vec<Features>, Vec<f32>) {
    let mut rivals = Vec::from_iter(scored.iter().flat_map(|file| file.features.iter().copied()));
    let mut nothing = Features::default();
    nothing[Feature::Nothing] = 1.0;
    nothing[Feature::NothingTerms] = (query.subjects().count() as f32).ln_1p();
    nothing[Feature::NothingInquiry] = query.is_inquiry.into();
    rivals.push(nothing);
    let chances = context.chances(&mut rivals);
    // The likelier it is that nothing is needed, the more a guess is only noise.
    let confidence = 1.0 - chances.last().unwrap_or(&0.0);
    let least =
        |rival: &Features| if rival[Feature::Picked] > 0.0 { MIN_PICKED_CHANCE } else { 0.0 };
    let mut rest =
        rivals.iter().zip(&chances).map(|(rival, chance)| least(rival).max(chance * confidence));
    for file in scored {
        file.chances = rest.by_ref().take(file.features.len()).collect();
    }
    (rivals, chances)
}

/// The likeliest passages of source, each as the index of its file among `scored` and its own.
pub fn likeliest(scored: &[ScoredFile], count: usize) -> Vec<(usize, usize)> {
    let mut all = Vec::new();
    for (index, file) in scored.iter().enumerate().filter(|(_, it)| !it.segments.is_prose) {
        all.extend((0..file.chances.len()).map(|at| (index, at)));
    }
    all.sort_by(|a, b| scored[b.0].chances[b.1].total_cmp(&scored[a.0].chances[a.1]));
    all.truncate(count);
    all
}

/// All that `file` has to show, in the order of its lines.
pub fn offers<T>(file: &ScoredFile<T>, room: u64) -> Vec<Offer> {
    let (mut offers, segments) = (Vec::new(), &file.segments);
    for unit in segments.units(room / WHOLE_WITHIN) {
        let mut chance = file.chances[unit.clone()].iter().sum();
        match file.found.role {
            // Rows that match nothing tell no more than the first do.
            Role::Data if unit.start > 0 && file.features[unit.start][Feature::Words] == 0.0 => {
                continue;
            }
            // The latest entries are at the top.
            Role::Changelog => chance /= (1 + unit.start) as f32,
            _ => {}
        }
        let reason =
            unit.clone().find_map(|at| file.reasons.get(&at)).cloned().unwrap_or(Reason::Words);
        offers.push(Offer {
            chance,
            ..Offer::new(file.found.file, &segments.index, segments.excerpt(&unit), reason)
        });
    }
    offers
}

/// What the fitter is told of each of the rivals of [`score`].
#[cfg(feature = "internals")]
pub fn rivals<'a>(
    scored: &'a [ScoredFile],
    files: &'a [crate::code::role::File],
    room: u64,
) -> impl Fn(usize) -> super::fitting::Rival {
    let mut all = Vec::new();
    for file in scored {
        for unit in file.segments.units(room / WHOLE_WITHIN) {
            let offer = (
                file.segments.lines_of(&unit).first,
                file.segments.cost(&file.segments.excerpt(&unit)),
            );
            all.extend(
                unit.map(|at| {
                    (files[file.found.file].path, file.segments.passages[at].lines, offer)
                }),
            );
        }
    }
    move |at| match all.get(at) {
        Some(&(path, lines, offer)) => super::fitting::Rival {
            path: path.into(),
            lines: vec![(lines.first, lines.last)],
            offer,
        },
        None => Default::default(),
    }
}
