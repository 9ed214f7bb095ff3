//! Texts that are broken, or built to choke a parser.

use super::{name, parse, show};
use crate::code::definitions::{Case, Definitions, Language, ParseError};

fn refusal(path: &str, text: &str) -> Option<ParseError> {
    Definitions::parse(Language::of(path, text).unwrap(), text).err()
}

#[test]
fn a_syntax_error_spares_the_other_definitions() {
    for (path, text, expected) in [
        ("a.py", "def bad(:\n    pass\n\ndef good():\n    pass\n", "4-5"),
        ("a.py", "def bad():\n    f(1,\n\ndef good():\n    pass\n", "4-5"),
        ("a.rs", "fn bad() {\n    if a {\n}\nfn good() {\n}\n", "4-5"),
        ("a.go", "func bad() {\n\tf(\n}\nfunc good() {\n}\n", "4-5"),
        ("a.c", "int bad() {\n\tif (a) {\n}\nint good() {\n}\n", "4-5"),
        ("a.ts", "class A {\n  bad() {\n    if (a) {\n  }\n  good() {\n  }\n}\n", "1 5-6"),
        ("A.java", "class A {\n  void bad() {\n    }\n  }\n  void good() {\n  }\n}\n", "1 5-6"),
    ] {
        let definitions = parse(path, text);
        assert_eq!(show(&definitions.find(&name("good"), Case::Exact)), expected, "{text}");
        assert!(definitions.iter().all(|definition| !definition.is_local), "{text}");
    }
}

#[test]
fn too_much_text_or_work_is_refused() {
    assert_eq!(refusal("a.py", &"\n".repeat((4 << 20) + 1)), Some(ParseError::TooLarge));
    let ambiguous = "a<".repeat(100_000);
    assert_eq!(refusal("a.cpp", &ambiguous), Some(ParseError::TooComplex));
    let padded = format!("/*{}*/{ambiguous}", " ".repeat(1 << 20));
    assert_eq!(refusal("a.cpp", &padded), Some(ParseError::TooComplex));
}

#[test]
fn what_would_overflow_a_scanner_is_refused() {
    let word = "A".repeat(300);
    assert_eq!(refusal("a.rb", &format!("x = <<{word}\n{word}\n")), Some(ParseError::TooComplex));
    let stairs: String = (0..600).map(|depth| format!("{}if a:\n", " ".repeat(depth))).collect();
    assert_eq!(refusal("a.py", &stairs), Some(ParseError::TooComplex));
}

#[test]
fn an_annotation_at_the_very_end_does_not_hang_kotlin() {
    assert_eq!(parse("a.kt", "fun f() {}\nval a = 1\n@b").names()[..2], ["a", "f"]);
}

#[test]
fn deep_nesting_keeps_the_outer_definitions() {
    let text = "mod a {\n".repeat(20_000) + &"}\n".repeat(20_000);
    assert_eq!(show(&parse("a.rs", &text).outline()), "1-64");
}

#[test]
fn every_language_stays_within_the_lines_of_a_mangled_text() {
    let text = "class É {\n  def é(a\n/* ü */ fn f() { \"\n#define X(\nTEST(a, b) {\n}\n@é <<É\n}";
    for language in Language::all() {
        let path = format!("a.{}", language.extensions().split(' ').next().unwrap());
        for (end, _) in text.char_indices() {
            let text = &text[..end];
            let count = text.lines().count() as u64;
            let definitions = parse(&path, text);
            let mut all = definitions
                .iter()
                .map(|it| it.lines)
                .chain(definitions.outline().iter().collect::<Vec<_>>());
            assert!(all.all(|it| it.first <= it.last && it.last <= count), "{path}: {text}");
        }
    }
}
