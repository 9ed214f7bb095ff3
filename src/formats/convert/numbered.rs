//! Cells, pages and slides are named by number: `page=3`, `page=3-5` or `page=3-`.

use super::{Converted, Format};
use crate::base::lines::Lines;

const NUMBERED: [Format; 3] = [Format::Notebook, Format::Pdf, Format::Slides];

/// Where the numbered parts of a converted text lie.
#[derive(Clone, Debug)]
pub struct NumberedParts {
    format: Format,
    lines: Vec<Lines>,
}

impl NumberedParts {
    pub fn of(converted: &Converted) -> Self {
        let parts = converted.parts.iter().filter(|_| NUMBERED.contains(&converted.format));
        Self { format: converted.format, lines: parts.map(|part| part.lines).collect() }
    }

    /// A fragment for the parts that hold the `missing` lines, unless it would give `all` again.
    pub fn holding(&self, missing: Lines, all: Lines) -> Option<String> {
        let first = 1 + self.lines.partition_point(|part| part.last < missing.first);
        let last = self.lines.partition_point(|part| part.first <= missing.last);
        let parts = self.lines.get(first - 1..last)?;
        let is_less = parts.first()?.first > all.first || parts.last()?.last < all.last;
        Some(fragment(self.format, first, last)).filter(|_| is_less)
    }
}

/// One spelling for fragments that name the same part, as far as that shows without the file.
pub fn canonical_fragment(written: &str) -> String {
    let numbered = NUMBERED.into_iter().find_map(|format| {
        numbers(format, written).map(|(first, last)| fragment(format, first, last))
    });
    numbered.unwrap_or_else(|| written.to_lowercase())
}

fn fragment(format: Format, first: usize, last: usize) -> String {
    let noun = format.part_noun();
    if first == last { format!("{noun}={first}") } else { format!("{noun}={first}-{last}") }
}

/// What follows `page=`. A link into a PDF may say more: `zoom=200&page=3`.
pub(super) fn range(format: Format, fragment: &str) -> Option<&str> {
    let mut fields = fragment.split(['&', '#']).filter_map(|field| field.split_once('='));
    let (_, range) = fields.find(|(noun, _)| noun.eq_ignore_ascii_case(format.part_noun()))?;
    Some(range)
}

/// The first and last number that `fragment` names. Both are at least 1.
pub(super) fn numbers(format: Format, fragment: &str) -> Option<(usize, usize)> {
    let range = range(format, fragment)?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let first = first.parse().ok()?;
    let last = if last.is_empty() { usize::MAX } else { last.parse().ok()? };
    if (1..=last).contains(&first) { Some((first, last)) } else { None }
}
