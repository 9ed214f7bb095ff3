//! Tests of the built command, from outside. Each gets a fresh project and a bare environment.

#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic, clippy::print_stderr)]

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
mod follow_git;
mod formats;
mod generated;
mod git_rules;
mod images;
mod jail;
mod layers;
mod ledger;
mod limits;
mod markers;
mod other_parts;
mod parts;
mod project;
mod properties;
mod recipes;
mod references;
mod saved_forms;
mod secrets;
mod server;
mod shells;
mod shortening;
mod spellings;
mod strangers;
mod sweeps;
mod terminal;
mod trees;
mod urls;
mod withholding;
