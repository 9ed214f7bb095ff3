//! What git would ignore: `.gitignore` at every level, `.git/info/exclude` and the user's own file.

use std::path::Path;
use std::sync::Arc;

use super::error::UnreadableRules;
use super::repository::Repository;
use super::rules::Stack;
use super::syntax;
use crate::access::jail::{self, Jail, OpenError};

pub const IGNORE_FILE: &str = ".gitignore";

/// Git's rules in one directory.
#[derive(Clone, Default)]
pub struct GitRules {
    stack: Stack,
    ignores_case: bool,
}

impl GitRules {
    /// The rules that the repository at `top` starts with. Those of a repository around it end
    /// here, as they do for git.
    pub fn at_top(top: &Path) -> Result<Self, Arc<UnreadableRules>> {
        let repository = Repository::at(top)?;
        let settings = repository.settings()?;
        let mut rules = Self { stack: Stack::default(), ignores_case: settings.ignores_case };
        for path in settings.ignore_files {
            rules = rules.with(top, &path, jail::read_git_file(&path))?;
        }
        Ok(rules)
    }

    /// Adds the `.gitignore` of `directory`, if it has one.
    pub fn within(self, jail: &Jail, directory: &Path) -> Result<Self, Arc<UnreadableRules>> {
        let read = jail.read_rule_file(directory, IGNORE_FILE);
        self.with(directory, &directory.join(IGNORE_FILE), read)
    }

    pub fn matches(&self, path: &Path, is_directory: bool) -> bool {
        self.stack.matches(path, is_directory)
    }

    /// Adds what was `read` from the file at `path`, as rules for `directory`.
    fn with(
        mut self,
        directory: &Path,
        path: &Path,
        read: Result<Option<Vec<u8>>, OpenError>,
    ) -> Result<Self, Arc<UnreadableRules>> {
        match read {
            Ok(Some(bytes)) => {
                let patterns = syntax::parse_ignores(&bytes, self.ignores_case);
                self.stack = self.stack.with(directory, patterns, false);
            }
            // Git does not read these either.
            Ok(None) | Err(OpenError::NotRegular | OpenError::OutsideRoot) => {}
            Err(OpenError::Unreadable(cause, _)) => return Err(UnreadableRules::new(path, *cause)),
        }
        Ok(self)
    }
}
