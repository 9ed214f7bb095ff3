//! A view is a tree with some subtrees dropped, and the weight of what is left under each node.

use std::ops::Range;

use super::marks::Marks;
use super::stand_ins;
use super::tag::Tag;
use super::tree::{Node, ROOT, Tree};

/// A block with this much unlinked text of its own is prose, and not a label.
const MIN_PROSE_BYTES: u32 = 60;

/// How much text a subtree has, in bytes other than whitespace. Counting bytes weighs a CJK
/// character as about the part of a word that it is.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    pub text: u32,
    pub linked: u32,
    pub code: u32,
    pub prose: u32,
    /// Unlinked text that no block has claimed yet.
    loose: u32,
    holds: u16,
}

/// What a subtree may hold, counting its top node.
#[derive(Clone, Copy)]
pub enum Holds {
    Pre = 1,
    Table = 2,
    Heading = 4,
    TopHeading = 8,
    Main = 16,
    Field = 32,
    Body = 64,
    Image = 128,
    /// A link to another page.
    OutwardLink = 256,
    /// A heading whose whole text is a link to another page.
    Headline = 512,
}

impl Weight {
    pub fn holds(&self, what: Holds) -> bool {
        self.holds & what as u16 != 0
    }

    pub fn unlinked(&self) -> u32 {
        self.text - self.linked
    }

    fn add(&mut self, child: Self) {
        self.text += child.text;
        self.linked += child.linked;
        self.code += child.code;
        self.prose += child.prose;
        self.loose += child.loose;
        self.holds |= child.holds;
    }

    fn of_text(text: &str, marks: Marks) -> Self {
        let length = text.bytes().map(|byte| u32::from(byte > b' ')).sum();
        let linked = if marks.has(Marks::LINK) { length } else { 0 };
        Self {
            text: length,
            linked,
            code: if marks.has(Marks::CODE) { length } else { 0 },
            loose: length - linked,
            holds: if linked > 0 && !marks.has(Marks::LOCAL_LINK) {
                Holds::OutwardLink as u16
            } else {
                0
            },
            ..Self::default()
        }
    }

    /// Adds what the element itself contributes, once its children are in.
    fn finish(&mut self, tag: Tag, marks: Marks) {
        if tag.is_block() {
            if self.loose >= MIN_PROSE_BYTES || tag == Tag::Pre {
                self.prose += self.loose;
            }
            self.loose = 0;
        }
        if tag.is_heading() && self.unlinked() == 0 && self.holds(Holds::OutwardLink) {
            self.holds |= Holds::Headline as u16;
        }
        self.holds |= match tag {
            Tag::Image => Holds::Image as u16,
            Tag::Field | Tag::Checkbox => Holds::Field as u16,
            _ if self.text == 0 => 0,
            Tag::Pre => Holds::Pre as u16,
            Tag::Table => Holds::Table as u16,
            Tag::Heading(1) => Holds::Heading as u16 | Holds::TopHeading as u16,
            Tag::Heading(_) => Holds::Heading as u16,
            _ if tag == Tag::Main || marks.has(Marks::MAIN) => Holds::Main as u16,
            _ if marks.has(Marks::BODY) => Holds::Body as u16,
            _ => 0,
        };
    }
}

pub struct View<'a> {
    pub tree: &'a Tree,
    dropped: Vec<bool>,
    weights: Vec<Weight>,
}

impl<'a> View<'a> {
    /// What a reader would see as text: nothing hidden, and no controls or permalink marks.
    pub fn visible(tree: &'a Tree) -> Self {
        let weigh = |(index, node): (usize, &Node)| match node.tag {
            Tag::Text => Weight::of_text(tree.text_of(index), node.marks),
            _ => Weight::default(),
        };
        let mut view = Self {
            tree,
            dropped: vec![false; tree.nodes.len()],
            weights: tree.nodes.iter().enumerate().map(weigh).collect(),
        };
        view.mark_dropped(&view.outermost(tree.descendants(ROOT), |node| is_unread(&view, node)));
        view.reweigh();
        view.drop(&stand_ins::idle(&view));
        view
    }

