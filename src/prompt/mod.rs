//! The language of a prompt: its references, their globs, and the parts that they name.

pub mod glob;
pub mod part;
pub mod scan;
