//! The content is the part of a page that a reader came for, without the site around it.
//!
//! Losing content is worse than keeping noise, so every rule that drops something has a guard,
//! and a manual, where a short linked line may be a signature, is spared the rules that guess.

use std::ops::Range;

use super::marks::Marks;
use super::tag::Tag;
use super::tree::ROOT;
use super::view::{Holds, View, Weight};

/// Prose enough to be the point of a page: a paragraph or two.
const SUBSTANTIAL: u32 = 400;

/// More prose than a caption, a byline or a notice has.
const LONGEST_BLURB: u32 = 300;

/// A cell with this much linked text is a column of the page's layout, and not data.
const LINKS_OF_A_MENU: u32 = 100;

/// A rule picks the subtrees to drop from under a node.
type Rule = fn(&View, usize) -> Vec<usize>;

const MANUAL_RULES: &[Rule] = &[menus_before_title];
const ARTICLE_RULES: &[Rule] = &[suspects, outskirts, link_blocks, trailing_headings];

/// Drops the site from `view`, and gives the nodes that hold what is left.
pub fn of_page(view: &mut View) -> Range<usize> {
    view.drop(&furniture(view, ROOT));
    view.drop(&comments(view));
    let main = declared_main(view);
    let rules = if is_manual(view.weight(main)) { MANUAL_RULES } else { ARTICLE_RULES };
    for rule in rules {
        view.drop(&rule(view, main));
    }
    view.tree.descendants(main)
}

/// Drops the site from under a fragment's `target`, which may be as wide as `#content`.
pub fn of_part(view: &mut View, target: usize) {
    view.drop(&furniture(view, target));
}

fn is_manual(weight: Weight) -> bool {
    weight.holds(Holds::Pre) || weight.code > weight.text / 50
}

/// Whether `part` may be the content, whatever it is called.
fn may_be_content(part: Weight, whole: Weight) -> bool {
    let holds_most = match whole.prose {
        0 => part.unlinked() > whole.unlinked() / 2,
        prose => part.prose > prose / 2,
    };
    holds_most || part.holds(Holds::Main) || part.holds(Holds::Body)
}

/// Whether dropping `node` would leave a hole in a sentence, a heading or a row.
fn is_in_line(view: &View, node: usize) -> bool {
    let (tree, parent) = (view.tree, view.tree.parent(node));
    let weight = view.weight(node);
    match (tree.tag(node), tree.tag(parent)) {
        (Tag::Cell, _) => weight.linked < LINKS_OF_A_MENU && !weight.holds(Holds::Heading),
        (tag, _) if tag.is_block() => false,
        (_, Tag::Heading(_) | Tag::Term | Tag::Cell) => true,
        (_, around) => !around.is_container() && view.weight(parent).unlinked() > weight.unlinked(),
    }
}

/// What its tag, role or name declares to be no part of the content.
fn furniture(view: &View, within: usize) -> Vec<usize> {
    let (tree, whole) = (view.tree, view.weight(within));
    view.outermost(tree.descendants(within), |node| {
        let is_landmark = match tree.tag(node) {
            Tag::Nav | Tag::Footer | Tag::Noscript => true,
            Tag::Aside => !tree.has(node, Marks::NOTE) && !is_digression(view, node, whole),
            _ => tree.has(node, Marks::LANDMARK),
        };
        if !is_landmark {
            return is_named_furniture(view, node, whole);
        }
        // A landmark that is never closed holds the rest of the page.
        let weight = view.weight(node);
        let holds_page = may_be_content(weight, whole) && weight.prose >= SUBSTANTIAL;
        !holds_page && !weight.holds(Holds::Main)
    })
}

