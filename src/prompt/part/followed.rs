//! Followed lines are what other text points at in one file. They are widened into a part only if
//! the budget reaches the file, since that takes parsing it.

use std::io::{self, Read, Seek, SeekFrom};

use super::{Context, Extent, MissingPart, PartError, PartIndex, PartSource};
use crate::base::lines::{Lines, Runs};

/// More bytes than this are not checked for being blank.
const MAX_BLANK_BYTES: u64 = 1024;

#[derive(Clone, Debug)]
pub struct FollowedLines {
    pub lines: Runs,
    /// Those of `lines` that a diff points at, as against an error or a hit.
    pub changed: Runs,
    /// The lines that errors and hits point at, in order of first mention, up to a limit.
    pub mentioned: Vec<u64>,
    /// Of definitions.
    pub names: Vec<String>,
    pub context: Context,
    /// The lines that another source shows already. Only the budget knows them.
    pub shown: Runs,
    /// Whether the file is not the one that its diff ends in.
    pub is_stale: bool,
}

/// The code around the spots that a file has.
pub struct Surroundings {
    /// Empty if all of it is blank or shown already.
    pub extents: Vec<Extent>,
    /// How many of the spots the file does not have.
    pub missed: u64,
}

impl FollowedLines {
    /// Whether `lines` are sure to hold all of its places.
    pub fn are_among(&self, lines: &Runs) -> bool {
        self.lines.without(lines).is_empty()
            && (self.names.is_empty() || lines.as_slice() == [Lines::ALL])
    }

    /// What the model must know of the code.
    pub fn note(&self) -> Option<&'static str> {
        self.is_stale.then_some("has changed since the diff")
    }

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
        let unshown = match index.extents(&Runs::from_iter(wanted).without(&self.shown), source) {
            // All that is not shown lies past the end.
            Err(PartError::Missing(MissingPart::Lines(_))) => Vec::new(),
            unshown => unshown?,
        };
        let mut extents = Vec::new();
        for extent in unshown {
            if !is_blank(&extent, &mut source.reader)? {
                extents.push(extent);
            }
        }
        Ok(Surroundings { extents, missed })
    }
}

fn is_blank(extent: &Extent, reader: &mut (impl Read + Seek)) -> io::Result<bool> {
    let size = extent.bytes.end - extent.bytes.start;
    if size > MAX_BLANK_BYTES {
        return Ok(false);
    }
    let mut bytes = Vec::new();
    reader.seek(SeekFrom::Start(extent.bytes.start))?;
    reader.take(size).read_to_end(&mut bytes)?;
    Ok(extent.encoding.decode_without_bom_handling(&bytes).0.trim().is_empty())
}
