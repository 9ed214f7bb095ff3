//! The writer builds the output text. Spaces, line ends and markers are only owed until a word
//! follows, so that empty elements leave no trace.

use super::code;
use crate::formats::numerals::Numerals;

/// Deeper items line up with this level, which keeps the output linear in the input.
const MAX_INDENT_LEVELS: usize = 6;

/// What separates the next word from the last. Of several, the widest wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

#[derive(Clone, Copy)]
pub enum Marker {
    Bullet,
    Number(i32, Numerals),
}

#[derive(Default)]
pub struct Writer {
    out: String,
    gap: Gap,
    /// The widest gap allowed before the next word, if it must stay close to the last.
    limit: Option<Gap>,
    /// For each open item, the marker that it still owes.
    items: Vec<Option<Marker>>,
    owed_hashes: u8,
    owed_bars: usize,
    /// How many open elements strike their text out.
    strikes: usize,
    /// Whether the last word is after a `~~` that is still open.
    is_struck: bool,
}

impl Writer {
    pub fn finish(self) -> String {
        self.out
    }

    pub fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Writes a `br`. Two in a row make a paragraph, outside lists.
    pub fn line_break(&mut self) {
        let is_second = self.gap >= Gap::Line && !self.in_item();
        self.gap(if is_second { Gap::Paragraph } else { Gap::Line });
    }

    /// Keeps the next word on the next line, whatever blocks open before it.
    pub fn keep_close(&mut self, close: bool) {
        self.limit = close.then_some(Gap::Line);
    }

    pub fn in_item(&self) -> bool {
        !self.items.is_empty()
    }

    pub fn open_item(&mut self, marker: Marker) {
        self.items.push(Some(marker));
    }

    pub fn close_item(&mut self) {
        self.items.pop();
    }

    pub fn open_strike(&mut self) {
        self.strikes += 1;
    }

    pub fn close_strike(&mut self) {
        self.strikes -= 1;
        if self.strikes == 0 {
            self.end_struck_run();
        }
    }

    /// Starts a heading of `level`, or with level 0, ends one.
    pub fn heading(&mut self, level: u8) {
        self.owed_hashes = level;
    }

    pub fn skip_cells(&mut self, count: usize) {
        self.owed_bars += count;
    }

    /// Writes the bars of the empty cells that end a row, unless the whole row is empty.
    pub fn end_row(&mut self) {
        let bars = std::mem::take(&mut self.owed_bars);
        if self.gap < Gap::Line && !self.out.is_empty() {
            self.end_struck_run();
            self.out.extend((0..bars).map(|_| " |"));
        }
    }

    /// The text so far, or none unless the next word would touch it.
    pub fn touching(&self) -> &str {
        if self.gap == Gap::None { &self.out } else { "" }
    }

    /// Writes `text` right after the last word, ahead of any space that is owed.
    pub fn attach(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Writes one line of `code` as it is, within the running text.
    pub fn inline_code(&mut self, code: &str) {
        let fence = code::fence(code, 1);
        let space = if fence.len() > 1 { " " } else { "" };
        self.settle();
        self.out.extend([&fence, space, code, space, &fence]);
    }

    /// Writes running text, in which any whitespace is one space.
    pub fn words(&mut self, mut text: &str) {
        while !text.is_empty() {
            let (phrase, rest) = text.split_at(tidy_length(text.as_bytes()));
            if !phrase.is_empty() {
                self.settle();
                self.out.push_str(phrase);
            }
            text = rest.trim_start_matches(|next| next <= ' ' || next == '\u{a0}');
            if text.len() < rest.len() {
                self.gap(Gap::Space);
            }
        }
    }

    /// Writes `code` as it is, between fences that nothing in it can close.
    pub fn fenced(&mut self, code: &str) {
        let fence = code::fence(code, 3);
        self.gap(Gap::Line);
        // A fence is never prefixed, so the number of a step that starts with one has its own line.
        if matches!(self.items.last(), Some(Some(Marker::Number(..)))) {
            self.write_gap();
            self.write_markers();
            self.out.pop();
            self.gap(Gap::Line);
        }
        self.write_gap();
        let line_end = if code.ends_with('\n') { "" } else { "\n" };
        self.out.extend([&fence, "\n", code, line_end, &fence]);
        self.gap = Gap::Line;
    }

    /// Writes the pending gap and marks that come before the next word.
    fn settle(&mut self) {
        if self.write_gap() {
            self.write_markers();
        }
        for _ in 0..std::mem::take(&mut self.owed_bars) {
            let is_apart = self.out.is_empty() || self.out.ends_with([' ', '\n']);
            self.out.push_str(if is_apart { "| " } else { " | " });
        }
        if self.strikes > 0 && !std::mem::replace(&mut self.is_struck, true) {
            self.out.push_str("~~");
        }
    }

    fn end_struck_run(&mut self) {
        if std::mem::take(&mut self.is_struck) {
            self.out.push_str("~~");
        }
    }

    /// Writes the pending gap, and returns whether a line starts after it.
    fn write_gap(&mut self) -> bool {
        let limit = self.limit.take().unwrap_or(Gap::Paragraph);
        let gap = std::mem::take(&mut self.gap).min(limit);
        if self.out.is_empty() {
            return true;
        }
        if gap >= Gap::Line || self.owed_bars > 0 {
            self.end_struck_run();
        }
        match gap {
            Gap::None => {}
            Gap::Space => self.out.push(' '),
            Gap::Line => self.out.push('\n'),
            Gap::Paragraph => self.out.push_str("\n\n"),
        }
        gap >= Gap::Line
    }

    fn write_markers(&mut self) {
        let shown = self.items.len().saturating_sub(MAX_INDENT_LEVELS)..self.items.len();
        for level in shown.clone() {
            match self.items[level].take() {
                Some(Marker::Number(number, numerals)) => {
                    self.out.extend([&numerals.write_in_page(number), ". "])
                }
                Some(Marker::Bullet) if level + 1 == shown.end => self.out.push_str("- "),
                _ => self.out.push_str("  "),
            }
        }
        if self.owed_hashes > 0 {
            let level = std::mem::take(&mut self.owed_hashes);
            self.out.extend((0..level).map(|_| '#').chain([' ']));
        }
    }
}

/// How much of `text` is words with single spaces between them, and can be copied in one piece.
fn tidy_length(text: &[u8]) -> usize {
    let mut rest = text;
    loop {
        rest = match rest {
            // 0xc2 0xa0 is a no-break space.
            [0xc2, 0xa0, ..] | [b' ', 0xc2, 0xa0, ..] => break,
            [byte, after @ ..] if *byte > b' ' => after,
            [b' ', next, after @ ..] if *next > b' ' && rest.len() < text.len() => after,
            _ => break,
        };
    }
    text.len() - rest.len()
}
