//! From a request to its offers: the road of the module's doc, and the three ways off it.

use std::collections::{BTreeMap, HashSet};

use super::evidence::Evidence;
use super::links::{Links, Uses};
use super::offer::{Offer, Purpose, Reason};
use super::passages::outline::Outliner;
use super::query::task::{self, TextTask};
use super::removed::{self, Removed};
use super::rerank::{self, Reply};
use super::search::Search;
use super::seeds::{self, AtHand, MAX_SUBJECTS, Seed};
use super::{passages, tour};
use crate::base::lines::Lines;
use crate::base::words::split;
use crate::code::names::{Meaning, Project, SubjectKind, Texts};
use crate::code::role::{File, Role};

/// Unless the room is to be filled, passages are sized and scored for at most this much of it, so
/// that a larger budget adds nothing.
const MAX_ROOM: u64 = 200_000;
/// Names are looked for near this many of the files that match the words best.
const BEST_FILES: usize = 3;
/// A request for a rewrite with more telling words than this also says where, and gets a search.
const MAX_WORDS_OF_REWRITE: usize = 3;
/// The mass of a rare name that nothing defines, beside that of a changed definition.
const RARE_MASS: f32 = 0.4;
/// To fill the room, this many of the best files get an outline if they have earned no excerpt.
const OUTLINED: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Fill the room, by words alone.
    Fit,
    /// Follow names too, and stop at what is needed.
    Auto,
    /// Follow names too, and then fill the room.
    AutoFit,
}

impl Goal {
    pub fn follows_names(self) -> bool {
        self != Self::Fit
    }

    pub fn fills(self) -> bool {
        self != Self::Auto
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The prompt as it was written, and less its references.
    pub written: &'a str,
    pub prompt: &'a str,
    pub piped: &'a str,
    /// The text of `--diff`.
    pub diff: &'a str,
    /// The texts of the named sources and the piped material.
    pub material: &'a [&'a str],
    pub at_hand: &'a [AtHand],
    pub missing: Option<Missing>,
    /// Whether the prompt has a directory or a glob.
    pub has_sweep: bool,
    pub files: &'a [File<'a>],
    /// Words are looked for in this many of the first files. Names may lead to any.
    pub searched_for_words: usize,
    pub texts: &'a dyn Texts,
    /// About how many characters may be shown, and how many of them by a tour.
    pub room: u64,
    pub tour_room: u64,
    pub goal: Goal,
    pub reranker: Option<&'a dyn rerank::Reranker>,
}

/// Something that the prompt may be about, and that gave no text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Missing {
    Reference,
    /// A pipe is also empty when a script merely has nothing to send.
    Piped,
}

#[derive(Default)]
pub struct Selection {
    /// The most valuable first. Those past the first `wanted` only fill the room.
    pub offers: Vec<Offer>,
    pub wanted: usize,
    /// The indices of the files, the likeliest to be needed first. To fill the room, it has them all.
    pub order: Vec<usize>,
    /// The words of the prompt that did most for each file.
    pub matched: BTreeMap<usize, Vec<String>>,
    /// The telling words of a short prompt that no file holds.
    pub unmatched: Vec<String>,
    pub uses: Uses,
    /// A name of which many uses are offered, but not all.
    pub name_with_more_uses: Option<String>,
    pub is_tour: bool,
    /// Whether the prompt speaks of changes, and has none with it.
    pub lacks_diff: bool,
    /// Whether the files of the prompt's directories and globs are wanted whole.
    pub wants_swept: bool,
}

impl<'a> Request<'a> {
    /// A prompt that names nothing, about all of `files`.
    #[cfg(any(test, feature = "internals"))]
    pub fn new(
        prompt: &'a str,
        files: &'a [File<'a>],
        texts: &'a dyn Texts,
        goal: Goal,
        room: u64,
    ) -> Self {
        let (piped, diff, material, at_hand, missing, reranker) = Default::default();
        let (has_sweep, searched_for_words, tour_room) = (false, files.len(), room);
        Self {
            written: prompt,
            prompt,
            piped,
            diff,
            material,
            at_hand,
            missing,
            has_sweep,
            files,
            searched_for_words,
            texts,
            room,
            tour_room,
            goal,
            reranker,
        }
    }

    pub(super) fn searched(&self) -> &[File<'_>] {
        &self.files[..self.searched_for_words]
    }

    pub(super) fn passage_room(&self) -> u64 {
        if self.goal.fills() { self.room } else { self.room.min(MAX_ROOM) }
    }
}

pub fn select(request: &Request) -> Selection {
    let Request { prompt, material, at_hand, .. } = *request;
    let lacks_diff = material.is_empty() && at_hand.is_empty() && task::is_about_changes(prompt);
    Selection { lacks_diff, ..choose(request) }
}

