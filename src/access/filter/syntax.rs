//! From the bytes of a rule file to its patterns, in two dialects.
//!
//! Git's own files are read as git reads them, and a line that is no pattern matches nothing. An
//! exclusion that silently matched nothing would leak what it was meant to keep back. So there a
//! bad line is an error, and `./docs` and `*.{a,b}` also mean what they seem to.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

use super::patterns::Patterns;

/// How many patterns the braces of one exclusion may stand for.
const MOST_CHOICES: usize = 256;

pub fn parse_ignores(bytes: &[u8], ignores_case: bool) -> Patterns {
    let mut patterns = Patterns::default();
    patterns.ignores_case = ignores_case;
    for line in lines(&decoded(bytes)).filter(|line| !line.starts_with(b"#")) {
        add(&mut patterns, without_last_spaces(line, b" "));
    }
    patterns
}

pub fn parse_exclusions(bytes: &[u8]) -> Result<Patterns, String> {
    let mut patterns = Patterns::default();
    for (number, line) in (1_u64..).zip(lines(&decoded(bytes))) {
        let added = match str::from_utf8(line) {
            Ok(line) if !line.contains(['\u{FFFD}', '\0']) => add_exclusion(&mut patterns, line),
            _ if line.starts_with(b"#") => Ok(()),
            _ => Err("it is not UTF-8".into()),
        };
        added.map_err(|cause| format!("line {number} is no pattern ({cause})"))?;
    }
    Ok(patterns)
}

pub fn add_exclusion(patterns: &mut Patterns, line: &str) -> Result<(), String> {
    if line.starts_with('#') {
        return Ok(());
    }
    let line = &line[..without_last_spaces(line.as_bytes(), b" \t").len()];
    let line = line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(line);
    // To git, a bracket that is never closed spoils the pattern.
    let closed = line.rfind(']').unwrap_or(0);
    let line = line[..closed].to_owned() + &line[closed..].replace("\\[", "[").replace('[', "\\[");
    // Git's matcher has no errors, so another's parser looks for them.
    let check = line.replace(['{', '}'], "_");
    let mut check = globset::GlobBuilder::new(&check);
    check.backslash_escape(true).build().map_err(|error| error.kind().to_string())?;
    for choice in choices(&line)? {
        add(patterns, choice.as_bytes());
    }
    Ok(())
}

/// Whether an exclusion reads as a list of several, which it is not.
pub fn has_comma_outside_braces(pattern: &str) -> bool {
    let mut depth = 0_usize;
    for (_, byte) in unescaped(pattern) {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => return true,
            _ => {}
        }
    }
    false
}

/// A file's bytes in UTF-8 if it has a byte-order mark. Else they are compared with names as they
/// are.
pub fn decoded(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

/// A lone CR ends a line too, but for the one in the name of macOS's `Icon\r` files, which is
/// written `Icon\r\r` or `Icon[\r]`.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n').flat_map(|line| {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let is_several = line.windows(2).any(|pair| pair[0] == b'\r' && !b"\r]".contains(&pair[1]));
        line.split(move |&byte| is_several && byte == b'\r')
    })
}

/// A backslash keeps the space after it.
fn without_last_spaces<'l>(line: &'l [u8], spaces: &[u8]) -> &'l [u8] {
    let end = line.iter().rposition(|byte| !spaces.contains(byte)).map_or(0, |last| last + 1);
    let backslashes = line[..end].iter().rev().take_while(|&&byte| byte == b'\\').count();
    &line[..line.len().min(end + backslashes % 2)]
}

fn add(patterns: &mut Patterns, pattern: &[u8]) {
    // An accent is one character or two, depending on what saved the name.
    if let (false, Ok(text)) = (pattern.is_ascii(), str::from_utf8(pattern)) {
        patterns.add(String::from_iter(text.nfc()).as_bytes());
        patterns.add(String::from_iter(text.nfd()).as_bytes());
    }
    patterns.add(pattern);
}

