//! Where a variable is declared, and which tokens there may spell its type, by the looks of the line.

use std::ops::Range;

use super::source::{Qualifier, Source};
use crate::base::lines::Lines;
use crate::base::words::is_among;
use crate::code::dialect::Dialect;

/// Words that a variable follows without being declared.
const BEFORE_USE: &str = "return new await throw yield raise if elif while in of not and or is else \
    case match with assert del range go defer typeof instanceof switch";
/// Words that follow a variable without being its type.
const AFTER_USE: &str = "in of is as if else and or not for instanceof";
/// Words that declare a variable and are not its type.
pub const DECLARES: &str = "let var val const mut ref for as auto final";
const MAX_TYPE_TOKENS: usize = 12;
/// How many mentions of a variable are tried for its declaration.
const MAX_MENTIONS: usize = 200;

/// Where a variable is introduced: the tokens that may spell its type, and those of its value.
pub struct Declaration {
    pub type_tokens: Range<usize>,
    pub value_tokens: Range<usize>,
}

impl Source {
    /// Whether the bare word at `at` is a parameter or a variable of the function around it.
    pub(super) fn is_local(&self, at: usize) -> bool {
        let holder =
            self.holder(self.tokens[at].line()).map(|index| &self.definitions.as_slice()[index]);
        let Some(function) = holder.filter(|holder| holder.is_function()) else { return false };
        let (start, parameters) = (
            self.tokens_on(function.signature()).start,
            self.parameters(function).unwrap_or_default(),
        );
        let all = self.occurrences(self.word(at));
        let earlier = all[all.partition_point(|&other| (other as usize) < start)..]
            .iter()
            .map(|&other| other as usize);
        let is_variable = !self.word(at).starts_with(char::is_uppercase);
        is_variable
            && earlier.take_while(|&other| other <= at).take(MAX_MENTIONS).any(|other| {
                let is_parameter = parameters.contains(&other)
                    && self.follows(other, b"(,")
                    && self.follows(other + 2, b",)=")
                    && self.depth_at(parameters.start, other) == 1;
                // In `let types = types()` the call still means the function.
                let is_own_value =
                    self.is_call(at) && self.tokens[other].line() == self.tokens[at].line();
                let is_argument_name = !parameters.contains(&other)
                    && self.follows(other, b"(,{")
                    && !self.is_declared_in_list(other);
                is_parameter
                    || !is_own_value
                        && self.qualifier(other) == Qualifier::None
                        && !is_argument_name
                        && self.declaration(other).is_some()
            })
    }

    /// How many brackets are open at the token `at`, of those from the token `start` on.
    fn depth_at(&self, start: usize, at: usize) -> i32 {
        self.tokens[start..at].iter().map(|token| token.nesting()).sum()
    }

    /// Whether the word at `at` is the last of `a, b := …` or `a, b = …` at the start of a line.
    fn is_declared_in_list(&self, at: usize) -> bool {
        at >= 3
            && self.tokens[at - 2].is_word()
            && self.tokens[at - 3].line() < self.tokens[at - 2].line()
            && !self.tokens[at - 3].is(b"(,{")
    }

