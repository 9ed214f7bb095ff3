//! The policy of `--fit` and `--auto`. The named sources come first, then the followed places, and
//! then the packer takes what [`rank::select`] offers. A derived file has one block for all of those.

mod derived;
mod files;
mod note;
mod packer;
mod portion;
mod requested;
mod swept;
mod texts;

use self::derived::Derived;
use self::files::Files;
use self::requested::Requested;
use self::texts::CandidateTexts;
use super::findings::{Findings, NameCount, Rank};
use super::shown::ShownLines;
use super::{Plan, Planner, repeats, shares};
use crate::access::filter::Quote;
use crate::base::label::Label;
use crate::model::candidate::{Kind, Tier, Why};
use crate::model::outcome::Outcome;
use crate::model::problem::Problem;
use crate::model::reason::Reason;
use crate::model::reference;
use crate::rank::{self, File, Goal, Missing, Query, Request, Selection};

/// The tour of `--auto` takes at most one part in this many of the budget.
const TOUR_OF_BUDGET: u64 = 3;
/// A listing takes at most one part in this many of the room that is left.
const LISTING_OF_ROOM: u64 = 16;
/// How many of the named sources are read to see whether the prompt is only about them.
const MAX_MATERIALS: usize = 32;

/// What the ranker has offered, and the files that its indices stand for.
struct Choice<'a> {
    goal: Goal,
    files: Files<'a>,
    texts: CandidateTexts<'a>,
    selection: Selection,
}

pub fn plan(planner: Planner<'_>, goal: Goal) -> Plan {
    let (mut plan, quarter) = (planner.empty_plan(), shares::derived_quarter(planner.budget));
    let named = Requested::load(planner, &mut plan);
    let for_derived = planner.budget.saturating_sub(named.size()).max(quarter);
    let choice = Choice::new(planner, &mut plan, goal, for_derived);
    if goal == Goal::Fit
        && let Some(whole) = swept::whole(planner, &mut plan, for_derived)
    {
        let (asked, order) = (named.size() + whole.size, choice.record_order(planner, &mut plan));
        let room = note::room_beside(planner, &plan, &order, asked);
        if whole.size <= room.saturating_sub(named.size()).max(quarter) {
            named.admit(planner, &mut plan, room.saturating_sub(whole.size), asked > room);
            whole.admit(planner, &mut plan);
            return finish(planner, plan, &choice, &order);
        }
    }

    let derived = Derived::load(planner, &mut plan, &choice);
    let (asked, order) = (named.size() + derived.size(), derived.order());
    let room = note::room_beside(planner, &plan, &order, asked);
    let for_named = room.saturating_sub(derived.size().min(quarter));
    let is_named_short = named.size() > for_named;
    named.admit(planner, &mut plan, for_named, true);
    let mut left = room - plan.used;
    if choice.selection.is_tour && !goal.fills() {
        left = left.min(planner.budget / TOUR_OF_BUDGET);
    }
    let listing = choice.has_listing().then(|| choice.listed(planner));
    let listing =
        listing.and_then(|listed| swept::listing(planner, listed, left / LISTING_OF_ROOM));
    let order = derived.admit(&mut plan, left, listing, is_named_short);
    finish(planner, plan, &choice, &order)
}

/// The swept candidates from the best down, for a policy that takes files only whole.
pub fn order_by_rank(planner: Planner<'_>, plan: &mut Plan) -> Vec<usize> {
    Choice::new(planner, plan, Goal::Fit, 0).record_order(planner, plan)
}

fn finish(planner: Planner<'_>, mut plan: Plan, choice: &Choice, order: &[usize]) -> Plan {
    note::add(planner, &mut plan, order);
    if choice.goal == Goal::Fit {
        plan.has_spare_room = plan.used < planner.budget / 2;
        repeats::remove(planner, &mut plan);
    } else {
        plan.findings = Some(choice.findings(planner, &plan));
    }
    plan
}

impl<'a> Choice<'a> {
    /// Asks the ranker what is worth about `room`, and gives `plan` the outcomes that this settles.
    fn new(planner: Planner<'a>, plan: &mut Plan, goal: Goal, room: u64) -> Self {
        let files = Files::new(planner);
        let texts = CandidateTexts::new(planner, files.indices.clone());
        let mut choice = Self { goal, files, texts, selection: Selection::default() };
        if goal.follows_names()
            || planner.loadable().any(|it| planner.candidates[it].info.tier() == Tier::Derived)
        {
            choice.selection = choice.select(planner, room);
        }
        plan.ranks = vec![None; plan.outcomes.len()];
        choice.record_outcomes(planner, plan);
        choice
    }

    fn select(&self, planner: Planner<'_>, room: u64) -> Selection {
        let named = planner.loadable_if(|info| {
            let is_read = self.goal.follows_names() || info.kind.is_tool_output();
            info.why == Why::Named && info.kind != Kind::Directory && is_read
        });
        let material = Vec::from_iter(
            named.into_iter().take(MAX_MATERIALS).filter_map(|it| planner.load(it).ok()),
        );
        let texts = Vec::from_iter(material.iter().map(|it| Quote::stub_notes(it.text())));
        let text_of =
            |kind| material.iter().position(|it| it.kind == kind).map_or("", |at| &texts[at]);
        let marks = self.files.indices.iter().map(|&index| planner.candidates[index].info.mark);
        let files = Vec::from_iter(
            self.files.paths.iter().zip(marks).map(|(path, marked)| File { path, marked }),
        );
        let room = planner.renderer.unit.in_bytes(room);
        rank::select(&Request {
            written: &Quote::stub_notes(planner.prompt),
            prompt: &question(planner),
            piped: text_of(Kind::Stdin),
            diff: text_of(Kind::Diff),
            material: &Vec::from_iter(texts.iter().map(AsRef::as_ref)),
            at_hand: &self.files.at_hand,
            missing: missing(planner),
            has_sweep: planner.has_sweep(),
            files: &files,
            searched_for_words: self.files.searched_for_words,
            texts: &self.texts,
            room,
            tour_room: if self.goal.fills() { room } else { room / TOUR_OF_BUDGET },
            goal: self.goal,
            reranker: planner.reranker,
        })
    }

