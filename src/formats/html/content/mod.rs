//! The content is the part of a page that a reader came for, without the site around it.
//!
//! Losing content is worse than keeping noise, so every rule that drops something has a guard,
//! and a manual, where a short linked line may be a signature, is spared the rules that guess.

mod blurbs;
mod header_footer;
mod links;

use std::ops::Range;

use super::MAX_TITLE_CHARS;
use super::marks::Marks;
use super::tag::Tag;
use super::tree::ROOT;
use super::view::{Holds, View, Weight};

/// The least prose that counts as an article: a paragraph or two.
const MIN_ARTICLE_BYTES: u32 = 400;

/// A cell with this much linked text is a column of the page's layout, and not data.
const LINKS_OF_A_MENU: u32 = 100;

/// The most nodes that an icon and its label take in a table's cell.
const NODES_OF_A_TICK: usize = 16;

/// A rule picks the subtrees to drop from under a node.
type Rule = fn(&View, usize) -> Vec<usize>;

const ARTICLE_RULES: &[Rule] = &[
    blurbs::suspects,
    blurbs::captions,
    blurbs::credits,
    header_footer::around_core,
    header_footer::before_title,
    links::teasers,
    links::link_blocks,
    header_footer::emptied_headings,
];

/// Drops the boilerplate from `view`, and gives the nodes that hold what is left.
pub fn of_page(view: &mut View) -> Range<usize> {
    view.drop(&boilerplate(view, ROOT));
    view.drop(&comments(view));
    let main = declared_main(view);
    if !is_manual(view.weight(main)) {
        for rule in ARTICLE_RULES {
            view.drop(&rule(view, main));
        }
    } else if let Some(body) = declared_body(view, main) {
        // A post about code: only what is around it is guessed at.
        for rule in ARTICLE_RULES {
            let mut found = rule(view, main);
            found.retain(|&node| {
                view.weight(node).code == 0 && !view.tree.subtree(body).contains(&node)
            });
            view.drop(&found);
        }
    } else {
        view.drop(&links::menus_before_title(view, main));
    }
    view.tree.descendants(main)
}

