//! A portion is a document and the lines of it that have been granted room so far.

use crate::base::lines::{Lines, Runs};
use crate::load::{Body, Document};
use crate::model::outcome::Shows;
use crate::rank::Purpose;
use crate::render::tagged::{self, Detail};
use crate::render::{Block, Renderer};

/// Not even a text of blanks has this many times the usual bytes for each unit of the budget.
const MAX_TIMES_USUAL: u64 = 64;

pub struct Portion {
    pub document: Document,
    renderer: Renderer,
    /// The new lines of each excerpt that was granted, in order.
    grants: Vec<(Runs, Purpose)>,
    granted: Runs,
    has_excerpts: bool,
    /// The lines that open the pages or cells of a converted text. An excerpt comes with its own.
    openings: Vec<Lines>,
    /// The sizes of the block's tags, and of one gap in it.
    frame: u64,
    gap: u64,
}

/// Whether `bytes` of text are too many for `room` without being measured.
pub fn cannot_fit(renderer: Renderer, bytes: usize, room: u64) -> bool {
    bytes as u64 / MAX_TIMES_USUAL > renderer.unit.in_bytes(room)
}

impl Portion {
    pub fn new(renderer: Renderer, document: Document) -> Self {
        let (granted, mut frame, mut gap) = (Runs::default(), 0, 0);
        if let Body::Text(text) = &document.body {
            let last_line = text.line_number(text.index().line_count());
            gap = tagged::size_of_gap(renderer, &document, last_line);
            let empty =
                tagged::block(renderer, &document, Detail::Shortened(&granted, Shows::Excerpts));
            // The attribute is as long as a few gaps, and both ends may need one.
            frame = renderer.size(&empty) + 5 * gap.min(8) + 2 * gap;
        }
        let openings = document.divisions.as_ref().map_or(Vec::new(), |it| it.openings.clone());
        Self {
            document,
            renderer,
            openings,
            grants: Vec::new(),
            granted,
            has_excerpts: false,
            frame,
            gap,
        }
    }

    /// Grants `lines` if they add no more than `room`, and returns about what they add. The block
    /// is the judge: tokens, above all, do not add up exactly.
    pub fn grant(&mut self, lines: &Runs, kind: Purpose, room: u64) -> Option<u64> {
        let Body::Text(text) = &self.document.body else { return None };
        let past_end = Lines { first: text.index().line_count() + 1, last: u64::MAX };
        let new = self.with_openings(lines).without(&self.granted).without(&past_end.into());
        let bytes = new.iter().map(|lines| text.index().bytes(lines).len()).sum();
        if new.is_empty() || cannot_fit(self.renderer, bytes, room) {
            return None;
        }
        let runs = self.granted.as_slice().len() as u64;
        let joined: u64 = new.iter().map(|lines| self.granted.touching(lines).len() as u64).sum();
        let has_excerpts = self.has_excerpts || kind == Purpose::Content;
        let before = self.overhead(runs, self.has_excerpts);
        let after = self.overhead(runs + new.as_slice().len() as u64 - joined, has_excerpts);
        let content = tagged::size_of_runs(self.renderer, &self.document, &text.runs_of(&new));
        let cost = (content + after).saturating_sub(before);
        if cost > room {
            return None;
        }
        for lines in new.iter() {
            self.granted.insert(lines);
        }
        self.grants.push((new, kind));
        self.has_excerpts = has_excerpts;
        Some(cost)
    }

    fn with_openings(&self, lines: &Runs) -> Runs {
        let before = |run: Lines| {
            self.openings[..self.openings.partition_point(|it| it.first <= run.first)]
                .last()
                .copied()
        };
        lines.iter().chain(lines.iter().filter_map(before)).collect()
    }

    fn overhead(&self, runs: u64, has_excerpts: bool) -> u64 {
        match runs {
            0 => 0,
            _ if has_excerpts => self.frame + (runs - 1) * self.gap,
            _ => self.frame,
        }
    }

    /// Whether any of `lines` that says something has not been granted.
    pub fn lacks_any_of(&self, lines: &Runs) -> bool {
        let Body::Text(text) = &self.document.body else { return false };
        let mut missing = lines
            .without(&self.granted)
            .iter()
            .map(|run| text.index().bytes(run))
            .collect::<Vec<_>>()
            .into_iter();
        missing.any(|bytes| text.as_str()[bytes].contains(char::is_alphanumeric))
    }

    /// Takes back the latest `count` grants.
    pub fn revoke(&mut self, count: usize) {
        self.grants.truncate(self.grants.len().saturating_sub(count));
        self.granted = self.grants.iter().flat_map(|(lines, _)| lines.iter()).collect();
        self.has_excerpts = self.grants.iter().any(|(_, kind)| *kind == Purpose::Content);
    }

    /// `None` if nothing has been granted.
    pub fn block(&self) -> Option<Block> {
        let Body::Text(text) = &self.document.body else { return None };
        let detail = match self.granted.line_count() {
            0 => return None,
            count if count == text.index().line_count() => Detail::Whole,
            _ if self.has_excerpts => Detail::Shortened(&self.granted, Shows::Excerpts),
            _ => Detail::Shortened(&self.granted, Shows::Outline),
        };
        Some(tagged::block(self.renderer, &self.document, detail))
    }
}
