//! What type a qualifier has, as far as the words of its declaration tell, and which types extend or
//! implement which, as their headers and their mixins say.

use std::ops::Range;

use super::item::Item;
use super::mention::{Mention, near_start};
use super::source::Source;
use super::{DefinitionId, Project};
use crate::base::words::is_among;
use crate::code::definitions::line_reader::nesting;
use crate::code::definitions::{Definition, Kind};

/// How many calls or fields deep the type of a qualifier is looked for.
pub const MAX_DEPTH: usize = 2;
/// Below this, a name says nothing of the type of its value.
const MIN_PROBABILITY: f32 = 0.3;
const MAX_SUPERTYPES: usize = 12;
/// The words that start a line by which a type takes on another's members, and how far down it may be.
const MIXINS: &str = "include extend prepend use";
const MAX_MIXIN_LINES: usize = 30;
/// How many files are opened for the implementations of one method.
const MAX_IMPLEMENTING_FILES: usize = 12;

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

    /// The header of a type, and the lines in it that mix others in.
    fn supertype_lines(&self, definition: &Definition) -> impl Iterator<Item = Range<usize>> {
        let body = (definition.signature().last + 1..=definition.lines.last).take(MAX_MIXIN_LINES);
        let mixes_in =
            |it: &Range<usize>| self.words(it.clone()).take(1).any(|it| is_among(it, MIXINS));
        let mixins = body.map(|line| self.line(line)).filter(mixes_in);
        [self.lines.bytes(definition.signature())].into_iter().chain(mixins)
    }
}

impl Item<'_> {
    /// Whether the type that it is a member of has `name` as a supertype.
    pub fn owner_extends(self, name: &str) -> bool {
        let owner = self
            .parent()
            .filter(|it| it.kind == Kind::Type && it.name != name && self.source.has_word(name));
        let lines = owner.into_iter().flat_map(|it| self.source.supertype_lines(it));
        lines.flat_map(|it| self.source.words(it)).any(|word| word == name)
    }
}

