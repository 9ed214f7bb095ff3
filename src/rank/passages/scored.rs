//! An offer is a passage, or a whole function of several, with what it is worth. That is the chance
//! that its file is the one, times its share of that file's chance, for its size.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::code::role::Role;
use crate::rank::files::Match;
use crate::rank::passages::callers::{calling, function_of};
use crate::rank::passages::scores::Study;
use crate::rank::query::Query;
use crate::rank::weights::{self, Signal};

/// The callers of this many of the likeliest functions are looked for.
const MOST_FOLLOWED: usize = 50;
/// A function is offered whole, or not at all, if it takes at most one part in this many of the room.
const WHOLE_WITHIN: u64 = 4;

/// A likely file.
pub struct Candidate<T> {
    pub found: Match,
    pub text: T,
    pub study: Study,
}

pub struct Offer {
    pub candidate: usize,
    pub passages: Range<usize>,
    pub chance: f32,
    pub cost: u64,
    /// For each character.
    worth: f32,
}

/// Everything that the candidates have to show, the most valuable first.
pub fn offers<T: AsRef<str>>(query: &Query, candidates: &[Candidate<T>], room: u64) -> Vec<Offer> {
    let mut chances = Vec::new();
    for Candidate { found, study, .. } in candidates {
        let breadth = if query.is_question { weights::breadth(study.chances.len()) } else { 1.0 };
        let chance = found.chance * breadth;
        chances.push(Vec::from_iter(study.chances.iter().map(|share| chance * share)));
    }
    if query.is_question {
        favour_callers(candidates, &mut chances);
    }
    let mut offers = Vec::new();
    for (index, (candidate, chances)) in candidates.iter().zip(chances).enumerate() {
        let mut own = offers_of(index, candidate, &chances, room);
        if query.is_question {
            leave_room_for_others(&mut own, room);
        }
        offers.append(&mut own);
    }
    offers.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    offers
}

fn offers_of<T>(
    index: usize,
    Candidate { found, study, .. }: &Candidate<T>,
    chances: &[f32],
    room: u64,
) -> Vec<Offer> {
    let mut offers = Vec::new();
    for passages in study.layout.units(room / WHOLE_WITHIN) {
        let first = passages.start;
        if found.role == Role::Data && first > 0 && study.signals[first][Signal::Words] == 0.0 {
            continue;
        }
        let cost = study.layout.cost_of_lines(study.layout.lines_of(&passages));
        let chance = chances[passages.clone()].iter().sum();
        let mut worth = chance / (cost as f32 + weights::ATTENTION);
        if found.role == Role::Changelog {
            // The latest entries are at the top.
            worth /= (1 + first) as f32;
        }
        offers.push(Offer { candidate: index, passages, chance, cost, worth });
    }
    offers
}

/// Each of a file's offers is worth less for the room that its better ones take.
fn leave_room_for_others(offers: &mut [Offer], room: u64) {
    offers.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    let mut taken = 0;
    for offer in offers {
        offer.worth *= weights::appetite(taken as f32 / room.max(1) as f32);
        taken += offer.cost;
    }
}

/// Shares some of the chance of the likeliest functions among the passages of source that call them.
fn favour_callers<T: AsRef<str>>(candidates: &[Candidate<T>], chances: &mut [Vec<f32>]) {
    let sources = candidates.iter().enumerate().filter(|(_, it)| it.found.role == Role::Source);
    let mut functions = Vec::new();
    for (index, Candidate { text, study, .. }) in sources.clone() {
        for (passage, &chance) in chances[index].iter().enumerate() {
            let name = function_of(text.as_ref(), &study.layout, passage);
            functions.extend(name.map(|name| (name, chance)));
        }
    }
    functions.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut names = BTreeMap::<&str, f32>::new();
    for (name, chance) in functions.into_iter().take(MOST_FOLLOWED) {
        *names.entry(name).or_default() += chance;
    }
    for (name, chance) in names {
        let mut callers = Vec::new();
        for (index, Candidate { text, study, .. }) in sources.clone() {
            let passages = calling(name, text.as_ref(), &study.layout);
            callers.extend(passages.into_iter().map(|passage| (index, passage)));
        }
        for &(index, passage) in &callers {
            chances[index][passage] += weights::FOR_CALLERS * chance / callers.len() as f32;
        }
    }
}
