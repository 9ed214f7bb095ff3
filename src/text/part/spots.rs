//! Spots are what other text points at in one file. They are widened into a part only if the budget
//! reaches the file, since that takes parsing it.

use std::io::{Read, Seek};

use super::{Context, Extent, MissingPart, PartError, PartIndex, PartSource};
use crate::text::lines::{Lines, Runs};

#[derive(Clone, Debug)]
pub struct Spots {
    pub lines: Runs,
    /// Of definitions.
    pub names: Vec<String>,
    pub context: Context,
    /// The lines that another source shows already.
    pub shown: Runs,
}

impl Spots {
    /// The code around those that the file has. It is empty if all of that is shown already.
    pub fn locate<R: Read + Seek>(
        &self,
        source: &mut PartSource<'_, R>,
    ) -> Result<Vec<Extent>, PartError> {
        let (mut index, mut wanted, mut miss) =
            (PartIndex::default(), Vec::new(), None::<MissingPart>);
        for name in &self.names {
            match index.definition(name, source) {
                Ok(runs) => wanted.extend(runs.iter()),
                Err(PartError::Missing(missing)) => miss = Some(missing),
                Err(error) => return Err(error),
            }
        }
        match index.extents(&self.lines, source) {
            Ok(existing) if existing.is_empty() => {}
            Ok(existing) => {
                let existing: Vec<Lines> = existing.iter().map(|extent| extent.lines).collect();
                wanted.extend(index.widened(&existing, source, self.context).iter());
            }
            Err(PartError::Missing(missing)) => miss = Some(missing),
            Err(error) => return Err(error),
        }
        match miss {
            Some(missing) if wanted.is_empty() => Err(missing.into()),
            _ => index.extents(&Runs::from_iter(wanted).without(&self.shown), source),
        }
    }
}
