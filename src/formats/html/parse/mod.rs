//! Parsing gives the tree that a browser builds, by html5ever.
//!
//! ```text
//! html ─tokens→ guard ─html5ever's tree builder→ sink → draft ─flatten→ tree
//! ```
//!
//! The standard's algorithm is quadratic in several ways. `tokens` and `guard` bound each of
//! them, at limits that an honest page does not reach.

mod draft;
mod element;
mod flatten;
mod guard;
mod sink;
mod tokens;

pub use tokens::tokenize;

use super::tree::Tree;
use guard::Guard;

/// An XHTML page names its namespace in this many bytes.
const PROLOGUE: usize = 1024;

pub fn parse(html: &str) -> Tree {
    let prologue = &html.as_bytes()[..html.len().min(PROLOGUE)];
    let is_xhtml = memchr::memmem::find(prologue, b"//www.w3.org/1999/xhtml").is_some();
    let guard = tokenize(html, Guard::new(is_xhtml));
    flatten::flatten(&guard.into_draft())
}
