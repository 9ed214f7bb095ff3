//! The weight of each definition that has the name of a use, from the evidence for it.

use super::source::{Qualifier, Source};
use super::{DefinitionId, Project};
use crate::base::file_name::{extension, file_name, folder, module_path, shared_folders};
use crate::base::lines::Lines;
use crate::base::words;
use crate::code::definitions::{Definition, Kind};
use crate::code::dialect::{Dialect, Visibility};

/// The weight of a definition that the language's own rules would choose, as far as they are known.
pub const CERTAIN: f32 = 50.0;
/// The weight of one that a supertype, a wildcard import or a package offers.
pub const LIKELY: f32 = 15.0;
/// The weight of a subtype's method, which may be the one that runs.
pub const OVERRIDING: f32 = 5.0;
/// The weight of one that the rules, as far as they are known, do not reach.
pub const UNLIKELY: f32 = 0.02;
/// The weight of "some library's" for a bare name, for a member, and for what is imported from one.
pub const LIBRARY_NAME: f32 = 0.2;
const LIBRARY_MEMBER: f32 = 1.5;
pub const LIBRARY_IMPORT: f32 = 100.0;
/// The same for a member of one word. Every library has a `get` and a `pop`.
const LIBRARY_SHORT_MEMBER: f32 = 8.0;
/// The factor on a definition in another file of tests.
const IN_TESTS: f32 = 0.1;
/// The factor on a member of a type that is declared inside a function.
const IN_FUNCTION: f32 = 0.1;

/// All that is known of one use.
pub struct Evidence<'s> {
    pub file: usize,
    pub source: &'s Source,
    pub at: usize,
    pub qualifier: Qualifier,
    /// The name where it is defined, which an import may have changed.
    pub name: &'s str,
    /// The files that an import of the name or of its qualifier leads to, if there is such an import.
    pub imported: Option<Vec<usize>>,
    /// The types whose member it would be, and their supertypes.
    pub owners: Vec<&'s str>,
    pub supertypes: Vec<&'s str>,
    /// The files that define those types.
    pub type_files: Vec<usize>,
}

