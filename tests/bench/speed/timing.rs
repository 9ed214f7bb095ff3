//! Timing whole processes, with stdout drained through a pipe as a next tool would.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Job {
    folder: PathBuf,
    words: Vec<String>,
    stdin: File,
}

impl Job {
    pub fn new(folder: &Path, words: &[&str], input: &str) -> io::Result<Self> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        Ok(Self {
            folder: folder.into(),
            words: words.iter().map(|&word| word.into()).collect(),
            stdin,
        })
    }

    /// Runs in turn with `floor`, so that a busy moment slows both, and gives the medians.
    pub fn against(&self, floor: &Self, pairs: usize) -> io::Result<String> {
        let (_, bytes) = floor.once().and(self.once())?;
        let (mut times, mut ratios) = (Vec::new(), Vec::new());
        for _ in 0..pairs {
            let (seconds, _) = self.once()?;
            times.push(seconds * 1000.0);
            ratios.push(seconds / floor.once()?.0);
        }
        let (ratio, time, memory) = (median(ratios), median(times), self.peak_memory());
        Ok(format!("{ratio:7.2}x {time:8.1} ms {bytes:>9} bytes out {memory:>8}"))
    }

    /// As GNU time reports it, if that is installed.
    pub fn peak_memory(&self) -> String {
        let kilobytes = || {
            let output = self
                .command(&["/usr/bin/time", "-f", "\n%M"])
                .ok()?
                .stdout(Stdio::null())
                .output()
                .ok()?;
            String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<u64>().ok()
        };
        kilobytes().map_or("? MB".into(), |kilobytes| format!("{} MB", (kilobytes + 512) / 1024))
    }

    /// The seconds taken and the bytes written.
    fn once(&self) -> io::Result<(f64, usize)> {
        let (mut command, mut chunk, mut bytes) = (self.command(&[])?, vec![0; 1 << 16], 0);
        let start = Instant::now();
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        while let Some(read @ 1..) =
            child.stdout.as_mut().map(|out| out.read(&mut chunk)).transpose()?
        {
            bytes += read;
        }
        match child.wait()? {
            status if status.success() => Ok((start.elapsed().as_secs_f64(), bytes)),
            status => Err(io::Error::other(format!("{} failed: {status}", self.words[0]))),
        }
    }

    fn command(&self, wrapper: &[&str]) -> io::Result<Command> {
        let words: Vec<&str> =
            wrapper.iter().copied().chain(self.words.iter().map(String::as_str)).collect();
        let mut stdin = self.stdin.try_clone()?;
        stdin.rewind()?;
        let mut command = Command::new(words[0]);
        // Cargo's search path for libraries would slow every start, and flatter every ratio.
        command
            .args(&words[1..])
            .current_dir(&self.folder)
            .stdin(stdin)
            .env_remove("LD_LIBRARY_PATH");
        Ok(command)
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
