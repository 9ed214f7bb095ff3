//! The named sources. Each goes in whole if it can, and the largest are shortened to an equal share.

use std::cell::OnceCell;
use std::cmp::Reverse;

use super::packer::Packer;
use super::portion::{Portion, cannot_fit, frame_size};
use crate::base::lines::{Lines, Runs};
use crate::budget::shares::{self, Allotment, Demand};
use crate::budget::shown::ShownLines;
use crate::budget::{Plan, Planner, repeats, shrink};
use crate::load::{Body, Document, Run};
use crate::model::candidate::{Candidate, Kind, Why};
use crate::model::note::LedgerNote;
use crate::model::outcome::{Outcome, Shows};
use crate::model::problem::Problem;
use crate::rank::Query;
use crate::rank::shorten::{self, ContentKind, Room, Shortening};
use crate::render::tagged::{self, Detail, Marks};
use crate::render::{Block, Renderer};

/// Documents past this many bytes are measured and let go, and read again if they go in.
const BYTES_HELD: usize = 128 << 20;

#[derive(Default)]
pub struct Requested {
    sources: Vec<Source>,
    /// Whether some were left unopened, because those before them already take all the room.
    is_overfull: bool,
}

struct Source {
    index: usize,
    demand: Demand,
    document: Option<Document>,
}

impl Requested {
    /// Measures the named candidates.
    pub fn load(planner: Planner<'_>, plan: &mut Plan) -> Self {
        let (mut asked, mut held, mut needed) = (Self::default(), 0, 0);
        for index in planner.loadable_if(|info| info.why == Why::Named) {
            if needed > planner.budget {
                asked.is_overfull = true;
                break;
            }
            match planner.load(index) {
                Ok(document) => {
                    let size = whole_size(planner, &document);
                    let least = shrink::least(planner.renderer, &document).min(size);
                    (held, needed) = (held + document.text().len(), needed + least);
                    let document = Some(document).filter(|_| held <= BYTES_HELD);
                    asked.sources.push(Source { index, demand: Demand { size, least }, document });
                }
                Err(outcome) => plan.outcomes[index] = outcome,
            }
        }
        asked
    }

    /// What the sources would take whole, or at least more than the budget.
    pub fn size(&self) -> u64 {
        let sizes = self.sources.iter().map(|source| source.demand.size);
        sizes.sum::<u64>() + if self.is_overfull { u64::from(u32::MAX) } else { 0 }
    }

    /// Admits the sources within `room`. If it `shows_once`, no line of a file goes in twice.
    pub fn admit(mut self, planner: Planner<'_>, plan: &mut Plan, room: u64, shows_once: bool) {
        let demands = Vec::from_iter(self.sources.iter().map(|source| source.demand));
        let Allotment { kept, share } = shares::allot(room, &demands, &[], |_, _| 0);
        self.sources.truncate(kept.named);
        // The largest of those that stay whole go first, since they can hold most of the others.
        self.sources.sort_by_key(|it| (it.demand.size > share, Reverse(it.demand.size)));
        let (mut shown, mut blocks) = (ShownLines::default(), Vec::new());
        let queries = [OnceCell::new(), OnceCell::new()];
        for Source { index, demand, document } in self.sources {
            let candidate = &planner.candidates[index];
            let block = document.map_or_else(|| planner.load(index), Ok).and_then(|document| {
                let repeated = repeated_lines(&shown, candidate, &document)?;
                let kind = document.kind;
                let query = || {
                    queries[usize::from(kind.is_tool_output())]
                        .get_or_init(|| super::query(planner, kind))
                };
                Ok(within(planner, index, document, query, demand.size.min(share), &repeated))
            });
            match block {
                Ok(Some(block)) => {
                    if shows_once && repeats::has_file_lines(candidate, block.shown.shows) {
                        shown.add(candidate, &block);
                    }
                    blocks.push((index, block));
                }
                Ok(None) => {}
                Err(outcome) => plan.outcomes[index] = outcome,
            }
        }
        blocks.sort_by_key(|(index, _)| *index);
        for (index, block) in blocks {
            planner.admit_and_charge(plan, index, block);
        }
    }
}

