//! The ways out of the process: the jail, the filter, sweeps and the web.

pub mod filter;
#[cfg(test)]
pub mod fixture;
pub mod jail;
pub mod sweep;
pub mod web;
