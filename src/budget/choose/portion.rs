//! A portion is a document and the lines of it that have been granted room so far.

use crate::base::lines::{Lines, Runs};
use crate::load::{Body, Document, Text};
use crate::model::outcome::Shows;
use crate::rank::Purpose;
use crate::render::tagged::{self, Detail, Marks};
use crate::render::{Block, Renderer};

/// Not even a text of blanks has this many times the usual bytes for each unit of the budget.
const MAX_TIMES_USUAL: u64 = 64;
/// Gap marks become brief before they take one part in this many of the room that a portion has.
const GAPS_OF_ROOM: u64 = 3;

/// A block of one run says so in its tag.
const LONGEST_ATTRIBUTE: &str = " lines=\"100000-200000\"";

pub struct Portion {
    document: Document,
    renderer: Renderer,
    grants: Vec<Grant>,
    granted: Runs,
    has_excerpts: bool,
    /// The size of the granted lines.
    content: u64,
    /// What the grants have been said to cost. Once gaps close or become brief, it is more than the
    /// block's size, and later grants use up the difference.
    charged: u64,
    marks: Marks,
    /// The sizes of the block's tags, of one gap in it, and of a brief one.
    frame: u64,
    gap: u64,
    brief_gap: u64,
}

struct Grant {
    /// The lines that no earlier grant has.
    lines: Runs,
    purpose: Purpose,
    size: u64,
}

/// Whether `bytes` of text are too many for `room` without being measured.
pub fn cannot_fit(renderer: Renderer, bytes: usize, room: u64) -> bool {
    bytes as u64 / MAX_TIMES_USUAL > renderer.unit.in_bytes(room)
}

/// The most that a shortened block of `document` takes beside its lines and the gaps between them.
pub fn frame_size(renderer: Renderer, document: &Document, marks: &Marks) -> u64 {
    let Body::Text(text) = &document.body else { return 0 };
    let (gap, _) = tagged::sizes_of_gap(renderer, document, text);
    let nothing = Detail::Shortened(&Runs::default(), Shows::Excerpts);
    let empty = tagged::marked_block(renderer, document, nothing, marks);
    // Both ends may need a gap.
    renderer.size(&empty) + tagged::size_of_text(renderer, LONGEST_ATTRIBUTE) + 2 * gap
}

impl Portion {
    pub fn new(renderer: Renderer, document: Document) -> Self {
        Self::with_marks(renderer, document, Marks::default())
    }

    pub fn with_marks(renderer: Renderer, document: Document, marks: Marks) -> Self {
        let (gap, brief_gap) = match &document.body {
            Body::Text(text) => tagged::sizes_of_gap(renderer, &document, text),
            Body::Listing(_) | Body::Image(_) => (0, 0),
        };
        Self {
            frame: frame_size(renderer, &document, &marks),
            document,
            renderer,
            grants: Vec::new(),
            granted: Runs::default(),
            has_excerpts: false,
            content: 0,
            charged: 0,
            marks,
            gap,
            brief_gap,
        }
    }

    /// Grants `lines` if they add no more than `room`, and returns about what they add. The block
    /// is the judge: tokens, above all, do not add up exactly. Blank lines and closing brackets are
    /// granted only beside other lines, so no block holds those alone.
    pub fn grant(&mut self, lines: &Runs, purpose: Purpose, room: u64) -> Option<u64> {
        let Body::Text(text) = &self.document.body else { return None };
        let most = self.charged.saturating_add(room);
        let past_end = Lines { first: text.index().line_count() + 1, last: u64::MAX };
        let new = self.with_openings(lines).without(&self.granted).without(&past_end.into());
        let bytes = new.iter().map(|lines| text.index().bytes(lines).len()).sum();
        if new.is_empty() || cannot_fit(self.renderer, bytes, most.saturating_sub(self.size())) {
            return None;
        }
        let joined: usize = new.iter().map(|lines| self.granted.touching(lines).len()).sum();
        if joined == 0 && says_nothing(text, &new) {
            return None;
        }
        let runs = (self.granted.as_slice().len() + new.as_slice().len() - joined) as u64;
        let has_excerpts = self.has_excerpts || purpose == Purpose::Content;
        let are_gaps_brief = self.marks.are_gaps_brief
            || (has_excerpts && (runs + 1) * self.gap > most / GAPS_OF_ROOM);
        let size = tagged::size_of_runs(self.renderer, &self.document, &text.runs_of(&new));
        let total = self.content + size + self.overhead(runs, has_excerpts, are_gaps_brief);
        if total > most {
            return None;
        }
        self.granted.extend(new.iter());
        self.grants.push(Grant { lines: new, purpose, size });
        (self.has_excerpts, self.marks.are_gaps_brief) = (has_excerpts, are_gaps_brief);
        let cost = total.saturating_sub(self.charged);
        self.content += size;
        self.charged += cost;
        Some(cost)
    }

