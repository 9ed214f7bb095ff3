//! A text without its colour, and the way back to the text as it was written. A search colours
//! each match, which may be the middle of a name or of a token.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::colour;

pub struct Uncoloured<'a> {
    written: &'a str,
    pub text: Cow<'a, str>,
}

impl<'a> Uncoloured<'a> {
    pub fn new(written: &'a str) -> Self {
        Self { written, text: colour::strip(written) }
    }

    /// Moves `ranges` of the plain text, which are in order and apart, to the written text. The
    /// colours at either end of a range stay outside it.
    pub fn restore<'r>(&self, ranges: impl IntoIterator<Item = &'r mut Range<usize>>) {
        if self.text.len() == self.written.len() {
            return;
        }
        let (mut sequences, mut shift) = (colour::sequences(self.written.as_bytes()).peekable(), 0);
        // The length of all the colour before the last of so many plain bytes.
        let mut shift_at = |plain_end: usize| {
            while let Some(sequence) = sequences.next_if(|it| it.start - shift < plain_end) {
                shift += sequence.len();
            }
            shift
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
