//! Reading a file, or a part of one, within the file cap.

use base64::Engine;
use encoding_rs::{Encoding, UTF_8};

use super::text::RawText;
use super::window::{SNIFF_BYTES, Window};
use super::{Capped, Loader, Oversize, Read, Redaction};
use crate::access::jail::{JailedPath, Opened};
use crate::base::decode::{self, Decoded, ImageType};
use crate::base::{limits, progress};
use crate::model::advice::PartAdvice;
use crate::model::outcome::Shows;
use crate::model::problem::{Problem, TooLarge};
use crate::model::warning::WarningKind;
use crate::text::definitions::ParseError;
use crate::text::lines::{LineIndex, Lines};
use crate::text::part::{self, Extent, MissingPart, PartSource, Spots};
use crate::text::redact::{LEAD_BYTES, TRAIL_BYTES};

/// The most lines that the advice for an oversized file offers, and the most bytes that are read
/// to see whether they would fit.
const SAMPLE_LINES: u64 = 200;
const SAMPLE_BYTES: u64 = 256 << 10;

impl Loader<'_> {
    pub(super) fn read_file(
        &self,
        path: &JailedPath,
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        let (mut window, cap) = (self.window(path)?, self.options.file_cap.bytes);
        let Some((Decoded { text, loss }, shown)) = self.read_window(&mut window, cap)? else {
            return Err(self.too_large(&mut window, None, advice)?);
        };
        let mut raw = RawText::whole(text, 1);
        raw.text += &window.trail(shown, TRAIL_BYTES)?;
        Ok(Read {
            raw: vec![raw],
            capped: Capped::of(shown, window.size),
            loss: loss.map(WarningKind::Undecodable),
            ..Read::default()
        })
    }

    pub(super) fn read_part(
        &self,
        path: &JailedPath,
        extents: &[Extent],
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        let (mut window, cap) = (self.window(path)?, self.options.file_cap);
        let (size, mut total) = (total_bytes(extents), 0);
        let lines = extents.iter().map(|extent| extent.lines).collect();
        let mut read = Read { lines, shows: Shows::Excerpts, ..Read::default() };
        // Extents that are close share one text with all that lies between, so nothing is read twice.
        for group in extents.chunk_by(|a, b| b.bytes.start - a.bytes.end <= LEAD_BYTES) {
            let (mut raw, mut read_to, mut shown) = (RawText::default(), 0, 0);
            for extent in group {
                window.move_to(extent);
                let Some((decoded, length)) = self.read_window(&mut window, cap.bytes - total)?
                else {
                    return Err(match extents {
                        [only] => self.too_large(&mut window, Some(only.lines), advice)?,
                        _ => Problem::TooLarge(
                            TooLarge { size, cap, parts: Vec::new(), missed_fragment: None }.into(),
                        ),
                    });
                };
                if self.options.redaction != Redaction::Off {
                    raw.text += &window.lead(LEAD_BYTES.min(extent.bytes.start - read_to))?;
                }
                raw.keep(extent.lines.first, &decoded.text);
                read.loss = read.loss.or(decoded.loss.map(WarningKind::Undecodable));
                (read_to, shown, total) = (extent.bytes.end, length, total + length);
                if shown < window.size {
                    break;
                }
            }
            raw.text += &window.trail(shown, TRAIL_BYTES)?;
            read.raw.push(raw);
            if shown < window.size {
                break;
            }
        }
        Ok(Read { capped: Capped::of(total, size), ..read })
    }

    pub(super) fn read_spots(
        &self,
        path: &JailedPath,
        spots: &Spots,
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        let (Opened { file, size }, name) = (self.jail.open(path)?, path.path().to_string_lossy());
        let source =
            &mut PartSource { reader: file, size, path: &name, fallback: self.options.encoding };
        match &spots.locate(source).map_err(|error| Problem::of_part(error, size, advice))?[..] {
            [] => Err(Problem::AlreadyShown),
            extents => self.read_part(path, extents, advice),
        }
    }

    pub(super) fn read_outline(
        &self,
        path: &JailedPath,
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        let (mut window, name) = (self.window(path)?, path.path().to_string_lossy());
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

    /// Up to `most` bytes of it as text, and how many they are. `None` if it is refused for having more.
    fn read_window(
        &self,
        window: &mut Window,
        most: u64,
    ) -> Result<Option<(Decoded, u64)>, Problem> {
        if self.options.oversize == Oversize::KeepStart {
            window.sniff()?;
            let bytes = window.first(most)?;
            if window.size == bytes.len() as u64 {
                return Ok(Some((window.decode(&bytes), window.size)));
            }
            let (decoded, shown) = decode::decode_start(&bytes, |bytes| window.decode(bytes));
            return Ok(Some((decoded, shown as u64)));
        }
        if window.size > most {
            return Ok(None);
        }
        let bytes = window.first(most)?;
        // Reading corrects the size of a file that has grown.
        if window.size > most { Ok(None) } else { Ok(Some((window.text(bytes)?, window.size))) }
    }

    /// The refusal of an oversized file. It offers both ends, each checked to be under the cap.
    fn too_large(
        &self,
        window: &mut Window,
        part: Option<Lines>,
        advice: &PartAdvice,
    ) -> Result<Problem, Problem> {
        window.sniff()?;
        let cap = self.options.file_cap;
        let fitting = window.lines_at_ends(cap.bytes.min(SAMPLE_BYTES))?;
        let context = self.options.context.lines().saturating_mul(2);
        let [head, tail] =
            [fitting.0, fitting.1].map(|lines| lines.saturating_sub(context).min(SAMPLE_LINES));
        let mut parts = Vec::new();
        if head > 0 {
            let first = part.map_or(1, |lines| lines.first);
            parts.extend(advice.lines(Lines { first, last: first + head - 1 }));
        }
        if tail > 0 && part.is_none() {
            parts.extend(advice.last_lines(tail));
        }
        Ok(Problem::TooLarge(
            TooLarge { size: window.size, cap, parts, missed_fragment: None }.into(),
        ))
    }

    pub(super) fn skim_file(&self, path: &JailedPath) -> Result<Option<Vec<u8>>, Problem> {
        let mut window = self.window(path)?;
        if window.size > limits::PARSED_BYTES {
            return window.sniff().map(|_| None);
        }
        let bytes = window.first(limits::PARSED_BYTES)?;
        let head = &bytes[..bytes.len().min(SNIFF_BYTES as usize)];
        if window.encoding == UTF_8 && decode::is_plain(head) {
            return Ok(Some(bytes));
        }
        Ok(Some(window.text(bytes)?.text.into()))
    }

    pub(super) fn least_file_bytes(
        &self,
        path: &JailedPath,
        part: Option<&Extent>,
        enough: u64,
    ) -> Result<u64, Problem> {
        if part.is_none() && self.is_plain_text_over(path, enough) {
            return Ok(enough + 1);
        }
        let mut window = self.window(path)?;
        if let Some(extent) = part {
            window.move_to(extent);
        }
        let (head, cap) = (window.sniff()?, self.options.file_cap.bytes);
        Ok(match window.size {
            _ if window.encoding != UTF_8 || Encoding::for_bom(&head).is_some() => 0,
            // The cut may spare the bytes of a split character.
            size if size > cap => cap.saturating_sub(3),
            size => size,
        })
    }

    /// Once a relay's budget is nearly spent, every later file of a large tree is opened only to
    /// learn that it is no binary and does not fit. This answers that in one read, and says no on
    /// any doubt.
    fn is_plain_text_over(&self, path: &JailedPath, room: u64) -> bool {
        if room >= SNIFF_BYTES
            || self.options.file_cap.bytes < 2 * SNIFF_BYTES
            || self.options.encoding != UTF_8
        {
            return false;
        }
        progress::FILES.add(1);
        let mut buffer = [0; SNIFF_BYTES as usize];
        self.jail
            .peek(path, &mut buffer)
            .is_ok_and(|head| head.len() as u64 > room && decode::is_plain(head))
    }

    pub(super) fn data_url(
        &self,
        path: &JailedPath,
        image_type: ImageType,
    ) -> Result<String, Problem> {
        let mut window = self.window(path)?;
        let bytes = window.first(limits::IMAGE_BYTES)?;
        if window.size > limits::IMAGE_BYTES {
            return Err(Problem::ImageTooLarge(window.size));
        }
        let mut url = format!("data:{};base64,", image_type.media_type());
        base64::engine::general_purpose::STANDARD.encode_string(bytes, &mut url);
        Ok(url)
    }

    pub(super) fn window(&self, path: &JailedPath) -> Result<Window, Problem> {
        progress::FILES.add(1);
        Ok(Window::new(self.jail.open(path)?, self.options.encoding))
    }
}

fn total_bytes(extents: &[Extent]) -> u64 {
    extents.iter().map(|extent| extent.bytes.end - extent.bytes.start).sum()
}
