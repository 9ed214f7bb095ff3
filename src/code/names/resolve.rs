//! Which definition a mention of a name means. Each rival gets a weight from the evidence for it,
//! "something outside the project" gets one too, and a rival's probability is its share of the total.

use std::collections::{BTreeMap, HashSet};

use super::mention::{Mention, Qualifier};
use super::source::Source;
use super::weigh::{self, CERTAIN, Evidence, LIKELY, OVERRIDING, UNLIKELY};
use super::{DefinitionId, Meaning, Project};
use crate::base::file_name::{folder, shared_folders};
use crate::base::lines::Lines;
use crate::code::definitions::Kind;
use crate::code::languages::naming::Visibility;

/// The factor on an overload that takes another number of arguments.
const OTHER_ARITY: f32 = 0.1;
/// How many of the files that seem to define a name are compared, and how many of those are opened.
const MAX_COMPARED_FILES: usize = 200;
pub const MAX_RIVAL_FILES: usize = 5;
/// How many calls or fields deep the type of a qualifier is looked for.
pub const MAX_DEPTH: usize = 2;

/// A name on some line, and what it may mean.
pub struct Use {
    pub line: u64,
    pub is_call: bool,
    pub meanings: Vec<Meaning>,
}

/// The rivals for one mention.
#[derive(Default)]
pub struct Rivals {
    pub weights: Vec<(DefinitionId, f32)>,
    /// The weight of all that is not among them.
    pub outside: f32,
}

