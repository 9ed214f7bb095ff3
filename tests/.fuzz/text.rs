//! Coverage-guided fuzzing of the stages that read a stranger's text. The first byte of an input
//! picks the stage. Turn each finding into a test beside the stage.
//!
//! `cargo fuzz run --fuzz-dir tests/.fuzz --sanitizer none text -- -max_total_time=600`

#![no_main]
// The crate exports none of its stages, so they are compiled again here, and used only in part.
#![allow(dead_code, unused_imports)]

#[path = "../../src/base"]
mod base {
    pub mod cjk;
    pub mod label;
    pub mod limits;
    pub mod platform;
}
#[path = "../../src/text"]
mod text {
    pub mod glob;
    pub mod html;
    pub mod redact;
    pub mod scan;
}

use text::{glob, html, redact, scan};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((stage, text)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    match stage % 4 {
        0 => prompt(&text),
        1 => wildcard(first, rest),
        2 => drop(html::reduce(rest, Some(first))),
        _ => credentials(&text),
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

fn credentials(text: &str) {
    let redacted = redact::apply(text, &redact::find(text, Some("a.yml")));
    assert_eq!(redacted.matches('\n').count(), text.matches('\n').count());
}
