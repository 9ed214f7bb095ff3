//! A blurb is a few lines about an article that are no part of it: a byline, a caption, a credit.

use super::{MIN_ARTICLE_BYTES, is_in_line, may_be_content, unless_they_are_the_page};
use crate::formats::html::marks::Marks;
use crate::formats::html::tag::Tag;
use crate::formats::html::view::{Holds, View};

/// The most prose that a caption, a byline or a notice has.
const MAX_BLURB_BYTES: u32 = 300;

/// The most text of a picture's credit, or of a caption that is not marked as one.
const MAX_CREDIT_BYTES: u32 = 160;

/// How the line that credits a picture starts, in lower case.
const CREDITS: [&str; 11] = [
    "©",
    "photo:",
    "photo :",
    "photos:",
    "photo by ",
    "photo credit",
    "image credit",
    "foto:",
    "fotos:",
    "bild:",
    "bildquelle:",
];

/// The whole of the line that announces an advertisement, in lower case.
const ADVERTISEMENTS: [&str; 5] =
    ["advertisement", "anzeige", "publicité", "publicidad", "pubblicità"];

/// The nodes that are probably boilerplate: forms, and blocks with names such as `byline`.
pub fn suspects(view: &View, main: usize) -> Vec<usize> {
    let (tree, whole) = (view.tree, view.weight(main));
    let found = view.outermost(tree.descendants(main), |node| {
        let is_suspect = match tree.tag(node) {
            Tag::Form => view.weight(node).holds(Holds::Field),
            Tag::Caption => false,
            Tag::Aside if tree.has(node, Marks::NOTE) => false,
            _ => tree.has(node, Marks::SUSPECT | Marks::COMMENTS),
        };
        is_suspect && is_blurb(view, node, main)
    });
    unless_they_are_the_page(view, found, whole)
}

/// The captions of pictures, unless they say more than the rest of the page, as in a gallery.
pub fn captions(view: &View, main: usize) -> Vec<usize> {
    let (tree, whole) = (view.tree, view.weight(main));
    let mut found = view.outermost(tree.descendants(main), |node| {
        let weight = view.weight(node);
        let is_picture_box = tree.has(node, Marks::PICTURE)
            && weight.holds(Holds::Image)
            && !weight.holds(Holds::Heading)
            && !weight.holds(Holds::Table)
            && weight.text <= MAX_CREDIT_BYTES
            && whole.prose >= MIN_ARTICLE_BYTES;
        (tree.tag(node) == Tag::Caption || is_picture_box) && is_blurb(view, node, main)
    });
    if found.iter().map(|&node| view.weight(node).prose).sum::<u32>() > whole.prose / 2 {
        found.retain(|&node| view.weight(node).prose == 0);
    }
    found
}

/// The lines that only credit a picture or announce an advertisement.
pub fn credits(view: &View, main: usize) -> Vec<usize> {
    let tree = view.tree;
    view.outermost(tree.descendants(main), |node| {
        let text = tree.text_of(node);
        let is_line = !matches!(tree.tag(node), Tag::Text | Tag::Heading(_))
            && (1..=MAX_CREDIT_BYTES).contains(&view.weight(node).text)
            && text.len() <= 2 * MAX_CREDIT_BYTES as usize;
        is_line && is_credit(text) && is_one_block(view, node) && is_blurb(view, node, main)
    })
}

fn is_credit(text: &str) -> bool {
    let text = text.trim_matches(|c: char| c.is_whitespace() || "()-–".contains(c)).to_lowercase();
    CREDITS.iter().any(|start| text.starts_with(start)) || ADVERTISEMENTS.contains(&text.as_str())
}

fn is_one_block(view: &View, node: usize) -> bool {
    let tree = view.tree;
    tree.descendants(node).all(|inner| !tree.tag(inner).is_block() && tree.tag(inner) != Tag::Break)
}

fn is_blurb(view: &View, node: usize, main: usize) -> bool {
    let weight = view.weight(node);
    (weight.linked > 0 || weight.prose <= MAX_BLURB_BYTES)
        && !weight.holds(Holds::TopHeading)
        && !may_be_content(weight, view.weight(main))
        && !is_in_line(view, node)
}
