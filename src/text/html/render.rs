//! Rendering lays out what is left of a tree as text, with Markdown's marks for structure only.

use std::ops::Range;

use super::tag::Tag;
use super::view::{Holds, View};
use super::writer::{Gap, Writer};

/// A row with more text than this is a page laid out as a table, and keeps its line breaks.
const LONGEST_DATA_ROW: u32 = 4000;

/// The same, for the prose of a row that holds a heading.
const LONGEST_HEADED_ROW: u32 = 400;

/// `range` is a run of whole subtrees.
pub fn render(view: &View, range: Range<usize>) -> String {
    let mut renderer = Renderer { view, writer: Writer::default(), line: None, has_cell: false };
    let tree = view.tree;
    let mut open = Vec::new();
    let mut node = range.start;
    while node < range.end {
        if renderer.enter(node) {
            open.push(node);
            node += 1;
        } else {
            node = tree.end(node);
        }
        while let Some(finished) = open.pop_if(|open| tree.end(*open) <= node) {
            renderer.leave(finished);
        }
    }
    renderer.writer.finish()
}

struct Renderer<'a> {
    view: &'a View<'a>,
    writer: Writer,
    /// The heading or row that is being kept on one line.
    line: Option<usize>,
    /// Whether that row has had a cell.
    has_cell: bool,
}

impl Renderer<'_> {
    /// Returns whether to go on to the node's children.
    fn enter(&mut self, node: usize) -> bool {
        let tree = self.view.tree;
        let tag = tree.tag(node);
        if self.view.is_dropped(node) {
            if tag.is_block() {
                self.writer.gap(Gap::Space);
            }
            return false;
        }
        match tag {
            Tag::Text => self.writer.words(tree.text_of(node)),
            Tag::Pre => self.code_block(node),
            Tag::Sup if self.is_exponent(node) => self.writer.words("^"),
            Tag::Break if self.line.is_some() => self.writer.gap(Gap::Space),
            Tag::Break => self.writer.line_break(),
            _ if !tag.is_block() => {}
            _ if self.line.is_some() => self.enter_on_line(tag),
            _ => self.enter_block(node, tag),
        }
        !matches!(tag, Tag::Text | Tag::Pre)
    }

    fn enter_on_line(&mut self, tag: Tag) {
        if tag == Tag::Cell && std::mem::replace(&mut self.has_cell, true) {
            self.writer.next_cell();
        }
        self.writer.gap(Gap::Space);
    }

    fn enter_block(&mut self, node: usize, tag: Tag) {
        self.writer.gap(self.gap_around(tag));
        match tag {
            Tag::Heading(level) => {
                self.writer.heading(level);
                self.line = Some(node);
            }
            Tag::Row if self.is_data_row(node) => {
                self.line = Some(node);
                self.has_cell = false;
            }
            Tag::Item => self.writer.open_item(),
            _ => {}
        }
    }

    fn leave(&mut self, node: usize) {
        let tag = self.view.tree.tag(node);
        if !tag.is_block() {
            return;
        }
        if self.line.is_some_and(|line| line != node) {
            return self.writer.gap(Gap::Space);
        }
        self.line = None;
        match tag {
            Tag::Heading(_) => self.writer.heading(0),
            Tag::Row => self.writer.end_row(),
            Tag::Item => self.writer.close_item(),
            Tag::Term => self.writer.keep_close(true),
            Tag::Definition | Tag::Definitions => self.writer.keep_close(false),
            _ => {}
        }
        self.writer.gap(self.gap_around(tag));
    }

    fn gap_around(&self, tag: Tag) -> Gap {
        match tag {
            Tag::Item | Tag::Row | Tag::RowGroup | Tag::Cell | Tag::Div => Gap::Line,
            _ if self.writer.in_item() => Gap::Line,
            _ => Gap::Paragraph,
        }
    }

    fn is_data_row(&self, row: usize) -> bool {
        let weight = self.view.weight(row);
        let is_layout = weight.holds(Holds::Table)
            || weight.holds(Holds::TopHeading)
            || (weight.holds(Holds::Heading) && weight.prose > LONGEST_HEADED_ROW);
        !is_layout && weight.text <= LONGEST_DATA_ROW
    }

    /// Without a mark, 2<sup>32</sup> would read as 232.
    fn is_exponent(&self, sup: usize) -> bool {
        let (text, weight) = (self.view.tree.text_of(sup), self.view.weight(sup));
        let is_ordinal = matches!(text.as_bytes(), [b'a'..=b'z', b'a'..=b'z', ..]);
        self.writer.follows_operand() && weight.text > 0 && weight.linked == 0 && !is_ordinal
    }

    fn code_block(&mut self, pre: usize) {
        if self.view.weight(pre).text > 0 {
            let gap = self.gap_around(Tag::Pre);
            self.writer.gap(gap);
            self.writer.fenced(&preformatted(self.view, pre));
            self.writer.gap(gap);
        }
    }
}

/// The text of a `pre`, with a line end for each `br` and around each block in it.
fn preformatted(view: &View, pre: usize) -> String {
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
                let mut text = tree.text_of(node);
                // The HTML standard ignores a line end right after the start tag.
                if node == pre + 1 {
                    text = text.strip_prefix('\n').unwrap_or(text);
                }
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
