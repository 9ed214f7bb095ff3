//! Under `--auto`, wording is evidence and never a switch, and the ledger says what was not found.

use serde_json::json;

use crate::auto::{DIFF, filler, marks, shop};
use crate::project::Project;

#[test]
fn a_diff_brings_the_same_code_whatever_is_asked() {
    let project = shop();
    for prompt in [
        "review this for typos and bugs",
        "write a commit message",
        "did I miss any callers?",
        "is it safe to deploy?",
        "帮我看看",
    ] {
        assert_eq!(marks(&project.run(DIFF, &["-a", prompt])), "CALLER LEVY TEST", "{prompt}");
    }
}

#[test]
fn a_question_beside_a_diff_adds_its_answer() {
    let run = shop().run(DIFF, &["-a", "and where is `MAX_REDIRECTS` set?"]);
    assert_eq!(marks(&run), "ANSWER CALLER LEVY TEST");
}

#[test]
fn a_word_that_no_file_holds_is_reported() {
    let (project, prompt) = (shop(), "what is the levy on a xylophone?");
    assert_eq!(project.audit(prompt, &["-a"]).ledger()["unmatched"], json!(["xylophone"]));
    assert!(project.run(prompt, &["-a"]).err.contains("No searched file holds xylophone"));
}

#[test]
fn the_uses_of_a_name_are_counted_whether_or_not_they_fit() {
    let project =
        Project::with(&[(".git/HEAD", ""), ("hat.py", "def doffed_at():\n    return 1\n")]);
    let counts = |budget| project.audit("what uses doffed_at?", &["-a", budget]).ledger();
    assert_eq!(counts("-b9k")["names"], json!([{"name": "doffed_at", "uses": 0, "shown": 0}]));
    for n in 0..40 {
        project.write(format!("page{n}.html"), "<p>{{ hat.doffed_at }}</p>\n");
    }
    assert_eq!(counts("-b9k")["names"], json!([{"name": "doffed_at", "uses": 40, "shown": 40}]));
    let tight = project.audit("what uses doffed_at?", &["-a", "-b1k"]);
    let shown = tight.out.matches("hat.doffed_at").count();
    assert!(shown < 40);
    assert_eq!(tight.ledger()["names"], json!([{"name": "doffed_at", "uses": 40, "shown": shown}]));
}

#[test]
fn a_prompt_about_changes_that_has_none_is_offered_the_flag() {
    assert!(shop().run("review my changes", &["-a"]).err.contains("--diff adds"));
    assert!(!shop().run(DIFF, &["-a", "review my changes"]).err.contains("--diff"));
}

#[test]
fn a_file_too_large_to_search_is_named() {
    let project = shop();
    project.write("shop/huge.py", filler("row").repeat(4000) + "def quux_of():\n    pass\n");
    let err = project.run("where is quux_of defined?", &["-a"]).err;
    assert!(err.contains("huge.py is too large") && !err.contains("Nothing matches"), "{err}");
    assert!(project.run("@shop/huge.py where is quux_of?", &["-a"]).out.contains("def quux_of"));
}

#[test]
fn a_large_diff_keeps_its_source_before_its_translations() {
    let (project, mut diff) = (Project::with(&[(".git/HEAD", "")]), String::new());
    let mut add = |path: String, text: String| {
        let count = text.lines().count();
        diff += &format!("diff --git a/{path} b/{path}\n--- /dev/null\n+++ b/{path}\n");
        diff += &format!("@@ -0,0 +1,{count} @@\n");
        diff.extend(text.lines().map(|line| format!("+{line}\n")));
        project.write(path, text);
    };
    for locale in ["de-DE", "es-ES", "fr-FR", "ja-JP", "pt-BR"] {
        let labels = (0..200).map(|n| format!("\"label{n}\": \"text number {n}\",\n"));
        add(format!("public/messages/{locale}.json"), labels.collect());
    }
    for n in 0..30 {
        add(format!("src/route{n}.ts"), format!("export const route{n} = () => {n}\n"));
    }
    let run = project.run(&diff, &["-a", "-b12k", "review this"]);
    assert_eq!(run.out.matches("+export const route").count(), 30);
    assert!(run.files().iter().all(|path| !path.ends_with(".json")), "{:?}", run.files());
}
