//! Credentials that are known by a file's name, or by their place in it.

use crate::project::*;

fn password() -> String {
    ["Tr0ub4dor", "q7Zx2Lm9"].concat()
}

#[test]
fn kin_of_the_secret_names_are_not_swept() {
    let secrets = [".docker/config.json", ".envrc", ".kube/config", "a.tfstate.backup", "prod.env"];
    let code = [".docker/Dockerfile", "credentials/a.go", "env.ts", "secrets.rs"];
    let project = Project::of(&[&secrets[..], &code].concat());
    assert_eq!(project.run("@** @.kube/*", &[]).files(), code);
    for name in secrets {
        assert_eq!(project.audit(format!("@{name}"), &[]).warnings(), [format!("{name} secret")]);
        assert_eq!(project.run(format!("@{name}"), &["--untrusted"]).files(), NONE);
    }
}

#[test]
#[cfg(unix)]
fn a_setting_is_redacted_on_every_route_to_a_configuration_file() {
    let text = format!("- name: DB_PASSWORD\n  value: {}\n", password());
    let project = Project::with(&[("app.yml", &text)]);
    project.link("notes", "app.yml");
    let diff =
        format!("--- a/app.yml\n+++ b/app.yml\n@@ -1,2 +1,2 @@\n {}", text.replace('\n', "\n "));
    for (stdin, args) in [
        ("@*.yml", &[][..]),
        ("@.", &[MARKERS]),
        ("@app.yml:2", &["--untrusted"]),
        ("@notes", &["--untrusted"]),
        (&diff, &["review"]),
    ] {
        let run = project.run(stdin, args);
        assert!(run.out.contains("  value: [REDACTED:password]\n"), "{stdin}: {}", run.out);
    }
    let named = project.audit("@app.yml", &[]);
    assert!(named.out.contains(&password()));
    assert_eq!(named.warnings(), ["app.yml secret"]);
}

#[test]
fn source_code_loses_only_the_password_in_a_url() {
    let code = |password: &str| format!("password = derive2Key\nurl = 'mysql://a:{password}@db'\n");
    let run = Project::with(&[("a.py", &code(&password()))]).run("@*", &["--no-line-numbers"]);
    assert!(run.out.contains(&code("[REDACTED:password]")), "{}", run.out);
}

#[test]
fn a_long_token_that_the_file_cap_splits_is_redacted() {
    let token = ["ghs", "_1_eyJhbGciOiJub25l.", &"a1B2".repeat(700), ".a1B2c3D4"].concat();
    let run = Project::with(&[("a", &token)]).run("@*", &[MARKERS, "--max-file-size=100"]);
    assert!(run.out.contains("\n[REDACTED:github]\n----- TRUNCATED"), "{}", run.out);
}

#[test]
fn a_piped_diff_loses_the_hunks_of_secret_and_excluded_files() {
    let section = |name| {
        format!(
            "diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -0,0 +1 @@\n+IN {name}\n"
        )
    };
    let diff = ["prod.env", "a.py", "private/plan.md"].map(section).concat();
    let mut project =
        Project::with(&[(".git/HEAD", ""), (".refinjectignore", "/private/"), ("sub/x", "")]);
    project.cd("sub");
    let run = project.audit(&diff, &["review"]);
    assert_eq!(run.warnings(), ["prod.env withheld", "private/plan.md withheld"]);
    assert!(
        run.out.matches("+IN").count() == 1 && run.out.contains("+++ b/prod.env\n[... the changes")
    );
    assert_eq!(
        project.audit(&diff, &["review", "--no-redact"]).warnings(),
        ["private/plan.md withheld"]
    );
}
