//! What passages have from the likeliest ones, by the names that they share. This goes by words
//! alone and parses nothing, so it serves for every scored file.

use std::collections::{BTreeMap, HashMap};

use super::scored::ScoredFile;
use super::segmentation::is_preface;
use crate::base::file_name::folder;
use crate::base::parallel;
use crate::base::words::is_name_byte;
use crate::code::names::Modules;
use crate::code::role::{File, Role};
use crate::rank::model::{Feature, log_mass};
use crate::rank::offer::Reason;

/// How many of the likeliest passages lend their names.
const MAX_LENDERS: usize = 12;
/// A shorter name is a keyword or a local more often than not.
const MIN_NAME_BYTES: usize = 4;

/// A name in the likeliest passages.
#[derive(Default)]
struct Lent {
    /// The chances of the passages that hold it, and of those that define it.
    held: f32,
    defined: f32,
    /// How many passages hold it, among all.
    holders: f32,
}

pub fn add_features(scored: &mut [ScoredFile]) {
    let lenders = super::likeliest(scored, MAX_LENDERS);
    let mut lent = BTreeMap::<String, Lent>::new();
    for &(file, at) in &lenders {
        let (file, chance) = (&scored[file], scored[file].chances[at]);
        let passage = &file.segments.passages[at];
        for name in
            std::collections::BTreeSet::from_iter(names_in(&file.text[passage.bytes.clone()]))
        {
            let lent = lent.entry(name.to_owned()).or_default();
            *if file.name_of(passage) == Some(name) {
                &mut lent.defined
            } else {
                &mut lent.held
            } += chance;
        }
    }
    let (names, mut lent): (Vec<_>, Vec<_>) = lent.into_iter().unzip();
    let ids = HashMap::<&str, usize>::from_iter(names.iter().map(String::as_str).zip(0..));
    let held = parallel::map(scored, |file| held_names(file, &ids));
    held.iter().flatten().flatten().for_each(|&id| lent[id].holders += 1.0);
    let namesakes = namesakes(scored);

    for (index, file) in scored.iter_mut().enumerate() {
        for (at, held) in held[index].iter().enumerate() {
            let own = file.name_of(&file.segments.passages[at]).and_then(|name| ids.get(name));
            let (mut shared, mut caller, mut callee, mut reason) = (0.0, 0.0, 0.0, None);
            // A lender would otherwise gain from its own names.
            let own_chance = if lenders.contains(&(index, at)) { file.chances[at] } else { 0.0 };
            for &id in held {
                let Lent { held, defined, holders } = lent[id];
                if own == Some(&id) {
                    callee = held / namesakes[index][at];
                } else {
                    shared += (held + defined - own_chance).max(0.0) / holders;
                    if defined / holders > caller {
                        (caller, reason) =
                            (defined / holders, Some(Reason::Caller(names[id].clone())));
                    }
                }
            }
            if let Some(&id) = own.filter(|_| callee > caller) {
                reason = Some(Reason::Definition(names[id].clone()));
            }
            let features = &mut file.features[at];
            features[Feature::SharedNames] = log_mass(shared);
            features[Feature::Callee] = log_mass(callee);
            features[Feature::Namesakes] = namesakes[index][at].ln();
            if let Some(reason) = reason.filter(|_| features[Feature::Words] == 0.0) {
                file.reasons.entry(at).or_insert(reason);
            }
        }
    }
}

/// The names on those lines of `text` that are no comments.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter(|line| !is_preface(line.trim_ascii_start()));
    let names = lines.flat_map(|line| line.as_bytes().split(|&byte| !is_name_byte(byte)));
    names.filter(|name| name.len() >= MIN_NAME_BYTES).filter_map(|name| str::from_utf8(name).ok())
}

/// For each passage of `file`, the ids of the names that it holds.
fn held_names(file: &ScoredFile, ids: &HashMap<&str, usize>) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new(); file.features.len()];
    for (passage, held) in
        file.segments.passages.iter().zip(&mut all).filter(|_| !file.segments.is_prose)
    {
        held.extend(names_in(&file.text[passage.bytes.clone()]).filter_map(|name| ids.get(name)));
        held.sort_unstable();
        held.dedup();
    }
    all
}

/// For each passage of each file, how many definitions have its name.
fn namesakes(scored: &[ScoredFile]) -> Vec<Vec<f32>> {
    let mut counts = HashMap::<&str, f32>::new();
    for file in scored {
        for part in &file.segments.parts {
            *counts.entry(&file.text[part.name.clone()]).or_default() += 1.0;
        }
    }
    let of_file = |file: &ScoredFile| {
        let names = file.segments.passages.iter().map(|passage| file.name_of(passage));
        names.map(|name| name.map_or(1.0, |name| counts[name])).collect()
    };
    scored.iter().map(of_file).collect()
}

/// Each file votes with its chance for those that it imports, and for those in its folder.
pub fn add_votes(scored: &mut [ScoredFile], files: &[File]) {
    let sources = scored.iter().filter(|it| it.found.role == Role::Source).map(|it| it.found.file);
    let modules = Modules::new(files, &Vec::from_iter(sources));
    let imports =
        parallel::map(scored, |it| modules.imported_by(files[it.found.file].path, &it.text));
    let (mut imported, mut by_folder) = (HashMap::<usize, f32>::new(), HashMap::<&str, f32>::new());
    for (voter, imports) in scored.iter().zip(imports) {
        let vote = voter.found.chance.sqrt();
        *by_folder.entry(folder(files[voter.found.file].path)).or_default() += vote;
        for sharing in imports {
            for &file in sharing.iter().filter(|&&file| file != voter.found.file) {
                *imported.entry(file).or_default() += vote / sharing.len() as f32;
            }
        }
    }
    for file in scored {
        let in_folder = by_folder[folder(files[file.found.file].path)] - file.found.chance.sqrt();
        file.set(Feature::Imported, imported.get(&file.found.file).copied().unwrap_or(0.0));
        file.set(Feature::Siblings, in_folder.max(0.0));
    }
}
