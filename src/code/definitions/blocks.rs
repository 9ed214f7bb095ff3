//! A block is a line with all that is indented under it, the comments and attributes above it, and
//! the line that closes it. Blocks take no grammar, so they can be found in a text that has errors.

use std::ops::Range;

use crate::base::words::is_among;
use crate::code::languages::naming::Naming;
use crate::code::languages::text::leading_word;

/// Words that carry on the block above them.
const CONTINUATIONS: &str = "end fi done esac do then else elif elsif except finally catch rescue \
    ensure where";

/// Where a text mixes tabs with spaces, this is nearly always what it means.
const TAB_WIDTH: usize = 8;

pub(super) struct Line<'a> {
    pub text: &'a str,
    /// False for a blank line, a comment, a label and a directive, which say nothing about blocks.
    pub is_code: bool,
    /// Whether it is blank, and not within a comment.
    pub is_gap: bool,
}

pub(super) fn lines<'a>(text: &'a str, naming: &Naming) -> Vec<Line<'a>> {
    // Such a language may also have labels.
    let is_like_c = naming.comments.contains("/*");
    let (mut lines, mut in_comment, mut in_directive) = (Vec::new(), false, false);
    for text in text.split_inclusive('\n') {
        let code = text.trim();
        let is_gap = code.is_empty() && !in_comment;
        in_comment |= is_like_c && code.starts_with("/*");
        in_directive |= code.starts_with('#') && !code.starts_with("#[");
        let is_comment = in_comment || naming.comments.split(' ').any(|it| code.starts_with(it));
        let is_label = is_like_c && code.strip_suffix(':') == Some(leading_word(code));
        let is_code = !(is_gap || is_comment || in_directive || is_label);
        lines.push(Line { text, is_code, is_gap });
        in_comment &= !code.contains("*/");
        in_directive &= code.ends_with('\\');
    }
    lines
}

/// Lines are counted from 0.
pub(super) struct Block {
    pub lines: Range<usize>,
    /// Its first line of code that is no attribute.
    pub opener: usize,
    /// The lines between its head and what closes it, which may be none.
    pub body: Range<usize>,
}

/// Divides the lines `within` a text into blocks.
pub(super) fn split(lines: &[Line], within: Range<usize>) -> Vec<Block> {
    let mut code = within.clone().filter(|&at| lines[at].is_code).peekable();
    let Some(&first) = code.peek() else { return Vec::new() };
    let mut margin = indent(lines[first].text);
    // The first line and the opener of each block.
    let mut starts = vec![(within.start, first)];
    let mut previous = first;
    for at in code.skip(1) {
        let is_outer = indent(lines[at].text) <= margin && !continues(lines[at].text);
        if is_outer && let Some((_, opener)) = starts.last_mut() {
            margin = indent(lines[at].text);
            if is_attribute(lines[*opener].text)
                || (*opener + 1 == at && is_unfinished(lines[*opener].text))
            {
                *opener = at;
            } else {
                let above = (previous + 1..at).rev();
                let comments = above.take_while(|&line| !lines[line].is_gap).count();
                starts.push((at - comments, at));
            }
        }
        previous = at;
    }
    let ends = starts.iter().skip(1).map(|&(next, _)| next).chain([within.end]);
    let blocks = starts.iter().zip(ends).map(|(&(start, opener), end)| Block {
        lines: start..end,
        opener,
        body: body(lines, opener, end),
    });
    blocks.collect()
}

fn body(lines: &[Line], opener: usize, end: usize) -> Range<usize> {
    let code = (opener..end).filter(|&at| lines[at].is_code);
    let is_outer = |&at: &usize| indent(lines[at].text) <= indent(lines[opener].text);
    let Some(last_inner) = code.clone().rfind(|at| !is_outer(at)) else { return end..end };
    let closer = code.clone().find(|&at| at > last_inner).unwrap_or(end);
    let mut head = code.take_while(|&at| at < last_inner);
    let head_end = if closer < end && lines[closer].text.trim_start().starts_with('}') {
        head.find(|&at| lines[at].text.trim_end().ends_with('{'))
    } else {
        head.filter(is_outer).last()
    };
    let head_end = head_end.unwrap_or(opener);
    let last_of_head = lines[head_end].text.trim();
    let opens_body = if closer < end {
        lines[closer].text.trim() != "{"
    } else {
        last_of_head.ends_with(':') || last_of_head.contains(": ") || last_of_head.starts_with("- ")
    };
    // Otherwise the indented lines only carry on a long one.
    if opens_body { head_end + 1..closer } else { end..end }
}

/// YAML lets a list stand as far left as its key, so a dash counts as indentation.
fn indent(line: &str) -> usize {
    let code = line.trim_start();
    let margin = line[..line.len() - code.len()].chars();
    let width = margin
        .fold(0, |at, c| if c == '\t' { at / TAB_WIDTH * TAB_WIDTH + TAB_WIDTH } else { at + 1 });
    width + usize::from(code.starts_with("- "))
}

fn continues(line: &str) -> bool {
    let code = line.trim();
    let word = leading_word(code);
    code.starts_with([')', ']', '}', '>', ':'])
        || code.starts_with("\"\"\"")
        || code == "{"
        || (is_among(word, CONTINUATIONS) && !code[word.len()..].starts_with(": "))
}

fn is_attribute(line: &str) -> bool {
    let code = line.trim();
    let is_alone = code.ends_with([')', '(', ']', '{', ',']) || !code.contains(' ');
    let has_code_after = code.contains(") ") || (code.ends_with('{') && !code.ends_with("({"));
    (code.starts_with(['@', '[']) || code.starts_with("#[")) && is_alone && !has_code_after
}

/// Such as C's return type on a line of its own, or C++'s `template <…>`.
fn is_unfinished(line: &str) -> bool {
    leading_word(line.trim_start()) == "template" || !line.contains(['=', '(', ';', ':', '}', ','])
}
