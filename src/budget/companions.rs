//! A companion is a followed candidate whose file is named as well. It adds only what the named
//! sources leave out, and where a cut would hide its places, the cut source makes room for it.

use std::collections::HashMap;

use super::{Planner, repeats};
use crate::base::lines::Runs;
use crate::model::candidate::Tier;
use crate::model::outcome::Shows;

/// The lines that the named sources show of each companion's file, by the companion's index.
pub struct Companions<'a> {
    planner: Planner<'a>,
    /// The index of the companion of each named source that has one.
    of_named: HashMap<usize, usize>,
    shown: HashMap<usize, Runs>,
}

impl<'a> Companions<'a> {
    /// As yet, the named sources show nothing.
    pub fn new(planner: Planner<'a>) -> Self {
        let path_of = |index: usize| planner.candidates[index].path().map(|path| path.path());
        let followed =
            planner.loadable().filter(|&it| repeats::places(&planner.candidates[it]).is_some());
        let by_path: HashMap<_, _> = followed.map(|index| (path_of(index), index)).collect();
        let named = planner.loadable_if(|info| info.tier() == Tier::Named).into_iter();
        let of_named: HashMap<_, _> =
            named.filter_map(|index| Some((index, *by_path.get(&path_of(index))?))).collect();
        let shown = of_named.values().map(|&companion| (companion, Runs::default())).collect();
        Self { planner, of_named, shown }
    }

    pub fn of(&self, named: usize) -> Option<usize> {
        self.of_named.get(&named).copied()
    }

    /// Records that the `named` source shows these `lines`.
    pub fn add(&mut self, named: usize, shows: Shows, lines: &Runs) {
        if let Some(shown) = self.of(named).and_then(|companion| self.shown.get_mut(&companion))
            && repeats::has_file_lines(&self.planner.candidates[named], shows)
        {
            lines.iter().for_each(|lines| shown.insert(lines));
        }
    }

    /// What is shown of the file of the candidate at `index`.
    pub fn shown(&self, index: usize) -> Runs {
        self.shown.get(&index).cloned().unwrap_or_default()
    }

    /// The companions whose places are all shown.
    pub fn repeats(&self) -> impl Iterator<Item = usize> {
        let is_repeat =
            |&it: &usize| repeats::is_repeat(&self.planner.candidates[it], &self.shown[&it]);
        self.shown.keys().copied().filter(is_repeat)
    }
}
