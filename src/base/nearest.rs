//! "Did you mean": how alike two names are, and which to offer in place of one that names nothing.
//! Paths, definitions, headings and fragments are all compared here.

const OFFERED: usize = 3;

/// Nobody types a longer name, and comparing two takes the product of their lengths.
const MAX_NAME_BYTES: usize = 100;

/// Names that are less alike than this, from 0 to 1, have nothing to do with each other.
const MIN_LIKENESS: f64 = 0.5;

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
    let folded: String = wanted.to_lowercase().chars().take(MAX_NAME_BYTES).collect();
    let mut best: Vec<(f64, &str)> = Vec::new();
    for Fragment { name, is_section } in fragments {
        let is_known = name == wanted || best.iter().any(|&(_, known)| known == name);
        if is_known || !(1..=MAX_NAME_BYTES).contains(&name.len()) {
            continue;
        }
        let likeness = likeness(&folded, &name.to_lowercase());
        if likeness >= MIN_LIKENESS || is_section {
            best.insert(best.partition_point(|&(other, _)| other >= likeness), (likeness, name));
            best.truncate(OFFERED);
        }
    }
    if best.first().is_some_and(|&(likeness, _)| likeness >= MIN_LIKENESS) {
        best.retain(|&(likeness, _)| likeness >= MIN_LIKENESS);
    }
    best.into_iter().map(|(_, name)| name.to_owned()).collect()
}

/// From 0 for nothing in common to 1 for the same spelling, and above 1 if `name` holds `wanted`.
/// A name counts as much as its last part does, since people type `retain` for `method.retain`.
pub fn likeness(wanted: &str, name: &str) -> f64 {
    let last_part = name.rsplit(['.', ':', '/']).next().unwrap_or(name);
    let spelling = |name: &str| {
        let length = wanted.chars().count().max(name.chars().count()).max(1);
        1.0 - edits(wanted, name) as f64 / length as f64
    };
    f64::from(name.contains(wanted)) + spelling(name).max(spelling(last_part))
}

/// How many characters must be added, removed, changed or swapped to make `a` into `b`.
pub fn edits(a: &str, b: &str) -> usize {
    strsim::osa_distance(a, b)
}
