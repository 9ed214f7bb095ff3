//! An Office file is a zip archive of XML entries, which find each other through relationships.

mod drawing;
mod math;
mod number_format;
mod package;
mod reading_order;
mod runs;
mod sheets;
mod slides;
#[cfg(test)]
mod tests;
mod word;
mod xml;

use self::package::Package;
use self::xml::Element;
use super::writer::{Note, Writer};
use super::{ConvertError, Converted, Format, check_size};

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// The container of the formats before 2007, and of a file of today that has a password.
const OLE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
/// Where the name of the first entry starts in an archive.
const FIRST_NAME_OFFSET: usize = 30;

pub fn has_signature(head: &[u8]) -> bool {
    head.starts_with(ZIP_SIGNATURE) || head.starts_with(OLE_SIGNATURE)
}

pub fn convert(bytes: &[u8]) -> Result<Option<Converted>, ConvertError> {
    if bytes.starts_with(OLE_SIGNATURE) {
        return if holds_encrypted_package(bytes) {
            Err(ConvertError::Encrypted)
        } else {
            Ok(None)
        };
    }
    let (mut package, main) = match open(bytes) {
        Ok(Some(opened)) => opened,
        Err(error) if starts_like_office(bytes) => return Err(error),
        Ok(None) | Err(_) => return Ok(None),
    };
    let format = match main.to_ascii_lowercase().split_once('/') {
        Some(("word", _)) => Format::Word,
        Some(("ppt", _)) => Format::Slides,
        Some(("xl", name)) if name.ends_with(".xml") => Format::Sheets,
        _ => return Ok(None),
    };
    check_size(bytes)?;
    package.check_unpacked_size()?;
    let mut writer = Writer::new(format);
    match format {
        Format::Word => word::write(&mut writer, &mut package, &main)?,
        Format::Slides => slides::write(&mut writer, &mut package, &main)?,
        _ => sheets::write(&mut writer, &mut package, &main)?,
    }
    if package.take_damage() {
        writer.damaged_file();
    }
    if writer.has_content() { Ok(Some(writer.finish())) } else { Err(ConvertError::NoText) }
}

/// Has `write` open and write the slide or the sheet for each child of `list`, with its number.
/// Damage costs only the part that it is in, unless no part is left.
fn write_parts(
    writer: &mut Writer,
    package: &mut Package,
    list: Option<Element>,
    mut write: impl FnMut(&mut Writer, &mut Package, usize, Element) -> Result<(), ConvertError>,
) -> Result<(), ConvertError> {
    let (is_file_damaged, mut damage) = (package.take_damage(), None);
    for (number, part) in (1..).zip(list.into_iter().flat_map(Element::children)) {
        let result = write(writer, package, number, part);
        if package.take_damage() || result.is_err() {
            writer.note(Note::Unreadable);
        }
        match result {
            Err(error @ ConvertError::Damaged(_)) => damage = Some(error),
            other => other?,
        }
    }
    if is_file_damaged {
        writer.damaged_file();
    }
    match damage {
        Some(error) if !writer.has_content() => Err(error),
        _ => Ok(()),
    }
}

/// The archive and the name of its main entry, if it has one.
fn open(bytes: &[u8]) -> Result<Option<(Package<'_>, String)>, ConvertError> {
    let mut package = Package::open(bytes)?;
    let main = package.relationships("")?.of_kind("officeDocument").map(str::to_owned);
    Ok(main.map(|main| (package, main)))
}

fn holds_encrypted_package(container: &[u8]) -> bool {
    let name: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    memchr::memmem::find(container, &name).is_some()
}

/// An archive lists its entries at its end. Of one that was cut short, the first is all we know.
fn starts_like_office(archive: &[u8]) -> bool {
    let name = archive.get(FIRST_NAME_OFFSET..).unwrap_or_default();
    ["[Content_Types].xml", "_rels/", "docProps/", "word/", "ppt/", "xl/"]
        .iter()
        .any(|known| name.starts_with(known.as_bytes()))
}
