//! A term is something to search for. Terms are drawn from the lines of a question, in any script.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::base::cjk::is_cjk;
use crate::rank::query::glossary;
use crate::rank::query::search::Form;
use crate::rank::query::words::{self, WordClass};

/// More terms would slow the search and add only noise.
const MAX_TERMS: usize = 256;
const MAX_CODE_NAMES: usize = 24;
/// Anything longer is a hash or encoded data.
const MAX_NAME_BYTES: usize = 64;
const ABBREVIATION_LETTERS: std::ops::RangeInclusive<usize> = 3..=6;

/// The weight of a mention of a vague word, and of an abbreviation, beside that of a telling word.
const VAGUE: f32 = 0.3;
const ABBREVIATED: f32 = 0.5;
/// A term's weight levels off as its mentions pass this many.
const MANY_MENTIONS: f32 = 4.0;

/// Where a word stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// In the prompt's first line, or in its last if that asks something.
    Gist,
    Body,
    Piped,
    /// In a reranker's reply. Such a word counts as the gist does, and is never repeated to the user.
    Suggested,
}

impl Place {
    /// For how many mentions a word counts, and how prominent it is, after `offset` bytes. A report
    /// states its subject first, and ends with logs and version numbers.
    fn mention(self, offset: usize) -> (f32, f32) {
        match self {
            Self::Gist | Self::Suggested => (3.0, 1.7),
            Self::Body => (1.0, 1.0 / (1.0 + offset as f32 / 300.0).sqrt()),
            Self::Piped => (1.0, 1.0),
        }
    }
}

/// A word's stem, a name of several words, or two characters of a script without spaces.
#[derive(Debug)]
pub struct Term {
    /// Empty for a word that only a reranker wrote.
    pub typed: String,
    pub form: Form,
    pub weight: f32,
    /// How prominent the most prominent mention of the term is.
    prominence: f32,
    /// Whether the term was written as code is, so that something may be defined under this name.
    pub is_code: bool,
    /// Whether the term stands in the prompt's first line.
    pub is_opening: bool,
    pub is_telling: bool,
    /// Whether the term is only an abbreviation of the word that was typed.
    pub is_abbreviation: bool,
    pub spellings: Vec<String>,
}

/// A name that the prompt writes as code, such as `total` or `Cart.total`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeName {
    pub owner: Option<String>,
    pub name: String,
}

/// Gathers terms from lines.
pub struct TermCollector {
    common: HashMap<&'static str, WordClass>,
    terms: Vec<Term>,
    pub code_names: Vec<CodeName>,
    /// The index in `terms` of each form and first spelling.
    places: BTreeMap<(Form, String), usize>,
    /// The words of each line, in order.
    sequences: Vec<Vec<usize>>,
    /// Where the current line stands in the prompt.
    place: Place,
    /// How many bytes stand before the current word.
    offset: usize,
    is_short: bool,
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

impl TermCollector {
    pub fn new(is_short: bool) -> Self {
        Self {
            common: words::common_words().collect(),
            terms: Vec::new(),
            code_names: Vec::new(),
            places: BTreeMap::new(),
            sequences: Vec::new(),
            place: Place::Gist,
            offset: 0,
            is_short,
        }
    }

    pub fn line(&mut self, line: &str, place: Place) {
        self.place = place;
        self.sequences.push(Vec::new());
        if place == Place::Gist {
            for number in compound_numbers(line) {
                self.add(Form::Stem, number, vec![number.to_owned()], WordClass::Telling);
            }
        }
        let mut start = 0;
        while let Some(first) = line[start..].chars().next() {
            let script = Script::of(first);
            let is_flag = script == Script::Spaced && line[..start].ends_with("--");
            let len = line[start..].find(|c| Script::of(c) != script && !(is_flag && c == '-'));
            let end = len.map_or(line.len(), |len| start + len);
            let token = &line[start..end];
            match script {
                Script::Unspaced => self.unspaced(token),
                Script::Spaced if token.len() > MAX_NAME_BYTES => {}
                Script::Spaced if place == Place::Gist && is_short_flag(&line[..start], token) => {
                    let flag = &line[start - 1..end];
                    self.add(Form::Name, flag, vec![flag.to_ascii_lowercase()], WordClass::Telling);
                }
                Script::Spaced if token.is_ascii() => {
                    let is_code = is_written_as_code(&line[..start], token, &line[end..]);
                    if place == Place::Gist && (is_code || words::split(token).len() > 1) {
                        self.add_code_name(&line[..start], token);
                    }
                    self.name(token, is_code);
                }
                Script::Spaced => self.foreign(token),
                Script::None => {}
            }
            self.offset += token.len();
            start = end;
        }
    }

