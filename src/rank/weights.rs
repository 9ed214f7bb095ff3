//! A weight says how much a signal counts. A score is the weighted sum of signals, and is read as
//! the logarithm of a chance: one point more is about three times as likely to hold the answer.

use std::ops::{Index, IndexMut};

use crate::code::role::Role;

/// Where a word stands in the question.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// In the prompt's first line.
    Opening,
    /// In its last line, if that asks something.
    Closing,
    Body,
    Piped,
}

/// For how many mentions a word counts, and how prominent it is, after `offset` bytes. A report
/// states its subject first, and ends with logs and version numbers.
pub fn mention(place: Place, offset: usize) -> (f32, f32) {
    match place {
        Place::Opening => (3.0, 1.7),
        Place::Closing => (2.0, 1.0),
        Place::Body => (1.0, 1.0 / (1.0 + offset as f32 / 300.0).sqrt()),
        Place::Piped => (1.0, 1.0),
    }
}

/// The weight of a mention of a vague word, such as `explain` or `file`.
pub const VAGUE: f32 = 0.3;

/// The weight of a synonym, as a share of the typed word's.
pub const SYNONYM: f32 = 0.5;

/// Something that speaks for a file or for a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    Text,
    Subject,
    Pairs,
    Names,
    Definer,
    FileName,
    InsideName,
    Folders,
    CitedPath,
    Imported,
    Siblings,
    Size,
    Words,
    OwnWords,
    Phrases,
    Neighbours,
    Defined,
    Within,
    Member,
    CitedLine,
    Start,
    Statements,
    Branches,
    InTests,
    Length,
}

const SIGNAL_COUNT: usize = Signal::Length as usize + 1;

/// The first weight is for a change, and was fitted to bug reports and commit titles. The second is
/// for a question, and differs where `tests/bench/questions.tsv` called for it. `InTests`, and what
/// follows about roles that are asked for, are judgements.
#[rustfmt::skip]
pub const WEIGHTS: [(Signal, Scale, f32, f32); SIGNAL_COUNT] = [
    // For a file, against the other files.
    (Signal::Text,       Scale::Best, 3.5, 3.5), // BM25 of its text.
    (Signal::Subject,    Scale::Best, 1.8, 1.8), // It has the words of the first line, however few times.
    (Signal::Pairs,      Scale::Best, 1.3, 1.3), // It has two words in the order of the question.
    (Signal::Names,      Scale::Best, 1.4, 2.2), // BM25 of the names that it defines, or its headings.
    (Signal::Definer,    Scale::Best, 0.9, 0.9), // It defines a name that is written as code.
    (Signal::FileName,   Scale::Best, 1.7, 1.7), // Words of its name.
    (Signal::InsideName, Scale::Best, 1.2, 1.2), // Words that are run together in its name.
    (Signal::Folders,    Scale::Best, 1.8, 1.8), // Words of its folders.
    (Signal::CitedPath,  Scale::AsIs, 1.4, 1.4), // Its path is cited, as in a stack trace.
    (Signal::Imported,   Scale::Best, 1.1, 1.1), // Likely files import it.
    (Signal::Siblings,   Scale::Best, 0.4, 0.4), // Likely files are in its folder.
    (Signal::Size,       Scale::AsIs, 0.2, 0.2), // The logarithm of its size.
    // For a passage, against the others of its file.
    (Signal::Words,      Scale::Best, 1.0, 1.0), // BM25 of its text.
    (Signal::OwnWords,   Scale::Best, 2.8, 2.8), // The same, less the words that are all over the file.
    (Signal::Phrases,    Scale::Best, 0.3, 0.3), // It has two words in the order of the question.
    (Signal::Neighbours, Scale::Best, 0.9, 0.9), // The words of the passages before and after it.
    (Signal::Defined,    Scale::Best, 0.6, 0.6), // What it defines is named.
    (Signal::Within,     Scale::Best, 0.6, 0.6), // Words of its type's name, or of its heading.
    (Signal::Member,     Scale::Best, 1.2, 1.2), // Words of its name and its type's, as in `Cart.total`.
    (Signal::CitedLine,  Scale::AsIs, 1.9, 1.9), // One of its lines is cited by number.
    (Signal::Start,      Scale::AsIs, 1.1, 0.3), // It starts the file, with its purpose and imports.
    (Signal::Statements, Scale::AsIs, 1.3, 1.3), // The share of its lines that are code.
    (Signal::Branches,   Scale::AsIs, 0.2, 0.45), // The logarithm of its conditions and loops.
    (Signal::InTests,    Scale::AsIs, -1.0, -1.0), // It is a test among source, and none is asked for.
    (Signal::Length,     Scale::AsIs, 0.5, 0.5), // The logarithm of its size.
];

