//! A scored passage is a passage, or a whole function of several, with the chance that it is needed:
//! the chance of its file, times its share of that file's chance.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::code::role::Role;
use crate::rank::files::Match;
use crate::rank::passages::callers::{calling, function_of};
use crate::rank::passages::scores::PassageScores;
use crate::rank::query::Query;
use crate::rank::weights::{self, Signal};

/// The callers of this many of the likeliest functions are looked for.
const MAX_FOLLOWED: usize = 50;
/// A function is listed whole, or not at all, if it takes at most one part in this many of the room.
const WHOLE_WITHIN: u64 = 4;

/// A likely file.
pub struct ScoredFile<T> {
    pub found: Match,
    pub text: T,
    pub scores: PassageScores,
}

pub struct ScoredPassage {
    pub candidate: usize,
    pub passages: Range<usize>,
    pub chance: f32,
    pub cost: u64,
    /// The chance for each character that it costs, by which passages are ordered.
    worth: f32,
}

/// Everything that the candidates have to show, the most valuable first.
pub fn scored_passages<T: AsRef<str>>(
    query: &Query,
    candidates: &[ScoredFile<T>],
    room: u64,
) -> Vec<ScoredPassage> {
    let mut chances = Vec::new();
    for ScoredFile { found, scores, .. } in candidates {
        let breadth = if query.is_question { weights::breadth(scores.chances.len()) } else { 1.0 };
        let chance = found.chance * breadth;
        chances.push(Vec::from_iter(scores.chances.iter().map(|share| chance * share)));
    }
    if query.is_question {
        favour_callers(candidates, &mut chances);
    }
    let mut all = Vec::new();
    for (index, (candidate, chances)) in candidates.iter().zip(chances).enumerate() {
        let mut own = passages_of(index, candidate, &chances, room);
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
    ScoredFile { found, scores, .. }: &ScoredFile<T>,
    chances: &[f32],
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
        let mut worth = chance / (cost as f32 + weights::PASSAGE_OVERHEAD);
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

/// Shares some of the chance of the likeliest functions among the passages of source that call them.
fn favour_callers<T: AsRef<str>>(candidates: &[ScoredFile<T>], chances: &mut [Vec<f32>]) {
    let sources = candidates.iter().enumerate().filter(|(_, it)| it.found.role == Role::Source);
    let mut functions = Vec::new();
    for (index, ScoredFile { text, scores, .. }) in sources.clone() {
        for (passage, &chance) in chances[index].iter().enumerate() {
            let name = function_of(text.as_ref(), &scores.segments, passage);
            functions.extend(name.map(|name| (name, chance)));
        }
    }
    functions.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut names = BTreeMap::<&str, f32>::new();
    for (name, chance) in functions.into_iter().take(MAX_FOLLOWED) {
        *names.entry(name).or_default() += chance;
    }
    for (name, chance) in names {
        let mut callers = Vec::new();
        for (index, ScoredFile { text, scores, .. }) in sources.clone() {
            let passages = calling(name, text.as_ref(), &scores.segments);
            callers.extend(passages.into_iter().map(|passage| (index, passage)));
        }
        for &(index, passage) in &callers {
            chances[index][passage] += weights::FOR_CALLERS * chance / callers.len() as f32;
        }
    }
}
