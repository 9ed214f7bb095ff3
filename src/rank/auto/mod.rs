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
use crate::code::names::{Project, Reach, Texts};
use crate::code::role::{File, Role};
use crate::rank::files::{self, Ranking};
use crate::rank::passages::excerpt::{Excerpt, ExcerptList};
use crate::rank::query::Query;
use crate::rank::query::task::{self, TextTask};
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::tour;

/// Names are also followed from this many of the files that match the words best.
const BEST_FILES: usize = 5;
/// A request for a rewrite with more telling words than this also says where, and gets a search.
const MAX_WORDS_OF_REWRITE: usize = 3;

pub struct Request<'a> {
    /// The prompt less its references.
    pub prompt: &'a str,
    pub piped: &'a str,
    /// The texts of the named sources and the piped material.
    pub material: Vec<&'a str>,
    pub at_hand: &'a [AtHand],
    pub missing: Option<Missing>,
    /// Whether the prompt has a directory or a glob.
    pub has_sweep: bool,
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
    pub excerpts: Vec<Excerpt>,
    pub wanted: usize,
    /// How likely each file is to be needed, by its index.
    pub chances: HashMap<usize, f32>,
    pub ranking: Option<Ranking>,
    pub is_tour: bool,
    /// Whether the files of the prompt's directories and globs are wanted whole.
    pub wants_swept: bool,
    /// A name of which many callers are listed, but not all.
    pub name_with_more_callers: Option<String>,
}

pub fn select(request: &Request) -> Selection {
    let Request { prompt, piped, at_hand, files, texts, .. } = *request;
    let (searched, read) = (&files[..request.searched_for_words], |file| texts.read(file));
    let own = Query::new(prompt, "");
    let has_material = !request.material.is_empty() || !at_hand.is_empty();
    let text_task = task::text_task(prompt);
    let says_where = own.subject_count() > MAX_WORDS_OF_REWRITE;
    if request.has_sweep && text_task == Some(TextTask::Rewrite) && !says_where {
        return Selection { wants_swept: true, ..Selection::default() };
    }
    if !has_material && files::wants_tour(&own, searched, &read) {
        return tour_of(searched, request);
    }
    if has_material && text_task.is_some() && !request.fills {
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
    search.links.extend(at_hand::links_of_named(&project, at_hand, request.reach()));
    let selection = search.finish();
    Selection { ranking, ..selection }
}

/// The tour, unless the prompt was about a reference or a pipe that gave no text.
fn tour_of(files: &[File], request: &Request) -> Selection {
    let is_about_missing = match request.missing {
        Some(Missing::Reference) => !request.has_sweep,
        Some(Missing::Piped) => task::is_about_input(request.prompt),
        None => false,
    };
    if is_about_missing {
        return Selection::default();
    }
    let read = |file| request.texts.read(file);
    let mut list = ExcerptList::new(files, request.tour_room);
    tour::add_excerpts(&mut list, &tour::order(files, &read), files, &read);
    Selection { excerpts: list.finish(), is_tour: true, ..Selection::default() }
}

impl Request<'_> {
    /// How far to look for the uses of what the prompt names.
    fn reach(&self) -> Reach {
        if task::wants_every_use(self.prompt) { Reach::Exhaustive } else { Reach::Everywhere }
    }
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
