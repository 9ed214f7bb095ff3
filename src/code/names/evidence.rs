//! The weight of each definition that has the name of a mention, from the evidence for it. The weights
//! are judgements of odds. One of [`LIKELY`] or more counts as showing what the name means.

use super::Project;
use super::item::Item;
use super::mention::{Mention, Qualifier};
use super::origin::{Origin, module_name};
use crate::base::file_name::{file_name, folder, shared_folders};
use crate::base::words::rarity;
use crate::code::definitions::Kind;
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
/// The factors on that when the qualifier's type is not the project's, and when an import leads nowhere.
const IF_FOREIGN: f32 = 6.0;
const IF_UNRESOLVED: f32 = 2.0;
/// The factor on a definition in another file of tests, and on a member of a type inside a function.
const IF_REMOTE: f32 = 0.1;

/// All that is known of one mention.
pub struct Evidence<'s> {
    project: &'s Project<'s>,
    pub mention: Mention<'s>,
    /// The name where it is defined, which an import may have changed.
    pub name: &'s str,
    /// Where an import of the name or of its qualifier leads.
    pub origin: Option<Origin<'s>>,
    /// Whether it is shown to be the standard library's or a dependency's.
    pub is_library: bool,
    /// The names of the types whose member it would be, their definitions, and those of their supertypes.
    pub owners: Vec<&'s str>,
    pub types: Vec<Item<'s>>,
    pub supertypes: Vec<Item<'s>>,
}

impl<'s> Evidence<'s> {
    /// `depth` is how many qualifiers have been followed to get here.
    pub fn new(project: &'s Project<'s>, mention: Mention<'s>, depth: usize) -> Self {
        let Mention { source, line, qualifier, .. } = mention;
        let origin = project.imported(mention);
        let name = origin.as_ref().map_or(mention.name, |it| it.name);
        // A library's object may hold the project's own fields, as its settings do.
        let may_be_added = !mention.is_bare() && !mention.is_call && rarity(name) > 0;
        let is_library = origin.as_ref().is_some_and(|it| it.is_library && !may_be_added);
        let owners = match qualifier {
            _ if is_library => Vec::new(),
            Qualifier::Word(at) | Qualifier::Label(Some(at)) => {
                project.types_of(Mention::at(source, at), depth)
            }
            Qualifier::Own | Qualifier::Super => source.types_around(line),
            Qualifier::None if source.reader.naming.has_implicit_self => source.types_around(line),
            _ => Vec::new(),
        };
        let types = Vec::from_iter(
            owners.iter().take(4).flat_map(|it| project.types_named(source, it, line)),
        );
        let has_it = |it: &Item| {
            let mut declared =
                it.source.named(name, it.name_line()).filter(|it| it.assigned_in().is_none());
            declared.any(|member| member.owner() == Some(&it.name))
        };
        let is_inherited = qualifier == Qualifier::Super || !types.iter().any(has_it);
        let supertypes = if is_inherited { project.supertypes(&types) } else { Vec::new() };
        Self { project, mention, name, origin, is_library, owners, types, supertypes }
    }

    pub fn imports(&self, file: usize) -> bool {
        self.origin.as_ref().is_some_and(|it| it.files.contains(&file))
    }

    /// The weight of the chance that the name is defined outside the project.
    pub fn outside_weight(&self) -> f32 {
        let (rarity, is_resolved) =
            (rarity(self.name), self.origin.as_ref().map(|it| !it.files.is_empty()));
        let is_foreign = !self.owners.is_empty() && self.types.is_empty();
        match is_resolved {
            _ if self.is_library => CERTAIN,
            Some(false) => OUTSIDE_MEMBER[rarity] * IF_UNRESOLVED,
            _ if self.mention.is_bare() => OUTSIDE_BARE[rarity],
            _ => OUTSIDE_MEMBER[rarity] * if is_foreign { IF_FOREIGN } else { 1.0 },
        }
    }

    pub fn weigh(&self, rival: Item) -> f32 {
        let Mention { source, line, qualifier, .. } = self.mention;
        let weight = match qualifier {
            _ if !rival.is_original() => 0.0,
            // Templates and queries may name anything, and other languages only through bindings.
            _ if !source.reader.has_grammar && source.file != rival.source.file => 1.0,
            _ if source.reader.naming.family != rival.source.reader.naming.family => UNLIKELY,
            Qualifier::None | Qualifier::Label(_) if !rival.is_member() => self.weigh_bare(rival),
            _ => match rival.owner() {
                Some(owner) => self.weigh_member(rival, owner) * self.fit(rival),
                None => self.weigh_in_module(rival),
            },
        };
        let weight = if rival.is_guess() { weight.min(1.0) } else { weight };
        let is_beside_test = source.file == rival.source.file && source.is_in_test(line);
        let is_remote = rival.source.is_in_test(rival.name_line()) && !is_beside_test;
        if is_remote && weight < LIKELY { weight * IF_REMOTE } else { weight }
    }

