//! The ways a run ends: its exit status, and the errors that stop it before any output.

use std::fmt;
use std::io;
use std::process::ExitCode;

use crate::access::filter::RuleError;
use crate::access::jail::RootError;
use crate::access::reranker::NotStarted;
use crate::base::limits;
use crate::base::size::FileCap;
use crate::formats::convert::ConvertError;
use crate::model::problem::Problem;
use crate::prompt::scan::TooMany;
use crate::select::DiffError;

/// The exit status. Scripts branch on these numbers, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// `--strict`, and something asked for did not go in whole.
    Incomplete = 1,
    Failed = 2,
    /// A reference tried to leave the project.
    Rejected = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// An error that ends the run with [`Exit::Failed`]. Trouble with one source is a
/// [`Problem`] instead, and the run goes on.
#[derive(Debug)]
pub enum Fatal {
    Usage(&'static str),
    Root(RootError),
    Rules(RuleError),
    PromptTooLong,
    TooMany(TooMany),
    PipedBinary,
    PipedDocument(ConvertError),
    PipedTooLarge(FileCap),
    Diff(DiffError),
    Rerank(NotStarted),
    Stdin(io::Error),
    Stdout(io::Error),
}

impl fmt::Display for Fatal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage(message) => f.write_str(message),
            Self::Root(error) => error.fmt(f),
            Self::Rules(error) => error.fmt(f),
            Self::Diff(error) => error.fmt(f),
            Self::Rerank(NotStarted(program, cause)) => write!(
                f,
                "--rerank could not start {program}: {cause}. Put it on PATH, or give its path. \
                 No shell runs it, so an alias, a ~ or a NAME=value does not work"
            ),
            Self::PromptTooLong => write!(
                f,
                "the prompt is over the limit of {} MiB. Save the long text as a file and name a \
                 part of it, such as @big.log:-200",
                limits::PROMPT_BYTES >> 20
            ),
            Self::TooMany(too_many) => {
                let (limit, what) = match too_many {
                    TooMany::References => (limits::REFERENCES, "references"),
                    TooMany::Globs => (limits::GLOBS, "globs"),
                };
                write!(
                    f,
                    "the prompt is over the limit of {},{:03} distinct {what}. If this is a log or a \
                     diff, pipe it in and give the prompt as an argument: piped material is not \
                     scanned",
                    limit / 1000,
                    limit % 1000
                )
            }
            Self::PipedBinary => write!(
                f,
                "the piped material looks binary. Pipe text instead. {}",
                Problem::UTF16_ADVICE
            ),
            Self::PipedDocument(error) => write!(f, "the piped document {error}"),
            Self::PipedTooLarge(FileCap { bytes, flag }) => {
                // `--fit` lifts only a cap that follows the budget.
                let first = if *flag == "--budget" {
                    "Pass --fit to shorten it"
                } else {
                    "Pipe less of it"
                };
                write!(
                    f,
                    "the piped material is over the file cap of {bytes} bytes. {first}, or raise {flag}"
                )
            }
            Self::Stdin(cause) => write!(
                f,
                "cannot read stdin: {cause}. Pipe text into it, or give the prompt as an argument \
                 and add </dev/null"
            ),
            Self::Stdout(cause) => {
                write!(f, "cannot write to stdout: {cause}. Check where it is redirected to")
            }
        }
    }
}
