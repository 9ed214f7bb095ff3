//! The roots are the directories that a run may read, and that relative targets start from.

use std::io;
use std::path::{Path, PathBuf};

use super::RootError;
use crate::base::platform;

/// What the flags say about the roots.
#[derive(Debug)]
pub struct Roots {
    pub root: Option<PathBuf>,
    pub added: Vec<PathBuf>,
    /// A relay's rule: no looking upward for `.git`, and targets start from the root.
    pub is_single: bool,
}

/// A directory that a relative target is tried from.
#[derive(Debug)]
pub struct Base {
    pub path: PathBuf,
    pub is_current: bool,
    /// Whether it is the root or an added directory, rather than only where the user stands.
    pub(super) is_allowed: bool,
}

impl Roots {
    /// The project root, and the bases in the order that they are tried.
    pub(super) fn settle(&self) -> Result<(PathBuf, Vec<Base>), RootError> {
        let current = current_directory().map_err(|cause| RootError {
            role: "the current directory",
            path: ".".into(),
            cause,
        })?;
        let root = match &self.root {
            Some(root) => real_directory(root, "--root")?,
            None if self.is_single => current.clone(),
            None => repository_top(&current).unwrap_or(&current).to_owned(),
        };
        let mut bases = Vec::new();
        if !self.is_single && current != root {
            bases.push(Base { path: current.clone(), is_current: true, is_allowed: false });
        }
        let added = self.added.iter().map(|path| real_directory(path, "--add-dir"));
        for path in [Ok(root.clone())].into_iter().chain(added) {
            let path = path?;
            bases.push(Base { is_current: path == current, path, is_allowed: true });
        }
        Ok((root, bases))
    }
}

/// The nearest directory at or above `directory` that holds `.git`. A repository of dot files
/// in the home directory, or one at `/`, would make everything the project, so neither counts.
pub fn repository_top(directory: &Path) -> Option<&Path> {
    let top = directory.ancestors().find(|top| top.join(".git").symlink_metadata().is_ok())?;
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    (top.parent().is_some() && home.is_none_or(|home| home != top)).then_some(top)
}

fn current_directory() -> io::Result<PathBuf> {
    let current = std::env::current_dir()?;
    if platform::HAS_LOOSE_NAMES { current.canonicalize() } else { Ok(current) }
}

fn real_directory(path: &Path, role: &'static str) -> Result<PathBuf, RootError> {
    let real = path.canonicalize().and_then(|real| match real.is_dir() {
        true => Ok(real),
        false => Err(io::ErrorKind::NotADirectory.into()),
    });
    real.map_err(|cause| RootError { role, path: path.to_owned(), cause })
}
