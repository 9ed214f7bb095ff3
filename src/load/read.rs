//! A window is the stretch of an open file that a source stands for.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use crate::jail::Opened;

pub struct Window {
    file: File,
    /// Where the file's cursor stands, to spare a system call.
    position: u64,
    pub size: u64,
}

impl Window {
    pub fn of(Opened { file, size }: Opened) -> Self {
        Self { file, position: 0, size }
    }

    /// Up to `most` bytes from the start. The size is corrected if the file proves it wrong.
    pub fn first(&mut self, most: u64) -> io::Result<Vec<u8>> {
        if self.position != 0 {
            self.file.seek(SeekFrom::Start(0))?;
        }
        // Asking for a byte more than expected finds the end in the same call.
        let expected = self.size.min(most);
        let mut bytes = zeroed(expected + 1)?;
        let read = self.file.read(&mut bytes)?;
        bytes.truncate(read);
        if read as u64 != self.size && read as u64 <= most {
            (&self.file).take(most.saturating_add(1) - read as u64).read_to_end(&mut bytes)?;
        }
        self.position = bytes.len() as u64;
        self.size = if self.position > most { self.size.max(self.position) } else { self.position };
        bytes.truncate(most.min(self.position) as usize);
        Ok(bytes)
    }
}

fn zeroed(length: u64) -> io::Result<Vec<u8>> {
    let length = usize::try_from(length).map_err(|_| io::ErrorKind::OutOfMemory)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length)?;
    bytes.resize(length, 0);
    Ok(bytes)
}
