//! Locating a path: following it segment by segment to see whether it stays in the jail.
//!
//! `canonicalize` will not do. It fails on a path that does not exist, and the answer for a path
//! outside must not tell a stranger whether it does.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::{EntryKind, Jail, JailedPath, OpenError};
use crate::base::paths::{append, normalised};
use crate::base::platform;

/// Linux gives up after as many.
const MAX_LINKS: u8 = 40;

#[derive(Debug)]
pub enum Lookup {
    Found(Found),
    /// Inside the jail, but nothing is there.
    Missing,
    Unusable(Box<Unusable>),
    Outside,
    /// A symlink inside the jail leads out of it.
    Escapes,
}

#[derive(Clone, Debug)]
pub struct Found {
    pub place: JailedPath,
    pub kind: EntryKind,
    /// The path as it was named, if a symlink or a short name makes that differ from the place.
    pub alias: Option<PathBuf>,
}

/// Inside the jail, but a dangling link, or behind a directory that cannot be searched.
#[derive(Debug)]
pub struct Unusable {
    pub error: OpenError,
    /// The path as it was named, as far as it was followed, and at each dangling link on the way.
    pub paths: Vec<PathBuf>,
}

/// How far a lookup has come.
struct Trail {
    path: PathBuf,
    kind: EntryKind,
    /// How many of the path's last segments could not be followed, and why the first could not.
    lost: usize,
    obstacle: Option<OpenError>,
    links: u8,
    dangling: Vec<PathBuf>,
    /// Whether a segment is stored under another name, letter case aside.
    is_renamed: bool,
}

impl Trail {
    /// Spells all but the `last` segments as the file system stores them, and says whether it
    /// could. Otherwise `@PROD.TFVARS` or `@PROD~1.TFV` would slip past a rule for `*.tfvars`.
    fn respell(&mut self, last: usize) -> bool {
        if !platform::HAS_LOOSE_NAMES {
            return true;
        }
        let Some(existing) = self.path.ancestors().nth(last) else { return false };
        let Ok(mut stored) = existing.canonicalize() else { return false };
        self.is_renamed |= !stored.as_os_str().eq_ignore_ascii_case(existing);
        for name in self.path.iter().skip(existing.iter().count()) {
            append(&mut stored, name);
        }
        self.path = stored;
        true
    }
}

struct LeadsOut;

impl Jail {
    /// Looks up `target` from `base`, which is absolute and free of symlinks.
    pub fn locate(&self, base: &Path, target: &Path) -> Lookup {
        let Some(target) = &self.for_lookup(target) else { return Lookup::Outside };
        let mut trail = Trail {
            path: base.to_owned(),
            kind: EntryKind::Directory,
            lost: 0,
            obstacle: None,
            links: 0,
            dangling: Vec::new(),
            is_renamed: false,
        };
        if self.follow(&mut trail, target).is_err() {
            return Lookup::Escapes;
        }
        let is_respelled = trail.respell(trail.lost);
        if self.holder(&trail.path).is_none() {
            return Lookup::Outside;
        }
        if trail.lost > 0 {
            let Some(error) = trail.obstacle else { return Lookup::Missing };
            let mut paths = trail.dangling;
            paths.extend([normalised(&base.join(target)), trail.path]);
            return Lookup::Unusable(Unusable { error, paths }.into());
        }
        if !is_respelled {
            return Lookup::Missing;
        }
        let alias = (trail.links > 0 || trail.is_renamed).then(|| normalised(&base.join(target)));
        Lookup::Found(Found { place: JailedPath::new(&trail.path), kind: trail.kind, alias })
    }

    fn for_lookup<'p>(&self, target: &'p Path) -> Option<Cow<'p, Path>> {
        platform::for_lookup(target, self.bases.iter().map(|base| base.path.as_path()))
    }

    fn follow(&self, trail: &mut Trail, target: &Path) -> Result<(), LeadsOut> {
        for component in target.components() {
            match component {
                Component::CurDir => {}
                Component::Prefix(_) | Component::RootDir => trail.path.push(component),
                Component::ParentDir => {
                    trail.path.pop();
                    trail.kind = EntryKind::Directory;
                    trail.lost = trail.lost.saturating_sub(1);
                }
                Component::Normal(name) => {
                    append(&mut trail.path, name);
                    match trail.lost {
                        0 if platform::is_file_name(name) => self.enter(trail)?,
                        0 => (trail.lost, trail.obstacle) = (1, None),
                        _ => trail.lost += 1,
                    }
                }
            }
        }
        Ok(())
    }

    /// Examines the segment that was just added to the trail.
    fn enter(&self, trail: &mut Trail) -> Result<(), LeadsOut> {
        match trail.path.symlink_metadata().map(|metadata| EntryKind::of(metadata.file_type())) {
            Ok(EntryKind::Symlink) => return self.cross_link(trail),
            Ok(kind) => trail.kind = kind,
            Err(error) => (trail.lost, trail.obstacle) = (1, obstacle(error)),
        }
        Ok(())
    }

    fn cross_link(&self, trail: &mut Trail) -> Result<(), LeadsOut> {
        trail.respell(1);
        // A link above the jail, such as macOS's /tmp, is only the way to it.
        let is_inside = self.holder(&trail.path).is_some();
        let link = trail.path.clone();
        match trail.path.read_link() {
            Ok(target) if trail.links < MAX_LINKS => {
                trail.links += 1;
                trail.path.pop();
                self.follow(trail, &self.for_lookup(&target).ok_or(LeadsOut)?)?;
                trail.respell(trail.lost);
            }
            _ => trail.lost = 1,
        }
        if is_inside && self.holder(&trail.path).is_none() {
            return Err(LeadsOut);
        }
        if is_inside && trail.lost > 0 {
            trail.obstacle.get_or_insert(OpenError::NotRegular);
            trail.dangling.push(link);
        }
        Ok(())
    }
}

fn obstacle(error: io::Error) -> Option<OpenError> {
    use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    match error.kind() {
        NotFound | NotADirectory | InvalidFilename | InvalidInput => None,
        _ => Some(error.into()),
    }
}
