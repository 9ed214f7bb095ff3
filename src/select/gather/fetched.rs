//! What a URL gave: a page, or a document to convert.

use super::Gatherer;
use super::candidate_set::Identity;
use crate::access::web::{Download, Page, Resource};
use crate::formats::convert;
use crate::model::candidate::{Candidate, Origin, SourceInfo};
use crate::model::problem::Problem;

impl Gatherer<'_> {
    pub(super) fn add_page(&mut self, info: SourceInfo, url: String) {
        let origin = match self.pages.remove(&url) {
            Some(Ok(Resource::Page(page))) => {
                self.as_notebook(&page).unwrap_or_else(|| Ok(Origin::Page(page.into())))
            }
            Some(Ok(Resource::Document(Download { bytes, fragment, refusal }))) => {
                self.converted(&bytes, fragment).unwrap_or(Err(Problem::Fetch(refusal.into())))
            }
            Some(Err(error)) => Err(Problem::Fetch(error.into())),
            None => return,
        };
        self.candidates.add(Identity::Written(url), Candidate { info, origin });
    }

    /// Servers send a notebook as JSON or plain text, in which its fragment has named nothing.
    fn as_notebook(&self, page: &Page) -> Option<Result<Origin, Problem>> {
        let bytes = page.text.text.as_bytes();
        if page.lines.is_some() || !convert::may_be_notebook(bytes) {
            return None;
        }
        self.converted(bytes, page.missed_fragment.as_ref().map(|missed| missed.fragment.clone()))
    }

    /// `None` if `bytes` are of no format that this run converts.
    fn converted(&self, bytes: &[u8], fragment: Option<String>) -> Option<Result<Origin, Problem>> {
        if !self.options.converts {
            return None;
        }
        Some(match convert::convert(bytes, true).transpose()? {
            Ok(converted) => Ok(Origin::Converted(converted.into(), fragment.map(Into::into))),
            Err(error) => Err(Problem::Convert(error.into())),
        })
    }
}
