//! The hunks of a diff, each judged as a part of its file: what makes a value a credential, such as
//! `kind: Secret` or a private key's marker, may be far from the lines that changed.

use std::ops::Range;

use memchr::memmem;

use super::syntax::Syntax;
use super::{Credential, Files, find_in_lines, find_in_whole, keys, lines, merged, values, words};
use crate::code::file_type::FileType;
use crate::tool_output::diff::{self, FileDiff, Sign};
use crate::tool_output::stripped::Stripped;

/// A long history changes one file many times. Past so many bytes of files, hunks are judged alone.
const MAX_FILE_BYTES: usize = 64 << 20;
/// A private key's lines are longer.
const MIN_KEY_LINE_BYTES: usize = 60;

/// Where a text has hunks, in order.
#[derive(Default)]
pub struct Hunks {
    all: Vec<Range<usize>>,
    of_code: Vec<Range<usize>>,
}

impl Hunks {
    pub fn hold(&self, credential: &Credential) -> bool {
        is_within(&self.all, credential)
    }

    /// Whether a `setting` of `text` is in a hunk of code, and its value may be a name there.
    pub fn may_be_code(&self, text: &str, setting: &Credential) -> bool {
        is_within(&self.of_code, setting) && !values::is_generated(&text[setting.range.clone()])
    }
}

fn is_within(ranges: &[Range<usize>], Credential { range, .. }: &Credential) -> bool {
    let next = ranges.partition_point(|it| it.end <= range.start);
    ranges.get(next).is_some_and(|it| it.start <= range.start)
}

/// Adds the credentials that their files show the hunks in `text` to hold.
pub fn find(text: &str, files: Files<'_>, found: &mut Vec<Credential>) -> Hunks {
    let mut hunks = Hunks::default();
    // Most texts have none, and need not be split into lines.
    if memmem::find(text.as_bytes(), b"@@ -").is_none() {
        return hunks;
    }
    let bare = Stripped::new(text, diff::prefixes(text));
    let (text, first, mut bytes_read) = (&*bare.text, found.len(), 0);
    for section in diff::read(text) {
        let own = Vec::from_iter(section.own_bytes().into_iter().map(|bytes| bare.restore(bytes)));
        if section.all_paths.iter().any(|path| FileType::of(path).is_code()) {
            hunks.of_code.extend(own.iter().cloned());
        }
        if !section.hunks.is_empty() {
            hunks.all.extend(own);
        }
        let Some(body) = section.body.as_ref().map(|body| body.bytes.clone()) else { continue };
        let syntax = section.all_paths.iter().find_map(|path| Syntax::of_path(path));
        if let Some(syntax) = syntax {
            // This also reads the lines that no count covers.
            let lines = lines(text, body).map(|line| without_sign(text, line));
            find_in_lines(text, &Vec::from_iter(lines), syntax, found);
        } else if words::runs::<MIN_KEY_LINE_BYTES>(text, body, words::is_base64).next().is_none() {
            continue;
        }
        let mut paths = section.new_paths.iter().filter(|_| bytes_read < MAX_FILE_BYTES);
        let file = paths.find_map(|path| files(path)).unwrap_or_default();
        bytes_read += file.len();
        for other_side in [Sign::Added, Sign::Removed] {
            Side::new(text, &section, &file, other_side).find(syntax, found);
        }
    }
    for credential in &mut found[first..] {
        credential.range = bare.restore(credential.range.clone());
    }
    hunks
}

/// A line of a hunk as its file has it. An `@@` line stays whole.
fn without_sign(text: &str, line: Range<usize>) -> Range<usize> {
    line.start + usize::from(text[line.clone()].starts_with([' ', '+', '-']))..line.end
}

/// A file as it was before a diff, or as it is after it.
#[derive(Default)]
struct Side {
    text: String,
    /// Each line that the diff shows: its offset here, and its bytes in the diff.
    shown: Vec<(usize, Range<usize>)>,
}

impl Side {
    /// `file` with the hunks of a `section` of `diff` in their places, less the `other` side's lines.
    fn new(diff: &str, section: &FileDiff<'_>, file: &str, other: Sign) -> Self {
        let (mut side, mut rest) = (Self::default(), (0..).zip(file.lines()).peekable());
        for hunk in &section.hunks {
            let replaced = hunk.replaces();
            while let Some((number, line)) = rest.next_if(|(number, _)| *number < replaced.end) {
                if number < replaced.start {
                    side.text.extend([line, "\n"]);
                }
            }
            for (_, line) in hunk.signed_lines().into_iter().filter(|(sign, _)| *sign != other) {
                side.shown.push((side.text.len(), line.clone()));
                side.text.extend([&diff[line], "\n"]);
            }
        }
        side.text.extend(rest.flat_map(|(_, line)| [line, "\n"]));
        side
    }

    /// Adds its credentials that the diff shows, as places in the diff.
    fn find(&self, syntax: Option<Syntax>, found: &mut Vec<Credential>) {
        let mut own = Vec::new();
        keys::find(&self.text, &mut own);
        if let Some(syntax) = syntax {
            find_in_whole(&self.text, syntax, &mut own);
        }
        for Credential { range, kind } in merged(own) {
            let earlier = &self.shown[..self.shown.partition_point(|line| line.0 <= range.start)];
            if let Some((offset, line)) = earlier.last().filter(|it| range.end <= it.0 + it.1.len())
            {
                let range = range.start - offset + line.start..range.end - offset + line.start;
                found.push(Credential { range, kind });
            }
        }
    }
}
