//! Puts the lines of a page in reading order.
//!
//! Programs draw running text in the order that it is read, column after column, and a table row
//! after row, which no geometry tells apart as well. So the order of drawing stands, except that
//! nothing comes before what lies above it: a footer is often drawn first, and a title last. Prose
//! that was drawn across its columns is first put into that order by [`columns`].

use super::line::TextLine;
use super::{columns, spelling, table};

/// Ordering compares every two blocks. A page with more is a map or a plot, with no order to find.
const MAX_ORDERED_BLOCKS: usize = 300;

/// Lines that were drawn one under the other, such as a paragraph. A block is never empty.
struct Block<'a> {
    lines: &'a [TextLine],
    first: &'a TextLine,
    left: f64,
    right: f64,
    last_baseline: f64,
}

impl<'a> Block<'a> {
    fn new(lines: &'a [TextLine]) -> Option<Self> {
        Some(Self {
            lines,
            first: lines.first()?,
            left: lines.iter().map(|line| line.left).fold(f64::INFINITY, f64::min),
            right: lines.iter().map(|line| line.right).fold(f64::NEG_INFINITY, f64::max),
            last_baseline: lines.last()?.baseline,
        })
    }

    fn is_above(&self, other: &Self) -> bool {
        self.first.is_parallel(other.first)
            && self.left < other.right
            && other.left < self.right
            && self.last_baseline + other.first.em / 2.0 < other.first.baseline
    }
}

/// The text of a page, with a blank line between its blocks.
pub fn text(mut lines: Vec<TextLine>) -> String {
    lines.retain(|line| !line.words.is_empty());
    let mut lines = columns::untangled(lines);
    table::align_columns(&mut lines);
    lines.retain(|line| !line.words.is_empty());
    for line in &mut lines {
        if line.text.is_empty() {
            line.text = line.joined();
        }
        line.text = spelling::in_reading_order(&line.text);
        line.text.truncate(line.text.trim_end().len());
        spelling::shorten_leader(&mut line.text);
    }
    let compounds = spelling::compounds(lines.iter().map(|line| line.text.as_str()));
    let blocks: Vec<Block> =
        lines.chunk_by(TextLine::is_followed_by).filter_map(Block::new).collect();
    let mut text = String::new();
    for index in reading_order(&blocks) {
        let mut separator = if text.is_empty() { "" } else { "\n\n" };
        for line in blocks[index].lines {
            let rest = spelling::rejoin(&mut text, &line.text, &compounds);
            if !rest.is_empty() {
                text.extend([separator, rest]);
            }
            separator = "\n";
        }
    }
    text
}

/// Takes, again and again, the first block drawn that has none left above it.
fn reading_order(blocks: &[Block]) -> Vec<usize> {
    let mut left: Vec<usize> = (0..blocks.len()).collect();
    if blocks.len() > MAX_ORDERED_BLOCKS {
        return left;
    }
    let mut counts_above: Vec<usize> = Vec::new();
    for block in blocks {
        counts_above.push(blocks.iter().filter(|other| other.is_above(block)).count());
    }
    let mut order = Vec::new();
    while !left.is_empty() {
        let taken =
            left.remove(left.iter().position(|&index| counts_above[index] == 0).unwrap_or(0));
        for &index in &left {
            counts_above[index] -= usize::from(blocks[taken].is_above(&blocks[index]));
        }
        order.push(taken);
    }
    order
}
