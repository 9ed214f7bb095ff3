//! Which files may define a name, told from the looks of their lines. Parsing a whole project would
//! take seconds, and this only says which files to parse.

use std::collections::{HashMap, HashSet};

use super::Texts;
use super::by_lines::Reader;
use crate::base::file_name::{folder, stem};
use crate::base::parallel;
use crate::code::definitions::Kind;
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    hash: u64,
    pub file: usize,
    pub is_type: bool,
    pub is_field: bool,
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
        let hash = hash(name.as_bytes());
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
    let text =
        if role == Role::Vendored { Vec::new() } else { texts.skim(file).unwrap_or_default() };
    let is_minified =
        role.given_text(path, &text).is_bulk() && !text[..text.len().min(1000)].contains(&b'\n');
    let (reader, is_test) = (Reader::of(path, ""), role == Role::Test);
    let entry = |name: &[u8], kind| Entry {
        hash: hash(name),
        file,
        is_type: kind == Kind::Type,
        is_field: kind == Kind::Field,
        is_test,
    };
    let declared = reader.declared(if is_minified { &[] } else { &text }).into_iter();
    let mut entries = Vec::from_iter(declared.map(|it| entry(&text[it.name], it.kind)));
    if reader.language.is_some_and(|it| it.syntax().is_component) {
        entries.push(entry(stem(path).as_bytes(), Kind::Function));
    }
    entries.sort_unstable_by_key(|entry| (entry.hash, !entry.is_type, entry.is_field));
    entries.dedup_by_key(|entry| entry.hash);
    (text.len(), entries)
}

/// FNV-1a. Every word of a file is hashed, and two that collide only make a name lead somewhere in vain.
pub fn hash(name: &[u8]) -> u64 {
    name.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Orders `scope` by nearness to the files that are `near`: those, the others of their folders, and
/// then the files under more of the same folders.
pub fn sort_by_nearness(scope: &mut [usize], near: &[usize], files: &[File]) {
    let mut is_own_folder = HashMap::new();
    for &file in near {
        let own = folder(files[file].path);
        is_own_folder.insert(own, true);
        for above in ancestors(own) {
            is_own_folder.entry(above).or_insert(false);
        }
    }
    let near = HashSet::<&usize>::from_iter(near);
    scope.sort_by_cached_key(|file| {
        let own = folder(files[*file].path);
        let steps_up = ancestors(own).position(|above| is_own_folder.contains_key(above));
        (
            !near.contains(file),
            is_own_folder.get(own) != Some(&true),
            steps_up.unwrap_or(usize::MAX),
        )
    });
}

/// `a/b` and `a`, for the folder `a/b`.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(folder(path))).take_while(|path| !path.is_empty())
}
