//! The headings of a Markdown document: `#`, underlined, and HTML's `<h1>` to `<h6>`.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::base::lines::LineIndex;

/// Elements whose content is not markup, each of which starts an HTML block of its own.
const RAW_TEXT: [&str; 3] = ["<script", "<style", "<textarea"];
/// `&CounterClockwiseContourIntegral;`
const LONGEST_ENTITY: usize = 33;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    /// From 1 to 6.
    pub level: usize,
    pub line: u64,
    pub text: String,
}

pub fn headings(markdown: &str) -> Vec<Heading> {
    let front = front_matter_length(markdown);
    let mut reader = HeadingCollector {
        markdown,
        lines: LineIndex::new(markdown),
        headings: Vec::new(),
        open: None,
    };
    let mut images = 0;
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for (event, range) in Parser::new_ext(&markdown[front..], options).into_offset_iter() {
        let range = front + range.start..front + range.end;
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                reader.start(level as usize, range.start, Syntax::Markdown);
            }
            Event::End(TagEnd::Heading(_)) => reader.open = None,
            // A badge's alternative text is no part of a heading's.
            Event::Start(Tag::Image { .. }) => images += 1,
            Event::End(TagEnd::Image) => images -= 1,
            Event::Text(text) | Event::Code(text) if images == 0 => reader.push(&text),
            Event::SoftBreak | Event::End(TagEnd::Paragraph) => reader.break_line(),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => reader.read_html(range),
            _ => {}
        }
    }
    reader.abandon();
    reader.headings
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Markdown,
    Html,
}

struct HeadingCollector<'a> {
    markdown: &'a str,
    lines: LineIndex,
    headings: Vec<Heading>,
    /// How the last heading was opened, while its text goes on.
    open: Option<Syntax>,
}

impl HeadingCollector<'_> {
    fn start(&mut self, level: usize, offset: usize, syntax: Syntax) {
        self.abandon();
        self.headings.push(Heading {
            level,
            line: self.lines.line_at(offset),
            text: String::new(),
        });
        self.open = Some(syntax);
    }

    fn push(&mut self, text: &str) {
        if let (Some(_), Some(heading)) = (self.open, self.headings.last_mut()) {
            heading.text.push_str(text);
        }
    }

    fn break_line(&mut self) {
        if self.open == Some(Syntax::Html) {
            self.push("\n");
        }
    }

    /// Ends an HTML heading, and keeps this many of its lines of text.
    fn end_html(&mut self, lines: usize) {
        if let (Some(Syntax::Html), Some(heading)) = (self.open, self.headings.last_mut()) {
            let words =
                heading.text.trim_start().lines().take(lines).flat_map(str::split_whitespace);
            heading.text = words.collect::<Vec<_>>().join(" ");
            self.open = None;
        }
    }

    /// Without its end tag, a heading would have the rest of the document for its text.
    fn abandon(&mut self) {
        self.end_html(1);
    }

    fn read_html(&mut self, range: Range<usize>) {
        let mut rest = &self.markdown[range.clone()];
        let is_raw = RAW_TEXT.iter().any(|raw| starts_with_ignoring_case(rest.trim_start(), raw));
        if is_raw || self.open == Some(Syntax::Markdown) {
            return;
        }
        while let Some(start) = tag_start(rest) {
            self.push_html_text(&rest[..start]);
            let tag = &rest[start..];
            let end = if tag.starts_with("<!--") { "-->" } else { ">" };
            if let Some(level) = heading_level(&tag[1..]) {
                self.start(level, range.end - tag.len(), Syntax::Html);
            } else if tag[1..].strip_prefix('/').and_then(heading_level).is_some() {
                self.end_html(usize::MAX);
            } else if starts_with_ignoring_case(tag, "<br") {
                self.break_line();
            }
            rest = tag.split_once(end).map_or("", |(_, rest)| rest);
        }
        self.push_html_text(rest);
    }

    fn push_html_text(&mut self, text: &str) {
        if self.open.is_none() {
            return;
        }
        let mut pieces = text.split('&');
        self.push(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.split_once(';').filter(|(name, _)| name.len() < LONGEST_ENTITY) {
                Some((name, rest)) => self.push(&(entity(name) + rest)),
                None => self.push(&format!("&{piece}")),
            }
        }
    }
}

