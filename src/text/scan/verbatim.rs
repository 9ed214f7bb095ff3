//! Verbatim text is what people paste rather than write: closed code fences and diff hunks.
//! It is full of `@Override` and `@@`, and holds no references.

use std::ops::Range;

/// Calls `visit` with each stretch of `prompt` that is not verbatim.
pub fn prose<E>(
    prompt: &str,
    mut visit: impl FnMut(Range<usize>) -> Result<(), E>,
) -> Result<(), E> {
    let closers = Closers::of(prompt);
    let mut stretch = 0..0;
    let mut open: Option<Fence> = None;
    for (start, line) in lines_outside_hunks(prompt) {
        match (open, Fence::of(line)) {
            (Some(opener), fence) => {
                open = open.filter(|_| !fence.is_some_and(|f| f.closes(opener)))
            }
            (None, Some(fence)) if closers.any_after(start, fence) => open = Some(fence),
            (None, _) if start == stretch.end => stretch.end += line.len(),
            (None, _) => visit(std::mem::replace(&mut stretch, start..start + line.len()))?,
        }
    }
    visit(stretch)
}

/// Each line with its offset and its line end, which may be LF, CRLF or CR.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (next, &text[next..]);
        let length = match memchr::memchr2(b'\n', b'\r', rest.as_bytes()) {
            Some(end) if rest[end..].starts_with("\r\n") => end + 2,
            Some(end) => end + 1,
            None => rest.len(),
        };
        next += length;
        (length > 0).then(|| (start, &rest[..length]))
    })
}

fn lines_outside_hunks(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut hunk = Hunk::default();
    lines(text).filter(move |(_, line)| {
        if hunk.takes(line) {
            return false;
        }
        let header = Hunk::of_header(line);
        hunk = header.unwrap_or_default();
        header.is_none()
    })
}

/// The lines that a unified-diff hunk has still to come, on each side.
#[derive(Clone, Copy, Default)]
struct Hunk {
    old: u64,
    new: u64,
}

impl Hunk {
    fn of_header(line: &str) -> Option<Self> {
        let (old, rest) = line.strip_prefix("@@ -")?.split_once(" +")?;
        let (new, _) = rest.split_once(" @@")?;
        let count = |range: &str| {
            let (start, count) = range.split_once(',').unwrap_or((range, "1"));
            start.parse::<u64>().and(count.parse()).ok()
        };
        Some(Self { old: count(old)?, new: count(new)? })
    }

    fn takes(&mut self, line: &str) -> bool {
        let (old, new) = match line.as_bytes().first() {
            // Editors strip the space from a blank context line.
            Some(b' ' | b'\n' | b'\r') => (1, 1),
            Some(b'-') => (1, 0),
            Some(b'+') => (0, 1),
            // "\ No newline at end of file"
            Some(b'\\') => return self.old > 0 || self.new > 0,
            _ => return false,
        };
        let fits = old <= self.old && new <= self.new;
        if fits {
            *self = Self { old: self.old - old, new: self.new - new };
        }
        fits
    }
}

#[derive(Clone, Copy)]
struct Fence {
    tildes: bool,
    length: usize,
    /// Only a fence with nothing after it can close a block.
    is_bare: bool,
}

impl Fence {
    /// Any indent will do, as will a quote's `>`: fences often stand in lists and replies.
    fn of(line: &str) -> Option<Self> {
        let line = line.trim_start_matches([' ', '\t', '>']);
        let mark = line.bytes().next().filter(|mark| b"`~".contains(mark))?;
        let length = line.bytes().take_while(|&byte| byte == mark).count();
        let (tildes, info) = (mark == b'~', line[length..].trim());
        let is_fence = length >= 3 && (tildes || !info.contains('`'));
        is_fence.then_some(Self { tildes, length, is_bare: info.is_empty() })
    }

    fn closes(self, opener: Self) -> bool {
        self.is_bare && self.tildes == opener.tildes && self.length >= opener.length
    }
}

/// Tells whether a fence is ever closed without searching the rest of the prompt each time.
/// For backticks and for tildes, it holds the offset and length of each bare fence that is
/// longer than all later ones.
struct Closers([Vec<(usize, usize)>; 2]);

impl Closers {
    fn of(prompt: &str) -> Self {
        let mut closers = Self(Default::default());
        for (start, line) in lines_outside_hunks(prompt) {
            if let Some(fence) = Fence::of(line).filter(|fence| fence.is_bare) {
                let longest = &mut closers.0[usize::from(fence.tildes)];
                while longest.pop_if(|(_, length)| *length <= fence.length).is_some() {}
                longest.push((start, fence.length));
            }
        }
        closers
    }

    fn any_after(&self, start: usize, opener: Fence) -> bool {
        let longest = &self.0[usize::from(opener.tildes)];
        let later = longest.partition_point(|&(offset, _)| offset <= start);
        longest.get(later).is_some_and(|&(_, length)| length >= opener.length)
    }
}
