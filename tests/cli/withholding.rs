//! What a withheld file holds stays out wherever another text quotes it under its name.

use proptest::prelude::*;

use crate::project::*;

/// Each way to choose what goes in, as the flags that ask for it.
const MODES: &[&[&str]] = &[
    &[],
    &["--fit"],
    &["--auto"],
    &["--auto", "--budget=3000"],
    &["--fit", "--budget=3000"],
    &["--follow"],
    &["--fit", "--follow"],
    &["--untrusted"],
];
const FORMATS: [&str; 3] = ["--format=text", JSON, MARKERS];
const LEDGERS: [&str; 2] = ["--verbose", "--ledger=json"];
const WITHHELD: [&str; 2] = ["pkg/.env", "pkg/private/plan.md"];
const LOG_PREFIXES: [&str; 5] = [
    "",
    "[INFO] ",
    "web:test: ",
    "2026-05-01T10:00:00.1234567Z ",
    "test\tRun git\t2026-05-01T10:00:00.1234567Z ",
];

fn project() -> Project {
    let project = Project::of(&[WITHHELD[0], WITHHELD[1], "pkg/a.py", "pkg/lure.py"]);
    project.write(".refinjectignore", "/pkg/private/\n");
    project
}

fn diff(path: &str, lines: &[&str]) -> String {
    let added = String::from_iter(lines.iter().map(|line| format!("+{line}\n")));
    let header = format!("diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n");
    format!("{header}@@ -0,0 +1,{} @@\n{added}", lines.len())
}

#[derive(Clone, Copy, Debug)]
enum Quoting {
    SavedDiff,
    PipedDiff,
    /// What a hit and a line of context start with. `F` stands for the path and `N` for the number.
    Hits(&'static str, &'static str),
    HitsUnderHeading,
}

const QUOTINGS: [Quoting; 8] = [
    Quoting::SavedDiff,
    Quoting::PipedDiff,
    Quoting::Hits("F:", "F-"),
    Quoting::Hits("F:N:", "F-N-"),
    Quoting::Hits("./F:N:7:", "./F-N-"),
    Quoting::Hits("main:F:N:", "main:F-N-"),
    Quoting::Hits("\x1b[35mF\x1b[m\x1b[36m:\x1b[mN\x1b[36m:\x1b[1;31m", "\x1b[35mF\x1b[m-N-"),
    Quoting::HitsUnderHeading,
];

impl Quoting {
    /// The last of `lines` is the hit, and the others are its context.
    fn quote(self, path: &str, lines: &[&str]) -> String {
        let (mut text, hit, context) = match self {
            Self::SavedDiff | Self::PipedDiff => return diff(path, lines),
            Self::Hits(hit, context) => (String::new(), hit, context),
            Self::HitsUnderHeading => (format!("{path}\n"), "N:", "N-"),
        };
        for (number, line) in (1..).zip(lines) {
            let lead = if number == lines.len() { hit } else { context };
            text +=
                &format!("{}{line}\n", lead.replace('N', &number.to_string()).replace('F', path));
        }
        text
    }
}

/// A line of a withheld file. Some point at files, which following must not name or bring.
fn hidden_line() -> impl Strategy<Value = &'static str> {
    prop::sample::select(
        &[
            "A=HIDDEN",
            "  password: HIDDEN",
            "\tHIDDEN é",
            "URL=HIDDEN:80:80",
            "see src/HIDDEN.py:3 and pkg/lure.py:1",
            "File \"HIDDEN.py\", line 3, in f",
            "-- HIDDEN",
        ][..],
    )
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_mode_or_format_shows_a_withheld_file(
        lines in prop::collection::vec(hidden_line(), 1..5),
        choices in prop::collection::vec(
            (prop::sample::select(&QUOTINGS[..]), 0..LOG_PREFIXES.len(), any::<[bool; 3]>()),
            MODES.len() * FORMATS.len(),
        ),
    ) {
        let project = project();
        let runs = MODES.iter().flat_map(|mode| FORMATS.map(|format| (mode, format)));
        for ((mode, format), (quoting, prefix, [is_relative, has_returns, is_json])) in runs.zip(choices) {
            let path = |path: &'static str| if is_relative { &path["pkg/".len()..] } else { path };
            let quotes = WITHHELD.map(|file| quoting.quote(path(file), &lines)).concat()
                + &quoting.quote(path("pkg/a.py"), &["KEPT"]);
            let (prefix, end) = (LOG_PREFIXES[prefix], if has_returns { "\r\n" } else { "\n" });
            let text = String::from_iter(quotes.lines().map(|line| format!("{prefix}{line}{end}")));

            let args = [*mode, &[format, LEDGERS[usize::from(is_json)]]].concat();
            let run = if matches!(quoting, Quoting::SavedDiff) {
                project.write("left/ci.log", &text);
                project.run("what is kept in left/ci.log:4 @left/*", &args)
            } else {
                project.run(&text, &[&args[..], &["what is kept"]].concat())
            };
            let streams = format!("{}{}", run.out, run.err);
            prop_assert!(!streams.contains("HIDDEN") && !streams.contains("lure"), "{text}{args:?}{streams}");
            // The markers format takes neither piped material nor the modes that add files.
            let is_refused = format == MARKERS && run.code == 2;
            prop_assert!(is_refused || run.out.contains("KEPT") && run.out.contains("withheld"), "{text}{args:?}{streams}");
        }
    }
}

