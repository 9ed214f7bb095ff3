//! A formula is written as TeX: its own source if the page has it, or else its MathML spelled out.

use crate::formats::html::tag::{Notation, Tag};
use crate::formats::html::view::View;

/// The formula as TeX between dollar signs, or empty if there is nothing to show.
pub fn tex(view: &View, formula: usize) -> String {
    let tree = view.tree;
    let source = tree.descendants(formula).find(|&node| tree.tag(node) == Tag::Tex);
    let tex = source.map_or_else(|| spelled_out(view, formula), |node| tree.text_of(node).into());
    match tex.trim() {
        "" => String::new(),
        tex if tex.starts_with('$') => tex.into(),
        tex => format!("${tex}$"),
    }
}

fn spelled_out(view: &View, formula: usize) -> String {
    let tree = view.tree;
    let mut tex = String::new();
    // Each open element, with how many children it has had.
    let mut open: Vec<(usize, Notation, usize)> = Vec::new();
    for node in tree.descendants(formula).filter(|&node| !view.is_dropped(node)) {
        while let Some((_, notation, _)) = open.pop_if(|(open, ..)| tree.end(*open) <= node) {
            tex.push_str(closing(notation));
        }
        match tree.tag(node) {
            Tag::Text => tex.push_str(tree.text_of(node).trim()),
            Tag::Notation(notation) => {
                if let Some((_, around, children)) = open.last_mut() {
                    tex.push_str(before_child(*around, *children));
                    *children += 1;
                }
                open.push((node, notation, 0));
            }
            _ => {}
        }
    }
    tex.extend(open.into_iter().rev().map(|(_, notation, _)| closing(notation)));
    tex
}

fn before_child(notation: Notation, index: usize) -> &'static str {
    match (notation, index) {
        (Notation::Fraction, 0) => r"\frac{",
        (Notation::Fraction, 1) => "}{",
        (Notation::SquareRoot, 0) => r"\sqrt{",
        (Notation::Root, 0) => "(",
        (Notation::Root, 1) => ")^{1/",
        (Notation::Above, 1) => "^{",
        (Notation::Below | Notation::BelowAndAbove, 1) => "_{",
        (Notation::BelowAndAbove, 2) => "}^{",
        (Notation::Matrix, 0) => r"\matrix{",
        (Notation::Matrix, _) => r" \\ ",
        (Notation::MatrixRow, 1..) => " & ",
        _ => "",
    }
}

fn closing(notation: Notation) -> &'static str {
    if matches!(notation, Notation::Plain | Notation::MatrixRow) { "" } else { "}" }
}
