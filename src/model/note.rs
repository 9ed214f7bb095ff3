//! A ledger note is something that the ledger adds about a source that went in.

use std::fmt;

use super::outcome::Shows;
use super::reason::Reason;
use crate::access::web::MissedFragment;
use crate::base::lines::Runs;
use crate::base::wording::{Count, name_list};
use crate::formats::convert::{Gaps, NotebookFault};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LedgerNote {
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
    /// `--fit` kept only some of its lines.
    Shortened {
        shows: Shows,
        kept: u64,
        total: u64,
    },
    /// `--auto` wanted only some of its lines, and they are all there.
    Chosen {
        shows: Shows,
        kept: u64,
        total: u64,
    },
    /// `--fit` shows only pieces of this many long lines.
    Clipped(u64),
    /// This many followed places are not in the file.
    MissedPlaces(u64),
    /// The listing that `--fit` adds.
    Overview,
    Lines(Runs),
    Outline,
    NoSuchFragment(MissedFragment),
    /// The same for a notebook, a PDF or an Office file that was fetched.
    ForeignFragment(MissedFragment),
    /// What converting left out. `raw` is a reference that gives it, if one does.
    Gaps {
        gaps: Gaps,
        raw: Option<String>,
    },
    DamagedNotebook(NotebookFault),
    /// A reference to the text of a saved page whose source did not fit.
    PageText(String),
}

impl LedgerNote {
    /// The JSON `reason`, if the note means that something is missing.
    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Cut { .. } | Self::Shortened { .. } => Some(Reason::Budget),
            Self::Capped { .. } => Some(Reason::TooLarge),
            Self::Gaps { gaps, .. } if gaps.are_damage() => Some(Reason::Unreadable),
            _ => None,
        }
    }
}

impl fmt::Display for LedgerNote {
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
                if let Some(reference) = rest {
                    write!(f, "read on with {reference} or ")?;
                }
                f.write_str("raise --max-file-size")
            }
            Self::Listing { contents } => {
                let contents = contents.as_deref().unwrap_or("--dirs=contents");
                write!(f, "listing only; {contents} gives the contents")
            }
            Self::NoSuchFragment(missed) => write!(f, "the whole page, since {missed}"),
            Self::ForeignFragment(missed) => write!(f, "the whole document, since {missed}"),
            Self::Gaps { gaps, raw: None } => gaps.fmt(f),
            Self::Gaps { gaps, raw: Some(raw) } => write!(f, "{gaps}; {raw} gives the raw JSON"),
            Self::DamagedNotebook(fault) => {
                write!(f, "plain text, since {fault}; mend that to get its cells")
            }
            Self::PageText(reference) => write!(f, "{reference} gives its text without the markup"),
            Self::Lines(runs) => write_lines(f, runs),
            Self::Shortened { shows, kept, total } | Self::Chosen { shows, kept, total } => {
                let detail = if *shows == Shows::Outline { "outline" } else { "excerpts" };
                write!(f, "{detail}, {kept} of {total} lines")
            }
            Self::Clipped(count) => write!(f, "{} shown in part", Count(*count, "long line")),
            Self::MissedPlaces(count) => write!(f, "{} not found in it", Count(*count, "place")),
            Self::Overview => f.write_str("a listing of what there was to choose from"),
            Self::Outline => f.write_str("outline"),
            Self::Folded => f.write_str("folded to fit"),
        }
    }
}

fn write_lines(f: &mut fmt::Formatter<'_>, runs: &Runs) -> fmt::Result {
    const MAX_RUNS: usize = 5;
    let noun = if runs.line_count() == 1 { "line" } else { "lines" };
    let spelled = runs.iter().take(MAX_RUNS).map(|run| match run.count() {
        1 => run.first.to_string(),
        _ => run.to_string(),
    });
    write!(f, "{noun} {}", name_list(spelled, runs.as_slice().len()))
}
