//! References that are almost right.

use crate::project::*;

#[test]
fn lenient_spellings_go_in_with_a_warning() {
    let project = Project::of(&[
        "re\u{301}sume\u{301}",
        "Shot at 1.02\u{202F}PM.txt",
        "src/new.rs",
        "说明.md",
    ]);
    for (prompt, label, read_as) in [
        ("@\"Shot at 1.02 PM.txt\"", "Shot at 1.02 PM.txt", "Shot at 1.02\u{202F}PM.txt"),
        #[cfg(unix)]
        (r"@src\new.rs.", r"src\new.rs", "src/new.rs"),
        (r"@src\*.rs", r"src\*.rs", "src/*.rs"),
        ("看 @说明.md有没有问题", "说明.md有没有问题", "说明.md"),
        #[cfg(target_os = "linux")]
        ("@r\u{e9}sum\u{e9}", "r\u{e9}sum\u{e9}", "re\u{301}sume\u{301}"),
    ] {
        let run = project.run(prompt, &["--strict"]);
        assert_eq!(
            (run.files().len(), run.entries()[1]),
            (1, format!("! {label}  was read as {read_as}").as_str())
        );
    }
    assert!(project.run("@src/new.rs有问题", &[MARKERS]).out.ends_with("-----\n有问题"));
}

#[test]
#[cfg(unix)]
fn a_lenient_spelling_is_never_a_way_out_or_a_rejection() {
    let project = Project::of(&["../secret"]);
    let run = project.run(r"@\w+ @..\secret", &[]);
    assert_eq!((run.code, run.files()), (0, vec![]));
}

#[test]
fn did_you_mean() {
    let project = Project::of(&[
        "docs/guide.md",
        "docs/my notes.md",
        "src/lib/a.rs",
        "private/plan.md",
        ".env",
    ]);
    let suggestion = |target: &str| {
        let run = project.run(format!("@{target}"), &["--exclude=private"]);
        assert_eq!(run.files(), NONE);
        run.err.split_once("Did you mean ").map(|(_, rest)| rest.trim_end().to_owned())
    };
    for target in ["docs/gide.md", "guide.md", "doc/guide.md", "src/guide.md"] {
        assert_eq!(suggestion(target).unwrap(), "@docs/guide.md?");
    }
    assert_eq!(suggestion("'my notes.md'").unwrap(), "@\"docs/my notes.md\"?");
    assert_eq!(suggestion("src/:10").unwrap(), "@src/?");
    assert_eq!(suggestion("src/libs/").unwrap(), "@src/lib/?");
    for target in ["plan.md", "private/plam.md", ".emv", "other.rs"] {
        assert_eq!(suggestion(target), None, "{target}");
    }
}

#[test]
fn near_misses_earn_a_warning_and_inject_nothing() {
    let project = Project::of(&["a.md", "b.md", "../c.md"]);
    let prompt = "(@a.md) 看看@b.md吧 [@alice] (@../c.md) @\"a.md and @“a b” more";
    let run = project.audit(prompt, &["--strict"]);
    assert_eq!(run.out, prompt);
    assert_eq!(
        run.warnings(),
        ["a.md missing-space", "b.md missing-space", "\"a.md unclosed-quote", "“a unclosed-quote"]
    );
}
