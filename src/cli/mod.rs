//! The command itself: flags, settings, the standard streams, the manual and the exit status.

pub mod exit;
pub mod flags;
pub mod generate;
pub mod input;
pub mod output;
pub mod settings;
