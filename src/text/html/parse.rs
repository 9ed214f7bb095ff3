//! Parsing turns tokens into a tree, and repairs the markup as far as text needs.
//!
//! It follows the HTML standard on omitted and stray end tags, but never searches the open
//! elements: each remembers where its nearest ancestors of note are, so a token costs the same at
//! any depth.

use super::marks::Marks;
use super::tag::Tag;
use super::tokens::{Attribute, Sink, StartTag, tokenize};
use super::tree::{Node, ROOT, Tree};

/// Keeps every index within 32 bits, even where decoding triples the text.
const LONGEST_PAGE: usize = 1 << 30;

/// End tags find their element by a hash of its name. A collision can only let a stray end tag
/// close something early.
const NAME_SLOTS: usize = 1021;

pub fn parse(html: &str, fragment: Option<&str>) -> Tree {
    let mut parser = Parser::new(fragment);
    tokenize(&html.as_bytes()[..html.len().min(LONGEST_PAGE)], &mut parser);
    parser.finish()
}

/// A position on the stack of open elements. The root, at 0, stands for "none".
type Depth = u32;

/// An open element. The depths are of the innermost such element, counting this one.
#[derive(Clone, Copy, Default)]
struct Open {
    /// The node that takes its children: its parent's, if it has none of its own.
    node: u32,
    has_node: bool,
    slot: u16,
    /// The next open element outward in the same slot.
    namesake: Depth,
    block: Depth,
    table: Depth,
    /// A paragraph, item or cell that a sibling's start tag may end.
    paragraph: Depth,
    item: Depth,
    row: Depth,
    cell: Depth,
    in_code: bool,
    in_opaque: bool,
}

/// How closely an `id` matches the fragment, best last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    OtherCase,
    Prefixed,
    Exact,
}

struct Parser<'a> {
    nodes: Vec<Node>,
    text: Vec<u8>,
    /// Where the text that has no node yet starts.
    loose_text: usize,
    top: Open,
    below: Vec<Open>,
    innermost: [Depth; NAME_SLOTS],
    link: Option<Depth>,
    title: Option<Vec<u8>>,
    in_title: bool,
    has_script: bool,
    fragment: Option<&'a str>,
    target: Option<(Likeness, usize)>,
}

impl<'a> Parser<'a> {
    fn new(fragment: Option<&'a str>) -> Self {
        let mut parser = Self {
            nodes: Vec::new(),
            text: Vec::new(),
            loose_text: 0,
            top: Open::default(),
            below: Vec::new(),
            innermost: [0; NAME_SLOTS],
            link: None,
            title: None,
            in_title: false,
            has_script: false,
            fragment,
            target: None,
        };
        parser.add_node(Tag::Div, Marks::NONE);
        parser
    }

    fn finish(mut self) -> Tree {
        self.flush_text();
        self.close(1);
        self.seal(ROOT);
        Tree {
            nodes: self.nodes,
            text: into_string(self.text),
            title: into_string(self.title.unwrap_or_default()),
            has_script: self.has_script,
            target: self.target.map(|(_, node)| node),
        }
    }

    /// Adds a node that holds the loose text, if there is any.
    fn add_node(&mut self, tag: Tag, marks: Marks) {
        self.nodes.push(Node {
            tag,
            marks,
            parent: self.top.node,
            end: self.nodes.len() as u32 + 1,
            text: self.loose_text as u32..self.text.len() as u32,
        });
        self.loose_text = self.text.len();
    }

    fn flush_text(&mut self) {
        if self.loose_text < self.text.len() {
            let link = Marks::LINK.when(self.link.is_some());
            self.add_node(Tag::Text, link | Marks::CODE.when(self.top.in_code));
        }
    }

    fn seal(&mut self, node: usize) {
        self.nodes[node].end = self.nodes.len() as u32;
        self.nodes[node].text.end = self.text.len() as u32;
    }

    fn open(&mut self, tag: Tag, marks: Marks, slot: usize) {
        // Most tags are styling. Without a node, the text on both sides of one stays one run.
        let has_node = tag != Tag::Inline || marks != Marks::NONE;
        let mut open = self.top;
        if has_node {
            self.flush_text();
            open.node = self.nodes.len() as u32;
            self.add_node(tag, marks);
        }
        self.below.push(self.top);
        let depth = self.below.len() as Depth;
        open.has_node = has_node;
        open.slot = slot as u16;
        open.namesake = std::mem::replace(&mut self.innermost[slot], depth);
        open.enter(tag, depth);
        self.top = open;
        if tag == Tag::Anchor {
            self.link = marks.has(Marks::LINK).then_some(depth);
        }
    }

    /// Closes the element at `depth` and all inside it.
    fn close(&mut self, depth: Depth) {
        while depth > 0
            && self.below.len() >= depth as usize
            && let Some(outer) = self.below.pop()
        {
            if self.top.has_node {
                self.flush_text();
                self.seal(self.top.node as usize);
            }
            self.innermost[usize::from(self.top.slot)] = self.top.namesake;
            self.top = outer;
            self.link = self.link.filter(|&link| link as usize <= self.below.len());
        }
    }

