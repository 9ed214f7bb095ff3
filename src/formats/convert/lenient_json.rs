//! Python writes and reads two things that JSON does not allow, so notebooks have them: `NaN` or
//! `Infinity` for a number, and half of a surrogate pair in a string.

use serde::de::DeserializeOwned;

const NOT_NUMBERS: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];

pub fn parse<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(json).or_else(|_| serde_json::from_slice(&mended(json)))
}

/// With those numbers as strings, and U+FFFD for each such half. No line moves.
fn mended(mut json: &[u8]) -> Vec<u8> {
    let (mut mended, mut is_in_string) = (Vec::with_capacity(json.len()), false);
    while let Some(&byte) = json.first() {
        let mut length = 1;
        if is_in_string && byte == b'\\' {
            let kept: &[u8];
            (length, kept) = match (code_unit(json), json.get(6..).and_then(code_unit)) {
                (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, &json[..12]),
                (Some(0xD800..=0xDFFF), _) => (6, &br"\ufffd"[..]),
                _ => (json.len().min(2), &json[..json.len().min(2)]),
            };
            mended.extend(kept);
        } else if !is_in_string
            && let Some(word) = NOT_NUMBERS.into_iter().find(|word| json.starts_with(word))
        {
            length = word.len();
            mended.extend([b"\"", word, b"\""].concat());
        } else {
            is_in_string ^= byte == b'"';
            mended.push(byte);
        }
        json = &json[length..];
    }
    mended
}

/// The value of the `\uXXXX` that `json` starts with.
fn code_unit(json: &[u8]) -> Option<u16> {
    let digits = json.strip_prefix(br"\u")?.get(..4)?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
