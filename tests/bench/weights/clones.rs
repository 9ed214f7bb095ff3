//! Reads the files of a commit from a clone, with no checkout.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// How far below the folder of clones one is looked for.
const MAX_DEPTH: usize = 2;
/// A larger file is data, and would only slow the fit.
const MAX_FILE_BYTES: usize = 1 << 20;

/// The path and the text of each text file.
pub fn read_tree(clones: &Path, repo: &str, commit: &str) -> Result<Vec<(String, String)>, String> {
    let Some(clone) = find(clones, repo, commit) else {
        return Err(format!(
            "no clone in {} has {commit} of {repo}; clone it there",
            clones.display()
        ));
    };
    read_files(&clone, commit).map_err(|error| format!("{}: {error}", clone.display()))
}

fn find(clones: &Path, repo: &str, commit: &str) -> Option<PathBuf> {
    let name = repo.rsplit('/').next()?;
    let entries = walkdir::WalkDir::new(clones).follow_links(true).max_depth(MAX_DEPTH);
    entries.into_iter().flatten().map(walkdir::DirEntry::into_path).find(|path| {
        let has_commit = || git(path, &["cat-file", "-e", "--end-of-options", commit]).output();
        path.is_dir()
            && path.to_string_lossy().contains(name)
            && has_commit().is_ok_and(|output| output.status.success())
    })
}

fn read_files(clone: &Path, commit: &str) -> io::Result<Vec<(String, String)>> {
    let listing = git(clone, &["ls-tree", "-rz", "--full-tree", commit]).output()?.stdout;
    let mut batch = git(clone, &["cat-file", "--batch"]);
    let mut batch = batch.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (Some(mut requests), Some(replies)) = (batch.stdin.take(), batch.stdout.take()) else {
        return Err(io::Error::other("git has no pipes"));
    };
    let (mut replies, mut files) = (BufReader::new(replies), Vec::new());
    // A row is the mode, the type and the hash, then a tab and the path. Links have other modes.
    for row in String::from_utf8_lossy(&listing).split('\0').filter(|row| row.starts_with("100")) {
        let Some((object, path)) = row.split_once('\t') else { continue };
        writeln!(requests, "{}", object.rsplit(' ').next().unwrap_or_default())?;
        let mut header = String::new();
        replies.read_line(&mut header)?;
        // A partial clone answers `missing` in place of a size.
        let Some(Ok(size)) = header.split_whitespace().last().map(str::parse::<usize>) else {
            continue;
        };
        let mut bytes = vec![0; size + "\n".len()];
        replies.read_exact(&mut bytes)?;
        if size <= MAX_FILE_BYTES && !bytes.contains(&0) {
            files
                .push((path.into(), String::from_utf8_lossy(&bytes[..size]).replace("\r\n", "\n")));
        }
    }
    drop(requests);
    batch.wait()?;
    Ok(files)
}

fn git(clone: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(clone).args(arguments);
    command
}
