//! What only Windows does: its ways of spelling a path, and of starting and ending a command.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;

use crate::project::*;

fn backslashed(path: &std::path::Path) -> String {
    path.to_str().unwrap().replace('/', r"\")
}

#[test]
fn an_absolute_path_inside_the_project_may_be_spelled_in_any_way() {
    let project = Project::with(&[("docs/a.md", &lines(3))]);
    let root = backslashed(&project.root);
    for root in [root.to_lowercase(), root.to_uppercase(), format!(r"\\?\{root}"), root[2..].into()]
    {
        let run = project.run(format!(r"@{root}\docs\a.md:1-2"), &[]);
        assert_eq!(run.line_numbers(), [1, 2], "{run:?}");
        let missing = project.run(format!(r"@{root}\docs\no.md"), &[]);
        assert_eq!((missing.code, missing.files()), (0, vec![]));
    }
}

#[test]
fn every_way_out_is_rejected_whether_or_not_it_exists() {
    let project = Project::of(&["ok", "../secret"]);
    let top = backslashed(&project.top);
    for target in [
        r"..\secret",
        "../missing",
        r"..\*",
        r"\secret",
        r"ok:x\..\..\secret",
        &format!(r"{top}\secret"),
        &format!(r"{top}\missing:1"),
        &format!(r"\\?\{top}\repo\..\secret"),
        &format!(r"{}..\secret", &top[..2]),
        &format!(r"\\.\{top}\repo\ok"),
        r"\\.\NUL",
    ] {
        for args in [&["-q"][..], &[MARKERS]] {
            let run = project.run(format!("@ok and @{target}"), args);
            assert_eq!((run.code, run.out.as_str()), (3, ""), "{target}");
        }
    }
}

#[test]
fn a_file_of_one_letter_is_no_drive() {
    let project = Project::with(&[("c", &lines(3)), ("d/c", &lines(3))]);
    assert_eq!(project.run("@c:2 @d/c:3", &["--strict"]).line_numbers(), [2, 3]);
}

#[test]
fn no_spelling_gets_a_stranger_past_the_filters() {
    let files = ["server.pem", ".git/config", "private/plan.md"].map(|name| (name, "HIDDEN"));
    let project = Project::with(&files);
    let drive_relative = format!("{}server.pem", &backslashed(&project.root)[..2]);
    let targets = "SERVER.PEM|server.pem.|server.pem |server.pem::$DATA|server.pe>|.GIT\\config|\
        .git./config|.git::$INDEX_ALLOCATION/config|GIT~1/config|PRIVATE\\plan.md|private /plan.md";
    for target in targets.split('|').chain([drive_relative.as_str()]) {
        let run = project.run(format!("@\"{target}\""), &["--untrusted", "--exclude=private/"]);
        assert!(run.code == 0 && !run.out.contains("HIDDEN"), "{target}: {run:?}");
    }
}

/// A volume need not have short names, and then they name nothing.
#[test]
fn a_short_name_is_judged_by_the_long_one() {
    let project = Project::with(&[("production.tfvars", "HIDDEN"), (".env.production", "HIDDEN")]);
    let mut dir = project.command("cmd");
    let listing = dir.args(["/c", "dir", "/a", "/x"]).output().unwrap().stdout;
    let listing = String::from_utf8_lossy(&listing);
    let short_names = listing.split_whitespace().filter(|word| word.contains('~'));
    for name in short_names.filter(|word| !word.contains('\\')) {
        let run = project.audit(format!("@{name}"), &["--exclude=*.tfvars"]);
        assert_eq!(run.table("sources", &["status"]), ["refused"], "{name}: {run:?}");
    }
}

#[test]
fn a_dot_in_a_directory_starts_no_extension() {
    let project = Project::with(&[("v1.0/run", "#!/bin/sh\ngo() { :; }\n")]);
    let run = project.run("@v1.0/run#go", &["--strict"]);
    assert_eq!(run.code, 0, "{run:?}");
}

#[test]
fn a_device_is_never_opened() {
    let run = Project::of(&["d/a"]).audit(r"@CON @d\NUL @d/conin$ @aux.c", &[]);
    assert_eq!((run.code, run.files()), (0, vec![]));
}

#[test]
fn an_exclusion_may_have_backslashes() {
    let project = Project::of(&["docs/a.md", "docs/private/b.md", "docs/.vitepress/cache/c.md"]);
    let absolute = format!(r"{}\docs\priv*\*.md", backslashed(&project.root));
    for pattern in [r"docs\private", r".\docs\private\", &absolute] {
        assert_eq!(project.run("@**", &["--exclude", pattern]).files(), ["docs/a.md"], "{pattern}");
    }
}

#[test]
fn git_s_conditional_includes_know_the_project_s_path() {
    let project = Project::of(&["a", "creds", ".git/HEAD"]);
    let condition = format!("[includeIf \"gitdir:{}/\"]\npath = more", project.root.display());
    project.write("../home/.gitconfig", condition);
    project.write("../home/more", "[core]\nexcludesFile = ~/rules");
    project.write("../home/rules", "creds");
    assert_eq!(project.run("@**", &[]).files(), ["a"]);
}

#[test]
fn the_run_s_own_output_is_not_swept() {
    let project = Project::of(&["a.txt"]);
    let output = File::create(project.root.join("ask.txt")).unwrap();
    let run = project.command(BINARY).args(["-v", "@*.txt"]).stdout(output).output().unwrap();
    let written = std::fs::read_to_string(project.root.join("ask.txt")).unwrap();
    assert!(written.contains("a.txt") && !written.contains("ask.txt"), "{run:?}");
}

#[test]
fn an_empty_pipe_is_reported() {
    let run = Project::new().run("", &["review"]);
    assert!(run.err.contains("stdin"), "{run:?}");
}

#[test]
fn a_reranker_may_be_a_cmd_file_at_a_backslashed_path() {
    let project = Project::with(&[(".git/HEAD", ""), ("a.py", "tax = 1\n"), ("b.py", "x = 1\n")]);
    project.write("../ask.cmd", "@echo b.py:1\r\n");
    let flag = format!(r"--rerank='{}\ask'", backslashed(&project.top));
    let run = project.run("where is the tax?", &[&flag]);
    assert!(run.err.contains("picked 1 place"), "{run:?}");
}

#[test]
fn what_a_hung_reranker_started_is_ended() {
    let project = Project::with(&[(".git/HEAD", ""), ("a.py", "tax = 1\n"), ("b.py", "x = 1\n")]);
    project.write("../ask.cmd", "@cmd /c \"%~dp0hang.cmd\" > \"%~dp0held\"\r\n");
    project.write("../hang.cmd", "@echo off\r\necho started\r\n:again\r\ngoto again\r\n");
    let flag = format!(r"--rerank='{}\ask'", backslashed(&project.top));
    let run = project.run("where is the tax?", &[&flag, "--timeout=5"]);
    assert!(run.err.contains("timed out") && run.out.contains("tax = 1"), "{run:?}");

    // The second shell holds this file for as long as it runs, and a job takes a moment to end.
    let held = project.top.join("held");
    wait_until(|| File::options().read(true).share_mode(0).open(&held).is_ok());
    assert_eq!(fs::read_to_string(held).unwrap().trim(), "started");
}
