//! A mention is one place where a name is written, and what the signs around it say of it.

use std::ops::Range;

use memchr::memmem;

use super::index::hash;
use super::source::Source;
use crate::base::words::is_name_byte;
use crate::code::definitions::line_reader::{STRING, nesting};
use crate::code::definitions::{Context, Variable};
use crate::code::languages::text::is_word_char;

/// Brackets, spaces and lines are followed this far, so that no text takes quadratic time.
const MAX_SCAN_BYTES: usize = 4000;
const MAX_NAME_BYTES: usize = 200;
/// How many of the earlier variables of one name are tried for a mention.
const MAX_VARIABLES: usize = 16;
/// What follows a name that is called, as a function, as a macro or with types.
const CALLS: [&str; 7] = ["(", " (", "!(", "![", "! ", "<", "::<"];

#[derive(Clone, Copy)]
pub struct Mention<'s> {
    pub source: &'s Source,
    pub name: &'s str,
    pub start: usize,
    pub line: u64,
    pub qualifier: Qualifier,
    pub is_call: bool,
}

/// What a name is a member of. Words are given by their offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    None,
    /// `self` or `this`.
    Own,
    Super,
    /// A variable, a type, a module or a call, before a dot.
    Word(usize),
    /// The name labels a value, in brackets that may follow a word: `Type { name: 1 }`, `f(name=1)`.
    Label(Option<usize>),
    Unknown,
}

impl<'s> Mention<'s> {
    /// The word of code at `start`.
    pub fn at(source: &'s Source, start: usize) -> Self {
        let (name, line) = (source.word(start), source.lines.line_at(start));
        let after = source.code.get(start + name.len()..).unwrap_or_default();
        let is_call = CALLS.iter().any(|it| after.starts_with(it.as_bytes()));
        let is_imported = !source.imports_at(start).is_empty();
        let qualifier = if is_imported { Qualifier::None } else { source.qualifier(start) };
        let mut mention = Self { source, name, start, line, qualifier, is_call };
        if mention.is_bare() && !is_imported && mention.is_label() {
            mention.qualifier =
                Qualifier::Label(source.opening(start).and_then(|at| source.word_before(at)));
        }
        mention
    }

    pub fn is_bare(self) -> bool {
        self.qualifier == Qualifier::None
    }

    /// The byte of code just before the name.
    pub fn sign(self) -> u8 {
        self.source.byte(self.start.wrapping_sub(1))
    }

    /// The word before its dot.
    pub fn receiver(self) -> Option<Self> {
        let Qualifier::Word(start) = self.qualifier else { return None };
        Some(Self::at(self.source, start))
    }

    /// How many arguments it is called with.
    pub fn arguments(self) -> Option<usize> {
        self.source.item_count(self.start + self.name.len())
    }

    fn is_label(self) -> bool {
        let Self { source, start, .. } = self;
        let before = source.before(start).map_or(b' ', |at| source.byte(at));
        match (before, source.after(start + self.name.len())) {
            (_, [b':', b':' | b'=', ..] | [b'=', b'=' | b'>', ..]) => false,
            (b'(' | b'{' | b',', [b':', ..]) | (b'(' | b',', [b'=', ..]) => {
                self.variable().is_none_or(|it| it.name.start != start)
            }
            (b'{', [b'=', ..]) => self.variable().is_none(),
            // `{ name }` gives a field the variable of the same name.
            (b'{' | b',', [b',' | b'}', ..]) if self.variable().is_some() => {
                // After these signs, braces put a value into a string or an attribute.
                let open = source.opening(start).filter(|&at| source.byte(at) == b'{');
                open.is_some_and(|at| !b"$#\"=".contains(&source.byte(at.wrapping_sub(1))))
            }
            _ => false,
        }
    }

    /// The parameter or the variable that a bare name means or declares.
    pub fn variable(self) -> Option<&'s Variable<usize>> {
        let Self { source, name, start, .. } = self;
        // A pattern may name a constant, and where members are called bare, no variable hides them.
        let is_other = name.starts_with(char::is_uppercase)
            || self.is_call && source.reader.naming.has_implicit_self;
        let all = source.names.variables.get(name).filter(|_| self.is_bare() && !is_other)?;
        let earlier = all[..all.partition_point(|it| it.name.start <= start)].iter().rev();
        earlier.take(MAX_VARIABLES).find(|it| {
            // In `let types = types()` the call still means the function.
            let is_own_value = it.name.start < start && start < it.declaration.end;
            let has_sigil = source.byte(it.name.start.wrapping_sub(1)) == b'$';
            it.scope.contains(&start) && !is_own_value && has_sigil == (self.sign() == b'$')
        })
    }
}

impl Source {
    /// The byte of code at `at`, or a space past either end.
    pub(super) fn byte(&self, at: usize) -> u8 {
        self.code.get(at).copied().unwrap_or(b' ')
    }

    pub(super) fn context(&self, at: usize) -> Context {
        match self.byte(at) {
            b' ' => Context::Comment,
            STRING => Context::String,
            _ => Context::Code,
        }
    }

    fn is_in_name(&self, at: usize) -> bool {
        let byte = self.byte(at);
        is_name_byte(byte) || !byte.is_ascii() || self.reader.naming.name_signs.contains(&byte)
    }

