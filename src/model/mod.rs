//! The values that pass between the stages.

pub mod outcome;
pub mod source;
pub mod warning;
