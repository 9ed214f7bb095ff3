//! The search for one spelling of a target, from each of the jail's bases in turn.

use std::path::Path;

use super::{Meaning, Wildcard};
use crate::access::jail::{EntryKind, Found, Jail, Lookup};
use crate::prompt::glob::Glob;
use crate::prompt::part::{self, Part, SweptPart};

/// Something found inside the jail.
#[derive(Clone, Debug)]
pub struct Hit {
    pub found: Found,
    /// The index of the base that it was found from; `None` for an absolute path.
    pub base: Option<usize>,
}

/// The target leaves the jail.
pub struct Rejected;

#[derive(Clone, Copy)]
pub struct Search<'a>(pub &'a Jail);

impl Search<'_> {
    /// A file whose name looks like a part wins over the part.
    pub fn file_or_part(self, text: &str) -> Result<Option<Meaning>, Rejected> {
        if let Some(meaning) = self.path(text)? {
            return Ok(Some(meaning));
        }
        for (file, part) in part::splits(text) {
            match self.path(file)? {
                Some(Meaning::Path(hit)) if hit.found.kind == EntryKind::Directory => {
                    // Without its slash, `@docs#12` is more likely a ticket than a directory.
                    if let Some((directory, part)) = part::split_sweep(text)
                        && directory == file
                        && matches!(file.rsplit('/').next(), Some("" | "." | ".."))
                    {
                        return Ok(Some(Meaning::PartOfEach(hit, part)));
                    }
                }
                Some(Meaning::Path(hit)) => return Ok(Some(Meaning::Part(hit, part))),
                Some(unusable) => return Ok(Some(unusable)),
                None => {}
            }
        }
        Ok(None)
    }

    /// `@a.rs:10..20` is neither a path nor a part, but it is no mention either.
    pub fn mistyped_part(self, text: &str) -> Option<Meaning> {
        match self.path(part::before_any_part(text)?) {
            Ok(Some(Meaning::Path(hit))) if hit.found.kind == EntryKind::File => {
                Some(Meaning::Part(hit, Part::Malformed))
            }
            _ => None,
        }
    }

    /// What `text` means as a literal path, if anything is there.
    fn path(self, text: &str) -> Result<Option<Meaning>, Rejected> {
        let mut is_ever_inside = false;
        for (base, lookup) in self.lookups(text)? {
            match lookup {
                Lookup::Found(found)
                    if found.kind == EntryKind::Directory || !text.ends_with('/') =>
                {
                    return Ok(Some(Meaning::Path(Hit { found, base })));
                }
                Lookup::Unusable(unusable) => return Ok(Some(Meaning::Unopenable(unusable))),
                Lookup::Found(_) | Lookup::Missing => is_ever_inside = true,
                Lookup::Outside => {}
                Lookup::Escapes => return Err(Rejected),
            }
        }
        if is_ever_inside { Ok(None) } else { Err(Rejected) }
    }

    pub fn wildcard(self, glob: Glob, part: Option<SweptPart>) -> Result<Wildcard, Rejected> {
        self.path(glob.prefix())?;
        let starts = self.lookups(glob.prefix())?.filter_map(|(base, lookup)| match lookup {
            Lookup::Found(found) if found.kind == EntryKind::Directory => Some(Hit { found, base }),
            _ => None,
        });
        Ok(Wildcard { starts: starts.collect(), glob, part })
    }

    /// Whether `text` leaves the jail, as a path or as a glob.
    pub fn leaves(self, text: &str) -> bool {
        let glob = Glob::parse(text).and_then(Result::ok);
        self.file_or_part(text).is_err()
            || glob.is_some_and(|glob| self.path(glob.prefix()).is_err())
    }

    /// Tells a mistyped path from a mention such as `@alice` or `@types/node`.
    pub fn looks_like_path(self, text: &str) -> bool {
        let has_extension = |text| {
            has_extension(text) || part::splits(text).iter().any(|(file, _)| has_extension(file))
        };
        let has_first_segment = |(first, _)| !matches!(self.path(first), Ok(None));
        text.ends_with('/')
            || has_extension(text)
            || text.split_once('/').is_some_and(has_first_segment)
    }

    fn lookups(
        self,
        text: &str,
    ) -> Result<impl Iterator<Item = (Option<usize>, Lookup)>, Rejected> {
        // A shell, or the tool after this one, would read it as a home directory.
        if text.starts_with('~') {
            return Err(Rejected);
        }
        let target = Path::new(text);
        let count = if target.has_root() { 1 } else { self.0.bases().len() };
        let mut bases = Vec::from_iter(self.0.bases().iter().enumerate().take(count));
        if count > 1 && text.contains("/..") {
            bases.sort_by_cached_key(|(_, base)| self.cancels_missing_directory(&base.path, text));
        }
        Ok(bases.into_iter().map(move |(index, base)| {
            ((!target.has_root()).then_some(index), self.0.locate(&base.path, target))
        }))
    }

    /// `docs/../README.md` means the file beside `docs/`, wherever that is.
    fn cancels_missing_directory(self, base: &Path, text: &str) -> bool {
        const MAX_CHECKED: usize = 8;
        let mut before = text.match_indices("/..").take(MAX_CHECKED).map(|(at, _)| &text[..at]);
        before.any(|directory| matches!(self.0.locate(base, Path::new(directory)), Lookup::Missing))
    }
}

/// A dot, a letter, then letters or digits: `a.rs` has one, `v1.2` does not.
pub fn has_extension(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.chars().all(|c| c.is_ascii_alphanumeric())
    })
}
