//! Exclusions and redaction.

use crate::project::*;

/// Built from pieces, so that no credential stands in the repository.
pub fn token() -> String {
    ["gh", "p_", &"a1B2c3D4e5F6".repeat(3)].concat()
}

#[test]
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
