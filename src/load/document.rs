//! A document is a source that has been read and redacted, but not yet rendered.

use std::sync::Arc;

use super::text::Text;
use crate::base::label::Label;
use crate::base::lines::Runs;
use crate::base::listing::Listing;
use crate::formats::convert::Divisions;
use crate::model::advice::PartAdvice;
use crate::model::candidate::{Kind, SourceInfo};
use crate::model::note::LedgerNote;
use crate::model::outcome::Shows;
use crate::model::warning::WarningKind;

#[derive(Debug)]
pub struct Document {
    pub label: Label,
    pub kind: Kind,
    pub body: Body,
    /// Set only for a web page.
    pub title: Option<Label>,
    /// What the block's tag tells the model of it.
    pub note: Option<&'static str>,
    pub shows: Shows,
    /// Set only for the text of a notebook, a PDF or an Office file.
    pub divisions: Option<Divisions>,
    /// Which lines it is, if it is a part.
    pub lines: Runs,
    /// The lines that it was followed for, counted in its own text.
    pub pointed: Runs,
    pub capped: Option<Capped>,
    pub advice: PartAdvice,
    pub notes: Vec<LedgerNote>,
    pub warnings: Vec<WarningKind>,
}

#[derive(Debug)]
pub enum Body {
    Text(Text),
    Listing(Arc<Listing>),
    /// A data URL.
    Image(String),
}

/// Only the first `shown` of `size` bytes were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capped {
    pub shown: u64,
    pub size: u64,
}

impl Capped {
    pub fn of(shown: u64, size: u64) -> Option<Self> {
        if shown < size { Some(Self { shown, size }) } else { None }
    }
}

impl AsRef<str> for Document {
    fn as_ref(&self) -> &str {
        self.text()
    }
}

impl Document {
    pub fn new(info: &SourceInfo, body: Body) -> Self {
        Self {
            label: info.label.clone(),
            kind: info.kind,
            body,
            title: None,
            note: None,
            shows: Shows::Whole,
            divisions: None,
            lines: Runs::default(),
            pointed: Runs::default(),
            capped: None,
            advice: PartAdvice::default(),
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Takes the text of `whole`, which is all of the file that this is a part of.
    pub fn widen_to(&mut self, whole: Self) {
        (self.body, self.shows) = (whole.body, Shows::Whole);
        (self.lines, self.pointed) = (Runs::default(), Runs::default());
        self.notes.retain(|note| !matches!(note, LedgerNote::Lines(_)));
        self.warnings.retain(|kind| !kind.is_about_credentials() && !whole.warnings.contains(kind));
        self.warnings.extend(whole.warnings);
    }

    pub fn is_converted(&self) -> bool {
        self.divisions.is_some()
    }

    /// Its text, which is empty for a listing or an image.
    pub fn text(&self) -> &str {
        match &self.body {
            Body::Text(text) => text.as_str(),
            Body::Listing(_) | Body::Image(_) => "",
        }
    }

    /// A file that holds `content`.
    #[cfg(test)]
    pub fn of_file(label: &str, content: &str) -> Self {
        use super::text::{LineEnds, RawText, Screening};
        let text =
            Text::new(vec![RawText::whole(content.into(), 1)], Screening::OFF, LineEnds::Keep);
        Self::new(&SourceInfo::named(label, Kind::File), Body::Text(text))
    }
}
