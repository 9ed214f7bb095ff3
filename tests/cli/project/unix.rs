//! What only Unix gives a test: a shell, symlinks, FIFOs and permissions. A test that needs any of
//! it is marked `#[cfg(unix)]`.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use super::{BINARY, Project, Run, finish};

impl Project {
    pub fn link(&self, name: impl AsRef<Path>, target: impl AsRef<Path>) {
        symlink(target, self.place(name)).unwrap();
    }

    pub fn fifo(&self, name: &str) {
        assert!(Command::new("mkfifo").arg(self.place(name)).status().unwrap().success());
    }

    pub fn forbid(&self, name: &str) {
        fs::set_permissions(self.root.join(name), fs::Permissions::from_mode(0o000)).unwrap();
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
        fs::set_permissions(&self.top, fs::Permissions::from_mode(0o755)).unwrap();
        // Copied by another process: a file that this one has open for writing cannot be run.
        let reachable = self.top.join("refinject");
        assert!(Command::new("cp").arg(BINARY).arg(&reachable).status().unwrap().success());
        let mut command = self.command(reachable);
        command.uid(NOBODY).gid(NOBODY);
        finish(command, stdin.as_bytes(), args)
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
