//! The pictures in a notebook's piped diff.

use super::Gatherer;
use crate::model::warning::{Warning, WarningKind};
use crate::tool_output::diff::{self, Pictures};

impl Gatherer<'_> {
    pub(super) fn without_pictures(&mut self, text: String) -> String {
        if !self.options.withholds_pictures {
            return text;
        }
        let (kept, notebooks) = diff::without_pictures(&text);
        if notebooks.is_empty() {
            return text;
        }
        for Pictures { path, count } in notebooks {
            self.warnings.push(Warning::new(&path, WarningKind::PicturesWithheld(count)));
        }
        kept.into_owned()
    }
}
