//! Loading a notebook, a PDF or an Office file as its text.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::text::RawText;
use super::{Loader, Read};
use crate::access::jail::JailedPath;
use crate::access::web::MissedFragment;
use crate::base::bisect::largest_fitting;
use crate::base::decode::SIGNATURE_BYTES;
use crate::base::lines::{LineIndex, Lines};
use crate::base::nearest::{Fragment, nearest_fragments};
use crate::formats::convert::{self, ConvertError, Converted, NotebookFault, NumberedParts};
use crate::model::advice::PartAdvice;
use crate::model::note::LedgerNote;
use crate::model::outcome::Shows;
use crate::model::problem::Problem;
use crate::prompt::part::MissingPart;
use crate::redact;

/// How much converted text is kept for another part, or another look, in the same run.
const BYTES_KEPT: usize = 64 << 20;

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
            (None, None) => {
                let mut read = self.read_file(path, advice)?;
                if let [raw] = &read.raw[..]
                    && convert::is_notebook_name(path.path())
                {
                    read.notes.push(LedgerNote::DamagedNotebook(NotebookFault::of(&raw.text)));
                }
                Ok(read)
            }
            (None, Some(_)) => {
                // An archive of another kind is refused as binary, since its lines would be too.
                if !convert::is_notebook_name(path.path()) {
                    self.read_file(path, advice)?;
                }
                Err(Problem::no_such_part(MissingPart::UnknownLanguage, advice))
            }
        }
    }

    pub(super) fn convert(&self, path: &JailedPath) -> Result<Option<Arc<Converted>>, Problem> {
        if let Some(known) = self.conversions.get(path) {
            return Ok(Some(known));
        }
        let mut window = self.window(path)?;
        let is_notebook = convert::is_notebook_name(path.path());
        if !is_notebook && !convert::may_be_convertible(&window.first(SIGNATURE_BYTES as u64)?) {
            return Ok(None);
        }
        if window.size > convert::MAX_BYTES {
            return Err(Problem::Convert(ConvertError::TooLarge.into()));
        }
        let converted = convert::convert(&window.first(convert::MAX_BYTES)?, is_notebook);
        let converted = converted.map_err(|error| Problem::Convert(error.into()))?.map(Arc::new);
        Ok(converted.inspect(|converted| self.conversions.keep(path, converted)))
    }

    /// As with a page, a link's fragment that means nothing to us does not cost the document.
    pub(super) fn take_linked(
        &self,
        converted: &Converted,
        fragment: Option<&str>,
    ) -> Result<Read, Problem> {
        let advice = &PartAdvice::default();
        let Some(foreign) = fragment.filter(|fragment| converted.is_foreign(fragment)) else {
            return self.take_converted(converted, fragment, advice);
        };
        let names = redact::harmless(converted.part_names());
        let names = names.iter().map(|name| Fragment { name, is_section: true });
        let nearest = nearest_fragments(foreign, names);
        let missed = MissedFragment { fragment: foreign.into(), nearest };
        let mut read = self.take_converted(converted, None, advice);
        match &mut read {
            Ok(read) => read.notes.push(LedgerNote::ForeignFragment(missed)),
            Err(Problem::TooLarge(too_large)) => too_large.missed_fragment = Some(missed),
            Err(_) => {}
        }
        read
    }

    /// All of `converted`, or the part that `fragment` names, under the file cap.
    fn take_converted(
        &self,
        converted: &Converted,
        fragment: Option<&str>,
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        let mut raw = RawText::whole(converted.text.clone(), 1);
        let mut read = Read::default();
        let (mut taken, mut runs) = (Lines::ALL, Lines::ALL.into());
        if let Some(fragment) = fragment {
            let missing = |it| Problem::no_such_part(MissingPart::InConverted(it), advice);
            if fragment == convert::OUTLINE {
                (runs, read.shows) = (converted.outline().map_err(missing)?, Shows::Outline);
            } else {
                taken = converted.part(fragment).map_err(missing)?;
                (runs, read.shows) = (taken.into(), Shows::Excerpts);
            }
            let index = LineIndex::new(&raw.text);
            raw.kept = runs.iter().map(|run| (run.first, index.bytes(run))).collect();
        }
        read.divisions = Some(converted.divisions(&runs));
        for gaps in converted.gaps(taken) {
            if gaps.are_damage() && read.shows == Shows::Whole {
                read.shows = Shows::Excerpts;
            }
            let raw = advice.lines_from(1).filter(|_| gaps.are_in_raw_json());
            read.notes.push(LedgerNote::Gaps { gaps, raw });
        }
        read.advice = advice.clone().by_number(NumberedParts::of(converted));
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
