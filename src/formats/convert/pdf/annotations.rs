//! An annotation is what lies over a page: a comment, a strike-out, a stamp or the box of a field
//! (ISO 32000-1, §12.5).

use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name, Object, Stream};
use hayro_interpret::kurbo::{Affine, Rect};

use super::line::{self, TextLine, Word};
use super::spelling;
use crate::formats::convert::writer::{EMBEDDED_FILE, PICTURE};

/// The flags of an annotation that a viewer does not show.
const HIDDEN: u32 = 1 << 1 | 1 << 5;
/// Enough of the text that a comment is about to find it on its page.
const MAX_QUOTED_CHARS: usize = 80;

pub fn is_strike_out(annotation: &Dict) -> bool {
    annotation.get::<Name>("Subtype").is_some_and(|kind| kind.as_str() == "StrikeOut")
}

/// The box on the page of each line that a highlight, an underline or a strike-out covers.
pub fn marked_areas(annotation: &Dict, to_page: Affine) -> Vec<Rect> {
    let numbers = annotation.get::<Array>("QuadPoints").unwrap_or_default();
    let mut areas = Vec::new();
    for quad in Vec::from_iter(numbers.iter::<f64>()).chunks_exact(8) {
        // Writers disagree on the order of the corners.
        let half = |at: usize| Rect::new(quad[at], quad[at + 1], quad[at + 2], quad[at + 3]).abs();
        areas.push(half(0).union(half(4)));
    }
    if areas.is_empty() && is_strike_out(annotation) {
        areas.extend(rectangle(annotation, "Rect"));
    }
    areas.into_iter().map(|area| to_page.transform_rect_bbox(area)).collect()
}

/// The text of the entry `key`, which is empty if there is none.
pub fn string(annotation: &Dict, key: &str) -> String {
    let string = annotation.get::<object::String>(key);
    string.map(|string| spelling::text_string(string.as_bytes())).unwrap_or_default()
}

/// What an annotation says that the page does not show. `is_drawn` tells whether its appearance
/// had text.
pub fn remark(annotation: &Dict, is_drawn: bool) -> Option<String> {
    let contents = || string(annotation, "Contents");
    let text = match annotation.get::<Name>("Subtype")?.as_str() {
        // The contents of the first two are a description, and those of the last its parent's.
        "Link" | "Widget" | "Popup" => return None,
        "FreeText" if is_drawn => return None,
        "FileAttachment" => format!("{} {EMBEDDED_FILE}", contents()),
        "Stamp" if !is_drawn => {
            let name = annotation.get::<Name>("Name");
            let name = name.as_ref().map_or(PICTURE, |name| name.as_str());
            format!("stamped {name} {}", contents())
        }
        _ => contents(),
    };
    Some(text).filter(|text| !text.trim().is_empty())
}

/// The start of the words in `areas`, in quotes, or nothing if there are none.
pub fn quote(areas: &[Rect], lines: &[TextLine]) -> String {
    let mut pieces = Vec::new();
    for line in lines {
        let is_marked = |word: &Word| areas.iter().any(|area| area.contains(line.middle_of(word)));
        let words = Vec::from_iter(line.words.iter().filter(|word| is_marked(word)).cloned());
        if !words.is_empty() {
            pieces.push(spelling::in_reading_order(&line::joined(&words)));
        }
    }
    let text = pieces.join(" ");
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None if text.is_empty() => text,
        None => format!("\"{text}\""),
    }
}

pub fn is_shown(annotation: &Dict) -> bool {
    annotation.get::<u32>("F").unwrap_or(0) & HIDDEN == 0
}

/// The form that shows an annotation, and what fits that form into the annotation's place.
pub fn appearance<'a>(annotation: &Dict<'a>) -> Option<(Stream<'a>, Affine)> {
    let form = match annotation.get::<Dict>("AP")?.get::<Object>("N")? {
        Object::Dict(states) => states.get::<Stream>(annotation.get::<Name>("AS")?)?,
        single => single.into_stream()?,
    };
    let from = matrix(form.dict()).transform_rect_bbox(rectangle(form.dict(), "BBox")?);
    let to = rectangle(annotation, "Rect")?;
    let placing = Affine::translate(-from.origin().to_vec2())
        .then_scale_non_uniform(to.width() / from.width(), to.height() / from.height())
        .then_translate(to.origin().to_vec2());
    Some((form, placing))
}

pub fn matrix(form: &Dict) -> Affine {
    form.get("Matrix").map_or(Affine::IDENTITY, Affine::new)
}

pub fn rectangle(dict: &Dict, key: &str) -> Option<Rect> {
    let [x0, y0, x1, y1] = dict.get::<[f64; 4]>(key)?;
    Some(Rect::new(x0, y0, x1, y1).abs())
}
