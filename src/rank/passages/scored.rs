//! A scored file is one that is read closely: its passages, and the features that each has from its
//! own text. The features that come from links are added later.

use std::collections::{BTreeSet, HashMap};

use super::segmentation::{Passage, Segmentation, is_preface};
use crate::base::lines::Lines;
use crate::code::role::{Role, is_translated};
use crate::rank::files::Match;
use crate::rank::model::{Feature, Features};
use crate::rank::offer::Reason;
use crate::rank::query::search::{Form, Hit};
use crate::rank::query::weighted::{WeightedQuery, bm25_tf, idf};

/// The bytes of a usual passage, and the definitions of a usual file, for BM25.
const USUAL_PASSAGE: f32 = 1000.0;
const USUAL_DEFINITIONS: f32 = 20.0;
/// Words that are further apart than ` of the ` are not neighbours.
const MAX_PAIR_GAP_BYTES: usize = 8;
/// A file's chance counts as no less than this, which keeps its logarithm finite.
const MIN_FILE_CHANCE: f32 = 1e-5;

pub struct ScoredFile<T = String> {
    pub found: Match,
    pub text: T,
    pub segments: Segmentation,
    /// By the index of the passage, as are the chances.
    pub features: Vec<Features>,
    pub chances: Vec<f32>,
    /// Why a passage is likely, where that is more than its words.
    pub reasons: HashMap<usize, Reason>,
}

/// What one passage holds of the query.
#[derive(Default)]
struct Hits {
    /// By term: how often it stands in all, and in conditions.
    counts: Vec<(usize, [u32; 2])>,
    /// Terms that are neighbours both here and in the prompt.
    pairs: BTreeSet<[usize; 2]>,
}

impl<T: AsRef<str>> ScoredFile<T> {
    pub fn new(
        weighted: WeightedQuery,
        found: Match,
        path: &str,
        text: T,
        segments: Segmentation,
    ) -> Self {
        let features = vec![Features::default(); segments.passages.len()];
        let mut file =
            Self { found, text, segments, features, chances: Vec::new(), reasons: HashMap::new() };
        file.add_shapes(path, &weighted.query.asks);
        file.add_words(weighted);
        file.add_names(weighted);
        // The innermost frame of a stack trace counts most.
        for (depth, &line) in weighted.query.cited.lines_in(path).iter().enumerate() {
            file.raise(Lines::one(line), Feature::CitedLine, 1.0 / (1 + 2 * depth) as f32, None);
        }
        file
    }

    /// Raises a feature of the passages on `lines`, and gives them `reason` if they have none.
    pub fn raise(&mut self, lines: Lines, feature: Feature, value: f32, reason: Option<&Reason>) {
        for at in self.segments.passages_on(lines) {
            self.features[at][feature] = self.features[at][feature].max(value);
            if let Some(reason) = reason {
                self.reasons.entry(at).or_insert_with(|| reason.clone());
            }
        }
    }

    /// Sets a feature that all the passages have from their file.
    pub fn set(&mut self, feature: Feature, value: f32) {
        self.features.iter_mut().for_each(|features| features[feature] = value);
    }

    pub fn add_chance(&mut self, chance: f32) {
        self.found.chance += chance;
        self.set(Feature::FileChance, self.found.chance.ln());
    }

    /// Takes the chance from each passage that nothing speaks for but its file, unless that goes for
    /// them all. Chances add up to one, so in a small project those would be wanted for want of rivals.
    /// A failure has the words of every test, so there it takes a link to bring another.
    pub fn rule_out_unrelated(&mut self, is_failure: bool) {
        use Feature::{Adjacent, Callee, CitedLine, Start, Words};
        if is_failure && self.found.role == Role::Test && self.reasons.is_empty() {
            self.chances.fill(0.0);
        }
        let is_related = Vec::from_iter(self.features.iter().enumerate().map(|(at, features)| {
            self.reasons.contains_key(&at)
                || [Words, Adjacent, Callee, CitedLine].iter().any(|&it| features[it] > 0.0)
        }));
        if !is_related.contains(&true) {
            return;
        }
        for (at, chance) in self.chances.iter_mut().enumerate() {
            if !is_related[at] && self.features[at][Start] == 0.0 {
                *chance = 0.0;
            }
        }
    }

    /// The name of the definition or the section that holds a passage.
    pub fn name_of(&self, passage: &Passage) -> Option<&str> {
        Some(&self.text.as_ref()[self.segments.parts[passage.part?].name.clone()])
    }

    fn add_shapes(&mut self, path: &str, asked: &[Role]) {
        let (text, segments, role) = (self.text.as_ref(), &self.segments, self.found.role);
        for (passage, features) in segments.passages.iter().zip(&mut self.features) {
            let is_test = role == Role::Test
                || segments.around(passage.part).any(|it| &text[it.name.clone()] == "tests");
            features[Feature::InTest] = (is_test && !asked.contains(&Role::Test)).into();
            features[Feature::Start] = (passage.lines.first == 1).into();
            features[Feature::Function] =
                passage.part.is_some_and(|it| !segments.parts[it].has_members).into();
            features[Feature::Length] = (passage.bytes.len().max(20) as f32 / USUAL_PASSAGE).ln();
            if !segments.is_prose {
                let lines = text[passage.bytes.clone()]
                    .lines()
                    .map(str::trim_ascii)
                    .filter(|it| !it.is_empty());
                let (total, statements) = lines.fold((0, 0), |sums, line| {
                    (sums.0 + 1, sums.1 + u32::from(is_statement(line)))
                });
                features[Feature::Statements] = statements as f32 / total.max(1) as f32;
            }
        }
        self.set(Feature::NotSource, (role != Role::Source).into());
        self.set(Feature::InSettings, role.is_settings().into());
        let is_document = match role {
            Role::Document => !is_translated(path),
            Role::Example => asked.contains(&role),
            _ => role.is_bulk(),
        };
        self.set(Feature::InDocument, is_document.into());
        self.add_chance(MIN_FILE_CHANCE);
        self.set(Feature::FilePassages, (self.features.len() as f32).ln());
    }

