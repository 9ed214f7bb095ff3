//! A scored passage is a passage, or a whole function of several, with the chance that it is needed:
//! the chance of its file, times its share of that file's chance.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::lines::{Lines, Runs};
use crate::base::parallel;
use crate::code::role::{File, Role};
use crate::rank::files::{Match, Ranking};
use crate::rank::passages::excerpt::{Reason, longest_passage};
use crate::rank::passages::scores::PassageScores;
use crate::rank::passages::segmentation::{Segmentation, Structure};
use crate::rank::query::Query;
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::weights::{self, Signal};

/// Files are scored until they hold this many times the room, and at least this many of them.
const SCORED_PER_ROOM: u64 = 12;
const MIN_SCORED_FILES: usize = 30;
const MAX_BYTES_FOR_VARIETY: u64 = 32 << 20;
/// A function is listed whole, or not at all, if it takes at most one part in this many of the room.
pub const WHOLE_WITHIN: u64 = 4;

/// A likely file.
pub struct ScoredFile<T> {
    pub found: Match,
    pub text: T,
    pub scores: PassageScores,
    /// The chance that each passage is needed.
    pub chances: Vec<f32>,
    /// Why a passage is likely, by its index, where that is more than its words.
    pub reasons: HashMap<usize, Reason>,
}

impl<T> ScoredFile<T> {
    /// The chance of the passages of which `lines` have at least half.
    pub fn chance_within(&self, lines: &Runs) -> f32 {
        let (segments, mut chance) = (&self.scores.segments, 0.0);
        for run in lines.iter() {
            for at in segments.passages_on(run) {
                let own = segments.passages[at].lines;
                let shared =
                    Lines { first: own.first.max(run.first), last: own.last.min(run.last) };
                chance += if 2 * shared.count() > own.count() { self.chances[at] } else { 0.0 };
            }
        }
        chance
    }
}

pub struct ScoredPassage {
    pub candidate: usize,
    pub passages: Range<usize>,
    pub chance: f32,
    pub cost: u64,
    /// The chance for each character that it costs, by which passages are ordered.
    pub worth: f32,
}

/// The likeliest files of a ranking.
pub fn shortlist(ranking: &Ranking, room: u64) -> Vec<Match> {
    let mut likeliest = Vec::from_iter(ranking.matches.iter().filter(|found| found.size > 0));
    likeliest.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    let mut shortlist = Vec::new();
    let mut bytes = 0;
    for found in likeliest {
        let has_variety = shortlist.len() >= MIN_SCORED_FILES || bytes > MAX_BYTES_FOR_VARIETY;
        if has_variety && bytes > room.saturating_mul(SCORED_PER_ROOM) {
            break;
        }
        bytes += found.size as u64;
        shortlist.push(*found);
    }
    shortlist
}

pub fn score_files<T: AsRef<str> + Send>(
    weighted: WeightedQuery,
    matches: &[Match],
    files: &[File],
    read: &(impl Fn(usize) -> Option<T> + Sync),
    room: u64,
) -> Vec<ScoredFile<T>> {
    let scored = parallel::map(matches, |&found| {
        let (path, text) = (files[found.file].path, read(found.file)?);
        let segments = Segmentation::new(Structure::of(path), text.as_ref(), longest_passage(room));
        let scores = PassageScores::new(weighted, path, text.as_ref(), segments);
        let breadth =
            if weighted.query.is_question { weights::breadth(scores.chances.len()) } else { 1.0 };
        let chances = scores.chances.iter().map(|share| found.chance * breadth * share).collect();
        Some(ScoredFile { found, text, scores, chances, reasons: HashMap::new() })
    });
    scored.into_iter().flatten().collect()
}

/// Everything that the candidates have to show, the most valuable first.
pub fn scored_passages<T>(
    query: &Query,
    candidates: &[ScoredFile<T>],
    room: u64,
) -> Vec<ScoredPassage> {
    let mut all = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let mut own = passages_of(index, candidate, room);
        if query.is_question {
            leave_room_for_others(&mut own, room);
        }
        all.append(&mut own);
    }
    all.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    all
}

fn passages_of<T>(
    index: usize,
    ScoredFile { found, scores, chances, .. }: &ScoredFile<T>,
    room: u64,
) -> Vec<ScoredPassage> {
    let mut all = Vec::new();
    for passages in scores.segments.units(room / WHOLE_WITHIN) {
        let first = passages.start;
        if found.role == Role::Data && first > 0 && scores.signals[first][Signal::Words] == 0.0 {
            continue;
        }
        let cost = scores.segments.cost_of_lines(scores.segments.lines_of(&passages));
        let chance = chances[passages.clone()].iter().sum();
        let mut worth = weights::worth(chance, cost);
        if found.role == Role::Changelog {
            // The latest entries are at the top.
            worth /= (1 + first) as f32;
        }
        all.push(ScoredPassage { candidate: index, passages, chance, cost, worth });
    }
    all
}

/// Each of a file's passages is worth less for the room that its better ones take.
fn leave_room_for_others(all: &mut [ScoredPassage], room: u64) {
    all.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    let mut taken = 0;
    for scored in all {
        scored.worth *= weights::diminishing_returns(taken as f32 / room.max(1) as f32);
        taken += scored.cost;
    }
}
