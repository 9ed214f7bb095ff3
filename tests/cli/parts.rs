//! Line ranges, Markdown sections and URL fragments.

use crate::limits::capped;
use crate::project::*;
use crate::saved_forms::marked;
use crate::server::*;

#[test]
fn a_range_keeps_its_true_numbers() {
    let project = Project::with(&[("a.rs", &lines(100)), ("my file", &lines(100))]);
    let run = project.run("@a.rs:10-11", &["--no-prompt", "--tokens=simple"]);
    assert_eq!(
        run.out,
        "<file path=\"a.rs\" lines=\"10-11\">\n10\tline 10\n11\tline 11\n</file>\n\n"
    );
    assert_eq!(run.entries(), ["v a.rs  64 chars - about 16 tokens (lines 10-11)"]);
    for (target, numbers) in [
        ("a.rs#L3-L4,", &[3, 4][..]),
        ("a.rs:7:15:", &[7]),
        ("a.rs:99-", &[99, 100]),
        ("a.rs:-2).", &[99, 100]),
        ("a.rs:99-500", &[99, 100]),
        ("\"my file\":1-2.", &[1, 2]),
        (".\\a.rs:5", &[5]),
        ("a.rs:5有问题", &[5]),
    ] {
        assert_eq!(project.run(format!("@{target} x"), &[]).line_numbers(), numbers, "{target}");
    }
    assert_eq!(project.run("@a.rs:2", &["--context=2"]).line_numbers(), [1, 2, 3, 4]);
    assert_eq!(
        project.run("@a.rs:2-3.", &[MARKERS]).out,
        "\n----- BEGIN FILE: a.rs:2-3 -----\nline 2\nline 3\n\n----- END FILE: a.rs:2-3 -----\n."
    );
}

#[test]
#[cfg(unix)]
fn the_same_lines_go_in_once_beside_the_whole_file() {
    let project = Project::with(&[("a", &lines(3)), ("a:1", "literal")]);
    let run = project.run("@a:2-3 @a#L2-9 @a:-2 @a @a:1", &[]);
    assert_eq!((run.files(), run.line_numbers()), (vec!["a", "a", "a:1"], vec![2, 3, 1, 2, 3]));
}

#[test]
fn a_part_that_is_not_there_says_what_is() {
    let project = Project::with(&[("a.rs", &lines(9)), ("R.md", "# Top\n## Usage\n")]);
    let no_lines = "no such lines: it has 9 lines, and a range counts up from 1. Try @a.rs:1-9";
    for (target, message) in [
        ("a.rs:10", no_lines),
        ("a.rs:0", no_lines),
        ("a.rs:5-3", no_lines),
        ("a.rs:-0", no_lines),
        (
            "a.rs:1..5",
            "the file exists, but what follows its name is no range of lines and no name. Try @a.rs:1-20",
        ),
        ("a.rs#main", "no such definition. Try @a.rs:1-20"),
        ("R.md#nope", "no such heading: it has #top, #usage. Try @R.md#top"),
    ] {
        let run = project.run(format!("@{target}"), &["--context=5"]);
        assert_eq!(run.entries(), [format!("x {target}  {message}")]);
    }
    assert!(
        project.run("@a.rs @a.rs:99", &[]).out.contains("<omitted files=\"1\">a.rs:99</omitted>")
    );
    assert!(project.run("@b.rs:3", &["--strict"]).entries()[0].ends_with("Did you mean @a.rs:3?"));
}

#[test]
fn saved_forms_give_the_same_lines_and_sections() {
    let project = Project::new();
    let expected = "<file path=\"R.md\" lines=\"3-5\">\n3\t## Été Ċ\n4\t### B\n5\ttwo\n</file>\n\n";
    for bytes in marked("# A\r\none\r\n## Été Ċ\r\n### B\r\ntwo\r\n## C\r\n") {
        project.write("R.md", bytes);
        for prompt in ["@R.md:3-5", "@R.md#été-ċ", "@\"R.md#ÉTÉ ċ\""] {
            assert_eq!(project.run(prompt, &["--no-prompt", "--strict"]).out, expected);
        }
    }
}

#[test]
#[cfg(unix)]
fn the_cap_and_the_binary_test_apply_to_the_part() {
    let project = Project::with(&[(
        "log",
        &format!("\0\n{}line 300002\n", ("x".repeat(99) + "\n").repeat(300_000)),
    )]);
    let run = |target: &str| {
        project.shell(&capped(20, &format!("refinject --ledger=json @log:{target}")))
    };
    assert_eq!(run("-1").line_numbers(), [300_002]);
    assert_eq!(run("300002").line_numbers(), [300_002]);
    assert_eq!(
        [run("2-").rows(), run("1").rows()].concat(),
        ["log refused too-large", "log refused binary"]
    );
}