    /// The weight of a rival that takes no qualifier, for a name that has none.
    fn weigh_bare(&self, rival: Item) -> f32 {
        let (Mention { source, line, .. }, file) = (self.mention, rival.source.file);
        let [own, path] = [source.file, file].map(|file| self.project.path(file));
        let is_imported = self.project.targets(source).1.contains(&file);
        let is_around =
            file == source.file && rival.parent().is_none_or(|it| it.lines.contains(line));
        let head = rival.source.text_of(rival.signature());
        let is_private = (head.starts_with("static") || head.starts_with('#'))
            && !rival.source.reader.syntax.is_header;
        // A macro needs no import, and a script with none may share another's names.
        let needs_no_import = source.names.imports.is_empty()
            || source.byte(self.mention.start + self.name.len()) == b'!';
        let weight = match source.reader.naming.visibility {
            _ if rival.is_local && !is_around => 0.0,
            _ if file == source.file || self.imports(file) => CERTAIN,
            _ if self.origin.is_some() => 1.0,
            Visibility::File if needs_no_import => 1.0,
            Visibility::File => UNLIKELY / 2.0,
            Visibility::Folder if folder(own) == folder(path) => CERTAIN,
            // Tests have their package's name, under another root.
            Visibility::Folder if file_name(folder(own)) == file_name(folder(path)) => LIKELY,
            Visibility::Folder if is_imported => OVERRIDING,
            Visibility::Folder => UNLIKELY,
            Visibility::Project if is_private && !is_imported => UNLIKELY / 20.0,
            Visibility::Project => {
                (1 + shared_folders(own, path).min(2)) as f32 * if is_imported { 4.0 } else { 1.0 }
            }
        };
        // The label of a value is a field's name, unless it is a constant.
        let is_label = !self.mention.is_bare() && self.name.starts_with(char::is_lowercase);
        if is_label || rival.kind == Kind::Prototype { weight * UNLIKELY / 2.0 } else { weight }
    }

    /// The weight of a rival that is no member of a type, for a name that has a qualifier.
    fn weigh_in_module(&self, rival: Item) -> f32 {
        let module = module_name(self.project.path(rival.source.file));
        let receiver = self.mention.receiver().map_or("", |it| it.name);
        let is_module = receiver == module
            || receiver == "super" && rival.source.file == self.mention.source.file;
        match self.mention.sign() {
            _ if rival.is_local => UNLIKELY,
            _ if self.imports(rival.source.file) => CERTAIN,
            b':' if is_module => LIKELY,
            // An object may hold an imported function under its own name.
            _ if self.mention.source.import_of(self.name).is_some() => OVERRIDING,
            b':' => OVERRIDING,
            _ if is_module || self.origin.is_some() || rival.kind == Kind::Field => 1.0,
            _ if rarity(self.name) == 2 => OUTSIDE_MEMBER[2],
            _ => UNLIKELY,
        }
    }

    fn weigh_member(&self, rival: Item, owner: &str) -> f32 {
        let (Mention { source, line, qualifier, .. }, file) = (self.mention, rival.source.file);
        let receiver = self.mention.receiver().map_or("", |it| it.name);
        if self.owners.contains(&owner) || owner == receiver {
            // Two types of one name are told apart by their files, unless members stand apart from them.
            let is_apart = rival.parent().is_none_or(|it| rival.source.is_extension(it));
            let is_that_type =
                self.types.iter().any(|it| it.source.file == file) || self.imports(file);
            return match qualifier {
                Qualifier::Super => 0.0,
                _ if is_that_type || is_apart => CERTAIN,
                _ => OVERRIDING,
            };
        } else if self.supertypes.iter().any(|it| it.name == owner) {
            return LIKELY;
        } else if !self.mention.is_bare() && self.owners.iter().any(|it| rival.owner_extends(it)) {
            return OVERRIDING;
        } else if !self.mention.is_bare() {
            return self.weigh_by_hints(rival, owner, receiver);
        }
        // The body of a type can name what stands beside it, and an import can take a member out of it.
        let holder = source.holder(line).and_then(|index| source.definition(index));
        let is_near = file == source.file || self.project.targets(source).1.contains(&file);
        match source.reader.naming.has_implicit_self {
            _ if file == source.file && holder.is_some() && holder == rival.parent() => LIKELY,
            true if self.imports(file) => LIKELY,
            true if is_near && rival.kind != Kind::Field => 1.0,
            false if rival.is_function() => UNLIKELY / 20.0,
            _ => UNLIKELY,
        }
    }

    /// The weight of a member of `owner` when the type of the `receiver` is not known to be it.
    fn weigh_by_hints(&self, rival: Item, owner: &str, receiver: &str) -> f32 {
        let (source, file) = (self.mention.source, rival.source.file);
        let [own, path] = [source.file, file].map(|file| self.project.path(file));
        let (lower, word) =
            (owner.to_ascii_lowercase(), receiver.replace('_', "").to_ascii_lowercase());
        let hints = [
            (!self.types.is_empty(), 0.3),
            (word.len() > 2 && (lower.contains(&word) || word.contains(&lower)), 6.0),
            (self.imports(file) || file == source.file, 2.0),
            (source.has_word(owner), 2.5),
            (folder(path) == folder(own), 1.3),
            (rival.is_local, IF_REMOTE),
        ];
        // However many there are, hints show nothing.
        hints.iter().filter(|hint| hint.0).map(|hint| hint.1).product::<f32>().min(LIKELY - 1.0)
    }

    /// The factor on a member for how it is used: a field is seldom called, and a method mostly is.
    fn fit(&self, rival: Item) -> f32 {
        let Mention { source, is_call, .. } = self.mention;
        let is_read =
            !is_call && self.mention.sign() != b':' && !source.reader.naming.has_properties;
        match rival.kind {
            Kind::Function if is_read => UNLIKELY / 4.0,
            Kind::Field if is_call => IF_REMOTE / 2.0,
            Kind::Prototype => 0.5,
            _ => 1.0,
        }
    }
}
