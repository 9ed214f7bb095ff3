//! Reads the body of a Word file as it stands with every tracked change accepted, and without
//! its hidden text.

use std::collections::BTreeMap;

use super::Block;
use super::lists::{BULLET, Lists};
use super::styles::{Properties, Styles};
use crate::formats::convert::ConvertError;
use crate::formats::convert::office::package::{Package, Relationships};
use crate::formats::convert::office::xml::Element;
use crate::formats::convert::office::{drawing, math};
use crate::formats::convert::prose::{Effect, Phrase, comment, table_lines};
use crate::formats::convert::symbol_font::{Typeface, is_private_use};
use crate::formats::convert::writer::{EMBEDDED_FILE, PICTURE, one_line};

/// The most columns that Word gives a table.
const MAX_TABLE_COLUMNS: usize = 63;

pub struct BodyReader<'a, 'p> {
    package: &'a mut Package<'p>,
    relationships: &'a Relationships,
    styles: Styles<'a>,
    lists: Lists<'a>,
    /// The notes by kind (`footnote` or `endnote`) and id.
    notes: BTreeMap<(&'a str, &'a str), Note<'a>>,
    note_count: usize,
    /// The notes that were cited and are not yet written, with their numbers.
    due_notes: Vec<(usize, Element<'a>)>,
    /// The lines of the comments that are not yet written, by id.
    comments: BTreeMap<&'a str, String>,
}

struct Note<'a> {
    content: Element<'a>,
    /// The note's number, which is given when it is first cited.
    number: Option<usize>,
}

/// A paragraph while it is read.
#[derive(Default)]
struct Paragraph {
    phrase: Phrase,
    /// The text boxes, charts, diagrams and comments that are anchored in it, and follow it.
    anchored: Vec<Block>,
}