#[test]
fn a_saved_patch_keeps_its_line_numbers_and_source_code_its_text() {
    let project = project();
    project.write("fix.patch", diff(".env", &["HIDDEN"; 3]) + &diff("pkg/a.py", &["KEPT"]));
    let run = project.audit("@*.patch", &["--strict"]);
    let note = "4\t[... the changes to this file are withheld: secret ...]\n...\n8\tdiff --git";
    assert!(run.out.contains(note) && run.out.contains("\n12\t+KEPT\n"), "{}", run.out);
    assert_eq!(run.warnings(), ["fix.patch withheld"]);
    assert!(!project.run("@fix.patch", &[]).out.contains("HIDDEN"));
    project.write("fixture.py", diff(".env", &["KEPT"]));
    assert!(project.run("@*.py", &[]).out.contains("KEPT"));
}

#[test]
fn no_redact_lifts_secrets_and_not_exclusions() {
    let project = project();
    let text = diff(WITHHELD[0], &["KEPT"]) + &diff(WITHHELD[1], &["HIDDEN"]);
    project.write("fix.patch", &text);
    for (stdin, args) in [
        ("@*.patch", &[][..]),
        ("@fix.patch:5-", &["--untrusted"]),
        ("@fix.patch", &["--untrusted"]),
        (&text, &["review"]),
        ("pkg/.env:1:KEPT\npkg/private/plan.md:1:HIDDEN\n", &["review"]),
    ] {
        let out = project.run(stdin, &[args, &["--no-redact"]].concat()).out;
        assert!(out.contains("KEPT") && !out.contains("HIDDEN"), "{stdin}: {out}");
    }
}

#[test]
fn a_part_far_below_its_header_is_withheld() {
    let project = project();
    let long = diff(WITHHELD[1], &vec!["HIDDEN in a line of some length"; 5000]);
    project.write("fix.patch", long + &diff("pkg/a.py", &["KEPT"]));
    for (stdin, args) in [
        ("@fix.patch:4990-", &["--untrusted"][..]),
        ("fix.patch:4999:1: a", &["--follow", "--context=20", "why"]),
    ] {
        let out = project.run(stdin, args).out;
        assert!(out.contains("\n5009\t+KEPT\n") && !out.contains("HIDDEN"), "{out}");
    }
}

#[test]
fn a_part_of_a_huge_list_is_no_hunk() {
    let project = project();
    project.write("list.yml", "- an item\n".repeat(20_000));
    let file = std::fs::File::options().append(true).open(project.root.join("list.yml")).unwrap();
    file.set_len(257 << 20).unwrap();
    let run = project.run("@list.yml:10000-10001", &[]);
    assert!(run.out.contains("10001\t- an item"), "{}", run.err);
    std::io::Write::write_all(&mut &file, b"\n@@ -1 +1 @@\n").unwrap();
    assert!(!project.run("@list.yml:10000-10001", &[]).out.contains("an item"));
}

#[test]
fn an_excluded_directory_with_an_odd_name_hides_only_its_own_files() {
    let project = project();
    project.write("pkg/private/[id]/page.tsx", "x");
    let text = diff("gone.md", &["KEPT"]);
    assert!(project.run(&text, &["review"]).out.contains(&text));
}

/// A walk would meet the rules that cannot be read, and fail.
#[test]
fn a_diff_of_allowed_files_or_a_document_is_no_cause_to_walk_the_project() {
    let project = project();
    project.write("far/.refinjectignore", "a\0");
    let text = "See https://example.com/a.html\ndiff --git a/pkg/a.py b/pkg/a.py\n\
        index 0000000..b68c137\n--- /dev/null\n+++ b/pkg/a.py\n@@ -0,0 +1 @@\n+x\n";
    assert_eq!(project.run(text, &["review"]).code, 0);
    assert_eq!(project.run("in other.py:3", &["review"]).code, 2);
    project.write("notes.md", "other.py is gone\n");
    assert_eq!(project.run("@notes.md", &[]).code, 0);
}

