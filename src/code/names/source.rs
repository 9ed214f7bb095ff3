//! A source is one file of code, read for its names: its tokens, imports and definitions.

use std::collections::HashMap;

use std::ops::Range;

use super::imports::{self, Import};
use super::index::hash;
use super::tokens::{self, Token};
use crate::base::lines::{LineIndex, Lines, Runs};
use crate::base::words::is_among;
use crate::code::definitions::{Definition, Definitions, Kind, Language};
use crate::code::dialect::Dialect;
use crate::code::role::{File, Role};

/// A bracket that closes further away than this is taken for unclosed.
const MAX_BRACKET_TOKENS: usize = 2000;
const CONSTRUCTORS: &str = "__init__ __new__ constructor __construct init initialize";
/// What the body of a method holds when it is left to subtypes.
const EMPTY_BODY: &str = "pass raise NotImplementedError end";

pub struct Source {
    pub text: String,
    pub lines: LineIndex,
    pub definitions: Definitions,
    pub dialect: &'static Dialect,
    pub(super) tokens: Vec<Token>,
    pub(super) imports: Vec<Import>,
    pub(super) is_test: bool,
    import_lines: Runs,
    /// The indices of the tokens of each word, by the word's hash.
    occurrences: HashMap<u64, Vec<u32>>,
}

/// What stands before the dot of a name that is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Qualifier {
    None,
    /// `self` or `this`.
    Own,
    Super,
    /// A variable, a type or a module, by the index of its token.
    Word(usize),
    /// The result of a call, by the index of the token that is called.
    Call(usize),
    Unknown,
}

impl Source {
    /// The text is parsed unless its `definitions` are known.
    pub fn new(file: &File, text: String, definitions: Option<Definitions>) -> Option<Self> {
        let language = Language::of(file.path, &text)?;
        let definitions = definitions.or_else(|| Definitions::parse(language, &text).ok())?;
        let dialect = language.dialect();
        let tokens = tokens::tokens(&language.code(&text), dialect);
        let (imports, import_lines) = imports::imports(&text, &tokens);
        let mut occurrences = HashMap::<_, Vec<_>>::new();
        for (at, token) in (0..).zip(&tokens).filter(|(_, token)| token.is_word()) {
            occurrences.entry(hash(token.text(&text).as_bytes())).or_default().push(at);
        }
        let (lines, import_lines) = (LineIndex::new(&text), import_lines.into_iter().collect());
        let is_test = Role::of_path(file) == Role::Test;
        Some(Self {
            text,
            lines,
            definitions,
            dialect,
            tokens,
            imports,
            is_test,
            import_lines,
            occurrences,
        })
    }

    pub fn text_of(&self, lines: Lines) -> &str {
        &self.text[self.lines.bytes(lines)]
    }

    /// The innermost definition that holds `line` and is not inside a function.
    pub fn holder(&self, line: u64) -> Option<usize> {
        let all = self.definitions.as_slice();
        self.definitions.enclosing(line).find(|&index| {
            !all[index].is_local && !matches!(all[index].kind, Kind::Group | Kind::Variant)
        })
    }

    /// Whether `line` is in a file of tests, or in the `tests` module of a file of source.
    pub fn is_in_test(&self, line: u64) -> bool {
        let all = self.definitions.as_slice();
        self.is_test || self.definitions.enclosing(line).any(|index| all[index].name == "tests")
    }

    /// The line on which the brackets that open on `line` have closed again.
    pub fn statement_end(&self, line: u64) -> u64 {
        let opened = self.tokens_on(Lines::one(line)).filter(|&at| self.tokens[at].is(b"(["));
        let ends = opened
            .take(8)
            .filter_map(|open| self.closing(open))
            .map(|close| self.tokens[close].line());
        ends.max().unwrap_or(line)
    }

    /// The widest block of at most `most` lines that holds `line`, by indentation. A test that is a
    /// nameless callback is such a block, and no definition.
    pub fn block_around(&self, line: u64, most: u64) -> Option<Lines> {
        let indent = |line: u64| self.text_of(Lines::one(line)).find(|c: char| !c.is_whitespace());
        let (mut block, mut lines, mut depth) = (None, Lines::one(line), indent(line)?);
        while let Some(first) = (lines.last.saturating_sub(most).max(1)..lines.first)
            .rev()
            .find(|&it| indent(it).is_some_and(|it| it < depth))
        {
            depth = indent(first)?;
            let is_inside = |&line: &u64| indent(line).is_none_or(|it| it > depth);
            let end = (lines.last + 1..=self.lines.line_count() + 1)
                .take(most as usize)
                .find(|it| *it > self.lines.line_count() || !is_inside(it));
            let Some(end) = end.filter(|end| end - first <= most) else { break };
            let is_closed = self.text_of(Lines::one(end)).trim_start().starts_with(['}', ')', ']']);
            let last =
                if is_closed { end } else { (line..end).rev().find(|&it| indent(it).is_some())? };
            lines = Lines { first, last };
            block = Some(lines);
        }
        block
    }

