//! What holds for every format, and the helpers that the tests of each share.

mod damage;
mod fidelity;
mod notebooks;
mod samples;

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;

pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/cli/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn converted(bytes: &[u8]) -> Converted {
    let converted = convert(bytes, true).unwrap().unwrap();
    assert_well_formed(&converted);
    converted
}

pub fn text(bytes: &[u8]) -> String {
    converted(bytes).text
}

pub fn refusal(bytes: &[u8]) -> ConvertError {
    convert(bytes, true).unwrap_err()
}

/// The text that `fragment` names, or the sentence that refuses it.
pub fn part(converted: &Converted, fragment: &str) -> String {
    match converted.part(fragment) {
        Ok(lines) => {
            let all = converted.text.split_inclusive('\n');
            all.take(lines.last as usize).skip(lines.first as usize - 1).collect()
        }
        Err(refusal) => refusal.to_string(),
    }
}

/// What callers rely on, whatever the input.
pub fn assert_well_formed(converted: &Converted) {
    let text = &converted.text;
    assert!(text.is_empty() || text.ends_with('\n'), "{text:?}");
    assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{text:?}");
    for name in converted.part_names() {
        let lines = converted.part(&name).unwrap();
        assert!(1 <= lines.first && lines.first <= lines.last, "{name} in {text:?}");
        assert!(lines.last <= text.lines().count() as u64, "{name} in {text:?}");
    }
}

/// Deflate data for a little more than may be unpacked, made without compressing as much.
pub fn deflate_bomb() -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&[b' '; 1 << 20]).unwrap();
    encoder.flush().unwrap();
    let mut bomb = encoder.get_ref().repeat(1 + (MAX_UNPACKED_BYTES >> 20) as usize);
    let last_block = [3, 0];
    bomb.extend(last_block);
    bomb
}

/// Changes a text at the edges of its tokens, so that it often still parses.
#[derive(Clone, Debug)]
pub struct Mutation {
    place: Index,
    source: Index,
    length: usize,
    kind: u8,
}

pub fn mutations() -> impl Strategy<Value = Vec<Mutation>> {
    let one = (any::<Index>(), any::<Index>(), 1..4_usize, 0..6_u8);
    let one =
        one.prop_map(|(place, source, length, kind)| Mutation { place, source, length, kind });
    proptest::collection::vec(one, 1..4)
}

/// `ends` are the characters that end a token, and `values` what may be put in place of one.
pub fn mutated(text: &str, ends: &[char], values: &[&str], mutations: &[Mutation]) -> String {
    let mut tokens: Vec<String> = text.split_inclusive(ends).map(String::from).collect();
    for Mutation { place, source, length, kind } in mutations {
        let (place, from) = (place.index(tokens.len()), source.index(tokens.len()));
        let copy = tokens[from..].iter().take(*length).cloned().collect::<String>();
        let end = &tokens[place][tokens[place].trim_end_matches(ends).len()..];
        tokens[place] = match kind {
            0 => String::new(),
            1 => copy,
            2 => copy + &tokens[place],
            _ => format!("{}{end}", source.get(values)),
        };
    }
    tokens.concat()
}

#[test]
fn a_format_is_known_by_its_extension_in_any_case() {
    assert_eq!(Format::of_extension("docs/*.PDF"), Some(Format::Pdf));
    assert_eq!(Format::of_extension("a.b/sums.xlsm"), Some(Format::Sheets));
    assert_eq!(["pdf", "a.pdf/b", "a.doc"].map(Format::of_extension), [None; 3]);
}

#[test]
fn other_files_are_of_no_format() {
    for bytes in [&b""[..], b"about %PDF-1.4", b"{}", b"PK\x03\x04", b"\x89PNG\r\n\x1a\n"] {
        assert_eq!(convert(bytes, true), Ok(None), "{bytes:?}");
    }
    assert!(!may_be_convertible(b"about %PDF-1.4"));
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let mut bytes = vec![0; MAX_BYTES as usize + 1];
    bytes[..8].copy_from_slice(b"%PDF-1.4");
    assert_eq!(refusal(&bytes), ConvertError::TooLarge);
}
