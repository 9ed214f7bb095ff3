//! Where the fault behind a failing test or a stack trace may be. A walk from the frames says what
//! ran, the failure's words say what it is about, and a log-linear model weighs both for each passage.

use std::collections::BTreeMap;
use std::ops::Range;

use super::walk::Start;
use crate::base::file_name::{file_name, module_path};
use crate::base::lines::Lines;
use crate::base::words::{is_among, split};
use crate::code::definitions::Kind;
use crate::code::names::{DefinitionId, Project};
use crate::code::role::{File, Role};
use crate::rank::files::Match;
use crate::rank::passages::excerpt::Reason;
use crate::rank::passages::scored::ScoredFile;
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::weights::{FaultSignals, Signal, Signals, log_mass, softmax};

/// The model is surer than it is right, so its scores are scaled by this.
const SHARPNESS: f32 = 0.85;
/// How many of the files that the walk reaches are scored.
const MAX_REACHED_FILES: usize = 40;

pub struct Failure<'a> {
    pub project: &'a Project<'a>,
    pub frames: &'a [Start],
    pub reached: &'a BTreeMap<DefinitionId, f32>,
    /// The files that the tests among the frames are named for.
    pub tested: Vec<usize>,
}

/// The files of source that the files of `frames` are the tests of, by their names.
pub fn tested_files(files: &[File], frames: &[Start]) -> Vec<usize> {
    let subject = |path: &str| {
        let words = split(file_name(module_path(path))).into_iter().map(str::to_ascii_lowercase);
        String::from_iter(words.filter(|word| !is_among(word, "test tests spec")))
    };
    let tests = frames
        .iter()
        .map(|frame| &files[frame.file])
        .filter(|file| Role::of_path(file) == Role::Test);
    let subjects = Vec::from_iter(tests.map(|test| subject(test.path)));
    let is_tested =
        |file: &File| subjects.contains(&subject(file.path)) && Role::of_path(file) == Role::Source;
    (0..files.len())
        .filter(|&file| !subjects.is_empty() && is_tested(&files[file]))
        .take(MAX_REACHED_FILES / 4)
        .collect()
}

impl Failure<'_> {
    /// The files that may hold the fault, whatever their words.
    pub fn suspects(&self) -> Vec<usize> {
        let mut files = Vec::from_iter(self.mass_by_file());
        files.sort_by(|a, b| b.1.total_cmp(&a.1));
        let reached = files.into_iter().take(MAX_REACHED_FILES).map(|(file, _)| file);
        reached.chain(self.tested.iter().copied()).collect()
    }

    fn mass_by_file(&self) -> BTreeMap<usize, f32> {
        let mut by_file = BTreeMap::new();
        let frames = self.frames.iter().map(|frame| (frame.file, frame.mass));
        for (file, mass) in self.reached.iter().map(|(id, &mass)| (id.file, mass)).chain(frames) {
            *by_file.entry(file).or_default() += mass;
        }
        by_file
    }

    /// Gives this `share` of the chance of all passages to those that may hold the fault.
    pub fn reweigh<T: AsRef<str>>(
        &self,
        weighted: WeightedQuery,
        scored: &mut [ScoredFile<T>],
        share: f32,
    ) {
        let (by_file, mut scores) = (self.mass_by_file(), Vec::new());
        for file in scored.iter_mut() {
            let faults = self.signals(file, by_file.get(&file.found.file).copied().unwrap_or(0.0));
            let both = faults.iter().zip(&file.scores.signals);
            scores.extend(
                both.map(|(fault, passage)| {
                    SHARPNESS * fault.score(passage, weighted.top_weight())
                }),
            );
        }
        let chances = scored.iter_mut().flat_map(|file| &mut file.chances);
        for (chance, of_fault) in chances.zip(softmax(&scores)) {
            *chance += share * (of_fault - *chance);
        }
    }

    /// The signals of each passage of `file`. Those that the walk reaches get that as their reason.
    fn signals<T: AsRef<str>>(
        &self,
        file: &mut ScoredFile<T>,
        file_mass: f32,
    ) -> Vec<FaultSignals> {
        let (Match { file: index, role, chance, .. }, segments) =
            (file.found, &file.scores.segments);
        let of_file = FaultSignals {
            file_reach: log_mass(file_mass),
            file_words: log_mass(chance),
            file_size: (segments.passages.len() as f32).ln(),
            is_tested: self.tested.contains(&index),
            is_not_code: !matches!(role, Role::Source | Role::Test),
            ..FaultSignals::default()
        };
        let is_test = |signals: &Signals| role == Role::Test || signals[Signal::InTests] > 0.0;
        let mut all = Vec::from_iter(
            file.scores.signals.iter().map(|it| FaultSignals { is_test: is_test(it), ..of_file }),
        );
        for frame in self.frames.iter().filter(|frame| frame.file == index) {
            for signals in &mut all[segments.passages_on(frame.lines)] {
                (signals.reach, signals.is_frame) = (signals.reach.max(log_mass(frame.mass)), true);
            }
        }
        for (passages, name, mass) in self.reached_in(file) {
            for at in passages {
                if log_mass(mass) > all[at].reach {
                    all[at].reach = log_mass(mass);
                    file.reasons.insert(at, Reason::Definition(name.to_owned()));
                }
            }
        }
        all
    }

    /// The passages of each definition in `file` that the walk reaches. A type has only its first.
    fn reached_in<T>(&self, file: &ScoredFile<T>) -> Vec<(Range<usize>, &str, f32)> {
        let ids = DefinitionId { file: file.found.file, index: 0 }..DefinitionId {
            file: file.found.file + 1,
            index: 0,
        };
        let mut found = Vec::new();
        for (&id, &mass) in self.reached.range(ids) {
            let Some((_, definition)) = self.project.definition(id) else { continue };
            let last = if definition.kind == Kind::Type {
                definition.signature().last
            } else {
                definition.lines.last
            };
            let lines = Lines { first: definition.signature().first, last };
            found.push((file.scores.segments.passages_on(lines), definition.name.as_str(), mass));
        }
        found
    }
}
