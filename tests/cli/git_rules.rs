//! What git's configuration and rule files keep out of a sweep, and what else is no part of a
//! project.

use crate::project::*;

const GIT: &str = "git -c user.name=t -c user.email=t@example.com";

fn repository(names: &[&str]) -> Project {
    let project = Project::of(names);
    assert_eq!(project.shell("git init -q -b main").code, 0);
    project
}

/// The files that a sweep takes, which must be those that git does not ignore.
fn swept(project: &Project) -> Vec<String> {
    let git = project.shell("git ls-files -z --others --exclude-standard");
    let files = Vec::from_iter(project.run("@**", &[]).files().into_iter().map(String::from));
    assert_eq!(files, Vec::from_iter(git.out.split_terminator('\0')));
    files
}

#[test]
fn the_excludes_file_is_the_one_that_git_would_read() {
    let setting = "[core]\n\texcludesFile = \"~/my rules\"\n";
    let include = |condition: &str| format!("[includeIf \"{condition}\"]\n\tpath = more\n");
    for (own, users, is_ignored) in [
        (setting, String::new(), true),
        ("[CORE]\nexcludesfile = ../home/my rules", String::new(), true),
        ("[core]\nexcludesFile =", setting.into(), false),
        ("", "[include]\n\tpath = more\n".into(), true),
        ("", "[core]\nexcludesFile = ~/none\nexcludesFile = ~/my rules # mine\n".into(), true),
        ("", format!("{setting}[other]\nexcludesFile = ~/none\n"), true),
        ("", "[Include]\npath = other\npath = more\n".into(), true),
        ("", "[include]\npath = more\npath = other\n".into(), false),
        ("", include("gitdir:repo/"), true),
        ("", include("gitdir:elsewhere/"), false),
        ("", include("onbranch:main"), true),
        ("[remote \"o\"]\nurl = a/b", include("hasconfig:remote.*.url:a/*"), true),
    ] {
        let project = repository(&["a", "creds"]);
        let base = std::fs::read_to_string(project.root.join(".git/config")).unwrap();
        project.write(".git/config", base + own);
        project.write("../home/.gitconfig", &users);
        project.write("../home/more", setting);
        project.write("../home/other", "[core]\nexcludesFile = ~/none");
        project.write("../home/my rules", "creds\n");
        assert_eq!(swept(&project) == ["a"], is_ignored, "{own} {users}");
    }
}

#[test]
fn settings_on_gits_command_line_reach_a_hook_or_an_alias() {
    let project = repository(&["a", "creds"]);
    project.write("../home/it's mine", "CREDS\n");
    let alias = "-c 'alias.ask=!refinject --ledger=json @\\*' ask";
    let setting = "-c \"core.excludesFile=~/it's mine\" -c core.ignoreCase";
    let files =
        |more: &str| project.shell(&format!("git {setting} {more} {alias}")).files().join(" ");
    assert_eq!(files(""), "a");
    assert_eq!(files("-c core.ignoreCase="), "a creds");
}

#[test]
fn a_nested_repository_has_its_own_configuration() {
    let project = repository(&["a.LOG", "inner/a.LOG", "inner/b"]);
    project.write(".git/info/exclude", "*.log");
    project.write("inner/.git/info/exclude", "*.log");
    project.write("inner/.git/config", "[core]\nignoreCase");
    assert_eq!(project.run("@**", &[]).files(), ["a.LOG", "inner/b"]);
}

#[test]
#[cfg(target_os = "linux")]
fn letter_case_and_carriage_returns_as_git_has_them() {
    let project = repository(&["Icon\r", "d/Icon/a", "d/creds.yml"]);
    project.write(".gitignore", ".gitignore\nD/CREDS.yml\nIcon\r\r\n");
    assert_eq!(swept(&project), ["d/Icon/a", "d/creds.yml"]);
    assert_eq!(project.shell("git config core.ignoreCase true").code, 0);
    assert_eq!(swept(&project), ["d/Icon/a"]);
}

#[test]
fn info_exclude_may_be_a_link() {
    let project = Project::with(&[("a", "x"), ("creds", "x"), ("../home/rules", "creds")]);
    project.link(".git/info/exclude", "../../../home/rules");
    assert_eq!(project.shell("git init -q").code, 0);
    assert_eq!(swept(&project), ["a"]);
}

#[test]
fn nothing_under_unreadable_rules_is_swept() {
    let project = Project::of(&["a", "d/.gitignore", "d/b", "d/e/c"]);
    project.link("link", "d/b");
    project.forbid("d/.gitignore");
    let rows = |prompt, flag| project.run_unprivileged(prompt, &["--ledger=json", flag]).rows();
    let named = "d/.gitignore refused unreadable";
    assert_eq!(rows("@**", "-v"), ["a injected", named, "d/b refused unreadable"]);
    assert_eq!(rows("@d/e/*", "-v"), [named]);
    assert_eq!(rows("@d/b", "-v"), ["d/b injected"]);
    assert_eq!(rows("@d/b", "--untrusted"), ["d/b refused unreadable"]);
    assert_eq!(rows("@d/e/*", "--no-ignore"), ["d/e/c injected"]);
}

