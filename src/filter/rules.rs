//! Rules in gitignore syntax, stacked from the top directory down to the one being judged.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::decode;

/// The rule files that apply in one directory. The deepest that has an opinion decides.
#[derive(Clone, Default)]
pub struct Stack(Option<Arc<(Gitignore, Stack)>>);

impl Stack {
    pub fn with(&self, rules: Gitignore) -> Self {
        if rules.is_empty() { self.clone() } else { Self(Some(Arc::new((rules, self.clone())))) }
    }

    pub fn matches(&self, path: &Path, is_directory: bool) -> bool {
        let mut stack = self;
        while let Some((rules, above)) = stack.0.as_deref() {
            match rules.matched(path, is_directory) {
                Match::None => stack = above,
                verdict => return verdict.is_ignore(),
            }
        }
        false
    }
}

/// What to do with a line that is no pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BadLine {
    /// As git does.
    Skip,
    /// An exclusion that silently matched nothing would leak what it was meant to keep back.
    Fail,
}

/// The rules of a file that stands in `directory`.
pub fn parse(directory: &Path, bytes: &[u8], bad_line: BadLine) -> Result<Gitignore, String> {
    let mut rules = GitignoreBuilder::new(directory);
    let text = decode::decode(bytes, UTF_8).text.replace("\r\n", "\n");
    for (number, line) in (1_u64..).zip(text.split(['\n', '\r'])) {
        let is_misread = !line.starts_with('#') && line.contains(['\u{FFFD}', '\0']);
        let added = if is_misread { Err("it is not UTF-8".into()) } else { add(&mut rules, line) };
        if let (Err(cause), BadLine::Fail) = (added, bad_line) {
            return Err(format!("line {number} is no pattern ({cause})"));
        }
    }
    rules.build().map_err(|_| "it holds too many patterns".into())
}

pub fn add(rules: &mut GitignoreBuilder, pattern: &str) -> Result<(), String> {
    let pattern = with_literal_braces(pattern);
    // An accent is one character or two, depending on what saved the name.
    let forms = (!pattern.is_ascii()).then(|| [pattern.nfc().collect(), pattern.nfd().collect()]);
    for form in forms.into_iter().flatten().chain([pattern]) {
        rules.add_line(None, &form).map_err(|error| match error {
            ignore::Error::Glob { err, .. } => err,
            other => other.to_string(),
        })?;
    }
    Ok(())
}

/// To git a brace is a character like any other; to the matcher it opens a choice.
fn with_literal_braces(pattern: &str) -> String {
    let mut literal = String::with_capacity(pattern.len());
    let mut is_escaped = false;
    for c in pattern.chars() {
        if matches!(c, '{' | '}') && !is_escaped {
            literal.push('\\');
        }
        literal.push(c);
        is_escaped = c == '\\' && !is_escaped;
    }
    literal
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stack(files: &[(&str, &[u8])]) -> Stack {
        files.iter().fold(Stack::default(), |stack, (directory, bytes)| {
            stack.with(parse(Path::new(directory), bytes, BadLine::Fail).unwrap())
        })
    }

    #[test]
    fn the_deepest_file_decides() {
        let rules = stack(&[("/p", b"*.log\n"), ("/p/sub", b"!keep.log\n")]);
        assert!(rules.matches(Path::new("/p/sub/a.log"), false));
        assert!(!rules.matches(Path::new("/p/sub/keep.log"), false));
    }

    #[test]
    fn files_as_editors_save_them() {
        for bytes in
            [&b"\xef\xbb\xbfa\r\nb\r\n"[..], b"\xff\xfea\0\r\0\n\0b\0", b"a\rb", b"# \xe9\na\nb"]
        {
            let rules = stack(&[("/p", bytes)]);
            assert!(["/p/a", "/p/b"].iter().all(|path| rules.matches(Path::new(path), false)));
        }
        assert!(
            stack(&[("/p", "caf\u{e9}".as_bytes())]).matches(Path::new("/p/cafe\u{301}"), false)
        );
    }

    #[test]
    fn braces_are_literal() {
        let rules = stack(&[("/p", b"{a,b}\n\\{c\n")]);
        let matches =
            ["/p/{a,b}", "/p/a", "/p/{c"].map(|path| rules.matches(Path::new(path), false));
        assert_eq!(matches, [true, false, true]);
    }

    #[test]
    fn a_bad_exclusion_names_its_line() {
        let error = parse(Path::new("/p"), b"a\ncaf\xe9\n", BadLine::Fail).unwrap_err();
        assert_eq!(error, "line 2 is no pattern (it is not UTF-8)");
        assert_eq!(parse(Path::new("/p"), b"a\n[z-a]\n", BadLine::Skip).unwrap().len(), 1);
    }
}
