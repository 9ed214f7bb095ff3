//! A followed block must not repeat what another block shows of its file. Only the plan can tell,
//! since that other block might be cut or dropped.

use super::shown::ShownLines;
use super::{Plan, Planner, shrink};
use crate::base::lines::Runs;
use crate::load::Document;
use crate::model::candidate::{Candidate, Origin};
use crate::model::outcome::{Outcome, Shows};
use crate::model::problem::Problem;
use crate::prompt::part::FollowedLines;
use crate::render::Block;

/// Takes out of the finished `plan` whatever its followed blocks repeat.
pub fn remove(planner: Planner<'_>, plan: &mut Plan) {
    let followed = planner.loadable_if(|info| info.is_followed());
    if followed.is_empty() {
        return;
    }
    let mut shown = ShownLines::default();
    for block in &plan.blocks {
        if let Some(candidate) = block.candidate.map(|index| &planner.candidates[index])
            && has_file_lines(candidate, block.shown.shows)
        {
            shown.add(candidate, block);
        }
    }
    for index in followed {
        let candidate = &planner.candidates[index];
        if plan.outcomes[index].is_omission() && is_repeat(candidate, &shown.of_file(candidate)) {
            plan.outcomes[index] = Outcome::Skipped(Problem::AlreadyShown);
        }
    }
    for block in std::mem::take(&mut plan.blocks) {
        let Some(index) =
            block.candidate.filter(|&index| places(&planner.candidates[index]).is_some())
        else {
            plan.blocks.push(block);
            continue;
        };
        match trimmed(planner, index, block, &shown.of_file(&planner.candidates[index])) {
            Ok(block) => planner.admit(plan, index, block),
            Err(outcome) => plan.outcomes[index] = outcome,
        }
    }
    plan.used = plan.blocks.iter().map(|block| planner.renderer.size(block)).sum();
}

/// `block`, which is followed, without the `shown` lines and no larger.
fn trimmed(
    planner: Planner<'_>,
    index: usize,
    block: Block,
    shown: &Runs,
) -> Result<Block, Outcome> {
    let overlaps = block.lines.without(shown) != block.lines;
    if !overlaps && !is_repeat(&planner.candidates[index], shown) {
        return Ok(block);
    }
    let document = load_beside(planner, index, shown)?;
    Ok(shrink::within(planner.renderer, &document, planner.renderer.size(&block)).unwrap_or(block))
}

/// Loads the candidate at `index`. If it is followed, the `shown` lines of its file are left out.
pub fn load_beside(planner: Planner<'_>, index: usize, shown: &Runs) -> Result<Document, Outcome> {
    let Candidate { info, origin } = &planner.candidates[index];
    let (Ok(Origin::Followed(path, places)), false) = (origin, shown.is_empty()) else {
        return planner.load(index);
    };
    let places = FollowedLines { shown: shown.clone(), ..*places.clone() };
    let origin = Ok(Origin::Followed(path.clone(), places.into()));
    let loaded = planner.loader.load(&Candidate { info: info.clone(), origin });
    loaded.map_err(|problem| Outcome::of(problem, info.tier()))
}

/// Whether `candidate` is followed, and only for places among the `shown` lines.
pub fn is_repeat(candidate: &Candidate, shown: &Runs) -> bool {
    places(candidate).is_some_and(|places| places.are_among(shown))
}

/// Whether the lines of a block of `candidate` are its file's own. Those of a converted text are
/// not, unless it is all there.
pub fn has_file_lines(candidate: &Candidate, shows: Shows) -> bool {
    match candidate.origin {
        Ok(Origin::File(_) | Origin::Part(..)) => shows != Shows::Outline,
        Ok(Origin::Convertible(_, None)) => shows == Shows::Whole,
        _ => false,
    }
}

pub fn places(candidate: &Candidate) -> Option<&FollowedLines> {
    if let Ok(Origin::Followed(_, places)) = &candidate.origin { Some(places) } else { None }
}
