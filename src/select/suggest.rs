//! "Did you mean": a bounded search for what a missing path was meant to be. It suggests only
//! what a sweep would find, so it points at nothing excluded, ignored or secret.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::resolve::has_extension;
use crate::access::filter::Filter;
use crate::access::jail::{EntryKind, Found, Jail, JailedPath, Lookup};
use crate::base::label::{Label, is_unprintable};
use crate::base::nearest;
use crate::code::file_type::FileType;
use crate::model::problem::Suggestion;
use crate::prompt::part;
use crate::prompt::scan;

/// The ledger shows no more misses than this unless asked.
const MAX_SEARCHES: usize = 20;
const MAX_ENTRIES: usize = 20_000;

pub struct Suggester<'a> {
    jail: &'a Jail,
    filter: &'a Filter<'a>,
    searches: usize,
    /// What lies under each directory that was searched, to each depth, with its name in lower case.
    known: HashMap<(PathBuf, usize), Vec<(String, Found)>>,
}

/// How an existing path differs from the missing one, the likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// This many edits apart, letter case aside.
    Typo(usize),
    /// The same name, this deep.
    Elsewhere(usize),
}

impl<'a> Suggester<'a> {
    pub fn new(jail: &'a Jail, filter: &'a Filter<'a>) -> Self {
        Self { jail, filter, searches: 0, known: HashMap::new() }
    }

    pub fn suggest(&mut self, missing: &str) -> Option<Suggestion> {
        match as_revision(missing) {
            Some(file) => Some(Suggestion::Revision(file)),
            None => self.reference(missing).map(Suggestion::Reference),
        }
    }

    /// A reference to what `missing` probably meant.
    fn reference(&mut self, missing: &str) -> Option<String> {
        self.searches += 1;
        if self.searches > MAX_SEARCHES {
            return None;
        }
        let file = part::splits(missing).last().map_or(missing, |(file, _)| file);
        let (missing, part) = missing.split_at(file.len());
        let missing = Path::new(missing);
        let jail = self.jail;
        // Near the deepest directory that does exist first, then ever wider.
        let starts = missing.ancestors().skip(1).flat_map(|parent| {
            jail.bases().iter().filter_map(move |base| match jail.locate(&base.path, parent) {
                Lookup::Found(found) if found.kind == EntryKind::Directory => Some((found, parent)),
                _ => None,
            })
        });
        let mut starts = starts.take(4 * jail.bases().len());
        let path = starts.find_map(|(start, parent)| {
            self.best_under(&start, missing.strip_prefix(parent).ok()?)
        })?;
        // A directory has no parts.
        let part = if path.ends_with('/') { "" } else { part };
        scan::pasteable(&path, Label::new(part).as_str().replace(' ', "\\ ").as_str())
    }

    fn best_under(&mut self, start: &Found, missing: &Path) -> Option<String> {
        if !matches!(self.filter.judge_named(start), Ok(None)) {
            return None;
        }
        // The shallow rounds keep one large directory from using up the limit.
        let depth = missing.components().count();
        let depths = [depth + 1, depth + 3, usize::MAX];
        let missing = missing.to_str()?.to_lowercase();
        depths.into_iter().find_map(|depth| self.best_within(&start.place, depth, &missing))
    }

    fn best_within(&mut self, start: &JailedPath, depth: usize, missing: &str) -> Option<String> {
        let (jail, filter) = (self.jail, self.filter);
        let is_allowed = |found: &Found| matches!(filter.judge_from(start, found), Ok(None));
        let entries = self.known.entry((start.path().into(), depth)).or_insert_with(|| {
            let entries = jail.walk(start, depth, is_allowed).take(MAX_ENTRIES);
            let name = |found: &Found| Label::of_relative(start.path(), found.place.key());
            entries.map(|found| (name(&found).as_str().to_lowercase(), found)).collect()
        });
        let mut alike = Vec::from_iter(
            entries.iter().filter_map(|(name, found)| Some((likeness(missing, name)?, found))),
        );
        alike.sort_by_key(|(likeness, _)| *likeness);
        let (_, best) = alike.into_iter().find(|(_, found)| is_allowed(found))?;
        let slash = if best.kind == EntryKind::Directory { "/" } else { "" };
        Some(jail.way_to(&best.place) + slash)
    }
}

/// `v1:a.py` for a shell, less any part, if `missing` is written as git names a revision's file.
fn as_revision(missing: &str) -> Option<String> {
    let (revision, rest) = missing.split_once(':')?;
    let path = part::before_any_part(rest).unwrap_or(rest);
    let is_revision = revision.starts_with(char::is_alphanumeric)
        && revision.chars().all(|c| c.is_alphanumeric() || "._-/~^@{}".contains(c))
        // The `.1` of `v2.1` is a manual's extension too.
        && (FileType::of(revision) == FileType::Unknown || !has_extension(revision));
    let is_path = FileType::of(path) != FileType::Unknown
        && !path.starts_with(['/', '\\', ':'])
        && !path.chars().any(is_unprintable);
    let file = format!("{revision}:{path}");
    Some(shlex::try_quote(&file).ok()?.into_owned()).filter(|_| is_revision && is_path)
}

fn likeness(missing: &str, existing: &str) -> Option<Likeness> {
    let name = |path| Path::new(path).file_name().unwrap_or_default();
    // In a short name, two edits make another name rather than a typo.
    let most_edits = if name(missing).len() < 8 { 1 } else { 2 };
    if missing.len().abs_diff(existing.len()) <= 2 * most_edits {
        let edits = nearest::edits(missing, existing);
        if edits <= most_edits {
            return Some(Likeness::Typo(edits));
        }
    }
    (name(missing) == name(existing)).then(|| Likeness::Elsewhere(existing.matches('/').count()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_counts_as_alike() {
        assert_eq!(likeness("docs/gide.md", "docs/guide.md"), Some(Likeness::Typo(1)));
        assert_eq!(likeness("scr/a.rs", "src/a.rs"), Some(Likeness::Typo(1)));
        assert_eq!(likeness("guide.md", "a/docs/guide.md"), Some(Likeness::Elsewhere(2)));
        assert_eq!(likeness("nope.js", "a.js"), None);
    }
}
