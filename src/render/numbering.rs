//! Line numbers: the number and a tab, unpadded, since padding doubles what they cost in tokens.

use std::fmt::Write;

const LAST_DIGITS: [&str; 10] =
    ["0\t", "1\t", "2\t", "3\t", "4\t", "5\t", "6\t", "7\t", "8\t", "9\t"];

/// Adds each line of `text` to `block` behind its number, counting from `first`.
pub fn push(block: &mut String, text: &str, first: u64) {
    let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
    let unended = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    // Formatting a number costs more than copying its line, so only every tenth is formatted.
    let (mut tens, mut start) = (String::new(), 0);
    for (number, end) in (first..).zip(line_ends.chain(unended)) {
        if number >= 10 && (number % 10 == 0 || number == first) {
            tens.clear();
            let _ = write!(tens, "{}", number / 10);
        }
        block.extend([&tens, LAST_DIGITS[(number % 10) as usize], &text[start..end]]);
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_from_anywhere() {
        for first in [1, 9, 10, 97, 999_999_998] {
            let mut block = String::new();
            push(&mut block, &"é\n".repeat(30), first);
            assert_eq!(
                block,
                (first..first + 30).map(|number| format!("{number}\té\n")).collect::<String>()
            );
        }
    }
}
