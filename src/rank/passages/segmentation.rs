//! A segmentation divides a text into passages, the units that are scored and shown: a definition
//! with its comment, a section under its heading, or a piece of one that is too long. Code is divided
//! by indentation and the looks of lines, since parsing every likely file would take seconds.

use std::ops::Range;

use crate::base::lines::{LineIndex, Lines, Runs};
use crate::code::definitions::by_line::{Style, defined_by};
use crate::code::file_type::FileType;
use crate::formats::sections::{self, Heading};
use crate::rank::offer;

/// Text that is no definition can be cut anywhere, so its passages are no longer than this.
const MAX_LOOSE_BYTES: usize = 1600;
/// A text is divided by its parts only so far, and then by size, which bounds the memory.
const MAX_PARTS: usize = 50_000;
/// The most lines of one signature that an outline shows.
const MAX_SIGNATURE_LINES: u64 = 6;

/// How many of the parts around a passage count.
const MAX_DEPTH: usize = 8;

/// The longest passage for a room: a definition is shown whole if it is no longer.
pub fn longest_passage(room: u64) -> usize {
    (room / 8).clamp(250, 6000) as usize
}

/// How a text marks its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure<'a> {
    Code(Style),
    /// By the headings of the markup that this path's extension says.
    Markup(&'a str),
    /// By lines that are known already, such as those that open a document's pages.
    Marked(&'a [Heading]),
    Plain,
}

impl<'a> Structure<'a> {
    pub fn of(path: &'a str) -> Self {
        match FileType::of(path) {
            FileType::Code(style) => Self::Code(style),
            file_type if file_type.is_prose() => Self::Markup(path),
            _ => Self::Plain,
        }
    }
}

/// A definition or a section.
#[derive(Debug)]
pub struct Part {
    /// The line that opens the part.
    pub line: u64,
    /// Where the part's name is in the text.
    pub name: Range<usize>,
    pub parent: Option<usize>,
    pub has_members: bool,
    /// A definition's indentation, or a section's level.
    depth: usize,
}

#[derive(Debug)]
pub struct Passage {
    pub lines: Lines,
    pub bytes: Range<usize>,
    /// The innermost part that holds the passage.
    pub part: Option<usize>,
}

#[derive(Debug)]
pub struct Segmentation {
    pub index: LineIndex,
    pub parts: Vec<Part>,
    /// The passages cover every line, in order.
    pub passages: Vec<Passage>,
    pub is_prose: bool,
}

impl Segmentation {
    /// Only a passage of one line has more than `longest` bytes.
    pub fn new(structure: Structure, text: &str, longest: usize) -> Self {
        let index = LineIndex::new(text);
        let mut walk = Walk { parts: Vec::new(), cuts: vec![(1, None)], open: None };
        let lines = (1..=index.line_count()).map(|number| SourceLine::new(text, &index, number));
        match structure {
            Structure::Code(style) => walk.code(lines, style),
            Structure::Markup(path) => walk.headings(&sections::headings_of(path, text), &index),
            Structure::Marked(headings) => walk.headings(headings, &index),
            Structure::Plain => {}
        }
        let is_prose = matches!(structure, Structure::Markup(_) | Structure::Marked(_));
        let ends = walk.cuts.iter().skip(1).map(|(next, _)| next - 1).chain([index.line_count()]);
        let mut segments = Self { index, parts: walk.parts, passages: Vec::new(), is_prose };
        for (&(first, part), last) in walk.cuts.iter().zip(ends) {
            let is_function = part.is_some_and(|part| !segments.parts[part].has_members);
            let fits = segments.index.bytes(Lines { first, last }).len() <= longest;
            let longest = if is_function && fits { longest } else { longest.min(MAX_LOOSE_BYTES) };
            segments.add_pieces(text, Lines { first, last }, part, longest);
        }
        segments
    }

    fn add_pieces(&mut self, text: &str, mut rest: Lines, part: Option<usize>, longest: usize) {
        while rest.first <= rest.last {
            let mut lines = rest;
            let bytes = self.index.bytes(rest);
            if bytes.len() > longest {
                let earliest = self.index.line_at(bytes.start + longest / 3).max(rest.first + 1);
                let latest = self.index.line_at(bytes.start + longest);
                // The next piece starts after a blank line if it can, and as far left as it can.
                let next = (earliest..=latest).rev().min_by_key(|&number| {
                    let line = SourceLine::new(text, &self.index, number);
                    let follows_blank =
                        SourceLine::new(text, &self.index, number - 1).code.is_empty();
                    (line.code.is_empty() || is_closing(line.code), !follows_blank, line.indent)
                });
                lines.last = next.map_or(rest.first, |next| next - 1);
            }
            self.passages.push(Passage { lines, bytes: self.index.bytes(lines), part });
            rest.first = lines.last + 1;
        }
    }

    /// `part` and those around it, from the inside out.
    pub fn around(&self, part: Option<usize>) -> impl Iterator<Item = &Part> {
        let innermost = part.map(|part| &self.parts[part]);
        std::iter::successors(innermost, |part| Some(&self.parts[part.parent?])).take(MAX_DEPTH)
    }

    /// The passages in order, with the pieces of a function together if they cost at most `most`.
    pub fn units(&self, most: u64) -> Vec<Range<usize>> {
        let is_one_function = |a: &Passage, b: &Passage| {
            a.part == b.part && a.part.is_some_and(|part| !self.parts[part].has_members)
        };
        let (mut units, mut start) = (Vec::new(), 0);
        for pieces in self.passages.chunk_by(is_one_function) {
            let all = start..start + pieces.len();
            start = all.end;
            if self.cost(&self.lines_of(&all).into()) <= most {
                units.push(all);
            } else {
                units.extend(all.map(|piece| piece..piece + 1));
            }
        }
        units
    }

    /// The indices of the passages that have any of `lines`.
    pub fn passages_on(&self, lines: Lines) -> Range<usize> {
        let start = self.passages.partition_point(|passage| passage.lines.last < lines.first);
        start..self.passages.partition_point(|passage| passage.lines.first <= lines.last)
    }

    pub fn lines_of(&self, unit: &Range<usize>) -> Lines {
        let (first, last) = (&self.passages[unit.start], &self.passages[unit.end - 1]);
        Lines { first: first.lines.first, last: last.lines.last }
    }

    /// Passages of one part, under the opening line of each part that they are in.
    pub fn excerpt(&self, unit: &Range<usize>) -> Runs {
        let around = self.around(self.passages[unit.start].part);
        around.map(|part| Lines::one(part.line)).chain([self.lines_of(unit)]).collect()
    }

    /// The line that opens each part, and the next few if its parameters run on.
    pub fn outline(&self, text: &str) -> Runs {
        let mut outline = Vec::new();
        for part in &self.parts {
            let mut lines = Lines::one(part.line);
            while !self.is_prose
                && lines.count() < MAX_SIGNATURE_LINES
                && lines.last < self.index.line_count()
                && has_open_bracket(&text[self.index.bytes(lines)])
            {
                lines.last += 1;
            }
            outline.push(lines);
        }
        outline.into_iter().collect()
    }

    pub fn cost(&self, lines: &Runs) -> u64 {
        offer::cost(&self.index, lines)
    }
}

fn has_open_bracket(signature: &str) -> bool {
    let opens_body = signature.trim_end().ends_with('{');
    !opens_body && signature.matches('(').count() > signature.matches(')').count()
}

#[derive(Clone, Copy)]
struct SourceLine<'a> {
    number: u64,
    start: usize,
    text: &'a str,
    indent: usize,
    /// The line without the space around it.
    code: &'a str,
}

