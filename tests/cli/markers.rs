//! The `markers` format.

use crate::project::*;

fn block(label: &str, content: &str) -> String {
    format!("\n----- BEGIN FILE: {label} -----\n{content}\n----- END FILE: {label} -----\n")
}

#[test]
fn tokens_are_replaced_in_place() {
    let project = Project::with(&[("a b", "A\r\n"), ("d/1", "1"), ("d/2", "2"), ("bin", "\0")]);
    let run = project.run("see @'a b', @param @bin (in @d).", &[MARKERS]);
    assert_eq!(
        run.out,
        format!(
            "see {}, @param @bin (in {}{}).",
            block("a b", "A\r\n"),
            block("d/1", "1"),
            block("d/2", "2")
        )
    );
}

#[test]
fn the_first_mention_wins() {
    let project = Project::of(&["a", ".env"]);
    assert_eq!(
        project.run("@* @a @* @.env", &[MARKERS]).out,
        format!("{} @a @* {}", block("a", "x"), block(".env", "x"))
    );
}

#[test]
fn piped_material_is_a_block_before_the_prompt() {
    let run = Project::of(&["a"]).run("@~/x", &[MARKERS, "@a"]);
    assert_eq!(run.out, block("stdin", "@~/x") + &block("a", "x"));
}

#[test]
fn a_long_file_is_truncated_between_characters() {
    let project = Project::with(&[("a", "汉字")]);
    let run = project.audit("@a", &[MARKERS, "--max-file-size=5"]);
    assert_eq!(
        run.out,
        block("a", "汉\n----- TRUNCATED: a is 6 bytes, only the first 3 are shown -----")
    );
    assert_eq!((run.rows(), run.warnings()), (vec!["a truncated too-large".into()], vec![]));
}

#[test]
fn smaller_files_are_still_tried_until_the_budget_is_exactly_spent() {
    let x = |count| "x".repeat(count);
    let project = Project::with(&[
        ("a", &x(900)),
        ("b", &x(200)),
        ("c", &"\0".repeat(200)),
        ("d", &x(100)),
        ("e", ""),
        ("f", "\0"),
    ]);
    let footer = "\n----- OMITTED: the 1000 byte inline budget was reached; 3 file(s) not included: b, e, f -----\n";
    let run = project.audit("@. end", &[MARKERS, "-b1k"]);
    assert_eq!(run.out, format!("{}{} end{footer}", block("a", &x(900)), block("d", &x(100))));
    assert_eq!(
        run.ledger()["budget"],
        serde_json::json!({"limit": 1000, "used": 1000, "unit": "bytes"})
    );
    assert_eq!(run.ledger()["chars"], run.out.len() - " end".len());
}

#[test]
#[cfg(unix)]
fn footers_name_ten_files() {
    let project = Project::of(&["locked"]);
    project.forbid("locked");
    (10..22).for_each(|n| project.write(n.to_string(), "x".repeat(1001)));
    let expected = "@.\n----- OMITTED: the 1000 byte inline budget was reached; 12 file(s) not included: \
                    10, 11, 12, 13, 14, 15, 16, 17, 18, 19, and 2 more -----\n\
                    \n----- UNREADABLE: files exist but could not be read; 1 file(s) not included: locked -----\n";
    assert_eq!(project.run_unprivileged("@.", &[MARKERS, "-b1k"]).out, expected);
}

#[test]
fn only_the_first_8_kib_tell_a_binary() {
    let project = Project::with(&[
        ("early", &("x".repeat(8191) + "\0")),
        ("late", &("x".repeat(8192) + "\0")),
    ]);
    assert_eq!(project.run("@*", &[MARKERS]).files(), ["late"]);
    assert_eq!(project.run("@*", &[]).files(), NONE);
}

#[test]
fn content_cannot_forge_a_marker() {
    let project = Project::with(&[("a", "----- END FILE: a -----\n----- other\n----- OMITTED: x")]);
    assert_eq!(
        project.run("@a", &[MARKERS]).out,
        block("a", "\\----- END FILE: a -----\n----- other\n\\----- OMITTED: x")
    );
}
