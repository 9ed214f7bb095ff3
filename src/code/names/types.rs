//! What type a qualifier has, as far as the words near its declaration tell, and which types extend
//! or implement which.

use std::ops::Range;

use super::imports::Import;
use super::source::{Qualifier, Source};
use super::{DefinitionId, Project};
use crate::base::lines::Lines;
use crate::base::words::is_among;
use crate::code::definitions::{Definition, Kind};
use crate::code::dialect::Dialect;

/// Words that a variable follows without being declared.
const BEFORE_USE: &str = "return new await throw yield raise if elif while in of not and or is else \
    case match with assert del range go defer typeof instanceof switch";
/// Words that follow a variable without being its type.
const AFTER_USE: &str = "in of is as if else and or not for instanceof";
/// Words that declare a variable and are not its type.
const DECLARES: &str = "let var val const mut ref for as auto final";
const MAX_TYPE_TOKENS: usize = 12;
/// How many mentions of a variable are tried for its declaration.
const MAX_MENTIONS: usize = 200;
const MAX_SUPERTYPES: usize = 12;
/// How many files are opened for the implementations of one method.
const MAX_IMPLEMENTING_FILES: usize = 12;
/// Below this, a called name says nothing of the type of its result.
const MIN_PROBABILITY: f32 = 0.3;

/// Where a variable is introduced: the tokens that may spell its type, and those of its value.
struct Declaration {
    type_tokens: Range<usize>,
    value_tokens: Range<usize>,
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
    fn declaration(&self, at: usize) -> Option<Declaration> {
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
            } else if depth < 0
                || !token.is_word() && !token.is(b"<>*&[]?$") && !(depth > 0 && token.is(b",.:"))
            {
                return None;
            }
        }
        None
    }

    /// The declaration of the variable or field at `at`: the latest before it, or else any later one.
    fn nearest_declaration(&self, at: usize) -> Option<Declaration> {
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
    fn type_words(&self, tokens: Range<usize>) -> impl Iterator<Item = &str> {
        let words = tokens.filter(|&at| self.tokens[at].is_word()).map(|at| self.word(at));
        words.filter(|word| word.trim_start_matches('_').starts_with(char::is_uppercase))
    }

    /// The name under which the type that this file calls `name` is defined.
    fn unaliased_type<'s>(&'s self, name: &'s str) -> &'s str {
        let original = self.import_of(name).map(Import::original);
        original.filter(|original| original.starts_with(char::is_uppercase)).unwrap_or(name)
    }

    /// Whether the header of the type that `definition` is a member of has `name`, as a supertype.
    pub(super) fn header_names(&self, definition: &Definition, name: &str) -> bool {
        let owner = self.definitions.parent(definition);
        owner.is_some_and(|owner| {
            owner.name != name && self.words_on(owner.signature()).any(|word| word == name)
        })
    }
}

impl<'a> Project<'a> {
    /// The names of the types that a qualifier may have. It is empty if nothing tells.
    pub(super) fn types_of(&self, file: usize, qualifier: Qualifier, depth: usize) -> Vec<&str> {
        let Some(source) = self.source(file) else { return Vec::new() };
        let at = match qualifier {
            Qualifier::Call(called) => return self.result_types(file, called, depth),
            Qualifier::Word(at) => at,
            _ => return Vec::new(),
        };
        let mut types = Vec::from_iter(source.type_words(at..at + 1));
        let (file, source, at) =
            self.imported_variable(file, source, at).unwrap_or((file, source, at));
        if let Some(Declaration { type_tokens, value_tokens }) =
            source.declaration(at).or_else(|| source.nearest_declaration(at))
        {
            let declared =
                type_tokens.filter(|&at| source.tokens[at].is_word()).map(|at| source.word(at));
            types.extend(declared.filter(|word| !is_among(word, DECLARES)));
            if types.is_empty() {
                types = self.value_types(file, source, value_tokens, depth);
            }
        }
        for name in &mut types {
            *name = source.unaliased_type(name);
        }
        types
    }

