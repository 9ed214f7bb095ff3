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
    /// Those lines and the document's own headings, in order.
    pub headings: Vec<Heading>,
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
        Divisions { format: self.format, openings, headings }
    }
}
