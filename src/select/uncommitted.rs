//! The uncommitted work, for `--diff`: git's diff of the tracked files, and the untracked ones that
//! a sweep would take. From here on it is treated as a piped diff is.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::SelectOptions;
use crate::access::child::ChildError;
use crate::access::filter::{Filter, Refusal, RuleError};
use crate::access::git::{Git, GitError};
use crate::access::jail::{EntryKind, Jail, Lookup, OpenError, Opened};
use crate::base::decode::{self, Decoded};
use crate::base::label::Label;
use crate::base::platform;
use crate::base::size::FileCap;
use crate::formats::convert;
use crate::model::candidate::{Kind, SourceInfo};
use crate::model::problem::{Problem, TooLarge};
use crate::tool_output::diff::{self, NewFile};

#[derive(Debug)]
pub struct DiffOptions {
    /// The diff starts where the branch left this.
    pub revision: String,
    pub obeys_ignores: bool,
    pub file_cap: FileCap,
}

pub struct Uncommitted {
    pub(super) info: SourceInfo,
    /// Empty if nothing has changed.
    pub(super) diff: Arc<Decoded>,
    /// The untracked files that are not in it.
    pub(super) left_out: Vec<(Label, Problem)>,
}

#[derive(Debug)]
pub enum DiffError {
    Git(GitError),
    Rules(RuleError),
    TooLarge(FileCap),
}

impl Uncommitted {
    /// `None` without `--diff`.
    pub fn read(
        jail: &Jail,
        filter: &Filter<'_>,
        select: &SelectOptions,
    ) -> Result<Option<Self>, DiffError> {
        let Some(options) = &select.diff else { return Ok(None) };
        let cap = options.file_cap;
        // The cap is on what is left once a notebook's pictures are gone.
        let max_bytes =
            cap.bytes.max(if select.withholds_pictures { convert::MAX_BYTES } else { 0 });
        let git = Git {
            directory: jail.root().path(),
            obeys_ignores: options.obeys_ignores,
            escapes_names: select.encoding != UTF_8,
        };
        let changes = git.changes(&options.revision, max_bytes).map_err(|error| match error {
            GitError::Child(ChildError::TooMuchOutput) => DiffError::TooLarge(cap),
            error => DiffError::Git(error),
        })?;
        // Git takes UTF-16 for binary, so its own output is never in that.
        let tracked = decode::decode_owned(changes.diff, select.encoding.output_encoding());

        let mut untracked = Untracked { jail, filter, encoding: select.encoding, cap, loss: None };
        let (mut files, mut left_out, mut size) = (Vec::new(), Vec::new(), tracked.text.len());
        for path in &changes.untracked {
            match untracked.read(path).map_err(DiffError::Rules)? {
                Ok(file) => {
                    size += file.text.len();
                    files.push(file);
                }
                Err(problem) => left_out.push((Label::of_path(path), problem)),
            }
            if size as u64 > max_bytes {
                return Err(DiffError::TooLarge(cap));
            }
        }
        let text = diff::with_new_files(&tracked.text, &files);
        let is_over_cap = |text: &str| text.len() as u64 > cap.bytes;
        if is_over_cap(&text)
            && (!select.withholds_pictures || is_over_cap(&diff::without_pictures(&text).0))
        {
            return Err(DiffError::TooLarge(cap));
        }
        let info = SourceInfo::named(&format!("git diff {}", options.revision), Kind::Diff);
        let diff = Decoded { text, loss: tracked.loss.or(untracked.loss) }.into();
        Ok(Some(Self { info, diff, left_out }))
    }
}

/// Reads untracked files as a sweep would.
struct Untracked<'a> {
    jail: &'a Jail,
    filter: &'a Filter<'a>,
    encoding: &'static Encoding,
    cap: FileCap,
    /// Set once a file has not decoded.
    loss: Option<&'static Encoding>,
}

impl Untracked<'_> {
    fn read(&mut self, path: &Path) -> Result<Result<NewFile, Problem>, RuleError> {
        let root = self.jail.root();
        let found = match self.jail.locate(root.path(), path) {
            // What a symlink points at is no new file of that name.
            Lookup::Found(found) if found.alias.is_some() => return Ok(Err(Problem::NewLink)),
            Lookup::Found(found) => found,
            Lookup::Escapes | Lookup::Outside => return Ok(Err(OpenError::OutsideRoot.into())),
            Lookup::Unusable(unusable) => return Ok(Err(unusable.error.into())),
            Lookup::Missing => return Ok(Err(OpenError::NotRegular.into())),
        };
        Ok(match self.filter.judge_from(root, &found)? {
            Some(reason) => Err(Problem::Filtered(Refusal::Skipped(reason))),
            None if found.kind == EntryKind::Directory => Err(Problem::NestedRepository),
            None => match self.jail.open(&found.place) {
                Ok(opened) => self.decode(path, opened),
                Err(error) => Err(error.into()),
            },
        })
    }

    fn decode(&mut self, path: &Path, Opened { file, size }: Opened) -> Result<NewFile, Problem> {
        let is_executable = platform::is_executable(&file);
        // The start of a file that is too large tells whether it is binary, and so is no loss.
        let is_too_large = size > self.cap.bytes;
        let mut bytes = Vec::new();
        let wanted = if is_too_large { decode::SIGNATURE_BYTES as u64 } else { size };
        file.take(wanted).read_to_end(&mut bytes)?;
        let Decoded { text, loss } =
            decode::text(bytes, self.encoding).map_err(|kind| Problem::Binary { size, kind })?;
        if is_too_large {
            return Err(TooLarge::new(size, self.cap).into());
        }
        self.loss = self.loss.or(loss);
        Ok(NewFile { path: platform::slashed(path).into_owned(), text, is_executable })
    }
}

impl fmt::Display for DiffError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Git(error) => error.fmt(f),
            Self::Rules(error) => error.fmt(f),
            Self::TooLarge(FileCap { bytes, flag }) => {
                // `--fit` lifts only a cap that follows the budget.
                let first = match *flag {
                    "--budget" => "Pass --fit to shorten it",
                    _ => "Narrow it with --root",
                };
                write!(
                    f,
                    "the diff is over the file cap of {bytes} bytes. {first}, or raise {flag}"
                )
            }
        }
    }
}
