//! A study is a close look at one text: its passages, and what speaks for each.

use std::collections::HashMap;
use std::ops::Range;

use super::heading::Style;
use super::layout::Layout;
use super::query::Query;
use super::search::{Form, Hit};
use super::weights::{Signal, Signals, chances, frequency, rarity};
use crate::text::lines::Lines;

/// The bytes of a usual passage, for BM25.
const USUAL_PASSAGE: f32 = 1000.0;
/// Words that are further apart than ` of the ` are not neighbours.
const WIDEST_GAP: usize = 8;
/// How many of a file's best passages lend weight to what they call.
const CALLERS: usize = 4;

pub(super) struct Study {
    pub layout: Layout,
    /// For each passage.
    pub signals: Vec<Signals>,
}

/// What a study looks for.
#[derive(Clone, Copy)]
pub(super) struct Lens<'a> {
    pub query: &'a Query,
    /// Of each term.
    pub worth: &'a [f32],
}

impl Study {
    pub fn new(lens: Lens, path: &str, text: &str, layout: Layout) -> Self {
        let hits = lens.query.searcher.hits(text);
        let counts = Vec::from_iter(
            layout.passages.iter().map(|passage| count(within(&hits, &passage.bytes))),
        );
        let mut passages_with = vec![0; lens.worth.len()];
        for &(term, _) in counts.iter().flatten() {
            passages_with[term] += 1;
        }
        let local =
            Vec::from_iter(passages_with.iter().map(|&having| rarity(having, counts.len())));
        let names = Vec::from_iter(
            layout.parts.iter().map(|part| lens.name(text, &part.name, within(&hits, &part.name))),
        );

        let mut all = Vec::new();
        for (passage, counts) in layout.passages.iter().zip(&counts) {
            let mut signals = Signals::default();
            let length = passage.bytes.len() as f32 / USUAL_PASSAGE;
            for &(term, count) in counts {
                let worth = lens.worth[term] * frequency(count, length);
                signals[Signal::Words] += worth;
                signals[Signal::OwnWords] += worth * local[term];
                if lens.query.terms[term].form == Form::Name {
                    signals[Signal::Names] += lens.worth[term];
                }
            }
            if !counts.is_empty() {
                lens.add_phrases(within(&hits, &passage.bytes), &mut signals);
            }
            if let Some(index) = passage.part {
                let part = &layout.parts[index];
                signals[Signal::Defined] = names[index].whole;
                signals[Signal::Heading] = names[index].words;
                let outer = part.parent.or(Some(index).filter(|_| part.has_members));
                signals[Signal::Within] = outer.map_or(0.0, |outer| names[outer].words);
                signals[Signal::Function] = f32::from(!part.has_members);
            }
            signals[Signal::Size] = (passage.bytes.len().max(20) as f32).ln();
            all.push(signals);
        }
        let mut study = Self { layout, signals: all };
        study.add_citations(lens.query, path, text);
        study
    }

    fn add_citations(&mut self, query: &Query, path: &str, text: &str) {
        let cited = query.cited.lines_in(path);
        for (passage, signals) in self.layout.passages.iter().zip(&mut self.signals) {
            let is_cited = cited.iter().any(|&line| passage.lines.contains(line));
            signals[Signal::CitedLine] = f32::from(is_cited);
            if signals[Signal::Words] > 0.0 && query.cited.has_quotes() {
                let lines = passage.lines.first..=passage.lines.last;
                let lines = lines.map(|line| &text[self.layout.index.bytes(Lines::one(line))]);
                let quoted = lines.filter(|line| query.cited.quotes(line)).count();
                signals[Signal::Quoted] = (quoted as f32).sqrt();
            }
        }
    }

    /// Adds what speaks for a passage only against the others of its file.
    pub fn compare_passages(&mut self, path: &str, text: &str) {
        if let Some(first) = self.signals.first_mut() {
            first[Signal::Start] = 1.0;
        }
        for after in 1..self.signals.len() {
            self.signals[after][Signal::Neighbours] += self.signals[after - 1][Signal::OwnWords];
            self.signals[after - 1][Signal::Neighbours] += self.signals[after][Signal::OwnWords];
        }
        if Style::of(path) != Style::Prose {
            self.add_calls(text);
        }
    }

