//! Loading reads one candidate's text. The budget calls for it, so that a file which cannot go
//! in is never opened.

mod document;
mod window;

use base64::Engine;
use encoding_rs::{Encoding, UTF_8};

use self::document::Surroundings;
use self::window::{SNIFF_BYTES, Window};
use crate::access::jail::{Jail, Place};
use crate::base::decode::{self, Decoded};
use crate::base::limits;
use crate::base::progress;
use crate::cli::settings::Settings;
use crate::model::candidate::{Origin, Subject};
use crate::model::outcome::{Excess, Problem, Remark};
use crate::model::warning::Caution;
use crate::text::listing::Fold;
use crate::text::part::Extent;

/// The most lines that the advice for an oversized file offers, and the most bytes that are read
/// to see whether they would fit.
const SAMPLE_LINES: u64 = 200;
const SAMPLE_BYTES: u64 = 256 << 10;

/// A source's text, ready to be framed.
#[derive(Debug, Default)]
pub struct Text {
    pub content: String,
    pub cautions: Vec<Caution>,
    pub remarks: Vec<Remark>,
}

/// As much of a source as the file cap allows.
pub struct Start {
    pub text: Text,
    /// How many bytes that is, and of how many.
    pub shown: u64,
    pub size: u64,
    /// The room that its bytes need, where that is plain without decoding them.
    pub least: u64,
}

/// Reads one source.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub subject: &'a Subject,
    pub origin: &'a Origin,
    pub jail: &'a Jail,
    pub settings: &'a Settings,
}

/// Where a source's bytes are.
enum Store {
    Disk(Window),
    Memory(Decoded),
}

impl Loader<'_> {
    /// The whole text. Over the file cap it is refused: a log with its middle missing misleads
    /// more than no log.
    pub fn whole(&self) -> Result<Text, Problem> {
        let cap = self.settings.file_cap.bytes;
        let mut window = match self.open()? {
            Store::Disk(window) => window,
            Store::Memory(decoded) => {
                return match (self.origin, decoded.text.len() as u64) {
                    (Origin::Page(_), size) if size > cap => Err(self.too_large(size, Vec::new())),
                    _ => Ok(self.vet(decoded, &Surroundings::default())),
                };
            }
        };
        if window.size <= cap {
            let bytes = window.first(cap)?;
            // Reading corrects the size of a file that has grown.
            if window.size <= cap {
                return Ok(self.vet(window.text(bytes)?, &self.surroundings(&mut window, cap)?));
            }
        }
        window.sniff()?;
        let parts = self.parts_that_fit(&mut window)?;
        Err(self.too_large(window.size, parts))
    }

    /// The text up to the file cap, or `None` if it is plainly more than `room` bytes.
    pub fn start(&self, room: u64) -> Result<Option<Start>, Problem> {
        if self.is_plain_text_over(room) {
            return Ok(None);
        }
        let cap = self.settings.file_cap.bytes;
        let mut window = match self.open()? {
            Store::Disk(window) => window,
            Store::Memory(decoded) => return Ok(Some(self.start_of_text(decoded))),
        };
        let head = window.sniff()?;
        let least = match window.size {
            _ if window.encoding != UTF_8 || Encoding::for_bom(&head).is_some() => 0,
            // The cut may spare the bytes of a split character.
            size if size > cap => cap.saturating_sub(3),
            size => size,
        };
        if least > room {
            return Ok(None);
        }
        let bytes = window.first(cap)?;
        let (decoded, shown) = match window.size > cap {
            true => decode::decode_start(&bytes, window.encoding),
            false => {
                let shown = bytes.len();
                (decode::decode_owned(bytes, window.encoding), shown)
            }
        };
        let text = self.vet(decoded, &self.surroundings(&mut window, shown as u64)?);
        Ok(Some(Start { text, shown: shown as u64, size: window.size, least }))
    }

    /// Once the budget is nearly spent, every later file of a large tree is opened only to learn
    /// that it is no binary and does not fit. This answers that in one read, and on any doubt
    /// leaves it to [`Self::start`].
    fn is_plain_text_over(&self, room: u64) -> bool {
        let Origin::File(place) = self.origin else { return false };
        if room >= SNIFF_BYTES
            || self.settings.file_cap.bytes < 2 * SNIFF_BYTES
            || self.settings.encoding != UTF_8
        {
            return false;
        }
        progress::FILES.add(1);
        let mut buffer = [0; SNIFF_BYTES as usize];
        self.jail
            .peek(place, &mut buffer)
            .is_ok_and(|head| head.len() as u64 > room && decode::is_plain(head))
    }

    /// An image as a data URL.
    pub fn image(&self, place: &Place, media_type: &str) -> Result<String, Problem> {
        let mut window = self.window(place, None)?;
        let bytes = window.first(limits::IMAGE_BYTES)?;
        if window.size > limits::IMAGE_BYTES {
            return Err(Problem::ImageTooLarge(window.size));
        }
        let mut url = format!("data:{media_type};base64,");
        base64::engine::general_purpose::STANDARD.encode_string(bytes, &mut url);
        Ok(url)
    }

    /// A reference to another `part` of the same file, for advice.
    pub fn reference(&self, part: &str) -> Option<String> {
        self.subject.reference(self.jail, self.origin.place()?, part)
    }

    fn open(&self) -> Result<Store, Problem> {
        Ok(match self.origin {
            Origin::File(place) | Origin::Image(place, _) => Store::Disk(self.window(place, None)?),
            Origin::Part(place, extent) => Store::Disk(self.window(place, Some(extent))?),
            Origin::Listing(listing) => {
                Store::Memory(Decoded { text: listing.text(Fold::None), loss: None })
            }
            Origin::Page(page) => Store::Memory(page.text.clone()),
            Origin::Piped(piped) => Store::Memory((**piped).clone()),
        })
    }

    fn window(&self, place: &Place, part: Option<&Extent>) -> Result<Window, Problem> {
        progress::FILES.add(1);
        Ok(Window::new(self.jail.open(place)?, part, self.settings.encoding))
    }

    fn start_of_text(&self, decoded: Decoded) -> Start {
        let mut text = self.vet(decoded, &Surroundings::default());
        let size = text.content.len();
        // Piped material was held to the cap as it came in, and cannot be asked for again.
        if let (Origin::Page(_), Ok(cap)) =
            (self.origin, usize::try_from(self.settings.file_cap.bytes))
        {
            text.content.truncate(decode::boundary(&text.content, (0..=cap.min(size)).rev()));
        }
        Start { shown: text.content.len() as u64, size: size as u64, least: 0, text }
    }

    fn too_large(&self, size: u64, parts: Vec<String>) -> Problem {
        Problem::TooLarge(Excess { size, cap: self.settings.file_cap, parts }.into())
    }

    /// References to the two ends of an oversized source, each checked to be under the cap.
    fn parts_that_fit(&self, window: &mut Window) -> Result<Vec<String>, Problem> {
        let fitting = window.lines_at_ends(self.settings.file_cap.bytes.min(SAMPLE_BYTES))?;
        let context = self.settings.context.saturating_mul(2);
        let [head, tail] =
            [fitting.0, fitting.1].map(|lines| lines.saturating_sub(context).min(SAMPLE_LINES));
        let first = self.origin.first_line();
        let head = (head > 0).then(|| format!(":{first}-{}", first + head - 1));
        let tail = (tail > 0 && self.origin.lines().is_none()).then(|| format!(":-{tail}"));
        Ok([head, tail].iter().flatten().filter_map(|part| self.reference(part)).collect())
    }
}
