//! From the bytes of a rule file to its patterns, in two dialects.
//!
//! Git's own files are read as git reads them, and a line that is no pattern matches nothing. An
//! exclusion that silently matched nothing would leak what it was meant to keep back. So there a
//! bad line is an error, and `./docs` and `*.{a,b}` also mean what they seem to.

use std::borrow::Cow;

use encoding_rs::Encoding;
use gix_glob::Pattern;
use globset::{Glob, GlobBuilder, GlobSet};
use unicode_normalization::UnicodeNormalization;

use super::patterns::{Patterns, is_for_any_level};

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
    let line = &line.strip_suffix("\\/").map_or(line.to_owned(), |name| format!("{name}/"));
    // Git's matcher has no errors, so another's parser looks for them.
    let without_braces = line.replace(['{', '}'], "_");
    glob(&without_braces).map_err(|error| error.kind().to_string())?;
    // Braces may be a choice or part of a name, so both count.
    if line.contains('{') && line.contains(',') {
        add_choice(patterns, line)?;
    }
    add(patterns, with_literal_open_brackets(line).as_bytes());
    Ok(())
}

fn glob(pattern: &str) -> Result<Glob, globset::Error> {
    let mut builder = GlobBuilder::new(pattern);
    builder.literal_separator(true).backslash_escape(true).allow_unclosed_class(true).build()
}

/// Git has no choices, so this writes its other rules out for a matcher that has.
fn add_choice(patterns: &mut Patterns, line: &str) -> Result<(), String> {
    let Some(Pattern { text, mode, .. }) = Pattern::from_bytes(line.as_bytes()) else {
        return Ok(());
    };
    let text = String::from_utf8_lossy(&text);
    let above = if is_for_any_level(mode) { "**/" } else { "" };
    let below = if text.ends_with("/**") { "/*" } else { "" };
    // Braces that do not pair up are only part of a name.
    if let Ok(glob) = glob(&format!("{above}{text}{below}")) {
        let choice = GlobSet::new([glob]).map_err(|_| "its braces hold too many choices")?;
        patterns.add_choice(choice, mode);
    }
    Ok(())
}

/// To git, a bracket that is never closed spoils the pattern.
fn with_literal_open_brackets(line: &str) -> String {
    let (mut literal, last_closing) = (line.to_owned(), line.rfind(']').unwrap_or(0));
    let openings = Vec::from_iter(unescaped(line).filter(|&(_, byte)| byte == b'['));
    for &(at, _) in openings.iter().rev() {
        // A class has at least one member, which may be a closing bracket.
        let first_member = at + 1 + usize::from(line[at + 1..].starts_with(['!', '^']));
        if last_closing <= first_member {
            literal.insert(at, '\\');
        }
    }
    literal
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
    fn a_choice_is_anchored_as_a_whole_and_may_be_large() {
        let text = format!("{{a,d/b}}\n{}\n[].c", "{x,y}".repeat(10));
        let names = ["a", "d/a", "d/b", "d/xyxyxyxyxy", "[].c"];
        let exclusions = parse_exclusions(text.as_bytes()).unwrap();
        assert_eq!(matched(&exclusions, &names), ["a", "d/b", "d/xyxyxyxyxy", "[].c"]);
        assert_eq!(parse_exclusions(b"d\\/").unwrap().verdict(b"d", true), Some(true));
    }

    #[test]
    fn a_bad_exclusion_names_its_line() {
        for (bytes, cause) in
            [(&b"caf\xe9"[..], "it is not UTF-8"), (b"[z-a]", "invalid range; 'z' > 'a'")]
        {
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
