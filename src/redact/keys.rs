//! The base64 of private-key blocks, however it is embedded: in a file of its own, in a diff,
//! in a string with `\n` escapes, or with one marker lost to a cut.
//!
//! Code that parses keys holds the markers too, so what lies between them is not enough. A key is
//! a chain of long base64 runs that starts soon after a BEGIN or stops soon before an END.

use std::ops::Range;

/// Every private-key marker holds this.
pub const SIGN: &str = "PRIVATE KEY";
const DASHES: &str = "-----";
/// Room for a key's headers, or for a hunk header in the middle of one.
const MOST_GAP: usize = 512;
/// Keys are wrapped at 64, 70 or 76 columns.
const FULL_LINE: usize = 60;
/// From this length on, a run's mix of characters tells a key from an identifier.
const TELLING_LENGTH: usize = 32;

struct Marker {
    range: Range<usize>,
    is_begin: bool,
    is_private: bool,
}

pub fn find(text: &str) -> Vec<Range<usize>> {
    let markers = markers(text);
    let mut found = Vec::new();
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
            let follows_begin = begin.is_some() && first.start - between.start <= MOST_GAP;
            if follows_begin || (end.is_some() && between.end - last.end <= MOST_GAP) {
                found.extend(chain);
            }
        }
    }
    found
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

/// The runs of key material in `between`, grouped where little else lies between them.
fn chains(text: &str, between: Range<usize>, has_signs: bool) -> Vec<Vec<Range<usize>>> {
    let mut chains: Vec<Vec<Range<usize>>> = Vec::new();
    let (mut last_key_end, mut follows_key) = (None, true);
    let mut runs = runs(text, between.clone(), has_signs).peekable();
    while let Some(run) = runs.next() {
        let (body, next) = (&text[run.clone()], runs.peek().map(|next| &text[next.clone()]));
        // The last line is short. Nothing follows it but a checksum, which starts with `=`.
        let is_last_line = follows_key
            && last_key_end.is_some()
            && (next.is_none_or(|next| next.starts_with('='))
                || body.ends_with('=')
                || is_whole_line(text, &run));
        follows_key =
            looks_random(body) || (follows_key && body.len() >= FULL_LINE) || is_last_line;
        if follows_key {
            match chains
                .last_mut()
                .filter(|_| last_key_end.is_some_and(|end| run.start - end <= MOST_GAP))
            {
                Some(chain) => chain.push(run.clone()),
                None => chains.push(vec![run.clone()]),
            }
            last_key_end = Some(run.end);
        }
    }
    chains
}

/// Whether `run` could be a short line of base64 with more text on the lines after it.
fn is_whole_line(text: &str, run: &Range<usize>) -> bool {
    let body = &text[run.clone()];
    let is_mixed = body.bytes().skip(1).any(|b| b.is_ascii_uppercase())
        && body.bytes().any(|b| b.is_ascii_lowercase());
    is_mixed && body.len().is_multiple_of(4) && text[run.end..].starts_with(['\n', '\r', '\\'])
}

/// The maximal runs of base64 characters, less the letters of escapes and a diff's `+` signs.
fn runs(text: &str, between: Range<usize>, has_signs: bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (&text.as_bytes()[..between.end], between.start);
    std::iter::from_fn(move || {
        loop {
            let start = at;
            let is_sign = has_signs && bytes[..start].ends_with(b"\n");
            match bytes[at..] {
                [] => return None,
                [b'\\', b'n' | b'r' | b't', ..] => at += 2,
                [b'+', ..] if is_sign => at += 1,
                _ => {
                    at += run_length(&bytes[at..]).max(1);
                    // A lone `+` or `//` joins or comments out the lines around it.
                    if bytes[start..at].iter().any(u8::is_ascii_alphanumeric) {
                        return Some(start..at);
                    }
                }
            }
        }
    })
}

/// Some JSON encoders write `/` as `\/`.
fn run_length(bytes: &[u8]) -> usize {
    let is_base64 = |&(at, byte): &(usize, &u8)| {
        byte.is_ascii_alphanumeric() || b"+/=".contains(byte) || bytes[at..].starts_with(b"\\/")
    };
    bytes.iter().enumerate().take_while(is_base64).count()
}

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
