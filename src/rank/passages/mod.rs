//! What to show of ranked files: the best passages of the likeliest, a few outlines, and the tour if
//! room is left.

pub mod excerpt;
pub mod outline;
pub mod scored;
pub mod scores;
pub mod segmentation;
pub mod single;

use crate::code::names::Project;
use crate::code::role::{File, Role};
use crate::rank::files::{Match, Ranking};
use crate::rank::links::{self, Link};
use crate::rank::passages::excerpt::{Excerpt, ExcerptList, Purpose, Reason};
use crate::rank::passages::outline::Outliner;
use crate::rank::passages::scored::{
    ScoredFile, ScoredPassage, score_files, scored_passages, shortlist,
};
use crate::rank::passages::segmentation::GAP;
use crate::rank::query::Query;
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::tour;

/// Less than this is not worth a block of its own, unless it has this chance of being the answer.
const MIN_BLOCK_SIZE: u64 = 250;
const LIKELY: f32 = 0.05;
/// How many of the best files get an outline if they have earned no excerpt.
const OUTLINED: usize = 10;

/// What a file shows so far.
enum Block {
    /// Nothing yet. Tiny passages, such as `pub mod cart;`, wait until the file has more to show.
    Waiting(Vec<ScoredPassage>),
    Open,
}

/// What to show of the files in about `room` characters, the most valuable first. The excerpts add up
/// to half as much again, if there is that much worth showing.
pub fn excerpts<T: AsRef<str> + Send + Sync>(
    query: &Query,
    ranking: &Ranking,
    files: &[File],
    read: impl Fn(usize) -> Option<T> + Sync,
    room: u64,
) -> Vec<Excerpt> {
    let mut list = ExcerptList::new(files, room);
    if ranking.matches.is_empty() {
        tour::add_excerpts(&mut list, ranking.order(), files, &read);
        return list.finish();
    }
    let weighted = WeightedQuery { query, weights: &ranking.weights };
    let mut scored = score_files(weighted, &shortlist(ranking, room), files, &read, room);
    if query.is_question {
        links::favour_neighbours(weighted, &mut scored, files);
    }
    let pool = Pool { query, files, scored: &scored, links: &[], project: None };
    pool.fill(&mut list, &read);
    list.finish()
}

/// All that there is to choose from: the passages of likely files, and the lines that names lead to.
pub struct Pool<'a, T> {
    pub query: &'a Query,
    pub files: &'a [File<'a>],
    pub scored: &'a [ScoredFile<T>],
    /// The most valuable first.
    pub links: &'a [Link],
    /// Has the texts of `links`.
    pub project: Option<&'a Project<'a>>,
}

impl<T: AsRef<str>> Pool<'_, T> {
    /// Lists what is worth at least `least`, the most valuable first.
    pub fn add_worthy(&self, list: &mut ExcerptList, least: f32) {
        let mut links = self.links.iter().take_while(|link| link.worth >= least).peekable();
        let passages = scored_passages(self.query, self.scored, list.room);
        let mut blocks = Vec::from_iter(self.scored.iter().map(|_| Block::Waiting(Vec::new())));
        for scored in passages.into_iter().take_while(|scored| scored.worth >= least) {
            while let Some(link) = links.next_if(|link| link.worth >= scored.worth) {
                self.add_link(list, link);
            }
            let (index, file) = (scored.candidate, &self.scored[scored.candidate]);
            blocks[index].take(scored, file, list, least);
        }
        links.for_each(|link| self.add_link(list, link));
    }

    fn add_link(&self, list: &mut ExcerptList, link: &Link) {
        if let Some(source) = self.project.and_then(|project| project.source(link.file)) {
            list.reason = link.reason.clone();
            list.add_bridged(link.file, &source.lines, &link.lines);
        }
    }

    /// Fills the list with passages, a few outlines, and then the tour.
    pub fn fill(&self, list: &mut ExcerptList, read: &(impl Fn(usize) -> Option<T> + Sync)) {
        let (room, mut has_outlines) = (list.room, false);
        let mut blocks = Vec::from_iter(self.scored.iter().map(|_| Block::Waiting(Vec::new())));
        for scored in scored_passages(self.query, self.scored, room) {
            if !has_outlines && list.spent > room / 10 * 9 {
                add_outlines(list, self.scored, self.files);
                has_outlines = true;
            }
            let index = scored.candidate;
            blocks[index].take(scored, &self.scored[index], list, 0.0);
            if list.is_full() {
                return;
            }
        }
        if list.spent < room {
            tour::add_excerpts(list, &tour::order(self.files, read), self.files, read);
        }
    }
}

