//! The roots, and what may not leave them.

use crate::project::*;

#[test]
fn targets_are_tried_from_here_then_the_root_then_added_directories() {
    let mut project =
        Project::of(&[".git/HEAD", "README.md", "STYLE.md", "sub/README.md", "../lib/extra.md"]);
    project.cd("sub");
    let run = project.run(
        "@README.md @STYLE.md @../README.md @extra.md",
        &["--add-dir=../../lib", "--tokens=simple"],
    );
    let expected = [
        "v README.md  37 chars - about 9 tokens".to_owned(),
        "v STYLE.md  36 chars - about 9 tokens (from the project root)".to_owned(),
        "v ../README.md  40 chars - about 10 tokens".to_owned(),
        format!("v extra.md  36 chars - about 9 tokens (from {}/lib)", project.top.display()),
    ];
    assert_eq!(run.entries(), expected);
    assert_eq!(project.run("@*.md @S*", &[]).files(), ["README.md", "STYLE.md"]);
    assert_eq!(project.run("@../*.md", &[]).files(), ["../README.md", "../STYLE.md"]);
    let missing = format!(
        "x zzz.c  not found (no such path under the current directory or {})",
        project.root.display()
    );
    assert_eq!(project.run("@zzz.c", &[]).entries(), [missing]);
}

#[test]
fn markers_has_a_single_root() {
    let mut project = Project::of(&[".git/HEAD", "a.md", "sub/b.md"]);
    project.cd("sub");
    assert_eq!(project.run("@../a.md", &[MARKERS]).code, 3);
    assert_eq!(project.run("@a.md @b.md", &[MARKERS, "--root=.."]).files(), ["a.md"]);
}

#[test]
fn the_home_directory_is_never_found_as_the_root() {
    let mut project = Project::of(&["../home/.git/HEAD", "../home/private", "../home/work/a"]);
    project.write("../home/.gitignore", "*");
    project.cd("../home/work");
    assert_eq!(project.run("@../private", &[]).code, 3);
    assert_eq!(project.run("@*", &[]).files(), ["a"]);
}

#[test]
#[cfg(unix)]
fn every_way_out_is_rejected_whether_or_not_it_exists() {
    let project = Project::of(&["ok", "../secret", "../repo-2/a"]);
    project.link("out", "../secret");
    project.link("gone", "../missing");
    project.link("up", &project.top);
    let absolute = project.top.join("secret");
    for target in [
        "../secret",
        "../missing",
        "~/.ssh/id",
        "~x",
        absolute.to_str().unwrap(),
        "../repo-2/a",
        "out",
        "gone",
        "up/secret",
        "up/missing",
        "up/repo/ok",
        "..",
        "/",
        "../*",
        "*/../../secret",
        "**/../secret",
        "up/*",
        "nowhere/../../secret",
    ] {
        for args in [&["-q"][..], &[MARKERS]] {
            let run = project.run(format!("@ok and @{target}"), args);
            let refusal = format!(
                "refinject: Refusing @file reference outside the project directory: \"@{target}\""
            );
            assert_eq!(
                (run.code, run.out.as_str(), run.err.lines().next()),
                (3, "", Some(refusal.as_str()))
            );
        }
    }
}

#[test]
fn a_rejection_gives_the_next_step() {
    let expected = "refinject: Refusing @file reference outside the project directory: \"@../a b\"\n\
                    To allow its directory, pass --add-dir DIR. If it is prose, write \\@ for @, or pass --outside=skip.\n";
    assert_eq!(Project::new().run("see @'../a b'.", &[]).err, expected);
}

#[test]
#[cfg(unix)]
fn ways_that_stay_inside_are_fine() {
    let project = Project::of(&["ok"]);
    project.link("back", project.root.join("ok"));
    project.link("../door", "repo");
    project.link("loop", "loop");
    for target in [
        "back",
        "../repo/ok",
        "../missing/../repo/ok",
        &format!("{}/door/ok", project.top.display()),
    ] {
        assert_eq!(project.run(format!("@{target}"), &[]).files(), [target]);
    }
    assert_eq!(project.audit("@loop", &[]).rows(), ["loop refused not-regular"]);
}

#[test]
fn markers_checks_every_at_sign() {
    let project = Project::new();
    for prompt in
        ["import x from '@/lib/x'", "a@../b", "a@b@../c", "\\@~/x", "```\n@../x\n```", "x@**/../y"]
    {
        assert_eq!(
            (project.run(prompt, &[]).code, project.run(prompt, &[MARKERS]).code),
            (0, 3),
            "{prompt}"
        );
    }
}

#[test]
#[cfg(unix)]
fn swapping_in_a_symlink_leaks_nothing() {
    let project = Project::with(&[("real/a.txt", "fine"), ("../outside/a.txt", "HIDDEN")]);
    project.link("link", project.top.join("outside"));
    let runs: Vec<Run> = std::thread::scope(|scope| {
        let prompts = ["@d/a.txt", "@**/*.txt"].repeat(100);
        let runner =
            scope.spawn(|| prompts.into_iter().map(|prompt| project.run(prompt, &[])).collect());
        for name in ["real", "link"].iter().cycle().take_while(|_| !runner.is_finished()) {
            std::fs::rename(project.root.join(name), project.root.join("d")).unwrap();
            std::thread::yield_now();
            std::fs::rename(project.root.join("d"), project.root.join(name)).unwrap();
        }
        runner.join().unwrap()
    });
    assert!(runs.iter().all(|run| [0, 3].contains(&run.code) && !run.out.contains("HIDDEN")));
}

#[test]
#[cfg(unix)]
fn markers_finds_a_way_out_behind_many_addresses() {
    let project = Project::of(&["sub/a", "../secret"]);
    project.link("out", "../secret");
    project.link("sub/out", "../../secret");
    let addresses: String = (0..1000).map(|n| format!("ann@host{n}.example.com/a\n")).collect();
    assert_eq!(project.run(&addresses, &[MARKERS]).code, 0);
    for target in ["out", "out:1", "out#a", "out/*", "./out", "sub/out", "x/../../a", "/a", "~"] {
        assert_eq!(project.run(format!("{addresses}x@{target}"), &[MARKERS]).code, 3, "{target}");
    }
}
