//! What type a qualifier has, as far as the words near its declaration tell.

use std::ops::Range;

use super::Project;
use super::declarations::{DECLARES, Declaration};
use super::imports::Import;
use super::source::{Qualifier, Source};
use crate::base::words::is_among;
use crate::code::definitions::Kind;
use crate::code::dialect::Dialect;

/// Below this, a called name says nothing of the type of its result.
const MIN_PROBABILITY: f32 = 0.3;

impl Source {
    /// The name under which the type that this file calls `name` is defined.
    pub(super) fn unaliased_type<'s>(&'s self, name: &'s str) -> &'s str {
        let original = self.import_of(name).map(Import::original);
        original.filter(|original| original.starts_with(char::is_uppercase)).unwrap_or(name)
    }
}

impl Project<'_> {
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
}
