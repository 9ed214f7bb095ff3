//! Where a subject is used. Every line that holds its name as a whole word, outside comments and in
//! any text file, is a use until it is shown to mean something else. The evidence only says how likely.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;

use super::mention::{Mention, Qualifier};
use super::resolve::MAX_DEPTH;
use super::source::{STRING, Source};
use super::subjects::{Subject, SubjectKind};
use super::weigh::{self, Evidence, LIKELY, OVERRIDING};
use super::{DefinitionId, Project};
use crate::base::file_name::{file_name, shared_folders};
use crate::base::parallel;
use crate::base::words::{self, is_name_byte};
use crate::code::definitions::{Context, Kind};
use crate::code::file_type::FileType;
use crate::code::role::Role;

/// The least probability of a line that nothing rules out.
pub const FLOOR: f32 = 0.15;
/// The probability of a name with no other evidence, such as one in a string, by its rarity.
const BY_RARITY: [f32; 3] = [FLOOR, 0.6, 0.8];
/// What a call of an abstract method counts for as a call of one that implements it.
const THROUGH_SUPERTYPE: f32 = 0.6;
/// The factor on a mention in prose or in data.
const OUTSIDE_CODE: f32 = 0.4;
/// How many files of source, and of tests, are parsed for one name, and for all names together.
const MAX_SOURCE_FILES: usize = 24;
const MAX_TEST_FILES: usize = 8;
const MAX_FILES_IN_ALL: usize = 160;
/// An exhaustive search reads the other files by lines, up to this much for all names together.
const MAX_BYTES_BY_LINES: usize = 128 << 20;
/// About how many mentions of all names are weighed. The rest go by their rarity.
const MAX_WEIGHED: usize = 20_000;
/// How many mentions of one name in one file are wanted, unless the search is exhaustive.
const MAX_MENTIONS_IN_FILE: usize = 100;
/// A name that nothing defines is rare if no more files hold it.
const MAX_FILES_OF_RARE: usize = 8;

/// Which files are searched for uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those that are indexed: the code in the languages at hand, unless the project is very large.
    Near,
    /// Every text file is searched, and the nearest few that hold the name are opened.
    Everywhere,
    /// Every text file that holds the name is opened, and its imports count as uses too.
    Exhaustive,
}

#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub file: usize,
    pub line: u64,
    /// The probability that the name on this line means the subject. It is under [`FLOOR`] only if
    /// the name is shown to mean something else.
    pub probability: f32,
}

/// A word that may stand for the subject at some index.
type Spelling = (usize, String);

/// A file that holds a word.
#[derive(Clone, Copy)]
struct Holder {
    file: usize,
    size: usize,
    /// Whether it also names the subject's type or module.
    knows_home: bool,
}

