//! A text without its colour or without a log's prefixes, and the way back to the text as it
//! was written. A search colours each match, which may be the middle of a name or of a token.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::colour;

pub struct Stripped<'a> {
    pub text: Cow<'a, str>,
    cuts: Vec<Cut>,
}

struct Cut {
    /// Where it is in what is left.
    at: usize,
    /// The bytes of this cut and of the earlier ones.
    total: usize,
}

impl<'a> Stripped<'a> {
    /// `written` without these `ranges`, which are in order and apart.
    pub fn new(written: &'a str, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let (mut kept, mut copied, mut cuts) = (String::new(), 0, Vec::new());
        for range in ranges {
            kept += &written[copied..range.start];
            copied = range.end;
            cuts.pop_if(|cut: &mut Cut| cut.at == kept.len());
            cuts.push(Cut { at: kept.len(), total: copied - kept.len() });
        }
        let text =
            if cuts.is_empty() { written.into() } else { (kept + &written[copied..]).into() };
        Self { text, cuts }
    }

    pub fn uncoloured(written: &'a str) -> Self {
        Self::new(written, colour::sequences(written.as_bytes()))
    }

    /// Where a `range` of its text was written. What was stripped at either end stays outside.
    pub fn restore(&self, range: Range<usize>) -> Range<usize> {
        self.after(range.start + 1) - 1..self.after(range.end)
    }

    /// The offset in the written text that follows the first `length` bytes of this one.
    pub fn after(&self, length: usize) -> usize {
        let earlier = &self.cuts[..self.cuts.partition_point(|cut| cut.at < length)];
        length + earlier.last().map_or(0, |cut| cut.total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_keeps_only_the_cuts_inside_it() {
        let written = "\x1b[35mf\x1b[m:\x1b[31mé\x1b[mb\x1b[m c\x1b[K";
        let plain = Stripped::uncoloured(written);
        assert_eq!(plain.text, "f:éb c");
        let restored = [0..1, 2..5, 6..7].map(|range| &written[plain.restore(range)]);
        assert_eq!(restored, ["f", "é\x1b[mb", "c"]);
        assert_eq!(Stripped::new(&plain.text, [0..2, 5..6]).restore(0..2), 2..4);
    }
}
