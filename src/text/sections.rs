//! A section is a Markdown heading and all that follows, up to the next heading of its rank.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::part::Absence;
use super::part::counter::Span;
use crate::base::decode;
use crate::text::redact;

const EXTENSIONS: [&str; 6] = ["md", "markdown", "mdx", "mdown", "mkd", "qmd"];
/// How many headings a refusal offers, and how long each may be.
const MOST_OFFERED: usize = 40;
const LONGEST_OFFERED: usize = 200;

pub fn is_markdown(path: &str) -> bool {
    let is_known =
        |extension: &str| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    path.rsplit_once('.').is_some_and(|(_, extension)| is_known(extension))
}

/// A document's sections, by the names that a reference may give them.
#[derive(Default)]
pub struct Outline {
    by_slug: HashMap<String, Span>,
    by_text: HashMap<String, Span>,
    offered: Vec<String>,
}

struct Heading {
    level: HeadingLevel,
    line: u64,
    text: String,
}

impl Outline {
    pub fn of(markdown: &str) -> Self {
        let headings = headings(markdown);
        let mut outline = Self::default();
        for ((heading, slug), span) in
            headings.iter().zip(unique_slugs(&headings)).zip(spans(&headings))
        {
            // A slug would show a credential that the section itself has redacted.
            let is_offered = outline.offered.len() < MOST_OFFERED
                && (1..=LONGEST_OFFERED).contains(&slug.len())
                && redact::find_between("", &heading.text, "").is_empty();
            outline.offered.extend(is_offered.then(|| slug.clone()));
            outline.by_slug.insert(slug, span);
            outline.by_text.entry(folded(&heading.text)).or_insert(span);
        }
        outline.by_slug.remove("");
        outline
    }

    /// The section that `wanted` names, by its slug or by its heading's text.
    pub fn find(&self, wanted: &str) -> Result<Span, Absence> {
        // A link copied from a browser has its non-ASCII letters percent-encoded.
        let wanted = folded(&percent_decode_str(wanted).decode_utf8_lossy());
        let span = self
            .by_slug
            .get(&wanted)
            .or(self.by_text.get(&wanted))
            .or(self.by_slug.get(&slug(&wanted)));
        span.copied().ok_or_else(|| Absence::Heading {
            some: self.offered.clone(),
            total: self.by_slug.len(),
        })
    }
}

fn headings(markdown: &str) -> Vec<Heading> {
    let (front, body) = markdown.split_at(front_matter_length(markdown));
    let (mut headings, mut open) = (Vec::new(), None);
    let (mut line, mut counted, mut images) = (1 + decode::newlines(front), 0, 0);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for (event, range) in Parser::new_ext(body, options).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                line += decode::newlines(body.get(counted..range.start).unwrap_or_default());
                counted = range.start;
                open = Some(Heading { level, line, text: String::new() });
            }
            (Event::End(TagEnd::Heading(_)), _) => headings.extend(open.take()),
            // A badge's alternative text is no part of a heading's.
            (Event::Start(Tag::Image { .. }), _) => images += 1,
            (Event::End(TagEnd::Image), _) => images -= 1,
            (Event::Text(text) | Event::Code(text), Some(heading)) if images == 0 => {
                heading.text += &text
            }
            _ => {}
        }
    }
    headings
}

/// YAML front matter would end in an underlined heading. The parser's own option for it also
/// swallows whatever lies between two rules further down.
fn front_matter_length(markdown: &str) -> usize {
    let mut ends = markdown.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end, line.trim_end() == "---"))
    });
    let is_opened = ends.next().is_some_and(|(_, is_rule)| is_rule);
    ends.take_while(|_| is_opened).find(|&(_, is_rule)| is_rule).map_or(0, |(end, _)| end)
}

/// Each heading's section.
fn spans(headings: &[Heading]) -> Vec<Span> {
    // For each level, the line of the next heading that would end a section of it.
    let mut next = [u64::MAX; 6];
    let span = |&Heading { level, line, .. }: &Heading| {
        let last = (next[level as usize - 1] - 1).max(line);
        next[level as usize - 1..].fill(line);
        Span::Range { first: line, last }
    };
    let mut spans: Vec<Span> = headings.iter().rev().map(span).collect();
    spans.reverse();
    spans
}

/// GitHub numbers repeats from the second on: `usage`, `usage-1`, `usage-2`.
fn unique_slugs(headings: &[Heading]) -> Vec<String> {
    let mut repeats: HashMap<String, u64> = HashMap::new();
    let unique = |heading: &Heading| {
        let plain = slug(&heading.text);
        let mut unique = plain.clone();
        while repeats.contains_key(&unique) {
            let count = repeats.entry(plain.clone()).or_default();
            *count += 1;
            unique = format!("{plain}-{count}");
        }
        repeats.insert(unique.clone(), 0);
        unique
    };
    headings.iter().map(unique).collect()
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
        let absence = Absence::Heading { some: slugs.map(String::from).into(), total: 7 };
        assert_eq!(Outline::of(MARKDOWN).find("no-heading"), Err(absence));
    }

    #[test]
    fn rules_below_the_top_are_no_front_matter() {
        let outline = Outline::of("# T\n\n---\n## Install\n\n---\n## Usage\n");
        assert_eq!(outline.find("install"), Ok(Span::Range { first: 4, last: 6 }));
    }

    #[test]
    fn a_heading_with_a_credential_is_not_offered() {
        let outline = Outline::of(&format!("# {}{}\n# B", "AKIA", "Q2".repeat(8)));
        assert_eq!(outline.find("c"), Err(Absence::Heading { some: vec!["b".into()], total: 2 }));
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
            ("%E5%AE%89%E8%A3%85-cafe\u{301}", 14, u64::MAX - 1),
        ] {
            assert_eq!(
                Outline::of(MARKDOWN).find(wanted),
                Ok(Span::Range { first, last }),
                "{wanted}"
            );
        }
    }
}
