//! An outcome is what became of a source. Its sentence, its JSON `status` and `reason`, and its
//! weight under `--strict` all come from here.

use std::fmt;
use std::io;

use crate::decode::Binary;
use crate::filter::Bar;
use crate::format::Block;
use crate::limits;
use crate::size::FileCap;
use crate::source::Tier;

#[derive(Debug)]
pub enum Outcome {
    In(Box<Block>),
    /// For lack of budget.
    Dropped,
    /// Asked for, but it cannot go in.
    Refused(Problem),
    /// Passed over by a sweep, or only a mention.
    Skipped(Problem),
    /// It tried to leave the project, which fails the run.
    Rejected,
}

/// Why a source cannot go in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    NotFound(Box<Miss>),
    /// A target such as `alice` that names nothing and does not look like a path.
    Mention,
    NoMatch,
    EmptyDirectory,
    GlobTooComplex,
    Binary {
        size: u64,
        kind: Binary,
    },
    TooLarge(Box<Excess>),
    Unreadable(Box<str>),
    NotRegular,
    OutsideRoot,
    Barred(Bar),
    /// Barred although it was named, because of `--untrusted`.
    Untrusted(Bar),
    LinkToSecret,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    /// The directories that were tried, in words.
    pub searched: String,
    pub suggestion: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excess {
    pub size: u64,
    pub cap: FileCap,
    /// References to parts that are known to fit under the cap.
    pub parts: Vec<String>,
}

impl Outcome {
    /// A sweep asks for whatever text there is, so only text that it cannot deliver is refused.
    pub fn of(problem: Problem, tier: Tier) -> Self {
        match (&problem, tier) {
            (Problem::Mention, _) => Self::Skipped(problem),
            (Problem::TooLarge(_) | Problem::Unreadable(_), _) | (_, Tier::Named) => {
                Self::Refused(problem)
            }
            (_, Tier::Derived) => Self::Skipped(problem),
        }
    }

    pub fn block(&self) -> Option<&Block> {
        if let Self::In(block) = self { Some(block) } else { None }
    }

    pub fn status(&self) -> &'static str {
        match self {
            Self::In(block) if block.is_cut() => "truncated",
            Self::In(_) => "injected",
            Self::Dropped => "dropped",
            Self::Refused(_) => "refused",
            Self::Skipped(_) => "skipped",
            Self::Rejected => "rejected",
        }
    }

    pub fn reason(&self) -> Option<&'static str> {
        match self {
            Self::In(block) => block.remarks.iter().find_map(Remark::reason),
            Self::Dropped => Some("budget"),
            Self::Refused(problem) | Self::Skipped(problem) => Some(problem.reason()),
            Self::Rejected => Some(Problem::OutsideRoot.reason()),
        }
    }

    pub fn message(&self) -> Option<String> {
        match self {
            Self::In(block) => {
                let remarks: Vec<String> = block.remarks.iter().map(Remark::to_string).collect();
                (!remarks.is_empty()).then(|| remarks.join("; "))
            }
            Self::Dropped => {
                Some("dropped for lack of budget. Ask for less, or raise --budget".into())
            }
            Self::Refused(problem) | Self::Skipped(problem) => Some(problem.to_string()),
            Self::Rejected => Some(Problem::OutsideRoot.to_string()),
        }
    }

    pub fn fails_strict(&self) -> bool {
        match self {
            Self::In(block) => block.is_cut() || block.cautions.iter().any(|c| c.is_loss()),
            Self::Skipped(_) => false,
            Self::Dropped | Self::Refused(_) | Self::Rejected => true,
        }
    }

    /// Whether the `<omitted>` note tells the model of it.
    pub fn is_omission(&self) -> bool {
        match self {
            Self::Dropped => true,
            Self::Refused(problem) => !matches!(
                problem.reason(),
                "not-found" | "no-match" | "glob-too-complex" | "excluded" | "secret"
            ),
            Self::In(_) | Self::Skipped(_) | Self::Rejected => false,
        }
    }
}

impl Problem {
    pub const UTF16_ADVICE: &str = "If it is UTF-16 without a byte-order mark, pass \
                                    --encoding=utf-16le or utf-16be";

