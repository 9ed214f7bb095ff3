//! FollowedLines are what other text points at in one file. They are widened into a part only if the budget
//! reaches the file, since that takes parsing it.

use std::io::{Read, Seek};

use super::{Context, Extent, MissingPart, PartError, PartIndex, PartSource};
use crate::base::lines::{Lines, Runs};

#[derive(Clone, Debug)]
pub struct FollowedLines {
    pub lines: Runs,
    /// Those of `lines` that a diff points at, as against an error or a hit.
    pub changed: Runs,
    /// The lines that diffs remove from the file, up to a limit. They are not redacted.
    pub removed: String,
    /// The lines that errors and hits point at, in order of first mention, up to a limit.
    pub mentioned: Vec<u64>,
    /// Of definitions.
    pub names: Vec<String>,
    pub context: Context,
    /// The lines that another source shows already.
    pub shown: Runs,
}

/// The code around the spots that a file has.
pub struct Surroundings {
    /// Empty if all of it is shown already.
    pub extents: Vec<Extent>,
    /// How many of the spots the file does not have.
    pub missed: u64,
}

impl FollowedLines {
    pub fn locate<R: Read + Seek>(
        &self,
        source: &mut PartSource<'_, R>,
    ) -> Result<Surroundings, PartError> {
        let (mut index, mut wanted, mut missed) = (PartIndex::default(), Vec::new(), 0);
        for name in &self.names {
            let runs = index.defined(name, source).unwrap_or_default();
            missed += u64::from(runs.is_empty());
            wanted.extend(runs.iter());
        }
        let existing: Vec<Lines> = match index.extents(&self.lines, source) {
            Ok(existing) => existing.iter().map(|extent| extent.lines).collect(),
            Err(PartError::Missing(_)) if !wanted.is_empty() => Vec::new(),
            Err(error) => return Err(error),
        };
        missed += (self.lines.as_slice().len() - existing.len()) as u64;
        wanted.extend(index.widened(&existing, source, self.context).iter());
        if wanted.is_empty() {
            return Err(MissingPart::Definition(Vec::new()).into());
        }
        let extents = index.extents(&Runs::from_iter(wanted).without(&self.shown), source)?;
        Ok(Surroundings { extents, missed })
    }
}
