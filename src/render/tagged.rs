//! The tagged blocks of the `text` and `json` formats.

use std::fmt::Write;

use super::{Block, Renderer, escape};
use crate::base::label::Label;
use crate::base::limits;
use crate::base::wording::name_list;
use crate::load::{Body, Document, Run, Text};
use crate::model::candidate::Kind;
use crate::model::note::LedgerNote;
use crate::text::lines::Lines;
use crate::text::listing::Fold;
use crate::text::{cut, scan};

const TAGS: [&str; 6] = ["file", "stdin", "directory", "page", "image", "omitted"];

/// How much of a document a block shows.
#[derive(Clone, Copy, Debug)]
pub enum Detail {
    Whole,
    /// About `keep` bytes from the two ends of a text. See [`cut::cut`].
    Ends {
        keep: usize,
        long_line: usize,
    },
    Folded(Fold),
}

pub fn block(renderer: Renderer, document: &Document, detail: Detail) -> Block {
    let is_numbered =
        renderer.numbers_lines && (document.kind == Kind::File || document.lines.is_some());
    let (tag, attributes) = tag(document);
    let mut writer = Writer {
        text: format!("<{tag}{attributes}>\n"),
        notes: document.notes.clone(),
        is_numbered,
    };
    match (&document.body, detail) {
        (Body::Image(url), _) => {
            return Block {
                image: Some(url.clone()),
                ..renderer.block(format!("<{tag}{attributes}/>\n\n"))
            };
        }
        (Body::Listing(listing), _) => {
            let fold = if let Detail::Folded(fold) = detail { fold } else { Fold::None };
            writer
                .notes
                .push(LedgerNote::Listing { contents: contents_glob(document.label.as_str()) });
            if fold != Fold::None {
                writer.notes.push(LedgerNote::Folded);
            }
            writer.push(&[Run { first: 1, text: &listing.text(fold) }]);
        }
        (Body::Text(text), Detail::Ends { keep, long_line }) => {
            writer.push_ends(document, text, keep, long_line)
        }
        (Body::Text(text), _) => writer.push(&text.runs()),
    }
    let _ = writeln!(writer.text, "</{tag}>\n");
    let mut block = renderer.block(writer.text);
    block.shown.notes = writer.notes;
    block.shown.warnings = document.warnings.clone();
    block
}

/// The note that tells the model of `total` sources that it does not have, with some `names`.
pub fn omitted(renderer: Renderer, names: &[Label], total: usize) -> Block {
    if total == 0 {
        return Block::default();
    }
    let names = name_list(names.iter().map(Label::attribute), total);
    renderer.block(format!("<omitted files=\"{total}\">{names}</omitted>\n\n"))
}

fn tag(document: &Document) -> (&'static str, String) {
    let label = document.label.attribute();
    let (tag, mut attributes) = match document.kind {
        Kind::File | Kind::Glob => ("file", format!(" path=\"{label}\"")),
        Kind::Image => ("image", format!(" path=\"{label}\"")),
        Kind::Directory => ("directory", format!(" path=\"{label}\" shows=\"names only\"")),
        Kind::Url => ("page", format!(" url=\"{label}\"")),
        Kind::Stdin => ("stdin", String::new()),
    };
    if let Some(title) = &document.title {
        let _ = write!(attributes, " title=\"{}\"", title.attribute());
    }
    if let Some(lines) = document.lines {
        let _ = write!(attributes, " lines=\"{lines}\"");
    }
    (tag, attributes)
}

struct Writer {
    text: String,
    notes: Vec<LedgerNote>,
    is_numbered: bool,
}

impl Writer {
    fn push_ends(&mut self, document: &Document, text: &Text, keep: usize, long_line: usize) {
        let (cut, length) = (cut::cut(text.as_str(), keep, long_line), text.as_str().len());
        let rest = cut.missing_lines.and_then(|missing| {
            let (first, last) =
                (text.line_number(*missing.start()), text.line_number(*missing.end()));
            document.advice.lines(Lines { first, last })
        });
        let note = LedgerNote::Cut { removed: cut.removed_chars, rest };
        self.push(&text.runs_in(0..cut.head.len(), 0));
        let _ = writeln!(self.text, "[... {note} ...]");
        self.push(&text.runs_in(length - cut.tail.len()..length, cut.tail_line));
        self.notes.push(note);
    }

    fn push(&mut self, runs: &[Run<'_>]) {
        for run in runs {
            self.text.reserve(run.text.len() + run.text.len() / 4 + 16);
            if self.is_numbered {
                self.push_numbered(run);
            } else {
                self.text += &escape::frame_lines(run.text, "<", is_tag);
            }
            if !self.text.ends_with('\n') {
                self.text.push('\n');
            }
        }
    }

    /// The numbers are not padded, since padding doubles what they cost in tokens.
    fn push_numbered(&mut self, run: &Run<'_>) {
        let (mut digits, mut rest, mut number) = (itoa::Buffer::new(), run.text, run.first);
        while !rest.is_empty() {
            let end = memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |at| at + 1);
            self.text.extend([digits.format(number), "\t", &rest[..end]]);
            (rest, number) = (&rest[end..], number + 1);
        }
    }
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
