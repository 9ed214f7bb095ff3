//! Rules that drop what comes before an article starts and after it ends, by position alone.

use super::{MIN_ARTICLE_BYTES, declared_body, is_written_section, prose_before, title};
use crate::formats::html::marks::Marks;
use crate::formats::html::tag::Tag;
use crate::formats::html::view::{Holds, View};

/// How far a heading may lie inside boxes of its own, and still be what its section follows.
const MAX_WRAPPER_DEPTH: usize = 4;

/// What stands before the title, or after the core: the innermost box with nearly all the prose.
pub fn around_core(view: &View, main: usize) -> Vec<usize> {
    let (tree, whole) = (view.tree, view.weight(main));
    let is_core = |&node: &usize| {
        tree.tag(node).is_container() && view.weight(node).prose >= whole.prose / 5 * 4
    };
    let core = tree.descendants(main).rev().find(is_core);
    let core = core.max(declared_body(view, main));
    let Some(core) = core.filter(|_| whole.prose >= MIN_ARTICLE_BYTES) else {
        return Vec::new();
    };
    let start = title(view, main).map_or(core, |title| title.min(core));
    // The article's own box: the innermost that has both its title and its core.
    let frame = tree.lineage(core).skip(1).find(|&node| node <= start).unwrap_or(main);
    let mut outside = view.outermost(tree.descendants(main), |node| {
        tree.end(node) <= start || node >= tree.end(core)
    });
    outside.retain(|&node| {
        let is_far = !tree.subtree(frame).contains(&node);
        !continues_article(view, node, core) || (is_far && is_notice(view, node))
    });
    outside
}

/// Whether `node`, though outside the `core`, reads as more of the same article.
fn continues_article(view: &View, node: usize, core: usize) -> bool {
    let (tree, weight) = (view.tree, view.weight(node));
    let is_box = tree.tag(node).is_container() || tree.tag(node) == Tag::Header;
    let is_next_to_core = tree.parent(node) == tree.parent(core);
    let has_structure = weight.holds(Holds::Table) || weight.holds(Holds::Heading);
    let reads_on = (is_next_to_core && !is_box)
        || is_written_section(view, node)
        || (has_structure && weight.linked == 0)
        || weight.prose > weight.text - weight.text / 5;
    reads_on && !tree.has(node, Marks::SUSPECT)
}

/// Whether a box away from the article has no more to say than a notice about cookies.
fn is_notice(view: &View, node: usize) -> bool {
    let (tree, weight) = (view.tree, view.weight(node));
    tree.tag(node) == Tag::Div
        && !tree.has(node, Marks::NOTE | Marks::SECTION | Marks::TAB)
        && weight.prose < MIN_ARTICLE_BYTES
        && !weight.holds(Holds::Table)
}

/// The links above a title that opens the page.
pub fn before_title(view: &View, main: usize) -> Vec<usize> {
    let (tree, whole) = (view.tree, view.weight(main));
    let Some(title) = title(view, main) else { return Vec::new() };
    if whole.prose < MIN_ARTICLE_BYTES || prose_before(view, main, title) > whole.prose / 10 {
        return Vec::new();
    }
    let mut before = view.outermost(main + 1..title, |node| tree.end(node) <= title);
    before.retain(|&node| view.weight(node).linked > view.weight(node).unlinked());
    before
}

/// The headings that end an article over a section that shows nothing, because the other rules
/// have emptied it or a script fills it. A heading with no section is a statement, and stays.
pub fn emptied_headings(view: &View, main: usize) -> Vec<usize> {
    let tree = view.tree;
    let mut pieces = view.outermost(tree.descendants(main), |node| {
        view.weight(node).text > 0 && matches!(tree.tag(node), Tag::Text | Tag::Heading(_))
    });
    let mut emptied = Vec::new();
    while view.weight(main).prose >= MIN_ARTICLE_BYTES
        && let Some(heading) = pieces.pop()
        && tree.tag(heading).is_heading()
        && view.weight(heading).prose == 0
        && had_section(view, heading, main, emptied.last())
    {
        emptied.push(heading);
    }
    emptied
}

fn had_section(view: &View, heading: usize, main: usize, next_emptied: Option<&usize>) -> bool {
    let tree = view.tree;
    let wrappers = tree
        .lineage(heading)
        .take(MAX_WRAPPER_DEPTH)
        .take_while(|&node| node != main && view.weight(node).text == view.weight(heading).text);
    let is_section = |node| match tree.tag(node) {
        _ if !tree.text_of(node).trim().is_empty() => {
            !matches!(tree.tag(node), Tag::Footer | Tag::Nav | Tag::Heading(_))
        }
        tag => (tag.is_container() || tag == Tag::List) && !view.weight(node).holds(Holds::Image),
    };
    let mut followers = wrappers
        .filter_map(|node| tree.later_siblings(node).find(|&next| tree.tag(next) != Tag::Text));
    followers.next().is_some_and(|next| is_section(next) || next_emptied == Some(&next))
}
