//! The definitions that a prompt asks about: those that it writes as code, and those whose names say
//! what it says.

use crate::base::parallel;
use crate::code::definitions::Kind;
use crate::code::names::{DefinitionId, Project, Reach, Source};
use crate::code::role::Role;
use crate::rank::chances;
use crate::rank::files::Ranking;
use crate::rank::links::walk::Start;
use crate::rank::links::{self, Detail, Link};
use crate::rank::query::terms::CodeName;
use crate::rank::query::weighted::WeightedQuery;

/// The names of the definitions in this many of the best files are compared with the prompt.
const COMPARED_FILES: usize = 6;
const MAX_ALIKE: usize = 8;
/// The callers of this many of the definitions are looked for.
const MAX_SUBJECTS: usize = 4;
/// The methods of a type with this many get half of its chance, and less if it has more.
const FEW_METHODS: f32 = 8.0;
/// What a method gains, beside the weight 1 of any, for a name that has the prompt's best word, and
/// for being a constructor.
const FOR_WORD_IN_NAME: f32 = 10.0;
const FOR_CONSTRUCTOR: f32 = 3.0;

/// A definition, and how sure it is that the prompt asks about it, from 0 to 1.
#[derive(Clone, Copy)]
pub struct Asked {
    pub id: DefinitionId,
    pub certainty: f32,
}

impl Asked {
    pub fn is_sure(&self) -> bool {
        self.certainty > 0.7
    }
}

pub fn written_as_code(project: &Project, names: &[CodeName]) -> Vec<Asked> {
    // `Cart.total` does not ask about all of `Cart`.
    let is_qualifier =
        |name: &CodeName| names.iter().any(|other| other.owner.as_ref() == Some(&name.name));
    let asked = Vec::from_iter(names.iter().filter(|name| !is_qualifier(name)));
    let found = parallel::map_each(&asked, |CodeName { owner, name }| {
        // In "the `total` of `Cart`", any other name may be the owner.
        let others = Vec::from_iter(
            names.iter().map(|other| other.name.as_str()).filter(|other| other != name),
        );
        let owners = owner.as_deref().map_or(others, |owner| vec![owner]);
        project.definitions_named(&owners, name, owner.is_some())
    });
    let mut asked = Vec::new();
    for meaning in found.into_iter().flatten() {
        if meaning.probability >= links::MIN_PROBABILITY {
            asked.push(Asked { id: meaning.id, certainty: meaning.probability });
        }
    }
    asked.sort_by(|a, b| b.certainty.total_cmp(&a.certainty));
    asked
}

/// The definitions whose names have most of the prompt's words and few others, the best first.
pub fn by_words(project: &Project, weighted: WeightedQuery, ranking: &Ranking) -> Vec<Asked> {
    let best = ranking.matches.iter().filter(|it| it.role == Role::Source).take(COMPARED_FILES);
    let found = parallel::map_each(&Vec::from_iter(best), |found| {
        let (mut asked, file) = (Vec::new(), found.file);
        let Some(source) = project.source(file) else { return asked };
        for (index, definition) in source.definitions.as_slice().iter().enumerate() {
            let matched = weighted.name(&definition.name);
            if matched.words > 0.0
                && !definition.is_local
                && !source.is_in_test(definition.name_line())
                && !source.is_extension(definition)
            {
                let certainty = weighted.coverage(&definition.name, &ranking.is_in_project)
                    * matched.share.sqrt();
                asked.push(Asked { id: DefinitionId { file, index }, certainty });
            }
        }
        asked
    });
    let mut asked = Vec::from_iter(found.into_iter().flatten());
    asked.sort_by(|a, b| b.certainty.total_cmp(&a.certainty));
    asked.truncate(MAX_ALIKE);
    asked
}

/// The definitions themselves, and the places to follow names from. All together have this `chance`.
pub fn links(
    project: &Project,
    weighted: WeightedQuery,
    asked: &[Asked],
    chance: f32,
) -> (Vec<Link>, Vec<Start>) {
    let total = asked.iter().map(|it| it.certainty).sum::<f32>().max(1.0);
    let (mut links, mut starts) = (Vec::new(), Vec::new());
    for &Asked { id, certainty } in asked {
        let Some((source, definition)) = project.definition(id) else { continue };
        let mass = chance * certainty / total;
        links.extend(Link::to_definition(project, id, Detail::LONG_BODY, mass));
        if definition.kind == Kind::Type {
            for (index, share) in methods(source, id.index, weighted) {
                let method = DefinitionId { index, ..id };
                links.extend(Link::to_definition(project, method, Detail::BODY, mass * share));
            }
        } else {
            starts.push(Start { file: id.file, lines: definition.lines, focus: None, mass });
        }
    }
    (links, starts)
}

/// The methods of a type that is asked about, each with its share of the type's chance: more for a
/// constructor, and for a name that has words of the prompt.
fn methods(source: &Source, index: usize, weighted: WeightedQuery) -> Vec<(usize, f32)> {
    let (all, mut methods) = (source.definitions.as_slice(), Vec::new());
    for (at, method) in all.iter().enumerate().filter(|(_, it)| it.is_function() && !it.is_local) {
        if source.definitions.owner(method) == Some(&all[index].name) {
            let words = weighted.name(&method.name).words / weighted.top_weight();
            let for_kind = if source.is_constructor(method) { FOR_CONSTRUCTOR } else { 0.0 };
            methods.push((at, 1.0 + FOR_WORD_IN_NAME * words + for_kind));
        }
    }
    let total: f32 = methods.iter().map(|(_, weight)| weight).sum();
    let dilution = 1.0 + methods.len() as f32 / FEW_METHODS;
    for (_, weight) in &mut methods {
        *weight = *weight / total / dilution;
    }
    methods
}

/// The callers and the tests of the definitions that are most surely asked about.
pub fn users(project: &Project, asked: &[Asked], chance: f32, reach: Reach) -> Vec<Link> {
    let total = asked.iter().map(|it| it.certainty).sum::<f32>().max(1.0);
    let mut subjects = Vec::new();
    for &Asked { id, certainty } in asked.iter().take(MAX_SUBJECTS) {
        if let (Some((_, definition)), Some(subject)) =
            (project.definition(id), project.subject(id))
        {
            let share = if definition.kind == Kind::Type { chances::FOR_TYPE } else { 1.0 };
            subjects.push((subject, chance * share * certainty / total));
        }
    }
    links::callers(project, &subjects, reach)
}

/// The lines that hold each of `names` for which no definition is `asked` about.
pub fn users_of_undefined(
    project: &Project,
    names: &[CodeName],
    asked: &[Asked],
    chance: f32,
) -> Vec<Link> {
    let is_defined = |name: &str| {
        asked.iter().any(|it| project.definition(it.id).is_some_and(|it| it.1.name == name))
    };
    let is_qualifier = |name: &String| names.iter().any(|other| other.owner.as_ref() == Some(name));
    let undefined = names.iter().filter(|it| !is_defined(&it.name) && !is_qualifier(&it.name));
    let subjects = undefined.filter_map(|it| project.subject_named(&it.name)).take(MAX_SUBJECTS);
    let subjects = Vec::from_iter(subjects.map(|it| (it, chance / names.len() as f32)));
    links::callers(project, &subjects, Reach::Everywhere)
}
