//! Why a file of a known format gives no text.

use std::fmt;

use super::{MAX_BYTES, MAX_UNPACKED_BYTES};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConvertError {
    Encrypted,
    NoText,
    /// What is wrong, in our own words, since a library's may quote the file.
    Damaged(&'static str),
    TooLarge,
}

impl ConvertError {
    pub(super) const READER_PANICKED: Self = Self::Damaged("its reader gave up");
}

impl fmt::Display for ConvertError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Encrypted => f.write_str("needs a password. Save a copy without one"),
            Self::NoText => f.write_str(
                "holds no text that can be read. If it is a scan, run OCR on it first \
                 (ocrmypdf does)",
            ),
            Self::Damaged(fault) => {
                write!(f, "is damaged ({fault}). Fetch it again, or open it and save a new copy")
            }
            Self::TooLarge => write!(
                f,
                "is too large to convert (over {} MiB, or {} MiB unpacked). Save the part that \
                 you need as a file of its own",
                MAX_BYTES >> 20,
                MAX_UNPACKED_BYTES >> 20
            ),
        }
    }
}
