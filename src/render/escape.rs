//! Backslashes that keep text from being taken for a frame or a reference.

use std::borrow::Cow;

/// Puts a backslash before each `@` that has none.
pub fn at_signs(text: Cow<'_, str>) -> Cow<'_, str> {
    with_backslashes(text, "@", |before, _| !before.ends_with('\\'))
}

/// Puts a backslash before each line that starts with `opening` and that `is_frame` takes for
/// part of a frame. A lone CR counts as a line end, since some readers take it for one.
pub fn frame_lines<'a>(text: &'a str, opening: &str, is_frame: fn(&str) -> bool) -> Cow<'a, str> {
    with_backslashes(text.into(), opening, |before, rest| {
        (before.is_empty() || before.ends_with(['\n', '\r'])) && is_frame(rest)
    })
}

/// Puts a backslash before each `needle` that `needs_one`, given the text before and after it.
fn with_backslashes<'a>(
    text: Cow<'a, str>,
    needle: &str,
    needs_one: impl Fn(&str, &str) -> bool,
) -> Cow<'a, str> {
    let (mut escaped, mut copied) = (String::new(), 0);
    for at in memchr::memmem::find_iter(text.as_bytes(), needle) {
        if needs_one(&text[..at], &text[at + needle.len()..]) {
            escaped.push_str(&text[copied..at]);
            escaped.push('\\');
            copied = at;
        }
    }
    if escaped.is_empty() { text } else { (escaped + &text[copied..]).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_at_signs_twice_changes_nothing() {
        let once = at_signs(r"@a \@b c@@".into());
        assert_eq!(once, r"\@a \@b c\@\@");
        assert_eq!(at_signs(once.clone()), once);
    }

    #[test]
    fn only_line_starts_are_escaped() {
        let text = frame_lines("<a <a\n<b\r<a", "<", |rest| rest.starts_with('a'));
        assert_eq!(text, "\\<a <a\n<b\r\\<a");
    }
}
