//! How likely a line that holds a subject's name is to use it. Each line outside comments is a use until
//! it is shown to mean something else: a variable, another definition or a library's.

use super::Project;
use super::callers::{Caller, Reach};
use super::evidence::{Evidence, LIKELY, OVERRIDING};
use super::item::Item;
use super::mention::Mention;
use super::source::Source;
use super::subjects::{Subject, SubjectKind};
use super::types::MAX_DEPTH;
use crate::base::file_name::{file_name, module_path};
use crate::base::words::rarity;
use crate::code::definitions::{Context, Kind};
use crate::code::file_type::FileType;

/// The least probability of a line that nothing rules out.
pub const FLOOR: f32 = 0.15;
/// The probability of a name with no other evidence, such as one in a string, by its rarity.
const BY_RARITY: [f32; 3] = [FLOOR, 0.6, 0.8];
/// What a call of an abstract method counts for as a call of one that implements it.
const THROUGH_SUPERTYPE: f32 = 0.6;
/// The factor on a mention in prose or in data.
const OUTSIDE_CODE: f32 = 0.4;
/// How many mentions of one name in one file are wanted, unless the search is exhaustive.
const MAX_MENTIONS: usize = 100;

/// The search of one file for one word that may stand for a subject.
#[derive(Clone, Copy)]
pub struct Search<'s> {
    pub project: &'s Project<'s>,
    pub subject: &'s Subject,
    pub source: &'s Source,
    pub word: &'s str,
    pub reach: Reach,
}

impl<'s> Search<'s> {
    /// The lines that hold the word. The evidence is `weighed` for this many mentions.
    pub fn callers(self, weighed: usize) -> Vec<Caller> {
        let Self { subject, source, word, reach, .. } = self;
        let file_type = source.reader.file_type;
        let is_data =
            matches!(file_type, FileType::Table | FileType::Log | FileType::Data | FileType::Diff);
        let factor = if is_data || file_type.is_prose() { OUTSIDE_CODE } else { 1.0 };
        let most = if reach == Reach::Exhaustive { usize::MAX } else { MAX_MENTIONS };
        let mut callers = Vec::<Caller>::new();
        for (count, start) in source.find(word, 0..source.text.len()).take(most).enumerate() {
            let probability = match subject.kind {
                SubjectKind::File => Some(self.of_path(start)),
                SubjectKind::Asked | SubjectKind::Rare => Some(BY_RARITY[rarity(word).max(1)]),
                _ => self.of_name(start, count < weighed.min(MAX_MENTIONS)),
            };
            let Some(mut probability) = probability else { continue };
            probability = probability.min((probability * factor).max(FLOOR));
            let line = source.lines.line_at(start);
            let earlier = callers.pop_if(|it| it.line == line).map_or(0.0, |it| it.probability);
            callers.push(Caller { file: source.file, line, probability: probability.max(earlier) });
        }
        callers
    }

    /// The other names that this file's imports give to the subject.
    pub fn aliases(self) -> Vec<String> {
        let Self { project, subject, source, word, .. } = self;
        let all = source.names.imports.iter().enumerate().filter(|_| subject.index.is_some());
        let others = all.filter(|(_, it)| !it.is_wildcard && it.local != subject.name);
        let naming =
            others.filter(|(_, it)| it.name() == word || !it.may_run_on && it.path.contains(word));
        let of_subject =
            naming.filter(|&(at, _)| project.origin(source, at, 0).name == subject.name);
        of_subject.map(|(_, it)| it.local.clone()).collect()
    }

    /// `None` where the word is being defined, or is neither the subject's name nor an alias of it.
    fn of_name(self, start: usize, is_weighed: bool) -> Option<f32> {
        let Self { project, subject, source, word, reach } = self;
        let (mention, by_rarity) = (Mention::at(source, start), BY_RARITY[rarity(word)]);
        let wants_all = reach == Reach::Exhaustive || subject.index.is_none();
        let is_alias = || project.imported(mention).is_some_and(|it| it.name == subject.name);
        if word != subject.name && !word.contains('-') && !is_alias()
            || !wants_all && !source.imports_at(start).is_empty()
        {
            return None;
        } else if let Some(item) = source.defined_at(word, start) {
            return self.changes_with_subject(item).then_some(by_rarity);
        } else if mention.variable().is_some() {
            let fixture =
                project.meanings(mention, 0).into_iter().find(|it| Some(it.id) == subject.id());
            return Some(fixture.map_or(0.0, |it| it.probability));
        } else if !is_weighed || mention.name.len() < word.len() {
            // A string that is nothing but the name is more likely a key than a sentence.
            let outside = [start.wrapping_sub(2), start + word.len() + 1];
            let is_key = outside.iter().all(|&at| source.context(at) != Context::String);
            return Some(if is_key { by_rarity.max(2.0 * FLOOR) } else { by_rarity });
        }
        // The type of a qualifier may take opening more files, which a far file is not worth.
        let depth = if source.is_parsed() { 0 } else { MAX_DEPTH };
        Some(self.weigh(&Evidence::new(project, mention, depth), by_rarity))
    }

    /// Whether another definition of the name is a declaration, an override, an object's member or a key.
    fn changes_with_subject(self, item: Item) -> bool {
        let is_in_object =
            item.parent().is_some_and(|it| it.kind != Kind::Type) && rarity(self.word) > 0;
        let is_key = item.is_guess() || !self.source.reader.file_type.is_code();
        let is_tied = item.kind == Kind::Prototype || item.owner_extends(&self.subject.home);
        Some(item.id()) != self.subject.id() && (is_tied || is_key || is_in_object)
    }

