//! A block is a line with all that is indented under it, the comments and attributes above it, and
//! the line that closes it. Blocks take no grammar, so they can be found in a text that has errors.

use std::ops::Range;

use super::language::has;
use super::name::leading_word;

/// Words that carry on the block above them.
const CONTINUATIONS: &str = "end fi done esac do then else elif elsif except finally catch rescue \
    ensure where";
const ACCESS_LABELS: &str = "public: protected: private:";

/// Lines are counted from 0.
pub(super) struct Block {
    pub lines: Range<usize>,
    /// Its first line of code that is no attribute.
    pub opener: usize,
    /// The lines between its head and what closes it, which may be none.
    pub body: Range<usize>,
}

/// Divides the lines `within` a text into blocks.
pub(super) fn split(lines: &[&str], within: Range<usize>) -> Vec<Block> {
    let mut code = within.clone().filter(|&at| is_code(lines[at])).peekable();
    let Some(&first) = code.peek() else { return Vec::new() };
    let mut margin = indent(lines[first]);
    // The first line and the opener of each block.
    let mut starts = vec![(within.start, first)];
    let mut previous = first;
    for at in code.skip(1) {
        let is_outer = indent(lines[at]) <= margin && !continues(lines[at]);
        if is_outer && let Some((_, opener)) = starts.last_mut() {
            margin = indent(lines[at]);
            if is_attribute(lines[*opener]) || (*opener + 1 == at && is_unfinished(lines[*opener]))
            {
                *opener = at;
            } else {
                let above = (previous + 1..at).rev();
                let comments = above.take_while(|&line| !lines[line].trim().is_empty()).count();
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

fn body(lines: &[&str], opener: usize, end: usize) -> Range<usize> {
    let code = (opener..end).filter(|&at| is_code(lines[at]));
    let is_outer = |&at: &usize| indent(lines[at]) <= indent(lines[opener]);
    let Some(last_inner) = code.clone().rfind(|at| !is_outer(at)) else { return end..end };
    let closer = code.clone().find(|&at| at > last_inner).unwrap_or(end);
    let mut head = code.take_while(|&at| at < last_inner);
    let head_end = if closer < end && lines[closer].trim_start().starts_with('}') {
        head.find(|&at| lines[at].trim_end().ends_with('{'))
    } else {
        head.filter(is_outer).last()
    };
    head_end.unwrap_or(opener) + 1..closer
}

/// YAML lets a list stand as far left as its key, so a dash counts as indentation.
fn indent(line: &str) -> usize {
    let code = line.trim_start();
    line.len() - code.len() + usize::from(code.starts_with("- "))
}

/// False for a blank line, a comment and a preprocessor's line, which say nothing about blocks.
pub(super) fn is_code(line: &str) -> bool {
    let code = line.trim();
    let is_comment = ["//", "/*", "* ", "*/"].iter().any(|start| code.starts_with(start))
        || (code.starts_with('#') && !code.starts_with("#["));
    !(code.is_empty() || code == "*" || is_comment || has(ACCESS_LABELS, code))
}

fn continues(line: &str) -> bool {
    let code = line.trim();
    let word = leading_word(code);
    code.starts_with([')', ']', '}', '>', ':'])
        || code.starts_with("\"\"\"")
        || code == "{"
        || (has(CONTINUATIONS, word) && !code[word.len()..].starts_with(": "))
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
