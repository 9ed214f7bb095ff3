//! A presentation is a list of slides, each a tree of shapes, with the speaker's notes beside it.

use std::collections::btree_map::{BTreeMap, Entry};

use super::package::{Package, Relationships};
use super::reading_order::{Bounds, Placed, reading_order};
use super::runs::read_runs;
use super::xml::Element;
use super::{drawing, write_parts};
use crate::formats::convert::ConvertError;
use crate::formats::convert::prose::{Phrase, comment, list_item, table_lines};
use crate::formats::convert::writer::{Note, PICTURE, Writer, one_line};
use crate::formats::numerals::Numerals;

const LEVELS: usize = 9;

pub fn write(writer: &mut Writer, package: &mut Package, main: &str) -> Result<(), ConvertError> {
    let presentation = package.xml(main)?;
    let relationships = package.relationships(main)?;
    // The list gives the order shown. The names of the entries give the order of making.
    let list = presentation.root().child("sldIdLst");
    let mut layouts = Layouts::new();
    write_parts(writer, package, list, |writer, package, number, slide| {
        writer.open_part(number, None);
        let name = slide.attribute(":id").and_then(|id| relationships.with_id(id));
        write_slide(writer, package, name.unwrap_or_default(), &mut layouts)
    })
}

/// Where a layout puts each placeholder, by the `idx` that a slide knows it by.
type Layout = BTreeMap<u32, Bounds>;
/// The layouts that have been read, by the names of their entries.
type Layouts = BTreeMap<String, Layout>;

fn write_slide(
    writer: &mut Writer,
    package: &mut Package,
    name: &str,
    layouts: &mut Layouts,
) -> Result<(), ConvertError> {
    let slide = package.xml(name)?;
    let relationships = &package.relationships(name)?;
    if matches!(slide.root().attribute("show"), Some("0" | "false")) {
        writer.note(Note::Hidden);
    }
    let layout = layouts.entry(relationships.of_kind("slideLayout").unwrap_or_default().into());
    let layout = match layout {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => {
            let layout = read_layout(package, new.key())?;
            new.insert(layout)
        }
    };
    let reader = SlideReader { package, relationships, layout, has_bullets: true };
    writer.lines(&reader.read(slide.root())?)?;

    let comments = package.optional_xml(relationships.of_kind("comments"))?;
    write_comments(writer, comments.root())?;

    let notes = package.optional_xml(relationships.of_kind("notesSlide"))?;
    let (relationships, layout) = (&Relationships::default(), &Layout::new());
    let reader = SlideReader { package, relationships, layout, has_bullets: false };
    let notes = reader.read(notes.root())?;
    if !notes.is_empty() {
        writer.note(Note::SpeakerNotes);
        writer.lines(&notes)?;
    }
    Ok(())
}

/// A comment is plain text in older files, and in newer ones paragraphs with a list of replies.
fn write_comments(writer: &mut Writer, list: Element) -> Result<(), ConvertError> {
    for thread in list.children() {
        let bodies = thread.child("txBody").into_iter();
        let replies = thread.descendants_named("reply").filter_map(|reply| reply.child("txBody"));
        let texts = bodies.chain(replies).map(drawing::paragraphs);
        for text in texts.chain(thread.child("text").map(|text| text.text().into())) {
            writer.lines(&comment("", "", &text))?;
        }
    }
    Ok(())
}

/// A placeholder that its layout does not place is where the master has its body.
fn read_layout(package: &mut Package, name: &str) -> Result<Layout, ConvertError> {
    if name.is_empty() {
        return Ok(Layout::new());
    }
    let (layout, relationships) = (package.optional_xml(Some(name))?, package.relationships(name)?);
    let master = package.optional_xml(relationships.of_kind("slideMaster"))?;
    let body = master.root().descendants_named("sp").find(|&it| placeholder(it) == Some("body"));
    let body = body.and_then(Bounds::of);
    let shapes = layout.root().descendants_named("sp");
    Ok(shapes.filter_map(|it| placeholder_index(it).zip(Bounds::of(it).or(body))).collect())
}

