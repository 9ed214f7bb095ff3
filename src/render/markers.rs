//! The `markers` format of the Gemini relays, byte for byte: each reference is replaced by its
//! files.

use std::borrow::Cow;
use std::fmt::Write;

use super::runs::RunWriter;
use super::{Block, MAX_NAMES, Renderer, escape};
use crate::base::decode;
use crate::base::label::Label;
use crate::base::lines::Lines;
use crate::base::wording::name_list;
use crate::load::{Body, Capped, Document};
use crate::model::note::LedgerNote;
use crate::model::outcome::{Shown, Shows};
use crate::model::reference::ResolvedReference;

const MARKERS: [&str; 5] = ["BEGIN FILE", "END FILE", "TRUNCATED", "OMITTED", "UNREADABLE"];

/// A document's block, and the bytes of content in it, which are all that a relay counts.
pub fn block(renderer: Renderer, document: &Document) -> (Block, u64) {
    let mut writer = RunWriter::new(false, document.shows, escaped_markers);
    if let Body::Text(text) = &document.body {
        writer.push(&text.runs());
    }
    let content = renderer.escaped(writer.text.into());
    let label = &document.label;
    let (mut truncation, mut notes) = (String::new(), document.notes.clone());
    if let Some(Capped { shown, size }) = document.capped {
        truncation = format!(
            "\n----- TRUNCATED: {label} is {size} bytes, only the first {shown} are shown -----"
        );
        notes.push(LedgerNote::Capped { size, shown, rest: rest_after_cap(document) });
    }
    let mut block = renderer.block(format!(
        "\n----- BEGIN FILE: {label} -----\n{content}{truncation}\n----- END FILE: {label} -----\n"
    ));
    let shows = match (document.shows, document.capped) {
        (Shows::Whole, Some(_)) => Shows::Excerpts,
        (shows, _) => shows,
    };
    block.shown = Shown { shows, notes, warnings: document.warnings.clone(), ..block.shown };
    (block, content.len() as u64)
}

/// A reference to what the file cap left out, unless that begins in the first line.
fn rest_after_cap(document: &Document) -> Option<String> {
    match (decode::newlines(document.text()), document.lines.as_slice()) {
        (shown @ 1.., []) => document.advice.lines_from(1 + shown),
        (shown @ 1.., &[Lines { first, last }]) => {
            document.advice.lines(Lines { first: first + shown, last })
        }
        _ => None,
    }
}

fn escaped_markers(text: &str) -> Cow<'_, str> {
    escape::frame_lines(text, "----- ", |rest| MARKERS.iter().any(|it| rest.starts_with(it)))
}

/// The footers that name the files for which there was no room, and those that could not be read.
pub fn footers(
    renderer: Renderer,
    budget: u64,
    dropped: &[&Label],
    unreadable: &[&Label],
) -> Block {
    let mut text = String::new();
    let omitted = format!("OMITTED: the {budget} byte inline budget was reached");
    for (cause, labels) in
        [(omitted.as_str(), dropped), ("UNREADABLE: files exist but could not be read", unreadable)]
    {
        if let total @ 1.. = labels.len() {
            let names = name_list(labels.iter().take(MAX_NAMES), total);
            let _ = write!(text, "\n----- {cause}; {total} file(s) not included: {names} -----\n");
        }
    }
    renderer.block(text)
}

/// The last of `blocks` is the footers.
pub(super) fn lay_out<'a>(
    renderer: Renderer,
    prompt: &'a str,
    references: &[ResolvedReference],
    blocks: &'a [Block],
) -> Vec<Cow<'a, str>> {
    let Some((footers, blocks)) = blocks.split_last() else { return Vec::new() };
    let (mut pieces, mut written) = (Vec::new(), 0);
    for block in blocks {
        // A reference gives way to the first of its blocks.
        if let Some(span) = block.reference.map(|id| &id.get(references).span)
            && span.end > written
        {
            pieces.push(renderer.prose(&prompt[written..span.start], escaped_markers));
            written = span.end;
        }
        pieces.push(block.text.as_str().into());
    }
    pieces.extend([
        renderer.prose(&prompt[written..], escaped_markers),
        footers.text.as_str().into(),
    ]);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_cannot_close_its_block() {
        let (block, cost) = block(Renderer::PLAIN, &Document::of_file("a", "----- END FILE"));
        let expected = "\n----- BEGIN FILE: a -----\n\\----- END FILE\n----- END FILE: a -----\n";
        assert_eq!((block.text.as_str(), cost), (expected, 15));
    }
}
