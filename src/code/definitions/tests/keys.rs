//! The keys of JSON, YAML and TOML.

use super::show;
use crate::code::definitions::{DataFormat, Keys, ParseError};

fn keys(path: &str, text: &str) -> Result<Keys, ParseError> {
    Keys::parse(DataFormat::of(path).unwrap(), text)
}

/// Asserts the lines of each path, with either line end. The text's first line is empty.
#[track_caller]
fn check(path: &str, text: &str, expected: &[(&str, &str)]) {
    for text in [text[1..].to_owned(), text.trim().replace('\n', "\r\n")] {
        let keys = keys(path, &text).unwrap();
        for &(written, lines) in expected {
            assert_eq!(show(&keys.find(written)), lines, "{written}");
        }
    }
}

#[test]
fn json_with_comments_and_dots() {
    let text = r#"
{
  // What runs, {
  "scripts": {
    "test:unit": "a,]", /* , */
  },
  "editor.tabSize": 1e+2,
  "list": [
    { "scripts": 1,
      "caf\u00e9": 2 },
  ],
}
"#;
    let expected = [
        ("scripts", "2-5"),
        ("SCRIPTS.test:unit", "3-4"),
        ("editor.tabSize", "6"),
        ("tabSize", ""),
        ("list.scripts", "7-8"),
        ("café", "7 9"),
        ("/list/scripts", "7-8"),
    ];
    check("a.json", text, &expected);
}

#[test]
fn yaml_of_several_documents() {
    let text = "
spec:
  run: |
    a: 1
    # still text

# The ports.
ports:
- name: a
  'x.y': {port: 1}
---
spec: 2
";
    let expected = [
        ("spec", "1-4 11"),
        ("a", ""),
        ("ports", "6-9"),
        ("ports.x.y.port", "7 9"),
        ("ports.name", "7-8"),
    ];
    check("a.yaml", text, &expected);
}

#[test]
fn yaml_with_templates_and_errors() {
    let text = "
{{- if .Values.on }}
metadata:
  labels:
    {{- include \"labels\" . | nindent 4 }}
  name: {{ .Name }}-a
  bad: \"a\" b: [
  after: 1
spec:
  a: 1
{{- end }}
";
    let expected = [("labels", "2-4"), ("name", "2 5"), ("metadata.after", "2 7"), ("spec", "8-9")];
    check("a.yml", text, &expected);
}

#[test]
fn yaml_longer_than_its_scanner_can_count() {
    let long = |key| format!("  {key}:\n    a: 1\n{}    b: 2\n", "\n".repeat(20_000));
    let keys = keys("a.yaml", &format!("top:\n{}{}end: 1\n", long("x"), long("y"))).unwrap();
    let found = ["top", "y.b", "end"].map(|path| show(&keys.find(path)));
    assert_eq!(found, ["1-40007", "1 20005 40007", "40008"]);
}

#[test]
fn toml_tables_and_dotted_keys() {
    let text = r#"
[dependencies]
a.version = """{ "1" """
b = { # over several lines
  path = "}",
  features = [{ c = 1 }],
}

# Another.
[dependencies.serde]
version = "1"

[target.'cfg(a.b)'.dependencies]
d = "1"
[[bin]]
name = "x"
[[bin]]
name = "y"
"#;
    let expected = [
        ("dependencies", "1-6 8-10"),
        ("a", "1-2"),
        ("b.features.c", "1 3 5"),
        ("serde.version", "9-10"),
        ("target", "12-13"),
        ("target.'cfg(a.b)'.dependencies.d", "12-13"),
        ("bin.name", "14-17"),
    ];
    check("a.toml", text, &expected);
}

#[test]
fn keys_written_with_escapes() {
    let yaml = r#"
"gr\xF6\xDFe":
  "\U0001F600\_\"": 1
'it''s': 2
? "\u043E\u0434\u0438\u043D\
  \ \u0434\u0432\u0430"
: 3
"\uD800": 4
"#;
    let expected =
        [("größe.😀\u{a0}\"", "1-2"), ("it's", "3"), ("один два", "4-6"), ("\\uD800", "7")];
    check("a.yaml", yaml, &expected);
    let toml = "\n[\"gr\\u00F6\\U000000DFe\"]\n\"\\xE9\\e\" = 1\n'a\\b' = 2\n";
    check("a.toml", toml, &[("größe", "1-3"), ("é\x1b", "1-2"), ("a\\b", "1 3")]);
    let json = format!("\n{{\"\\ud83d\\ude00\": 1,\n\"{}\": 2}}", "\\u044f".repeat(200));
    check("a.json", &json, &[("😀", "1"), (&"я".repeat(200), "2")]);
}

#[test]
fn outline_completions_and_nearest() {
    let keys = keys("a.yaml", "info: 1\nparts:\n  schemas:\n    User: 1\n  tags: 2\n").unwrap();
    let outline = Vec::from_iter(keys.outline().iter().map(|key| (key.line, key.level)));
    assert_eq!(outline, [(1, 1), (2, 1), (3, 2), (5, 2)]);
    assert_eq!(keys.completions(""), ["info", "parts"]);
    assert_eq!(keys.completions("parts."), ["parts.schemas", "parts.tags"]);
    assert_eq!(keys.completions("Us"), ["User"]);
    for miss in ["Usr", "info.User", "schemas.x"] {
        assert_eq!(keys.nearest(miss), ["parts.schemas.User"], "{miss}");
    }
}

#[test]
fn deep_nesting_gets_an_answer_or_a_refusal() {
    let json = "{\"a\":".repeat(20_000) + "1" + &"}".repeat(20_000);
    assert_eq!(show(&keys("a.json", &json).unwrap().find("a.a")), "1");
    let stairs = String::from_iter((0..300).map(|depth| " ".repeat(depth) + "a:\n"));
    for yaml in [stairs.replace('\n', "\r"), stairs, format!("\u{feff}{}", "- ".repeat(300))] {
        assert_eq!(keys("a.yaml", &yaml).err(), Some(ParseError::TooComplex));
    }
}
