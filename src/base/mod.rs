//! What every other layer leans on: limits, sizes, decoding, labels, paths, threads and progress.

pub mod bisect;
pub mod cjk;
pub mod decode;
pub mod label;
pub mod limits;
pub mod parallel;
pub mod paths;
pub mod platform;
pub mod progress;
pub mod size;
pub mod wording;
