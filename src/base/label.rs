//! A label is a name that is safe to print: on one line, and unable to drive a terminal.
//!
//! File names, page titles and the prompt may all be a stranger's. Whatever is quoted from them
//! in a tag, a marker or the ledger becomes a [`Label`] first.

use std::fmt::{self, Write};
use std::path::Path;

use crate::base::platform;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Label(Box<str>);

impl Label {
    pub fn new(name: &str) -> Self {
        Self::of_bytes(name.as_bytes())
    }

    pub fn of_path(path: &Path) -> Self {
        Self::of_bytes(&platform::slashed(path))
    }

    /// Bytes that are not UTF-8 become `\xff`, so that two such names stay distinct.
    pub fn of_bytes(name: &[u8]) -> Self {
        // Not `all`: without its early exit, the compiler tests sixteen bytes at once.
        let is_plain = name.iter().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
        if let (true, Ok(plain)) = (is_plain, str::from_utf8(name)) {
            return Self(plain.into());
        }
        let mut label = String::with_capacity(name.len());
        for chunk in name.utf8_chunks() {
            for c in chunk.valid().chars() {
                if is_unprintable(c) { label.extend(c.escape_default()) } else { label.push(c) }
            }
            label.extend(chunk.invalid().escape_ascii().map(char::from));
        }
        Self(label.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The label as the value of a tag's attribute.
    pub fn attribute(&self) -> impl fmt::Display {
        Attribute(&self.0)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

struct Attribute<'a>(&'a str);

impl fmt::Display for Attribute<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            _ => f.write_char(c),
        })
    }
}

/// Control characters, line separators, and the marks that reorder the text around them.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_could_break_a_line_or_drive_a_terminal() {
        let label = Label::of_bytes(b"a\nb\x1b[2J\xff \xc2\x9b\xe2\x80\xae\xe6\xb1\x89\\");
        assert_eq!(label.as_str(), r"a\nb\u{1b}[2J\xff \u{9b}\u{202e}汉\");
    }

    #[test]
    fn attributes_cannot_end_their_tag() {
        assert_eq!(Label::new("<a&\"b>").attribute().to_string(), "&lt;a&amp;&quot;b&gt;");
    }
}
