//! Sorts files into the rows of the report, by script and then by extension.

use std::collections::BTreeMap;

/// A file's row in the report, unless it is of no kind that is sampled.
pub fn by_extension(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "c" | "h" | "cc" | "cpp" | "hpp" | "tcc" => "C, C++",
        "rs" => "Rust",
        "py" | "pyi" => "Python",
        "js" | "mjs" | "cjs" | "ts" | "tsx" | "jsx" => "JavaScript, TypeScript",
        "go" => "Go",
        "java" | "kt" | "gradle" => "Java, Kotlin",
        "rb" => "Ruby",
        "php" => "PHP",
        "sh" | "bash" => "Shell",
        "sql" => "SQL",
        "css" | "scss" | "less" => "CSS",
        "html" | "xml" => "HTML, XML",
        "pl" | "pm" | "lua" | "vim" | "cmake" | "m4" | "mm" | "f90" | "ps1" => "Other code",
        "json" => "JSON",
        "yml" | "yaml" | "toml" | "ini" | "cfg" => "YAML, TOML",
        "md" | "rst" | "txt" | "pod" | "rdoc" | "u8" | "utf-8" => "Markdown, prose",
        "1" | "3" | "5" | "7" | "8" | "po" => "Manual pages, gettext",
        "svg" => "SVG",
        "base64" | "hex" | "sha256" | "pem" | "csv" => "base64, hex, CSV",
        "diff" => "Diffs",
        _ => return None,
    })
}

/// The row of a text that its content sets apart, whatever its extension.
pub fn by_content(text: &str) -> Option<&'static str> {
    let chars = text.chars().count();
    let percent = |range: &[(char, char)]| {
        let within = |c: &char| range.iter().any(|(low, high)| (low..=high).contains(&c));
        100 * text.chars().filter(within).count() / chars
    };
    if text.is_ascii() {
        None
    } else if percent(&[('\u{3040}', '\u{30ff}')]) >= 5 {
        Some("Japanese")
    } else if percent(&[('\u{ac00}', '\u{d7a3}')]) >= 5 {
        Some("Korean")
    } else if percent(&[('\u{4e00}', '\u{9fff}')]) >= 5 {
        Some("Chinese")
    } else if percent(&[('\u{400}', '\u{4ff}')]) >= 10 {
        Some("Russian, other Cyrillic")
    } else if percent(&[('\u{370}', '\u{1dff}'), ('\u{2d30}', '\u{abff}')]) >= 10 {
        Some("Other scripts")
    } else if percent(&[('\u{1f300}', '\u{1faff}')]) >= 1 {
        Some("Emoji")
    } else if percent(&[('\u{c0}', '\u{2af}')]) >= 1 {
        Some("Accented Latin")
    } else {
        None
    }
}

/// Whether a script or style sheet has had its line breaks squeezed out.
pub fn is_minified(extension: &str, text: &str) -> bool {
    matches!(extension, "js" | "mjs" | "css") && text.len() > 300 * text.lines().count()
}

/// The run of 128 code points, ASCII aside, that a text uses most. It tells
/// apart the alphabets that share a row.
pub fn main_alphabet(text: &str) -> u32 {
    let mut uses = BTreeMap::new();
    for c in text.chars().filter(|c| !c.is_ascii()) {
        *uses.entry(u32::from(c) / 128).or_insert(0) += 1;
    }
    let most_used = uses.into_iter().max_by_key(|&(_, count)| count);
    most_used.map_or(0, |(alphabet, _)| alphabet)
}
