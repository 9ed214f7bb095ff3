//! A presentation is a list of slides, each a tree of shapes, with the speaker's notes beside it.

use super::package::{Package, Relationships};
use super::prose::{Effect, Phrase, list_item, table_row};
use super::xml::Element;
use super::{drawing, math};
use crate::formats::convert::ConvertError;
use crate::formats::convert::writer::{Note, Writer, one_line};
use crate::formats::numerals::Numerals;

const LEVELS: usize = 9;

pub fn write(writer: &mut Writer, package: &mut Package, main: &str) -> Result<(), ConvertError> {
    let presentation = package.xml(main)?;
    let relationships = package.relationships(main)?;
    let mut damage = None;
    // The list gives the order shown. The names of the entries give the order of making.
    let list = presentation.root().child("sldIdLst");
    for (index, slide) in list.into_iter().flat_map(Element::children).enumerate() {
        writer.open_part(index + 1, None);
        let name = slide.attribute(":id").and_then(|id| relationships.with_id(id));
        match write_slide(writer, package, name.unwrap_or_default()) {
            Err(error @ ConvertError::Damaged(_)) => {
                writer.note(Note::Unreadable);
                damage = Some(error);
            }
            other => other?,
        }
    }
    match damage {
        Some(error) if !writer.has_content() => Err(error),
        _ => Ok(()),
    }
}

fn write_slide(writer: &mut Writer, package: &mut Package, name: &str) -> Result<(), ConvertError> {
    let slide = package.xml(name)?;
    let relationships = package.relationships(name)?;
    if matches!(slide.root().attribute("show"), Some("0" | "false")) {
        writer.note(Note::Hidden);
    }
    let reader = SlideReader { package, relationships: &relationships, has_bullets: true };
    writer.lines(&reader.read(slide.root())?)?;

    let notes = package.optional_xml(relationships.of_kind("notesSlide"))?;
    let reader =
        SlideReader { package, relationships: &Relationships::default(), has_bullets: false };
    let notes = reader.read(notes.root())?;
    if !notes.is_empty() {
        writer.note(Note::SpeakerNotes);
        writer.lines(&notes)?;
    }
    Ok(())
}

struct SlideReader<'a, 'p> {
    package: &'a mut Package<'p>,
    relationships: &'a Relationships,
    /// Whether the paragraphs of a body placeholder have bullets unless they say otherwise.
    has_bullets: bool,
}

impl SlideReader<'_, '_> {
    /// The title, then the other shapes from back to front, as a screen reader takes them.
    fn read(mut self, slide: Element) -> Result<String, ConvertError> {
        let mut shapes = Vec::new();
        if let Some(tree) = slide.path(&["cSld", "spTree"]) {
            collect_shapes(tree, &mut shapes);
        }
        shapes.sort_by_key(|&shape| !matches!(placeholder(shape), Some("title" | "ctrTitle")));
        let mut texts = Vec::new();
        for shape in shapes {
            texts.push(self.shape_lines(shape)?.join("\n"));
        }
        texts.retain(|text| !text.is_empty());
        Ok(texts.join("\n\n"))
    }

    fn shape_lines(&mut self, shape: Element) -> Result<Vec<String>, ConvertError> {
        if let Some(graphic) = shape.path(&["graphic", "graphicData"]) {
            return match graphic.child("tbl") {
                Some(table) => Ok(table.children_named("tr").filter_map(row).collect()),
                None => drawing::referred_lines(graphic, self.package, self.relationships),
            };
        }
        let Some(body) = shape.child("txBody") else {
            return Ok(Vec::from_iter(identity(shape).and_then(drawing::picture)));
        };
        Ok(match placeholder(shape) {
            Some("sldNum" | "dt" | "ftr" | "hdr" | "sldImg") => Vec::new(),
            Some("title" | "ctrTitle") => match one_line(&paragraphs(body, false).join(" ")) {
                title if title.is_empty() => Vec::new(),
                title => vec![format!("# {title}")],
            },
            Some("body" | "obj") => paragraphs(body, self.has_bullets),
            _ => paragraphs(body, false),
        })
    }
}

