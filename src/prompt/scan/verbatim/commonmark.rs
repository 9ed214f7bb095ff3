//! CommonMark's view of the fenced blocks in a prompt. The parser builds a tree many times the
//! size of its input, so it is given a window around the line in question, and only on demand.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::lines;

/// How far a window reaches, at least, past a line that is asked about, and at most before it.
const REACH: usize = 64 * 1024;
/// No list or quote opens past this column. The parser visits each open one on every line.
const WIDEST_MARGIN: usize = 64;

#[derive(Clone, Copy)]
pub enum Block {
    Closed {
        end: usize,
    },
    /// Its list item, its quote, the prompt or the window ends first.
    Unclosed,
}

pub struct CommonMark<'a> {
    prompt: &'a str,
    /// The blocks of the present window, by the start of their first line.
    blocks: Vec<(usize, Block)>,
    /// The window serves the lines that start before this.
    serves_until: usize,
}

impl<'a> CommonMark<'a> {
    pub fn new(prompt: &'a str) -> Self {
        Self { prompt, blocks: Vec::new(), serves_until: 0 }
    }

    /// The block that opens on the line at `line_start`. Lines are asked about in order, and
    /// `top_level` is an earlier one that stands in no list or quote.
    pub fn block_at(&mut self, line_start: usize, top_level: usize) -> Option<Block> {
        if line_start >= self.serves_until {
            let start = if line_start - top_level <= REACH { top_level } else { line_start };
            let end = line_start + 2 * REACH;
            let window = match self.prompt.as_bytes().get(start..end) {
                Some(bytes) => memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |last| last + 1),
                None => self.prompt.len() - start,
            };
            self.blocks = blocks(&skeleton(&self.prompt[start..start + window]), start);
            self.serves_until = line_start + REACH;
        }
        self.known_block_at(line_start)
    }

    pub fn has_closed_block_at(&self, line_start: usize) -> bool {
        matches!(self.known_block_at(line_start), Some(Block::Closed { .. }))
    }

    fn known_block_at(&self, line_start: usize) -> Option<Block> {
        let index = self.blocks.binary_search_by_key(&line_start, |&(start, _)| start).ok()?;
        Some(self.blocks[index].1)
    }
}

/// The window with an `x` for each byte that has no bearing on lists, quotes and fences. That
/// includes `<`, so that a fence under an HTML tag counts, and what a diff hunk says.
fn skeleton(window: &str) -> String {
    let mut skeleton = String::with_capacity(window.len());
    for line in lines(window) {
        let kept: &[u8] = if line.is_in_hunk { b" \t>" } else { b" \t>-+*_=#.)0123456789`~" };
        let text = line.text.trim_end();
        let start = text.bytes().take(WIDEST_MARGIN).take_while(|byte| kept.contains(byte)).count();
        skeleton.push_str(&text[..start]);
        let is_mark = |byte| !line.is_in_hunk && matches!(byte, b'`' | b'~');
        let rest = text.bytes().skip(start).map(|byte| if is_mark(byte) { byte } else { b'x' });
        skeleton.extend(rest.map(char::from));
        // The parser misses a closing fence before a tab or a lone CR.
        if let Some(spaces) = (line.text.len() - text.len()).checked_sub(1) {
            skeleton.extend(std::iter::repeat_n(' ', spaces));
            skeleton.push('\n');
        }
    }
    skeleton
}

/// The fenced blocks of a skeleton that starts at `offset` in the prompt.
fn blocks(skeleton: &str, offset: usize) -> Vec<(usize, Block)> {
    let mut blocks = Vec::new();
    // Where the open block's first line starts, and where its code ends so far.
    let mut open = None;
    for (event, range) in Parser::new(skeleton).into_offset_iter() {
        match (event, open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))), _) => {
                let line_start = skeleton[..range.start].rfind('\n').map_or(0, |end| end + 1);
                let first_line = skeleton[range.clone()].find('\n').unwrap_or(range.len());
                open = Some((line_start, range.start + first_line));
            }
            (Event::Text(_), Some((line_start, _))) => open = Some((line_start, range.end)),
            (Event::End(TagEnd::CodeBlock), Some((line_start, code_end))) => {
                let closer = skeleton.get(code_end..range.end).unwrap_or_default();
                let block = if closer.contains(['`', '~']) {
                    Block::Closed { end: offset + range.end }
                } else {
                    Block::Unclosed
                };
                blocks.push((offset + line_start, block));
                open = None;
            }
            _ => {}
        }
    }
    blocks
}
