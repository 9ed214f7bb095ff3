//! A window is the stretch of an open file that a source stands for: all of it, or a part.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use encoding_rs::Encoding;

use crate::access::jail::Opened;
use crate::base::decode::{self, Binary, Decoded};
use crate::model::problem::Problem;
use crate::prompt::part::Extent;

/// How much of a file is enough to tell that it is binary.
pub const SNIFF_BYTES: u64 = 8192;

pub struct Window {
    file: File,
    file_size: u64,
    start: u64,
    pub size: u64,
    /// A whole file ends where reading ends, which may not be where its size said.
    is_whole: bool,
    pub encoding: &'static Encoding,
    /// Where the file's cursor stands, to spare a system call.
    cursor: u64,
}

impl Window {
    /// On the whole file.
    pub fn new(Opened { file, size }: Opened, encoding: &'static Encoding) -> Self {
        Self { file, file_size: size, start: 0, size, is_whole: true, encoding, cursor: 0 }
    }

    pub fn move_to(&mut self, Extent { bytes, encoding, .. }: &Extent) {
        (self.start, self.size) = (bytes.start, bytes.end - bytes.start);
        (self.is_whole, self.encoding) = (false, encoding);
    }

    /// Up to `most` bytes from its start. The size is corrected if reading proves it wrong.
    pub fn first(&mut self, most: u64) -> io::Result<Vec<u8>> {
        if !self.is_whole {
            return self.read(self.start, self.size.min(most));
        }
        // Asking for a byte more than expected finds the end in the same call.
        let mut bytes = zeroed(self.size.min(most) + 1)?;
        self.seek(0)?;
        let read = self.file.read(&mut bytes)?;
        bytes.truncate(read);
        if read as u64 != self.size && read as u64 <= most {
            (&self.file).take(most.saturating_add(1) - read as u64).read_to_end(&mut bytes)?;
        }
        self.cursor = bytes.len() as u64;
        self.size = if self.cursor > most { self.size.max(self.cursor) } else { self.cursor };
        bytes.truncate(most.min(self.cursor) as usize);
        Ok(bytes)
    }

    /// Its first few kilobytes, unless they show it to be binary.
    pub fn sniff(&mut self) -> Result<Vec<u8>, Problem> {
        let head = self.first(SNIFF_BYTES)?;
        self.text(head.clone())?;
        Ok(head)
    }

    /// What `bytes` from its start say, unless they are binary. A signature or a byte-order mark
    /// counts only at the start of the file.
    pub fn text(&self, bytes: Vec<u8>) -> Result<Decoded, Problem> {
        let text = if self.start == 0 {
            decode::text(bytes, self.encoding)
        } else {
            Some(self.decode(&bytes)).filter(|it| !it.text.contains('\0')).ok_or(Binary::Other)
        };
        text.map_err(|kind| Problem::Binary { size: self.size, kind })
    }

    /// What `bytes` from its start say.
    pub fn decode(&self, bytes: &[u8]) -> Decoded {
        match self.start {
            0 => decode::decode(bytes, self.encoding),
            _ => decode::decode_inner(bytes, self.encoding),
        }
    }

    /// The text of up to `most` bytes before its start.
    pub fn lead(&mut self, most: u64) -> io::Result<String> {
        if self.start == 0 {
            return Ok(String::new());
        }
        let length = self.start.min(most);
        Ok(decode::decode_inner(&self.read(self.start - length, length)?, self.encoding).text)
    }

    /// The text of up to `most` bytes after its first `shown`.
    pub fn trail(&mut self, shown: u64, most: u64) -> io::Result<String> {
        let end = if self.is_whole { self.size } else { self.file_size };
        let length = end.saturating_sub(self.start + shown).min(most);
        if length == 0 {
            return Ok(String::new());
        }
        let encoding = self.marked_encoding()?;
        Ok(decode::decode_inner(&self.read(self.start + shown, length)?, encoding).text)
    }

    /// The encoding for bytes that are read without the byte-order mark before them.
    fn marked_encoding(&mut self) -> io::Result<&'static Encoding> {
        if self.start > 0 {
            return Ok(self.encoding);
        }
        Ok(Encoding::for_bom(&self.first(3)?).map_or(self.encoding, |(marked, _)| marked))
    }

    /// How many whole lines lie within `most` bytes of its start, and of its end.
    pub fn lines_at_ends(&mut self, most: u64) -> io::Result<(u64, u64)> {
        // Even offsets keep UTF-16 in step.
        let (head, tail_length) = (self.first(most & !1)?, self.size.min(most) & !1);
        let encoding = self.marked_encoding()?;
        let tail = self.read(self.start + self.size - tail_length, tail_length)?;
        let [head, tail] = [head, tail].map(|bytes| decode::decode_inner(&bytes, encoding).text);
        Ok((decode::newlines(&head), decode::newlines(tail.strip_suffix('\n').unwrap_or(&tail))))
    }

    /// Whether its text holds a short `mark`, which is ASCII. It is read in blocks.
    pub fn holds(&mut self, mark: &str) -> io::Result<bool> {
        const BLOCK_BYTES: u64 = 1 << 20;
        let encoding = self.marked_encoding()?;
        for offset in (0..self.size).step_by(BLOCK_BYTES as usize) {
            // The blocks overlap, by the mark's length in UTF-16.
            let length = (self.size - offset).min(BLOCK_BYTES + 2 * mark.len() as u64);
            if decode::decode_inner(&self.read(self.start + offset, length)?, encoding)
                .text
                .contains(mark)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn read(&mut self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = zeroed(length)?;
        self.seek(offset)?;
        self.file.read_exact(&mut bytes)?;
        self.cursor = offset + length;
        Ok(bytes)
    }

    fn seek(&mut self, offset: u64) -> io::Result<()> {
        if self.cursor != offset {
            self.cursor = self.file.seek(SeekFrom::Start(offset))?;
        }
        Ok(())
    }
}

/// Fails rather than aborts when memory is capped below the file cap.
fn zeroed(length: u64) -> io::Result<Vec<u8>> {
    let length = usize::try_from(length).map_err(|_| io::ErrorKind::OutOfMemory)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length)?;
    bytes.resize(length, 0);
    Ok(bytes)
}
