//! Flattening turns a draft into the tree, and settles what depends on a node's surroundings:
//! where streamed parts go, the numbers of items, and what text inherits.

use std::collections::{HashMap, HashSet};

use super::draft::{DOCUMENT, Draft, DraftNode, Id};
use super::element::streamed_part;
use crate::formats::html::marks::Marks;
use crate::formats::html::tag::Tag;
use crate::formats::html::tree::{Detail, Node, Tree, push_sparingly};
use crate::formats::numerals::Numerals;

pub fn flatten(draft: &Draft) -> Tree {
    let numbered = |&holder: &Id| Some((streamed_part(draft.string(holder), 'S')?, holder));
    let mut flattener = Flattener {
        draft,
        tree: Tree { has_script: draft.has_script, ..Tree::default() },
        steps: vec![Step::Enter(DOCUMENT)],
        context: Context::default(),
        outer: Vec::new(),
        counters: Vec::new(),
        holders: draft.holders.iter().filter_map(numbered).collect(),
        moved: HashSet::new(),
    };
    while let Some(step) = flattener.steps.pop() {
        match step {
            Step::Enter(node) => flattener.enter(node),
            Step::Leave => flattener.leave(),
        }
    }
    flattener.tree
}

#[derive(Clone, Copy)]
enum Step {
    Enter(Id),
    Leave,
}

/// What the open elements pass on to their content.
#[derive(Clone, Copy, Default)]
struct Context {
    parent: usize,
    /// The marks that say that the content is in a link, in code or in a cell.
    marks: Marks,
    has_zero_font: bool,
    /// How many lists are open.
    lists: usize,
}

/// The number of a list's next item, the step to the one after, and how they are written.
type Counter = (i32, i32, Numerals);

struct Flattener<'a> {
    draft: &'a Draft,
    tree: Tree,
    /// What is left to do, the next step last.
    steps: Vec<Step>,
    context: Context,
    outer: Vec<Context>,
    /// The counter of each open list, or `None` for a list with bullets.
    counters: Vec<Option<Counter>>,
    /// The streamed parts that have no place yet, by their numbers.
    holders: HashMap<(&'a str, &'a str), Id>,
    /// The holders whose content has gone to its slot.
    moved: HashSet<Id>,
}

