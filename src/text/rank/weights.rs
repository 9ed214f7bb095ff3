//! A weight says how much a signal counts. A score is the weighted sum of signals, and is read as
//! the logarithm of a chance: one point more is about three times as likely to hold the answer.

use std::ops::{Index, IndexMut};

use super::role::Role;

/// What a word counts for in the prompt's first line, which is its gist. Elsewhere it counts 1.
pub(super) const FIRST_LINE: f32 = 3.0;
/// In piped material.
pub(super) const PIPED: f32 = 0.5;
/// If it is one such as `explain` or `file`.
pub(super) const VAGUE: f32 = 0.3;

/// Something that speaks for a file or a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signal {
    /// BM25 of the whole file.
    Text,
    /// Words of the file's name.
    FileName,
    /// Words of its folders.
    Folders,
    /// The question cites its path, as a stack trace does.
    CitedPath,
    /// The question cites it as a module: `shop.cart`.
    CitedModule,
    /// It is one of few files that define a name which the question writes as code.
    Definer,
    /// A test that matches well is named after it.
    Tested,
    /// BM25 of the passage.
    Words,
    /// The same, with less for words that are all over the file.
    OwnWords,
    /// Two words in the order of the question.
    Pairs,
    /// Three, as when it quotes a message.
    Triples,
    /// Whole names of several words.
    Names,
    /// What the passage defines is named in the question.
    Defined,
    /// Words of the name that it defines, or of its heading.
    Heading,
    /// The same for the type or the section that it is in.
    Within,
    /// Lines that the question quotes.
    Quoted,
    /// The question cites one of its lines by number.
    CitedLine,
    /// The words of the passages before and after it.
    Neighbours,
    /// What it defines is used by the file's best passages.
    Called,
    /// It starts the file, with the imports and what the file is for.
    Start,
    /// It is a function.
    Function,
    /// The logarithm of the size.
    Size,
}

const SIGNAL_COUNT: usize = Signal::Size as usize + 1;

/// Each signal's weight for a file, and for a passage within its file. A file has the signals of
/// its best passages. They were fitted to bug reports and commit titles, and rounded.
#[rustfmt::skip]
const WEIGHTS: [(Signal, Scale, f32, f32); SIGNAL_COUNT] = [
    //                                  file  passage
    (Signal::Text,        Scale::Best,  3.5,  0.0),
    (Signal::FileName,    Scale::Best,  1.8,  0.0),
    (Signal::Folders,     Scale::Best,  1.7,  0.0),
    (Signal::CitedPath,   Scale::AsIs,  1.5,  0.0),
    (Signal::CitedModule, Scale::AsIs,  0.7,  0.0),
    (Signal::Definer,     Scale::Best,  1.0,  0.0),
    (Signal::Tested,      Scale::AsIs,  0.5,  0.0),
    (Signal::Words,       Scale::Best,  2.5,  1.5),
    (Signal::OwnWords,    Scale::Best,  0.0,  1.5),
    (Signal::Pairs,       Scale::Best,  1.5,  0.5),
    (Signal::Triples,     Scale::Best,  0.5,  0.5),
    (Signal::Names,       Scale::Best,  1.0,  0.5),
    (Signal::Defined,     Scale::Best,  1.0,  1.0),
    (Signal::Heading,     Scale::Best,  0.5,  1.0),
    (Signal::Within,      Scale::Best,  0.0,  1.0),
    (Signal::Quoted,      Scale::Best,  0.5,  0.5),
    (Signal::CitedLine,   Scale::AsIs,  0.0,  1.5),
    (Signal::Neighbours,  Scale::Best,  0.0,  0.5),
    (Signal::Called,      Scale::Best,  0.0,  0.5),
    (Signal::Start,       Scale::AsIs,  0.0,  1.0),
    (Signal::Function,    Scale::AsIs,  0.0,  0.5),
    (Signal::Size,        Scale::AsIs,  0.15, 0.5),
];

/// What a file's role adds to its score, unless the question asks about that role.
pub(super) fn prior(role: Role) -> f32 {
    match role {
        Role::Source => 0.0,
        Role::Example => -3.0,
        Role::Test | Role::Document | Role::Manifest | Role::Other => -4.0,
        Role::Pipeline => -5.0,
        Role::Data => -9.0,
        Role::Changelog | Role::Licence | Role::Translation | Role::Picture => -12.0,
        Role::Lock | Role::Generated | Role::Vendored => -14.0,
    }
}

/// What it adds instead when a short question asks about it. A long report that mentions tests or
/// documents is still mostly about the source, and only halves the prior.
pub(super) fn prior_when_asked(role: Role, is_short: bool) -> f32 {
    match role {
        _ if !is_short => prior(role) / 2.0,
        Role::Changelog | Role::Licence | Role::Pipeline | Role::Manifest | Role::Lock => 4.0,
        _ => 1.0,
    }
}

/// What it adds instead when a short question names the file.
pub(super) const NAMED: f32 = 2.0;

/// The size of a file that has not been read.
pub(super) const USUAL_SIZE: usize = 8000;

/// A file's place in the tour: much imported, substantial, and near the top.
pub(super) fn centrality(importers: f32, size: usize, depth: usize) -> f32 {
    (1.0 + importers).ln() + 0.6 * (size.clamp(100, 50_000) as f32).ln() - 0.3 * depth as f32
}

/// The weight of a term from the sum of its mentions.
pub(super) fn repeated(mentions: f32) -> f32 {
    const LEVELS_OFF: f32 = 4.0;
    mentions * (LEVELS_OFF + 1.0) / (mentions + LEVELS_OFF)
}

/// BM25's inverse document frequency.
pub(super) fn rarity(having: usize, among: usize) -> f32 {
    (1.0 + (among.saturating_sub(having) as f32 + 0.5) / (having as f32 + 0.5)).ln()
}

/// BM25's term frequency, in a text that is `length` times as long as is usual.
pub(super) fn frequency(count: u32, length: f32) -> f32 {
    const LEVELS_OFF: f32 = 1.2;
    const FOR_LENGTH: f32 = 0.75;
    let count = count as f32;
    count / (count + LEVELS_OFF * (1.0 - FOR_LENGTH + FOR_LENGTH * length))
}

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    AsIs,
    /// As a share of the best value among the rivals.
    Best,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signals([f32; SIGNAL_COUNT]);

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

    pub fn file_score(&self, best: &Self) -> f32 {
        WEIGHTS
            .iter()
            .map(|&(signal, scale, weight, _)| weight * self.scaled(signal, scale, best))
            .sum()
    }

    pub fn passage_score(&self, best: &Self) -> f32 {
        WEIGHTS
            .iter()
            .map(|&(signal, scale, _, weight)| weight * self.scaled(signal, scale, best))
            .sum()
    }

    fn scaled(&self, signal: Signal, scale: Scale, best: &Self) -> f32 {
        if scale == Scale::Best && best[signal] > 0.0 {
            (self[signal] / best[signal]).min(1.0)
        } else {
            self[signal]
        }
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

/// Scores as chances that add up to 1.
pub(super) fn chances(scores: &[f32]) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = scores.iter().map(|score| (score - best).exp()).sum();
    scores.iter().map(|score| (score - best).exp() / total).collect()
}