fn is_named_furniture(view: &View, node: usize, whole: Weight) -> bool {
    let is = |marks| view.tree.has(node, marks);
    if !is(Marks::DECORATION | Marks::FURNITURE | Marks::CONTENTS) {
        return false;
    }
    let weight = view.weight(node);
    let is_index_page =
        is(Marks::CONTENTS) && whole.prose < SUBSTANTIAL && weight.text > whole.text / 2;
    !is_index_page
        && !may_be_content(weight, whole)
        && (is(Marks::DECORATION) || !(is_digression(view, node, whole) || is_in_line(view, node)))
}

/// Whether a box beside the text is the author's own: an example, or a manual's sidebar.
fn is_digression(view: &View, node: usize, whole: Weight) -> bool {
    let (tree, weight, parent) = (view.tree, view.weight(node), view.tree.parent(node));
    let in_section = matches!(tree.tag(parent), Tag::Section | Tag::Article | Tag::Main)
        || tree.has(parent, Marks::SECTION);
    let is_written = weight.prose > weight.text / 2 || weight.linked == 0;
    weight.holds(Holds::Pre) || (is_manual(whole) && in_section && is_written)
}

/// Readers' comments, which may well outweigh the article. With no article, they are the content.
fn comments(view: &View) -> Vec<usize> {
    let (tree, whole) = (view.tree, view.weight(ROOT));
    let found = view.outermost(tree.descendants(ROOT), |node| {
        let holds = |what| view.weight(node).holds(what);
        let signs_of_content = [Holds::TopHeading, Holds::Body, Holds::Main, Holds::Pre];
        tree.has(node, Marks::COMMENTS)
            && !signs_of_content.into_iter().any(holds)
            && !is_in_line(view, node)
    });
    unless_they_are_the_page(view, found, whole)
}

/// In a forum or a gallery, no one post or caption is most of the page, but together they are.
fn unless_they_are_the_page(view: &View, mut nodes: Vec<usize>, whole: Weight) -> Vec<usize> {
    let theirs: u32 = nodes.iter().map(|&node| view.weight(node).prose).sum();
    let rest = whole.prose - theirs;
    if rest < SUBSTANTIAL && theirs > rest {
        nodes.retain(|&node| view.weight(node).prose == 0);
    }
    nodes
}

/// The innermost `main` or `article` that holds a fair share of the page, or else the root.
fn declared_main(view: &View) -> usize {
    let tree = view.tree;
    tree.descendants(ROOT).fold(ROOT, |main, node| {
        let qualifies = if tree.tag(node) == Tag::Main || tree.has(node, Marks::MAIN) {
            is_fair_main(view.weight(node), view.weight(main))
        } else {
            tree.tag(node) == Tag::Article && is_sole_article(view.weight(node), view.weight(main))
        };
        if qualifies && node < tree.end(main) { node } else { main }
    })
}

fn is_fair_main(main: Weight, outer: Weight) -> bool {
    let share_of = |amount: fn(&Weight) -> u32| amount(&main) >= amount(&outer) / 4;
    main.text > 0
        && (share_of(|weight| weight.prose)
            || (outer.prose < SUBSTANTIAL && share_of(Weight::unlinked)))
}

fn is_sole_article(article: Weight, outer: Weight) -> bool {
    let has_title = article.holds(Holds::TopHeading) || !outer.holds(Holds::TopHeading);
    let has_code = article.code >= outer.code / 10 * 9;
    has_title && has_code && article.prose > outer.prose / 2
}

/// What is probably furniture: forms, captions, and blocks with names such as `byline`.
fn suspects(view: &View, main: usize) -> Vec<usize> {
    let (tree, whole) = (view.tree, view.weight(main));
    let found = view.outermost(tree.descendants(main), |node| {
        let weight = view.weight(node);
        let is_suspect = match tree.tag(node) {
            Tag::Form => weight.holds(Holds::Field),
            Tag::Caption => true,
            Tag::Aside if tree.has(node, Marks::NOTE) => false,
            _ => tree.has(node, Marks::SUSPECT | Marks::COMMENTS),
        };
        is_suspect
            && (weight.linked > 0 || weight.prose <= LONGEST_BLURB)
            && !weight.holds(Holds::TopHeading)
            && !may_be_content(weight, whole)
            && !is_in_line(view, node)
    });
    unless_they_are_the_page(view, found, whole)
}

