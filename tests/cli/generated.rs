//! The committed manual and completions.

use crate::project::*;

const DOCUMENTS: [(&str, &str); 5] = [
    ("man", "man/refinject.1"),
    ("bash", "completions/refinject.bash"),
    ("zsh", "completions/_refinject"),
    ("fish", "completions/refinject.fish"),
    ("powershell", "completions/_refinject.ps1"),
];

pub fn committed(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn none_is_stale() {
    for (document, path) in DOCUMENTS {
        let generated = Project::new().run("", &["--generate", document]).out;
        let is_fresh = std::fs::read_to_string(committed(path)).unwrap() == generated;
        assert!(is_fresh, "stale; run: cargo run -- --generate {document} > {path}");
    }
}

#[test]
fn the_manual_is_clean_roff() {
    if has("mandoc") {
        let lint = Project::new()
            .shell(&format!("mandoc -T lint -W warning '{}'", committed("man/refinject.1")));
        assert_eq!(lint, Run { code: 0, out: String::new(), err: String::new() });
    }
}

/// What each shell offers for a command line, one word a line.
const COMPLETERS: [(&str, &str); 3] = [
    (
        "bash",
        r#"source "$DIR/refinject.bash"; COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
           compopt() { [ "$2" != plusdirs ] || compgen -d "${COMP_WORDS[-1]}"; }
           _refinject refinject "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\n' "${COMPREPLY[@]}""#,
    ),
    ("fish", r#"fish -c 'source $DIR/refinject.fish; complete -C $LINE' | cut -f1"#),
    (
        "zsh",
        r#"zsh -fc 'zmodload zsh/zpty; zpty z zsh -f
           zpty -w z "fpath=(\$DIR \$fpath); autoload compinit; compinit -uD; refinject() { print -r -- \$@[-1] >../word; exit }"
           zpty -w z "$LINE$(printf "\t")"; zpty -r z >/dev/null; cat ../word'"#,
    ),
];

#[test]
fn shells_complete_options_values_and_directories() {
    for (shell, completer) in COMPLETERS.into_iter().filter(|(shell, _)| has(shell)) {
        let mut project = Project::of(&["library/a", "license"]);
        project.set("DIR", &committed("completions"));
        for (typed, completed) in
            [("--untr", "--untrusted"), ("--format mar", "markers"), ("--root li", "library")]
        {
            project.set("LINE", &format!("refinject {typed}"));
            let offered = project.shell(completer);
            assert_eq!(
                offered.out.trim().trim_end_matches('/'),
                completed,
                "{shell}: {}",
                offered.err
            );
        }
    }
}
