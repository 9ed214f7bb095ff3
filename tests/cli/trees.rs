//! Properties on generated trees, with links, cycles, rule files and odd names.

use std::collections::BTreeSet;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::project::*;

const DIRECTORIES: [&str; 8] =
    ["", "a/", "a/b/", "a b/", "private/", "a/.aws/", "é\n/", "a/private/x/"];
const NAMES: [&str; 7] = ["f", "g.txt", ".env", "K.pem", "x.secret", "flagged", "<\x1b>"];

fn path() -> impl Strategy<Value = String> {
    (select(&DIRECTORIES[..]), select(&NAMES[..]))
        .prop_map(|(directory, name)| format!("{directory}{name}"))
}

fn link() -> impl Strategy<Value = (String, String)> {
    let name = (select(&DIRECTORIES[..]), "l[12]")
        .prop_map(|(directory, name)| format!("{directory}{name}"));
    let elsewhere = select(
        &["../outside", "../outside/f", "..", ".", "a", "private", "a/.aws", "l1", "a/l2"][..],
    );
    (name, prop_oneof![path(), elsewhere.prop_map(String::from)])
}

fn target() -> impl Strategy<Value = String> {
    let is_plain = |path: &String| !is_secret(path) && !path.contains('\n');
    prop_oneof![
        path().prop_filter("a named secret goes in", is_plain),
        "(a/|a/b/)?l[12](/f|/g.txt|/\\*|/\\*\\*|/x.secret|/l1)?",
        "\\.|\\*\\*|a|a/\\*\\*|\\*/\\*|private/\\*\\*|a/.aws/\\*",
    ]
}

fn is_secret(path: &str) -> bool {
    [".env", ".pem", ".aws"].iter().any(|sign| path.contains(sign))
}

fn is_excluded(path: &str) -> bool {
    ["private/", ".secret", "flagged"].iter().any(|sign| path.contains(sign))
}

fn rule() -> impl Strategy<Value = String> {
    "!?(/|\\*\\*/)?(a|b|\\*|\\*\\.o|[ab]\\*|\\?|\\[ab\\]|\\{a,b\\}|c d)(/(a|b|\\*|\\*\\*|\\*\\*/b|\\*\\.o))?/? ?"
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn nothing_forbidden_reaches_stdout_or_stderr(
        files in vec(path(), 4..16),
        links in vec(link(), 1..8),
        targets in vec(target(), 1..4),
        format in select(&["-ftext", "-fjson", "-fmarkers"][..]),
        flag in select(&["-v", "--no-ignore", "--dirs=contents", "--ledger=json", "--untrusted"][..]),
    ) {
        let project = Project::with(&[
            ("../outside/f", "FORBIDDEN"),
            ("../outside/FORBIDDEN", ""),
            (".refinjectignore", "private/\n*.secret"),
            ("a/.gitignore", "!*.secret\n!flagged\n!.env\ng.txt"),
            ("f", "allowed"),
        ]);
        for file in &files {
            project.write(file, if is_secret(file) || is_excluded(file) { "FORBIDDEN" } else { "allowed" });
        }
        let mut made = BTreeSet::new();
        for (name, target) in links.iter().filter(|(name, _)| made.insert(name)) {
            project.link(name, Path::new(&"../".repeat(name.matches('/').count())).join(target));
        }
        let prompt: String = targets.iter().map(|target| format!("@'{target}' ")).collect();
        let run = project.run(prompt + "@f", &[format, flag, "--exclude=flagged"]);
        prop_assert!(run.code == 3 || run.out.contains("allowed"), "{run:?}");
        prop_assert!(!run.out.contains("FORBIDDEN") && !run.err.contains("FORBIDDEN"), "{run:?}");
        prop_assert!(!run.err.contains('\x1b'));
    }

    #[test]
    fn a_sweep_takes_the_files_that_git_would(
        files in vec("([ab]/){0,3}(ab|x\\.o|c|c d|\\{a,b\\})", 5..25),
        rules in vec(("([ab]/){0,2}\\.gitignore|\\.git/info/exclude|\\.\\./home/\\.config/git/ignore", vec(rule(), 1..5)), 1..5),
    ) {
        let project = Project::new();
        prop_assert_eq!(project.shell("git init -q").code, 0);
        files.iter().for_each(|file| project.write(file, "x"));
        rules.iter().for_each(|(file, lines)| project.write(file, lines.join("\n")));
        let (git, sweep) = (project.shell("git ls-files --others --exclude-standard"), project.run("@**", &[]));
        prop_assert_eq!(BTreeSet::from_iter(sweep.files()), git.out.lines().collect());
    }
}
