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

mod asked;
mod callers;
mod cited;
mod fill;
mod finalists;
mod glossary;
mod heading;
mod imports;
mod kin;
mod layout;
mod lens;
mod offers;
mod outline;
mod path;
mod query;
mod ranking;
mod role;
mod search;
mod single;
mod study;
mod survey;
mod terms;
#[cfg(test)]
mod tests;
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
