//! Rules in gitignore syntax, stacked from the top directory down to the one being judged.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::patterns::Patterns;
use crate::base::{paths, platform};

/// The rule files that apply in one directory. The deepest that has an opinion decides, except
/// that it cannot lift a binding rule above it.
#[derive(Clone, Default)]
pub struct Stack(Option<Arc<Layer>>);

struct Layer {
    directory: PathBuf,
    patterns: Patterns,
    is_binding: bool,
    above: Stack,
}

impl Stack {
    /// Adds the `patterns` of a file that stands in `directory`.
    pub fn with(&self, directory: &Path, mut patterns: Patterns, is_binding: bool) -> Self {
        if patterns.is_empty() {
            return self.clone();
        }
        patterns.shrink_to_fit();
        let (directory, above) = (directory.to_owned(), self.clone());
        Self(Some(Arc::new(Layer { directory, patterns, is_binding, above })))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn matches(&self, path: &Path, is_directory: bool) -> bool {
        let (mut stack, mut is_lifted) = (self, false);
        while let Some(Layer { directory, patterns, is_binding, above }) = stack.0.as_deref() {
            if (*is_binding || !is_lifted)
                && let Some(below) = paths::below(directory, path)
            {
                match patterns.verdict(&platform::slashed_bytes(below), is_directory) {
                    Some(true) => return true,
                    Some(false) if *is_binding => return false,
                    Some(false) => is_lifted = true,
                    None => {}
                }
            }
            stack = above;
        }
        false
    }
}

/// What holds in each directory that has been asked about, and in those above it.
pub struct Inherited<T>(Mutex<HashMap<OsString, T>>);

impl<T: Clone> Inherited<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// What holds in `directory`, which lies at or below `top`. `add` makes that of a level from
    /// that of the level above, if there is one, and is called once a level for the whole run.
    pub fn get(&self, top: &Path, directory: &Path, add: impl Fn(Option<T>, &Path) -> T) -> T {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = known.get(directory.as_os_str()) {
            return value.clone();
        }
        let (mut unknown, mut above) = (Vec::new(), None);
        for level in directory.ancestors().skip(1).take_while(|level| level.starts_with(top)) {
            above = known.get(level.as_os_str()).cloned();
            if above.is_some() {
                break;
            }
            unknown.push(level);
        }
        let mut remember = |above, level: &Path| {
            let value = add(above, level);
            known.insert(level.into(), value.clone());
            value
        };
        for level in unknown.into_iter().rev() {
            above = Some(remember(above, level));
        }
        remember(above, directory)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::access::filter::syntax::parse_ignores;
    use crate::base::paths::native;

    #[test]
    fn the_deepest_file_decides() {
        let top = Stack::default().with(&native("/p"), parse_ignores(b"*.log", false), false);
        let rules = top.with(&native("/p/sub"), parse_ignores(b"!keep.log", false), false);
        assert!(rules.matches(&native("/p/sub/a.log"), false));
        assert!(!rules.matches(&native("/p/sub/keep.log"), false));
    }
}
