//! The derived files: what is wanted of each, and the order in which the packer is offered it.

use std::collections::{BTreeMap, HashMap};

use super::Choice;
use super::packer::Packer;
use super::swept::Overview;
use crate::base::lines::{Lines, Runs};
use crate::budget::shown::ShownLines;
use crate::budget::{Plan, Planner, Rank, repeats};
use crate::load::{Body, Document};
use crate::model::candidate::{Candidate, Origin, Why};
use crate::model::outcome::{Outcome, Shows};
use crate::model::problem::Problem;
use crate::rank::shorten::is_given_up_first;
use crate::rank::{Goal, Purpose, Reason};

const MAX_REASONS: usize = 5;
/// Where the followed places do not all fit, they first get this many lines on each side, and then
/// grow by this factor at a time.
const FIRST_REACH: u64 = 2;
const GROWTH: u64 = 3;
/// Before the places grow, the ranker's offers get one part in this many of the room.
const OFFERS_OF_ROOM: u64 = 3;
/// Requested files past this many times the budget could get no room, and are not opened.
const MAX_OPENED_BUDGETS: u64 = 20;
/// With less room than this in bytes, a further file could show only a scrap, and is not opened.
const MIN_BLOCK_BYTES: u64 = 200;

pub struct Derived<'a> {
    planner: Planner<'a>,
    choice: &'a Choice<'a>,
    /// By the index of the candidate.
    files: BTreeMap<usize, Wanted>,
    /// The documents of the candidates that [`is_requested`].
    requested: BTreeMap<usize, Document>,
}

/// What is wanted of one file. Lines are counted in the text of its document.
#[derive(Default)]
struct Wanted {
    /// Its index among the ranker's files, unless the ranker has not seen its whole text.
    file: Option<usize>,
    /// What would go in without a choice, and the lines of it that something points at.
    requested: Runs,
    pointed: Runs,
    /// Whether nothing but its outline was asked for.
    is_outline: bool,
    /// Whether the file is new, so that a diff has every line of it, and nothing else points at it.
    is_all_in_diff: bool,
    /// What names and words lead to.
    found: Runs,
    because: Vec<Reason>,
}

/// Whether a derived candidate says itself what it wants: a followed place, or a sweep's `#name`.
pub fn is_requested(Candidate { info, origin }: &Candidate) -> bool {
    let is_whole = matches!(origin, Ok(Origin::File(_) | Origin::Convertible(_, None)));
    info.is_followed() || info.why == Why::Swept && !is_whole
}

impl<'a> Derived<'a> {
    pub fn load(planner: Planner<'a>, plan: &mut Plan, choice: &'a Choice<'a>) -> Self {
        let mut derived =
            Self { planner, choice, files: BTreeMap::new(), requested: BTreeMap::new() };
        derived.load_requested(plan);
        derived.merge_by_file(plan);
        for (at, offer) in choice.selection.offers.iter().enumerate() {
            let index = choice.files.indices[offer.file];
            if planner.candidates[index].info.why != Why::Named {
                let unrequested = || Wanted { file: Some(offer.file), ..Wanted::default() };
                let wanted = derived.files.entry(index).or_insert_with(unrequested);
                if wanted.file.is_some() && at < choice.selection.wanted {
                    wanted.found.extend(offer.lines.iter());
                }
            }
        }
        derived
    }

    fn load_requested(&mut self, plan: &mut Plan) {
        let Self { planner, choice, .. } = *self;
        let mut bytes_left =
            planner.renderer.unit.in_bytes(planner.budget).saturating_mul(MAX_OPENED_BUDGETS);
        let mut indices = planner.loadable_if(|info| info.why != Why::Named);
        indices.retain(|&index| {
            let is_wanted =
                choice.selection.wants_swept || is_requested(&planner.candidates[index]);
            is_wanted && matches!(plan.outcomes[index], Outcome::Dropped)
        });
        for index in self.best_first(indices) {
            match (bytes_left > 0).then(|| planner.load(index)) {
                Some(Ok(document)) => {
                    bytes_left = bytes_left.saturating_sub(document.text().len() as u64);
                    self.add_requested(index, document);
                }
                Some(Err(outcome)) => plan.outcomes[index] = outcome,
                None => break,
            }
        }
    }

