//! The tagged blocks of the `text` and `json` formats.

use std::borrow::Cow;
use std::fmt::Write;

use super::kept;
pub use super::kept::Marks;
use super::runs::{BRIEF_GAP, RunWriter};
use super::{Block, Renderer, escape};
use crate::base::cut::{self, Cut};
use crate::base::label::Label;
use crate::base::lines::{Lines, Runs};
use crate::base::listing::Fold;
use crate::base::wording::{Count, name_list};
use crate::base::{decode, limits};
use crate::load::{Body, Document, Run, Text};
use crate::model::candidate::Kind;
use crate::model::note::LedgerNote;
use crate::model::outcome::{Shown, Shows};
use crate::prompt::scan;

const TAGS: [&str; 6] = ["file", "stdin", "directory", "page", "image", "omitted"];

/// How much of a document a block shows.
#[derive(Clone, Copy, Debug)]
pub enum Detail<'a> {
    Whole,
    /// About `keep` bytes from the two ends of a text. See [`cut::cut`].
    Ends {
        keep: usize,
        long_line: usize,
    },
    Folded(Fold),
    /// Some of a text's own lines, which are not all of them.
    Shortened(&'a Runs, Shows),
}

pub fn block(renderer: Renderer, document: &Document, detail: Detail<'_>) -> Block {
    marked_block(renderer, document, detail, &Marks::default())
}

/// `marks` apply to [`Detail::Shortened`].
pub fn marked_block(
    renderer: Renderer,
    document: &Document,
    detail: Detail<'_>,
    marks: &Marks,
) -> Block {
    let (mut notes, mut shows, mut lines) =
        (document.notes.clone(), document.shows, Cow::Borrowed(&document.lines));
    if let (Body::Text(text), Detail::Shortened(kept, kept_shows)) = (&document.body, detail) {
        shows = if shows == Shows::Outline { shows } else { kept_shows };
        lines = Cow::Owned(text.runs_of(kept).into_iter().map(Run::lines).collect());
        let clipped = kept.positions_of(&marks.clipped).line_count();
        let (kept, total) = (kept.line_count(), text.index().line_count());
        notes.retain(|note| !matches!(note, LedgerNote::Lines(_) | LedgerNote::Outline));
        notes.push(LedgerNote::Shortened { shows, kept, total });
        if clipped > 0 {
            notes.push(LedgerNote::Clipped(clipped));
        }
    }
    let (tag, attributes) = tag(document, &lines, shows);
    let mut writer = RunWriter::new(is_numbered(renderer, document), shows, escaped_tags);
    let _ = writeln!(writer.text, "<{tag}{attributes}>");
    match (&document.body, detail) {
        (Body::Image(url), _) => {
            let block = renderer.block(format!("<{tag}{attributes}/>\n\n"));
            return Block { image: Some(url.clone()), ..block };
        }
        (Body::Listing(listing), _) => {
            let fold = if let Detail::Folded(fold) = detail { fold } else { Fold::None };
            notes.push(LedgerNote::Listing { contents: contents_glob(document.label.as_str()) });
            if fold != Fold::None {
                notes.push(LedgerNote::Folded);
            }
            writer.push(&[Run { first: 1, text: &listing.text(fold) }]);
        }
        (Body::Text(text), Detail::Ends { keep, long_line }) => {
            notes.push(push_ends(
                &mut writer,
                document,
                text,
                cut::cut(text.as_str(), keep, long_line),
            ));
            if shows == Shows::Whole {
                shows = Shows::Excerpts;
            }
        }
        (Body::Text(text), Detail::Shortened(kept, _)) if document.shows == Shows::Outline => {
            writer.push(&text.runs_of(kept));
            writer.end_line();
            let removed = Count(text.index().line_count() - kept.line_count(), "line");
            let _ = writeln!(writer.text, "[... {removed} of the outline left out ...]");
        }
        (Body::Text(text), Detail::Shortened(kept, _)) => {
            kept::push(&mut writer, text, document.divisions.as_ref(), kept, marks);
        }
        (Body::Text(text), _) => writer.push(&text.runs()),
    }
    if matches!(detail, Detail::Ends { .. } | Detail::Shortened(..)) && document.lines.is_empty() {
        notes.extend(document.advice.page_text().map(LedgerNote::PageText));
    }
    writer.end_line();
    let _ = writeln!(writer.text, "</{tag}>\n");
    let mut block = renderer.block(writer.text);
    block.shown = Shown { shows, notes, warnings: document.warnings.clone(), ..block.shown };
    Block { lines: lines.into_owned(), ..block }
}

