//! What `--auto` adds: it starts from the code at hand and from the prompt's words, follows names
//! from both, and stops at what is not worth its characters.
//!
//! Every kind of evidence ends as a chance that some lines are needed, so one threshold on the
//! chance for each character gives both the order and the end.

mod asked;
mod at_hand;
mod evidence;
mod removed;
mod search;

use std::collections::HashMap;

pub use at_hand::AtHand;

use self::removed::Removed;
use self::search::Search;
use crate::code::names::{Project, Texts};
use crate::code::role::{File, Role};
use crate::rank::files::{self, Ranking};
use crate::rank::passages::excerpt::{Excerpt, ExcerptList};
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::query::{Query, intent};
use crate::rank::tour;

/// Names are also followed from this many of the files that match the words best.
const BEST_FILES: usize = 5;

pub struct Request<'a> {
    /// The prompt less its references.
    pub prompt: &'a str,
    pub piped: &'a str,
    /// The texts of the named sources and the piped material.
    pub material: Vec<&'a str>,
    pub at_hand: &'a [AtHand],
    pub files: &'a [File<'a>],
    /// Words are looked for in this many of the first files. Names may lead to any.
    pub searched_for_words: usize,
    pub texts: &'a dyn Texts,
    /// About how many characters may be shown.
    pub room: u64,
    /// About how many characters a tour may show.
    pub tour_room: u64,
    /// Whether to go on past what is needed, until the room is full.
    pub fills: bool,
}

#[derive(Default)]
pub struct Selection {
    /// The most valuable first. Those past the first `wanted` only fill the room.
    pub excerpts: Vec<Excerpt>,
    pub wanted: usize,
    /// How likely each file is to be needed, by its index.
    pub chances: HashMap<usize, f32>,
    pub ranking: Option<Ranking>,
    pub is_tour: bool,
}

pub fn select(request: &Request) -> Selection {
    let Request { prompt, piped, at_hand, files, texts, .. } = *request;
    let (searched, read) = (&files[..request.searched_for_words], |file| texts.read(file));
    let own = Query::new(prompt, "");
    let has_material = !request.material.is_empty() || !at_hand.is_empty();
    if !has_material && files::wants_tour(&own, searched, &read) {
        let mut list = ExcerptList::new(searched, request.tour_room);
        tour::add_excerpts(&mut list, &tour::order(searched, &read), searched, &read);
        return Selection { excerpts: list.finish(), is_tour: true, ..Selection::default() };
    }
    if has_material && intent::is_about_text(prompt) && !request.fills {
        return Selection::default();
    }

    let mut project = Project::new(files, texts);
    let frames = at_hand::frames(&project, at_hand);
    let removed = removed::find(&[prompt, piped], files);
    let (query, share) = evidence::query(request, own, &project, &frames);
    let ranking = if share > 0.0 {
        files::rank_by_words(&query, searched, &|file| texts.skim(file), &read)
    } else {
        None
    };
    project.narrow_to(&files_to_start_from(at_hand, &removed, ranking.as_ref()));

    let unscaled = Vec::from_iter(query.terms.iter().map(|term| term.weight));
    let weights = ranking.as_ref().map_or(&unscaled, |it| &it.weights);
    let weighted = WeightedQuery { query: &query, weights };
    let mut search =
        Search { request, project: &project, weighted, scored: Vec::new(), links: Vec::new() };
    if let Some(ranking) = &ranking {
        search.follow_words(ranking, share, &frames);
    }
    search.links.extend(at_hand::links_of_frames(&project, &frames));
    search.links.extend(at_hand::links_of_changes(&project, at_hand, &removed));
    search.links.extend(at_hand::links_of_named(&project, at_hand));
    let selection = search.finish();
    Selection { ranking, ..selection }
}

fn files_to_start_from(
    at_hand: &[AtHand],
    removed: &[Removed],
    ranking: Option<&Ranking>,
) -> Vec<usize> {
    let mut files = Vec::from_iter(at_hand.iter().map(|it| it.file));
    files.extend(removed.iter().map(|it| it.file));
    if let Some(ranking) = ranking {
        let code = ranking.matches.iter().filter(|it| matches!(it.role, Role::Source | Role::Test));
        files.extend(code.take(BEST_FILES).map(|it| it.file));
    }
    files
}
