//! Why a file does not have the part that was asked for, and what it has instead.

use std::fmt;

use crate::base::limits;
use crate::base::wording::{Count, name_list};
use crate::code::definitions::{Definitions, Name, ParseError};
use crate::formats::convert;
use crate::redact;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MissingPart {
    /// The file has this many lines.
    Lines(u64),
    /// The slugs of some of the headings that it does have.
    Heading {
        some: Vec<String>,
        total: usize,
    },
    /// The nearest names that it does define.
    Definition(Vec<String>),
    InConverted(convert::NoSuchPart),
    EmptyOutline,
    Malformed,
    UnknownLanguage,
    Unparsed(ParseError),
    MarkdownTooLarge,
}

impl MissingPart {
    /// None of `files` defines `name`.
    pub fn definition(name: &Name, files: &[Definitions]) -> Self {
        Self::Definition(redact::harmless(Definitions::nearest(files, name)))
    }

    /// A part that the file does have.
    pub fn example(&self) -> String {
        match self {
            Self::Lines(0) | Self::EmptyOutline => String::new(),
            Self::InConverted(missing) => missing.example(),
            Self::Lines(count) => format!(":1-{}", count.min(&20)),
            Self::Heading { some, .. } | Self::Definition(some) if !some.is_empty() => {
                format!("#{}", some[0])
            }
            _ => ":1-20".into(),
        }
    }
}

impl fmt::Display for MissingPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lines(count) => {
                let lines = Count(*count, "line");
                write!(f, "no such lines: it has {lines}, and a range counts up from 1")
            }
            Self::Heading { total: 0, .. } => f.write_str("no such heading: it has none"),
            Self::Heading { some, .. } if some.is_empty() => f.write_str("no such heading"),
            Self::Heading { some, total } => {
                let slugs = name_list(some.iter().map(|slug| format!("#{slug}")), *total);
                write!(f, "no such heading: it has {slugs}")
            }
            Self::Definition(nearest) if nearest.is_empty() => f.write_str("no such definition"),
            Self::Definition(nearest) => {
                write!(f, "no such definition: the nearest are {}", nearest.join(", "))
            }
            Self::EmptyOutline => f.write_str("no outline: it has no definitions or headings"),
            Self::Malformed => f.write_str(
                "the file exists, but what follows its name is no range of lines and no name",
            ),
            Self::UnknownLanguage => f.write_str(
                "only Markdown and code in a known language have named parts, so give line numbers",
            ),
            Self::InConverted(missing) => missing.fmt(f),
            Self::Unparsed(error) => error.fmt(f),
            Self::MarkdownTooLarge => write!(
                f,
                "over {} MiB is too large to search for a heading, so give line numbers",
                limits::MARKDOWN_BYTES >> 20
            ),
        }
    }
}
