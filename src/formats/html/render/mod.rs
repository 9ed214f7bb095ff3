//! Rendering lays out what is left of a tree as text, with Markdown's marks for structure only.

mod code;
mod formula;
mod table;
mod writer;

use std::collections::HashMap;
use std::ops::Range;

use self::table::Grid;
use self::writer::{Gap, Marker, Writer};
use super::marks::Marks;
use super::tag::Tag;
use super::tree::Detail;
use super::view::{Holds, View};
use crate::formats::superscript::Script;

/// A row with more text than this is a page laid out as a table, and keeps its line breaks.
const MAX_DATA_ROW_BYTES: u32 = 4000;

/// A row that holds a heading is layout too, if it has more prose than this.
const MAX_HEADED_ROW_BYTES: u32 = 400;

/// What merged and missing cells may add to a page, in cells and bytes.
const GRID_ALLOWANCE: usize = 1 << 20;

/// Stands in a cell for a code block, which comes after the row.
const CODE_BELOW: &str = "(code below)";

/// The text of `range`, which is a run of whole subtrees.
pub fn render(view: &View, range: Range<usize>) -> String {
    let mut renderer = Renderer {
        view,
        writer: Writer::default(),
        line: None,
        grids: HashMap::new(),
        grid_allowance: GRID_ALLOWANCE,
        postponed_code: Vec::new(),
        bracketed: None,
    };
    renderer.walk(range);
    renderer.writer.finish()
}

/// An element whose content stays on one line, whatever blocks it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum UnbrokenLine {
    Heading(usize),
    Row { has_bars: bool },
}

struct Renderer<'a> {
    view: &'a View<'a>,
    writer: Writer,
    line: Option<UnbrokenLine>,
    /// The grid of each table, by its node. `None` for a table that is too sparse to fill in.
    grids: HashMap<usize, Option<Grid>>,
    grid_allowance: usize,
    /// The code blocks of the current row.
    postponed_code: Vec<String>,
    /// The superscript or subscript that has an open bracket.
    bracketed: Option<usize>,
}