impl Project<'_> {
    /// The names of the types that `mention` may be, have or return. None if nothing tells.
    pub(super) fn types_of<'s>(&'s self, mention: Mention<'s>, depth: usize) -> Vec<&'s str> {
        let Mention { source, name, .. } = mention;
        if let Some(variable) = mention.variable() {
            return self.declared(source, variable.declaration.clone(), name, depth);
        }
        let meanings =
            if depth < MAX_DEPTH { self.meanings(mention, depth + 1) } else { Vec::new() };
        let likely = meanings.iter().filter(|it| it.probability >= MIN_PROBABILITY);
        let items = likely.filter_map(|it| self.item(it.id));
        let types = Vec::from_iter(items.flat_map(|it| self.types_given_by(it, depth + 1)));
        let is_type = !mention.is_call && name.starts_with(char::is_uppercase);
        if types.is_empty() && is_type { vec![name] } else { types }
    }

    /// What `item` is, holds or returns.
    fn types_given_by<'s>(&'s self, item: Item<'s>, depth: usize) -> Vec<&'s str> {
        let (source, name) = (item.source, item.definition.name.as_str());
        let head = source.lines.bytes(item.signature());
        if item.kind == Kind::Type || source.is_constructor(&item) {
            return vec![item.owner().filter(|_| item.is_function()).unwrap_or(name)];
        }
        let Some(parameters) = source.parameters(&item).filter(|_| item.kind.has_locals()) else {
            // An object may have its members written inside it.
            let itself = Some(name).filter(|_| item.lines.count() > 2);
            return self.declared(source, head, name, depth).into_iter().chain(itself).collect();
        };
        // Where types follow names, what stands before a method's name is its receiver.
        let start = if source.reader.syntax.has_type_after_name { head.end } else { head.start };
        let body = near_start(head.end..source.lines.bytes(item.lines).end);
        let returned = source.find("return", body).map(|at| at..at + "return new X".len());
        let places =
            [parameters.end..head.end, start..parameters.start].into_iter().chain(returned);
        let types = places.map(|it| self.type_words(source, it, name)).find(|it| !it.is_empty());
        let types = types.into_iter().flatten();
        types.map(|it| if it == "Self" { item.owner().unwrap_or(it) } else { it }).collect()
    }

    /// The types that the declaration of `name` in `bytes` states, or else those that its value has.
    fn declared<'s>(
        &'s self,
        source: &'s Source,
        bytes: Range<usize>,
        name: &str,
        depth: usize,
    ) -> Vec<&'s str> {
        let bytes = near_start(bytes);
        let equals = bytes.clone().find(|&at| source.byte(at) == b'=').unwrap_or(bytes.end);
        // The word before a pattern's brackets is a case, as in `Some(name)`.
        let is_pattern = source.code[bytes.start..equals].trim_ascii_end().ends_with(b")");
        let mut types =
            self.type_words(source, if is_pattern { 0..0 } else { bytes.start..equals }, name);
        let (mut nested, mut last) = (0, None);
        for at in if types.is_empty() { equals..bytes.end } else { 0..0 } {
            nested += nesting(source.byte(at));
            if nested == 0 && source.word_starts(at..at + 1).next().is_some() {
                types.extend(self.type_words(source, at..at + 1, name));
                let keeps_type = is_among(source.word(at), "unwrap expect clone await");
                last = if keeps_type { last } else { Some(at) };
            }
        }
        if let Some(last) = last.filter(|_| depth < MAX_DEPTH) {
            types.extend(self.types_of(Mention::at(source, last), depth + 1));
        }
        types
    }

    /// The words among `bytes` that are written as types or known as such, but for `own`, each under
    /// the name that it is defined by.
    fn type_words<'s>(&self, source: &'s Source, bytes: Range<usize>, own: &str) -> Vec<&'s str> {
        let is_known =
            |word| self.index().defining(word).iter().take(8).any(|it| it.kind == Kind::Type);
        let is_type = |word: &'s str| {
            word.trim_start_matches('_').starts_with(char::is_uppercase) || is_known(word)
        };
        let original =
            |word| source.import_of(word).map_or(word, |at| source.names.imports[at].name());
        source.words(bytes).filter(|word| *word != own && is_type(word)).map(original).collect()
    }

    /// The definitions of the type that `source` calls `name` near `line`.
    pub(super) fn types_named<'s>(
        &'s self,
        source: &'s Source,
        name: &str,
        line: u64,
    ) -> Vec<Item<'s>> {
        let is_type = |it: &Item| it.kind == Kind::Type && !it.source.is_namespace(it);
        let origin = source.import_of(name).map(|at| self.origin(source, at, 0));
        let mut found = Vec::from_iter(source.named(name, line).filter(is_type));
        if !source.defines(name) && !origin.as_ref().is_some_and(|it| it.is_library) {
            let mut files = self.likely_files(source, name);
            files.retain(|it| it.0 != source.file);
            let imported = origin.map(|it| it.files).unwrap_or_default();
            files.sort_by_key(|it| !imported.contains(&it.0));
            let mut others = files.iter().take(2).map(|it| self.named(it.0, name, 0));
            let first = others.find(|it| it.iter().any(is_type)).unwrap_or_default();
            found.extend(first.into_iter().filter(is_type));
        }
        found
    }

    /// The types of the project that the headers of `types` name, and those that theirs do.
    pub(super) fn supertypes<'s>(&'s self, types: &[Item<'s>]) -> Vec<Item<'s>> {
        let mut all = types.to_vec();
        for next in 0..MAX_SUPERTYPES {
            let Some(&item) = all.get(next) else { break };
            let lines = item.source.supertype_lines(item.definition);
            let names = lines.flat_map(|it| self.type_words(item.source, it, &item.name));
            for name in names.take(MAX_SUPERTYPES) {
                let mut found = self.types_named(item.source, name, item.name_line());
                found.retain(|it| all.iter().all(|known| known.id() != it.id()));
                all.append(&mut found);
            }
        }
        all.split_off(types.len())
    }

    /// The methods that implement or override the one at `id`.
    pub fn implementations(&self, id: DefinitionId) -> Vec<DefinitionId> {
        let method =
            self.item(id).filter(|it| it.kind != Kind::Type && !it.source.is_constructor(it));
        let owner = method.and_then(Item::parent).filter(|it| it.kind == Kind::Type);
        let Some((method, owner)) = method.zip(owner) else { return Vec::new() };
        let is_structural = method.source.reader.syntax.has_structural_types;
        let holds_owner =
            |file| memchr::memmem::find(&self.texts.skim(file)?, owner.name.as_bytes());
        let others = self.likely_files(method.source, &method.name).into_iter().map(|it| it.0);
        let others =
            others.filter(|&it| it != id.file && (is_structural || holds_owner(it).is_some()));
        let files = [id.file].into_iter().chain(others.take(MAX_IMPLEMENTING_FILES));
        let mut found =
            Vec::from_iter(files.flat_map(|it| self.named(it, &method.name, method.name_line())));
        found.retain(|it| {
            let is_subtype = is_structural && it.owner().is_some() || it.owner_extends(&owner.name);
            // The cases of an enum may each have a body.
            let case = it.parent().filter(|it| it.kind == Kind::Value);
            let is_in_case =
                case.and_then(|case| it.source.definitions.parent(case)) == Some(owner);
            let is_its_body = it.owner() == Some(&owner.name) && method.kind == Kind::Prototype;
            (is_subtype || is_in_case || is_its_body)
                && it.is_function()
                && !it.source.is_abstract(it)
        });
        found.into_iter().map(Item::id).collect()
    }
}
