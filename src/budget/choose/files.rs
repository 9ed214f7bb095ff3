//! The files that the ranker works with, each once, and what is at hand of them.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::base::lines::Lines;
use crate::base::paths;
use crate::budget::Planner;
use crate::model::candidate::{Candidate, Origin, Why};
use crate::rank::AtHand;

pub struct Files<'a> {
    /// The candidate that stands for each file: the one that will show what is chosen of it.
    pub indices: Vec<usize>,
    /// From the project's root.
    pub paths: Vec<Cow<'a, str>>,
    /// How many of the first files the prompt's directories and globs hold, or all if it has none.
    pub searched_for_words: usize,
    pub at_hand: Vec<AtHand>,
    /// The file of each candidate that has one at hand.
    pub file_of: HashMap<usize, usize>,
}

impl<'a> Files<'a> {
    pub fn new(planner: Planner<'a>) -> Self {
        let candidates = planner.candidates;
        let (groups, mut indices) = group_by_file(planner);
        let has_sweep = planner.has_sweep();
        let is_for_words = |index: usize| !has_sweep || candidates[index].info.why == Why::Swept;
        indices.sort_by_key(|&index| !is_for_words(index));
        let searched_for_words =
            groups.len() + indices.partition_point(|&index| is_for_words(index));
        let owners = groups
            .iter()
            .filter_map(|all| all.iter().copied().max_by_key(|&index| claim(&candidates[index])));
        indices.splice(..0, owners);
        let paths =
            indices.iter().map(|&index| path_from_root(planner, &candidates[index])).collect();
        let (mut at_hand, mut file_of) = (Vec::new(), HashMap::new());
        for (file, all) in groups.iter().enumerate() {
            at_hand.push(at_hand_of(file, all.iter().map(|&index| &candidates[index])));
            file_of.extend(all.iter().map(|&index| (index, file)));
        }
        Self { indices, paths, searched_for_words, at_hand, file_of }
    }

    /// The file of the candidate at `index`, if that is at hand.
    pub fn of(&self, index: usize) -> Option<usize> {
        self.file_of.get(&index).copied()
    }
}

/// The candidates of each file that is at hand, which may be several, and then the one candidate of
/// each other file.
fn group_by_file(planner: Planner<'_>) -> (Vec<Vec<usize>>, Vec<usize>) {
    let candidates = planner.candidates;
    let path = |index: usize| candidates[index].path().map(|it| it.path().as_os_str());
    let with_text =
        Vec::from_iter(planner.loadable().filter(|&index| has_text(&candidates[index])));
    let mut groups = HashMap::<_, Vec<usize>>::new();
    for &index in with_text.iter().filter(|&&index| is_at_hand(&candidates[index])) {
        groups.entry(path(index)).or_default();
    }
    let mut others = Vec::new();
    for index in with_text {
        groups.get_mut(&path(index)).unwrap_or(&mut others).push(index);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_unstable_by_key(|group| {
        group.iter().copied().find(|&index| is_at_hand(&candidates[index]))
    });
    (groups, others)
}

fn is_at_hand(candidate: &Candidate) -> bool {
    matches!(candidate.info.why, Why::Named | Why::Followed)
        || matches!(candidate.origin, Ok(Origin::Part(..) | Origin::Outline(_)))
}

fn has_text(candidate: &Candidate) -> bool {
    matches!(
        candidate.origin,
        Ok(Origin::File(_)
            | Origin::Part(..)
            | Origin::Outline(_)
            | Origin::Followed(..)
            | Origin::Convertible(_, None))
    )
}

/// Which of a file's candidates shows the lines that are chosen of it: the highest.
fn claim(candidate: &Candidate) -> u8 {
    match (candidate.info.why, &candidate.origin) {
        (Why::Named, Ok(Origin::Part(..) | Origin::Outline(_))) => 0,
        (Why::Swept, Ok(Origin::Part(..) | Origin::Outline(_))) => 2,
        (Why::Searched | Why::Swept, _) => 1,
        (Why::Named, _) => 3,
        (Why::Followed | Why::Untracked, _) => 4,
    }
}

fn at_hand_of<'c>(file: usize, candidates: impl Iterator<Item = &'c Candidate>) -> AtHand {
    let mut at_hand = AtHand { file, ..AtHand::default() };
    for Candidate { info, origin } in candidates {
        match origin {
            Ok(Origin::Part(_, extents)) => {
                at_hand.named.extend(extents.iter().map(|extent| extent.lines))
            }
            Ok(Origin::File(_)) if info.why == Why::Named => at_hand.named.insert(Lines::ALL),
            Ok(Origin::Followed(_, followed)) => {
                at_hand.changed = followed.changed.clone();
                at_hand.mentioned = followed.mentioned.clone();
                at_hand.tests = followed.names.clone();
            }
            _ => {}
        }
    }
    at_hand
}

fn path_from_root<'a>(planner: Planner<'a>, candidate: &'a Candidate) -> Cow<'a, str> {
    match candidate.path().map(|file| paths::relative(planner.root, file.path())) {
        Some(Cow::Borrowed(bytes)) => String::from_utf8_lossy(bytes),
        Some(Cow::Owned(bytes)) => String::from_utf8_lossy(&bytes).into_owned().into(),
        None => candidate.info.label.as_str().into(),
    }
}
