//! What `--diff` asks of git. The repository may be a stranger's, so git runs no program that the
//! repository's own configuration names, and writes nothing.
//!
//! Only plumbing is used. `git diff` obeys the user's settings for colour, prefixes and context,
//! and rewrites the index even under `--no-optional-locks`.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::child::{Child, ChildError};
use crate::base::label::Label;
use crate::base::platform;

pub const HEAD: &str = "HEAD";
/// The most that is read of a list of files or settings.
const MAX_LIST_BYTES: u64 = 256 << 20;
/// A variable that is set, and empty, for `--config-env`. `-c` cannot name a key that holds a `=`.
const EMPTY_VARIABLE: &str = "REFINJECT_EMPTY";

/// Git, as run in one directory. It reports only on what lies below that, by paths from there.
pub struct Git<'a> {
    pub directory: &'a Path,
    /// Whether untracked files that git's rules ignore are left out.
    pub obeys_ignores: bool,
    /// Whether a diff writes the bytes of a name that are not ASCII as escapes.
    pub escapes_names: bool,
}

pub struct Changes {
    /// Of the tracked files, up to the working tree.
    pub diff: Vec<u8>,
    /// A repository inside this one is listed as its directory.
    pub untracked: Vec<PathBuf>,
}

#[derive(Debug)]
pub enum GitError {
    Child(ChildError),
    /// With git's words for it.
    NoRepository(Label),
    NoWorkingTree,
    NoSuchCommit(Label),
    NoMergeBase(Label),
}

impl From<ChildError> for GitError {
    fn from(error: ChildError) -> Self {
        Self::Child(error)
    }
}

impl Git<'_> {
    /// All that has changed since the branch left `revision`. The diff has at most `max_bytes`.
    pub fn changes(&self, revision: &str, max_bytes: u64) -> Result<Changes, GitError> {
        let (base, mut filters) = (self.base(revision)?, BTreeSet::new());
        let ignores = if self.obeys_ignores { "--exclude-standard" } else { "--others" };
        let files = self.survey(&["--others", ignores], &mut filters)?;

        let mut diff = self.command();
        for filter in filters {
            for key in ["clean", "process", "required"] {
                let setting = format!(".{key}={EMPTY_VARIABLE}");
                let option = [b"--config-env=filter.", &filter[..], setting.as_bytes()].concat();
                diff.arg(platform::os_string(&option));
            }
        }
        diff.args(["-c", &format!("core.quotePath={}", self.escapes_names)]);
        diff.args(["-c", "diff.suppressBlankEmpty=false", "diff-index", "--patch", "--relative"]);
        diff.args(["--no-ext-diff", "--no-textconv", "--ignore-submodules=none"]);
        diff.args(["--find-renames", &base, "--", "."]);
        let diff = Child::start(&mut diff)?.finish(max_bytes)?.checked()?;

        let untracked = fields(&files).filter_map(|entry| entry.strip_prefix(b"? "));
        let untracked = untracked.map(|path| path.strip_suffix(b"/").unwrap_or(path));
        Ok(Changes {
            diff,
            untracked: untracked.map(|it| platform::os_string(it).into()).collect(),
        })
    }

    /// Lists the files, and adds to `filters` those that must not run: the repository's own, and
    /// those of its submodules, where git looks for changes too.
    fn survey(
        &self,
        options: &[&str],
        filters: &mut BTreeSet<Vec<u8>>,
    ) -> Result<Vec<u8>, ChildError> {
        let files = self.start(&[&["ls-files", "--stage", "-t", "-z"], options].concat())?;
        let settings = self.start(&["config", "--list", "--show-scope", "-z"])?;
        filters.extend(own_filters(&settings.finish(MAX_LIST_BYTES)?.checked()?));
        let files = files.finish(MAX_LIST_BYTES)?.checked()?;
        for path in fields(&files).filter_map(submodule) {
            let directory = &self.directory.join(platform::os_string(path));
            // Git follows no symlink to one, and each step must lead down.
            let is_below = directory != self.directory
                && directory.canonicalize().is_ok_and(|real| real == *directory);
            if is_below && directory.join(".git").exists() {
                Git { directory, ..*self }.survey(&[], filters)?;
            }
        }
        Ok(files)
    }

    /// The id of what the diff starts from.
    fn base(&self, revision: &str) -> Result<String, GitError> {
        let label = Label::new(revision);
        if revision.starts_with(['-', '^']) {
            return Err(GitError::NoSuchCommit(label));
        }
        match self.commit(revision)? {
            Some(commit) if revision == HEAD => Ok(commit),
            Some(commit) => {
                self.id(&["merge-base", HEAD, &commit])?.ok_or(GitError::NoMergeBase(label))
            }
            // Before the first commit, it is the empty tree.
            None if revision == HEAD => self
                .id(&["hash-object", "-t", "tree", "--stdin"])?
                .ok_or(GitError::NoSuchCommit(label)),
            None => Err(GitError::NoSuchCommit(label)),
        }
    }

    fn commit(&self, revision: &str) -> Result<Option<String>, GitError> {
        let commit = format!("{revision}^{{commit}}");
        let arguments = ["rev-parse", "--is-inside-work-tree", "--verify", "--quiet", &commit];
        let output = self.start(&arguments)?.finish(MAX_LIST_BYTES)?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        let mut lines = stdout.lines();
        match lines.next() {
            Some("true") => Ok(lines.next().filter(|_| output.status.success()).map(str::to_owned)),
            // With `core.worktree` elsewhere, git would read files outside the jail.
            Some(_) => Err(GitError::NoWorkingTree),
            None => {
                Err(GitError::NoRepository(Label::new(output.stderr.lines().next().unwrap_or(""))))
            }
        }
    }

    /// The id that a command prints, unless it fails.
    fn id(&self, arguments: &[&str]) -> Result<Option<String>, ChildError> {
        let stdout = self.start(arguments)?.finish(MAX_LIST_BYTES)?.checked().ok();
        Ok(stdout.map(|id| String::from_utf8_lossy(&id).trim_end().to_owned()))
    }

    fn start(&self, arguments: &[&str]) -> Result<Child, ChildError> {
        Child::start(self.command().args(arguments))
    }

    fn command(&self) -> Command {
        let mut git = Command::new("git");
        // Not `current_dir`, after which a `.` on PATH would find a `git` of the repository's.
        git.arg("-C").arg(&*platform::ordinary(self.directory));
        git.args(["--no-optional-locks", "-c", "core.fsmonitor="]);
        // A partial clone would fetch what it lacks, by a command that it may name itself.
        git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
        git.env(EMPTY_VARIABLE, "").env_remove("GIT_DIFF_OPTS");
        // A hook is given these for its own repository and directory, which may not be this one.
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"] {
            git.env_remove(variable);
        }
        git
    }
}

