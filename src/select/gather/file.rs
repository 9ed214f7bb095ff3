//! A named file: whether it may go in, and whether as text, as a part or as an image.

use std::io::Read;

use super::Gatherer;
use super::candidate_set::Identity;
use crate::access::jail::{Found, Opened, Place, Shape};
use crate::base::decode::ImageType;
use crate::base::label::Label;
use crate::base::limits;
use crate::cli::exit::Fatal;
use crate::model::candidate::{Kind, Origin, Subject};
use crate::model::outcome::{NoPart, Problem};
use crate::text::part::{self, Extent, Part, Whole};

/// The longest signature of an image.
const SIGNATURE_BYTES: u64 = 12;

impl Gatherer<'_> {
    pub(super) fn add_file(&mut self, mut subject: Subject, found: Found) -> Result<(), Fatal> {
        let origin = match self.objection(&found)? {
            // A refused link says nothing about its target, which may yet be named or swept.
            Some(problem) if found.alias.is_some() => {
                self.refuse(subject, problem);
                return Ok(());
            }
            Some(problem) => Err(problem),
            None => match self.as_image(&found.place) {
                Some((image_type, size)) => {
                    subject.kind = Kind::Image;
                    self.image(found.place.clone(), image_type, size)
                }
                None => Ok(Origin::File(found.place.clone())),
            },
        };
        self.roster.enter_place(found.place, subject, |_| origin);
        Ok(())
    }

    pub(super) fn add_part(
        &mut self,
        mut subject: Subject,
        written: &str,
        found: Found,
        part: &Part,
    ) -> Result<(), Fatal> {
        if !self.settings.labels_parts {
            subject.label = Label::new(part.file_in(written));
        }
        match self.objection(&found)?.map_or_else(|| self.locate(&subject, &found.place, part), Err)
        {
            Ok(extent) => {
                let identity = Identity::Part(found.place.key(), extent.lines);
                self.roster.enter(identity, subject, Ok(Origin::Part(found.place, extent.into())));
            }
            Err(problem) => self.refuse(subject, problem),
        }
        Ok(())
    }

    fn objection(&self, found: &Found) -> Result<Option<Problem>, Fatal> {
        let special = (found.shape != Shape::File).then_some(Problem::NotRegular);
        Ok(self.filter.judge_named(found)?.or(special))
    }

    fn locate(&mut self, subject: &Subject, place: &Place, part: &Part) -> Result<Extent, Problem> {
        let Opened { file, size } = self.jail.open(place)?;
        let whole = Whole {
            reader: file,
            size,
            unmarked: self.settings.encoding,
            is_markdown: part::is_markdown(&place.path().to_string_lossy()),
            context: self.settings.context,
        };
        part.locate(whole, self.guides.entry(place.key()).or_default())?.map_err(|absence| {
            let example = subject.reference(self.jail, place, &absence.example());
            Problem::NoSuchPart(NoPart { absence, example }.into())
        })
    }

    /// Its type and size, if it is an image to attach. If the file cannot be read, loading it as
    /// text will say why.
    fn as_image(&self, place: &Place) -> Option<(ImageType, u64)> {
        if !self.settings.attaches_images {
            return None;
        }
        let (Opened { file, size }, mut signature) = (self.jail.open(place).ok()?, Vec::new());
        file.take(SIGNATURE_BYTES).read_to_end(&mut signature).ok()?;
        Some((ImageType::by_signature(&signature)?, size))
    }

    fn image(&mut self, place: Place, image_type: ImageType, size: u64) -> Result<Origin, Problem> {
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
