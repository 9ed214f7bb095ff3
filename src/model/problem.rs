//! A problem is why a source cannot go in. Each has one sentence, which ends in the next step.

use std::fmt;
use std::io;
use std::sync::Arc;

use super::advice::PartAdvice;
use super::reason::Reason;
use crate::access::filter::{Refusal, SkipReason, UnreadableRules};
use crate::access::jail::OpenError;
use crate::access::sweep::Obstacle;
use crate::access::web::{FetchError, MissedFragment};
use crate::base::decode::Binary;
use crate::base::limits;
use crate::base::size::FileCap;
use crate::base::wording::{Count, Kilobytes};
use crate::formats::convert::ConvertError;
use crate::prompt::part::{MissingPart, PartError};

/// The larger ones are boxed, since every file of a large tree has room for a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    NotFound(Box<NotFound>),
    /// A target such as `alice` that names nothing and does not look like a path.
    Mention,
    /// A reference that leaves the project, under `--outside=skip`.
    LeftAsProse,
    EmptyPipe {
        /// Whether the project is searched, so that the prompt may not go alone.
        is_searched: bool,
    },
    /// `--diff` found none.
    NoChanges,
    /// What is untracked and no file has no place in the diff of `--diff`.
    NewLink,
    NestedRepository,
    /// A followed path that ends the paths of this many files, and so not of just one.
    Unplaced {
        rivals: usize,
    },
    /// This many hunks of a followed diff are no longer in their file.
    Changed {
        hunks: usize,
    },
    AlreadyShown,
    TooManyPlaces,
    TooLargeToCompare,
    /// `--auto` knows it only by its path.
    TooLargeToSearch,
    NoMatch,
    EmptyDirectory,
    GlobTooComplex,
    NoSuchPart(Box<NoSuchPart>),
    Binary {
        size: u64,
        kind: Binary,
    },
    TooLarge(Box<TooLarge>),
    ImageTooLarge(u64),
    TooManyImages,
    /// A link that a glob would take by its own path, but not by its target's.
    LinkElsewhere,
    Rules(Arc<UnreadableRules>),
    Open(OpenError),
    Filtered(Refusal),
    Fetch(Box<FetchError>),
    Convert(Box<ConvertError>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotFound {
    /// The directories that were tried, in words.
    pub searched: String,
    pub suggestion: Option<Suggestion>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Suggestion {
    Reference(String),
    /// A file of another revision, as git names it and a shell must have it.
    Revision(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TooLarge {
    pub size: u64,
    pub cap: FileCap,
    /// References to parts that are known to fit under the cap.
    pub parts: Vec<String>,
    /// Why a whole page was taken, when a part of it was asked for.
    pub missed_fragment: Option<MissedFragment>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoSuchPart {
    pub missing: MissingPart,
    /// A reference that would work.
    pub example: Option<String>,
}

impl Problem {
    pub const UTF16_ADVICE: &str = "If it is UTF-16 without a byte-order mark, pass \
                                    --encoding=utf-16le or utf-16be";

    /// Whether the model may be told that it is missing: it exists, and is neither excluded nor
    /// secret.
    pub fn is_nameable(&self) -> bool {
        use Reason::{Excluded, GlobTooComplex, NoMatch, NotFound, OutsideRoot, Secret};
        !matches!(
            self.reason(),
            NotFound | NoMatch | GlobTooComplex | OutsideRoot | Excluded | Secret
        )
    }

    /// Whether it is no failure even in what the user wrote out.
    pub fn is_harmless(&self) -> bool {
        matches!(self, Self::Mention | Self::LeftAsProse | Self::EmptyPipe { .. })
    }

    pub fn reason(&self) -> Reason {
        match self {
            Self::NotFound(_) | Self::Mention | Self::Unplaced { .. } => Reason::NotFound,
            Self::LeftAsProse => Reason::OutsideRoot,
            Self::EmptyPipe { .. } | Self::AlreadyShown => Reason::NoText,
            Self::Changed { .. } => Reason::Changed,
            Self::TooManyPlaces | Self::TooLargeToCompare => Reason::Limit,
            Self::NoMatch | Self::EmptyDirectory | Self::NoChanges => Reason::NoMatch,
            Self::LinkElsewhere => Reason::Linked,
            Self::NewLink | Self::NestedRepository => Reason::NotRegular,
            Self::GlobTooComplex => Reason::GlobTooComplex,
            Self::Binary { .. } => Reason::Binary,
            Self::TooLarge(_) | Self::ImageTooLarge(_) | Self::TooLargeToSearch => Reason::TooLarge,
            Self::TooManyImages => Reason::Limit,
            Self::NoSuchPart(_) => Reason::NoSuchPart,
            Self::Open(OpenError::Unreadable(..)) | Self::Rules(_) => Reason::Unreadable,
            Self::Open(OpenError::NotRegular) => Reason::NotRegular,
            Self::Open(OpenError::OutsideRoot) => Reason::OutsideRoot,
            Self::Filtered(Refusal::LinkToSecret) => Reason::Secret,
            Self::Filtered(Refusal::Skipped(skip) | Refusal::Untrusted(skip)) => match skip {
                SkipReason::Excluded => Reason::Excluded,
                SkipReason::Secret => Reason::Secret,
                SkipReason::RulesUnreadable => Reason::Unreadable,
                SkipReason::Ignored
                | SkipReason::Output
                | SkipReason::GitIgnored
                | SkipReason::LockFile
                | SkipReason::Worktree => Reason::Ignored,
            },
            Self::Convert(error) => match **error {
                ConvertError::Encrypted => Reason::Encrypted,
                ConvertError::NoText => Reason::NoText,
                ConvertError::Damaged(_) => Reason::Unreadable,
                ConvertError::TooLarge => Reason::TooLarge,
            },
            Self::Fetch(error) => match **error {
                FetchError::Off => Reason::UrlsOff,
                FetchError::TooMany => Reason::Limit,
                FetchError::Private(_) => Reason::PrivateAddress,
                FetchError::TooLarge => Reason::TooLarge,
                FetchError::ContentType(_) => Reason::ContentType,
                FetchError::Empty | FetchError::NoText => Reason::NoText,
                FetchError::NoSuchPart(_) => Reason::NoSuchPart,
                _ => Reason::FetchFailed,
            },
        }
    }

    /// `advice` writes references to the file, which has `size` bytes.
    pub fn of_part(error: PartError, size: u64, advice: &PartAdvice) -> Self {
        match error {
            PartError::Missing(missing) => Self::no_such_part(missing, advice),
            PartError::Binary(kind) => Self::Binary { size, kind },
            PartError::Io(error) => error.into(),
        }
    }

    pub fn no_such_part(missing: MissingPart, advice: &PartAdvice) -> Self {
        Self::NoSuchPart(NoSuchPart { example: advice.part(&missing.example()), missing }.into())
    }
}

impl TooLarge {
    pub fn new(size: u64, cap: FileCap) -> Self {
        Self { size, cap, parts: Vec::new(), missed_fragment: None }
    }
}

impl From<TooLarge> for Problem {
    fn from(too_large: TooLarge) -> Self {
        Self::TooLarge(too_large.into())
    }
}

impl From<OpenError> for Problem {
    fn from(error: OpenError) -> Self {
        Self::Open(error)
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        // The library's own words for this, "failed to fill whole buffer", explain nothing.
        if error.kind() == io::ErrorKind::UnexpectedEof {
            return Self::Open(io::Error::other("it is shorter than its size says").into());
        }
        Self::Open(error.into())
    }
}

impl From<Obstacle> for Problem {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Filtered(skip) => Self::Filtered(Refusal::Skipped(skip)),
            Obstacle::Open(error) => Self::Open(error),
            Obstacle::LinkElsewhere => Self::LinkElsewhere,
            Obstacle::Rules(rules) => Self::Rules(rules),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound(not_found) => not_found.fmt(f),
            Self::Mention => f.write_str("not found, so taken for a mention"),
            Self::LeftAsProse => f.write_str("leads outside the project directory, so it is left as prose. Allow it with --add-dir"),
            Self::EmptyPipe { is_searched: true } => f.write_str("is empty. Check the command before the pipe"),
            Self::EmptyPipe { is_searched: false } => f.write_str("is empty, so the prompt went alone. Check the command before the pipe"),
            Self::NoChanges => f.write_str("shows no changes. For work that is committed, name where it started, as in --diff=main or --diff=HEAD~"),
            Self::NewLink => f.write_str("an untracked symlink. It is in the diff after git add"),
            Self::NestedRepository => f.write_str("a repository of its own, so it is not in the diff. Name its files, or run --diff there"),
            Self::Unplaced { rivals: 0 } => f.write_str("is no file of the project"),
            Self::Unplaced { rivals } => write!(f, "could be any of {rivals} files. Name the one that you mean"),
            Self::Changed { hunks } => write!(f, "has changed since the diff was made: {} could not be found. Check out what the diff shows", Count(*hunks as u64, "hunk")),
            Self::AlreadyShown => f.write_str("adds nothing to what another block shows"),
            Self::TooManyPlaces => f.write_str("holds over 100,000 places, and the rest were not followed. Pass less of it"),
            Self::TooLargeToCompare => f.write_str("is too large to search for a diff's hunks. Name a part of it"),
            Self::NoMatch => f.write_str("this wildcard matched no files"),
            Self::EmptyDirectory => f.write_str("this directory holds no files"),
            Self::GlobTooComplex => write!(
                f,
                "left as prose: a glob has at most {} characters and {} stars. Split it into simpler ones",
                limits::GLOB_CHARS,
                limits::GLOB_STARS
            ),
            Self::Binary { size, kind } => write_binary(f, *size, *kind),
            Self::TooLargeToSearch => f.write_str("is too large to search. Name it, or a part of it"),
            Self::TooLarge(too_large) => too_large.fmt(f),
            Self::NoSuchPart(no_part) => match &no_part.example {
                Some(example) => write!(f, "{}. Try {example}", no_part.missing),
                None => no_part.missing.fmt(f),
            },
            Self::ImageTooLarge(size) => write!(
                f,
                "too large for an image ({}, cap {} MiB), not attached. Scale it down",
                Kilobytes(*size),
                limits::IMAGE_BYTES >> 20
            ),
            Self::TooManyImages => {
                write!(f, "not attached: a prompt may hold {} images. Split it up", limits::IMAGES)
            }
            Self::LinkElsewhere => {
                f.write_str("a symlink to what the glob does not match. Name it")
            }
            Self::Rules(rules) => rules.fmt(f),
            Self::Open(error) => write_open_error(f, error),
            Self::Filtered(Refusal::Skipped(skip) | Refusal::Untrusted(skip @ SkipReason::RulesUnreadable)) => f.write_str(skip_sentence(*skip)),
            Self::Filtered(Refusal::Untrusted(_)) => {
                write!(f, "{}, so an --untrusted prompt cannot name it", self.reason().word())
            }
            Self::Filtered(Refusal::LinkToSecret) => f.write_str(
                "a symlink to a secret or into .git, not injected. Name the file itself if you mean it",
            ),
            Self::Fetch(error) => error.fmt(f),
            Self::Convert(error) => error.fmt(f),
        }
    }
}

fn write_binary(f: &mut fmt::Formatter<'_>, size: u64, kind: Binary) -> fmt::Result {
    write!(f, "looks like a binary file ({}), not injected", Count(size, "byte"))?;
    match kind {
        Binary::Image => f.write_str(". Name it with --format=json to attach it as an image"),
        Binary::Pdf => f.write_str(". Name all of it, in the text or json format, to get its text"),
        Binary::Wide => write!(f, ". {}", Problem::UTF16_ADVICE),
        Binary::Other => Ok(()),
    }
}

fn write_open_error(f: &mut fmt::Formatter<'_>, error: &OpenError) -> fmt::Result {
    match error {
        OpenError::Unreadable(cause, kind) => {
            let advice = match kind {
                io::ErrorKind::PermissionDenied => "Check its permissions",
                io::ErrorKind::OutOfMemory => "Name a part of it",
                _ => "Check that it is still there and in order",
            };
            write!(f, "could not be read: {cause}. {advice}")
        }
        OpenError::NotRegular => {
            f.write_str("not a regular file (a pipe, socket, device or broken link), not injected")
        }
        OpenError::OutsideRoot => {
            f.write_str("leads outside the project directory. Allow it with --add-dir")
        }
    }
}

fn skip_sentence(skip: SkipReason) -> &'static str {
    match skip {
        SkipReason::Excluded => "excluded by --exclude or a .refinjectignore file",
        SkipReason::Secret => "may hold secrets, so it is never swept. Name a file to inject it",
        SkipReason::Ignored => "skipped by its name. Name a file to inject it",
        SkipReason::GitIgnored => "matched by git's ignore rules. Name it, or pass --no-ignore",
        SkipReason::Output => "this run's own output, so it is not swept",
        SkipReason::Worktree => "a linked worktree. Name it, or pass --no-ignore",
        SkipReason::RulesUnreadable => {
            "under ignore rules that could not be read. Make them readable, or pass --no-ignore"
        }
        SkipReason::LockFile => "a lock file. Name it, or pass --no-ignore",
    }
}

impl fmt::Display for NotFound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not found (no such path under {})", self.searched)?;
        match &self.suggestion {
            Some(Suggestion::Reference(reference)) => write!(f, ". Did you mean {reference}?"),
            Some(Suggestion::Revision(file)) => {
                write!(f, ". For a file of another revision, pipe it in: git show {file}")
            }
            None => Ok(()),
        }
    }
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, cap) = (Kilobytes(self.size), Kilobytes(self.cap.bytes));
        write!(f, "too large ({size}, cap {cap}), not injected. ")?;
        if let Some(missed) = &self.missed_fragment {
            write!(f, "That is the whole page, since {missed}. ")?;
        }
        match self.parts.join(", ").as_str() {
            "" => write!(f, "Raise {}", self.cap.flag),
            parts => write!(f, "Name a part ({parts}) or raise {}", self.cap.flag),
        }
    }
}
