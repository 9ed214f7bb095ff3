//! A tree is one XML entry in memory. Elements and attributes go by their local names, which are
//! the same in both dialects of the standard, whatever prefixes a writer chose.

use std::ops::Range;

use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesRef, BytesStart, Event};

use crate::formats::convert::ConvertError;

/// The code that reads a tree recurses, and this bounds it. Each nested table takes three levels.
const MAX_DEPTH: usize = 128;
/// The most elements and attributes of a tree, at 24 bytes or less each. An element can be four
/// bytes of XML, so the limit on unpacking does not bound the memory.
const MAX_ITEMS: usize = 12_000_000;
const MALFORMED: ConvertError = ConvertError::Damaged("its XML is broken");

/// A parsed entry, which always has a root.
pub struct Tree {
    /// The elements in document order, so that an element's descendants follow it.
    nodes: Vec<Node>,
    attributes: Vec<(Span, Span)>,
    strings: String,
}

type Span = Range<u32>;

pub type Visitor<'a> = &'a mut dyn FnMut(Element) -> Result<(), ConvertError>;

struct Node {
    name: Span,
    /// What the element holds before its first child. Office has no mixed content.
    text: Span,
    first_attribute: u32,
    /// The index after its last descendant.
    end: u32,
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a Tree,
    index: usize,
}

impl Tree {
    /// Only the five entities of XML itself are known, so a document type can bring nothing in.
    pub fn parse(xml: &str) -> Result<Self, ConvertError> {
        Self::stream(xml, "", &mut |_| Ok(()))
    }

    /// Hands each element named `record` to `visit` and then forgets it, so that a million rows
    /// take the memory of one. Gives the rest of the tree.
    pub fn stream(xml: &str, record: &str, visit: Visitor) -> Result<Self, ConvertError> {
        let mut tree = Self { nodes: Vec::new(), attributes: Vec::new(), strings: String::new() };
        let mut reader = quick_xml::Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let (mut open, mut is_in_leaf) = (Vec::new(), false);
        loop {
            match reader.read_event().or(Err(MALFORMED))? {
                Event::Start(_) if open.len() == MAX_DEPTH => {
                    return Err(ConvertError::Damaged("its XML is nested too deeply"));
                }
                Event::Start(start) => {
                    is_in_leaf = true;
                    open.push(tree.nodes.len());
                    tree.add_element(&start)?;
                }
                Event::End(_) => {
                    is_in_leaf = false;
                    let index = open.pop().ok_or(MALFORMED)?;
                    tree.nodes[index].end = tree.nodes.len() as u32;
                    if open.is_empty() {
                        return Ok(tree);
                    }
                    let element = Element { tree: &tree, index };
                    if element.name() == record {
                        visit(element)?;
                        tree.remove_from(index);
                    }
                }
                Event::Text(text) if is_in_leaf => tree.add_text(&text.xml10_content()),
                Event::CData(text) if is_in_leaf => tree.add_text(&text.xml10_content()),
                Event::GeneralRef(name) if is_in_leaf => tree.add_reference(&name),
                Event::Eof => return Err(MALFORMED),
                _ => {}
            }
        }
    }

    pub fn root(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }

