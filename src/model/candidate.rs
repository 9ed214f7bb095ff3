//! A source is one thing that may go in: a file or a part of one, a listing, a page, an image or
//! piped material. A candidate is a source that has been found, and that the budget has yet to
//! judge. A file is read only then, while a page or piped material comes with its text.

use std::num::NonZeroU32;
use std::sync::Arc;

use serde::Serialize;

use super::problem::Problem;
use super::reference::{ReferenceId, ResolvedReference};
use crate::access::jail::JailedPath;
use crate::access::web::Page;
use crate::base::decode::{Decoded, ImageType};
use crate::base::label::Label;
use crate::base::listing::Listing;
use crate::formats::convert::Converted;
use crate::prompt::part::{Extent, FollowedLines};
use crate::rank::Mark;

#[derive(Debug)]
pub struct Candidate {
    pub info: SourceInfo,
    /// Where its text comes from, or why it has none.
    pub origin: Result<Origin, Problem>,
}

#[derive(Debug)]
pub enum Origin {
    File(JailedPath),
    /// At least one extent, in order.
    Part(JailedPath, Box<[Extent]>),
    Outline(JailedPath),
    Followed(JailedPath, Box<FollowedLines>),
    /// A file that may be a notebook, a PDF or an Office file, and the fragment that names a part.
    Convertible(JailedPath, Option<Box<str>>),
    /// One of those that was piped or fetched.
    Converted(Box<Converted>, Option<Box<str>>),
    /// An HTML file to take as text, and the fragment that says how much of it.
    SavedPage(JailedPath, Box<str>),
    Image(JailedPath, ImageType),
    Listing(JailedPath, Arc<Listing>),
    Page(Box<Page>),
    /// Piped material, or the diff of `--diff`.
    Piped(Arc<Decoded>),
}

impl Candidate {
    /// The file or directory that it shows some of.
    pub fn path(&self) -> Option<&JailedPath> {
        match self.origin.as_ref().ok()? {
            Origin::File(path)
            | Origin::Part(path, _)
            | Origin::Outline(path)
            | Origin::Followed(path, _)
            | Origin::Convertible(path, _)
            | Origin::SavedPage(path, _)
            | Origin::Image(path, _)
            | Origin::Listing(path, _) => Some(path),
            Origin::Converted(..) | Origin::Page(_) | Origin::Piped(_) => None,
        }
    }
}

/// What the ledger says of a source, whatever becomes of it.
#[derive(Clone, Debug)]
pub struct SourceInfo {
    pub label: Label,
    pub kind: Kind,
    pub why: Why,
    /// The reference that brought the source.
    pub reference: Option<ReferenceId>,
    /// The jail's base that its label starts from.
    pub base: Option<BaseId>,
    /// Set only where a rank will need it.
    pub mark: Option<Mark>,
}

/// Which of the jail's bases. It is narrow because every file of a large tree holds one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BaseId(NonZeroU32);

impl BaseId {
    pub fn new(index: usize) -> Option<Self> {
        NonZeroU32::new((index + 1).try_into().ok()?).map(Self)
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    File,
    Directory,
    Glob,
    Url,
    Stdin,
    Image,
    /// That of `--diff`.
    Diff,
}

impl Kind {
    /// Whether it is another program's output, which no reference can ask for again.
    pub fn is_tool_output(self) -> bool {
        matches!(self, Self::Stdin | Self::Diff)
    }

    /// What a target that was not found looks like.
    pub fn of_unfound(target: &str) -> Self {
        match target {
            _ if target.contains(['*', '?']) => Self::Glob,
            _ if target.ends_with('/') => Self::Directory,
            _ => Self::File,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// Written out by the user.
    Named,
    /// Swept in by a glob or a directory, or brought by `--follow`.
    Derived,
}

/// Why a candidate is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    /// The user wrote it out.
    Named,
    /// A glob or a directory of the prompt holds it.
    Swept,
    /// A diff, an error or a list of hits points at it.
    Followed,
    /// `--auto` searches the project, and makes it a source only if something leads there.
    Searched,
    /// It is a new file that the diff of `--diff` leaves out.
    Untracked,
}

impl SourceInfo {
    pub fn tier(&self) -> Tier {
        if self.why == Why::Named { Tier::Named } else { Tier::Derived }
    }

    pub fn named(label: &str, kind: Kind) -> Self {
        Self {
            label: Label::new(label),
            kind,
            why: Why::Named,
            reference: None,
            base: None,
            mark: None,
        }
    }

    /// Whether `--follow` brought it, rather than a reference.
    pub fn is_followed(&self) -> bool {
        self.why == Why::Followed
    }

    /// Its label, with the part if it names one.
    pub fn full_name(&self, references: &[ResolvedReference]) -> Label {
        match (self.tier(), self.reference) {
            (Tier::Named, Some(reference)) => Label::new(&reference.get(references).text),
            _ => self.label.clone(),
        }
    }
}