/// What stands before the title, or after the core: the innermost box with nearly all the prose.
fn outskirts(view: &View, main: usize) -> Vec<usize> {
    let (tree, whole) = (view.tree, view.weight(main));
    let is_core = |&node: &usize| {
        tree.tag(node).is_container() && view.weight(node).prose >= whole.prose / 5 * 4
    };
    let core = tree.descendants(main).rev().find(is_core);
    let Some(core) = core.filter(|_| whole.prose >= SUBSTANTIAL) else {
        return Vec::new();
    };
    let start = title(view, main).map_or(core, |title| title.min(core));
    let mut outside = view.outermost(tree.descendants(main), |node| {
        tree.end(node) <= start || node >= tree.end(core)
    });
    outside.retain(|&node| !continues_article(view, node, core));
    outside
}

/// Whether `node`, though outside the `core`, reads as more of the same article.
fn continues_article(view: &View, node: usize, core: usize) -> bool {
    let (tree, weight) = (view.tree, view.weight(node));
    let is_box = tree.tag(node).is_container() || tree.tag(node) == Tag::Header;
    let is_next_to_core = tree.parent(node) == tree.parent(core);
    let has_structure = weight.holds(Holds::Table) || weight.holds(Holds::Heading);
    (is_next_to_core && !is_box)
        || is_written_section(view, node)
        || (has_structure && weight.linked == 0)
        || weight.prose > weight.text - weight.text / 5
}

fn is_written_section(view: &View, node: usize) -> bool {
    let is_section = view.tree.tag(node) == Tag::Section || view.tree.has(node, Marks::SECTION);
    is_section && view.weight(node).prose > 0
}

/// The first `h1` with text.
fn title(view: &View, main: usize) -> Option<usize> {
    let is_title =
        |&node: &usize| view.tree.tag(node) == Tag::Heading(1) && view.weight(node).text > 0;
    view.tree.descendants(main).find(is_title)
}

fn is_link_block(view: &View, node: usize, whole: Weight) -> bool {
    let (tag, weight) = (view.tree.tag(node), view.weight(node));
    (tag.is_container() || matches!(tag, Tag::List | Tag::Paragraph | Tag::Header))
        && weight.linked > weight.unlinked() + weight.unlinked() / 2
        // Without an article, the links are what the page is for.
        && whole.prose >= SUBSTANTIAL
        && !may_be_content(weight, whole)
        && !weight.holds(Holds::TopHeading)
        && !weight.holds(Holds::Table)
        && !is_written_section(view, node)
        && view.tree.tag(view.tree.parent(node)) != Tag::Cell
}

fn link_blocks(view: &View, main: usize) -> Vec<usize> {
    let whole = view.weight(main);
    view.outermost(view.tree.descendants(main), |node| is_link_block(view, node, whole))
}

fn menus_before_title(view: &View, main: usize) -> Vec<usize> {
    let whole = view.weight(main);
    view.outermost(main + 1..title(view, main).unwrap_or(main), |node| {
        view.weight(node).code == 0 && is_link_block(view, node, whole)
    })
}

/// The headings that end an article, whose sections the other rules have emptied.
fn trailing_headings(view: &View, main: usize) -> Vec<usize> {
    let tree = view.tree;
    let mut pieces = view.outermost(tree.descendants(main), |node| {
        view.weight(node).text > 0 && matches!(tree.tag(node), Tag::Text | Tag::Heading(_))
    });
    let is_body = |&node: &usize| tree.tag(node) == Tag::Text || view.weight(node).prose > 0;
    match pieces.iter().rposition(is_body) {
        Some(last) if view.weight(main).prose >= SUBSTANTIAL => pieces.split_off(last + 1),
        _ => Vec::new(),
    }
}
