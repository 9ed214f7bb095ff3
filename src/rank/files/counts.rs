//! The one pass over every file. It counts the terms in each text and path, and keeps only the counts.

use crate::base::file_name::{file_name, module_path, split_extension};
use crate::base::parallel;
use crate::code::definitions::by_line::{Style, defined_by};
use crate::code::file_type::FileType;
use crate::code::role::{File, Role, is_translated};
use crate::rank::query::Query;
use crate::rank::query::search::{Form, Hit, is_whole_name};
use crate::rank::query::weighted::idf;

/// A name that stands further into its line is not being defined.
const MAX_NAME_COLUMN: usize = 80;

/// Where a term stands in one file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    term: u16,
    pub in_text: u16,
    pub in_name: bool,
    pub in_folders: bool,
    /// The term is run together with others in the file's name, as `detect` is in `autodetector`.
    pub is_inside_name: bool,
    pub is_defined: bool,
}

impl Count {
    /// The index of the term in the query.
    pub fn term(&self) -> usize {
        self.term.into()
    }
}

#[derive(Debug)]
pub struct FileCounts {
    pub role: Role,
    /// False for bulk, such as a lock file, unless the prompt asks for it.
    pub is_wanted: bool,
    /// Whether the prompt names this very file.
    pub is_named: bool,
    /// In bytes, or 0 if the file was not read.
    pub size: usize,
    /// One for each term that the file has.
    pub counts: Vec<Count>,
    /// The share of the file's name that terms cover.
    pub name_covered: f32,
    /// Whether the file is translated documentation.
    pub is_translated: bool,
}

pub struct TermCounts {
    pub by_file: Vec<FileCounts>,
    /// Each term's weight in the query, times its IDF among the files.
    pub weights: Vec<f32>,
    wants_bulk: bool,
}

impl TermCounts {
    pub fn new(
        query: &Query,
        files: &[File],
        read: &(impl Fn(usize) -> Option<Vec<u8>> + Sync),
    ) -> Self {
        let all = Vec::from_iter(0..files.len());
        let mut wants_bulk = false;
        let mut by_file = count_files(query, files, &all, wants_bulk, read);
        if !by_file.iter().any(|file_counts| file_counts.is_wanted && file_counts.size > 0) {
            // Whoever sweeps nothing but vendored code is asking about it.
            wants_bulk = true;
            by_file = count_files(query, files, &all, wants_bulk, read);
        }
        let mut counts = Self { by_file, weights: Vec::new(), wants_bulk };
        counts.weights = counts.idf_weights(query, |count| count.in_text > 0);
        counts
    }

    /// Counts the `best` files again in what `read` gives, and forgets the text of all others.
    pub fn recount(
        &mut self,
        query: &Query,
        files: &[File],
        best: &[usize],
        read: &(impl Fn(usize) -> Option<Vec<u8>> + Sync),
    ) {
        let mut is_recounted = vec![false; files.len()];
        for (&file, file_counts) in
            best.iter().zip(count_files(query, files, best, self.wants_bulk, read))
        {
            self.by_file[file] = file_counts;
            is_recounted[file] = true;
        }
        self.weights = self.idf_weights(query, |count| count.in_text > 0);
        for (file_counts, _) in self.by_file.iter_mut().zip(is_recounted).filter(|(_, is)| !is) {
            file_counts.counts.retain(|count| count.in_name || count.in_folders);
            for count in &mut file_counts.counts {
                (count.in_text, count.is_defined, count.is_inside_name) = (0, false, false);
            }
        }
    }

    /// Each term's weight, times its IDF, where a file has the term if `is_there`.
    pub fn idf_weights(&self, query: &Query, is_there: impl Fn(&Count) -> bool) -> Vec<f32> {
        let mut files_with = vec![0; query.terms.len()];
        // A manual in twenty languages would make the words of its subjects look common.
        let files = self.by_file.iter().filter(|file| !file.is_translated);
        for count in files.clone().flat_map(|file| &file.counts).filter(|count| is_there(count)) {
            files_with[count.term()] += 1;
        }
        let among = files.filter(|file| file.size > 0).count();
        let terms = query.terms.iter().zip(files_with);
        terms.map(|(term, having)| term.weight * idf(having, among)).collect()
    }
}

fn count_files(
    query: &Query,
    files: &[File],
    chosen: &[usize],
    wants_bulk: bool,
    read: &(impl Fn(usize) -> Option<Vec<u8>> + Sync),
) -> Vec<FileCounts> {
    parallel::map(chosen, |&file| FileCounts::new(query, &files[file], wants_bulk, || read(file)))
}

impl FileCounts {
    fn new(
        query: &Query,
        file: &File,
        wants_bulk: bool,
        read: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Self {
        let is_wanted = |role: Role| {
            !role.is_bulk() || wants_bulk || query.asks_about(role) || names(query, file.path, role)
        };
        let mut role = Role::of_path(file);
        let text = if is_wanted(role) { read() } else { None };
        let text = text.as_deref().unwrap_or_default();
        role = role.given_text(file.path, text);

        let mut counts = vec![Count::default(); query.terms.len()];
        let is_wanted = is_wanted(role);
        if is_wanted {
            count_in_text(query, FileType::of(file.path), text, &mut counts);
        }
        let name_covered = count_in_path(query, file.path, &mut counts);
        let mut found = Vec::new();
        for (term, count) in (0..=u16::MAX).zip(counts) {
            if count.in_text > 0 || count.in_name || count.in_folders || count.is_inside_name {
                found.push(Count { term, ..count });
            }
        }
        let is_translated = role == Role::Document && is_translated(file.path);
        let is_named = role != Role::Source && names(query, file.path, role);
        let size = if is_wanted { text.len() } else { 0 };
        Self { role, is_wanted, is_named, size, counts: found, name_covered, is_translated }
    }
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
    for (term, count) in query.terms.iter().zip(counts) {
        // A few letters may stand in a name by chance, unless the text has them as a word too.
        let is_plausible = count.in_text > 0 || covered > 0 && term.form == Form::Name;
        count.is_inside_name =
            is_plausible && term.spellings.iter().any(|it| it.len() >= 4 && lower.contains(it));
    }
    covered as f32 / name.len().max(1) as f32
}
