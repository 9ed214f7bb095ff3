//! The committed completion scripts, typed at in real shells on a pseudo-terminal.

use std::fs;

use crate::follow_git::git;
use crate::generated::committed;
use crate::project::*;

const FILES: [&str; 17] = [
    "src/read.rs",
    "src/rest.rs",
    "src/cards/a.rs",
    "my file.txt",
    "two a",
    "two b",
    "app/[id]/p (1).tsx",
    "it's/o'k.txt",
    "q\"d/x\"y",
    "d$(touch ran)/`touch ran`.z",
    "u*v/a*b",
    "wow!a/b!!c",
    "k:v/w=x@y.z",
    "b\\s/c\\$d",
    "é ü/ñ.txt",
    "z;&|<>{a,b}~#^?.x",
    "library/a",
];

/// Keys, and the reference that they make. Each Tab after the first starts from the shell's own
/// quoting of a directory.
const REFERENCES: [(&str, &str); 15] = [
    ("@src/re\t", "@src/read.rs"),
    ("@src/c\t\t", "@src/cards/a.rs"),
    ("@cart.py#to\t", "@cart.py#total"),
    ("@my\t", r"@my\ file.txt"),
    ("@tw\tb", r"@two\ b"),
    ("@ap\t\t\t", r"@app/[id]/p\ (1).tsx"),
    ("@it\t\t", "@it's/o'k.txt"),
    ("@q\t\t", "@q\"d/x\"y"),
    ("@d\t\t", r"@d$(touch\ ran)/`touch\ ran`.z"),
    ("@u\t\t", "@u*v/a*b"),
    ("@wo\t\t", "@wow!a/b!!c"),
    ("@k\tw\t", "@k:v/w=x@y.z"),
    ("@b\t\t", r"@b\s/c\$d"),
    ("@é\t\t", r"@é\ ü/ñ.txt"),
    ("@z\t", "@z;&|<>{a,b}~#^?.x"),
];

/// Keys, and the arguments that they make, each in brackets.
const LINES: [(&str, &str); 16] = [
    ("@src/re\tnext", "[@src/read.rs][next]"),
    ("@my\\ f\t", r"[@my\ file.txt]"),
    ("'@my\\ f\t'", r"[@my\ file.txt]"),
    ("'a @src/re'\t", "[a @src/read.rs]"),
    ("'a '\\''b'\\'' @src/re\t'", "[a 'b' @src/read.rs]"),
    ("@localh\t", "[@localh]"),
    ("'a @none\t b'", "[a @none b]"),
    ("\"a $(echo @z\t)\"", "[a @z]"),
    ("--untr\t", "[--untrusted]"),
    ("explain @a --untr\t", "[explain][@a][--untrusted]"),
    ("--format mar\t", "[--format][markers]"),
    ("explain --format=mar\t", "[explain][--format=markers]"),
    ("--diff=to\t", "[--diff=topic/$(x)]"),
    ("-d @src/re\t", "[-d][@src/read.rs]"),
    ("--diff --untr\t", "[--diff][--untrusted]"),
    ("--root li\ta", "[--root][library/a]"),
];

fn project() -> Project {
    let project = Project::of(&FILES);
    project.write("cart.py", "def total():\n    pass\n");
    project.write("license", "Not a directory, so not for --root.");
    project
}

/// Each reference as a word of its own, and as the last word so far within each kind of quote.
fn cases() -> Vec<(String, String)> {
    let mut cases = Vec::from(LINES.map(|(keys, arguments)| (keys.into(), arguments.into())));
    for (keys, reference) in REFERENCES {
        cases.push((format!("explain {keys}"), format!("[explain][{reference}]")));
        cases.push((format!("'is @a; $b {keys} ok'"), format!("[is @a; $b {reference} ok]")));
        cases.push((format!("\"it's \\$5 {keys} ok\""), format!("[it's $5 {reference} ok]")));
    }
    cases
}

fn assert_completes(shell: &str, setup: &str) {
    if !has("zsh") || !has(shell.split(' ').next().unwrap()) {
        return;
    }
    let (mut project, cases) = (project(), cases());
    project.link("../home/refinject", committed("tests/cli/shells/stand_in.sh"));
    project.set("SCRIPTS", &committed("completions"));
    git(&project, "init -q -b 'topic/$(x)'");
    git(&project, "commit -q --allow-empty -m first");
    project.set("TERM", "dumb");
    project.set("LANG", "C.UTF-8");

    let typist = project
        .command("zsh")
        .args(["-f", &committed("tests/cli/shells/type.zsh"), shell, setup])
        .args(cases.iter().map(|(keys, _)| format!("~/refinject {keys}")))
        .output()
        .unwrap();
    assert!(typist.status.success(), "{}", String::from_utf8_lossy(&typist.stderr));

    let received = fs::read_to_string(project.top.join("home/received")).unwrap();
    assert_eq!(received.lines().count(), cases.len());
    for ((keys, expected), arguments) in cases.iter().zip(received.lines()) {
        assert_eq!(arguments, expected, "after {keys:?}");
    }
    assert!(!project.root.join("ran").exists());
}

#[test]
fn what_the_shells_must_write_are_working_references() {
    let project = project();
    for (_, reference) in REFERENCES {
        let run = project.run("", &["--strict", "explain", reference]);
        assert_eq!((run.code, run.files().len()), (0, 1), "{reference}: {}", run.err);
    }
}

const BASH_SETUP: &str = r#"source "$SCRIPTS/refinject.bash"; PS1=ready\>"#;

#[test]
fn bash() {
    assert_completes("bash --norc", BASH_SETUP);
}

/// The package stops bash from splitting words at `@`. Where it is missing, `shopt` does the same.
#[test]
fn bash_with_the_bash_completion_package() {
    let package = "source /usr/share/bash-completion/bash_completion || shopt -u hostcomplete";
    assert_completes("bash --norc", &format!("{package}; {BASH_SETUP}"));
}

#[test]
fn zsh() {
    let setup = r"fpath=($SCRIPTS $fpath); autoload compinit; compinit -uD; PS1=ready\>";
    assert_completes("zsh -f", setup);
}

#[test]
fn fish() {
    let setup = r"source $SCRIPTS/refinject.fish; function fish_prompt; echo ready\>; end";
    assert_completes("fish --no-config", setup);
}
