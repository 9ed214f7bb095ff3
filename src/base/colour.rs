//! Colour is the escape sequences that tools write for a terminal: styles, erasures and
//! hyperlinks. None of it is text. `gh run view --log` and `cat -v` spell the escape as `^[`.

use std::borrow::Cow;
use std::ops::Range;

const ESCAPE: u8 = 0x1b;

/// The text as a terminal would show it. A hyperlink leaves its label, and no line end is lost.
pub fn strip(text: &str) -> Cow<'_, str> {
    let (mut plain, mut copied) = (String::new(), 0);
    for sequence in sequences(text.as_bytes()) {
        plain += &text[copied..sequence.start];
        copied = sequence.end;
    }
    if copied == 0 { text.into() } else { (plain + &text[copied..]).into() }
}

/// `text` with spaces for its colour, whose last letter would run into the word after it.
pub fn blanked(text: &[u8]) -> Cow<'_, [u8]> {
    let mut plain = Cow::Borrowed(text);
    for sequence in sequences(text) {
        plain.to_mut()[sequence].fill(b' ');
    }
    plain
}

/// Where the escape sequences of `text` are, in order.
pub fn sequences(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    memchr::memchr2_iter(ESCAPE, b'^', text).filter_map(move |start| {
        if start < end {
            return None;
        }
        let rest = match &text[start..] {
            [ESCAPE, rest @ ..] => rest,
            [b'^', b'[', rest @ ..] if is_unmistakable(rest) => rest,
            _ => return None,
        };
        end = text.len() - after_sequence(rest).len();
        Some(start..end)
    })
}

/// Whether what follows a `^[` is a sequence, and not a regular expression such as `^[[:space:]]`.
fn is_unmistakable(rest: &[u8]) -> bool {
    match rest {
        [b'[', b'0'..=b'9' | b'?', rest @ ..] => rest
            .iter()
            .find(|byte| !matches!(byte, b'0'..=b';'))
            .is_some_and(u8::is_ascii_alphabetic),
        [b'[', b'm' | b'K', ..] | [b'(', b'B', ..] | [b']', b'8', b';', ..] => true,
        _ => false,
    }
}

/// What is left of `rest`, which follows an escape, once its sequence is over.
fn after_sequence(rest: &[u8]) -> &[u8] {
    match rest {
        [b'[', control @ ..] => {
            let parameters = control.iter().take_while(|byte| matches!(byte, b' '..=b'?')).count();
            let has_end = matches!(control.get(parameters), Some(b'@'..=b'~'));
            &control[parameters + usize::from(has_end)..]
        }
        [b']', command @ ..] => after_command(command),
        // `tput sgr0` writes the second of these.
        [b'\\', rest @ ..] | [b'(', b'B', rest @ ..] => rest,
        _ => rest,
    }
}

/// A command, such as a hyperlink's, ends at a bell or at an escape and a backslash.
fn after_command(mut command: &[u8]) -> &[u8] {
    loop {
        match command {
            [0x07, rest @ ..] | [b'^', b'G', rest @ ..] | [b'^', b'[', b'\\', rest @ ..] => {
                return rest;
            }
            [] | [ESCAPE | b'\r' | b'\n', ..] => return command,
            [_, rest @ ..] => command = rest,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_text_is_left() {
        for (coloured, plain) in [
            ("a.rs:1", "a.rs:1"),
            ("\x1b[01;31m\x1b[Ké\x1b[m\x1b[K:\x1b[38:5:12m1\x1b(B\x1b[m", "é:1"),
            ("\x1b]8;;file:///é.rs\x1b\\a.rs\x1b]8;;\x1b\\:1", "a.rs:1"),
            ("\x1b]8;;https://example.com\x07-Wall\x1b]8;;\x07]", "-Wall]"),
            ("a\x1b]8;;cut\nb\x1b[3\nc\x1b", "a\nb\nc"),
            ("^[[01;31m^[[Ké^[[m:^[[38:5:12m1^[(B^[[?25l", "é:1"),
            ("^[]8;;file:///é.rs^[\\a.rs^[]8;;^G:1", "a.rs:1"),
        ] {
            assert_eq!(strip(coloured), plain, "{coloured:?}");
        }
    }

    #[test]
    fn a_regular_expression_is_no_colour() {
        let text = r"^[[:space:]]* ^[[0-9] ^[[a-z] ^[]a] ^[\w] ^[(a] ^[[ ^";
        assert_eq!(strip(text), text);
    }
}
