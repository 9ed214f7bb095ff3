//! Which lines of each file a plan shows already, so that no other block repeats them.

use std::collections::HashMap;
use std::path::Path;

use super::{Plan, Planner};
use crate::base::lines::{Lines, Runs};
use crate::model::candidate::{Candidate, Origin};
use crate::model::outcome::Shows;
use crate::render::Block;

#[derive(Default)]
pub struct ShownLines<'a>(HashMap<&'a Path, Runs>);

impl<'a> ShownLines<'a> {
    pub fn of(planner: Planner<'a>, plan: &Plan) -> Self {
        let mut shown = Self::default();
        for block in &plan.blocks {
            if let Some(index) = block.candidate {
                shown.add(&planner.candidates[index], block);
            }
        }
        shown
    }

    pub fn add(&mut self, candidate: &'a Candidate, block: &Block) {
        // The lines of a converted text are not those of its file, unless it is all there.
        let is_comparable = !matches!(
            candidate.origin,
            Ok(Origin::Convertible(_, Some(_)) | Origin::SavedPage(..))
        );
        if let Some(path) = candidate.path().filter(|_| is_comparable) {
            self.0.entry(path.path()).or_default().extend(lines_of(block).iter());
        }
    }

    /// The lines that are shown of the file of `candidate`.
    pub fn of_file(&self, candidate: &Candidate) -> Runs {
        candidate.path().and_then(|path| self.0.get(path.path())).cloned().unwrap_or_default()
    }

    pub fn has(&self, candidate: &Candidate, line: u64) -> bool {
        candidate
            .path()
            .and_then(|path| self.0.get(path.path()))
            .is_some_and(|it| it.contains(line))
    }

    /// Those of `lines` of the file of `candidate` that are not shown.
    pub fn remove_from(&self, candidate: &Candidate, lines: &Runs) -> Runs {
        lines.without(&self.of_file(candidate))
    }
}

/// The lines of its file that `block` shows.
pub fn lines_of(block: &Block) -> Runs {
    match block.shown.shows {
        Shows::Whole => Lines::ALL.into(),
        _ => block.lines.clone(),
    }
}
