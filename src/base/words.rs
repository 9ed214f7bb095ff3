//! The words of a name: `parseHTTPHeader2` and `parse_http_header` both hold `parse`, `http` and
//! `header`. Every layer that splits a name does it here.

/// Whether `word` is one of the words of `list`, which spaces divide.
pub fn is_among(word: &str, list: &str) -> bool {
    let bytes = list.as_bytes();
    !word.is_empty()
        && list.contains(word)
        && list.match_indices(word).any(|(at, _)| {
            (at == 0 || bytes[at - 1] == b' ')
                && matches!(bytes.get(at + word.len()), None | Some(b' '))
        })
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether one word ends, or another starts, just before `at`.
pub fn is_edge(text: &[u8], at: usize) -> bool {
    let (Some(before), Some(here)) = (text.get(at.wrapping_sub(1)), text.get(at)) else {
        return true;
    };
    if here.is_ascii_lowercase() {
        !before.is_ascii_alphabetic()
    } else if here.is_ascii_uppercase() {
        // The last capital of `HTTPHeader` starts a word, and that of `URLs` does not.
        let starts_word = match text.get(at + 1) {
            Some(b's') => text.get(at + 2).is_some_and(u8::is_ascii_lowercase),
            next => next.is_some_and(u8::is_ascii_lowercase),
        };
        !before.is_ascii_uppercase() || starts_word
    } else {
        !(here.is_ascii_digit() && before.is_ascii_digit())
    }
}

/// The words of a name, without allocating. Characters outside ASCII divide words.
pub fn each(name: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut end) = (name.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
        end = start + 1;
        while !is_edge(bytes, end) {
            end += 1;
        }
        name.get(start..end)
    })
}

pub fn split(name: &str) -> Vec<&str> {
    each(name).collect()
}

/// A name of two words is as rare as one of three if it has this many bytes.
const LONG_NAME_BYTES: usize = 12;

/// From 0, for a name of one word, to 2 for one that two authors would hardly both choose.
pub fn rarity(name: &str) -> usize {
    match each(name).filter(|word| word.len() > 1).count() {
        0 | 1 => 0,
        2 if name.len() < LONG_NAME_BYTES => 1,
        _ => 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_at_case_changes_and_marks() {
        assert_eq!(split("parseHTTPHeader2"), ["parse", "HTTP", "Header", "2"]);
        assert_eq!(split("__get_URLs__"), ["get", "URLs"]);
        assert_eq!(split("menü-größe"), ["men", "gr", "e"]);
    }

    #[test]
    fn a_list_holds_whole_words_only() {
        assert!(is_among("c", "cc c h") && is_among("h", "cc c h"));
        assert!(!is_among("c", "cc h") && !is_among("", "cc h"));
    }
}
