//! The jail's check of every `@` in a prompt, references or not. A pasted log may hold millions of
//! addresses, so most must pass without a word to the file system.

use std::collections::HashSet;
use std::path::Path;

use super::search::Search;
use crate::access::jail::{EntryKind, Jail, Lookup};
use crate::base::limits;
use crate::prompt::scan;

/// Fewer lookups than this cost less than listing the bases might.
const FEW_TARGETS: usize = 256;

pub fn first_to_leave<'p>(prompt: &'p str, search: Search<'_>) -> Option<&'p str> {
    let (mut passed, mut doors) = (HashSet::new(), None);
    for (count, target) in scan::every_target(prompt).enumerate() {
        if count == FEW_TARGETS {
            doors = Doors::of(search.0);
        }
        if doors.as_ref().is_some_and(|doors| doors.are_missed_by(target)) {
            continue;
        }
        // This is only a cache.
        if passed.len() == limits::REFERENCES {
            passed.clear();
        }
        if passed.insert(target) && search.leaves(target) {
            return Some(target);
        }
    }
    None
}

/// The directories and links in the bases. Short of `..` or a root, a path can leave the jail only
/// through one of them.
struct Doors(HashSet<String>);

impl Doors {
    fn of(jail: &Jail) -> Option<Self> {
        let mut names = HashSet::new();
        for base in jail.bases() {
            let Lookup::Found(base) = jail.locate(&base.path, Path::new(".")) else { return None };
            for (entry, kind) in jail.list(&base.place).ok()? {
                if kind != EntryKind::File {
                    names.insert(key(&entry.path().file_name()?.to_string_lossy()));
                }
            }
        }
        Some(Self(names))
    }

    /// Whether `target` surely stays inside. Whatever a file system or a glob may read in more
    /// than one way is not sure.
    fn are_missed_by(&self, target: &str) -> bool {
        let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\\~{".contains(&byte);
        let has_root = target.starts_with('/') || target.get(1..2) == Some(":");
        !has_root
            && target.bytes().all(is_plain)
            && !target.starts_with('.')
            && !target.contains("..")
            && !self.0.contains(&key(target))
    }
}

/// The first segment, less any part, and less what some file systems ignore: letter case and
/// trailing dots.
fn key(path: &str) -> String {
    let end = path.find(['/', ':', '#']).unwrap_or(path.len());
    path[..end].trim_end_matches('.').to_uppercase()
}
