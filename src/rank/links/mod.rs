//! A link is some lines that a name leads to: the definition of what the code at hand uses, or the
//! lines that use what it defines. `code::names` says which definition a name means, and this module
//! says how likely each is to be needed, on the same scale as the passages that match words.

pub mod failure;
pub mod walk;

use std::collections::BTreeMap;

use self::walk::{Start, Walk};
use crate::base::lines::{Lines, Runs};
use crate::base::parallel;
use crate::code::definitions::{Definition, Definitions, Kind};
use crate::code::names::{Caller, DefinitionId, FLOOR, Project, Reach, Source, Subject, Texts};
use crate::code::role::{File, Role};
use crate::rank::chances;
use crate::rank::passages::excerpt::Reason;
use crate::rank::passages::scored::ScoredFile;
use crate::rank::passages::segmentation::cost_of_lines;
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::weights;

/// A name that is less likely than this to mean a definition does not lead there.
pub const MIN_PROBABILITY: f32 = FLOOR;
/// A use that is at least this likely is shown whenever every use is wanted.
const SURE_PROBABILITY: f32 = 0.5;
/// This is taken off the probability of a use, since most lines at the floor mean something else.
const DOUBT: f32 = 0.95 * FLOOR;
/// No budget shows more uses of one name.
const MAX_CALLERS: usize = 2000;
/// Names are followed from this many of the likeliest passages.
pub const MAX_STARTS: usize = 16;
/// How many lines of a long doc comment come with a definition.
const DOC_LINES: u64 = 4;
/// How many lines on each side of a use make the call readable, and how long a statement may be.
const LINES_AROUND: u64 = 2;
const MAX_STATEMENT_LINES: u64 = 8;
/// A test of at most this many lines comes whole, since its assertions are its point.
const MAX_TEST_LINES: u64 = 16;

#[derive(Clone, Debug)]
pub struct Link {
    pub file: usize,
    pub lines: Runs,
    /// The chance that the lines are needed, and the same for each character.
    pub chance: f32,
    pub worth: f32,
    pub reason: Reason,
}

/// How much of a definition is wanted.
#[derive(Clone, Copy)]
pub struct Detail {
    /// A function of at most this many lines comes whole, and a longer one with half as many.
    pub function_lines: u64,
}

impl Detail {
    /// Enough to know how to call it.
    pub const CONTRACT: Self = Self { function_lines: 24 };
    /// Enough to know what a helper does.
    pub const SHORT_BODY: Self = Self { function_lines: 50 };
    /// Enough to know what most functions do.
    pub const BODY: Self = Self { function_lines: 120 };
    /// For the very function that the prompt asks about.
    pub const LONG_BODY: Self = Self { function_lines: 300 };
}

impl Link {
    fn new(file: usize, source: &Source, lines: Runs, chance: f32, reason: Reason) -> Self {
        let cost = lines.iter().map(|run| cost_of_lines(&source.lines, run)).sum();
        Self { file, lines, chance, worth: weights::worth(chance, cost), reason }
    }

    pub fn to_definition(
        project: &Project,
        id: DefinitionId,
        detail: Detail,
        chance: f32,
    ) -> Option<Self> {
        let (source, definition) = project.definition(id)?;
        let lines =
            source.definitions.openings(definition).chain(head(definition, detail)).collect();
        Some(Self::new(id.file, source, lines, chance, Reason::Definition(definition.name.clone())))
    }

    pub fn to_lines(
        project: &Project,
        file: usize,
        lines: Lines,
        chance: f32,
        reason: Reason,
    ) -> Option<Self> {
        Some(Self::new(file, project.source(file)?, lines.into(), chance, reason))
    }

    /// Raises the chance by that of the same lines on other evidence.
    pub fn add_chance(&mut self, chance: f32) {
        self.worth *= (self.chance + chance) / self.chance.max(f32::MIN_POSITIVE);
        self.chance += chance;
    }
}

/// The start of a definition's doc comment, and as much of its code as `detail` asks for.
fn head(definition: &Definition, detail: Detail) -> [Lines; 2] {
    let (all, signature) = (definition.lines, definition.signature());
    let (most, shown) = match definition.kind {
        Kind::Type => (20, 1),
        Kind::Value | Kind::Field => (20, 10),
        _ => (detail.function_lines, detail.function_lines / 2),
    };
    let is_short = all.last < signature.first + most;
    let last = if is_short {
        all.last
    } else {
        (signature.first + shown - 1).max(signature.last).max(definition.name_line()).min(all.last)
    };
    let has_short_doc = signature.first - all.first <= 2 * DOC_LINES;
    let doc_end = if has_short_doc { signature.first } else { all.first + DOC_LINES - 1 };
    [Lines { first: all.first, last: doc_end }, Lines { first: signature.first, last }]
}

/// The chance of the item at `place` in a list of like things, of which the first few matter most.
fn diminishing(place: usize, few: f32) -> f32 {
    (1.0 + place as f32 / few).powi(-2)
}

/// The definitions that some lines of some files use. The likeliest has `chance`, and `few` is about
/// how many are nearly as likely.
pub fn definitions_used(
    project: &Project,
    lines: &[(usize, Lines)],
    detail: Detail,
    chance: f32,
    few: f32,
) -> Vec<Link> {
    let mut likeliest = BTreeMap::<DefinitionId, f32>::new();
    for uses in
        parallel::map_each(lines, |&(file, lines)| walk::targets(project, file, lines, false))
    {
        for target in uses.into_iter().filter(|it| it.probability >= MIN_PROBABILITY) {
            let known = likeliest.entry(target.id).or_default();
            *known = known.max(target.probability);
        }
    }
    let mut likeliest = Vec::from_iter(likeliest);
    likeliest.sort_by(|a, b| b.1.total_cmp(&a.1));
    let links = likeliest.into_iter().enumerate().filter_map(|(place, (id, probability))| {
        Link::to_definition(project, id, detail, chance * probability * diminishing(place, few))
    });
    links.collect()
}

