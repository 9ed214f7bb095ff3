//! Verbatim text is what people paste rather than write: closed code fences and diff hunks.
//! It is full of `@Override` and `@@`, and holds no references.
//!
//! A fence is closed if CommonMark says so. People also write fences that it does not accept,
//! indented too far or with code that leaves its list item, so failing that, any later line of
//! enough marks closes one.

mod commonmark;

use std::ops::Range;

use memchr::memmem;

use crate::tool_output::diff;
use commonmark::{Block, CommonMark};

/// Calls `visit` with each stretch of `prompt` that is not verbatim.
pub fn prose<E>(
    prompt: &str,
    mut visit: impl FnMut(Range<usize>) -> Result<(), E>,
) -> Result<(), E> {
    let has_fence =
        [b"```", b"~~~"].iter().any(|marks| memmem::find(prompt.as_bytes(), *marks).is_some());
    if !has_fence && diff::hunks(prompt).next().is_none() {
        return visit(0..prompt.len());
    }
    let mut fences = Fences::of(prompt);
    let mut stretch = 0..0;
    for line in lines(prompt).filter(|line| !line.is_in_hunk) {
        if fences.hide(line) {
            continue;
        }
        if line.start != stretch.end {
            visit(stretch)?;
            stretch = line.start..line.start;
        }
        stretch.end = line.end();
    }
    visit(stretch)
}

#[derive(Clone, Copy)]
struct PromptLine<'a> {
    start: usize,
    /// With its line end, which may be LF, CRLF or CR.
    text: &'a str,
    is_in_hunk: bool,
}

impl PromptLine<'_> {
    fn end(self) -> usize {
        self.start + self.text.len()
    }
}

fn lines(text: &str) -> impl Iterator<Item = PromptLine<'_>> {
    let mut hunks = diff::hunks(text).map(|hunk| hunk.span.bytes).peekable();
    split_lines(text).map(move |(start, text)| {
        hunks.next_if(|hunk| hunk.end <= start);
        PromptLine { start, text, is_in_hunk: hunks.peek().is_some_and(|hunk| hunk.start <= start) }
    })
}

fn split_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (next, &text[next..]);
        let length = match memchr::memchr2(b'\n', b'\r', rest.as_bytes()) {
            Some(end) if rest[end..].starts_with("\r\n") => end + 2,
            Some(end) => end + 1,
            None => rest.len(),
        };
        next += length;
        if length > 0 { Some((start, &rest[..length])) } else { None }
    })
}

/// Follows the fences of a prompt, line by line.
struct Fences<'a> {
    prompt: &'a str,
    strict_closers: Closers,
    loose_closers: Closers,
    commonmark: CommonMark<'a>,
    open: Option<Until<'a>>,
    /// The last line known to stand in no list or quote, from which CommonMark can start.
    top_level: usize,
    is_between_blocks: bool,
}

