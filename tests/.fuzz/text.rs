//! Coverage-guided fuzzing of the stages that read a stranger's text. The first byte of an input
//! picks the stage. Turn each finding into a test beside the stage.
//!
//! `cargo fuzz run --fuzz-dir tests/.fuzz --sanitizer none text -- -max_total_time=600`

#![no_main]

use std::io::Cursor;

use refinject::internals::lines::{LineIndex, Runs};
use refinject::internals::part::{self, Context, Part, PartIndex, PartSource};
use refinject::internals::rank::{self, ContentKind, Room};
use refinject::internals::{convert, diff, glob, html, places, redact, scan};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((stage, bytes)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(bytes);
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    match stage % 8 {
        0 => prompt(&text),
        1 => wildcard(first, rest),
        2 => drop(html::reduce(rest, Some(first))),
        3 => credentials(first, rest),
        4 => parts(first, rest),
        5 => pointers(&text),
        6 => shortening(first, rest),
        _ => document(bytes),
    }
});

/// References stand in order, apart, and on character boundaries.
fn prompt(prompt: &str) {
    let mut taken = 0;
    for reference in scan::scan(prompt).map(|scan| scan.references).unwrap_or_default() {
        assert!(reference.at >= taken && prompt[reference.at..].starts_with('@'));
        let target = reference.target;
        for spelling in target.other_spellings().into_iter().chain([target.spelling()]) {
            let end = reference.at + 1 + spelling.length;
            assert!(!spelling.text.is_empty() && prompt.is_char_boundary(end));
            taken = taken.max(end);
        }
    }
    assert!(scan::every_target(prompt).all(|target| !target.is_empty()));
}

/// No match hides in a directory that the sweep would not enter.
fn wildcard(pattern: &str, path: &str) {
    let Some(Ok(glob)) = glob::Glob::parse(pattern) else { return };
    let is_real = !path.contains('\0') && !path.split('/').any(str::is_empty);
    if is_real && glob.matches(path) {
        assert!(path.rsplit_once('/').is_none_or(|(parent, _)| glob.may_enter(parent)));
    }
}

fn credentials(path: &str, text: &str) {
    let redacted = redact::apply(text, &redact::find(text, Some(path)));
    assert_eq!(redacted.matches('\n').count(), text.matches('\n').count());
}

/// However `target` is read as a file and a part, the part lies within `text`, in order.
fn parts(target: &str, text: &str) {
    let _ = part::split_sweep(target);
    for (path, part) in part::splits(target) {
        let (reader, size) = (Cursor::new(text), text.len() as u64);
        let source = &mut PartSource { reader, size, path, fallback: encoding_rs::UTF_8 };
        let (mut index, context) = (PartIndex::default(), Context::Definition { longest: 200 });
        let extents = match part {
            Part::Lines(spans) => index.ranges(&spans, source, context),
            Part::Named(name) => index.named(&name, source),
            Part::Outline | Part::Malformed => {
                assert_well_formed(&part::outline(path, text).unwrap_or_default());
                continue;
            }
        };
        let mut read = 0;
        for extent in extents.unwrap_or_default() {
            assert!(read <= extent.bytes.start && extent.bytes.end <= size);
            read = extent.bytes.end;
        }
    }
}

fn pointers(text: &str) {
    for host in [diff::Host::Output, diff::Host::Prose] {
        let mut bodies = diff::read(text).filter_map(|section| section.content(host));
        assert!(bodies.all(|body| text.get(body).is_some()));
    }
    for mention in places::find(text).mentions {
        match mention {
            places::Mention::Place(place) => assert!(!place.paths.is_empty()),
            places::Mention::Diff(diff) => {
                assert_well_formed(&diff.locate(&diff::FileLines::new(text)).lines)
            }
        }
    }
}

/// `question` is the file's name too.
fn shortening(question: &str, text: &str) {
    if text.is_empty() {
        return;
    }
    let query = rank::Query::new(question, "");
    let room = Room { size: 300, bytes: 300, per_line: 2, measure: &|text| text.len() as u64 };
    let by_name = ContentKind::of_file(question, text);
    for kind in [by_name, ContentKind::Table(&[]), ContentKind::Log, ContentKind::Diff] {
        let shortening = rank::shorten(kind, &query, text, &room);
        if let Some(clipped) = shortening.clipped {
            assert_eq!(clipped.text.lines().count(), text.lines().count());
        }
        shortening.excerpts.iter().for_each(|(runs, _)| assert_well_formed(runs));
    }
    let (files, texts) = ([rank::File { path: question, marked: None }], OneText(text));
    let request = rank::Request::new(question, &files, &texts, rank::Goal::AutoFit, 300);
    rank::select(&request).offers.iter().for_each(|offer| assert_well_formed(&offer.lines));
}

struct OneText<'a>(&'a str);

impl rank::Texts for OneText<'_> {
    fn read(&self, _: usize) -> Option<String> {
        Some(self.0.into())
    }

    fn skim(&self, _: usize) -> Option<Vec<u8>> {
        Some(self.0.into())
    }
}

fn document(bytes: &[u8]) {
    let Ok(Some(converted)) = convert::convert(bytes, true) else { return };
    let count = LineIndex::new(&converted.text).line_count();
    for lines in converted.part_names().iter().filter_map(|name| converted.part(name).ok()) {
        assert!(1 <= lines.first && lines.first <= lines.last && lines.last <= count);
    }
}

fn assert_well_formed(runs: &Runs) {
    assert!(runs.iter().all(|run| 1 <= run.first && run.first <= run.last));
}
