//! A throwaway project to run the command in.

#[cfg(unix)]
mod unix;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tempfile::TempDir;
#[cfg(unix)]
pub use unix::has;

pub const BINARY: &str = env!("CARGO_BIN_EXE_refinject");
pub const MARKERS: &str = "--format=markers";
pub const JSON: &str = "--format=json";
pub const NONE: [&str; 0] = [];

/// `root` is the project. Its parent, `top`, is outside the jail, and holds `home` too.
pub struct Project {
    pub top: PathBuf,
    pub root: PathBuf,
    cwd: PathBuf,
    env: Vec<(String, String)>,
    _keep: TempDir,
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Project {
    pub fn new() -> Self {
        let keep = TempDir::new().unwrap();
        let top = keep.path().canonicalize().unwrap();
        // As a user would type it, and as the ledger shows it.
        #[cfg(windows)]
        let top = PathBuf::from(top.to_str().unwrap().replace(r"\\?\", "").replace('\\', "/"));
        let root = PathBuf::from(format!("{}/repo", top.display()));
        fs::create_dir(&root).unwrap();
        fs::create_dir(top.join("home")).unwrap();
        Self { cwd: root.clone(), top, root, env: Vec::new(), _keep: keep }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self::new();
        files.iter().for_each(|(name, body)| project.write(name, body));
        project
    }

    /// A project of files whose content does not matter.
    pub fn of(names: &[&str]) -> Self {
        Self::with(&names.iter().map(|&name| (name, "x")).collect::<Vec<_>>())
    }

    pub fn write(&self, name: impl AsRef<Path>, body: impl AsRef<[u8]>) {
        fs::write(self.place(name), body).unwrap();
    }

    fn place(&self, name: impl AsRef<Path>) -> PathBuf {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn cd(&mut self, directory: &str) {
        self.cwd = self.root.join(directory);
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.env.push((name.into(), value.into()));
    }

    /// Any program, with `refinject` on its PATH and nothing of the user's settings.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let built = Path::new(BINARY).parent().unwrap().to_owned();
        let path = env::var_os("PATH").unwrap();
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.cwd)
            .env_clear()
            .env(
                "PATH",
                env::join_paths([built].into_iter().chain(env::split_paths(&path))).unwrap(),
            )
            .env("HOME", self.top.join("home"))
            .env("USERPROFILE", self.top.join("home"))
            .env("GIT_CONFIG_SYSTEM", "/dev/null")
            // Windows cannot open a socket without it.
            .envs(env::var_os("SystemRoot").map(|path| ("SystemRoot", path)))
            .envs(self.env.clone());
        command
    }

    pub fn run(&self, stdin: impl AsRef<[u8]>, args: &[&str]) -> Run {
        finish(self.command(BINARY), stdin.as_ref(), args)
    }

    /// A run with the ledger as JSON.
    pub fn audit(&self, stdin: impl AsRef<[u8]>, args: &[&str]) -> Run {
        self.run(stdin, &[&["--ledger=json"], args].concat())
    }
}

fn finish(command: Command, stdin: &[u8], args: &[&str]) -> Run {
    let mut command = assert_cmd::Command::from_std(command);
    // The timeout only turns a hang into a failure.
    let output =
        command.args(args).write_stdin(stdin).timeout(Duration::from_secs(120)).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

impl Run {
    /// The labels of the file blocks on stdout, as tags or as markers.
    pub fn files(&self) -> Vec<&str> {
        let labels = self.out.split('\n').filter_map(|line| {
            let tagged = line.strip_prefix("<file path=\"").and_then(|rest| rest.split('"').next());
            tagged.or(line
                .strip_prefix("----- BEGIN FILE: ")
                .and_then(|rest| rest.strip_suffix(" -----")))
        });
        labels.collect()
    }

    pub fn ledger(&self) -> Value {
        serde_json::from_str(&self.err).unwrap_or_else(|_| panic!("not JSON: {}", self.err))
    }

    /// Each source of the JSON ledger as `label status reason`.
    pub fn rows(&self) -> Vec<String> {
        self.table("sources", &["label", "status", "reason"])
    }

    /// Each warning of the JSON ledger as `label reason`.
    pub fn warnings(&self) -> Vec<String> {
        self.table("warnings", &["label", "reason"])
    }

    pub fn table(&self, list: &str, fields: &[&str]) -> Vec<String> {
        let row = |item: &Value| {
            fields.iter().filter_map(|f| item[f].as_str()).collect::<Vec<_>>().join(" ")
        };
        self.ledger()[list].as_array().unwrap().iter().map(row).collect()
    }

    /// The text ledger's lines below the headline.
    pub fn entries(&self) -> Vec<&str> {
        self.err.lines().skip(1).map(str::trim_start).collect()
    }

    /// The number of each line on stdout that was written by [`lines`], if it carries its own.
    pub fn line_numbers(&self) -> Vec<u32> {
        let number = |line: &str| {
            let (number, text) = line.split_once('\t')?;
            (text == format!("line {number}")).then(|| number.parse().unwrap())
        };
        self.out.lines().filter_map(number).collect()
    }
}

pub fn lines(count: u32) -> String {
    (1..=count).map(|number| format!("line {number}\n")).collect()
}

/// The limit only turns a hang into a failure.
pub fn wait_until(is_done: impl Fn() -> bool) {
    for _ in 0..3000 {
        if is_done() {
            return;
        }
        thread::sleep(Duration::from_millis(20));
    }
    panic!("it never happened");
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    }
}
