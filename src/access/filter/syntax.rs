//! From the bytes of a rule file to its patterns, in two dialects.
//!
//! Git's own files are read as git reads them, and a line that is no pattern matches nothing. An
//! exclusion that silently matched nothing would leak what it was meant to keep back. So there a
//! bad line is an error, and `./docs` and `*.{a,b}` also mean what they seem to. Where git
//! and globset read an exclusion differently, globset's reading counts: users' files rely on it.

use std::borrow::Cow;

use encoding_rs::Encoding;
use gix_glob::pattern::Mode;
use globset::{Glob, GlobBuilder, GlobSet};
use unicode_normalization::UnicodeNormalization;

use super::patterns::Patterns;

pub fn parse_ignores(bytes: &[u8], ignores_case: bool) -> Patterns {
    let mut patterns = Patterns::default();
    patterns.ignores_case = ignores_case;
    for line in lines(&decoded(bytes)).filter(|line| !line.starts_with(b"#")) {
        add(&mut patterns, without_last_spaces(line));
    }
    patterns
}

/// `warn` is told of each line that is a mistake.
pub fn parse_exclusions(
    bytes: &[u8],
    mut warn: impl FnMut(&str, Mistake),
) -> Result<Patterns, String> {
    let mut patterns = Patterns::default();
    let bytes = decoded(bytes);
    let lines = bytes
        .split(|&byte| byte == b'\n')
        .flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'));
    for (number, line) in (1_u64..).zip(lines) {
        let added = match str::from_utf8(line) {
            Ok(line) if !line.contains(['\u{FFFD}', '\0']) => {
                Mistake::of(line).into_iter().for_each(|mistake| warn(line, mistake));
                add_exclusion(&mut patterns, line)
            }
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
    let line = &line[..without_last_spaces(line.as_bytes()).len()];
    let line = line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(line);
    // Braces may be a choice or part of a name, so both count. If they do not pair up, they are
    // only the latter.
    if line.contains('{')
        && line.contains(',')
        && let Ok((glob, mode)) = glob(line)
    {
        add_compiled(patterns, glob, mode)?;
    }
    if is_read_alike(line) {
        add(patterns, line.as_bytes());
        return Ok(());
    }
    let line = with_literal_braces(line);
    let mut forms = vec![line.nfc().collect(), line.nfd().collect(), line];
    forms.dedup();
    for form in forms {
        let (glob, mode) = glob(&form).map_err(|error| error.kind().to_string())?;
        add_compiled(patterns, glob, mode)?;
    }
    Ok(())
}

/// Whether git's matcher, which compiles nothing, takes a line to mean what globset does.
fn is_read_alike(line: &str) -> bool {
    !line.contains(['[', '\\', '\t', '\x0c']) && !line.contains("***") && !line.contains("//")
}

/// A line in gitignore syntax as a glob for whole paths, and what it says besides.
fn glob(line: &str) -> Result<(Glob, Mode), globset::Error> {
    let mut mode = Mode::empty();
    mode.set(Mode::NEGATIVE, line.starts_with('!'));
    let mut line = line.strip_prefix('!').unwrap_or(line);
    if let Some(directory) = line.strip_suffix('/') {
        mode |= Mode::MUST_BE_DIR;
        line = directory.strip_suffix('\\').unwrap_or(directory);
    }
    let above = if line.contains('/') { "" } else { "**/" };
    let line = line.strip_prefix('/').unwrap_or(line);
    let below = if line.ends_with("/**") { "/*" } else { "" };
    let glob = GlobBuilder::new(&format!("{above}{line}{below}"))
        .literal_separator(true)
        .backslash_escape(true)
        .allow_unclosed_class(true)
        .build()?;
    Ok((glob, mode))
}

fn add_compiled(patterns: &mut Patterns, glob: Glob, mode: Mode) -> Result<(), String> {
    patterns.add_compiled(GlobSet::new([glob]).map_err(|_| "it is too complex")?, mode);
    Ok(())
}

fn with_literal_braces(line: &str) -> String {
    let (mut literal, mut copied) = (String::new(), 0);
    for (at, _) in unescaped(line).filter(|(_, byte)| matches!(byte, b'{' | b'}')) {
        literal.extend([&line[copied..at], "\\"]);
        copied = at;
    }
    literal + &line[copied..]
}

/// Why an exclusion cannot mean what it seems to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mistake {
    CommaList,
    Comment,
    Quotes,
}

impl Mistake {
    pub fn of(pattern: &str) -> Option<Self> {
        let is_quoted = |quote| pattern.starts_with(quote) && pattern.trim_end().ends_with(quote);
        if pattern.starts_with('#') {
            None
        } else if pattern.contains(" #") || pattern.contains("\t#") {
            Some(Self::Comment)
        } else if is_quoted('"') || is_quoted('\'') {
            Some(Self::Quotes)
        } else {
            has_comma_outside_braces(pattern).then_some(Self::CommaList)
        }
    }
}

fn has_comma_outside_braces(pattern: &str) -> bool {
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
fn without_last_spaces(line: &[u8]) -> &[u8] {
    let end = line.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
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

    fn exclusions_of(bytes: &[u8]) -> Result<Patterns, String> {
        parse_exclusions(bytes, |_, _| {})
    }

    #[test]
    fn files_as_editors_save_them() {
        for bytes in [
            &b"\xef\xbb\xbfa\r\nb\r\n"[..],
            b"\xff\xfea\0\r\0\n\0b\0",
            b"a\r\rb\r",
            b"# \xe9\na  \nb",
        ] {
            for patterns in [parse_ignores(bytes, false), exclusions_of(bytes).unwrap()] {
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
        let exclusions = exclusions_of(bytes).unwrap();
        assert_eq!(matched(&exclusions, &names), ["{a,b{1,2}}", "a", "b2", "[e"]);
    }

    #[test]
    fn a_choice_is_anchored_as_a_whole_and_may_be_large() {
        let text = format!("{{a,d/b}}\n{}\n[].c", "{x,y}".repeat(10));
        let names = ["a", "d/a", "d/b", "d/xyxyxyxyxy", "[].c"];
        let exclusions = exclusions_of(text.as_bytes()).unwrap();
        assert_eq!(matched(&exclusions, &names), ["a", "d/b", "d/xyxyxyxyxy", "[].c"]);
        assert_eq!(exclusions_of(b"d\\/").unwrap().verdict(b"d", true), Some(true));
    }

    #[test]
    fn exclusions_keep_their_meaning_where_git_would_differ() {
        let names = ["a", "a\t", "\t", "a/b", "\\"];
        for (text, expected) in [
            ("*\n!a\t\n", &["a", "\t", "a/b", "\\"][..]),
            ("a\t\n", &["a\t"]),
            ("\t\n", &["\t"]),
            ("{a,c}\r]\n", &["a"]),
            ("a\r\r\n", &["a"]),
            #[cfg(unix)]
            ("[\\]", &["\\"]),
        ] {
            let exclusions = exclusions_of(text.as_bytes()).unwrap();
            assert_eq!(matched(&exclusions, &names), expected, "{text:?}");
        }
    }

    #[test]
    fn a_bad_exclusion_names_its_line() {
        for (bytes, cause) in
            [(&b"caf\xe9"[..], "it is not UTF-8"), (b"[z-a]", "invalid range; 'z' > 'a'")]
        {
            let error = exclusions_of(&[b"a\n", bytes].concat()).err();
            assert_eq!(error, Some(format!("line 2 is no pattern ({cause})")));
        }
    }

    #[test]
    fn commas_that_read_as_a_list() {
        let patterns = ["*.md,*.txt", "*.{a,b},c", "*.{a,b}", "a\\,b", "[,;]"];
        assert_eq!(patterns.map(has_comma_outside_braces), [true, true, false, false, false]);
    }
}
