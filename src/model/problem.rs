//! A problem is why a source cannot go in. Each has one sentence, which ends in the next step.

use std::fmt;
use std::io;

use super::outcome::{Count, FetchFailure};
use crate::access::filter::Bar;
use crate::base::decode::Binary;
use crate::base::label::Label;
use crate::base::limits;
use crate::base::size::FileCap;
use crate::render::name_list;
use crate::text::part::Absence;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    NotFound(Box<Miss>),
    /// A target such as `alice` that names nothing and does not look like a path.
    Mention,
    NoMatch,
    EmptyDirectory,
    GlobTooComplex,
    NoSuchPart(Box<NoPart>),
    Binary {
        size: u64,
        kind: Binary,
    },
    TooLarge(Box<Excess>),
    ImageTooLarge(u64),
    TooManyImages,
    Unreadable(Box<Label>, io::ErrorKind),
    NotRegular,
    /// A link whose own name matches a glob, though its target does not.
    LinkElsewhere,
    OutsideRoot,
    Barred(Bar),
    /// Barred although it was named, because of `--untrusted`.
    Untrusted(Bar),
    LinkToSecret,
    Fetch(Box<FetchFailure>),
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoPart {
    pub absence: Absence,
    /// A reference that would work.
    pub example: Option<String>,
}

impl Problem {
    pub const UTF16_ADVICE: &str = "If it is UTF-16 without a byte-order mark, pass \
                                    --encoding=utf-16le or utf-16be";

    /// Whether the model may be told that it is missing: it exists, and is neither excluded nor
    /// secret.
    pub fn is_nameable(&self) -> bool {
        match self {
            Self::Barred(bar) | Self::Untrusted(bar) => !matches!(bar, Bar::Excluded | Bar::Secret),
            Self::NoSuchPart(_)
            | Self::Binary { .. }
            | Self::TooLarge(_)
            | Self::ImageTooLarge(_)
            | Self::TooManyImages
            | Self::Unreadable(..)
            | Self::NotRegular
            | Self::Fetch(_) => true,
            Self::NotFound(_)
            | Self::Mention
            | Self::NoMatch
            | Self::EmptyDirectory
            | Self::GlobTooComplex
            | Self::LinkElsewhere
            | Self::OutsideRoot
            | Self::LinkToSecret => false,
        }
    }

    pub fn reason(&self) -> &'static str {
        match self {
            Self::NotFound(_) | Self::Mention => "not-found",
            Self::NoMatch | Self::EmptyDirectory | Self::LinkElsewhere => "no-match",
            Self::GlobTooComplex => "glob-too-complex",
            Self::Binary { .. } => "binary",
            Self::TooLarge(_) | Self::ImageTooLarge(_) => "too-large",
            Self::TooManyImages => "limit",
            Self::NoSuchPart(_) => "no-such-part",
            Self::Unreadable(..) => "unreadable",
            Self::NotRegular => "not-regular",
            Self::OutsideRoot => "outside-root",
            Self::LinkToSecret => "secret",
            Self::Fetch(failure) => failure.reason(),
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
        Self::Unreadable(Label::new(&error.to_string()).into(), error.kind())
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
            Self::NoSuchPart(no_part) => no_part.fmt(f),
            Self::ImageTooLarge(size) => write!(f, "too large for an image ({}, cap {} MiB), not attached. Scale it down", Kilobytes(*size), limits::IMAGE_BYTES >> 20),
            Self::TooManyImages => write!(f, "not attached: a prompt may hold {} images. Split it up", limits::IMAGES),
            Self::Fetch(failure) => failure.fmt(f),
            Self::Unreadable(cause, kind) => {
                let advice = match kind {
                    io::ErrorKind::PermissionDenied => "Check its permissions",
                    io::ErrorKind::OutOfMemory => "Name a part of it",
                    _ => "Check that it is still there and in order",
                };
                write!(f, "could not be read: {cause}. {advice}")
            }
            Self::NotRegular => f.write_str("not a regular file (a pipe, socket, device or broken link), not injected"),
            Self::LinkElsewhere => f.write_str("a symlink to a file that the glob does not match. Name it"),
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

impl fmt::Display for NoPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.absence {
            Absence::Lines(count) => write!(
                f,
                "no such lines: it has {}, and a range counts up from 1",
                Count(*count, "line")
            ),
            Absence::Heading { total: 0, .. } => f.write_str("no such heading: it has none"),
            Absence::Heading { some, total } => {
                write!(
                    f,
                    "no such heading: it has {}",
                    name_list(some.iter().map(|slug| format!("#{slug}")), *total)
                )
            }
            Absence::Malformed => {
                f.write_str("the file exists, but what follows its name is no range of lines")
            }
            Absence::NotMarkdown => {
                f.write_str("only Markdown has named sections, so give line numbers")
            }
            Absence::MarkdownTooLarge => write!(
                f,
                "over {} MiB is too large to search for a heading, so give line numbers",
                limits::MARKDOWN_BYTES >> 20
            ),
        }?;
        self.example.iter().try_for_each(|reference| write!(f, ". Try {reference}"))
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

struct Kilobytes(u64);

impl fmt::Display for Kilobytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            bytes @ ..1024 => Count(bytes, "byte").fmt(f),
            bytes => write!(f, "{} KB", bytes.saturating_add(512) / 1024),
        }
    }
}
