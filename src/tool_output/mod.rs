//! What other programs print: diffs, and the places in errors, stack traces and search hits.

pub mod diff;
pub mod log_prefix;
pub mod places;
pub mod search_hits;
pub mod uncoloured;
