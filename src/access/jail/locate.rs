//! Locating a path: following it segment by segment to see whether it stays in the jail.
//!
//! `canonicalize` will not do. It fails on a path that does not exist, and the answer for a path
//! outside must not tell a stranger whether it does.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::{EntryKind, Jail, JailedPath, OpenError};
use crate::base::paths::normalised;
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
    /// The path as it was named, if a symlink makes that differ from the place.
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
}

struct LeadsOut;

impl Jail {
    /// Looks up `target` from `base`, which is absolute and free of symlinks.
    pub fn locate(&self, base: &Path, target: &Path) -> Lookup {
        let mut trail = Trail {
            path: base.to_owned(),
            kind: EntryKind::Directory,
            lost: 0,
            obstacle: None,
            links: 0,
            dangling: Vec::new(),
        };
        if self.follow(&mut trail, target).is_err() {
            return Lookup::Escapes;
        }
        if trail.lost == 0 {
            match platform::as_stored(trail.path) {
                Ok(stored) => trail.path = stored,
                Err(_) => return Lookup::Missing,
            }
        }
        if self.holder(&trail.path).is_none() {
            return Lookup::Outside;
        }
        if trail.lost > 0 {
            let Some(error) = trail.obstacle else { return Lookup::Missing };
            let mut paths = trail.dangling;
            paths.extend([normalised(&base.join(target)), trail.path]);
            return Lookup::Unusable(Unusable { error, paths }.into());
        }
        let alias = (trail.links > 0).then(|| normalised(&base.join(target)));
        Lookup::Found(Found { place: JailedPath::new(&trail.path), kind: trail.kind, alias })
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
                    trail.path.push(name);
                    match trail.lost {
                        0 => self.enter(trail)?,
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
        // A link above the jail, such as macOS's /tmp, is only the way to it.
        let is_inside = self.holder(&trail.path).is_some();
        let link = trail.path.clone();
        match trail.path.read_link() {
            Ok(target) if trail.links < MAX_LINKS => {
                trail.links += 1;
                trail.path.pop();
                self.follow(trail, &target)?;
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