    fn add_words(&mut self, weighted: WeightedQuery) {
        let (hits, top) = (self.hits(weighted), weighted.top_weight());
        let mut passages_with = vec![0; weighted.weights.len()];
        hits.iter().flat_map(|it| &it.counts).for_each(|&(term, _)| passages_with[term] += 1);
        let rarity = Vec::from_iter(passages_with.iter().map(|&having| idf(having, hits.len())));
        let mut own = vec![0.0_f32; hits.len()];
        for (at, (hits, features)) in hits.iter().zip(&mut self.features).enumerate() {
            let length = self.segments.passages[at].bytes.len() as f32 / USUAL_PASSAGE;
            for &(index, [count, in_conditions]) in &hits.counts {
                let (term, weight) = (&weighted.query.terms[index], weighted.weights[index]);
                own[at] += weight * bm25_tf(count, length) * rarity[index];
                features[Feature::ConditionWords] += weight * bm25_tf(in_conditions, 1.0);
                features[Feature::Terms] += f32::from(term.is_opening && term.is_subject());
            }
            features[Feature::Terms] = features[Feature::Terms].ln_1p();
            features[Feature::Words] = (own[at] / top).ln_1p();
        }
        // Where even the best passage matches poorly, it says little about its neighbours.
        let best = own.iter().copied().fold(0.0, f32::max) + top;
        for (at, features) in self.features.iter_mut().enumerate() {
            let adjacent = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|it| own.get(it));
            features[Feature::Adjacent] = adjacent.sum::<f32>() / best;
        }
        let pairs = BTreeSet::from_iter(hits.iter().flat_map(|it| &it.pairs));
        self.set(Feature::FilePhrases, weighted.sum(pairs.into_iter().flatten().copied()));
    }

    /// The hits of each passage, from one search of the text.
    fn hits(&self, weighted: WeightedQuery) -> Vec<Hits> {
        let (text, segments) = (self.text.as_ref(), &self.segments);
        let mut all = Vec::from_iter(segments.passages.iter().map(|_| Hits::default()));
        let (mut passage, mut line) = (0, Vec::<Hit>::new());
        let mut bytes = 0..0;
        weighted.query.searcher.each_hit(text.as_bytes(), |hit| {
            if hit.start >= bytes.end {
                all[passage].add_line(weighted, &text[bytes.clone()], &line);
                line.clear();
                bytes = segments.index.bytes(Lines::one(segments.index.line_at(hit.start)));
                passage +=
                    segments.passages[passage..].partition_point(|it| it.bytes.end <= hit.start);
            }
            line.push(hit);
        });
        if let Some(hits) = all.get_mut(passage) {
            hits.add_line(weighted, &text[bytes.clone()], &line);
        }
        all
    }

    fn add_names(&mut self, weighted: WeightedQuery) {
        let (text, parts) = (self.text.as_ref(), &self.segments.parts);
        let names =
            Vec::from_iter(parts.iter().map(|part| weighted.name(&text[part.name.clone()])));
        for (passage, features) in self.segments.passages.iter().zip(&mut self.features) {
            let Some(index) = passage.part else { continue };
            let (part, name) = (&parts[index], &names[index]);
            features[Feature::Defined] = name.whole;
            features[Feature::NameCoverage] = weighted.coverage(&name.terms) * name.share;
            if part.has_members {
                features[Feature::Within] = name.words;
                continue;
            }
            features[Feature::NameWords] = name.words;
            if let Some(outer) = part.parent {
                features[Feature::Within] = names[outer].words;
            }
        }
        let (mut counts, length) =
            (vec![0; weighted.weights.len()], parts.len() as f32 / USUAL_DEFINITIONS);
        names.iter().flat_map(|name| &name.terms).for_each(|&term| counts[term] += 1);
        let terms = weighted.weights.iter().zip(counts);
        self.set(
            Feature::FileNames,
            terms.map(|(weight, count)| weight * bm25_tf(count, length)).sum(),
        );
    }
}

impl Hits {
    fn add_line(&mut self, weighted: WeightedQuery, line: &str, hits: &[Hit]) {
        let (query, is_condition) = (weighted.query, is_condition(line));
        for hit in hits {
            let at = self.counts.binary_search_by_key(&hit.term, |it| it.0).unwrap_or_else(|at| {
                self.counts.insert(at, (hit.term, [0; 2]));
                at
            });
            self.counts[at].1[0] += 1;
            self.counts[at].1[1] += u32::from(is_condition);
        }
        let mut words =
            Vec::from_iter(hits.iter().filter(|it| query.terms[it.term].form != Form::Name));
        words.dedup_by_key(|hit| hit.start);
        for pair in words.windows(2).filter(|it| it[1].start <= it[0].end + MAX_PAIR_GAP_BYTES) {
            self.pairs.extend(query.pairs.get(&[pair[0].term, pair[1].term]));
        }
    }
}

fn is_condition(line: &str) -> bool {
    let first = line.trim_start_matches(['}', ' ', '\t']).split([' ', '(', ':']).next();
    matches!(first, Some("if" | "elif" | "else" | "for" | "while" | "match" | "switch" | "case"))
}

/// Whether a trimmed line is code, as against a comment or the prose of a docstring.
fn is_statement(line: &str) -> bool {
    !is_preface(line)
        && (line.ends_with([';', ',', ':', '(', ')', '{', '}', ']']) || line.contains(" = "))
}