impl<'a> SourceLine<'a> {
    fn new(text: &'a str, index: &LineIndex, number: u64) -> Self {
        let bytes = index.bytes(Lines::one(number));
        let (start, text) = (bytes.start, &text[bytes]);
        let code = text.trim_ascii_start();
        Self { number, start, text, indent: text.len() - code.len(), code: code.trim_ascii_end() }
    }
}

/// Whether a line belongs to the definition above it though it is no further in.
fn is_closing(code: &str) -> bool {
    let is_label = code.ends_with(':') && !code.contains([' ', '(']);
    is_label || code.starts_with(['}', ')', ']', '{']) || matches!(code, "end" | "where")
}

/// Whether a line is a comment, an attribute or a decorator, which go with what follows.
pub fn is_preface(code: &str) -> bool {
    match code.as_bytes() {
        [b'#', rest @ ..] => !rest.starts_with(b"define"),
        [b'/', b'/' | b'*', ..] | [b'*'] | [b'*', b' ' | b'/' | b'\t', ..] => true,
        [b'@', ..] | [b'-', b'-', ..] => true,
        _ => false,
    }
}

struct Walk {
    parts: Vec<Part>,
    /// The first line of each stretch, and the part that it belongs to.
    cuts: Vec<(u64, Option<usize>)>,
    /// The innermost part that has not ended.
    open: Option<usize>,
}

