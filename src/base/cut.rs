//! A cut takes the middle out of a text and leaves both ends. A long line may have several.

use std::ops::{Range, RangeInclusive};

use crate::base::decode::{boundary, newlines};

#[derive(Debug, PartialEq, Eq)]
pub struct Cut<'a> {
    pub head: &'a str,
    pub tail: &'a str,
    pub removed_chars: u64,
    /// How many lines come before the tail's first.
    pub tail_line: u64,
    /// The lines to ask for to get what was removed, counted from 0. `None` if asking would only
    /// meet the same cut again.
    pub missing_lines: Option<RangeInclusive<u64>>,
}

/// Keeps about `keep` bytes of `text`, which is longer than that. The cut falls at line ends,
/// unless that would leave an end empty or the line there has more than `long_line` characters,
/// and so could never have stayed whole.
pub fn cut(text: &str, keep: usize, long_line: usize) -> Cut<'_> {
    let is_long = |line: &str| line.len() > long_line && line.chars().count() > long_line;
    let head_end = boundary(text, (0..=keep / 2).rev());
    let head_end = match line_around(text, head_end) {
        line if line.start > 0 && !is_long(&text[line.clone()]) => line.start,
        _ => head_end,
    };
    let tail_start = boundary(text, text.len() - keep / 2..=text.len());
    let tail_start = match line_around(text, tail_start) {
        line if line.start < tail_start
            && line.end < text.len()
            && !is_long(&text[line.clone()]) =>
        {
            line.end
        }
        _ => tail_start,
    };
    let (head, removed, tail) =
        (&text[..head_end], &text[head_end..tail_start], &text[tail_start..]);
    let first = newlines(head);
    let tail_line = first + newlines(removed);
    let last = tail_line - u64::from(removed.ends_with('\n'));
    let is_everything = first == 0
        && newlines(tail.strip_suffix('\n').unwrap_or(tail)) == 0
        && (tail.is_empty() || last == tail_line);
    let is_one_long_line = first == last && is_long(&text[line_around(text, head_end)]);
    let missing_lines = (!is_everything && !is_one_long_line).then_some(first..=last);
    Cut { head, tail, removed_chars: removed.chars().count() as u64, tail_line, missing_lines }
}

/// What stands in a line for the `chars` characters that were cut out of it.
pub fn mark(chars: usize) -> String {
    format!("[... {chars} characters ...]")
}

/// The `bytes` of `text`, with a mark in place of each of `cuts`, which are in order.
pub fn with_marks(text: &str, bytes: Range<usize>, cuts: &[Range<usize>]) -> String {
    let (mut marked, mut copied) = (String::new(), bytes.start);
    for cut in cuts {
        marked.extend([&text[copied..cut.start], &mark(text[cut.clone()].chars().count())]);
        copied = cut.end;
    }
    marked + &text[copied..bytes.end]
}

/// The line that holds the byte at `offset`, with its newline.
fn line_around(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset);
    let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
    start..memchr::memchr(b'\n', after).map_or(text.len(), |newline| offset + newline + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn falls_at_line_ends() {
        let expected = Cut {
            head: "aa\n",
            tail: "ee\n",
            removed_chars: 9,
            tail_line: 4,
            missing_lines: Some(1..=3),
        };
        assert_eq!(cut("aa\nbb\ncc\ndd\nee\n", 10, 100), expected);
        assert_eq!(cut("aa\nbb\ncc\ndd\nee\n", 6, 100), expected);
    }

    #[test]
    fn one_long_line_is_cut_between_characters() {
        let expected =
            Cut { head: "汉", tail: "字", removed_chars: 4, tail_line: 0, missing_lines: None };
        assert_eq!(cut("汉一二三四字", 10, 3), expected);
    }

    #[test]
    fn a_long_line_between_short_ones_keeps_its_ends() {
        let expected = Cut {
            head: "a\n012",
            tail: "89\nb\n",
            removed_chars: 5,
            tail_line: 1,
            missing_lines: None,
        };
        assert_eq!(cut("a\n0123456789\nb\n", 10, 8), expected);
    }

    #[test]
    fn keeping_nothing() {
        let expected =
            Cut { head: "", tail: "", removed_chars: 4, tail_line: 2, missing_lines: None };
        assert_eq!(cut("a\nb\n", 0, 8), expected);
    }
}
