//! What is remembered of the files that parts were taken from, since a prompt may name thousands
//! of parts of one.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{Cursor, Read, Seek};
use std::sync::Arc;

use crate::access::jail::{Jail, JailedPath, Opened};
use crate::model::problem::Problem;
use crate::prompt::part::PartIndex;

/// A file that is asked for this often is kept in memory, which halves the time of 90,000 parts.
const OFTEN: u32 = 64;
const BYTES_KEPT: u64 = 32 << 20;

pub trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

#[derive(Default)]
pub struct KnownFiles {
    files: HashMap<Arc<OsStr>, KnownFile>,
    bytes_kept: u64,
}

#[derive(Default)]
struct KnownFile {
    index: PartIndex,
    times_opened: u32,
    bytes: Option<Vec<u8>>,
}

pub struct OpenedAgain<'a> {
    pub reader: Box<dyn ReadSeek + 'a>,
    pub size: u64,
    pub index: &'a mut PartIndex,
}

impl KnownFiles {
    pub fn has(&self, place: &JailedPath) -> bool {
        self.files.contains_key(place.path().as_os_str())
    }

    pub fn open(&mut self, jail: &Jail, place: &JailedPath) -> Result<OpenedAgain<'_>, Problem> {
        let KnownFile { index, times_opened, bytes } = self.files.entry(place.key()).or_default();
        *times_opened += 1;
        let bytes = match bytes {
            Some(kept) => kept,
            unkept => {
                let Opened { file, size } = jail.open(place)?;
                if *times_opened < OFTEN || self.bytes_kept + size > BYTES_KEPT {
                    return Ok(OpenedAgain { reader: Box::new(file), size, index });
                }
                self.bytes_kept += size;
                let mut read = Vec::new();
                file.take(size).read_to_end(&mut read)?;
                unkept.insert(read)
            }
        };
        Ok(OpenedAgain { size: bytes.len() as u64, reader: Box::new(Cursor::new(&*bytes)), index })
    }
}
