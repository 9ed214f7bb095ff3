//! The sections that git would write for files that it does not track yet.

use std::collections::HashMap;
use std::fmt::Write;

pub struct NewFile {
    /// With slashes.
    pub path: Vec<u8>,
    pub text: String,
    pub is_executable: bool,
}

/// Git's `diff`, and then a section for each of `files`. One that has just the lines of a file that
/// the diff deletes has been renamed, and its section replaces the deletion.
pub fn with_new_files(diff: &str, files: &[NewFile]) -> String {
    let mut deleted = HashMap::new();
    for section in super::read(if files.is_empty() { "" } else { diff }) {
        if let ([old], [], Some(header), Some(body)) =
            (&section.old_paths[..], &section.new_paths[..], &section.header, &section.body)
        {
            let lines = Vec::from_iter(section.removed_lines()).join("\n");
            deleted.entry(lines).or_insert((old.clone(), header.bytes.start..body.bytes.end));
        }
    }
    let (mut added, mut replaced) = (String::new(), Vec::new());
    for file in files {
        match deleted.remove(&Vec::from_iter(file.text.lines()).join("\n")) {
            // After `git rm --cached`, a file is both deleted and untracked.
            Some((old, bytes)) if old.as_bytes() != file.path => {
                push_rename(&mut added, old.as_bytes(), &file.path);
                replaced.push(bytes);
            }
            _ => push_addition(&mut added, file),
        }
    }
    replaced.sort_by_key(|bytes| bytes.start);
    let (mut kept, mut copied) = (String::new(), 0);
    for bytes in replaced {
        kept += &diff[copied..bytes.start];
        copied = bytes.end;
    }
    kept + &diff[copied..] + &added
}

fn push_rename(diff: &mut String, old: &[u8], new: &[u8]) {
    let _ = writeln!(diff, "diff --git {} {}", name("a/", old), name("b/", new));
    let _ = writeln!(diff, "similarity index 100%");
    let _ = writeln!(diff, "rename from {}\nrename to {}", name("", old), name("", new));
}

fn push_addition(diff: &mut String, NewFile { path, text, is_executable }: &NewFile) {
    let (old, new) = (name("a/", path), name("b/", path));
    let mode = if *is_executable { "100755" } else { "100644" };
    let _ = writeln!(diff, "diff --git {old} {new}\nnew file mode {mode}");
    let lines = match text.lines().count() {
        0 => return,
        1 => "1".to_owned(),
        count => format!("1,{count}"),
    };
    let end_of_name = if new.contains(' ') { "\t" } else { "" };
    let _ = writeln!(diff, "--- /dev/null\n+++ {new}{end_of_name}\n@@ -0,0 +{lines} @@");
    for line in text.split_inclusive('\n') {
        diff.extend(["+", line]);
    }
    if !text.ends_with('\n') {
        diff.push_str("\n\\ No newline at end of file\n");
    }
}

/// `path` after `prefix`, quoted as in C if it would otherwise be misread.
fn name(prefix: &str, path: &[u8]) -> String {
    let is_plain = |byte: u8| !byte.is_ascii_control() && !matches!(byte, b'"' | b'\\');
    if let (true, Ok(path)) = (path.iter().all(|&byte| is_plain(byte)), str::from_utf8(path)) {
        return format!("{prefix}{path}");
    }
    let mut quoted = format!("\"{prefix}");
    for &byte in path {
        if byte.is_ascii() && is_plain(byte) {
            quoted.push(byte.into());
        } else {
            let _ = write!(quoted, "\\{byte:03o}");
        }
    }
    quoted + "\""
}
