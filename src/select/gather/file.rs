//! A named file: whether it may go in, and whether as text, as a part or as an image.

use std::io::Read;

use super::Gatherer;
use super::candidate_set::Identity;
use super::known_files::OpenedAgain;
use crate::access::filter::RuleError;
use crate::access::jail::{EntryKind, Found, JailedPath, OpenError, Opened};
use crate::base::decode::{ImageType, SIGNATURE_BYTES};
use crate::base::label::Label;
use crate::base::limits;
use crate::formats::{convert, gif, saved_page};
use crate::model::advice::PartAdvice;
use crate::model::candidate::{Candidate, Kind, Origin, SourceInfo};
use crate::model::problem::Problem;
use crate::model::warning::{Warning, WarningKind};
use crate::prompt::part::{MissingPart, Part, PartSource};
use crate::select::resolve::{Hit, Meaning};

impl Gatherer<'_> {
    pub(super) fn add_file(&mut self, mut info: SourceInfo, found: Found) -> Result<(), RuleError> {
        let origin = match self.objection(&found)? {
            // A refused link says nothing about its target, which may yet be named or swept.
            Some(problem) if found.alias.is_some() => {
                self.refuse(info, problem);
                return Ok(());
            }
            Some(problem) => Err(problem),
            None => match self.as_image(&found.place) {
                Some((image_type, size)) => {
                    info.kind = Kind::Image;
                    self.image(&info.label, found.place.clone(), image_type, size)
                }
                None if self.is_convertible(&found.place) => {
                    Ok(Origin::Convertible(found.place.clone(), None))
                }
                None => Ok(Origin::File(found.place.clone())),
            },
        };
        self.candidates.add_path(found.place.key(), Candidate { info, origin });
        Ok(())
    }

    pub(super) fn add_part(
        &mut self,
        mut info: SourceInfo,
        written: &str,
        found: Found,
        part: &Part,
    ) -> Result<(), RuleError> {
        if !self.options.labels_parts {
            info.label = Label::new(part.file_in(written));
        }
        match self.objection(&found)?.map_or_else(|| self.locate(&info, &found.place, part), Err) {
            Ok((identity, origin)) => {
                self.candidates.add(identity, Candidate { info, origin: Ok(origin) })
            }
            Err(problem) => self.refuse(info, problem),
        }
        Ok(())
    }

    /// Whether `meaning` is a part that its file does not have.
    pub(super) fn lacks_part(&mut self, meaning: &Meaning) -> Result<bool, RuleError> {
        let Meaning::Part(Hit { found, .. }, part) = meaning else { return Ok(false) };
        let info = SourceInfo::named("", Kind::File);
        Ok(self.objection(found)?.is_none() && self.locate(&info, &found.place, part).is_err())
    }

    fn objection(&self, found: &Found) -> Result<Option<Problem>, RuleError> {
        // It has passed before. A file that passes under a link's name passes under its own.
        if found.alias.is_none() && self.known_files.has(&found.place) {
            return Ok(None);
        }
        Ok(match self.filter.judge_named(found)? {
            Some(refusal) => Some(Problem::Filtered(refusal)),
            None if found.kind == EntryKind::File => None,
            None => Some(OpenError::NotRegular.into()),
        })
    }

    fn locate(
        &mut self,
        info: &SourceInfo,
        place: &JailedPath,
        part: &Part,
    ) -> Result<(Identity, Origin), Problem> {
        let fragment = match part {
            Part::Named(name) => Some(name.as_str()),
            Part::Outline => Some(convert::OUTLINE),
            // A notebook's lines are its raw JSON. Other documents have none, and loading says so.
            Part::Lines(_) if !convert::is_notebook_name(place.path()) => Some(convert::LINES),
            Part::Lines(_) | Part::Malformed => None,
        };
        if let Some(fragment) = fragment
            && self.is_convertible(place)
        {
            let identity = Identity::Fragment(place.key(), convert::canonical_fragment(fragment));
            return Ok((identity, Origin::Convertible(place.clone(), Some(fragment.into()))));
        }
        if let Part::Named(fragment) = part
            && saved_page::is_saved_page(&place.path().to_string_lossy())
        {
            let identity = Identity::Fragment(place.key(), fragment.clone());
            return Ok((identity, Origin::SavedPage(place.clone(), fragment.as_str().into())));
        }
        let OpenedAgain { reader, size, index } = self.known_files.open(self.jail, place)?;
        let path = place.slashed();
        let source = &mut PartSource { reader, size, path: &path, fallback: self.options.encoding };
        let located = match part {
            Part::Lines(spans) => index.ranges(spans, source, self.options.context),
            Part::Named(name) => index.named(name, source),
            Part::Outline => {
                return Ok((Identity::Outline(place.key()), Origin::Outline(place.clone())));
            }
            Part::Malformed => Err(MissingPart::Malformed.into()),
        };
        match located {
            Ok(extents) => Ok((
                Identity::of_extents(place, &extents),
                Origin::Part(place.clone(), extents.into()),
            )),
            Err(error) => {
                Err(Problem::of_part(error, size, &PartAdvice::new(info, self.jail, place)))
            }
        }
    }

    fn is_convertible(&self, place: &JailedPath) -> bool {
        let mut head = [0; SIGNATURE_BYTES];
        self.options.converts
            && (convert::is_notebook_name(place.path())
                || self.jail.peek(place, &mut head).is_ok_and(convert::may_be_convertible))
    }

    /// Its type and size, if it is an image to attach. If the file cannot be read, loading it as
    /// text will say why.
    fn as_image(&self, place: &JailedPath) -> Option<(ImageType, u64)> {
        if !self.options.attaches_images {
            return None;
        }
        let (Opened { file, size }, mut signature) = (self.jail.open(place).ok()?, Vec::new());
        file.take(SIGNATURE_BYTES as u64).read_to_end(&mut signature).ok()?;
        Some((ImageType::by_signature(&signature)?, size))
    }

    fn image(
        &mut self,
        label: &Label,
        place: JailedPath,
        image_type: ImageType,
        size: u64,
    ) -> Result<Origin, Problem> {
        if size > limits::IMAGE_BYTES {
            return Err(Problem::ImageTooLarge(size));
        }
        if !self.images.contains(&place) {
            if self.images.len() == limits::IMAGES {
                return Err(Problem::TooManyImages);
            }
            self.images.push(place.clone());
            if image_type == ImageType::Gif && self.is_animated(&place) {
                self.warnings
                    .push(Warning { label: label.clone(), kind: WarningKind::AnimatedGif });
            }
        }
        Ok(Origin::Image(place, image_type))
    }

    fn is_animated(&self, place: &JailedPath) -> bool {
        let (Ok(Opened { file, .. }), mut bytes) = (self.jail.open(place), Vec::new()) else {
            return false;
        };
        file.take(limits::IMAGE_BYTES).read_to_end(&mut bytes).is_ok() && gif::is_animated(&bytes)
    }
}
