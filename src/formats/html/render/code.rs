//! Code is the text of a `pre`, which is never changed.

use crate::formats::html::tag::Tag;
use crate::formats::html::view::View;

/// The text of a `pre`, with a line end for each `br` and around each block in it.
pub fn preformatted(view: &View, pre: usize) -> String {
    let tree = view.tree;
    let mut code = String::new();
    let mut block_ends = Vec::new();
    let mut at_block_edge = false;
    for node in (pre + 1..tree.end(pre)).filter(|&node| !view.is_dropped(node)) {
        while block_ends.pop_if(|end| *end <= node).is_some() {
            at_block_edge = true;
        }
        match tree.tag(node) {
            Tag::Text => {
                let text = tree.text_of(node);
                let is_mid_line =
                    !code.is_empty() && !code.ends_with('\n') && !text.starts_with('\n');
                if std::mem::take(&mut at_block_edge) && is_mid_line {
                    code.push('\n');
                }
                code.push_str(text);
            }
            Tag::Break => code.push('\n'),
            tag if tag.is_block() => {
                at_block_edge = true;
                block_ends.push(tree.end(node));
            }
            _ => {}
        }
    }
    code
}

/// A run of at least `shortest` backticks that nothing in `code` can close.
pub fn fence(code: &str, shortest: usize) -> String {
    "`".repeat(shortest.max(longest_backtick_run(code) + 1))
}

fn longest_backtick_run(code: &str) -> usize {
    let (mut longest, mut run, mut next) = (0, 0, 0);
    for at in memchr::memchr_iter(b'`', code.as_bytes()) {
        run = if at == next { run + 1 } else { 1 };
        next = at + 1;
        longest = longest.max(run);
    }
    longest
}