    fn add_calls(&mut self, text: &str) {
        let mut callers = Vec::from_iter(self.chances().into_iter().enumerate());
        callers.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let mut users = HashMap::<&str, Vec<(usize, f32)>>::new();
        for &(caller, chance) in callers.iter().take(CALLERS) {
            let code = &text[self.layout.passages[caller].bytes.clone()];
            for name in code.split(|c: char| !c.is_alphanumeric() && c != '_') {
                let users = users.entry(name).or_default();
                if users.last() != Some(&(caller, chance)) {
                    users.push((caller, chance));
                }
            }
        }
        for (passage, signals) in self.layout.passages.iter().zip(&mut self.signals) {
            let Some(part) = passage.part else { continue };
            let name = &text[self.layout.parts[part].name.clone()];
            for &(caller, chance) in users.get(name).into_iter().flatten() {
                if self.layout.passages[caller].part != passage.part {
                    signals[Signal::Called] += chance;
                }
            }
        }
    }

    /// For each passage, the chance that it is the one, given that this is the file.
    pub fn chances(&self) -> Vec<f32> {
        let best = Signals::best_of(&self.signals);
        chances(&Vec::from_iter(self.signals.iter().map(|signals| signals.passage_score(&best))))
    }

    pub fn matches(&self, passage: usize) -> bool {
        let signals = &self.signals[passage];
        signals[Signal::Words] + signals[Signal::Heading] + signals[Signal::CitedLine] > 0.0
    }
}

/// How well the name of a definition or a section matches.
#[derive(Default)]
struct NameMatch {
    /// The worth of a term that is all of it.
    whole: f32,
    /// The worth of its words, by the share of it that they cover.
    words: f32,
}

impl Lens<'_> {
    fn name(self, text: &str, name: &Range<usize>, hits: &[Hit]) -> NameMatch {
        let mut found = NameMatch::default();
        if hits.is_empty() {
            return found;
        }
        let len = text[name.clone()].trim_matches(['_', '#', ' ']).len();
        let (mut covered, mut covered_to) = (0, 0);
        for hit in hits {
            if hit.end - hit.start >= len {
                let doubt = if self.query.terms[hit.term].is_code { 1.0 } else { 0.5 };
                found.whole = found.whole.max(self.worth[hit.term] * doubt);
            }
            covered += hit.end.saturating_sub(hit.start.max(covered_to));
            covered_to = covered_to.max(hit.end);
        }
        let worth: f32 = count(hits).iter().map(|&(term, _)| self.worth[term]).sum();
        found.words = worth * covered as f32 / name.len() as f32;
        found
    }

    fn add_phrases(self, hits: &[Hit], signals: &mut Signals) {
        let (mut pairs, mut triples) = (Vec::new(), Vec::new());
        let mut run: Vec<Hit> = Vec::new();
        for &hit in hits.iter().filter(|hit| self.query.terms[hit.term].form != Form::Name) {
            match run.last() {
                Some(last) if last.start == hit.start => continue,
                Some(last) if hit.start > last.end + WIDEST_GAP => run.clear(),
                _ => {}
            }
            run.push(hit);
            if let [.., a, b] = run[..]
                && a.term != b.term
                && self.query.pairs.contains(&[a.term, b.term])
            {
                pairs.push([a.term, b.term]);
                if let [.., before, _, _] = run[..]
                    && self.query.triples.contains(&[before.term, a.term, b.term])
                {
                    triples.push([before.term, a.term, b.term]);
                }
            }
        }
        signals[Signal::Pairs] = self.worth_of_phrases(pairs);
        signals[Signal::Triples] = self.worth_of_phrases(triples);
    }

    fn worth_of_phrases<const N: usize>(self, mut phrases: Vec<[usize; N]>) -> f32 {
        phrases.sort_unstable();
        phrases.dedup();
        phrases.iter().flatten().map(|&term| self.worth[term]).sum()
    }
}

fn within<'a>(hits: &'a [Hit], bytes: &Range<usize>) -> &'a [Hit] {
    let first = hits.partition_point(|hit| hit.start < bytes.start);
    &hits[first..hits.partition_point(|hit| hit.start < bytes.end)]
}

/// Each term among `hits`, and how often it is.
fn count(hits: &[Hit]) -> Vec<(usize, u32)> {
    let mut terms = Vec::from_iter(hits.iter().map(|hit| hit.term));
    terms.sort_unstable();
    terms.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32)).collect()
}
