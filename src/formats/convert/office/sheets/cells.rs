//! The text of a cell, from its value and from what all the sheets of a workbook share: its
//! strings, fonts and number formats.

use std::collections::BTreeMap;

use crate::formats::convert::ConvertError;
use crate::formats::convert::office::number_format::NumberFormat;
use crate::formats::convert::office::package::{Package, Relationships};
use crate::formats::convert::office::xml::Element;
use crate::formats::convert::prose::{Effect, Phrase};
use crate::formats::convert::symbol_font::Typeface;

/// A cell's row and column, from 0.
pub type Position = (u32, u32);

/// How many of the latest array formulas a cell is compared with.
const MAX_OPEN_ARRAYS: usize = 64;

/// The formulas of one sheet that are stored once for many cells.
#[derive(Default)]
pub struct SharedFormulas {
    by_id: BTreeMap<String, (Position, String)>,
    /// The first and last cell of each array formula that was never calculated, and its text.
    arrays: Vec<(Position, Position, String)>,
}

impl SharedFormulas {
    fn array_over(&self, (row, column): Position) -> Option<&str> {
        let mut latest = self.arrays.iter().rev().take(MAX_OPEN_ARRAYS);
        let found = latest.find(|(first, last, _)| {
            (first.0..=last.0).contains(&row) && (first.1..=last.1).contains(&column)
        });
        found.map(|(.., text)| text.as_str())
    }
}

pub struct CellReader {
    strings: Vec<RichText>,
    /// The font and the id of the number format of each style that a cell's `s` may name.
    styles: Vec<(Font, u32)>,
    formats: BTreeMap<u32, NumberFormat>,
    /// Whether the program that saved the workbook asks for its formulas to be calculated.
    is_uncalculated: bool,
}

#[derive(Clone, Copy, Default)]
struct Font {
    effect: Effect,
    typeface: Typeface,
}

/// A string whose first runs are in the font of the cell that shows it, and the rest in their own.
pub struct RichText {
    pub text: String,
    inheriting_bytes: usize,
}

impl CellReader {
    pub fn new(
        package: &mut Package,
        workbook: Element,
        relationships: &Relationships,
    ) -> Result<Self, ConvertError> {
        let mut strings = Vec::new();
        if let Some(name) = relationships.of_kind("sharedStrings") {
            package.stream_xml(name, "si", &mut |string| {
                strings.push(RichText::new(string));
                Ok(())
            })?;
        }
        let is_set = |name, flag| workbook.child(name).is_some_and(|found| found.is_set(flag));
        let is_1904 = is_set("workbookPr", "date1904");
        let sheet = package.optional_xml(relationships.of_kind("styles"))?;
        let list = |name| sheet.root().child(name).into_iter().flat_map(Element::children);
        let fonts = Vec::from_iter(list("fonts").map(Font::new));
        let mut formats = BTreeMap::new();
        for format in list("numFmts") {
            let code = format.attribute("formatCode").unwrap_or_default();
            let id = format.number("numFmtId");
            formats.extend(id.map(|id| (id, NumberFormat::parse(code, is_1904))));
        }
        let mut styles = Vec::new();
        for style in list("cellXfs") {
            let font = fonts.get(style.number("fontId").unwrap_or(0) as usize);
            let id = style.number("numFmtId").unwrap_or(0);
            let built_in = || NumberFormat::parse(NumberFormat::built_in_code(id), is_1904);
            formats.entry(id).or_insert_with(built_in);
            styles.push((font.copied().unwrap_or_default(), id));
        }
        Ok(Self { strings, styles, formats, is_uncalculated: is_set("calcPr", "fullCalcOnLoad") })
    }

