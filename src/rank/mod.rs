//! The ranker says which lines of which files bear on a prompt. It is a pure function of the prompt,
//! the paths and the texts, and `--fit`, `--auto` and `--rerank` all take one road through it:
//!
//! ```text
//! seeds → links → features → chance → offers
//! ```
//!
//! 1. `evidence` makes a `query` of the prompt and what comes with it, and `seeds` finds the code at hand.
//! 2. `files` counts the query's terms in every file, and chooses which to read closely.
//! 3. `passages` divides those into definitions and sections, each with its features. `search` adds
//!    the features that come from following names, from the seeds and from the likeliest passages.
//! 4. `links` has the few lines that the code at hand leads to: definitions, uses and tests.
//! 5. `model` gives each file, passage and link its chance, and `offer`s go by chance for each
//!    character. `--auto` wants those above a fitted threshold, and `--fit` all of them.
//!
//! The packer, in `budget`, takes as many offers as fit. `rerank` asks a model between two runs of
//! steps 2 and 3. A prompt without telling words gets the `tour` instead, and `shorten` orders the
//! lines of one source that is too large.

mod evidence;
mod files;
#[cfg(feature = "internals")]
pub mod fitting;
mod links;
mod model;
mod offer;
mod passages;
mod query;
mod removed;
pub mod rerank;
mod search;
mod seeds;
mod select;
pub mod shorten;
#[cfg(test)]
mod tests;
mod tour;

pub use crate::code::role::{File, Mark};
pub use offer::{Purpose, Reason};
pub use query::Query;
pub use seeds::AtHand;
pub use select::{Goal, Missing, Request, Selection, select};