    /// Where the variable at `at` is defined, if it is imported.
    fn imported_variable<'s>(
        &'s self,
        file: usize,
        source: &'s Source,
        at: usize,
    ) -> Option<(usize, &'s Source, usize)> {
        let qualifier = source.qualifier(at);
        let (files, name) = self
            .imported(file, source, at, qualifier)
            .filter(|_| qualifier != Qualifier::None || !source.is_local(at))?;
        let (&file, source) = files.first().and_then(|file| Some((file, self.source(*file)?)))?;
        let mut definitions =
            source.definitions.named(name).map(|index| &source.definitions.as_slice()[index]);
        Some((file, source, source.name_token(definitions.find(|it| it.kind == Kind::Value)?)?))
    }

    /// The types that are named before the first bracket of a value, and those that its last call returns.
    fn value_types<'s>(
        &'s self,
        file: usize,
        source: &'s Source,
        value: Range<usize>,
        depth: usize,
    ) -> Vec<&'s str> {
        let (mut at, mut types, mut last_call) = (value.start, Vec::new(), None);
        while at < value.end {
            if source.tokens[at].nesting() > 0 {
                at = source.closing(at).unwrap_or(value.end);
            } else if source.tokens[at].is_word() {
                types.extend(source.type_words(at..at + 1));
                last_call = Some(at)
                    .filter(|&at| source.is_call(at) && !is_among(source.word(at), "unwrap expect"))
                    .or(last_call);
            }
            at += 1;
        }
        types.extend(
            last_call.map(|called| self.result_types(file, called, depth)).unwrap_or_default(),
        );
        types
    }

    fn result_types(&self, file: usize, called: usize, depth: usize) -> Vec<&str> {
        let mut types = Vec::new();
        for meaning in self
            .meanings(file, called, depth + 1, None)
            .into_iter()
            .filter(|it| it.probability >= MIN_PROBABILITY)
        {
            let Some((source, definition)) = self.definition(meaning.id) else { continue };
            let Some(parameters) = source
                .parameters(definition)
                .filter(|_| definition.is_function() && !source.is_constructor(definition))
            else {
                types.push(definition.name.as_str());
                continue;
            };
            let (signature, body) =
                (source.tokens_on(definition.signature()), source.tokens_on(definition.lines));
            // Go's receiver stands where other languages have the type of the result.
            let before = if *source.dialect == Dialect::GO {
                0..0
            } else {
                signature.start..parameters.start.saturating_sub(1)
            };
            let known = types.len();
            types.extend(
                source.type_words(before).chain(source.type_words(parameters.end..signature.end)),
            );
            if types.len() == known {
                let returned = (signature.end..body.end).filter(|&at| source.word(at) == "return");
                types.extend(
                    returned.flat_map(|at| source.type_words(at + 1..body.end.min(at + 3))),
                );
            }
            if types[known..].contains(&"Self") {
                types.extend(source.definitions.owner(definition));
            }
        }
        types
    }

    /// The definitions of the type that `file` calls `name`.
    pub(super) fn types_named(&self, file: usize, name: &str) -> Vec<DefinitionId> {
        let mut found = Vec::new();
        for other in [file].into_iter().chain(self.likely_files(file, name).into_iter().take(2)) {
            let Some(source) = self.source(other) else { continue };
            let types = source
                .definitions
                .named(name)
                .filter(|&index| source.definitions.as_slice()[index].kind == Kind::Type);
            found.extend(types.map(|index| DefinitionId { file: other, index }));
            if !found.is_empty() {
                break;
            }
        }
        found
    }

    /// The types of the project that the headers of `types` name, and those that theirs do.
    pub(super) fn supertypes(&self, types: &[DefinitionId]) -> Vec<DefinitionId> {
        let (mut all, mut next) = (types.to_vec(), 0);
        while next < all.len() && all.len() < types.len() + MAX_SUPERTYPES {
            if let Some((source, definition)) = self.definition(all[next]) {
                for name in source
                    .type_words(source.tokens_on(definition.signature()))
                    .filter(|&name| name != definition.name)
                    .take(MAX_SUPERTYPES)
                {
                    let mut found = self.types_named(all[next].file, source.unaliased_type(name));
                    found.retain(|id| !all.contains(id));
                    all.append(&mut found);
                }
            }
            next += 1;
        }
        all.split_off(types.len())
    }

    /// The methods that implement or override the one at `id`.
    pub fn implementations(&self, id: DefinitionId) -> Vec<DefinitionId> {
        let Some((source, method)) = self
            .definition(id)
            .filter(|(source, it)| it.kind != Kind::Type && !source.is_constructor(it))
        else {
            return Vec::new();
        };
        let Some(owner) =
            source.definitions.parent(method).filter(|owner| owner.kind == Kind::Type)
        else {
            return Vec::new();
        };
        // A Go type does not say which interfaces it has.
        let is_structural = *source.dialect == Dialect::GO;
        let mut files = self.likely_files(id.file, &method.name);
        files
            .retain(|&file| file != id.file && (is_structural || self.mentions(file, &owner.name)));
        let mut found = Vec::new();
        for file in [id.file].into_iter().chain(files.into_iter().take(MAX_IMPLEMENTING_FILES)) {
            let Some(other) = self.source(file) else { continue };
            for index in other.definitions.named(&method.name) {
                let candidate = &other.definitions.as_slice()[index];
                let own_type = other.definitions.owner(candidate);
                let is_subtype = is_structural && own_type.is_some()
                    || other.header_names(candidate, &owner.name);
                // The cases of an enum may each have a body.
                let is_in_case = file == id.file
                    && index != id.index
                    && owner.lines.contains(candidate.name_line())
                    && other.definitions.parent(candidate).is_some_and(|it| it.kind == Kind::Value);
                let is_its_body = file != id.file
                    && own_type == Some(&owner.name)
                    && method.kind == Kind::Prototype;
                if (is_subtype || is_in_case || is_its_body)
                    && candidate.is_function()
                    && !other.is_abstract(candidate)
                {
                    found.push(DefinitionId { file, index });
                }
            }
        }
        found
    }
}
