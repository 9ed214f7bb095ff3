//! A notebook keeps each plot as a line of base64, so its diff is mostly pictures that no model
//! can read. Each gives way to a few words on the same line, and the hunks' counts stay true.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::base::decode::ImageType;
use crate::base::file_name::extension;

/// A shorter picture costs little.
const MIN_PICTURE_BYTES: usize = 200;
/// Room for a media type, and the quotes, indent and colour after it.
const MAX_LABEL_BYTES: usize = 48;
/// Enough base64 for any image's signature.
const SIGNATURE_DIGITS: usize = 16;

/// How many pictures were taken out of one notebook's sections.
#[derive(Debug, PartialEq, Eq)]
pub struct Pictures {
    /// As the diff gives it, which may be anything.
    pub path: String,
    pub count: u64,
}

/// `text` without the pictures in the hunks of notebooks, and those notebooks, each once.
pub fn without_pictures(text: &str) -> (Cow<'_, str>, Vec<Pictures>) {
    let (mut kept, mut copied) = (String::new(), 0);
    let mut counts = BTreeMap::new();
    for section in super::read(text) {
        let mut paths = section.all_paths.into_iter();
        let notebook = paths.find(|path| extension(path).eq_ignore_ascii_case("ipynb"));
        let (Some(path), Some(body)) = (notebook, section.body) else { continue };
        let (mut at, mut count) = (body.bytes.start, 0);
        while at < body.bytes.end {
            let run = base64_at(&text.as_bytes()[at..body.bytes.end]);
            if run.len() >= MIN_PICTURE_BYTES && (is_labelled(&text[..at]) || has_signature(run)) {
                kept += &text[copied..at];
                kept += &format!("[... a picture of {} characters is withheld ...]", run.len());
                (copied, count) = (at + run.len(), count + 1);
            }
            at += run.len().max(1);
        }
        if count > 0 {
            *counts.entry(path).or_default() += count;
        }
    }
    if counts.is_empty() {
        return (text.into(), Vec::new());
    }
    let notebooks = counts.into_iter().map(|(path, count)| Pictures { path, count });
    ((kept + &text[copied..]).into(), notebooks.collect())
}

/// The base64 that `json` starts with. A JSON string may wrap it with `\n`, and escape its slashes.
fn base64_at(json: &[u8]) -> &[u8] {
    let mut rest = json;
    loop {
        rest = match rest {
            [b'\\', b'n' | b'/', rest @ ..] => rest,
            [byte, rest @ ..] if byte.is_ascii_alphanumeric() || b"+/=".contains(byte) => rest,
            _ => return &json[..json.len() - rest.len()],
        };
    }
}

/// Whether `before` ends in a picture's media type, as a key or in a data URI.
fn is_labelled(before: &str) -> bool {
    let label = &before.as_bytes()[before.len().saturating_sub(MAX_LABEL_BYTES)..];
    memchr::memmem::find(label, b"image/").is_some()
}

fn has_signature(base64: &[u8]) -> bool {
    let digits = base64.iter().copied().filter(|&byte| byte != b'\\').take(SIGNATURE_DIGITS);
    let start = STANDARD.decode(Vec::from_iter(digits)).unwrap_or_default();
    ImageType::by_signature(&start).is_some()
}
