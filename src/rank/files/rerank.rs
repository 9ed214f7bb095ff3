//! The finalists are the files that did best in the survey. They are read again for the signals
//! that would cost too much for every file.

use crate::base::file_name::folder;
use crate::base::parallel;
use crate::code::definitions::by_line::Style;
use crate::code::role::File;
use crate::code::role::Role;
use crate::rank::files::imports::Modules;
use crate::rank::files::term_counts::Survey;
use crate::rank::passages::segmentation::Layout;
use crate::rank::query::weighted::Lens;
use crate::rank::weights::{self, Signal, Signals, chances, frequency};

const MOST_FINALISTS: usize = 60;
const MOST_BYTES: usize = 32 << 20;
/// How many definitions a usual file has, for BM25.
const USUAL_DEFINITIONS: f32 = 20.0;

/// `found` is best first.
pub fn add_signals<T: AsRef<str>>(
    lens: Lens,
    found: &[usize],
    files: &[File],
    survey: &Survey,
    read: &(impl Fn(usize) -> Option<T> + Sync),
    signals: &mut [Signals],
) {
    let mut bytes = 0;
    let within = found.iter().take(MOST_FINALISTS).take_while(|&&file| {
        bytes += survey.tallies[file].size;
        bytes <= MOST_BYTES
    });
    let finalists = &found[..within.count()];
    let mut sources = finalists.to_vec();
    // Whoever includes a header leans on the code behind it.
    sources.retain(|&file| {
        survey.tallies[file].role == Role::Source && !files[file].path.ends_with(".h")
    });
    let modules = Modules::new(files, &sources);
    let looks = parallel::map(finalists, |&file| {
        let Some(text) = read(file) else { return (0.0, 0.0, Vec::new()) };
        let text = text.as_ref();
        (lens.read(text).pairs, in_names(lens, files[file].path, text), modules.imported_by(text))
    });
    for (&file, &(pairs, names, _)) in finalists.iter().zip(&looks) {
        signals[file][Signal::Pairs] = pairs;
        signals[file][Signal::Names] = names;
    }

    let best = Signals::best_of(finalists.iter().map(|&file| &signals[file]));
    let votes = finalists.iter().map(|&file| {
        weights::vote(
            signals[file].score(&best, lens.query.is_question),
            survey.tallies[file].prior,
        )
    });
    let votes = chances(&Vec::from_iter(votes));
    for ((&voter, vote), (_, _, imported)) in finalists.iter().zip(votes).zip(looks) {
        for sharing in imported.into_iter().map(|module| &modules.files[module]) {
            for &file in sharing.iter().filter(|&&file| file != voter) {
                signals[file][Signal::Imported] += vote / sharing.len() as f32;
            }
        }
        for &file in finalists {
            if file != voter && folder(files[file].path) == folder(files[voter].path) {
                signals[file][Signal::Siblings] += vote;
            }
        }
    }
}

/// BM25 of the names that `text` defines, or of its headings.
fn in_names(lens: Lens, path: &str, text: &str) -> f32 {
    let parts = Layout::new(Style::of(path), text, usize::MAX).parts;
    let names = Vec::from_iter(parts.iter().map(|part| &text[part.name.clone()]));
    let length = names.len() as f32 / USUAL_DEFINITIONS;
    let counts = lens.read(&names.join("\n")).counts;
    counts.into_iter().map(|(term, count)| lens.worth[term] * frequency(count, length)).sum()
}
