//! The derived files of `--auto`: what is wanted of each, and how they share the room.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::files::Files;
use crate::base::label::Label;
use crate::base::lines::{Lines, Runs};
use crate::budget::fit::grants::Grants;
use crate::budget::ranks::{CandidateTexts, Rank};
use crate::budget::shown::ShownLines;
use crate::budget::{Plan, Planner, repeats};
use crate::load::{Body, Document};
use crate::model::candidate::Why;
use crate::model::note::LedgerNote;
use crate::model::outcome::{Outcome, Shows};
use crate::rank::auto::Selection;
use crate::rank::{Purpose, Reason};
use crate::render::Block;

const MAX_REASONS: usize = 5;
/// Where the followed places do not all fit, they first get this many lines on each side, and then
/// grow by this factor at a time.
const FIRST_REACH: u64 = 2;
const GROWTH: u64 = 3;
/// Before the places grow, the lines that names lead to get one part in this many of the room.
const LINKS_OF_ROOM: u64 = 3;
/// Requested files past this many times the budget could get no room, and are not opened.
const MAX_OPENED_BUDGETS: u64 = 20;

pub struct Derived<'a> {
    planner: Planner<'a>,
    texts: &'a CandidateTexts<'a>,
    selection: &'a Selection,
    /// By the index of the candidate.
    files: BTreeMap<usize, Wanted>,
    /// The documents of the followed files and of swept parts, which were asked for.
    requested: Vec<(usize, Document)>,
}

/// What is wanted of one file. Lines are counted in the text of its document.
#[derive(Default)]
struct Wanted {
    /// Its index among the ranker's files, unless the ranker has not seen its whole text.
    file: Option<usize>,
    /// What would go in without `--auto`, and the lines of it that something points at.
    requested: Runs,
    pointed: Runs,
    /// Whether nothing but its outline was asked for.
    is_outline: bool,
    /// What names and words lead to.
    found: Runs,
    because: Vec<Reason>,
    /// Where its first excerpt stands among all.
    first_excerpt: Option<usize>,
}

impl<'a> Derived<'a> {
    pub fn load(
        planner: Planner<'a>,
        plan: &mut Plan,
        files: &Files,
        texts: &'a CandidateTexts<'a>,
        selection: &'a Selection,
    ) -> Self {
        let mut derived =
            Self { planner, texts, selection, files: BTreeMap::new(), requested: Vec::new() };
        derived.load_requested(plan, files);
        derived.merge_by_file(plan);
        derived.add_found();
        derived
    }

    fn load_requested(&mut self, plan: &mut Plan, files: &Files) {
        let planner = self.planner;
        let budget = planner.renderer.unit.in_bytes(planner.budget);
        let mut bytes_left = budget.saturating_mul(MAX_OPENED_BUDGETS);
        for index in planner.loadable_if(|info| info.why != Why::Named) {
            if !matches!(plan.outcomes[index], Outcome::Dropped) || bytes_left == 0 {
                continue;
            }
            match planner.load(index) {
                Ok(document) => {
                    bytes_left = bytes_left.saturating_sub(document.text().len() as u64);
                    self.add_requested(index, files.file_of.get(&index).copied(), document);
                }
                Err(outcome) => plan.outcomes[index] = outcome,
            }
        }
    }

    fn add_found(&mut self) {
        for (at, excerpt) in self.selection.excerpts.iter().enumerate() {
            let index = self.texts.indices[excerpt.file];
            if self.planner.candidates[index].info.why == Why::Named {
                continue;
            }
            let unrequested = || Wanted { file: Some(excerpt.file), ..Wanted::default() };
            let wanted = self.files.entry(index).or_insert_with(unrequested);
            if wanted.file.is_some() {
                wanted.first_excerpt.get_or_insert(at);
                if at < self.selection.wanted {
                    wanted.found.extend(excerpt.lines.iter());
                }
            }
        }
    }

    fn add_requested(&mut self, index: usize, file: Option<usize>, mut document: Document) {
        let followed = repeats::places(&self.planner.candidates[index]);
        let mut wanted = Wanted {
            file,
            requested: all_lines(&document),
            pointed: document.pointed.clone(),
            is_outline: document.shows == Shows::Outline,
            ..Wanted::default()
        };
        if !document.lines.is_empty() || document.shows != Shows::Whole {
            let plain_file = file.filter(|_| !document.is_converted());
            if let Some(whole) = plain_file.and_then(|file| self.texts.document(file)) {
                wanted.requested = document.lines.clone();
                wanted.pointed = followed.map(|it| it.lines.clone()).unwrap_or_default();
                document.widen_to(whole);
            } else {
                wanted.file = None;
            }
        }
        if self.planner.candidates[index].info.why == Why::Followed {
            let is_changed = followed.is_some_and(|it| !it.changed.is_empty());
            wanted.because.push(Reason::Place { is_changed });
        }
        self.files.insert(index, wanted);
        self.requested.push((index, document));
    }

