//! Loading reads one candidate's text. The budget calls for it, so that a file which cannot go
//! in is never opened.

mod read;
mod vet;

use self::read::Window;
use self::vet::vet;
use crate::decode::{self, Decoded};
use crate::jail::{Jail, Place};
use crate::listing::Fold;
use crate::outcome::{Excess, Problem, Remark};
use crate::scan;
use crate::settings::Settings;
use crate::source::{Origin, Subject, Tier};
use crate::warning::Caution;

/// How much of a file is enough to tell that it is binary.
const SNIFF_BYTES: u64 = 8192;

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

pub struct Loader<'a> {
    pub jail: &'a Jail,
    pub settings: &'a Settings,
}

impl Loader<'_> {
    /// The whole text. Over the file cap it is refused: a log with its middle missing misleads
    /// more than no log.
    pub fn whole(&self, subject: &Subject, origin: &Origin) -> Result<Text, Problem> {
        let decoded = match origin {
            Origin::File(place) => {
                self.read_whole(subject, origin, Window::of(self.jail.open(place)?))?
            }
            Origin::Listing(listing) => Decoded { text: listing.text(Fold::None), loss: None },
            Origin::Page(page) => match page.text.text.len() as u64 {
                size if size > self.settings.file_cap.bytes => {
                    let cap = self.settings.file_cap;
                    return Err(Problem::TooLarge(Excess { size, cap, parts: Vec::new() }.into()));
                }
                _ => page.text.clone(),
            },
            Origin::Piped(piped) => (**piped).clone(),
        };
        Ok(vet(decoded, subject, origin, self.settings))
    }

    /// The text up to the file cap, or `None` if it is plainly more than `room` bytes.
    pub fn start(
        &self,
        subject: &Subject,
        origin: &Origin,
        room: u64,
    ) -> Result<Option<Start>, Problem> {
        let Origin::File(place) = origin else {
            let text = self.whole(subject, origin)?;
            let size = text.content.len() as u64;
            return Ok(Some(Start { text, shown: size, size, least: 0 }));
        };
        let mut window = Window::of(self.jail.open(place)?);
        let wanted = window.size.min(self.settings.file_cap.bytes);
        let head = window.first(SNIFF_BYTES.min(self.settings.file_cap.bytes))?;
        self.refuse_binary(&head, window.size)?;
        let is_utf8 = self.settings.encoding == encoding_rs::UTF_8
            && encoding_rs::Encoding::for_bom(&head).is_none();
        // A cut may spare the bytes of one split character.
        let least = if is_utf8 {
            wanted.saturating_sub(if wanted < window.size { 3 } else { 0 })
        } else {
            0
        };
        if least > room {
            return Ok(None);
        }
        let bytes = window.first(self.settings.file_cap.bytes)?;
        let (decoded, shown) = match window.size > bytes.len() as u64 {
            true => decode::decode_start(&bytes, self.settings.encoding),
            false => (decode::decode(&bytes, self.settings.encoding), bytes.len()),
        };
        Ok(Some(Start {
            text: vet(decoded, subject, origin, self.settings),
            shown: shown as u64,
            size: window.size,
            least,
        }))
    }

    fn read_whole(
        &self,
        subject: &Subject,
        origin: &Origin,
        mut window: Window,
    ) -> Result<Decoded, Problem> {
        let cap = self.settings.file_cap;
        if window.size <= cap.bytes {
            let bytes = window.first(cap.bytes)?;
            let decoded = decode::decode(&bytes, self.settings.encoding);
            match decode::binary(&bytes, &decoded.text) {
                Some(kind) => return Err(Problem::Binary { size: window.size, kind }),
                // Reading corrects the size of a file that has grown.
                None if window.size <= cap.bytes => return Ok(decoded),
                None => {}
            }
        }
        self.refuse_binary(&window.first(SNIFF_BYTES)?, window.size)?;
        let _ = (subject, origin);
        Err(Problem::TooLarge(Excess { size: window.size, cap, parts: Vec::new() }.into()))
    }

    fn refuse_binary(&self, head: &[u8], size: u64) -> Result<(), Problem> {
        let kind = decode::binary(head, &decode::decode(head, self.settings.encoding).text);
        kind.map_or(Ok(()), |kind| Err(Problem::Binary { size, kind }))
    }

    /// A reference to `part` of the file at `place`, for advice.
    pub fn reference(&self, subject: &Subject, place: &Place, part: &str) -> Option<String> {
        // What was typed has found the file once. A swept file's label could be shadowed from
        // another base, and a backslash in a label may be an escape.
        match subject.label.as_str() {
            typed if subject.tier == Tier::Named && !typed.contains('\\') => {
                scan::pasteable(typed, part)
            }
            _ => scan::pasteable(&self.jail.way_to(place), part),
        }
    }
}
