//! A hazard is a text that would make a grammar's scanner abort the process.
//!
//! A scanner saves its state in 1,024 bytes. Those of Python and Ruby miscount at that limit, so
//! texts that come near it are refused before they are parsed. No real code does.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::ParseError;
use super::name::leading_word;

/// Each open level of indentation takes two bytes, and open strings up to 257.
const MAX_INDENT_WIDTHS: usize = 380;
/// Each open heredoc takes four bytes and its word, whose length has to fit in one byte.
const MAX_HEREDOC_BYTES: usize = 255;
/// Each string that is open around an interpolation takes five bytes.
const MAX_INTERPOLATIONS: usize = 100;

pub(super) fn python(text: &str) -> Result<Cow<'_, str>, ParseError> {
    let mut widths = BTreeSet::new();
    let mut width = 0;
    for line in text.lines() {
        let code = line.trim_start_matches([' ', '\t', '\r', '\x0c']);
        for blank in line.bytes().take(line.len() - code.len()) {
            width = match blank {
                b' ' => width + 1,
                b'\t' => width + 8,
                _ => 0,
            };
        }
        // Indentation carries on past a backslash.
        if code != "\\" {
            widths.insert(std::mem::take(&mut width));
        }
    }
    if widths.len() > MAX_INDENT_WIDTHS {
        return Err(ParseError::TooComplex);
    }
    Ok(Cow::Borrowed(text))
}

pub(super) fn ruby(text: &str) -> Result<Cow<'_, str>, ParseError> {
    // Only a heredoc can tip the state over its limit.
    if !text.contains("<<") {
        return Ok(Cow::Borrowed(text));
    }
    if has_heavy_heredocs(text) || has_deep_interpolation(text) {
        return Err(ParseError::TooComplex);
    }
    Ok(Cow::Borrowed(text))
}

/// Counts whatever looks like a heredoc as open, until a line holds just its word.
fn has_heavy_heredocs(text: &str) -> bool {
    let mut open: Vec<&str> = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if let Some(closed) = open.iter().position(|&word| word == line.trim()) {
            open.remove(closed);
        }
        for (at, _) in line.match_indices('<') {
            let Some(word) = heredoc_word(&text[offset + at..]) else { continue };
            // One that is mentioned in a comment never closes. Only its length matters.
            if word.len() < MAX_HEREDOC_BYTES && is_plain_comment(line) {
                continue;
            }
            open.push(word);
            if open.iter().map(|word| word.len() + 4).sum::<usize>() > MAX_HEREDOC_BYTES {
                return true;
            }
        }
        offset += line.len();
    }
    false
}

fn is_plain_comment(line: &str) -> bool {
    line.len() < MAX_HEREDOC_BYTES && line.trim_start().starts_with("# ") && !line.contains("#{")
}

fn heredoc_word(code: &str) -> Option<&str> {
    let rest = code.strip_prefix("<<")?;
    let rest = rest.strip_prefix(['-', '~']).unwrap_or(rest);
    let word = match rest.chars().next()? {
        quote @ ('\'' | '"' | '`') => rest[1..].split(quote).next()?,
        _ => leading_word(rest),
    };
    // In `"<<"` the quote ends a string, and what follows it is no word.
    let ends_string = word.starts_with([',', ')', ']', ' ', '\r', '\n']) && word.len() < 200;
    Some(word).filter(|word| !word.is_empty() && !ends_string)
}

fn has_deep_interpolation(text: &str) -> bool {
    let mut depth = 0_usize;
    for pair in text.as_bytes().windows(2) {
        match pair {
            b"#{" => depth += 1,
            [_, b'}'] => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_INTERPOLATIONS {
            return true;
        }
    }
    false
}