    /// Hands what several references ask of one file to the candidate that has the file's block.
    fn merge_by_file(&mut self, plan: &mut Plan) {
        for (index, document) in std::mem::take(&mut self.requested) {
            let Wanted { file, ref requested, is_outline, .. } = self.files[&index];
            let requested = requested.clone();
            let owner = file.map(|file| self.texts.indices[file]).filter(|&owner| owner != index);
            match owner.and_then(|owner| self.files.get_mut(&owner)) {
                Some(owner) if owner.file.is_some() => {
                    owner.requested.extend(requested.iter());
                    owner.is_outline &= is_outline;
                    self.files.remove(&index);
                    plan.outcomes[index] = Outcome::Unneeded;
                }
                _ => self.requested.push((index, document)),
            }
        }
    }

    /// About what all that is wanted would take, or more.
    pub fn size(&self) -> u64 {
        /// Most numbered lines are shorter than this, and so are most files' tags.
        const LINE_BYTES: u64 = 80;
        let is_filling = self.selection.excerpts.len() > self.selection.wanted;
        if is_filling {
            return self.planner.budget;
        }
        let mut lines = 0;
        for wanted in self.files.values() {
            lines += wanted.requested.line_count() + wanted.found.line_count() + 1;
        }
        lines * LINE_BYTES / self.planner.renderer.unit.in_bytes(1)
    }

