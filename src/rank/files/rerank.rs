//! Reranking reads the best files again, for the signals that would cost too much for every file.

use crate::base::file_name::folder;
use crate::base::parallel;
use crate::code::languages::Language;
use crate::code::names::Modules;
use crate::code::role::File;
use crate::code::role::Role;
use crate::rank::files::term_counts::TermCounts;
use crate::rank::passages::segmentation::Segmentation;
use crate::rank::passages::segmentation::Structure;
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::weights::{self, Signal, Signals, bm25_tf, softmax};

const MAX_RERANKED_FILES: usize = 60;
const MAX_BYTES: usize = 32 << 20;
/// How many definitions a usual file has, for BM25.
const USUAL_DEFINITIONS: f32 = 20.0;

/// `found` is best first.
pub fn add_signals<T: AsRef<str>>(
    weighted: WeightedQuery,
    found: &[usize],
    files: &[File],
    counts: &TermCounts,
    read: &(impl Fn(usize) -> Option<T> + Sync),
    signals: &mut [Signals],
) {
    let mut bytes = 0;
    let within = found.iter().take(MAX_RERANKED_FILES).take_while(|&&file| {
        bytes += counts.by_file[file].size;
        bytes <= MAX_BYTES
    });
    let best_files = &found[..within.count()];
    let mut sources = best_files.to_vec();
    // Whoever includes a header leans on the code behind it.
    sources.retain(|&file| {
        let is_header = Language::of(files[file].path, "").is_some_and(|it| it.syntax().is_header);
        counts.by_file[file].role == Role::Source && !is_header
    });
    let modules = Modules::new(files, &sources);
    let looks = parallel::map(best_files, |&file| {
        let Some(text) = read(file) else { return (0.0, 0.0, Vec::new()) };
        let text = text.as_ref();
        (
            weighted.text(text).pairs,
            in_names(weighted, files[file].path, text),
            modules.imported_by(files[file].path, text),
        )
    });
    for (&file, &(pairs, names, _)) in best_files.iter().zip(&looks) {
        signals[file][Signal::Pairs] = pairs;
        signals[file][Signal::Names] = names;
    }

    let best = Signals::best_of(best_files.iter().map(|&file| &signals[file]));
    let votes = best_files.iter().map(|&file| {
        weights::vote(
            signals[file].score(&best, weighted.query.is_question),
            counts.by_file[file].prior,
        )
    });
    let votes = softmax(&Vec::from_iter(votes));
    for ((&voter, vote), (_, _, imported)) in best_files.iter().zip(votes).zip(looks) {
        for sharing in imported {
            for &file in sharing.iter().filter(|&&file| file != voter) {
                signals[file][Signal::Imported] += vote / sharing.len() as f32;
            }
        }
        for &file in best_files {
            if file != voter && folder(files[file].path) == folder(files[voter].path) {
                signals[file][Signal::Siblings] += vote;
            }
        }
    }
}

/// BM25 of the names that `text` defines, or of its headings.
fn in_names(weighted: WeightedQuery, path: &str, text: &str) -> f32 {
    let parts = Segmentation::new(Structure::of(path), text, usize::MAX).parts;
    let names = Vec::from_iter(parts.iter().map(|part| &text[part.name.clone()]));
    let length = names.len() as f32 / USUAL_DEFINITIONS;
    let counts = weighted.text(&names.join("\n")).counts;
    counts.into_iter().map(|(term, count)| weighted.weights[term] * bm25_tf(count, length)).sum()
}