    /// `lines`, and each gap beside them of under `most` bytes.
    pub fn bridged(&self, lines: &Runs, most: usize) -> Runs {
        let Body::Text(text) = &self.document.body else { return lines.clone() };
        let shown = Runs::from_iter(self.granted.iter().chain(lines.iter()));
        let gaps =
            Runs::from(Lines { first: 1, last: text.index().line_count().max(1) }).without(&shown);
        let small = gaps
            .iter()
            .filter(|&gap| !lines.touching(gap).is_empty() && text.index().bytes(gap).len() < most);
        lines.iter().chain(small).collect()
    }

    pub fn size_of_new(&self, lines: &Runs) -> u64 {
        let Body::Text(text) = &self.document.body else { return 0 };
        tagged::size_of_runs(
            self.renderer,
            &self.document,
            &text.runs_of(&lines.without(&self.granted)),
        )
    }

    /// An excerpt of a converted text comes with the lines that open its page, cell or sheet.
    fn with_openings(&self, lines: &Runs) -> Runs {
        let openings = self.document.divisions.as_ref().map_or(&[][..], |it| &it.openings);
        let before = |run: Lines| {
            openings[..openings.partition_point(|it| it.first <= run.first)].last().copied()
        };
        lines.iter().chain(lines.iter().filter_map(before)).collect()
    }

    /// About the size of the block.
    fn size(&self) -> u64 {
        let runs = self.granted.as_slice().len() as u64;
        self.content + self.overhead(runs, self.has_excerpts, self.marks.are_gaps_brief)
    }

    fn overhead(&self, runs: u64, has_excerpts: bool, are_gaps_brief: bool) -> u64 {
        match runs {
            0 => 0,
            _ if !has_excerpts => self.frame,
            _ if are_gaps_brief => self.frame + (runs - 1) * self.brief_gap,
            _ => self.frame + (runs - 1) * self.gap,
        }
    }

    /// Whether any of `lines` that says something has not been granted.
    pub fn lacks_any_of(&self, lines: &Runs) -> bool {
        let Body::Text(text) = &self.document.body else { return false };
        !says_nothing(text, &lines.without(&self.granted))
    }

    /// Takes back the latest `count` grants.
    pub fn revoke(&mut self, count: usize) {
        self.grants.truncate(self.grants.len().saturating_sub(count));
        self.granted = self.grants.iter().flat_map(|grant| grant.lines.iter()).collect();
        self.has_excerpts = self.grants.iter().any(|grant| grant.purpose == Purpose::Content);
        self.content = self.grants.iter().map(|grant| grant.size).sum();
        self.charged = self.size();
    }

    /// `None` if nothing has been granted.
    pub fn block(&self) -> Option<Block> {
        let Body::Text(text) = &self.document.body else { return None };
        let detail = match self.granted.line_count() {
            0 => return None,
            count if count == text.index().line_count() && self.marks.clipped.is_empty() => {
                Detail::Whole
            }
            _ if self.has_excerpts => Detail::Shortened(&self.granted, Shows::Excerpts),
            _ => Detail::Shortened(&self.granted, Shows::Outline),
        };
        Some(tagged::marked_block(self.renderer, &self.document, detail, &self.marks))
    }
}

/// Whether `lines` are all blank, or only close what other lines opened.
fn says_nothing(text: &Text, lines: &Runs) -> bool {
    let mut words = lines.iter().flat_map(|run| {
        text.as_str()[text.index().bytes(run)]
            .split(|c: char| c.is_whitespace() || ")]};,".contains(c))
    });
    words.all(|word| matches!(word, "" | "end"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_lines_and_closing_brackets_need_a_neighbour() {
        let document = Document::of_file("a.js", "f(() => {\n  g()\n});\n\n");
        let mut portion = Portion::new(Renderer::PLAIN, document);
        let closing = Lines { first: 3, last: 4 }.into();
        assert_eq!(portion.grant(&closing, Purpose::Content, 999), None);
        assert!(portion.block().is_none());
        portion.grant(&Lines::one(2).into(), Purpose::Content, 999);
        portion.grant(&closing, Purpose::Content, 999);
        assert_eq!(portion.block().unwrap().lines, Lines { first: 2, last: 4 }.into());
    }
}