    pub fn reason(&self) -> &'static str {
        match self {
            Self::NotFound(_) | Self::Mention => "not-found",
            Self::NoMatch | Self::EmptyDirectory => "no-match",
            Self::GlobTooComplex => "glob-too-complex",
            Self::Binary { .. } => "binary",
            Self::TooLarge(_) => "too-large",
            Self::Unreadable(_) => "unreadable",
            Self::NotRegular => "not-regular",
            Self::OutsideRoot => "outside-root",
            Self::LinkToSecret => "secret",
            Self::Barred(bar) | Self::Untrusted(bar) => match bar {
                Bar::Excluded => "excluded",
                Bar::Secret => "secret",
                Bar::Ignored | Bar::GitIgnored | Bar::LockFile => "ignored",
            },
        }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error.to_string().into())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound(miss) => miss.fmt(f),
            Self::Mention => f.write_str("not found, so taken for a mention"),
            Self::NoMatch => f.write_str("this wildcard matched no files"),
            Self::EmptyDirectory => f.write_str("this directory holds no files"),
            Self::GlobTooComplex => write!(
                f,
                "left as prose: a glob has at most {} characters and {} stars. Split it into simpler ones",
                limits::GLOB_CHARS,
                limits::GLOB_STARS
            ),
            Self::Binary { size, kind } => {
                write!(f, "looks like a binary file ({}), not injected", Count(*size, "byte"))?;
                match kind {
                    Binary::Image => f.write_str(". Name it with --format=json to attach it as an image"),
                    Binary::Pdf => f.write_str(". Turn it into text with pdftotext first"),
                    Binary::Wide => write!(f, ". {}", Self::UTF16_ADVICE),
                    Binary::Other => Ok(()),
                }
            }
            Self::TooLarge(excess) => excess.fmt(f),
            Self::Unreadable(cause) => write!(f, "could not be read: {cause}. Check its permissions"),
            Self::NotRegular => f.write_str(
                "not a regular file (a pipe, socket, device or broken link), not injected. Pipe its text in instead",
            ),
            Self::OutsideRoot => f.write_str("leads outside the project directory. Allow it with --add-dir"),
            Self::Barred(bar) => f.write_str(match bar {
                Bar::Excluded => "excluded by --exclude or a .refinjectignore file",
                Bar::Secret => "may hold secrets, so it is never swept. Name a file to inject it",
                Bar::Ignored => "skipped by its name. Name a file to inject it",
                Bar::GitIgnored => "ignored by git. Name it, or pass --no-ignore",
                Bar::LockFile => "a lock file. Name it, or pass --no-ignore",
            }),
            Self::Untrusted(_) => write!(f, "{}, so an --untrusted prompt cannot name it", self.reason()),
            Self::LinkToSecret => {
                f.write_str("a symlink to a secret or into .git, not injected. Name the file itself if you mean it")
            }
        }
    }
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not found (no such path under {})", self.searched)?;
        self.suggestion.iter().try_for_each(|reference| write!(f, ". Did you mean {reference}?"))
    }
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, cap) = (Kilobytes(self.size), Kilobytes(self.cap.bytes));
        write!(f, "too large ({size}, cap {cap}), not injected. ")?;
        match self.parts.join(", ").as_str() {
            "" => write!(f, "Raise {}", self.cap.flag),
            parts => write!(f, "Name a part ({parts}) or raise {}", self.cap.flag),
        }
    }
}

/// Something that the ledger adds about a source that went in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remark {
    /// Cut from the middle. `rest` is a reference to what was removed, if one would help.
    Cut {
        removed: u64,
        rest: Option<String>,
    },
    /// Only its first bytes were read.
    Capped {
        size: u64,
        shown: u64,
        rest: Option<String>,
    },
    /// `contents` is the glob that gives the files themselves.
    Listing {
        contents: Option<String>,
    },
    Folded,
}

impl Remark {
    /// The JSON `reason`, if the remark means that something is missing.
    pub fn reason(&self) -> Option<&'static str> {
        match self {
            Self::Cut { .. } => Some("budget"),
            Self::Capped { .. } => Some("too-large"),
            Self::Listing { .. } | Self::Folded => None,
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cut { removed, rest } => {
                write!(f, "{removed} characters removed; ")?;
                match rest {
                    Some(reference) => write!(f, "read them with {reference}"),
                    None => f.write_str("raise --budget to read them"),
                }
            }
            Self::Capped { size, shown, rest } => {
                write!(f, "only the first {shown} of {size} bytes; ")?;
                rest.iter().try_for_each(|reference| write!(f, "read on with {reference} or "))?;
                f.write_str("raise --max-file-size")
            }
            Self::Listing { contents } => {
                let contents = contents.as_deref().unwrap_or("--dirs=contents");
                write!(f, "listing only; {contents} gives the contents")
            }
            Self::Folded => f.write_str("folded to fit"),
        }
    }
}

/// A number and its noun, in the plural unless it is one.
pub struct Count(pub u64, pub &'static str);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.0, self.1, if self.0 == 1 { "" } else { "s" })
    }
}

struct Kilobytes(u64);

impl fmt::Display for Kilobytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            bytes @ ..1024 => Count(bytes, "byte").fmt(f),
            bytes => write!(f, "{} KB", bytes.saturating_add(512) / 1024),
        }
    }
}
