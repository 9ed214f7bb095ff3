//! Exclusions and redaction.

use crate::project::*;

/// Built from pieces, so that no credential stands in the repository.
pub fn token() -> String {
    ["gh", "p_", &"a1B2c3D4e5F6".repeat(3)].concat()
}

#[test]
#[cfg(unix)]
fn exclusions_bind_every_route() {
    let project = Project::of(&["prod.tfvars", "private/a.md", "docs/a.md", "public/b.md"]);
    project.write(".refinjectignore", "*.tfvars\r\nprivate/\r\n!docs\r\n/hidden\r\n");
    project.link("alias", "prod.tfvars");
    project.link("door", "private");
    project.link("hidden", "public");
    let flags = ["--no-ignore", "--exclude=./docs", "--exclude=!prod.tfvars"];
    for target in [
        "prod.tfvars",
        "alias",
        "private/a.md",
        "door/a.md",
        "private/",
        "private/*",
        "docs/a.md",
        "hidden/b.md",
    ] {
        assert_eq!(
            project.audit(format!("@{target}"), &flags).rows(),
            [format!("{target} refused excluded")]
        );
    }
    assert_eq!(project.run("@**", &flags).files(), [".refinjectignore", "public/b.md"]);
    assert_eq!(project.run("@.", &[&flags[..], &["--no-prompt"]].concat()).out.lines().count(), 6);
}

#[test]
fn exclusion_files_count_at_every_level() {
    let project =
        Project::of(&["a.above", "sub/a.below", "a.below", "../lib/a.above", "../lib/a.flagged"]);
    project.write("../.refinjectignore", "*.above");
    project.write("sub/.refinjectignore", "*.below");
    let run =
        project.run("@**/a.* @sub/a.below @../lib/*", &["--add-dir=../lib", "--exclude=*.flagged"]);
    assert_eq!(run.files(), ["a.below"]);
}

#[test]
#[cfg(unix)]
fn exclusions_that_cannot_be_read_fail_the_run() {
    type Setup = fn(&Project);
    let cases: [(Setup, &str); 4] = [
        (|p| p.fifo("d/.refinjectignore"), "it is not a regular file"),
        (|p| p.link("d/.refinjectignore", "nowhere"), "it is not a regular file"),
        (
            |p| p.link("d/.refinjectignore", "../../rules"),
            "it is a symlink that leaves the project",
        ),
        (|p| p.write("d/.refinjectignore", "a\0b\0"), "line 1 is no pattern (it is not UTF-8)"),
    ];
    for (setup, cause) in cases {
        let project = Project::of(&["d/a", "../rules"]);
        setup(&project);
        let err = format!(
            "refinject: cannot apply the rules in {}/d/.refinjectignore: {cause}. Nothing is injected without them, so repair or remove the file.\n",
            project.root.display()
        );
        for prompt in ["@d/a", "@."] {
            assert_eq!(
                project.run(prompt, &[]),
                Run { code: 2, out: String::new(), err: err.clone() }
            );
        }
    }
}

#[test]
fn swept_and_piped_credentials_are_redacted_and_named_ones_warned_about() {
    let line = format!("key = '{}'", token());
    let project = Project::with(&[("conf.py", &line)]);
    let gone = "key = '[REDACTED:github]'";
    for (stdin, args, expected, warnings) in [
        ("@*.py", &[][..], gone, &["conf.py redacted"][..]),
        ("@.", &[MARKERS], gone, &["conf.py redacted"]),
        (&line, &["review"], gone, &["stdin redacted"]),
        ("@conf.py", &["--untrusted"], gone, &["conf.py redacted"]),
        ("@conf.py", &[], &line, &["conf.py secret"]),
        ("@*.py", &["--no-redact"], &line, &[]),
    ] {
        let run = project.audit(stdin, &[args, &["--strict"]].concat());
        assert!(run.out.contains(expected) && !run.err.contains(&token()), "{args:?}: {}", run.out);
        assert_eq!(run.warnings(), warnings);
    }
}

#[test]
fn exclusions_as_a_shell_user_writes_them() {
    let mut project = Project::of(&[".git/HEAD", "[id]/a.rs", "[id]/b.js", "sub/c"]);
    project.cd("sub");
    let absolute = format!("{}/[id]", project.root.display());
    for pattern in [&absolute, "../[id]/", "../[id]/*.?s", "*.{rs,js}"] {
        assert_eq!(project.run("@../**", &["--exclude", pattern]).files(), ["c"], "{pattern}");
    }
    // As a gitignore pattern, this is a directory of the project, not the one that holds it.
    assert_eq!(project.run("@c", &["--exclude", project.top.to_str().unwrap()]).files(), ["c"]);
}

#[test]
fn leaving_the_project_is_reported_before_a_bad_rule() {
    let project = Project::of(&["pkg/a.py"]);
    assert_eq!(project.run("@../a.py", &["--exclude=[z-a]"]).code, 3);
    assert_eq!(project.run("@pkg/a.py", &["--exclude=[z-a]"]).code, 2);
    project.write(".refinjectignore", "a\0");
    assert_eq!(project.run("@../a.py and pkg/a.py", &[]).code, 3);
}

#[test]
fn an_exclusion_that_cannot_mean_what_it_seems_to_says_so() {
    let project = Project::of(&["pkg/a.py"]);
    for (rule, count) in [("a/  # b", 1), ("'a/'", 1), ("a,b", 1), ("# a, b # c\na\\ \\#b", 0)] {
        project.write(".refinjectignore", rule);
        assert_eq!(project.audit("@pkg/a.py", &[]).warnings().len(), count, "{rule}");
    }
}

#[test]
fn a_checkout_can_lift_its_own_exclusions_but_not_the_users() {
    let project = Project::with(&[
        ("../.refinjectignore", "*.csv"),
        (".refinjectignore", "*.log"),
        ("d/.refinjectignore", "!*"),
        ("d/a.csv", "x"),
        ("d/a.log", "x"),
    ]);
    assert_eq!(project.run("@d/a.csv @d/a.*", &[]).files(), ["d/a.log"]);
}

#[test]
#[cfg(unix)]
fn a_link_into_a_directory_with_a_secrets_name_is_refused() {
    let project = Project::of(&[".env.d/prod"]);
    project.link("notes", ".env.d/prod");
    let run = project.audit("@notes @.env.d/prod", &[]);
    assert_eq!(run.rows(), ["notes refused secret", ".env.d/prod injected"]);
    assert_eq!(run.warnings(), [".env.d/prod secret"]);
}

#[test]
fn a_token_that_the_file_cap_splits_is_redacted() {
    let run = Project::with(&[("a", &format!("k={}", token()))])
        .run("@*", &[MARKERS, "--max-file-size=41"]);
    assert!(run.out.contains("\nk=[REDACTED:github]\n----- TRUNCATED"), "{}", run.out);
}
