//! Of a diff, the commits' messages are worth most, then the hunks that match and the names of the
//! files, then the other hunks, source first. Those of bulk, such as lock files, are given up.

use super::matches::{best_weight, standouts};
use super::{Indexed, MAX_BARE_MATCHES, commits, one_line};
use crate::base::lines::{Lines, Runs};
use crate::code::role::{File, Role};
use crate::tool_output::diff::{self, FileDiff};

/// A longer hunk is listed in pieces, so that its start can stay without the rest.
const PIECE_LINES: u64 = 40;
/// Nor does a piece take more than one part in this many of the room.
const PIECE_OF_ROOM: usize = 8;

struct Piece {
    /// With the `@@` line of its hunk, and the name of its file.
    lines: Runs,
    /// How well it matches the question.
    weight: f32,
    is_source: bool,
    /// How many pieces of its file come before it. Among equals, every file gets a turn.
    turn: usize,
}

/// Whether `text` is mostly a diff, or is a log of commits with their patches.
pub fn is_most_of(text: &str) -> bool {
    let spans = diff::read(text).flat_map(|section| [section.header, section.body]).flatten();
    let bytes: usize = spans.map(|span| span.bytes.len()).sum();
    bytes > text.len() / 2 || (bytes > 0 && text.lines().take(2).all(commits::is_field))
}

pub struct Diff<'a> {
    indexed: &'a Indexed<'a>,
    files: Vec<Section>,
    /// The lines outside the files' sections that are commits' messages, and the others.
    messages: Runs,
    other_text: Runs,
}

/// One file's section.
struct Section {
    lines: Lines,
    header: Option<Lines>,
    /// The line of the header that names the file.
    name: Option<u64>,
    /// Each hunk from its `@@` line. Changes in a format that has no hunks count as one.
    hunks: Vec<Lines>,
    role: Role,
    is_given_up: bool,
    is_deleted: bool,
}

impl<'a> Diff<'a> {
    pub fn new(indexed: &'a Indexed<'a>) -> Self {
        let mut files =
            Vec::from_iter(diff::read(indexed.text).filter_map(|it| Section::new(&it, indexed)));
        if files.iter().all(|file| file.is_given_up) {
            files.iter_mut().for_each(|file| file.is_given_up = false);
        }
        let between = indexed.all().without(&files.iter().map(|file| file.lines).collect());
        let messages = between.iter().filter(|&it| commits::are_messages(indexed, it)).collect();
        Self { indexed, files, other_text: between.without(&messages), messages }
    }

    pub fn file_names(&self) -> Vec<u64> {
        self.files.iter().filter_map(|file| file.name).collect()
    }

    pub fn excerpts(&self, matches: &[(u64, f32)]) -> Vec<Runs> {
        let indexed = self.indexed;
        let mut excerpts = self.best_lines(matches);
        excerpts.extend(commits::excerpts(indexed, &self.messages));

        let third = indexed.room.saturating_sub(indexed.cost(&self.messages)) / 3;
        let pieces = self.pieces(matches);
        let matching = pieces.iter().take_while(|piece| piece.weight > 0.0);
        excerpts.extend(indexed.within(third, matching.map(|piece| piece.lines.clone())));
        let names = Vec::from_iter(self.file_names().into_iter().map(one_line));
        let headers = Vec::from_iter(self.files.iter().filter_map(|it| it.header.map(Runs::from)));
        if headers.iter().map(|header| indexed.cost(header)).sum::<usize>() <= third {
            excerpts.extend(headers.iter().cloned());
        } else {
            excerpts.extend(indexed.within(third, names.iter().cloned()));
        }
        excerpts.extend(pieces.into_iter().map(|piece| piece.lines));
        excerpts.extend(names.into_iter().chain(headers));
        excerpts
    }

    fn file_at(&self, line: u64) -> Option<&Section> {
        let file = self.files.get(self.files.partition_point(|file| file.lines.last < line))?;
        Some(file).filter(|file| file.lines.contains(line))
    }

