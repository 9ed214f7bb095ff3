//! Finding the lines of some files in a text that may quote them in any form: after a gutter, with
//! spaces for tabs, or inside a JSON string.
//!
//! The files may be large and many. So a line is kept only if the text has each of its n-grams,
//! and those kept are looked up in a sorted map, which takes no more memory than they do.

use std::collections::BTreeMap;
use std::ops::{Bound, Range};

use crate::base::colour;

/// A shorter line, such as `} else {`, is in every text.
const MIN_CHARS: usize = 8;
/// A longer line is compared in pieces, since tools show only a part of it. That also bounds the
/// work for each byte of a text.
const MAX_BYTES: usize = 128;
const PIECE_BYTES: usize = 48;

/// Some lines of files, which the caller numbers.
pub struct KnownLines {
    in_text: Grams,
    /// The first n-gram of each line.
    starts: Grams,
    lines: BTreeMap<Box<[u8]>, Origin>,
}

#[derive(Clone, Copy)]
struct Origin {
    file: usize,
    is_whole_line: bool,
}

impl KnownLines {
    /// None yet, to be looked for in these lines of a text.
    pub fn new<'t>(text: impl Iterator<Item = &'t str>, bytes: usize) -> Self {
        let mut in_text = Grams::new(bytes);
        for line in text {
            each_form(line, |form| grams(form).for_each(|gram| in_text.insert(gram)));
        }
        Self { in_text, starts: Grams::new(bytes), lines: BTreeMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn add(&mut self, text: &str, file: usize) {
        each_key(text, |key, is_whole_line| {
            if let Some(first) = grams(key).next()
                && grams(key).all(|gram| self.in_text.may_have(gram))
            {
                self.starts.insert(first);
                self.lines.entry(key.into()).or_insert(Origin { file, is_whole_line });
            }
        });
    }

    /// Forgets the lines that `file` has too.
    pub fn remove_lines_of(&mut self, file: &str) {
        each_key(file, |key, _| _ = self.lines.remove(key));
    }

    /// Forgets the lines that `file` holds, even inside longer ones.
    pub fn remove_held_by(&mut self, file: &str) {
        for line in file.lines().map(|line| squeezed(line.as_bytes())) {
            let mut at = 0;
            while let Some((bytes, _)) = self.next_in(&line, at) {
                at = bytes.start;
                self.lines.remove(&line[bytes]);
            }
        }
    }

    /// Whose known line this `line` of the text holds, if any.
    pub fn find(&self, line: &str) -> Option<usize> {
        let mut found = None;
        each_form(line, |form| found = found.or_else(|| Some(self.next_in(form, 0)?.1.file)));
        found
    }

    /// Where `line` has known lines just as they are written, and whose they are, if all the rest
    /// may be a person's sentence. A record or a string of JSON is none.
    pub fn quoted_in(&self, line: &str) -> Option<Vec<(Range<usize>, usize)>> {
        let may_be_words = |text: &str| !text.contains("\\n") && self.find(text).is_none();
        let (mut quoted, mut at) = (Vec::new(), 0);
        while let Some((bytes, origin)) = self.next_in(line.as_bytes(), at) {
            if !origin.is_whole_line || !may_be_words(&line[at..bytes.start]) {
                return None;
            }
            at = if line[bytes.end..].trim_start().is_empty() { line.len() } else { bytes.end };
            quoted.push((bytes.start..at, origin.file));
        }
        let rest = line[at..].trim_end();
        (may_be_words(rest) && !rest.ends_with('}')).then_some(quoted)
    }

    /// The first known line in `form` from `at`.
    fn next_in(&self, form: &[u8], at: usize) -> Option<(Range<usize>, Origin)> {
        for (start, _) in (at..).zip(grams(&form[at..])).filter(|it| self.starts.may_have(it.1)) {
            let mut probe = &form[start..form.len().min(start + MAX_BYTES)];
            // A line that starts the probe also starts every line that sorts between the two.
            while probe.len() >= GRAM_BYTES {
                let up_to_probe = (Bound::Unbounded, Bound::Included(probe));
                let Some((line, &origin)) = self.lines.range::<[u8], _>(up_to_probe).next_back()
                else {
                    break;
                };
                let shared = line.iter().zip(probe).take_while(|(a, b)| a == b).count();
                if shared == line.len() {
                    return Some((start..start + shared, origin));
                }
                probe = &probe[..shared];
            }
        }
        None
    }
}

/// Visits what is compared of each line of a `file`, and says whether that is all of it.
fn each_key(file: &str, mut visit: impl FnMut(&[u8], bool)) {
    // A rule of dashes tells nothing, and tools draw their own.
    let is_telling = |key: &&[u8]| String::from_utf8_lossy(key).contains(char::is_alphanumeric);
    for line in colour::strip(file).split(['\n', '\r']).map(str::trim) {
        if line.chars().nth(MIN_CHARS - 1).is_some() {
            let line = squeezed(line.as_bytes());
            let size = if line.len() > MAX_BYTES { PIECE_BYTES } else { line.len() };
            let keys = line
                .chunks_exact(size)
                .chain(line.rchunks(size).take(usize::from(size < line.len())));
            keys.filter(is_telling).for_each(|key| visit(key, size == line.len()));
        }
    }
}

/// Visits a `line` of the text as it is, and as JSON would read it.
fn each_form(line: &str, mut visit: impl FnMut(&[u8])) {
    visit(&squeezed(line.as_bytes()));
    if line.contains('\\') {
        visit(&squeezed(colour::strip(&unescaped(line)).as_bytes()));
    }
}

/// `line` with one space for each run of spaces and tabs, since compilers expand tabs.
fn squeezed(line: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::from_iter(line.iter().map(|&it| if it == b'\t' { b' ' } else { it }));
    bytes.dedup_by(|a, b| *a == b' ' && *b == b' ');
    bytes
}

/// `line` without JSON's escapes. It need not be JSON, and may be another language's string.
fn unescaped(mut line: &str) -> String {
    let mut units = Vec::new();
    while let Some((before, rest)) = line.split_once('\\') {
        units.extend(before.encode_utf16());
        let code = rest.strip_prefix('u').and_then(|it| u16::from_str_radix(it.get(..4)?, 16).ok());
        let (unit, length) = match (code, rest.as_bytes()) {
            (Some(code), _) => (code, 5),
            (_, [b'n' | b'r' | b't', ..]) => (b' '.into(), 1),
            (_, [other, ..]) if other.is_ascii() => ((*other).into(), 1),
            _ => (b'\\'.into(), 0),
        };
        units.push(unit);
        line = &rest[length..];
    }
    String::from_utf16_lossy(&units) + line
}

/// Less than [`MIN_CHARS`], since squeezing shortens `pin  = 7`.
const GRAM_BYTES: usize = 6;

fn grams(bytes: &[u8]) -> impl Iterator<Item = u64> {
    let windows = bytes.iter().scan(0_u64, |window, &byte| {
        *window = *window << 8 | u64::from(byte);
        Some(*window << (64 - 8 * GRAM_BYTES) >> (64 - 8 * GRAM_BYTES))
    });
    windows.skip(GRAM_BYTES - 1)
}

/// A Bloom filter of n-grams, with one hash.
struct Grams {
    words: Vec<u64>,
    /// The bits of a hash that are not needed to number a bit of `words`.
    shift: u32,
}

impl Grams {
    /// It has room for the n-grams of so many `bytes`, up to the size of a processor's cache.
    fn new(bytes: usize) -> Self {
        let words = bytes.clamp(64, 1 << 19).next_power_of_two();
        Self { words: vec![0; words], shift: 64 - (64 * words).ilog2() }
    }

    fn insert(&mut self, gram: u64) {
        let (word, bit) = self.place(gram);
        self.words[word] |= bit;
    }

    fn may_have(&self, gram: u64) -> bool {
        let (word, bit) = self.place(gram);
        self.words[word] & bit != 0
    }

    /// Fibonacci hashing.
    fn place(&self, gram: u64) -> (usize, u64) {
        let index = gram.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift;
        (index as usize / 64, 1 << (index % 64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "\tlet a\t= \"<é😀>\\n\";\r\nimport os\nimport os.path\nshort\n--------\n";

    fn known(line: &str) -> KnownLines {
        let mut known = KnownLines::new([line].into_iter(), line.len());
        known.add(FILE, 0);
        known
    }

    #[test]
    fn a_whole_line_is_found_in_any_form() {
        for (line, is_found) in [
            ("3 |     let a    = \"<é😀>\\n\"; // here", true),
            (r#"{"text":"\tlet a\t= \"\u003c\u00e9\ud83d\ude00>\\n\";\r\n"}"#, true),
            (r#""\u001b[31mimport\u001b[0m os""#, true),
            ("> import os.sep", true),
            ("let a = \"<é😀>", false),
            ("short -------- import o \\é \\u12 \\", false),
        ] {
            assert_eq!(known(line).find(line).is_some(), is_found, "{line}");
        }
    }

    #[test]
    fn a_part_of_a_long_line_is_enough() {
        let long = String::from_iter((0..200).map(|number| format!("{number},")));
        for part in [&long[..70], &long[300..430], &long[long.len() - 70..]] {
            let mut known = KnownLines::new([part].into_iter(), part.len());
            known.add(&long, 0);
            assert_eq!((known.find(part), known.quoted_in(part)), (Some(0), None));
        }
    }

    #[test]
    fn what_another_file_has_is_forgotten() {
        let mut known = known("import os.path");
        known.remove_lines_of("  import os.path\r\n");
        assert_eq!(known.quoted_in("is import os.path ok?"), Some(vec![(3..12, 0)]));
        known.remove_held_by("import os, sys\n");
        assert!(known.is_empty());
    }
}