/// The lines of `document` that are `shown` of its file, counted within the document's own text.
fn repeated_lines(
    shown: &ShownLines<'_>,
    candidate: &Candidate,
    document: &Document,
) -> Result<Runs, Outcome> {
    let in_file = shown.of_file(candidate);
    let Body::Text(text) = &document.body else { return Ok(Runs::default()) };
    if in_file.is_empty() || !repeats::has_file_lines(candidate, Shows::Excerpts) {
        return Ok(Runs::default());
    }
    let repeated = Runs::from_iter(text.runs().into_iter().map(Run::lines)).positions_of(&in_file);
    if repeated.line_count() == text.index().line_count() {
        return Err(Outcome::Skipped(Problem::AlreadyShown));
    }
    Ok(repeated)
}

/// The size of the document's whole block, or some size over the budget if it is far over.
fn whole_size(planner: Planner<'_>, document: &Document) -> u64 {
    let Planner { renderer, budget, .. } = planner;
    match &document.body {
        Body::Text(text) if cannot_fit(renderer, text.as_str().len(), budget) => budget + 1,
        Body::Listing(_) => {
            shrink::within(renderer, document, u64::MAX).map_or(0, |it| renderer.size(&it))
        }
        _ => renderer.size(&tagged::block(renderer, document, Detail::Whole)),
    }
}

/// The best block of at most `limit` for `document`, which is the candidate at `index`, without the
/// `repeated` lines.
fn within<'q>(
    planner: Planner<'_>,
    index: usize,
    document: Document,
    query: impl Fn() -> &'q Query,
    limit: u64,
    repeated: &Runs,
) -> Option<Block> {
    let (renderer, fits) = (planner.renderer, whole_size(planner, &document) <= limit);
    match &document.body {
        Body::Text(text) if fits && !repeated.is_empty() => {
            let rest =
                Runs::from(Lines { first: 1, last: text.index().line_count() }).without(repeated);
            let block =
                tagged::block(renderer, &document, Detail::Shortened(&rest, Shows::Excerpts));
            if renderer.size(&block) <= limit {
                return Some(as_chosen(block));
            }
        }
        Body::Text(_) if !fits => {}
        _ => return shrink::within(renderer, &document, limit),
    }
    let block = shortened(renderer, document, query(), limit, repeated);
    // Where not one line has room, the two ends of the text may.
    block.or_else(|| {
        shrink::within(renderer, &planner.load(index).ok().filter(|_| repeated.is_empty())?, limit)
    })
}

/// Makes the ledger say that the lines of `block` were all that was wanted, not all that fitted.
pub fn as_chosen(mut block: Block) -> Block {
    for note in &mut block.shown.notes {
        if let LedgerNote::Shortened { shows, kept, total } = *note {
            *note = LedgerNote::Chosen { shows, kept, total };
        }
    }
    block
}

fn shortened(
    renderer: Renderer,
    mut document: Document,
    query: &Query,
    limit: u64,
    repeated: &Runs,
) -> Option<Block> {
    let Body::Text(text) = &document.body else { return None };
    let last_number = Run { first: text.line_number(text.index().line_count()), text: "\n" };
    let room = Room {
        size: limit.saturating_sub(frame_size(renderer, &document, &Marks::default())),
        bytes: renderer.unit.in_bytes(limit),
        per_line: tagged::size_of_runs(renderer, &document, &[last_number]),
        measure: &|text| tagged::size_of_text(renderer, text),
    };
    let Shortening { clipped, excerpts, file_names } =
        shorten::shorten(content_kind(&document), query, text.as_str(), &room);
    let mut marks = Marks { file_names, ..Marks::default() };
    if let (Body::Text(text), Some(clipped)) = (&mut document.body, clipped) {
        text.clip_to(clipped.text);
        marks.clipped = clipped.lines;
    }
    let mut packer = Packer::new(renderer, limit);
    packer.add_portion(0, Portion::with_marks(renderer, document, marks));
    for (lines, purpose) in excerpts {
        packer.take(0, &lines.without(repeated), purpose);
    }
    packer.finish().remove(&0)
}

fn content_kind(document: &Document) -> ContentKind<'_> {
    if let Some(divisions) = &document.divisions {
        return ContentKind::of_converted(divisions);
    }
    match document.kind {
        Kind::Stdin | Kind::Diff => ContentKind::of_piped(document.text()),
        Kind::Url if document.title.is_some() => ContentKind::of_page(),
        _ => ContentKind::of_file(document.label.as_str(), document.text()),
    }
}
