//! A report is a line whose place has no suffix after a path: a GitHub annotation, which gives
//! the two as properties, or Maven's summary of a failed test, which names a class.

use percent_encoding::percent_decode_str;

use super::path::{self, Written};
use super::{At, MAX_PATH_BYTES, Place, split_number};

/// The properties and the message of `::error file=a.js,line=1::message`.
pub fn split_annotation(line: &str) -> Option<(&str, &str)> {
    line.trim_start().strip_prefix("::")?.split_once("::")
}

/// The place that `file=` and `line=` give, in either order.
pub fn in_properties(text: &str) -> Option<Place> {
    let (line, _) = split_number(after_key(text, "line=")?)?;
    let file = after_key(text, "file=")?;
    let end = [",", "::", " line="].into_iter().filter_map(|end| file.find(end)).min();
    let file = percent_decode_str(&file[..end.unwrap_or(file.len())]).decode_utf8_lossy();
    let written = Written::exact(file.trim_end().trim_matches('"'));
    written.into_place(At::Line(line))
}

fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut signs = memchr::memchr_iter(b'=', text.as_bytes());
    signs.find_map(|at| {
        let before = text[..=at].strip_suffix(key)?;
        (before.is_empty() || before.ends_with([' ', ','])).then(|| &text[at + 1..])
    })
}

/// The places in `[ERROR]   CartTest.total:5->check:11 expected`. A call that names no class is
/// in the test's own, and in `CartTest>Base.total:5` the line is the inherited class's.
pub fn in_maven_summary(line: &str) -> Vec<Place> {
    let Some(summary) = line.strip_prefix("[ERROR]   ") else { return Vec::new() };
    // A test that was tried again has `Run 2: ` first.
    let retried = summary.strip_prefix("Run ").and_then(|rest| rest.split_once(": "));
    let summary = retried.map_or(summary, |(_, rest)| rest);
    let calls = summary.split(' ').next().filter(|calls| calls.len() <= MAX_PATH_BYTES);
    let (mut places, mut test_class) = (Vec::new(), None);
    for call in calls.into_iter().flat_map(|calls| calls.split("->")) {
        let Some((name, line)) = call.split_once(':') else { break };
        let Some((line, "")) = split_number(line) else { break };
        let (class, method) = name.rsplit_once('.').unwrap_or(("", name));
        let class = class.rsplit('>').next().filter(|class| is_class(class));
        test_class = test_class.or(class);
        let Some(class) = class.or(test_class).filter(|_| !path::marks_a_file(method)) else {
            break;
        };
        let outer = class.split('$').next().unwrap_or(class).replace('.', "/");
        let paths = ["java", "kt"].map(|ending| format!("{outer}.{ending}"));
        let (paths, at) = (paths.into(), At::Line(line));
        places.push(Place { paths, nearby: Vec::new(), at, is_guess: false });
    }
    places
}

fn is_class(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "._$".contains(c))
        && name.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase))
}
