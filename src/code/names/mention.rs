//! A mention is one place where a name is written, and what the signs around it say of it.

use std::ops::Range;

use memchr::memmem;

use super::by_lines::nesting;
use super::imports::Import;
use super::source::{STRING, Source};
use crate::base::lines::Lines;
use crate::base::words::is_name_byte;
use crate::code::definitions::{Context, Definition, Variable};
use crate::code::languages::text::is_word_char;

/// Brackets, spaces and lines are followed this far, so that no text takes quadratic time.
const MAX_SCAN_BYTES: usize = 4000;
const MAX_NAME_BYTES: usize = 200;
/// How many of the earlier variables of one name are tried for a mention.
const MAX_VARIABLES: usize = 16;

#[derive(Clone, Copy)]
pub struct Mention<'s> {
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

impl Mention<'_> {
    pub fn end(&self) -> usize {
        self.start + self.name.len()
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

    /// Where `name` stands as a whole word among `bytes`, outside comments.
    pub(super) fn find<'s>(
        &'s self,
        name: &'s str,
        bytes: Range<usize>,
    ) -> impl Iterator<Item = usize> {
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
        let start =
            (0..=last).rev().take(MAX_NAME_BYTES).take_while(|&at| self.is_in_name(at)).last()?;
        self.word_starts(start..last + 1).last()
    }

    /// The mention of the word of code at `start`.
    pub(super) fn mention(&self, start: usize) -> Mention<'_> {
        let name = self.word(start);
        let is_call = matches!(
            self.code.get(start + name.len()..).unwrap_or_default(),
            // A macro, or arguments after types: `name!(`, `name::<`, `name<T>(`.
            [b'(' | b'<', ..]
                | [b' ', b'(', ..]
                | [b'!', b'(' | b'[' | b'{' | b' ', ..]
                | [b':', b':', b'<', ..]
        );
        let line = self.lines.line_at(start);
        let mut mention = Mention { name, start, line, qualifier: self.qualifier(start), is_call };
        if mention.qualifier == Qualifier::None && self.is_label(&mention) {
            mention.qualifier =
                Qualifier::Label(self.opening(start).and_then(|at| self.word_before(at)));
        }
        mention
    }

    pub(super) fn qualifier(&self, start: usize) -> Qualifier {
        let Some(sign) = self.before(start) else { return Qualifier::None };
        let mut end = match self.code[..=sign] {
            [.., b'.', b'.'] => return Qualifier::None,
            [.., b':', b':'] | [.., b'-', b'>'] if sign + 1 == start => sign - 1,
            [.., b'.'] => sign,
            _ => return Qualifier::None,
        };
        end -= usize::from(b"?!&".contains(&self.byte(end.wrapping_sub(1))));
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

    fn is_label(&self, mention: &Mention) -> bool {
        let before = self.before(mention.start).map_or(b' ', |at| self.byte(at));
        let variable = || self.variable(mention);
        match (before, self.after(mention.end())) {
            (_, [b':', b':' | b'=', ..] | [b'=', b'=' | b'>', ..]) => false,
            (b'(' | b'{' | b',', [b':', ..]) | (b'(' | b',', [b'=', ..]) => {
                variable().is_none_or(|it| it.name.start != mention.start)
            }
            (b'{', [b'=', ..]) => variable().is_none(),
            // `{ name }` gives a field the variable of the same name.
            (b'{' | b',', [b',' | b'}', ..]) => {
                variable().is_some()
                    && self.opening(mention.start).is_some_and(|at| self.byte(at) == b'{')
            }
            _ => false,
        }
    }

    /// The parameter or the variable that a bare name means or declares.
    pub(super) fn variable(&self, mention: &Mention) -> Option<&Variable<usize>> {
        let key = |it: &Variable<usize>| (&self.text.as_bytes()[it.name.clone()], it.name.start);
        let name = mention.name.as_bytes();
        let earlier = &self.variables
            [..self.variables.partition_point(|it| key(it) <= (name, mention.start))];
        // A pattern may name a constant, and where members are called bare, no variable hides them.
        let is_other = mention.name.starts_with(char::is_uppercase)
            || mention.is_call && self.reader.naming.has_implicit_self;
        if mention.qualifier != Qualifier::None || is_other {
            return None;
        }
        let mut same = earlier.iter().rev().take(MAX_VARIABLES).take_while(|it| key(it).0 == name);
        same.find(|it| {
            // In `let types = types()` the call still means the function.
            let is_own_value = it.name.start < mention.start && mention.start < it.declaration.end;
            let has_sigil = |start: usize| self.byte(start.wrapping_sub(1)) == b'$';
            mention.start < it.scope_end
                && !is_own_value
                && has_sigil(it.name.start) == has_sigil(mention.start)
        })
    }

    /// The indices of the imports of the statement that holds the byte `at`.
    pub(super) fn imports_at(&self, at: usize) -> Range<usize> {
        let is_earlier = |it: &Import| it.statement.end <= at;
        self.imports.partition_point(is_earlier)
            ..self.imports.partition_point(|it| it.statement.start <= at)
    }

    /// The definition whose own name stands at `start`, and its index.
    pub(super) fn defined_at(&self, name: &str, start: usize) -> Option<(usize, &Definition)> {
        let line = self.lines.line_at(start);
        let mut on_line = self.named(name, line).filter(|(_, it)| it.name_line() == line);
        on_line.find(|(_, it)| !self.is_extension(it) && self.name_start(it) == Some(start))
    }

    fn name_start(&self, definition: &Definition) -> Option<usize> {
        let line = near_start(self.lines.bytes(Lines::one(definition.name_line())));
        let mut found = self.find(&definition.name, line).take(4).peekable();
        let first = *found.peek()?;
        // A function may return a type of its own name.
        let has_parameters = |at: &usize| self.byte(at + definition.name.len()) == b'(';
        Some(found.find(|at| definition.is_function() && has_parameters(at)).unwrap_or(first))
    }

    /// The parameters of `definition`, with their brackets. With none, it is empty and follows the name.
    pub(super) fn parameters(&self, definition: &Definition) -> Option<Range<usize>> {
        let start = self.name_start(definition)? + definition.name.len();
        let mut head = near_start(start..self.lines.bytes(definition.signature()).end);
        match head.find(|&at| self.code[at] == b'(') {
            Some(open) => Some(open..self.closing(open)? + 1),
            None => Some(start..start),
        }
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
            count +=
                usize::from(depth == 0 && angles == 0 && byte == b',' && at + 1 < inside.len());
        }
        Some(count)
    }
}

pub fn near_start(bytes: Range<usize>) -> Range<usize> {
    bytes.start..bytes.end.clamp(bytes.start, bytes.start + MAX_SCAN_BYTES)
}
