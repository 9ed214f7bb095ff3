//! A throwaway project to run the command in.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tempfile::TempDir;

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
        fs::set_permissions(&top, fs::Permissions::from_mode(0o755)).unwrap();
        let root = top.join("repo");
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

    pub fn link(&self, name: impl AsRef<Path>, target: impl AsRef<Path>) {
        symlink(target, self.place(name)).unwrap();
    }

    pub fn fifo(&self, name: &str) {
        assert!(Command::new("mkfifo").arg(self.place(name)).status().unwrap().success());
    }

    pub fn forbid(&self, name: &str) {
        fs::set_permissions(self.root.join(name), fs::Permissions::from_mode(0o000)).unwrap();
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
        let built = Path::new(BINARY).parent().unwrap().display();
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.cwd)
            .env_clear()
            .env("PATH", format!("{built}:{}", std::env::var("PATH").unwrap()))
            .env("HOME", self.top.join("home"))
            .env("GIT_CONFIG_SYSTEM", "/dev/null")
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

    pub fn shell(&self, script: &str) -> Run {
        finish(self.command("bash"), b"", &["-c", script])
    }

    /// A run as a user whom permissions bind, which root is not.
    pub fn run_unprivileged(&self, stdin: &str, args: &[&str]) -> Run {
        const NOBODY: u32 = 65534;
        if self.top.metadata().unwrap().uid() != 0 {
            return self.run(stdin, args);
        }
        // Copied by another process: a file that this one has open for writing cannot be run.
        let reachable = self.top.join("refinject");
        assert!(Command::new("cp").arg(BINARY).arg(&reachable).status().unwrap().success());
        let mut command = self.command(reachable);
        command.uid(NOBODY).gid(NOBODY);
        finish(command, stdin.as_bytes(), args)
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

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    }
}

/// Whether an optional program is installed. CI installs them all, and fails without one.
pub fn has(program: &str) -> bool {
    let found = Project::new().shell(&format!("command -v {program}")).code == 0;
    if !found {
        assert!(std::env::var_os("REFINJECT_TEST_ALL").is_none(), "{program} is not installed");
        // Straight to the stream, since the test harness swallows `eprintln!`.
        let note = format!("skipped: {program} is not installed\n");
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    found
}
