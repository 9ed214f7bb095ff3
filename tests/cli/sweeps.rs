//! Directories and globs: their order, and what they skip.

use crate::project::*;

#[test]
#[cfg(unix)]
fn a_directory_is_a_listing_of_names() {
    let project = Project::of(&[
        "src/b.js",
        "src/a/x.js",
        "src/yarn.lock",
        "src/.env",
        "src/dist/x",
        "lib/y",
    ]);
    project.write("src/logo.png", b"\0");
    project.link("src/shared", "../lib");
    let listing = "../\n  lib/\n    y\na/\n  x.js\nb.js\nlogo.png\nyarn.lock\n";
    assert_eq!(
        project.run("@src/ @./src", &["--no-prompt"]).out,
        format!("<directory path=\"src/\" shows=\"names only\">\n{listing}</directory>\n\n")
    );
    assert_eq!(
        project.run("@src/", &["--dirs=contents"]).files(),
        ["src/a/x.js", "src/b.js", "lib/y"]
    );
    assert_eq!(project.run("@src/**", &[]).files(), ["src/a/x.js", "src/b.js"]);
}

#[test]
fn a_listing_folds_to_its_share_and_that_is_no_cut() {
    let project = Project::new();
    (0..200).for_each(|n| project.write(format!("m{}/file{n}.rs", n % 2), ""));
    let run = project.audit("@.", &["--strict", "--budget=1000", "--no-prompt"]);
    assert_eq!(
        run.out,
        "<directory path=\".\" shows=\"names only\">\nm0/ (100 files)\nm1/ (100 files)\n</directory>\n\n"
    );
    assert_eq!(
        run.table("sources", &["status", "message"]),
        ["injected listing only; @** gives the contents; folded to fit"]
    );
}

#[test]
fn depth_first_in_byte_order() {
    let names = ["B", "a/z", "a-b", "a.ts", "x10", "x2", "é"];
    assert_eq!(Project::of(&names).run("@**", &[]).files(), names);
}

#[test]
#[cfg(unix)]
fn each_skip_has_its_reason() {
    let project = Project::of(&[
        ".aws/config",
        ".env.prod",
        ".git/HEAD",
        "Cargo.lock",
        "TLS.KEY",
        "a.log",
        "docs/.vitepress/cache/a",
        "node_modules/a",
    ]);
    project.write(".gitignore", "*.log");
    project.write("bin", b"\0");
    project.link("broken", "nowhere");
    project.link("notes", ".env.prod");
    project.link("out", "..");
    project.link("vendored", "node_modules/a");
    project.fifo("pipe");
    let expected = [
        ".aws skipped secret",
        ".env.prod skipped secret",
        ".git skipped ignored",
        ".gitignore injected",
        "Cargo.lock skipped ignored",
        "TLS.KEY skipped secret",
        "a.log skipped ignored",
        "bin skipped binary",
        "broken skipped not-regular",
        "docs/.vitepress/cache skipped ignored",
        "node_modules skipped ignored",
        "out skipped outside-root",
        "pipe skipped not-regular",
        "node_modules/a skipped ignored",
    ];
    assert_eq!(project.audit("@**", &[]).rows(), expected);
    assert_eq!(project.run("@**", &["--no-ignore"]).files(), [".gitignore", "Cargo.lock", "a.log"]);
}

#[test]
#[cfg(unix)]
fn naming_passes_the_filters() {
    let project = Project::of(&[
        ".env",
        "a.log",
        "gen/a.rs",
        "gen/b.log",
        "dist/a.js",
        ".git/config",
        ".ssh/sub/a",
    ]);
    project.write(".gitignore", "*.log\n/gen/\n");
    project.link("notes", ".env");
    project.link("settings", ".git/config");
    let run = project.audit("@notes @settings @.env @a.log @gen/* @dist/* @.git/* @.ssh/sub/", &[]);
    let expected = [
        "notes refused secret",
        "settings refused secret",
        ".env injected",
        "a.log injected",
        "gen/a.rs injected",
        "gen/b.log skipped ignored",
        "dist/a.js injected",
        ".git/* refused ignored",
        ".ssh/sub/ refused secret",
    ];
    assert_eq!(run.rows(), expected);
    assert_eq!(run.warnings(), [".env secret"]);
}

#[test]
fn all_of_gits_rule_files_count() {
    let mut project = Project::of(&[
        "sub/a.top",
        "sub/a.info",
        "sub/a.global",
        "sub/keep.top",
        "sub/nested/a.top",
        "sub/nested/.git/HEAD",
    ]);
    project.write(".gitignore", "*.top\n.gitignore");
    project.write("sub/.gitignore", "!keep.top");
    project.write(".git/info/exclude", "*.info");
    project.write("../home/.config/git/ignore", "*.global");
    project.write("../.gitignore", "*");
    project.cd("sub");
    assert_eq!(project.run("@.", &[MARKERS]).files(), ["keep.top", "nested/a.top"]);
}

#[test]
fn a_linked_work_tree_uses_the_main_repositorys_excludes() {
    let project = Project::with(&[
        (".git", "gitdir: ../main/.git/worktrees/w\n"),
        ("../main/.git/worktrees/w/commondir", "../..\n"),
        ("../main/.git/info/exclude", "*.tmp"),
        ("a.tmp", "x"),
        ("b", "x"),
    ]);
    assert_eq!(project.run("@*", &[]).files(), ["b"]);
}

#[test]
#[cfg(unix)]
fn a_link_stands_for_its_target_and_cycles_end() {
    let project = Project::of(&["b/f", "c", "z/f"]);
    project.link("a", "z");
    project.link("b/loop", "..");
    assert_eq!(project.run("@.", &[MARKERS]).files(), ["z/f", "b/f", "c"]);
    assert_eq!(project.run("@b/**", &[]).files(), ["b/f"]);
    assert_eq!(project.run("@a/*", &[]).files(), ["z/f"]);
}

#[test]
fn a_sweep_that_finds_nothing_says_so() {
    let project = Project::of(&["node_modules/a.js"]);
    std::fs::create_dir(project.root.join("empty")).unwrap();
    let rows = ["**.js refused no-match", "node_modules skipped ignored", "empty refused no-match"];
    assert_eq!(project.audit("@**.js @empty", &["--dirs=contents"]).rows(), rows);
}

#[test]
#[cfg(unix)]
fn what_cannot_be_read_is_reported() {
    let project = Project::of(&["locked/a", "locked.txt", "ok"]);
    project.forbid("locked");
    project.forbid("locked.txt");
    let rows = |prompt| project.run_unprivileged(prompt, &["--ledger=json"]).rows();
    assert_eq!(
        rows("@**"),
        ["locked refused unreadable", "locked.txt refused unreadable", "ok injected"]
    );
    assert_eq!(
        rows("@locked/ @locked/a"),
        ["locked/ refused unreadable", "locked/a refused unreadable"]
    );
    assert_eq!(project.shell("chmod 755 locked").code, 0);
}

#[test]
#[cfg(unix)]
fn a_link_that_only_seems_to_match_is_reported() {
    let project = Project::of(&["README.md", "docs/a.md"]);
    project.link("docs/README.md", "../README.md");
    let rows = ["docs/README.md skipped linked", "docs/a.md injected"];
    assert_eq!(project.audit("@docs/*.md", &["--strict"]).rows(), rows);
}
