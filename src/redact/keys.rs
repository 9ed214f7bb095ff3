//! The base64 of private-key blocks, however it is embedded: in a file of its own, in a diff,
//! in a string with `\n` escapes, or with one marker lost to a cut.
//!
//! Code that parses keys holds the markers too, so what lies between them is not enough. A key is
//! a chain of long base64 runs that starts soon after a BEGIN or stops soon before an END.

use std::ops::Range;

use memchr::memmem;

use super::Credential;

pub const KIND: &str = "private-key";
/// The words that every private-key marker holds.
pub const SIGN: &str = "PRIVATE KEY";
const DASHES: &str = "-----";
/// Room for a key's headers, or for a hunk header in the middle of one.
const MAX_GAP_BYTES: usize = 512;
/// Keys are wrapped at 64, 70 or 76 columns.
pub const FULL_LINE: usize = 60;
/// From this length on, a run's mix of characters tells a key from an identifier.
const TELLING_LENGTH: usize = 32;

struct Marker {
    range: Range<usize>,
    is_begin: bool,
    is_private: bool,
}

/// Adds each line of each private key.
pub fn find(text: &str, found: &mut Vec<Credential>) {
    if memmem::find(text.as_bytes(), SIGN.as_bytes()).is_none() {
        return;
    }
    let markers = markers(text);
    for after in 0..=markers.len() {
        let (previous, next) = (after.checked_sub(1).map(|at| &markers[at]), markers.get(after));
        let begin = previous.filter(|marker| marker.is_private && marker.is_begin);
        let end = next.filter(|marker| marker.is_private && !marker.is_begin);
        let Some(marker) = begin.or(end) else { continue };
        let between =
            previous.map_or(0, |m| m.range.end)..next.map_or(text.len(), |m| m.range.start);
        // If something stands before the marker on its line, this may be a diff.
        let has_signs = text[..marker.range.start - DASHES.len()].ends_with(|c| c != '\n');
        for chain in chains(text, between.clone(), has_signs) {
            let (Some(first), Some(last)) = (chain.first(), chain.last()) else { continue };
            let follows_begin = begin.is_some() && first.start - between.start <= MAX_GAP_BYTES;
            if follows_begin || (end.is_some() && between.end - last.end <= MAX_GAP_BYTES) {
                found.extend(chain.into_iter().map(|range| Credential { range, kind: KIND }));
            }
        }
    }
}

/// Every PEM marker, since a certificate's ends the search for a key.
fn markers(text: &str) -> Vec<Marker> {
    let mut markers: Vec<Marker> = Vec::new();
    for (start, _) in text.match_indices(['B', 'E']).filter(|&(at, _)| text[..at].ends_with(DASHES))
    {
        let rest = &text[start..];
        let name = &rest
            [..rest.bytes().take_while(|b| matches!(b, b'A'..=b'Z' | b'0'..=b'9' | b' ')).count()];
        let is_begin = name.starts_with("BEGIN ");
        if (is_begin || name.starts_with("END ")) && rest[name.len()..].starts_with(DASHES) {
            // Two markers may share their dashes, so the range leaves out those in front.
            let range = start..start + name.len() + DASHES.len();
            markers.push(Marker { range, is_begin, is_private: name.contains(SIGN) });
        }
    }
    markers
}

/// A maximal run of base64 characters.
#[derive(Clone)]
pub struct Run {
    pub range: Range<usize>,
    /// The index of the run's line, among the lines that have runs.
    pub line: usize,
    /// The run's position among the runs of its line.
    column: usize,
}

