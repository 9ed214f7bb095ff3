mod components;
mod hostile;
mod keys;
mod lookup;
mod members;
mod recovery;
mod scripts;
mod systems;
mod typed;

use super::*;

fn parse(path: &str, text: &str) -> Definitions {
    Definitions::parse(Language::of(path, text).unwrap(), text).unwrap()
}

fn name(spelling: &str) -> Name {
    Name::parse(spelling).unwrap()
}

/// Runs as `1 3-5`.
fn show(runs: &Runs) -> String {
    let each =
        runs.iter().map(|it| if it.count() == 1 { it.first.to_string() } else { it.to_string() });
    each.collect::<Vec<_>>().join(" ")
}

/// Asserts the lines of each name and of the outline, with either line end, and that no hint
/// would have lost a definition. The text's first line is the one after its opening quote.
#[track_caller]
fn check(path: &str, text: &str, outline: &str, expected: &[(&str, &str)]) {
    let text = text.strip_prefix('\n').unwrap();
    for text in [text.to_owned(), text.trim_end().replace('\n', "\r\n")] {
        let definitions = parse(path, &text);
        let mut wrong = Vec::new();
        for &(spelling, lines) in expected {
            let found = show(&definitions.find(&name(spelling), Case::Exact));
            if found != lines {
                wrong.push(format!("{spelling} is at {found:?}, not {lines:?}"));
            }
        }
        let found = show(&definitions.outline());
        if found != outline {
            wrong.push(format!("the outline is {found:?}, not {outline:?}"));
        }
        let language = Language::of(path, &text).unwrap();
        for name in definitions.iter().filter_map(|definition| Name::parse(&definition.name)) {
            if !name.may_be_defined_in(language, &text, Case::Exact) {
                wrong.push(format!("the hint loses {name}"));
            }
        }
        assert!(wrong.is_empty(), "{path}: {wrong:#?}");
    }
}
