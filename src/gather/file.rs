//! A named file: whether it may go in, and whether as text, as a part or as an image.

use std::ffi::OsString;
use std::io::Read;

use super::Gatherer;
use crate::decode::ImageType;
use crate::exit::Fatal;
use crate::jail::{Found, Opened, Place, Shape};
use crate::limits;
use crate::outcome::{NoPart, Problem};
use crate::part::{self, Absence, Part, Whole};
use crate::source::{Candidate, Kind, Origin, Subject};

/// The longest signature of an image.
const SIGNATURE_BYTES: u64 = 12;

impl Gatherer<'_> {
    pub(super) fn add_file(
        &mut self,
        mut subject: Subject,
        found: Found,
        part: Option<Part>,
    ) -> Result<(), Fatal> {
        let special = (found.shape != Shape::File).then_some(Problem::NotRegular);
        let mut identity = OsString::from(found.place.path());
        let origin = match (self.filter.judge_named(&found)?.or(special), part) {
            (Some(problem), _) => {
                // A refused link says nothing about its target, which may yet be named or swept.
                identity = found.alias.map_or(identity, Into::into);
                Err(problem)
            }
            (None, Some(part)) => {
                let origin = self.part_of(&subject, found.place, &part);
                // Two spellings of the same lines are one source. No path holds a NUL.
                match origin.as_ref().ok().and_then(Origin::lines) {
                    Some(lines) => identity.push(format!("\0{lines}")),
                    None => identity.push(format!("\0{part:?}")),
                }
                origin
            }
            (None, None) => match self.image_type(&found.place) {
                Some(image_type) => {
                    subject.kind = Kind::Image;
                    self.image(found.place, image_type)
                }
                None => Ok(Origin::File(found.place)),
            },
        };
        self.roster.enter(identity.into(), Candidate { subject, origin });
        Ok(())
    }

    fn part_of(&self, subject: &Subject, place: Place, part: &Part) -> Result<Origin, Problem> {
        let Opened { file, size } = self.jail.open(&place)?;
        let is_markdown = part::is_markdown(&place.path().to_string_lossy());
        let whole = Whole {
            reader: file,
            size,
            unmarked: self.settings.encoding,
            is_markdown,
            context: self.settings.context,
        };
        match part.locate(whole)? {
            Ok(extent) => Ok(Origin::Part(place, extent.into())),
            Err(absence) => {
                let example = match &absence {
                    Absence::Lines(0) => String::new(),
                    Absence::Lines(count) => format!(":1-{}", count.min(&20)),
                    Absence::Heading(slugs) if !slugs.is_empty() => format!("#{}", slugs[0]),
                    _ => ":1-20".into(),
                };
                Err(Problem::NoSuchPart(
                    NoPart { absence, example: subject.reference(self.jail, &place, &example) }
                        .into(),
                ))
            }
        }
    }

    /// If the file cannot be read, loading it as text will say why.
    fn image_type(&self, place: &Place) -> Option<ImageType> {
        if !self.settings.attaches_images {
            return None;
        }
        let mut signature = Vec::new();
        self.jail.open(place).ok()?.file.take(SIGNATURE_BYTES).read_to_end(&mut signature).ok()?;
        ImageType::by_signature(&signature)
    }

    fn image(&mut self, place: Place, image_type: ImageType) -> Result<Origin, Problem> {
        let size = self.jail.open(&place)?.size;
        if size > limits::IMAGE_BYTES {
            return Err(Problem::ImageTooLarge(size));
        }
        if !self.images.contains(&place) {
            if self.images.len() == limits::IMAGES {
                return Err(Problem::TooManyImages);
            }
            self.images.push(place.clone());
        }
        Ok(Origin::Image(place, image_type))
    }
}