fn collect_shapes<'a>(group: Element<'a>, shapes: &mut Vec<Element<'a>>) {
    for shape in group.children() {
        match shape.name() {
            _ if identity(shape).is_some_and(|identity| identity.is_set("hidden")) => {}
            "grpSp" | "Choice" | "Fallback" => collect_shapes(shape, shapes),
            "sp" | "pic" | "graphicFrame" => shapes.push(shape),
            _ => {}
        }
    }
}

/// The element with a shape's name and description.
fn identity(shape: Element<'_>) -> Option<Element<'_>> {
    shape.children().next()?.child("cNvPr")
}

/// The kind of place in the slide's layout that a shape fills.
fn placeholder(shape: Element<'_>) -> Option<&str> {
    Some(shape.children().next()?.path(&["nvPr", "ph"])?.attribute("type").unwrap_or("obj"))
}

/// A row of a table on one line. Each column has a cell, even one that is merged away.
fn row(row: Element) -> Option<String> {
    let mut cells = Vec::new();
    for cell in row.children_named("tc") {
        let body =
            cell.child("txBody").filter(|_| !cell.is_set("hMerge") && !cell.is_set("vMerge"));
        cells.push(body.map(|body| paragraphs(body, false).join(" ")).unwrap_or_default());
    }
    table_row(&cells)
}

fn paragraphs(body: Element, has_bullets: bool) -> Vec<String> {
    let (mut lines, mut counts) = (Vec::new(), [0_u32; LEVELS]);
    for paragraph in body.children_named("p") {
        let mut phrase = Phrase::default();
        read_runs(paragraph, &mut phrase);
        let text = phrase.finish();
        if text.trim().is_empty() {
            continue;
        }
        let properties = paragraph.child("pPr").unwrap_or(paragraph);
        let level = properties.attribute("lvl").and_then(|level| level.parse().ok());
        let level = level.unwrap_or(0).min(LEVELS - 1);
        let before = counts[level];
        counts[level..].fill(0);
        if let Some(numbering) = properties.child("buAutoNum") {
            counts[level] = before.saturating_add(1);
            lines.push(list_item(level, &number(numbering, before), &text));
        } else if properties.child("buChar").or(properties.child("buBlip")).is_some()
            || (has_bullets && properties.child("buNone").is_none())
        {
            lines.push(list_item(level, "-", &text));
        } else {
            lines.push(text.trim_end().into());
        }
    }
    lines
}

fn number(numbering: Element, items_before: u32) -> String {
    let start = numbering.attribute("startAt").and_then(|start| start.parse().ok());
    let scheme = numbering.attribute("type").unwrap_or_default();
    let number = Numerals::named(scheme).write(items_before.saturating_add(start.unwrap_or(1)));
    if scheme.ends_with("ParenBoth") {
        format!("({number})")
    } else if scheme.ends_with("ParenR") {
        format!("{number})")
    } else {
        format!("{number}.")
    }
}

fn read_runs(parent: Element, phrase: &mut Phrase) {
    for child in parent.children() {
        match child.name() {
            "r" | "fld" => phrase.push(effect(child), child.child("t").map_or("", Element::text)),
            "br" => phrase.push(Effect::None, "\n"),
            "oMath" => phrase.push(Effect::None, &math::formula(child)),
            _ => read_runs(child, phrase),
        }
    }
}

fn effect(run: Element) -> Effect {
    let Some(properties) = run.child("rPr") else { return Effect::None };
    let baseline = properties.attribute("baseline").unwrap_or("0");
    if matches!(properties.attribute("strike"), Some("sngStrike" | "dblStrike")) {
        Effect::Struck
    } else if baseline.starts_with('-') {
        Effect::Lowered
    } else if !baseline.starts_with('0') {
        Effect::Raised
    } else {
        Effect::None
    }
}
