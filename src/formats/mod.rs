//! Texts with a structure of their own: web pages, documents to convert, and sections of markup.

pub mod convert;
pub mod gif;
pub mod html;
pub mod numerals;
pub mod saved_page;
pub mod sections;
pub mod superscript;
