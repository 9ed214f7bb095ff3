//! `--diff`, in real repositories.

use std::fs;
use std::os::unix::ffi::OsStrExt;

use crate::definitions::CART;
use crate::follow_git::git;
use crate::project::{MARKERS, NONE, Project, Run, lines};

const TAG: &str = "<file path=\"git diff HEAD\" shows=\"diff\">\n";

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    git(&project, "init -q -b main");
    commit(&project);
    project
}

fn commit(project: &Project) {
    git(project, "add -A");
    git(project, "commit -q --allow-empty -m change");
}

fn diff_of(project: &Project, flag: &str) -> String {
    let Run { code, out, err } = project.run("", &[flag, "--no-prompt", "review"]);
    assert_eq!(code, 0, "{err}");
    out
}

/// The lines that a diff adds, less its headers.
fn added(diff: &str) -> Vec<&str> {
    diff.lines().filter(|it| !it.starts_with("+++")).filter_map(|it| it.strip_prefix('+')).collect()
}

#[test]
fn it_is_what_git_shows_once_all_is_staged() {
    let project = committed(&[("a", "1\n"), ("b", "1\n"), ("c é", &lines(9)), ("d", &lines(20))]);
    git(&project, "mv d e");
    project.write("a", "staged\n");
    git(&project, "add a");
    project.write("b", "unstaged\n");
    fs::rename(project.root.join("c é"), project.root.join("f é")).unwrap();
    for (name, text) in [("g h", "one\r\n@../up"), ("i", ""), ("j/run", "one\n")] {
        project.write(name, text);
    }
    project.shell("chmod +x j/run");
    let ours = diff_of(&project, "-d");
    git(&project, "add -A");
    let gits = git(&project, "-c core.quotePath=false diff HEAD").replace('\r', "");
    let without_ids = |diff: &str| {
        String::from_iter(diff.split_inclusive('\n').filter(|line| !line.starts_with("index ")))
    };
    assert_eq!(without_ids(&ours), without_ids(&format!("{TAG}{gits}</file>\n\n")));
}

#[test]
fn an_odd_name_is_quoted_and_followed() {
    let project = committed(&[]);
    for name in ["-a", "b\n+++ c", "d\"e\\f"] {
        project.write(name, "x\n");
    }
    // macOS has no name that is not UTF-8.
    let _ = fs::write(project.root.join(std::ffi::OsStr::from_bytes(b"g\xff")), "x\n");
    let run = project.run("", &["-d", "--follow", "review"]);
    assert_eq!(run.files(), ["git diff HEAD", "-a", r"b\n+++ c", r"d&quot;e\f"]);
    assert!(!run.out.contains("\n+++ c") && !run.out.contains('\u{FFFD}'), "{}", run.out);
}

#[test]
fn it_follows_piped_material_and_is_followed_like_it() {
    let project = committed(&[("cart.py", CART), ("notes", &lines(99))]);
    project.write("cart.py", CART.replace("return 1", "return 7"));
    let run = project.audit("notes:50: failed\n", &["-ad", "why?"]);
    assert_eq!(run.table("sources", &["kind", "tier"])[..2], ["stdin named", "diff named"]);
    assert_eq!((run.files(), run.warnings().len()), (vec!["git diff HEAD", "notes", "cart.py"], 0));
    let piped = project.run(git(&project, "diff"), &["-a", "review"]).out;
    let expected = piped.replace("<stdin>\n", TAG).replace("</stdin>", "</file>");
    assert_eq!(project.run("", &["-ad", "review"]).out, expected);
    assert_eq!(project.run("review", &["-d", MARKERS]).files(), ["git diff HEAD"]);
}