impl Project<'_> {
    /// For each subject, the lines that hold its name or an alias of it, the nearest files first.
    pub fn callers(&self, subjects: &[Subject], reach: Reach) -> Vec<Vec<Caller>> {
        let mut spellings = BTreeSet::new();
        for (at, subject) in subjects.iter().enumerate() {
            spellings.insert((at, subject.name.clone()));
            if subject.index.is_some() && self.default_export(subject.file) == Some(&subject.name) {
                // Its importers may call it anything, but they do name its file.
                spellings.insert((at, self.module_name(subject.file).to_owned()));
                spellings.extend(self.tag_of(subject).map(|tag| (at, tag)));
            }
        }
        let mut callers = vec![Vec::new(); subjects.len()];
        let aliases = self.search(subjects, &spellings, reach, &mut callers);
        self.search(subjects, &(&aliases - &spellings), Reach::Near, &mut callers);
        for callers in &mut callers {
            let mut seen = BTreeSet::new();
            let surest = BTreeMap::from_iter(sorted_by_probability(callers));
            callers.retain(|it| seen.insert((it.file, it.line)));
            callers.iter_mut().for_each(|it| it.probability = surest[&(it.file, it.line)]);
        }
        callers
    }

    /// Whether a search of all files for the callers of `name` left some that hold it unopened.
    pub fn has_unopened_users(&self, name: &str) -> bool {
        self.with_unopened_users.lock().is_ok_and(|names| names.contains(name))
    }

    /// `tag-chip`, for a component `TagChip`.
    fn tag_of(&self, subject: &Subject) -> Option<String> {
        let is_component = self.source(subject.file)?.reader.language?.syntax().is_component;
        is_component.then(|| words::split(&subject.name).join("-").to_lowercase())
    }

    /// Adds the lines that hold `spellings` to `callers`, and returns the aliases that imports give.
    fn search(
        &self,
        subjects: &[Subject],
        spellings: &BTreeSet<Spelling>,
        reach: Reach,
        callers: &mut [Vec<Caller>],
    ) -> BTreeSet<Spelling> {
        let spellings = Vec::from_iter(spellings.iter().filter(|(_, word)| !word.is_empty()));
        let (mut work, mut near, mut far) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        let mut bytes_left = MAX_BYTES_BY_LINES;
        let sharing = subjects.iter().filter(|it| it.kind != SubjectKind::Rare).count();
        let share = MAX_FILES_IN_ALL.div_ceil(sharing.max(1));
        for (&(at, word), holders) in
            spellings.iter().zip(self.holders(subjects, &spellings, reach))
        {
            let subject = &subjects[*at];
            if subject.kind == SubjectKind::Rare && holders.len() > MAX_FILES_OF_RARE {
                continue;
            }
            let mut left = [MAX_SOURCE_FILES.min(share) + 1, MAX_TEST_FILES.min(share)];
            for Holder { file, size, .. } in holders {
                let is_test = self.is_test(file);
                if left[usize::from(is_test)] > 0 || subject.kind == SubjectKind::Rare {
                    left[usize::from(is_test)] = left[usize::from(is_test)].saturating_sub(1);
                    if subject.kind == SubjectKind::Rare { &mut far } else { &mut near }
                        .insert(file);
                } else if reach == Reach::Exhaustive && size <= bytes_left {
                    bytes_left -= if far.insert(file) { size } else { 0 };
                } else {
                    if !is_test
                        && reach != Reach::Near
                        && let Ok(mut names) = self.with_unopened_users.lock()
                    {
                        names.insert(subject.name.clone());
                    }
                    continue;
                }
                work.push((*at, word.as_str(), file));
            }
        }
        // All are opened before any is searched, so that no race decides which are parsed.
        parallel::map_each(&Vec::from_iter(near), |&file| self.source(file).is_some());
        parallel::map(&Vec::from_iter(far), |&file| self.open(file, false).is_some());
        let weighed = MAX_WEIGHED.div_ceil(work.len().max(1)).min(MAX_MENTIONS_IN_FILE);
        let found = parallel::map_each(&work, |&(at, word, file)| {
            let Some(source) = self.source(file) else { return Default::default() };
            let search = Search { project: self, subject: &subjects[at], file, source, reach };
            (search.callers(word, weighed), search.aliases(word))
        });
        let mut aliases = BTreeSet::new();
        for ((at, ..), (lines, names)) in work.into_iter().zip(found) {
            callers[at].extend(lines);
            aliases.extend(names.into_iter().map(|name: &str| (at, name.to_owned())));
        }
        aliases
    }

    /// For each spelling, the files that hold it, the likeliest to use its subject first. One pass finds all.
    fn holders(
        &self,
        subjects: &[Subject],
        spellings: &[&Spelling],
        reach: Reach,
    ) -> Vec<Vec<Holder>> {
        let mut holders = vec![Vec::new(); spellings.len()];
        let mut by_word = BTreeMap::<&str, Vec<usize>>::new();
        for (at, (_, word)) in spellings.iter().enumerate() {
            by_word.entry(word).or_default().push(at);
        }
        let finder = AhoCorasick::new(by_word.keys()).ok().filter(|_| !by_word.is_empty());
        let Some(finder) = finder else { return holders };
        let files = match reach {
            Reach::Near => self.scope[..self.index().file_count].to_vec(),
            _ => Vec::from_iter(0..self.files.len()),
        };
        let by_word = Vec::from_iter(by_word.into_values());
        let found = parallel::map(&files, |&file| {
            let (text, mut held) = (self.searched_text(file).unwrap_or_default(), BTreeSet::new());
            for hit in finder.find_overlapping_iter(&text) {
                let edges = [text.get(hit.start().wrapping_sub(1)), text.get(hit.end())];
                if !edges.into_iter().flatten().any(|&byte| is_name_byte(byte)) {
                    held.insert(hit.pattern().as_usize());
                }
            }
            Vec::from_iter(held.into_iter().flat_map(|word| &by_word[word]).map(|&at| {
                let home = subjects[spellings[at].0].home.as_bytes();
                let knows_home = memchr::memmem::find(&text, home).is_some();
                (at, Holder { file, size: text.len(), knows_home })
            }))
        });
        for (at, holder) in found.into_iter().flatten() {
            holders[at].push(holder);
        }
        for (holders, (at, _)) in holders.iter_mut().zip(spellings) {
            let own = subjects[*at].file;
            holders.sort_by_cached_key(|&Holder { file, knows_home, .. }| {
                let path = self.files[file].path;
                let shared = shared_folders(self.files[own].path, path);
                (file != own, !FileType::of(path).is_code(), !knows_home, usize::MAX - shared)
            });
        }
        holders
    }

    /// `None` for a file that is no text, or that a tool or a vendor wrote.
    fn searched_text(&self, file: usize) -> Option<Vec<u8>> {
        let (path, role) = (self.files[file].path, Role::of_path(&self.files[file]));
        let is_searched = role == Role::Translation || !role.is_bulk();
        if is_searched && FileType::of(path) != FileType::Document {
            self.texts.skim(file)
        } else {
            None
        }
    }
}