impl Renderer<'_> {
    fn walk(&mut self, range: Range<usize>) {
        let tree = self.view.tree;
        let mut open = Vec::new();
        let mut node = range.start;
        while node < range.end {
            if self.enter(node) {
                open.push(node);
                node += 1;
            } else {
                node = tree.end(node);
            }
            while let Some(finished) = open.pop_if(|open| tree.end(*open) <= node) {
                self.leave(finished);
            }
        }
    }

    /// Returns whether to go on to the node's children, and then to leave it.
    fn enter(&mut self, node: usize) -> bool {
        let tree = self.view.tree;
        let tag = tree.tag(node);
        match tag {
            _ if self.view.is_dropped(node) && tag.is_block() => self.writer.gap(Gap::Space),
            _ if self.view.is_dropped(node) => {}
            Tag::Text => self.words(tree.text_of(node)),
            Tag::Formula => self.words(&formula::tex(self.view, node)),
            Tag::Label | Tag::Checkbox => self.words(&format!(" {} ", tree.text_of(node))),
            Tag::Pre => self.code_block(node),
            Tag::Row if self.line.is_none() && self.is_data_row(node) => self.row(node),
            _ => {
                self.enter_element(node, tag);
                return true;
            }
        }
        false
    }

    fn enter_element(&mut self, node: usize, tag: Tag) {
        if self.view.tree.has(node, Marks::STRUCK) {
            self.writer.open_strike();
        }
        match tag {
            Tag::Sup | Tag::Sub => self.enter_script(node),
            Tag::Break if self.line.is_some() => self.writer.gap(Gap::Space),
            Tag::Break => self.writer.line_break(),
            _ if !tag.is_block() => {}
            _ if self.line.is_some() => self.enter_block_on_line(node),
            _ => self.enter_block(node, tag),
        }
    }

    fn enter_block_on_line(&mut self, node: usize) {
        self.writer.gap(Gap::Space);
        if let Detail::Number(number, numerals) = self.view.tree.detail(node) {
            self.writer.words(&format!("{}. ", numerals.write_in_page(number)));
        }
    }

    fn enter_block(&mut self, node: usize, tag: Tag) {
        self.writer.gap(self.gap_around(tag));
        match (tag, self.view.tree.detail(node)) {
            (Tag::Heading(level), _) => {
                self.writer.heading(level);
                self.line = Some(UnbrokenLine::Heading(node));
            }
            (Tag::Item, Detail::Number(number, numerals)) => {
                self.writer.open_item(Marker::Number(number, numerals))
            }
            (Tag::Item, _) => self.writer.open_item(Marker::Bullet),
            _ => {}
        }
    }

    fn leave(&mut self, node: usize) {
        let tag = self.view.tree.tag(node);
        if self.bracketed.take_if(|open| *open == node).is_some() {
            self.writer.attach(")");
        }
        if self.view.tree.has(node, Marks::STRUCK) {
            self.writer.close_strike();
        }
        if !tag.is_block() {
            return;
        }
        if self.line.is_some_and(|line| line != UnbrokenLine::Heading(node)) {
            return self.writer.gap(Gap::Space);
        }
        self.line = None;
        match tag {
            Tag::Heading(_) => self.writer.heading(0),
            Tag::Item => self.writer.close_item(),
            Tag::Term => self.writer.keep_close(true),
            Tag::Definition | Tag::Definitions => self.writer.keep_close(false),
            _ => {}
        }
        self.writer.gap(self.gap_around(tag));
    }

    fn gap_around(&self, tag: Tag) -> Gap {
        match tag {
            Tag::Item | Tag::Row | Tag::RowGroup | Tag::Cell | Tag::Div => Gap::Line,
            _ if self.writer.in_item() => Gap::Line,
            _ => Gap::Paragraph,
        }
    }

    fn words(&mut self, text: &str) {
        if self.line == Some(UnbrokenLine::Row { has_bars: true }) && text.contains('|') {
            self.writer.words(&text.replace('|', r"\|"));
        } else {
            self.writer.words(text);
        }
    }

    fn enter_script(&mut self, node: usize) {
        let tree = self.view.tree;
        let [_, after] = tree.texts_beside(node);
        let script = Script {
            is_raised: tree.tag(node) == Tag::Sup,
            before: self.writer.touching(),
            text: tree.text_of(node),
            after: after.map_or("", |text| tree.text_of(text)),
        };
        let Some(mark) = script.mark().filter(|_| self.view.weight(node).text > 0) else { return };
        let opens_bracket = self.bracketed.is_none() && script.needs_brackets();
        self.writer.words(mark);
        if opens_bracket {
            self.writer.attach("(");
            self.bracketed = Some(node);
        }
    }

    fn is_data_row(&self, row: usize) -> bool {
        let weight = self.view.weight(row);
        let is_layout = weight.holds(Holds::Table)
            || weight.holds(Holds::TopHeading)
            || (weight.holds(Holds::Heading) && weight.prose > MAX_HEADED_ROW_BYTES);
        !is_layout && weight.text <= MAX_DATA_ROW_BYTES && !self.is_listing(row)
    }

    /// Whether a row is only a frame around code, perhaps with its line numbers beside it.
    fn is_listing(&self, row: usize) -> bool {
        let (view, tree) = (self.view, self.view.tree);
        let blocks = view.outermost(tree.descendants(row), |node| tree.tag(node) == Tag::Pre);
        let in_blocks: u32 = blocks.iter().map(|&pre| view.weight(pre).text).sum();
        let is_long = |&pre: &usize| code::preformatted(view, pre).trim_end().contains('\n');
        in_blocks > 0
            && in_blocks == view.weight(row).text
            && (tree.children(row).filter(|&cell| tree.tag(cell) == Tag::Cell).count() == 1
                || blocks.iter().any(is_long))
    }

    /// Writes a row on one line, with a bar between each two columns. A row nested in a cell does
    /// not come here, so the recursion is only one level deep.
    fn row(&mut self, row: usize) {
        let tree = self.view.tree;
        let (cells, width) = self.columns(row);
        let is_struck = tree.has(row, Marks::STRUCK);
        self.writer.gap(Gap::Line);
        self.line = Some(UnbrokenLine::Row { has_bars: width > 1 });
        if is_struck {
            self.writer.open_strike();
        }
        let mut current = 0;
        for (column, cell) in cells {
            self.writer.skip_cells(column.saturating_sub(current));
            current = current.max(column);
            self.walk(tree.subtree(cell));
        }
        if is_struck {
            self.writer.close_strike();
        }
        self.writer.skip_cells(width.saturating_sub(current + 1));
        self.writer.end_row();
        self.line = None;
        self.writer.gap(Gap::Line);
        for code in std::mem::take(&mut self.postponed_code) {
            self.fenced(&code);
        }
    }

    /// Each cell of the row after its column, and the number of columns.
    fn columns(&mut self, row: usize) -> (Vec<(usize, usize)>, usize) {
        let (view, tree) = (self.view, self.view.tree);
        let table = tree.parent(tree.parent(row));
        let grid = self.grids.entry(table);
        match grid.or_insert_with(|| Grid::of(view, table, &mut self.grid_allowance)) {
            Some(grid) if !grid.slots(row).is_empty() => {
                let slots = grid.slots(row).iter();
                (slots.map(|slot| (slot.column(), slot.cell())).collect(), grid.width)
            }
            _ => {
                let cells = tree.children(row).filter(|&cell| tree.tag(cell) == Tag::Cell);
                let cells: Vec<_> = cells.enumerate().collect();
                let width = cells.len();
                (cells, width)
            }
        }
    }

    fn code_block(&mut self, pre: usize) {
        if self.view.weight(pre).text == 0 {
            return;
        }
        let code = code::preformatted(self.view, pre);
        if !matches!(self.line, Some(UnbrokenLine::Row { .. })) {
            return self.fenced(&code);
        }
        self.writer.gap(Gap::Space);
        match code.strip_suffix('\n').unwrap_or(&code) {
            line if !line.contains('\n') => self.writer.inline_code(line),
            _ => {
                self.writer.words(CODE_BELOW);
                self.postponed_code.push(code);
            }
        }
        self.writer.gap(Gap::Space);
    }

    fn fenced(&mut self, code: &str) {
        let gap = self.gap_around(Tag::Pre);
        self.writer.gap(gap);
        self.writer.fenced(code);
        self.writer.gap(gap);
    }
}
