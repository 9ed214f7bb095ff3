//! Reading the cells of a notebook that followed lines of its JSON lie in.

use super::text::RawText;
use super::{Loader, Read};
use crate::base::lines::{LineIndex, Runs};
use crate::formats::convert::{self, Converted};
use crate::model::note::LedgerNote;
use crate::model::outcome::Shows;
use crate::model::problem::Problem;

impl Loader<'_> {
    /// The text of each cell of `notebook` that holds any of these `lines` of its `json`.
    pub(super) fn read_cells(
        &self,
        notebook: &Converted,
        json: &str,
        lines: &Runs,
    ) -> Result<Read, Problem> {
        let mut cells = Vec::new();
        for (number, cell) in (1..).zip(convert::cell_lines(json)) {
            let near = &lines.as_slice()[lines.touching(cell)];
            if near.iter().any(|run| run.first <= cell.last && cell.first <= run.last) {
                cells.extend(notebook.part(&format!("cell={number}")));
            }
        }
        let cells = Runs::from_iter(cells);
        if cells.is_empty() {
            return Err(Problem::AlreadyShown);
        }
        let index = LineIndex::new(&notebook.text);
        let kept = cells.iter().map(|run| (run.first, index.bytes(run))).collect();
        let gaps = cells.iter().flat_map(|run| notebook.gaps(run));
        let read = Read {
            shows: Shows::Excerpts,
            divisions: Some(notebook.divisions(&cells)),
            notes: gaps.map(|gaps| LedgerNote::Gaps { gaps, raw: None }).collect(),
            ..Read::default()
        };
        self.within_cap(RawText { text: notebook.text.clone(), kept }, read)
    }
}
