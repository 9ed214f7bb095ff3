//! Filling is choosing what to show of ranked files: the best offers of the likeliest, a few
//! outlines, and the tour if room is left.

pub mod callers;
pub mod excerpt;
pub mod outline;
pub mod scored;
pub mod scores;
pub mod segmentation;
pub mod single;

use crate::base::parallel;
use crate::code::definitions::by_line::Style;
use crate::code::role::File;
use crate::code::role::Role;
use crate::rank::files::{Match, Ranking};
use crate::rank::passages::excerpt::{Kind, Wish, WishList, longest_passage};
use crate::rank::passages::outline::Outliner;
use crate::rank::passages::scored::{Candidate, Offer, offers};
use crate::rank::passages::scores::Study;
use crate::rank::passages::segmentation::{GAP, Layout};
use crate::rank::query::Query;
use crate::rank::query::weighted::Lens;
use crate::rank::tour;

/// Files are studied until they hold this many times the room, and at least this many of them.
const CHOICE: u64 = 12;
const FEWEST_STUDIED: usize = 30;
const MOST_BYTES_FOR_VARIETY: u64 = 32 << 20;
/// Less than this is not worth a block of its own, unless it has this chance of being the answer.
const SMALLEST_BLOCK: u64 = 250;
const LIKELY: f32 = 0.05;
/// How many of the best files get an outline if they have earned no excerpt.
const OUTLINED: usize = 10;

/// What a candidate shows so far.
enum Block {
    /// Nothing. Its scraps, such as `pub mod cart;`, wait until there is more to show.
    Waiting(Vec<Offer>),
    Open,
}

/// What to show of the files in about `room` characters, the most valuable first. The wishes add up
/// to half as much again, if there is that much worth showing.
pub fn wishes<T: AsRef<str> + Send>(
    query: &Query,
    ranking: &Ranking,
    files: &[File],
    read: impl Fn(usize) -> Option<T> + Sync,
    room: u64,
) -> Vec<Wish> {
    let mut list = WishList::new(files, room);
    if ranking.matches.is_empty() {
        tour::add_wishes(&mut list, ranking.order(), files, &read);
        return list.finish();
    }
    let lens = Lens { query, worth: &ranking.worth };
    let studied = parallel::map(&shortlist(ranking, room), |&found| {
        let (path, text) = (files[found.file].path, read(found.file)?);
        let layout = Layout::new(Style::of(path), text.as_ref(), longest_passage(room));
        let study = Study::new(lens, path, text.as_ref(), layout);
        Some(Candidate { found, text, study })
    });
    let candidates = Vec::from_iter(studied.into_iter().flatten());
    let mut has_outlines = false;
    let mut blocks = Vec::from_iter(candidates.iter().map(|_| Block::Waiting(Vec::new())));
    for offer in offers(query, &candidates, room) {
        if !has_outlines && list.spent > room / 10 * 9 {
            add_outlines(&mut list, &candidates, files);
            has_outlines = true;
        }
        let index = offer.candidate;
        blocks[index].take(offer, &candidates[index], &mut list);
        if list.is_full() {
            return list.finish();
        }
    }
    if list.spent < room {
        tour::add_wishes(&mut list, &tour::order(files, &read), files, &read);
    }
    list.finish()
}

fn shortlist(ranking: &Ranking, room: u64) -> Vec<Match> {
    let mut likeliest = Vec::from_iter(ranking.matches.iter().filter(|found| found.size > 0));
    likeliest.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    let mut shortlist = Vec::new();
    let mut bytes = 0;
    for found in likeliest {
        let has_variety = shortlist.len() >= FEWEST_STUDIED || bytes > MOST_BYTES_FOR_VARIETY;
        if has_variety && bytes > room.saturating_mul(CHOICE) {
            break;
        }
        bytes += found.size as u64;
        shortlist.push(*found);
    }
    shortlist
}

impl Block {
    fn take<T: AsRef<str>>(&mut self, offer: Offer, candidate: &Candidate<T>, list: &mut WishList) {
        let Self::Waiting(scraps) = self else { return add_offer(list, candidate, &offer) };
        let waiting: u64 = scraps.iter().map(|scrap| scrap.cost).sum();
        // Past the room, an offer may not be granted, and scraps would then stand alone.
        let is_late = list.spent + waiting + offer.cost > list.room;
        let is_scrap = is_slight(candidate, &offer) && (is_late || is_one_line(candidate, &offer));
        if is_late {
            if !is_scrap {
                add_offer(list, candidate, &offer);
            }
        } else if is_scrap && waiting + offer.cost < SMALLEST_BLOCK {
            scraps.push(offer);
        } else {
            for offer in [&offer].into_iter().chain(&*scraps) {
                add_offer(list, candidate, offer);
            }
            *self = Self::Open;
        }
    }
}

fn is_slight<T>(candidate: &Candidate<T>, offer: &Offer) -> bool {
    let is_small_file = candidate.found.size as u64 <= 2 * SMALLEST_BLOCK;
    offer.cost < SMALLEST_BLOCK && offer.chance < LIKELY && !is_small_file
}

fn is_one_line<T: AsRef<str>>(candidate: &Candidate<T>, offer: &Offer) -> bool {
    let layout = &candidate.study.layout;
    let bytes = layout.index.bytes(layout.lines_of(&offer.passages));
    !candidate.text.as_ref()[bytes].trim().contains('\n')
}

/// Adds an offer, and then the rest of its file if that is little for so likely a file.
fn add_offer<T>(list: &mut WishList, candidate: &Candidate<T>, offer: &Offer) {
    let (Match { file, chance, size, role }, layout) = (candidate.found, &candidate.study.layout);
    list.add_excerpt(file, layout, &offer.passages);
    let whole = layout.whole();
    let left = layout.cost(&whole).saturating_sub(list.spent_on(file));
    let little = (list.room as f32 * chance / 4.0).max(size as f32 / 5.0) as u64;
    if role != Role::Data && left > GAP && left <= little.min(list.room / 8) {
        list.add(file, layout, whole, Kind::Excerpt);
    }
}

/// Spends a twentieth of the room on outlines of good files that would otherwise be only names.
fn add_outlines<T: AsRef<str>>(list: &mut WishList, candidates: &[Candidate<T>], files: &[File]) {
    let limit = list.spent + list.room / 20;
    let mut outliner = Outliner::new();
    for Candidate { found, text, study } in candidates.iter().take(OUTLINED) {
        if list.spent_on(found.file) > 0 {
            continue;
        }
        let (text, layout) = (text.as_ref(), &study.layout);
        // The rough outline tells whether parsing is worth the time.
        let rough = layout.cost(&layout.outline(text));
        if rough >= SMALLEST_BLOCK && list.spent + rough <= limit {
            let outline = outliner.outline(files[found.file].path, text, layout);
            list.add(found.file, layout, outline, Kind::Outline);
        }
    }
}
