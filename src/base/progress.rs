//! The progress line: on a terminal, work that takes over half a second says what it is doing.
//!
//! The stages only bump a counter. Without a terminal nothing reads it, and no thread starts.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::label::Label;
use super::wording::Count;

const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const CLEAR: &str = "\r\x1b[K";

pub static ENTRIES: Tally = Tally::new("name", "seen");
pub static FILES: Tally = Tally::new("file", "opened");
pub static URLS: Tally = Tally::new("URL", "requested");

static AWAITED: Mutex<Option<Label>> = Mutex::new(None);

/// Names `program` in the line, in place of the tallies, while `work` runs.
pub fn waiting_for<T>(program: Label, work: impl FnOnce() -> T) -> T {
    let set = |program| AWAITED.lock().map(|mut awaited| *awaited = program).ok();
    set(Some(program));
    let result = work();
    set(None);
    result
}

pub struct Tally {
    count: AtomicU64,
    noun: &'static str,
    verb: &'static str,
}

impl Tally {
    const fn new(noun: &'static str, verb: &'static str) -> Self {
        Self { count: AtomicU64::new(0), noun, verb }
    }

    pub fn add(&self, more: usize) {
        self.count.fetch_add(more as u64, Relaxed);
    }
}

/// Shows the line until it is dropped, and then clears it.
pub struct Progress(Option<(Sender<()>, JoinHandle<()>)>);

impl Progress {
    pub fn start(is_wanted: bool) -> Self {
        if !is_wanted
            || !io::stderr().is_terminal()
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb")
        {
            return Self(None);
        }
        let (working, finished) = mpsc::channel();
        Self(
            thread::Builder::new()
                .spawn(move || show(&finished))
                .ok()
                .map(|shower| (working, shower)),
        )
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((working, shower)) = self.0.take() {
            drop(working);
            let _ = shower.join();
        }
    }
}

fn show(finished: &Receiver<()>) {
    let mut wait = DELAY;
    while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        let _ = io::stderr().write_all(format!("{CLEAR}{}", line()).as_bytes());
        wait = REFRESH;
    }
    if wait == REFRESH {
        let _ = io::stderr().write_all(CLEAR.as_bytes());
    }
}

fn line() -> String {
    if let Ok(Some(program)) = AWAITED.lock().as_deref() {
        // A line that wraps cannot be cleared, so a path gives only its last name.
        let name = program.as_str().rsplit(['/', '\\']).next().unwrap_or_default();
        return format!("Waiting for {name:.40} to pick the code...");
    }
    let mut tallies = Vec::new();
    for Tally { count, noun, verb } in [&ENTRIES, &FILES, &URLS] {
        let count = count.load(Relaxed);
        if count > 0 {
            tallies.push(format!(" {} {verb}", Count(count, noun)));
        }
    }
    format!("Working...{}", tallies.join(","))
}