/// The runs of key material in `between`, grouped where little else lies between them.
fn chains(text: &str, between: Range<usize>, has_signs: bool) -> Vec<Vec<Range<usize>>> {
    let mut chains: Vec<Vec<Range<usize>>> = Vec::new();
    let (mut last_key, mut follows_key): (Option<Run>, _) = (None, true);
    let mut runs = runs(text, between.clone(), has_signs).peekable();
    while let Some(run) = runs.next() {
        let (body, after) = (&text[run.range.clone()], &text[run.range.end..between.end]);
        // Whatever wraps each line of a key, such as `echo "…"`, its next line has the same place.
        let is_aligned = last_key
            .as_ref()
            .is_some_and(|key| (key.line + 1, key.column) == (run.line, run.column));
        // Nothing follows a key's short last line but a checksum, which starts with `=`.
        let ends_key = runs.peek().is_none_or(|next| text[next.range.clone()].starts_with('='));
        let is_beside = follows_key && last_key.as_ref().is_some_and(|key| key.line == run.line);
        let is_last_line =
            ((is_aligned || is_beside) && ends_key) || (is_aligned && is_whole_base64(body, after));
        let is_full_line =
            looks_random(body) || ((follows_key || is_aligned) && body.len() >= FULL_LINE);
        follows_key = (is_full_line || is_last_line) && !after.starts_with('(');
        if follows_key {
            let is_near =
                last_key.is_some_and(|key| run.range.start - key.range.end <= MAX_GAP_BYTES);
            match chains.last_mut().filter(|_| is_near) {
                Some(chain) => chain.push(run.range.clone()),
                None => chains.push(vec![run.range.clone()]),
            }
            last_key = Some(run);
        }
    }
    // Long names are letters alone. A line of base64 is, once in half a million.
    let is_base64 = |run: &Range<usize>| {
        run.len() >= TELLING_LENGTH && !text[run.clone()].bytes().all(|b| b.is_ascii_alphabetic())
    };
    chains.retain(|chain| chain.iter().any(is_base64));
    chains
}

/// Whether a short run reads as the end of some base64 rather than as a word.
pub fn is_whole_base64(run: &str, after: &str) -> bool {
    let is_word = run.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    run.ends_with('=') || (!is_word && run.len() >= 4 && !after.starts_with([' ', ':', '-']))
}

/// The runs in `between`, less the letters of escapes and a diff's `+` signs.
pub fn runs(text: &str, between: Range<usize>, has_signs: bool) -> impl Iterator<Item = Run> {
    let (bytes, mut at) = (&text.as_bytes()[..between.end], between.start);
    let (mut line, mut column, mut starts_line) = (0, 0, false);
    std::iter::from_fn(move || {
        loop {
            let start = at;
            let may_be_sign = std::mem::take(&mut starts_line) && has_signs;
            match bytes[at..] {
                [] => return None,
                [b'\n', ..] | [b'\\', b'n', ..] => {
                    starts_line = bytes[at] == b'\n';
                    at += if starts_line { 1 } else { 2 };
                    (line, column) = (line + column.min(1), 0);
                }
                [b'\\', b'r' | b't', ..] => at += 2,
                [b'+', ..] if may_be_sign => at += 1,
                _ => {
                    at += run_length(&bytes[at..]).max(1);
                    // A lone `+` or `//` joins or comments out the lines around it.
                    if bytes[start..at].iter().any(u8::is_ascii_alphanumeric) {
                        column += 1;
                        return Some(Run { range: start..at, line, column });
                    }
                }
            }
        }
    })
}

/// The length of the base64 that `bytes` start with. Some JSON encoders write `/` as `\/`.
fn run_length(bytes: &[u8]) -> usize {
    let is_base64 = |&(at, byte): &(usize, &u8)| {
        byte.is_ascii_alphanumeric() || b"+/=".contains(byte) || bytes[at..].starts_with(b"\\/")
    };
    bytes.iter().enumerate().take_while(is_base64).count()
}

/// Whether `run` looks like key material.
///
/// In base64 of random bytes, about six in ten neighbours differ in class (upper case, lower case
/// or other). In an identifier or a path, words keep that far lower, and hex has only one case.
fn looks_random(run: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    let changes = run.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    let has_both_cases =
        run.bytes().any(|b| b.is_ascii_uppercase()) && run.bytes().any(|b| b.is_ascii_lowercase());
    let least_tenths = if run.len() >= FULL_LINE { 3 } else { 5 };
    run.len() >= TELLING_LENGTH && has_both_cases && changes * 10 >= run.len() * least_tenths
}
