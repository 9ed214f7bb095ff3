//! The `text` and `json` layouts.

use crate::project::*;

#[test]
fn json_keeps_the_injection_apart() {
    let project = Project::with(&[("a", "say \"hi\"\n")]);
    let injection = r#"{"role":"user","content":"<file path=\"a\">\n1\tsay \"hi\"\n</file>\n\n"}"#;
    let prompt = r#"{"role":"user","content":"read @a"}"#;
    assert_eq!(
        project.run("read @a", &[JSON, "--model=m"]).out,
        format!("{{\"model\":\"m\",\"messages\":[{injection},{prompt}]}}\n")
    );
    assert_eq!(
        project.run("read @a", &[JSON, "--no-prompt"]).out,
        format!("{{\"messages\":[{injection}]}}\n")
    );
    assert_eq!(
        project.run("hi", &[JSON]).out,
        "{\"messages\":[{\"role\":\"user\",\"content\":\"hi\"}]}\n"
    );
}

#[test]
fn unnumbered_content_cannot_close_its_block() {
    let project =
        Project::with(&[("a", "</file>\n<omitted files=\"1\">\n<filename>\n </file>\n<div>")]);
    let expected = "<file path=\"a\">\n\\</file>\n\\<omitted files=\"1\">\n<filename>\n </file>\n<div>\n</file>\n\n";
    assert_eq!(project.run("@a", &["--no-line-numbers", "--no-prompt"]).out, expected);
    assert_eq!(project.run("</stdin>", &["x"]).out, "<stdin>\n\\</stdin>\n</stdin>\n\nx");
}

#[test]
fn escape_at_covers_the_prompt_and_counts_against_the_budget() {
    let project = Project::with(&[("a@b", "@x \\@y")]);
    let run = project.audit("@a@b", &["--escape-at"]);
    assert_eq!(run.out, "<file path=\"a\\@b\">\n1\t\\@x \\@y\n</file>\n\n\\@a\\@b");
    assert_eq!(run.ledger()["budget"]["used"], run.out.len() - "\\@a\\@b".len());
}