#[test]
fn unreadable_rules_outside_the_project_are_named_too() {
    let project = Project::of(&["a", "../home/.config/git/ignore"]);
    project.forbid("../home/.config/git/ignore");
    let run = project.run_unprivileged("@*", &["--ledger=json"]);
    assert_eq!(run.rows(), ["* refused unreadable"]);
    assert!(run.err.contains("home/.config/git/ignore could not be read"), "{}", run.err);
}

#[test]
fn rules_of_another_kind_count_as_absent() {
    let project = Project::of(&["a", "d/.gitignore/b"]);
    for name in [".gitignore", ".git/config", ".git/info/exclude", "../home/.gitconfig"] {
        project.fifo(name);
    }
    assert_eq!(project.run("@**", &[]).files(), ["a", "d/.gitignore/b"]);
}

#[test]
fn a_want_of_descriptors_lets_nothing_ignored_in() {
    let project = Project::with(&[("../home/.gitconfig", "[include]\npath = more")]);
    project.write("../home/more", "[core]\nexcludesFile = ~/rules");
    project.write("../home/rules", "mine");
    for n in 0..60 {
        project.write(format!("d{n}/.gitignore"), "creds");
        project.write(format!("d{n}/creds"), "HIDDEN");
        project.write(format!("d{n}/mine"), "HIDDEN");
    }
    for limit in 4..10 {
        let run = project.shell(&format!("ulimit -n {limit}; refinject @. --dirs=contents"));
        assert!(!run.out.contains("HIDDEN"), "{limit}: {}", run.err);
        assert!(limit < 9 || run.out.contains("creds"), "{}", run.err);
    }
}

#[test]
fn there_is_no_limit_on_the_number_of_patterns() {
    let project = Project::of(&["a", "gen19999/x/b.tmp", "private19999.csv"]);
    let rules =
        |form: &str| String::from_iter((0..20_000).map(|n| form.replace('N', &n.to_string())));
    project.write(".gitignore", rules("**/genN/**/*.t?p\n") + ".*");
    project.write(".refinjectignore", rules("privateN*.{csv,tsv}\n"));
    assert_eq!(project.run("@**", &[]).files(), ["a"]);
}

#[test]
fn a_linked_worktree_is_swept_only_when_asked_for() {
    let mut project = repository(&["a.rs", "module/b.rs"]);
    let script = format!("git add a.rs && {GIT} commit -qm a && git worktree add -q trees/try");
    assert_eq!(project.shell(&script).code, 0);
    assert_eq!(project.shell("git init -q --separate-git-dir=../module.git module").code, 0);
    project.link("link.rs", "trees/try/a.rs");
    let run = project.audit("@**/*.rs", &[]);
    assert_eq!(run.files(), ["a.rs", "module/b.rs"]);
    assert!(run.rows().contains(&"trees/try skipped ignored".into()));
    assert_eq!(project.run("@trees/**/*.rs", &["--no-ignore"]).files(), ["trees/try/a.rs"]);
    assert_eq!(project.run("@trees/try/*", &[]).files(), ["trees/try/a.rs"]);
    project.cd("trees/try");
    assert_eq!(project.run("@**", &[]).files(), ["a.rs"]);
}

#[test]
fn the_runs_own_output_is_not_swept() {
    let project = Project::of(&["a.txt"]);
    project.link("link.txt", "ask.txt");
    let run = project.shell("refinject --ledger=json --no-ignore '@*.txt' >ask.txt");
    assert_eq!(run.rows(), ["a.txt injected", "ask.txt skipped ignored"]);
}

#[test]
fn a_link_that_a_glob_leaves_out_is_reported() {
    let project = Project::of(&["app/a.md", "shared/b.md"]);
    project.link("app/docs", "../shared");
    let rows = |prompt| project.audit(prompt, &["--strict"]).rows();
    assert_eq!(rows("@app/**"), ["app/a.md injected", "app/docs skipped linked"]);
    assert_eq!(project.audit("@**/docs/*", &[]).rows()[1..], ["app/docs skipped linked"]);
    assert_eq!(rows("@**/*.md"), ["app/a.md injected", "shared/b.md injected"]);
    assert_eq!(rows("@app/*"), ["app/a.md injected"]);
}

#[test]
fn what_is_excluded_is_not_named_to_the_model_though_it_cannot_be_opened() {
    let project = Project::of(&["a", "locked/plan"]);
    project.link("plan", "nowhere");
    project.link("private/gone", "../nowhere");
    project.link("door", "private");
    project.forbid("locked");
    let flags = ["--ledger=json", "--no-prompt", "--exclude=plan", "--exclude=private/"];
    let run = project.run_unprivileged("@plan @plan:2 @door/gone @locked/plan @a", &flags);
    assert_eq!(run.out, "<file path=\"a\">\n1\tx\n</file>\n\n");
    assert_eq!(run.table("sources", &["reason"])[..4], ["excluded"; 4]);
    assert_eq!(project.shell("chmod 755 locked").code, 0);
}

#[test]
fn a_list_of_exclusions_earns_a_warning() {
    let run = Project::new().audit("hello", &["--exclude=*.md,*.txt", "--exclude=*.{md,txt}"]);
    assert_eq!(run.warnings(), ["*.md,*.txt pattern"]);
}
