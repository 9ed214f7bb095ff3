//! A script-only page leaves its content to JavaScript, and has only placeholders to show.

/// A page with more text than this is never taken for script-only.
const MAX_TEXT_BYTES: usize = 600;

/// The letters and digits that may stand around a placeholder, such as a product's name.
const MAX_BYTES_BESIDE_PLACEHOLDER: usize = 40;

/// The letters and digits that a script-only page may have when it shows no placeholder.
const MAX_BYTES_BESIDE_SCRIPT: usize = 12;

const SCRIPT_DEMANDS: [&str; 8] = [
    "enable javascript",
    "turn on javascript",
    "requires javascript",
    "without javascript enabled",
    "javascript is required",
    "javascript is disabled",
    "javascript is not available",
    "javascript must be enabled",
];

pub fn is_script_only(text: &str, has_script: bool) -> bool {
    if text.len() > MAX_TEXT_BYTES {
        return false;
    }
    let text = text.to_lowercase();
    let real_lines = || text.lines().filter(|line| !is_placeholder(line));
    let letters = real_lines().flat_map(str::chars).filter(|c| c.is_alphanumeric());
    let length: usize = letters.map(char::len_utf8).sum();
    if text.lines().any(is_placeholder) {
        return length < MAX_BYTES_BESIDE_PLACEHOLDER;
    }
    let is_sentence = text.ends_with(['.', '!', '?', '。', '`']);
    length == 0 || (has_script && length < MAX_BYTES_BESIDE_SCRIPT && !is_sentence)
}

fn is_placeholder(line: &str) -> bool {
    let words = line.trim_start_matches(['#', ' ']);
    let is_wait = words.starts_with("loading") || words.starts_with("please wait");
    let trails_off = words.ends_with("...") || words.ends_with('…');
    (is_wait && (trails_off || words.split(' ').count() <= 3))
        || SCRIPT_DEMANDS.iter().any(|demand| line.contains(demand))
}
