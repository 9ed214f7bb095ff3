//! A fragment's part is the section or definition that its target element stands for.
//!
//! The target is seldom the whole of it: it is more often a heading, a term, or an empty anchor
//! in or next to one.

use std::ops::Range;

use super::marks::Marks;
use super::tag::Tag;
use super::tree::{ROOT, Tree};
use super::view::{Holds, View};
use crate::base::nearest::Fragment;

/// The most text of a label: a link to an anchor, or a version beside a heading.
const MAX_LABEL_BYTES: u32 = 80;

/// GitHub and others put this prefix before the ids that users write, and a script removes it.
const USER_PREFIX: &str = "user-content-";

/// The element that `fragment` names: exactly, or else but for a prefix, or else in any case.
pub fn target(tree: &Tree, fragment: &str) -> Option<usize> {
    let first = |matches: &dyn Fn(&str) -> bool| {
        tree.ids.iter().find(|(_, id)| matches(id)).map(|&(node, _)| node)
    };
    first(&|id| id == fragment)
        .or_else(|| first(&|id| unprefixed(id) == fragment))
        .or_else(|| first(&|id| unprefixed(id).eq_ignore_ascii_case(fragment)))
}

/// The fragments that name something visible.
pub fn all<'a>(view: &'a View) -> impl Iterator<Item = Fragment<'a>> {
    let tree = view.tree;
    tree.ids.iter().filter(|(node, _)| is_reachable(view, *node)).map(|(node, id)| {
        let is_section = matches!(tree.tag(*node), Tag::Heading(_) | Tag::Section)
            || tree.tag(tree.parent(*node)).is_heading();
        Fragment { name: unprefixed(id), is_section }
    })
}

fn unprefixed(id: &str) -> &str {
    id.strip_prefix(USER_PREFIX).unwrap_or(id)
}

/// Whether `target` leads to visible text. A permalink is dropped, but may carry its heading's id.
fn is_reachable(view: &View, target: usize) -> bool {
    let tree = view.tree;
    !view.is_dropped(target)
        || (tree.has(target, Marks::LOCAL_LINK) && !view.is_dropped(tree.parent(target)))
}

/// The run of sibling subtrees that `target` stands for, unless it is hidden.
pub fn part(view: &View, target: usize) -> Option<Range<usize>> {
    let tree = view.tree;
    if !is_reachable(view, target) {
        return None;
    }
    let label = enclosing_label(view, target).or_else(|| adjoining_label(view, target));
    let node = label.unwrap_or(target);
    Some(match tree.tag(node) {
        Tag::Term => definition(view, node),
        Tag::Heading(level) => section(view, node, level),
        Tag::Summary if tree.tag(tree.parent(node)) == Tag::Details => {
            tree.subtree(tree.parent(node))
        }
        Tag::Cell if !view.weight(node).holds(Holds::Heading) => tree.subtree(tree.parent(node)),
        tag if tag.is_block() && !is_marker(view, node) => match closing_heading(view, node) {
            Some((heading, level)) => section(view, heading, level),
            None => tree.subtree(node),
        },
        _ => passage(view, node),
    })
}

/// Whether a block only marks a place: it is empty, or a box around one short link to it.
fn is_marker(view: &View, block: usize) -> bool {
    let weight = view.weight(block);
    let is_link =
        weight.unlinked() == 0 && weight.text <= MAX_LABEL_BYTES && !weight.holds(Holds::Heading);
    weight.text == 0 || (view.tree.tag(block) == Tag::Div && is_link)
}

/// The heading, term or summary that `node` is or lies in. A summary outranks a heading in it.
fn enclosing_label(view: &View, node: usize) -> Option<usize> {
    let tree = view.tree;
    let is_label = |&node: &usize| matches!(tree.tag(node), Tag::Heading(_) | Tag::Term);
    let summary = tree.lineage(node).find(|&node| tree.tag(node) == Tag::Summary);
    summary.or_else(|| tree.lineage(node).find(is_label))
}

/// The label that an empty anchor shares a wrapper with, or else comes right before.
fn adjoining_label(view: &View, anchor: usize) -> Option<usize> {
    let tree = view.tree;
    if view.weight(anchor).text > 0 {
        return None;
    }
    let wrapper = tree.lineage(anchor).find(|&node| view.weight(node).text > 0)?;
    if let Some((heading, _)) = closing_heading(view, wrapper)
        && view.weight(heading).text == view.weight(wrapper).text
    {
        return Some(heading);
    }
    enclosing_label(view, first_text(view, anchor..tree.end(ROOT))?)
}

