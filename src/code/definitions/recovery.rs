//! Recovery confines an error to the definition that holds it. After syntax that it does not know,
//! a grammar may lose the rest of the text. So each block that an error touched is parsed again by
//! itself, between the heads and the closers of the blocks around it, and so on inwards.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use tree_sitter::Tree;

use super::blocks::{self, Block, Line};
use super::{Definition, Kind, by_line, parser, walk};
use crate::base::lines::{Lines, Runs};
use crate::code::languages::node;
use crate::code::languages::syntax::Syntax;
use crate::code::languages::text::is_macro;

/// A block inside more than this many is taken as the grammar reads it.
const MAX_DEPTH: usize = 6;
/// Recovery gives up once it has parsed this many times the text, beyond `FREE_BYTES`.
const MAX_PASSES: usize = 5;
const FREE_BYTES: usize = 256 << 10;
/// What a parse is charged beyond its text, which bounds their number.
const BYTES_PER_PARSE: usize = 64;
/// A text with more pieces than this that have errors is hardly in its language.
const MAX_BROKEN_PIECES: usize = 1000;

/// A definition's line and name, which are the same whichever piece it is found in.
type Identity = (u64, String);
/// A definition and its parent.
type Unlinked = (Definition, Option<Identity>);

/// The lines of the outermost nodes that have errors in them.
pub(super) fn damage(tree: &Tree) -> Runs {
    let root = tree.root_node();
    if root.is_error() {
        return Lines::ALL.into();
    }
    root.children(&mut root.walk()).filter(|child| child.has_error()).map(node::lines).collect()
}

/// `found`, with the blocks that `damaged` touches read anew. `None` if that is too much work.
pub(super) fn definitions(
    syntax: &'static Syntax,
    grammar: &tree_sitter::Language,
    source: &str,
    found: &[Definition],
    damaged: &Runs,
) -> Option<Vec<Definition>> {
    let lines = blocks::lines(source, syntax.naming);
    let spare_bytes = FREE_BYTES + source.len() * MAX_PASSES;
    let mut recovery = Recovery {
        syntax,
        grammar,
        lines: &lines,
        spare_bytes,
        spare_errors: MAX_BROKEN_PIECES,
        found: Vec::new(),
    };
    let mut earlier = Vec::from_iter(found);
    earlier.sort_by_key(|definition| definition.name_line);
    let (mut earlier, mut all) = (&earlier[..], Vec::new());
    for block in blocks::split(&lines, 0..lines.len()) {
        let count = earlier.partition_point(|it| it.name_line <= block.lines.end as u64);
        let own = earlier.split_off(..count)?.iter();
        let mut best =
            Vec::from_iter(own.map(|&it| (it.clone(), it.parent.map(|at| identity(&found[at])))));
        let code = numbered(&(block.opener..recovery.code_end(&block)));
        let touching = &damaged.as_slice()[damaged.touching(code)];
        if touching.iter().any(|run| run.first <= code.last && code.first <= run.last) {
            recovery.read(&block, &Surroundings::default())?;
            let mut again = std::mem::take(&mut recovery.found);
            // Where both know the same names, a body's indentation is the better guide to its end.
            let (old, new) = (worth(&best), worth(&again));
            if new > old || (new == old && !block.body.is_empty()) {
                let mut kept = not_among(best, &again);
                again.append(&mut kept);
                best = again;
            }
        }
        all.append(&mut best);
    }
    Some(linked(all))
}

/// Indentation can mislead too, so the functions and types that only the first reading has are kept.
fn not_among(mut earlier: Vec<Unlinked>, again: &[Unlinked]) -> Vec<Unlinked> {
    let counted = again.iter().filter(|(definition, _)| definition.worth(false) > 0);
    let lines: HashSet<u64> = counted.map(|(definition, _)| definition.name_line).collect();
    earlier.retain(|(it, _)| it.worth(false) > 0 && !lines.contains(&it.name_line));
    earlier
}

fn worth(found: &[Unlinked]) -> (usize, usize) {
    let worth = found.iter().map(|(definition, parent)| definition.worth(parent.is_some())).sum();
    (worth, found.iter().filter(|(definition, _)| definition.kind == Kind::Value).count())
}

/// What the blocks around a block lend to it.
#[derive(Clone, Default)]
struct Surroundings {
    /// Their heads and their closers, outermost first.
    frames: Vec<(Range<usize>, Range<usize>)>,
    depth: usize,
    /// The innermost definition that they open.
    parent: Option<Identity>,
    is_local: bool,
}

/// What some lines define, when they are parsed in their surroundings.
struct Piece {
    found: Vec<Unlinked>,
    has_error: bool,
}

struct Recovery<'a> {
    syntax: &'static Syntax,
    grammar: &'a tree_sitter::Language,
    lines: &'a [Line<'a>],
    spare_bytes: usize,
    spare_errors: usize,
    found: Vec<Unlinked>,
}

