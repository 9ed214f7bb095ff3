//! A grid says in which column each cell of a table stands, once merged cells have their room.

use crate::formats::html::marks::Marks;
use crate::formats::html::tag::Tag;
use crate::formats::html::tree::Detail;
use crate::formats::html::view::View;

/// A cell that is merged down is repeated in each of its rows, if it has no more bytes and nodes.
const MAX_REPEATED_CELL_BYTES: usize = 100;

/// A cell in a row. One that is merged down has a slot in several.
#[derive(Clone, Copy)]
pub struct Slot {
    row: u32,
    column: u32,
    cell: u32,
}

impl Slot {
    pub fn column(self) -> usize {
        self.column as usize
    }

    pub fn cell(self) -> usize {
        self.cell as usize
    }
}

#[derive(Default)]
pub struct Grid {
    /// The number of columns, up to the last in which a cell starts, since `colspan=99`
    /// only means "all".
    pub width: usize,
    /// The slots, ordered by row and then by column.
    slots: Vec<Slot>,
}

/// A cell that reaches into the rows below.
#[derive(Clone, Copy)]
struct Merged {
    cell: usize,
    column: usize,
    columns: usize,
    rows_left: u16,
}

impl Grid {
    /// A few bytes of markup can ask for millions of cells, so what merging and padding add to
    /// the text is taken from `allowance`. Gives `None` if that does not cover it.
    pub fn of(view: &View, table: usize, allowance: &mut usize) -> Option<Self> {
        let mut grid = Self::default();
        let mut rows = 0;
        for group in shown_children(view, table, Tag::RowGroup) {
            let mut merged = Vec::new();
            for row in shown_children(view, group, Tag::Row) {
                *allowance = allowance.saturating_sub(merged.len());
                if *allowance == 0 {
                    return None;
                }
                merged = grid.add_row(view, row, merged, allowance);
                rows += 1;
            }
        }
        let padding = grid.width.saturating_mul(rows).saturating_sub(grid.slots.len());
        *allowance = allowance.checked_sub(padding)?;
        Some(grid)
    }

    pub fn slots(&self, row: usize) -> &[Slot] {
        let start = self.slots.partition_point(|slot| (slot.row as usize) < row);
        let end = self.slots.partition_point(|slot| slot.row as usize <= row);
        &self.slots[start..end]
    }

    /// Places the row's cells around those from `above`, and gives those that reach further down.
    fn add_row(
        &mut self,
        view: &View,
        row: usize,
        above: Vec<Merged>,
        allowance: &mut usize,
    ) -> Vec<Merged> {
        let tree = view.tree;
        let mut above = above.into_iter().peekable();
        let mut own = shown_children(view, row, Tag::Cell).peekable();
        let mut below = Vec::new();
        let mut column = 0;
        loop {
            let is_last = own.peek().is_none();
            let next = if let Some(merged) = above.next_if(|next| is_last || next.column <= column)
            {
                let size = tree.text_of(merged.cell).len() + tree.subtree(merged.cell).len();
                if size <= MAX_REPEATED_CELL_BYTES {
                    *allowance = allowance.saturating_sub(size);
                    self.add_slot(row, merged);
                }
                merged
            } else if let Some(cell) = own.next() {
                let Detail::Span { columns, rows } = tree.detail(cell) else { continue };
                let placed = Merged { cell, column, columns: columns.into(), rows_left: rows };
                self.add_slot(row, placed);
                placed
            } else {
                return below;
            };
            column = column.max(next.column + next.columns);
            if next.rows_left > 1 {
                below.push(Merged { rows_left: next.rows_left - 1, ..next });
            }
        }
    }

    fn add_slot(&mut self, row: usize, Merged { cell, column, .. }: Merged) {
        self.width = self.width.max(column + 1);
        self.slots.push(Slot { row: row as u32, column: column as u32, cell: cell as u32 });
    }
}

/// The rows or cells that take room in the grid: not the hidden ones, but those that were dropped
/// as boilerplate.
fn shown_children(view: &View, parent: usize, tag: Tag) -> impl Iterator<Item = usize> {
    let tree = view.tree;
    tree.children(parent)
        .filter(move |&child| tree.tag(child) == tag && !tree.has(child, Marks::HIDDEN))
}
