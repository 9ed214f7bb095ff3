//! A checkout is one folder that is moved from commit to commit of a clone, with only the files that
//! differ written.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// How far below the folder of clones one is looked for.
const MAX_DEPTH: usize = 2;

pub struct Checkout {
    clone: PathBuf,
    pub folder: TempDir,
    /// The hash of each file that is written, by its path.
    files: HashMap<String, String>,
}

impl Checkout {
    pub fn new(clones: &Path, repo: &str, commit: &str) -> io::Result<Self> {
        let name = repo.rsplit('/').next().unwrap_or(repo);
        let entries = walkdir::WalkDir::new(clones).follow_links(true).max_depth(MAX_DEPTH);
        let clone = entries.into_iter().flatten().map(walkdir::DirEntry::into_path).find(|path| {
            let has_commit = || git(path, &["cat-file", "-e", "--end-of-options", commit]).output();
            path.to_string_lossy().contains(name)
                && has_commit().is_ok_and(|it| it.status.success())
        });
        let missing = || {
            io::Error::other(format!(
                "no clone in {} has {commit} of {repo}; clone it there",
                clones.display()
            ))
        };
        Ok(Self {
            clone: clone.ok_or_else(missing)?,
            folder: TempDir::new()?,
            files: HashMap::new(),
        })
    }

    /// When `commit` was made. In that order, each move writes the fewest files.
    pub fn time_of(&self, commit: &str) -> u64 {
        let output =
            git(&self.clone, &["log", "-1", "--format=%ct", "--end-of-options", commit]).output();
        output
            .ok()
            .and_then(|it| String::from_utf8_lossy(&it.stdout).trim().parse().ok())
            .unwrap_or(0)
    }

    /// Makes the folder that of `commit`, with `edited` in place of its own files.
    pub fn move_to(&mut self, commit: &str, edited: &HashMap<String, String>) -> io::Result<()> {
        let listing = git(&self.clone, &["ls-tree", "-rz", "--full-tree", commit]).output()?.stdout;
        let mut files = HashMap::new();
        // A row is the mode, the type and the hash, then a tab and the path. Links have other modes.
        for row in
            String::from_utf8_lossy(&listing).split('\0').filter(|row| row.starts_with("100"))
        {
            let Some((object, path)) = row.split_once('\t') else { continue };
            files.insert(path.to_owned(), object.rsplit(' ').next().unwrap_or_default().to_owned());
        }
        for path in self.files.keys().filter(|path| !files.contains_key(*path)) {
            // A partial clone lacks its largest files, so some were never written.
            let _ = fs::remove_file(self.folder.path().join(path));
        }
        let changed = files.iter().filter(|(path, hash)| self.files.get(*path) != Some(hash));
        self.write_blobs(changed)?;
        for (path, text) in edited {
            self.write(path, text.as_bytes())?;
            files.insert(path.clone(), String::new());
        }
        self.files = files;
        Ok(())
    }

    fn write_blobs<'a>(
        &self,
        blobs: impl Iterator<Item = (&'a String, &'a String)>,
    ) -> io::Result<()> {
        let mut batch = git(&self.clone, &["cat-file", "--batch"]);
        let mut batch = batch.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (Some(mut requests), Some(replies)) = (batch.stdin.take(), batch.stdout.take()) else {
            return Err(io::Error::other("git has no pipes"));
        };
        let mut replies = BufReader::new(replies);
        for (path, hash) in blobs {
            requests.write_all(format!("{hash}\n").as_bytes())?;
            let mut header = String::new();
            replies.read_line(&mut header)?;
            // A partial clone answers `missing` in place of a size.
            if let Some(Ok(size)) = header.split_whitespace().last().map(str::parse::<usize>) {
                let mut bytes = vec![0; size + "\n".len()];
                replies.read_exact(&mut bytes)?;
                self.write(path, &bytes[..size])?;
            }
        }
        drop(requests);
        batch.wait().map(drop)
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.folder.path().join(path);
        if path.is_dir() {
            fs::remove_dir_all(&path)?;
        }
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::write(path, bytes)
    }
}

fn git(clone: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(clone).args(arguments);
    command
}
