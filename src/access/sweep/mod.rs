//! A sweep finds the files under a directory, depth first and in name order, and says what it
//! passed over. It opens no file but the rule files.
//!
//! The filter remembers each directory, so a second sweep of one does not read it again.

mod links;
mod walk;

use std::path::Path;
use std::sync::Arc;

use self::walk::Walk;
use crate::access::filter::{Filter, RuleError, SkipReason, UnreadableRules};
use crate::access::jail::{EntryKind, Jail, JailedPath, OpenError};
use crate::base::label::Label;
use crate::base::paths;
use crate::base::platform;
use crate::prompt::glob::{Glob, Pairs};

/// Something that a sweep met.
#[derive(Debug)]
pub struct Entry {
    pub place: JailedPath,
    pub kind: EntryKind,
    /// Its path from the sweep's base.
    pub label: Label,
    /// Why it was passed over, if it was.
    pub obstacle: Option<Obstacle>,
}

/// Why a sweep passes over an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Filtered(SkipReason),
    Open(OpenError),
    /// A link that the glob would take by its own path, but not by its target's.
    LinkElsewhere,
    /// The entry is the file of those rules. If that lies outside the jail, it is the directory
    /// that they govern.
    Rules(Arc<UnreadableRules>),
}

pub struct Sweep<'a> {
    pub jail: &'a Jail,
    pub filter: &'a Filter<'a>,
    pub start: &'a JailedPath,
    /// Where labels start from.
    pub base: &'a Path,
    pub glob: Option<&'a Glob>,
}

impl Sweep<'_> {
    /// The starting directory comes first, and nothing comes twice. With a glob, the other
    /// directories that it enters are no entries.
    pub fn run(&self) -> Result<Vec<Entry>, RuleError> {
        Walk::new(self).run()
    }

    fn entry(&self, place: JailedPath, kind: EntryKind, skip: Option<Obstacle>) -> Entry {
        let label = Label::of_relative(self.base, place.key());
        let obstacle =
            skip.or((kind == EntryKind::Special).then_some(Obstacle::Open(OpenError::NotRegular)));
        Entry { place, kind, label, obstacle }
    }

    /// Rules out most files at once, and no entry of another kind.
    fn may_want(&self, directory: Pairs, file: Pairs) -> bool {
        file == Pairs::NONE || self.glob.is_none_or(|glob| glob.may_match(directory, file))
    }

    /// [`Self::wants`] for an entry of a directory that was entered.
    fn wants_inside(&self, place: &JailedPath, kind: EntryKind) -> bool {
        (kind == EntryKind::Directory && self.glob.is_some_and(Glob::enters_all))
            || self.wants(place.path(), kind)
    }

    fn wants(&self, path: &Path, kind: EntryKind) -> bool {
        let Some(glob) = self.glob else { return true };
        let Some(below) = paths::below(self.start.path(), path) else { return false };
        let below = platform::slashed_bytes(below);
        let below = String::from_utf8_lossy(&below);
        match kind {
            EntryKind::File | EntryKind::Special => glob.matches(&below),
            EntryKind::Directory => glob.may_enter(&below),
            EntryKind::Symlink => glob.matches(&below) || glob.may_enter(&below),
        }
    }
}

impl Entry {
    /// Whether it has this kind and nothing keeps it out.
    pub fn is_open(&self, kind: EntryKind) -> bool {
        self.kind == kind && self.obstacle.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::access::filter::FilterOptions;
    use crate::access::fixture::Fixture;

    #[test]
    fn goes_depth_first_and_says_what_it_passed_over() {
        let names = ["b.rs", "a/z.rs", "a/old.rs", "a/notes.md", "a/.env", "dist/c.rs"];
        let Fixture { jail, .. } = &Fixture::new(&names.map(|name| (name, &b"x"[..])));
        let options =
            FilterOptions { excludes: vec!["old.*".into()], obeys_git: false, is_untrusted: false };
        let (filter, start) = (&Filter::new(jail, &options).unwrap(), jail.root());
        let glob = Glob::parse("**/*.rs").unwrap().ok();
        let sweep = Sweep { jail, filter, start, base: start.path(), glob: glob.as_ref() };
        let met = sweep.run().unwrap();
        let met = met[1..].iter().map(|entry| format!("{} {:?}", entry.label, entry.obstacle));
        let expected = [
            "a/old.rs Some(Filtered(Excluded))",
            "a/z.rs None",
            "b.rs None",
            "dist Some(Filtered(Ignored))",
        ];
        assert_eq!(Vec::from_iter(met), expected);
    }
}
