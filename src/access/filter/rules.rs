//! Rules in gitignore syntax, stacked from the top directory down to the one being judged.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::base::decode;

/// The rule files that apply in one directory. The deepest that has an opinion decides, except
/// that it cannot lift a binding rule above it.
#[derive(Clone, Default)]
pub struct Stack(Option<Arc<Layer>>);

struct Layer {
    rules: Gitignore,
    is_binding: bool,
    above: Stack,
}

impl Stack {
    pub fn with(&self, rules: Gitignore, is_binding: bool) -> Self {
        if rules.is_empty() {
            self.clone()
        } else {
            Self(Some(Arc::new(Layer { rules, is_binding, above: self.clone() })))
        }
    }

    pub fn matches(&self, path: &Path, is_directory: bool) -> bool {
        let (mut stack, mut is_lifted) = (self, false);
        while let Some(Layer { rules, is_binding, above }) = stack.0.as_deref() {
            if *is_binding || !is_lifted {
                match rules.matched(path, is_directory) {
                    Match::Ignore(_) => return true,
                    Match::Whitelist(_) if *is_binding => return false,
                    Match::Whitelist(_) => is_lifted = true,
                    Match::None => {}
                }
            }
            stack = above;
        }
        false
    }
}

/// Whose rules they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Exactly git's, which skips a line that is no pattern.
    Git,
    /// An exclusion that silently matched nothing would leak what it was meant to keep back. So
    /// a bad line is an error, and `./docs` and `*.{a,b}` also mean what they seem to.
    Exclusions,
}

/// The rules of a file that stands in `directory`.
pub fn parse(directory: &Path, bytes: &[u8], dialect: Dialect) -> Result<Gitignore, String> {
    let mut rules = GitignoreBuilder::new(directory);
    let text = decode::decode(bytes, UTF_8).text.replace("\r\n", "\n");
    for (number, line) in (1_u64..).zip(text.split(['\n', '\r'])) {
        let is_misread = !line.starts_with('#') && line.contains(['\u{FFFD}', '\0']);
        let added =
            if is_misread { Err("it is not UTF-8".into()) } else { add(&mut rules, line, dialect) };
        if let (Err(cause), Dialect::Exclusions) = (added, dialect) {
            return Err(format!("line {number} is no pattern ({cause})"));
        }
    }
    rules.build().map_err(|_| "it holds too many patterns".into())
}

pub fn add(rules: &mut GitignoreBuilder, pattern: &str, dialect: Dialect) -> Result<(), String> {
    let mut pattern = pattern;
    if dialect == Dialect::Exclusions {
        pattern = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(pattern);
        if pattern.contains(',') && pattern.contains('{') {
            // Braces that do not pair up are only the literal ones below.
            let _ = rules.add_line(None, pattern);
        }
    }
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
            stack.with(parse(Path::new(directory), bytes, Dialect::Git).unwrap(), false)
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
        let error = parse(Path::new("/p"), b"a\ncaf\xe9\n", Dialect::Exclusions).unwrap_err();
        assert_eq!(error, "line 2 is no pattern (it is not UTF-8)");
        assert_eq!(parse(Path::new("/p"), b"a\n[z-a]\n", Dialect::Git).unwrap().len(), 1);
    }
}
