//! The titles of AsciiDoc: `== Title`, Markdown's `## Title`, and the older kind that is underlined.

use super::{Heading, MAX_LEVEL, Title};

/// The marks that underline a title, by level.
const UNDERLINES: [char; 5] = ['=', '-', '~', '^', '+'];
/// Four or more of one of these open a block, in which nothing is a title.
const DELIMITERS: [char; 7] = ['-', '.', '=', '*', '_', '+', '/'];
const FENCE: &str = "```";

pub fn titles(text: &str) -> Vec<Title> {
    let lines = Vec::from_iter(text.trim_start_matches('\u{feff}').lines().map(str::trim_end));
    let mut titles = Vec::new();
    // Whether a block can start here, which it cannot within a paragraph.
    let (mut at, mut is_between_blocks) = (0, true);
    while let Some(&line) = lines.get(at) {
        let underlined = lines.get(at + 1).and_then(|next| underlined(line, next));
        let found = marked(line).or(underlined).filter(|_| is_between_blocks);
        if let Some((level, words)) = found {
            titles.push(title(&lines[..at], level, words));
            at += usize::from(marked(line).is_none());
        } else if let Some(closer) = closer(line) {
            at += 1 + lines[at + 1..].iter().take_while(|&&line| line != closer).count();
            is_between_blocks = true;
        } else {
            is_between_blocks = line.is_empty() || is_about_blocks(line);
        }
        at += 1;
    }
    titles
}

/// A title with the lines of attributes that end those `above` it.
fn title(above: &[&str], level: usize, words: &str) -> Title {
    let line = above.len() as u64 + 1;
    let (words, own) = words.split_at(words.rfind(" [[").unwrap_or(words.len()));
    let attributes = above.iter().rev().take_while(|line| is_attribute_list(line));
    let anchors = attributes.clone().copied().chain([own.trim()]).filter_map(anchor).collect();
    let heading = Heading { level, line, text: words.replace('`', "") };
    Title { heading, first_line: line - attributes.count() as u64, anchors }
}

fn marked(line: &str) -> Option<(usize, &str)> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '=' | '#'))?;
    let rest = line.trim_start_matches(mark);
    let (marks, words) = line.split_at(line.len() - rest.len());
    let is_title = marks.len() <= MAX_LEVEL && words.starts_with([' ', '\t']);
    // The same marks may close the line.
    let closed = words.strip_suffix(marks).filter(|words| words.ends_with(' '));
    is_title.then(|| (marks.len(), closed.unwrap_or(words).trim()))
}

/// Only its length, within one of the title's, tells an underline from the start of a block.
fn underlined<'a>(words: &'a str, underline: &str) -> Option<(usize, &'a str)> {
    let rank = UNDERLINES.iter().position(|&mark| underline.chars().all(|c| c == mark))?;
    let is_title = underline.len() > 1
        && words.chars().count().abs_diff(underline.len()) <= 1
        && words.contains(char::is_alphanumeric)
        && !words.starts_with([' ', '\t', '.'])
        && !is_about_blocks(words);
    is_title.then_some((rank + 1, words))
}

/// The line that would end the block that `line` opens.
fn closer(line: &str) -> Option<&str> {
    if line.starts_with(FENCE) {
        return Some(FENCE);
    }
    let is_table = line.starts_with("|===");
    let is_row = DELIMITERS.iter().any(|&mark| line.chars().all(|c| c == mark));
    Some(line).filter(|_| is_table || (is_row && line.len() >= 4))
}

/// Attributes, comments and directives, none of which starts a paragraph.
fn is_about_blocks(line: &str) -> bool {
    let is_directive = line.contains("::") && line.ends_with(']');
    is_attribute_list(line) || is_directive || line.starts_with(':') || line.starts_with("//")
}

fn is_attribute_list(line: &str) -> bool {
    line.starts_with('[') && line.ends_with(']')
}

/// The id in `[[id]]`, `[#id]` or `[id="id"]`.
fn anchor(attributes: &str) -> Option<String> {
    let id = match ["[[", "[id="].iter().find_map(|start| attributes.strip_prefix(start)) {
        Some(rest) => rest.split([',', ']']).next()?.trim_matches(['"', '\'']),
        None => attributes.split_once('#')?.1.split([',', ']', '.', '%']).next()?,
    };
    Some(id.to_owned())
}

#[cfg(test)]
mod tests {
    use crate::formats::sections::{Markup, Sections};

    const TEXT: &str = "\
= Guide
:toc:

[[setup]]
== How to install ==
[source]
----
== Code
----
=== On `Linux`
Text that goes
== on

OPTIONS
-------

Some output:
....

# a comment
....
";

    #[test]
    fn titles_are_outside_blocks_and_paragraphs() {
        let sections = Sections::in_markup(Markup::AsciiDoc, TEXT);
        assert_eq!(sections.slugs(), ["guide", "how-to-install", "on-linux", "options"]);
        let found = ["setup", "_on_linux", "OPTIONS"].map(|it| sections.find(it).unwrap());
        assert_eq!(found.map(|lines| lines.to_string()), ["4-13", "10-13", "14-21"]);
    }
}