    fn add_requested(&mut self, index: usize, mut document: Document) {
        let (candidate, file) = (&self.planner.candidates[index], self.choice.files.of(index));
        let followed = repeats::places(candidate);
        let mut wanted = Wanted {
            file,
            requested: all_lines(&document),
            pointed: document.pointed.clone(),
            is_outline: document.shows == Shows::Outline,
            ..Wanted::default()
        };
        if !document.lines.is_empty() || document.shows != Shows::Whole {
            let plain_file = file.filter(|_| !document.is_converted());
            if let Some(whole) = plain_file.and_then(|file| self.choice.texts.document(file)) {
                wanted.requested = document.lines.clone();
                wanted.pointed = followed.map(|it| it.lines.clone()).unwrap_or_default();
                document.widen_to(whole);
            } else {
                wanted.file = None;
            }
        }
        if let Some(places) = followed.filter(|it| !it.is_stale && it.mentioned.is_empty()) {
            let is_whole = !places.changed.is_empty()
                && all_lines(&document).without(&places.changed).is_empty();
            wanted.is_all_in_diff =
                is_whole && self.choice.goal == Goal::Auto && !document.is_converted();
        }
        if candidate.info.is_followed() {
            wanted.because.push(Reason::Place { is_changed: is_changed(candidate) });
        }
        self.files.insert(index, wanted);
        self.requested.insert(index, document);
    }

    /// Hands what several references ask of one file to the candidate that has the file's block.
    fn merge_by_file(&mut self, plan: &mut Plan) {
        for index in Vec::from_iter(self.requested.keys().copied()) {
            let Wanted { file, ref requested, is_outline, .. } = self.files[&index];
            let requested = requested.clone();
            let owner = file.map(|file| self.choice.files.indices[file]).filter(|&it| it != index);
            if let Some(owner) =
                owner.and_then(|it| self.files.get_mut(&it)).filter(|it| it.file.is_some())
            {
                owner.requested.extend(requested.iter());
                owner.is_outline &= is_outline;
                self.files.remove(&index);
                self.requested.remove(&index);
            }
        }
        for (&index, &file) in &self.choice.files.file_of {
            let is_left = self.planner.candidates[index].info.why == Why::Swept
                && !self.files.contains_key(&index);
            if is_left
                && self.files.contains_key(&self.choice.files.indices[file])
                && plan.outcomes[index].is_omission()
            {
                plan.outcomes[index] = Outcome::Skipped(Problem::AlreadyShown);
            }
        }
    }

    /// About what all that is wanted would take, or more.
    pub fn size(&self) -> u64 {
        /// Most numbered lines are shorter than this, and so are most files' tags.
        const LINE_BYTES: u64 = 80;
        let Choice { goal, selection, .. } = self.choice;
        if *goal == Goal::Fit || selection.offers.len() > selection.wanted {
            return self.planner.budget + 1;
        }
        let lines =
            self.files.values().map(|it| it.requested.line_count() + it.found.line_count() + 1);
        lines.sum::<u64>() * LINE_BYTES / self.planner.renderer.unit.in_bytes(1)
    }

    /// The candidates of the files that are wanted, the likeliest to be needed first.
    pub fn order(&self) -> Vec<usize> {
        self.best_first(self.files.keys().copied().collect())
    }

    fn best_first(&self, mut indices: Vec<usize>) -> Vec<usize> {
        let Choice { files, selection, .. } = self.choice;
        let places = HashMap::<usize, usize>::from_iter(
            selection.order.iter().map(|&it| files.indices[it]).zip(0..),
        );
        indices.sort_by_key(|index| places.get(index).copied().unwrap_or(usize::MAX));
        indices
    }

    /// Packs `room`, after the `overview`, and returns the ranked candidates in order. Where the
    /// diff has been shortened, the files whose hunks it gave up get no block either.
    pub fn admit(
        mut self,
        plan: &mut Plan,
        room: u64,
        overview: Option<Overview>,
        is_diff_short: bool,
    ) -> Vec<usize> {
        let (planner, shown) = (self.planner, ShownLines::of(self.planner, plan));
        let room = room - overview.as_ref().map_or(0, |it| planner.renderer.size(&it.block));
        let mut packer = Packer::new(planner.renderer, room);
        let is_bulk = |&index: &usize| {
            let candidate = &planner.candidates[index];
            is_changed(candidate)
                && is_given_up_first(candidate.info.label.as_str(), self.requested[&index].text())
        };
        let mut requested = self.best_first(self.requested.keys().copied().collect());
        if is_diff_short && !requested.iter().all(is_bulk) {
            requested.retain(|index| !is_bulk(index));
        }
        for &index in &requested {
            self.requested
                .remove(&index)
                .into_iter()
                .for_each(|document| packer.add(index, document));
        }
        for (&index, wanted) in self.files.iter_mut().filter(|(_, it)| it.file.is_some()) {
            wanted.requested = shown.remove_from(&planner.candidates[index], &wanted.requested);
            wanted.found = shown.remove_from(&planner.candidates[index], &wanted.found);
            if wanted.is_all_in_diff && !is_diff_short {
                wanted.requested = Runs::default();
            }
        }
        self.take_around_places(&mut packer, &requested, FIRST_REACH);
        let sizes =
            requested.iter().map(|&index| packer.size_of_new(index, &self.files[&index].requested));
        if sizes.sum::<u64>() > packer.left() {
            self.take_offers(&mut packer, plan, &shown, room / OFFERS_OF_ROOM);
            let reaches = std::iter::successors(Some(FIRST_REACH), |reach| Some(reach * GROWTH));
            for reach in reaches.take_while(|&reach| reach < u32::MAX.into()) {
                self.take_around_places(&mut packer, &requested, reach);
            }
        }
        self.take_around_places(&mut packer, &requested, u64::MAX);
        self.take_offers(&mut packer, plan, &shown, u64::MAX);
        self.settle(plan, packer, overview)
    }

