//! The writer builds the output text. Spaces, line ends and markers are only owed until a word
//! follows, so that empty elements leave no trace.

/// Deeper items line up with this level, which keeps the output linear in the input.
const DEEPEST_INDENT: usize = 6;

/// What separates the next word from the last. Of several, the widest wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

#[derive(Default)]
pub struct Writer {
    out: String,
    gap: Gap,
    /// The widest gap allowed before the next word, if it must stay close to the last.
    limit: Option<Gap>,
    open_items: usize,
    owes_bullet: bool,
    owed_hashes: u8,
    owed_bars: usize,
}

impl Writer {
    pub fn finish(self) -> String {
        self.out
    }

    pub fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// A `br`: two in a row make a paragraph, outside lists.
    pub fn line_break(&mut self) {
        let is_second = self.gap >= Gap::Line && !self.in_item();
        self.gap(if is_second { Gap::Paragraph } else { Gap::Line });
    }

    /// Keeps the next word on the next line, whatever blocks open before it.
    pub fn keep_close(&mut self, close: bool) {
        self.limit = close.then_some(Gap::Line);
    }

    pub fn in_item(&self) -> bool {
        self.open_items > 0
    }

    pub fn open_item(&mut self) {
        self.open_items += 1;
        self.owes_bullet = true;
    }

    pub fn close_item(&mut self) {
        self.open_items -= 1;
        self.owes_bullet = false;
    }

    /// Level 0 ends a heading.
    pub fn heading(&mut self, level: u8) {
        self.owed_hashes = level;
    }

    pub fn next_cell(&mut self) {
        self.owed_bars += 1;
    }

    pub fn end_row(&mut self) {
        self.owed_bars = 0;
    }

    /// Whether the text so far ends in a number, a bracket or a one-letter variable.
    pub fn follows_operand(&self) -> bool {
        let mut before = self.out.chars().rev();
        let is_operand = match before.next() {
            Some('0'..='9' | ')') => true,
            Some(last) => last.is_alphabetic() && !before.next().is_some_and(char::is_alphabetic),
            None => false,
        };
        self.gap == Gap::None && is_operand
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
        let fence = "`".repeat(longest_backtick_run(code).max(2) + 1);
        self.gap(Gap::Line);
        self.write_gap();
        let line_end = if code.ends_with('\n') { "" } else { "\n" };
        self.out.extend([&fence, "\n", code, line_end, &fence]);
        self.gap = Gap::Line;
    }

    /// Writes all that is owed before a word.
    fn settle(&mut self) {
        if self.write_gap() {
            self.write_markers();
        }
        for _ in 0..std::mem::take(&mut self.owed_bars) {
            let is_apart = self.out.is_empty() || self.out.ends_with([' ', '\n']);
            self.out.push_str(if is_apart { "| " } else { " | " });
        }
    }

    /// Returns whether a line starts here.
    fn write_gap(&mut self) -> bool {
        let limit = self.limit.take().unwrap_or(Gap::Paragraph);
        let gap = std::mem::take(&mut self.gap).min(limit);
        if self.out.is_empty() {
            return true;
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
        let has_bullet = std::mem::take(&mut self.owes_bullet);
        for _ in usize::from(has_bullet)..self.open_items.min(DEEPEST_INDENT) {
            self.out.push_str("  ");
        }
        if has_bullet {
            self.out.push_str("- ");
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

fn longest_backtick_run(code: &str) -> usize {
    let (mut longest, mut run, mut next) = (0, 0, 0);
    for at in memchr::memchr_iter(b'`', code.as_bytes()) {
        run = if at == next { run + 1 } else { 1 };
        next = at + 1;
        longest = longest.max(run);
    }
    longest
}
