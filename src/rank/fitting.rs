//! What the program that fits the weights needs from a run: a record of the model's choices, and a
//! way to try other weights. Both go by the environment, and neither is in an ordinary build.

use std::io::Write;
use std::{env, fs};

use serde::{Deserialize, Serialize};

pub use super::model::{COLUMNS, NAMES};
use super::model::{Context, Features};
pub use super::offer::worth;

/// Names the file to which each choice is appended: a line of JSON, then its rivals' features as
/// little-endian floats.
pub const RECORD: &str = "REFINJECT_RECORD";
/// Holds a table of weights to use in place of `weights.txt`.
pub const WEIGHTS: &str = "REFINJECT_WEIGHTS";
/// Less likely rivals add next to nothing to the fit, and most of its time.
const MAX_RIVALS: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Among {
    Files,
    Passages,
    Links,
}

#[derive(Serialize, Deserialize)]
pub struct Choice {
    pub among: Among,
    pub columns: [f32; COLUMNS],
    pub rivals: Vec<Rival>,
}

/// The default stands for no passage at all.
#[derive(Default, Serialize, Deserialize)]
pub struct Rival {
    pub path: String,
    pub lines: Vec<(u64, u64)>,
    /// The first line and the cost of the offer that a passage is shown in.
    pub offer: (u64, u64),
}

pub fn table_on_trial() -> Option<String> {
    env::var(WEIGHTS).ok()
}

/// `rival` describes the rival of an index.
pub(super) fn record(
    among: Among,
    context: Context,
    features: &[Features],
    chances: &[f32],
    rival: impl Fn(usize) -> Rival,
) {
    let Some(path) = env::var_os(RECORD) else { return };
    let mut kept = Vec::from_iter(0..features.len());
    let is_nothing = |at: usize| features[at][super::model::Feature::Nothing] > 0.0;
    kept.sort_by(|&a, &b| {
        is_nothing(b).cmp(&is_nothing(a)).then(chances[b].total_cmp(&chances[a]))
    });
    kept.truncate(MAX_RIVALS);
    let rivals = kept.iter().map(|&at| rival(at)).collect();
    let choice = Choice { among, columns: context.columns(), rivals };
    let mut bytes = serde_json::to_vec(&choice).unwrap_or_default();
    bytes.push(b'\n');
    bytes.extend(kept.iter().flat_map(|&at| features[at].0).flat_map(f32::to_le_bytes));
    // The fitter finds out that a record is missing.
    let file = fs::OpenOptions::new().create(true).append(true).open(path);
    let _ = file.and_then(|mut file| file.write_all(&bytes));
}