    fn take_around_places(&self, packer: &mut Packer, requested: &[usize], reach: u64) {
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
                packer.take(index, &run.into(), purpose);
            }
        }
    }

    /// Packs the ranker's offers in order, until they have taken `share` of the room.
    fn take_offers(
        &mut self,
        packer: &mut Packer,
        plan: &mut Plan,
        shown: &ShownLines,
        share: u64,
    ) {
        let (planner, floor) = (self.planner, packer.left().saturating_sub(share));
        for offer in &self.choice.selection.offers {
            let index = self.choice.files.indices[offer.file];
            // What is still among the requested documents has been given up.
            let wanted =
                self.files.get_mut(&index).filter(|_| !self.requested.contains_key(&index));
            let Some(wanted) = wanted.filter(|it| it.file.is_some()) else { continue };
            let lines = shown.remove_from(&planner.candidates[index], &offer.lines);
            if wanted.because.len() < MAX_REASONS
                && !wanted.because.contains(&offer.reason)
                && (offer.reason == Reason::Picked || !lines.without(&wanted.requested).is_empty())
            {
                wanted.because.push(offer.reason.clone());
            }
            if lines.is_empty() || packer.left() <= floor {
                continue;
            }
            let has_room = planner.renderer.unit.in_bytes(packer.left()) >= MIN_BLOCK_BYTES;
            if !packer.has(index) && (has_room || offer.chance > 0.5) {
                match planner.load(index) {
                    Ok(document) => packer.add(index, document),
                    Err(outcome) => plan.outcomes[index] = outcome,
                }
            }
            let bridged = packer.bridged(index, &lines, offer.purpose);
            if !packer.take(
                index,
                &shown.remove_from(&planner.candidates[index], &bridged),
                offer.purpose,
            ) {
                packer.take(index, &lines, offer.purpose);
            }
        }
    }

    /// Gives each file its outcome, by how much of what was wanted of it is in its block, and its rank.
    fn settle(
        &self,
        plan: &mut Plan,
        mut packer: Packer,
        overview: Option<Overview>,
    ) -> Vec<usize> {
        let (planner, is_auto) = (self.planner, self.choice.goal.follows_names());
        let mut ranked = if is_auto { Vec::new() } else { self.choice.record_order(planner, plan) };
        let (mut blocks, order) = (packer.finish(), self.order());
        let followed =
            self.files.keys().filter(|&&index| planner.candidates[index].info.is_followed());
        let others = order.iter().filter(|&&index| !planner.candidates[index].info.is_followed());
        let start = plan.blocks.len();
        for &index in followed.clone().chain(others) {
            let (wanted, block) = (&self.files[&index], blocks.remove(&index));
            let [lacks_requested, lacks_found] =
                [&wanted.requested, &wanted.found].map(|it| packer.lacks(index, it));
            let is_complete = !lacks_requested
                && if is_auto { !lacks_found } else { is_requested(&planner.candidates[index]) };
            if is_auto && !lacks_requested {
                plan.optional.insert(index);
            }
            match block {
                Some(block) if is_complete => {
                    planner.admit_and_charge(plan, index, super::requested::as_chosen(block))
                }
                Some(block) => planner.admit_and_charge(plan, index, block),
                None if !matches!(plan.outcomes[index], Outcome::Unneeded | Outcome::Dropped) => {}
                None if !is_complete => plan.outcomes[index] = Outcome::Dropped,
                None if is_auto => plan.outcomes[index] = Outcome::Unneeded,
                None => plan.outcomes[index] = Outcome::Skipped(Problem::AlreadyShown),
            }
        }
        for &index in order.iter().filter(|_| is_auto) {
            if matches!(plan.outcomes[index], Outcome::Shown(_) | Outcome::Dropped) {
                ranked.push(index);
                let Wanted { file, because, .. } = &self.files[&index];
                plan.ranks[index] = Some(Rank {
                    because: because.clone(),
                    ..self.choice.rank(*file, ranked.len())
                });
            }
        }
        if let Some(overview) = overview {
            let places = followed.filter(|&&index| plan.outcomes[index].shown().is_some()).count();
            overview.admit(planner, plan, start + places);
        }
        ranked
    }
}

fn is_changed(candidate: &Candidate) -> bool {
    repeats::places(candidate).is_some_and(|places| !places.changed.is_empty())
}

fn all_lines(document: &Document) -> Runs {
    match &document.body {
        Body::Text(text) if text.index().line_count() > 0 => {
            Lines { first: 1, last: text.index().line_count() }.into()
        }
        _ => Runs::default(),
    }
}
