//! Which files may define a name, told from the looks of their lines. Parsing a whole project would
//! take seconds, and this only says which files to parse.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Texts;
use crate::base::file_name::folder;
use crate::base::parallel;
use crate::base::words::is_name_byte;
use crate::code::definitions::Language;
use crate::code::definitions::by_line::defined_by;
use crate::code::role::{File, Role};

/// Of a larger project, only this much is indexed, the nearest to the code at hand first.
const MAX_INDEXED_BYTES: usize = 40 << 20;
const BATCH_FILES: usize = 256;
const PHP_OPENING: &[u8] = b"<?php ";

pub struct Index {
    /// The hash of a name and a file that may define it, sorted.
    entries: Vec<(u64, usize)>,
    /// How many of the first files of the scope are indexed.
    pub file_count: usize,
}

impl Index {
    pub fn new(files: &[File], scope: &[usize], texts: &dyn Texts) -> Self {
        let (mut index, mut bytes) = (Self { entries: Vec::new(), file_count: 0 }, 0);
        for batch in scope.chunks(BATCH_FILES) {
            let found = parallel::map(batch, |&file| hashes_of(&files[file], || texts.skim(file)));
            for (&file, (size, hashes)) in
                batch.iter().zip(found.into_iter().map(Option::unwrap_or_default))
            {
                bytes += size;
                index.entries.extend(hashes.into_iter().map(|hash| (hash, file)));
            }
            index.file_count += batch.len();
            if bytes > MAX_INDEXED_BYTES {
                break;
            }
        }
        index.entries.sort_unstable();
        index.entries.dedup();
        index
    }

    pub fn files_defining(&self, name: &str) -> impl ExactSizeIterator<Item = usize> + use<'_> {
        let hash = hash(name.as_bytes());
        let later = &self.entries[self.entries.partition_point(|entry| entry.0 < hash)..];
        later[..later.partition_point(|entry| entry.0 == hash)].iter().map(|entry| entry.1)
    }
}

/// The size of a file and the hashes of the names that it declares, unless a tool or a vendor wrote it.
fn hashes_of(file: &File, skim: impl FnOnce() -> Option<Vec<u8>>) -> Option<(usize, Vec<u64>)> {
    let language = Language::of(file.path, "")?;
    let role = Some(Role::of_path(file)).filter(|&role| role != Role::Vendored)?;
    let text = skim()?;
    let is_minified = role.given_text(file.path, &text).is_bulk()
        && !text[..text.len().min(1000)].contains(&b'\n');
    let names = declared_names(if is_minified { &[] } else { &text }, language);
    Some((text.len(), names.into_iter().map(|name| hash(&text[name])).collect()))
}

/// FNV-1a. Every word of a file is hashed, and two that collide only make a name lead somewhere in vain.
pub fn hash(name: &[u8]) -> u64 {
    name.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Where `text` seems to declare a name: a function or a type, a variable at the margin, a constant
/// in capitals, or a name in one of Go's bracketed groups.
pub fn declared_names(text: &[u8], language: Language) -> Vec<Range<usize>> {
    let (style, signs) = (language.style(), language.dialect().name_signs);
    let (mut names, mut start, mut is_in_group) = (Vec::new(), 0, false);
    for end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
        if text[start..end].starts_with(PHP_OPENING) {
            start += PHP_OPENING.len();
        }
        let line = text[start..end].trim_ascii_end();
        let code = line.trim_ascii_start();
        if code.first().is_some_and(|&first| is_name_byte(first) || b"#$".contains(&first)) {
            let indent = line.len() - code.len();
            let name = match defined_by(line, style) {
                Some(defined) => Some(defined.name),
                None if is_in_group => Some(
                    indent..indent + code.iter().take_while(|&&byte| is_name_byte(byte)).count(),
                ),
                None => declared_otherwise(line, indent),
            };
            if let Some(name) = name.filter(|name| !name.is_empty()) {
                let name = with_signs(line, name, signs);
                names.push(start + name.start..start + name.end);
            }
        }
        is_in_group =
            matches!(line, b"const (" | b"var (" | b"type (") || is_in_group && line != b")";
        start = end + 1;
    }
    names
}

/// Widens `word` to the whole of a name that holds `signs`, as `save!` and `add-user` do.
fn with_signs(line: &[u8], word: Range<usize>, signs: &[u8]) -> Range<usize> {
    let is_in_name = |byte: &&u8| is_name_byte(**byte) || signs.contains(byte);
    let before = line[..word.start].iter().rev().take_while(is_in_name).count();
    word.start - before..word.end + line[word.end..].iter().take_while(is_in_name).count()
}

/// The name of a variable or a constant that `line` declares, or of a method without a body.
fn declared_otherwise(line: &[u8], indent: usize) -> Option<Range<usize>> {
    let end = line.iter().position(|byte| b"=:;,([.#".contains(byte)).unwrap_or(line.len());
    let before = line[..end].trim_ascii_end();
    let name = before.len() - before.iter().rev().take_while(|&&byte| is_name_byte(byte)).count()
        ..before.len();
    let is_constant = name.len() > 1 && !line[name.clone()].iter().any(u8::is_ascii_lowercase);
    let is_declared = match line.get(end) {
        Some(b'.' | b'#') => false,
        _ if line.starts_with(b"from ") || line.starts_with(b"import ") => false,
        // A shell's function has no keyword.
        Some(b'(') if indent == 0 && line[end..].starts_with(b"()") => true,
        // `int total(Cart cart);` has a type before its name, and a call has none.
        Some(b'(') => {
            line.ends_with(b";") && name.start > indent && !line[indent..].starts_with(b"return")
        }
        _ => indent == 0 || is_constant,
    };
    is_declared.then_some(name)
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
