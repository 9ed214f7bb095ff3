//! The pictures in a notebook's piped diff.

use crate::base::decode::Decoded;
use std::sync::Arc;

use super::Gatherer;
use crate::model::warning::{Warning, WarningKind};
use crate::tool_output::diff::{self, Pictures};

impl Gatherer<'_> {
    pub(super) fn without_pictures(&mut self, piped: Arc<Decoded>) -> Arc<Decoded> {
        if !self.options.withholds_pictures {
            return piped;
        }
        let (kept, notebooks) = diff::without_pictures(&piped.text);
        if notebooks.is_empty() {
            return piped;
        }
        for Pictures { path, count } in notebooks {
            self.warnings.push(Warning::new(&path, WarningKind::PicturesWithheld(count)));
        }
        Decoded { text: kept.into_owned(), loss: piped.loss }.into()
    }
}
