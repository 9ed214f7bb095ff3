//! A wrapped key is a private-key block that was put through base64 again, alone or inside a larger
//! file, as Kubernetes secrets and CI variables hold them.

use std::ops::Range;

use super::keys::{self, FULL_LINE};
use super::{Credential, words};

/// The end of a private key's marker in base64, at each of the three offsets that it can have.
const SIGNS: [&str; 3] = ["UFJJVkFURSBLRVktLS0t", "UklWQVRFIEtFWS0tLS0t", "SVZBVEUgS0VZLS0t"];
/// Shorter base64 has room for a marker but not for a key.
const MIN_WRAPPED_BYTES: usize = 100;

/// Adds each line of the base64 that starts with `run`, if that holds a key. Returns its end.
pub fn find(text: &str, run: Range<usize>, found: &mut Vec<Credential>) -> usize {
    if run.len() < FULL_LINE {
        return run.end;
    }
    let lines = lines(text, run.clone());
    let end = lines.last().map_or(run.end, |line| line.end);
    let joined: String = lines.iter().map(|line| &text[line.clone()]).collect();
    if joined.len() >= MIN_WRAPPED_BYTES && SIGNS.iter().any(|sign| joined.contains(sign)) {
        found.extend(lines.into_iter().map(|range| Credential { range, kind: keys::KIND }));
    }
    end
}

/// The lines of the base64 that starts with `first`. All but the last are full.
fn lines(text: &str, first: Range<usize>) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    let mut width = 0;
    for run in keys::runs(text, start_of_base64(text, first)..text.len(), true) {
        let (body, after) = (&text[run.range.clone()], &text[run.range.end..]);
        // A `+` that starts a line may have been taken for a diff's sign.
        let is_full = body.len() >= FULL_LINE && (lines.is_empty() || body.len() <= width + 1);
        let is_last = body.len() <= width && keys::is_whole_base64(body, after);
        if run.line != lines.len() || !(is_full || is_last) {
            break;
        }
        width = width.max(body.len());
        lines.push(run.range);
        if !is_full || body.ends_with('=') {
            break;
        }
    }
    lines
}

/// Where a run starts once a diff's sign, and the end of an escape, are left out.
fn start_of_base64(text: &str, run: Range<usize>) -> usize {
    const MAX_STUCK_BYTES: usize = 4;
    let bytes = text.as_bytes();
    let is_start = |&at: &usize| bytes[at] != b'/' && !words::continues_a_name(&bytes[..at]);
    (run.start..=run.start + MAX_STUCK_BYTES).rev().find(is_start).unwrap_or(run.start)
}
