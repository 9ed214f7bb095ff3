//! What several languages read from bare text in the same way: words, brackets and strings.

/// How far the arguments of a call are followed.
const MAX_ARGUMENT_BYTES: usize = 1024;

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The words of a piece of code.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

/// The word that `code` starts with, which may be empty.
pub fn leading_word(code: &str) -> &str {
    code.split(|c| !is_word_char(c)).next().unwrap_or_default()
}

/// The brackets that `code` starts with, and what is between them.
pub fn arguments(code: &str) -> Option<&str> {
    let mut depth = 0_usize;
    for (at, byte) in code.bytes().enumerate().take(MAX_ARGUMENT_BYTES) {
        match byte {
            b'(' => depth += 1,
            _ if depth == 0 => return None,
            b')' if depth == 1 => return Some(&code[..=at]),
            b')' => depth -= 1,
            _ => {}
        }
    }
    None
}

pub fn is_macro(word: &str) -> bool {
    word.len() >= 3 && word.bytes().all(|it| matches!(it, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

/// The length of the string that `text` starts with, quotes included. It ends with its line.
pub fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'\n') {
        if byte == text[0] {
            return at + 1;
        }
        at += if byte == b'\\' && text[0] == b'"' { 2 } else { 1 };
    }
    at.min(text.len())
}

/// Whether a line has only the tags of a template.
pub fn is_only_tags(line: &str) -> bool {
    let code = line.trim();
    ["{{", "{%", "<%"].iter().any(|opener| code.starts_with(opener))
        && ["}}", "%}", "%>"].iter().any(|closer| code.ends_with(closer))
        && !code.contains("}}: ")
}

/// The one name that a key of JSON or YAML spells.
pub fn plain_key(spelling: &str) -> Vec<String> {
    vec![unquoted(spelling.trim())]
}

pub fn unquoted(key: &str) -> String {
    let inside = |quote| key.strip_prefix(quote)?.strip_suffix(quote);
    match (inside('"'), inside('\'')) {
        // Only JSON writes a character as two surrogates.
        (Some(name), _) if name.contains('\\') => {
            serde_json::from_str(key).ok().or_else(|| unescaped(name)).unwrap_or(name.to_owned())
        }
        (Some(name), _) => name.to_owned(),
        (_, Some(name)) => name.replace("''", "'"),
        (None, None) => key.to_owned(),
    }
}

/// What stands between double quotes in YAML, whose escapes include those of TOML.
fn unescaped(mut rest: &str) -> Option<String> {
    const LETTERS: &str = "0abtnvfreN_LP";
    const MEANINGS: &str = "\0\x07\x08\t\n\x0b\x0c\r\x1b\u{85}\u{a0}\u{2028}\u{2029}";
    let mut plain = String::new();
    while let Some((before, escape)) = rest.split_once('\\') {
        plain.push_str(before);
        let letter = escape.chars().next()?;
        rest = &escape[letter.len_utf8()..];
        if let Some(size) = "xuU".find(letter) {
            let digits;
            (digits, rest) = rest.split_at_checked([2, 4, 8][size])?;
            plain.push(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?);
        } else if matches!(letter, '\r' | '\n') {
            rest = rest.trim_start();
        } else {
            let meaning = LETTERS.find(letter).and_then(|at| MEANINGS.chars().nth(at));
            plain.push(meaning.unwrap_or(letter));
        }
    }
    Some(plain + rest)
}