/// The filters for which the repository sets a command that the user's own settings do not, from
/// the output of `git config --list --show-scope -z`. That gives the user's first.
fn own_filters(settings: &[u8]) -> Vec<Vec<u8>> {
    let (mut fields, mut users, mut own) = (fields(settings), HashSet::new(), Vec::new());
    while let (Some(scope), Some(setting)) = (fields.next(), fields.next()) {
        let key = setting.split(|&byte| byte == b'\n').next().unwrap_or(setting);
        let Some(key) = key.strip_prefix(b"filter.") else { continue };
        if matches!(scope, b"system" | b"global" | b"command") {
            users.insert(setting);
        } else if !users.contains(setting) {
            let name = key.strip_suffix(b".clean").or(key.strip_suffix(b".process"));
            own.extend(name.map(<[u8]>::to_vec));
        }
    }
    own
}

/// The path in `H 160000 <id> 0<TAB><path>`, which is how `git ls-files --stage -t` lists a submodule.
fn submodule(entry: &[u8]) -> Option<&[u8]> {
    let rest = entry.get(1..)?.strip_prefix(b" 160000 ").filter(|_| !entry.starts_with(b"?"))?;
    Some(&rest[memchr::memchr(b'\t', rest)? + 1..])
}

/// The fields of output under `-z`.
fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split_inclusive(|&byte| byte == 0).filter_map(|field| field.strip_suffix(b"\0"))
}

impl fmt::Display for GitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Child(error @ ChildError::NotStarted(_)) => {
                write!(f, "--diff needs git, which {error}. Put it on PATH, or pipe a diff in")
            }
            Self::Child(error) => {
                write!(f, "--diff ran git, which {error}. Check that git diff works, or pipe it in")
            }
            Self::NoRepository(cause) => {
                write!(f, "--diff needs a git repository ({cause}). Run it in one, or pass --root")
            }
            Self::NoWorkingTree => f.write_str(
                "--diff needs the root to be in its repository's working tree. Run it there, or pass --root",
            ),
            Self::NoSuchCommit(revision) => write!(
                f,
                "--diff={revision} names no commit. Give one branch, tag or commit, as in --diff=main"
            ),
            Self::NoMergeBase(revision) => write!(
                f,
                "this branch shares no commit with {revision}. In a shallow clone, run git fetch --unshallow"
            ),
        }
    }
}
