//! Flags, streams and exit statuses.

use predicates::prelude::*;
use predicates::str::{contains, is_empty};

use crate::project::*;

#[test]
fn bad_usage_exits_2_with_the_next_step() {
    let project = Project::of(&["a.txt"]);
    for (args, advice) in [
        (&["--budget=lots"][..], "such as 50000, 200k"),
        (&["--budget=999"], "at least 1000"),
        (&["--root=nowhere"], "Name a directory that exists"),
        (&["--add-dir=a.txt"], "Name a directory that exists"),
        (&["--encoding=klingon"], "such as windows-1252"),
        (&["--exclude=[z-a]"], "is not a gitignore pattern"),
        (&["--nope"], "--help"),
        (&["--model=m"], "Add --format=json"),
        (&[MARKERS, "--dirs=tree"], "Drop --dirs"),
        (&[MARKERS, "--no-prompt"], "Drop --no-prompt"),
        (&[MARKERS, "--budget=1ktok"], "counts bytes"),
    ] {
        let mut command = assert_cmd::Command::from_std(project.command(BINARY));
        let run = command.args(args).write_stdin("@a.txt").assert();
        run.code(2).stdout(is_empty()).stderr(contains(advice).and(contains("panicked").not()));
    }
}

#[test]
fn a_later_option_overrides_an_earlier_one() {
    let project = Project::of(&["a.txt"]);
    let plain = project.run("@a.txt", &[]);
    assert_eq!(
        project.run("@a.txt", &[MARKERS, "-b1k", "-q", "-ftext", "-b200k", "-v", "-v"]),
        plain
    );
    assert_eq!(project.run("@a.txt", &["-q", "--ledger=json"]), project.audit("@a.txt", &[]));
    assert_eq!(project.audit("@a.txt", &["-v", "-q"]).err, "");
    assert_eq!(project.audit("@../a", &["-q"]).rows(), ["../a rejected outside-root"]);
}

#[test]
fn a_dry_run_is_the_ledger_alone() {
    let project = Project::of(&["a.txt"]);
    for args in [&[][..], &["--strict"]] {
        let real = project.run("@a.txt @b.txt", args);
        assert_eq!(
            project.run("@a.txt @b.txt", &[args, &["-n"]].concat()),
            Run { out: String::new(), ..real }
        );
    }
}

#[test]
fn strict_counts_failures_but_not_skips_or_mentions() {
    let project =
        Project::with(&[("a.txt", "x"), ("d/.env", "x"), ("d/bin", "\0"), ("big", &lines(300))]);
    assert_eq!(project.run("@a.txt @d/** @d/ @alice @types/node", &["--strict"]).code, 0);
    for prompt in ["@nope.txt", "@*.rs", "@d/bin", "@big", "@b*"] {
        let run = project.run(prompt, &["--strict", "--budget=1000", "-q"]);
        assert_eq!((run.code, run.out.as_str()), (1, ""), "{prompt}");
        assert!(run.err.ends_with(
            "1 source did not go in whole, so --strict wrote nothing. See above for what to try.\n"
        ));
    }
}

#[test]
fn piped_material_comes_first_and_is_never_scanned() {
    let project = Project::of(&["STYLE.md", ".env"]);
    let run = project.run("see @.env and @~/x", &["review @STYLE.md"]);
    assert_eq!(
        run.out,
        "<stdin>\nsee @.env and @~/x\n</stdin>\n\n<file path=\"STYLE.md\">\n1\tx\n</file>\n\nreview @STYLE.md"
    );
    assert_eq!(project.run("", &["hello"]).out, "hello");
}

#[test]
fn piped_material_that_cannot_go_in_fails_the_run() {
    let project = Project::new();
    let failure =
        |err: &str| Run { code: 2, out: String::new(), err: format!("refinject: {err}.\n") };
    let too_large = "the piped material is over the file cap of 200000 bytes. Pass --fit to shorten it, or raise --budget";
    assert_eq!(project.run("x".repeat(200_001), &["review"]), failure(too_large));
    assert_eq!(project.run("x".repeat(200_000), &["review"]).code, 0);
    assert_eq!(project.run("a\0", &["review"]).code, 2);
}

#[test]
#[cfg(unix)]
fn closed_and_full_streams() {
    let project = Project::with(&[("a", &lines(100_000))]);
    let quiet = Run { code: 0, out: "<".into(), err: String::new() };
    assert_eq!(project.shell("set -o pipefail; echo @a | refinject -b9M | head -c1"), quiet);
    assert_eq!(project.shell("echo hi | refinject 2>&-"), Run { out: "hi\n".into(), ..quiet });
    assert_eq!(project.shell("refinject <.").code, 2);
    if cfg!(target_os = "linux") {
        let run = project.shell("echo hi | refinject >/dev/full");
        assert!(
            run.code == 2 && run.err.starts_with("refinject: cannot write to stdout"),
            "{run:?}"
        );
    }
}

#[test]
fn short_help_fits_a_screen_or_two() {
    let help = Project::new().run("", &["-h"]).out;
    assert!(help.lines().count() <= 40 && help.lines().all(|line| line.len() <= 80), "{help}");
}
