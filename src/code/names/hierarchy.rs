//! Which types extend or implement which, as their headers and their mixins say.

use std::ops::Range;

use super::resolve::MAX_RIVAL_FILES;
use super::source::Source;
use super::{DefinitionId, Project};
use crate::base::lines::Lines;
use crate::base::words::is_among;
use crate::code::definitions::{Definition, Kind};

const MAX_SUPERTYPES: usize = 12;
/// The words that start a line by which a type takes on another's members, and how far down it may be.
const MIXINS: &str = "include extend prepend use";
const MAX_MIXIN_LINES: usize = 30;
/// How many files are opened for the implementations of one method.
const MAX_IMPLEMENTING_FILES: usize = 12;

impl Source {
    /// Whether the type that `definition` is a member of has `name` as a supertype.
    pub(super) fn owner_extends(&self, definition: &Definition, name: &str) -> bool {
        let owner = self
            .definitions
            .parent(definition)
            .filter(|it| it.kind == Kind::Type && it.name != name);
        owner.filter(|_| self.has_word(name)).is_some_and(|owner| {
            self.supertype_lines(owner).flat_map(|it| self.words(it)).any(|word| word == name)
        })
    }

    /// The header of a type, and the lines in it that mix others in.
    fn supertype_lines(&self, definition: &Definition) -> impl Iterator<Item = Range<usize>> {
        let body = (definition.signature().last + 1..=definition.lines.last).take(MAX_MIXIN_LINES);
        let mixins = body.map(|line| self.lines.bytes(Lines::one(line)));
        let mixins = mixins
            .filter(|it| self.words(it.clone()).next().is_some_and(|it| is_among(it, MIXINS)));
        [self.lines.bytes(definition.signature())].into_iter().chain(mixins)
    }
}

impl Project<'_> {
    /// The definitions of the type that `file` calls `name` near `line`.
    pub(super) fn types_named(&self, file: usize, name: &str, line: u64) -> Vec<DefinitionId> {
        let in_file = |file: usize| {
            let Some(source) = self.source(file) else { return Vec::new() };
            let types = source
                .named(name, line)
                .filter(|(_, it)| it.kind == Kind::Type && !source.is_namespace(it));
            Vec::from_iter(types.map(|(index, _)| DefinitionId { file, index }))
        };
        let (Some(source), mut found) = (self.source(file), in_file(file)) else {
            return Vec::new();
        };
        if source.defines(name) {
            return found;
        }
        let origin = source.import_of(name).map(|import| self.origin(file, source, import, 0));
        let mut files = Vec::from_iter(self.likely_files(file, name).into_iter().map(|it| it.0));
        if let Some(origin) = origin {
            files.retain(|_| !origin.is_library);
            files.sort_by_key(|file| !origin.files.contains(file));
        }
        let mut others = files.into_iter().filter(|&other| other != file).take(2).map(in_file);
        found.extend(others.find(|types| !types.is_empty()).unwrap_or_default());
        found
    }

    /// The types of the project that the headers of `types` name, and those that theirs do.
    pub(super) fn supertypes(&self, types: &[DefinitionId]) -> Vec<DefinitionId> {
        let (mut all, mut next) = (types.to_vec(), 0);
        while next < all.len().min(MAX_SUPERTYPES) && all.len() < types.len() + MAX_SUPERTYPES {
            if let Some((source, definition)) = self.definition(all[next]) {
                let lines = source.supertype_lines(definition);
                let names = lines.flat_map(|it| self.type_words(source, it, &definition.name));
                for name in names.take(MAX_RIVAL_FILES) {
                    let mut found = self.types_named(all[next].file, name, definition.name_line());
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
        let Some((source, method)) = self.definition(id) else { return Vec::new() };
        let owner = source.definitions.parent(method).filter(|owner| owner.kind == Kind::Type);
        let Some(owner) =
            owner.filter(|_| method.kind != Kind::Type && !source.is_constructor(method))
        else {
            return Vec::new();
        };
        let is_structural =
            source.reader.language.is_some_and(|it| it.syntax().has_structural_types);
        let files = self.likely_files(id.file, &method.name).into_iter().map(|it| it.0);
        let files =
            files.filter(|&it| it != id.file && (is_structural || self.may_hold(it, &owner.name)));
        let mut found = Vec::new();
        for file in [id.file].into_iter().chain(files.take(MAX_IMPLEMENTING_FILES)) {
            let Some(other) = self.source(file) else { continue };
            for (index, candidate) in other.named(&method.name, method.name_line()) {
                let own_type = other.definitions.owner(candidate);
                let is_subtype = is_structural && own_type.is_some()
                    || other.owner_extends(candidate, &owner.name);
                // The cases of an enum may each have a body.
                let is_in_case = file == id.file
                    && owner.lines.contains(candidate.name_line())
                    && other.definitions.parent(candidate).is_some_and(|it| it.kind == Kind::Value);
                let is_its_body = own_type == Some(&owner.name) && method.kind == Kind::Prototype;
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
