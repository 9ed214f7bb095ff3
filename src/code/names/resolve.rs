//! Which definition a mention of a name means. Each rival gets a weight from the evidence for it,
//! "something outside the project" gets one too, and a rival's probability is its share of the total.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::evidence::{CERTAIN, Evidence, LIKELY, OUTSIDE_BARE, OVERRIDING, UNLIKELY};
use super::item::Item;
use super::mention::{Mention, Qualifier};
use super::origin::module_name;
use super::source::Source;
use super::{Meaning, Project};
use crate::base::file_name::{folder, shared_folders};
use crate::base::lines::Lines;
use crate::base::words::rarity;
use crate::code::definitions::Kind;
use crate::code::languages::naming::Visibility;

/// The factor on an overload that takes another number of arguments.
const OTHER_ARITY: f32 = 0.1;
/// How many of the files that seem to define a name are compared, and how many of those are opened.
const MAX_COMPARED_FILES: usize = 200;
const MAX_RIVAL_FILES: usize = 5;

/// A name on some line, and what it may mean.
pub struct Use {
    pub line: u64,
    pub is_call: bool,
    pub meanings: Vec<Meaning>,
}

/// The rivals for one mention.
pub struct Rivals<'s> {
    pub weights: Vec<(Item<'s>, f32)>,
    /// The weight of all that is not among them.
    outside: f32,
}