    fn add_element(&mut self, start: &BytesStart) -> Result<(), ConvertError> {
        let first_attribute = self.attributes.len() as u32;
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.or(Err(MALFORMED))?;
            // A slide has both an `id` and an `r:id`.
            let name = match attribute.key.decompose() {
                (name, Some(_)) if name.as_ref() == "id" => self.store(":id"),
                (name, _) => self.store(name.as_ref()),
            };
            let value = self.store(&unescape(&attribute.value).unwrap_or_default());
            self.attributes.push((name, value));
            self.check_size()?;
        }
        let (name, text) = (self.store(start.local_name().as_ref()), self.store(""));
        self.nodes.push(Node { name, text, first_attribute, end: 0 });
        self.check_size()
    }

    /// Takes back the element at `index` and all that was added after it.
    fn remove_from(&mut self, index: usize) {
        let node = &self.nodes[index];
        let first_attribute = self.attributes.get(node.first_attribute as usize);
        let first_string = first_attribute.map_or(u32::MAX, |(name, _)| name.start);
        self.strings.truncate(first_string.min(node.name.start) as usize);
        self.attributes.truncate(node.first_attribute as usize);
        self.nodes.truncate(index);
    }

    fn check_size(&self) -> Result<(), ConvertError> {
        if self.nodes.len() + self.attributes.len() > MAX_ITEMS {
            return Err(ConvertError::TooLarge);
        }
        Ok(())
    }

    fn add_reference(&mut self, name: &BytesRef) {
        match name.resolve_char_ref() {
            Ok(Some(c)) => self.add_text(c.encode_utf8(&mut [0; 4])),
            _ => self.add_text(resolve_xml_entity(name).unwrap_or("\u{FFFD}")),
        }
    }

    fn add_text(&mut self, text: &str) {
        let end = self.store(text).end;
        if let Some(node) = self.nodes.last_mut() {
            node.text.end = end;
        }
    }

    fn store(&mut self, string: &str) -> Span {
        let start = self.strings.len() as u32;
        self.strings += string;
        start..self.strings.len() as u32
    }

    fn string(&self, span: &Span) -> &str {
        &self.strings[span.start as usize..span.end as usize]
    }
}

impl<'a> Element<'a> {
    pub fn name(self) -> &'a str {
        self.tree.string(&self.node().name)
    }

    pub fn text(self) -> &'a str {
        self.tree.string(&self.node().text)
    }

    /// An `id` with any prefix is asked for as `:id`.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let Tree { nodes, attributes, .. } = self.tree;
        let next = nodes.get(self.index + 1);
        let end = next.map_or(attributes.len(), |next| next.first_attribute as usize);
        let own = &attributes[self.node().first_attribute as usize..end];
        let (_, value) = own.iter().find(|(key, _)| self.tree.string(key) == name)?;
        Some(self.tree.string(value))
    }

    pub fn is_set(self, attribute: &str) -> bool {
        matches!(self.attribute(attribute), Some("1" | "true"))
    }

    pub fn number(self, attribute: &str) -> Option<u32> {
        self.attribute(attribute)?.parse().ok()
    }

    /// The state of a child such as `strike`, which is on unless its `val` says otherwise.
    pub fn switch(self, child: &str) -> Option<bool> {
        Some(!matches!(self.child(child)?.attribute("val"), Some("0" | "false" | "off")))
    }

    /// Where content is offered in several forms, only one of them is among the children.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.all_children().filter_map(|child| match child.name() {
            "AlternateContent" => child.chosen_form(),
            _ => Some(child),
        })
    }

    pub fn children_named(self, name: &str) -> impl Iterator<Item = Self> {
        self.all_children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.children_named(name).next()
    }

    pub fn path(self, names: &[&str]) -> Option<Self> {
        names.iter().try_fold(self, |element, name| element.child(name))
    }

    /// The `val` of a child, which is how most properties are given.
    pub fn value_of(self, child: &str) -> Option<&'a str> {
        self.child(child)?.attribute("val")
    }

    pub fn number_of(self, child: &str) -> Option<u32> {
        self.child(child)?.number("val")
    }

    pub fn descendants_named(self, name: &str) -> impl Iterator<Item = Self> {
        let indices = self.index + 1..self.node().end as usize;
        indices.map(move |index| Self { index, ..self }).filter(move |found| found.name() == name)
    }

    fn all_children(self) -> impl Iterator<Item = Self> {
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            if next >= self.node().end as usize {
                return None;
            }
            let child = Self { index: next, ..self };
            next = child.node().end as usize;
            Some(child)
        })
    }

    /// The first form of an `AlternateContent` that has text, else its first.
    fn chosen_form(self) -> Option<Self> {
        let with_text =
            self.all_children().find(|form| form.descendants_named("t").next().is_some());
        with_text.or_else(|| self.all_children().next())
    }

    fn node(self) -> &'a Node {
        &self.tree.nodes[self.index]
    }
}
