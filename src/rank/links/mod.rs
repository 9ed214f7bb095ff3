//! The third choice: which links to show. A link is a few lines that a name leads to: the definition
//! of what the code at hand uses, or a use of what it defines. `code::names` says what a name means.

pub mod walk;

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Context, Feature, Features};
use super::offer::{Offer, Reason};
use crate::base::lines::{Lines, Runs};
use crate::base::parallel;
use crate::code::definitions::{Definition, Kind};
use crate::code::names::{Caller, DefinitionId, FLOOR, Meaning, Project, Reach, Source, Subject};

/// A use that is at least this likely is shown whenever every use is wanted.
const SURE: f32 = 0.5;
/// No budget shows more uses of one name.
const MAX_OFFERED_USES: usize = 5000;
/// How many definitions the code at hand brings, and how many uses and tests a seed of mass 1 does.
const MAX_DEFINITIONS: usize = 48;
const MAX_USES: f32 = 32.0;
const MAX_TESTS: f32 = 3.0;
/// A definition of at most this many lines comes whole, and a longer one with its first few.
const SHORT_DEFINITION_LINES: u64 = 28;
const HEAD_LINES: u64 = 12;
/// How many lines of a long doc comment come with a definition.
const DOC_LINES: u64 = 4;
/// How many lines on each side of a use make the call readable, and how long a statement may be.
const LINES_AROUND: u64 = 2;
const MAX_STATEMENT_LINES: u64 = 8;
/// A test of at most this many lines comes whole, since its assertions are its point.
const MAX_TEST_LINES: u64 = 16;

/// The file and the line of every use of each name that a diff removes or the prompt asks the uses of.
pub type Uses = BTreeMap<String, BTreeSet<(usize, u64)>>;

pub struct Links<'a> {
    project: &'a Project<'a>,
    /// The links that the model weighs, and the features of each.
    offers: Vec<Offer>,
    features: Vec<Features>,
    /// The links that are wanted whatever the model says.
    required: Vec<Offer>,
    pub uses: Uses,
    /// A name of which so many uses are linked that the list looks complete, though it is not.
    pub name_with_more_uses: Option<String>,
}

impl<'a> Links<'a> {
    pub fn new(project: &'a Project<'a>) -> Self {
        let (offers, features, required, uses) = Default::default();
        Self { project, offers, features, required, uses, name_with_more_uses: None }
    }

    /// Links the definitions that some lines of some files use.
    pub fn add_definitions_used(&mut self, lines: &[(usize, Lines)]) {
        let mut likeliest = BTreeMap::<DefinitionId, f32>::new();
        let targets = parallel::map_each(lines, |&(file, lines)| {
            walk::targets(self.project, file, lines, false)
        });
        for target in targets.concat().into_iter().filter(|it| it.probability >= FLOOR) {
            let known = likeliest.entry(target.id).or_default();
            *known = known.max(target.probability);
        }
        let mut meanings = Vec::from_iter(
            likeliest.into_iter().map(|(id, probability)| Meaning { id, probability }),
        );
        meanings.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        self.add_definitions(&meanings);
    }

    /// `meanings` has the surest first.
    pub fn add_definitions(&mut self, meanings: &[Meaning]) {
        for (place, &Meaning { id, probability }) in
            meanings.iter().take(MAX_DEFINITIONS).enumerate()
        {
            let Some((source, definition)) = self.project.definition(id) else { continue };
            let lines = source.definitions.openings(definition).chain(head(definition)).collect();
            let offer = Offer::new(
                id.file,
                &source.lines,
                lines,
                Reason::Definition(definition.name.clone()),
            );
            self.add(
                Offer { chance: certainty(probability), ..offer },
                place,
                definition.is_function(),
            );
        }
    }

    /// Links the first uses of each subject: the more of them, the greater the mass that comes with it.
    pub fn add_users(&mut self, mut subjects: Vec<(Subject, f32)>) {
        subjects.retain(|(_, mass)| MAX_USES * mass >= 1.0);
        let names = Vec::from_iter(subjects.iter().map(|(subject, _)| subject.clone()));
        for ((subject, mass), callers) in
            subjects.iter().zip(self.project.callers(&names, Reach::Everywhere))
        {
            let id = subject.index.map(|index| DefinitionId { file: subject.file, index });
            let is_function =
                id.and_then(|id| self.project.definition(id)).is_some_and(|it| it.1.is_function());
            let is_in_test = |it: &Caller| {
                self.project.source(it.file).is_some_and(|file| file.is_in_test(it.line))
            };
            let (tests, sources): (Vec<_>, Vec<_>) =
                surest_first(callers).into_iter().partition(is_in_test);
            let [most_tests, most] =
                [MAX_TESTS, MAX_USES].map(|most| (most * mass).round() as usize);
            let has_more = sources.get(most).is_some_and(|it| it.probability >= SURE);
            if *mass > 0.5 && (has_more || self.project.has_unopened_users(&subject.name)) {
                self.name_with_more_uses.get_or_insert(subject.name.clone());
            }
            for (place, caller) in
                sources.iter().take(most).chain(tests.iter().take(most_tests)).enumerate()
            {
                if let Some(offer) = self.offer_of(subject, caller) {
                    self.add(offer, place, is_function);
                }
            }
        }
    }

