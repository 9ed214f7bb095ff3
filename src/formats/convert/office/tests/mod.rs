//! What holds for every package, and the helpers that build one.

mod sheets;
mod slides;
mod word;

use std::io::{Cursor, Read, Write};

use proptest::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::*;
use crate::formats::convert::tests::{
    assert_well_formed, converted, deflate_bomb, mutated, mutations, part, refusal, sample, text,
};

fn archive(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, content) in entries {
        writer.start_file(name.as_ref(), stored).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// From each relationship's kind and target, which is also its id.
fn relationships(list: &[(&str, &str)]) -> String {
    let mut xml = String::from("<Relationships>");
    for (kind, target) in list {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        xml += &format!(r#"<Relationship Id="{target}" Type="{kind}" Target="{target}"/>"#);
    }
    xml + "</Relationships>"
}

/// The entries of a package: `main`, and beside it `others`, each with its kind, name and XML.
fn package(main: &str, xml: &str, others: &[(&str, &str, &str)]) -> Vec<(String, String)> {
    let (folder, file) = main.split_once('/').unwrap();
    let list: Vec<_> = others.iter().map(|&(kind, name, _)| (kind, name)).collect();
    let mut entries = vec![
        ("_rels/.rels".into(), relationships(&[("officeDocument", main)])),
        (format!("{folder}/_rels/{file}.rels"), relationships(&list)),
        (main.into(), xml.into()),
    ];
    entries.extend(others.iter().map(|&(_, name, xml)| (format!("{folder}/{name}"), xml.into())));
    entries
}

/// A package whose last entry unpacks past the limit, and says that it takes `declared` bytes.
fn bomb(entries: &[(String, String)], declared: u32) -> Vec<u8> {
    let mut entries: Vec<_> =
        entries.iter().map(|(name, xml)| (name, xml.as_bytes().to_vec())).collect();
    entries.last_mut().unwrap().1 = deflate_bomb();
    let mut bytes = archive(&entries);
    // The offsets of the method and of the size in the entry's two headers.
    for (signature, method, size) in [(b"PK\x03\x04", 8, 22), (b"PK\x01\x02", 10, 24)] {
        let header = memchr::memmem::rfind(&bytes, signature).unwrap();
        bytes[header + method] = 8;
        bytes[header + size..][..4].copy_from_slice(&declared.to_le_bytes());
    }
    bytes
}

#[test]
fn a_zip_bomb_is_refused_whatever_size_it_declares() {
    for entries in [package("word/document.xml", "", &[]), sheets::entries(&[("A", "")])] {
        assert_eq!(refusal(&bomb(&entries, 257 << 20)), ConvertError::TooLarge);
        assert!(matches!(refusal(&bomb(&entries, 1000)), ConvertError::Damaged(_)));
    }
}

#[test]
fn an_entry_stops_unpacking_at_the_size_that_it_declares() {
    let bytes = bomb(&package("word/document.xml", "", &[]), 1000);
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut read = Vec::new();
    assert!(archive.by_name("word/document.xml").unwrap().read_to_end(&mut read).is_err());
    assert!(read.len() < 1 << 16, "only the read that passes the size may overshoot");
}

#[test]
fn a_file_with_a_password_is_told_from_one_in_an_old_format() {
    let container = |stream: &str| -> Vec<u8> {
        let name = stream.encode_utf16().flat_map(u16::to_le_bytes);
        OLE_SIGNATURE.iter().copied().chain([0; 504]).chain(name).collect()
    };
    assert_eq!(convert(&container("EncryptedPackage")), Err(ConvertError::Encrypted));
    assert_eq!(convert(&container("WordDocument")), Ok(None));
}

#[test]
fn other_archives_are_of_no_format() {
    assert_eq!(convert(&archive(&[("word/notes.txt", "a")])), Ok(None));
    assert_eq!(convert(&archive(&package("visio/document.xml", "<a/>", &[]))), Ok(None));
    assert_eq!(convert(&archive(&[("a.txt", "a")])[..40]), Ok(None));
}

#[test]
fn broken_xml_is_named_as_the_cause() {
    for (xml, fault) in [
        ("<document><p></document>", "its XML is broken"),
        ("", "its XML is broken"),
        (&"<p>".repeat(100_000), "its XML is nested too deeply"),
    ] {
        let bytes = archive(&package("word/document.xml", xml, &[]));
        assert_eq!(refusal(&bytes), ConvertError::Damaged(fault));
    }
}

#[test]
fn an_entity_brings_nothing_in() {
    let xml = format!(
        r#"<!DOCTYPE d [<!ENTITY file SYSTEM "{}"><!ENTITY word "word">]>
        <d><p><r><t>&file;&word; &amp;&#xE9;</t></r></p></d>"#,
        file!()
    );
    assert_eq!(text(&archive(&package("word/document.xml", &xml, &[]))), "\u{FFFD}\u{FFFD} &é\n");
}

/// The entries of a sample that we read.
fn entries_of(name: &str) -> Vec<(String, String)> {
    let mut archive = ZipArchive::new(Cursor::new(sample(name))).unwrap();
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let (mut entry, mut xml) = (archive.by_index(index).unwrap(), String::new());
        let name = entry.name().unwrap().to_string();
        let unread = [
            "Layout",
            "Master",
            "theme",
            "Props",
            "ettings",
            "font",
            "Types",
            "media",
            "embeddings",
            ".bin",
        ];
        if !unread.iter().any(|word| name.contains(word)) {
            entry.read_to_string(&mut xml).unwrap();
            entries.push((name, xml));
        }
    }
    entries
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    /// Without `panics::contain`, which would hide a fault of ours.
    #[test]
    fn changed_xml_gives_text_or_a_refusal(
        name in proptest::sample::select(&["pandoc.docx", "libreoffice.docx", "libreoffice.pptx", "libreoffice.xlsx", "xlsxwriter.xlsx", "python-pptx.pptx"][..]),
        entry in any::<proptest::sample::Index>(),
        end in proptest::sample::select(&['"', '>'][..]),
        mutations in mutations(),
    ) {
        let values = ["", "0", "-1", "9", "4294967295", "é%1%9", "../..", "&#13;# ", "Heading1", "XFD9"];
        let mut entries = entries_of(name);
        let (_, xml) = entry.get_mut(&mut entries);
        *xml = mutated(xml, &[end], &values, &mutations);
        if let Ok(Some(converted)) = convert(&archive(&entries)) {
            assert_well_formed(&converted);
        }
    }
}
