//! The weight of each definition that has the name of a mention, from the evidence for it. The weights
//! are judgements of odds. One of [`LIKELY`] or more counts as showing what the name means.

use super::mention::{Mention, Qualifier};
use super::origin::Origin;
use super::source::Source;
use super::{DefinitionId, Project};
use crate::base::file_name::{file_name, folder, module_path, shared_folders};
use crate::base::words;
use crate::code::definitions::{Definition, Kind};
use crate::code::languages::naming::Visibility;

/// The weight of a definition that the language's own rules would choose, as far as they are known.
pub const CERTAIN: f32 = 50.0;
/// The weight of one that a supertype or a package offers.
pub const LIKELY: f32 = 15.0;
/// The weight of a subtype's method, which may be the one that runs.
pub const OVERRIDING: f32 = 5.0;
/// The weight of one that the rules, as far as they are known, do not reach.
pub const UNLIKELY: f32 = 0.02;
/// The weight of "some library's" for a bare name and for a member, by their [`rarity`]. Every library
/// has a `get` and a `pop`.
pub const OUTSIDE_BARE: [f32; 3] = [0.2, 0.1, 0.02];
const OUTSIDE_MEMBER: [f32; 3] = [8.0, 1.5, 0.3];
/// The factor on that when the qualifier's type is not the project's, or its import leads nowhere.
const IF_FOREIGN: f32 = 6.0;
/// The factor on a definition in another file of tests, and on a member of a type inside a function.
const IF_REMOTE: f32 = 0.1;
/// A name of two words is as rare as one of three if it has this many bytes.
const LONG_NAME_BYTES: usize = 12;

/// From 0, for a name of one word, to 2 for one that two authors would hardly both choose.
pub fn rarity(name: &str) -> usize {
    match words::each(name).filter(|word| word.len() > 1).count() {
        0 | 1 => 0,
        2 if name.len() < LONG_NAME_BYTES => 1,
        _ => 2,
    }
}

pub fn is_distinctive(name: &str) -> bool {
    rarity(name) > 0
}

/// All that is known of one mention.
pub struct Evidence<'s> {
    pub file: usize,
    pub source: &'s Source,
    pub mention: Mention<'s>,
    /// The name where it is defined, which an import may have changed.
    pub name: &'s str,
    /// Where an import of the name or of its qualifier leads.
    pub origin: Option<Origin<'s>>,
    /// Whether it is shown to be the standard library's or a dependency's.
    pub is_library: bool,
    /// The types whose member it would be, their supertypes, and the files that define all those.
    pub owners: Vec<&'s str>,
    pub supertypes: Vec<&'s str>,
    pub type_files: Vec<usize>,
}

impl Evidence<'_> {
    pub fn imports(&self, file: usize) -> bool {
        self.origin.as_ref().is_some_and(|it| it.files.contains(&file))
    }

    /// The weight of the chance that the name is defined outside the project.
    pub fn outside_weight(&self) -> f32 {
        let is_unresolved = self.origin.as_ref().is_some_and(|it| it.files.is_empty());
        let is_foreign = is_unresolved || !self.owners.is_empty() && self.type_files.is_empty();
        let (rarity, factor) = (rarity(self.name), if is_foreign { IF_FOREIGN } else { 1.0 });
        match self.mention.qualifier {
            _ if self.is_library => 2.0 * CERTAIN,
            Qualifier::None if is_unresolved => OUTSIDE_MEMBER[rarity] * 2.0,
            Qualifier::None => OUTSIDE_BARE[rarity],
            _ => OUTSIDE_MEMBER[rarity] * factor,
        }
    }
}

