//! Loading a notebook, a PDF or an Office file as its text.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::text::RawText;
use super::{Loader, Read};
use crate::access::jail::JailedPath;
use crate::base::bisect::largest_fitting;
use crate::model::advice::PartAdvice;
use crate::model::outcome::Shows;
use crate::model::problem::Problem;
use crate::text::convert::{self, ConvertError, Converted, Format};
use crate::text::lines::LineIndex;
use crate::text::part::MissingPart;

/// How much converted text is kept for another part, or another look, in the same run.
const BYTES_KEPT: usize = 64 << 20;
const SIGNATURE_BYTES: u64 = 8;

/// The files that have been converted.
#[derive(Default)]
pub struct Conversions {
    known: Mutex<HashMap<Arc<OsStr>, Arc<Converted>>>,
    bytes: AtomicUsize,
}

impl Conversions {
    fn get(&self, path: &JailedPath) -> Option<Arc<Converted>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner).get(&path.key()).cloned()
    }

    fn keep(&self, path: &JailedPath, converted: &Arc<Converted>) {
        if self.bytes.fetch_add(converted.text.len(), Relaxed) < BYTES_KEPT {
            let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
            known.insert(path.key(), converted.clone());
        }
    }
}

impl Loader<'_> {
    /// A file that proves to be of no known format is read as any other.
    pub(super) fn read_converted(
        &self,
        path: &JailedPath,
        fragment: Option<&str>,
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        match (self.convert(path)?, fragment) {
            (Some(converted), _) => self.take_converted(&converted, fragment, advice),
            (None, None) => self.read_file(path, advice),
            (None, Some(_)) => Err(Problem::no_such_part(MissingPart::UnknownLanguage, advice)),
        }
    }

    fn convert(&self, path: &JailedPath) -> Result<Option<Arc<Converted>>, Problem> {
        if let Some(known) = self.conversions.get(path) {
            return Ok(Some(known));
        }
        let mut window = self.window(path)?;
        let is_notebook =
            Format::of_extension(&path.path().to_string_lossy()) == Some(Format::Notebook);
        if !is_notebook && !convert::may_be_convertible(&window.first(SIGNATURE_BYTES)?) {
            return Ok(None);
        }
        if window.size > convert::MOST_BYTES {
            return Err(Problem::Convert(ConvertError::TooLarge.into()));
        }
        let converted = convert::convert(&window.first(convert::MOST_BYTES)?, is_notebook);
        let converted = converted.map_err(|error| Problem::Convert(error.into()))?.map(Arc::new);
        Ok(converted.inspect(|converted| self.conversions.keep(path, converted)))
    }

    /// All of `converted`, or the part that `fragment` names, under the file cap.
    pub(super) fn take_converted(
        &self,
        converted: &Converted,
        fragment: Option<&str>,
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        let mut raw = RawText::whole(converted.text.clone(), 1);
        let mut read = Read { is_converted: true, ..Read::default() };
        if let Some(fragment) = fragment {
            let lines = converted.part(fragment).map_err(|missing| {
                Problem::no_such_part(MissingPart::InConverted(missing), advice)
            })?;
            raw.kept = vec![(lines.first, LineIndex::new(&raw.text).bytes(lines))];
            read.shows = Shows::Excerpts;
        }
        self.within_cap(raw, read).map_err(|problem| match problem {
            Problem::TooLarge(mut too_large) => {
                let start = first_parts(converted, too_large.cap.bytes / 2);
                too_large.parts.extend(start.and_then(|start| advice.part(&format!("#{start}"))));
                Problem::TooLarge(too_large)
            }
            other => other,
        })
    }
}

/// A fragment for the first part, or for as many numbered ones as fit in `most_bytes`.
fn first_parts(converted: &Converted, most_bytes: u64) -> Option<String> {
    let (names, index) = (converted.part_names(), LineIndex::new(&converted.text));
    let first = names.first()?;
    largest_fitting(names.len(), |last| {
        let fragment = if last > 1 { format!("{first}-{last}") } else { first.clone() };
        let lines =
            converted.part(&fragment).ok().filter(|_| last <= 1 || first.ends_with("=1"))?;
        Some(fragment).filter(|_| index.bytes(lines).len() as u64 <= most_bytes)
    })
}
