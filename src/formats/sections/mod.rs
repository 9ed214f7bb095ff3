//! A section is a heading and all that follows, up to the next heading of its rank. Markdown,
//! reStructuredText and AsciiDoc have them.

mod asciidoc;
mod headings;
mod rst;

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::base::file_name::extension;
use crate::base::lines::{LineIndex, Lines, Runs};
use crate::code::definitions::{DataFormat, Keys};
use crate::code::file_type::FileType;
use crate::redact;
pub use headings::{Heading, headings};

/// A longer slug is not offered to the user.
const LONGEST_OFFERED: usize = 200;
const MAX_LEVEL: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    ReStructuredText,
    AsciiDoc,
}

/// A heading, with what its markup writes above it.
struct Title {
    heading: Heading,
    /// Where its section starts, which may be at an overline or an anchor.
    first_line: u64,
    /// The names that the author gave it for links.
    anchors: Vec<String>,
}

impl Markup {
    pub fn of(path: &str) -> Option<Self> {
        match extension(path).to_ascii_lowercase().as_str() {
            "rst" => Some(Self::ReStructuredText),
            "adoc" | "asciidoc" => Some(Self::AsciiDoc),
            _ => is_markdown(path).then_some(Self::Markdown),
        }
    }

    /// The line of each heading.
    pub fn outline(self, text: &str) -> Runs {
        self.headings(text).iter().map(|heading| Lines::one(heading.line)).collect()
    }

    fn headings(self, text: &str) -> Vec<Heading> {
        self.titles(text).into_iter().map(|title| title.heading).collect()
    }

    fn titles(self, text: &str) -> Vec<Title> {
        let bare = |heading: Heading| Title { first_line: heading.line, heading, anchors: vec![] };
        match self {
            Self::Markdown => headings(text).into_iter().map(bare).collect(),
            Self::ReStructuredText => rst::titles(text),
            Self::AsciiDoc => asciidoc::titles(text),
        }
    }
}

pub fn is_markdown(path: &str) -> bool {
    FileType::of(path) == FileType::Markdown
}

/// A document's sections, by the names that a reference may give them.
#[derive(Default)]
pub struct Sections {
    by_slug: HashMap<String, Lines>,
    by_text: HashMap<String, Lines>,
    /// By an anchor or a heading's letters, which is all that the ids of Sphinx and Asciidoctor share.
    by_letters: HashMap<String, Lines>,
    /// The slugs that may be shown, in order.
    slugs: Vec<String>,
}

impl Sections {
    pub fn of(markdown: &str) -> Self {
        Self::in_markup(Markup::Markdown, markdown)
    }

    pub fn in_markup(markup: Markup, text: &str) -> Self {
        let titles = markup.titles(text);
        let extents = extents(&titles, LineIndex::new(text).line_count());
        let mut sections = Self::default();
        for ((title, slug), lines) in titles.iter().zip(unique_slugs(&titles)).zip(extents) {
            let Title { heading, anchors, .. } = title;
            if markup != Markup::Markdown {
                for name in anchors.iter().chain([&heading.text]) {
                    sections.by_letters.entry(letters(name)).or_insert(lines);
                }
            }
            // A slug would show a credential that the section itself has redacted.
            if (1..=LONGEST_OFFERED).contains(&slug.len())
                && redact::find(&heading.text, None).is_empty()
            {
                sections.slugs.push(slug.clone());
            }
            sections.by_slug.insert(slug, lines);
            sections.by_text.entry(folded(&heading.text)).or_insert(lines);
        }
        sections.by_slug.remove("");
        sections.by_letters.remove("");
        sections
    }

    /// The section that `wanted` names, by its slug or by its heading's text.
    pub fn find(&self, wanted: &str) -> Option<Lines> {
        // A link copied from a browser has its non-ASCII letters percent-encoded.
        let wanted = folded(&percent_decode_str(wanted).decode_utf8_lossy());
        let exact = self.by_slug.get(&wanted).or(self.by_text.get(&wanted));
        exact
            .or(self.by_slug.get(&slug(&wanted)))
            .or(self.by_letters.get(&letters(&wanted)))
            .copied()
    }

    pub fn slugs(&self) -> &[String] {
        &self.slugs
    }

    pub fn count(&self) -> usize {
        self.by_slug.len()
    }
}

/// The headings of a text, in the markup that `path` says. Those of data are its keys. Plain text
/// has underlined ones, unless it has more of Markdown's.
pub fn headings_of(path: &str, text: &str) -> Vec<Heading> {
    if let Some(markup) = Markup::of(path) {
        return markup.headings(text);
    }
    if let Some(keys) = key_headings(path, text) {
        return keys;
    }
    let (underlined, marked) = (Markup::ReStructuredText.headings(text), headings(text));
    if marked.len() > underlined.len() { marked } else { underlined }
}

