//! Redaction replaces unmistakable credentials with `[REDACTED:kind]`.
//!
//! It knows only shapes that ordinary code does not have, since changing code by mistake would
//! mislead the model. No credential spans a line end, so line numbers stay true.

mod keys;
mod shapes;

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use self::shapes::SHAPES;

#[derive(Debug, PartialEq, Eq)]
pub struct Credential {
    pub range: Range<usize>,
    pub kind: &'static str,
}

/// Finds every shape's opening in one pass. Nothing more runs on a text that has none.
static OPENINGS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let openings = shapes::openings().map(|(opening, _)| opening).chain([keys::SIGN]);
    let mut builder = AhoCorasick::builder();
    // The quickest kind to build. Its vectorised prefilter does the searching.
    builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).match_kind(MatchKind::LeftmostFirst);
    builder.dense_depth(0).build(openings).ok()
});

/// The credentials that lie in `text`, wholly or in part, given what stands on either side of it.
pub fn find_between(lead: &str, text: &str, trail: &str) -> Vec<Credential> {
    if lead.is_empty() && trail.is_empty() {
        return find(text);
    }
    let within = |Credential { range, kind }| {
        let [start, end] =
            [range.start, range.end].map(|at| at.saturating_sub(lead.len()).min(text.len()));
        (start < end).then_some(Credential { range: start..end, kind })
    };
    find(&[lead, text, trail].concat()).into_iter().filter_map(within).collect()
}

/// The credentials in `text`, in order and without overlaps.
fn find(text: &str) -> Vec<Credential> {
    let (mut found, mut has_key_sign) = (Vec::new(), false);
    for opening in OPENINGS.iter().flat_map(|openings| openings.find_iter(text)) {
        match shapes::openings().nth(opening.pattern().as_usize()) {
            Some((_, shape)) => found.extend(SHAPES[shape].at(text, opening.start())),
            None => has_key_sign = true,
        }
    }
    if has_key_sign {
        found.extend(
            keys::find(text).into_iter().map(|range| Credential { range, kind: "private-key" }),
        );
        found.sort_by_key(|credential| (credential.range.start, !credential.range.end));
    }
    found.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        overlaps
    });
    found
}

pub fn apply(text: &str, credentials: &[Credential]) -> String {
    let (mut redacted, mut copied) = (String::with_capacity(text.len()), 0);
    for Credential { range, kind } in credentials {
        redacted.extend([&text[copied..range.start], "[REDACTED:", kind, "]"]);
        copied = range.end;
    }
    redacted + &text[copied..]
}

/// Those of `names` that can be offered without showing a credential which the text has redacted.
pub fn harmless(mut names: Vec<String>) -> Vec<String> {
    names.retain(|name| find_between("", name, "").is_empty());
    names
}

#[cfg(test)]
mod tests;
