//! A Word file is a run of paragraphs and tables. It is read into [`Block`]s, which are written
//! as a web page's text is.

mod body;
mod lists;
mod styles;

use std::collections::BTreeSet;

use self::body::BodyReader;
use self::lists::Lists;
use self::styles::Styles;
use super::package::Package;
use super::xml::Element;
use crate::formats::convert::ConvertError;
use crate::formats::convert::prose::list_item;
use crate::formats::convert::writer::{Writer, has_words};

enum Block {
    Heading { level: usize, number: String, title: String },
    Item { depth: usize, marker: String, text: String },
    Paragraph(String),
    Code(String),
}

impl Block {
    /// The block's words, for a place that has no room for structure, such as a cell.
    fn into_text(self) -> String {
        match self {
            Self::Heading { number, title, .. } => format!("{number} {title}"),
            Self::Item { marker, text, .. } => format!("{marker} {text}"),
            Self::Paragraph(text) | Self::Code(text) => text,
        }
    }
}

pub fn write(writer: &mut Writer, package: &mut Package, main: &str) -> Result<(), ConvertError> {
    let document = package.xml(main)?;
    let relationships = package.relationships(main)?;
    let styles = package.optional_xml(relationships.of_kind("styles"))?;
    let numbering = package.optional_xml(relationships.of_kind("numbering"))?;
    let footnotes = package.optional_xml(relationships.of_kind("footnotes"))?;
    let endnotes = package.optional_xml(relationships.of_kind("endnotes"))?;
    let comments = package.optional_xml(relationships.of_kind("comments"))?;
    let settings = package.optional_xml(relationships.of_kind("settings"))?;
    let mut margins = Vec::new();
    for margin in find_margins(document.root(), settings.root()) {
        let content = package.optional_xml(margin.id.and_then(|id| relationships.with_id(id)))?;
        margins.push((margin, content));
    }
    let (styles, lists) = (Styles::new(styles.root()), Lists::new(numbering.root()));
    let notes = [footnotes.root(), endnotes.root()];
    let mut reader = BodyReader::new(package, &relationships, styles, lists, notes);
    reader.read_comments(comments.root())?;

    // Footers come first too: what they say holds for the whole file, and not for its last section.
    let mut written = BTreeSet::new();
    for (Margin { kind, is_hidden, .. }, content) in &margins {
        let text = reader.text_of(content.root())?;
        if has_words(&text) && written.insert((kind, text.clone())) {
            let hidden = if *is_hidden { "hidden " } else { "" };
            writer.lines(&format!("[{hidden}{kind}: {text}]"))?;
        }
    }
    write_blocks(writer, reader.read(document.root())?)
}

/// A header or a footer.
struct Margin<'a> {
    kind: &'static str,
    id: Option<&'a str>,
    /// Word keeps those for first and even pages when they are switched off.
    is_hidden: bool,
}

/// The hidden ones come last.
fn find_margins<'a>(document: Element<'a>, settings: Element) -> Vec<Margin<'a>> {
    // A section may inherit its first page's, so the switch of any section counts.
    let has_first =
        document.descendants_named("sectPr").any(|it| it.switch("titlePg") == Some(true));
    let has_even = settings.switch("evenAndOddHeaders") == Some(true);
    let mut margins = Vec::new();
    for (kind, reference) in [("header", "headerReference"), ("footer", "footerReference")] {
        for found in document.descendants_named(reference) {
            let is_hidden = match found.attribute("type") {
                Some("first") => !has_first,
                Some("even") => !has_even,
                _ => false,
            };
            margins.push(Margin { kind, id: found.attribute(":id"), is_hidden });
        }
    }
    margins.sort_by_key(|margin| margin.is_hidden);
    margins
}

fn write_blocks(writer: &mut Writer, blocks: Vec<Block>) -> Result<(), ConvertError> {
    let mut is_in_list = false;
    for block in blocks {
        let was_in_list = std::mem::replace(&mut is_in_list, matches!(block, Block::Item { .. }));
        if !(was_in_list && is_in_list) {
            writer.blank_line();
        }
        match block {
            Block::Heading { level, number, title } => writer.heading(level, &number, &title),
            Block::Item { depth, marker, text } => {
                let marker = if marker.is_empty() { " " } else { &marker };
                writer.lines(&list_item(depth, marker, &text))?;
            }
            Block::Paragraph(text) => writer.lines(text.trim())?,
            Block::Code(code) => writer.code(code.trim_end())?,
        }
    }
    Ok(())
}
