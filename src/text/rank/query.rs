//! A query is what a question says about where to look: its terms, the paths and lines that it
//! cites, and the sorts of file that it asks about.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::cited::Cited;
use super::role::Role;
use super::search::{Form, Searcher};
use super::weights::{self, rarity};
use super::words::{self, Says};
use crate::base::cjk::is_cjk;

/// More terms would slow the search and add only noise.
const MOST_TERMS: usize = 256;
/// Anything longer is a hash or encoded data.
const LONGEST_NAME: usize = 64;
/// Of a longer text, this much is read from the start, from the end, and from lines about errors.
const SAMPLE_BYTES: usize = 32 * 1024;
/// A line of more bytes is a paragraph or pasted material, not the gist of the question.
const LONGEST_GIST: usize = 400;

/// A word's stem, a name of several words, or two characters of a script without spaces.
#[derive(Debug)]
pub(super) struct Term {
    pub typed: String,
    pub form: Form,
    pub weight: f32,
    /// It was written as code is, so something may be defined under this name.
    pub is_code: bool,
    is_telling: bool,
    spellings: Vec<String>,
}

#[derive(Debug)]
pub struct Query {
    pub(super) terms: Vec<Term>,
    /// Terms that follow each other in the question.
    pub(super) pairs: HashSet<[usize; 2]>,
    pub(super) triples: HashSet<[usize; 3]>,
    pub(super) cited: Cited,
    pub(super) searcher: Searcher,
    /// The sorts of file that the question is about.
    pub(super) asks: Vec<Role>,
    /// Its gist is all of it, so that a mention of tests or documents is no aside.
    pub(super) is_short: bool,
}

impl Query {
    pub fn new(prompt: &str, piped: &str) -> Self {
        let prompt = without_comments(&sample(prompt));
        let piped = sample(piped);
        let lines = Vec::from_iter(prompt.lines().filter(|line| !line.trim().is_empty()));
        let mut reader = Reader::new();
        let mut gist = String::new();
        for (index, line) in lines.iter().enumerate() {
            let is_closing_question = index + 1 == lines.len() && line.ends_with(['?', '？']);
            let is_gist = index == 0 && line.len() <= LONGEST_GIST;
            if is_gist || is_closing_question {
                gist.extend([line, " "]);
            }
            reader.line(line, if is_gist { weights::FIRST_LINE } else { 1.0 });
        }
        for line in piped.lines() {
            reader.line(line, weights::PIPED);
        }
        let (terms, sequences) = reader.finish();
        Self {
            pairs: sequences.iter().flat_map(|terms| windows(terms)).collect(),
            triples: sequences.iter().flat_map(|terms| windows(terms)).collect(),
            cited: Cited::new(prompt.lines().chain(piped.lines())),
            searcher: Searcher::new(terms.iter().map(|term| (term.form, &term.spellings[..]))),
            asks: Role::asked_about(&gist),
            is_short: prompt.len() <= LONGEST_GIST,
            terms,
        }
    }

    /// Whether it says anything about where to look. `explain` and `review this code` do not.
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
                .map(|(term, lines)| term.weight * rarity(lines, line_count as usize)),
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
            if self.terms[hit.term].is_telling && last_seen[hit.term] != line {
                last_seen[hit.term] = line;
                found(line, hit.term);
            }
        });
        line + count_line_ends(&text.as_bytes()[counted..])
    }

    pub(super) fn is_telling_term(&self, term: usize) -> bool {
        self.terms[term].is_telling
    }

    /// Whether it holds this lower-case name, written as code.
    pub(super) fn has_name(&self, name: &str) -> bool {
        self.terms.iter().any(|term| term.is_code && term.typed.eq_ignore_ascii_case(name))
    }

    /// Whether files of this role are what it is about.
    pub(super) fn asks_about(&self, role: Role) -> bool {
        self.is_short && self.asks.contains(&role)
    }
}

