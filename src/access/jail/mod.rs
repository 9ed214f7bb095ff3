//! The jail is the project root plus each added directory, and the only code that opens a path.
//!
//! It hands out a [`JailedPath`], which nothing else can construct, and opens only those: a read that
//! skipped the check does not compile.

mod error;
mod locate;
mod roots;
mod rule_files;

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

pub use error::{OpenError, RootError};
pub use locate::{Found, Lookup, Unusable};
pub use roots::{Base, Roots, repository_top};
pub use rule_files::read_git_file;

use crate::base::label::Label;
use crate::base::paths;
use crate::base::platform;

/// A path inside the jail: absolute, and free of symlinks when it was checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JailedPath(Arc<OsStr>);

impl JailedPath {
    fn new(path: &Path) -> Self {
        Self(path.as_os_str().into())
    }

    pub fn path(&self) -> &Path {
        Path::new(&*self.0)
    }

    /// Its path as text with slashes, which is how the rules that go by a file's name read it.
    pub fn slashed(&self) -> Cow<'_, str> {
        let path = self.0.to_string_lossy();
        if cfg!(windows) { path.replace('\\', "/").into() } else { path }
    }

    /// Its path as the key of a map: shared rather than copied, and hashed as plain bytes.
    pub fn key(&self) -> Arc<OsStr> {
        self.0.clone()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Directory,
    Symlink,
    /// A FIFO, socket or device, or what has a name that Windows would take for something else.
    Special,
}

impl EntryKind {
    fn of(file_type: std::fs::FileType) -> Self {
        match file_type {
            _ if file_type.is_file() => Self::File,
            _ if file_type.is_dir() => Self::Directory,
            _ if file_type.is_symlink() => Self::Symlink,
            _ => Self::Special,
        }
    }
}

/// An open regular file.
pub struct Opened {
    pub file: File,
    pub size: u64,
}

impl Opened {
    /// Asks the handle, since the path may have become a FIFO since it was checked.
    fn regular(file: File) -> Result<Self, OpenError> {
        let metadata = file.metadata()?;
        if metadata.is_file() {
            Ok(Self { file, size: metadata.len() })
        } else {
            Err(OpenError::NotRegular)
        }
    }
}

/// One allowed directory. Paths are opened beneath its handle, so the system itself refuses
/// one that was swapped for a symlink after the check.
struct AllowedDirectory {
    path: PathBuf,
    handle: cap_std::fs::Dir,
}

pub struct Jail {
    root: JailedPath,
    allowed: Vec<AllowedDirectory>,
    bases: Vec<Base>,
    is_project: bool,
}

impl Jail {
    pub fn new(roots: &Roots) -> Result<Self, RootError> {
        let (root, bases) = roots.settle()?;
        let mut allowed = Vec::new();
        for base in bases.iter().filter(|base| base.is_allowed) {
            let path = base.path.clone();
            match cap_std::fs::Dir::open_ambient_dir(&path, cap_std::ambient_authority()) {
                Ok(handle) => allowed.push(AllowedDirectory { path, handle }),
                Err(cause) => return Err(RootError { role: "a root", path, cause }),
            }
        }
        let is_project = roots.root.is_some() || repository_top(&root).is_some();
        Ok(Self { root: JailedPath::new(&root), allowed, bases, is_project })
    }

    /// Whether the root is a repository's or was given, rather than only where the user stands.
    pub fn is_project(&self) -> bool {
        self.is_project
    }

    pub fn root(&self) -> &JailedPath {
        &self.root
    }

    /// Where a relative target is tried from, in order.
    pub fn bases(&self) -> &[Base] {
        &self.bases
    }

    /// The allowed directory that holds `path`; the project root, if several do.
    pub fn holder(&self, path: &Path) -> Option<&Path> {
        let mut directories = self.allowed.iter().map(|allowed| allowed.path.as_path());
        directories.find(|&directory| paths::below(directory, path).is_some() || directory == path)
    }

    /// The path to `place` from the first base, which no other file can shadow.
    pub fn way_to(&self, place: &JailedPath) -> String {
        let first = self.bases.first().map_or(self.root.path(), |base| &base.path);
        String::from_utf8_lossy(&paths::relative(first, place.path())).into_owned()
    }

    pub fn open(&self, place: &JailedPath) -> Result<Opened, OpenError> {
        Opened::regular(self.handle(place)?)
    }

    /// One read from the start of a file, enough to rule it out. What goes in comes through
    /// [`Self::open`], which also asks what the handle is.
    pub fn peek<'b>(
        &self,
        place: &JailedPath,
        buffer: &'b mut [u8],
    ) -> Result<&'b [u8], OpenError> {
        let length = self.handle(place)?.read(buffer)?;
        Ok(&buffer[..length])
    }

    fn handle(&self, place: &JailedPath) -> Result<File, OpenError> {
        for AllowedDirectory { path, handle } in &self.allowed {
            if let Some(beneath) = paths::strip_directory(place.path(), path) {
                return Ok(handle.open_with(beneath, &platform::read_options())?.into_std());
            }
        }
        Err(OpenError::OutsideRoot)
    }

    /// A directory's entries, in byte order of their names.
    pub fn list(&self, directory: &JailedPath) -> io::Result<Vec<(JailedPath, EntryKind)>> {
        let (mut entries, mut path) = (Vec::new(), PathBuf::new());
        for entry in directory.path().read_dir()? {
            let entry = entry?;
            let name = entry.file_name();
            let kind = match platform::is_file_name(&name) {
                true => EntryKind::of(entry.file_type()?),
                false => EntryKind::Special,
            };
            directory.path().clone_into(&mut path);
            paths::append(&mut path, &name);
            entries.push((JailedPath::new(&path), kind));
        }
        entries.sort_unstable_by(|(a, _), (b, _)| a.0.cmp(&b.0));
        Ok(entries)
    }

    /// The files and directories at most `depth` below `start`, depth first. It follows no symlink,
    /// and passes over a directory unless that `is_allowed`.
    pub fn walk(
        &self,
        start: &JailedPath,
        depth: usize,
        is_allowed: impl Fn(&Found) -> bool,
    ) -> impl Iterator<Item = Found> {
        let found = |entry: &walkdir::DirEntry| Found {
            place: JailedPath::new(entry.path()),
            kind: EntryKind::of(entry.file_type()),
            alias: None,
        };
        let walk = WalkDir::new(start.path()).follow_root_links(false).sort_by_file_name();
        let entries = walk.min_depth(1).max_depth(depth).into_iter().filter_entry(move |entry| {
            let kind = entry.file_type();
            platform::is_file_name(entry.file_name())
                && (kind.is_file() || kind.is_dir() && is_allowed(&found(entry)))
        });
        entries.flatten().map(move |entry| found(&entry))
    }

    /// The bases in words, for a target that none of them holds.
    pub fn searched(&self) -> String {
        let name = |base: &Base| match base.is_current && !base.is_allowed {
            true => "the current directory".to_owned(),
            false => Label::of_path(&base.path).to_string(),
        };
        self.bases.iter().map(name).collect::<Vec<_>>().join(" or ")
    }
}
