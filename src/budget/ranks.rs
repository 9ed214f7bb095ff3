//! Ranking the swept candidates: what the question is, and how the ranker reads their texts.

use std::sync::OnceLock;

use super::{Plan, Planner};
use crate::access::filter::Quote;
use crate::base::label::Label;
use crate::base::limits;
use crate::code::names::Texts;
use crate::load::Document;
use crate::model::candidate::{Candidate, Origin, Tier};
use crate::model::outcome::Outcome;
use crate::model::problem::Problem;
use crate::model::reference;
use crate::rank::{self, Excerpt, File, Query, Ranking, Reason};

/// Where a swept file stands among the others, and why.
#[derive(Clone, Debug)]
pub struct Rank {
    /// Counted from 1.
    pub place: u32,
    /// The words of the prompt that added most to the file's score.
    pub matched: Box<[Label]>,
    /// Whether the output at least has the file's name.
    pub is_named: bool,
    /// Under `--auto`, the best reasons for showing the file. Otherwise empty.
    pub because: Vec<Reason>,
}

/// What the prompt asks, and with `counts_piped` what the piped material says too.
pub fn query(planner: Planner<'_>, counts_piped: bool) -> Query {
    let first =
        planner.candidates.iter().take_while(|it| counts_piped && it.info.kind.is_tool_output());
    let piped = Vec::from_iter(first.filter_map(|it| planner.loader.load(it).ok()));
    Query::new(&question(planner), &tool_output(&piped))
}

/// The piped material among `documents` and then the diff of `--diff`, as if both had been piped.
pub fn tool_output(documents: &[Document]) -> String {
    let outputs = documents.iter().filter(|document| document.kind.is_tool_output());
    Vec::from_iter(outputs.map(|output| Quote::stub_notes(output.text()))).join("\n")
}

/// The prompt less its references, which say where to look and not what for. A definition's name
/// stays, and so does a mention such as `@Override`.
pub fn question(Planner { prompt, candidates, references, .. }: Planner<'_>) -> String {
    let mentions = candidates.iter().filter(|it| matches!(it.origin, Err(Problem::Mention)));
    let mentions = Vec::from_iter(
        mentions.filter_map(|it| Some(it.info.reference?.get(references).span.start)),
    );
    let others = references.iter().filter(|it| mentions.binary_search(&it.span.start).is_err());
    reference::replaced(&Quote::stub_notes(prompt), others, |target| {
        target.split_once('#').map_or("", |(_, name)| name)
    })
}

/// Some swept candidates, and their ranking.
pub struct Ranked<'a> {
    reader: CandidateTexts<'a>,
    query: &'a Query,
    files: Vec<File<'a>>,
    ranking: Ranking,
}

/// Reads candidates for the ranker, which knows each by its place among `indices`.
pub struct CandidateTexts<'a> {
    planner: Planner<'a>,
    /// The candidate that each of the ranker's files is.
    pub indices: Vec<usize>,
    /// What reading has shown to be wrong with each file.
    problems: Vec<OnceLock<Problem>>,
}

impl<'a> Ranked<'a> {
    pub fn new(planner: Planner<'a>, query: &'a Query, indices: Vec<usize>) -> Self {
        let infos = indices.iter().map(|&index| &planner.candidates[index].info);
        let files =
            Vec::from_iter(infos.map(|info| File { path: info.label.as_str(), marked: info.mark }));
        let reader = CandidateTexts::new(planner, indices);
        let ranking =
            rank::rank(query, &files, |file| reader.skim(file), |file| reader.document(file));
        Self { reader, query, files, ranking }
    }

    /// What to show in about `room` bytes, the best first. Each excerpt's file is a candidate's index.
    pub fn excerpts(&self, room: u64) -> impl Iterator<Item = Excerpt> {
        let read = |file| self.reader.document(file);
        let excerpts = rank::excerpts(self.query, &self.ranking, &self.files, read, room);
        excerpts
            .into_iter()
            .map(|excerpt| Excerpt { file: self.reader.indices[excerpt.file], ..excerpt })
    }

    /// Gives `plan` the ranks, and the outcomes of files that proved unreadable. Returns the
    /// indices of the others, the best first.
    pub fn record(&self, plan: &mut Plan) -> Vec<usize> {
        plan.ranks = vec![None; plan.outcomes.len()];
        let mut order = Vec::new();
        for &file in self.ranking.order() {
            let index = self.reader.indices[file];
            if let Some(problem) = self.reader.problem(file) {
                plan.outcomes[index] = Outcome::of(problem.clone(), Tier::Derived);
            }
            if matches!(plan.outcomes[index], Outcome::Dropped) {
                order.push(index);
                let matched = self.ranking.matched(file).into_iter().map(Label::new).collect();
                plan.ranks[index] = Some(Rank {
                    place: order.len() as u32,
                    matched,
                    is_named: false,
                    because: Vec::new(),
                });
            }
        }
        order
    }
}

impl<'a> CandidateTexts<'a> {
    pub fn new(planner: Planner<'a>, indices: Vec<usize>) -> Self {
        Self { planner, problems: vec![OnceLock::new(); indices.len()], indices }
    }

    /// Calls `load` with the candidate of `file`. Lines that were named or followed stand for their
    /// whole file, whose numbers they have.
    fn with_whole<T>(&self, file: usize, load: impl FnOnce(&Candidate) -> T) -> T {
        let candidate = &self.planner.candidates[self.indices[file]];
        match &candidate.origin {
            Ok(Origin::Followed(path, _) | Origin::Part(path, _) | Origin::Outline(path)) => {
                load(&Candidate {
                    info: candidate.info.clone(),
                    origin: Ok(Origin::File(path.clone())),
                })
            }
            _ => load(candidate),
        }
    }

    pub fn document(&self, file: usize) -> Option<Document> {
        let loader = self.planner.loader;
        self.with_whole(file, |candidate| {
            if loader.file_cap().bytes <= limits::PARSED_BYTES {
                return self.noting(file, loader.load(candidate));
            }
            match loader.load_with_cap(candidate, limits::PARSED_BYTES) {
                Err(Problem::TooLarge(it)) if it.size <= loader.file_cap().bytes => None,
                Err(Problem::TooLarge(_)) => self.noting(file, loader.load(candidate)),
                loaded => self.noting(file, loaded),
            }
        })
    }

    fn noting<T>(&self, file: usize, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.problems[file].set(problem)).ok()
    }

    /// What reading has shown to be wrong with `file`.
    pub fn problem(&self, file: usize) -> Option<&Problem> {
        self.problems[file].get()
    }
}

impl Texts for CandidateTexts<'_> {
    fn read(&self, file: usize) -> Option<String> {
        Some(self.document(file)?.text().to_owned())
    }

    fn skim(&self, file: usize) -> Option<Vec<u8>> {
        self.noting(file, self.with_whole(file, |candidate| self.planner.loader.skim(candidate)))?
    }
}
