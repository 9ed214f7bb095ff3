//! `--fit` on one source that is too large: what matches survives, whatever the source's shape.

use proptest::prelude::*;
use serde_json::json;

use crate::project::{Project, seeded};

const FIT: &str = "--fit";

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn section(path: &str, added: &str) -> String {
    let (count, added) = (added.lines().count(), added.replace('\n', "\n+"));
    format!(
        "diff --git a/{path} b/{path}\nindex 1111111..2222222 100644\n--- a/{path}\n+++ b/{path}\n\
         @@ -1 +1,{count} @@\n-old\n+{added}\n"
    )
}

fn commit(number: usize, patch: &str) -> String {
    format!(
        "commit {number:040x}\nAuthor: A <a@example.com>\nDate:   Mon Jan 5 10:00:00 2026 +0000\n\n    \
         SUBJECT {number}\n\n    REASON {number}, at some length.\n\n{patch}\n"
    )
}

fn notebook(count: usize, source: impl Fn(usize) -> String) -> String {
    let cells =
        (0..count).map(|n| json!({"cell_type": "code", "source": source(n), "outputs": []}));
    json!({"nbformat": 4, "cells": Vec::from_iter(cells)}).to_string()
}

#[test]
fn a_document_gives_text_rather_than_labels_and_its_gaps_name_its_parts() {
    let source = |n| format!("{}\n", if n == 332 { "zebra" } else { "horse = 1" }).repeat(20);
    let project = Project::with(&[("n.ipynb", &notebook(500, source))]);
    let out = project.run("@n.ipynb zebra", &[FIT, "-b3k"]).out;
    assert!(
        out.contains("-332 ...]\n[cell 333: code]\nzebra\n") && !out.contains("lines"),
        "{out}"
    );
    assert!(out.contains("\n[... cells 334-500 ...]\n</file>"), "{out}");
    let out = project.run("@n.ipynb#cell=300-400 zebra", &[FIT, "-b3k"]).out;
    assert!(out.contains("-332 ...]\n[cell 333: code]\nzebra\n"), "{out}");
    let out = project.run("@n.ipynb summarize", &[FIT, "-b5k"]).out;
    assert!(out.matches("horse").count() > 400, "{out}");
}

#[test]
fn a_diff_of_many_files_shows_its_match_and_counts_the_rest() {
    let added = |n| if n == 1500 { "zebra".into() } else { "a new line of code\n".repeat(9) + "x" };
    let diff = repeated(2000, |n| section(&format!("f{n}.py"), &added(n)));
    let out = Project::new().run(&diff, &[FIT, "-b20k", "where is the zebra?"]).out;
    assert!(out.contains("b/f1500.py\n") && out.contains("\n-old\n+zebra\n"), "{out}");
    let (named, content) = (out.matches("diff --git").count(), out.matches("+a new line").count());
    assert!(out.contains(&format!("[... {} of 2000 changed files not named ...]", 2000 - named)));
    let scaffolding = out.lines().filter(|line| line.starts_with(['d', '[', '.']));
    let scaffolding: usize = scaffolding.map(str::len).sum();
    assert!(scaffolding < 20_000 / 3 && content > 500, "{scaffolding} {content}");
}

#[test]
fn every_message_comes_before_any_hunk_and_every_subject_before_any_body() {
    let patch = |n| section(&format!("f{n}.py"), &("code\n".repeat(200) + "x"));
    let log = repeated(40, |n| commit(n, &if n % 4 == 0 { String::new() } else { patch(n) }));
    let coloured = log.replace("commit ", "\x1b[33mcommit ");
    for log in [log.replace('\n', "\r\n"), coloured, log] {
        let counts = |budget| {
            let out = Project::new().run(&log, &[FIT, budget, "write release notes"]).out;
            ["SUBJECT", "REASON", "+code"].map(|word| out.matches(word).count())
        };
        assert!(matches!(counts("-b12k"), [40, 40, hunks] if hunks > 0));
        assert!(matches!(counts("-b1500"), [40, 1..40, 0]));
    }
}

#[test]
fn a_long_line_shows_its_ends_and_each_match() {
    let kind = |n| if n % 4000 == 2000 { "zebra" } else { "horse" };
    let records = repeated(20_000, |n| format!("{{\"id\":{n},\"kind\":\"{}\"}},", kind(n)));
    let run = Project::new().audit(&records, &[FIT, "-b4k", "which kind is a zebra?"]);
    for id in [0, 2000, 6000, 10_000, 14_000, 18_000, 19_999] {
        assert!(run.out.contains(&format!("{{\"id\":{id},\"kind\":\"{}\"}}", kind(id))), "{id}");
    }
    let line = run.out.lines().nth(1).unwrap();
    let pieces = line.split("[... ").flat_map(|piece| piece.split(" characters ...]"));
    let length: usize = pieces.map(|piece| piece.parse().unwrap_or(piece.len())).sum();
    assert_eq!(length, records.len());
    assert_eq!(run.rows(), ["stdin truncated budget"]);
}

#[test]
fn a_carriage_return_ends_a_line_of_a_log() {
    let bar = |count| repeated(count, |n| format!("\rfetching {n}, 0 errors so far"));
    let log = format!("FIRST\n{}\rERROR disk full{}\nLAST\n", bar(5000), bar(5000));
    let run = Project::new().run(&log, &[FIT, "-b2k", "what went wrong?"]);
    assert!(["FIRST\n", "\rERROR disk full\r", "\nLAST\n"].iter().all(|it| run.out.contains(it)));
    assert!(run.err.contains("1 long line shown in part"), "{}", run.err);
}