/// What `runs` of `document` add to its block, gaps aside.
pub fn size_of_runs(renderer: Renderer, document: &Document, runs: &[Run<'_>]) -> u64 {
    let mut writer = RunWriter::new(is_numbered(renderer, document), Shows::Outline, escaped_tags);
    writer.push(runs);
    renderer.size(&renderer.block(writer.text))
}

/// What a piece of a line adds to a block.
pub fn size_of_text(renderer: Renderer, text: &str) -> u64 {
    renderer.size(&renderer.block(escaped_tags(text).into_owned()))
}

/// About what a gap adds to the block of `document`, and what it adds when gaps are brief.
pub fn sizes_of_gap(renderer: Renderer, document: &Document, text: &Text) -> (u64, u64) {
    let mut writer = RunWriter::new(is_numbered(renderer, document), Shows::Excerpts, escaped_tags);
    let count = text.index().line_count();
    match &document.divisions {
        Some(divisions) => {
            let later_half = Lines { first: count / 2 + 1, last: count };
            kept::push_missing_parts(&mut writer, text, divisions, later_half);
        }
        None => writer.push_gap(Lines::one(text.line_number(count))),
    }
    let brief = size_of_text(renderer, BRIEF_GAP);
    (size_of_text(renderer, &writer.text).max(brief), brief)
}

fn is_numbered(renderer: Renderer, document: &Document) -> bool {
    renderer.numbers_lines && has_lines(document)
}

/// Whether a reference can ask for it by line numbers.
fn has_lines(document: &Document) -> bool {
    (document.kind == Kind::File && !document.is_converted()) || !document.lines.is_empty()
}

/// The note that tells the model of `total` sources that it does not have, with some `names`.
pub fn omitted(renderer: Renderer, names: &[Label], total: usize) -> Block {
    if total == 0 {
        return Block::default();
    }
    let names = name_list(names.iter().map(Label::attribute), total);
    renderer.block(format!("<omitted files=\"{total}\">{names}</omitted>\n\n"))
}

fn tag(document: &Document, lines: &Runs, shows: Shows) -> (&'static str, String) {
    let label = document.label.attribute();
    let (tag, mut attributes) = match document.kind {
        Kind::File | Kind::Glob => ("file", format!(" path=\"{label}\"")),
        Kind::Image => ("image", format!(" path=\"{label}\"")),
        Kind::Directory => ("directory", format!(" path=\"{label}\" shows=\"names only\"")),
        Kind::Url => ("page", format!(" url=\"{label}\"")),
        Kind::Stdin => ("stdin", String::new()),
        // Where it is shortened, its gaps say so.
        Kind::Diff => return ("file", format!(" path=\"{label}\" shows=\"diff\"")),
    };
    if let Some(title) = &document.title {
        let _ = write!(attributes, " title=\"{}\"", title.attribute());
    }
    match (lines.as_slice(), shows) {
        ([], _) if document.is_converted() && shows == Shows::Outline => {
            attributes += " shows=\"outline\""
        }
        ([], _) if document.is_converted() => attributes += " shows=\"text\"",
        ([], _) => {}
        ([lines], _) if has_lines(document) => attributes += &format!(" lines=\"{lines}\""),
        (_, Shows::Outline) => attributes += " shows=\"outline\"",
        _ => attributes += " shows=\"excerpts\"",
    }
    if let Some(note) = document.note {
        let _ = write!(attributes, " note=\"{note}\"");
    }
    (tag, attributes)
}

/// Writes both ends of `text` around a line about the cut, and returns that note.
fn push_ends(writer: &mut RunWriter, document: &Document, text: &Text, cut: Cut<'_>) -> LedgerNote {
    let rest = cut.missing_lines.and_then(|missing| {
        let (first, last) = (text.line_number(*missing.start()), text.line_number(*missing.end()));
        let all = Lines {
            first: text.line_number(0),
            last: text.line_number(cut.tail_line + decode::newlines(cut.tail.trim_end())),
        };
        document.advice.rest(Lines { first, last }, all)
    });
    let (note, length) =
        (LedgerNote::Cut { removed: cut.removed_chars, rest }, text.as_str().len());
    writer.push(&text.runs_in(0..cut.head.len(), 0));
    writer.end_line();
    let _ = writeln!(writer.text, "[... {note} ...]");
    writer.push(&text.runs_in(length - cut.tail.len()..length, cut.tail_line));
    note
}

pub(super) fn escaped_tags(text: &str) -> Cow<'_, str> {
    escape::frame_lines(text, "<", is_tag)
}

/// Whether `rest`, which follows a `<`, opens or closes one of this format's tags.
fn is_tag(rest: &str) -> bool {
    let rest = rest.strip_prefix('/').unwrap_or(rest);
    let mut after_names = TAGS.iter().filter_map(|tag| rest.strip_prefix(tag));
    after_names
        .any(|after| !after.starts_with(|c: char| c.is_alphanumeric() || c == '-' || c == '_'))
}

/// The glob for everything in `directory`, unless its name would be misread in a glob.
fn contents_glob(directory: &str) -> Option<String> {
    let glob = match directory.trim_end_matches('/') {
        _ if directory.contains(['*', '?', '{', '\\']) => return None,
        "." => "**".to_owned(),
        directory => format!("{directory}/**"),
    };
    scan::pasteable(&glob, "").filter(|reference| reference.len() <= limits::GLOB_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_stay_true_across_a_cut() {
        let document = Document::of_file("a&b", "aa\nbb\ncc\ndd");
        let block = block(Renderer::PLAIN, &document, Detail::Ends { keep: 6, long_line: 99 });
        let note = "[... 6 characters removed; raise --budget to read them ...]";
        assert_eq!(
            block.text,
            format!("<file path=\"a&amp;b\">\n1\taa\n{note}\n4\tdd\n</file>\n\n")
        );
    }
}
