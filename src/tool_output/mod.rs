//! What other programs print: diffs, and the places in errors, stack traces and search hits.

pub mod diff;
pub mod known_lines;
pub mod log_prefix;
pub mod paths;
pub mod places;
pub mod search_hits;
pub mod stripped;