impl Project<'_> {
    /// The names that `lines` of `file` use and the project defines, each once for each qualifier.
    pub fn uses(&self, file: usize, lines: Lines) -> Vec<Use> {
        let Some(source) = self.source(file) else { return Vec::new() };
        let (mut seen, mut uses) = (HashSet::new(), Vec::new());
        for start in source.word_starts(source.lines.bytes(lines)) {
            let mention = Mention::at(source, start);
            let Mention { name, line, is_call, .. } = mention;
            let qualifier = match mention.qualifier {
                Qualifier::Word(at) | Qualifier::Label(Some(at)) => Some(source.word(at)),
                _ => Some("").filter(|_| !mention.is_bare()),
            };
            // Outside code, a plain word is hardly ever a name.
            if (source.reader.file_type.is_code() || rarity(name) > 0)
                && source.imports_at(start).is_empty()
                && source.defined_at(name, start).is_none()
                && seen.insert((name, qualifier, mention.variable().is_some(), mention.arguments()))
            {
                uses.push(Use { line, is_call, meanings: self.meanings(mention, 0) });
            }
        }
        uses.retain(|it| !it.meanings.is_empty());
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
        let has_owner = |file: usize| owners.iter().any(|owner| self.index().defines(file, owner));
        entries.sort_by_cached_key(|it| {
            (it.is_test, !has_owner(it.file), it.kind == Kind::Field, it.file)
        });
        let unopened =
            entries.iter().skip(MAX_RIVAL_FILES).filter(|it| it.kind != Kind::Field).count();
        // No library is likely to have the same name of several words.
        let library = if rarity(name) == 0 { OUTSIDE_BARE[0] } else { UNLIKELY / 4.0 };
        let outside = unopened as f32 + if is_qualified { OVERRIDING } else { library };
        let items =
            entries.iter().take(MAX_RIVAL_FILES).flat_map(|it| self.named(it.file, name, 0));
        let weights = items.map(|item| {
            let source = item.source;
            let own = self.home(item);
            let is_owned = owners.iter().any(|owner| owner.eq_ignore_ascii_case(own));
            let is_minor = item.is_local
                || source.is_extension(&item)
                || source.is_in_test(item.name_line())
                || !is_owned && (source.is_constructor(&item) || item.kind == Kind::Field);
            (item, if is_owned { CERTAIN } else { 1.0 } * if is_minor { UNLIKELY } else { 1.0 })
        });
        Rivals { weights: weights.collect(), outside }.meanings(None)
    }

    /// `depth` is how many qualifiers have been followed to get here.
    pub(super) fn meanings(&self, mention: Mention, depth: usize) -> Vec<Meaning> {
        let Mention { source, name, .. } = mention;
        if mention.variable().is_some() {
            return self.fixtures(source, name);
        }
        // Most words are ruled out by a few look-ups. A module may export what no definition is called.
        let is_imported = |name| source.import_of(name).is_some();
        let is_in_module =
            mention.receiver().is_some_and(|it| is_imported(it.name) || mention.sign() == b':');
        let is_defined = !self.index().defining(name).is_empty() || source.defines(name);
        if !is_defined && !is_imported(name) && !is_in_module {
            return Vec::new();
        }
        self.rivals(&Evidence::new(self, mention, depth), None).meanings(mention.arguments())
    }

    /// What a test's parameter may mean: a function of its own file, or of one that serves the tests below it.
    fn fixtures(&self, source: &Source, name: &str) -> Vec<Meaning> {
        let (shared, own) = (source.reader.syntax.fixture_file, self.path(source.file));
        let serves = |&file: &usize| {
            let above = self.path(file).strip_suffix(shared);
            file == source.file || above.is_some_and(|above| own.starts_with(above))
        };
        let entries =
            if shared.is_empty() || !source.is_test { &[] } else { self.index().defining(name) };
        let items =
            entries.iter().map(|it| it.file).filter(serves).flat_map(|it| self.named(it, name, 0));
        let weights = items.filter(|it| it.is_function() && !it.is_local).map(|it| (it, 1.0));
        Rivals { weights: weights.collect(), outside: OUTSIDE_BARE[0] }.meanings(None)
    }

    /// The file `also` is among the rivals' files, whatever the evidence.
    pub(super) fn rivals(&self, evidence: &Evidence, also: Option<usize>) -> Rivals<'_> {
        let (mention, name) = (evidence.mention, evidence.name);
        let weigh = |&file: &usize| {
            let line = if file == mention.source.file { mention.line } else { 0 };
            let items = self.named(file, name, line).into_iter();
            items.map(|it| (it, evidence.weigh(it))).filter(|it| it.1 > 0.0)
        };
        let imported = evidence.origin.as_ref().map_or(&[][..], |it| &it.files);
        // The index misses some definitions, so a module of one file is opened whatever it says.
        let likely =
            imported.iter().filter(|&&it| imported.len() == 1 || self.index().defines(it, name));
        let mut files = BTreeSet::from_iter(likely.take(MAX_RIVAL_FILES).copied().chain(also));
        files.extend(evidence.types.iter().chain(&evidence.supertypes).map(|it| it.source.file));
        files.insert(mention.source.file);
        let weights = files.iter().flat_map(weigh).collect();
        let mut rivals = Rivals { weights, outside: evidence.outside_weight() };
        if !evidence.is_library && rivals.weights.iter().all(|it| it.1 < LIKELY) {
            let unopened = self.index().defining(name).len().saturating_sub(MAX_RIVAL_FILES);
            rivals.outside += unopened as f32 * if mention.is_bare() { UNLIKELY } else { 0.5 };
            // Of the many that have a name such as `get`, only those that the file knows stand a chance.
            let is_plain_field =
                rarity(name) == 0 && !mention.is_call && name.starts_with(char::is_lowercase);
            let is_common = is_plain_field || unopened > MAX_RIVAL_FILES;
            for (file, is_known) in
                self.likely_files(mention.source, name).into_iter().take(MAX_RIVAL_FILES)
            {
                if (is_known || !is_common) && !files.contains(&file) {
                    rivals.weights.extend(weigh(&file));
                }
            }
        }
        rivals
    }

    /// The files that seem to define `name`, the likeliest for a mention in `source` first, and whether
    /// `source` knows each: it imports or names its module, or is in its package.
    pub(super) fn likely_files(&self, source: &Source, name: &str) -> Vec<(usize, bool)> {
        let (own, mut found) = (self.path(source.file), Vec::new());
        for entry in self.index().defining(name).iter().take(MAX_COMPARED_FILES) {
            let path = self.path(entry.file);
            let is_imported = self.targets(source).1.contains(&entry.file);
            let is_beside = folder(path) == folder(own);
            let is_in_package = is_beside && source.reader.naming.visibility != Visibility::File;
            let is_known = is_imported || is_in_package || source.has_word(module_name(path));
            let (is_remote, is_field) = (entry.is_test && !is_beside, entry.kind == Kind::Field);
            let order = (is_remote, !is_known, is_field, !is_imported, !is_beside);
            found.push((order, usize::MAX - shared_folders(own, path), entry.file, is_known));
        }
        found.sort_unstable();
        found.into_iter().map(|(.., file, is_known)| (file, is_known)).collect()
    }
}

impl Rivals<'_> {
    /// A meaning for each weight, in their order. The overloads of one name in one type are no rivals of
    /// each other, and neither are a type and its constructors: the number of `arguments` tells them apart.
    pub fn meanings(&self, arguments: Option<usize>) -> Vec<Meaning> {
        let group = |it: Item| {
            (it.source.file, it.owner().filter(|_| it.kind != Kind::Type).map(str::to_owned))
        };
        let fits = |it: Item| {
            let expected = arguments.filter(|_| it.is_function() && self.weights.len() > 1)?;
            Some(it.source.item_count(it.source.parameters(&it)?.start)? == expected)
        };
        // Each group's greatest weight, and whether any of it takes that many arguments.
        let mut groups = BTreeMap::<_, (f32, bool)>::new();
        for &(item, weight) in &self.weights {
            let known = groups.entry(group(item)).or_default();
            *known = (known.0.max(weight), known.1 || fits(item) == Some(true));
        }
        let total = self.outside + groups.values().map(|group| group.0).sum::<f32>();
        Vec::from_iter(self.weights.iter().map(|&(item, weight)| {
            let is_other = groups[&group(item)].1 && fits(item) == Some(false);
            let fit = if is_other { OTHER_ARITY } else { 1.0 };
            Meaning { id: item.id(), probability: fit * weight / total }
        }))
    }
}
