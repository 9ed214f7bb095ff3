//! Configuration that another text quotes: in the hits of a search, as the dump of an environment
//! in a log, or as one setting at the end of a line.

use std::ops::Range;

use memchr::memmem;

use super::names::{self, Role};
use super::settings::Key;
use super::syntax::{self, Syntax};
use super::{Credential, config, find_in_lines, lines, values};
use crate::base::words::is_name_byte;
use crate::tool_output::{log_prefix, search_hits};

/// Nearly every environment has a `PATH`, which is absolute.
const ENVIRONMENT_SIGN: &str = "PATH=/";
/// Fewer assignments in a row may be a command's.
const MIN_ENVIRONMENT_LINES: usize = 4;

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

/// The credentials in settings that end lines, as in `… DB_PASSWORD=x` and `… password: x`.
pub fn last_settings(text: &str) -> Vec<Credential> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(stem) = names::next_stem(&text[at..]).map(|offset| at + offset) {
        let start = text[at..stem].rfind('\n').map_or(at, |newline| at + newline + 1);
        at = text[stem..].find('\n').map_or(text.len(), |newline| stem + newline);
        if let Some((value, role)) = last_setting(text[start..at].trim_end()) {
            found.push(Credential {
                range: start + value.start..start + value.end,
                kind: role.kind(),
            });
        }
    }
    found
}

/// Code ends lines so too, but with a name, a call or a comma, or with spaces around its `=`.
fn last_setting(line: &str) -> Option<(Range<usize>, Role)> {
    let lead = line.trim_end_matches(|c: char| !c.is_whitespace());
    let colon = lead.trim_end().strip_suffix(':').map(|key| (key.len(), lead.len()));
    let equals = line[lead.len()..].match_indices('=').map(|(at, _)| lead.len() + at);
    let mut settings = colon.into_iter().chain(equals.map(|at| (at, at + 1)));
    let (role, start) = settings.find_map(|(separator, start)| {
        let key = Key::before(line, separator).filter(|_| separator != lead.len())?;
        Some((Role::of(key.name)?, start))
    })?;
    let opened = line[start..].trim_start_matches(['"', '\'']);
    let (start, value) = (line.len() - opened.len(), opened.trim_end_matches(['"', '\'']));
    let is_literal = value.contains(|c: char| c.is_ascii_digit())
        && value.contains(char::is_alphabetic)
        && !value.contains(['(', ')', '[', ']', '{', '}', '<', '>'])
        && !value.starts_with('=')
        && !value.ends_with([',', ';']);
    // A query or a connection string goes on to its next setting.
    let next = value.find([',', ';', '&']).filter(|&end| value[end..].contains('='));
    let value = &value[..next.unwrap_or(value.len())];
    (is_literal && values::is_credential(value, role)).then_some((start..start + value.len(), role))
}
