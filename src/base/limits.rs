//! The limits that more than one layer needs, or that a prompt meets first. A limit that only one
//! module enforces, such as the size of a document, stands in that module.

pub const PROMPT_BYTES: usize = 64 << 20;
pub const REFERENCES: usize = 100_000;
pub const GLOBS: usize = 1_000;
/// A longer target is prose: no file system takes such a path.
pub const TARGET_BYTES: usize = 4096;
pub const GLOB_CHARS: usize = 200;
pub const GLOB_STARS: usize = 6;
pub const URLS: usize = 32;
pub const REDIRECTS: usize = 5;
/// The size of a response's body, after decompression.
pub const PAGE_BYTES: u64 = 5 << 20;
pub const IMAGES: usize = 20;
pub const IMAGE_BYTES: u64 = 5 << 20;
/// Finding a section means parsing the whole file, at several times its size in memory.
pub const MARKDOWN_BYTES: u64 = 16 << 20;
/// The size of a file whose definitions are looked for, or whose text counts in a rank.
pub const PARSED_BYTES: u64 = 4 << 20;
