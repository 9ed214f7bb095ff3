//! The ways out of the process: the jail, the filter, sweeps, the web and child processes.

pub mod child;
pub mod filter;
#[cfg(test)]
pub mod fixture;
pub mod git;
pub mod jail;
mod process_group;
pub mod reranker;
pub mod sweep;
pub mod web;
