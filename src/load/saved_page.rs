//! Loading a saved page as its text, whole or from a fragment.

use percent_encoding::percent_decode_str;

use super::text::RawText;
use super::{Loader, Read};
use crate::access::jail::JailedPath;
use crate::formats::convert::Divisions;
use crate::formats::html::{self, Scope};
use crate::formats::{saved_page, sections};
use crate::model::advice::PartAdvice;
use crate::model::outcome::Shows;
use crate::model::problem::Problem;
use crate::model::warning::WarningKind;
use crate::prompt::part::MissingPart;
use crate::redact;

impl Loader<'_> {
    pub(super) fn read_saved_page(
        &self,
        path: &JailedPath,
        fragment: &str,
        advice: &PartAdvice,
    ) -> Result<Read, Problem> {
        let missing = |missing| Problem::no_such_part(missing, advice);
        let mut window = self.window(path)?;
        if window.size > saved_page::MAX_PAGE_BYTES {
            return Err(missing(MissingPart::PageTooLarge));
        }
        let source = saved_page::decode(window.first(saved_page::MAX_PAGE_BYTES)?, window.encoding)
            .map_err(|kind| Problem::Binary { size: window.size, kind })?;
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let fragment = Some(&*fragment).filter(|&fragment| fragment != saved_page::TEXT);
        let page =
            html::reduce(&source.text, fragment).ok_or_else(|| missing(MissingPart::NoPageText))?;
        if let Scope::FragmentNotFound { nearest } = page.scope {
            return Err(missing(MissingPart::Fragment(redact::harmless(nearest))));
        }

        let read = Read {
            divisions: Some(Divisions::of_headings(sections::headings(&page.text))),
            shows: if fragment.is_some() { Shows::Excerpts } else { Shows::Whole },
            // A stray byte in a script or a comment costs the reader nothing.
            loss: source
                .loss
                .filter(|_| page.text.contains('\u{FFFD}'))
                .map(WarningKind::Undecodable),
            ..Read::default()
        };
        self.within_cap(RawText::whole(page.text + "\n", 1), read)
    }
}
