//! A search finds the likely files and gives each of their passages its chance, from the words of the
//! query and from where names lead.

use std::collections::{BTreeMap, HashMap};

use super::evidence::Evidence;
use super::files::{Match, Ranking};
use super::links::walk::Walk;
use super::model::{Context, Feature, log_mass};
use super::offer::Reason;
use super::passages::scored::ScoredFile;
use super::passages::segmentation::{Segmentation, Structure, longest_passage};
use super::passages::{self, neighbours};
use super::query::Query;
use super::query::weighted::WeightedQuery;
use super::rerank::Reply;
use super::seeds::{self, Seed};
use super::select::Request;
use crate::base::lines::Lines;
use crate::base::parallel;
use crate::code::definitions::Kind;
use crate::code::names::{DefinitionId, Project};
use crate::code::role::Role;

/// How many calls deep a failure is followed, and a trace that a report only quotes.
const FAILURE_HOPS: usize = 5;
const QUOTED_HOPS: usize = 1;
/// Names are resolved in this many of the likeliest passages.
const MAX_SEEDS: usize = 4;
/// How many files a walk adds to those that are scored, for each hop.
const MAX_FILES_OF_HOP: usize = 8;
/// The share of the mass that reaches a file which counts as its chance.
const LINKED_SHARE: f32 = 0.2;

pub struct Search<'a> {
    request: &'a Request<'a>,
    evidence: &'a Evidence,
    pub context: Context,
    pub query: Query,
    pub ranking: Ranking,
    pub scored: Vec<ScoredFile>,
}

impl<'a> Search<'a> {
    /// Ranks the files, and scores the passages of the likeliest by their own text.
    pub fn new(
        request: &'a Request<'a>,
        evidence: &'a Evidence,
        project: &Project,
        reply: &Reply,
    ) -> Self {
        let query = evidence.query(&reply.words);
        let is_searched = evidence.is_worth_a_search || !reply.words.is_empty();
        let searched = if is_searched { request.searched() } else { &[] };
        let context = Context { has_picks: !reply.picks.is_empty(), ..evidence.context };
        let ranking = Ranking::new(&query, context, searched, request.texts);
        let mut search = Self { request, evidence, context, query, ranking, scored: Vec::new() };
        search.scored =
            search.read(&passages::shortlist(&search.ranking.matches, request.passage_room()));
        search.add_picks(project, reply);
        search
    }

    /// Follows names from the `frames` or else from the likeliest passages, and gives every passage
    /// its final chance.
    pub fn follow(&mut self, project: Option<&Project>, frames: &[Seed]) {
        if let Some(project) = project {
            self.add_failure(project, frames);
        }
        neighbours::add_votes(&mut self.scored, self.request.files);
        passages::score(&self.query, self.context, &mut self.scored);
        if let Some(project) = project.filter(|_| frames.is_empty()) {
            let walk = Walk { project, weighted: self.weighted(), hops: 1, is_speculative: false };
            let used = walk.from(&self.likeliest());
            self.add_definitions(project, &used, Feature::Used);
            passages::score(&self.query, self.context, &mut self.scored);
        }
        neighbours::add_features(&mut self.scored);
        let _rivals = passages::score(&self.query, self.context, &mut self.scored);
        #[cfg(feature = "internals")]
        super::fitting::record(
            super::fitting::Among::Passages,
            self.context,
            &_rivals.0,
            &_rivals.1,
            passages::rivals(&self.scored, self.request.files, self.request.passage_room()),
        );
    }

