//! From a prompt to its candidates.

pub mod gather;
pub mod resolve;
mod suggest;
