//! Scores the passages of one text against each other.

use crate::code::role::Role;
use crate::rank::passages::segmentation::Segmentation;
use crate::rank::query::weighted::{NameMatch, WeightedQuery};
use crate::rank::weights::{FOR_BEST_MATCHES, Signal, Signals, bm25_tf, idf, softmax};

/// The bytes of a usual passage, for BM25.
const USUAL_PASSAGE: f32 = 1000.0;

pub struct PassageScores {
    pub segments: Segmentation,
    /// The signals of each passage, by index.
    pub signals: Vec<Signals>,
    /// The chance that each passage is the one needed, given that this file is.
    pub chances: Vec<f32>,
}

impl PassageScores {
    pub fn new(weighted: WeightedQuery, path: &str, text: &str, segments: Segmentation) -> Self {
        let mut signals = word_signals(weighted, text, &segments);
        add_names(weighted, text, &segments, &mut signals);
        add_citations(weighted.query.cited.lines_in(path), &segments, &mut signals);
        for (passage, signals) in segments.passages.iter().zip(&mut signals) {
            signals[Signal::Start] = f32::from(passage.lines.first == 1);
            signals[Signal::Length] = (passage.bytes.len().max(20) as f32).ln();
            if !segments.is_prose {
                add_looks(&text[passage.bytes.clone()], signals);
            }
        }
        for after in 1..signals.len() {
            signals[after][Signal::Neighbours] += signals[after - 1][Signal::OwnWords];
            signals[after - 1][Signal::Neighbours] += signals[after][Signal::OwnWords];
        }
        let mut best = Signals::best_of(&signals);
        // Where even the best passage matches poorly, it says little about which is the one.
        best[Signal::OwnWords] += weighted.top_weight();
        let scores = Vec::from_iter(
            signals.iter().map(|signals| signals.score(&best, weighted.query.is_question)),
        );
        let mut chances = softmax(&scores);
        favour_best_matches(&signals, &mut chances);
        Self { segments, signals, chances }
    }
}

/// In a long file, hundreds of unlikely passages would leave the few that match almost no chance.
fn favour_best_matches(signals: &[Signals], chances: &mut [f32]) {
    let claim = |signals: &Signals| f64::from(signals[Signal::OwnWords]).powi(4);
    let total: f64 = signals.iter().map(claim).sum();
    if total > 0.0 {
        for (chance, signals) in chances.iter_mut().zip(signals) {
            *chance += FOR_BEST_MATCHES * ((claim(signals) / total) as f32 - *chance);
        }
    }
}

fn word_signals(weighted: WeightedQuery, text: &str, segments: &Segmentation) -> Vec<Signals> {
    let matches =
        segments.passages.iter().map(|passage| weighted.text(&text[passage.bytes.clone()]));
    let matches = Vec::from_iter(matches);
    let mut passages_with = vec![0; weighted.weights.len()];
    for &(term, _) in matches.iter().flat_map(|found| &found.counts) {
        passages_with[term] += 1;
    }
    let local = Vec::from_iter(passages_with.iter().map(|&having| idf(having, matches.len())));

    let mut all = Vec::new();
    for (passage, found) in segments.passages.iter().zip(matches) {
        let mut signals = Signals::default();
        let length = passage.bytes.len() as f32 / USUAL_PASSAGE;
        for (term, count) in found.counts {
            let worth = weighted.weights[term] * bm25_tf(count, length);
            signals[Signal::Words] += worth;
            signals[Signal::OwnWords] += worth * local[term];
        }
        signals[Signal::Phrases] = found.pairs;
        all.push(signals);
    }
    all
}

fn add_names(
    weighted: WeightedQuery,
    text: &str,
    segments: &Segmentation,
    signals: &mut [Signals],
) {
    let names: Vec<NameMatch> =
        segments.parts.iter().map(|part| weighted.name(&text[part.name.clone()])).collect();
    for (passage, signals) in segments.passages.iter().zip(signals) {
        let Some(index) = passage.part else { continue };
        let (part, name) = (&segments.parts[index], &names[index]);
        signals[Signal::Defined] = name.whole;
        if part.has_members {
            signals[Signal::Within] = name.words;
        } else if let Some(outer) = part.parent {
            signals[Signal::Within] = names[outer].words;
            signals[Signal::Member] = (name.words * names[outer].words).sqrt();
        }
        let is_test = segments.around(passage.part).any(|it| &text[it.name.clone()] == "tests");
        signals[Signal::InTests] = f32::from(is_test && !weighted.query.asks.contains(&Role::Test));
    }
}

/// The innermost frame of a stack trace counts most.
fn add_citations(cited: &[u64], segments: &Segmentation, signals: &mut [Signals]) {
    for (passage, signals) in segments.passages.iter().zip(signals) {
        if let Some(depth) = cited.iter().position(|&line| passage.lines.contains(line)) {
            signals[Signal::CitedLine] = 1.0 / (1 + 2 * depth) as f32;
        }
    }
}

fn add_looks(passage: &str, signals: &mut Signals) {
    let (mut lines, mut statements, mut branches) = (0.0_f32, 0.0, 0.0_f32);
    for line in passage.lines().map(str::trim_ascii).filter(|line| !line.is_empty()) {
        lines += 1.0;
        if line.ends_with([';', ',', ':', '(', ')', '{', '}', ']'])
            && !line.starts_with(['#', '/', '*', '>'])
        {
            statements += 1.0;
        }
        let first = line.trim_start_matches(['}', ' ']).split([' ', '(', ':']).next();
        if let Some("if" | "elif" | "else" | "for" | "while" | "match" | "switch" | "case") = first
        {
            branches += 1.0;
        }
    }
    signals[Signal::Statements] = statements / lines.max(1.0);
    signals[Signal::Branches] = branches.ln_1p();
}
