//! A section is a Markdown heading and all that follows, up to the next heading of its rank.

mod headings;

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::base::lines::{LineIndex, Lines, Runs};
use crate::code::file_type::FileType;
use crate::redact;
pub use headings::{Heading, headings};

/// A longer slug is not offered to the user.
const LONGEST_OFFERED: usize = 200;

pub fn is_markdown(path: &str) -> bool {
    FileType::of(path) == FileType::Markdown
}

/// A document's sections, by the names that a reference may give them.
#[derive(Default)]
pub struct Sections {
    by_slug: HashMap<String, Lines>,
    by_text: HashMap<String, Lines>,
    /// The slugs that may be shown, in order.
    slugs: Vec<String>,
}

impl Sections {
    pub fn of(markdown: &str) -> Self {
        let headings = headings(markdown);
        let extents = extents(&headings, LineIndex::new(markdown).line_count());
        let mut sections = Self::default();
        for ((heading, slug), lines) in headings.iter().zip(unique_slugs(&headings)).zip(extents) {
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
        sections
    }

    /// The section that `wanted` names, by its slug or by its heading's text.
    pub fn find(&self, wanted: &str) -> Option<Lines> {
        // A link copied from a browser has its non-ASCII letters percent-encoded.
        let wanted = folded(&percent_decode_str(wanted).decode_utf8_lossy());
        let exact = self.by_slug.get(&wanted).or(self.by_text.get(&wanted));
        exact.or(self.by_slug.get(&slug(&wanted))).copied()
    }

    pub fn slugs(&self) -> &[String] {
        &self.slugs
    }

    pub fn count(&self) -> usize {
        self.by_slug.len()
    }
}

/// The headings of a text for people, in the markup that `path` says. Markdown's are the likeliest
/// in any other, and those that are underlined are written the same in most.
pub fn headings_of(_path: &str, text: &str) -> Vec<Heading> {
    headings(text)
}

/// The line of each heading.
pub fn outline(markdown: &str) -> Runs {
    headings(markdown).iter().map(|heading| Lines::one(heading.line)).collect()
}

/// The lines of each heading's section.
fn extents(headings: &[Heading], line_count: u64) -> Vec<Lines> {
    // For each level, the line of the next heading that would end a section of it.
    let mut next = [line_count + 1; 6];
    let mut extents = Vec::new();
    for &Heading { level, line, .. } in headings.iter().rev() {
        extents.push(Lines { first: line, last: (next[level - 1] - 1).max(line) });
        next[level - 1..].fill(line);
    }
    extents.reverse();
    extents
}

/// GitHub numbers repeats from the second on: `usage`, `usage-1`, `usage-2`.
fn unique_slugs(headings: &[Heading]) -> Vec<String> {
    let mut repeats: HashMap<String, u64> = HashMap::new();
    let mut slugs = Vec::new();
    for heading in headings {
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
