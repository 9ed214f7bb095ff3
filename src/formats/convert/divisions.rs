//! How a converted text is divided, for whoever shortens it.

use super::{Converted, Format};
use crate::base::lines::{Lines, Runs};
use crate::formats::sections::Heading;

/// Line numbers count the lines that were taken of the text, from 1.
#[derive(Clone, Debug)]
pub struct Divisions {
    pub format: Format,
    /// The line that opens each page, slide, cell or sheet. A sheet's first row comes with its line.
    pub openings: Vec<Lines>,
    /// Those lines and the document's own headings, in order. Those lines have level 0.
    pub headings: Vec<Heading>,
    /// How many pages, slides, cells or sheets come before the first that was taken.
    skipped: usize,
}

impl Divisions {
    /// Those of a text that, like a Word document's, has none but its headings.
    pub fn of_headings(headings: Vec<Heading>) -> Self {
        Self { format: Format::Word, openings: Vec::new(), headings, skipped: 0 }
    }

    /// What a reference would ask for to get the `missing` lines, as in `pages 2-9`. A title comes
    /// from `text_of` its line, because that text has been redacted.
    pub fn name<'a>(&self, missing: Lines, text_of: impl Fn(u64) -> &'a str) -> String {
        let noun = self.format.part_noun();
        if self.format == Format::Word {
            let title = |at: usize| text_of(self.headings[at].line).trim_start_matches('#').trim();
            let first = self.headings.partition_point(|it| it.line < missing.first);
            return match self.headings.partition_point(|it| it.line <= missing.last) - first {
                0 => "part of this section".into(),
                1 => format!("section \"{}\"", title(first)),
                count => {
                    format!("sections \"{}\" to \"{}\"", title(first), title(first + count - 1))
                }
            };
        }
        let [first, last] = [missing.first, missing.last]
            .map(|line| self.openings.partition_point(|it| it.first <= line).saturating_sub(1));
        let Some(opening) = self.openings.get(first) else { return "text".into() };
        let label = |at: usize| match self.format {
            Format::Sheets => {
                let line = text_of(self.openings[at].first).trim_end();
                line.trim_start_matches("[sheet ").trim_end_matches(']').to_owned()
            }
            _ => (self.skipped + at + 1).to_string(),
        };
        match self.format {
            _ if first == last && opening.first == missing.first => {
                format!("{noun} {}", label(first))
            }
            _ if first == last => format!("part of {noun} {}", label(first)),
            Format::Sheets => format!("{noun}s {} to {}", label(first), label(last)),
            _ => format!("{noun}s {}-{}", label(first), label(last)),
        }
    }
}

impl Converted {
    /// The divisions of a text that is only the `taken` lines of this one.
    pub fn divisions(&self, taken: &Runs) -> Divisions {
        let position =
            |line| Some(taken.positions_of(&Lines::one(line).into()).iter().next()?.first);
        let (mut openings, mut headings) = (Vec::new(), Vec::new());
        for part in &self.parts {
            let Some(line) = position(part.lines.first) else { continue };
            openings
                .push(Lines { first: line, last: line + u64::from(self.format == Format::Sheets) });
            headings.push(Heading { level: 0, line, text: part.name.clone() });
        }
        for own in &self.headings {
            let heading = |line| Heading { level: own.level, line, text: own.title.clone() };
            headings.extend(position(own.line).map(heading));
        }
        headings.sort_by_key(|heading| heading.line);
        headings.dedup_by_key(|heading| heading.line);
        let skipped = self.parts.iter().take_while(|it| position(it.lines.first).is_none()).count();
        Divisions { format: self.format, openings, headings, skipped }
    }
}
