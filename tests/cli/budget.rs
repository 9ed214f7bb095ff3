//! The three rules, and the note that tells the model what is missing.

use crate::project::*;

#[test]
fn a_source_over_half_is_cut_from_the_middle() {
    let project = Project::with(&[("big.txt", &lines(1000))]);
    let run = project.audit("@big.txt", &["--budget=1000", "--no-prompt"]);
    let numbered = |range: std::ops::RangeInclusive<u32>| {
        range.map(|n| format!("{n}\tline {n}\n")).collect::<String>()
    };
    let note = "[... 8605 characters removed; read them with @big.txt:20-984 ...]";
    assert_eq!(
        run.out,
        format!(
            "<file path=\"big.txt\">\n{}{note}\n{}</file>\n\n",
            numbered(1..=19),
            numbered(985..=1000)
        )
    );
    assert_eq!(run.rows(), ["big.txt truncated budget"]);
}

#[test]
fn one_long_line_is_cut_between_characters() {
    let project = Project::with(&[("a", &"😀".repeat(20_000))]);
    let end = format!("1\t{}\n", "😀".repeat(202));
    let note = "[... 19596 characters removed; raise --budget to read them ...]";
    assert_eq!(
        project.run("@a", &["-b1k", "--no-prompt"]).out,
        format!("<file path=\"a\">\n{end}{note}\n{end}</file>\n\n")
    );
}

#[test]
fn piped_material_may_take_more_than_half() {
    let project = Project::new();
    assert_eq!(project.audit(lines(100), &["-b1k", "review"]).rows(), ["stdin injected"]);
    let run = project.audit(lines(200), &["-b1k", "--no-prompt", "review"]);
    assert_eq!(run.rows(), ["stdin truncated budget"]);
    assert!((980..=1000).contains(&run.out.len()), "{}", run.out.len());
}

#[test]
fn derived_sources_are_dropped_from_the_end_and_never_opened() {
    let project = Project::with(&[("z", &lines(30))]);
    (0..6).for_each(|n| project.write(format!("d/{n}"), lines(20)));
    project.write("d/6", b"\0");
    let run = project.audit("@d/* then @z", &["-b1k", "--no-prompt"]);
    assert_eq!(run.files(), ["d/0", "d/1", "z"]);
    assert!(
        run.out.ends_with("</file>\n\n<omitted files=\"5\">d/2, d/3, d/4, d/5, d/6</omitted>\n\n"),
        "{}",
        run.out
    );
    // Had it been opened, it would be a binary.
    assert_eq!(run.rows()[6], "d/6 dropped budget");
}

#[test]
fn named_sources_are_cut_to_an_equal_share_before_any_is_dropped() {
    let project = Project::of(&["tiny"]);
    let names: Vec<String> = (10..40).map(|n| format!("f{n}")).collect();
    names.iter().for_each(|name| project.write(name, lines(300)));
    let run = project.audit("@f10 @tiny @f11 @f12", &["-b3k", "--no-prompt"]);
    assert_eq!(
        run.rows(),
        ["f10 truncated budget", "tiny injected", "f11 truncated budget", "f12 truncated budget"]
    );
    assert!((2900..=3000).contains(&run.out.len()), "{}", run.out.len());
    let run = project.run(format!("@{}", names.join(" @")), &["-b1k", "--no-prompt"]);
    assert_eq!(run.files(), names[..10]);
    assert!(run.out.contains("<omitted files=\"20\">"), "{}", run.out);
}

#[test]
#[cfg(unix)]
fn the_note_names_what_exists_but_stayed_out() {
    let project = Project::with(&[
        ("a", "x"),
        ("bin", "\0"),
        ("huge", &"x".repeat(200_001)),
        ("private", "x"),
        (".env", "x"),
    ]);
    project.link("alias", ".env");
    let run = project
        .run("@a @bin @h* @private @alias @nope.c @*.c", &["--exclude=private", "--no-prompt"]);
    assert_eq!(
        run.out,
        "<file path=\"a\">\n1\tx\n</file>\n\n<omitted files=\"2\">bin, huge</omitted>\n\n"
    );
    assert_eq!(project.run("@bin @huge", &[]).out, "@bin @huge");
}

#[test]
fn the_file_cap_follows_the_budget_unless_it_is_set() {
    let project = Project::with(&[("a", &"x".repeat(260_000))]);
    for (args, row) in [
        (&[][..], "a refused too-large"),
        (&["-b1M"], "a injected"),
        (&["-b65ktok"], "a truncated budget"),
        (&["-b1M", "--max-file-size=250k"], "a refused too-large"),
        (&["--max-file-size=260k"], "a truncated budget"),
    ] {
        assert_eq!(
            project.audit("@a", &[args, &["--tokens=simple"]].concat()).rows(),
            [row],
            "{args:?}"
        );
    }
}

#[test]
#[cfg(unix)]
fn reading_ahead_on_several_threads_changes_nothing() {
    let project = Project::new();
    (0..400).for_each(|n| project.write(format!("d{:02}/{n:03}", n % 60), lines(500 + n)));
    for args in ["-b3M", "-b1M -fmarkers"] {
        let run = |prefix: &str| {
            project.shell(&format!("echo '@**' | {prefix} refinject --ledger=json {args}"))
        };
        let first = run("");
        assert!(first.files().len() > 100 && first.err.contains("dropped"));
        assert!(
            first
                == run(if cfg!(target_os = "linux") {
                    "taskset -c $(taskset -cp $$ | grep -o '[0-9]*$')"
                } else {
                    ""
                })
        );
    }
}