    /// The standouts, each under its file's name and its hunk's position.
    fn best_lines(&self, matches: &[(u64, f32)]) -> Vec<Runs> {
        let mut excerpts = Vec::new();
        for line in standouts(matches, MAX_BARE_MATCHES, |_| 1) {
            let mut lines = vec![line];
            if let Some(file) = self.file_at(line) {
                lines.extend(file.name);
                lines.extend(file.hunks.iter().find(|it| it.contains(line)).map(|it| it.first));
            }
            excerpts.extend([lines.into_iter().map(Lines::one).collect(), one_line(line)]);
        }
        excerpts
    }

    /// The pieces of the hunks and of the other text, the best first.
    fn pieces(&self, matches: &[(u64, f32)]) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for file in self.files.iter().filter(|file| !file.is_given_up) {
            let path_weight = file.header.map_or(0.0, |header| weight(matches, header));
            // What a deleted file held says less than any change.
            let is_source = file.role == Role::Source && !file.is_deleted;
            let mut turn = if file.is_deleted { usize::from(u16::MAX) } else { 0 };
            for &hunk in &file.hunks {
                for piece in split(self.indexed, hunk) {
                    let above = file.name.into_iter().chain([hunk.first]).map(Lines::one);
                    let weight = path_weight + weight(matches, piece);
                    pieces.push(Piece {
                        lines: above.chain([piece]).collect(),
                        weight,
                        is_source,
                        turn,
                    });
                    turn += 1;
                }
            }
        }
        for text in self.other_text.iter() {
            for (turn, lines) in split(self.indexed, text).into_iter().enumerate() {
                pieces.push(Piece {
                    lines: lines.into(),
                    weight: weight(matches, lines),
                    is_source: true,
                    turn,
                });
            }
        }
        pieces.sort_by(|a, b| {
            b.weight.total_cmp(&a.weight).then((!a.is_source, a.turn).cmp(&(!b.is_source, b.turn)))
        });
        pieces
    }
}

impl Section {
    fn new(file: &FileDiff<'_>, indexed: &Indexed<'_>) -> Option<Self> {
        let [header, body] = [&file.header, &file.body].map(|span| Some(span.as_ref()?.lines));
        let lines = Lines { first: header.or(body)?.first, last: body.or(header)?.last };
        // A hunk runs on to the next, since its counts may be off.
        let mut starts = Vec::from_iter(file.hunks.iter().map(|hunk| hunk.span.lines.first));
        if starts.is_empty() {
            starts.extend(body.map(|body| body.first));
        }
        let ends = starts.iter().skip(1).map(|next| next - 1).chain([lines.last]);
        let hunks = starts.iter().zip(ends).map(|(&first, last)| Lines { first, last }).collect();
        let name = header.map(|header| {
            let is_nameless = indexed.text_of(Lines::one(header.first)).contains("/dev/null");
            if is_nameless { header.last } else { header.first }
        });
        let (role, is_deleted) = (role_of(file, indexed), file.new_paths.is_empty());
        Some(Self { lines, header, name, hunks, role, is_given_up: is_bulk(role), is_deleted })
    }
}

/// Whether a diff that is too large gives up the hunks of the file at `path`, which starts with `text`.
pub fn is_given_up_first(path: &str, text: &str) -> bool {
    is_bulk(Role::of_path(&File { path, marked: None }).given_text(path, text.as_bytes()))
}

/// A changelog's or a licence's hunk is short, and says what the change is.
fn is_bulk(role: Role) -> bool {
    role == Role::Data || role.is_bulk() && !matches!(role, Role::Changelog | Role::Licence)
}

fn role_of(section: &FileDiff<'_>, indexed: &Indexed<'_>) -> Role {
    let mut start = String::new();
    if let Some(hunk) = section.hunks.first() {
        // Without their signs, the lines read as the file's own do.
        for line in indexed.text_of(hunk.span.lines).lines().skip(1).take(PIECE_LINES as usize) {
            start.extend([line.get(1..).unwrap_or_default(), "\n"]);
        }
    }
    let path = section.new_paths.first().or(section.old_paths.first()).map_or("", |path| path);
    Role::of_path(&File { path, marked: None }).given_text(path, start.as_bytes())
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
    best_weight(later.iter().take_while(|(line, _)| *line <= lines.last))
}