struct SlideReader<'a, 'p> {
    package: &'a mut Package<'p>,
    relationships: &'a Relationships,
    layout: &'a Layout,
    /// Whether the paragraphs of a body placeholder have bullets unless they say otherwise.
    has_bullets: bool,
}

impl SlideReader<'_, '_> {
    fn read(mut self, slide: Element) -> Result<String, ConvertError> {
        slide.path(&["cSld", "spTree"]).map_or(Ok(String::new()), |tree| self.group_text(tree))
    }

    /// The title, the other shapes in reading order, and then those with no known place. Pictures
    /// that have no description leave one mark, at the end.
    fn group_text(&mut self, group: Element) -> Result<String, ConvertError> {
        let (mut texts, mut placed, mut unplaced) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_picture = false;
        for (index, shape) in shapes(group).into_iter().enumerate() {
            let text = match shape.name() {
                "grpSp" => self.group_text(shape)?,
                _ => self.shape_lines(shape)?.join("\n"),
            };
            if text.is_empty() || text == PICTURE {
                has_picture |= shape.name() == "pic" || text == PICTURE;
                continue;
            }
            let inherited = || self.layout.get(&placeholder_index(shape)?).copied();
            match Bounds::of(shape).or_else(inherited) {
                _ if matches!(placeholder(shape), Some("title" | "ctrTitle")) => texts.push(text),
                Some(bounds) => placed.push(Placed { index, bounds, text: text.into() }),
                None => unplaced.push(text),
            }
        }
        texts.extend(reading_order(placed).into_iter().chain(unplaced));
        if has_picture {
            texts.push(PICTURE.into());
        }
        Ok(texts.join("\n\n"))
    }

    fn shape_lines(&mut self, shape: Element) -> Result<Vec<String>, ConvertError> {
        if let Some(graphic) = shape.path(&["graphic", "graphicData"]) {
            if let Some(object) = graphic.descendants_named("oleObj").next() {
                return Ok(vec![drawing::object(object.attribute("progId"))]);
            }
            return match graphic.child("tbl") {
                Some(table) => {
                    let rows = table.children_named("tr").map(cells).collect();
                    table_lines(rows, &mut self.package.allowance)
                }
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

/// The shapes and groups that `group` shows, in the order of creation.
fn shapes(group: Element<'_>) -> Vec<Element<'_>> {
    let mut found = Vec::new();
    for shape in group.children() {
        match shape.name() {
            _ if identity(shape).is_some_and(|identity| identity.is_set("hidden")) => {}
            "Choice" | "Fallback" => found.extend(shapes(shape)),
            "sp" | "pic" | "graphicFrame" | "grpSp" => found.push(shape),
            _ => {}
        }
    }
    found
}

/// The element with a shape's name and description.
fn identity(shape: Element<'_>) -> Option<Element<'_>> {
    shape.children().next()?.child("cNvPr")
}

/// The kind of place in the slide's layout that a shape fills.
fn placeholder(shape: Element<'_>) -> Option<&str> {
    Some(shape.children().next()?.path(&["nvPr", "ph"])?.attribute("type").unwrap_or("obj"))
}

fn placeholder_index(shape: Element) -> Option<u32> {
    shape.children().next()?.path(&["nvPr", "ph"])?.number("idx")
}

/// Each column has a cell in a row, even one that is merged away. See [`table_lines`].
fn cells(row: Element) -> Vec<Option<String>> {
    let mut cells = Vec::new();
    for cell in row.children_named("tc") {
        let body = cell.child("txBody").filter(|_| !cell.is_set("hMerge"));
        let text = body.map(|body| paragraphs(body, false).join(" ")).unwrap_or_default();
        cells.push(Some(text).filter(|_| !cell.is_set("vMerge")));
    }
    cells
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
