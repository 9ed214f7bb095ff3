//! The first choice: which files to read closely. `counts` reads every file once, and the features
//! here come from its counts and from the paths alone.

mod counts;

use std::collections::HashMap;

use aho_corasick::AhoCorasick;

use self::counts::{Count, FileCounts, TermCounts};
use super::model::{Context, Feature, Features};
use super::query::Query;
use super::query::search::Form;
use super::query::weighted::bm25_tf;
use crate::base::file_name::extension;
use crate::base::parallel;
use crate::code::names::Texts;
use crate::code::role::{File, Role};

/// Of a large project, this many files are read after all have been skimmed.
const MAX_FILES_READ: usize = 300;
const MAX_MATCHED_WORDS: usize = 5;

pub struct Ranking {
    /// The files that match, best first.
    pub matches: Vec<Match>,
    counts: TermCounts,
}

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub file: usize,
    pub role: Role,
    /// In bytes, or 0 if the file was not read.
    pub size: usize,
    /// The chance that this file holds what is needed.
    pub chance: f32,
}

impl Ranking {
    /// Skimmed bytes only decide which of very many files are read, since they are not redacted. The
    /// others are ranked by their paths.
    pub fn new(query: &Query, context: Context, files: &[File], texts: &dyn Texts) -> Self {
        let read = &|file| texts.read(file).map(String::into_bytes);
        let counts = if files.len() <= 2 * MAX_FILES_READ {
            TermCounts::new(query, files, read)
        } else {
            let mut counts = TermCounts::new(query, files, &|file| texts.skim(file));
            let best = matches(query, context, files, &counts).into_iter().take(MAX_FILES_READ);
            counts.recount(query, files, &Vec::from_iter(best.map(|it| it.file)), read);
            counts
        };
        Self { matches: matches(query, context, files, &counts), counts }
    }

    /// The IDF-scaled weight of each query term, by index.
    pub fn weights(&self) -> &[f32] {
        &self.counts.weights
    }

    /// The files that match nothing, in the order of their roles.
    pub fn rest(&self, query: &Query) -> Vec<usize> {
        let files = &self.counts.by_file;
        let mut rest = Vec::from_iter((0..files.len()).filter(|&it| !is_match(query, &files[it])));
        rest.sort_by_key(|&file| files[file].role as u8);
        rest
    }

    /// Up to five words of the prompt, as typed, that did most for the file of this index.
    pub fn matched<'q>(&self, query: &'q Query, file: usize) -> Vec<&'q str> {
        let value = |count: &Count| {
            let in_path = f32::from(count.in_name) + f32::from(count.in_folders) / 2.0;
            self.weights()[count.term()] * (bm25_tf(count.in_text.into(), 1.0) + in_path)
        };
        let mut counts =
            Vec::from_iter(self.counts.by_file.get(file).into_iter().flat_map(|it| &it.counts));
        counts.sort_by(|a, b| value(b).total_cmp(&value(a)));
        let mut words = Vec::new();
        for term in counts.into_iter().map(|count| &query.terms[count.term()]) {
            if term.is_telling && !term.typed.is_empty() && !words.contains(&&*term.typed) {
                words.push(term.typed.as_str());
            }
        }
        words.truncate(MAX_MATCHED_WORDS);
        words
    }

    /// The prompt's telling words that no file holds, even inside another word.
    pub fn unmatched(&self, query: &Query, files: &[File], texts: &dyn Texts) -> Vec<String> {
        let counts = self.counts.by_file.iter().flat_map(|file| &file.counts);
        let mut is_found = vec![false; query.terms.len()];
        counts.for_each(|count| is_found[count.term()] = true);
        let mut missing = Vec::from_iter(
            query.subjects().filter(|term| term.is_opening && !term.typed.is_empty()),
        );
        missing.retain(|term| {
            let mut variants = query.terms.iter().zip(&is_found);
            // Pairs of characters are no words, and most match nothing.
            let is_word = term.form == Form::Start || term.typed.is_ascii();
            is_word && !variants.any(|(other, &is)| is && other.typed == term.typed)
        });
        missing.retain(|term| !any_holds(term.spellings.iter().map(String::as_str), files, texts));
        let words = Vec::from_iter(missing.into_iter().map(|term| term.typed.as_str()));
        let is_part = |word: &str| words.iter().any(|other| *other != word && other.contains(word));
        words.iter().filter(|word| !is_part(word)).map(|&word| word.to_owned()).collect()
    }
}

/// Whether the path or the text of any of `files` has one of `words`, even inside another word.
pub fn any_holds<'w>(
    words: impl Iterator<Item = &'w str>,
    files: &[File],
    texts: &dyn Texts,
) -> bool {
    let Ok(finder) = AhoCorasick::builder().ascii_case_insensitive(true).build(words) else {
        return true;
    };
    let holds = |&file: &usize| {
        finder.is_match(files[file].path)
            || texts.skim(file).is_some_and(|bytes| finder.is_match(&bytes))
                && texts.read(file).is_some_and(|text| finder.is_match(&text))
    };
    finder.patterns_len() > 0
        && parallel::map_until(&Vec::from_iter(0..files.len()), holds, |&holds| holds)
            .contains(&true)
}