    /// Under `--auto` a file is no source until it is wanted, and one that could not be searched is
    /// only skipped, since nobody asked for it. A binary has no words.
    fn record_outcomes(&self, planner: Planner<'_>, plan: &mut Plan) {
        let is_searched =
            |index: usize| matches!(planner.candidates[index].info.why, Why::Swept | Why::Searched);
        for (index, candidate) in planner.candidates.iter().enumerate() {
            let is_wanted = self.selection.wants_swept && candidate.info.why == Why::Swept;
            match &candidate.origin {
                _ if !is_searched(index) || self.goal == Goal::Fit => {}
                Err(problem) => plan.outcomes[index] = Outcome::Skipped(problem.clone()),
                Ok(_) if is_wanted || derived::is_requested(candidate) => {}
                Ok(_) => plan.outcomes[index] = Outcome::Unneeded,
            }
        }
        for (file, &index) in
            self.files.indices.iter().enumerate().filter(|(_, index)| is_searched(**index))
        {
            let Some(problem) = self.texts.problem(file).cloned() else { continue };
            if self.goal == Goal::Fit {
                // Such a file is ranked by its path.
                if !matches!(problem, Problem::TooLargeToSearch) {
                    plan.outcomes[index] = Outcome::of(problem, Tier::Derived);
                }
            } else if planner.candidates[index].info.why == Why::Swept
                || problem.reason() != Reason::Binary
            {
                plan.outcomes[index] = Outcome::Skipped(problem);
            }
        }
    }

    /// Ranks the swept candidates that may still go in, and returns their indices in that order.
    fn record_order(&self, planner: Planner<'_>, plan: &mut Plan) -> Vec<usize> {
        let mut order = Vec::new();
        for &file in &self.selection.order {
            let index = self.files.indices[file];
            if planner.candidates[index].info.why == Why::Swept
                && matches!(plan.outcomes[index], Outcome::Dropped)
            {
                order.push(index);
                plan.ranks[index] = Some(self.rank(Some(file), order.len()));
            }
        }
        order
    }

    fn rank(&self, file: Option<usize>, place: usize) -> Rank {
        let words = file.and_then(|file| self.selection.matched.get(&file)).into_iter().flatten();
        let matched = words.map(|word| Label::new(word)).collect();
        Rank { place: place as u32, matched, is_named: false, because: Vec::new() }
    }

    fn has_listing(&self) -> bool {
        self.goal == Goal::Fit || self.selection.is_tour
    }

    fn listed(&self, planner: Planner<'_>) -> Vec<usize> {
        let searched = self.files.indices[..self.files.searched_for_words].iter().copied();
        let is_listed = |&index: &usize| {
            self.goal != Goal::Fit || planner.candidates[index].info.why == Why::Swept
        };
        searched.filter(is_listed).collect()
    }

    fn findings(&self, planner: Planner<'_>, plan: &Plan) -> Findings {
        let (shown, indices) = (ShownLines::of(planner, plan), &self.files.indices);
        let names = self.selection.uses.iter().map(|(name, lines)| {
            let is_shown = |(file, line): &&(usize, u64)| {
                shown.has(&planner.candidates[indices[*file]], *line)
            };
            NameCount {
                name: Label::new(name),
                uses: lines.len(),
                shown: lines.iter().filter(is_shown).count(),
            }
        });
        Findings {
            searched: indices.len(),
            names: names.collect(),
            unmatched: self.selection.unmatched.iter().map(|word| Label::new(word)).collect(),
            name_with_more_uses: self.selection.name_with_more_uses.as_deref().map(Label::new),
            lacks_diff: self.selection.lacks_diff,
        }
    }
}

/// The prompt less its references, which say where to look and not what for. A definition's name
/// stays, and so does a mention such as `@Override`.
fn question(Planner { prompt, candidates, references, .. }: Planner<'_>) -> String {
    let mentions = candidates.iter().filter(|it| matches!(it.origin, Err(Problem::Mention)));
    let mentions = Vec::from_iter(
        mentions.filter_map(|it| Some(it.info.reference?.get(references).span.start)),
    );
    let others = references.iter().filter(|it| mentions.binary_search(&it.span.start).is_err());
    reference::replaced(&Quote::stub_notes(prompt), others, |target| {
        target.split_once('#').map_or("", |(_, name)| name)
    })
}

/// What a named source of this `kind` is shortened by: the prompt, and the piped material. The words
/// of piped material would match every line of that material itself.
fn query(planner: Planner<'_>, kind: Kind) -> Query {
    let outputs = planner
        .candidates
        .iter()
        .take_while(|it| it.info.kind.is_tool_output() && !kind.is_tool_output());
    let outputs = Vec::from_iter(outputs.filter_map(|it| planner.loader.load(it).ok()));
    Query::new(
        &question(planner),
        &Vec::from_iter(outputs.iter().map(|it| Quote::stub_notes(it.text()))).join("\n"),
    )
}

fn missing(planner: Planner<'_>) -> Option<Missing> {
    let mut named = planner.candidates.iter().filter(|it| it.info.why == Why::Named);
    named.find_map(|candidate| match candidate.origin.as_ref().err()? {
        Problem::EmptyPipe { .. } => Some(Missing::Piped),
        problem if problem.is_harmless() => None,
        _ => Some(Missing::Reference),
    })
}
