//! What to show of ranked files: the best passages of the likeliest, a few outlines, and the tour if
//! room is left.

pub mod callers;
pub mod excerpt;
pub mod outline;
pub mod scored;
pub mod scores;
pub mod segmentation;
pub mod single;

use crate::base::parallel;
use crate::code::role::File;
use crate::code::role::Role;
use crate::rank::files::{Match, Ranking};
use crate::rank::passages::excerpt::{Excerpt, ExcerptList, Purpose, longest_passage};
use crate::rank::passages::outline::Outliner;
use crate::rank::passages::scored::{ScoredFile, ScoredPassage, scored_passages};
use crate::rank::passages::scores::PassageScores;
use crate::rank::passages::segmentation::Structure;
use crate::rank::passages::segmentation::{GAP, Segmentation};
use crate::rank::query::Query;
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::tour;

/// Files are scored until they hold this many times the room, and at least this many of them.
const SCORED_PER_ROOM: u64 = 12;
const MIN_SCORED_FILES: usize = 30;
const MAX_BYTES_FOR_VARIETY: u64 = 32 << 20;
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
pub fn excerpts<T: AsRef<str> + Send>(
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
    let scored = parallel::map(&shortlist(ranking, room), |&found| {
        let (path, text) = (files[found.file].path, read(found.file)?);
        let segments = Segmentation::new(Structure::of(path), text.as_ref(), longest_passage(room));
        let scores = PassageScores::new(weighted, path, text.as_ref(), segments);
        Some(ScoredFile { found, text, scores })
    });
    let candidates = Vec::from_iter(scored.into_iter().flatten());
    let mut has_outlines = false;
    let mut blocks = Vec::from_iter(candidates.iter().map(|_| Block::Waiting(Vec::new())));
    for scored in scored_passages(query, &candidates, room) {
        if !has_outlines && list.spent > room / 10 * 9 {
            add_outlines(&mut list, &candidates, files);
            has_outlines = true;
        }
        let index = scored.candidate;
        blocks[index].take(scored, &candidates[index], &mut list);
        if list.is_full() {
            return list.finish();
        }
    }
    if list.spent < room {
        tour::add_excerpts(&mut list, &tour::order(files, &read), files, &read);
    }
    list.finish()
}

fn shortlist(ranking: &Ranking, room: u64) -> Vec<Match> {
    let mut likeliest = Vec::from_iter(ranking.matches.iter().filter(|found| found.size > 0));
    likeliest.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    let mut shortlist = Vec::new();
    let mut bytes = 0;
    for found in likeliest {
        let has_variety = shortlist.len() >= MIN_SCORED_FILES || bytes > MAX_BYTES_FOR_VARIETY;
        if has_variety && bytes > room.saturating_mul(SCORED_PER_ROOM) {
            break;
        }
        bytes += found.size as u64;
        shortlist.push(*found);
    }
    shortlist
}

impl Block {
    fn take<T: AsRef<str>>(
        &mut self,
        scored: ScoredPassage,
        candidate: &ScoredFile<T>,
        list: &mut ExcerptList,
    ) {
        let Self::Waiting(tiny) = self else { return add_passage(list, candidate, &scored) };
        let waiting: u64 = tiny.iter().map(|it| it.cost).sum();
        // Near the end of the budget, skip tiny excerpts: the large one beside them may not fit.
        let is_late = list.spent + waiting + scored.cost > list.room;
        let is_tiny = is_slight(candidate, &scored) && (is_late || is_one_line(candidate, &scored));
        if is_late {
            if !is_tiny {
                add_passage(list, candidate, &scored);
            }
        } else if is_tiny && waiting + scored.cost < MIN_BLOCK_SIZE {
            tiny.push(scored);
        } else {
            for scored in [&scored].into_iter().chain(&*tiny) {
                add_passage(list, candidate, scored);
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

/// Adds a passage, and then the rest of its file if that is little for so likely a file.
fn add_passage<T>(list: &mut ExcerptList, candidate: &ScoredFile<T>, scored: &ScoredPassage) {
    let (Match { file, chance, size, role }, segments) =
        (candidate.found, &candidate.scores.segments);
    list.add_excerpt(file, segments, &scored.passages);
    let whole = segments.whole();
    let left = segments.cost(&whole).saturating_sub(list.spent_on(file));
    let little = (list.room as f32 * chance / 4.0).max(size as f32 / 5.0) as u64;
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
    for ScoredFile { found, text, scores } in candidates.iter().take(OUTLINED) {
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