fn is_match(query: &Query, file: &FileCounts) -> bool {
    let has_term = file.counts.iter().any(|count| query.terms[count.term()].is_telling);
    file.is_wanted && (has_term || query.asks_about(file.role))
}

fn matches(query: &Query, context: Context, files: &[File], counts: &TermCounts) -> Vec<Match> {
    let found = Vec::from_iter((0..files.len()).filter(|&it| is_match(query, &counts.by_file[it])));
    let mut features = word_features(query, counts, &found);
    add_layout(files, counts, &found, &mut features);
    add_citations(query, files, &found, &mut features);
    let chances = context.chances(&mut features);
    #[cfg(feature = "internals")]
    super::fitting::record(super::fitting::Among::Files, context, &features, &chances, |at| {
        super::fitting::Rival { path: files[found[at]].path.into(), ..Default::default() }
    });
    let mut matches = Vec::from_iter(found.iter().zip(chances).map(|(&file, chance)| {
        let FileCounts { role, size, .. } = counts.by_file[file];
        Match { file, role, size, chance }
    }));
    matches.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    matches
}

fn word_features(query: &Query, counts: &TermCounts, found: &[usize]) -> Vec<Features> {
    let in_paths = counts.idf_weights(query, |count| count.in_name || count.in_folders);
    let as_defined = counts.idf_weights(query, |count| count.is_defined);
    let sizes = counts.by_file.iter().map(|file| file.size).filter(|&size| size > 0);
    let usual_size = sizes.clone().sum::<usize>() as f32 / sizes.count().max(1) as f32;

    let mut all = vec![Features::default(); found.len()];
    for (features, file) in all.iter_mut().zip(found.iter().map(|&it| &counts.by_file[it])) {
        for count in &file.counts {
            let (term, weight) = (count.term(), counts.weights[count.term()]);
            let length = file.size as f32 / usual_size.max(1.0);
            features[Feature::Text] += weight * bm25_tf(count.in_text.into(), length);
            if count.in_text > 0 && query.terms[term].is_opening {
                features[Feature::Subject] += weight;
            }
            if count.in_name {
                features[Feature::FileName] += in_paths[term] * (0.5 + file.name_covered);
            } else if count.is_inside_name {
                features[Feature::InsideName] += weight;
            } else if count.in_folders {
                features[Feature::Folders] += in_paths[term];
            }
            if count.is_inside_name && query.terms[term].form == Form::Name {
                features[Feature::WholeName] = 1.0;
            }
            if count.is_defined {
                features[Feature::Definer] += as_defined[term];
            }
        }
        for feature in [Feature::Text, Feature::FileName] {
            features[feature] = features[feature].sqrt();
        }
        features[Feature::Size] = (file.size.clamp(100, 300_000) as f32).ln();
        features[Feature::Translated] = file.is_translated.into();
        features[Feature::Asked] = query.asks.contains(&file.role).into();
        let role = match file.role {
            Role::Source => continue,
            Role::Test => Feature::Test,
            Role::Example => Feature::Example,
            role if role.is_settings() => Feature::Settings,
            Role::Data => Feature::Data,
            _ => Feature::Document,
        };
        features[role] = 1.0;
        features[Feature::Named] = file.is_named.into();
    }
    all
}

/// How much of the project's source is like each file, in its language and in its top folder.
fn add_layout(files: &[File], counts: &TermCounts, found: &[usize], all: &mut [Features]) {
    let top_folder: fn(&str) -> &str = |path| path.split_once('/').map_or("", |(top, _)| top);
    for (feature, key) in
        [(Feature::MainLanguage, extension as _), (Feature::MainFolder, top_folder)]
    {
        let (mut sizes, mut total) = (HashMap::<&str, usize>::new(), 1);
        for (file, counted) in
            files.iter().zip(&counts.by_file).filter(|it| it.1.role == Role::Source)
        {
            *sizes.entry(key(file.path)).or_default() += counted.size;
            total += counted.size;
        }
        for (features, &file) in all.iter_mut().zip(found) {
            let size = sizes.get(key(files[file].path)).copied().unwrap_or(0);
            features[feature] = size as f32 / total as f32;
        }
    }
}

/// A citation that fits several files, such as `utils.py`, is shared among them.
fn add_citations(query: &Query, files: &[File], found: &[usize], all: &mut [Features]) {
    let mut fitting = HashMap::<String, Vec<usize>>::new();
    for (at, &file) in found.iter().enumerate() {
        if let Some(ending) = query.cited.path(&files[file].path.to_ascii_lowercase()) {
            fitting.entry(ending.to_owned()).or_default().push(at);
        }
    }
    for sharing in fitting.values() {
        for &at in sharing {
            all[at][Feature::CitedPath] = 1.0 / sharing.len() as f32;
        }
    }
}
