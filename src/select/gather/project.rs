//! The files that `--auto` may look in without being asked.

use super::Gatherer;
use crate::access::filter::RuleError;
use crate::access::jail::{EntryKind, Lookup};
use crate::base::label::Label;
use crate::model::candidate::{Candidate, Origin, SourceInfo, Why};
use crate::select::resolve::Hit;

impl Gatherer<'_> {
    /// Adds every file of the project, and says so, unless the root is only where the user stands.
    pub(super) fn add_project(&mut self) -> Result<bool, RuleError> {
        self.add_rest_of_named_parts()?;
        let (jail, root) = (self.jail, self.jail.root());
        if !jail.is_project() {
            return Ok(false);
        }
        let Lookup::Found(found) = jail.locate(root.path(), ".".as_ref()) else { return Ok(false) };
        let start =
            Hit { found, base: jail.bases().iter().position(|base| base.path == root.path()) };
        if !self.swept.contains(&root.key())
            && let Ok(entries) = self.sweep(&start, None)?
        {
            self.candidates.expects_more = false;
            self.add_entries(&start, entries, Why::Searched);
        }
        Ok(true)
    }

    /// The names in a part mostly lead to the rest of its file, which no sweep may hold.
    fn add_rest_of_named_parts(&mut self) -> Result<(), RuleError> {
        let mut rest = Vec::new();
        for Candidate { info, origin } in
            self.candidates.iter().filter(|it| it.info.why == Why::Named)
        {
            if let Ok(Origin::Part(path, _)) = origin
                && let Lookup::Found(found) = self.jail.locate(self.jail.root().path(), path.path())
                && found.kind == EntryKind::File
                && self.filter.judge_from(self.jail.root(), &found)?.is_none()
            {
                let base = &self.jail.bases()[info.base.map_or(0, |base| base.index())].path;
                let label = Label::of_relative(base, path.key());
                let info =
                    SourceInfo { label, why: Why::Searched, reference: None, ..info.clone() };
                rest.push((path.key(), Candidate { info, origin: Ok(Origin::File(path.clone())) }));
            }
        }
        for (key, candidate) in rest {
            self.candidates.add_path(key, candidate);
        }
        Ok(())
    }
}
