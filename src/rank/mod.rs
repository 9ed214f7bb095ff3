//! A ranking puts files in the order of their bearing on a question, and wishes say which of their
//! lines are worth the room. Both are pure functions of the question, the paths and the texts.
//!
//! 1. [`Query`] draws terms from the question.
//! 2. `survey` counts them in every file and path, and keeps no text.
//! 3. The `finalists` are read again, for phrases, defined names and imports. That ends [`rank`].
//! 4. [`wishes`] makes a `study` of each likely file, and orders the `offers` of their passages by
//!    the chance that they hold the answer, for what they cost.
//!
//! A question without telling words gets the `tour` instead. Every weight is in `weights`.

mod files;
mod passages;
mod query;
pub mod shorten;
#[cfg(test)]
mod tests;
mod tour;
mod weights;

pub use crate::code::role::{File, Mark, is_generated};
pub use files::{Ranking, rank};
pub use passages::excerpt::{Kind, Wish};
pub use passages::single::passage_wishes;
pub use passages::wishes;
pub use query::Query;
