//! All that the followed texts say of one file, and the source that it comes to.

use std::collections::HashSet;

use super::finder::Target;
use crate::base::lines::{Lines, Runs};
use crate::formats::convert;
use crate::model::candidate::Origin;
use crate::prompt::part::{Context, FollowedLines};
use crate::tool_output::diff::FileDiff;

const MAX_MENTIONED_LINES: usize = 1000;

pub struct Pointed<'t> {
    pub target: Target,
    pub is_whole: bool,
    /// The lines that errors and hits point at, in order.
    pub mentioned: Vec<u64>,
    pub names: Vec<String>,
    pub diffs: Vec<FileDiff<'t>>,
    /// The lines that the diffs change, once they are located.
    pub changed: Runs,
    /// Whether the file is not the one that its diffs end in.
    pub is_stale: bool,
}

/// How much of a file the prompt names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Part,
    Whole,
}

impl Pointed<'_> {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            is_whole: false,
            mentioned: Vec::new(),
            names: Vec::new(),
            diffs: Vec::new(),
            changed: Runs::default(),
            is_stale: false,
        }
    }

    /// `None` if it has nothing to add.
    pub fn into_origin(self, named: Option<Named>, context: Context) -> Option<Origin> {
        let place = self.target.place.clone();
        // Only followed lines can leave out a named part, or carry a note.
        if self.is_whole && named.is_none() && !self.is_stale {
            return Some(match convert::is_notebook_name(place.path()) {
                true => Origin::Convertible(place, None),
                false => Origin::File(place),
            });
        }
        let lines: Runs = if self.is_whole && named != Some(Named::Whole) {
            Lines::ALL.into()
        } else {
            self.mentioned.iter().copied().map(Lines::one).chain(self.changed.iter()).collect()
        };
        if lines.is_empty() && self.names.is_empty() {
            return None;
        }
        let followed = FollowedLines {
            lines,
            mentioned: self.first_mentioned(),
            changed: self.changed,
            names: self.names,
            context,
            shown: Runs::default(),
            is_stale: self.is_stale,
        };
        Some(Origin::Followed(place, followed.into()))
    }

    fn first_mentioned(&self) -> Vec<u64> {
        let mut seen = HashSet::new();
        let distinct = self.mentioned.iter().copied().filter(|&line| seen.insert(line));
        distinct.take(MAX_MENTIONED_LINES).collect()
    }
}
