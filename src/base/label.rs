//! A label is a name that is safe to print: on one line, and unable to drive a terminal.
//!
//! File names, page titles and the prompt may all be a stranger's. Whatever is quoted from them
//! in a tag, a marker or the ledger becomes a [`Label`] first.

use std::ffi::OsStr;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::base::{paths, platform};

/// It is the end of a shared text. A swept file's is the end of its path, which spares 7% of the
/// memory of a run on a large tree.
#[derive(Clone, Debug)]
pub struct Label {
    shared: Arc<OsStr>,
    start: usize,
}

impl Label {
    pub fn new(name: &str) -> Self {
        Self::of_bytes(name.as_bytes())
    }

    pub fn of_path(path: &Path) -> Self {
        Self::of_bytes(&platform::slashed(path))
    }

    /// The way from `base` to `path`.
    pub fn of_relative(base: &Path, path: Arc<OsStr>) -> Self {
        let (way, whole) = (paths::relative(base, Path::new(&path)), path.as_encoded_bytes());
        if is_plain(&way) && whole.ends_with(&way) {
            Self { start: whole.len() - way.len(), shared: path }
        } else {
            Self::of_bytes(&way)
        }
    }

    /// Bytes that are not UTF-8 become `\xff`, so that two such names stay distinct.
    pub fn of_bytes(name: &[u8]) -> Self {
        if let (true, Ok(plain)) = (is_plain(name), str::from_utf8(name)) {
            return Self { shared: OsStr::new(plain).into(), start: 0 };
        }
        let mut label = String::with_capacity(name.len());
        for chunk in name.utf8_chunks() {
            for c in chunk.valid().chars() {
                if is_unprintable(c) { label.extend(c.escape_default()) } else { label.push(c) }
            }
            label.extend(chunk.invalid().escape_ascii().map(char::from));
        }
        Self { shared: OsStr::new(&label).into(), start: 0 }
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.shared.as_encoded_bytes()[self.start..]).unwrap_or_default()
    }

    /// The label as the value of a tag's attribute.
    pub fn attribute(&self) -> impl fmt::Display {
        Attribute(self.as_str())
    }
}

fn is_plain(name: &[u8]) -> bool {
    // Not `all`: without its early exit, the compiler tests sixteen bytes at once.
    name.iter().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'))
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Label {}

impl Hash for Label {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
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