    fn weighted(&self) -> WeightedQuery<'_> {
        WeightedQuery::new(&self.query, self.ranking.weights())
    }

    pub fn read(&self, matches: &[Match]) -> Vec<ScoredFile> {
        let (Request { files, texts, .. }, weighted) = (*self.request, self.weighted());
        let longest = longest_passage(self.request.passage_room());
        let scored = parallel::map_each(matches, |&found| {
            let (path, text) = (files[found.file].path, texts.read(found.file)?);
            let segments = Segmentation::new(Structure::of(path), &text, longest);
            Some(ScoredFile::new(weighted, found, path, text, segments))
        });
        scored.into_iter().flatten().collect()
    }

    /// `file` as the ranking has it, or with no chance if its words match nothing.
    pub fn found(&self, file: usize) -> Match {
        let unmatched =
            || Match { file, role: Role::of_path(&self.request.files[file]), size: 0, chance: 0.0 };
        self.ranking.matches.iter().copied().find(|it| it.file == file).unwrap_or_else(unmatched)
    }

    /// Scores those of `files` that are not scored yet.
    fn add_files(&mut self, files: impl IntoIterator<Item = usize>) {
        let mut new = Vec::from_iter(files);
        new.sort_unstable();
        new.dedup();
        new.retain(|&file| self.scored.iter().all(|it| it.found.file != file));
        let mut scored = self.read(&Vec::from_iter(new.into_iter().map(|file| self.found(file))));
        self.scored.append(&mut scored);
    }

    fn file(&mut self, file: usize) -> Option<&mut ScoredFile> {
        self.scored.iter_mut().find(|it| it.found.file == file)
    }

    fn add_picks(&mut self, project: &Project, reply: &Reply) {
        self.add_files(reply.picks.iter().map(|pick| pick.file));
        for (place, pick) in reply.picks.iter().enumerate() {
            let Some(file) = self.file(pick.file) else { continue };
            let lines = pick.lines_in(file, project);
            file.add_chance(LINKED_SHARE / (1 + place) as f32);
            file.raise(lines, Feature::Picked, 1.0 / (1 + place) as f32, Some(&Reason::Picked));
        }
    }

    /// A walk from the frames says what may have run.
    fn add_failure(&mut self, project: &Project, frames: &[Seed]) {
        if !self.evidence.has_run {
            return;
        }
        let hops = if self.context.is_failure { FAILURE_HOPS } else { QUOTED_HOPS };
        let reached =
            Walk { project, weighted: self.weighted(), hops, is_speculative: true }.from(frames);
        let tested = seeds::tested_files(self.request.files, frames);
        let reached_files = heaviest(&mass_by_file(&reached), hops * MAX_FILES_OF_HOP);
        self.add_files(
            reached_files.chain(frames.iter().map(|it| it.file)).chain(tested.iter().copied()),
        );
        for file in &mut self.scored {
            let index = file.found.file;
            file.set(Feature::Tested, tested.contains(&index).into());
            for frame in frames.iter().filter(|frame| frame.file == index) {
                let reason = Reason::Place { is_changed: false };
                file.add_chance(LINKED_SHARE * frame.mass);
                file.raise(frame.lines, Feature::Frame, 1.0, Some(&reason));
                file.raise(frame.lines, Feature::Reach, log_mass(frame.mass), None);
            }
        }
        self.add_definitions(project, &reached, Feature::Reach);
    }

    /// Gives the passages of each definition a feature, made of its mass. A type has only its first.
    fn add_definitions(
        &mut self,
        project: &Project,
        masses: &BTreeMap<DefinitionId, f32>,
        feature: Feature,
    ) {
        let by_file = mass_by_file(masses);
        self.add_files(heaviest(&by_file, MAX_FILES_OF_HOP));
        for file in &mut self.scored {
            // A helper may have none of the words, so its file has a chance from its links too.
            file.add_chance(LINKED_SHARE * by_file.get(&file.found.file).unwrap_or(&0.0));
        }
        for (&id, &mass) in masses {
            let (Some((_, definition)), Some(file)) = (project.definition(id), self.file(id.file))
            else {
                continue;
            };
            let Lines { first, last } = definition.signature();
            let last = if definition.kind == Kind::Type { last } else { definition.lines.last };
            let reason = Reason::Definition(definition.name.clone());
            file.raise(Lines { first, last }, feature, log_mass(mass), Some(&reason));
        }
    }

    /// The likeliest passages, as places to follow names from.
    fn likeliest(&self) -> Vec<Seed> {
        let seeds = passages::likeliest(&self.scored, MAX_SEEDS).into_iter().map(|(index, at)| {
            let ScoredFile { found, segments, chances, .. } = &self.scored[index];
            Seed {
                file: found.file,
                lines: segments.passages[at].lines,
                focus: None,
                mass: chances[at],
            }
        });
        seeds.collect()
    }
}

fn mass_by_file(masses: &BTreeMap<DefinitionId, f32>) -> HashMap<usize, f32> {
    let mut by_file = HashMap::new();
    masses.iter().for_each(|(id, mass)| *by_file.entry(id.file).or_default() += mass);
    by_file
}

fn heaviest(by_file: &HashMap<usize, f32>, count: usize) -> impl Iterator<Item = usize> + use<> {
    let mut files = Vec::from_iter(by_file.keys().copied());
    files.sort_by(|a, b| by_file[b].total_cmp(&by_file[a]).then(a.cmp(b)));
    files.into_iter().take(count)
}