/// Markdown has HTML's entities, so its parser knows them.
fn entity(name: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(&format!("&{name};")) {
        if let Event::Text(piece) = event {
            text.push_str(&piece);
        }
    }
    text
}

fn tag_start(html: &str) -> Option<usize> {
    let opens_tag = |c: char| c.is_ascii_alphabetic() || c == '/' || c == '!';
    html.match_indices('<').map(|(at, _)| at).find(|&at| html[at + 1..].starts_with(opens_tag))
}

/// The level of the heading whose tag name starts `name`.
fn heading_level(name: &str) -> Option<usize> {
    match *name.as_bytes() {
        [b'h' | b'H', digit @ b'1'..=b'6', next, ..]
            if next == b'>' || next.is_ascii_whitespace() =>
        {
            Some(usize::from(digit - b'0'))
        }
        _ => None,
    }
}

fn starts_with_ignoring_case(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|text| text.eq_ignore_ascii_case(start))
}

/// YAML front matter would end in an underlined heading, and its comments look like headings. But
/// a document may also start with a rule, so what follows must look like YAML, with a key first.
fn front_matter_length(markdown: &str) -> usize {
    let mut lines = markdown.split_inclusive('\n');
    let Some(first) = lines.next().filter(|first| first.trim_end() == "---") else { return 0 };
    let (mut length, mut has_key) = (first.len(), false);
    for line in lines {
        length += line.len();
        let line = line.trim_end();
        if matches!(line, "---" | "...") {
            return if has_key { length } else { 0 };
        }
        let continues = line.is_empty() || line.starts_with([' ', '\t', '-', ']', '}']);
        let needs_key = !(line.starts_with('#') || (has_key && continues));
        if needs_key {
            let key = line.split_once(": ").map(|(key, _)| key).or(line.strip_suffix(':'));
            if key.is_none_or(|key| !has_key && key.trim().contains(' ')) {
                return 0;
            }
            has_key = true;
        }
    }
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each heading as `line: level text`.
    fn found(markdown: &str) -> Vec<String> {
        headings(markdown).iter().map(|h| format!("{}: {} {}", h.line, h.level, h.text)).collect()
    }

    #[test]
    fn html_headings() {
        for (markdown, expected) in [
            ("<h2 align=\"center\">Install</h2>\n\n## Use\n", &["1: 2 Install", "3: 2 Use"][..]),
            ("<div>\n<H1>\n  <img alt=x>\n  My<br><b>tool</b>\n</H1>\n</div>", &["2: 1 My tool"]),
            ("<h1>\n\n*Q* & A\n\n</h1>\n", &["1: 1 Q & A"]),
            ("<h3>Q &amp; A&#33; 1 < 2 & é</h3>", &["1: 3 Q & A! 1 < 2 & é"]),
            ("a\n<a name=x></a><h2>Inline</h2> b", &["2: 2 Inline"]),
            ("<h2>Unclosed\n\ntext\n\n# Next <h2>", &["1: 2 Unclosed", "5: 1 Next "]),
            ("<!--\n> <h1>a</h1>\n-->\n`<h1>b</h1>`\n```\n<h1>c</h1>\n```\n<h7>d</h7><hr>", &[]),
            ("<script>\n'<h1>a</h1>'\n</script>", &[]),
        ] {
            assert_eq!(found(markdown), expected, "{markdown}");
        }
    }

    #[test]
    fn only_yaml_is_front_matter() {
        for (markdown, expected) in [
            ("---\n# note\ntitle: x\n\ntags:\n- a\n---\n# A\n", &["8: 1 A"][..]),
            ("---\r\ntitle: x\r\n...\r\n# A\r\n", &["4: 1 A"]),
            ("---\n# A\n---\n# B\n", &["2: 1 A", "4: 1 B"]),
            ("---\n\n# A\n\nNote: x\n\n---\n", &["3: 1 A"]),
            ("---\n## A\n\nRun: make\n\n---\n", &["2: 2 A"]),
            ("---\nNote: x\n\n# A\n\nSome words.\n\n---\n", &["4: 1 A"]),
            ("---\ntitle: x\n# A\n", &["3: 1 A"]),
        ] {
            assert_eq!(found(markdown), expected, "{markdown}");
        }
    }
}
