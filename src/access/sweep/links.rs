//! A symlink stands for its target. What a glob loses by that is reported.

use std::path::Path;

use super::{Obstacle, Sweep};
use crate::access::filter::{Judged, Listed, RuleError, SkipReason};
use crate::access::jail::{EntryKind, Found, JailedPath, Lookup, OpenError};
use crate::prompt::glob::Pairs;

/// How many entries behind links a sweep looks at, to see whether its glob loses any. Past that,
/// it reports each link to a directory unseen.
pub const MAX_BEHIND_LINKS: usize = 200_000;

pub enum Followed {
    /// The glob has no use for the link or its target.
    Unwanted,
    /// The sweep goes no further than the link, which it reports as of this kind.
    Stopped(EntryKind, Obstacle),
    Target(Found, Option<SkipReason>),
}

impl Sweep<'_> {
    pub(super) fn follow(&self, link: &JailedPath) -> Result<Followed, RuleError> {
        let link = link.path();
        let (Some(parent), Some(name)) = (link.parent(), link.file_name()) else {
            return Ok(Followed::Unwanted);
        };
        let error = match self.jail.locate(parent, Path::new(name)) {
            Lookup::Found(target) if self.wants(target.place.path(), target.kind) => {
                let skip = self.filter.judge_from(self.start, &target)?;
                return Ok(Followed::Target(target, skip));
            }
            Lookup::Found(target) if self.wants(link, target.kind) => {
                let is_directory = target.kind == EntryKind::Directory;
                let kind = if is_directory { target.kind } else { EntryKind::Symlink };
                return Ok(Followed::Stopped(kind, Obstacle::LinkElsewhere));
            }
            Lookup::Found(_) => return Ok(Followed::Unwanted),
            Lookup::Missing => OpenError::NotRegular,
            Lookup::Unusable(unusable) => unusable.error,
            Lookup::Outside | Lookup::Escapes => OpenError::OutsideRoot,
        };
        if self.wants(link, EntryKind::Symlink) {
            Ok(Followed::Stopped(EntryKind::Symlink, Obstacle::Open(error)))
        } else {
            Ok(Followed::Unwanted)
        }
    }

    /// Whether something in the directory `target` matches the glob only by way of `link`, as
    /// `shared/a.md` matches `**/docs/*.md` by way of a link named `docs`.
    pub(super) fn loses_behind(
        &self,
        link: &JailedPath,
        target: &Listed,
        spare: &mut usize,
    ) -> Result<bool, RuleError> {
        if self.glob.is_none() || !self.wants(link.path(), EntryKind::Directory) {
            return Ok(false);
        }
        let mut unseen = vec![(target.clone(), link.path().to_owned())];
        while let Some((listed, way)) = unseen.pop() {
            let Ok(directory) = &*listed else { continue };
            let Some(left) = spare.checked_sub(directory.entries.len()) else { return Ok(true) };
            *spare = left;
            let pairs = Pairs::of_path(&way);
            let entries = directory.entries.iter().zip(&directory.file_pairs);
            for (judged, _) in entries.filter(|&(_, &file)| self.may_want(pairs, file)) {
                let Judged { place, kind, skip, .. } = judged;
                let way = way.join(place.path().file_name().unwrap_or_default());
                if skip.is_some() || !self.wants(&way, *kind) {
                    continue;
                }
                if let Some(subdirectory) = directory.subdirectory(judged) {
                    unseen.push((self.filter.list_below(directory, subdirectory)?, way));
                } else if !self.wants(place.path(), *kind) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
