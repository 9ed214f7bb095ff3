//! A query is what a prompt says about where to look: its terms, the paths and lines that it cites,
//! and the roles of file that it asks about.

pub mod cited;
pub mod glossary;
pub mod roles;
pub mod search;
pub mod task;
pub mod terms;
pub mod trouble;
pub mod weighted;
pub mod words;

use std::collections::BTreeSet;

use crate::code::role::Role;
use crate::rank::model::Context;
use crate::rank::query::cited::Cited;
use crate::rank::query::search::Searcher;
use crate::rank::query::terms::{CodeName, Place, Term, TermCollector};
use crate::rank::query::weighted::idf;

/// Of a longer text, this much is read from the start, from the end, and from lines about errors.
const SAMPLE_BYTES: usize = 32 * 1024;
/// A line of more bytes is a paragraph or pasted material, not the gist of the question.
const MAX_GIST_BYTES: usize = 400;

#[derive(Debug)]
pub struct Query {
    pub terms: Vec<Term>,
    /// Terms that follow each other in the question.
    pub pairs: BTreeSet<[usize; 2]>,
    /// In the order of the prompt.
    pub code_names: Vec<CodeName>,
    pub cited: Cited,
    /// What the prompt cites, without the piped material.
    pub named: Cited,
    pub searcher: Searcher,
    /// The roles of file that the prompt is about.
    pub asks: Vec<Role>,
    /// The prompt is short enough that a mention of tests or documents is no aside.
    pub is_short: bool,
    /// The prompt's gist asks how, where, which or why.
    pub is_inquiry: bool,
    /// What the prompt alone says of the kind of request.
    pub context: Context,
}

impl Query {
    pub fn new(prompt: &str, piped: &str) -> Self {
        Self::with_suggested(prompt, piped, "")
    }

    /// `suggested` are the words that a reranker expects of the right code.
    pub fn with_suggested(prompt: &str, piped: &str, suggested: &str) -> Self {
        let prompt = without_comments(&sample(prompt));
        let piped = sample(piped);
        let lines = Vec::from_iter(prompt.lines().filter(|line| !line.trim().is_empty()));
        let is_short = prompt.len() <= MAX_GIST_BYTES;
        let mut reader = TermCollector::new(is_short);
        let mut gist = String::new();
        for (index, line) in lines.iter().enumerate() {
            let is_closing_question = index + 1 == lines.len() && line.ends_with(['?', '？']);
            if (index == 0 || is_closing_question) && line.len() <= MAX_GIST_BYTES {
                gist.extend([line, " "]);
                reader.line(line, Place::Gist);
            } else {
                reader.line(line, Place::Body);
            }
        }
        for line in piped.lines() {
            reader.line(line, Place::Piped);
        }
        reader.line(suggested, Place::Suggested);
        let code_names = std::mem::take(&mut reader.code_names);
        let (terms, pairs) = reader.finish();
        Self {
            code_names,
            pairs,
            cited: Cited::new(&[&prompt, &piped]),
            named: Cited::new(&[&prompt]),
            searcher: Searcher::new(terms.iter().map(|term| (term.form, &term.spellings[..]))),
            asks: roles::spoken_of(&gist),
            is_short,
            is_inquiry: task::inquires(&gist),
            context: Context {
                brevity: 1.0 / (1.0 + (prompt.len() as f32 / MAX_GIST_BYTES as f32).powi(2)),
                is_change: task::asks_for_change(&prompt),
                ..Context::default()
            },
            terms,
        }
    }

    /// Whether the prompt says anything about where to look. `explain` and `review this code` do not.
    pub fn is_telling(&self) -> bool {
        self.terms.iter().any(|term| term.is_telling)
    }

    /// The lines of `text` that hold a telling word, in order, each with the weight of its words.
    /// A word weighs more the fewer lines hold it.
    pub fn line_matches(&self, text: &str) -> Vec<(u64, f32)> {
        let mut lines_with = vec![0; self.terms.len()];
        let line_count = self.each_term_of_each_line(text, |_, term| lines_with[term] += 1);
        let worth = Vec::from_iter(
            (self.terms.iter().zip(lines_with))
                .map(|(term, lines)| term.weight * idf(lines, line_count as usize)),
        );
        let mut matches: Vec<(u64, f32)> = Vec::new();
        self.each_term_of_each_line(text, |line, term| match matches.last_mut() {
            Some((last, weight)) if *last == line => *weight += worth[term],
            _ => matches.push((line, worth[term])),
        });
        matches
    }

    /// Returns the number of lines.
    fn each_term_of_each_line(&self, text: &str, mut found: impl FnMut(u64, usize)) -> u64 {
        let mut last_seen = vec![0; self.terms.len()];
        let (mut line, mut counted) = (1, 0);
        self.searcher.each_hit(text.as_bytes(), |hit| {
            line += count_line_ends(&text.as_bytes()[counted..hit.start]);
            counted = hit.start;
            let term = &self.terms[hit.term];
            if term.is_subject() && last_seen[hit.term] != line {
                last_seen[hit.term] = line;
                found(line, hit.term);
            }
        });
        line + count_line_ends(&text.as_bytes()[counted..])
    }

    /// Whether the prompt holds this lower-case name, written as code.
    pub fn has_name(&self, name: &str) -> bool {
        self.terms.iter().any(|term| term.is_code && term.typed.eq_ignore_ascii_case(name))
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(|term| term.is_subject())
    }

    /// The telling words that are not among those of `texts`.
    pub fn subjects_beyond<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Vec<&Term> {
        let mut is_left = Vec::from_iter(self.terms.iter().map(Term::is_subject));
        for text in texts {
            self.searcher.each_hit(text.as_bytes(), |hit| is_left[hit.term] = false);
        }
        self.terms.iter().zip(is_left).filter(|it| it.1).map(|it| it.0).collect()
    }

    /// Each term's weight, where there are no files to say how rare it is.
    pub fn unscaled_weights(&self) -> Vec<f32> {
        self.terms.iter().map(|term| term.weight).collect()
    }

    /// Whether files of this role are what the prompt is about.
    pub fn asks_about(&self, role: Role) -> bool {
        self.is_short && self.asks.contains(&role)
    }
}

fn count_line_ends(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// All of a short text. Of a long one, its start, some lines about errors, and its end.
fn sample(text: &str) -> String {
    let bytes = text.as_bytes();
    if bytes.len() <= 3 * SAMPLE_BYTES {
        return text.to_owned();
    }
    let (start, rest) = bytes.split_at(SAMPLE_BYTES);
    let (middle, end) = rest.split_at(rest.len() - SAMPLE_BYTES);
    let mut kept = start.to_vec();
    for at in trouble::first_reports(middle) {
        let around = &middle[at.saturating_sub(100)..middle.len().min(at + 200)];
        let first = memchr::memrchr(b'\n', &around[..at.min(100)]).map_or(0, |end| end + 1);
        kept.push(b'\n');
        kept.extend(around[first..].iter().take_while(|&&byte| byte != b'\n'));
    }
    kept.push(b'\n');
    kept.extend(end);
    String::from_utf8_lossy(&kept).into_owned()
}

/// Drops the `<!-- instructions -->` that a form for bug reports leaves at the start of a line.
fn without_comments(text: &str) -> String {
    let mut pieces = text.split("\n<!--");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        kept.push('\n');
        kept.push_str(piece.split_once("-->").map_or(piece, |(_, after)| after));
    }
    kept
}
