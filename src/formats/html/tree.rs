//! The tree is a page's elements and text in one flat list, in document order.
//!
//! A node's descendants are the nodes right after it, so a subtree is a range of indices. Every
//! walk is then a loop, and no depth of nesting can overflow the stack.

use std::iter::successors;
use std::ops::Range;

use super::marks::Marks;
use super::tag::Tag;
use crate::formats::numerals::Numerals;

/// The node that holds all others. It is its own parent.
pub const ROOT: usize = 0;

/// An element or a run of text.
///
/// Indices are 32 bits wide because a hostile page has a node for every two of its bytes.
pub struct Node {
    pub tag: Tag,
    pub marks: Marks,
    pub detail: Detail,
    pub parent: u32,
    /// The index after the last descendant.
    pub end: u32,
    /// Where the text of the whole subtree lies in [`Tree::text`].
    pub text: Range<u32>,
}

/// The numbers in an element's attributes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    None,
    /// The first number of an ordered list, and how it is written.
    CountsUpFrom(i32, Numerals),
    CountsDownFrom(i32, Numerals),
    CountsDownToOne(Numerals),
    /// The number of an item in an ordered list.
    Number(i32, Numerals),
    /// How many rows and columns a cell takes.
    Span {
        columns: u16,
        rows: u16,
    },
}

/// Grows `nodes` by a quarter, since doubling them could waste 100 MB on a dense page.
pub fn push_sparingly<T>(nodes: &mut Vec<T>, node: T) {
    if nodes.len() == nodes.capacity() {
        nodes.reserve_exact(nodes.len() / 4 + 256);
    }
    nodes.push(node);
}

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub text: String,
    pub title: Option<String>,
    pub has_script: bool,
    /// The elements that a fragment can name, in order.
    pub ids: Vec<(usize, Box<str>)>,
}

impl Tree {
    pub fn tag(&self, node: usize) -> Tag {
        self.nodes[node].tag
    }

    pub fn has(&self, node: usize, marks: Marks) -> bool {
        self.nodes[node].marks.has(marks)
    }

    pub fn detail(&self, node: usize) -> Detail {
        self.nodes[node].detail
    }

    pub fn parent(&self, node: usize) -> usize {
        self.nodes[node].parent as usize
    }

    pub fn end(&self, node: usize) -> usize {
        self.nodes[node].end as usize
    }

    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.end(node)
    }

    pub fn descendants(&self, node: usize) -> Range<usize> {
        node + 1..self.end(node)
    }

    /// All the text under `node`, hidden or not.
    pub fn text_of(&self, node: usize) -> &str {
        let Range { start, end } = self.nodes[node].text;
        let text = self.text.get(start as usize..end as usize);
        text.unwrap_or_default()
    }

    /// The text nodes that touch `node` among its siblings: the one before and the one after.
    pub fn texts_beside(&self, node: usize) -> [Option<usize>; 2] {
        let is_sibling_text = |&other: &usize| {
            self.nodes.get(other).is_some_and(|it| it.tag == Tag::Text)
                && self.parent(other) == self.parent(node)
        };
        [node.checked_sub(1), Some(self.end(node))].map(|other| other.filter(is_sibling_text))
    }

    /// `node` itself, then its ancestors up to the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(node), |&node| (node != ROOT).then(|| self.parent(node)))
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        self.siblings_in(self.descendants(node))
    }

    pub fn later_siblings(&self, node: usize) -> impl Iterator<Item = usize> {
        self.siblings_in(self.end(node)..self.end(self.parent(node)))
    }

    /// The outermost nodes of a range of whole subtrees.
    fn siblings_in(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let within = move |node| (node < range.end).then_some(node);
        successors(within(range.start), move |&node| within(self.end(node)))
    }
}