/// Each line with its probability, the highest last.
fn sorted_by_probability(callers: &[Caller]) -> Vec<((usize, u64), f32)> {
    let mut lines = Vec::from_iter(callers.iter().map(|it| ((it.file, it.line), it.probability)));
    lines.sort_by(|a, b| a.1.total_cmp(&b.1));
    lines
}

/// The search of one file for one subject.
struct Search<'s> {
    project: &'s Project<'s>,
    subject: &'s Subject,
    file: usize,
    source: &'s Source,
    reach: Reach,
}

impl<'s> Search<'s> {
    /// The lines that hold `word`. The evidence is weighed for its first mentions.
    fn callers(&self, word: &str, weighed: usize) -> Vec<Caller> {
        let Self { project, subject, file, source, reach } = *self;
        let is_tag = word.contains('-') && project.tag_of(subject).as_deref() == Some(word);
        let is_alias = word != subject.name && !is_tag;
        let for_role = match source.reader.file_type {
            FileType::Table | FileType::Log | FileType::Data | FileType::Diff => OUTSIDE_CODE,
            file_type if file_type.is_prose() => OUTSIDE_CODE,
            _ => 1.0,
        };
        let most = if reach == Reach::Exhaustive { usize::MAX } else { MAX_MENTIONS_IN_FILE };
        let mut callers = Vec::new();
        for (count, start) in source.find(word, 0..source.text.len()).take(most).enumerate() {
            let is_import = !source.imports_at(start).is_empty();
            let probability = match subject.kind {
                SubjectKind::Defined if is_import && reach != Reach::Exhaustive => None,
                SubjectKind::Moved => self.of_path(start),
                // Another word is the subject only where an import shows it.
                _ if is_alias => self.of_alias(start).filter(|_| count < weighed),
                SubjectKind::Asked | SubjectKind::Rare => {
                    Some(BY_RARITY[weigh::rarity(word).max(1)])
                }
                _ => self.of_name(word, start, count < weighed),
            };
            callers.extend(probability.map(|it| Caller {
                file,
                line: source.lines.line_at(start),
                probability: if it < FLOOR { it } else { (it * for_role).max(FLOOR) },
            }));
        }
        callers
    }

