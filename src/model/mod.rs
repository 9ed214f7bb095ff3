//! The values that pass between the stages, with every sentence that the ledger says of them.

pub mod advice;
pub mod candidate;
pub mod note;
pub mod outcome;
pub mod problem;
pub mod reason;
pub mod reference;
pub mod warning;
