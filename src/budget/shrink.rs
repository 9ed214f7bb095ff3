//! Making one tagged block smaller: a text loses its middle, a followed one the lines furthest
//! from its places, and a listing folds.

use crate::base::bisect::largest_fitting;
use crate::base::cut::{self, Cut};
use crate::base::decode;
use crate::base::lines::{Lines, Runs};
use crate::base::listing::Fold;
use crate::load::{Body, Document, Run, Text};
use crate::model::outcome::Shows;
use crate::render::tagged::{self, Detail};
use crate::render::{Block, Renderer};

/// The fullest block of at most `limit`, or `None` if not even the frame fits.
pub fn within(renderer: Renderer, document: &Document, limit: u64) -> Option<Block> {
    if let Some(block) = around_pointed(renderer, document, limit) {
        return Some(block);
    }
    match &document.body {
        Body::Text(text) => {
            let long_line = usize::try_from(renderer.unit.in_bytes(limit)).unwrap_or(usize::MAX);
            // Each try writes the block anew, so the steps are a few to the percent.
            let (length, step) = (text.as_str().len(), long_line / 256 + 1);
            let (mut block, keep) = largest_fitting(length.div_ceil(step), |steps| {
                let keep = steps * step;
                let detail =
                    if keep < length { Detail::Ends { keep, long_line } } else { Detail::Whole };
                Some((fitting(renderer, document, detail, limit)?, keep))
            })?;
            if keep < length && !document.is_converted() {
                block.lines = whole_lines(text, &cut::cut(text.as_str(), keep, long_line));
            }
            Some(block)
        }
        Body::Listing(listing) => {
            let folds = listing.folds();
            largest_fitting(folds.len().checked_sub(1)?, |at| {
                fitting(renderer, document, Detail::Folded(folds[at]), limit)
            })
        }
        Body::Image(_) => fitting(renderer, document, Detail::Whole, limit),
    }
}

/// The source's lines that `cut` leaves whole.
fn whole_lines(text: &Text, cut: &Cut<'_>) -> Runs {
    let before_tail = &text.as_str()[..text.as_str().len() - cut.tail.len()];
    let is_split = !before_tail.ends_with('\n');
    let ends = [
        Lines { first: 1, last: decode::newlines(cut.head) },
        Lines { first: cut.tail_line + 1 + u64::from(is_split), last: text.index().line_count() },
    ];
    let ends = ends.into_iter().filter(|end| end.first <= end.last).collect();
    text.runs_of(&ends).into_iter().map(Run::lines).collect()
}

/// The lines that a followed document was brought for, with as much around each as fits.
pub fn around_pointed(renderer: Renderer, document: &Document, limit: u64) -> Option<Block> {
    let (Body::Text(text), false) = (&document.body, document.pointed.is_empty()) else {
        return None;
    };
    let total = text.index().line_count();
    largest_fitting(total as usize, |reach| {
        let widened = document.pointed.iter().map(|Lines { first, last }| Lines {
            first: first.saturating_sub(reach as u64).max(1),
            last: total.min(last + reach as u64),
        });
        let kept = Runs::from_iter(widened);
        let is_all = kept.line_count() == total;
        let detail = if is_all { Detail::Whole } else { Detail::Shortened(&kept, Shows::Excerpts) };
        fitting(renderer, document, detail, limit)
    })
}

/// The size of the smallest block that [`within`] can give.
pub fn least(renderer: Renderer, document: &Document) -> u64 {
    let detail = match document.body {
        Body::Listing(_) => Detail::Folded(Fold::Entries(0)),
        Body::Text(_) | Body::Image(_) => Detail::Ends { keep: 0, long_line: 0 },
    };
    renderer.size(&tagged::block(renderer, document, detail))
}

fn fitting(
    renderer: Renderer,
    document: &Document,
    detail: Detail<'_>,
    limit: u64,
) -> Option<Block> {
    Some(tagged::block(renderer, document, detail)).filter(|block| renderer.size(block) <= limit)
}
