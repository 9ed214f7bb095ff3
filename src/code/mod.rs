//! What a file is, and what source code defines and uses.

pub mod definitions;
pub mod file_type;
pub mod languages;
pub mod names;
pub mod role;
