//! How the ranker reads the candidates, which it knows by their places in a list.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::base::limits;
use crate::budget::Planner;
use crate::code::names::Texts;
use crate::load::Document;
use crate::model::candidate::{Candidate, Origin};
use crate::model::problem::Problem;

/// A reranker's words need a second search, for which this much of the first one's reading is kept.
const MAX_KEPT_BYTES: usize = 256 << 20;

pub struct CandidateTexts<'a> {
    planner: Planner<'a>,
    /// The candidate that each of the ranker's files is.
    indices: Vec<usize>,
    /// What reading has shown to be wrong with each file.
    problems: Vec<OnceLock<Problem>>,
    /// With a reranker, each file as it was read and as it was skimmed.
    kept: Vec<(OnceLock<String>, OnceLock<Vec<u8>>)>,
    kept_bytes: AtomicUsize,
}

impl<'a> CandidateTexts<'a> {
    pub fn new(planner: Planner<'a>, indices: Vec<usize>) -> Self {
        Self {
            planner,
            problems: vec![OnceLock::new(); indices.len()],
            kept: vec![Default::default(); planner.reranker.map_or(0, |_| indices.len())],
            kept_bytes: AtomicUsize::new(0),
            indices,
        }
    }

    /// Calls `load` with the candidate of `file`. Lines that were named or followed stand for their
    /// whole file, whose numbers they have.
    fn with_whole<T>(
        &self,
        file: usize,
        load: impl FnOnce(&Candidate) -> Result<Option<T>, Problem>,
    ) -> Option<T> {
        let candidate = &self.planner.candidates[self.indices[file]];
        let loaded = match &candidate.origin {
            Ok(Origin::Followed(path, _) | Origin::Part(path, _) | Origin::Outline(path)) => {
                load(&Candidate {
                    info: candidate.info.clone(),
                    origin: Ok(Origin::File(path.clone())),
                })
            }
            _ => load(candidate),
        };
        let loaded = loaded.and_then(|loaded| loaded.ok_or(Problem::TooLargeToSearch));
        loaded.map_err(|problem| self.problems[file].set(problem)).ok()
    }

    pub fn document(&self, file: usize) -> Option<Document> {
        let (loader, cap) = (self.planner.loader, self.planner.loader.file_cap().bytes);
        self.with_whole(file, |candidate| {
            if cap <= limits::PARSED_BYTES {
                return loader.load(candidate).map(Some);
            }
            match loader.load_with_cap(candidate, limits::PARSED_BYTES) {
                Err(Problem::TooLarge(it)) if it.size <= cap => Ok(None),
                Err(Problem::TooLarge(_)) => loader.load(candidate).map(Some),
                loaded => loaded.map(Some),
            }
        })
    }

    /// What reading has shown to be wrong with `file`.
    pub fn problem(&self, file: usize) -> Option<&Problem> {
        self.problems[file].get()
    }

    fn keeping<T: AsRef<[u8]> + Clone>(
        &self,
        slot: Option<&OnceLock<T>>,
        read: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        if let Some(kept) = slot.and_then(OnceLock::get) {
            return Some(kept.clone());
        }
        let text = read()?;
        if let Some(slot) = slot
            && self.kept_bytes.fetch_add(text.as_ref().len(), Relaxed) < MAX_KEPT_BYTES
        {
            let _ = slot.set(text.clone());
        }
        Some(text)
    }
}

impl Texts for CandidateTexts<'_> {
    fn read(&self, file: usize) -> Option<String> {
        self.keeping(self.kept.get(file).map(|it| &it.0), || {
            Some(self.document(file)?.text().to_owned())
        })
    }

    fn skim(&self, file: usize) -> Option<Vec<u8>> {
        let skim = || self.with_whole(file, |candidate| self.planner.loader.skim(candidate));
        self.keeping(self.kept.get(file).map(|it| &it.1), skim)
    }
}
