//! The one pass over every file. It counts the terms in each text and path, and keeps only the counts.

use std::collections::HashMap;

use crate::base::file_name::{file_name, module_path, split_extension};
use crate::base::parallel;
use crate::code::definitions::by_line::{Style, defined_by};
use crate::code::file_type::FileType;
use crate::code::role::File;
use crate::code::role::{Role, is_translated};
use crate::rank::query::Query;
use crate::rank::query::search::{Hit, is_whole_name};
use crate::rank::weights::{self, Signal, Signals, bm25_tf, idf};

/// A name that stands further into its line is not being defined.
const MAX_NAME_COLUMN: usize = 80;

/// Where a term stands in one file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub term: u16,
    pub in_text: u16,
    pub in_name: bool,
    pub in_folders: bool,
    /// The term is run together with others in the file's name, as `detect` is in `autodetector`.
    is_inside_name: bool,
    is_defined: bool,
}

#[derive(Debug)]
pub struct FileCounts {
    pub role: Role,
    /// False for bulk, such as a lock file, unless the prompt asks for it.
    pub is_wanted: bool,
    pub prior: f32,
    /// In bytes, or 0 if the file was not read.
    pub size: usize,
    /// One for each term that the file has.
    pub counts: Vec<Count>,
    /// The share of the file's name that terms cover.
    name_covered: f32,
    /// Whether the file is translated documentation.
    is_translated: bool,
}

pub struct TermCounts {
    pub by_file: Vec<FileCounts>,
    /// Each term's weight in the query, times its IDF among the files.
    pub weights: Vec<f32>,
    wants_bulk: bool,
}

impl TermCounts {
    pub fn new<B: AsRef<[u8]>>(
        query: &Query,
        files: &[File],
        read: &(impl Fn(usize) -> Option<B> + Sync),
    ) -> Self {
        let all = Vec::from_iter(0..files.len());
        let mut wants_bulk = false;
        let mut by_file = count_files(query, files, &all, wants_bulk, read);
        if !by_file.iter().any(|file_counts| file_counts.is_wanted && file_counts.size > 0) {
            // Whoever sweeps nothing but vendored code is asking about it.
            wants_bulk = true;
            by_file = count_files(query, files, &all, wants_bulk, read);
        }
        let worth = idf_weights(query, &by_file, |count| count.in_text > 0);
        Self { by_file, weights: worth, wants_bulk }
    }

    /// Counts the `best` files again in what `read` gives, and forgets the text of all others.
    pub fn recount<B: AsRef<[u8]>>(
        &mut self,
        query: &Query,
        files: &[File],
        best: &[usize],
        read: &(impl Fn(usize) -> Option<B> + Sync),
    ) {
        let mut is_recounted = vec![false; files.len()];
        for (&file, file_counts) in
            best.iter().zip(count_files(query, files, best, self.wants_bulk, read))
        {
            self.by_file[file] = file_counts;
            is_recounted[file] = true;
        }
        self.weights = idf_weights(query, &self.by_file, |count| count.in_text > 0);
        for (file_counts, _) in self.by_file.iter_mut().zip(is_recounted).filter(|(_, is)| !is) {
            file_counts.counts.retain(|count| count.in_name || count.in_folders);
            for count in &mut file_counts.counts {
                (count.in_text, count.is_defined, count.is_inside_name) = (0, false, false);
            }
        }
    }

    /// The signals of each file that the counts alone give.
    pub fn signals(&self, query: &Query, files: &[File]) -> Vec<Signals> {
        let in_paths = idf_weights(query, &self.by_file, |count| count.in_name || count.in_folders);
        let as_defined = idf_weights(query, &self.by_file, |count| count.is_defined);
        let read = self.by_file.iter().map(|file_counts| file_counts.size).filter(|&size| size > 0);
        let usual_size = read.clone().sum::<usize>() as f32 / read.count().max(1) as f32;

        let mut all = Vec::with_capacity(files.len());
        for file_counts in &self.by_file {
            let mut signals = Signals::default();
            let length = file_counts.size as f32 / usual_size.max(1.0);
            for count in &file_counts.counts {
                let term = usize::from(count.term);
                signals[Signal::Text] += self.weights[term] * bm25_tf(count.in_text.into(), length);
                if count.in_text > 0 && query.terms[term].is_opening {
                    signals[Signal::Subject] += self.weights[term];
                }
                if count.is_inside_name && !count.in_name {
                    signals[Signal::InsideName] += self.weights[term];
                }
                if count.in_name {
                    signals[Signal::FileName] += in_paths[term] * (0.5 + file_counts.name_covered);
                } else if count.in_folders {
                    signals[Signal::Folders] += in_paths[term];
                }
                if count.is_defined {
                    signals[Signal::Definer] += as_defined[term];
                }
            }
            signals[Signal::Size] = (file_counts.size.clamp(100, 300_000) as f32).ln();
            all.push(signals);
        }
        add_citations(query, files, &mut all);
        all
    }
}

fn count_files<B: AsRef<[u8]>>(
    query: &Query,
    files: &[File],
    chosen: &[usize],
    wants_bulk: bool,
    read: &(impl Fn(usize) -> Option<B> + Sync),
) -> Vec<FileCounts> {
    parallel::map(chosen, |&file| FileCounts::new(query, &files[file], wants_bulk, || read(file)))
}