impl<'a, 'p> BodyReader<'a, 'p> {
    pub fn new(
        package: &'a mut Package<'p>,
        relationships: &'a Relationships,
        styles: Styles<'a>,
        lists: Lists<'a>,
        note_lists: [Element<'a>; 2],
    ) -> Self {
        let mut notes = BTreeMap::new();
        for content in note_lists.into_iter().flat_map(Element::children) {
            let id = content.attribute(":id").unwrap_or_default();
            notes.insert((content.name(), id), Note { content, number: None });
        }
        let (due_notes, comments) = (Vec::new(), BTreeMap::new());
        Self { package, relationships, styles, lists, notes, note_count: 0, due_notes, comments }
    }

    pub fn read_comments(&mut self, list: Element<'a>) -> Result<(), ConvertError> {
        for element in list.children_named("comment") {
            let author = element.attribute("author").unwrap_or_default();
            let line = comment(author, "", &self.text_of(element)?);
            self.comments.insert(element.attribute(":id").unwrap_or_default(), line);
        }
        Ok(())
    }

    /// Notes stand at the end of the section that cites them, so that a section is whole by itself.
    pub fn read(mut self, document: Element<'a>) -> Result<Vec<Block>, ConvertError> {
        let (mut blocks, mut open) = (Vec::new(), Paragraph::default());
        for element in unwrapped(document, &["p", "tbl", "altChunk"]) {
            if element.name() == "p" && self.styles.of_paragraph(element).heading_level().is_some()
            {
                self.write_due_notes(&mut blocks)?;
            }
            self.read_block(element, &mut open, &mut blocks)?;
        }
        self.close(open, Properties::default(), &mut blocks);
        while !self.due_notes.is_empty() {
            self.write_due_notes(&mut blocks)?;
        }
        // These have no place in the text that is shown.
        blocks.extend(self.comments.into_values().map(Block::Paragraph));
        Ok(blocks)
    }

    fn write_due_notes(&mut self, blocks: &mut Vec<Block>) -> Result<(), ConvertError> {
        let mut lines = Vec::new();
        for (number, content) in std::mem::take(&mut self.due_notes) {
            lines.push(format!("[^{number}]: {}", self.text_of(content)?));
        }
        push_lines(blocks, &lines);
        Ok(())
    }

    /// The blocks in a cell, a note or a text box.
    fn blocks_of(&mut self, holder: Element<'a>) -> Result<Vec<Block>, ConvertError> {
        let (mut blocks, mut open) = (Vec::new(), Paragraph::default());
        for element in unwrapped(holder, &["p", "tbl", "altChunk"]) {
            self.read_block(element, &mut open, &mut blocks)?;
        }
        self.close(open, Properties::default(), &mut blocks);
        Ok(blocks)
    }

    pub fn text_of(&mut self, holder: Element<'a>) -> Result<String, ConvertError> {
        let texts: Vec<String> =
            self.blocks_of(holder)?.into_iter().map(Block::into_text).collect();
        Ok(one_line(&texts.join(" ")))
    }

    fn read_block(
        &mut self,
        element: Element<'a>,
        open: &mut Paragraph,
        blocks: &mut Vec<Block>,
    ) -> Result<(), ConvertError> {
        if element.name() == "p" {
            let properties = self.styles.of_paragraph(element);
            self.read_inline(element, properties, open)?;
            // With its mark deleted, a paragraph runs on into the next.
            if !element.path(&["pPr", "rPr"]).is_some_and(is_deleted) {
                self.close(std::mem::take(open), properties, blocks);
            }
            return Ok(());
        }
        self.close(std::mem::take(open), Properties::default(), blocks);
        if element.name() == "tbl" {
            return self.read_table(element, blocks);
        }
        blocks.push(Block::Paragraph(EMBEDDED_FILE.into()));
        Ok(())
    }

    fn close(&mut self, paragraph: Paragraph, properties: Properties, blocks: &mut Vec<Block>) {
        let (mut text, level) = (paragraph.phrase.finish(), properties.heading_level());
        if level.is_some() {
            // An icon's mark would become part of the section's name.
            text = text.replace(PICTURE, "");
        }
        // A heading's style may leave its level in the list to be understood.
        let depth = properties.list_level.or(level.map(|level| level as u32 - 1)).unwrap_or(0);
        let item = properties.list.and_then(|list| self.lists.next_item(list, depth));
        let is_code = properties.is_code == Some(true);
        match (level, item, blocks.last_mut()) {
            (None, _, Some(Block::Code(code))) if is_code => code.extend(["\n", &text]),
            _ if one_line(&text).is_empty() => {}
            (Some(level), item, _) => {
                let number = item.map(|(_, number)| number).filter(|number| number != BULLET);
                blocks.push(Block::Heading {
                    level,
                    number: number.unwrap_or_default(),
                    title: text,
                });
            }
            _ if is_code => blocks.push(Block::Code(text)),
            (None, Some((depth, marker)), _) => blocks.push(Block::Item { depth, marker, text }),
            (None, None, _) => blocks.push(Block::Paragraph(text)),
        }
        blocks.extend(paragraph.anchored);
    }

    fn read_table(
        &mut self,
        table: Element<'a>,
        blocks: &mut Vec<Block>,
    ) -> Result<(), ConvertError> {
        let mut rows = unwrapped(table, &["tr"]);
        rows.retain(|row| !row.child("trPr").is_some_and(is_deleted));
        // A table of one cell is a frame around ordinary text.
        if let [row] = rows[..]
            && let [cell] = unwrapped(row, &["tc"])[..]
        {
            blocks.extend(self.blocks_of(cell)?);
            return Ok(());
        }
        let (mut grid, empty) = (Vec::new(), Some(String::new()));
        for row in rows {
            let mut cells = vec![empty.clone(); columns(row, "trPr", "gridBefore").unwrap_or(0)];
            for cell in unwrapped(row, &["tc"]) {
                let span = columns(cell, "tcPr", "gridSpan").unwrap_or(1).max(1);
                let text = self.text_of(cell)?;
                cells.push(if text.is_empty() && is_merged_up(cell) { None } else { Some(text) });
                let end = (cells.len() + span - 1).min(MAX_TABLE_COLUMNS);
                cells.resize(end.max(cells.len()), empty.clone());
            }
            grid.push(cells);
        }
        push_lines(blocks, &table_lines(grid, &mut self.package.allowance)?);
        Ok(())
    }

    fn read_inline(
        &mut self,
        parent: Element<'a>,
        style: Properties<'a>,
        paragraph: &mut Paragraph,
    ) -> Result<(), ConvertError> {
        for child in parent.children() {
            match child.name() {
                // The last is the reading aid above a word.
                "pPr" | "rPr" | "sdtPr" | "del" | "moveFrom" | "rt" => {}
                "r" => {
                    let own = self.styles.of_run(child).over(style);
                    if own.is_hidden != Some(true) {
                        self.read_inline(child, own, paragraph)?;
                    }
                }
                "txbxContent" => paragraph.anchored.extend(self.blocks_of(child)?),
                "commentReference" => {
                    let line = child.attribute(":id").and_then(|id| self.comments.remove(id));
                    paragraph.anchored.extend(line.map(Block::Paragraph));
                }
                "graphicData" => {
                    let lines = drawing::referred_lines(child, self.package, self.relationships)?;
                    push_lines(&mut paragraph.anchored, &lines);
                    self.read_inline(child, style, paragraph)?;
                }
                "anchor" if is_bare_picture(child) => {
                    paragraph.anchored.push(Block::Paragraph(PICTURE.into()));
                }
                "t" => {
                    let text = style.typeface.unwrap_or_default().shown(child.text());
                    let effect = Effect::new(style.is_struck, style.alignment);
                    paragraph.phrase.push(effect, &text.replace('\n', " "));
                }
                _ => match self.stand_in(child) {
                    Some(text) => paragraph.phrase.push(Effect::None, &text),
                    None => self.read_inline(child, style, paragraph)?,
                },
            }
        }
        Ok(())
    }

    /// The text for something in a paragraph that is not text itself.
    fn stand_in(&mut self, element: Element<'a>) -> Option<String> {
        match element.name() {
            "tab" | "ptab" => Some("\t".into()),
            "br" | "cr" => Some("\n".into()),
            "noBreakHyphen" => Some("-".into()),
            "sym" => Some(symbol(element).unwrap_or(char::REPLACEMENT_CHARACTER.into())),
            "checkBox" => Some(if is_checked(element) { "[x]" } else { "[ ]" }.into()),
            "ddList" => chosen_entry(element).map(String::from),
            "object" => {
                let program = element.child("OLEObject").and_then(|it| it.attribute("ProgID"));
                Some(drawing::object(program))
            }
            "inline" if is_bare_picture(element) => Some(PICTURE.into()),
            "imagedata" => Some(PICTURE.into()),
            // WordArt, which is what a watermark is.
            "textpath" => element.attribute("string").map(|text| format!(" {text} ")),
            "oMath" => Some(math::formula(element)),
            "docPr" => drawing::picture(element),
            "footnoteReference" => self.cite("footnote", element),
            "endnoteReference" => self.cite("endnote", element),
            _ => None,
        }
    }

    fn cite(&mut self, kind: &'a str, reference: Element<'a>) -> Option<String> {
        let note = self.notes.get_mut(&(kind, reference.attribute(":id")?))?;
        if note.number.is_none() {
            self.note_count += 1;
            note.number = Some(self.note_count);
            self.due_notes.push((self.note_count, note.content));
        }
        note.number.map(|number| format!("[^{number}]"))
    }
}

/// The children with one of `names`, also those that a content control or an insertion wraps.
fn unwrapped<'a>(parent: Element<'a>, names: &[&str]) -> Vec<Element<'a>> {
    let mut found = Vec::new();
    for child in parent.children() {
        if names.contains(&child.name()) {
            found.push(child);
        } else if !matches!(child.name(), "del" | "moveFrom") {
            found.extend(unwrapped(child, names));
        }
    }
    found
}

