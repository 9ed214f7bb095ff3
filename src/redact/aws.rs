//! An AWS secret key is forty characters of base64 with no prefix. Only its company gives it away:
//! a name before it, or the key's ID nearby.

use std::ops::Range;

use memchr::memmem;

use super::shapes::AWS_ID_SIGNS;
use super::{Credential, words};

pub const SECRET_LENGTH: usize = 40;
/// `{"` in base64: a signed cookie often stands near the words "secret key".
const JSON_OPENING: &[u8] = b"eyJ";
const ID_LENGTH: usize = 20;
/// Room for a name and what assigns to it, which may be a `value:` on the next line.
const NAME_REACH: usize = 100;
/// Room for a few lines of other settings between an ID and its key.
const ID_REACH: usize = 300;

/// The secret key that a `run` of base64 is, if it is one.
pub fn secret_key(text: &str, run: Range<usize>) -> Option<Credential> {
    // A diff's sign, or the end of an escape, may stick to the key's front.
    const MAX_STUCK_BYTES: usize = 4;
    let range = run.end.checked_sub(SECRET_LENGTH)?..run.end;
    let bytes = text.as_bytes();
    let (before, key, after) = (&bytes[..range.start], &bytes[range.clone()], &bytes[range.end..]);
    if run.len() > SECRET_LENGTH + MAX_STUCK_BYTES
        || words::continues_a_name(before)
        || matches!(after.first(), Some(b'_' | b'=' | b'('))
        || key.starts_with(JSON_OPENING)
    {
        return None;
    }
    let name = letters(last(before, NAME_REACH));
    let is_secret = name.ends_with("secretaccesskey")
        || (looks_random(key)
            && (names_a_secret_key(&name)
                || holds_an_id(last(before, ID_REACH))
                || holds_an_id(&after[..after.len().min(ID_REACH)])));
    if is_secret { Some(Credential { range, kind: "aws" }) } else { None }
}

/// The session token that a `run` of base64 is, if it has the name of one before it.
pub fn session_token(text: &str, run: Range<usize>) -> Option<Credential> {
    const MIN_TOKEN_BYTES: usize = 100;
    if run.len() < MIN_TOKEN_BYTES {
        return None;
    }
    let name = letters(last(&text.as_bytes()[..run.start], NAME_REACH));
    let is_named = name.ends_with("awssessiontoken") || name.ends_with("amzsecuritytoken");
    let padding = text[run.end..].bytes().take_while(|&byte| byte == b'=').count();
    if is_named {
        Some(Credential { range: run.start..run.end + padding, kind: "aws" })
    } else {
        None
    }
}

fn last(bytes: &[u8], most: usize) -> &[u8] {
    &bytes[bytes.len().saturating_sub(most)..]
}

/// The letters and digits alone, in lower case, so that every spelling of a name is the same.
fn letters(bytes: &[u8]) -> String {
    let kept = bytes.iter().filter(|byte| byte.is_ascii_alphanumeric());
    kept.map(|byte| char::from(byte.to_ascii_lowercase())).collect()
}

fn names_a_secret_key(letters: &str) -> bool {
    ["secretaccess", "secretkey", "keysecret", "accesssecret", "awssecret", "s3secret", "awskey"]
        .iter()
        .any(|name| letters.contains(name))
}

fn holds_an_id(bytes: &[u8]) -> bool {
    let mut starts = AWS_ID_SIGNS.iter().flat_map(|sign| memmem::find_iter(bytes, sign));
    starts.any(|start| {
        let id = bytes[start..].iter().take_while(|b| b.is_ascii_uppercase() || b.is_ascii_digit());
        id.count() == ID_LENGTH
    })
}

/// Whether `key` may be random. A hash has one case, and a name or a path is mostly lower case.
/// About one random key in 20,000 has more than 28 lower-case letters.
fn looks_random(key: &[u8]) -> bool {
    let lower = key.iter().filter(|byte| byte.is_ascii_lowercase()).count();
    (1..=28).contains(&lower) && key.iter().any(u8::is_ascii_uppercase)
}
