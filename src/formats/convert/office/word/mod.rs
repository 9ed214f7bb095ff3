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
    let mut margins = Vec::new();
    for (kind, reference) in [("header", "headerReference"), ("footer", "footerReference")] {
        for found in document.root().descendants_named(reference) {
            let name = found.attribute(":id").and_then(|id| relationships.with_id(id));
            margins.push((kind, package.optional_xml(name)?));
        }
    }
    let (styles, lists) = (Styles::new(styles.root()), Lists::new(numbering.root()));
    let notes = [footnotes.root(), endnotes.root()];
    let mut reader = BodyReader::new(package, &relationships, styles, lists, notes);
    reader.read_comments(comments.root())?;

    // Footers come first too: what they say holds for the whole file, and not for its last section.
    let mut written = BTreeSet::new();
    for (kind, margin) in &margins {
        let text = reader.text_of(margin.root())?;
        if has_words(&text) && written.insert((kind, text.clone())) {
            writer.lines(&format!("[{kind}: {text}]"))?;
        }
    }
    write_blocks(writer, reader.read(document.root())?)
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