fn push_lines(blocks: &mut Vec<Block>, lines: &[String]) {
    if !lines.is_empty() {
        blocks.push(Block::Paragraph(lines.join("\n")));
    }
}

fn is_deleted(properties: Element) -> bool {
    properties.child("del").or(properties.child("moveFrom")).is_some()
}

/// Whether a cell is a further row of the one above it.
fn is_merged_up(cell: Element) -> bool {
    cell.path(&["tcPr", "vMerge"]).is_some_and(|merge| merge.attribute("val") != Some("restart"))
}

fn is_checked(check_box: Element) -> bool {
    check_box.switch("checked").or(check_box.switch("default")) == Some(true)
}

/// The entry that a drop-down list shows, which is in no run of text.
fn chosen_entry(list: Element<'_>) -> Option<&str> {
    let index = list.number_of("result").or(list.number_of("default")).unwrap_or(0);
    list.children_named("listEntry").nth(index as usize)?.attribute("val")
}

/// Whether a drawing is a picture that has no description.
fn is_bare_picture(drawing: Element) -> bool {
    drawing.path(&["graphic", "graphicData", "pic"]).is_some()
        && drawing.child("docPr").and_then(drawing::picture).is_none()
}

fn columns(element: Element, properties: &str, name: &str) -> Option<usize> {
    Some(MAX_TABLE_COLUMNS.min(element.child(properties)?.number_of(name)? as usize))
}

/// What "Insert Symbol" leaves is a font and a code in it.
fn symbol(element: Element) -> Option<String> {
    let code = char::from_u32(u32::from_str_radix(element.attribute("char")?, 16).ok()?)?;
    match Typeface::named(element.attribute("font")?) {
        Typeface::Ordinary if is_private_use(code) => None,
        typeface => Some(typeface.shown(&code.to_string()).into()),
    }
}
