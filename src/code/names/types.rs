//! What type a qualifier has, as far as the words of its declaration tell.

use std::ops::Range;

use super::by_lines::nesting;
use super::mention::near_start;
use super::resolve::MAX_DEPTH;
use super::source::Source;
use super::{DefinitionId, Project};
use crate::base::lines::Lines;
use crate::base::words::is_among;
use crate::code::definitions::Kind;

/// Below this, a name says nothing of the type of its value.
const MIN_PROBABILITY: f32 = 0.3;
/// How many mentions of a field that nothing declares are tried for one that gives it a value.
const MAX_MENTIONS: usize = 20;

impl Source {
    /// The names of the types around `line`, innermost first.
    pub(super) fn types_around(&self, line: u64) -> Vec<&str> {
        let around = self.definitions.enclosing(line).filter_map(|index| self.definition(index));
        let mut types = Vec::from_iter(around.filter_map(|it| match it.kind {
            Kind::Type => Some(it.name.as_str()),
            _ => self.definitions.owner(it),
        }));
        types.dedup();
        types
    }
}

impl Project<'_> {
    /// The names of the types that the word at `start` may be, have or return. None if nothing tells.
    pub(super) fn types_of<'s>(
        &'s self,
        file: usize,
        source: &'s Source,
        start: usize,
        depth: usize,
    ) -> Vec<&'s str> {
        let mention = source.mention(start);
        if let Some(variable) = source.variable(&mention) {
            return self.declared_types(
                file,
                source,
                variable.declaration.clone(),
                mention.name,
                depth,
            );
        }
        let mut types = Vec::new();
        let meanings = if depth < MAX_DEPTH {
            self.meanings(file, source, mention, depth + 1)
        } else {
            Vec::new()
        };
        for meaning in meanings.into_iter().filter(|it| it.probability >= MIN_PROBABILITY) {
            types.extend(self.types_given_by(meaning.id, depth + 1).unwrap_or_default());
        }
        if types.is_empty() && mention.name.starts_with(char::is_uppercase) {
            types.push(mention.name);
        }
        if types.is_empty() && !mention.is_call {
            let holder = source
                .definitions
                .enclosing(mention.line)
                .last()
                .and_then(|it| source.definition(it));
            let around = near_start(source.lines.bytes(holder.map_or(Lines::ALL, |it| it.lines)));
            for at in source.find(mention.name, around).take(MAX_MENTIONS) {
                if types.is_empty()
                    && matches!(source.after(at + mention.name.len()), [b'=' | b':', b' ', ..])
                {
                    let end = source.lines.bytes(Lines::one(source.lines.line_at(at))).end;
                    types = self.declared_types(file, source, at..end, mention.name, depth + 1);
                }
            }
        }
        types
    }

    /// What a definition is, holds or returns.
    fn types_given_by(&self, id: DefinitionId, depth: usize) -> Option<Vec<&str>> {
        let (source, definition) = self.definition(id)?;
        let (head, owner) =
            (source.lines.bytes(definition.signature()), source.definitions.owner(definition));
        if definition.kind == Kind::Type {
            return Some(vec![&definition.name]);
        } else if source.is_constructor(definition) {
            return Some(vec![owner?]);
        } else if !definition.kind.has_locals() {
            let mut types = self.declared_types(id.file, source, head, &definition.name, depth);
            // An object may have its members written inside it.
            types.extend((definition.lines.count() > 2).then_some(definition.name.as_str()));
            return Some(types);
        }
        let parameters = source.parameters(definition)?;
        let mut types = self.type_words(source, parameters.end..head.end, "");
        if types.is_empty() && !source.reader.language?.syntax().has_type_after_name {
            types = self.type_words(source, head.start..parameters.start, &definition.name);
        }
        if types.is_empty() {
            let body = near_start(head.end..source.lines.bytes(definition.lines).end);
            let returned = source
                .find("return", body)
                .flat_map(|at| source.words(at..source.code.len()).take(3));
            types.extend(returned.filter(|word| word.starts_with(char::is_uppercase)));
        }
        if types.contains(&"Self") {
            types.extend(owner);
        }
        Some(types)
    }

    /// The types that a declaration of `name` states, or else those that the end of its value has.
    fn declared_types<'s>(
        &'s self,
        file: usize,
        source: &'s Source,
        declaration: Range<usize>,
        name: &str,
        depth: usize,
    ) -> Vec<&'s str> {
        let declaration = near_start(declaration);
        let equals =
            declaration.clone().find(|&at| source.byte(at) == b'=').unwrap_or(declaration.end);
        let mut types = self.type_words(source, declaration.start..equals, name);
        if !types.is_empty() {
            return types;
        }
        let (mut nested, mut last) = (0, None);
        for at in equals..declaration.end {
            nested += nesting(source.byte(at));
            if nested == 0 && source.word_starts(at..at + 1).next().is_some() {
                types.extend(self.type_words(source, at..at + 1, name));
                last = Some(at)
                    .filter(|_| !is_among(source.word(at), "unwrap expect clone await"))
                    .or(last);
            }
        }
        if let Some(last) = last.filter(|_| depth < MAX_DEPTH) {
            types.extend(self.types_of(file, source, last, depth + 1));
        }
        types
    }

    /// The words among `bytes` that are written as types or known as such, but for `own`, each under
    /// the name that it is defined by.
    pub(super) fn type_words<'s>(
        &self,
        source: &'s Source,
        bytes: Range<usize>,
        own: &str,
    ) -> Vec<&'s str> {
        let is_type = |word: &&str| {
            let is_known = || self.index().defining(word).iter().take(8).any(|it| it.is_type);
            *word != own
                && (word.trim_start_matches('_').starts_with(char::is_uppercase) || is_known())
        };
        let original = |word| source.import_of(word).map_or(word, |at| source.imports[at].name());
        source.words(bytes).filter(is_type).map(original).collect()
    }
}
