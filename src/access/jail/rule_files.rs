//! Rule files (`.gitignore` and its kin) are the one thing that is read from outside the jail:
//! they count above the root too. Their text decides what is left out, and is never shown.

use std::io::Read;
use std::path::Path;

use super::{EntryKind, Jail, Lookup, OpenError, Opened};
use crate::base::platform;

const MOST_BYTES: u64 = 4 << 20;

impl Jail {
    /// The bytes of the file `name` in `directory`, `None` if there is no such file, or why
    /// it cannot be read.
    pub fn read_rule_file(&self, directory: &Path, name: &str) -> Result<Option<Vec<u8>>, String> {
        let path = directory.join(name);
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let opened = match self.locate(directory, Path::new(name)) {
            Lookup::Found(found) if found.kind == EntryKind::File => self.open(&found.place),
            Lookup::Found(_) => Err(OpenError::NotRegular),
            Lookup::Outside => open_outside(&path),
            Lookup::Unusable(error) => Err(error),
            Lookup::Missing => return Ok(None),
            Lookup::Escapes => Err(OpenError::OutsideRoot),
        };
        let mut bytes = Vec::new();
        let read = opened.and_then(|o| Ok(o.file.take(MOST_BYTES + 1).read_to_end(&mut bytes)?));
        match read {
            Ok(length) if length as u64 <= MOST_BYTES => Ok(Some(bytes)),
            Ok(_) => Err(format!("it is over the limit of {} MiB", MOST_BYTES >> 20)),
            Err(OpenError::Unreadable(cause, _)) => Err(cause.to_string()),
            Err(OpenError::OutsideRoot) => Err("it is a symlink that leaves the project".into()),
            Err(_) => Err("it is not a regular file".into()),
        }
    }
}

fn open_outside(path: &Path) -> Result<Opened, OpenError> {
    let (options, authority) = (platform::read_options(), cap_std::ambient_authority());
    let file = cap_std::fs::File::open_ambient_with(path.canonicalize()?, &options, authority)?;
    Opened::regular(file.into_std())
}
