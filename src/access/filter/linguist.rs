//! What `.gitattributes` files say of a file: what it is, by the attributes of GitHub's Linguist,
//! and whether git converts it.

use std::array;
use std::path::Path;

use super::patterns::Patterns;
use super::repository::Repository;
use super::rules::Stack;
use super::{Filter, syntax};
use crate::access::jail::{self, JailedPath};
use crate::rank::Mark;

/// Of several that a file has, the first counts.
const MARKS: [(&str, Mark); 3] = [
    ("linguist-generated", Mark::Generated),
    ("linguist-vendored", Mark::Vendored),
    ("linguist-documentation", Mark::Documentation),
];

/// Under these, a blob differs from its file in more than line ends.
const CONVERSIONS: [&str; 3] = ["filter", "ident", "working-tree-encoding"];

/// For each attribute, the patterns that set it. One that unsets it is a negation.
#[derive(Clone, Default)]
pub(super) struct AttributeRules {
    marks: [Stack; MARKS.len()],
    conversions: [Stack; CONVERSIONS.len()],
}

impl Filter<'_> {
    pub fn mark(&self, file: &JailedPath) -> Option<Mark> {
        let rules = self.attribute_rules(file.path())?;
        let index = rules.marks.iter().position(|stack| stack.matches(file.path(), false))?;
        Some(MARKS[index].1)
    }

    /// Whether the checkout's rules or the user's private ones say so.
    pub fn is_converted_by_git(&self, file: &JailedPath) -> bool {
        let top = file.path().parent().and_then(jail::repository_top);
        let private =
            top.map(|top| self.known_private_attributes.get(top, top, |_, top| private_rules(top)));
        let all = self.attribute_rules(file.path()).into_iter().chain(private);
        all.flat_map(|rules| rules.conversions).any(|stack| stack.matches(file.path(), false))
    }

    /// Only files inside the jail count. Each is read once, when a `path` below it is asked about.
    fn attribute_rules(&self, path: &Path) -> Option<AttributeRules> {
        let (top, directory) = (self.jail.holder(path)?, path.parent()?);
        Some(self.known_attributes.get(top, directory, |above, level| {
            let above = above.unwrap_or_default();
            match self.jail.read_rule_file(level, ".gitattributes") {
                Ok(Some(bytes)) => with_file(&above, level, &syntax::decoded(&bytes)),
                // Nothing leaks without them.
                Ok(None) | Err(_) => above,
            }
        }))
    }
}

/// The rules of `.git/info/attributes` and the user's own file, for the repository at `top`.
fn private_rules(top: &Path) -> AttributeRules {
    let mut rules = AttributeRules::default();
    let Ok(settings) = Repository::at(top).and_then(|it| it.settings()) else { return rules };
    for path in settings.attribute_files {
        if let Ok(Some(bytes)) = jail::read_git_file(&path) {
            rules = with_file(&rules, top, &syntax::decoded(&bytes));
        }
    }
    rules
}

fn with_file(above: &AttributeRules, directory: &Path, bytes: &[u8]) -> AttributeRules {
    let with = |stack: &Stack, name| stack.with(directory, patterns_for(name, bytes), false);
    AttributeRules {
        marks: array::from_fn(|index| with(&above.marks[index], MARKS[index].0)),
        conversions: array::from_fn(|index| with(&above.conversions[index], CONVERSIONS[index])),
    }
}

fn patterns_for(attribute: &str, bytes: &[u8]) -> Patterns {
    let mut patterns = Patterns::default();
    for line in syntax::lines(bytes) {
        let Some((pattern, settings)) = str::from_utf8(line).ok().and_then(split) else { continue };
        match settings.split_whitespace().rev().find_map(|setting| state(attribute, setting)) {
            Some(true) => patterns.add(pattern.as_bytes()),
            Some(false) => patterns.add(format!("!{pattern}").as_bytes()),
            None => {}
        }
    }
    patterns
}

/// A line's pattern and its settings. Comments, macros and negations have none.
fn split(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    if line.starts_with(['#', '!']) || line.starts_with("[attr]") {
        return None;
    }
    match line.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => line.split_once([' ', '\t']),
    }
}

/// Whether `setting` turns `attribute` on or off, if it is about that one.
fn state(attribute: &str, setting: &str) -> Option<bool> {
    let (name, value) = setting.split_once('=').unwrap_or((setting, "true"));
    match name.strip_suffix(attribute)? {
        "" => Some(value != "false"),
        "-" | "!" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::access::filter::FilterOptions;
    use crate::access::fixture::Fixture;

    #[test]
    fn the_last_line_of_the_deepest_file_decides() {
        let top = "*.pb.go text linguist-generated=true\r\n# *.c linguist-generated\n\
            lib/** linguist-vendored\nlib/ours.c linguist-vendored=false\nsrc/ linguist-vendored\n\
            \"user guide/*\"\tlinguist-documentation -diff\n";
        let expected = [
            ("src/a.pb.go", Some(Mark::Generated)),
            ("src/a.c", None),
            ("lib/x/a.c", Some(Mark::Vendored)),
            ("lib/ours.c", None),
            ("lib/fork/a.c", None),
            ("user guide/a.c", Some(Mark::Documentation)),
        ];
        let mut files = Vec::from(expected.map(|(name, _)| (name, &b"x"[..])));
        files.push((".gitattributes", top.as_bytes()));
        files.push(("lib/fork/.gitattributes", b"* -linguist-vendored"));
        let fixture = Fixture::new(&files);
        let options = FilterOptions { excludes: Vec::new(), obeys_git: false, is_untrusted: false };
        let filter = Filter::new(&fixture.jail, &options).unwrap();
        for (name, mark) in expected {
            assert_eq!(filter.mark(&fixture.path(name)), mark, "{name}");
        }
    }
}
