//! The policy of `--auto`. The named sources come first, then the followed places, and then what
//! [`rank::auto`] finds that the prompt needs. A derived file has one block for all of those.

mod derived;
mod files;

use self::derived::Derived;
use self::files::Files;
use super::fit::requested::Requested;
use super::fit::{self, swept};
use super::ranks::{self, CandidateTexts};
use super::{Plan, Planner, shares};
use crate::access::filter::Quote;
use crate::base::label::Label;
use crate::model::candidate::{Kind, Origin, Why};
use crate::model::outcome::Outcome;
use crate::model::problem::Problem;
use crate::model::reason::Reason;
use crate::rank::auto::{Missing, Request, Selection};
use crate::rank::{self, File};

/// The tour takes at most one part in this many of the budget.
const TOUR_OF_BUDGET: u64 = 3;
/// Its listing takes at most one part in this many of the tour.
const LISTING_OF_TOUR: u64 = 10;
/// How many of the named sources are read to see whether the prompt is only about them.
const MAX_MATERIALS: usize = 32;

pub fn plan(planner: Planner<'_>, fills: bool) -> Plan {
    let mut plan = planner.empty_plan();
    for index in planner.loadable_if(|info| matches!(info.why, Why::Swept | Why::Searched)) {
        plan.outcomes[index] = Outcome::Unneeded;
    }
    let named =
        Requested::load(planner, &mut plan, planner.loadable_if(|info| info.why == Why::Named), 0);
    let files = Files::new(planner);
    let texts = CandidateTexts::new(planner, files.indices.clone());
    let for_derived =
        planner.budget.saturating_sub(named.size()).max(shares::derived_quarter(planner.budget));
    let selection = select(planner, &files, &texts, for_derived, fills);
    if selection.wants_swept {
        for index in planner.loadable_if(|info| info.why == Why::Swept) {
            plan.outcomes[index] = Outcome::Dropped;
        }
    }
    record_problems(planner, &mut plan, &texts);
    plan.name_with_more_callers = selection.name_with_more_callers.as_deref().map(Label::new);
    plan.searched = Some(files.indices.len());
    plan.ranks = vec![None; plan.outcomes.len()];

    let derived = Derived::load(planner, &mut plan, &files, &texts, &selection);
    let order = derived.order();
    let room = fit::room_beside_note(planner, &plan, &order, named.size() + derived.size());
    let kept = derived.size().min(shares::derived_quarter(planner.budget));
    let is_short = named.size() + derived.size() > room;
    let query = ranks::query(planner, true);
    named.admit(planner, &mut plan, &query, room.saturating_sub(kept), is_short);
    let mut left = room - plan.used;
    if selection.is_tour {
        left = if fills { left } else { left.min(planner.budget / TOUR_OF_BUDGET) };
        let listed = files.indices[..files.searched_for_words].to_vec();
        left -= swept::add_listing(planner, &mut plan, &listed, left / LISTING_OF_TOUR);
    }
    derived.admit(&mut plan, left);
    fit::add_note(planner, &mut plan, &order);
    plan
}

fn select(
    planner: Planner<'_>,
    files: &Files,
    texts: &CandidateTexts,
    room: u64,
    fills: bool,
) -> Selection {
    let named = planner.loadable_if(|info| info.why == Why::Named && info.kind != Kind::Directory);
    let material = Vec::from_iter(
        named.into_iter().take(MAX_MATERIALS).filter_map(|index| planner.load(index).ok()),
    );
    let stubbed = Vec::from_iter(material.iter().map(|it| Quote::stub_notes(it.text())));
    let marks = files.indices.iter().map(|&index| planner.candidates[index].info.mark);
    let ranked =
        Vec::from_iter(files.paths.iter().zip(marks).map(|(path, marked)| File { path, marked }));
    let room = planner.renderer.unit.in_bytes(room);
    rank::auto::select(&Request {
        prompt: &ranks::question(planner),
        piped: &ranks::tool_output(&material),
        material: stubbed.iter().map(AsRef::as_ref).collect(),
        at_hand: &files.at_hand,
        missing: missing(planner),
        has_sweep: planner.has_sweep(),
        files: &ranked,
        searched_for_words: files.searched_for_words,
        texts,
        room,
        tour_room: if fills { room } else { room / TOUR_OF_BUDGET },
        fills,
    })
}

fn missing(planner: Planner<'_>) -> Option<Missing> {
    let mut named = planner.candidates.iter().filter(|it| it.info.why == Why::Named);
    named.find_map(|candidate| match candidate.origin.as_ref().err()? {
        Problem::EmptyPipe { .. } => Some(Missing::Piped),
        problem if problem.is_harmless() => None,
        _ => Some(Missing::Reference),
    })
}

/// A file that could not be searched is skipped, since nobody asked for it. A binary has no words.
fn record_problems(planner: Planner<'_>, plan: &mut Plan, texts: &CandidateTexts) {
    for (file, &index) in texts.indices.iter().enumerate() {
        let is_swept = planner.candidates[index].info.why == Why::Swept;
        if let (Some(problem), Outcome::Unneeded) = (texts.problem(file), &plan.outcomes[index])
            && (is_swept || problem.reason() != Reason::Binary)
        {
            plan.outcomes[index] = Outcome::Skipped(problem.clone());
        }
    }
    for (index, candidate) in planner.candidates.iter().enumerate() {
        match &candidate.origin {
            Err(problem) if matches!(candidate.info.why, Why::Searched | Why::Swept) => {
                plan.outcomes[index] = Outcome::Skipped(problem.clone())
            }
            // `@src/#name` and `@src/#*` say themselves what they want.
            Ok(Origin::Part(..) | Origin::Outline(_)) if candidate.info.why == Why::Swept => {
                plan.outcomes[index] = Outcome::Dropped
            }
            _ => {}
        }
    }
}
