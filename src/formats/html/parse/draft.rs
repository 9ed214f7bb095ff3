//! A draft is a tree that can still change: the standard moves nodes about to repair markup.

use std::iter::successors;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

use crate::formats::html::marks::Marks;
use crate::formats::html::tag::Tag;
use crate::formats::html::tree::{Detail, push_sparingly};

/// A node's place in the draft, from 1 so that an absent link takes no more room.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(NonZeroU32);

pub const DOCUMENT: Id = Id(NonZeroU32::MIN);

#[derive(Clone, Copy)]
pub enum Place {
    EndOf(Id),
    Before(Id),
}

pub struct DraftNode {
    pub tag: Tag,
    pub marks: Marks,
    pub detail: Detail,
    /// A text node's text or an element's `id`, in [`Draft::strings`].
    string: Range<u32>,
    parent: Option<Id>,
    previous: Option<Id>,
    next: Option<Id>,
    last_child: Option<Id>,
}

pub struct Draft {
    nodes: Vec<DraftNode>,
    strings: String,
    pub has_script: bool,
    /// The elements that hold what a server streamed after the rest of the page.
    pub holders: Vec<Id>,
}

impl Default for Draft {
    fn default() -> Self {
        let (nodes, holders) = (Vec::new(), Vec::new());
        let mut draft = Self { nodes, strings: String::new(), has_script: false, holders };
        draft.add(Tag::Div);
        draft
    }
}

impl Draft {
    /// Adds a node that has no place yet.
    pub fn add(&mut self, tag: Tag) -> Id {
        let id = Id(NonZeroU32::MIN.saturating_add(self.nodes.len() as u32));
        let node = DraftNode {
            tag,
            marks: Marks::NONE,
            detail: Detail::None,
            string: 0..0,
            parent: None,
            previous: None,
            next: None,
            last_child: None,
        };
        push_sparingly(&mut self.nodes, node);
        id
    }

    /// A text node's text, or an element's `id`.
    pub fn string(&self, node: Id) -> &str {
        let Range { start, end } = self[node].string;
        &self.strings[start as usize..end as usize]
    }

    pub fn set_string(&mut self, node: Id, string: &str) {
        let start = self.strings.len() as u32;
        self.strings.push_str(string);
        self[node].string = start..self.strings.len() as u32;
    }

    pub fn has_parent(&self, node: Id) -> bool {
        self[node].parent.is_some()
    }

    pub fn children_backward(&self, node: Id) -> impl Iterator<Item = Id> {
        successors(self[node].last_child, |&child| self[child].previous)
    }

    pub fn insert_text(&mut self, place: Place, text: &str) {
        if let Some(last) = self.node_before(place)
            && self[last].tag == Tag::Text
            && self[last].string.end as usize == self.strings.len()
        {
            self.strings.push_str(text);
            self[last].string.end = self.strings.len() as u32;
            return;
        }
        let node = self.add(Tag::Text);
        self.set_string(node, text);
        self.insert(place, node);
    }

    pub fn insert(&mut self, place: Place, node: Id) {
        self.detach(node);
        let previous = self.node_before(place);
        let (parent, next) = match place {
            Place::EndOf(parent) => (Some(parent), None),
            Place::Before(sibling) => (self[sibling].parent, Some(sibling)),
        };
        self[node].parent = parent;
        self.link(parent, previous, Some(node));
        self.link(parent, Some(node), next);
    }

    pub fn detach(&mut self, node: Id) {
        let DraftNode { parent, previous, next, .. } = &mut self[node];
        let (parent, previous, next) = (parent.take(), previous.take(), next.take());
        self.link(parent, previous, next);
    }

    pub fn move_children(&mut self, from: Id, to: Id) {
        let mut place = Place::EndOf(to);
        while let Some(child) = self[from].last_child {
            self.insert(place, child);
            place = Place::Before(child);
        }
    }

    fn node_before(&self, place: Place) -> Option<Id> {
        match place {
            Place::EndOf(parent) => self[parent].last_child,
            Place::Before(sibling) => self[sibling].previous,
        }
    }

    /// Makes neighbours of two children of `parent`. `None` is the start or the end of them.
    fn link(&mut self, parent: Option<Id>, left: Option<Id>, right: Option<Id>) {
        if let Some(left) = left {
            self[left].next = right;
        }
        match (right, parent) {
            (Some(right), _) => self[right].previous = left,
            (None, Some(parent)) => self[parent].last_child = left,
            (None, None) => {}
        }
    }
}

impl Index<Id> for Draft {
    type Output = DraftNode;

    fn index(&self, node: Id) -> &DraftNode {
        &self.nodes[node.0.get() as usize - 1]
    }
}

impl IndexMut<Id> for Draft {
    fn index_mut(&mut self, node: Id) -> &mut DraftNode {
        &mut self.nodes[node.0.get() as usize - 1]
    }
}
