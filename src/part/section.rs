//! A section is a Markdown heading and all that follows, up to the next heading of its rank.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::lines::Span;

const EXTENSIONS: [&str; 6] = ["md", "markdown", "mdx", "mdown", "mkd", "qmd"];

pub fn is_markdown(path: &str) -> bool {
    let is_known =
        |extension: &str| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    path.rsplit_once('.').is_some_and(|(_, extension)| is_known(extension))
}

struct Heading {
    level: HeadingLevel,
    line: u64,
    text: String,
}

/// The section that `wanted` names by slug or by text, or else the slugs that there are.
pub fn find(markdown: &str, wanted: &str) -> Result<Span, Vec<String>> {
    let headings = headings(markdown);
    let slugs = unique_slugs(&headings);
    // A link copied from a browser has its non-ASCII letters percent-encoded.
    let wanted = folded(&percent_decode_str(wanted).decode_utf8_lossy());
    let by_slug = |wanted: &str| slugs.iter().position(|slug| slug == wanted && !slug.is_empty());
    let by_text = || headings.iter().position(|heading| folded(&heading.text) == wanted);
    let Some(index) = by_slug(&wanted).or_else(by_text).or_else(|| by_slug(&slug(&wanted))) else {
        return Err(slugs.into_iter().filter(|slug| !slug.is_empty()).collect());
    };
    let Heading { level, line: first, .. } = headings[index];
    let next = headings[index + 1..].iter().find(|heading| heading.level <= level);
    Ok(Span::Range { first, last: next.map_or(u64::MAX, |next| (next.line - 1).max(first)) })
}

fn headings(markdown: &str) -> Vec<Heading> {
    // Without these, front matter would end in an underlined heading.
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH;
    let (mut headings, mut open) = (Vec::new(), None);
    let (mut line, mut counted, mut images) = (1, 0, 0);
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                line +=
                    crate::decode::newlines(markdown.get(counted..range.start).unwrap_or_default());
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
        assert_eq!(find(MARKDOWN, "no-heading").unwrap_err(), slugs);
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
            ("%E5%AE%89%E8%A3%85-cafe\u{301}", 14, u64::MAX),
        ] {
            assert_eq!(find(MARKDOWN, wanted), Ok(Span::Range { first, last }), "{wanted}");
        }
    }
}
