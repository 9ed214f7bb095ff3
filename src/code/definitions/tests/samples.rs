//! The sample of each language, in `tests/languages`: its awkward forms, and what they define.
//!
//! Below a line of `===` come the file names to read it under, and then a line for each part:
//!
//! ```text
//! * 1 3-4             the whole outline
//! Cart.add 1 3-6      a definition, under the opening lines of those around it
//! Cart.size field 1-2 a field, which is no definition
//! local none          neither
//! ```

use std::fs;

use super::{name, parse, show};
use crate::code::definitions::{Case, Definitions, Language, Match, Name};

#[test]
fn each_language_reads_its_sample() {
    let mut unsampled = Vec::from_iter(Language::all().map(Language::extensions));
    let mut wrong = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/languages")).unwrap() {
        let sample = fs::read_to_string(entry.unwrap().path()).unwrap().replace("\r\n", "\n");
        let (code, expected) = sample.split_once("\n===\n").unwrap();
        let (paths, parts) = expected.split_once('\n').unwrap();
        assert!(parts.starts_with("* "), "{paths} has no outline");
        for path in paths.split(' ') {
            unsampled.retain(|&it| it != Language::of(path, code).unwrap().extensions());
            wrong.extend(differences(path, &format!("{code}\n"), parts));
            wrong.extend(differences(path, &code.replace('\n', "\r\n"), parts));
        }
    }
    wrong.sort();
    wrong.dedup();
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(unsampled.is_empty(), "no sample of {unsampled:?}");
}

/// The parts that are not where they should be, and the definitions that a hint would have lost.
fn differences(path: &str, code: &str, parts: &str) -> Vec<String> {
    let (language, definitions) = (Language::of(path, code).unwrap(), parse(path, code));
    let mut wrong = Vec::new();
    for (part, expected) in parts.lines().map(|line| line.split_once(' ').unwrap()) {
        let found = lines_of(part, &definitions);
        if found != expected {
            wrong.push(format!("{path}: {part} is {found}, not {expected}"));
        }
    }
    let all = definitions.iter().chain(&*definitions.fields);
    for name in all.filter_map(|definition| Name::parse(&definition.name)) {
        if !name.may_be_defined_in(language, code, Case::Exact) {
            wrong.push(format!("{path}: the hint loses {name}"));
        }
    }
    wrong
}

fn lines_of(part: &str, definitions: &Definitions) -> String {
    if part == "*" {
        return show(&definitions.outline());
    }
    match definitions.find_or_field(&name(part), Case::Exact) {
        Some((runs, Match::Definition)) => show(&runs),
        Some((runs, Match::Field)) => format!("field {}", show(&runs)),
        None => "none".into(),
    }
}