    /// Closes the elements whose end tag may be left out before a `tag`.
    fn close_before(&mut self, tag: Tag) {
        match tag {
            Tag::Item | Tag::Term | Tag::Definition => self.close(self.top.item),
            Tag::Cell => self.close(self.top.cell),
            Tag::Row | Tag::RowGroup => {
                self.close(self.top.cell);
                self.close(self.top.row);
            }
            Tag::Heading(_) if self.nodes[self.top.node as usize].tag.is_heading() => {
                self.close(self.top.block);
            }
            _ => {}
        }
        if tag.is_block() {
            self.close(self.top.paragraph);
        }
    }

    fn marks_of(&self, start: &StartTag, tag: Tag) -> Marks {
        let visibility = Marks::of_visibility(start, tag);
        // The classes of highlighted code are the names of tokens, such as `comment`.
        if self.top.in_code || matches!(tag, Tag::Code | Tag::Pre) {
            return visibility;
        }
        visibility | Marks::of_purpose(start, tag)
    }

    fn likeness(&self, start: &StartTag, tag: Tag) -> Option<Likeness> {
        let fragment = self.fragment?.as_bytes();
        let compare = |id: &[u8]| match id.strip_prefix(b"user-content-") {
            _ if id == fragment => Some(Likeness::Exact),
            Some(id) if id == fragment => Some(Likeness::Prefixed),
            bare => {
                (bare.unwrap_or(id).eq_ignore_ascii_case(fragment)).then_some(Likeness::OtherCase)
            }
        };
        let name = start.get(Attribute::Name).filter(|_| tag == Tag::Anchor);
        let by_id = start.get(Attribute::Id).and_then(compare);
        by_id.max(name.and_then(compare))
    }
}

impl Open {
    fn enter(&mut self, tag: Tag, depth: Depth) {
        if tag.is_block() {
            self.block = depth;
        }
        match tag {
            Tag::Paragraph => self.paragraph = depth,
            Tag::Item | Tag::Term | Tag::Definition => self.item = depth,
            Tag::List | Tag::Definitions => self.item = 0,
            Tag::Table => (self.table, self.row, self.cell, self.item) = (depth, 0, 0, 0),
            Tag::Row => self.row = depth,
            Tag::Cell => self.cell = depth,
            Tag::Code | Tag::Pre => self.in_code = true,
            Tag::Button | Tag::Noscript => self.paragraph = 0,
            Tag::Opaque => (self.in_opaque, self.paragraph, self.item) = (true, 0, 0),
            _ => {}
        }
    }
}

impl Sink for Parser<'_> {
    fn text(&mut self, piece: &[u8]) {
        if self.top.in_opaque || piece == b"\0" {
            return;
        }
        match &mut self.title {
            Some(title) if self.in_title => title.extend_from_slice(piece),
            _ => self.text.extend_from_slice(piece),
        }
    }

    fn start_tag(&mut self, start: &StartTag) {
        let tag = Tag::named(&start.name);
        self.has_script |= tag == Tag::Script;
        match tag {
            Tag::Script | Tag::Raw | Tag::Void | Tag::Frame => return,
            Tag::Title if self.title.is_none() && !self.top.in_opaque => {
                self.title = Some(Vec::new());
                self.in_title = !start.self_closing;
                return;
            }
            _ => self.close_before(tag),
        }
        let mut marks = self.marks_of(start, tag);
        let likeness = self.likeness(start, tag);
        marks |= Marks::ADDRESSABLE.when(likeness.is_some());
        self.open(tag, marks, slot_of(&start.name, tag));
        if likeness > self.target.map(|(best, _)| best) {
            self.target = likeness.map(|likeness| (likeness, self.top.node as usize));
        }
        if start.self_closing || matches!(tag, Tag::Break | Tag::Rule | Tag::Field) {
            self.close(self.below.len() as Depth);
        }
    }

    fn end_tag(&mut self, name: &[u8]) {
        self.in_title = false;
        let tag = Tag::named(name);
        let depth = self.innermost[slot_of(name, tag)];
        // An end tag cannot reach out of a table, nor a styling one out of a block.
        let barrier = match tag {
            Tag::Script | Tag::Raw | Tag::Void | Tag::Frame => return,
            Tag::Inline | Tag::Anchor | Tag::Code | Tag::Sup | Tag::Form => self.top.block,
            Tag::Opaque => 0,
            _ => self.top.table,
        };
        if depth > 0 && depth >= barrier {
            self.close(depth);
        } else if tag == Tag::Anchor {
            self.flush_text();
            self.link = None;
        } else if matches!(tag, Tag::Paragraph | Tag::Break) {
            self.flush_text();
            self.add_node(tag, Marks::NONE);
        }
    }
}

fn slot_of(name: &[u8], tag: Tag) -> usize {
    // Any heading's end tag closes any heading.
    let name = if tag.is_heading() { b"h1" } else { name };
    let mix = |hash: u32, &byte| hash.wrapping_mul(31).wrapping_add(u32::from(byte));
    name.iter().fold(0, mix) as usize % NAME_SLOTS
}

fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}
