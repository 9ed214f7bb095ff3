//! What every other layer leans on: limits, sizes, decoding, labels, paths, lines, words, tokens,
//! threads and progress.

pub mod bisect;
pub mod cjk;
pub mod colour;
pub mod cut;
pub mod decode;
pub mod file_name;
pub mod label;
pub mod limits;
pub mod lines;
pub mod listing;
pub mod nearest;
pub mod parallel;
pub mod paths;
pub mod platform;
pub mod progress;
pub mod size;
pub mod tokens;
pub mod windows_paths;
pub mod wording;
pub mod words;
