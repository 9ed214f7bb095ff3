//! The request: the instructions, the task, and the best candidates, a file a line. It is made only
//! of texts that have been withheld from and redacted.

use std::collections::HashSet;

use crate::base::lines::{LineIndex, Runs};
use crate::rank::files::Match;
use crate::rank::model::Feature;
use crate::rank::offer::Offer;
use crate::rank::passages::scored::ScoredFile;
use crate::rank::search::Search;
use crate::rank::select::Request;
use crate::rank::shorten::{self, ContentKind, Room};
use crate::rank::{Query, tour};

const INSTRUCTIONS: &str = include_str!("instructions.txt");
/// With the instructions and the headings, these stay within 24,000 characters.
const MAX_PROMPT_BYTES: usize = 7000;
const MAX_MATERIAL_BYTES: usize = 6000;
const MAX_LIST_BYTES: usize = 10_000;
const MAX_FILES: usize = 60;
/// A longer name is a heading or a test's title, whose start says enough.
const MAX_NAME_CHARS: usize = 40;
const QUOTES: [char; 3] = ['\'', '"', '`'];

pub fn write(request: &Request, search: &Search, linked: &[Offer]) -> String {
    let question = Query::new(request.prompt, "");
    let mut text = format!(
        "{INSTRUCTIONS}\n# Task\n{}\n",
        shortened(request.written, &question, MAX_PROMPT_BYTES)
    );
    let material =
        Vec::from_iter([request.piped, request.diff].into_iter().filter(|it| !it.is_empty()));
    for one in &material {
        text += &format!(
            "\n# Given with it\n{}\n",
            shortened(one, &question, MAX_MATERIAL_BYTES / material.len())
        );
    }
    text + "\n# Candidates\n" + &list(request, search, linked)
}

/// A command may expand references of its own, outside the jail.
fn escaped(text: &str) -> String {
    text.replace("\\@", "@").replace('@', "\\@")
}

/// The lines of `text` that are most worth `room` bytes, with `...` for each gap.
fn shortened(text: &str, query: &Query, room: usize) -> String {
    const GAP: &str = "...\n";
    let text = escaped(text.trim());
    if text.len() <= room {
        return text;
    }
    let limits =
        Room { size: room as u64, bytes: room as u64, per_line: 0, measure: &|it| it.len() as u64 };
    let shortening = shorten::shorten(ContentKind::of_piped(&text), query, &text, &limits);
    let text = shortening.clipped.as_ref().map_or(&text, |clipped| &clipped.text);
    let (index, mut kept, mut left) = (LineIndex::new(text), Runs::default(), room);
    for (lines, _) in shortening.excerpts {
        let cost = lines.without(&kept).iter().map(|run| index.bytes(run).len() + GAP.len()).sum();
        if let Some(rest) = left.checked_sub(cost) {
            left = rest;
            kept.extend(lines.iter());
        }
    }
    // Clipping a long line may part an `@` from its backslash.
    escaped(&Vec::from_iter(kept.iter().map(|run| &text[index.bytes(run)])).join(GAP))
}

fn list(request: &Request, search: &Search, linked: &[Offer]) -> String {
    let chance = |file: &ScoredFile| file.chances.iter().sum::<f32>();
    let mut scored = Vec::from_iter(&search.scored);
    scored.sort_by(|a, b| chance(b).total_cmp(&chance(a)));
    let others = search.read(&other_files(request, search, linked));
    let mut list = String::new();
    for (place, file) in scored.into_iter().chain(&others).take(MAX_FILES).enumerate() {
        // The likelier a file, the more of its names the model needs to choose among.
        let count = match place {
            0..5 => 30,
            5..15 => 12,
            _ => 4,
        };
        let path = request.files[file.found.file].path;
        let line =
            escaped(&format!("{path}: {}", names(file, count)).replace(char::is_control, " "));
        if list.len() + line.len() < MAX_LIST_BYTES {
            list.extend([line.trim_end_matches([':', ' ']), "\n"]);
        }
    }
    list
}

/// The files that fill the list after those that are scored: the linked, the matching, then the tour's.
fn other_files(request: &Request, search: &Search, linked: &[Offer]) -> Vec<Match> {
    let mut seen = HashSet::<_>::from_iter(search.scored.iter().map(|it| it.found.file));
    let missing = MAX_FILES.saturating_sub(seen.len());
    let files =
        linked.iter().map(|it| it.file).chain(search.ranking.matches.iter().map(|it| it.file));
    let tour = std::iter::once_with(|| tour::order(request.searched(), request.texts)).flatten();
    let new = files.chain(tour).filter(|&file| seen.insert(file));
    new.take(missing).map(|file| search.found(file)).collect()
}

/// The likeliest `count` definitions of `file`, in the order of their lines.
fn names(file: &ScoredFile, count: usize) -> String {
    let mut values = vec![0.0; file.segments.parts.len()];
    for (at, passage) in file.segments.passages.iter().enumerate() {
        let value = file.chances.get(at).copied().unwrap_or(file.features[at][Feature::Words]);
        passage.part.into_iter().for_each(|part| values[part] += value);
    }
    let mut parts = Vec::from_iter(0..values.len());
    parts.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    parts.truncate(count);
    parts.sort_unstable();
    let names = parts.into_iter().map(|part| &file.segments.parts[part]).map(|part| {
        // A test's title says more than its `it` or `describe`.
        let after =
            file.text[part.name.end..].strip_prefix('(').and_then(|it| it.strip_prefix(QUOTES));
        let title = after.and_then(|it| it.split(QUOTES).next());
        let name = title.unwrap_or(&file.text[part.name.clone()]);
        let name = name.trim_matches(['#', '=', ' ', '\n']).chars();
        format!("{}:{}", String::from_iter(name.take(MAX_NAME_CHARS)), part.line)
    });
    Vec::from_iter(names).join(" ")
}
