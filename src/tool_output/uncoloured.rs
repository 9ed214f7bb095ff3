//! A text without its colour, and the way back to the text as it was written. A search colours
//! each match, which may be the middle of a name or of a token.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::colour;

const ESCAPE: u8 = 0x1b;

pub struct Uncoloured<'a> {
    written: &'a str,
    pub text: Cow<'a, str>,
}

impl<'a> Uncoloured<'a> {
    pub fn new(written: &'a str) -> Self {
        let has_colour = memchr::memchr(ESCAPE, written.as_bytes()).is_some();
        Self { written, text: if has_colour { colour::strip(written) } else { written.into() } }
    }

    /// Moves `ranges` of the plain text, which are in order and apart, to the written text. The
    /// colours at either end of a range stay outside it.
    pub fn restore<'r>(&self, ranges: impl IntoIterator<Item = &'r mut Range<usize>>) {
        if self.text.len() == self.written.len() {
            return;
        }
        // A piece runs from one escape to the next, and ends with all that it shows.
        let (mut written_end, mut plain_end) = (0, 0);
        let mut piece_ends = memchr::memchr_iter(ESCAPE, self.written.as_bytes());
        let mut shift_at = |least_plain_end: usize| {
            while plain_end < least_plain_end && written_end < self.written.len() {
                let end = piece_ends.next().unwrap_or(self.written.len());
                plain_end += colour::strip(&self.written[written_end..end]).len();
                written_end = end;
            }
            written_end - plain_end
        };
        for range in ranges {
            *range = range.start + shift_at(range.start + 1)..range.end + shift_at(range.end);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_keeps_only_the_colours_inside_it() {
        let written = "\x1b[35mf\x1b[m:\x1b[31mé\x1b[mb\x1b[m c\x1b[K";
        let (plain, mut ranges) = (Uncoloured::new(written), [0..1, 2..5, 6..7, 7..7]);
        assert_eq!(plain.text, "f:éb c");
        plain.restore(&mut ranges);
        assert_eq!(ranges.map(|range| &written[range]), ["f", "é\x1b[mb", "c", ""]);
    }
}