    fn add_code_name(&mut self, before: &str, name: &str) {
        let qualified = before.strip_suffix(['.', '#']).or(before.strip_suffix("::"));
        let owner =
            qualified.and_then(|it| it.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
        let name = CodeName {
            owner: owner.filter(|it| !it.is_empty()).map(str::to_owned),
            name: name.to_owned(),
        };
        if self.code_names.len() < MAX_CODE_NAMES && !self.code_names.contains(&name) {
            self.code_names.push(name);
        }
    }

    fn name(&mut self, name: &str, is_code: bool) {
        let parts = words::split(name);
        let digits = name.bytes().filter(u8::is_ascii_digit).count();
        if parts.len() > 1 {
            let lower = name.trim_matches('_').to_ascii_lowercase();
            let mut spellings = vec![parts.concat().to_ascii_lowercase(), lower];
            spellings.push(parts.join("_").to_ascii_lowercase());
            spellings.push(parts.join("-").to_ascii_lowercase());
            self.add(Form::Name, name, spellings, WordClass::Telling).is_code = true;
            if digits > 4 {
                // The letters of a hash or an address are no words.
                return;
            }
        }
        for part in &parts {
            let lower = part.to_ascii_lowercase();
            let is_number = lower.starts_with(|c: char| c.is_ascii_digit());
            let is_code = is_code && parts.len() == 1;
            let class = match self.class_of(&lower) {
                _ if lower.len() < 2 || (is_number && lower.len() < 3) => continue,
                WordClass::Stop if !is_code => continue,
                WordClass::Vague if !is_code && parts.len() == 1 => WordClass::Vague,
                _ => WordClass::Telling,
            };
            let mut spellings = vec![words::stem_of(&lower)];
            if self.place == Place::Gist {
                spellings.extend(as_two_words(&spellings[0]));
            }
            self.add(Form::Stem, part, spellings, class).is_code |= is_code;
        }
    }

    fn foreign(&mut self, word: &str) {
        let lower = word.to_lowercase();
        let class = self.class_of(&lower);
        if class == WordClass::Stop || lower.chars().count() < 3 {
            return;
        }
        let stem = words::foreign_stem(&lower);
        let mut letters = stem.chars();
        let capital = letters.next().into_iter().flat_map(char::to_uppercase);
        let title = String::from_iter(capital.chain(letters));
        let spellings = [&stem, &title, &stem.to_uppercase()].map(|text| text.to_ascii_lowercase());
        self.add(Form::Start, word, spellings.to_vec(), class);
    }

    /// Without a dictionary, every two neighbouring characters may be a word.
    fn unspaced(&mut self, run: &str) {
        for (typed, english) in glossary::words_in(run) {
            for word in english.split('/') {
                self.add(Form::Stem, typed, vec![words::stem_of(word)], WordClass::Telling);
            }
        }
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
                    if is_katakana && phrase.len() <= MAX_NAME_BYTES { phrase } else { &pair };
                self.add(Form::Anywhere, typed, vec![pair.clone()], WordClass::Telling);
            }
        }
    }

    fn class_of(&self, word: &str) -> WordClass {
        self.common.get(word).copied().unwrap_or(WordClass::Telling)
    }

    fn add(
        &mut self,
        form: Form,
        typed: &str,
        mut spellings: Vec<String>,
        class: WordClass,
    ) -> &mut Term {
        let key = (form, spellings.first().cloned().unwrap_or_default());
        let place = *self.places.entry(key).or_insert(self.terms.len());
        if place == self.terms.len() {
            spellings.sort_unstable();
            spellings.dedup();
            let typed = if self.place == Place::Suggested { "" } else { typed }.to_owned();
            let (is_code, is_opening, is_telling) = (false, false, false);
            self.terms.push(Term {
                typed,
                form,
                weight: 0.0,
                prominence: 0.0,
                is_code,
                is_opening,
                is_telling,
                is_abbreviation: false,
                spellings,
            });
        }
        if let Some(sequence) = self.sequences.last_mut().filter(|_| form != Form::Name) {
            sequence.push(place);
        }
        let term = &mut self.terms[place];
        term.is_opening |= matches!(self.place, Place::Gist | Place::Suggested);
        term.is_telling |= class == WordClass::Telling;
        let (mentions, prominence) = self.place.mention(self.offset);
        term.weight += mentions * if class == WordClass::Telling { 1.0 } else { VAGUE };
        term.prominence = term.prominence.max(prominence);
        term
    }

