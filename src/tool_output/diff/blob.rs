//! A blob id is git's hash of a file's content. A header's `index` line gives the start of one
//! for each side, and so tells whether a file is the one that the diff ends in.

use ring::digest::{Algorithm, Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256};

use super::FileDiff;

/// Git abbreviates no further.
const MIN_DIGITS: usize = 4;
/// The modes of a symlink and a submodule, whose ids are of no file's content.
const OTHER_MODES: [&str; 2] = ["120000", "160000"];

/// The new side's id, from what follows `index `. Git writes zeros for one that it has not computed.
pub(super) fn new_id(index: &str) -> Option<String> {
    let (_, new) = index.split_once("..")?;
    let (id, mode) = new.split_once(' ').unwrap_or((new, ""));
    let is_id = id.len() >= MIN_DIGITS && id.bytes().all(|digit| digit.is_ascii_hexdigit());
    let is_known = id.bytes().any(|digit| digit != b'0') && !OTHER_MODES.contains(&mode);
    (is_id && is_known).then(|| id.to_ascii_lowercase())
}

/// Whether one of `diffs` ends in `content`, or `None` if none of them says. In a log, each commit
/// ends in another. Git may convert line ends either way between a blob and the working tree.
pub fn end_in(diffs: &[FileDiff<'_>], content: &[u8]) -> Option<bool> {
    let ids = Vec::from_iter(diffs.iter().filter_map(|diff| diff.new_id.as_deref()));
    if ids.is_empty() {
        return None;
    }
    // An abbreviation does not tell which of the two the repository uses.
    let has_id = |content: &[u8]| {
        [&SHA1_FOR_LEGACY_USE_ONLY, &SHA256].into_iter().any(|algorithm| {
            let own = id_of(content, algorithm);
            ids.iter().any(|id| own.starts_with(id))
        })
    };
    let has_id_with = |line_end: &[u8]| {
        let converted = with_line_ends(content, line_end);
        converted != content && has_id(&converted)
    };
    Some(has_id(content) || has_id_with(b"\n") || has_id_with(b"\r\n"))
}

fn id_of(content: &[u8], algorithm: &'static Algorithm) -> String {
    let mut hash = Context::new(algorithm);
    hash.update(format!("blob {}\0", content.len()).as_bytes());
    hash.update(content);
    hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn with_line_ends(content: &[u8], line_end: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(content.len());
    for line in content.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")) {
            Some(text) => converted.extend(text.iter().chain(line_end)),
            None => converted.extend(line),
        }
    }
    converted
}