#[test]
#[cfg(unix)]
fn a_part_meets_the_same_guards_as_a_file() {
    let body = "q7Zx2Lm9".repeat(8);
    let key = format!(
        "-----BEGIN {0} KEY-----\n{body}\n{body}\nQk1x\n-----END {0} KEY-----\n",
        "PRIVATE"
    );
    let project = Project::with(&[("notes", &key), ("private.md", "# A"), ("../secret", "x")]);
    project.link("out", "../secret");
    assert_eq!(
        ["@../secret:1", "@out:1", "@out#a"].map(|prompt| project.run(prompt, &[]).code),
        [3; 3]
    );
    assert_eq!(
        project.audit("@private.md#b", &["--exclude=*.md"]).rows(),
        ["private.md refused excluded"]
    );
    let expected = "<file path=\"notes\" lines=\"3-4\">\n3\t[REDACTED:private-key]\n4\t[REDACTED:private-key]\n</file>\n\n";
    assert_eq!(project.run("@notes:3-4", &["--untrusted", "--no-prompt"]).out, expected);
}

#[test]
fn a_fragment_narrows_a_page() {
    let page = "<h2 id=a>A</h2><p>The first section.</p><h2 id=é>B</h2><p>The second section.</p><h3>More</h3><p>Still.</p><h2>C</h2>";
    let server =
        Server::of(&[("/", HTML, page.as_bytes()), ("/a.md", PLAIN, b"# A\none\n# B\ntwo\n")]);
    let run = |path: &str| {
        Project::new().audit(format!("@{}/{path}", server.url), &[&server.allow, "--no-prompt"])
    };
    let block = |rest: &str| format!("<page url=\"{}/{rest}\n</page>\n\n", server.url);
    assert_eq!(
        run("#%C3%A9").out,
        block("#%C3%A9\">\n## B\n\nThe second section.\n\n### More\n\nStill.")
    );
    assert_eq!(run("a.md#L2-L3").out, block("a.md#L2-L3\" lines=\"2-3\">\n2\tone\n3\t# B"));
    assert_eq!(run("a.md#b").out, block("a.md#b\" lines=\"3-4\">\n3\t# B\n4\ttwo"));
    let missed = "the whole page, since nothing in it has that fragment";
    for (path, nearest) in [("#nope", "#a, #é"), ("a.md#nope", "#a, #b")] {
        assert_eq!(
            run(path).table("sources", &["status", "message"]),
            [format!("injected {missed}; the nearest: {nearest}")]
        );
    }
}

/// Each reference in `advice`, from its `@` to the end of its word or quoted name.
fn references_in(advice: &str) -> Vec<&str> {
    let starts = advice.match_indices('@').map(|(at, _)| &advice[at..]);
    let length = |rest: &str| {
        let name = rest.strip_prefix("@\"").map_or(0, |quoted| quoted.find('"').unwrap() + 2);
        rest[name..].find(' ').map_or(rest.len(), |space| name + space)
    };
    starts.map(|rest| &rest[..length(rest)]).collect()
}

#[test]
fn every_suggested_reference_works_when_pasted() {
    for directory in ["src", "my (old) files"] {
        let wide = ("x".repeat(2999) + "\n").repeat(100);
        let mut project = Project::of(&[".git/HEAD", "here/a"]);
        for (name, body) in [("big log", lines(40_000)), ("wide", wide), ("R.md", "# Top\n".into())]
        {
            project.write(format!("{directory}/{name}"), body);
        }
        // The same name nearer by must not capture the advice about a swept file.
        project.write(format!("here/{directory}/wide/a"), "");
        project.cd("here");
        for (target, args, count) in [
            ("big log", &[][..], 2),
            ("big log:5-", &[], 1),
            ("big log:100-9000", &["-b9k"], 1),
            ("{wide,R}*", &[], 2),
            ("big log", &[MARKERS, "--root=.."], 1),
            ("R.md#nope", &[], 1),
            ("R.md:7", &[], 1),
            ("big log#main", &[], 1),
            ("big lgo:1-3", &[], 1),
            ("Q.md", &[], 1),
            ("", &[], 1),
        ] {
            let messages = project
                .audit(format!("@\"{directory}/{target}\""), args)
                .table("sources", &["message"])
                .join(" ");
            let references = references_in(&messages);
            assert!(references.len() >= count, "{target}: {messages}");
            for reference in references {
                let root = if args.contains(&MARKERS) { args } else { &[] };
                let pasted = project.audit(format!("see {reference} now"), root);
                assert!(
                    !pasted.files().is_empty() && !pasted.err.contains("refused"),
                    "{reference}: {}",
                    pasted.err
                );
            }
        }
    }
}

#[test]
fn the_note_at_a_cut_fetches_exactly_the_rest() {
    let project = Project::with(&[("my file", &lines(2000))]);
    let cut = project.run("@'my file':11-", &["-b10k", "--no-prompt"]);
    let rest = project.run(references_in(&cut.out)[0], &[]);
    let mut numbers = [cut.line_numbers(), rest.line_numbers()].concat();
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(11..=2000));
}
