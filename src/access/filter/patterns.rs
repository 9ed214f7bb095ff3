//! The patterns of one rule file, matched as git matches them.
//!
//! They are kept as text. Compiled, the patterns of one small file would take 70 KB, and a tree may
//! have thousands of such files.

use std::ops::Range;

use gix_glob::Pattern;
use gix_glob::pattern::Mode;
use gix_glob::wildmatch;
use globset::{Candidate, GlobSet};

#[derive(Default)]
pub struct Patterns {
    /// The text of each, end to end.
    text: Vec<u8>,
    rules: Vec<Rule>,
    pub ignores_case: bool,
}

struct Rule {
    text: Range<u32>,
    mode: Mode,
    /// The literal end of the pattern as [`ending`] gives it, and which of those bits it fills.
    /// One comparison then rules out nearly every name.
    ending: u64,
    mask: u64,
    /// What matches in place of `text`, for an exclusion that git would read otherwise.
    compiled: Option<Box<GlobSet>>,
}

fn is_for_any_level(mode: Mode) -> bool {
    mode.contains(Mode::NO_SUB_DIR) && !mode.contains(Mode::ABSOLUTE)
}

impl Patterns {
    /// Adds a pattern in gitignore syntax, which outranks those before it.
    pub fn add(&mut self, pattern: &[u8]) {
        let Some(Pattern { text, mode, .. }) = Pattern::from_bytes(pattern) else { return };
        let literal = text.rsplit(|byte| b"*?[]\\/".contains(byte)).next().unwrap_or_default();
        let mask = u64::MAX.unbounded_shr(8 * 8_usize.saturating_sub(literal.len()) as u32);
        let start = self.text.len() as u32;
        self.text.extend_from_slice(&text);
        let text = start..self.text.len() as u32;
        self.rules.push(Rule { text, mode, ending: ending(literal), mask, compiled: None });
    }

    /// The same for a compiled pattern, which matches whole paths.
    pub fn add_compiled(&mut self, glob: GlobSet, mode: Mode) {
        self.rules.push(Rule { text: 0..0, mode, ending: 0, mask: 0, compiled: Some(glob.into()) });
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.rules.shrink_to_fit();
    }

    /// Whether the last pattern that matches `path` takes it in, rather than out with a `!`.
    /// `path` has slashes, and starts from the directory of the patterns.
    pub fn verdict(&self, path: &[u8], is_directory: bool) -> Option<bool> {
        let name = segments(path).next_back().unwrap_or(path);
        let ending = ending(name);
        for rule in self.rules.iter().rev() {
            if ending & rule.mask != rule.ending
                || (rule.mode.contains(Mode::MUST_BE_DIR) && !is_directory)
            {
                continue;
            }
            let text = &self.text[rule.text.start as usize..rule.text.end as usize];
            let is_match = match &rule.compiled {
                Some(glob) => glob.is_match_candidate(&Candidate::from_bytes(path)),
                None if is_for_any_level(rule.mode) => self.matches_name(text, name),
                None => self.matches_path(text, path),
            };
            if is_match {
                return Some(!rule.mode.contains(Mode::NEGATIVE));
            }
        }
        None
    }

    fn matches_name(&self, pattern: &[u8], name: &[u8]) -> bool {
        let mut mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        mode.set(wildmatch::Mode::IGNORE_CASE, self.ignores_case);
        wildmatch(pattern.into(), name.into(), mode)
    }

    /// Given whole paths, the library takes time exponential in the number of `**`. It is enough
    /// ever to go back to the latest one.
    fn matches_path(&self, pattern: &[u8], path: &[u8]) -> bool {
        let (mut wanted, mut names) = (segments(pattern), segments(path));
        let mut after_stars = None;
        loop {
            match wanted.next() {
                Some(stars @ [b'*', b'*', ..]) if stars.iter().all(|&byte| byte == b'*') => {
                    if wanted.clone().next().is_none() {
                        return names.next().is_some();
                    }
                    after_stars = Some((wanted.clone(), names.clone()));
                    continue;
                }
                Some(segment) => match names.next() {
                    Some(name) if self.matches_name(segment, name) => continue,
                    Some(_) => {}
                    None => return false,
                },
                None if names.next().is_none() => return true,
                None => {}
            }
            let Some((later_wanted, later_names)) = &mut after_stars else { return false };
            later_names.next();
            (wanted, names) = (later_wanted.clone(), later_names.clone());
        }
    }
}

fn segments(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    path.split(|&byte| byte == b'/')
}

/// The last eight bytes of a name, in one letter case, with the very last lowest.
fn ending(name: &[u8]) -> u64 {
    let last = &name[name.len().saturating_sub(8)..];
    last.iter().fold(0, |ending, byte| ending << 8 | u64::from(byte.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, path: &str) -> bool {
        let mut patterns = Patterns::default();
        patterns.add(pattern.as_bytes());
        patterns.verdict(path.as_bytes(), false) == Some(true)
    }

    #[test]
    fn wildcards_and_anchors() {
        for (pattern, matched, unmatched) in [
            ("*.o", "a/.o", "a/b.O"),
            ("a-long-literal-name", "b/a-long-literal-name", "b-long-literal-name"),
            ("/a", "a", "b/a"),
            ("a/*.c", "a/b.c", "a/b/c.c"),
            ("**/a/b", "a/a/b", "a/b/c"),
            ("a/**", "a/b/c", "a"),
            ("a/**/b/**/c", "a/b/x/b/c", "a/c/b"),
            ("x[[:digit:]]\\*", "x1*", "x1y"),
            ("\\!a", "!a", "a"),
        ] {
            assert!(matches(pattern, matched) && !matches(pattern, unmatched), "{pattern}");
        }
    }

    #[test]
    fn many_stars_do_not_take_exponential_time() {
        assert!(!matches(&("**/*/".repeat(60) + "b*"), &["a"; 200].join("/")));
        assert!(!matches(&("*a".repeat(30) + "*b?"), &"a".repeat(200)));
    }
}
