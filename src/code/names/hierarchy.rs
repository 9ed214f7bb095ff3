//! Which types extend or implement which, as their headers and their mixins say.

use super::source::Source;
use super::{DefinitionId, Project};
use crate::base::lines::Lines;
use crate::code::definitions::{Definition, Kind};
use crate::code::dialect::Dialect;

const MAX_SUPERTYPES: usize = 12;
/// How many uses of a keyword that mixes types in are looked at in one file.
const MAX_MIXINS: usize = 200;
/// How many files are opened for the implementations of one method.
const MAX_IMPLEMENTING_FILES: usize = 12;

impl Source {
    /// Whether the type that `definition` is a member of has `name` as a supertype.
    pub(super) fn owner_extends(&self, definition: &Definition, name: &str) -> bool {
        let owner = self.definitions.parent(definition);
        owner.is_some_and(|owner| {
            let mut words =
                self.supertype_lines(owner).into_iter().flat_map(|it| self.words_on(it));
            owner.name != name && words.any(|word| word == name)
        })
    }

    /// The header of a type, and the lines in it that mix others in.
    fn supertype_lines(&self, definition: &Definition) -> Vec<Lines> {
        let mut lines = vec![definition.signature()];
        for keyword in self.dialect.mixin_keywords {
            for &at in self.occurrences(keyword).iter().take(MAX_MIXINS) {
                let line = self.tokens[at as usize].line();
                let starts_line = self.tokens_on(Lines::one(line)).start == at as usize;
                if starts_line && definition.lines.contains(line) {
                    lines.push(Lines::one(line));
                }
            }
        }
        lines
    }
}

impl Project<'_> {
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
                    .supertype_lines(definition)
                    .into_iter()
                    .flat_map(|lines| source.type_words(source.tokens_on(lines)))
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
                    || other.owner_extends(candidate, &owner.name);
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
