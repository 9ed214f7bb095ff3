//! A gap is a place where a converted text lacks something that its file has. The text marks each
//! one for the model, and the ledger sums them up for the user.

use std::fmt;

use super::notebook::MAX_OUTPUT_CHARS;
use super::{Converted, Format};
use crate::base::lines::Lines;
use crate::base::wording::name_list;

const MAX_NAMED_PARTS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gap {
    CutOutput,
    Scanned,
    Undecodable,
    Unreadable,
}

/// The parts that have one kind of gap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gaps {
    gap: Gap,
    format: Format,
    /// The numbers of the parts, or none if the gap is the whole file's.
    numbers: Vec<usize>,
}

impl Converted {
    /// The gaps of the parts that start in `lines`.
    pub fn gaps(&self, lines: Lines) -> Vec<Gaps> {
        let mut all: Vec<Gaps> = Vec::new();
        for (number, part) in (1..).zip(&self.parts) {
            let is_taken = (lines.first..=lines.last).contains(&part.lines.first);
            let Some(gap) = part.gap.filter(|_| is_taken) else { continue };
            match all.iter_mut().find(|gaps| gaps.gap == gap) {
                Some(gaps) => gaps.numbers.push(number),
                None => all.push(Gaps { gap, format: self.format, numbers: vec![number] }),
            }
        }
        if self.is_damaged {
            all.push(Gaps { gap: Gap::Unreadable, format: self.format, numbers: Vec::new() });
        }
        all
    }
}

impl Gaps {
    pub fn are_damage(&self) -> bool {
        self.gap == Gap::Unreadable
    }

    /// Whether the file's own lines hold what is missing.
    pub fn are_in_raw_json(&self) -> bool {
        self.gap == Gap::CutOutput
    }
}

impl fmt::Display for Gaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.numbers.len();
        let numbers = name_list(self.numbers.iter().take(MAX_NAMED_PARTS), count);
        let plural = if count == 1 { "" } else { "s" };
        let parts = format!("{}{plural} {numbers}", self.format.part_noun());
        match self.gap {
            Gap::CutOutput => write!(f, "output cut to {MAX_OUTPUT_CHARS} characters in {parts}"),
            Gap::Scanned => {
                write!(f, "only a picture on {parts}; if it is a scan, run OCR (ocrmypdf does)")
            }
            Gap::Undecodable => {
                write!(f, "the fonts of {parts} give no letters; run OCR (ocrmypdf --force-ocr)")
            }
            Gap::Unreadable if count == 0 => f.write_str(
                "the file is damaged or cut short; fetch it again, or open it and save a new copy",
            ),
            Gap::Unreadable => {
                write!(f, "damage on {parts}; fetch it again, or open it and save a new copy")
            }
        }
    }
}
