//! What git would ignore: `.gitignore` at every level, `.git/info/exclude` and the global file.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::RuleError;
use super::rules::{self, Dialect, Stack};
use crate::access::jail::Jail;

pub const IGNORE_FILE: &str = ".gitignore";

pub struct GitRules<'a> {
    jail: &'a Jail,
    global: OnceLock<Option<Vec<u8>>>,
}

impl<'a> GitRules<'a> {
    pub fn new(jail: &'a Jail) -> Self {
        Self { jail, global: OnceLock::new() }
    }

    /// The rules that the repository at `top` starts with. Those of a repository around it end
    /// here, as they do for git.
    pub fn at_top(&self, top: &Path) -> Result<Stack, RuleError> {
        let mut stack = Stack::default();
        let global = self.global.get_or_init(|| {
            let path = ignore::gitignore::gitconfig_excludes_path()?.canonicalize().ok()?;
            self.read(path.parent()?, path.file_name()?.to_str()?)
        });
        let private = self.read(&self.common_directory(top), "info/exclude");
        for (bytes, name) in [(global, "git's global ignore file"), (&private, ".git/info/exclude")]
        {
            if let Some(bytes) = bytes {
                stack = with_rules(&stack, top, name, bytes)?;
            }
        }
        Ok(stack)
    }

    /// Adds the `.gitignore` of `directory`, if it has one that can be read.
    pub fn within(&self, above: &Stack, directory: &Path) -> Result<Stack, RuleError> {
        match self.read(directory, IGNORE_FILE) {
            Some(bytes) => with_rules(above, directory, IGNORE_FILE, &bytes),
            None => Ok(above.clone()),
        }
    }

    /// In a submodule or a linked work tree, `.git` is a file that says where the real one is.
    fn common_directory(&self, top: &Path) -> PathBuf {
        let follow = |directory: &Path, name: &str, prefix: &str| {
            let text = String::from_utf8(self.read(directory, name)?).ok()?;
            directory.join(text.strip_prefix(prefix)?.trim()).canonicalize().ok()
        };
        match follow(top, ".git", "gitdir:") {
            Some(own) => follow(&own, "commondir", "").unwrap_or(own),
            None => top.join(".git"),
        }
    }

    fn read(&self, directory: &Path, name: &str) -> Option<Vec<u8>> {
        self.jail.read_rule_file(directory, name).ok().flatten()
    }
}

fn with_rules(
    stack: &Stack,
    directory: &Path,
    name: &str,
    bytes: &[u8],
) -> Result<Stack, RuleError> {
    match rules::parse(directory, bytes, Dialect::Git) {
        Ok(rules) => Ok(stack.with(rules, false)),
        Err(cause) => Err(RuleError::File { path: directory.join(name), cause }),
    }
}