/// The lines that use each subject, whose likeliest caller has the chance that comes with it.
pub fn callers(project: &Project, subjects: &[(Subject, f32)], reach: Reach) -> Vec<Link> {
    let names = Vec::from_iter(subjects.iter().map(|(subject, _)| subject.clone()));
    let mut links = Vec::new();
    for ((subject, chance), mut callers) in subjects.iter().zip(project.callers(&names, reach)) {
        callers.retain(|caller| caller.probability >= MIN_PROBABILITY);
        // Among uses that are about as certain, the nearer stay first.
        callers.sort_by_key(|it| (it.probability < SURE_PROBABILITY, it.probability < 2.0 * FLOOR));
        callers.truncate(MAX_CALLERS);
        let (mut in_source, mut in_tests) = (0, 0);
        for Caller { file, line, probability } in callers {
            let Some(source) = project.source(file) else { continue };
            let is_test = source.is_in_test(line);
            let name = subject.name.clone();
            let (place, few, share, reason) = if is_test {
                (&mut in_tests, chances::FEW_TESTS, chances::FOR_TEST, Reason::Test(name))
            } else {
                (&mut in_source, chances::FEW_CALLERS, 1.0, Reason::Caller(name))
            };
            let is_wanted = reach == Reach::Exhaustive && probability >= SURE_PROBABILITY;
            let for_place = if is_wanted { 1.0 } else { diminishing(*place, few) };
            let chance = chance * (probability - DOUBT) / (1.0 - DOUBT) * for_place * share;
            links.push(Link::new(file, source, around_use(source, line, is_test), chance, reason));
            *place += 1;
        }
    }
    links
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

/// The definitions among the likeliest passages, as places to follow names from.
pub fn likeliest_definitions<T>(scored: &[ScoredFile<T>]) -> Vec<Start> {
    let mut starts = Vec::new();
    for file in scored.iter().filter(|it| it.found.role == Role::Source) {
        for (passage, &mass) in file.scores.segments.passages.iter().zip(&file.chances) {
            if passage.part.is_some() {
                starts.push(Start {
                    file: file.found.file,
                    lines: passage.lines,
                    focus: None,
                    mass,
                });
            }
        }
    }
    starts.sort_by(|a, b| b.mass.total_cmp(&a.mass));
    starts.truncate(MAX_STARTS);
    starts
}

/// What `starts` use, and the callers of the first `with_callers` of them.
pub fn neighbours(
    project: &Project,
    weighted: WeightedQuery,
    starts: &[Start],
    with_callers: usize,
) -> Vec<Link> {
    let damping = chances::FOR_CALLEES_OF_MATCH;
    let walk = Walk { project, weighted, hops: 1, damping, is_speculative: false };
    let mut links = Vec::new();
    for (id, mass) in walk.from(starts) {
        links.extend(Link::to_definition(project, id, Detail::BODY, mass));
    }
    let mut subjects: Vec<(Subject, f32)> = Vec::new();
    for start in starts.iter().take(with_callers) {
        let Some(source) = project.source(start.file) else { continue };
        let middle = start.focus.unwrap_or(start.lines.first.midpoint(start.lines.last));
        let holder = source
            .holder(middle)
            .filter(|&index| source.definitions.as_slice()[index].is_function());
        if let Some(subject) =
            holder.and_then(|index| project.subject(DefinitionId { file: start.file, index }))
            && subjects.iter().all(|(other, _)| *other != subject)
        {
            subjects.push((subject, start.mass * chances::FOR_CALLER_OF_MATCH));
        }
    }
    let users = callers(project, &subjects, Reach::Near).into_iter();
    links.extend(users.filter(|link| !matches!(link.reason, Reason::Test(_))));
    links
}

/// The scored files, which are all that `--fit` follows names through. Their segmentations stand in
/// for parsing, which would double the time of a run on a large folder.
struct ScoredTexts<'a, T>(&'a [ScoredFile<T>]);

impl<T: AsRef<str> + Sync> Texts for ScoredTexts<'_, T> {
    fn read(&self, file: usize) -> Option<String> {
        Some(self.0[file].text.as_ref().to_owned())
    }

    fn skim(&self, file: usize) -> Option<Vec<u8>> {
        Some(self.0[file].text.as_ref().into())
    }

    fn definitions(&self, file: usize) -> Option<Definitions> {
        Some(self.0[file].scores.segments.definitions(self.0[file].text.as_ref()))
    }
}

/// Shares some of the chance of the likeliest functions with what they call and what calls them.
pub fn favour_neighbours<T: AsRef<str> + Sync>(
    weighted: WeightedQuery,
    scored: &mut [ScoredFile<T>],
    files: &[File],
) {
    let mut starts = likeliest_definitions(scored);
    for start in &mut starts {
        start.file = scored.iter().position(|it| it.found.file == start.file).unwrap_or_default();
    }
    let (files, texts) =
        (Vec::from_iter(scored.iter().map(|it| files[it.found.file])), ScoredTexts(scored));
    let mut project = Project::new(&files, &texts);
    project.narrow_to(&Vec::from_iter(starts.iter().map(|start| start.file)));
    for link in neighbours(&project, weighted, &starts, starts.len()) {
        let ScoredFile { scores, chances, .. } = &mut scored[link.file];
        let Some(last) = link.lines.iter().last() else { continue };
        let passages = scores.segments.passages_on(last);
        for chance in &mut chances[passages.clone()] {
            *chance += link.chance / passages.len() as f32;
        }
    }
}
