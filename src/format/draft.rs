//! A draft is a loaded source of the `text` and `json` formats, which can be written out as a
//! tagged block at any size.

use std::borrow::Cow;
use std::fmt::Write;

use super::block::{self, Block, Meter};
use super::cut;
use crate::budget;
use crate::listing::{Fold, Listing};
use crate::load::{Loader, Text};
use crate::outcome::{Problem, Remark};
use crate::scan;
use crate::source::{Origin, Subject};

const TAGS: [&str; 6] = ["file", "stdin", "directory", "page", "image", "omitted"];

pub struct Draft<'a> {
    subject: &'a Subject,
    origin: &'a Origin,
    loader: &'a Loader<'a>,
    meter: Meter,
    text: Text,
}

impl<'a> Draft<'a> {
    pub fn load(
        subject: &'a Subject,
        origin: &'a Origin,
        loader: &'a Loader<'a>,
    ) -> Result<Self, Problem> {
        let mut text = match origin {
            Origin::Listing(_) => Text::default(),
            _ => loader.whole(subject, origin)?,
        };
        if memchr::memchr(b'\r', text.content.as_bytes()).is_some() {
            text.content = text.content.replace("\r\n", "\n");
        }
        Ok(Self { subject, origin, loader, meter: Meter::new(loader.settings), text })
    }

    /// The fullest block of at most `limit`, or `None` if not even the frame fits.
    pub fn within(&self, limit: u64) -> Option<Block> {
        let fitting = |block: Block| (self.meter.size(&block) <= limit).then_some(block);
        if let Origin::Listing(listing) = self.origin {
            let folds = listing.folds();
            return budget::fullest(folds.len().checked_sub(1)?, |at| {
                fitting(self.folded(listing, folds[at]))
            });
        }
        // Each try writes the block anew, so the search goes in steps of under half a percent.
        let long_line = usize::try_from(self.meter.unit.in_bytes(limit)).unwrap_or(usize::MAX);
        let (length, step) = (self.text.content.len(), long_line / 256 + 1);
        budget::fullest(length.div_ceil(step), |steps| match steps * step {
            keep if keep < length => fitting(self.cut(keep, long_line)),
            _ => fitting(self.whole()),
        })
    }

    /// The size of the smallest block that [`Self::within`] can give.
    pub fn least(&self) -> u64 {
        self.meter.size(&match self.origin {
            Origin::Listing(listing) => self.folded(listing, Fold::Entries(0)),
            _ => self.cut(0, 0),
        })
    }

    fn whole(&self) -> Block {
        let content = &self.text.content;
        self.framed(content.len(), None, |block| self.push_lines(block, content, 0))
    }

    fn cut(&self, keep: usize, long_line: usize) -> Block {
        let cut = cut::cut(&self.text.content, keep, long_line);
        let rest = cut.missing_lines.zip(self.origin.place()).and_then(|(lines, place)| {
            let range = format!(":{}-{}", 1 + lines.start(), 1 + lines.end());
            self.loader.reference(self.subject, place, &range)
        });
        let remark = Remark::Cut { removed: cut.removed_chars, rest };
        self.framed(keep, Some(remark.clone()), |block| {
            self.push_lines(block, cut.head, 0);
            let _ = writeln!(block, "[... {remark} ...]");
            self.push_lines(block, cut.tail, cut.tail_line);
        })
    }

    fn folded(&self, listing: &Listing, fold: Fold) -> Block {
        let remark = Remark::Listing { contents: contents_glob(self.subject.label.as_str()) };
        let mut block =
            self.framed(0, Some(remark), |block| self.push_lines(block, &listing.text(fold), 0));
        block.remarks.extend((fold != Fold::None).then_some(Remark::Folded));
        block
    }

    /// A block around what `fill` writes, which is about `length` bytes before numbering.
    fn framed(
        &self,
        length: usize,
        remark: Option<Remark>,
        fill: impl FnOnce(&mut String),
    ) -> Block {
        let label = self.subject.label.attribute();
        let (tag, attributes) = match self.origin {
            Origin::File(_) => ("file", format!(" path=\"{label}\"")),
            Origin::Listing(_) => ("directory", format!(" path=\"{label}\" shows=\"names only\"")),
            Origin::Page(page) => {
                let title =
                    page.title.as_ref().map(|title| format!(" title=\"{}\"", title.attribute()));
                ("page", format!(" url=\"{label}\"{}", title.unwrap_or_default()))
            }
            Origin::Piped(_) => ("stdin", String::new()),
        };
        let mut text = String::with_capacity(length + length / 4 + attributes.len() + 32);
        let _ = writeln!(text, "<{tag}{attributes}>");
        fill(&mut text);
        let _ = writeln!(text, "</{tag}>\n");
        Block {
            remarks: self.text.remarks.iter().cloned().chain(remark).collect(),
            cautions: self.text.cautions.clone(),
            ..self.meter.block(text)
        }
    }

    /// Adds `lines`, which come after `skipped` others of the source.
    fn push_lines(&self, block: &mut String, lines: &str, skipped: u64) {
        if self.loader.settings.numbers_lines && self.origin.place().is_some() {
            push_numbered(block, lines, 1 + skipped);
        } else {
            block.push_str(&block::defused(Cow::Borrowed(lines), "<", is_tag));
        }
        if !block.ends_with('\n') {
            block.push('\n');
        }
    }
}

fn push_numbered(block: &mut String, text: &str, first: u64) {
    for (number, line) in (first..).zip(text.split_inclusive('\n')) {
        let _ = write!(block, "{number}\t{line}");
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
        _ if directory.contains(['*', '?', '{', '\\']) || directory.len() > 190 => return None,
        "." => "**".to_owned(),
        directory => format!("{directory}/**"),
    };
    scan::pasteable(&glob, "")
}