/// The keys of a JSON, YAML or TOML file, two deep, as headings. `None` for any other file, and
/// for one that cannot be parsed.
fn key_headings(path: &str, text: &str) -> Option<Vec<Heading>> {
    let keys = Keys::parse(DataFormat::of(path)?, text).ok()?;
    let outline = keys.outline().into_iter();
    Some(
        outline
            .map(|key| Heading { level: key.level, line: key.line, text: key.name.into() })
            .collect(),
    )
}

/// The lines of each heading's section.
fn extents(titles: &[Title], line_count: u64) -> Vec<Lines> {
    // For each level, the line of the next heading that would end a section of it.
    let mut next = [line_count + 1; MAX_LEVEL];
    let mut extents = Vec::new();
    for &Title { heading: Heading { level, .. }, first_line: line, .. } in titles.iter().rev() {
        extents.push(Lines { first: line, last: (next[level - 1] - 1).max(line) });
        next[level - 1..].fill(line);
    }
    extents.reverse();
    extents
}

/// GitHub numbers repeats from the second on: `usage`, `usage-1`, `usage-2`.
fn unique_slugs(titles: &[Title]) -> Vec<String> {
    let mut repeats: HashMap<String, u64> = HashMap::new();
    let mut slugs = Vec::new();
    for Title { heading, .. } in titles {
        let plain = slug(&heading.text);
        let mut unique = plain.clone();
        while repeats.contains_key(&unique) {
            let count = repeats.entry(plain.clone()).or_default();
            *count += 1;
            unique = format!("{plain}-{count}");
        }
        repeats.insert(unique.clone(), 0);
        slugs.push(unique);
    }
    slugs
}

/// GitHub's rule: lower case, a hyphen for each space, and no other punctuation or symbols.
fn slug(text: &str) -> String {
    let is_kept = |&c: &char| c.is_alphanumeric() || is_combining_mark(c) || "-_ ".contains(c);
    folded(text).chars().filter(is_kept).map(|c| if c == ' ' { '-' } else { c }).collect()
}

fn letters(text: &str) -> String {
    folded(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

fn folded(text: &str) -> String {
    text.to_lowercase().nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARKDOWN: &str = "\
---
title: x
---
# Top ![badge](b.svg)
## Use `cargo` & *more*!
```sh
# no heading
```
### Deeper
Usage
-----
## Usage
## Usage-1
## 安装 Café
";

    #[test]
    fn slugs_follow_github() {
        let slugs =
            ["top-", "use-cargo--more", "deeper", "usage", "usage-1", "usage-1-1", "安装-café"];
        assert_eq!(Sections::of(MARKDOWN).slugs(), slugs);
    }

    #[test]
    fn plain_text_may_be_markdown() {
        assert_eq!(headings_of("llms.txt", MARKDOWN), headings(MARKDOWN));
    }

    #[test]
    fn keys_serve_as_headings() {
        let found = key_headings("a.toml", "[a.b]\nc = 1\n[d]\ne = 1\n").unwrap();
        let found = Vec::from_iter(found.iter().map(|it| (it.line, it.level, it.text.as_str())));
        assert_eq!(found, [(1, 1, "a"), (3, 1, "d"), (4, 2, "e")]);
        assert_eq!(key_headings("a.md", "# A"), None);
    }

    #[test]
    fn rules_below_the_top_are_no_front_matter() {
        let sections = Sections::of("# T\n\n---\n## Install\n\n---\n## Usage\n");
        assert_eq!(sections.find("install"), Some(Lines { first: 4, last: 6 }));
    }

    #[test]
    fn a_heading_with_a_credential_is_not_offered() {
        let sections = Sections::of(&format!("# {}{}\n# B", "AKIA", "Q2".repeat(8)));
        assert_eq!((sections.slugs(), sections.count()), (&["b".to_owned()][..], 2));
    }

    #[test]
    fn a_section_runs_to_the_next_heading_of_its_rank() {
        for (wanted, first, last) in [
            ("use-cargo--more", 5, 9),
            ("USE cargo & more!", 5, 9),
            ("Use cargo & more", 5, 9),
            ("deeper", 9, 9),
            ("usage", 10, 11),
            ("usage-1", 12, 12),
            ("%E5%AE%89%E8%A3%85-cafe\u{301}", 14, 14),
        ] {
            assert_eq!(
                Sections::of(MARKDOWN).find(wanted),
                Some(Lines { first, last }),
                "{wanted}"
            );
        }
    }
}