impl Project<'_> {
    /// The definitions in `files` that the use may mean, with their weights.
    pub(super) fn weigh(
        &self,
        evidence: &Evidence,
        files: &mut Vec<usize>,
    ) -> Vec<(DefinitionId, f32)> {
        files.sort_unstable();
        files.dedup();
        let mut weights = Vec::new();
        for &file in files.iter() {
            let Some(source) = self.source(file) else { continue };
            for index in source.definitions.named(evidence.name) {
                let definition = &source.definitions.as_slice()[index];
                let rival = Rival { file, path: self.files[file].path, source, definition };
                let weight = match evidence.qualifier {
                    _ if source.is_extension(definition) => 0.0,
                    Qualifier::None => self.weight_of_bare(evidence, &rival),
                    _ => self.weight_of_member(evidence, &rival),
                };
                let is_foreign_test = source.is_in_test(definition.name_line())
                    && !evidence.imports(file)
                    && weight < LIKELY
                    && (file != evidence.file
                        || !source.is_in_test(source.tokens[evidence.at].line()));
                let weight = weight * if is_foreign_test { IN_TESTS } else { 1.0 };
                weights.extend((weight > 0.0).then_some((DefinitionId { file, index }, weight)));
            }
        }
        weights
    }

    fn weight_of_bare(&self, evidence: &Evidence, rival: &Rival) -> f32 {
        let Evidence { source, .. } = evidence;
        let (line, is_same_file) = (source.tokens[evidence.at].line(), rival.file == evidence.file);
        let parent = rival.source.definitions.parent(rival.definition);
        if evidence.imported.is_some() {
            return match parent {
                Some(_) if rival.is_method() => 0.0,
                _ if evidence.imports(rival.file) => CERTAIN,
                _ if self.is_below_import(evidence, rival) => LIKELY,
                _ => 1.0,
            };
        }
        if rival.definition.is_local {
            return if is_same_file && parent.is_none_or(|it| it.lines.contains(line)) {
                CERTAIN
            } else {
                0.0
            };
        }
        if rival.is_method() {
            return match rival.owner() {
                _ if !source.dialect.has_implicit_self => 0.0,
                Some(owner)
                    if evidence.owners.contains(&owner)
                        && (is_same_file || !rival.is_nested_type_member()) =>
                {
                    CERTAIN
                }
                Some(owner) if evidence.supertypes.contains(&owner) => LIKELY,
                _ if self.imports_all_of(evidence, rival) => LIKELY,
                _ if is_same_file => 1.0,
                _ => UNLIKELY,
            };
        }
        let own = self.files[evidence.file].path;
        match source.dialect.visibility {
            _ if is_same_file && rival.definition.kind == Kind::Prototype => 1.0,
            _ if is_same_file => CERTAIN,
            Visibility::File if self.imports_all_of(evidence, rival) => LIKELY,
            // A Rust macro needs no import, and a script with none may share another's names.
            Visibility::File if source.imports.is_empty() || source.is_macro_call(evidence.at) => {
                1.0
            }
            Visibility::File => UNLIKELY / 2.0,
            Visibility::Folder if folder(own) == folder(rival.path) => CERTAIN,
            Visibility::Folder if *source.dialect == Dialect::GO => 0.0,
            // Tests have their package's name, under another root.
            Visibility::Folder if file_name(folder(own)) == file_name(folder(rival.path)) => LIKELY,
            Visibility::Folder => 0.5,
            Visibility::Project if rival.is_private_to_file() => 0.0,
            Visibility::Project => {
                let near = if self.imports_all_of(evidence, rival) { 4.0 } else { 1.0 };
                let body = if rival.definition.kind == Kind::Prototype { 0.05 } else { 1.0 };
                near * body * (1 + shared_folders(own, rival.path)) as f32
            }
        }
    }

    fn weight_of_member(&self, evidence: &Evidence, rival: &Rival) -> f32 {
        let Evidence { source, qualifier, owners, .. } = evidence;
        let word = if let Qualifier::Word(word) = qualifier { source.word(*word) } else { "" };
        let is_dotted = source.tokens[evidence.at - 1].is(b".>");
        let is_field = is_dotted && !source.is_call(evidence.at) && !source.dialect.has_properties;
        let is_constructor = rival.source.is_constructor(rival.definition)
            && rival.owner() == Some(&rival.definition.name);
        let Some(owner) = rival.owner().filter(|_| !is_constructor) else {
            return self.weight_in_module(evidence, rival, word, is_dotted);
        };
        let weight = if owners.contains(&owner) && *qualifier != Qualifier::Super {
            // Two types of one name are told apart by their files.
            if evidence.type_files.contains(&rival.file) || !rival.is_nested_type_member() {
                CERTAIN
            } else {
                1.0
            }
        } else if evidence.supertypes.contains(&owner) {
            LIKELY
        } else if *qualifier == Qualifier::Super {
            if owners.contains(&owner) { 0.0 } else { UNLIKELY }
        } else if owners.iter().any(|name| rival.source.owner_extends(rival.definition, name)) {
            OVERRIDING
        } else {
            self.weight_by_hints(evidence, rival, owner, word)
        };
        if is_field && rival.definition.is_function() { weight.min(1.0) * UNLIKELY } else { weight }
    }

    /// The weight of a definition that is no member of a type, when the use has the qualifier `word`.
    fn weight_in_module(
        &self,
        evidence: &Evidence,
        rival: &Rival,
        word: &str,
        is_dotted: bool,
    ) -> f32 {
        let is_module = word == file_name(module_path(rival.path))
            || matches!(word, "crate" | "super") && !is_dotted;
        if rival.definition.is_local {
            0.0
        } else if evidence.imports(rival.file) {
            CERTAIN
        } else if self.is_below_import(evidence, rival) || is_module && !is_dotted {
            LIKELY
        } else if is_module {
            1.0
        } else if evidence.source.import_of(evidence.name).is_some() {
            // An object may hold an imported function under its own name.
            OVERRIDING
        } else if is_dotted {
            UNLIKELY
        } else {
            1.0
        }
    }

    /// Whether the rival is in a submodule of what the use imports, which may export it again.
    fn is_below_import(&self, evidence: &Evidence, rival: &Rival) -> bool {
        let mut imported = evidence.imported.iter().flatten();
        imported.any(|&file| rival.path.starts_with(module_path(self.files[file].path)))
    }

    /// The weight of a member of `owner` when the type of the qualifier `word` is not known to be it.
    fn weight_by_hints(&self, evidence: &Evidence, rival: &Rival, owner: &str, word: &str) -> f32 {
        let (lower, word) =
            (owner.to_ascii_lowercase(), word.replace('_', "").to_ascii_lowercase());
        let is_named_alike = word.len() > 2 && (lower.contains(&word) || word.contains(&lower));
        let mut weight = if evidence.type_files.is_empty() { 1.0 } else { 0.3 };
        for (is_so, factor) in [
            (is_named_alike, 6.0),
            (evidence.imports(rival.file) || rival.file == evidence.file, 2.0),
            (!evidence.source.occurrences(owner).is_empty(), 2.5),
            (folder(rival.path) == folder(self.files[evidence.file].path), 1.3),
            (rival.definition.is_local, IN_FUNCTION),
        ] {
            weight *= if is_so { factor } else { 1.0 };
        }
        weight
    }

    /// Whether a wildcard or an `#include` of the using file brings in the rival's file.
    fn imports_all_of(&self, evidence: &Evidence, rival: &Rival) -> bool {
        let name = file_name(module_path(rival.path));
        let mut wildcards = evidence
            .source
            .imports
            .iter()
            .filter(|it| it.is_wildcard && it.segments.last().is_none_or(|last| last == name));
        wildcards.any(|import| {
            self.modules.resolve(self.files[evidence.file].path, import).files.contains(&rival.file)
        })
    }
}

