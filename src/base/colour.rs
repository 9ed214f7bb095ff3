//! Colour is the escape sequences that tools write for a terminal: styles, erasures and
//! hyperlinks. None of it is text.

use std::borrow::Cow;

const ESCAPE: char = '\x1b';

/// The text as a terminal would show it. A hyperlink leaves its label, and no line end is lost.
pub fn strip(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once(ESCAPE) else {
        return Cow::Borrowed(text);
    };
    let mut plain = String::with_capacity(text.len());
    plain.push_str(start);
    for piece in rest.split(ESCAPE) {
        plain.push_str(after_sequence(piece));
    }
    Cow::Owned(plain)
}

/// `text` with spaces for its styles, whose last letter would run into the word after them.
pub fn blanked(text: &[u8]) -> Cow<'_, [u8]> {
    let mut plain = Cow::Borrowed(text);
    for start in memchr::memchr_iter(ESCAPE as u8, text) {
        let Some(control) = text[start + 1..].strip_prefix(b"[") else { continue };
        let parameters = control.iter().take_while(|byte| matches!(byte, b' '..=b'?')).count();
        if matches!(control.get(parameters), Some(b'@'..=b'~')) {
            plain.to_mut()[start..start + parameters + 3].fill(b' ');
        }
    }
    plain
}

/// What is left of `piece`, which runs from one escape character to the next.
fn after_sequence(piece: &str) -> &str {
    if let Some(control) = piece.strip_prefix('[') {
        let last = control.trim_start_matches(|c| matches!(c, ' '..='?'));
        return last.strip_prefix(|c| matches!(c, '@'..='~')).unwrap_or(last);
    }
    if let Some(command) = piece.strip_prefix(']') {
        // It ends at a bell, or at an escape and a backslash, which open the next piece.
        let last = command.trim_start_matches(|c| !matches!(c, '\x07' | '\r' | '\n'));
        return last.strip_prefix('\x07').unwrap_or(last);
    }
    // `tput sgr0` writes the second of these.
    piece.strip_prefix('\\').or(piece.strip_prefix("(B")).unwrap_or(piece)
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
        ] {
            assert_eq!(strip(coloured), plain, "{coloured:?}");
        }
    }
}
