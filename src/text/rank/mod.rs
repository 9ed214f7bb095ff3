//! A ranking puts files in the order of their bearing on a question, and wishes say which of their
//! lines are worth the room. Both are pure functions of the question, the paths and the texts.
//!
//! 1. [`Query`] draws terms from the question.
//! 2. `survey` counts them in every file and path, and keeps no text.
//! 3. `study` reads the best files again and scores each of their passages.
//! 4. [`wishes`] orders passages by the chance that they hold the answer, for what they cost.
//!
//! A question without telling words gets the `tour` instead. Every weight is in `weights`.

mod cited;
mod fill;
mod heading;
mod layout;
mod outline;
mod query;
mod ranking;
mod role;
mod search;
mod single;
mod study;
mod survey;
mod tour;
mod weights;
mod wish;
mod words;

pub use fill::wishes;
pub use query::Query;
pub use ranking::{Ranking, rank};
pub use role::is_generated;
pub use single::passage_wishes;
pub use wish::{Kind, Wish};

#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// From the project's root, with slashes.
    pub path: &'a str,
    pub marked: Option<Mark>,
}

/// What `.gitattributes` says of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Generated,
    Vendored,
    Documentation,
}