/// The share of a file's chance that its passages get by their words alone.
pub const FOR_BEST_MATCHES: f32 = 0.2;

/// What a passage costs a reader beside its characters. It keeps small ones from being a bargain.
const PASSAGE_OVERHEAD: f32 = 350.0;

/// The chance that some lines are needed, for each character that they cost. Excerpts go by this.
pub fn worth(chance: f32, cost: u64) -> f32 {
    chance / (cost as f32 + PASSAGE_OVERHEAD)
}

/// The prior of a role: what it adds to a file's score, unless the prompt asks about that role.
pub fn prior(role: Role) -> f32 {
    match role {
        Role::Source => 0.0,
        Role::Example => -4.0,
        Role::Test | Role::Document | Role::Manifest | Role::Other => -5.0,
        Role::Pipeline => -6.0,
        Role::Data => -9.0,
        Role::Changelog | Role::Licence | Role::Translation | Role::Picture => -12.0,
        Role::Lock | Role::Generated | Role::Vendored => -14.0,
    }
}

/// The prior of a role that a short prompt asks about. A long report that mentions tests or
/// documents is still mostly about the source, so there the role's penalty is only halved.
pub fn prior_when_asked(role: Role, is_short: bool) -> f32 {
    match role {
        _ if !is_short => prior(role) / 2.0,
        Role::Changelog | Role::Licence | Role::Pipeline | Role::Manifest | Role::Lock => 4.0,
        Role::Document => 2.5,
        _ => 1.0,
    }
}

/// The penalty for translated documentation.
pub const TRANSLATED: f32 = -2.0;

/// The prior, in place of its role's, of a file that a short prompt names.
pub const NAMED: f32 = 2.0;

/// A file's score when it votes for those that it imports. Tests have more say than their prior.
pub fn vote(score: f32, prior: f32) -> f32 {
    0.6 * (score + prior / 2.0)
}

/// The files' chances under a short question, from their scores and roles, best first. Its answer
/// tends to be spread over several files, and may be in documents or settings, asked for or not.
pub fn spread_softmax(scores: &[f32], roles: &[Role]) -> Vec<f32> {
    let spread = scores.iter().zip(roles).map(|(score, role)| match role {
        Role::Document | Role::Manifest | Role::Other => 0.8 * (score + 2.0),
        _ => 0.8 * score,
    });
    let mut chances = softmax(&Vec::from_iter(spread));
    for (role, least) in [(Role::Document, 0.03), (Role::Manifest, 0.01)] {
        if let Some(best) = roles.iter().position(|&other| other == role) {
            chances[best] = chances[best].max(least);
        }
    }
    chances
}

/// What a file's chance is multiplied by for a question. A file of many passages has many subjects,
/// and would otherwise spread its chance too thinly over them.
pub fn breadth(passages: usize) -> f32 {
    (passages as f32 / 30.0).powf(0.25)
}

/// The factor on a file's further passages, once the file has `taken` this share of the room.
pub fn diminishing_returns(taken: f32) -> f32 {
    1.0 / (1.0 + 2.0 * taken)
}

/// The size, in bytes, that is assumed of a file that has not been read.
pub const USUAL_SIZE: usize = 8000;