#[test]
fn withheld_text_counts_for_nothing_in_a_rank() {
    let project = project();
    project.write("left/fix.patch", diff(WITHHELD[1], &["the acquisition of Contoso"; 9]));
    project.write("left/notes.md", "Nothing yet.\n");
    let ledger = project.audit("the Contoso acquisition @left/", &["--fit"]).err;
    assert!(ledger.contains("fix.patch") && !ledger.to_lowercase().contains("contoso"), "{ledger}");
}

#[test]
fn a_path_from_elsewhere_counts_unless_it_names_another_file() {
    let project = project();
    project.write("pkg/private/README.md", "x");
    project.write("README.md", "x");
    #[cfg(unix)]
    project.link("notes", ".env");
    project.write(".env", "x");
    for (path, is_withheld) in [
        ("plan.md", true),
        ("private/deleted.md", true),
        ("checkout/pkg/private/plan.md", true),
        ("notes", cfg!(unix)),
        ("README.md", false),
        ("a.py", false),
        ("other/plan.md", false),
    ] {
        for text in [diff(path, &["TEXT"]), format!("{path}:1:TEXT\n")] {
            assert_eq!(
                project.run(&text, &["review"]).out.contains("TEXT"),
                !is_withheld,
                "{text}"
            );
        }
    }
}

#[test]
fn a_run_of_hits_gives_way_to_one_line_and_is_not_followed() {
    let hits = "pkg/.env:1:A=1\npkg/.env:2:\n--\npkg/.env:9:B=2\npkg/a.py:1:x\n";
    let run = project().audit(hits, &["--follow", "why"]);
    let kept = "pkg/.env:1:[... the lines of this file are withheld: secret ...]\npkg/a.py:1:x\n";
    assert!(run.out.contains(&format!("<stdin>\n{kept}</stdin>")), "{}", run.out);
    assert_eq!(run.warnings(), ["pkg/.env withheld"]);
    assert!(run.rows().contains(&"pkg/.env skipped secret".into()), "{:?}", run.rows());
}

#[test]
fn what_only_looks_like_a_hit_is_unchanged() {
    let project = project();
    project.write(".refinjectignore", "build\n*.md\n");
    let text = ".env: .env.example\n\tcp $< $@\npkg/.env:\nbuild:all\n.key:hover {\nsee a.md:3:here\n\
        pkg/private/plan.md:1:1: warning\npkg/.env\na.py\n";
    let run = project.audit(text, &["review"]);
    assert!(run.out.contains(text) && run.warnings().is_empty(), "{}", run.out);
}

#[test]
fn rules_that_cannot_be_read_fail_the_run_when_a_saved_patch_needs_them() {
    let project = Project::with(&[("fix.patch", &diff("d/a", &["HIDDEN"])), ("d/a", "x")]);
    project.write("d/.refinjectignore", "a\0");
    let run = project.run("@*.patch", &[]);
    assert_eq!((run.code, run.out.as_str()), (2, ""));
}

const PLAN: &str = "/* HIDDEN margin\n * HIDDEN \"quoted\"\n */\nreturn the_margin;\n";

fn with_plan() -> Project {
    let project = project();
    project.write("pkg/private/plan.c", PLAN);
    project.write("pkg/open.c", "return the_margin;\n");
    project.write(".env", "HOST=HIDDEN.example\n");
    project
}

#[test]
fn a_prompt_loses_its_quotes_and_keeps_its_own_words() {
    let project = with_plan();
    let secret = "password: q7Zx2Lm9Kd4Rw";
    let diffs = diff("db.yml", &[secret]) + &diff(".env", &["HIDDEN"]);
    for after in
        ["```\nthanks", "- check @pkg/a.py", "@pkg/a.py too", "\nand mine, password: a1b2c3d4"]
    {
        for format in FORMATS {
            let run = project.audit(format!("review:\n{diffs}{after}"), &[format]);
            assert!(!run.out.contains("HIDDEN") && !run.out.contains("q7Zx"), "{}", run.out);
            assert_eq!(run.warnings(), ["prompt withheld", "prompt redacted"]);
            assert!(format != FORMATS[0] || run.out.ends_with(after), "{}", run.out);
            assert!(format != MARKERS || !run.out.contains("@pkg"), "{}", run.out);
        }
    }
    let followed = project.run(format!("{diffs}and see pkg/open.c:1"), &["--follow"]);
    assert!(followed.files().contains(&"pkg/open.c"), "{}", followed.err);
    let words = "pkg/private/plan.c:2 is odd, and .env: what is it for?\nprocess.env has none";
    assert_eq!(project.run(words, &[]).out, words);
    assert_eq!(
        project.run("is HOST=HIDDEN.example in .env right?", &[]).out,
        "is [... the lines of this file are withheld: secret ...] in .env right?"
    );
}

