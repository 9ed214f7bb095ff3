//! Rule files (`.gitignore` and its kin) and git's own files are all that is read from outside the
//! jail: they count above the root too. Their text decides what is left out, and is never shown.

use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::{EntryKind, Jail, JailedPath, Lookup, OpenError, Opened};
use crate::base::platform;

const MAX_BYTES: u64 = 4 << 20;

impl Jail {
    /// The bytes of the file `name` in `directory`, or `None` if there is no such file. It may be a
    /// stranger's, so a link must not lead out of the jail.
    pub fn read_rule_file(
        &self,
        directory: &Path,
        name: &str,
    ) -> Result<Option<Vec<u8>>, OpenError> {
        let path = directory.join(name);
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let opened = match self.locate(directory, Path::new(name)) {
            Lookup::Found(found) if found.kind == EntryKind::File => self.open(&found.place)?,
            Lookup::Found(_) => return Err(OpenError::NotRegular),
            Lookup::Outside => open_anywhere(&path)?,
            Lookup::Unusable(unusable) => return Err(unusable.error),
            Lookup::Missing => return Ok(None),
            Lookup::Escapes => return Err(OpenError::OutsideRoot),
        };
        read(opened).map(Some)
    }

    /// The place of the rule file at `path`, if that is inside the jail.
    pub fn rule_file_place(&self, path: &Path) -> Option<JailedPath> {
        match self.locate(self.root.path(), path) {
            Lookup::Found(found) => Some(found.place),
            _ => None,
        }
    }
}

/// The same for a file that git keeps or that its configuration names. No checkout can bring one,
/// so it is the user's, and may be a link to anywhere.
pub fn read_git_file(path: &Path) -> Result<Option<Vec<u8>>, OpenError> {
    if !path.is_file() {
        return Ok(None);
    }
    read(open_anywhere(path)?).map(Some)
}

fn open_anywhere(path: &Path) -> Result<Opened, OpenError> {
    if !path.is_file() {
        return Err(OpenError::NotRegular);
    }
    let (options, authority) = (platform::read_options(), cap_std::ambient_authority());
    let file = cap_std::fs::File::open_ambient_with(path.canonicalize()?, &options, authority)?;
    Opened::regular(file.into_std())
}

fn read(opened: Opened) -> Result<Vec<u8>, OpenError> {
    let mut bytes = Vec::new();
    if opened.file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        let cause = format!("it is over the limit of {} MiB", MAX_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause).into());
    }
    Ok(bytes)
}