/// A file's place in the tour: much imported, substantial, and near the top.
pub fn centrality(importers: f32, size: usize, depth: usize) -> f32 {
    (1.0 + importers).ln() + 0.4 * (size.clamp(100, 50_000) as f32).ln() - 0.3 * depth as f32
}

/// The weight of a term from the sum of its mentions.
pub fn repeated(mentions: f32) -> f32 {
    const LEVELS_OFF: f32 = 4.0;
    mentions * (LEVELS_OFF + 1.0) / (mentions + LEVELS_OFF)
}

/// BM25's inverse document frequency, made a little steeper.
pub fn idf(having: usize, among: usize) -> f32 {
    (1.0 + (among.saturating_sub(having) as f32 + 0.5) / (having as f32 + 0.5)).ln().powf(1.3)
}

/// BM25's term frequency, in a text that is `length` times as long as is usual.
pub fn bm25_tf(count: u32, length: f32) -> f32 {
    const K1: f32 = 2.0;
    const B: f32 = 0.75;
    let count = count as f32;
    count / (count + K1 * (1.0 - B + B * length))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    AsIs,
    /// As a share of the best value among the rivals.
    Best,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Signals([f32; SIGNAL_COUNT]);

impl Signals {
    pub fn best_of<'a>(rivals: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut best = Self::default();
        for rival in rivals {
            for (best, value) in best.0.iter_mut().zip(rival.0) {
                *best = best.max(value);
            }
        }
        best
    }

    pub fn score(&self, best: &Self, is_question: bool) -> f32 {
        let mut score = 0.0;
        for (signal, scale, for_change, for_question) in WEIGHTS {
            let weight = if is_question { for_question } else { for_change };
            if self[signal] > 0.0 {
                let unit = if scale == Scale::Best { best[signal].max(self[signal]) } else { 1.0 };
                score += weight * self[signal] / unit;
            }
        }
        score
    }
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}

/// Turns scores into chances that add up to 1.
pub fn softmax(scores: &[f32]) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = scores.iter().map(|score| (score - best).exp()).sum();
    scores.iter().map(|score| (score - best).exp() / total).collect()
}

/// What speaks for a passage as the place of the fault behind a failure.
#[derive(Clone, Copy, Default)]
pub struct FaultSignals {
    /// The [`log_mass`] that a walk from the frames brings to the passage, and to its file.
    pub reach: f32,
    pub file_reach: f32,
    /// The [`log_mass`] of the file's chance by the failure's words.
    pub file_words: f32,
    /// The logarithm of the number of passages in the file, which share the file's evidence.
    pub file_size: f32,
    /// Whether a frame of the trace is in the passage.
    pub is_frame: bool,
    /// Whether the failing test's file is named for the passage's.
    pub is_tested: bool,
    pub is_test: bool,
    /// Whether the file is neither source nor a test.
    pub is_not_code: bool,
}

impl FaultSignals {
    /// The weights were fitted by softmax regression to the fixes of real failures. Two are
    /// judgements: those fixes never touched a test, and `reach` is raised by a third, for failures
    /// whose words are not the code's. `top_weight` is that of the query's rarest term.
    pub fn score(&self, passage: &Signals, top_weight: f32) -> f32 {
        0.25 * self.reach + 0.09 * self.file_reach + 0.56 * self.file_words - 0.57 * self.file_size
            + 2.0 * f32::from(self.is_frame)
            + 1.5 * f32::from(self.is_tested)
            - 7.0 * f32::from(self.is_test)
            - 2.3 * f32::from(self.is_not_code)
            + 2.95 * (passage[Signal::OwnWords] / top_weight).ln_1p()
            + 0.95 * passage[Signal::Start]
            + 1.15 * passage[Signal::Statements]
            + 0.55 * passage[Signal::Branches]
            + 0.2 * passage[Signal::Length]
    }
}

/// The logarithm of a chance or a mass, from 0 for none.
pub fn log_mass(mass: f32) -> f32 {
    const NEGLIGIBLE: f32 = 1e-4;
    (mass / NEGLIGIBLE).ln_1p()
}
