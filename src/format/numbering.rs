//! Line numbers: the number and a tab, unpadded, since padding doubles what they cost in tokens.

use std::fmt::Write;

/// Adds each line of `text` to `block` behind its number, counting from `first`.
pub fn push(block: &mut String, text: &str, first: u64) {
    for (number, line) in (first..).zip(text.split_inclusive('\n')) {
        let _ = write!(block, "{number}\t{line}");
    }
}
