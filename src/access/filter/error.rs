//! Rules that cannot be applied. They end the run, since without them too much might go in.

use std::fmt;
use std::path::PathBuf;

use crate::base::label::Label;

#[derive(Debug)]
pub enum RuleError {
    Pattern { pattern: String, cause: String },
    TooManyPatterns,
    File { path: PathBuf, cause: String },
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
            Self::TooManyPatterns => {
                f.write_str("too many --exclude patterns; give fewer and wider ones")
            }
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
