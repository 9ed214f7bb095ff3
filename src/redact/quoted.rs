//! Configuration that another text quotes: in the hunks of a diff, in the hits of a search, or as
//! the dump of an environment in a log.

use std::ops::Range;

use memchr::memmem;

use super::syntax::{self, Syntax};
use super::{Credential, config, find_in_lines, lines};
use crate::base::words::is_name_byte;
use crate::tool_output::{diff, log_prefix, search_hits};

/// Nearly every environment has a `PATH`, which is absolute.
const ENVIRONMENT_SIGN: &str = "PATH=/";
/// Fewer assignments in a row may be a command's.
const MIN_ENVIRONMENT_LINES: usize = 4;

/// Adds the credentials in the hunks of configuration files, wherever `text` has a diff.
pub fn find_in_hunks(text: &str, found: &mut Vec<Credential>) {
    // Most texts have none, and need not be split into lines.
    if memmem::find(text.as_bytes(), b"@@ -").is_none() {
        return;
    }
    for file in diff::read(text) {
        let syntax = file.all_paths.iter().find_map(|path| Syntax::of_path(path));
        if let (Some(syntax), Some(body)) = (syntax, file.body) {
            let lines = lines(text, body.bytes).map(|line| without_sign(text, line));
            find_in_lines(text, &Vec::from_iter(lines), syntax, found);
        }
    }
}

/// A line of a hunk as its file has it. An `@@` line stays whole.
fn without_sign(text: &str, line: Range<usize>) -> Range<usize> {
    line.start + usize::from(text[line.clone()].starts_with([' ', '+', '-']))..line.end
}

/// Adds the credentials in a search's hits in configuration files.
pub fn find_in_hits(text: &str, found: &mut Vec<Credential>) {
    if !syntax::may_be_named_in(text) {
        return;
    }
    let hits = search_hits::find(text, |path, _| Syntax::of_path(path.trim_end_matches('"')));
    for run in hits.chunk_by(|_, next| next.continues) {
        let lines = Vec::from_iter(run.iter().map(|hit| hit.text.clone()));
        find_in_lines(text, &lines, run[0].about, found);
    }
}

/// Adds the credentials in each run of `NAME=value` lines that holds a `PATH`.
pub fn find_in_environments(text: &str, found: &mut Vec<Credential>) {
    let mut done = 0;
    for sign in memmem::find_iter(text.as_bytes(), ENVIRONMENT_SIGN) {
        if sign < done {
            continue;
        }
        let line_start = text[done..sign].rfind('\n').map_or(done, |end| done + end + 1);
        let above = text[done..line_start].split_inclusive('\n').rev();
        let below = text[line_start..].split_inclusive('\n');
        let start = line_start - assignments_length(above);
        let end = line_start + assignments_length(below.clone());
        if end > line_start && lines(text, start..end).count() >= MIN_ENVIRONMENT_LINES {
            config::find(text, lines(text, start..end), Syntax::Literal, found);
        }
        done = end.max(line_start + below.map(str::len).next().unwrap_or(0));
    }
}

/// The bytes of the `NAME=value` lines that `lines` start with.
fn assignments_length<'t>(lines: impl Iterator<Item = &'t str>) -> usize {
    let is_assignment = |line: &&str| {
        let line = log_prefix::strip(line);
        let name = line.bytes().take_while(|&byte| is_name_byte(byte)).count();
        name > 0 && line[name..].starts_with('=')
    };
    lines.take_while(is_assignment).map(str::len).sum()
}
