//! An item is a definition together with its source, which can say what sort of thing it is.

use std::ops::{Deref, Range};

use super::DefinitionId;
use super::mention::near_start;
use super::source::Source;
use crate::base::lines::Lines;
use crate::base::words::is_among;
use crate::code::definitions::{Definition, Kind};

/// Of more definitions of one name in one file, only this many are rivals.
const MAX_NAMESAKES: usize = 48;
const CONSTRUCTORS: &str = "__init__ __new__ constructor __construct init initialize";
/// What the body of a method holds when it is left to subtypes.
const EMPTY_BODY: &str = "pass raise NotImplementedError end";

#[derive(Clone, Copy)]
pub struct Item<'s> {
    pub source: &'s Source,
    pub index: usize,
    pub definition: &'s Definition,
}

impl Deref for Item<'_> {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        self.definition
    }
}

impl<'s> Item<'s> {
    pub fn id(self) -> DefinitionId {
        DefinitionId { file: self.source.file, index: self.index }
    }

    pub fn parent(self) -> Option<&'s Definition> {
        self.source.definitions.parent(self.definition)
    }

    /// The type or namespace that it is in. A constructor stands for its type, and what is assigned to a
    /// module's `exports` is the module's own, so those have none.
    pub fn owner(self) -> Option<&'s str> {
        let owner = self.source.definitions.owner(self.definition);
        owner.filter(|&owner| owner != self.name && owner != "exports")
    }

    /// Whether it takes an object or a type to reach. A namespace's functions and an enum's cases do not.
    pub fn is_member(self) -> bool {
        let is_grouped = self.parent().is_some_and(|it| self.source.is_namespace(it));
        !matches!(self.kind, Kind::Type | Kind::Variant) && self.owner().is_some() && !is_grouped
    }

    /// The method that introduces a field by giving it a value, if one does.
    pub fn assigned_in(self) -> Option<&'s str> {
        let method = self.source.function_at(self.name_line())?;
        (self.kind == Kind::Field).then_some(&method.name)
    }

    /// Whether it only looks like a field, on a line that may as well give one a value.
    pub fn is_guess(self) -> bool {
        self.kind == Kind::Field && !self.source.is_parsed()
    }

    /// Whether it introduces its name, unlike a block that adds to a type or only groups names.
    pub fn is_original(self) -> bool {
        !self.source.is_extension(&self) && !self.source.is_namespace(&self)
    }
}

impl Source {
    pub(super) fn item(&self, index: usize) -> Option<Item<'_>> {
        Some(Item { source: self, index, definition: self.definition(index)? })
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Item<'_>> {
        (0..).map_while(|index| self.item(index))
    }

    /// The items called `name`, or those of them around `line` if there are very many.
    pub(super) fn named(&self, name: &str, line: u64) -> impl Iterator<Item = Item<'_>> {
        let all = self.names.defined.get(name).map_or(&[][..], Vec::as_slice);
        let before = all.partition_point(|it| it.0 < line).saturating_sub(MAX_NAMESAKES / 2);
        let near = all.iter().skip(before.min(all.len().saturating_sub(MAX_NAMESAKES)));
        near.take(MAX_NAMESAKES).filter_map(|it| self.item(it.1))
    }

    pub(super) fn defines(&self, name: &str) -> bool {
        self.named(name, 0).any(Item::is_original)
    }

    /// The indices of the fields, keys and enums' cases that `lines` declare, and that of the file
    /// itself if it is a component. [`Self::holder`] gives none of those.
    pub fn members_on(&self, lines: Lines) -> Vec<usize> {
        let listed = self.definitions.as_slice().len();
        let members = self.items().filter(|it| it.index >= listed || it.kind == Kind::Variant);
        let is_on = |it: &Item| it.signature().first <= lines.last && lines.first <= it.lines.last;
        members.filter(|it| is_on(it) && !it.is_local).map(|it| it.index).collect()
    }

    /// The indices of the constructors of the type at `index`.
    pub fn constructors(&self, index: usize) -> Vec<usize> {
        let Some(owner) = self.definition(index) else { return Vec::new() };
        let names = CONSTRUCTORS.split(' ').chain([owner.name.as_str()]);
        let named = names.flat_map(|name| self.named(name, owner.name_line()));
        let own = named.filter(|it| it.is_function() && it.parent() == Some(owner));
        own.map(|it| it.index).collect()
    }

    pub fn is_constructor(&self, definition: &Definition) -> bool {
        let owner = self.definitions.owner(definition).filter(|_| definition.is_function());
        owner.is_some_and(|it| it == definition.name || is_among(&definition.name, CONSTRUCTORS))
    }

    /// Whether `definition` is a method whose body is left to the types that implement it.
    pub fn is_abstract(&self, definition: &Definition) -> bool {
        let [head, all] = [definition.signature(), definition.lines].map(|it| self.lines.bytes(it));
        let has_no_body = || {
            let after = self.parameters(definition).map_or(head.start, |it| it.end.min(head.end));
            !self.code[near_start(after..all.end)].contains(&b'{')
                && !self.code[after..head.end].contains(&b'=')
                && self.words(after..head.end).all(|word| word != "return")
                && self.words(head.end..all.end).all(|word| is_among(word, EMPTY_BODY))
        };
        self.definitions.parent(definition).is_some()
            && (definition.kind == Kind::Prototype
                || definition.kind == Kind::Function && has_no_body())
    }

    /// Whether `definition` only adds to a type that is defined elsewhere.
    pub fn is_extension(&self, definition: &Definition) -> bool {
        self.is_type_opened_by(definition, "impl extension")
    }

    /// Whether `definition` only groups names. A `module` that has methods may be mixed in or called.
    pub fn is_namespace(&self, definition: &Definition) -> bool {
        let all = self.definitions.as_slice();
        let later = &all[all.partition_point(|it| it.lines.first <= definition.name_line())..];
        let is_method =
            |it: &Definition| it.is_function() && self.definitions.parent(it) == Some(definition);
        self.is_type_opened_by(definition, "namespace mod package")
            || self.is_type_opened_by(definition, "module")
                && !later.iter().take(MAX_NAMESAKES).any(is_method)
    }

    fn is_type_opened_by(&self, definition: &Definition, keywords: &str) -> bool {
        let words = self.words(self.line(definition.signature().first)).take(4);
        let mut before_name = words.take_while(|word| *word != definition.name);
        definition.kind == Kind::Type && before_name.any(|word| is_among(word, keywords))
    }

    /// The item whose own name stands at `start`. An assignment is a use, even if it is the first.
    pub(super) fn defined_at(&self, name: &str, start: usize) -> Option<Item<'_>> {
        let line = self.lines.line_at(start);
        let mut on_line = self.named(name, line).filter(|it| it.name_line() == line);
        let is_declared = |it: &Item| !self.is_extension(it) && it.assigned_in().is_none();
        on_line.find(|it| is_declared(it) && self.name_start(it) == Some(start))
    }

    fn name_start(&self, definition: &Definition) -> Option<usize> {
        let line = near_start(self.line(definition.name_line()));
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
        let Some(open) = head.find(|&at| self.code[at] == b'(') else { return Some(start..start) };
        Some(open..self.closing(open)? + 1)
    }
}
