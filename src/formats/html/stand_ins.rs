//! A stand-in is text for something that is not text: an image's label, or a checkbox's `[x]`.
//! Most are noise. They are read only where the meaning would change without them.

use super::tag::Tag;
use super::tree::ROOT;
use super::view::View;

/// With more text than this, in bytes, a cell speaks for itself and its pictures are ornaments.
const MAX_REMARK_BYTES: u32 = 40;

/// The stand-ins (alternative texts, labels and ticks) that add nothing to the text.
pub fn idle(view: &View) -> Vec<usize> {
    let tree = view.tree;
    let mut idle = Vec::new();
    // The blocks and the cells around the current node.
    let mut blocks: Vec<usize> = Vec::new();
    let mut cells: Vec<Cell> = Vec::new();
    let mut node = ROOT;
    while node < tree.end(ROOT) {
        while blocks.pop_if(|block| tree.end(*block) <= node).is_some() {}
        while let Some(cell) = cells.pop_if(|cell| tree.end(cell.node) <= node) {
            cell.finish(view, &mut idle);
        }
        let tag = tree.tag(node);
        match (tag, cells.last_mut()) {
            _ if view.is_dropped(node) => {}
            (Tag::Label, Some(cell)) => cell.labels.push(node),
            (Tag::Checkbox, _) if !is_tick(view, node, blocks.last()) => idle.push(node),
            (Tag::Cell, _) => cells.push(Cell { node, labels: Vec::new() }),
            _ => {}
        }
        if tag.is_block() {
            blocks.push(node);
        }
        node = if tag == Tag::Label { tree.end(node) } else { node + 1 };
    }
    for cell in cells {
        cell.finish(view, &mut idle);
    }
    idle
}

struct Cell {
    node: usize,
    labels: Vec<usize>,
}

impl Cell {
    fn finish(self, view: &View, idle: &mut Vec<usize>) {
        let tree = view.tree;
        let labelled: u32 = self.labels.iter().map(|&label| view.weight(label).text).sum();
        let own_text = view.weight(self.node).text - labelled;
        for label in self.labels {
            // On anything but an image, a label is a tooltip, unless it is all that there is.
            let is_of_image = tree.tag(tree.parent(label)) == Tag::Image;
            let is_content = own_text == 0 || (is_of_image && own_text <= MAX_REMARK_BYTES);
            if !is_content || is_said_twice(view, label, self.node) {
                idle.push(label);
            }
        }
    }
}

/// Whether the label is also the text right after it, as a country's name comes after its flag.
fn is_said_twice(view: &View, label: usize, cell: usize) -> bool {
    let tree = view.tree;
    let mut after =
        (tree.end(label)..tree.end(cell)).take_while(|&node| tree.tag(node) != Tag::Label);
    let next = after.find(|&node| tree.tag(node) == Tag::Text && view.weight(node).text > 0);
    next.is_some_and(|next| tree.text_of(next).trim() == tree.text_of(label).trim())
}

/// Whether a checkbox belongs to some text, and is not the switch of a menu.
fn is_tick(view: &View, checkbox: usize, block: Option<&usize>) -> bool {
    let tree = view.tree;
    let is_text = |next| tree.tag(next) == Tag::Text && view.weight(next).text > 0;
    block.is_some_and(|&block| matches!(tree.tag(block), Tag::Item | Tag::Cell | Tag::Paragraph))
        || tree.later_siblings(checkbox).next().is_some_and(is_text)
}
