//! Writing the lines that shortening kept, with marks that tell the model what is missing.

use std::fmt::Write;

use super::runs::RunWriter;
use crate::base::lines::{Lines, Runs};
use crate::formats::convert::Divisions;
use crate::load::Text;

/// What a shortened block has to say beyond which lines it shows. Lines are the text's own.
#[derive(Debug, Default)]
pub struct Marks {
    /// Whether there are too many gaps to name each.
    pub are_gaps_brief: bool,
    /// The lines that have had pieces cut out.
    pub clipped: Runs,
    /// In a diff, the line that names each file.
    pub file_names: Vec<u64>,
}

pub fn push(
    writer: &mut RunWriter,
    text: &Text,
    divisions: Option<&Divisions>,
    kept: &Runs,
    marks: &Marks,
) {
    writer.are_gaps_brief |= marks.are_gaps_brief;
    match divisions {
        _ if kept.is_empty() => {}
        Some(divisions) => push_by_parts(writer, text, divisions, kept),
        None => push_by_lines(writer, text, kept),
    }
    let names = Runs::from_iter(marks.file_names.iter().copied().map(Lines::one));
    if let missing @ 1.. = names.without(kept).line_count() {
        let total = names.line_count();
        writer.end_line();
        let _ = writeln!(writer.text, "[... {missing} of {total} changed files not named ...]");
    }
}

fn push_by_lines(writer: &mut RunWriter, text: &Text, kept: &Runs) {
    let runs = text.runs_of(kept);
    let (Some(start), Some(end), false) = (runs.first(), runs.last(), writer.is_numbered) else {
        return writer.push(&runs);
    };
    // Without numbers, nothing else would tell that lines are missing at the start or the end.
    writer.push_gap(Lines { first: text.line_number(0), last: start.first - 1 });
    writer.push(&runs);
    let last = text.line_number(text.index().line_count().saturating_sub(1));
    writer.push_gap(Lines { first: end.lines().last + 1, last });
}

/// No reference can ask for the lines of a converted text, so its gaps name pages and the like.
fn push_by_parts(writer: &mut RunWriter, text: &Text, divisions: &Divisions, kept: &Runs) {
    let mut next = 1;
    for lines in kept.iter() {
        push_missing_parts(writer, text, divisions, Lines { first: next, last: lines.first - 1 });
        writer.push(&text.runs_of(&lines.into()));
        next = lines.last + 1;
    }
    let rest = Lines { first: next, last: text.index().line_count() };
    push_missing_parts(writer, text, divisions, rest);
}

/// Does nothing if `gap` has only blank lines.
pub fn push_missing_parts(writer: &mut RunWriter, text: &Text, divisions: &Divisions, gap: Lines) {
    let text_of = |line: u64| &text.as_str()[text.index().bytes(Lines::one(line))];
    if let Some(first) = (gap.first..=gap.last).find(|&line| !text_of(line).trim().is_empty()) {
        writer.push_named_gap(divisions.name(Lines { first, ..gap }, text_of));
    }
}
