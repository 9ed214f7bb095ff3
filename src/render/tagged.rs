//! A draft is a loaded source of the `text` and `json` formats, which can be written out as a
//! tagged block at any size.

use std::borrow::Cow;
use std::fmt::Write;

use super::block::{self, Block, Meter};
use super::numbering;
use crate::base::limits;
use crate::budget::shares;
use crate::load::{Loader, Text};
use crate::model::candidate::Origin;
use crate::model::outcome::{Problem, Remark};
use crate::text::cut;
use crate::text::listing::{Fold, Listing};
use crate::text::scan;

const TAGS: [&str; 6] = ["file", "stdin", "directory", "page", "image", "omitted"];

pub struct Draft<'a> {
    source: Loader<'a>,
    meter: Meter,
    body: Body<'a>,
}

enum Body<'a> {
    /// Shrinks by losing its middle.
    Text(Text),
    /// Shrinks by folding.
    Listing(&'a Listing),
    /// A data URL. Only its label counts, so it cannot shrink.
    Image(String),
}

impl<'a> Draft<'a> {
    pub fn load(source: Loader<'a>) -> Result<Self, Problem> {
        let body = match source.origin {
            Origin::Listing(listing) => Body::Listing(listing),
            Origin::Image(place, image_type) => {
                Body::Image(source.image(place, image_type.media_type())?)
            }
            _ => {
                let mut text = source.whole()?;
                if memchr::memchr(b'\r', text.content.as_bytes()).is_some() {
                    text.content = text.content.replace("\r\n", "\n");
                }
                Body::Text(text)
            }
        };
        Ok(Self { source, meter: Meter::new(source.settings), body })
    }

    /// The fullest block of at most `limit`, or `None` if not even the frame fits.
    pub fn within(&self, limit: u64) -> Option<Block> {
        let fitting = |block: Block| (self.meter.size(&block) <= limit).then_some(block);
        match &self.body {
            Body::Text(text) => {
                let long_line =
                    usize::try_from(self.meter.unit.in_bytes(limit)).unwrap_or(usize::MAX);
                // Each try writes the block anew, so the steps are a few to the percent.
                let (length, step) = (text.content.len(), long_line / 256 + 1);
                shares::fullest(length.div_ceil(step), |steps| match steps * step {
                    keep if keep < length => fitting(self.cut(text, keep, long_line)),
                    _ => fitting(self.whole(text)),
                })
            }
            Body::Listing(listing) => {
                let folds = listing.folds();
                shares::fullest(folds.len().checked_sub(1)?, |at| {
                    fitting(self.folded(listing, folds[at]))
                })
            }
            Body::Image(url) => fitting(Block { image: Some(url.clone()), ..self.image_label() }),
        }
    }

    /// The size of the smallest block that [`Self::within`] can give.
    pub fn least(&self) -> u64 {
        self.meter.size(&match &self.body {
            Body::Text(text) => self.cut(text, 0, 0),
            Body::Listing(listing) => self.folded(listing, Fold::Entries(0)),
            Body::Image(_) => self.image_label(),
        })
    }

    fn whole(&self, Text { content, cautions, remarks }: &Text) -> Block {
        let block = self.framed(content.len(), |block| self.push_lines(block, content, 0));
        Block { cautions: cautions.clone(), remarks: remarks.clone(), ..block }
    }

    fn cut(&self, text: &Text, keep: usize, long_line: usize) -> Block {
        let cut = cut::cut(&text.content, keep, long_line);
        let first = self.source.origin.first_line();
        let range = cut
            .missing_lines
            .map(|lines| format!(":{}-{}", first + lines.start(), first + lines.end()));
        let remark = Remark::Cut {
            removed: cut.removed_chars,
            rest: range.and_then(|range| self.source.reference(&range)),
        };
        let block = self.framed(keep, |block| {
            self.push_lines(block, cut.head, 0);
            let _ = writeln!(block, "[... {remark} ...]");
            self.push_lines(block, cut.tail, cut.tail_line);
        });
        Block {
            cautions: text.cautions.clone(),
            remarks: [&text.remarks[..], &[remark]].concat(),
            ..block
        }
    }

    fn folded(&self, listing: &Listing, fold: Fold) -> Block {
        let mut remarks =
            vec![Remark::Listing { contents: contents_glob(self.source.subject.label.as_str()) }];
        remarks.extend((fold != Fold::None).then_some(Remark::Folded));
        Block { remarks, ..self.framed(0, |block| self.push_lines(block, &listing.text(fold), 0)) }
    }

    fn image_label(&self) -> Block {
        let (tag, attributes) = self.tag();
        self.meter.block(format!("<{tag}{attributes}/>\n\n"))
    }

    /// A block around what `fill` writes, which is about `length` bytes before numbering.
    fn framed(&self, length: usize, fill: impl FnOnce(&mut String)) -> Block {
        let (tag, attributes) = self.tag();
        let mut text = String::with_capacity(length + length / 4 + attributes.len() + 32);
        let _ = writeln!(text, "<{tag}{attributes}>");
        fill(&mut text);
        let _ = writeln!(text, "</{tag}>\n");
        self.meter.block(text)
    }

    fn tag(&self) -> (&'static str, String) {
        let label = self.source.subject.label.attribute();
        let (tag, mut attributes) = match self.source.origin {
            Origin::File(_) | Origin::Part(..) => ("file", format!(" path=\"{label}\"")),
            Origin::Image(..) => ("image", format!(" path=\"{label}\"")),
            Origin::Listing(_) => ("directory", format!(" path=\"{label}\" shows=\"names only\"")),
            Origin::Page(page) => {
                let title =
                    page.title.as_ref().map(|title| format!(" title=\"{}\"", title.attribute()));
                ("page", format!(" url=\"{label}\"{}", title.unwrap_or_default()))
            }
            Origin::Piped(_) => ("stdin", String::new()),
        };
        attributes.extend(self.source.origin.lines().map(|lines| format!(" lines=\"{lines}\"")));
        (tag, attributes)
    }

    /// Adds `lines`, which come after `skipped` others of the source.
    fn push_lines(&self, block: &mut String, lines: &str, skipped: u64) {
        let origin = self.source.origin;
        if self.source.settings.numbers_lines
            && (origin.place().is_some() || origin.lines().is_some())
        {
            numbering::push(block, lines, origin.first_line() + skipped);
        } else {
            block.push_str(&block::defused(Cow::Borrowed(lines), "<", is_tag));
        }
        if !block.ends_with('\n') {
            block.push('\n');
        }
    }
}

/// Whether `rest`, which follows a `<`, opens or closes one of this format's tags.
fn is_tag(rest: &str) -> bool {
    let rest = rest.strip_prefix('/').unwrap_or(rest);
    let goes_on =
        |after: &str| after.starts_with(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
    TAGS.iter().any(|tag| rest.strip_prefix(tag).is_some_and(|after| !goes_on(after)))
}

/// The glob for everything in `directory`, unless its name would be misread in a glob.
fn contents_glob(directory: &str) -> Option<String> {
    let glob = match directory.trim_end_matches('/') {
        _ if directory.contains(['*', '?', '{', '\\']) => return None,
        "." => "**".to_owned(),
        directory => format!("{directory}/**"),
    };
    scan::pasteable(&glob, "").filter(|reference| reference.len() <= limits::GLOB_CHARS)
}