fn is_text(view: &View, node: usize) -> bool {
    view.tree.tag(node) == Tag::Text && view.weight(node).text > 0
}

fn first_text(view: &View, mut range: Range<usize>) -> Option<usize> {
    range.find(|&node| is_text(view, node))
}

fn first_heading(view: &View, node: usize) -> Option<(usize, u8)> {
    view.tree.subtree(node).find_map(|node| match view.tree.tag(node) {
        Tag::Heading(level) if view.weight(node).text > 0 => Some((node, level)),
        _ => None,
    })
}

/// The heading that `node` is a mere wrapper of: no text follows it, and little precedes it.
fn closing_heading(view: &View, node: usize) -> Option<(usize, u8)> {
    let tree = view.tree;
    first_heading(view, node).filter(|&(heading, _)| {
        first_text(view, tree.end(heading)..tree.end(node)).is_none()
            && adds_only_a_label(view, node, heading)
    })
}

/// Whether `wrapper` adds no more to its heading than a version or a source link.
fn adds_only_a_label(view: &View, wrapper: usize, heading: usize) -> bool {
    view.weight(wrapper).text <= view.weight(heading).text + MAX_LABEL_BYTES
}

/// A heading and what follows it, up to the next heading that is not of a subsection.
fn section(view: &View, heading: usize, level: u8) -> Range<usize> {
    let tree = view.tree;
    let next_text = first_text(view, tree.end(heading)..tree.end(ROOT)).unwrap_or(tree.end(ROOT));
    let is_wrapper = |&node: &usize| {
        let is_bare = tree.end(node) <= next_text && adds_only_a_label(view, node, heading);
        node != ROOT && (is_bare || tree.tag(node) == Tag::Header)
    };
    let outermost = tree.lineage(heading).skip(1).take_while(is_wrapper).last();
    // A wrapper that starts with another heading is the end of a list of them.
    let start = outermost
        .filter(|&node| first_heading(view, node).is_none_or(|(first, _)| first == heading))
        .unwrap_or(heading);
    // Where a section has an element to itself, a box in it may have a heading of any level.
    let parent = tree.parent(start);
    let owns_parent = parent != ROOT && first_text(view, parent..start).is_none();
    let ends_section = |&sibling: &usize| {
        let is_box = owns_parent && tree.tag(sibling) != Tag::Section;
        let heading =
            if is_box { closing_heading(view, sibling) } else { first_heading(view, sibling) };
        heading.is_some_and(|(_, next)| next <= level) && !tree.has(sibling, Marks::NOTE)
    };
    run_until(view, start, ends_section)
}

/// A term, the terms that share its definition, and that definition.
fn definition(view: &View, term: usize) -> Range<usize> {
    let tree = view.tree;
    let is_definition = |&node: &usize| tree.tag(node) == Tag::Definition;
    let first = tree.later_siblings(term).find(is_definition).unwrap_or(term);
    run_until(view, term, |&sibling| sibling > first && tree.tag(sibling) == Tag::Term)
}

/// For an anchor in running text, its paragraph, item or row. For one between blocks, what follows
/// it up to the next heading or the next anchor like it.
fn passage(view: &View, anchor: usize) -> Range<usize> {
    let tree = view.tree;
    let is_block = |&node: &usize| tree.tag(node).is_block() && view.weight(node).text > 0;
    let block = tree.lineage(anchor).skip(1).find(is_block).unwrap_or(ROOT);
    match tree.tag(block) {
        Tag::Cell if !view.weight(block).holds(Holds::Heading) => tree.subtree(tree.parent(block)),
        Tag::Paragraph | Tag::Item | Tag::Pre => tree.subtree(block),
        _ => {
            let is_outermost = |&node: &usize| tree.parent(node) == block;
            let start = tree.lineage(anchor).find(is_outermost).unwrap_or(anchor);
            let text = first_text(view, start..tree.end(block)).unwrap_or(start);
            run_until(view, start, |&sibling| {
                let is_alike =
                    tree.tag(sibling) == tree.tag(start) && tree.has(sibling, Marks::ADDRESSABLE);
                sibling > text && (is_alike || closing_heading(view, sibling).is_some())
            })
        }
    }
}

fn run_until(view: &View, start: usize, stops: impl FnMut(&usize) -> bool) -> Range<usize> {
    let tree = view.tree;
    let stop = tree.later_siblings(start).find(stops);
    start..stop.unwrap_or(tree.end(tree.parent(start)))
}