#[test]
fn a_reference_that_starts_a_line_is_no_hit() {
    let project = project();
    project.write("pkg/secrets.yaml", "database:\n  host: KEPT\n");
    let prompt = "@pkg/secrets.yaml:database explain it";
    let out = project.run(prompt, &[]).out;
    assert!(out.contains("KEPT") && out.ends_with(prompt), "{out}");
}

#[test]
fn the_words_between_two_quotes_stay() {
    let project = project();
    let lines = ["A=hidden.one", &format!("B={}", "b".repeat(46))];
    project.write(".env", lines.join("\n"));
    let note = "[... the lines of this file are withheld: secret ...]";
    for form in [
        "in .env, is A or B wrong?",
        "in .env, is A right?\nor is B right?",
        ".env has\nA\nso is B odd?",
    ] {
        let prompt = form.replace('A', lines[0]).replace('B', lines[1]);
        assert_eq!(project.run(&prompt, &[]).out, form.replace(['A', 'B'], note));
    }
    assert_eq!(project.run(r#"".env\nA=hidden.one\nC=1""#, &[]).out, note);
}

#[test]
fn lines_go_from_a_text_that_names_their_file() {
    let project = with_plan();
    project.write("pkg/private/my notes.txt", "HIDDEN in a note\n");
    project.write("credentials", "HIDDEN in a bare name\n");
    for text in [
        "pkg/private/plan.c:2: * HIDDEN \"quoted\"",
        "==> ./pkg/private/plan.c <==\n/* HIDDEN margin\n\n * HIDDEN \"quoted\"",
        "1 | /* \x1b[31mHIDDEN\x1b[m margin\n --> /ci/checkout/pkg/private/plan.c:1:4",
        r#"{"path":"pkg\\private\\plan.c","text":" * HIDDEN \"quoted\"\n"}"#,
        "at /app/private/plan.c:1\n/* HIDDEN margin",
        "请看pkg/private/plan.c的开头\n/* HIDDEN margin",
        "In plan.c line 1:\n/* HIDDEN margin",
        "1a2b3c my notes.txt (t 1) HIDDEN in a note",
        "+ cat credentials\nHIDDEN in a bare name",
    ] {
        let text = format!("{text}\nKEPT\n");
        project.write("ci.log", &text);
        for (stdin, args) in [(&text[..], &["why"][..]), (&text, &[]), ("@ci.log", &[])] {
            let out = project.run(stdin, args).out;
            assert!(!out.contains("HIDDEN") && out.contains("KEPT"), "{out}");
            assert_eq!(out.matches("withheld").count(), 1, "{out}");
        }
    }
}

#[test]
fn lines_stay_where_they_are_no_secret_or_name_no_file() {
    let project = with_plan();
    for text in [
        "process.env\nHOST=HIDDEN.example\n".into(),
        "pkg/private/plan.c, pkg/open.c\nreturn the_margin;\n".into(),
        format!("see .env\n{}", diff("pkg/a.py", &["HOST=HIDDEN.example", "[a] .env:1:A=1"])),
    ] {
        assert!(project.run(&text, &["why"]).out.contains(&text), "{text}");
    }
}

#[test]
fn another_file_is_compared_only_where_a_line_starts_with_the_path() {
    let project = with_plan();
    project.write("hits.txt", "pkg/private/plan.c:2: * HIDDEN \"quoted\"\nreturn the_margin;\n");
    let out = project.run("@hits.txt", &[]).out;
    assert!(!out.contains("HIDDEN") && out.contains("2\treturn the_margin;"), "{out}");
}

#[test]
fn naming_a_secret_frees_it_and_a_stranger_cannot_test_a_guess() {
    let project = with_plan();
    let guesses = "see .env\nHOST=wrong.example\nHOST=HIDDEN.example\n";
    assert_eq!(project.run(guesses, &["--untrusted"]).out, guesses);
    assert!(project.run(guesses, &["@.env"]).out.contains(guesses));
    assert!(!project.run(guesses, &["@.env", "--untrusted"]).out.contains("HIDDEN"));
}

#[test]
fn neither_withheld_text_nor_its_note_leads_anywhere() {
    let project = project();
    project.write("pkg/private/rate.py", "acquire(contoso) @lure.py\n");
    project.write("lure.py", "def acquire(contoso): pass\n");
    project.write("note.py", "def withheld_lines(excluded): pass\n");
    let text = "error in pkg/private/rate.py\n  acquire(contoso) @lure.py\n";
    for args in [&["--auto", "--root=."][..], &["--auto", "--root=.", "why the error?"]] {
        let ledger = project.audit(text, args).err;
        assert!(!ledger.contains("\"lure") && !ledger.contains("note.py"), "{ledger}");
    }
}
