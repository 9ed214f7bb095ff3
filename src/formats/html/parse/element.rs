//! An element is reduced, as it is made, to the little of its name and attributes that text needs.

use html5ever::{QualName, ns};

use super::draft::{Draft, Id, Place};
use crate::formats::html::attributes::Attributes;
use crate::formats::html::marks::Marks;
use crate::formats::html::tag::{Notation, Tag};
use crate::formats::html::tree::Detail;
use crate::formats::numerals::Numerals;

/// The standard's limit on `colspan`.
const MAX_SPAN_COLUMNS: i32 = 1000;

pub fn add(draft: &mut Draft, name: &QualName, attributes: Attributes) -> Id {
    let is_html = name.ns == ns!(html);
    let local = &*name.local;
    draft.has_script |= local == "script";
    // A page that hides its `body` only waits for a script or a font.
    if is_html && matches!(local, "html" | "head" | "body") {
        return draft.add(Tag::Inline);
    }
    let mut tag = match local {
        _ if is_html => html_tag(local, attributes),
        _ if name.ns == ns!(mathml) => mathml_tag(local, attributes),
        "svg" => Tag::Image,
        "title" => Tag::Label,
        _ => Tag::Opaque,
    };
    let mut marks = Marks::of(local, tag, attributes);
    if tag == Tag::Image && (marks.has(Marks::FORMULA) || attributes.get("alt").is_some_and(is_tex))
    {
        // A picture of a formula is hidden from screen readers where they get MathML instead.
        (tag, marks) = (Tag::Formula, marks.without(Marks::DECORATION));
    }
    let node = draft.add(tag);
    draft[node].marks = marks;
    draft[node].detail = detail(local, attributes);
    let anchor_name = attributes.get("name").filter(|_| tag == Tag::Anchor);
    if let Some(id) = attributes.get("id").or(anchor_name) {
        draft.set_string(node, id);
        draft[node].marks |= Marks::ADDRESSABLE;
        if streamed_part(id, 'S').is_some() {
            draft.holders.push(node);
        }
        if let Some(name) = anchor_name.filter(|&name| name != id) {
            let alias = add_child(draft, node, Tag::Inline);
            draft.set_string(alias, name);
            draft[alias].marks = Marks::ADDRESSABLE;
        }
    }
    add_stand_in(draft, node, attributes);
    node
}

/// React numbers what it streams: `S:1` holds the content for the slot `B:1` or `P:1`. Gives what
/// stands before and after the letter.
pub fn streamed_part(id: &str, letter: char) -> Option<(&str, &str)> {
    let (name, number) = id.rsplit_once(':')?;
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_hexdigit());
    Some((name.strip_suffix(letter)?, number)).filter(|_| is_number)
}

fn is_tex(text: &str) -> bool {
    text.contains("^{") || text.contains("_{") || (text.contains('\\') && text.contains('{'))
}

fn html_tag(name: &str, attributes: Attributes) -> Tag {
    let kind = || attributes.get("type").unwrap_or_default();
    match name {
        "input" if kind().eq_ignore_ascii_case("checkbox") => Tag::Checkbox,
        "script" if kind().starts_with("math/tex") => Tag::Formula,
        "template" if attributes.has("shadowrootmode") => Tag::Inline,
        "button" if attributes.get("role") == Some("tab") => Tag::Div,
        _ => Tag::named(name),
    }
}

fn mathml_tag(name: &str, attributes: Attributes) -> Tag {
    let names_tex = |encoding: &str| encoding.to_ascii_lowercase().ends_with("tex");
    match name {
        "math" => Tag::Formula,
        "annotation" if attributes.get("encoding").is_some_and(names_tex) => Tag::Tex,
        "annotation" | "annotation-xml" | "mphantom" => Tag::Opaque,
        "mfrac" => Tag::Notation(Notation::Fraction),
        "msqrt" => Tag::Notation(Notation::SquareRoot),
        "mroot" => Tag::Notation(Notation::Root),
        "msup" | "mover" => Tag::Notation(Notation::Above),
        "msub" | "munder" => Tag::Notation(Notation::Below),
        "msubsup" | "munderover" => Tag::Notation(Notation::BelowAndAbove),
        "mtable" => Tag::Notation(Notation::Matrix),
        "mtr" => Tag::Notation(Notation::MatrixRow),
        _ => Tag::Notation(Notation::Plain),
    }
}

fn detail(name: &str, attributes: Attributes) -> Detail {
    match name {
        "ol" => match (attributes.has("reversed"), attributes.number("start")) {
            (false, start) => Detail::CountsUpFrom(start.unwrap_or(1), numerals(attributes)),
            (true, Some(start)) => Detail::CountsDownFrom(start, numerals(attributes)),
            (true, None) => Detail::CountsDownToOne(numerals(attributes)),
        },
        "li" => attributes
            .number("value")
            .map_or(Detail::None, |value| Detail::Number(value, Numerals::Digits)),
        "td" | "th" => Detail::Span {
            columns: attributes.number("colspan").unwrap_or(1).clamp(1, MAX_SPAN_COLUMNS) as u16,
            rows: match attributes.number("rowspan").unwrap_or(1) {
                // `rowspan=0` reaches to the end of the group of rows.
                0 => u16::MAX,
                rows => rows.clamp(1, u16::MAX.into()) as u16,
            },
        },
        _ => Detail::None,
    }
}

/// How a list counts. The text around it may speak of "item (b)".
fn numerals(attributes: Attributes) -> Numerals {
    let style = attributes.get("style").and_then(|style| style.split_once("list-style"));
    let declaration = style.and_then(|(_, rest)| rest.split(';').next()).unwrap_or_default();
    let mut names = declaration.split([':', ' ', '!']).chain(attributes.get("type"));
    names.find_map(Numerals::named_in_page).unwrap_or_default()
}

/// Gives an element that shows no text of its own the words that stand in for it.
fn add_stand_in(draft: &mut Draft, node: Id, attributes: Attributes) {
    let label = || attributes.get("aria-label").or_else(|| attributes.get("title"));
    let (tag, text) = match draft[node].tag {
        Tag::Checkbox => (Tag::Inline, Some(if attributes.has("checked") { "[x]" } else { "[ ]" })),
        Tag::Formula => (Tag::Tex, attributes.get("alttext").or_else(|| attributes.get("alt"))),
        Tag::Image => (Tag::Label, attributes.get("alt").or_else(label)),
        Tag::Inline => (Tag::Label, label()),
        _ => return,
    };
    if let Some(text) = text.filter(|text| !text.trim().is_empty()) {
        let child = add_child(draft, node, tag);
        draft.insert_text(Place::EndOf(child), text);
    }
}

fn add_child(draft: &mut Draft, parent: Id, tag: Tag) -> Id {
    let child = draft.add(tag);
    draft.insert(Place::EndOf(parent), child);
    child
}
