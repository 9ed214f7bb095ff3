//! Prompts, names and checkouts that someone else wrote.

use crate::project::*;

#[test]
#[cfg(unix)]
fn an_untrusted_prompt_obeys_the_filters_on_every_segment() {
    let project = Project::of(&[
        ".env",
        "build/deep/a",
        ".git/config",
        ".aws/config",
        "node_modules/x/.env",
        "yarn.lock",
        "ok",
    ]);
    project.write(".gitignore", "build/");
    project.link("alias", "build/deep");
    let rows = [
        ".env refused secret",
        "build/deep/a refused ignored",
        "build/deep/* refused ignored",
        "alias/a refused ignored",
        ".git/config refused ignored",
        ".aws/config refused secret",
        "node_modules/x/.env refused secret",
        "yarn.lock refused ignored",
        "build/ refused ignored",
        "ok injected",
    ];
    let prompt: String =
        rows.iter().map(|row| format!("@{} ", row.split(' ').next().unwrap())).collect();
    assert_eq!(project.audit(prompt, &["--untrusted"]).rows(), rows);
}

#[test]
fn a_project_may_itself_live_in_an_ignored_directory() {
    let mut project = Project::of(&["dist/app/a"]);
    project.cd("dist/app");
    assert_eq!(project.run("@a", &["--untrusted"]).files(), ["a"]);
}

#[test]
#[cfg(unix)]
fn a_name_cannot_forge_a_line_or_drive_a_terminal() {
    let project = Project::of(&["d/a\n  v fake\x1b[2J\"<"]);
    let label = r"d/a\n  v fake\u{1b}[2J";
    let run = project.run("@d/* @d @\x1b[0m.rs", &["--no-prompt"]);
    let expected = format!(
        "<file path=\"{label}&quot;&lt;\">\n1\tx\n</file>\n\n<directory path=\"d\" shows=\"names only\">\n{}\"<\n</directory>\n\n",
        &label[2..]
    );
    assert_eq!(run.out, expected);
    assert!(run.entries().len() == 3 && !run.err.contains('\x1b'), "{}", run.err);
    assert_eq!(project.run("@d", &[MARKERS]).files(), [format!("{label}\"<")]);
}

#[test]
#[cfg(unix)]
fn a_name_cannot_close_a_listing_or_the_note() {
    let project = Project::with(&[("d/<file>", "x"), ("e/</omitted>", &"x".repeat(200_001))]);
    let expected = "<directory path=\"d\" shows=\"names only\">\n\\<file>\n</directory>\n\n\
                    <omitted files=\"1\">e/&lt;/omitted&gt;</omitted>\n\n";
    assert_eq!(project.run("@d @e/**", &["--no-prompt"]).out, expected);
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_still_go_in() {
    use std::os::unix::ffi::OsStrExt;
    let project = Project::new();
    for name in [b"caf\xe9.txt", b"caf\xe8.txt"] {
        project.write(std::ffi::OsStr::from_bytes(name), "x");
    }
    assert_eq!(project.run("@caf?.txt", &[]).files(), [r"caf\xe8.txt", r"caf\xe9.txt"]);
}

#[test]
#[cfg(unix)]
fn fifos_sockets_and_devices_never_block() {
    let project = Project::of(&["sub/a"]);
    ["pipe", ".gitignore", "sub/.gitignore", ".git/info/exclude"]
        .iter()
        .for_each(|name| project.fifo(name));
    let _listening = std::os::unix::net::UnixListener::bind(project.root.join("socket")).unwrap();
    let rows = ["pipe", "socket", "/dev/zero"].map(|name| format!("{name} refused not-regular"));
    assert_eq!(project.audit("@pipe @socket @/dev/zero", &["--add-dir=/dev"]).rows(), rows);
    assert_eq!(project.run("@.", &[MARKERS]).files(), ["sub/a"]);
}
