//! A task is a prompt about a commit of a repository, and the lines that it needs.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;

use crate::clones::Checkout;

/// One line of a task file, which is JSON Lines.
#[derive(Deserialize)]
pub struct Task {
    pub id: String,
    /// Figures are given for each set.
    pub set: String,
    /// `owner/name`.
    pub repo: String,
    pub commit: String,
    /// Files that differ from the commit's, with their texts.
    #[serde(default)]
    pub edited: HashMap<String, String>,
    pub prompt: String,
    #[serde(default)]
    pub piped: String,
    /// A model's reply to replay through `--rerank`.
    pub reply: Option<String>,
    /// The lines that are needed, as `{path: [[first, last]]}`. With no lines, any of the file will do.
    #[serde(default)]
    pub places: Places,
    /// The same for the definitions and the callers that a review needs.
    #[serde(default)]
    pub links: Places,
    /// Whether half the lines of a place are enough.
    #[serde(default)]
    pub half: bool,
}

pub type Places = BTreeMap<String, Vec<(u64, u64)>>;

/// One place, with `None` for any lines.
pub type Need<'a> = (&'a str, Option<(u64, u64)>);

pub fn needs(places: &Places) -> Vec<Need<'_>> {
    let mut needs = Vec::new();
    for (path, runs) in places {
        needs.extend(runs.iter().map(|&run| (path.as_str(), Some(run))));
        needs.extend(runs.is_empty().then_some((path.as_str(), None)));
    }
    needs
}

impl Task {
    /// Whether `count` of the lines of a place are enough.
    pub fn is_enough(&self, count: u64, (first, last): (u64, u64)) -> bool {
        count * if self.half { 2 } else { 1 } > last - first
    }

    /// The name of a file that holds something of this task.
    pub fn file_name(&self) -> String {
        format!("{}-{}", self.set, self.id).replace(|c: char| !c.is_alphanumeric(), "-")
    }
}

pub fn read(path: &Path) -> io::Result<Vec<Task>> {
    let text = fs::read_to_string(path)?;
    Ok(serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?)
}

/// Calls `visit` with each task and a folder that holds its files.
pub fn each_checked_out<'a>(
    tasks: impl Iterator<Item = &'a Task>,
    clones: &Path,
    mut visit: impl FnMut(&'a Task, &Path) -> io::Result<()>,
) -> io::Result<()> {
    let mut by_repo = BTreeMap::<&str, Vec<&Task>>::new();
    tasks.for_each(|task| by_repo.entry(&task.repo).or_default().push(task));
    for (repo, mut own) in by_repo {
        eprintln!("{repo}: {} tasks", own.len());
        let mut checkout = Checkout::new(clones, repo, &own[0].commit)?;
        own.sort_by_cached_key(|task| checkout.time_of(&task.commit));
        for task in own {
            checkout.move_to(&task.commit, &task.edited)?;
            visit(task, checkout.folder.path())?;
        }
    }
    Ok(())
}
