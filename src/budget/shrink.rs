//! Making one tagged block smaller: a text loses its middle, and a listing folds.

use crate::base::bisect::largest_fitting;
use crate::load::{Body, Document};
use crate::render::tagged::{self, Detail};
use crate::render::{Block, Renderer};
use crate::text::listing::Fold;

/// The fullest block of at most `limit`, or `None` if not even the frame fits.
pub fn within(renderer: Renderer, document: &Document, limit: u64) -> Option<Block> {
    match &document.body {
        Body::Text(text) => {
            let long_line = usize::try_from(renderer.unit.in_bytes(limit)).unwrap_or(usize::MAX);
            // Each try writes the block anew, so the steps are a few to the percent.
            let (length, step) = (text.as_str().len(), long_line / 256 + 1);
            largest_fitting(length.div_ceil(step), |steps| {
                let keep = steps * step;
                let detail =
                    if keep < length { Detail::Ends { keep, long_line } } else { Detail::Whole };
                fitting(renderer, document, detail, limit)
            })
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