impl Project<'_> {
    pub(super) fn evidence<'s>(
        &'s self,
        file: usize,
        source: &'s Source,
        mut mention: Mention<'s>,
        depth: usize,
    ) -> Evidence<'s> {
        if !source.imports_at(mention.start).is_empty() {
            mention.qualifier = Qualifier::None;
        }
        let origin = self.imported(file, source, &mention);
        let name = origin.as_ref().map_or(mention.name, |it| it.name);
        let is_bare = mention.qualifier == Qualifier::None;
        // A library's object may hold the project's own fields, as its settings do.
        let may_be_added = !is_bare && !mention.is_call && is_distinctive(name);
        let is_library = origin.as_ref().is_some_and(|it| it.is_library && !may_be_added);
        let owners = match mention.qualifier {
            _ if is_library => Vec::new(),
            Qualifier::Word(word) | Qualifier::Label(Some(word)) => {
                self.types_of(file, source, word, depth)
            }
            Qualifier::Own | Qualifier::Super => source.types_around(mention.line),
            Qualifier::None if source.reader.naming.has_implicit_self => {
                source.types_around(mention.line)
            }
            _ => Vec::new(),
        };
        let types = Vec::from_iter(
            owners.iter().take(4).flat_map(|owner| self.types_named(file, owner, mention.line)),
        );
        let has_member = |id: &DefinitionId| {
            let Some((source, owner)) = self.definition(*id) else { return false };
            source
                .named(name, owner.name_line())
                .any(|(_, it)| source.definitions.owner(it) == Some(&owner.name))
        };
        let is_inherited = mention.qualifier == Qualifier::Super || !types.iter().any(has_member);
        let supertypes = if is_inherited { self.supertypes(&types) } else { Vec::new() };
        let type_files = types.iter().chain(&supertypes).map(|id| id.file).collect();
        let supertypes = supertypes
            .iter()
            .filter_map(|&id| Some(self.definition(id)?.1.name.as_str()))
            .collect();
        Evidence { file, source, mention, name, origin, is_library, owners, supertypes, type_files }
    }

    /// The definitions in `file` that the mention may mean, with their weights.
    pub(super) fn weigh(&self, evidence: &Evidence, file: usize) -> Vec<(DefinitionId, f32)> {
        let Some(source) = self.source(file) else { return Vec::new() };
        let (mention, is_own_file) = (evidence.mention, file == evidence.file);
        let mut weights = Vec::new();
        for (index, definition) in
            source.named(evidence.name, if is_own_file { mention.line } else { 0 })
        {
            let rival = Rival { file, path: self.files[file].path, source, definition };
            let families = [evidence.source, source].map(|it| it.reader.naming.family);
            let mut weight = match mention.qualifier {
                _ if source.is_extension(definition) || source.is_namespace(definition) => continue,
                // Templates, queries and bindings reach into other languages by rules of their own.
                _ if families[0] != families[1] => {
                    if families[0].is_empty() {
                        1.0
                    } else {
                        UNLIKELY
                    }
                }
                Qualifier::None => self.weight_of_bare(evidence, &rival),
                // The label of a value may be a constant, or the name of an imported function.
                Qualifier::Label(_) if !rival.is_member() => {
                    let is_constant = evidence.name.starts_with(char::is_uppercase);
                    self.weight_of_bare(evidence, &rival) * if is_constant { 1.0 } else { UNLIKELY }
                }
                _ => self.weight_of_member(evidence, &rival),
            };
            if !source.is_parsed && definition.kind == Kind::Field {
                weight = weight.min(1.0);
            }
            let is_beside_test = is_own_file && source.is_in_test(mention.line);
            if weight < LIKELY && source.is_in_test(definition.name_line()) && !is_beside_test {
                weight *= IF_REMOTE;
            }
            weights.extend((weight > 0.0).then_some((DefinitionId { file, index }, weight)));
        }
        weights
    }

    fn weight_of_bare(&self, evidence: &Evidence, rival: &Rival) -> f32 {
        let (naming, is_own_file) = (evidence.source.reader.naming, rival.file == evidence.file);
        if rival.definition.is_local {
            let parent = rival.source.definitions.parent(rival.definition);
            let is_around =
                is_own_file && parent.is_none_or(|it| it.lines.contains(evidence.mention.line));
            return if is_around { CERTAIN } else { 0.0 };
        }
        let is_imported = self.imports(evidence.file, rival.file);
        if let Some(owner) = rival.owner().filter(|_| rival.is_member()) {
            return match () {
                // The body of a class can always name what stands beside it.
                _ if is_own_file
                    && evidence
                        .source
                        .holder(evidence.mention.line)
                        .and_then(|it| rival.source.definition(it))
                        .is_some_and(|it| it.name == owner) =>
                {
                    LIKELY
                }
                _ if !naming.has_implicit_self && rival.definition.is_function() => UNLIKELY / 20.0,
                _ if evidence.owners.contains(&owner)
                    && (is_own_file || !rival.is_inside_type()) =>
                {
                    CERTAIN
                }
                _ if evidence.supertypes.contains(&owner) => LIKELY,
                _ if evidence.imports(rival.file) && !is_own_file => LIKELY,
                _ if naming.has_implicit_self
                    && rival.definition.kind != Kind::Field
                    && (is_own_file || is_imported) =>
                {
                    1.0
                }
                _ if evidence.owners.contains(&owner) => 1.0,
                _ => UNLIKELY,
            };
        }
        let own = self.files[evidence.file].path;
        let for_body = if rival.definition.kind == Kind::Prototype { UNLIKELY } else { 1.0 };
        for_body
            * match naming.visibility {
                _ if is_own_file || evidence.imports(rival.file) => CERTAIN,
                _ if evidence.origin.is_some() => {
                    if self.is_below_import(evidence, rival) {
                        LIKELY
                    } else {
                        1.0
                    }
                }
                // A macro needs no import, and a script with none may share another's names.
                Visibility::File
                    if evidence.source.imports.is_empty()
                        || evidence.source.byte(evidence.mention.end()) == b'!' =>
                {
                    1.0
                }
                Visibility::File => UNLIKELY / 2.0,
                Visibility::Folder if folder(own) == folder(rival.path) => CERTAIN,
                Visibility::Folder if !naming.has_implicit_self => {
                    if is_imported {
                        UNLIKELY
                    } else {
                        UNLIKELY / 20.0
                    }
                }
                // Tests have their package's name, under another root.
                Visibility::Folder
                    if is_imported || file_name(folder(own)) == file_name(folder(rival.path)) =>
                {
                    LIKELY
                }
                Visibility::Folder => 0.5,
                Visibility::Project if rival.is_private_to_file() && !is_imported => {
                    UNLIKELY / 20.0
                }
                Visibility::Project => {
                    let nearness = (1 + shared_folders(own, rival.path)) as f32;
                    (nearness * if is_imported { 4.0 } else { 1.0 }).min(LIKELY - 1.0)
                }
            }
    }

    fn weight_of_member(&self, evidence: &Evidence, rival: &Rival) -> f32 {
        let Evidence { source, mention, owners, .. } = evidence;
        let word =
            if let Qualifier::Word(word) = mention.qualifier { source.word(word) } else { "" };
        let is_dotted = source.byte(mention.start.wrapping_sub(1)) != b':';
        let Some(owner) = rival.owner().filter(|&owner| owner != rival.definition.name) else {
            let is_module = word == self.module_name(rival.file);
            return match () {
                _ if rival.definition.is_local => UNLIKELY,
                _ if evidence.imports(rival.file) => CERTAIN,
                _ if self.is_below_import(evidence, rival) || is_module && !is_dotted => LIKELY,
                // An object may hold an imported function under its own name.
                _ if source.import_of(evidence.name).is_some() => OVERRIDING,
                _ if is_module || !is_dotted || rival.definition.kind == Kind::Field => 1.0,
                _ if rarity(evidence.name) == 2 => 0.3,
                _ => UNLIKELY,
            };
        };
        let weight = if mention.qualifier == Qualifier::Super && owners.contains(&owner) {
            0.0
        } else if owners.contains(&owner) || owner == word {
            // Two types of one name are told apart by their files.
            let is_that_type =
                evidence.type_files.contains(&rival.file) || evidence.imports(rival.file);
            if is_that_type || !rival.is_inside_type() { CERTAIN } else { OVERRIDING }
        } else if evidence.supertypes.contains(&owner) {
            LIKELY
        } else if owners.iter().any(|name| rival.source.owner_extends(rival.definition, name)) {
            OVERRIDING
        } else {
            self.weight_by_hints(evidence, rival, owner, word)
        };
        let is_label = matches!(mention.qualifier, Qualifier::Label(_));
        let is_read =
            is_label || is_dotted && !mention.is_call && !source.reader.naming.has_properties;
        match rival.definition.kind {
            Kind::Function if is_read && !source.reader.naming.has_properties => {
                weight.min(1.0) * UNLIKELY
            }
            Kind::Field if mention.is_call => weight.min(OVERRIDING) * 0.5,
            Kind::Prototype => weight * 0.5,
            _ => weight,
        }
    }

    /// Whether the rival is in a submodule of what the mention imports, which may export it again.
    fn is_below_import(&self, evidence: &Evidence, rival: &Rival) -> bool {
        let mut imported = evidence.origin.iter().flat_map(|it| &it.files);
        imported.any(|&file| {
            let rest = rival.path.strip_prefix(module_path(self.files[file].path));
            rest.is_some_and(|rest| rest.starts_with('/'))
        })
    }

    /// The weight of a member of `owner` when the type of the qualifier `word` is not known to be it.
    fn weight_by_hints(&self, evidence: &Evidence, rival: &Rival, owner: &str, word: &str) -> f32 {
        let (lower, word) =
            (owner.to_ascii_lowercase(), word.replace('_', "").to_ascii_lowercase());
        let is_named_alike = word.len() > 2 && (lower.contains(&word) || word.contains(&lower));
        let mut weight: f32 = if evidence.type_files.is_empty() { 1.0 } else { 0.3 };
        for (is_so, factor) in [
            (is_named_alike, 6.0),
            (evidence.imports(rival.file) || rival.file == evidence.file, 2.0),
            (evidence.source.has_word(owner), 2.5),
            (folder(rival.path) == folder(self.files[evidence.file].path), 1.3),
            (rival.definition.is_local, IF_REMOTE),
        ] {
            weight *= if is_so { factor } else { 1.0 };
        }
        // Hints show nothing.
        weight.min(LIKELY - 1.0)
    }
}

