//! An outline is the lines that say what a text defines. It comes in slices, so that a long one can
//! be shown in part.

use crate::base::lines::{Lines, Runs};
use crate::code::definitions::{Definitions, Language};
use crate::rank::passages::segmentation::Layout;

/// Parsing runs at about 3 MB a second, so only this much is parsed for one prompt.
const MOST_PARSED: usize = 1 << 20;

/// Makes outlines: from the syntax tree while that is affordable, and then from the looks of lines.
pub struct Outliner {
    may_parse: usize,
}

impl Outliner {
    pub fn new() -> Self {
        Self { may_parse: MOST_PARSED }
    }

    fn parsed(&mut self, path: &str, text: &str) -> Option<Runs> {
        let language = Language::of(path, text)?;
        self.may_parse = self.may_parse.checked_sub(text.len())?;
        Some(Definitions::parse(language, text).ok()?.outline())
    }

    pub fn outline(&mut self, path: &str, text: &str, layout: &Layout) -> Runs {
        self.parsed(path, text).unwrap_or_else(|| layout.outline(text))
    }

    /// As much of the outline as `share` pays for. The rough one has no constants or summaries, so
    /// it gets further.
    pub fn top(&mut self, path: &str, text: &str, layout: &Layout, share: u64) -> Option<Runs> {
        let mut outline = layout.outline(text);
        if layout.cost(&outline) <= share / 2 {
            outline = self.parsed(path, text).unwrap_or(outline);
        }
        slices(&outline, layout, share).into_iter().next()
    }
}

/// An outline from the top, in slices that cost about `slice` each.
pub fn slices(outline: &Runs, layout: &Layout, slice: u64) -> Vec<Runs> {
    let mut slices = Vec::new();
    let mut lines: Vec<Lines> = Vec::new();
    let mut cost = 0;
    for run in outline.iter().flat_map(in_short_runs) {
        let added = layout.cost(&run.into());
        if cost + added > slice && !lines.is_empty() {
            slices.push(lines.drain(..).collect());
            cost = 0;
        }
        lines.push(run);
        cost += added;
    }
    if !lines.is_empty() {
        slices.push(lines.into_iter().collect());
    }
    slices
}

/// A thousand constants in a row make one run, which no slice could hold.
fn in_short_runs(run: Lines) -> impl Iterator<Item = Lines> {
    const LONGEST: u64 = 8;
    let firsts = (run.first..=run.last).step_by(LONGEST as usize);
    firsts.map(move |first| Lines { first, last: run.last.min(first + LONGEST - 1) })
}