    /// The word of code that starts at `start`.
    pub(super) fn word(&self, start: usize) -> &str {
        let length = (start..).take(MAX_NAME_BYTES).take_while(|&at| self.is_in_name(at)).count();
        self.text.get(start..start + length).unwrap_or_default()
    }

    /// Where the words of code among `bytes` start.
    pub(super) fn word_starts(&self, bytes: Range<usize>) -> impl Iterator<Item = usize> {
        // `!` and `?` may end a name, but before one they are operators.
        let may_start = |at: usize| self.is_in_name(at) && !b"!?".contains(&self.byte(at));
        bytes.filter(move |&at| {
            may_start(at) && !may_start(at.wrapping_sub(1)) && !self.byte(at).is_ascii_digit()
        })
    }

    /// The words of code in the first of `bytes`.
    pub(super) fn words(&self, bytes: Range<usize>) -> impl Iterator<Item = &str> {
        self.word_starts(near_start(bytes)).map(|start| self.word(start))
    }

    /// Whether the code has `word` anywhere.
    pub(super) fn has_word(&self, word: &str) -> bool {
        let all = || self.word_starts(0..self.code.len()).map(|at| hash(self.word(at))).collect();
        self.names.words.get_or_init(all).contains(&hash(word))
    }

    /// Where `name` stands as a whole word among `bytes`, outside comments.
    pub(super) fn find(&self, name: &str, bytes: Range<usize>) -> impl Iterator<Item = usize> {
        let found = memmem::find_iter(&self.text.as_bytes()[bytes.clone()], name);
        found.map(move |at| bytes.start + at).filter(move |&at| {
            !name.is_empty()
                && !self.text[..at].ends_with(is_word_char)
                && !self.text[at + name.len()..].starts_with(is_word_char)
                && self.context(at) != Context::Comment
        })
    }

    /// The offset of the last byte of code before `at` that is no space.
    fn before(&self, at: usize) -> Option<usize> {
        (0..at).rev().take(MAX_SCAN_BYTES).find(|&at| !self.byte(at).is_ascii_whitespace())
    }

    /// The code from `at` on, without the spaces that start it.
    pub(super) fn after(&self, at: usize) -> &[u8] {
        self.code.get(near_start(at..self.code.len())).unwrap_or_default().trim_ascii_start()
    }

    pub(super) fn closing(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        near_start(open..self.code.len()).find(|&at| {
            depth += nesting(self.code[at]);
            depth == 0
        })
    }

    /// The bracket that is open at `inside`.
    fn opening(&self, inside: usize) -> Option<usize> {
        let mut depth = 0;
        (0..inside).rev().take(MAX_SCAN_BYTES).find(|&at| {
            depth += nesting(self.code[at]);
            depth > 0
        })
    }

    /// The start of the word that ends before `at`.
    fn word_before(&self, at: usize) -> Option<usize> {
        let last = self.before(at)?;
        let word = (0..=last).rev().take(MAX_NAME_BYTES).take_while(|&at| self.is_in_name(at));
        self.word_starts(word.last()?..last + 1).last()
    }

    fn qualifier(&self, start: usize) -> Qualifier {
        let Some(sign) = self.before(start) else { return Qualifier::None };
        let mut end = match self.code[..=sign] {
            [.., b'.', b'.'] => return Qualifier::None,
            [.., b':', b':'] | [.., b'-', b'>'] if sign + 1 == start => sign - 1,
            [.., b'.'] => sign,
            _ => return Qualifier::None,
        };
        end = self.before(end).filter(|&at| b"?!&".contains(&self.byte(at))).unwrap_or(end);
        if let Some(close) = self.before(end).filter(|&at| self.byte(at) == b')') {
            end = self.opening(close).unwrap_or(0);
        }
        let Some(word) = self.word_before(end) else { return Qualifier::Unknown };
        match self.word(word) {
            "super" | "base" if self.byte(sign) == b'.' => Qualifier::Super,
            "parent" if self.byte(sign) == b':' => Qualifier::Super,
            "self" | "this" | "Self" | "cls" | "static" => Qualifier::Own,
            _ => Qualifier::Word(word),
        }
    }

    /// The indices of the imports of the statement that holds the byte `at`.
    pub(super) fn imports_at(&self, at: usize) -> Range<usize> {
        let all = &self.names.imports;
        let first = all.partition_point(|it| it.statement.end <= at);
        first..all.partition_point(|it| it.statement.start <= at)
    }

    /// How many items the round brackets that open at `open` hold.
    pub(super) fn item_count(&self, open: usize) -> Option<usize> {
        let close = self.closing(open).filter(|_| self.byte(open) == b'(')?;
        let inside = self.code[open + 1..close].trim_ascii();
        let (mut depth, mut angles, mut count) = (0, 0, usize::from(!inside.is_empty()));
        for (at, &byte) in inside.iter().enumerate() {
            depth += nesting(byte);
            angles += i32::from(byte == b'<' && at > 0 && is_name_byte(inside[at - 1]));
            angles -= i32::from(byte == b'>' && angles > 0);
            let is_between = byte == b',' && at + 1 < inside.len();
            count += usize::from(is_between && depth == 0 && angles == 0);
        }
        Some(count)
    }
}

/// As many of `bytes` as are worth scanning.
pub fn near_start(bytes: Range<usize>) -> Range<usize> {
    bytes.start..bytes.end.clamp(bytes.start, bytes.start + MAX_SCAN_BYTES)
}
