//! Advice about parts: references that the user can paste to get more of the same file.

use std::path::Path;

use super::candidate::{SourceInfo, Tier};
use crate::access::jail::{Jail, JailedPath};
use crate::base::lines::Lines;
use crate::formats::convert::NumberedParts;
use crate::formats::saved_page;
use crate::prompt::part::Context;
use crate::prompt::scan;

/// Writes references to the parts of one file. The default is for a source that is no file, and
/// writes none.
#[derive(Clone, Debug, Default)]
pub struct PartAdvice {
    path: Option<String>,
    /// How the run widens a range.
    context: Option<Context>,
    /// Set for a converted text, whose lines are not the file's.
    numbered: Option<NumberedParts>,
}

impl PartAdvice {
    pub fn new(info: &SourceInfo, jail: &Jail, file: &JailedPath) -> Self {
        // A plain path as typed has found the file once. Other labels may hold an escape or a
        // part, and a swept file's could find another file from an earlier base.
        let typed = info.label.as_str();
        let is_plain = info.tier() == Tier::Named
            && !typed.contains('\\')
            && Path::new(typed).file_name() == file.path().file_name();
        let path = if is_plain { typed.into() } else { jail.way_to(file) };
        Self { path: Some(path), ..Self::default() }
    }

    pub fn under(self, context: Context) -> Self {
        Self { context: Some(context), ..self }
    }

    pub fn by_number(self, parts: NumberedParts) -> Self {
        Self { numbered: Some(parts), ..self }
    }

    /// How to get the `missing` lines, which were cut out of `all`.
    pub fn rest(&self, missing: Lines, all: Lines) -> Option<String> {
        if let Some(parts) = &self.numbered {
            return self.part(&format!("#{}", parts.holding(missing, all)?));
        }
        let shown = (missing.first - all.first).max(all.last.saturating_sub(missing.last));
        let meets_same_cut = match self.context {
            None | Some(Context::Lines(0)) => false,
            Some(Context::Lines(count)) => count >= shown,
            Some(Context::Definition { .. }) => true,
        };
        Some(self.lines(missing)? + if meets_same_cut { " and --context=0" } else { "" })
    }

    pub fn lines(&self, lines: Lines) -> Option<String> {
        self.part(&format!(":{lines}"))
    }

    pub fn lines_from(&self, first: u64) -> Option<String> {
        self.part(&format!(":{first}-"))
    }

    pub fn last_lines(&self, count: u64) -> Option<String> {
        self.part(&format!(":-{count}"))
    }

    /// The text of a saved page, which is far shorter than its source.
    pub fn page_text(&self) -> Option<String> {
        let is_page = saved_page::is_saved_page(self.path.as_deref()?);
        self.part(&format!("#{}", saved_page::TEXT)).filter(|_| is_page)
    }

    /// With the part as it is written after the file's name.
    pub fn part(&self, written: &str) -> Option<String> {
        scan::pasteable(self.path.as_deref()?, written)
    }
}
