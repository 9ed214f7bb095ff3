//! The guard stands between the tokenizer and the tree builder, and keeps the builder's two lists
//! short, since it searches them for most tags: the open elements, and the formatting elements
//! (`b`, `a`, `font`) that it opens again in each new block. No text is lost at a limit.

use std::cell::{Cell, RefCell};

use html5ever::interface::Tracer;
use html5ever::tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{LocalName, local_name};

use super::draft::Draft;
use super::sink::{Handle, Sink, formatting_cost, is_formatting};

/// A stray tag costs a search of all the open elements, so at this depth the inner half is closed.
const MAX_DEPTH: usize = 256;

/// Past this many formatting elements at once, only links are opened.
const MAX_FORMATTING_ELEMENTS: usize = 16;

/// What the copies of formatting elements may cost, before they are no longer carried on.
const COPYING_ALLOWANCE: usize = 1 << 20;

/// An unclosed `object` or `template` can leave a marker on the list of formatting elements for
/// good. After this many of them, the list is no longer used.
const MAX_MARKERS: usize = 4096;

/// The only attributes that are read of a formatting element.
const FORMATTING_ATTRIBUTES: [&str; 10] = [
    "href",
    "id",
    "name",
    "class",
    "style",
    "role",
    "hidden",
    "aria-hidden",
    "aria-label",
    "title",
];

pub struct Guard {
    builder: TreeBuilder<Handle, Sink>,
    /// Whether `<script/>` is a whole element.
    is_xhtml: bool,
    /// The cost of the formatting elements that the page has spelled out, plus the allowance.
    formatting_budget: Cell<usize>,
    markers: Cell<usize>,
}

impl Guard {
    pub fn new(is_xhtml: bool) -> Self {
        // No script runs here, so `noscript` holds markup, and may hold the whole page.
        let options = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
        Self {
            builder: TreeBuilder::new(Sink::default(), options),
            is_xhtml,
            formatting_budget: Cell::new(COPYING_ALLOWANCE),
            markers: Cell::new(0),
        }
    }

    pub fn into_draft(self) -> Draft {
        self.builder.sink.draft.take()
    }

    fn start_tag(&self, mut tag: Tag) -> TokenSinkResult<Handle> {
        if self.builder.sink.held() > MAX_DEPTH {
            self.close_all(&self.held()[MAX_DEPTH / 2..]);
        }
        self.stop_excess_copying();
        if is_formatting(&tag.name) && !self.admit_formatting(&mut tag) {
            return TokenSinkResult::Continue;
        }
        if matches!(&*tag.name, "template" | "object" | "applet" | "marquee") {
            self.markers.set(self.markers.get() + 1);
        }
        // In the head, a `noscript` would end at its first word and leave the words outside it.
        if tag.name == local_name!("noscript") {
            self.send_bare(TagKind::StartTag, local_name!("body"));
        }
        // `</br>` would be a second line break.
        if self.is_xhtml && tag.self_closing && tag.name != local_name!("br") {
            let name = tag.name.clone();
            let _ = self.send(Tag { self_closing: false, ..tag });
            self.send_bare(TagKind::EndTag, name);
            return TokenSinkResult::Continue;
        }
        self.send(tag)
    }

    fn admit_formatting(&self, tag: &mut Tag) -> bool {
        let is_crowded = self.builder.sink.held_formatting() >= MAX_FORMATTING_ELEMENTS;
        if self.markers.get() > MAX_MARKERS || (is_crowded && tag.name != local_name!("a")) {
            return false;
        }
        // The builder sorts the attributes of each formatting element to compare it with the next.
        tag.attrs.retain(|attribute| FORMATTING_ATTRIBUTES.contains(&&*attribute.name.local));
        self.formatting_budget.set(self.formatting_budget.get() + formatting_cost(&tag.attrs));
        true
    }

    fn stop_excess_copying(&self) {
        let sink = &self.builder.sink;
        if sink.formatting_spent() > self.formatting_budget.get() {
            let mut held = self.held();
            held.retain(is_formatting);
            self.close_all(&held);
            self.formatting_budget.set(sink.formatting_spent());
        }
    }

    /// The names of the open elements from the outermost, then of the few others that are held.
    fn held(&self) -> Vec<LocalName> {
        let names = Names::default();
        self.builder.trace_handles(&names);
        names.0.into_inner()
    }

    fn close_all(&self, names: &[LocalName]) {
        for name in names.iter().rev() {
            self.send_bare(TagKind::EndTag, name.clone());
        }
    }

    fn send_bare(&self, kind: TagKind, name: LocalName) {
        let _ = self.send(Tag {
            kind,
            name,
            self_closing: false,
            attrs: Vec::new(),
            had_duplicate_attributes: false,
        });
    }

    fn send(&self, tag: Tag) -> TokenSinkResult<Handle> {
        self.builder.process_token(Token::TagToken(tag), 1)
    }
}

impl TokenSink for Guard {
    type Handle = Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Handle> {
        match token {
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => self.start_tag(tag),
            Token::TagToken(tag) => {
                let result = self.send(tag);
                self.stop_excess_copying();
                result
            }
            _ => self.builder.process_token(token, line),
        }
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

#[derive(Default)]
struct Names(RefCell<Vec<LocalName>>);

impl Tracer for Names {
    type Handle = Handle;

    fn trace_handle(&self, element: &Handle) {
        // As the tokenizer would spell the end tag of SVG's `foreignObject`.
        self.0.borrow_mut().push(element.name.local.to_ascii_lowercase());
    }
}
