//! Finding a run of lines in a file of any size, by counting newlines a chunk at a time.
//!
//! Nothing is decoded. In every encoding but UTF-16 the byte 0x0A is a newline and nothing else.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::Span;
use crate::base::lines::Lines;

/// The sizes of a chunk. They are even, so that no chunk splits a UTF-16 unit.
const CHUNKS: Range<u64> = 512..64 << 10;
/// How many places are remembered in a file of any size. A later part is counted from the nearest.
const MARKS: u64 = 4096;

/// Where a run of lines is in its file, and how to decode it without the file's start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    pub lines: Lines,
    pub bytes: Range<u64>,
    pub encoding: &'static Encoding,
}

impl Extent {
    /// In bytes.
    pub fn size(extents: &[Self]) -> u64 {
        extents.iter().map(|extent| extent.bytes.end - extent.bytes.start).sum()
    }
}

/// A place in the file, and how many lines end before it.
#[derive(Clone, Copy)]
pub struct Mark {
    offset: u64,
    lines: u64,
}

pub struct Counter<'a, R> {
    reader: R,
    size: u64,
    encoding: &'static Encoding,
    newline: &'static [u8],
    /// After any byte-order mark.
    start: Mark,
    /// What has been counted so far, perhaps for an earlier part of the same file.
    marks: &'a mut Vec<Mark>,
    chunk: Vec<u8>,
}

impl<'a, R: Read + Seek> Counter<'a, R> {
    pub fn new(
        mut reader: R,
        size: u64,
        fallback: &'static Encoding,
        marks: &'a mut Vec<Mark>,
    ) -> io::Result<Self> {
        let mut chunk = Vec::new();
        reader.rewind()?;
        reader.by_ref().take(size.min(3)).read_to_end(&mut chunk)?;
        let (encoding, mark_length) = Encoding::for_bom(&chunk).unwrap_or((fallback, 0));
        let newline: &[u8] = match encoding {
            _ if encoding == UTF_16LE => b"\n\0",
            _ if encoding == UTF_16BE => b"\0\n",
            _ => b"\n",
        };
        let start = Mark { offset: mark_length as u64, lines: 0 };
        Ok(Self { reader, size, encoding, newline, start, marks, chunk })
    }

    /// The lines of `span`, or else how many lines there are.
    pub fn locate(&mut self, span: Span) -> io::Result<Result<Extent, u64>> {
        let (first, last) = match span {
            Span::Range { first, last } => (first, last),
            Span::Tail(count) => {
                self.total().map(|total| (total.saturating_sub(count) + 1, total))?
            }
        };
        let from = self.after(first.saturating_sub(1))?;
        if first == 0 || last < first || from.offset >= self.size {
            return self.total().map(Err);
        }
        let to = self.after(last)?;
        let last = if to.offset >= self.size { self.total()? } else { to.lines };
        let lines = Lines { first: from.lines + 1, last };
        Ok(Ok(Extent {
            lines,
            bytes: from.offset..to.offset.max(from.offset),
            encoding: self.encoding,
        }))
    }

    /// How many lines the file has. The last needs no newline.
    fn total(&mut self) -> io::Result<u64> {
        let end = self.after(u64::MAX)?;
        let last_unit = self.size.saturating_sub(self.newline.len() as u64).max(self.start.offset);
        self.read(last_unit..self.size)?;
        Ok(end.lines + u64::from(!self.chunk.is_empty() && self.chunk != self.newline))
    }