/// A definition that has the name of a mention.
struct Rival<'s> {
    file: usize,
    path: &'s str,
    source: &'s Source,
    definition: &'s Definition,
}

impl Rival<'_> {
    fn owner(&self) -> Option<&str> {
        // What is assigned to a module's `exports` is the module's own.
        self.source.definitions.owner(self.definition).filter(|&owner| owner != "exports")
    }

    /// Whether it takes an object or a type to reach. A namespace's functions and an enum's cases do not.
    fn is_member(&self) -> bool {
        let parent = self.source.definitions.parent(self.definition);
        self.owner().is_some_and(|owner| owner != self.definition.name)
            && !matches!(self.definition.kind, Kind::Type | Kind::Variant)
            && !parent.is_some_and(|it| self.source.is_namespace(it))
    }

    /// Whether it stands inside its type, so that a type of that name in another file is another type.
    fn is_inside_type(&self) -> bool {
        let parent = self.source.definitions.parent(self.definition);
        parent.is_some_and(|it| !self.source.is_extension(it) && !self.source.is_namespace(it))
    }

    /// A `static` or a macro at the top of a file that is no header.
    fn is_private_to_file(&self) -> bool {
        let signature = self.source.text_of(self.definition.signature());
        (signature.starts_with("static") || signature.starts_with('#'))
            && self.source.reader.language.is_some_and(|it| !it.syntax().is_header)
    }
}
