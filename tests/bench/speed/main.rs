//! Times refinject beside the plain tools that set its floor and the packers that are installed,
//! then at ten times the size. `README.md`, one level up, has the method and the figures.
//!
//! `cargo bench --bench speed [-- LINUX_TREE]`

#![allow(clippy::print_stdout)]

mod fixtures;
mod timing;

use std::io;
use std::path::{Path, PathBuf};

use timing::Job;

const REFINJECT: &str = env!("CARGO_BIN_EXE_refinject");

struct Contest {
    name: &'static str,
    /// Where it runs, below the tree.
    folder: &'static str,
    prompt: &'static str,
    flags: &'static [&'static str],
    floor: &'static [&'static str],
    pairs: usize,
    rivals: &'static [&'static [&'static str]],
}

const CONTESTS: [Contest; 4] = [
    Contest {
        name: "one file",
        folder: ".",
        prompt: "@kernel/kthread.c explain",
        flags: &[],
        floor: &["cat", "kernel/kthread.c"],
        pairs: 301,
        rivals: &[
            &["yek", "kernel/kthread.c"],
            &["files-to-prompt", "-n", "kernel/kthread.c"],
            &["code2prompt", "kernel", "--include=kthread.c", "--line-numbers", "--output-file=-"],
            &["repomix", "kernel", "--include=kthread.c", "--output-show-line-numbers", "--stdout"],
        ],
    },
    Contest {
        name: "whole folder",
        folder: "fs",
        prompt: "@. explain",
        flags: &["--dirs=contents", "--budget=1000M"],
        floor: &["sh", "-c", "find . -type f -print0 | xargs -0 cat"],
        pairs: 21,
        rivals: &[
            &["yek", "--max-size=1000MB", "."],
            &["files-to-prompt", "-n", "."],
            &["code2prompt", ".", "--line-numbers", "--output-file=-"],
            &["repomix", ".", "--output-show-line-numbers", "--stdout"],
        ],
    },
    Contest {
        name: "whole tree, 2 MiB budget",
        folder: ".",
        prompt: "@. explain",
        flags: &["--format=markers"],
        floor: &["find", ".", "-type", "f"],
        pairs: 21,
        // The others have no budget.
        rivals: &[&["yek", "--max-size=2MB", "."]],
    },
    Contest {
        name: "narrow glob",
        folder: ".",
        prompt: "@kernel/sched/*.h explain",
        flags: &[],
        floor: &["sh", "-c", "cat kernel/sched/*.h"],
        pairs: 101,
        rivals: &[&["yek", "kernel/sched/*.h"]],
    },
];

fn main() -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let tree = match std::env::args().skip(1).find(|argument| argument != "--bench") {
        Some(tree) => PathBuf::from(tree),
        None => fixtures::large_tree(scratch.path())?,
    };
    for contest in &CONTESTS {
        contest.run(&tree)?;
    }
    slices(scratch.path())?;
    growth(scratch.path())
}

impl Contest {
    fn run(&self, tree: &Path) -> io::Result<()> {
        let folder = tree.join(self.folder);
        let floor = Job::new(&folder, self.floor, "")?;
        println!("{}, against `{}`", self.name, self.floor.join(" "));
        let ours = Job::new(&folder, &[&[REFINJECT], self.flags].concat(), self.prompt)?;
        println!("  {:16} {}", "refinject", ours.against(&floor, self.pairs)?);
        for rival in self.rivals {
            match Job::new(&folder, rival, "")?.against(&floor, 3) {
                Ok(result) => println!("  {:16} {result}", rival[0]),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => println!("  {:16} {error}", rival[0]),
            }
        }
        Ok(())
    }
}

fn slices(scratch: &Path) -> io::Result<()> {
    let lines = fixtures::log(&scratch.join("big.log"), 2 << 30)?;
    let floor = Job::new(scratch, &["wc", "-l", "big.log"], "")?;
    println!("parts of a 2 GiB log, against `wc -l`");
    for (name, part) in
        [("tail", "-200".to_owned()), ("last slice", format!("{}-{lines}", lines - 199))]
    {
        let ours = Job::new(scratch, &[REFINJECT, "--strict"], &format!("@big.log:{part}"))?;
        println!("  {name:16} {}", ours.against(&floor, 5)?);
    }
    std::fs::remove_file(scratch.join("big.log"))
}

fn growth(scratch: &Path) -> io::Result<()> {
    println!("ten times the input");
    let sized = |files: usize| {
        let folder = scratch.join(files.to_string());
        let names = fixtures::small_files(&folder, files)?;
        let job = |prompt: &str| Job::new(&folder, &[REFINJECT, "--budget=1000M"], prompt);
        let prose = "Mail a@b.test about @alice's `code` (see @0/0.c).\n".repeat(12 * files);
        let references: String = names.iter().map(|name| format!("@{name} ")).collect();
        io::Result::Ok([job(&prose)?, job(&references)?, job("@**")?])
    };
    let names = ["6 to 60 MB of prompt", "10,000 to 100,000 references", "10,000 to 100,000 files"];
    for ((name, small), large) in names.iter().zip(sized(10_000)?).zip(sized(100_000)?) {
        println!("  {name:30} {}, up from {}", large.against(&small, 5)?, small.peak_memory());
    }
    Ok(())
}
