//! The nearest fragments are what to offer in place of one that names nothing.

const OFFERED: usize = 3;

/// In bytes. Nobody types a longer one, and comparing two takes the product of their lengths.
const LONGEST_NAME: usize = 100;

/// Names that are less alike than this, from 0 to 1, have nothing to do with each other.
const LEAST_LIKENESS: f64 = 0.5;

pub struct Fragment<'a> {
    pub name: &'a str,
    /// A section is worth offering even if it is nothing like what was asked for.
    pub is_section: bool,
}

/// The best few of `fragments`, best first.
pub fn nearest_fragments<'a>(
    wanted: &str,
    fragments: impl Iterator<Item = Fragment<'a>>,
) -> Vec<String> {
    let folded: String = wanted.to_lowercase().chars().take(LONGEST_NAME).collect();
    let mut best: Vec<(f64, &str)> = Vec::new();
    for Fragment { name, is_section } in fragments {
        let is_known = name == wanted || best.iter().any(|&(_, known)| known == name);
        if is_known || !(1..=LONGEST_NAME).contains(&name.len()) {
            continue;
        }
        let likeness = likeness(&folded, &name.to_lowercase());
        if likeness >= LEAST_LIKENESS || is_section {
            best.insert(best.partition_point(|&(other, _)| other >= likeness), (likeness, name));
            best.truncate(OFFERED);
        }
    }
    if best.first().is_some_and(|&(likeness, _)| likeness >= LEAST_LIKENESS) {
        best.retain(|&(likeness, _)| likeness >= LEAST_LIKENESS);
    }
    best.into_iter().map(|(_, name)| name.to_owned()).collect()
}

/// A name counts as much as its last part does, since people type `retain` for `method.retain`.
fn likeness(wanted: &str, name: &str) -> f64 {
    let last_part = name.rsplit(['.', ':', '/']).next().unwrap_or(name);
    let spelling = strsim::normalized_levenshtein(wanted, name)
        .max(strsim::normalized_levenshtein(wanted, last_part));
    if name.contains(wanted) { 1.0 + spelling } else { spelling }
}