    /// The other names that this file's imports of `word` give to the subject.
    fn aliases(&self, word: &str) -> Vec<&'s str> {
        let Self { project, subject, file, source, .. } = *self;
        let mut aliases = Vec::new();
        for (at, import) in source.imports.iter().enumerate().filter(|_| subject.index.is_some()) {
            let names_it =
                import.name() == word || import.path.contains(word) && !import.may_run_on;
            if names_it && !import.is_wildcard && import.local != subject.name {
                let origin = project.origin(file, source, at, 0);
                if origin.name == subject.name
                    && (origin.files.is_empty() && !origin.is_library
                        || origin.files.contains(&subject.file))
                {
                    aliases.push(import.local.as_str());
                }
            }
        }
        aliases
    }

    fn of_alias(&self, start: usize) -> Option<f32> {
        let mention = self.source.mention(start);
        let origin = self.project.imported(self.file, self.source, &mention)?;
        let is_it = origin.name == self.subject.name && self.source.variable(&mention).is_none();
        (is_it && (origin.files.is_empty() || origin.files.contains(&self.subject.file)))
            .then_some(0.9)
    }

    /// `None` where the name is being defined, or is the file's own.
    fn of_name(&self, word: &str, start: usize, is_weighed: bool) -> Option<f32> {
        let Self { project, subject, file, source, reach } = *self;
        let by_rarity = BY_RARITY[weigh::rarity(word)];
        if let Some((index, definition)) = source.defined_at(word, start) {
            let parent = source.definitions.parent(definition);
            // A declaration, an override, a member of an object and a key all change with the name.
            let is_tied = definition.kind == Kind::Prototype
                || source.owner_extends(definition, &subject.home)
                || definition.kind != Kind::Type && !source.reader.is_code()
                || definition.kind == Kind::Field && !source.is_parsed
                || weigh::is_distinctive(word) && parent.is_some_and(|it| it.kind != Kind::Type);
            let is_itself = file == subject.file && Some(index) == subject.index;
            let is_wanted = reach == Reach::Exhaustive || subject.index.is_none();
            return (is_tied && is_wanted && !is_itself).then_some(by_rarity);
        }
        if source.context(start) == Context::String || source.word(start).len() < word.len() {
            let is_whole_string = [start.wrapping_sub(2), start + word.len() + 1]
                .iter()
                .all(|&at| source.byte(at) != STRING);
            return Some(if is_whole_string { by_rarity.max(2.0 * FLOOR) } else { by_rarity });
        }
        let mention = source.mention(start);
        if source.variable(&mention).is_some() {
            let fixtures = project.meanings(file, source, mention, 0).into_iter();
            return Some(
                fixtures.filter(|it| Some(it.id) == self.id()).map(|it| it.probability).sum(),
            );
        }
        if !is_weighed {
            return Some(by_rarity);
        }
        // The type of a qualifier may take opening more files, which a far file is not worth.
        let evidence =
            project.evidence(file, source, mention, if source.is_parsed { 0 } else { MAX_DEPTH });
        Some(if self.is_of_library(&evidence) { 0.0 } else { self.weighed(&evidence, by_rarity) })
    }

    fn id(&self) -> Option<DefinitionId> {
        Some(DefinitionId { file: self.subject.file, index: self.subject.index? })
    }

    /// Whether an import shows the name to be a library's, or a type does that the project lacks.
    fn is_of_library(&self, evidence: &Evidence) -> bool {
        let Mention { qualifier: Qualifier::Word(word), name, .. } = evidence.mention else {
            return evidence.is_library;
        };
        let qualifier = self.source.mention(word);
        let is_type = qualifier.qualifier == Qualifier::None
            && qualifier.name.starts_with(char::is_uppercase)
            && qualifier.name.contains(char::is_lowercase);
        let is_unknown = self.project.index().defining(qualifier.name).is_empty()
            && !self.source.defines(qualifier.name)
            && self.source.import_of(qualifier.name).is_none()
            && qualifier.name != self.subject.home;
        evidence.is_library
            || is_type && is_unknown && self.source.is_parsed && !weigh::is_distinctive(name)
    }

    fn weighed(&self, evidence: &Evidence, by_rarity: f32) -> f32 {
        let (project, subject) = (self.project, self.subject);
        let rivals = project.rivals(evidence, self.id().map(|id| id.file));
        let arguments = self.source.item_count(evidence.mention.end());
        let (mut own, mut others, mut is_shown_other, mut is_overload) = (0.0, 0.0, false, false);
        for meaning in project.shares(&rivals, arguments) {
            let weight = rivals.weights.iter().find(|it| it.0 == meaning.id).map_or(0.0, |it| it.1);
            match self.kinship(meaning.id) {
                Some(factor) => {
                    own += meaning.probability * factor;
                    is_overload |= weight >= LIKELY && meaning.probability < FLOOR;
                    is_shown_other &= weight < OVERRIDING;
                }
                None => {
                    (others, is_shown_other) =
                        (others + meaning.probability, is_shown_other || weight >= LIKELY)
                }
            }
        }
        if subject.index.is_none() {
            let is_at_home =
                evidence.imports(subject.file) || evidence.owners.contains(&subject.home.as_str());
            let is_bare = evidence.mention.qualifier == Qualifier::None;
            let is_plain_use = is_bare
                && (evidence.mention.is_call || subject.name.starts_with(char::is_uppercase));
            own = match () {
                _ if is_shown_other => 0.0,
                _ if is_at_home => 1.0,
                _ if is_plain_use => BY_RARITY[2] * (1.0 - others),
                _ => by_rarity * (1.0 - others / 2.0),
            };
        } else if others == 0.0 && weigh::is_distinctive(&subject.name) {
            own = own.max(by_rarity / 2.0);
        }
        let has_own_claim =
            rivals.weights.iter().any(|it| it.1 >= OVERRIDING && self.kinship(it.0).is_some());
        if is_shown_other && (!has_own_claim || is_overload) {
            own.min(FLOOR / 2.0)
        } else {
            own.clamp(FLOOR, 1.0)
        }
    }

    /// What a use of the definition at `id` counts for as a use of the subject, if it may be one.
    fn kinship(&self, id: DefinitionId) -> Option<f32> {
        let (other_source, other) = self.project.definition(id)?;
        let owner = other_source.definitions.owner(other);
        let is_in_home = owner.is_none_or(|owner| owner == self.subject.home);
        let is_declaration = other.kind == Kind::Prototype && is_in_home;
        if Some(id) == self.id() || is_declaration {
            return Some(1.0);
        }
        let (source, definition) = self.project.definition(self.id()?)?;
        let is_supertype = owner.is_some_and(|owner| source.owner_extends(definition, owner))
            || source.reader.language?.syntax().has_structural_types
                && other_source.is_abstract(other);
        is_supertype.then_some(THROUGH_SUPERTYPE)
    }

    /// The probability that the word at `start` names a file that has moved.
    fn of_path(&self, start: usize) -> Option<f32> {
        let Self { project, subject, file, source, .. } = *self;
        let imports = source.imports_at(start);
        let targets = imports.map(|at| (&source.imports[at], &project.targets(file, source)[at]));
        let mut naming =
            targets.filter(|(import, _)| import.path.contains(&subject.name)).peekable();
        if naming.peek().is_some() {
            let is_sound = naming.all(|(import, target)| {
                let is_cut =
                    target.takes_member && import.name() == subject.name && import.may_run_on;
                let is_elsewhere =
                    target.files.iter().any(|&it| project.module_name(it) == subject.name);
                target.is_library || !target.is_doubtful && is_elsewhere && !is_cut
            });
            return Some(if is_sound { 0.0 } else { 1.0 });
        }
        let (before, after) = source.text.split_at(start);
        let now = project.files[subject.file].path;
        let has_path = |path: &str| {
            let name = file_name(path);
            after.starts_with(name) && before.ends_with(&path[..path.len() - name.len()])
        };
        let is_in_path = before.ends_with('/') || after.starts_with(file_name(&subject.home));
        let by_rarity = BY_RARITY[weigh::rarity(&subject.name)];
        Some(match () {
            _ if has_path(now) && now.contains('/') => 0.0,
            _ if has_path(&subject.home) => 1.0,
            _ if is_in_path || after[subject.name.len()..].starts_with([';', ':']) => {
                by_rarity.max(0.5)
            }
            _ if source.context(start) == Context::String || !source.reader.is_code() => by_rarity,
            _ => FLOOR,
        })
    }
}