impl Recovery<'_> {
    fn read(&mut self, block: &Block, around: &Surroundings) -> Option<()> {
        let is_divisible = !block.body.is_empty() && around.depth < MAX_DEPTH;
        if block.lines.len() <= self.syntax.max_lines {
            let mut whole = self.parse(std::slice::from_ref(&block.lines), around)?;
            if !whole.has_error || !is_divisible {
                self.add_by_looks(block, around, &mut whole);
                self.found.append(&mut whole.found);
                return Some(());
            }
        } else if !is_divisible {
            return None;
        }
        let (head, closer) = (block.lines.start..block.body.start, block.body.end..block.lines.end);
        let mut frame = self.parse(&[head.clone(), closer.clone()], around)?;
        let mut inside = Surroundings { depth: around.depth + 1, ..around.clone() };
        // A head that cannot be read would spoil every piece under it.
        if !frame.has_error || !frame.found.is_empty() {
            inside.frames.push((block.opener..head.end, closer));
        }
        self.add_by_looks(block, around, &mut frame);
        let last_of_head = head.end as u64;
        let named = frame.found.iter_mut().map(|(definition, _)| definition);
        let mut opened = named.filter(|definition| definition.kind != Kind::Field);
        if let Some(holder) = opened.rfind(|definition| definition.lines.contains(last_of_head)) {
            inside.parent = Some(identity(holder));
            inside.is_local |= holder.is_local || holder.kind.has_locals();
            holder.lines.last = holder.lines.last.max(self.code_end(block) as u64);
        }
        self.found.append(&mut frame.found);
        for inner in blocks::split(self.lines, block.body.clone()) {
            self.read(&inner, &inside)?;
        }
        Some(())
    }

    fn parse(&mut self, own: &[Range<usize>], around: &Surroundings) -> Option<Piece> {
        let heads = around.frames.iter().map(|(head, _)| head);
        let closers = around.frames.iter().rev().map(|(_, closer)| closer);
        let taken = Vec::from_iter(heads.chain(own).chain(closers).cloned().flatten());
        let text = String::from_iter(taken.iter().map(|&at| self.lines[at].text));
        self.spare_bytes = self.spare_bytes.checked_sub(text.len() + BYTES_PER_PARSE)?;
        let text = (self.syntax.prepare)(&text)?;
        let tree = parser::parse(self.grammar, &text).ok()?;
        let has_error = tree.root_node().has_error();
        self.spare_errors = self.spare_errors.checked_sub(usize::from(has_error))?;

        let mut all = walk::definitions(self.syntax, &tree, &text, None);
        let last = own.iter().map(|lines| lines.end).max()?;
        for definition in &mut all {
            renumber(definition, |line| taken.get(line as usize - 1).map_or(last, |at| at + 1));
        }
        let is_own = |it: &Definition| own.iter().any(|own| numbered(own).contains(it.name_line));
        let mut found = Vec::new();
        for definition in all.iter().filter(|definition| is_own(definition)) {
            let parent = definition.parent.map(|parent| &all[parent]);
            // After an error, the grammar may have lost track of what is around the piece.
            let parent = match parent {
                Some(parent) if is_own(parent) || !has_error => Some(identity(parent)),
                _ => around.parent.clone(),
            };
            let mut definition = definition.clone();
            definition.is_local |= around.is_local;
            definition.lines.first = definition.lines.first.max(own[0].start as u64 + 1);
            definition.lines.last = definition.lines.last.min(last as u64);
            if !(has_error && definition.is_local && definition.kind == Kind::Value) {
                found.push((definition, parent));
            }
        }
        Some(Piece { found, has_error })
    }

    /// Where the grammar makes nothing of a block, its first line may still say what it defines.
    fn add_by_looks(&self, block: &Block, around: &Surroundings, piece: &mut Piece) {
        if !piece.has_error || !piece.found.is_empty() || around.is_local || self.syntax.is_data() {
            return;
        }
        let opener = self.lines[block.opener].text;
        let Some(defined) = by_line::defined_by(opener.as_bytes(), self.syntax.style) else {
            return;
        };
        let Some(name) = opener.get(defined.name).filter(|name| !is_macro(name)) else {
            return;
        };
        let kind = if defined.has_members { Kind::Type } else { Kind::Function };
        let mut definition = Definition::on_line(name, kind, block.opener as u64 + 1);
        let first = block.lines.clone().find(|&at| !self.lines[at].is_gap);
        definition.lines = numbered(&(first.unwrap_or(block.opener)..self.code_end(block)));
        piece.found.push((definition, around.parent.clone()));
    }

    /// Where a block ends, without the blank lines and comments that follow its code.
    fn code_end(&self, block: &Block) -> usize {
        let last = block.lines.clone().rfind(|&at| self.lines[at].is_code);
        last.unwrap_or(block.opener) + 1
    }
}

fn identity(definition: &Definition) -> Identity {
    (definition.name_line, definition.name.clone())
}

fn numbered(lines: &Range<usize>) -> Lines {
    Lines { first: lines.start as u64 + 1, last: lines.end as u64 }
}

fn renumber(definition: &mut Definition, number: impl Fn(u64) -> usize) {
    let Definition { lines, signature, name_line, summary, .. } = definition;
    let ends = [&mut lines.first, &mut lines.last, &mut signature.first, &mut signature.last];
    for line in ends.into_iter().chain([name_line]).chain(summary) {
        *line = number(*line) as u64;
    }
}

/// Puts the definitions in the order of the text, and points each at its parent.
fn linked(mut found: Vec<Unlinked>) -> Vec<Definition> {
    found.sort_by_key(|(definition, _)| definition.lines.first);
    let mut places = HashMap::new();
    let mut all = Vec::new();
    for (mut definition, parent) in found {
        definition.parent = parent.and_then(|parent| places.get(&parent).copied());
        places.insert(identity(&definition), all.len());
        all.push(definition);
    }
    all
}