/// Each term's weight, times its IDF, where a file has the term if `is_there`.
fn idf_weights(
    query: &Query,
    by_file: &[FileCounts],
    is_there: impl Fn(&Count) -> bool,
) -> Vec<f32> {
    let mut files_with = vec![0; query.terms.len()];
    // A manual in twenty languages would make the words of its subjects look common.
    let by_file = by_file.iter().filter(|file_counts| !file_counts.is_translated);
    for count in
        by_file.clone().flat_map(|file_counts| &file_counts.counts).filter(|count| is_there(count))
    {
        files_with[usize::from(count.term)] += 1;
    }
    let among = by_file.filter(|file_counts| file_counts.size > 0).count();
    let terms = query.terms.iter().zip(files_with);
    terms.map(|(term, having)| term.weight * idf(having, among)).collect()
}

/// A citation that fits several files, such as `utils.py`, is shared among them.
fn add_citations(query: &Query, files: &[File], signals: &mut [Signals]) {
    let mut fitting = HashMap::<String, Vec<usize>>::new();
    for (index, file) in files.iter().enumerate() {
        if let Some(ending) = query.cited.path(&file.path.to_ascii_lowercase()) {
            fitting.entry(ending.to_owned()).or_default().push(index);
        }
    }
    for indexes in fitting.values() {
        for &index in indexes {
            signals[index][Signal::CitedPath] = 1.0 / indexes.len() as f32;
        }
    }
}

impl FileCounts {
    fn new<B: AsRef<[u8]>>(
        query: &Query,
        file: &File,
        wants_bulk: bool,
        read: impl FnOnce() -> Option<B>,
    ) -> Self {
        let is_wanted = |role: Role| {
            !role.is_bulk() || wants_bulk || query.asks_about(role) || names(query, file.path, role)
        };
        let mut role = Role::of_path(file);
        let text = if is_wanted(role) { read() } else { None };
        let text = text.as_ref().map_or(&[][..], AsRef::as_ref);
        role = role.given_text(file.path, text);

        let mut counts = vec![Count::default(); query.terms.len()];
        let is_wanted = is_wanted(role);
        if is_wanted {
            count_in_text(query, FileType::of(file.path), text, &mut counts);
        }
        let name_covered = count_in_path(query, file.path, &mut counts);
        let mut found = Vec::new();
        for (term, count) in (0..=u16::MAX).zip(counts) {
            if count.in_text > 0 || count.in_name || count.in_folders {
                found.push(Count { term, ..count });
            }
        }
        let is_translated = role == Role::Document && is_translated(file.path);
        let prior = prior(query, file.path, role, is_translated);
        let size = if is_wanted { text.len() } else { 0 };
        Self { role, is_wanted, prior, size, counts: found, name_covered, is_translated }
    }
}

fn prior(query: &Query, path: &str, role: Role, is_translated: bool) -> f32 {
    if role != Role::Source && names(query, path, role) {
        return if query.is_short { weights::NAMED } else { 0.0 };
    }
    let prior = if query.asks.contains(&role) {
        weights::prior_when_asked(role, query.is_short)
    } else {
        weights::prior(role)
    };
    if is_translated { prior + weights::TRANSLATED } else { prior }
}

/// Whether the question names this very file. A long report names many files in passing.
fn names(query: &Query, path: &str, role: Role) -> bool {
    if !query.is_short && !role.is_bulk() {
        return false;
    }
    let path = path.to_ascii_lowercase();
    // A piped diff cites its lock files, and is not about them.
    let cited = if role.is_bulk() || role == Role::Data { &query.named } else { &query.cited };
    match cited.path(&path) {
        Some(ending) => query.is_short || ending.contains('/'),
        None => {
            query.is_short && role.is_bulk() && query.has_name(split_extension(file_name(&path)).0)
        }
    }
}

fn count_in_text(query: &Query, file_type: FileType, text: &[u8], counts: &mut [Count]) {
    query.searcher.each_hit(text, |hit| {
        let count = &mut counts[hit.term];
        count.in_text = count.in_text.saturating_add(1);
        if let FileType::Code(style) = file_type
            && !count.is_defined
            && query.terms[hit.term].is_code
        {
            count.is_defined = is_being_defined(text, hit, style);
        }
    });
}

fn is_being_defined(text: &[u8], hit: Hit, style: Style) -> bool {
    let near = hit.start.saturating_sub(MAX_NAME_COLUMN);
    let follows_space = text[near..hit.start].last().is_none_or(|byte| b" *_:\n".contains(byte));
    if !follows_space || !is_whole_name(text, hit.start, hit.end) {
        return false;
    }
    let start = match memchr::memrchr(b'\n', &text[near..hit.start]) {
        Some(line_end) => near + line_end + 1,
        None if near == 0 => 0,
        None => return false,
    };
    let rest = &text[hit.end..text.len().min(hit.end + 2 * MAX_NAME_COLUMN)];
    let end = hit.end + memchr::memchr(b'\n', rest).unwrap_or(rest.len());
    defined_by(&text[start..end], style)
        .is_some_and(|defined| defined.name.contains(&(hit.start - start)))
}

/// Returns the share of the name that terms cover.
fn count_in_path(query: &Query, path: &str, counts: &mut [Count]) -> f32 {
    let path = module_path(path);
    let name = file_name(path);
    let (mut covered, mut covered_to) = (0, path.len() - name.len());
    query.searcher.each_hit(path.as_bytes(), |hit| {
        if hit.start < path.len() - name.len() {
            counts[hit.term].in_folders = true;
        } else {
            counts[hit.term].in_name = true;
            covered += hit.end.saturating_sub(hit.start.max(covered_to));
            covered_to = covered_to.max(hit.end);
        }
    });
    let lower = name.to_ascii_lowercase();
    for (term, count) in query.terms.iter().zip(counts).filter(|(_, count)| count.in_text > 0) {
        count.is_inside_name = term.spellings.iter().any(|it| it.len() >= 4 && lower.contains(it));
    }
    covered as f32 / name.len().max(1) as f32
}
