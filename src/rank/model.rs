//! The one linear model. A choice is among rivals: the files to read, the passages to show, or the
//! links to show. A rival's score is the weighted sum of its features, and its chance is the softmax
//! of the scores. The weights are in `weights.txt`, which `tests/bench/weights` fits and writes.

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

/// Declares the features. A `relative` one counts as a share of its best value among the rivals.
macro_rules! features {
    (relative: $($(#[$doc:meta])* $relative:ident,)* ; absolute: $($(#[$more:meta])* $absolute:ident,)*) => {
        /// Something that speaks for a rival or against it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature {
            $($(#[$doc])* $relative,)*
            $($(#[$more])* $absolute,)*
        }
        pub const NAMES: &[&str] = &[$(stringify!($relative),)* $(stringify!($absolute),)*];
        const RELATIVE_COUNT: usize = [$(Feature::$relative,)*].len();
    };
}

features! {
    relative:
    /// The square root of BM25 of a file's text.
    Text,
    /// A file has the words of the prompt's first line, however few times.
    Subject,
    /// A file defines a name that is written as code.
    Definer,
    /// The square root of the words of a file's name.
    FileName,
    /// Words that are run together in a file's name, as `detect` is in `autodetector`.
    InsideName,
    /// Words of a file's folders.
    Folders,
    /// BM25 of the conditions in a passage.
    ConditionWords,
    /// A passage's file has two words in the order of the prompt.
    FilePhrases,
    /// BM25 of the names that a passage's file defines, or of its headings.
    FileNames,
    /// What a passage defines is a whole term.
    Defined,
    /// Words of the name that a passage defines.
    NameWords,
    /// Words of the name of a passage's type, or of its heading.
    Within,
    /// Likely files import a passage's file.
    Imported,
    /// Likely files are in the folder of a passage's file.
    Siblings,
    ;
    absolute:
    /// A file's name is a whole term, or holds a name of several words.
    WholeName,
    /// A file's path is cited, as in a stack trace.
    CitedPath,
    /// The logarithm of a file's size.
    Size,
    /// The share of the project's source that has a file's extension.
    MainLanguage,
    /// The share of the project's source that is under a file's top folder.
    MainFolder,
    /// A file is a test.
    Test,
    /// A file is an example or a benchmark.
    Example,
    /// A file is a document, or bulk that the prompt asks for.
    Document,
    /// A file is a manifest, a CI job, settings or a template.
    Settings,
    /// A file is data.
    Data,
    /// A file is translated documentation.
    Translated,
    /// The prompt speaks of a file's role, such as tests.
    Asked,
    /// The prompt cites a file that is not source.
    Named,
    /// The logarithm of the chance of a passage's file.
    FileChance,
    /// The logarithm of the number of passages that share that chance.
    FilePassages,
    /// A passage's file is not source.
    NotSource,
    /// A passage is in a file of settings.
    InSettings,
    /// A passage is in an untranslated document, in a file such as a changelog or a licence
    /// (`Role::is_bulk`), or in an example when the prompt asks for examples.
    InDocument,
    /// A passage is in a test, and the prompt does not speak of tests.
    InTest,
    /// The logarithm of a passage's BM25, in which a word that is all over its file counts for little.
    Words,
    /// The words of the passages before and after a passage.
    Adjacent,
    /// The share of the prompt's first line that a passage's name has, times the share of the name that it is.
    NameCoverage,
    /// The logarithm of how many of the first line's telling words a passage has.
    Terms,
    /// A line of a passage is cited by number.
    CitedLine,
    /// A passage starts its file, with the file's purpose and imports.
    Start,
    /// A passage is a function.
    Function,
    /// The share of a passage's lines that are statements.
    Statements,
    /// The logarithm of a passage's size.
    Length,
    /// The logarithm of how many passages define the same name.
    Namesakes,
    /// A passage has rare names that the likeliest passages have.
    SharedNames,
    /// The likeliest passages hold the name that a passage defines.
    Callee,
    /// The names in the likeliest passages resolve to a passage.
    Used,
    /// A frame of a trace is in a passage.
    Frame,
    /// The mass that a walk from the frames brings to a passage.
    Reach,
    /// A failing test's file is named for a passage's file.
    Tested,
    /// A reranker picked a passage: the more, the earlier in its reply.
    Picked,
    /// The rival of all passages: that none of them is needed.
    Nothing,
    /// For that rival, the logarithm of the number of the prompt's telling words.
    NothingTerms,
    /// For that rival, the prompt asks how, where, which or why, as a review's does not.
    NothingInquiry,
    /// The logarithm of the probability that a link's name means what it leads to.
    Certainty,
    /// The logarithm of a link's place among those of its seed.
    Order,
    /// A link leads to a use, and not to a definition.
    Use,
    /// A link's name is that of a type or a value.
    NotFunction,
}

const COUNT: usize = NAMES.len();

#[derive(Clone, Copy, Debug)]
pub struct Features(pub [f32; COUNT]);

impl Default for Features {
    fn default() -> Self {
        Self([0.0; COUNT])
    }
}

impl Index<Feature> for Features {
    type Output = f32;

    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Feature> for Features {
    fn index_mut(&mut self, feature: Feature) -> &mut f32 {
        &mut self.0[feature as usize]
    }
}

/// What kind of request it is. Each field scales one column of the weights.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    /// From 1 for a few words to 0 for a long report.
    pub brevity: f32,
    /// A failure is piped, and leads into the project.
    pub is_failure: bool,
    /// The words stand beside code at hand, such as a diff, which may be all that they are about.
    pub is_beside: bool,
    /// The prompt asks for a change, which tends to touch more places than an answer needs.
    pub is_change: bool,
    /// A reranker has picked some places.
    pub has_picks: bool,
}

pub const COLUMNS: usize = 6;

/// A row for each feature, and then one for the logarithm of the least worth that `--auto` shows.
static TABLE: LazyLock<Vec<[f32; COLUMNS]>> = LazyLock::new(|| {
    #[cfg(feature = "internals")]
    if let Some(table) = super::fitting::table_on_trial() {
        return parse(&table);
    }
    parse(include_str!("weights.txt"))
});

fn parse(table: &str) -> Vec<[f32; COLUMNS]> {
    let mut rows = vec![[0.0; COLUMNS]; COUNT + 1];
    for line in table.lines() {
        let mut fields = line.split_whitespace();
        let name = fields.next().unwrap_or_default();
        if let Some(row) = NAMES.iter().chain([&"Stop"]).position(|other| *other == name) {
            rows[row].fill_with(|| fields.next().and_then(|it| it.parse().ok()).unwrap_or(0.0));
        }
    }
    rows
}

impl Context {
    pub fn columns(self) -> [f32; COLUMNS] {
        let is_change = self.is_change && !self.is_failure && !self.is_beside;
        let [beside, change] = [self.is_beside, is_change].map(|is| f32::from(is) * self.brevity);
        [1.0, self.brevity, self.is_failure.into(), beside, change, self.has_picks.into()]
    }

    fn weights(self) -> Vec<f32> {
        let columns = self.columns();
        TABLE.iter().map(|row| dot(row, &columns)).collect()
    }

    /// `--auto` stops at offers that are worth less than this.
    pub fn least_worth(self) -> f32 {
        self.weights()[COUNT].exp()
    }

    /// The chance of each of the rivals, whose relative features this scales.
    pub fn chances(self, rivals: &mut [Features]) -> Vec<f32> {
        scale_to_best(rivals);
        let weights = self.weights();
        let scores = Vec::from_iter(rivals.iter().map(|rival| dot(&rival.0, &weights)));
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = scores.iter().map(|score| (score - best).exp()).sum();
        scores.iter().map(|score| (score - best).exp() / total).collect()
    }
}

fn scale_to_best(rivals: &mut [Features]) {
    let mut best = [f32::MIN_POSITIVE; RELATIVE_COUNT];
    // A dump holds every word, and would make all other files look poor.
    for rival in rivals.iter().filter(|rival| rival[Feature::Data] == 0.0) {
        for (best, value) in best.iter_mut().zip(rival.0) {
            *best = best.max(value);
        }
    }
    for rival in rivals {
        for (value, best) in rival.0.iter_mut().zip(best) {
            *value /= best.max(*value);
        }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The logarithm of a chance or a mass as a feature: from 0 for none to about 1 for all.
pub fn log_mass(mass: f32) -> f32 {
    const NEGLIGIBLE: f32 = 1e-4;
    (mass / NEGLIGIBLE).ln_1p() / -NEGLIGIBLE.ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_a_full_row_for_each_feature() {
        let rows = include_str!("weights.txt").lines().filter(|line| !line.starts_with('#'));
        let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split_whitespace())));
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row[0])), [NAMES, &["Stop"]].concat());
        assert!(
            rows.iter()
                .all(|row| row[1..].iter().flat_map(|it| it.parse::<f32>()).count() == COLUMNS)
        );
    }

    #[test]
    fn chances_add_up_and_depend_only_on_shares_of_the_best() {
        let chances = |values: [f32; 3]| {
            let mut rivals = [Features::default(); 3];
            rivals.iter_mut().zip(values).for_each(|(it, value)| it[Feature::Text] = value);
            Context::default().chances(&mut rivals)
        };
        let found = chances([4.0, 1.0, 0.0]);
        assert!(found[0] > found[1] && found[1] > found[2]);
        assert!((found.iter().sum::<f32>() - 1.0).abs() < 1e-5);
        assert_eq!(found, chances([400.0, 100.0, 0.0]));
    }
}
