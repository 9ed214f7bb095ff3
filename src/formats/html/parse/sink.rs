//! The sink takes the tree builder's orders, and carries them out on a draft.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, ExpandedName, LocalName, QualName, local_name, ns};

use super::draft::{DOCUMENT, Draft, Id, Place};
use super::element;
use crate::formats::html::attributes::Attributes;
use crate::formats::html::tag::Tag;

pub type Handle = Rc<Held>;

/// A node while html5ever's tree builder holds it. Only then does a node need its full name.
pub struct Held {
    /// The node in the draft, or `None` for a comment that means nothing.
    node: Option<Id>,
    pub name: QualName,
    /// Whether the element is MathML that holds HTML.
    holds_html: bool,
    /// The builder does not report every element that it lets go, so the clones of this `Rc`
    /// count those that it still holds.
    _ticket: Rc<()>,
}

#[derive(Default)]
pub struct Sink {
    pub draft: RefCell<Draft>,
    formatting_tickets: Rc<()>,
    other_tickets: Rc<()>,
    formatting_spent: Cell<usize>,
}

/// Whether the standard opens the element again after a block has closed it.
pub fn is_formatting(name: &LocalName) -> bool {
    matches!(&**name, "a" | "b" | "big" | "code" | "em" | "font" | "i" | "nobr" | "s" | "small")
        || matches!(&**name, "strike" | "strong" | "tt" | "u")
}

/// Roughly the bytes that making one formatting element reads and writes.
pub fn formatting_cost(attributes: &[Attribute]) -> usize {
    32 + attributes.iter().map(|attribute| attribute.value.len()).sum::<usize>()
}

impl Sink {
    /// How many elements the builder holds.
    pub fn held(&self) -> usize {
        self.held_formatting() + Rc::strong_count(&self.other_tickets) - 1
    }

    pub fn held_formatting(&self) -> usize {
        Rc::strong_count(&self.formatting_tickets) - 1
    }

    /// The cost of all formatting elements so far, copies too.
    pub fn formatting_spent(&self) -> usize {
        self.formatting_spent.get()
    }

    fn nameless(&self, node: Option<Id>) -> Handle {
        let name = QualName::new(None, ns!(), local_name!(""));
        Rc::new(Held { node, name, holds_html: false, _ticket: self.other_tickets.clone() })
    }

    fn insert(&self, place: Option<Place>, child: NodeOrText<Handle>) {
        let Some(place) = place else { return };
        let mut draft = self.draft.borrow_mut();
        match child {
            NodeOrText::AppendText(text) => draft.insert_text(place, &text),
            NodeOrText::AppendNode(child) => {
                if let Some(child) = child.node {
                    draft.insert(place, child);
                }
            }
        }
    }
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = Self;
    type ElemName<'a> = ExpandedName<'a>;

    fn create_element(&self, name: QualName, list: Vec<Attribute>, flags: ElementFlags) -> Handle {
        let node = element::add(&mut self.draft.borrow_mut(), &name, Attributes(&list));
        let mut tickets = &self.other_tickets;
        if is_formatting(&name.local) {
            self.formatting_spent.set(self.formatting_spent() + formatting_cost(&list));
            tickets = &self.formatting_tickets;
        }
        let holds_html = flags.mathml_annotation_xml_integration_point;
        Rc::new(Held { node: Some(node), name, holds_html, _ticket: tickets.clone() })
    }

    fn create_comment(&self, text: StrTendril) -> Handle {
        let tag = match &*text {
            "$" | "$?" | "$!" | "$~" => Some(Tag::BoundaryStart),
            "/$" => Some(Tag::BoundaryEnd),
            _ => None,
        };
        self.nameless(tag.map(|tag| self.draft.borrow_mut().add(tag)))
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Handle {
        self.nameless(None)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(parent.node.map(Place::EndOf), child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        self.insert(sibling.node.map(Place::Before), child);
    }

    fn append_based_on_parent_node(&self, table: &Handle, or: &Handle, child: NodeOrText<Handle>) {
        if table.node.is_some_and(|table| self.draft.borrow().has_parent(table)) {
            self.append_before_sibling(table, child);
        } else {
            self.append(or, child);
        }
    }

    fn remove_from_parent(&self, target: &Handle) {
        if let Some(node) = target.node {
            self.draft.borrow_mut().detach(node);
        }
    }

    fn reparent_children(&self, from: &Handle, to: &Handle) {
        if let (Some(from), Some(to)) = (from.node, to.node) {
            self.draft.borrow_mut().move_children(from, to);
        }
    }

    fn get_document(&self) -> Handle {
        self.nameless(Some(DOCUMENT))
    }

    fn get_template_contents(&self, template: &Handle) -> Handle {
        template.clone()
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        target.name.expanded()
    }

    fn same_node(&self, one: &Handle, other: &Handle) -> bool {
        Rc::ptr_eq(one, other)
    }

    fn is_mathml_annotation_xml_integration_point(&self, element: &Handle) -> bool {
        element.holds_html
    }

    /// A shadow root's template stays in the tree, and its content is read in place.
    fn allow_declarative_shadow_roots(&self, _: &Handle) -> bool {
        false
    }

    fn finish(self) -> Self {
        self
    }

    fn parse_error(&self, _: Cow<'static, str>) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    /// Only `html` and `body` gain attributes, and theirs are not read.
    fn add_attrs_if_missing(&self, _: &Handle, _: Vec<Attribute>) {}
}