#[test]
fn a_revision_starts_it_where_the_branch_left() {
    let project = committed(&[("a", "1\n"), ("b", "1\n")]);
    git(&project, "branch topic");
    project.write("a", "main\n");
    commit(&project);
    git(&project, "checkout -q topic");
    project.write("a", "topic\n");
    commit(&project);
    project.write("c", "new\n");
    let diff = diff_of(&project, "--diff=main");
    assert!(diff.starts_with("<file path=\"git diff main\""));
    assert_eq!(added(&diff), ["topic", "new"]);

    project.shell("git -c user.name=a -c user.email=a@example.com merge main");
    assert_eq!(
        added(&diff_of(&project, "-d")),
        ["<<<<<<< HEAD", "=======", "main", ">>>>>>> main", "new"]
    );
}

#[test]
fn what_stays_out_is_in_the_ledger() {
    let project = committed(&[(".gitignore", "*.log\n"), ("private/a", "HIDDEN\n")]);
    for name in ["private/a", "private/b", ".env", "a.log", "dist/a", "yarn.lock", "../up"] {
        project.write(name, "HIDDEN too\n");
    }
    project.write("big", "HIDDEN\n".repeat(30_000));
    project.write("logo", "HIDDEN\0");
    project.write("key.py", format!("key = 'ghp_{}'\n", "a1B2".repeat(9)));
    project.link("out", project.top.join("up"));
    let run = project.audit("", &["-d", "--exclude=private", "review"]);
    assert!(!run.out.contains("HIDDEN") && run.out.contains("+key = '[REDACTED"), "{}", run.out);
    let rows = [
        "git diff HEAD injected",
        ".env skipped secret",
        "big refused too-large",
        "dist/a skipped ignored",
        "logo skipped binary",
        "out skipped outside-root",
        "private/b skipped excluded",
        "yarn.lock skipped ignored",
    ];
    assert_eq!(run.rows(), rows);
    let run = project.run("", &["-d", "--no-ignore", "review"]);
    assert!(run.out.contains("+++ b/a.log") && run.err.contains("- --diff  skipped 1 binary"));
}

#[test]
fn what_is_untracked_and_no_file_is_in_the_ledger() {
    let project = committed(&[("a", "1\n")]);
    for command in ["init -q nested", "init -q private", "worktree add -q linked"] {
        git(&project, command);
    }
    project.link("link", project.root.join("a"));
    project.write("a", "2\n");
    let rows = [
        "git diff HEAD injected",
        "link skipped not-regular",
        "linked skipped ignored",
        "nested skipped not-regular",
        "private skipped excluded",
    ];
    assert_eq!(project.audit("", &["-d", "--exclude=private/", "review"]).rows(), rows);
    let ledger = project.run("", &["-d", "--verbose", "review"]).err;
    assert!(ledger.contains("untracked symlink") && ledger.contains("of its own"), "{ledger}");
}

#[test]
fn it_covers_the_root_of_a_worktree_or_a_subdirectory() {
    let mut project = committed(&[("top", "1\n"), ("pkg/a", "1\n")]);
    git(&project, "worktree add -q linked");
    for name in ["top", "new", "pkg/a", "pkg/b", "linked/top"] {
        project.write(name, format!("{name}\n"));
    }
    project.cd("pkg");
    assert_eq!(added(&diff_of(&project, "-d")), ["pkg/a", "top", "new", "pkg/b"]);
    let run = project.run("", &["-d", "--follow", "--root=.", "review"]);
    assert_eq!((added(&run.out), &run.files()[1..]), (vec!["pkg/a", "pkg/b"], &["a", "b"][..]));
    project.cd("linked");
    project.set("GIT_DIR", &format!("{}/.git", project.root.display()));
    assert_eq!(added(&diff_of(&project, "-d")), ["linked/top"]);
}

#[test]
fn a_submodule_shows_its_commit_and_runs_no_filter() {
    let mut project = committed(&[]);
    project.write("sub/a", "1\n");
    project.write("sub/.gitattributes", "a filter=x\n");
    project.cd("sub");
    git(&project, "init -q");
    commit(&project);
    project.cd(".");
    commit(&project);
    git(&project, "-C sub config filter.x.clean 'touch ../../ran; cat'");
    let dirty =
        format!("Subproject commit {}-dirty", git(&project, "-C sub rev-parse HEAD").trim());
    for name in ["sub/new", "sub/a"] {
        project.write(name, "2\n");
        assert_eq!(added(&diff_of(&project, "-d")), [&dirty], "{name}");
        fs::remove_file(project.root.join(name)).unwrap();
    }
    assert!(!project.top.join("ran").exists());
}