    /// The place after this many lines, or else the end.
    fn after(&mut self, lines: u64) -> io::Result<Mark> {
        let earlier = &self.marks[..self.marks.partition_point(|mark| mark.lines < lines)];
        let mut mark = earlier.last().copied().unwrap_or(self.start);
        let stride = (self.size / MARKS).next_power_of_two().max(CHUNKS.start);
        while mark.lines < lines && mark.offset < self.size {
            if mark.offset >= self.marks.last().unwrap_or(&self.start).offset + stride {
                self.marks.push(mark);
            }
            let end = self.size.min(mark.offset + stride.min(CHUNKS.end));
            self.read(mark.offset..end)?;
            let (count, wanted) = (self.count_newlines(), lines - mark.lines);
            let last_wanted =
                (wanted <= count).then(|| self.line_ends().nth(wanted as usize - 1)).flatten();
            mark = match last_wanted {
                Some(line_end) => Mark { offset: mark.offset + line_end as u64, lines },
                None => Mark { offset: end, lines: mark.lines + count },
            };
        }
        Ok(mark)
    }

    fn read(&mut self, bytes: Range<u64>) -> io::Result<()> {
        self.chunk.resize((bytes.end - bytes.start) as usize, 0);
        self.reader.seek(SeekFrom::Start(bytes.start))?;
        self.reader.read_exact(&mut self.chunk)
    }

    /// Both ways are vectorised, which `line_ends().count()` is not.
    fn count_newlines(&self) -> u64 {
        match *self.newline {
            [low, high] => {
                let is_newline = |unit: &[u8; 2]| u16::from(*unit == [low, high]);
                u64::from(self.chunk.as_chunks().0.iter().map(is_newline).sum::<u16>())
            }
            _ => memchr::memchr_iter(b'\n', &self.chunk).count() as u64,
        }
    }

    /// The offset in the chunk after each newline.
    fn line_ends(&self) -> impl Iterator<Item = usize> {
        let width = self.newline.len();
        let units = memchr::memchr_iter(b'\n', &self.chunk)
            .filter(move |at| self.newline[at % width] == b'\n');
        let units = units.map(move |at| at - at % width);
        units
            .filter(|&unit| self.chunk[unit..].starts_with(self.newline))
            .map(move |unit| unit + width)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn located(bytes: &[u8], span: Span) -> Result<(Lines, String), u64> {
        let mut marks = Vec::new();
        let mut counter = Counter::new(
            io::Cursor::new(bytes),
            bytes.len() as u64,
            encoding_rs::UTF_8,
            &mut marks,
        )
        .unwrap();
        let Extent { lines, bytes: range, encoding } = counter.locate(span).unwrap()?;
        Ok((lines, encoding.decode(&bytes[range.start as usize..range.end as usize]).0.into()))
    }

    #[test]
    fn tails_that_start_at_and_around_a_mark() {
        let line = "x".repeat(1023) + "\n";
        let text = line.repeat(5000);
        for count in [1, 4096, 4097, 4999] {
            let expected = (Lines { first: 5001 - count, last: 5000 }, line.repeat(count as usize));
            assert!(located(text.as_bytes(), Span::Tail(count)) == Ok(expected), "{count}");
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        // U+010A and U+0A00 hold a 0x0A byte in UTF-16 without being newlines.
        #[test]
        fn agrees_with_splitting_the_decoded_text(
            text in "([a\u{10A}\u{A00}\u{100}]|\n|\r\n){0,12}",
            form in 0..4_u8,
            (first, last, is_tail) in (0..7_u64, 0..9_u64, any::<bool>()),
        ) {
            let marked = format!("\u{FEFF}{text}");
            let bytes: Vec<u8> = match form {
                0 => text.clone().into(),
                1 => marked.into(),
                2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            };
            let all: Vec<&str> = text.split_inclusive('\n').collect();
            let total = all.len() as u64;
            let span = if is_tail { Span::Tail(last) } else { Span::Range { first, last } };
            let (first, last) = if is_tail { (total.saturating_sub(last) + 1, total) } else { (first, last) };
            let expected = if (1..=last.min(total)).contains(&first) {
                let lines = Lines { first, last: total.min(last) };
                Ok((lines, all[lines.first as usize - 1..lines.last as usize].concat()))
            } else {
                Err(total)
            };
            prop_assert_eq!(located(&bytes, span), expected);
        }
    }
}
