//! An outline is the lines that say what a text defines. It comes in slices, so that a long one can
//! be shown in part.

use crate::base::lines::{Lines, Runs};
use crate::code::definitions::{Definitions, Language};
use crate::rank::passages::segmentation::Segmentation;

/// Parsing runs at about 3 MB a second, so only this much is parsed for one prompt.
const MAX_PARSED_BYTES: usize = 1 << 20;

/// Makes outlines: from the syntax tree while that is affordable, and then from the looks of lines.
pub struct Outliner {
    may_parse: usize,
}

impl Outliner {
    pub fn new() -> Self {
        Self { may_parse: MAX_PARSED_BYTES }
    }

    fn parsed(&mut self, path: &str, text: &str) -> Option<Runs> {
        let language = Language::of(path, text)?;
        self.may_parse = self.may_parse.checked_sub(text.len())?;
        Some(Definitions::parse(language, text).ok()?.outline())
    }

    pub fn outline(&mut self, path: &str, text: &str, segments: &Segmentation) -> Runs {
        self.parsed(path, text).unwrap_or_else(|| segments.outline(text))
    }

    /// As much of the outline as `share` pays for. The rough one has no constants or summaries, so
    /// it gets further.
    pub fn top(
        &mut self,
        path: &str,
        text: &str,
        segments: &Segmentation,
        share: u64,
    ) -> Option<Runs> {
        let mut outline = segments.outline(text);
        if segments.cost(&outline) <= share / 2 {
            outline = self.parsed(path, text).unwrap_or(outline);
        }
        slices(&outline, segments, share).into_iter().next()
    }
}

/// An outline from the top, in slices that cost about `slice` each.
pub fn slices(outline: &Runs, segments: &Segmentation, slice: u64) -> Vec<Runs> {
    let mut slices = Vec::new();
    let mut lines: Vec<Lines> = Vec::new();
    let mut cost = 0;
    for run in outline.iter().flat_map(in_short_runs) {
        let added = segments.cost(&run.into());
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
    const MAX_RUN_LINES: u64 = 8;
    let firsts = (run.first..=run.last).step_by(MAX_RUN_LINES as usize);
    firsts.map(move |first| Lines { first, last: run.last.min(first + MAX_RUN_LINES - 1) })
}