impl Project<'_> {
    /// The names that `lines` of `file` use and the project defines, each once for each qualifier.
    pub fn uses(&self, file: usize, lines: Lines) -> Vec<Use> {
        let Some(source) = self.source(file) else { return Vec::new() };
        let (mut seen, mut uses) = (HashSet::new(), Vec::new());
        for start in source.word_starts(source.lines.bytes(lines)) {
            // Outside code, a plain word is hardly ever a name.
            if !source.reader.is_code() && !weigh::is_distinctive(source.word(start)) {
                continue;
            }
            let mention = source.mention(start);
            let qualifier = match mention.qualifier {
                Qualifier::Word(word) | Qualifier::Label(Some(word)) => source.word(word),
                Qualifier::None => "",
                _ => ".",
            };
            let is_local = source.variable(&mention).is_some();
            if !source.imports_at(start).is_empty()
                || source.defined_at(mention.name, start).is_some()
                || !seen.insert((
                    mention.name,
                    qualifier,
                    is_local,
                    source.item_count(mention.end()),
                ))
            {
                continue;
            }
            let meanings = self.meanings(file, source, mention, 0);
            if !meanings.is_empty() {
                uses.push(Use { line: mention.line, is_call: mention.is_call, meanings });
            }
        }
        uses
    }

    /// The definitions that a prompt may mean by `name`, which may be a member of one of `owners`,
    /// and must be if it `is_qualified`.
    pub fn definitions_named(
        &self,
        owners: &[&str],
        name: &str,
        is_qualified: bool,
    ) -> Vec<Meaning> {
        let mut entries = self.index().defining(name).to_vec();
        let outside = match () {
            _ if is_qualified => OVERRIDING,
            _ if weigh::is_distinctive(name) => UNLIKELY / 4.0,
            _ => weigh::OUTSIDE_BARE[0],
        };
        let has_owner = |file: usize| owners.iter().any(|owner| self.index().defines(file, owner));
        entries.sort_by_cached_key(|it| (it.is_test, !has_owner(it.file), it.is_field, it.file));
        let mut rivals = Rivals { weights: Vec::new(), outside };
        rivals.outside +=
            entries.iter().skip(MAX_RIVAL_FILES).filter(|it| !it.is_field).count() as f32;
        for file in entries.iter().take(MAX_RIVAL_FILES).map(|entry| entry.file) {
            let Some(source) = self.source(file) else { continue };
            for (index, definition) in source.named(name, 0) {
                let own = source.definitions.owner(definition).unwrap_or(self.module_name(file));
                let is_owned = owners.iter().any(|owner| owner.eq_ignore_ascii_case(own));
                let is_minor = definition.is_local
                    || source.is_extension(definition)
                    || source.is_in_test(definition.name_line())
                    || !is_owned
                        && (source.is_constructor(definition) || definition.kind == Kind::Field);
                let weight =
                    if is_owned { CERTAIN } else { 1.0 } * if is_minor { UNLIKELY } else { 1.0 };
                rivals.weights.push((DefinitionId { file, index }, weight));
            }
        }
        self.shares(&rivals, None)
    }

    pub(super) fn meanings(
        &self,
        file: usize,
        source: &Source,
        mention: Mention,
        depth: usize,
    ) -> Vec<Meaning> {
        let is_known =
            |name| !self.index().defining(name).is_empty() || source.import_of(name).is_some();
        let is_in_known = matches!(mention.qualifier, Qualifier::Word(word)
            if source.import_of(source.word(word)).is_some() || source.byte(mention.start - 1) == b':');
        let rivals = if source.variable(&mention).is_some() {
            self.fixtures(file, source, mention.name)
        } else if is_known(mention.name) || source.defines(mention.name) || is_in_known {
            self.rivals(&self.evidence(file, source, mention, depth), None)
        } else {
            Rivals::default()
        };
        self.shares(&rivals, source.item_count(mention.end()))
    }

    /// The fixtures that a test's parameter may mean: the functions of that name in its own file, or in
    /// one that serves the tests of the folders below it.
    fn fixtures(&self, file: usize, source: &Source, name: &str) -> Rivals {
        let shared = source.reader.language.map_or("", |it| it.syntax().fixture_file);
        let mut rivals = Rivals { weights: Vec::new(), outside: weigh::OUTSIDE_BARE[0] };
        if shared.is_empty() || !source.is_test {
            return rivals;
        }
        let serves = |other: &usize| {
            let above = self.files[*other].path.strip_suffix(shared);
            *other == file || above.is_some_and(|above| self.files[file].path.starts_with(above))
        };
        for file in self.index().defining(name).iter().map(|it| it.file).filter(serves) {
            let named = self.source(file).into_iter().flat_map(|it| it.named(name, 0));
            let functions = named.filter(|(_, it)| it.is_function() && !it.is_local);
            rivals.weights.extend(functions.map(|(index, _)| (DefinitionId { file, index }, 1.0)));
        }
        rivals
    }

    /// The file `also` is among the rivals' files, whatever the evidence.
    pub(super) fn rivals(&self, evidence: &Evidence, also: Option<usize>) -> Rivals {
        let Evidence { file, name, .. } = *evidence;
        let mut files = evidence.type_files.clone();
        if let Some(origin) = &evidence.origin {
            // The index misses some definitions, so a module of one file is opened whatever it says.
            let is_single = origin.files.len() == 1;
            files.extend(
                origin.files.iter().filter(|&&it| is_single || self.index().defines(it, name)),
            );
        }
        files.truncate(4 * MAX_RIVAL_FILES);
        files.extend([file].into_iter().chain(also));
        files.sort_unstable();
        files.dedup();
        let weights = files.iter().flat_map(|&file| self.weigh(evidence, file)).collect();
        let mut rivals = Rivals { weights, outside: evidence.outside_weight() };
        if !evidence.is_library && rivals.weights.iter().all(|(_, weight)| *weight < LIKELY) {
            let is_bare = evidence.mention.qualifier == Qualifier::None;
            let count = self.index().defining(name).len();
            rivals.outside +=
                count.saturating_sub(MAX_RIVAL_FILES) as f32 * if is_bare { UNLIKELY } else { 0.5 };
            // Of the many that have a name such as `get`, only those that the file knows stand a chance.
            let is_common = count > 2 * MAX_RIVAL_FILES
                || !weigh::is_distinctive(name)
                    && !evidence.mention.is_call
                    && name.starts_with(char::is_lowercase);
            for (other, is_known) in self.likely_files(file, name).into_iter().take(MAX_RIVAL_FILES)
            {
                if (is_known || !is_common) && !files.contains(&other) {
                    rivals.weights.extend(self.weigh(evidence, other));
                }
            }
        }
        rivals
    }

    /// Turns weights into probabilities. The overloads of one name in one type are no rivals of each
    /// other, and neither are a type and its constructors: the number of `arguments` tells them apart.
    pub(super) fn shares(&self, rivals: &Rivals, arguments: Option<usize>) -> Vec<Meaning> {
        let mut groups = BTreeMap::<_, (f32, Vec<_>)>::new();
        for &(id, weight) in &rivals.weights {
            let Some((source, definition)) = self.definition(id) else { continue };
            let owner = source.definitions.owner(definition);
            let owner =
                owner.filter(|&owner| owner != definition.name && definition.kind != Kind::Type);
            let group = groups.entry((id.file, owner)).or_default();
            group.0 = group.0.max(weight);
            group.1.push((id, weight));
        }
        let total = rivals.outside + groups.values().map(|group| group.0).sum::<f32>();
        let mut meanings = Vec::new();
        for (_, overloads) in groups.into_values() {
            let fits = |id| {
                let (source, definition) = self.definition(id).filter(|it| it.1.is_function())?;
                Some(source.item_count(source.parameters(definition)?.start)? == arguments?)
            };
            let has_fitting =
                overloads.len() > 1 && overloads.iter().any(|it| fits(it.0) == Some(true));
            for (id, weight) in overloads {
                let fit = if has_fitting && fits(id) == Some(false) { OTHER_ARITY } else { 1.0 };
                meanings.push(Meaning { id, probability: fit * weight / total });
            }
        }
        meanings
    }

    /// The files that seem to define `name`, the likeliest for a mention in `file` first, and whether
    /// `file` knows each: it imports or names its module, or is in its package.
    pub(super) fn likely_files(&self, file: usize, name: &str) -> Vec<(usize, bool)> {
        let Some(source) = self.source(file) else { return Vec::new() };
        let (own, mut found) = (self.files[file].path, Vec::new());
        for entry in self.index().defining(name).iter().take(MAX_COMPARED_FILES) {
            let path = self.files[entry.file].path;
            let (is_beside, is_imported) =
                (folder(path) == folder(own), self.imports(file, entry.file));
            let is_known = is_imported
                || is_beside && source.reader.naming.visibility != Visibility::File
                || source.has_word(self.module_name(entry.file));
            let order =
                (entry.is_test && !is_beside, !is_known, entry.is_field, !is_imported, !is_beside);
            found.push((order, usize::MAX - shared_folders(own, path), entry.file, is_known));
        }
        found.sort_unstable();
        found.into_iter().map(|(.., file, is_known)| (file, is_known)).collect()
    }

    /// Whether any import of `file` leads to `other`.
    pub(super) fn imports(&self, file: usize, other: usize) -> bool {
        let Some(source) = self.source(file) else { return false };
        let all =
            || self.targets(file, source).iter().flat_map(|it| it.files.iter().copied()).collect();
        source.imported_files.get_or_init(all).contains(&other)
    }
}
