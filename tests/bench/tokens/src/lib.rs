//! Turns the packages that `gather.sh` unpacks into samples of output,
//! for the `fit` and `report` programs.

mod category;
mod corpus;
mod forms;
mod prose;

pub use corpus::{Sample, Split, samples};
pub use forms::Form;
