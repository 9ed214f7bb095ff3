//! What a reference names.

use crate::project::*;

#[test]
fn a_file_goes_in_before_the_untouched_prompt() {
    let project = Project::with(&[("src/calc.js", "const a = 1\r\n\nconst b = 2"), ("empty", "")]);
    let prompt = "explain @src/calc.js, please\r\n";
    let block = "<file path=\"src/calc.js\">\n1\tconst a = 1\n2\t\n3\tconst b = 2\n</file>\n\n";
    assert_eq!(project.run(prompt, &[]).out, format!("{block}{prompt}"));
    assert_eq!(project.run("@empty", &["--no-prompt"]).out, "<file path=\"empty\">\n</file>\n\n");
}

#[test]
#[cfg(unix)]
fn a_named_file_is_labelled_as_typed() {
    let project =
        Project::of(&["my file.js", "a.js", "app/[id]/p.tsx", "wow!", "a*b", "axb", "a&b"]);
    for (prompt, label) in [
        ("@\"my file.js\".", "my file.js"),
        ("@my\\ file.js", "my file.js"),
        ("@./app/../a.js", "./app/../a.js"),
        ("@app/[id]/p.tsx", "app/[id]/p.tsx"),
        ("@wow!?", "wow!"),
        ("@a*b", "a*b"),
        ("@a&b", "a&amp;b"),
    ] {
        assert_eq!(project.run(prompt, &[]).files(), [label], "{prompt}");
    }
}

#[test]
fn globs() {
    let project =
        Project::of(&["a.ts", "src/b.ts", "src/b.tsx", "src/c.js", "src/deep/d.ts", "é.md"]);
    for (prompt, files) in [
        ("@**/*.ts", &["a.ts", "src/b.ts", "src/deep/d.ts"][..]),
        ("@./src/*.ts", &["src/b.ts"]),
        ("@src/**.ts", &["src/b.ts", "src/deep/d.ts"]),
        ("@?.md", &["é.md"]),
        ("@src/*.{ts,js}.", &["src/b.ts", "src/c.js"]),
        ("@src/*.ts?", &["src/b.ts"]),
        ("@src/c.j?", &["src/c.js"]),
        (&format!("@{}/src/*.js", project.root.display()), &["src/c.js"]),
    ] {
        assert_eq!(project.run(prompt, &[]).files(), files, "{prompt}");
    }
    assert_eq!(
        project.audit("@*/*/*/*/*/*/*", &[]).rows(),
        ["*/*/*/*/*/*/* refused glob-too-complex"]
    );
}

#[test]
fn a_miss_is_a_mention_unless_it_looks_like_a_path() {
    let project = Project::of(&["src/a.rs"]);
    let run = project
        .audit("@alice? @types/node @v1.2 @list[0] @a.rs @src/b @lib/ @'bob' @src/a.rs/", &[]);
    let expected = [
        "alice skipped",
        "types/node skipped",
        "v1.2 skipped",
        "list[0] skipped",
        "a.rs refused",
        "src/b refused",
        "lib/ refused",
        "bob refused",
        "src/a.rs/ refused",
    ];
    assert_eq!(run.rows(), expected.map(|row| format!("{row} not-found")));
}

#[test]
#[cfg(unix)]
fn a_file_goes_in_once_where_it_is_named() {
    let project =
        Project::with(&[("a.txt", "see @c.md and @/etc/hostname"), ("b.txt", "x"), ("c.md", "x")]);
    project.link("alias", "a.txt");
    let run = project.audit("@*.txt @a.txt @./a.txt @alias @b*", &[]);
    assert_eq!(run.table("sources", &["label", "tier"]), ["b.txt derived", "a.txt named"]);
    assert_eq!(run.files(), ["b.txt", "a.txt"]);
}