impl Walk {
    fn code<'a>(&mut self, lines: impl Iterator<Item = SourceLine<'a>>, style: Style) {
        let mut preface: Option<SourceLine> = None;
        let mut in_string = false;
        for line in lines {
            if self.gives_up(line) {
                return;
            }
            let was_in_string = in_string;
            if style == Style::Keywords && memchr::memchr(b'"', line.code.as_bytes()).is_some() {
                in_string ^= line.code.matches("\"\"\"").count() % 2 == 1 && !is_quoted(line.code);
            }
            if line.code.is_empty() || was_in_string {
                preface = None;
                continue;
            }
            if is_preface(line.code) {
                preface = preface.or(Some(line));
                continue;
            }
            let continues_decorator = preface
                .is_some_and(|first| first.code.starts_with('@') && line.indent > first.indent);
            if continues_decorator || is_closing(line.code) {
                preface = preface.filter(|first| first.code.starts_with('@'));
                continue;
            }
            let first = preface.take().unwrap_or(line).number;
            if self.close(line.indent) {
                self.cut(first);
            }
            if self.open.is_some_and(|open| !self.parts[open].has_members) {
                continue;
            }
            if let Some(defined) = defined_by(line.text.as_bytes(), style) {
                let name = line.start + defined.name.start..line.start + defined.name.end;
                self.begin(line.number, name, line.indent, defined.has_members);
                self.cut(first);
            } else if style == Style::Signatures && is_return_type(line) {
                preface = Some(SourceLine { number: first, ..line });
            }
        }
    }

    fn headings(&mut self, headings: &[Heading], index: &LineIndex) {
        for heading in headings.iter().take(MAX_PARTS) {
            self.close(heading.level);
            self.begin(heading.line, index.bytes(Lines::one(heading.line)), heading.level, true);
            self.cut(heading.line);
        }
    }

    /// Whether there are too many parts, so that the rest of the text belongs to none.
    fn gives_up(&mut self, line: SourceLine) -> bool {
        if self.parts.len() < MAX_PARTS {
            return false;
        }
        self.open = None;
        self.cut(line.number);
        true
    }

    /// Ends the parts that are at least this deep, and says whether there were any.
    fn close(&mut self, depth: usize) -> bool {
        let before = self.open;
        while let Some(open) = self.open.filter(|&open| self.parts[open].depth >= depth) {
            self.open = self.parts[open].parent;
        }
        self.open != before
    }

    fn begin(&mut self, line: u64, name: Range<usize>, depth: usize, has_members: bool) {
        self.parts.push(Part { line, name, parent: self.open, has_members, depth });
        self.open = Some(self.parts.len() - 1);
    }

    fn cut(&mut self, first: u64) {
        self.cuts.pop_if(|(last, _)| *last == first);
        self.cuts.push((first, self.open));
    }
}

/// Whether three quotes on this line are only mentioned.
fn is_quoted(code: &str) -> bool {
    code.contains("'\"\"\"") || code.contains("\\\"\"\"") || code.starts_with(['#', '/'])
}

/// `static int` or `template <class T>`, on the line above a function's name.
fn is_return_type(line: SourceLine) -> bool {
    line.indent == 0 && line.code.ends_with(|c: char| c.is_ascii_alphanumeric() || "*>".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passages(style: Structure, text: &str, longest: usize) -> Vec<String> {
        let segments = Segmentation::new(style, text, longest);
        segments.passages.iter().map(|passage| passage.lines.to_string()).collect()
    }

    #[test]
    fn a_definition_keeps_its_preface_and_comes_under_its_class() {
        let text = "import a\n\nclass A:\n    x = 1\n\n    @cached\n    def f(\n        self,\n    ):\n        \
            def inner():\n            s = \"\"\"\ndef not_one():\n\"\"\"\n\nB = 2\n";
        assert_eq!(
            passages(Structure::Code(Style::Keywords), text, 999),
            ["1-2", "3-5", "6-14", "15-15"]
        );
        let segments = Segmentation::new(Structure::Code(Style::Keywords), text, 999);
        assert_eq!(
            segments.excerpt(&(2..3)).as_slice(),
            [Lines::one(3), Lines { first: 6, last: 14 }]
        );
        assert_eq!(segments.outline(text).as_slice(), [Lines::one(3), Lines { first: 7, last: 9 }]);
    }

    #[test]
    fn a_c_function_runs_past_its_labels() {
        let text =
            "int a;\n/* Why. */\nstatic int\nf(void)\n{\n\tg();\nout:\n#if X\n\th();\n}\nint b;\n";
        assert_eq!(
            passages(Structure::Code(Style::Signatures), text, 999),
            ["1-1", "2-10", "11-11"]
        );
    }

    #[test]
    fn prose_divides_at_headings_outside_fences() {
        let text = "# A\n~~~\n# no\n~~~\nTitle\n-----\n\n<h2>B</h2>\nmore";
        assert_eq!(passages(Structure::Markup("a.md"), text, 999), ["1-4", "5-7", "8-9"]);
    }

    #[test]
    fn what_is_too_long_is_cut_at_blank_lines() {
        let text = "aaaa\nbbbb\n\ncccc\ndddd\neeeeeeeeeeeeeeeeeeeeeeeeeeeeee\nf";
        assert_eq!(passages(Structure::Plain, text, 20), ["1-3", "4-5", "6-6", "7-7"]);
    }
}