/// `pattern` itself, since braces may be part of a name, and each that its braces stand for.
fn choices(pattern: &str) -> Result<Vec<String>, String> {
    let (mut choices, mut open) = (vec![pattern.to_owned()], vec![pattern.to_owned()]);
    while let Some(next) = open.pop() {
        let Some(braces) = innermost_choice(&next) else {
            choices.extend(Some(next).filter(|next| next != pattern));
            continue;
        };
        for choice in next[braces.start + 1..braces.end - 1].split(',') {
            if choices.len() + open.len() > MOST_CHOICES {
                return Err(format!("its braces stand for over {MOST_CHOICES} patterns"));
            }
            open.push([&next[..braces.start], choice, &next[braces.end..]].concat());
        }
    }
    Ok(choices)
}

/// The first pair of braces to close that has a comma of its own.
fn innermost_choice(pattern: &str) -> Option<Range<usize>> {
    let mut open: Vec<(usize, bool)> = Vec::new();
    for (at, byte) in unescaped(pattern) {
        match (byte, open.last_mut()) {
            (b'{', _) => open.push((at, false)),
            (b',', Some((_, has_comma))) => *has_comma = true,
            (b'}', Some((start, true))) => return Some(*start..at + 1),
            (b'}', _) => drop(open.pop()),
            _ => {}
        }
    }
    None
}

/// The bytes that no backslash escapes, with their offsets.
fn unescaped(pattern: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut escapes_next = false;
    pattern.bytes().enumerate().filter(move |&(_, byte)| {
        let is_escaped = escapes_next;
        escapes_next = byte == b'\\' && !is_escaped;
        !is_escaped
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matched<'n>(patterns: &Patterns, names: &[&'n str]) -> Vec<&'n str> {
        let is_match = |name: &&str| patterns.verdict(name.as_bytes(), false) == Some(true);
        names.iter().copied().filter(is_match).collect()
    }

    #[test]
    fn files_as_editors_save_them() {
        for bytes in [
            &b"\xef\xbb\xbfa\r\nb\r\n"[..],
            b"\xff\xfea\0\r\0\n\0b\0",
            b"a\r\rb\r",
            b"# \xe9\na  \nb",
        ] {
            for patterns in [parse_ignores(bytes, false), parse_exclusions(bytes).unwrap()] {
                assert_eq!(matched(&patterns, &["a", "b", "c"]), ["a", "b"]);
            }
        }
        let accented = parse_ignores("caf\u{e9}".as_bytes(), false);
        assert_eq!(accented.verdict("cafe\u{301}".as_bytes(), false), Some(true));
        assert_eq!(parse_ignores(b"caf\xe9", false).verdict(b"caf\xe9", false), Some(true));
    }

    #[test]
    fn a_name_may_end_in_a_carriage_return_or_a_space() {
        for (bytes, name) in [
            (&b"Icon\r\r\n"[..], "Icon\r"),
            (b"Icon\r\r", "Icon\r"),
            (b"Icon[\r]\r\n", "Icon\r"),
            (b"Icon\\  \n", "Icon "),
        ] {
            assert_eq!(matched(&parse_ignores(bytes, false), &["Icon", name]), [name]);
        }
    }

    #[test]
    fn braces_are_a_choice_in_exclusions_alone() {
        let (bytes, names) = (b"{a,b{1,2}}\n\\{c,d}\n[e", ["{a,b{1,2}}", "a", "b2", "c", "[e"]);
        assert_eq!(matched(&parse_ignores(bytes, false), &names), ["{a,b{1,2}}"]);
        let exclusions = parse_exclusions(bytes).unwrap();
        assert_eq!(matched(&exclusions, &names), ["{a,b{1,2}}", "a", "b2", "[e"]);
    }

    #[test]
    fn a_bad_exclusion_names_its_line() {
        for (bytes, cause) in [
            (&b"caf\xe9"[..], "it is not UTF-8"),
            (b"[z-a]", "invalid range; 'z' > 'a'"),
            ("{a,b}".repeat(40).as_bytes(), "its braces stand for over 256 patterns"),
        ] {
            let error = parse_exclusions(&[b"a\n", bytes].concat()).err();
            assert_eq!(error, Some(format!("line 2 is no pattern ({cause})")));
        }
    }

    #[test]
    fn commas_that_read_as_a_list() {
        let patterns = ["*.md,*.txt", "*.{a,b},c", "*.{a,b}", "a\\,b", "[,;]"];
        assert_eq!(patterns.map(has_comma_outside_braces), [true, true, false, false, false]);
    }
}
