//! The messages of the commits in a log of patches. They say in a few words what the hunks say in
//! many, so they all come before any hunk.

use super::Indexed;
use crate::base::colour;
use crate::base::lines::{Lines, Runs};

/// How `git log` and `git format-patch` start the lines above a message.
const FIELDS: [&str; 9] = [
    "commit ",
    "Merge: ",
    "Author: ",
    "AuthorDate: ",
    "Commit: ",
    "CommitDate: ",
    "Date: ",
    "From ",
    "From: ",
];
/// Text between two files that has no such field is a message, in a format of the user's own, if it
/// has no more lines than this.
const MAX_BARE_MESSAGE_LINES: u64 = 40;

/// Whether `line` is a commit's hash, author or date.
pub fn is_field(line: &str) -> bool {
    let line = colour::strip(line);
    // `git log --graph` draws in the margin. A message is indented further than a field.
    let content = line.trim_start_matches(['*', '|', '/', '\\', ' ']);
    let is_indented = line[..line.len() - content.len()].ends_with("    ");
    !is_indented && FIELDS.iter().any(|field| content.starts_with(field))
}

/// Whether these lines, which belong to no file's section, hold messages.
pub fn are_messages(indexed: &Indexed<'_>, lines: Lines) -> bool {
    // A mail's signature may come first.
    const MAX_LINES_TO_FIELD: usize = 6;
    lines.count() <= MAX_BARE_MESSAGE_LINES
        || indexed.text_of(lines).lines().take(MAX_LINES_TO_FIELD).any(is_field)
}

/// Each commit whole if they all fit. If not, every subject, then every body, then the fields.
pub fn excerpts(indexed: &Indexed<'_>, messages: &Runs) -> Vec<Runs> {
    let commits = Vec::from_iter(messages.iter().flat_map(|lines| split(indexed, lines)));
    let mut excerpts = Vec::new();
    if indexed.cost(messages) > indexed.room / 3 * 2 {
        let texts = Vec::from_iter(commits.iter().filter_map(|&it| message(indexed, it)));
        excerpts.extend(texts.iter().map(|text| Lines::one(text.first)));
        excerpts.extend(texts);
    }
    excerpts.into_iter().chain(commits).map(Runs::from).collect()
}

/// A merge has no patch, so one stretch may hold several commits.
fn split(indexed: &Indexed<'_>, lines: Lines) -> Vec<Lines> {
    let (mut commits, mut first, mut has_message) = (Vec::new(), lines.first, false);
    for line in lines.first..=lines.last {
        let text = indexed.text_of(Lines::one(line));
        if has_message && is_field(text) {
            commits.push(Lines { first, last: line - 1 });
            (first, has_message) = (line, false);
        }
        has_message |= is_prose(text);
    }
    commits.push(Lines { first, last: lines.last });
    commits
}

/// The lines of `commit` from its subject to the end of its body.
fn message(indexed: &Indexed<'_>, commit: Lines) -> Option<Lines> {
    let mut prose =
        (commit.first..=commit.last).filter(|&line| is_prose(indexed.text_of(Lines::one(line))));
    let first = prose.next()?;
    Some(Lines { first, last: prose.next_back().unwrap_or(first) })
}

fn is_prose(line: &str) -> bool {
    // The lines of `--stat` are one space in.
    let is_stat = line.starts_with(' ') && !line.starts_with("  ");
    !is_stat && !is_field(line) && colour::strip(line).contains(char::is_alphanumeric)
}
