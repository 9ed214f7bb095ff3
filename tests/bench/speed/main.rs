//! Times refinject beside the plain tools that set its floor and the packers that are installed,
//! then at ten times the size. `README.md`, one level up, has the method and the figures.
//!
//! `cargo bench --bench speed [-- LINUX_TREE]`

#![allow(clippy::print_stdout)]

mod contests;
mod fixtures;
mod timing;

use std::io;
use std::path::{Path, PathBuf};

use contests::{CONTESTS, Contest};
use timing::Job;

const REFINJECT: &str = env!("CARGO_BIN_EXE_refinject");

fn main() -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let tree = match std::env::args().skip(1).find(|argument| argument != "--bench") {
        Some(tree) => PathBuf::from(tree),
        None => fixtures::large_tree(scratch.path())?,
    };
    for contest in CONTESTS {
        contest.run(&tree)?;
    }
    follow(&tree)?;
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

fn follow(tree: &Path) -> io::Result<()> {
    let (diff, files) = fixtures::diff(tree)?;
    let floor = ["ctags", "-f", "-"].into_iter().chain(files.iter().map(String::as_str));
    let floor = Job::new(tree, &Vec::from_iter(floor), "")?;
    println!("following a diff of {} lines, against `ctags` on its files", diff.lines().count());
    let ours = Job::new(tree, &[REFINJECT, "--follow", "--budget=1M", "review"], &diff)?;
    println!("  {:16} {}", "refinject", ours.against(&floor, 21)?);
    Ok(())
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