    /// Whether the file defines `name`, imports it, or has a variable of that name.
    pub fn has(&self, name: &str) -> bool {
        let mut mentions = self.occurrences(name).iter().take(8);
        self.definitions.named(name).next().is_some()
            || self.import_of(name).is_some()
            || mentions.any(|&at| self.is_local(at as usize))
    }

    pub fn is_import(&self, line: u64) -> bool {
        self.import_lines.contains(line)
    }

    /// The indices of the constructors of the type at `index`.
    pub fn constructors(&self, index: usize) -> Vec<usize> {
        let all = self.definitions.as_slice();
        let inside = all
            .iter()
            .enumerate()
            .skip(index + 1)
            .take_while(|(_, it)| it.lines.first <= all[index].lines.last);
        let own = inside.filter(|(_, it)| {
            it.is_function() && self.definitions.owner(it) == Some(&all[index].name)
        });
        own.filter(|(_, it)| self.is_constructor(it)).map(|(at, _)| at).collect()
    }

    pub fn is_constructor(&self, definition: &Definition) -> bool {
        let owner = self.definitions.owner(definition);
        definition.is_function()
            && owner.is_some_and(|owner| {
                owner == definition.name || is_among(&definition.name, CONSTRUCTORS)
            })
    }

    /// Whether `definition` is a method whose body is left to the types that implement it.
    pub fn is_abstract(&self, definition: &Definition) -> bool {
        if definition.kind == Kind::Prototype {
            return self.definitions.parent(definition).is_some();
        }
        let (Kind::Function, Some(_), Some(parameters)) =
            (definition.kind, self.definitions.parent(definition), self.parameters(definition))
        else {
            return false;
        };
        let signature_end = definition.signature().last;
        self.tokens[parameters.end..self.tokens_on(definition.lines).end.max(parameters.end)]
            .iter()
            .all(|token| {
                let word = token.text(&self.text);
                if token.line() <= signature_end {
                    !token.is(b"{=") && word != "return"
                } else {
                    !token.is(b"{") && (!token.is_word() || is_among(word, EMPTY_BODY))
                }
            })
    }

    /// Whether `definition` only adds to a type that is defined elsewhere.
    pub fn is_extension(&self, definition: &Definition) -> bool {
        let mut words = self.words_on(Lines::one(definition.signature().first)).take(3);
        definition.kind == Kind::Type && words.any(|word| matches!(word, "impl" | "extension"))
    }

    pub(super) fn word(&self, at: usize) -> &str {
        self.tokens[at].text(&self.text)
    }

    /// Whether one of `signs` stands just before the token at `at`.
    pub(super) fn follows(&self, at: usize, signs: &[u8]) -> bool {
        self.tokens.get(at.wrapping_sub(1)).is_some_and(|token| token.is(signs))
    }

    pub(super) fn tokens_on(&self, lines: Lines) -> Range<usize> {
        self.tokens.partition_point(|token| token.line() < lines.first)
            ..self.tokens.partition_point(|token| token.line() <= lines.last)
    }

    pub(super) fn words_on(&self, lines: Lines) -> impl Iterator<Item = &str> {
        self.tokens_on(lines).filter(|&at| self.tokens[at].is_word()).map(|at| self.word(at))
    }

    /// The indices of the tokens that are `word`, in order.
    pub(super) fn occurrences(&self, word: &str) -> &[u32] {
        self.occurrences.get(&hash(word.as_bytes())).map_or(&[], Vec::as_slice)
    }

    pub(super) fn import_of(&self, local: &str) -> Option<&Import> {
        self.imports.iter().find(|import| import.local == local)
    }

    /// Whether the token at `at` may use a name: a word that no definition or import introduces.
    pub(super) fn is_use(&self, at: usize) -> bool {
        let (token, all) = (self.tokens[at], self.definitions.as_slice());
        let is_named_here = |index: usize| {
            all[index].name_line() == token.line()
                && self.name_token(&all[index]) == Some(at)
                && !self.is_extension(&all[index])
        };
        token.is_word()
            && !self.is_import(token.line())
            && !self.definitions.enclosing(token.line()).take(2).any(is_named_here)
    }

