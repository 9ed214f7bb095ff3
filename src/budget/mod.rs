//! The budget decides how much of each candidate goes in.

pub mod in_order;
pub mod shares;
