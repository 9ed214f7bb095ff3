//! The account on stderr.

use crate::project::*;

#[test]
fn the_text_ledger() {
    let project = Project::with(&[
        ("src/a.js", "x"),
        ("src/.env", "x"),
        ("src/dist/x", "x"),
        ("logo.png", "\u{89}P\0"),
    ]);
    project.write("huge.txt", "x".repeat(260_000));
    let run = project.run(
        "@alice @src/ @src/nope.js @logo.png @huge.txt @src/*.rs @src/a.js",
        &["--tokens=simple"],
    );
    let expected = format!(
        "\
Injected 2 sources, 147 characters total (about 37 tokens, 1% of the reference budget)
  v src/  62 chars - about 16 tokens (listing only; @src/** gives the contents)
  v src/a.js  36 chars - about 9 tokens
  x src/nope.js  not found (no such path under {})
  x logo.png  looks like a binary file (4 bytes), not injected
  x huge.txt  too large (254 KB, cap 195 KB), not injected. Raise --budget
  x src/*.rs  this wildcard matched no files
  x alice  not found, so taken for a mention
  - src/  skipped 1 ignored, 1 secret (src/.env); --verbose lists them
  ! --fit would choose what goes in by the prompt's words. --budget=521k would take huge.txt whole.
",
        project.root.display()
    );
    assert_eq!(run.err, expected);
}

#[test]
fn long_lists_stop_at_twenty_unless_verbose() {
    let project = Project::new();
    (100..200).for_each(|n| project.write(n.to_string(), "x"));
    let run = project.run("@*", &["-b1k", "--tokens=simple"]);
    assert!(run.err.starts_with("Injected 30 sources, 998 characters total (about 257 tokens, 100% of the reference budget); 70 more sources dropped for lack of budget\n"), "{}", run.err);
    let entries = run.entries();
    assert_eq!((entries.len(), entries[20]), (23, "v and 10 more (--verbose lists them)"));
    assert_eq!(project.run("@*", &["-b1k", "-v"]).entries().len(), 101);
    let misses = String::from_iter((0..25).map(|n| format!("@{n}.rs ")));
    assert_eq!(project.run(misses, &NONE).entries()[20..], ["x and 5 more (--verbose lists them)"]);
}

#[test]
fn the_json_ledger() {
    let project = Project::of(&["src/a.rs", ".env"]);
    let expected = r#"{"version":1,"root":"ROOT","chars":68,"tokens":17,"budget":{"limit":200000,"used":68,"unit":"chars"},"sources":[
{"reference":"src/**","label":"src/a.rs","kind":"file","tier":"derived","status":"injected","chars":36,"tokens":9,"base":"ROOT","reason":null,"message":null,"shows":"whole","rank":null,"matched":null,"because":null},
{"reference":".env","label":".env","kind":"file","tier":"named","status":"injected","chars":32,"tokens":8,"base":"ROOT","reason":null,"message":null,"shows":"whole","rank":null,"matched":null,"because":null},
{"reference":"*.c","label":"*.c","kind":"glob","tier":"named","status":"refused","chars":0,"tokens":0,"base":null,"reason":"no-match","message":"this wildcard matched no files","shows":null,"rank":null,"matched":null,"because":null}],
"warnings":[{"label":".env","reason":"secret","message":"may hold secrets, and went in because it was named. Check before you send it"}],"advice":null,"searched":null,"names":null,"unmatched":null,"rerank":null}"#;
    let expected =
        expected.replace('\n', "").replace("ROOT", project.root.to_str().unwrap()) + "\n";
    assert_eq!(project.audit("@src/** @.env @*.c", &["--tokens=simple"]).err, expected);
}

#[test]
fn the_json_ledger_is_all_of_stderr_on_failure_too() {
    let project = Project::new();
    let (strict, rejected) =
        (project.audit("@a.c", &["--strict"]), project.audit("@../a @/b @../a,", &[]));
    assert_eq!((strict.code, strict.rows()), (1, vec!["a.c refused not-found".into()]));
    assert_eq!(rejected.code, 3);
    assert_eq!(rejected.rows(), ["../a rejected outside-root", "/b rejected outside-root"]);
}
