//! Which files may define a name, told from the looks of their lines. Parsing a whole project would
//! take seconds, and this only says which files to parse.

use super::Texts;
use crate::base::file_name::stem;
use crate::base::parallel;
use crate::code::definitions::Kind;
use crate::code::definitions::line_reader::Reader;
use crate::code::role::{File, Role};

/// Of a larger project, only this much is indexed, the nearest to the code at hand first.
const MAX_INDEXED_BYTES: usize = 40 << 20;
const BATCH_FILES: usize = 256;

pub struct Index {
    /// By their hashes, and then in the order of the scope.
    entries: Vec<Entry>,
    /// How many of the first files of the scope are indexed.
    pub file_count: usize,
}

#[derive(Clone, Copy)]
pub struct Entry {
    hash: u64,
    pub file: usize,
    pub kind: Kind,
    pub is_test: bool,
}

impl Index {
    pub fn new(files: &[File], scope: &[usize], texts: &dyn Texts) -> Self {
        let (mut index, mut bytes) = (Self { entries: Vec::new(), file_count: 0 }, 0);
        for batch in scope.chunks(BATCH_FILES) {
            for (size, entries) in parallel::map(batch, |&file| entries_of(files, file, texts)) {
                bytes += size;
                index.entries.extend(entries);
            }
            index.file_count += batch.len();
            if bytes > MAX_INDEXED_BYTES {
                break;
            }
        }
        index.entries.sort_by_key(|entry| entry.hash);
        index
    }

    /// One entry for each file that seems to define `name`, the nearest to the code at hand first.
    pub fn defining(&self, name: &str) -> &[Entry] {
        let hash = hash(name);
        let later = &self.entries[self.entries.partition_point(|entry| entry.hash < hash)..];
        &later[..later.partition_point(|entry| entry.hash == hash)]
    }

    pub fn defines(&self, file: usize, name: &str) -> bool {
        self.defining(name).iter().any(|entry| entry.file == file)
    }
}

/// The size of a file and the names that it declares, unless a tool or a vendor wrote it.
fn entries_of(files: &[File], file: usize, texts: &dyn Texts) -> (usize, Vec<Entry>) {
    let (path, role) = (files[file].path, Role::of_path(&files[file]));
    let text = if role == Role::Vendored { None } else { texts.skim(file) }.unwrap_or_default();
    let is_minified =
        role.given_text(path, &text).is_bulk() && !text[..text.len().min(1000)].contains(&b'\n');
    let (reader, is_test) = (Reader::of(path, ""), role == Role::Test);
    let entry = |name: &str, kind| Entry { hash: hash(name), file, kind, is_test };
    let declared = reader.declared(&String::from_utf8_lossy(if is_minified { &[] } else { &text }));
    let mut entries = Vec::from_iter(declared.iter().map(|it| entry(&it.name, it.kind)));
    entries.extend(reader.syntax.is_component.then(|| entry(stem(path), Kind::Function)));
    entries.sort_by_key(|it| (it.hash, it.kind != Kind::Type, it.kind == Kind::Field));
    entries.dedup_by_key(|it| it.hash);
    (text.len(), entries)
}

/// FNV-1a. Two names that collide only make one lead somewhere in vain.
pub fn hash(name: &str) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    name.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}
