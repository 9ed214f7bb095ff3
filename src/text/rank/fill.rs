//! Filling is choosing what to show of ranked files. A passage is worth the chance that its file is
//! the one, times its share of that file's chance, and those worth most for their size go first.

use super::heading::Style;
use super::layout::{GAP, Layout};
use super::lens::Lens;
use super::outline::Outliner;
use super::query::Query;
use super::ranking::{Match, Ranking};
use super::role::Role;
use super::study::Study;
use super::weights::Signal;
use super::wish::{Kind, Wish, WishList, longest_passage};
use super::{File, tour};
use crate::base::parallel;

/// Files are studied until they hold this many times the room, and at least this many of them.
const CHOICE: u64 = 12;
const FEWEST_STUDIED: usize = 30;
const MOST_BYTES_FOR_VARIETY: u64 = 32 << 20;
/// What a passage costs a reader beside its characters. It keeps scraps from being a bargain.
const ATTENTION: f32 = 200.0;
/// How many of the best files get an outline if they have earned no excerpt.
const OUTLINED: usize = 10;

struct Candidate {
    found: Match,
    study: Study,
}

/// A passage of a candidate.
struct Offer {
    candidate: usize,
    passage: usize,
    /// For each character.
    worth: f32,
}

/// What to show of the files in about `room` characters, the most valuable first. The wishes add up
/// to half as much again, if there is that much worth showing.
pub fn wishes<T: AsRef<str>>(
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
        Some(Candidate { found, study })
    });
    let candidates = Vec::from_iter(studied.into_iter().flatten());
    let mut has_outlines = false;
    for offer in offers(&candidates) {
        if !has_outlines && list.spent > room / 10 * 9 {
            add_outlines(&mut list, &candidates, files, &read);
            has_outlines = true;
        }
        add_offer(&mut list, &candidates[offer.candidate], offer.passage);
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

fn offers(candidates: &[Candidate]) -> Vec<Offer> {
    let mut offers = Vec::new();
    for (candidate, Candidate { found, study }) in candidates.iter().enumerate() {
        for (passage, share) in study.chances.iter().enumerate() {
            if found.role == Role::Data
                && passage > 0
                && study.signals[passage][Signal::Words] == 0.0
            {
                continue;
            }
            let cost = study.layout.cost_of_lines(study.layout.passages[passage].lines);
            let mut worth = found.chance * share / (cost as f32 + ATTENTION);
            if found.role == Role::Changelog {
                // The latest entries are at the top.
                worth /= (1 + passage) as f32;
            }
            offers.push(Offer { candidate, passage, worth });
        }
    }
    offers.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    offers
}

/// Adds a passage, and then the rest of its file if that is little for so likely a file.
fn add_offer(list: &mut WishList, candidate: &Candidate, passage: usize) {
    let (Match { file, chance, size, role }, layout) = (candidate.found, &candidate.study.layout);
    list.add_excerpt(file, layout, passage);
    let whole = layout.whole();
    let left = layout.cost(&whole).saturating_sub(list.spent_on(file));
    let little = (list.room as f32 * chance / 4.0).max(size as f32 / 5.0) as u64;
    if role != Role::Data && left > GAP && left <= little.min(list.room / 8) {
        list.add(file, layout, whole, Kind::Excerpt);
    }
}

/// Spends a twentieth of the room on outlines of good files that would otherwise be only names.
fn add_outlines<T: AsRef<str>>(
    list: &mut WishList,
    candidates: &[Candidate],
    files: &[File],
    read: &impl Fn(usize) -> Option<T>,
) {
    let limit = list.spent + list.room / 20;
    let mut outliner = Outliner::new();
    for Candidate { found, study } in candidates.iter().take(OUTLINED) {
        if list.spent_on(found.file) > 0 {
            continue;
        }
        let Some(text) = read(found.file) else { continue };
        let (text, layout) = (text.as_ref(), &study.layout);
        // The rough outline tells whether parsing is worth the time.
        let rough = layout.cost(&layout.outline(text));
        if rough > 0 && list.spent + rough <= limit {
            let outline = outliner.outline(files[found.file].path, text, layout);
            list.add(found.file, layout, outline, Kind::Outline);
        }
    }
}