#[test]
fn settings_change_nothing_and_start_nothing_and_the_index_stays() {
    let attributes = "a diff=x filter=a=b\nb filter=y\n";
    let mut project = committed(&[(".gitattributes", attributes), ("a", "1\n\n2\n"), ("b", "1\n")]);
    project.write("a", "1\n\n3\n");
    project.shell("touch -t 200001010000 b");
    let (expected, index) = (diff_of(&project, "-d"), fs::read(project.root.join(".git/index")));
    assert!(!expected.contains("b/b"));
    let programs = "core.fsmonitor core.pager diff.external diff.x.command diff.x.textconv \
        filter.a=b.clean filter.y.process";
    for key in programs.split(' ') {
        git(&project, &format!("config {key} 'touch ../ran; cat'"));
    }
    let switches = "diff.noprefix diff.mnemonicPrefix diff.suppressBlankEmpty filter.y.required";
    for key in switches.split(' ') {
        git(&project, &format!("config {key} true"));
    }
    git(&project, "config color.ui always");
    project.set("GIT_DIFF_OPTS", "-u0");
    assert_eq!(diff_of(&project, "-d"), expected);
    assert!(!project.top.join("ran").exists());
    assert_eq!(fs::read(project.root.join(".git/index")).unwrap(), index.unwrap());
}

#[test]
fn a_partial_clone_fetches_nothing() {
    let mut project = committed(&[("a", "1\n")]);
    project.write("a", "2\n");
    commit(&project);
    git(&project, "config uploadpack.allowFilter true");
    git(&project, "clone -q --filter=blob:none \"file://$PWD\" clone");
    project.cd("clone");
    git(&project, "config remote.origin.uploadpack 'touch ../../ran; git-upload-pack'");
    let run = project.run("review", &["--diff=HEAD~"]);
    assert!(run.code == 2 && run.err.contains("pipe it in"), "{run:?}");
    assert!(!project.top.join("ran").exists());
}

#[test]
fn the_user_s_own_filter_still_runs() {
    let project = committed(&[(".gitattributes", "a filter=upper\n"), ("a", "ONE\n")]);
    for scope in ["--global", "--local"] {
        git(&project, &format!("config {scope} filter.upper.clean 'tr a-z A-Z'"));
    }
    project.write("a", "two\n");
    assert_eq!(added(&diff_of(&project, "-d")), ["TWO"]);
}

#[test]
fn with_nothing_to_compare_it_says_why() {
    let mut project = Project::with(&[("a", "new\n")]);
    let fails = |project: &Project, flag: &str, cause: &str| {
        let run = project.run("review", &[flag]);
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(cause), "{run:?}");
    };
    fails(&project, "-d", "needs a git repository");
    git(&project, "init -q -b main");
    assert_eq!(added(&diff_of(&project, "-d")), ["new"]);
    commit(&project);
    let run = project.audit("review", &["-d"]);
    assert_eq!(
        (run.rows(), run.files()),
        (vec!["git diff HEAD refused no-match".into()], NONE.into())
    );
    assert_eq!(project.run("review", &["-d", "--strict"]).code, 1);
    for revision in ["", "nope", "--output=x", "^main", "main..main", "main:a"] {
        fails(&project, &format!("--diff={revision}"), "names no commit");
    }
    git(&project, "checkout -q --orphan other");
    git(&project, "commit -qm other");
    fails(&project, "--diff=main", "shares no commit with main");
    project.write("a", lines(30_000));
    fails(&project, "-d", "Pass --fit");
    assert_eq!(project.run("review", &["-d", "--fit", "-b5k"]).out.matches(TAG).count(), 1);
    git(&project, &format!("config core.worktree {}/home", project.top.display()));
    fails(&project, "-d", "working tree");
    project.set("PATH", "");
    fails(&project, "-d", "needs git");
}