/// Drops the boilerplate from under a fragment's `target`, which may be as wide as `#content`.
pub fn of_part(view: &mut View, target: usize) {
    view.drop(&boilerplate(view, target));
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

/// The subtrees under `within` that a tag, a role or a class declares to be boilerplate.
fn boilerplate(view: &View, within: usize) -> Vec<usize> {
    let (tree, whole) = (view.tree, view.weight(within));
    view.outermost(tree.descendants(within), |node| {
        let is_landmark = match tree.tag(node) {
            Tag::Nav | Tag::Footer | Tag::Noscript => true,
            Tag::Aside => !tree.has(node, Marks::NOTE) && !is_digression(view, node, whole),
            _ => tree.has(node, Marks::LANDMARK),
        };
        if !is_landmark {
            return is_named_boilerplate(view, node, whole);
        }
        // A landmark that is never closed holds the rest of the page.
        let weight = view.weight(node);
        let holds_page = may_be_content(weight, whole) && weight.prose >= MIN_ARTICLE_BYTES;
        !holds_page && !weight.holds(Holds::Main)
    })
}

fn is_named_boilerplate(view: &View, node: usize, whole: Weight) -> bool {
    let is = |marks| view.tree.has(node, marks);
    if !is(Marks::DECORATION | Marks::BOILERPLATE | Marks::CONTENTS) {
        return false;
    }
    let weight = view.weight(node);
    let is_index_page =
        is(Marks::CONTENTS) && whole.prose < MIN_ARTICLE_BYTES && weight.text > whole.text / 2;
    !is_index_page
        && !is_cells_only_text(view, node)
        && !may_be_content(weight, whole)
        && (is(Marks::DECORATION) || !(is_digression(view, node, whole) || is_in_line(view, node)))
}

/// Whether `node` is decoration in a cell that has nothing else. A tick in a table is often an icon
/// for the eye, or a word for a screen reader.
fn is_cells_only_text(view: &View, node: usize) -> bool {
    let tree = view.tree;
    let mut around =
        tree.lineage(node).take_while(|&outer| tree.subtree(outer).len() <= NODES_OF_A_TICK);
    let Some(cell) = around.find(|&outer| tree.tag(outer) == Tag::Cell) else { return false };
    let is_decoration = |inner| tree.has(inner, Marks::DECORATION);
    let decorations = view.outermost(tree.descendants(cell), is_decoration);
    let decorated: u32 = decorations.into_iter().map(|inner| view.weight(inner).text).sum();
    is_decoration(node) && decorated == view.weight(cell).text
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

/// The `nodes` to drop, unless together they are most of the page, as the posts of a forum are.
fn unless_they_are_the_page(view: &View, mut nodes: Vec<usize>, whole: Weight) -> Vec<usize> {
    let theirs: u32 = nodes.iter().map(|&node| view.weight(node).prose).sum();
    let rest = whole.prose - theirs;
    if rest < MIN_ARTICLE_BYTES && theirs > rest {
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
            || (outer.prose < MIN_ARTICLE_BYTES && share_of(Weight::unlinked)))
}

fn is_sole_article(article: Weight, outer: Weight) -> bool {
    let has_title = article.holds(Holds::TopHeading) || !outer.holds(Holds::TopHeading);
    let has_code = article.code >= outer.code / 10 * 9;
    has_title && has_code && article.prose > outer.prose / 2
}

/// The one box that is named as the body of an article, if it has a fair share of the prose.
fn declared_body(view: &View, main: usize) -> Option<usize> {
    let tree = view.tree;
    let bodies = view.outermost(tree.descendants(main), |node| tree.has(node, Marks::BODY));
    let prose = |node: &usize| view.weight(*node).prose;
    let body = bodies.iter().copied().max_by_key(prose)?;
    let others = bodies.iter().map(prose).sum::<u32>() - prose(&body);
    let least = MIN_ARTICLE_BYTES.max(view.weight(main).prose / 2).max(others * 4);
    (prose(&body) >= least).then_some(body)
}

/// The heading that the page's `<title>` repeats, or else the first `h1` with text.
fn title(view: &View, main: usize) -> Option<usize> {
    let tree = view.tree;
    let letters = |text: &str| -> String {
        text.chars().take(MAX_TITLE_CHARS).filter(|c| c.is_alphanumeric()).collect()
    };
    // The shorter parts are the names of the site and of its section.
    let parts = tree.title.as_deref().unwrap_or_default().split(['|', '·', '–', '—']);
    let parts = parts.flat_map(|part| part.split(" - ")).map(letters);
    let page_title = parts.max_by_key(String::len).unwrap_or_default();
    let headings = view.outermost(tree.descendants(main), |node| {
        tree.tag(node).is_heading() && view.weight(node).text > 0
    });
    let repeats = |&heading: &usize| {
        let text = letters(tree.text_of(heading));
        let (short, long) =
            if text.len() < page_title.len() { (&text, &page_title) } else { (&page_title, &text) };
        short.len() > long.len() / 3 && long.contains(short)
    };
    let first = || headings.iter().copied().find(|&node| tree.tag(node) == Tag::Heading(1));
    headings.iter().copied().find(repeats).or_else(first)
}

fn is_written_section(view: &View, node: usize) -> bool {
    let is_section = view.tree.tag(node) == Tag::Section || view.tree.has(node, Marks::SECTION);
    is_section && view.weight(node).prose > 0
}

/// The prose of the subtrees under `main` that end before `node` starts.
fn prose_before(view: &View, main: usize, node: usize) -> u32 {
    let before = view.outermost(main + 1..node, |earlier| view.tree.end(earlier) <= node);
    before.into_iter().map(|earlier| view.weight(earlier).prose).sum()
}