fn choose(request: &Request) -> Selection {
    let Request { prompt, piped, diff, at_hand, files, texts, goal, .. } = *request;
    let mut project = Project::new(files, texts);
    let (mut frames, mut removed) = (Vec::new(), Vec::new());
    if goal.follows_names() {
        (frames, removed) =
            (seeds::frames(&project, at_hand), removed::find(&[prompt, piped, diff], files));
    }
    let evidence = Evidence::new(request, &project, &frames);
    let has_change = !removed.is_empty() || at_hand.iter().any(|it| !it.changed.is_empty());
    if !has_change
        && !evidence.has_run
        && let Some(selection) = without_search(request, &evidence)
    {
        return selection;
    }

    let mut search = Search::new(request, &evidence, &project, &Reply::default());
    // Resolving names costs more than all the rest, and a long report says enough in its own words.
    let resolves =
        goal.follows_names() && (search.query.is_short || has_change || !at_hand.is_empty());
    let mut written = Vec::new();
    if resolves {
        project.narrow_to(&files_to_start_from(at_hand, &removed, &search));
        written = seeds::written(&project, &evidence.names);
    }
    let resolver = Some(&project).filter(|_| resolves);
    search.follow(resolver, &frames);
    let mut links = Links::new(&project);
    if resolves {
        add_links(&mut links, &project, request, &evidence, &frames, &removed, &written);
    }
    let linked = links.take_offers();
    let reply =
        request.reranker.and_then(|reranker| rerank::ask(reranker, request, &search, &linked));
    if let Some(reply) = &reply {
        search = Search::new(request, &evidence, &project, reply);
        search.follow(resolver, &frames);
    }
    // The links answer "who calls total?" in full, but not "how are cookies used?".
    let is_about_name =
        !(written.is_empty() && search.query.code_names.is_empty() && at_hand.is_empty());
    let is_answered = evidence.wants_only_uses && is_about_name && !linked.is_empty();
    if is_answered && goal == Goal::Auto && reply.is_none() && !evidence.has_run {
        search.scored.clear();
    }
    if goal == Goal::Fit && search.ranking.matches.is_empty() {
        return tour_of(request);
    }
    let selection = finish(request, &evidence, &mut search, linked, &reply.unwrap_or_default());
    Selection { uses: links.uses, name_with_more_uses: links.name_with_more_uses, ..selection }
}

/// What a prompt gets if it is only about its input, or about the project as a whole.
fn without_search(request: &Request, evidence: &Evidence) -> Option<Selection> {
    let Request { prompt, goal, texts, .. } = *request;
    let query = evidence.query("");
    let has_input =
        goal.follows_names() && !(request.material.is_empty() && request.at_hand.is_empty());
    let task = task::text_task(prompt).filter(|_| goal.follows_names());
    if request.has_sweep
        && task == Some(TextTask::Rewrite)
        && query.subjects().count() <= MAX_WORDS_OF_REWRITE
    {
        return Some(Selection { wants_swept: true, ..Selection::default() });
    } else if has_input {
        return (task.is_some() && !goal.fills()).then(Selection::default);
    }
    let name = || tour::project_name(request.searched(), texts).unwrap_or_default();
    if query.is_telling() && !query.subjects_beyond([name().as_str()]).is_empty() {
        return None;
    }
    let is_about_missing = match request.missing.filter(|_| goal.follows_names()) {
        Some(Missing::Reference) => !request.has_sweep,
        Some(Missing::Piped) => task::is_about_input(prompt),
        None => false,
    };
    Some(if is_about_missing { Selection::default() } else { tour_of(request) })
}

fn tour_of(request: &Request) -> Selection {
    let order = tour::order(request.searched(), request.texts);
    let offers = tour::offers(&order, request.searched(), request.texts, request.tour_room);
    Selection { offers, order, is_tour: true, ..Selection::default() }
}

fn files_to_start_from(at_hand: &[AtHand], removed: &[Removed], search: &Search) -> Vec<usize> {
    let mut files = Vec::from_iter(at_hand.iter().map(|it| it.file));
    files.extend(removed.iter().map(|it| it.file));
    let code =
        search.ranking.matches.iter().filter(|it| matches!(it.role, Role::Source | Role::Test));
    files.extend(code.take(BEST_FILES).map(|it| it.file));
    files
}

