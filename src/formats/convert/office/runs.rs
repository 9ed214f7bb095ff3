//! The runs of a paragraph on a slide, in a chart, in a diagram or in a text box, which all share
//! one markup.

use super::math;
use super::xml::Element;
use crate::formats::convert::prose::{Effect, Phrase};
use crate::formats::convert::symbol_font::{Typeface, is_private_use};

pub fn read_runs(parent: Element, phrase: &mut Phrase) {
    for child in parent.children() {
        match child.name() {
            "r" | "fld" => phrase.push(effect(child), &run_text(child)),
            "br" => phrase.push(Effect::None, "\n"),
            "oMath" => phrase.push(Effect::None, &math::formula(child)),
            _ => read_runs(child, phrase),
        }
    }
}

/// A run has one font for its letters, and one for the codes of symbols.
fn run_text(run: Element) -> String {
    let font = |kind| run.path(&["rPr", kind])?.attribute("typeface").map(Typeface::named);
    let (letters, symbols) = (font("latin").unwrap_or_default(), font("sym"));
    let mut text = String::new();
    for piece in run.child("t").map_or("", Element::text).split_inclusive(|_| true) {
        text +=
            &symbols.filter(|_| piece.starts_with(is_private_use)).unwrap_or(letters).shown(piece);
    }
    text
}

fn effect(run: Element) -> Effect {
    let Some(properties) = run.child("rPr") else { return Effect::None };
    let baseline = properties.attribute("baseline").unwrap_or("0");
    let is_struck = matches!(properties.attribute("strike"), Some("sngStrike" | "dblStrike"));
    let alignment = match baseline.as_bytes().first() {
        Some(b'-') => "subscript",
        Some(b'0') => "baseline",
        _ => "superscript",
    };
    Effect::new(Some(is_struck), Some(alignment))
}
