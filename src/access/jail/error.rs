//! Why the jail could not be set up, or could not open something.

use std::fmt;
use std::io;
use std::path::PathBuf;

use crate::base::label::Label;

/// A directory that cannot serve as a root. It ends the run.
#[derive(Debug)]
pub struct RootError {
    pub role: &'static str,
    pub path: PathBuf,
    pub cause: io::Error,
}

impl fmt::Display for RootError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { role, path, cause } = self;
        let path = Label::of_path(path);
        write!(
            f,
            "cannot use \"{path}\" as {role}: {cause}. Name a directory that exists and is readable"
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpenError {
    /// The system's own words, and their kind. They are boxed to keep a sweep's entries small.
    Unreadable(Box<Label>, io::ErrorKind),
    /// A FIFO, socket, device or dangling link.
    NotRegular,
    OutsideRoot,
}

impl From<io::Error> for OpenError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(Label::new(&error.to_string()).into(), error.kind())
    }
}
