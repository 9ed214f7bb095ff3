//! The command of `--rerank`: it gets the request on stdin, and replies on stdout.

use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use serde::Serialize;

use super::child::{Child, ChildError, LastLine};
use crate::base::label::Label;
use crate::base::progress;
use crate::rank::rerank::Reranker;

const MAX_REPLY_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub struct CommandLine {
    program: String,
    arguments: Vec<String>,
}

impl CommandLine {
    pub fn parse(line: &str) -> Result<Self, &'static str> {
        // On Windows a backslash is part of a path. A NUL, which no argument holds, stands in for it.
        let line = if cfg!(windows) { line.replace('\\', "\0") } else { line.into() };
        let words = shlex::split(&line).ok_or("close its quote, or drop its last backslash")?;
        let mut words = words.into_iter().map(|word| word.replace('\0', "\\"));
        let program = words.next().ok_or("write a model's command, such as 'llm -m MODEL'")?;
        Ok(Self { program, arguments: words.collect() })
    }

    fn start(&self, input: &str, timeout: Duration) -> Result<Child, ChildError> {
        let start = |program: &str| {
            Child::start_with_input(Command::new(program).args(&self.arguments), input, timeout)
        };
        match start(&self.program) {
            // npm installs a command as a `.cmd` file, and `Command` looks only for an `.exe`.
            Err(error) if cfg!(windows) => start(&format!("{}.cmd", self.program)).or(Err(error)),
            started => started,
        }
    }
}

#[derive(Debug)]
pub struct RerankOptions {
    pub command: CommandLine,
    pub timeout: Duration,
}

pub struct RerankCommand<'a> {
    options: &'a RerankOptions,
    /// The characters of the request, and how the command ended.
    asked: OnceLock<(u64, Result<LastLine, ChildError>)>,
    /// How many places of the reply were of use, if anything in it was.
    picked: OnceLock<u64>,
}

/// What the ledger says of the question.
#[derive(Debug, Serialize)]
pub struct Reranking {
    pub request_chars: u64,
    pub picked: u64,
    /// Why the run went on without a reply, and what to try.
    #[serde(skip)]
    pub failure: Option<String>,
}

/// The program's name, and the reason.
#[derive(Debug)]
pub struct NotStarted(pub Label, pub std::io::Error);

impl<'a> RerankCommand<'a> {
    pub fn new(options: &'a RerankOptions) -> Self {
        Self { options, asked: OnceLock::new(), picked: OnceLock::new() }
    }

    /// The arguments are never shown, nor the value of a `NAME=value`, since they may hold a key.
    fn name(&self) -> Label {
        Label::new(self.options.command.program.split_inclusive('=').next().unwrap_or_default())
    }

    fn run(&self, request: &str) -> Result<(Vec<u8>, LastLine), ChildError> {
        let child = self.options.command.start(request, self.options.timeout)?;
        let output = child.finish(MAX_REPLY_BYTES)?;
        let last_line = LastLine::of(&output.stderr);
        Ok((output.checked()?, last_line))
    }

    /// `None` if the command was not asked.
    pub fn finish(self) -> Result<Option<Reranking>, NotStarted> {
        let (name, picked) = (self.name(), self.picked.into_inner());
        let Some((request_chars, end)) = self.asked.into_inner() else { return Ok(None) };
        let failure = match end {
            Ok(_) if picked.is_some() => None,
            Ok(line) => Some((format!("named nothing of use{line}"), "Try another model")),
            Err(ChildError::NotStarted(cause)) => return Err(NotStarted(name, cause)),
            Err(error) => Some((error.to_string(), advice(&error))),
        };
        let failure =
            failure.map(|(what, advice)| format!("{name} {what}, so --auto chose alone. {advice}"));
        Ok(Some(Reranking { request_chars, picked: picked.unwrap_or(0), failure }))
    }
}

fn advice(error: &ChildError) -> &'static str {
    match error {
        ChildError::TimedOut(_) => "Raise --timeout, or try a faster model",
        ChildError::NeedsTerminal => "Log in first, or give it its key or password another way",
        _ => "Check that it answers a prompt on its stdin",
    }
}

impl Reranker for RerankCommand<'_> {
    fn ask(&self, request: &str) -> Option<String> {
        let result = progress::waiting_for(self.name(), || self.run(request));
        let reply = result.as_ref().ok().map(|(reply, _)| String::from_utf8_lossy(reply).into());
        let _ = self.asked.set((request.chars().count() as u64, result.map(|(_, line)| line)));
        reply
    }

    fn note_use(&self, places: usize, has_words: bool) {
        if places > 0 || has_words {
            let _ = self.picked.set(places as u64);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_escapes_except_on_windows() {
        let line = CommandLine::parse(r#"C:\bin\ask "a b" 'c\d' '' $HOME"#).unwrap();
        assert_eq!(line.program, if cfg!(windows) { r"C:\bin\ask" } else { "C:binask" });
        assert_eq!(line.arguments, ["a b", r"c\d", "", "$HOME"]);
    }
}
