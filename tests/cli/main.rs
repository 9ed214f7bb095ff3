//! Tests of the built command, from outside. Each gets a fresh project and a bare environment.

#![allow(clippy::unwrap_used, clippy::panic, clippy::print_stderr)]
// Some helpers serve only tests that need Unix.
#![cfg_attr(windows, allow(dead_code, unused_imports))]

mod asking;
mod auto;
mod budget;
mod command;
mod complete;
mod credentials;
mod definitions;
mod documents;
mod everyday;
mod fit;
mod follow;
#[cfg(unix)]
mod follow_git;
mod formats;
mod generated;
#[cfg(unix)]
mod git_rules;
mod images;
mod jail;
mod layers;
mod ledger;
mod limits;
mod markers;
mod names;
mod other_parts;
mod parts;
mod project;
mod properties;
#[cfg(unix)]
mod recipes;
mod references;
#[cfg(unix)]
mod rerank;
mod saved_forms;
mod secrets;
mod server;
#[cfg(unix)]
mod shells;
mod shortening;
mod spellings;
mod strangers;
mod sweeps;
mod terminal;
#[cfg(unix)]
mod trees;
#[cfg(unix)]
mod uncommitted;
mod urls;
#[cfg(windows)]
mod windows;
mod withholding;