    /// Links and counts every use of each subject.
    pub fn add_every_use(&mut self, subjects: &[Subject]) {
        for (subject, callers) in
            subjects.iter().zip(self.project.callers(subjects, Reach::Exhaustive))
        {
            let callers = surest_first(callers);
            let sure = callers.partition_point(|it| it.probability >= SURE);
            for (place, caller) in callers.iter().enumerate().take(MAX_OFFERED_USES) {
                let Some(mut offer) = self.offer_of(subject, caller) else { continue };
                // A test tells less of a name than the source does, and doubtful uses soon tell nothing.
                let is_test = matches!(offer.reason, Reason::Test(_));
                offer.chance /= (1 + usize::from(is_test) + place.saturating_sub(sure)) as f32;
                self.required.push(offer);
            }
            let lines = callers.iter().map(|it| (it.file, it.line));
            self.uses.entry(subject.name.clone()).or_default().extend(lines);
        }
    }

    fn offer_of(&self, subject: &Subject, caller: &Caller) -> Option<Offer> {
        let source = self.project.source(caller.file)?;
        let (is_test, name) = (source.is_in_test(caller.line), subject.name.clone());
        let reason = if is_test { Reason::Test(name) } else { Reason::Caller(name) };
        let offer = Offer::new(
            caller.file,
            &source.lines,
            around_use(source, caller.line, is_test),
            reason,
        );
        Some(Offer { chance: certainty(caller.probability), ..offer })
    }

    /// The chance of `offer` is so far only its certainty.
    fn add(&mut self, offer: Offer, place: usize, is_function: bool) {
        let mut features = Features::default();
        features[Feature::Certainty] = offer.chance.ln();
        features[Feature::Order] = (place as f32).ln_1p();
        features[Feature::Use] = (!matches!(offer.reason, Reason::Definition(_))).into();
        features[Feature::NotFunction] = (!is_function).into();
        self.offers.push(offer);
        self.features.push(features);
    }

    /// Takes the links, each with its chance.
    pub fn take_offers(&mut self) -> Vec<Offer> {
        // Only reviews say which links are needed, so the kind of request scales no weight.
        let context = Context::default();
        let chances = context.chances(&mut self.features);
        #[cfg(feature = "internals")]
        super::fitting::record(
            super::fitting::Among::Links,
            context,
            &self.features,
            &chances,
            |at| {
                let Offer { file, lines, .. } = &self.offers[at];
                let lines = lines.iter().map(|run| (run.first, run.last)).collect();
                super::fitting::Rival {
                    path: self.project.files[*file].path.into(),
                    lines,
                    offer: (0, 0),
                }
            },
        );
        let weighed = self
            .offers
            .drain(..)
            .zip(chances)
            .map(|(offer, share)| Offer { chance: share * offer.chance, ..offer });
        self.required.drain(..).chain(weighed).collect()
    }
}

/// A probability as a factor on a chance. Most lines at the floor mean something else.
fn certainty(probability: f32) -> f32 {
    const DOUBT: f32 = 0.9 * FLOOR;
    (probability - DOUBT) / (1.0 - DOUBT)
}

/// The lines that nothing rules out. Among those that are about as certain, the nearer stay first.
fn surest_first(mut callers: Vec<Caller>) -> Vec<Caller> {
    callers.retain(|it| it.probability >= FLOOR);
    callers.sort_by_key(|it| (it.probability < SURE, it.probability < 2.0 * FLOOR));
    callers
}

/// The start of a definition's doc comment, and enough of its code to know how to use it.
fn head(definition: &Definition) -> [Lines; 2] {
    let (all, signature) = (definition.lines, definition.signature());
    let shown = if definition.kind == Kind::Type { 1 } else { HEAD_LINES };
    let last = if all.last < signature.first + SHORT_DEFINITION_LINES {
        all.last
    } else {
        (signature.first + shown - 1).max(signature.last).max(definition.name_line()).min(all.last)
    };
    let has_short_doc = signature.first - all.first <= 2 * DOC_LINES;
    let doc_end = if has_short_doc { signature.first } else { all.first + DOC_LINES - 1 };
    [Lines { first: all.first, last: doc_end }, Lines { first: signature.first, last }]
}

/// The statement on `line` with a little around it, under the opening lines of what holds it.
fn around_use(source: &Source, line: u64, is_test: bool) -> Runs {
    let holder = source.definitions.holding(line);
    let bounds = holder.map_or(Lines { first: 1, last: source.lines.line_count() }, |it| it.lines);
    let statement_end = source.statement_end(line).min(line + MAX_STATEMENT_LINES);
    let mut lines = Lines {
        first: line.saturating_sub(LINES_AROUND).max(bounds.first),
        last: statement_end.max(line + LINES_AROUND).min(bounds.last),
    };
    if is_test {
        lines = source
            .block_around(line, MAX_TEST_LINES)
            .filter(|block| block.contains(lines.last.min(statement_end)))
            .unwrap_or(lines);
    }
    let openings = holder
        .into_iter()
        .flat_map(|it| source.definitions.openings(it).chain([Lines::one(it.name_line())]));
    openings.chain([lines]).collect()
}
