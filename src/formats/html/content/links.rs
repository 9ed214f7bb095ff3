//! Blocks that are there to lead to other pages.

use super::{MIN_ARTICLE_BYTES, is_written_section, may_be_content, title};
use crate::formats::html::marks::Marks;
use crate::formats::html::tag::Tag;
use crate::formats::html::view::{Holds, View, Weight};

/// The most text that a headline and its summary have.
const MAX_TEASER_BYTES: u32 = 500;

pub fn link_blocks(view: &View, main: usize) -> Vec<usize> {
    let whole = view.weight(main);
    view.outermost(view.tree.descendants(main), |node| is_link_block(view, node, whole))
}

pub fn menus_before_title(view: &View, main: usize) -> Vec<usize> {
    let whole = view.weight(main);
    view.outermost(main + 1..title(view, main).unwrap_or(main), |node| {
        view.weight(node).code == 0 && is_link_block(view, node, whole)
    })
}

fn is_link_block(view: &View, node: usize, whole: Weight) -> bool {
    let (tag, weight) = (view.tree.tag(node), view.weight(node));
    (tag.is_container() || matches!(tag, Tag::List | Tag::Paragraph | Tag::Header) || (tag == Tag::Anchor && weight.holds(Holds::Heading)))
        && weight.linked > weight.unlinked() + weight.unlinked() / 2
        // Without an article, the links are what the page is for.
        && whole.prose >= MIN_ARTICLE_BYTES
        && !may_be_content(weight, whole)
        && !weight.holds(Holds::TopHeading)
        && !weight.holds(Holds::Table)
        && !is_written_section(view, node)
        && view.tree.tag(view.tree.parent(node)) != Tag::Cell
}

/// The summaries of other pages that follow an article. Where they are much of the page, or the
/// article goes on after them, they are its own list.
pub fn teasers(view: &View, main: usize) -> Vec<usize> {
    let (tree, whole) = (view.tree, view.weight(main));
    let pieces = view.outermost(tree.descendants(main), |node| {
        let is_prose = tree.tag(node) == Tag::Paragraph && view.weight(node).prose > 0;
        is_prose || is_teaser(view, node)
    });
    let teasers = pieces.iter().filter(|&&node| is_teaser(view, node));
    let theirs: u32 = teasers.map(|&node| view.weight(node).prose).sum();
    let own = whole.prose - theirs;
    if own < MIN_ARTICLE_BYTES || theirs > own {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut prose_after = 0;
    for &node in pieces.iter().rev() {
        if is_teaser(view, node) {
            found.push(node);
        } else {
            prose_after += view.weight(node).prose;
        }
        if prose_after > own / 5 {
            return found;
        }
    }
    // The article is not in paragraphs, so where it ends is not known.
    Vec::new()
}

fn is_teaser(view: &View, node: usize) -> bool {
    let (tree, weight) = (view.tree, view.weight(node));
    let is_named = tree.tag(node) == Tag::Article || tree.has(node, Marks::TEASER);
    (tree.tag(node).is_container() || tree.tag(node) == Tag::Item)
        && (weight.holds(Holds::Headline) || (is_named && weight.holds(Holds::OutwardLink)))
        && weight.text <= MAX_TEASER_BYTES
        && !weight.holds(Holds::Table)
}
