mod hostile;
mod keys;
mod lookup;
mod recovery;
mod samples;

use super::*;

fn parse(path: &str, text: &str) -> Definitions {
    Definitions::parse(Language::of(path, text).unwrap(), text).unwrap()
}

fn name(spelling: &str) -> Name {
    Name::parse(spelling).unwrap()
}

/// Runs as `1 3-5`.
fn show(runs: &Runs) -> String {
    let each =
        runs.iter().map(|it| if it.count() == 1 { it.first.to_string() } else { it.to_string() });
    each.collect::<Vec<_>>().join(" ")
}
