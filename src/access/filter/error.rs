//! Rules that cannot be applied. Without them, too much might go in.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::access::jail::OpenError;
use crate::base::label::Label;

/// Exclusions bind every route, so this ends the run.
#[derive(Clone, Debug)]
pub enum RuleError {
    Pattern { pattern: String, cause: String },
    File { path: PathBuf, cause: String },
}

impl RuleError {
    pub(super) fn unopened(path: PathBuf, error: OpenError) -> Self {
        let cause = match error {
            OpenError::Unreadable(cause, _) => cause.to_string(),
            OpenError::OutsideRoot => "it is a symlink that leaves the project".into(),
            OpenError::NotRegular => "it is not a regular file".into(),
        };
        Self::File { path, cause }
    }
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pattern { pattern, cause } => write!(
                f,
                "--exclude \"{}\" is not a gitignore pattern: {}. Put a backslash before a \
                 character that is meant literally",
                Label::new(pattern),
                Label::new(cause)
            ),
            Self::File { path, cause } => write!(
                f,
                "cannot apply the rules in {}: {}. Nothing is injected without them, so repair \
                 or remove the file",
                Label::of_path(path),
                Label::new(cause)
            ),
        }
    }
}

/// A file that says what git ignores, and cannot be read. Nothing that it governs is swept.
#[derive(Debug, PartialEq, Eq)]
pub struct UnreadableRules {
    pub path: PathBuf,
    cause: Label,
}

impl UnreadableRules {
    pub(super) fn new(path: &Path, cause: Label) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), cause })
    }
}

impl fmt::Display for UnreadableRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the ignore rules in {} could not be read: {}. Nothing that they govern is swept. \
             Make the file readable, or pass --no-ignore",
            Label::of_path(&self.path),
            self.cause
        )
    }
}
