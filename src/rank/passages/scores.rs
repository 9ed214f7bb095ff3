//! A study is a close look at one text: its passages, and what speaks for each.

use crate::code::definitions::by_line::Style;
use crate::code::role::Role;
use crate::rank::passages::segmentation::Layout;
use crate::rank::query::weighted::{Lens, NameMatch};
use crate::rank::weights::{FOR_BEST_MATCHES, Signal, Signals, chances, frequency, rarity};

/// The bytes of a usual passage, for BM25.
const USUAL_PASSAGE: f32 = 1000.0;

pub struct Study {
    pub layout: Layout,
    /// For each passage.
    pub signals: Vec<Signals>,
    /// For each passage, the chance that it is the one, given that this is the file.
    pub chances: Vec<f32>,
}

impl Study {
    pub fn new(lens: Lens, path: &str, text: &str, layout: Layout) -> Self {
        let mut signals = word_signals(lens, text, &layout);
        add_names(lens, text, &layout, &mut signals);
        add_citations(lens.query.cited.lines_in(path), &layout, &mut signals);
        for (passage, signals) in layout.passages.iter().zip(&mut signals) {
            signals[Signal::Start] = f32::from(passage.lines.first == 1);
            signals[Signal::Length] = (passage.bytes.len().max(20) as f32).ln();
            if layout.style != Style::Prose {
                add_looks(&text[passage.bytes.clone()], signals);
            }
        }
        for after in 1..signals.len() {
            signals[after][Signal::Neighbours] += signals[after - 1][Signal::OwnWords];
            signals[after - 1][Signal::Neighbours] += signals[after][Signal::OwnWords];
        }
        let mut best = Signals::best_of(&signals);
        // Where even the best passage matches poorly, it says little about which is the one.
        best[Signal::OwnWords] += lens.top_worth();
        let scores = Vec::from_iter(
            signals.iter().map(|signals| signals.score(&best, lens.query.is_question)),
        );
        let mut chances = chances(&scores);
        favour_best_matches(&signals, &mut chances);
        Self { layout, signals, chances }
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

fn word_signals(lens: Lens, text: &str, layout: &Layout) -> Vec<Signals> {
    let readings = layout.passages.iter().map(|passage| lens.read(&text[passage.bytes.clone()]));
    let readings = Vec::from_iter(readings);
    let mut passages_with = vec![0; lens.worth.len()];
    for &(term, _) in readings.iter().flat_map(|reading| &reading.counts) {
        passages_with[term] += 1;
    }
    let local = Vec::from_iter(passages_with.iter().map(|&having| rarity(having, readings.len())));

    let mut all = Vec::new();
    for (passage, reading) in layout.passages.iter().zip(readings) {
        let mut signals = Signals::default();
        let length = passage.bytes.len() as f32 / USUAL_PASSAGE;
        for (term, count) in reading.counts {
            let worth = lens.worth[term] * frequency(count, length);
            signals[Signal::Words] += worth;
            signals[Signal::OwnWords] += worth * local[term];
        }
        signals[Signal::Phrases] = reading.pairs;
        all.push(signals);
    }
    all
}

fn add_names(lens: Lens, text: &str, layout: &Layout, signals: &mut [Signals]) {
    let names: Vec<NameMatch> =
        layout.parts.iter().map(|part| lens.name(&text[part.name.clone()])).collect();
    for (passage, signals) in layout.passages.iter().zip(signals) {
        let Some(index) = passage.part else { continue };
        let (part, name) = (&layout.parts[index], &names[index]);
        signals[Signal::Defined] = name.whole;
        if part.has_members {
            signals[Signal::Within] = name.words;
        } else if let Some(outer) = part.parent {
            signals[Signal::Within] = names[outer].words;
            signals[Signal::Member] = (name.words * names[outer].words).sqrt();
        }
        let is_test = layout.around(passage.part).any(|it| &text[it.name.clone()] == "tests");
        signals[Signal::InTests] = f32::from(is_test && !lens.query.asks.contains(&Role::Test));
    }
}

/// The innermost frame of a stack trace counts most.
fn add_citations(cited: &[u64], layout: &Layout, signals: &mut [Signals]) {
    for (passage, signals) in layout.passages.iter().zip(signals) {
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
