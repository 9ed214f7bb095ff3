//! A walk follows names from some lines to their definitions, and from those on. Each definition
//! shares its mass among what it uses, so that the mass is about the chance of getting there.

use std::collections::BTreeMap;

use crate::base::lines::Lines;
use crate::base::parallel;
use crate::code::definitions::Kind;
use crate::code::names::{DefinitionId, FLOOR, Project};
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::seeds::Seed;

const MIN_SPECULATIVE_PROBABILITY: f32 = 0.02;
/// Each of `n` targets gets `1 / n.powf(SPREAD)` of the mass. It is below 1, since several may run.
const SPREAD: f32 = 0.85;
/// The share of its mass that a definition passes on.
const DAMPING: f32 = 0.8;
/// How many definitions are walked on from in each hop.
const BEAM: usize = 32;
/// No further hop is begun once this much source has been parsed.
const MAX_OPENED_BYTES: usize = 3 << 20;
/// Of a longer definition, only this many lines are followed.
const MAX_FOLLOWED_LINES: u64 = 400;
/// The share of a call of a type that reaches its constructor.
const FOR_CONSTRUCTOR: f32 = 0.8;

/// A definition that some line may use.
#[derive(Clone, Copy)]
pub struct Target {
    pub id: DefinitionId,
    pub probability: f32,
    line: u64,
}

#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub project: &'a Project<'a>,
    pub weighted: WeightedQuery<'a>,
    pub hops: usize,
    /// Whether to follow doubtful names and overriding methods too, for other evidence to weigh.
    pub is_speculative: bool,
}

/// What `lines` use. A call of a type runs its constructor, and one of an abstract method runs an
/// implementation.
pub fn targets(project: &Project, file: usize, lines: Lines, is_speculative: bool) -> Vec<Target> {
    let least = if is_speculative { MIN_SPECULATIVE_PROBABILITY } else { FLOOR };
    let mut targets = Vec::new();
    for used in project.uses(file, lines) {
        for meaning in used.meanings.into_iter().filter(|it| it.probability >= least) {
            let Some((source, definition)) = project.definition(meaning.id) else { continue };
            if meaning.id.file == file && lines.contains(definition.name_line()) {
                continue;
            }
            let mut reached = vec![(meaning.id, 1.0)];
            let may_be_overridden = definition.is_function() && meaning.probability > FLOOR;
            if definition.kind == Kind::Type && used.is_call {
                for index in source.constructors(meaning.id.index) {
                    if source.definitions.as_slice()[index].name != definition.name {
                        reached.push((DefinitionId { index, ..meaning.id }, FOR_CONSTRUCTOR));
                    }
                }
            } else if source.is_abstract(definition) || is_speculative && may_be_overridden {
                let implementations = project.implementations(meaning.id);
                let share = (implementations.len() as f32).powf(-SPREAD);
                reached.extend(implementations.iter().map(|&id| (id, share)));
            }
            for (id, share) in reached {
                targets.push(Target {
                    id,
                    probability: meaning.probability * share,
                    line: used.line,
                });
            }
        }
    }
    targets
}

impl Walk<'_> {
    /// The mass that reaches each definition.
    pub fn from(self, seeds: &[Seed]) -> BTreeMap<DefinitionId, f32> {
        let (mut reached, mut frontier) = (BTreeMap::new(), seeds.to_vec());
        // The mass that has not been passed on yet.
        let mut pending = BTreeMap::<DefinitionId, f32>::new();
        for _ in 0..self.hops {
            for (id, mass) in parallel::map_each(&frontier, |seed| self.shares(seed)).concat() {
                *reached.entry(id).or_default() += mass;
                *pending.entry(id).or_default() += mass;
            }
            if self.project.bytes_opened() > MAX_OPENED_BYTES {
                break;
            }
            let mut heaviest = Vec::from_iter(pending.keys().copied());
            heaviest.sort_by(|a, b| pending[b].total_cmp(&pending[a]));
            heaviest.truncate(BEAM);
            frontier = heaviest
                .into_iter()
                .filter_map(|id| self.seed_at(id, pending.remove(&id)?))
                .collect();
        }
        reached
    }

    /// A type's members are reached by their own names, so only its header is walked through.
    fn seed_at(self, id: DefinitionId, mass: f32) -> Option<Seed> {
        let (_, definition) = self.project.definition(id)?;
        let Lines { first, last } =
            if definition.kind == Kind::Type { definition.signature() } else { definition.lines };
        Some(Seed {
            file: id.file,
            lines: Lines { first, last: last.min(first + MAX_FOLLOWED_LINES) },
            focus: None,
            mass,
        })
    }

    fn shares(self, seed: &Seed) -> Vec<(DefinitionId, f32)> {
        let mut weights = BTreeMap::<DefinitionId, f32>::new();
        let is_field = |id| self.project.definition(id).is_some_and(|it| it.1.kind == Kind::Field);
        let targets = targets(self.project, seed.file, seed.lines, self.is_speculative);
        // A field does not run.
        for target in targets.into_iter().filter(|it| !is_field(it.id)) {
            let known = weights.entry(target.id).or_default();
            *known = known.max(self.weight(seed, target));
        }
        let total = weights.values().sum::<f32>().max(1.0).powf(SPREAD);
        weights.into_iter().map(|(id, weight)| (id, seed.mass * DAMPING * weight / total)).collect()
    }

    /// How much of the mass of `seed` a target draws: more for a function, on the line of an error,
    /// and with words of the query in its name or its code.
    fn weight(self, seed: &Seed, target: Target) -> f32 {
        let Some((source, definition)) = self.project.definition(target.id) else { return 0.0 };
        let for_kind = if definition.is_function() { 1.0 } else { 0.3 };
        let for_place = match seed.focus {
            Some(focus) if target.line == focus => 3.0,
            Some(focus) if target.line > focus => 0.5,
            _ => 1.0,
        };
        let top = self.weighted.top_weight();
        let in_name = (self.weighted.name(&definition.name).words / top).min(1.0);
        let code = if definition.is_function() { source.text_of(definition.lines) } else { "" };
        let in_code = self.weighted.sum(self.weighted.name(code).terms) / top;
        // A function of one line mostly hands back a field.
        let for_size =
            if definition.lines.last <= definition.signature().last + 2 { 0.6 } else { 1.0 };
        let for_words = in_name.exp() * (1.0 + 0.5 * in_code.min(4.0));
        target.probability * for_kind * for_place * for_size * for_words
    }
}
