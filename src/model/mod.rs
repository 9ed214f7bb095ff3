//! The values that pass between the stages.

pub mod candidate;
pub mod note;
pub mod outcome;
pub mod problem;
pub mod warning;