fn count_line_ends(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

fn windows<const N: usize>(terms: &[usize]) -> impl Iterator<Item = [usize; N]> {
    terms.windows(N).filter_map(|window| window.try_into().ok())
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
    for sign in ["ERROR", "FAIL", "FATAL", "Error", "Exception", "error", "panic"] {
        for at in memchr::memmem::find_iter(middle, sign).take(16) {
            let around = &middle[at.saturating_sub(100)..middle.len().min(at + 200)];
            let before = at.min(100);
            let first = memchr::memrchr(b'\n', &around[..before]).map_or(0, |end| end + 1);
            kept.push(b'\n');
            kept.extend(around[first..].iter().take_while(|&&byte| byte != b'\n'));
        }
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

/// Gathers terms from lines.
struct Reader {
    common: HashMap<&'static str, Says>,
    terms: Vec<Term>,
    places: BTreeMap<(Form, String), usize>,
    /// The words of each line, in order.
    sequences: Vec<Vec<usize>>,
    /// What a word of the current line counts for.
    emphasis: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Spaced,
    Unspaced,
    None,
}

impl Script {
    fn of(c: char) -> Self {
        let is_hiragana = ('\u{3040}'..='\u{309F}').contains(&c);
        let is_thai = ('\u{0E00}'..='\u{0EFF}').contains(&c);
        if is_hiragana || !(c.is_alphanumeric() || c == '_' || is_thai) {
            // Hiragana mostly spells grammar, so it divides words.
            Self::None
        } else if is_cjk(c) || is_thai {
            Self::Unspaced
        } else {
            Self::Spaced
        }
    }
}

impl Reader {
    fn new() -> Self {
        Self {
            common: words::common_words().collect(),
            terms: Vec::new(),
            places: BTreeMap::new(),
            sequences: Vec::new(),
            emphasis: 1.0,
        }
    }

    fn line(&mut self, line: &str, emphasis: f32) {
        self.emphasis = emphasis;
        self.sequences.push(Vec::new());
        let mut start = 0;
        while let Some(first) = line[start..].chars().next() {
            let script = Script::of(first);
            let len = line[start..].find(|c| Script::of(c) != script);
            let end = len.map_or(line.len(), |len| start + len);
            let token = &line[start..end];
            match script {
                Script::Unspaced => self.unspaced(token),
                Script::Spaced if token.len() > LONGEST_NAME => {}
                Script::Spaced if token.is_ascii() => {
                    self.name(token, is_written_as_code(&line[..start], token, &line[end..]));
                }
                Script::Spaced => self.foreign(token),
                Script::None => {}
            }
            start = end;
        }
    }

    fn name(&mut self, name: &str, is_code: bool) {
        let parts = words::split(name);
        let digits = name.bytes().filter(u8::is_ascii_digit).count();
        if parts.len() > 1 {
            let lower = name.trim_matches('_').to_ascii_lowercase();
            let mut spellings = vec![parts.concat().to_ascii_lowercase(), lower];
            spellings.push(parts.join("_").to_ascii_lowercase());
            self.add(Form::Name, name, spellings, Says::Much).is_code = true;
            if digits > 4 {
                // The letters of a hash or an address are no words.
                return;
            }
        }
        for part in &parts {
            let lower = part.to_ascii_lowercase();
            let is_number = lower.starts_with(|c: char| c.is_ascii_digit());
            let is_code = is_code && parts.len() == 1;
            let says = match self.says(&lower) {
                _ if lower.len() < 2 || (is_number && lower.len() < 3) => continue,
                Says::Nothing if !is_code => continue,
                Says::Little if !is_code && parts.len() == 1 => Says::Little,
                _ => Says::Much,
            };
            let stem = lower[..words::stem(lower.as_bytes()).len()].to_owned();
            self.add(Form::Stem, part, vec![stem], says).is_code |= is_code;
        }
    }

    fn foreign(&mut self, word: &str) {
        let lower = word.to_lowercase();
        let says = self.says(&lower);
        if says == Says::Nothing || lower.chars().count() < 3 {
            return;
        }
        let stem = words::foreign_stem(&lower);
        let mut letters = stem.chars();
        let capital = letters.next().into_iter().flat_map(char::to_uppercase);
        let title = String::from_iter(capital.chain(letters));
        let spellings = [&stem, &title, &stem.to_uppercase()].map(|text| text.to_ascii_lowercase());
        self.add(Form::Start, word, spellings.to_vec(), says);
    }

    /// Without a dictionary, every two neighbouring characters may be a word.
    fn unspaced(&mut self, run: &str) {
        let mut run = run.to_owned();
        for filler in words::CJK_FILLERS.split_whitespace() {
            if run.contains(filler) {
                run = run.replace(filler, " ");
            }
        }
        for phrase in run.split_whitespace() {
            let letters = Vec::from_iter(phrase.chars());
            let is_katakana = letters.iter().all(|c| ('\u{30A0}'..='\u{30FF}').contains(c));
            for pair in letters.windows(2) {
                let pair = String::from_iter(pair);
                let typed =
                    if is_katakana && phrase.len() <= LONGEST_NAME { phrase } else { &pair };
                self.add(Form::Anywhere, typed, vec![pair.clone()], Says::Much);
            }
        }
    }

    fn says(&self, word: &str) -> Says {
        self.common.get(word).copied().unwrap_or(Says::Much)
    }

    fn add(
        &mut self,
        form: Form,
        typed: &str,
        mut spellings: Vec<String>,
        says: Says,
    ) -> &mut Term {
        let key = (form, spellings.first().cloned().unwrap_or_default());
        let place = *self.places.entry(key).or_insert(self.terms.len());
        if place == self.terms.len() {
            spellings.sort_unstable();
            spellings.dedup();
            let typed = typed.to_owned();
            let (is_code, is_telling) = (false, false);
            self.terms.push(Term { typed, form, weight: 0.0, is_code, is_telling, spellings });
        }
        if let Some(sequence) = self.sequences.last_mut().filter(|_| form != Form::Name) {
            sequence.push(place);
        }
        let term = &mut self.terms[place];
        term.is_telling |= says == Says::Much;
        term.weight += self.emphasis * if says == Says::Much { 1.0 } else { weights::VAGUE };
        term
    }

    /// The most telling terms, and each line's words as places among those.
    fn finish(self) -> (Vec<Term>, Vec<Vec<usize>>) {
        let mut places = vec![None; self.terms.len()];
        let mut terms = Vec::from_iter(self.terms.into_iter().enumerate());
        for (_, term) in &mut terms {
            term.weight = weights::repeated(term.weight);
        }
        terms.sort_by(|(_, a), (_, b)| b.promise().total_cmp(&a.promise()));
        terms.truncate(MOST_TERMS);
        for (place, (before, _)) in terms.iter().enumerate() {
            places[*before] = Some(place);
        }
        let sequences = self.sequences.iter();
        let sequences = sequences.map(|terms| terms.iter().filter_map(|&at| places[at]).collect());
        (terms.into_iter().map(|(_, term)| term).collect(), sequences.collect())
    }
}

impl Term {
    /// A guess at its worth before any file is read: longer words are rarer, and numbers are noise.
    fn promise(&self) -> f32 {
        let letters = self.typed.bytes().filter(|byte| !byte.is_ascii_digit()).count();
        let digits = self.typed.len() - letters;
        self.weight * letters.clamp(1, 10) as f32 / (1 + digits) as f32
    }
}

/// `` `name` ``, `name(`, `thing.name`, `thing::name`, `_name`, or a capital within a sentence.
fn is_written_as_code(before: &str, token: &str, after: &str) -> bool {
    let is_member = before.ends_with("::") || before.ends_with('.') && !before.ends_with("..");
    let within_sentence =
        before.strip_suffix(' ').is_some_and(|text| text.ends_with(char::is_lowercase));
    let is_capitalised =
        token.starts_with(char::is_uppercase) && token.ends_with(char::is_lowercase);
    is_member
        || after.starts_with('(')
        || before.ends_with('`') && after.starts_with(['`', '.'])
        || token.starts_with('_')
        || within_sentence && is_capitalised
}
