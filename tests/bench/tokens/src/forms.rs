//! Wraps content in blocks, as refinject writes them.

/// A longer text is sampled by its end, which has the longest line numbers.
const WHOLE_BYTES: usize = 64 * 1024;
const EXCERPT_BYTES: usize = 24 * 1024;

/// How a sample's lines are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Numbered,
    Plain,
}

/// The part of a text that is sampled.
pub fn excerpt(text: &str) -> &str {
    if text.len() <= WHOLE_BYTES {
        return text;
    }
    let mut ends = (text.len() - EXCERPT_BYTES..).filter_map(|start| text.get(start..));
    let end = ends.next().unwrap_or_default();
    match end.split_once('\n') {
        Some((_, whole_lines)) if whole_lines.len() > EXCERPT_BYTES / 2 => whole_lines,
        _ => end,
    }
}

pub fn numbered(label: &str, text: &str) -> String {
    let shown = excerpt(text);
    let skipped = text[..text.len() - shown.len()].matches('\n').count();
    let lines = shown.lines().zip(skipped + 1..);
    let body: String = lines.map(|(line, n)| format!("{n}\t{line}\n")).collect();
    format!("<file path=\"{label}\">\n{body}</file>\n\n")
}

pub fn markers(label: &str, text: &str) -> String {
    let text = excerpt(text);
    format!("\n----- BEGIN FILE: {label} -----\n{text}\n----- END FILE: {label} -----\n")
}

pub fn stdin(text: &str) -> String {
    format!("<stdin>\n{}</stdin>\n\n", excerpt(text))
}

pub fn page(label: &str, text: &str) -> String {
    let text = excerpt(text);
    format!("<page url=\"https://example.com/{label}\">\n{text}\n</page>\n\n")
}

pub fn directory(label: &str, names: &str) -> String {
    let names = excerpt(names);
    format!("<directory path=\"{label}/\" shows=\"names only\">\n{names}</directory>\n\n")
}
