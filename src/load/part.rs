//! Reading a part of a file. The file cap applies to what is taken.

use super::text::RawText;
use super::window::Window;
use super::{Capped, Loader, Oversize, Read};
use crate::access::jail::{JailedPath, Opened};
use crate::base::decode::Decoded;
use crate::base::limits;
use crate::base::lines::LineIndex;
use crate::code::definitions::ParseError;
use crate::formats::convert;
use crate::model::advice::PartAdvice;
use crate::model::note::LedgerNote;
use crate::model::outcome::Shows;
use crate::model::problem::{Problem, TooLarge};
use crate::model::warning::WarningKind;
use crate::prompt::part::{self, Extent, FollowedLines, MissingPart, PartSource};
use crate::redact::{LEAD_BYTES, TRAIL_BYTES};

/// How far the reading of a part has come.
#[derive(Default)]
struct Taken {
    bytes: u64,
    is_capped: bool,
    loss: Option<WarningKind>,
}

impl Loader<'_> {
    pub(super) fn read_part(
        &self,
        path: &JailedPath,
        extents: &[Extent],
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        let (mut window, cap) = (self.window(path)?, self.options.file_cap);
        let size = Extent::size(extents);
        if size > cap.bytes && self.options.oversize == Oversize::Refuse {
            let [only] = extents else { return Err(TooLarge::new(size, cap).into()) };
            window.move_to(only);
            return Err(self.too_large(&mut window, Some(only.lines), advice)?);
        }
        let (mut raw, mut taken) = (Vec::new(), Taken::default());
        for close in extents.chunk_by(|a, b| b.bytes.start - a.bytes.end <= LEAD_BYTES) {
            if !taken.is_capped {
                raw.push(self.read_together(&mut window, close, &mut taken)?);
            }
        }
        let lines = extents.iter().map(|extent| extent.lines).collect();
        let (capped, loss) = (Capped::of(taken.bytes, size), taken.loss);
        Ok(Read { raw, lines, shows: Shows::Excerpts, capped, loss, ..Read::default() })
    }

    /// Redaction must see what surrounds each extent. Close ones share that, so nothing is read twice.
    fn read_together(
        &self,
        window: &mut Window,
        extents: &[Extent],
        taken: &mut Taken,
    ) -> Result<RawText, Problem> {
        let (mut raw, mut read_to, mut shown) = (RawText::default(), 0, 0);
        for extent in extents {
            window.move_to(extent);
            let room = self.options.file_cap.bytes - taken.bytes;
            let Some((Decoded { text, loss }, length)) = self.read_window(window, room)? else {
                break;
            };
            raw.text += &window.lead(LEAD_BYTES.min(extent.bytes.start - read_to))?;
            raw.keep(extent.lines.first, &text);
            (read_to, shown) = (extent.bytes.end, length);
            taken.bytes += shown;
            taken.loss = taken.loss.take().or(loss.map(WarningKind::Undecodable));
            taken.is_capped = shown < window.size;
            if taken.is_capped {
                break;
            }
        }
        raw.text += &window.trail(shown, TRAIL_BYTES)?;
        Ok(raw)
    }

    pub(super) fn read_followed(
        &self,
        path: &JailedPath,
        spots: &FollowedLines,
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        if spots.are_among(&spots.shown) {
            return Err(Problem::AlreadyShown);
        }
        let (Opened { file, size }, name) = (self.jail.open(path)?, path.slashed());
        let source =
            &mut PartSource { reader: file, size, path: &name, fallback: self.options.encoding };
        let problem = |error| Problem::of_part(error, size, advice);
        if convert::is_notebook_name(path.path())
            && let Some(notebook) = self.convert(path)?
        {
            let json = source.text().map_err(problem)?;
            return self.read_cells(&notebook, &json, &spots.lines.without(&spots.shown));
        }
        let located = spots.locate(source).map_err(problem)?;
        if located.extents.is_empty() {
            return Err(Problem::AlreadyShown);
        }
        let read = self.read_part(path, &located.extents, advice)?;
        let note = Some(LedgerNote::MissedPlaces(located.missed)).filter(|_| located.missed > 0);
        Ok(Read { pointed: spots.lines.clone(), notes: Vec::from_iter(note), ..read })
    }

    pub(super) fn read_outline(
        &self,
        path: &JailedPath,
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        let (mut window, name) = (self.window(path)?, path.slashed());
        let missing = |missing| Problem::no_such_part(missing, advice);
        if window.size > limits::PARSED_BYTES {
            return Err(missing(MissingPart::Unparsed(ParseError::TooLarge)));
        }
        let bytes = window.first(limits::PARSED_BYTES)?;
        let Decoded { text, loss } = window.text(bytes)?;
        let (lines, index) = (part::outline(&name, &text).map_err(missing)?, LineIndex::new(&text));
        let kept = lines.iter().map(|run| (run.first, index.bytes(run))).collect();
        let loss = loss.map(WarningKind::Undecodable);
        let read = Read { lines, loss, shows: Shows::Outline, ..Read::default() };
        self.within_cap(RawText { text, kept }, read)
    }
}
