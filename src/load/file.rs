//! Reading a file, or a part of one, within the file cap.

use base64::Engine;
use encoding_rs::{Encoding, UTF_8};

use super::text::RawText;
use super::window::{SNIFF_BYTES, Window};
use super::{Capped, Loader, Oversize, Read, Redaction};
use crate::access::jail::JailedPath;
use crate::base::decode::{self, Decoded, ImageType};
use crate::base::{limits, progress};
use crate::model::advice::PartAdvice;
use crate::model::problem::{Problem, TooLarge};
use crate::model::warning::WarningKind;
use crate::text::lines::Lines;
use crate::text::part::Extent;

/// The most lines that the advice for an oversized file offers, and the most bytes that are read
/// to see whether they would fit.
const SAMPLE_LINES: u64 = 200;
const SAMPLE_BYTES: u64 = 256 << 10;
/// More than the longest private key.
const LEAD_BYTES: u64 = 64 << 10;
/// More than the longest token.
const TRAIL_BYTES: u64 = 1024;

impl Loader<'_> {
    pub(super) fn read_file(
        &self,
        path: &JailedPath,
        part: Option<&Extent>,
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        let mut window = self.window(path, part)?;
        let lines = part.map(|extent| extent.lines);
        let (Decoded { text, loss }, shown) = match self.options.oversize {
            Oversize::KeepStart => self.read_start(&mut window)?,
            Oversize::Refuse => match self.read_whole(&mut window)? {
                Some(decoded) => (decoded, window.size),
                None => return Err(self.too_large(&mut window, lines, advice)?),
            },
        };
        let mut raw = RawText::whole(text, lines.map_or(1, |lines| lines.first));
        if self.options.redaction != Redaction::Off {
            let lead = window.lead(LEAD_BYTES)?;
            raw.kept[0].1 = lead.len()..lead.len() + raw.text.len();
            raw.text.insert_str(0, &lead);
            raw.text += &window.trail(shown, TRAIL_BYTES)?;
        }
        let capped = Some(Capped { shown, size: window.size }).filter(|_| shown < window.size);
        Ok(Read { raw: vec![raw], lines, capped, loss: loss.map(WarningKind::Undecodable) })
    }

    /// `None` if it is over the cap.
    fn read_whole(&self, window: &mut Window) -> Result<Option<Decoded>, Problem> {
        let cap = self.options.file_cap.bytes;
        if window.size > cap {
            return Ok(None);
        }
        let bytes = window.first(cap)?;
        // Reading corrects the size of a file that has grown.
        if window.size > cap { Ok(None) } else { window.text(bytes).map(Some) }
    }

    /// The text up to the cap, and how many bytes that is.
    fn read_start(&self, window: &mut Window) -> Result<(Decoded, u64), Problem> {
        window.sniff()?;
        let bytes = window.first(self.options.file_cap.bytes)?;
        if window.size > bytes.len() as u64 {
            let (decoded, shown) = decode::decode_start(&bytes, window.encoding);
            return Ok((decoded, shown as u64));
        }
        Ok((decode::decode_owned(bytes, window.encoding), window.size))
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
        let context = self.options.context.saturating_mul(2);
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
        Ok(Problem::TooLarge(TooLarge { size: window.size, cap, parts }.into()))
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
        let mut window = self.window(path, part)?;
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
        let mut window = self.window(path, None)?;
        let bytes = window.first(limits::IMAGE_BYTES)?;
        if window.size > limits::IMAGE_BYTES {
            return Err(Problem::ImageTooLarge(window.size));
        }
        let mut url = format!("data:{};base64,", image_type.media_type());
        base64::engine::general_purpose::STANDARD.encode_string(bytes, &mut url);
        Ok(url)
    }

    fn window(&self, path: &JailedPath, part: Option<&Extent>) -> Result<Window, Problem> {
        progress::FILES.add(1);
        Ok(Window::new(self.jail.open(path)?, part, self.options.encoding))
    }
}