    /// A formula gives its value. One that a script wrote has never been calculated, and gives
    /// itself: such a script stores no value, or a zero.
    pub fn text(
        &self,
        cell: Element,
        position: Position,
        shared: &mut SharedFormulas,
    ) -> Result<String, ConvertError> {
        let style = self.styles.get(cell.number("s").unwrap_or(0) as usize);
        let (font, format) = style.copied().unwrap_or_default();
        let (kind, value) = (cell.attribute("t"), cell.child("v").map(Element::text));
        if let Some(formula) = cell.child("f") {
            let (id, source) = (formula.attribute("si"), formula.text());
            if let Some(id) = id.filter(|_| !source.is_empty()) {
                shared.by_id.insert(id.into(), (position, source.into()));
            }
            let is_empty = value.is_none_or(|value| value.is_empty() && kind != Some("str"));
            if (is_empty && kind != Some("inlineStr"))
                || (self.is_uncalculated && value == Some("0"))
            {
                let moved = id.and_then(|id| shared.by_id.get(id)).and_then(|(origin, source)| {
                    calamine::expand_shared_formula(source, *origin, position).ok()
                });
                let text = format!("={}", moved.as_deref().unwrap_or(source));
                let range = formula.attribute("ref").filter(|_| id.is_none());
                if let Some(last) = range.and_then(|it| super::position(it.split_once(':')?.1)) {
                    shared.arrays.push((position, last, text.clone()));
                }
                return Ok(font.set(&text, ""));
            }
        } else if let Some(text) = shared.array_over(position) {
            return Ok(font.set(text, ""));
        }
        if let Some(string) = cell.child("is") {
            return Ok(RichText::new(string).in_font(font));
        }
        let text = match (kind, value.unwrap_or_default()) {
            (_, "") => String::new(),
            (Some("s"), index) => {
                let string = index.trim().parse().ok().and_then(|at: usize| self.strings.get(at));
                return Ok(string.ok_or(super::BROKEN)?.in_font(font));
            }
            (Some("b"), value) if matches!(value.trim(), "0" | "false") => "FALSE".into(),
            (Some("b"), _) => "TRUE".into(),
            (Some("n") | None, value) => {
                self.formats.get(&format).unwrap_or(&NumberFormat::default()).apply(value)
            }
            (_, text) => unescaped(text),
        };
        Ok(font.set(&text, ""))
    }
}

impl Font {
    /// From a `font` of the styles, or the `rPr` of a run.
    fn new(properties: Element) -> Self {
        let name = properties.value_of("name").or(properties.value_of("rFont"));
        Self {
            effect: Effect::new(properties.switch("strike"), properties.value_of("vertAlign")),
            typeface: Typeface::named(name.unwrap_or_default()),
        }
    }

    /// `text` in this font, and then `rest` as it is.
    fn set(self, text: &str, rest: &str) -> String {
        let text = self.typeface.shown(text);
        if self.effect == Effect::None {
            return [&text, rest].concat();
        }
        let mut phrase = Phrase::default();
        phrase.push(self.effect, &text);
        phrase.push(Effect::None, rest);
        phrase.finish()
    }
}

impl RichText {
    pub fn new(string: Element) -> Self {
        let (mut phrase, mut inheriting_bytes, mut has_own_font) = (Phrase::default(), 0, false);
        for run in [string].into_iter().chain(string.children_named("r")) {
            let text = unescaped(run.child("t").map_or("", kept_text));
            let font = run.child("rPr").map(Font::new);
            has_own_font |= font.is_some();
            if !has_own_font {
                inheriting_bytes += text.len();
            }
            let font = font.unwrap_or_default();
            phrase.push(font.effect, &font.typeface.shown(&text));
        }
        Self { text: phrase.finish(), inheriting_bytes }
    }

    fn in_font(&self, font: Font) -> String {
        let (inheriting, rest) = self.text.split_at(self.inheriting_bytes);
        font.set(inheriting, rest)
    }
}

/// Excel drops the spaces around a text unless they are said to be part of it.
fn kept_text(text: Element<'_>) -> &str {
    if text.attribute("space") == Some("preserve") { text.text() } else { text.text().trim_ascii() }
}

/// Reads `_x000D_`, which is how a workbook writes a UTF-16 unit that XML cannot hold.
fn unescaped(mut text: &str) -> String {
    if !text.contains("_x") {
        return text.into();
    }
    let mut units = Vec::new();
    while let Some((before, after)) = text.split_once("_x") {
        units.extend(before.encode_utf16());
        let digits = after.get(..5).and_then(|escape| escape.strip_suffix('_'));
        match digits.and_then(|digits| u16::from_str_radix(digits, 16).ok()) {
            Some(unit) => {
                units.push(unit);
                text = &after[5..];
            }
            None => {
                units.extend("_x".encode_utf16());
                text = after;
            }
        }
    }
    units.extend(text.encode_utf16());
    String::from_utf16_lossy(&units)
}