impl Block {
    fn take<T: AsRef<str>>(
        &mut self,
        scored: ScoredPassage,
        candidate: &ScoredFile<T>,
        list: &mut ExcerptList,
        least: f32,
    ) {
        let Self::Waiting(tiny) = self else { return add_passage(list, candidate, &scored, least) };
        let waiting: u64 = tiny.iter().map(|it| it.cost).sum();
        // Near the end of the budget, skip tiny excerpts: the large one beside them may not fit.
        let is_late = list.spent + waiting + scored.cost > list.room;
        let is_tiny = is_slight(candidate, &scored) && (is_late || is_one_line(candidate, &scored));
        if is_late {
            if !is_tiny {
                add_passage(list, candidate, &scored, least);
            }
        } else if is_tiny && waiting + scored.cost < MIN_BLOCK_SIZE {
            tiny.push(scored);
        } else {
            for scored in [&scored].into_iter().chain(&*tiny) {
                add_passage(list, candidate, scored, least);
            }
            *self = Self::Open;
        }
    }
}

fn is_slight<T>(candidate: &ScoredFile<T>, scored: &ScoredPassage) -> bool {
    let is_small_file = candidate.found.size as u64 <= 2 * MIN_BLOCK_SIZE;
    scored.cost < MIN_BLOCK_SIZE && scored.chance < LIKELY && !is_small_file
}

fn is_one_line<T: AsRef<str>>(candidate: &ScoredFile<T>, scored: &ScoredPassage) -> bool {
    let segments = &candidate.scores.segments;
    let bytes = segments.index.bytes(segments.lines_of(&scored.passages));
    !candidate.text.as_ref()[bytes].trim().contains('\n')
}

/// Adds a passage, and then the rest of its file if little is left. A likelier file may have more
/// left, but only when filling the room, which a `least` worth of 0 means.
fn add_passage<T>(
    list: &mut ExcerptList,
    candidate: &ScoredFile<T>,
    scored: &ScoredPassage,
    least: f32,
) {
    let (Match { file, chance, size, role }, segments) =
        (candidate.found, &candidate.scores.segments);
    list.reason = candidate.reasons.get(&scored.passages.start).cloned().unwrap_or(Reason::Words);
    list.add_excerpt(file, segments, &scored.passages);
    let whole = segments.whole();
    let left = segments.cost(&whole).saturating_sub(list.spent_on(file));
    let share = if least > 0.0 { 0.0 } else { list.room as f32 * chance / 4.0 };
    let little = share.max(size as f32 / 5.0) as u64;
    if role != Role::Data && left > GAP && left <= little.min(list.room / 8) {
        list.add(file, segments, whole, Purpose::Content);
    }
}

/// Spends a twentieth of the room on outlines of good files that would otherwise be only names.
fn add_outlines<T: AsRef<str>>(
    list: &mut ExcerptList,
    candidates: &[ScoredFile<T>],
    files: &[File],
) {
    let limit = list.spent + list.room / 20;
    let mut outliner = Outliner::new();
    list.reason = Reason::Words;
    for ScoredFile { found, text, scores, .. } in candidates.iter().take(OUTLINED) {
        if list.spent_on(found.file) > 0 {
            continue;
        }
        let (text, segments) = (text.as_ref(), &scores.segments);
        // The rough outline tells whether parsing is worth the time.
        let rough = segments.cost(&segments.outline(text));
        if rough >= MIN_BLOCK_SIZE && list.spent + rough <= limit {
            let outline = outliner.outline(files[found.file].path, text, segments);
            list.add(found.file, segments, outline, Purpose::Outline);
        }
    }
}
