//! The ranker says which files bear on a prompt, and which of their lines are worth the room. It is
//! a pure function of the prompt, the paths and the texts.
//!
//! 1. `query` draws weighted terms from the prompt and the piped material.
//! 2. `files` counts the terms in every file, scores each file by BM25 and other signals, and
//!    reranks the best few with signals that cost more. That ends [`rank`].
//! 3. `passages` divides the likeliest files into definitions and sections, scores those the same
//!    way, and lists [`excerpts`] by the chance that they are needed for each character.
//! 4. `links` follows names from those passages, and from the code at hand, to definitions, callers
//!    and tests. `auto` joins both kinds of evidence, and stops where they run out. Its rank
//!    for a file is the sum of the chances of the file's passages and links.
//!
//! A prompt without telling words gets the `tour` instead, and `shorten` orders the lines of one
//! source that is too large. `weights` holds the weights of the signals and the priors of the
//! roles, and `chances` the chance of each kind of link. A limit, a share of the room, or a factor
//! that one function uses stands beside that code.

pub mod auto;
mod chances;
mod files;
mod links;
mod passages;
mod query;
pub mod shorten;
#[cfg(test)]
mod tests;
mod tour;
mod weights;

pub use crate::code::role::{File, Mark, is_generated};
#[cfg(feature = "internals")]
pub use files::fitting;
pub use files::{Ranking, rank};
pub use passages::excerpt::{Excerpt, Purpose, Reason};
pub use passages::excerpts;
pub use passages::single::excerpts_of_one;
pub use query::Query;