impl Evidence<'_> {
    fn imports(&self, file: usize) -> bool {
        self.imported.as_ref().is_some_and(|files| files.contains(&file))
    }

    /// The weight of the chance that the name is defined outside the project.
    pub fn library_weight(&self) -> f32 {
        let has_foreign_type = !self.owners.is_empty() && self.type_files.is_empty();
        match (&self.imported, self.qualifier) {
            (Some(files), _) if files.is_empty() => LIBRARY_IMPORT,
            (_, Qualifier::None) => LIBRARY_NAME,
            _ if has_foreign_type => LIKELY,
            _ if words::split(self.name).len() == 1 => LIBRARY_SHORT_MEMBER,
            _ => LIBRARY_MEMBER,
        }
    }
}

/// A definition that has the name of a use.
struct Rival<'s> {
    file: usize,
    path: &'s str,
    source: &'s Source,
    definition: &'s Definition,
}

impl Rival<'_> {
    fn owner(&self) -> Option<&str> {
        self.source.definitions.owner(self.definition)
    }

    /// Whether it takes an object or a type to reach. A namespace's functions and an enum's cases do not.
    fn is_method(&self) -> bool {
        let parent = self.source.definitions.parent(self.definition);
        let is_in_module = parent.is_some_and(|it| {
            self.source
                .words_on(Lines::one(it.signature().first))
                .take(3)
                .any(|word| matches!(word, "namespace" | "mod"))
        });
        let is_named_as_type =
            self.definition.kind == Kind::Type || self.owner() == Some(&self.definition.name);
        let is_bare_case =
            self.definition.kind == Kind::Variant && *self.source.dialect != Dialect::JVM;
        self.owner().is_some() && !is_in_module && !is_named_as_type && !is_bare_case
    }

    /// Whether it stands inside its type, so that a type of that name in another file is another type.
    fn is_nested_type_member(&self) -> bool {
        self.source
            .definitions
            .parent(self.definition)
            .is_some_and(|it| !self.source.is_extension(it))
    }

    /// C's `static`, outside a header.
    fn is_private_to_file(&self) -> bool {
        let is_static = self.source.text_of(self.definition.signature()).starts_with("static");
        *self.source.dialect == Dialect::C
            && extension(self.path).starts_with('c')
            && (is_static || self.source.text_of(self.definition.signature()).starts_with('#'))
    }
}
