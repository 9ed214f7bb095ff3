//! A child is another program that this one runs for its output. It shares none of the standard
//! streams, and is never left running.

use std::io::{self, Read};
use std::process::{self, Command, ExitStatus, Stdio};
use std::{fmt, thread};

use crate::base::label::Label;

/// Only this much of stderr is kept.
const MAX_STDERR_BYTES: u64 = 16 << 10;

/// Dropping it ends the process.
pub struct Child(process::Child);

pub struct Output {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

#[derive(Debug)]
pub enum ChildError {
    NotStarted(io::Error),
    Unreadable(io::Error),
    TooMuchOutput,
    /// With the last line of its stderr, if it wrote any.
    Failed(ExitStatus, Option<Label>),
}

impl Child {
    pub fn start(command: &mut Command) -> Result<Self, ChildError> {
        let command = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().map(Self).map_err(ChildError::NotStarted)
    }

    /// Waits for it to end, with any status, unless it writes over `max_bytes` on stdout.
    pub fn finish(mut self, max_bytes: u64) -> Result<Output, ChildError> {
        // Each pipe has its own reader, since a child that fills one stops writing the other.
        let stderr = self.0.stderr.take();
        let stderr = thread::Builder::new().spawn(|| stderr.map(read_start));
        let stderr = stderr.map_err(ChildError::Unreadable)?;
        let mut stdout = Vec::new();
        if let Some(pipe) = self.0.stdout.take() {
            let mut pipe = pipe.take(max_bytes.saturating_add(1));
            pipe.read_to_end(&mut stdout).map_err(ChildError::Unreadable)?;
        }
        if stdout.len() as u64 > max_bytes {
            return Err(ChildError::TooMuchOutput);
        }
        let status = self.0.wait().map_err(ChildError::Unreadable)?;
        Ok(Output { status, stdout, stderr: stderr.join().ok().flatten().unwrap_or_default() })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Neither does anything to a process that has been waited for.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Reads `pipe` to its end, and returns the start.
fn read_start(mut pipe: impl Read) -> String {
    let mut start = Vec::new();
    let _ = pipe.by_ref().take(MAX_STDERR_BYTES).read_to_end(&mut start);
    let _ = io::copy(&mut pipe, &mut io::sink());
    String::from_utf8_lossy(&start).into_owned()
}

impl Output {
    /// Its stdout, if it succeeded.
    pub fn checked(self) -> Result<Vec<u8>, ChildError> {
        if self.status.success() {
            return Ok(self.stdout);
        }
        let last_line = self.stderr.trim_end().lines().next_back();
        Err(ChildError::Failed(self.status, last_line.map(|line| Label::new(line.trim()))))
    }
}

/// What follows the program's name in a sentence.
impl fmt::Display for ChildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotStarted(cause) => write!(f, "could not be started: {cause}"),
            Self::Unreadable(cause) => write!(f, "could not be read from: {cause}"),
            Self::TooMuchOutput => f.write_str("wrote too much"),
            Self::Failed(_, Some(line)) => write!(f, "failed ({line})"),
            Self::Failed(status, None) => write!(f, "failed ({status})"),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn run(script: &str) -> Result<Vec<u8>, ChildError> {
        Child::start(Command::new("sh").args(["-c", script]))?.finish(10)?.checked()
    }

    #[test]
    fn a_full_stderr_blocks_nothing() {
        assert_eq!(run("yes | head -c 300000 >&2; cat; printf 0123456789").unwrap(), b"0123456789");
    }

    #[test]
    fn a_failure_says_why() {
        let error = |script| run(script).unwrap_err().to_string();
        assert_eq!(error("echo one >&2; echo two >&2; exit 3"), "failed (two)");
        assert_eq!(error("exit 3"), "failed (exit status: 3)");
        assert_eq!(error("exec yes"), "wrote too much");
    }
}