    /// Code cuts long words short, as it does `maximum`, `environment` and `configuration`.
    fn add_abbreviations(&mut self) {
        for place in 0..self.terms.len() {
            let word = &self.terms[place];
            let is_word = word.form == Form::Stem && word.is_telling && !word.is_code;
            let (lower, mut spellings) = (word.typed.to_ascii_lowercase(), Vec::new());
            for len in ABBREVIATION_LETTERS.filter(|len| is_word && len + 4 <= lower.len()) {
                let Some(start) =
                    lower.get(..len).filter(|it| it.bytes().all(|byte| byte.is_ascii_alphabetic()))
                else {
                    continue;
                };
                if !self.common.contains_key(start)
                    && !self.places.contains_key(&(Form::Stem, start.to_owned()))
                {
                    spellings.push(start.to_owned());
                }
            }
            if !spellings.is_empty() {
                let (typed, weight) = (word.typed.clone(), word.weight * ABBREVIATED);
                self.terms.push(Term { typed, weight, is_abbreviation: true, spellings, ..*word });
            }
        }
    }

    /// The most telling terms, and the places among those of each two that are neighbours.
    pub fn finish(mut self) -> (Vec<Term>, BTreeSet<[usize; 2]>) {
        for term in &mut self.terms {
            term.weight *= term.prominence * (MANY_MENTIONS + 1.0) / (term.weight + MANY_MENTIONS);
        }
        if self.is_short {
            self.add_abbreviations();
        }
        let mut places = vec![None; self.terms.len()];
        let mut terms = Vec::from_iter(self.terms.into_iter().enumerate());
        terms.sort_by(|(_, a), (_, b)| b.promise().total_cmp(&a.promise()));
        terms.truncate(MAX_TERMS);
        for (place, (before, _)) in terms.iter().enumerate() {
            places[*before] = Some(place);
        }
        let mut pairs = BTreeSet::new();
        for sequence in &self.sequences {
            let kept = Vec::from_iter(sequence.iter().filter_map(|&term| places[term]));
            pairs.extend(kept.windows(2).map(|pair| [pair[0], pair[1]]).filter(|[a, b]| a != b));
        }
        (terms.into_iter().map(|(_, term)| term).collect(), pairs)
    }
}

impl Term {
    /// Whether the term is a telling word as it was written, which may be a subject of its own.
    pub fn is_subject(&self) -> bool {
        self.is_telling && !self.is_abbreviation
    }

    /// A guess at the term's weight before any file is read: longer words are rarer, and numbers are noise.
    fn promise(&self) -> f32 {
        let spelling = self.spellings.first().map_or("", String::as_str);
        let digits = spelling.bytes().filter(u8::is_ascii_digit).count();
        let letters = spelling.len() - digits;
        self.weight * letters.clamp(1, 10) as f32 / (1 + digits) as f32
    }
}

/// The ways in which a long word may be spelled as two: `look-around`, `multi_line`.
fn as_two_words(stem: &str) -> Vec<String> {
    let mut spellings = Vec::new();
    if (8..=14).contains(&stem.len()) {
        for (first, second) in (4..=stem.len() - 3).filter_map(|at| stem.split_at_checked(at)) {
            spellings.extend([format!("{first}-{second}"), format!("{first}_{second}")]);
        }
    }
    spellings
}

/// Addresses, versions, dates and times: three or more numbers that say little one by one.
fn compound_numbers(line: &str) -> impl Iterator<Item = &str> {
    const JOINTS: [char; 3] = ['.', ':', '-'];
    let runs = line.split(|c: char| !c.is_ascii_digit() && !JOINTS.contains(&c));
    runs.map(|run| run.trim_matches(JOINTS))
        .filter(|run| run.len() <= MAX_NAME_BYTES && run.matches(JOINTS).count() >= 2)
}

/// The `k` of `-k`.
fn is_short_flag(before: &str, token: &str) -> bool {
    token.len() == 1 && (before.ends_with(" -") || before.ends_with("`-"))
}

/// `` `name` ``, `name(`, `thing.name`, `thing::name`, `_name`, `--name`, or a capital within a sentence.
fn is_written_as_code(before: &str, token: &str, after: &str) -> bool {
    let is_member = before.ends_with("::")
        || before.ends_with("--")
        || before.ends_with('.') && !before.ends_with("..");
    let within_sentence =
        before.strip_suffix(' ').is_some_and(|text| text.ends_with(char::is_lowercase));
    let is_capitalised = token.starts_with(char::is_uppercase);
    is_member
        || after.starts_with('(')
        || before.ends_with('`') && after.starts_with(['`', '.'])
        || token.starts_with('_')
        || within_sentence && is_capitalised
}