impl Flattener<'_> {
    fn enter(&mut self, node: Id) {
        let marks = self.context.marks;
        match self.draft[node].tag {
            Tag::Text => self.add_text(self.draft.string(node)),
            Tag::Title if self.tree.title.is_none() => self.tree.title = Some(self.own_text(node)),
            Tag::Opaque => self.fill_slot(node),
            Tag::Title | Tag::BoundaryStart | Tag::BoundaryEnd => {}
            Tag::Label if !marks.has(Marks::IN_CELL) || marks.has(Marks::CODE) => {}
            _ if self.moved.contains(&node) => {}
            _ => self.enter_element(node),
        }
    }

    fn enter_element(&mut self, node: Id) {
        let DraftNode { tag, mut marks, .. } = self.draft[node];
        // The classes of highlighted code are the names of tokens, such as `comment`.
        if self.context.marks.has(Marks::CODE) || matches!(tag, Tag::Code | Tag::Pre) {
            marks = marks.without(Marks::PURPOSES);
        }
        // A streamed part with no slot is shown where it stands.
        let number = streamed_part(self.draft.string(node), 'S');
        if number.is_some_and(|number| self.holders.remove(&number).is_some()) {
            marks = marks.without(Marks::HIDDEN);
        }
        self.outer.push(self.context);
        self.context.inherit(tag, marks);
        // Most tags are styling. Without a node, the text on both sides of one stays one run.
        if tag != Tag::Inline || marks.without(Marks::ZERO_FONT | Marks::OWN_FONT) != Marks::NONE {
            let detail = self.count(node);
            self.context.parent = self.add_node(tag, marks, detail);
            if marks.has(Marks::ADDRESSABLE) {
                self.tree.ids.push((self.context.parent, self.draft.string(node).into()));
            }
        }
        self.steps.push(Step::Leave);
        if tag != Tag::Field {
            self.visit_children(node);
        }
    }

    fn leave(&mut self) {
        let (inner, outer) = (self.context, self.outer.pop().unwrap_or_default());
        self.tree.nodes[inner.parent].text.end = self.tree.text.len() as u32;
        self.tree.nodes[inner.parent].end = self.tree.nodes.len() as u32;
        self.counters.truncate(outer.lists);
        self.context = outer;
    }

    fn visit_children(&mut self, node: Id) {
        self.steps.extend(self.draft.children_backward(node).map(Step::Enter));
    }

    fn add_node(&mut self, tag: Tag, marks: Marks, detail: Detail) -> usize {
        let (index, start) = (self.tree.nodes.len(), self.tree.text.len() as u32);
        let (parent, end) = (self.context.parent as u32, index as u32 + 1);
        let node = Node { tag, marks, detail, parent, end, text: start..start };
        push_sparingly(&mut self.tree.nodes, node);
        index
    }

    fn add_text(&mut self, text: &str) {
        let Context { parent, marks, has_zero_font, .. } = self.context;
        if has_zero_font {
            return;
        }
        let last = self.tree.nodes.len() - 1;
        let continues = self.tree.tag(last) == Tag::Text && self.tree.parent(last) == parent;
        let node = if continues { last } else { self.add_node(Tag::Text, marks, Detail::None) };
        self.tree.text.push_str(text);
        self.tree.nodes[node].text.end = self.tree.text.len() as u32;
    }

    fn own_text(&self, node: Id) -> String {
        let mut pieces: Vec<_> =
            self.draft.children_backward(node).map(|child| self.draft.string(child)).collect();
        pieces.reverse();
        pieces.concat()
    }

    /// Starts a list's count or gives an item its number. Returns the detail that the tree keeps.
    fn count(&mut self, node: Id) -> Detail {
        let draft = self.draft;
        let is_counted =
            |&child: &Id| draft[child].tag == Tag::Item && !draft[child].marks.has(Marks::HIDDEN);
        let detail = draft[node].detail;
        if draft[node].tag == Tag::List {
            self.counters.push(match detail {
                Detail::CountsUpFrom(start, numerals) => Some((start, 1, numerals)),
                Detail::CountsDownFrom(start, numerals) => Some((start, -1, numerals)),
                Detail::CountsDownToOne(numerals) => {
                    let count = draft.children_backward(node).filter(is_counted).count();
                    Some((count as i32, -1, numerals))
                }
                _ => None,
            });
            self.context.lists = self.counters.len();
        }
        if !is_counted(&node) {
            return detail;
        }
        let Some(Some((next, step, numerals))) = self.counters.last_mut() else {
            return Detail::None;
        };
        let number = if let Detail::Number(value, _) = detail { value } else { *next };
        *next = number.saturating_add(*step);
        Detail::Number(number, *numerals)
    }

    /// If `template` is the slot of a streamed part, does what the page's script would.
    fn fill_slot(&mut self, template: Id) {
        let id = self.draft.string(template);
        let boundary = streamed_part(id, 'B');
        let number = boundary.or_else(|| streamed_part(id, 'P'));
        let Some(holder) = number.and_then(|number| self.holders.remove(&number)) else { return };
        if boundary.is_some() {
            self.skip_fallback();
        }
        self.moved.insert(holder);
        self.visit_children(holder);
    }

    /// Skips the siblings that are shown while a part loads, up to the end of their boundary.
    fn skip_fallback(&mut self) {
        let mut open_boundaries = 1;
        while open_boundaries > 0
            && let Some(&Step::Enter(sibling)) = self.steps.last()
            && streamed_part(self.draft.string(sibling), 'S').is_none()
        {
            self.steps.pop();
            match self.draft[sibling].tag {
                Tag::BoundaryStart => open_boundaries += 1,
                Tag::BoundaryEnd => open_boundaries -= 1,
                _ => {}
            }
        }
    }
}

impl Context {
    fn inherit(&mut self, tag: Tag, marks: Marks) {
        self.marks |= Marks::LINK.when(marks.has(Marks::LINK))
            | Marks::LOCAL_LINK.when(marks.has(Marks::LOCAL_LINK))
            | Marks::CODE.when(matches!(tag, Tag::Code | Tag::Pre))
            | Marks::IN_CELL.when(tag == Tag::Cell);
        self.has_zero_font =
            marks.has(Marks::ZERO_FONT) || (self.has_zero_font && !marks.has(Marks::OWN_FONT));
    }
}