/// Links what the code at hand uses, and what uses it.
fn add_links(
    links: &mut Links,
    project: &Project,
    request: &Request,
    evidence: &Evidence,
    frames: &[Seed],
    removed: &[Removed],
    written: &[Meaning],
) {
    let changed = seeds::first_lines(request.at_hand, |it| &it.changed);
    let named = seeds::first_lines(request.at_hand, |it| &it.named);
    // What a failure at run time leads to is among the passages.
    let focused = frames
        .iter()
        .filter(|_| !evidence.has_run)
        .filter_map(|it| Some((it.file, Lines::one(it.focus?))));
    links.add_definitions_used(&[&changed[..], &named, &Vec::from_iter(focused)].concat());
    links.add_definitions(written);

    let mut asked = seeds::subjects_on(project, &named);
    if evidence.wants_every_use {
        seeds::ask_about_whole_files(project, request.at_hand, &mut asked);
    }
    for subject in seeds::subjects_named(project, &evidence.names, written) {
        // A single word that nothing defines may be prose, and is left to the search for words.
        let is_name = subject.kind == SubjectKind::Defined || split(&subject.name).len() > 1;
        let is_wanted = is_name || evidence.wants_every_use;
        if is_wanted && !asked.iter().any(|it| it.name == subject.name && it.file == subject.file) {
            asked.push(subject);
        }
    }
    let taken_away = removed.iter().flat_map(|it| it.subjects(project));
    let (mut rare, mut listed): (Vec<_>, Vec<_>) =
        taken_away.partition(|it| it.kind == SubjectKind::Rare);
    if evidence.wants_every_use {
        listed.append(&mut asked);
    }
    links.add_every_use(&listed);

    // A change may break any caller, while the more is asked about, the less each name matters.
    let (share, mut seen) = (evidence.context.brevity / asked.len() as f32, HashSet::new());
    let mut subjects =
        Vec::from_iter(seeds::subjects_on(project, &changed).into_iter().map(|it| (it, 1.0)));
    subjects.extend(asked.into_iter().map(|it| (it, share)));
    rare.extend(changed.iter().flat_map(|&(file, lines)| project.rare_subjects(file, lines)));
    let rare = rare.into_iter().filter(|it| seen.insert(it.name.clone())).take(MAX_SUBJECTS);
    subjects.extend(rare.map(|it| (it, RARE_MASS)));
    links.add_users(subjects);
}

/// Puts the passages and the `linked` lines in order, and says where to stop.
fn finish(
    request: &Request,
    evidence: &Evidence,
    search: &mut Search,
    linked: Vec<Offer>,
    reply: &Reply,
) -> Selection {
    let order = order_of_files(request, search, &linked, reply);
    if request.goal.follows_names() {
        search
            .scored
            .iter_mut()
            .for_each(|file| file.rule_out_unrelated(search.context.is_failure));
    }
    let mut offers = linked;
    offers.extend(
        search.scored.iter().flat_map(|file| passages::offers(file, request.passage_room())),
    );
    offers.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
    let least = search.context.least_worth();
    let wanted = offers.partition_point(|offer| offer.worth() >= least);
    if request.goal.fills() {
        fill(request, search, &mut offers, wanted);
    } else {
        offers.truncate(wanted);
    }
    let mut selection = Selection { offers, wanted, order, ..Selection::default() };
    for found in &search.ranking.matches {
        let words = search.ranking.matched(&search.query, found.file);
        selection.matched.insert(found.file, words.into_iter().map(str::to_owned).collect());
    }
    let is_plain =
        search.query.is_short && evidence.is_worth_a_search && !evidence.context.is_failure;
    if request.goal.follows_names() && is_plain {
        selection.unmatched = search.ranking.unmatched(&search.query, request.files, request.texts);
    }
    selection
}

/// A file's chance is that of its passages together, and of its best link. What a reranker picked
/// comes first.
fn order_of_files(
    request: &Request,
    search: &Search,
    linked: &[Offer],
    reply: &Reply,
) -> Vec<usize> {
    let mut chances = BTreeMap::<usize, f32>::new();
    for offer in linked {
        let chance = chances.entry(offer.file).or_default();
        *chance = chance.max(offer.chance);
    }
    for file in &search.scored {
        *chances.entry(file.found.file).or_default() += file.chances.iter().sum::<f32>();
    }
    let mut order = Vec::from_iter(chances.keys().copied());
    order.sort_by(|a, b| chances[b].total_cmp(&chances[a]));
    order.sort_by_key(|&file| reply.picks.iter().all(|pick| pick.file != file));
    if request.goal.fills() {
        let others = search
            .ranking
            .matches
            .iter()
            .map(|it| it.file)
            .chain(search.ranking.rest(&search.query));
        order.extend(others.filter(|file| !chances.contains_key(file)));
    }
    order
}

/// Adds a few outlines near the end of the room, and the tour if the offers fall short of it.
fn fill(request: &Request, search: &Search, offers: &mut Vec<Offer>, wanted: usize) {
    let Request { files, texts, room, .. } = *request;
    let (mut spent, mut shown, mut count) = (0, HashSet::new(), 0);
    while count < offers.len()
        && (count < wanted && request.goal.follows_names() || spent < room / 10 * 9)
    {
        shown.insert(offers[count].file);
        (spent, count) = (spent + offers[count].cost, count + 1);
    }
    let (mut outliner, mut outlines) = (Outliner::new(), Vec::new());
    for file in search.scored.iter().take(OUTLINED).filter(|it| !shown.contains(&it.found.file)) {
        let (index, segments) = (file.found.file, &file.segments);
        if let Some(lines) = outliner.top(files[index].path, &file.text, segments, room / 100) {
            outlines.push(Offer {
                purpose: Purpose::Outline,
                ..Offer::new(index, &segments.index, lines, Reason::Words)
            });
        }
    }
    offers.splice(count..count, outlines);
    let total: u64 = offers.iter().map(|offer| offer.cost).sum();
    if total < room {
        let order = tour::order(request.searched(), texts);
        offers.extend(tour::offers(&order, request.searched(), texts, room));
    }
}
