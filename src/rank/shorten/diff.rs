//! Of a diff, every file's header is worth keeping, then the hunks that match best. Those of lock
//! files and generated files are given up first.

use super::Indexed;
use crate::base::lines::{Lines, Runs};
use crate::rank::{self, Query};
use crate::tool_output::diff::{self, FileDiff};

/// A longer hunk is listed in pieces, so that its start can stay without the rest.
const PIECE_LINES: u64 = 40;
/// Nor does a piece take more than one part in this many of the room.
const PIECE_OF_ROOM: usize = 8;

struct Piece {
    /// With the `@@` line of its hunk.
    lines: Runs,
    /// How well it matches the question.
    weight: f32,
    /// How many pieces of its file come before it. Among equals, every file gets a turn.
    turn: usize,
}

pub fn is_most_of(text: &str) -> bool {
    let spans = diff::read(text).flat_map(|section| [section.header, section.body]).flatten();
    spans.map(|span| span.bytes.len()).sum::<usize>() > text.len() / 2
}

pub fn excerpts(query: &Query, indexed: &Indexed<'_>) -> Vec<Runs> {
    let sections = Vec::from_iter(diff::read(indexed.text));
    let headers = Vec::from_iter(sections.iter().filter_map(|it| Some(it.header.as_ref()?.lines)));
    // If not even the headers fit, their first lines still name every file.
    let mut excerpts =
        Vec::from_iter(headers.iter().map(|header| Runs::from(Lines::one(header.first))));
    excerpts.extend(headers.into_iter().map(Runs::from));

    let matches = query.line_matches(indexed.text);
    let are_all_generated = sections.iter().all(|section| is_generated(section, indexed));
    let mut pieces = Vec::new();
    for section in sections.iter().filter(|it| are_all_generated || !is_generated(it, indexed)) {
        let path_weight = section.header.as_ref().map_or(0.0, |it| weight(&matches, it.lines));
        // What a deleted file held says less than any change.
        let mut turn = if section.new_paths.is_empty() { usize::from(u16::MAX) } else { 0 };
        for hunk in section.hunks.iter().map(|hunk| hunk.span.lines) {
            for piece in split(indexed, hunk) {
                let lines = Runs::from_iter([Lines::one(hunk.first), piece]);
                pieces.push(Piece { lines, weight: path_weight + weight(&matches, piece), turn });
                turn += 1;
            }
        }
    }
    for between in messages(&sections, indexed).iter() {
        for (turn, lines) in split(indexed, between).into_iter().enumerate() {
            pieces.push(Piece { lines: lines.into(), weight: weight(&matches, lines), turn });
        }
    }
    pieces.sort_by(|a, b| b.weight.total_cmp(&a.weight).then(a.turn.cmp(&b.turn)));
    excerpts.extend(pieces.into_iter().map(|piece| piece.lines));
    excerpts
}

fn is_generated(section: &FileDiff<'_>, indexed: &Indexed<'_>) -> bool {
    let mut start = String::new();
    if let Some(hunk) = section.hunks.first() {
        // Without their signs, the lines read as the file's own do.
        for line in indexed.text_of(hunk.span.lines).lines().skip(1).take(PIECE_LINES as usize) {
            start.extend([line.get(1..).unwrap_or_default(), "\n"]);
        }
    }
    let path = section.new_paths.first().or(section.old_paths.first());
    path.is_some_and(|path| rank::is_generated(path, &start))
}

/// What stands between the sections, such as the messages of commits.
fn messages(sections: &[FileDiff<'_>], indexed: &Indexed<'_>) -> Runs {
    let spans = sections.iter().flat_map(|section| section.header.iter().chain(&section.body));
    Runs::from(Lines { first: 1, last: indexed.last_line() })
        .without(&spans.map(|it| it.lines).collect())
}

fn split(indexed: &Indexed<'_>, mut rest: Lines) -> Vec<Lines> {
    let mut pieces = Vec::new();
    while rest.first <= rest.last {
        let end = indexed.index.bytes(rest).start + indexed.room / PIECE_OF_ROOM;
        let last = indexed
            .index
            .line_at(end)
            .min(rest.first + PIECE_LINES - 1)
            .clamp(rest.first, rest.last);
        pieces.push(Lines { first: rest.first, last });
        rest.first = last + 1;
    }
    pieces
}

/// The weight of the best match among `lines`.
fn weight(matches: &[(u64, f32)], lines: Lines) -> f32 {
    let later = &matches[matches.partition_point(|(line, _)| *line < lines.first)..];
    let within = later.iter().take_while(|(line, _)| *line <= lines.last);
    within.map(|(_, weight)| *weight).fold(0.0, f32::max)
}