    pub fn is_dropped(&self, node: usize) -> bool {
        self.dropped[node]
    }

    pub fn weight(&self, node: usize) -> Weight {
        if self.dropped[node] { Weight::default() } else { self.weights[node] }
    }

    /// The outermost nodes in `range` that are not dropped and that `wanted` picks.
    pub fn outermost(&self, range: Range<usize>, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        let mut node = range.start;
        while node < range.end {
            let is_found = !self.dropped[node] && wanted(node);
            if is_found {
                found.push(node);
            }
            node = if is_found || self.dropped[node] { self.tree.end(node) } else { node + 1 };
        }
        found
    }

    /// Drops `subtrees`, of which none may lie in another.
    pub fn drop(&mut self, subtrees: &[usize]) {
        if !subtrees.is_empty() {
            self.mark_dropped(subtrees);
            self.reweigh();
        }
    }

    fn mark_dropped(&mut self, subtrees: &[usize]) {
        for &node in subtrees {
            self.dropped[self.tree.subtree(node)].fill(true);
        }
    }

    fn reweigh(&mut self) {
        let nodes = &self.tree.nodes;
        for (weight, node) in self.weights.iter_mut().zip(nodes) {
            if node.tag != Tag::Text {
                *weight = Weight::default();
            }
        }
        // Backward, so that each node is complete before it is added to its parent.
        for (index, node) in nodes.iter().enumerate().rev() {
            if self.dropped[index] {
                continue;
            }
            if node.tag != Tag::Text {
                self.weights[index].finish(node.tag, node.marks);
            }
            if index != ROOT {
                let weight = self.weights[index];
                self.weights[node.parent as usize].add(weight);
            }
        }
    }
}

fn is_unread(view: &View, node: usize) -> bool {
    let tree = view.tree;
    tree.has(node, Marks::HIDDEN)
        || (tree.has(node, Marks::TRANSPARENT) && !may_fade_in(tree, node))
        || match tree.tag(node) {
            Tag::Button => !is_whole_heading(view, node) && !is_in_sentence(view, node),
            Tag::Anchor => {
                let is_code =
                    tree.descendants(node).take(1).any(|text| tree.has(text, Marks::CODE));
                tree.has(node, Marks::LOCAL_LINK)
                    && is_permalink_mark(tree.text_of(node))
                    && !is_code
            }
            _ => false,
        }
}

/// Whether a transparent `node` may be a section, or the whole page, that a script fades in.
fn may_fade_in(tree: &Tree, node: usize) -> bool {
    let is_structure = |node| tree.tag(node).is_block();
    tree.has_script && (tree.tag(node).is_heading() || tree.children(node).any(is_structure))
}

/// Whether `button` is a word of a sentence, as in "click Save to end". Beside a heading, a label
/// or code, a button is only a control.
fn is_in_sentence(view: &View, button: usize) -> bool {
    let tree = view.tree;
    let has_words = |text| view.weight(text).text > 0 && !tree.has(text, Marks::CODE);
    let [before, after] = tree.texts_beside(button).map(|text| text.is_some_and(has_words));
    match tree.tag(tree.parent(button)) {
        Tag::Paragraph | Tag::Item => before || after,
        _ => before && after,
    }
}

/// Whether `node` holds all of a heading's text, as the buttons of an accordion do.
fn is_whole_heading(view: &View, node: usize) -> bool {
    let tree = view.tree;
    let parent = tree.parent(node);
    let is_blank = |child| tree.tag(child) == Tag::Text && view.weight(child).text == 0;
    tree.tag(parent).is_heading()
        && tree.end(parent) - tree.end(node) <= 1
        && tree.children(parent).all(|child| child == node || is_blank(child))
}

fn is_permalink_mark(text: &str) -> bool {
    text.len() < 40 && matches!(text.trim(), "¶" | "§" | "#" | "🔗" | "\u{200b}" | "\u{f0c1}")
}
