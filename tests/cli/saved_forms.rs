//! Files and prompts as editors on every platform save them.

use crate::project::*;

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// `text` with each byte-order mark.
pub fn marked(text: &str) -> [Vec<u8>; 3] {
    let text = format!("\u{FEFF}{text}");
    [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes), text.into()]
}

#[test]
fn marks_and_line_ends_change_nothing() {
    let project = Project::new();
    let expected = "<file path=\"a\">\n1\tcafé 汉😀\n2\tb\n</file>\n\n@a";
    for bytes in ["café 汉😀\nb\n", "café 汉😀\r\nb"].into_iter().flat_map(marked) {
        project.write("a", &bytes);
        assert_eq!(project.run("@a", &["--strict", "--encoding=gbk"]).out, expected);
    }
    for prompt in marked("@a") {
        assert_eq!(project.run(prompt, &["--strict"]).out, expected);
    }
}

#[test]
fn a_legacy_encoding_needs_the_flag_and_says_so() {
    let project = Project::new();
    project.write("a", b"caf\xe9");
    let run = project.run("@a", &["--no-prompt"]);
    assert_eq!(run.out, "<file path=\"a\">\n1\tcaf\u{FFFD}\n</file>\n\n");
    assert_eq!(
        run.entries()[1],
        "! a  is not valid UTF-8, so some bytes became U+FFFD. Pass --encoding, such as --encoding=windows-1252, which applies to every file in the run"
    );
    assert_eq!(project.run("@a", &["--strict"]).code, 1);
    assert_eq!(
        project.run(b"\xe9", &["--encoding=latin1", "--strict", "--no-prompt", "@a"]).out,
        "<stdin>\né\n</stdin>\n\n<file path=\"a\">\n1\tcafé\n</file>\n\n"
    );
}

#[test]
fn utf16_without_a_mark_names_the_cause() {
    let project = Project::new();
    project.write("a", utf16("hi", u16::to_le_bytes));
    assert!(project.run("@a", &[]).err.contains("pass --encoding=utf-16le"));
    assert_eq!(
        project.run("@a", &["--encoding=utf-16le"]).out,
        "<file path=\"a\">\n1\thi\n</file>\n\n@a"
    );
}

#[test]
fn a_misread_prompt_earns_a_warning() {
    for prompt in [b"caf\xe9".to_vec(), utf16("@a", u16::to_le_bytes)] {
        assert_eq!(Project::new().audit(prompt, &[]).warnings(), ["prompt encoding"]);
    }
}

#[test]
fn lone_carriage_returns_earn_a_warning() {
    assert_eq!(Project::with(&[("a", "one\rtwo\r")]).audit("@a", &[]).warnings(), ["a encoding"]);
}