/// Where an open fence ends.
#[derive(Clone, Copy)]
enum Until<'a> {
    Offset(usize),
    StrictCloser(Fence<'a>),
    LooseCloser(Fence<'a>),
}

impl<'a> Fences<'a> {
    fn of(prompt: &'a str) -> Self {
        let (mut strict_closers, mut loose_closers) = (Closers::default(), Closers::default());
        for line in lines(prompt).filter(|line| !line.is_in_hunk) {
            if let Some(fence) = Fence::of(line.text).filter(|fence| fence.can_close) {
                loose_closers.push(line.start, fence);
                if fence.is_at_top_level() {
                    strict_closers.push(line.start, fence);
                }
            }
        }
        Self {
            prompt,
            strict_closers,
            loose_closers,
            commonmark: CommonMark::new(prompt),
            open: None,
            top_level: 0,
            is_between_blocks: true,
        }
    }

    /// Takes the next line, and returns whether it is part of a closed fence.
    fn hide(&mut self, line: PromptLine<'a>) -> bool {
        let fence = Fence::of(line.text);
        match (self.open, fence) {
            (Some(Until::Offset(end)), _) if line.start >= end => self.open = None,
            (Some(Until::StrictCloser(opener)), Some(fence))
                if fence.closes(opener) && fence.is_at_top_level() =>
            {
                (self.open, self.top_level) = (None, line.end());
                return true;
            }
            (Some(Until::LooseCloser(opener)), Some(fence)) if fence.closes(opener) => {
                self.open = None;
                return true;
            }
            (Some(_), _) => return true,
            (None, _) => {}
        }
        if self.is_between_blocks && !line.text.starts_with(char::is_whitespace) {
            self.top_level = line.start;
        }
        self.is_between_blocks = line.text.trim_start().is_empty();
        self.open = fence.and_then(|fence| self.end_of(line, fence));
        self.open.is_some()
    }

    fn end_of(&mut self, line: PromptLine<'a>, opener: Fence<'a>) -> Option<Until<'a>> {
        if !self.loose_closers.any_after(line.start, opener) {
            return None;
        }
        // With no margin it is in no list or quote, and needs no parser.
        if opener.margin.is_empty() && self.strict_closers.any_after(line.start, opener) {
            return Some(Until::StrictCloser(opener));
        }
        match self.commonmark.block_at(line.start, self.top_level) {
            Some(Block::Closed { end }) => Some(Until::Offset(end)),
            Some(Block::Unclosed) if self.is_next_fence_unrelated(line, opener) => None,
            _ => Some(Until::LooseCloser(opener)),
        }
    }

    /// Whether the next fence after an unclosed one opens a block of its own. Pairing the two
    /// would hide the prose between them, and turn every later fence inside out.
    fn is_next_fence_unrelated(&self, line: PromptLine<'a>, opener: Fence<'a>) -> bool {
        let mut later = split_lines(&self.prompt[line.end()..]);
        let Some((start, next)) = later.find_map(|(start, text)| Some((start, Fence::of(text)?)))
        else {
            return true;
        };
        let is_aligned = next.closes(opener) && next.margin.len() == opener.margin.len();
        !is_aligned && self.commonmark.has_closed_block_at(line.end() + start)
    }
}

/// A line that could open or close a fenced block.
#[derive(Clone, Copy)]
struct Fence<'a> {
    /// The indent, and the marks of the quotes and list items that the line is in.
    margin: &'a str,
    tildes: bool,
    length: usize,
    can_close: bool,
}

impl<'a> Fence<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let unquoted = line.trim_start_matches([' ', '\t', '>']);
        let mut rest = unquoted;
        while let Some(item) = after_list_marker(rest) {
            rest = item.trim_start_matches([' ', '\t', '>']);
        }
        let mark = rest.bytes().next().filter(|mark| b"`~".contains(mark))?;
        let length = rest.bytes().take_while(|&byte| byte == mark).count();
        let (tildes, info) = (mark == b'~', rest[length..].trim());
        if length < 3 || (!tildes && info.contains('`')) {
            return None;
        }
        let can_close = info.is_empty() && rest.len() == unquoted.len();
        Some(Self { margin: &line[..line.len() - rest.len()], tildes, length, can_close })
    }

    fn closes(self, opener: Self) -> bool {
        self.can_close && self.tildes == opener.tildes && self.length >= opener.length
    }

    /// Whether CommonMark lets it close a fence that is in no list or quote.
    fn is_at_top_level(self) -> bool {
        matches!(self.margin, "" | " " | "  " | "   ")
    }
}

fn after_list_marker(text: &str) -> Option<&str> {
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if unnumbered.len() < text.len() { &['.', ')'] } else { &['-', '+', '*'] };
    unnumbered.strip_prefix(marks)?.strip_prefix([' ', '\t'])
}

/// Tells whether a fence is ever closed without searching the rest of the prompt each time.
/// For backticks and for tildes, it holds the offset and length of each closer that is longer
/// than all later ones.
#[derive(Default)]
struct Closers([Vec<(usize, usize)>; 2]);

impl Closers {
    fn push(&mut self, start: usize, closer: Fence<'_>) {
        let longest = &mut self.0[usize::from(closer.tildes)];
        while longest.pop_if(|(_, length)| *length <= closer.length).is_some() {}
        longest.push((start, closer.length));
    }

    fn any_after(&self, start: usize, opener: Fence<'_>) -> bool {
        let longest = &self.0[usize::from(opener.tildes)];
        let later = longest.partition_point(|&(offset, _)| offset <= start);
        longest.get(later).is_some_and(|&(_, length)| length >= opener.length)
    }
}

#[cfg(test)]
mod tests;