    pub(super) fn name_token(&self, definition: &Definition) -> Option<usize> {
        let on_line = self.tokens_on(Lines::one(definition.name_line()));
        let all = self.occurrences(&definition.name);
        let later = all[all.partition_point(|&at| (at as usize) < on_line.start)..]
            .iter()
            .map(|&at| at as usize);
        let mut on_line = later.take_while(|at| on_line.contains(at)).take(4).peekable();
        let first = *on_line.peek()?;
        // A function may return a type of its own name.
        Some(on_line.find(|&at| definition.is_function() && self.is_call(at)).unwrap_or(first))
    }

    /// The tokens of the parameters of `definition`, with their brackets.
    pub(super) fn parameters(&self, definition: &Definition) -> Option<Range<usize>> {
        let (name, signature) =
            (self.name_token(definition)?, self.tokens_on(definition.signature()));
        let Some(open) =
            (name..signature.end).take(MAX_BRACKET_TOKENS).find(|&at| self.tokens[at].is(b"("))
        else {
            return Some(name + 1..name + 1);
        };
        Some(open..self.closing(open)? + 1)
    }

    pub(super) fn is_macro_call(&self, at: usize) -> bool {
        self.is_call(at) && self.tokens[at + 1].is(b"!")
    }

    pub(super) fn is_call(&self, at: usize) -> bool {
        match self.tokens.get(at + 1..).unwrap_or_default() {
            [next, ..] if next.is(b"(") => true,
            // A macro, or arguments after types: `name!(`, `name::<`, `name<T>(`.
            [next, after, ..] if next.is(b"!") => after.is(b"([{"),
            [next, _, after, ..] if next.is(b":") => after.is(b"<"),
            [next, ..] => next.is(b"<") && self.tokens[at].touches(*next),
            [] => false,
        }
    }

    /// How many items the brackets that open at the token `open` hold.
    pub(super) fn item_count(&self, open: usize) -> Option<usize> {
        let close = self
            .tokens
            .get(open)
            .filter(|token| token.is(b"("))
            .and_then(|_| self.closing(open))?;
        let (mut depth, mut angles, mut count) = (0, 0, usize::from(close > open + 1));
        for at in open + 1..close {
            let token = self.tokens[at];
            depth += token.nesting();
            angles += i32::from(token.is(b"<") && self.tokens[at - 1].touches(token))
                - i32::from(token.is(b">") && angles > 0);
            count += usize::from(depth == 0 && angles == 0 && token.is(b",") && at + 1 < close);
        }
        Some(count)
    }

    pub(super) fn closing(&self, open: usize) -> Option<usize> {
        self.partner((open..self.tokens.len()).take(MAX_BRACKET_TOKENS))
    }

    /// The bracket that matches the first of `indices`, among the rest of them.
    fn partner(&self, mut indices: impl Iterator<Item = usize>) -> Option<usize> {
        let mut depth = 0;
        indices.find(|&at| {
            depth += self.tokens[at].nesting();
            depth == 0
        })
    }

    pub(super) fn qualifier(&self, at: usize) -> Qualifier {
        let mut before = match self.tokens[..at] {
            [.., a, b] if a.is(b".") && b.is(b".") => return Qualifier::None,
            [.., a, b] if a.is(b":") && b.is(b":") && a.touches(b) => at - 2,
            [.., a, b] if a.is(b"-") && b.is(b">") && b.touches(self.tokens[at]) => at - 2,
            [.., a] if a.is(b".") => at - 1,
            _ => return Qualifier::None,
        };
        before -= usize::from(self.tokens[..before].last().is_some_and(|token| token.is(b"?!&")));
        let Some(last) = before.checked_sub(1) else { return Qualifier::Unknown };
        let (is_call, word) = match self.tokens[last] {
            token if token.is(b")") => (
                true,
                self.partner((0..=last).rev().take(MAX_BRACKET_TOKENS))
                    .and_then(|open| open.checked_sub(1)),
            ),
            _ => (false, Some(last)),
        };
        match word.filter(|&word| self.tokens[word].is_word()).map(|at| (at, self.word(at))) {
            Some((_, "super")) if *self.dialect != Dialect::RUST => Qualifier::Super,
            Some((_, "self" | "this" | "Self" | "cls" | "static")) => Qualifier::Own,
            Some((word, _)) if is_call => Qualifier::Call(word),
            Some((word, _)) => Qualifier::Word(word),
            None => Qualifier::Unknown,
        }
    }
}
