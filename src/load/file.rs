//! Reading a file within the file cap.

use base64::Engine;
use encoding_rs::{Encoding, UTF_8};

use super::text::RawText;
use super::window::{SNIFF_BYTES, Window};
use super::{Capped, Loader, Oversize, Read};
use crate::access::jail::JailedPath;
use crate::base::decode::{self, Decoded, ImageType};
use crate::base::lines::Lines;
use crate::base::{limits, progress};
use crate::model::advice::PartAdvice;
use crate::model::problem::{Problem, TooLarge};
use crate::model::warning::WarningKind;
use crate::prompt::part::Extent;
use crate::redact::TRAIL_BYTES;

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

    /// Up to `most` bytes of it as text, and how many they are. `None` if it is refused for having more.
    pub(super) fn read_window(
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
    pub(super) fn too_large(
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
        let mut parts = Vec::from_iter(advice.page_text().filter(|_| part.is_none()));
        if head > 0 {
            let first = part.map_or(1, |lines| lines.first);
            parts.extend(advice.lines(Lines { first, last: first + head - 1 }));
        }
        if tail > 0 && part.is_none() {
            parts.extend(advice.last_lines(tail));
        }
        Ok(TooLarge { parts, ..TooLarge::new(window.size, cap) }.into())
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
