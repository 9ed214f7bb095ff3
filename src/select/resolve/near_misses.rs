//! A near miss is something that was probably meant as a reference, but is none.

use std::collections::HashSet;
use std::path::Path;

use super::search::Search;
use super::{Interpretations, Meaning, Resolver};
use crate::access::jail::{Jail, JailedPath};
use crate::model::warning::{Warning, WarningKind};
use crate::prompt::scan::{Scan, Target};

/// Each with the path that it would have brought, if that is known.
pub struct NearMisses(Vec<(Warning, Option<JailedPath>)>);

impl NearMisses {
    pub fn find(scan: &Scan<'_>, jail: &Jail) -> Self {
        let mut resolver = Resolver { search: Search(jail), spare_globs: 0 };
        let (mut misses, mut seen) = (Vec::new(), HashSet::new());
        for target in &scan.unspaced {
            if let Ok(Interpretations { otherwise, .. }) = resolver.resolve(0, target)
                && let Meaning::Path(hit) | Meaning::Part(hit, _) = otherwise.meaning
                && seen.insert(otherwise.reference.text.clone())
            {
                let warning = Warning::new(&otherwise.reference.text, WarningKind::MissingSpace);
                misses.push((warning, Some(hit.found.place)));
            }
        }
        for word in &scan.unclosed {
            misses.push((Warning::new(word, WarningKind::UnclosedQuote), None));
        }
        for reference in &scan.references {
            // Editors that curl quotes turn `@"a b"` into a bare target that ends at the space.
            if let Target::Bare(word) = reference.target
                && word.starts_with(['“', '‘'])
            {
                misses.push((Warning::new(word, WarningKind::CurlyQuote), None));
            }
        }
        Self(misses)
    }

    /// A warning for each, unless its path is among those that `went_in` anyway.
    pub fn warnings<'a>(self, went_in: impl Iterator<Item = &'a JailedPath>) -> Vec<Warning> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let went_in: HashSet<&Path> = went_in.map(JailedPath::path).collect();
        let missed = self
            .0
            .into_iter()
            .filter(|(_, path)| path.as_ref().is_none_or(|it| !went_in.contains(it.path())));
        missed.map(|(warning, _)| warning).collect()
    }
}
