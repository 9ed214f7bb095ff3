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
#[cfg(unix)]
fn the_manual_is_clean_roff() {
    if has("mandoc") {
        let lint = Project::new()
            .shell(&format!("mandoc -T lint -W warning '{}'", committed("man/refinject.1")));
        assert_eq!(lint, Run { code: 0, out: String::new(), err: String::new() });
    }
}
