//! A source is one thing that may go in: a file or a part of one, a listing, a page, an image,
//! piped material. It starts as a
//! [`Candidate`], and the budget turns it into a [`Source`], which is one row of the ledger.

use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use crate::access::jail::{Jail, Place};
use crate::access::web::Page;
use crate::base::decode::{Decoded, ImageType};
use crate::base::label::Label;
use crate::model::outcome::{Outcome, Problem};
use crate::text::listing::Listing;
use crate::text::part::{Extent, Lines};
use crate::text::scan;

/// A reference as it was finally read.
#[derive(Clone, Debug)]
pub struct Token {
    /// Its target, without quotes or peeled punctuation.
    pub text: String,
    /// Where it stands in the prompt, with its `@`.
    pub span: Range<usize>,
}

/// A position in a short list. It is narrow because a large tree has a subject for every file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Index(u32);

impl Index {
    pub fn new(position: usize) -> Option<Self> {
        position.try_into().ok().map(Self)
    }

    pub fn of<T>(self, list: &[T]) -> &T {
        &list[self.0 as usize]
    }
}

/// Who a source is, whatever becomes of it.
#[derive(Clone, Debug)]
pub struct Subject {
    pub label: Label,
    pub kind: Kind,
    pub tier: Tier,
    /// The index of the token that brought it.
    pub token: Option<Index>,
    /// The index of the jail's base that its label starts from.
    pub base: Option<Index>,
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
}

impl Kind {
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
    /// Swept in by a glob or a directory.
    Derived,
}

#[derive(Debug)]
pub struct Candidate {
    pub subject: Subject,
    /// Where its text comes from, or why it has none.
    pub origin: Result<Origin, Problem>,
}

#[derive(Debug)]
pub enum Origin {
    File(Place),
    Part(Place, Box<Extent>),
    Image(Place, ImageType),
    Listing(Box<Listing>),
    Page(Box<Page>),
    Piped(Box<Decoded>),
}

#[derive(Debug)]
pub struct Source {
    pub subject: Subject,
    pub outcome: Outcome,
}

impl Subject {
    pub fn named(label: &str, kind: Kind) -> Self {
        Self { label: Label::new(label), kind, tier: Tier::Named, token: None, base: None }
    }

    /// Its label, with the part if it names one.
    pub fn full_name(&self, tokens: &[Token]) -> Label {
        match (self.tier, self.token) {
            (Tier::Named, Some(token)) => Label::new(&token.of(tokens).text),
            _ => self.label.clone(),
        }
    }

    /// A reference to `part` of its file, which is at `place`, for advice.
    pub fn reference(&self, jail: &Jail, place: &Place, part: &str) -> Option<String> {
        // A plain path as typed has found the file once. Other labels may hold an escape or a
        // part, and a swept file's could find another file from an earlier base.
        let typed = self.label.as_str();
        let is_plain =
            !typed.contains('\\') && Path::new(typed).file_name() == place.path().file_name();
        match self.tier {
            Tier::Named if is_plain => scan::pasteable(typed, part),
            _ => scan::pasteable(&jail.way_to(place), part),
        }
    }
}

impl Origin {
    /// The file that it is read from.
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::File(place) | Self::Part(place, _) | Self::Image(place, _) => Some(place),
            Self::Listing(_) | Self::Page(_) | Self::Piped(_) => None,
        }
    }

    /// Which lines it is, if it is a part.
    pub fn lines(&self) -> Option<Lines> {
        match self {
            Self::Part(_, extent) => Some(extent.lines),
            Self::Page(page) => page.lines,
            _ => None,
        }
    }

    pub fn first_line(&self) -> u64 {
        self.lines().map_or(1, |lines| lines.first)
    }
}

impl Candidate {
    /// What becomes of it if it is never loaded.
    pub fn unloaded_outcome(&self) -> Outcome {
        match &self.origin {
            Ok(_) => Outcome::Dropped,
            Err(problem) => Outcome::of(problem.clone(), self.subject.tier),
        }
    }
}

impl Source {
    pub fn zip(candidates: Vec<Candidate>, outcomes: Vec<Outcome>) -> Vec<Self> {
        let source = |(Candidate { subject, origin }, outcome)| {
            // Left for the process's end, which frees a large tree's paths much faster.
            std::mem::forget(origin);
            Self { subject, outcome }
        };
        candidates.into_iter().zip(outcomes).map(source).collect()
    }
}
