//! A hit is a place where a text holds a term of the question. The text is searched for the terms
//! and only the hits are looked at, which is far cheaper than splitting it into words.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};

use crate::base::colour;
use crate::rank::query::words::{is_edge, is_name_byte, stem};

/// No English ending is longer, so a longer tail makes another word.
const MAX_SUFFIX_BYTES: usize = 10;

/// A text is searched in pieces of about this many bytes, which stay in the cache.
const PIECE: usize = 16 * 1024;

/// How a term has to stand in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    /// A word with this stem, alone or within a name.
    Stem,
    /// A whole name of several words.
    Name,
    /// The start of a word that is not ASCII.
    Start,
    /// Anywhere, in a script without spaces.
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub term: usize,
    pub start: usize,
    pub end: usize,
}

/// One spelling of a term, with its ASCII letters in lower case.
#[derive(Clone, Copy, Debug)]
struct Spelling {
    term: usize,
    form: Form,
    len: usize,
}

#[derive(Debug)]
pub struct Searcher {
    automaton: Option<AhoCorasick>,
    /// For each pattern, the spellings that it starts with: only the longest is reported.
    spellings: Vec<Vec<Spelling>>,
}

impl Searcher {
    /// Takes each term's form and spellings. A hit names a term by its place among them.
    pub fn new<'a>(terms: impl Iterator<Item = (Form, &'a [String])>) -> Self {
        let mut patterns = BTreeMap::<&str, Vec<Spelling>>::new();
        for (term, (form, texts)) in terms.enumerate() {
            for text in texts {
                patterns.entry(text).or_default().push(Spelling { term, form, len: text.len() });
            }
        }
        let mut spellings = Vec::new();
        for pattern in patterns.keys() {
            let starts = (1..=pattern.len()).filter_map(|len| patterns.get(pattern.get(..len)?));
            spellings.push(starts.flatten().copied().collect());
        }
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::DFA))
            .build(patterns.keys());
        Self { automaton: automaton.ok(), spellings }
    }

    /// Calls `found` with each hit, in the order of their starts.
    pub fn each_hit(&self, text: &[u8], mut found: impl FnMut(Hit)) {
        // The automaton could ignore case itself, but would then search without SIMD.
        let mut lower = Vec::new();
        let mut offset = 0;
        while offset < text.len() {
            let least = text.len().min(offset + PIECE);
            let end = memchr::memchr(b'\n', &text[least..]).map_or(text.len(), |at| least + at + 1);
            let piece = &colour::blanked(&text[offset..end]);
            lower.clear();
            lower.extend(piece.iter().map(u8::to_ascii_lowercase));
            self.search(piece, &lower, |Hit { term, start, end }| {
                found(Hit { term, start: offset + start, end: offset + end });
            });
            offset = end;
        }
    }

    fn search(&self, text: &[u8], lower: &[u8], mut found: impl FnMut(Hit)) {
        let Some(automaton) = &self.automaton else { return };
        let mut from = 0;
        while let Some(pattern) = automaton.find(Input::new(lower).range(from..)) {
            let start = pattern.start();
            from = (start + 1..text.len()).find(|&at| is_edge(text, at)).unwrap_or(text.len());
            if !is_edge(text, start) {
                continue;
            }
            for spelling in &self.spellings[pattern.pattern()] {
                if let Some(end) = spelling.end_of_hit(text, lower, start) {
                    found(Hit { term: spelling.term, start, end });
                }
            }
        }
    }
}

impl Spelling {
    /// Where the hit ends, if these letters at `start` stand as the form requires.
    fn end_of_hit(self, text: &[u8], lower: &[u8], start: usize) -> Option<usize> {
        let end = start + self.len;
        let (end, stands) = match self.form {
            Form::Stem => {
                let edge = (end..=end + MAX_SUFFIX_BYTES).find(|&at| is_edge(text, at))?;
                (edge, edge == end || stem(&lower[start..edge]).len() == self.len)
            }
            Form::Name => (end, is_whole_name(lower, start, end)),
            Form::Start => {
                let before = String::from_utf8_lossy(&text[start.saturating_sub(4)..start]);
                (end, !before.ends_with(char::is_alphabetic))
            }
            Form::Anywhere => (end, true),
        };
        if stands { Some(end) } else { None }
    }
}

/// Whether the bytes from `start` to `end` are a name, but for underscores around them.
pub fn is_whole_name(text: &[u8], start: usize, end: usize) -> bool {
    let before = text[..start].iter().rev().take(3).find(|&&byte| byte != b'_');
    let after = text[end..].iter().take(3).find(|&&byte| byte != b'_');
    !before.into_iter().chain(after).any(|&byte| is_name_byte(byte))
}
