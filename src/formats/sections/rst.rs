//! The titles of reStructuredText, which plain text often shares: a line over a row of one
//! punctuation mark, and perhaps under another. The order in which styles first appear ranks them.

use super::{Heading, MAX_LEVEL, Title};

/// An underline this long makes a title even of a longer line.
const SURE_UNDERLINE_CHARS: usize = 4;

pub fn titles(text: &str) -> Vec<Title> {
    let lines = Vec::from_iter(text.trim_start_matches('\u{feff}').lines().map(str::trim_end));
    let (mut titles, mut styles) = (Vec::new(), Vec::new());
    // The first line that is no part of an earlier title.
    let mut free = 0;
    for (at, pair) in lines.windows(2).enumerate() {
        let (words, underline) = (pair[0], pair[1]);
        if at < free || !is_underlined(words, underline) {
            continue;
        }
        let has_overline = at > free && lines[at - 1] == underline;
        let first = at - usize::from(has_overline);
        let starts_block = first == free || ends_block(lines[first - 1]);
        if !starts_block || (!has_overline && words.starts_with([' ', '\t'])) {
            continue;
        }
        let style = (underline.as_bytes()[0], has_overline);
        let rank = styles.iter().position(|&known| known == style).unwrap_or_else(|| {
            styles.push(style);
            styles.len() - 1
        });
        let (level, line) = (MAX_LEVEL.min(rank + 1), at as u64 + 1);
        let heading = Heading { level, line, text: plain(words.trim()) };
        let mut title = Title { heading, first_line: first as u64 + 1, anchors: Vec::new() };
        for above in (free..first).rev().filter(|&above| !lines[above].is_empty()) {
            let Some(label) = label(lines[above]) else { break };
            title.anchors.push(label.to_owned());
            title.first_line = above as u64 + 1;
        }
        titles.push(title);
        free = at + 2;
    }
    titles
}

fn is_underlined(words: &str, underline: &str) -> bool {
    is_adornment(underline)
        && !words.is_empty()
        && !is_adornment(words)
        && underline.len() >= words.trim().chars().count().min(SURE_UNDERLINE_CHARS)
}

fn is_adornment(line: &str) -> bool {
    let first = line.bytes().next();
    first.is_some_and(|first| first.is_ascii_punctuation() && line.bytes().all(|it| it == first))
}

/// Whether a new block can start after `line`. A paragraph would go on.
fn ends_block(line: &str) -> bool {
    line.is_empty() || line.starts_with([' ', '\t']) || line.starts_with(".. ")
}

/// The name in `.. _name:`, by which links point at the section below.
fn label(line: &str) -> Option<&str> {
    Some(line.strip_prefix(".. _")?.strip_suffix(':')?.trim_matches('`'))
}

/// Without backticks, and without the role in ``:mod:`os` ``.
fn plain(words: &str) -> String {
    let mut plain = String::new();
    for piece in words.split_inclusive('`') {
        let before_role = piece.strip_suffix(":`").and_then(|text| {
            let word = text.rsplit([' ', '(']).next().filter(|word| word.starts_with(':'))?;
            text.strip_suffix(word)
        });
        plain.push_str(before_role.unwrap_or(piece.trim_end_matches('`')));
    }
    plain
}

#[cfg(test)]
mod tests {
    use crate::formats::sections::{Markup, Sections, headings_of};

    const TEXT: &str = "\
=======
 Guide
=======

.. _install:

The :mod:`os.path` module
-------------------------
Deeper
~~~~~~
Not a title, but
a paragraph
-----------

::

   Code
   ----

----

``Use``
-------
";

    #[test]
    fn styles_rank_in_the_order_of_their_first_use() {
        for path in ["a.rst", "a.txt"] {
            let found = headings_of(path, TEXT).into_iter();
            let found =
                Vec::from_iter(found.map(|it| format!("{} {} {}", it.line, it.level, it.text)));
            assert_eq!(found, ["2 1 Guide", "7 2 The os.path module", "9 3 Deeper", "22 2 Use"]);
        }
    }

    #[test]
    fn a_section_has_its_overline_and_its_labels() {
        let sections = Sections::in_markup(Markup::ReStructuredText, &TEXT.replace('\n', "\r\n"));
        let found = ["guide", "install", "the-os-path-module"].map(|it| sections.find(it).unwrap());
        assert_eq!(found.map(|lines| lines.to_string()), ["1-23", "5-21", "5-21"]);
    }
}