    /// Reads `Type name`, `name: Type`, Go's `name Type` or `name = value` around the token `at`.
    pub(super) fn declaration(&self, at: usize) -> Option<Declaration> {
        let line = self.tokens_on(Lines::one(self.tokens[at].line()));
        let (before, after) = (&self.tokens[line.start..at], &self.tokens[at + 1..line.end]);
        let word = |at: usize| self.tokens[at].is_word().then(|| self.word(at));
        let type_end = (at + 1..line.end)
            .take(MAX_TYPE_TOKENS)
            .find(|&at| self.tokens[at].is(b",)=;{"))
            .unwrap_or(line.end.min(at + MAX_TYPE_TOKENS));
        let is_assigned =
            self.tokens[type_end..line.end].first().is_some_and(|token| token.is(b"="))
                && !self.tokens.get(type_end + 1).is_some_and(|token| token.is(b"=>"));
        let value_tokens = if is_assigned { type_end + 1..line.end } else { 0..0 };
        let is_go = *self.dialect == Dialect::GO;
        let type_tokens = match (before, after) {
            (_, [next, after, ..]) if next.is(b":") && !after.is(b":") => {
                at + 2..type_end.max(at + 2)
            }
            (_, [next, ..]) if next.is(b"(.") => return None,
            (_, [next, after, ..])
                if is_go
                    && next.is(b",")
                    && after.is_word()
                    && self.tokens.get(at + 3).is_some_and(|it| it.is(b":")) =>
            {
                return Some(Declaration {
                    type_tokens: 0..0,
                    value_tokens: (at + 5).min(line.end)..line.end,
                });
            }
            (_, [next, after, ..])
                if is_go
                    && next.is(b"*[")
                    && !self.tokens[at].touches(*next)
                    && next.touches(*after) =>
            {
                at + 1..type_end
            }
            (_, [_, ..])
                if is_go && word(at + 1).is_some_and(|next| !is_among(next, AFTER_USE)) =>
            {
                at + 1..type_end
            }
            ([.., _], _) if word(at - 1).is_some_and(|last| is_among(last, DECLARES)) => 0..0,
            ([.., _], _)
                if (self.dialect.has_implicit_self || *self.dialect == Dialect::PHP)
                    && let Some(start) = self.type_before(line.start, at) =>
            {
                start..at
            }
            _ if is_assigned && type_end == at + 1 => 0..0,
            _ => return None,
        };
        Some(Declaration { type_tokens, value_tokens })
    }

    /// Where the type starts in `Type name`, `Type *name` or `Type<T> name`.
    fn type_before(&self, line_start: usize, name: usize) -> Option<usize> {
        let ends_declaration = self.tokens.get(name + 1).is_none_or(|next| next.is(b",)=;:["));
        let mut depth = 0;
        for at in (line_start..name).rev().take(MAX_TYPE_TOKENS).filter(|_| ends_declaration) {
            let token = self.tokens[at];
            depth += i32::from(token.is(b">")) - i32::from(token.is(b"<"));
            if token.is_word() && depth == 0 {
                // `a * b` has a space on both sides of its sign, and a pointer's type on one.
                let is_product = self.tokens[at + 1].is(b"*&")
                    && !token.touches(self.tokens[at + 1])
                    && !self.tokens[at + 1].touches(self.tokens[at + 2]);
                return Some(at).filter(|_| !is_product && !is_among(self.word(at), BEFORE_USE));
            }
            let is_in_type =
                token.is_word() || token.is(b"<>*&[]?$") || depth > 0 && token.is(b",.:");
            if depth < 0 || !is_in_type {
                return None;
            }
        }
        None
    }

    /// The declaration of the variable or field at `at`: the latest before it, or else any later one.
    pub(super) fn nearest_declaration(&self, at: usize) -> Option<Declaration> {
        let all = self.occurrences(self.word(at));
        let (earlier, later) = all.split_at(all.partition_point(|&other| (other as usize) < at));
        let is_field = self.qualifier(at) != Qualifier::None;
        // A field is declared with its type, which is mostly at the top.
        let order: Vec<&u32> = if is_field {
            all.iter().take(MAX_MENTIONS).collect()
        } else {
            earlier
                .iter()
                .rev()
                .take(MAX_MENTIONS)
                .chain(earlier.first())
                .chain(later.iter().take(MAX_MENTIONS))
                .collect()
        };
        let mut declarations =
            order.into_iter().filter_map(|&other| self.declaration(other as usize));
        declarations.find(|it| {
            !it.type_tokens.is_empty()
                || !is_field
                || self.type_words(it.value_tokens.clone()).next().is_some()
        })
    }

    /// The words among `tokens` that are written as types are.
    pub(super) fn type_words(&self, tokens: Range<usize>) -> impl Iterator<Item = &str> {
        let words = tokens.filter(|&at| self.tokens[at].is_word()).map(|at| self.word(at));
        words.filter(|word| word.trim_start_matches('_').starts_with(char::is_uppercase))
    }
}
