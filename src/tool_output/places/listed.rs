//! A listed path has a line to itself, but for quotes or a status before it. It means the whole file.

use super::path::{self, Written};
use super::{At, Place};
use crate::tool_output::diff::unquoted;

/// The statuses that `git status` and `prettier --check` spell out.
const WORDS: [&str; 7] =
    ["modified:", "new file:", "renamed:", "copied:", "both modified:", "both added:", "[warn]"];

pub fn place(line: &str) -> Option<Place> {
    let Some(names) = after_status(line) else {
        return if line.starts_with('"') { quoted(line.trim_end()) } else { path::alone(line) };
    };
    // A rename gives the old name first. A terminal may have made spaces of the tab between them.
    let between = [" -> ", "\t", "  "].into_iter().find_map(|mark| names.trim().rsplit_once(mark));
    let name = between.map_or(names, |(_, new)| new).trim();
    quoted(name).or_else(|| path::alone(name))
}

/// A name as git quotes it, with the escapes of C.
fn quoted(name: &str) -> Option<Place> {
    let inner = name.strip_prefix('"')?.strip_suffix('"')?;
    let mut place = Written::exact(&unquoted(name)).into_place(At::Whole)?;
    // It may as well be a sentence that ends in a path.
    place.is_guess |= inner.contains(' ');
    Some(place)
}

/// What follows a status that leaves the file in place, and so is never a deletion's.
fn after_status(line: &str) -> Option<&str> {
    if let Some(names) = WORDS.iter().find_map(|word| line.trim_start().strip_prefix(word)) {
        return Some(names);
    }
    match line.as_bytes() {
        // `git status -s` has a column for the index and one for the working tree.
        [b'?', b'?', b' ', ..] | [b'U', b'D', b' ', ..] | [b'D', b'U', b' ', ..] => line.get(3..),
        [b' ', b' ', ..] => None,
        [index, tree, b' ', ..] if b" MTARCU".contains(index) && b" MTARCU".contains(tree) => {
            line.get(3..)
        }
        // `--name-status` has one letter, with a score after that of a rename or a copy.
        [b'M' | b'T' | b'A' | b'R' | b'C' | b'U', ..] => {
            let rest = line[1..].trim_start_matches(|c: char| c.is_ascii_digit());
            rest.strip_prefix('\t').or(rest.strip_prefix("  "))
        }
        _ => None,
    }
}