    fn weigh(self, evidence: &Evidence, by_rarity: f32) -> f32 {
        let (subject, mention) = (self.subject, evidence.mention);
        let rivals = self.project.rivals(evidence, subject.id().map(|id| id.file));
        // For the subject and for all other definitions: the probability, and the greatest weight.
        let mut totals = [(0.0, 0.0_f32); 2];
        let meanings = rivals.meanings(mention.arguments());
        for (&(item, weight), meaning) in rivals.weights.iter().zip(meanings) {
            let kinship = self.kinship(item);
            let total = &mut totals[usize::from(kinship.is_none())];
            *total = (total.0 + meaning.probability * kinship.unwrap_or(1.0), total.1.max(weight));
        }
        let [(own, own_weight), (others, other_weight)] = totals;
        // An overload has a great weight too, but the arguments leave it little of the probability.
        let has_claim = own_weight >= OVERRIDING && (own >= FLOOR || own_weight < LIKELY);
        let is_library = evidence.is_library || self.is_of_unknown_type(mention);
        if is_library || other_weight >= LIKELY && !has_claim {
            return own.min(FLOOR / 2.0);
        }
        let is_at_home =
            evidence.imports(subject.file) || evidence.owners.contains(&subject.home.as_str());
        let is_plain =
            mention.is_bare() && (mention.is_call || subject.name.starts_with(char::is_uppercase));
        let probability = match subject.index {
            Some(_) => own.max(by_rarity / 2.0 - others),
            None if is_at_home => 1.0,
            None if is_plain => BY_RARITY[2] * (1.0 - others),
            None => by_rarity * (1.0 - others / 2.0),
        };
        probability.clamp(FLOOR, 1.0)
    }

    /// Whether it is a plain member of a type that nothing defines or imports, as in `String::new`.
    fn is_of_unknown_type(self, mention: Mention) -> bool {
        let receiver = mention.receiver().filter(|it| it.is_bare() && rarity(mention.name) == 0);
        receiver.is_some_and(|Mention { name, source, .. }| {
            let is_type = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
            let is_known = name == self.subject.home
                || source.defines(name)
                || source.import_of(name).is_some();
            is_type && !is_known && self.project.index().defining(name).is_empty()
        })
    }

    /// What a use of `other` counts for as a use of the subject, if it may be one.
    fn kinship(self, other: Item) -> Option<f32> {
        let is_at_home = other.owner().is_none_or(|it| it == self.subject.home);
        let is_declaration = other.kind == Kind::Prototype && is_at_home;
        let is_assignment = other.assigned_in().is_some()
            && (is_at_home || other.owner_extends(&self.subject.home));
        if Some(other.id()) == self.subject.id() || is_declaration || is_assignment {
            return Some(1.0);
        }
        let own = self.project.item(self.subject.id()?)?;
        let is_interface =
            own.source.reader.syntax.has_structural_types && other.source.is_abstract(&other);
        (is_interface || own.owner_extends(other.owner()?)).then_some(THROUGH_SUPERTYPE)
    }

    /// The probability that the word at `start` names a file by the subject's path.
    fn of_path(self, start: usize) -> f32 {
        let Self { project, subject, source, word, .. } = self;
        let now = project.path(subject.file);
        let has_word = |at: &usize| source.names.imports[*at].path.contains(word);
        if let Some(at) = source.imports_at(start).find(has_word) {
            let target = &project.targets(source).0[at];
            // `cart.test.ts` does not stand in for a `cart.ts` that is gone.
            let is_other = |&file: &usize| {
                let path = project.path(file);
                file_name(module_path(path)) == word && path != subject.home
            };
            let is_there = target.files.iter().any(is_other);
            return if target.is_library || is_there && !target.is_doubtful { 0.0 } else { 1.0 };
        }
        let (before, after) = source.text.split_at(start);
        let is_written = |path: &str| {
            after.starts_with(file_name(path))
                && before.ends_with(path.trim_end_matches(file_name(path)))
        };
        let is_text = source.context(start) == Context::String || !source.reader.has_grammar;
        let is_in_path = before.ends_with('/') || after.starts_with(file_name(&subject.home));
        let next = &after[word.len()..];
        // In code, a module is named before `::` or where it is declared.
        let is_module = !is_text && (next.starts_with("::") || before.ends_with("mod "));
        // Within a sentence, a plain word is only that.
        let is_set_off = rarity(word) > 0 || next.starts_with(['"', '\'', '`', '.']);
        let is_qualifier = || {
            let mention = Mention::at(source, start);
            next.starts_with('.') && mention.is_bare() && mention.variable().is_none()
        };
        match [now, &subject.home].map(is_written) {
            [true, _] if now.contains('/') && now != subject.home => 0.0,
            [_, true] => 1.0,
            _ if is_in_path || is_module => BY_RARITY[rarity(word).max(1)],
            _ if is_text && is_set_off => BY_RARITY[rarity(word)],
            // Otherwise it takes a type or a qualifier to mean a file.
            _ if word.starts_with(char::is_uppercase) || is_qualifier() => FLOOR,
            _ => 0.0,
        }
    }
}
