//! The signals of files and passages as plain numbers, for the program that refits their weights.

use super::{Bytes, count_terms, is_match, rerank, sort};
use crate::base::lines::Lines;
use crate::code::role::{File, Role};
use crate::rank::passages::excerpt::longest_passage;
use crate::rank::passages::scores::PassageScores;
use crate::rank::passages::segmentation::{Segmentation, Structure};
use crate::rank::query::Query;
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::weights::{Scale, Signal, Signals, WEIGHTS};

/// A file or a passage. Its score is `prior` plus the weighted sum of `signals`.
pub struct Rival {
    /// In the order of [`weights`], and scaled as the ranker scales them.
    pub signals: Vec<f32>,
    pub prior: f32,
    pub is_right: bool,
}

/// What the ranker chooses among for one prompt.
pub struct Choices {
    /// The files that match, best first.
    pub files: Vec<Rival>,
    /// The passages of each right file.
    pub passages: Vec<Vec<Rival>>,
    pub is_question: bool,
}

/// The name and the current weight of each signal.
pub fn weights(is_question: bool) -> Vec<(String, f32)> {
    let named = WEIGHTS.map(|(signal, _, for_change, for_question)| {
        (format!("{signal:?}"), if is_question { for_question } else { for_change })
    });
    named.into()
}

/// `tree` has the path and the text of each file, and `places_in` gives the right lines of a path.
/// The steps are those of [`super::rank`].
pub fn choices(
    prompt: &str,
    tree: &[(String, String)],
    places_in: impl Fn(&str) -> Vec<Lines>,
    room: u64,
) -> Choices {
    let query = &Query::new(prompt, "");
    let files = Vec::from_iter(tree.iter().map(|(path, _)| File { path, marked: None }));
    let read = |file: usize| Some(&tree[file].1);
    let counts = count_terms(query, &files, &read, &|file| read(file).map(Bytes));
    let mut found =
        Vec::from_iter((0..files.len()).filter(|&it| is_match(query, &counts.by_file[it])));
    let mut signals = counts.signals(query, &files);
    sort(query, &mut found, &counts, &signals);
    let weighted = WeightedQuery { query, weights: &counts.weights };
    rerank::add_signals(weighted, &found, &files, &counts, &read, &mut signals);
    sort(query, &mut found, &counts, &signals);

    // As in `sort`.
    let rivals = found.iter().filter(|&&file| counts.by_file[file].role != Role::Data);
    let best = Signals::best_of(rivals.map(|&file| &signals[file]));
    let mut choices =
        Choices { files: Vec::new(), passages: Vec::new(), is_question: query.is_question };
    for file in found {
        let (path, text) = &tree[file];
        let (places, prior) = (places_in(path), counts.by_file[file].prior);
        let is_right = !places.is_empty();
        choices.files.push(Rival { signals: scaled(&signals[file], &best), prior, is_right });
        if is_right {
            choices.passages.push(passages(weighted, path, text, &places, room));
        }
    }
    choices
}

fn passages(
    weighted: WeightedQuery,
    path: &str,
    text: &str,
    places: &[Lines],
    room: u64,
) -> Vec<Rival> {
    let segments = Segmentation::new(Structure::of(path), text, longest_passage(room));
    let scores = PassageScores::new(weighted, path, text, segments);
    // As in `PassageScores::new`.
    let mut best = Signals::best_of(&scores.signals);
    best[Signal::OwnWords] += weighted.top_weight();
    let rivals = scores.segments.passages.iter().zip(&scores.signals).map(|(passage, signals)| {
        let Lines { first, last } = passage.lines;
        let is_right = places.iter().any(|place| place.first <= last && first <= place.last);
        Rival { signals: scaled(signals, &best), prior: 0.0, is_right }
    });
    rivals.collect()
}

fn scaled(signals: &Signals, best: &Signals) -> Vec<f32> {
    let scaled = WEIGHTS.map(|(signal, scale, ..)| match scale {
        _ if signals[signal] <= 0.0 => 0.0,
        Scale::AsIs => signals[signal],
        Scale::Best => signals[signal] / best[signal].max(signals[signal]),
    });
    scaled.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::weights::softmax;

    #[test]
    fn the_current_weights_give_the_chances_that_the_ranker_gives() {
        // A long prompt, whose files get a plain softmax.
        let prompt = format!("voucher expiry is wrong\n{}", "the basket total. ".repeat(30));
        let tree = [
            ("src/basket.py", "import voucher\n\ndef total():\n    return voucher.value\n"),
            ("src/voucher.py", "def expiry():\n    return 1\n\n\ndef value():\n    return 2\n"),
            ("tests/test_voucher.py", "def test_expiry():\n    assert voucher\n"),
        ];
        let tree = tree.map(|(path, text)| (path.to_owned(), text.to_owned()));
        let places_in = |path: &str| Vec::from_iter((path == tree[1].0).then_some(Lines::one(2)));
        let choices = choices(&prompt, &tree, places_in, 9999);
        let scores = choices.files.iter().map(|file| {
            let terms = file.signals.iter().zip(weights(false)).map(|(it, weight)| it * weight.1);
            file.prior + terms.sum::<f32>()
        });

        let files = Vec::from_iter(tree.iter().map(|(path, _)| File { path, marked: None }));
        let read = |file: usize| Some(&tree[file].1);
        let ranking = crate::rank::rank(&Query::new(&prompt, ""), &files, read, read);
        assert_eq!((choices.files.len(), ranking.matches.len()), (3, 3));
        for (chance, found) in softmax(&Vec::from_iter(scores)).iter().zip(&ranking.matches) {
            assert!((chance / found.chance - 1.0).abs() < 1e-3, "{chance} {found:?}");
        }
        assert_eq!(Vec::from_iter(choices.passages[0].iter().map(|it| it.is_right)), [true, false]);
    }
}