#[test]
fn long_rows_that_match_share_the_room_and_keep_their_numbers() {
    let filler = "lorem ipsum ".repeat(200);
    let row = |n| format!("{n},{filler}{}{filler}\n", if n % 10 == 4 { "zebra " } else { "" });
    let project = Project::with(&[("t.csv", &format!("id,text\n{}", repeated(100, row)))]);
    for prompt in ["@t.csv zebra", "@t.csv:1-50,54-101 zebra"] {
        let out = project.run(prompt, &[FIT, "-b10k", "--no-prompt"]).out;
        assert!(out.contains("\n1\tid,text\n") && out.contains("\n96\t94,lorem"), "{out}");
        assert_eq!(out.matches("zebra").count(), 10);
    }
}

#[test]
fn gap_marks_become_brief_before_they_take_a_third() {
    let rows = repeated(9000, |n| format!("{n},{}\n", if n % 45 == 9 { "zebra" } else { "horse" }));
    let out = Project::new().run(&rows, &[FIT, "-b20k", "zebra"]).out;
    assert!(out.contains(",horse\n[... lines "), "{out}");
    let out = Project::new().run(&rows, &[FIT, "-b9k", "zebra"]).out;
    assert!(out.contains(",horse\n...\n") && !out.contains("[... lines "), "{out}");
    assert_eq!(out.matches(",zebra").count(), 200);
}

#[test]
fn a_number_is_found_among_lines_that_repeat() {
    let log = repeated(9000, |n| format!("12:00 ERROR request {} failed\n", 100_000 + n));
    let out = Project::new().run(&log, &[FIT, "-b2k", "why did request 104711 fail?"]).out;
    assert!(out.contains("ERROR request 104711 failed"), "{out}");
}

/// A file's name and text, in which `word(n)` is the one word that varies in item `n` of 1000.
fn source(shape: usize, word: impl Fn(usize) -> &'static str) -> (&'static str, String) {
    let each = |item: &dyn Fn(usize, &str) -> String| repeated(1000, |n| item(n, word(n)));
    let long = |n: usize| "Stock is counted in the field. ".repeat([0, 1, 0, 2, 1, 0, 20][n % 7]);
    let of_file = |n, word: &str| section(&format!("f{n}.py"), &format!("stock = {word}"));
    match shape {
        0 => ("a.py", each(&|n, word| format!("def count_{n}(stock):\n    return {word}\n\n\n"))),
        1 => ("a.rs", format!("fn f() {{\n{}}}\n", each(&|n, word| format!("    {word}({n});\n")))),
        2 => (
            "a.log",
            each(&|n, word| {
                format!("FATAL {}: stock {word}\n  at f\n", ["a", "b"][n % 2].repeat(n % 50))
            }),
        ),
        3 => ("a.log", each(&|n, word| format!("\rstock count {n} {word} [====>    ]"))),
        4 => ("a.csv", each(&|n, word| format!("{n},\"stock\n{}\",{word}\n", long(n)))),
        5 => ("a.diff", each(&of_file)),
        6 => ("a.diff", each(&|n, word| commit(n, &of_file(n, word)))),
        7 => (
            "a.diff",
            of_file(0, "a") + &section("yarn.lock", &each(&|n, word| format!("{word} {n}\n"))),
        ),
        8 => ("a.md", each(&|n, word| format!("# Stock {n}\n\n{}{word}.\n\n", long(n)))),
        9 => ("a.ipynb", notebook(1000, |n| format!("{}{}", long(n), word(n)))),
        10 => ("a.json", each(&|n, word| format!("{{\"stock\":{n},\"kind\":\"{word}\"}},"))),
        11 => ("a.txt", each(&|_, word| format!("仓库里的存货已经清点{word}完毕没有问题"))),
        _ => (
            "a.js",
            each(&|n, word| format!("q9Zx({n},{word});{}", if n % 300 == 0 { "\n" } else { "" })),
        ),
    }
}

proptest! {
    #![proptest_config(seeded(130))]

    #[test]
    fn a_rare_word_survives_anywhere_in_any_shape(
        shape in 0..13_usize,
        at in prop_oneof![1 => Just(0), 1 => Just(999), 8 => 0..1000_usize],
        budget in prop_oneof![Just(2000), 2000..4000_usize, 4000..40_000_usize],
        in_tokens: bool,
        is_piped: bool,
        question in prop_oneof!["zebra", "is the stock of zebra counted in the field"],
    ) {
        let (name, text) = source(shape, |n| if n == at { "zebra" } else { "horse" });
        let project = Project::with(&[(name, &text)]);
        let budget = if in_tokens { format!("-b{}tok", budget / 4) } else { format!("-b{budget}") };
        let (stdin, prompt) =
            if is_piped { (text.as_str(), question) } else { ("", format!("@{name} {question}")) };
        let run = project.audit(stdin, &[FIT, &budget, "--no-prompt", &prompt]);
        prop_assert!(run.out.contains("zebra"), "{}", run.out);
        let ledger = run.ledger();
        prop_assert!(ledger["budget"]["used"].as_u64() <= ledger["budget"]["limit"].as_u64());
    }
}
