//! A child is another program that this one runs for its output. It shares none of the standard
//! streams, and is never left running.

use std::io::{self, Read, Write};
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use super::process_group::ProcessGroup;
use crate::base::colour;
use crate::base::label::Label;
use crate::redact;

/// Only this much of the end of stderr is kept.
const MAX_STDERR_BYTES: usize = 16 << 10;
const MAX_QUOTED_CHARS: usize = 300;
const POLL: Duration = Duration::from_millis(10);
/// How long the pipes are read after the child has ended, if what it started holds them open.
const GRACE: Duration = Duration::from_secs(1);

/// Dropping it ends the process.
pub struct Child {
    process: process::Child,
    group: Option<ProcessGroup>,
    deadline: Option<Instant>,
}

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
    NeedsTerminal,
    TimedOut(LastLine),
    Failed(ExitStatus, LastLine),
}

/// The last line of a child's stderr, if it wrote any. It is written in brackets, after a space.
#[derive(Debug, Default)]
pub struct LastLine(Option<Label>);

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

impl Child {
    pub fn start(command: &mut Command) -> Result<Self, ChildError> {
        let command = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let process = command.spawn().map_err(ChildError::NotStarted)?;
        Ok(Self { process, group: None, deadline: None })
    }

    /// Starts a program that may hang, or start others. Those end with it.
    pub fn start_with_input(
        command: &mut Command,
        input: &str,
        timeout: Duration,
    ) -> Result<Self, ChildError> {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut process, group) = ProcessGroup::spawn(command).map_err(ChildError::NotStarted)?;
        let (stdin, input) = (process.stdin.take(), input.to_owned());
        let child = Self { process, group: Some(group), deadline: Some(Instant::now() + timeout) };
        // The child need not read its input, so the write may fail or never end.
        let write = move || stdin.map(|mut pipe| pipe.write_all(input.as_bytes()));
        thread::Builder::new().spawn(write).map_err(ChildError::NotStarted)?;
        Ok(child)
    }

    /// Waits for it to end, with any status, unless it writes over `max_bytes` on stdout.
    pub fn finish(mut self, max_bytes: u64) -> Result<Output, ChildError> {
        // Each pipe has its own reader, since a child that fills one stops writing the other.
        let (sender, chunks) = mpsc::sync_channel(1);
        forward(self.process.stdout.take(), Chunk::Stdout, sender.clone())?;
        forward(self.process.stderr.take(), Chunk::Stderr, sender)?;
        let (mut stdout, mut stderr, mut ended) = (Vec::new(), Vec::new(), None);
        loop {
            match chunks.recv_timeout(POLL) {
                Ok(Ok(Chunk::Stdout(bytes))) => stdout.extend(bytes),
                Ok(Ok(Chunk::Stderr(bytes))) => stderr.extend(bytes),
                Ok(Err(cause)) => return Err(ChildError::Unreadable(cause)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    if ended.is_some() || self.deadline.is_none() {
                        break;
                    }
                    thread::sleep(POLL);
                }
            }
            stderr.drain(..stderr.len().saturating_sub(MAX_STDERR_BYTES));
            if stdout.len() as u64 > max_bytes {
                return Err(ChildError::TooMuchOutput);
            }
            // Without a deadline, all of the output is waited for.
            let Some(deadline) = self.deadline else { continue };
            let now = Instant::now();
            if self.process.try_wait().map_err(ChildError::Unreadable)?.is_some() {
                if now >= deadline.min(*ended.get_or_insert(now) + GRACE) {
                    break;
                }
            } else if now >= deadline {
                return Err(ChildError::TimedOut(LastLine::of(&String::from_utf8_lossy(&stderr))));
            } else if self.group.as_ref().is_some_and(ProcessGroup::waits_for_terminal) {
                return Err(ChildError::NeedsTerminal);
            }
        }
        let status = self.process.wait().map_err(ChildError::Unreadable)?;
        Ok(Output { status, stdout, stderr: String::from_utf8_lossy(&stderr).into_owned() })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        drop(self.group.take());
        // Neither does anything to a process that has been waited for.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Sends on what comes through `pipe`, from a thread that ends when either side closes.
fn forward(
    pipe: Option<impl Read + Send + 'static>,
    chunk: fn(Vec<u8>) -> Chunk,
    sender: SyncSender<io::Result<Chunk>>,
) -> Result<(), ChildError> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    let read = move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            let next = match pipe.read(&mut buffer) {
                Ok(0) => break,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                read => read.map(|count| chunk(buffer[..count].to_vec())),
            };
            if sender.send(next).is_err() {
                break;
            }
        }
    };
    thread::Builder::new().spawn(read).map(drop).map_err(ChildError::Unreadable)
}

impl Output {
    /// Its stdout, if it succeeded.
    pub fn checked(self) -> Result<Vec<u8>, ChildError> {
        if self.status.success() {
            return Ok(self.stdout);
        }
        Err(ChildError::Failed(self.status, LastLine::of(&self.stderr)))
    }
}

impl LastLine {
    pub fn of(stderr: &str) -> Self {
        // A spinner redraws its line after a CR.
        let plain = colour::strip(stderr);
        let line = plain.rsplit(['\n', '\r']).map(str::trim).find(|line| !line.is_empty());
        let line = line.map(|line| redact::apply(line, &redact::find(line, None)));
        Self(line.map(|line| Label::new(&String::from_iter(line.chars().take(MAX_QUOTED_CHARS)))))
    }
}

impl fmt::Display for LastLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |line| write!(f, " ({line})"))
    }
}

/// What follows the program's name in a sentence.
impl fmt::Display for ChildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotStarted(cause) => write!(f, "could not be started: {cause}"),
            Self::Unreadable(cause) => write!(f, "could not be read from: {cause}"),
            Self::TooMuchOutput => f.write_str("wrote too much"),
            Self::NeedsTerminal => f.write_str("tried to use the terminal"),
            Self::TimedOut(line) => write!(f, "timed out{line}"),
            Self::Failed(status, LastLine(None)) => write!(f, "failed ({status})"),
            Self::Failed(_, line) => write!(f, "failed{line}"),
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
        assert_eq!(error(r"seq 99999 >&2; printf '1\r\033[31mend\n\n' >&2; false"), "failed (end)");
        assert_eq!(error("exit 3"), "failed (exit status: 3)");
        assert_eq!(error("exec yes"), "wrote too much");
    }
}
