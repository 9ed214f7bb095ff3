//! Whole outputs for small pages, one module for each stage that shapes them.

mod charsets;
mod content;
mod fragments;
mod hostile;
mod layout;
mod meaning;
mod parsing;
mod tables;

use super::reduce;

/// Long enough to count as an article by itself.
fn prose() -> String {
    ["An ordinary sentence that a reader came here for."; 12].join(" ")
}

/// Checks each page's text. `PROSE` stands for [`prose`] on both sides.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        let page = reduce(&html.replace("PROSE", &prose()), None);
        let text = page.map(|page| page.text.replace(&prose(), "PROSE"));
        assert_eq!(text.as_deref(), Some(*expected), "{html}");
    }
}