    /// The indices of the candidates, the likeliest to be needed first.
    pub fn order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(self.files.iter());
        order.sort_by(|a, b| self.compare(a.1, b.1));
        order.into_iter().map(|(&index, _)| index).collect()
    }

    fn compare(&self, a: &Wanted, b: &Wanted) -> Ordering {
        let chance = |it: &Wanted| {
            it.file.and_then(|file| self.selection.chances.get(&file)).copied().unwrap_or(0.0)
        };
        chance(b).total_cmp(&chance(a)).then(a.first_excerpt.cmp(&b.first_excerpt))
    }

    pub fn admit(mut self, plan: &mut Plan, room: u64) {
        let (planner, shown) = (self.planner, ShownLines::of(self.planner, plan, |_| true));
        let mut grants = Grants::new(planner.renderer, room);
        let requested = Vec::from_iter(self.requested.iter().map(|(index, _)| *index));
        for (index, document) in std::mem::take(&mut self.requested) {
            grants.add(index, document);
        }
        for (&index, wanted) in self.files.iter_mut().filter(|(_, it)| it.file.is_some()) {
            wanted.requested = shown.remove_from(&planner.candidates[index], &wanted.requested);
            wanted.found = shown.remove_from(&planner.candidates[index], &wanted.found);
        }
        if !self.grant_requested(&mut grants, &requested, room) {
            self.grant_excerpts(&mut grants, plan, &shown, room / LINKS_OF_ROOM);
            let mut reach = FIRST_REACH;
            while reach < u64::from(u32::MAX) {
                reach *= GROWTH;
                self.grant_around_places(&mut grants, &requested, reach);
            }
        }
        self.grant_excerpts(&mut grants, plan, &shown, u64::MAX);
        let mut blocks = grants.trim_to_fit();
        let order = self.order();
        // The requested candidates were loaded in order.
        let others = order.iter().filter(|index| requested.binary_search(index).is_err());
        for &index in requested.iter().chain(others) {
            self.settle(plan, index, blocks.remove(&index), &grants);
        }
        self.record_ranks(plan, &order);
    }

    /// Grants all that was asked for if it fits, and otherwise a little around each place.
    fn grant_requested(&self, grants: &mut Grants, requested: &[usize], room: u64) -> bool {
        let size_of = |index: &usize| {
            grants
                .portion(*index)
                .map_or(0, |it| bytes_of(&it.document, &self.files[index].requested))
        };
        let fits =
            requested.iter().map(size_of).sum::<u64>() <= self.planner.renderer.unit.in_bytes(room);
        self.grant_around_places(grants, requested, FIRST_REACH);
        if fits {
            self.grant_around_places(grants, requested, u64::MAX);
        }
        fits
    }

    fn grant_around_places(&self, grants: &mut Grants, requested: &[usize], reach: u64) {
        for &index in requested {
            let Wanted { requested, pointed, is_outline, .. } = &self.files[&index];
            let purpose = if *is_outline { Purpose::Outline } else { Purpose::Content };
            // What has no place in it, such as a whole file, grows from its top.
            let places = if pointed.is_empty() || reach == u64::MAX {
                Runs::from_iter(requested.iter().map(|run| Lines::one(run.first)))
            } else {
                pointed.clone()
            };
            let widened = places.iter().map(|run| Lines {
                first: run.first.saturating_sub(reach).max(1),
                last: run.last.saturating_add(reach),
            });
            let beyond = requested.without(&widened.collect());
            for run in requested.without(&beyond).iter() {
                grants.grant(index, &run.into(), purpose);
            }
        }
    }

    /// Grants excerpts in order, until they have taken `share` of the room.
    fn grant_excerpts(
        &mut self,
        grants: &mut Grants,
        plan: &mut Plan,
        shown: &ShownLines,
        share: u64,
    ) {
        let floor = grants.left().saturating_sub(share);
        for excerpt in &self.selection.excerpts {
            let index = self.texts.indices[excerpt.file];
            let Some(wanted) = self.files.get_mut(&index).filter(|it| it.file.is_some()) else {
                continue;
            };
            let lines = shown.remove_from(&self.planner.candidates[index], &excerpt.lines);
            if !lines.without(&wanted.requested).is_empty()
                && wanted.because.len() < MAX_REASONS
                && !wanted.because.contains(&excerpt.reason)
            {
                wanted.because.push(excerpt.reason.clone());
            }
            if lines.is_empty() || grants.left() <= floor {
                continue;
            }
            if !grants.has(index) {
                match self.planner.load(index) {
                    Ok(document) => grants.add(index, document),
                    Err(outcome) => plan.outcomes[index] = outcome,
                }
            }
            grants.grant(index, &lines, excerpt.purpose);
        }
    }

    /// Gives a file its outcome, by how much of what was wanted of it is in its block.
    fn settle(&self, plan: &mut Plan, index: usize, block: Option<Block>, grants: &Grants) {
        let (wanted, portion) = (&self.files[&index], grants.portion(index));
        let lacks = |lines: &Runs| portion.map_or(!lines.is_empty(), |it| it.lacks_any_of(lines));
        let (lacks_requested, lacks_found) = (lacks(&wanted.requested), lacks(&wanted.found));
        if !lacks_requested {
            plan.optional.insert(index);
        }
        match block {
            Some(mut block) => {
                if !lacks_requested && !lacks_found {
                    mark_as_chosen(&mut block);
                }
                self.planner.admit_and_charge(plan, index, block);
            }
            None if !matches!(plan.outcomes[index], Outcome::Unneeded | Outcome::Dropped) => {}
            None if lacks_requested || lacks_found => plan.outcomes[index] = Outcome::Dropped,
            None => plan.outcomes[index] = Outcome::Unneeded,
        }
    }

    fn record_ranks(&self, plan: &mut Plan, order: &[usize]) {
        let sources = order
            .iter()
            .filter(|&&index| matches!(plan.outcomes[index], Outcome::Shown(_) | Outcome::Dropped));
        for (place, &index) in (1..).zip(sources) {
            let wanted = &self.files[&index];
            let ranked = self.selection.ranking.as_ref().zip(wanted.file);
            let words = ranked.map(|(ranking, file)| ranking.matched(file)).unwrap_or_default();
            let matched = words.into_iter().map(Label::new).collect();
            plan.ranks[index] =
                Some(Rank { place, matched, is_named: false, because: wanted.because.clone() });
        }
    }
}

/// Makes the ledger say that the lines of `block` were all that was wanted, not all that fitted.
fn mark_as_chosen(block: &mut Block) {
    for note in &mut block.shown.notes {
        if let LedgerNote::Shortened { shows, kept, total } = *note {
            *note = LedgerNote::Chosen { shows, kept, total };
        }
    }
}

fn all_lines(document: &Document) -> Runs {
    match &document.body {
        Body::Text(text) if text.index().line_count() > 0 => {
            Lines { first: 1, last: text.index().line_count() }.into()
        }
        _ => Runs::default(),
    }
}

/// About what `lines` of `document` take with their numbers.
fn bytes_of(document: &Document, lines: &Runs) -> u64 {
    const NUMBER_BYTES: u64 = 4;
    let Body::Text(text) = &document.body else { return 0 };
    lines.iter().map(|run| text.index().bytes(run).len() as u64 + run.count() * NUMBER_BYTES).sum()
}
