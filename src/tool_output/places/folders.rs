//! A tool that runs in each package of a project writes paths from there, and names the package's
//! folder somewhere near.

use super::{MAX_PATH_BYTES, Place, path};
use crate::tool_output::log_prefix;

/// A folder that is named further above a place than this says nothing of it.
const NEARBY_LINES: usize = 40;

/// The folders that a text names, as it is read line by line.
pub struct Folders<'t> {
    /// The line and the package of each verdict of `go test` that is still to come, the last first.
    go_verdicts: Vec<(usize, &'t str)>,
    /// The latest line that ends in a path, such as make's `Entering directory`, and that path.
    above: Option<(usize, &'t str)>,
}

impl<'t> Folders<'t> {
    pub fn of(text: &'t str) -> Self {
        let lines = if text.contains(".go:") { text } else { "" }.lines().map(log_prefix::strip);
        let verdicts = lines.enumerate().filter_map(|(at, line)| Some((at, go_package(line)?)));
        let mut go_verdicts = Vec::from_iter(verdicts);
        go_verdicts.reverse();
        Self { go_verdicts, above: None }
    }

    /// Notes a line that has no place.
    pub fn pass(&mut self, number: usize, line: &'t str) {
        let last = line.split_whitespace().next_back().unwrap_or("").trim_matches(['\'', '`', '"']);
        if last.contains(['/', '\\']) && last.len() <= MAX_PATH_BYTES {
            self.above = Some((number, last));
        }
    }

    /// `place`, which is in `line`, with the folders that its path may start from.
    pub fn around(&mut self, mut place: Place, number: usize, line: &str) -> Place {
        let Some(path) = place.paths.last().filter(|it| !path::is_rooted(it)).cloned() else {
            return place;
        };
        // A test's messages are indented, have only the file's name, and come before the verdict.
        if line.starts_with([' ', '\t']) && path.ends_with(".go") && !path.contains('/') {
            while self.go_verdicts.pop_if(|(at, _)| *at < number).is_some() {}
            if let Some((_, package)) = self.go_verdicts.last() {
                // An import path starts with the module's, which is no folder.
                let endings = package.match_indices('/').map(|(at, _)| &package[at + 1..]);
                place.paths.splice(..0, endings.map(|folder| format!("{folder}/{path}")));
            }
            return place;
        }
        if let Some(package) = package_prefix(line) {
            // One word alone may as well be prose, and only breaks a tie.
            if package.contains('/') && !package.contains('.') {
                place.paths.insert(0, format!("{package}/{path}"));
            }
            place.nearby.push(package.to_owned());
        }
        if let Some((_, folder)) = self.above.filter(|(at, _)| number - at <= NEARBY_LINES) {
            place.nearby.push(path::normalised(folder));
        }
        place
    }
}

/// The package in `FAIL example.com/shop/orders 0.1s`, or in the same with `ok`.
fn go_package(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("FAIL").or(line.strip_prefix("ok"))?.strip_prefix([' ', '\t'])?;
    rest.split_whitespace().next().filter(|package| package.len() <= MAX_PATH_BYTES)
}

/// pnpm writes `packages/ui build: ` before each line, and Turborepo `ui:build: `.
fn package_prefix(line: &str) -> Option<&str> {
    let (prefix, _) = line[..line.floor_char_boundary(MAX_PATH_BYTES)].split_once(": ")?;
    let (package, task) = prefix.split_once([' ', ':'])?;
    let is_task = task.starts_with(char::is_alphabetic) && !task.contains([' ', '.']);
    if is_task && !package.is_empty() { Some(package) } else { None }
}
