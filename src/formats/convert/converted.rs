//! A converted file is its text, and the lines of that text that each of its parts takes.

use std::fmt;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::gaps::Gap;
use super::{Format, numbered};
use crate::base::label::Label;
use crate::base::lines::{Lines, Runs};
use crate::formats::sections::Sections;
use crate::redact;

/// The fragment that asks for the headings alone.
pub const OUTLINE: &str = "*";
/// Stands for a range of lines where a fragment is expected. It names no part.
pub const LINES: &str = ":";
/// How many names a refusal offers.
const MAX_OFFERED_NAMES: usize = 40;
/// What would end a reference, be peeled off it, or make a glob of it.
const ESCAPED_IN_A_NAME: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'%')
    .add(b'#')
    .add(b'*')
    .add(b'.')
    .add(b',')
    .add(b';')
    .add(b'!')
    .add(b')')
    .add(b'}')
    .add(b'"')
    .add(b'\'');

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Converted {
    pub format: Format,
    /// Every line ends in LF, and tab is the only other control character.
    pub text: String,
    pub(super) parts: Vec<Part>,
    pub(super) headings: Vec<Heading>,
    /// Whether the file has damage that cannot be traced to one part.
    pub(super) is_damaged: bool,
}

/// A cell, page, slide or sheet, from the line that opens it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Part {
    pub name: String,
    pub lines: Lines,
    pub gap: Option<Gap>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Heading {
    pub line: u64,
    pub level: usize,
    /// What automatic numbering puts before the title, such as `2.1`. It may be empty.
    pub number: String,
    pub title: String,
}

/// The error for a fragment that names nothing. It displays as the parts that there are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoSuchPart {
    format: Format,
    /// What was asked for, in the words that follow "has no".
    lacked: &'static str,
    count: usize,
    offered: Vec<Label>,
}

impl Converted {
    /// The lines that `fragment`, which has no `#`, names.
    pub fn part(&self, fragment: &str) -> Result<Lines, NoSuchPart> {
        let lines = match self.format {
            _ if fragment == LINES => None,
            Format::Word => self.section(fragment),
            Format::Sheets => self.sheet(fragment),
            Format::Notebook | Format::Pdf | Format::Slides => self.numbered_parts(fragment),
        };
        lines.ok_or_else(|| self.lacks(fragment))
    }

    /// The lines of a document's headings, or of the name and the first row of each sheet.
    pub fn outline(&self) -> Result<Runs, NoSuchPart> {
        if self.format == Format::Sheets {
            let starts = self.parts.iter().map(|Part { lines, .. }| Lines {
                first: lines.first,
                last: lines.last.min(lines.first + 1),
            });
            return Ok(starts.collect());
        }
        if self.headings.is_empty() {
            return Err(self.lacks(OUTLINE));
        }
        Ok(self.headings.iter().map(|heading| Lines::one(heading.line)).collect())
    }

    /// Whether `fragment` neither names a part nor tries to by number, like a viewer's `zoom=50`.
    pub fn is_foreign(&self, fragment: &str) -> bool {
        fragment != OUTLINE
            && numbered::range(self.format, fragment).is_none()
            && self.part(fragment).is_err()
    }

    fn lacks(&self, fragment: &str) -> NoSuchPart {
        NoSuchPart {
            format: self.format,
            lacked: match fragment {
                OUTLINE => "outline",
                LINES => "line numbers",
                _ => "such part",
            },
            count: self.parts.len() + self.headings.len(),
            offered: redact::harmless(self.part_names())
                .iter()
                .take(MAX_OFFERED_NAMES)
                .map(|n| Label::new(n))
                .collect(),
        }
    }

    /// A fragment for each part, in order.
    pub fn part_names(&self) -> Vec<String> {
        let names = self.parts.iter().map(|part| &part.name);
        match self.format {
            Format::Word => self.sections(true).slugs().to_vec(),
            Format::Sheets => names.map(|name| escaped(name)).collect(),
            Format::Notebook | Format::Pdf | Format::Slides => {
                names.map(|number| format!("{}={number}", self.format.part_noun())).collect()
            }
        }
    }

    fn numbered_parts(&self, fragment: &str) -> Option<Lines> {
        let (first, last) = numbered::numbers(self.format, fragment)?;
        let first = self.parts.get(first - 1)?;
        let last = self.parts.get(last - 1).or(self.parts.last())?;
        Some(Lines { first: first.lines.first, last: last.lines.last })
    }

    fn sheet(&self, fragment: &str) -> Option<Lines> {
        let decoded = percent_decode_str(fragment).decode_utf8_lossy();
        let loose = loosely(&decoded);
        let exact = self.parts.iter().find(|part| part.name == fragment || part.name == decoded);
        let part = exact.or_else(|| self.parts.iter().find(|part| loosely(&part.name) == loose));
        part.map(|part| part.lines)
    }

    fn section(&self, fragment: &str) -> Option<Lines> {
        let numbered = self.sections(true).find(fragment);
        let Lines { first, last } = numbered.or_else(|| self.sections(false).find(fragment))?;
        let line_count = self.text.lines().count() as u64;
        // A blank line comes before the next heading.
        Some(Lines { first, last: if last < line_count { last - 1 } else { line_count } })
    }

    /// The sections of a Markdown text that has our headings on their lines, and nothing else:
    /// a paragraph that reads as a fence or an underline must not move them.
    fn sections(&self, with_numbers: bool) -> Sections {
        let (mut markdown, mut next_line) = (String::new(), 1);
        for Heading { line, level, number, title } in &self.headings {
            markdown += &"\n".repeat((line - next_line) as usize);
            let number = if with_numbers { number.as_str() } else { "" };
            markdown += &format!("{} {number} {title}\n", "#".repeat(*level));
            next_line = line + 1;
        }
        markdown += &"\n".repeat(self.text.lines().count() + 1 - next_line as usize);
        Sections::of(&markdown)
    }
}

/// A sheet's name as a bare reference can hold it.
fn escaped(name: &str) -> String {
    let mut fragment = String::new();
    for c in name.chars() {
        if c.is_ascii() || !c.is_alphanumeric() {
            fragment.extend(utf8_percent_encode(c.encode_utf8(&mut [0; 4]), ESCAPED_IN_A_NAME));
        } else {
            fragment.push(c);
        }
    }
    fragment
}

/// A name without case or separators, so that `q1-sales` names the sheet `Q1 Sales`.
fn loosely(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', '_'], " ")
}

impl NoSuchPart {
    /// The first part, as it follows a file's name, or nothing for a document without parts.
    pub fn example(&self) -> String {
        self.offered.first().map(|name| format!("#{name}")).unwrap_or_default()
    }
}

impl fmt::Display for NoSuchPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (noun, count, lacked) = (self.format.part_noun(), self.count, self.lacked);
        let Some(first) = self.offered.first() else {
            return write!(f, "has no {lacked}, and no {noun}s to name");
        };
        let plural = if count == 1 { "" } else { "s" };
        write!(f, "has no {lacked}, but {count} {noun}{plural}. Name one, as in #{first}")?;
        if matches!(self.format, Format::Word | Format::Sheets) {
            for name in self.offered.iter().skip(1) {
                write!(f, ", #{name}")?;
            }
            if count > self.offered.len() {
                write!(f, ", and {} more", count - self.offered.len())?;
            }
        } else if count > 1 {
            write!(f, ", or several, as in #{noun}=1-{count}")?;
        }
        Ok(())
    }
}
