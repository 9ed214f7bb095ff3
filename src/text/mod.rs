//! Pure functions of text, which can be tested without a disk.

pub mod colour;
pub mod convert;
pub mod cut;
pub mod definitions;
pub mod diff;
pub mod glob;
pub mod html;
pub mod lines;
pub mod listing;
pub mod numerals;
pub mod part;
pub mod places;
pub mod rank;
pub mod redact;
pub mod scan;
pub mod script;
pub mod sections;
pub mod shorten;
pub mod tokens;
