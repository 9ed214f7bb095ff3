//! The manual's recipes, taken from the committed page and run as they stand.

use serde_json::{Value, json};

use crate::definitions::CART;
use crate::generated::committed;
use crate::project::*;
use crate::server::*;

fn recipe(title: &str) -> String {
    let manual = std::fs::read_to_string(committed("man/refinject.1")).unwrap();
    let plain = [("\\&", ""), ("\\-", "-"), ("\\(aq", "'"), ("\\e", "\\")];
    let manual = plain.iter().fold(manual, |text, (escape, plain)| text.replace(escape, plain));
    let (_, section) = manual.split_once(&format!(".SS {title}\n")).unwrap();
    section.split_once(".EX\n").unwrap().1.split_once(".EE\n").unwrap().0.into()
}

/// Makes `script` a command of this name, ahead of any that is installed.
fn install(project: &Project, name: &str, script: &str) {
    project.write("../script", script);
    // Copied by another process: a file that this one has open for writing cannot be run.
    assert_eq!(project.shell(&format!("install -m755 ../script {name}")).code, 0);
}

fn with_commands(project: &Project, script: &str) -> Run {
    project.shell(&format!("PATH={}:$PATH; {script}", project.top.display()))
}

const COMMIT: &str = "git -c user.name=test -c user.email=test@example.com commit -qm change";
const CHANGED: &str = "3\tdef helper():\n4\t    return vouchers\n";

/// A repository with one change that is not committed, and a model that repeats what it hears.
fn repository_with_a_change() -> Project {
    let project = Project::with(&[("cart.py", CART), ("NOTES", &lines(30_000))]);
    install(&project, "../llm", "#!/bin/sh\ncat");
    assert_eq!(project.shell(&format!("git init -qb main && git add . && {COMMIT}")).code, 0);
    project.write("cart.py", CART.replace("return 1", "return vouchers"));
    project
}

#[test]
fn ask_review_explain_and_copy() {
    let project = repository_with_a_change();
    install(&project, "../make", "#!/bin/sh\necho 'cart.py:4: failed' >&2");
    install(&project, "../pbcopy", "#!/bin/sh\ncat");
    for title in
        ["Ask about a repository", "Review a change", "Explain a failure", "Copy to the clipboard"]
    {
        let heard = with_commands(&project, &recipe(title)).out;
        assert!(heard.contains(CHANGED), "{title}: {heard}");
    }
}

#[test]
fn review_before_each_commit() {
    let project = repository_with_a_change();
    install(&project, ".git/hooks/pre-commit", &recipe("Review before each commit"));
    // Git shows a hook's output on stderr.
    let reviewed = with_commands(&project, &format!("git add . && {COMMIT}"));
    assert!(reviewed.code == 0 && reviewed.err.contains(CHANGED), "{}", reviewed.err);
    let empty = with_commands(&project, &format!("{COMMIT} --allow-empty"));
    assert_eq!((empty.code, empty.err.as_str()), (0, ""));
    install(&project, "../llm", "#!/bin/sh\nexit 1");
    assert_eq!(with_commands(&project, &format!("git rm -q NOTES && {COMMIT}")).code, 0);
}

#[test]
fn read_code_into_an_editor() {
    if !has("vim") {
        return;
    }
    let project = repository_with_a_change();
    project.write("../commands", recipe("Read code into an editor") + ":wq\n");
    assert_eq!(project.shell("vim -es -u NONE ../buffer <../commands").code, 0);
    let buffer = std::fs::read_to_string(project.top.join("buffer")).unwrap();
    assert!(buffer.trim_start().starts_with("<file path=\"cart.py\""), "{buffer}");
    assert!(buffer.contains("def total(") && !buffer.contains("Injected"), "{buffer}");
}

#[test]
fn give_a_coding_agent_the_tool() {
    let recipe = recipe("Give a coding agent the tool");
    let command = recipe.lines().last().unwrap().replace("your question", "where are vouchers?");
    let heard = repository_with_a_change().shell(&format!("echo STDIN | {command}")).out;
    assert!(heard.contains(CHANGED) && !heard.contains("STDIN"), "{heard}");
}

#[test]
fn call_a_model_from_a_script() {
    if !has("llm") {
        return;
    }
    let mut project = Project::of(&["src/a.rs"]);
    project.set("LLM_MODEL", "echo");
    install(&project, "../ask", &recipe("Call a model from a script"));
    let heard = |script: &str| {
        serde_json::from_str::<Value>(&with_commands(&project, script).out).unwrap()["prompt"]
            .clone()
    };
    let expected = "<file path=\"src/a.rs\">\n1\tx\n</file>\n\n@src/** explain\n";
    assert_eq!(heard("ask '@src/a.rs explain'"), expected.replace("**", "a.rs"));
    assert_eq!(heard("echo '@src/** explain' | refinject | llm"), expected);
    let refused = with_commands(&project, "ask @../secret");
    assert_eq!((refused.code, refused.out.as_str()), (3, ""));
}

/// The echo model's reply is JSON that holds its system prompt, so that can name a place.
#[test]
fn rerank_with_the_real_llm() {
    if !has("llm") {
        return;
    }
    let project = Project::with(&[(".git/HEAD", ""), ("cart.py", CART), ("till.py", "x = 1\n")]);
    let ask = "how is the total found?";
    let run = project.audit(ask, &["--rerank=llm -m echo -s 'read till.py:1 first'", "--strict"]);
    assert_eq!((run.code, run.warnings()), (0, vec![]), "{}", run.err);
    assert!(run.ledger()["rerank"]["picked"].as_u64() > Some(0), "{}", run.err);
    let run = project.run(ask, &["--rerank=llm -m no-such-model"]);
    assert!(run.code == 0 && run.err.contains("llm failed (Error: "), "{}", run.err);
}

#[test]
fn the_readme_repeats_that_recipe_exactly() {
    assert!(include_str!("../../README.md").contains(&recipe("Call a model from a script")));
}

#[test]
fn the_readme_s_transcript_is_true() {
    let (_, rest) = include_str!("../../README.md").split_once("```console\n$ ").unwrap();
    let (command, shown) = rest.split_once("```").unwrap().0.split_once('\n').unwrap();
    let project = Project::with(&[(".git/HEAD", ""), (".env", "KEY=1")]);
    let run =
        project.shell(&format!("cp '{}'/* . && {command}", committed("tests/cli/samples/shop")));
    assert_eq!(run.out + &run.err, shown);
}

#[test]
fn draft_commit_messages() {
    let project = Project::with(&[("CONTRIBUTING.md", "Be brief."), ("a", "mail @~/x\n")]);
    assert_eq!(project.shell("git init -q && git add a").code, 0);
    install(&project, ".git/hooks/prepare-commit-msg", &recipe("Draft commit messages"));
    install(&project, "../llm", "#!/bin/sh\ncat >../heard; echo 'Add a'");
    let commit = "GIT_EDITOR=true git -c user.name=test -c user.email=test@example.com commit -q";
    assert_eq!(
        with_commands(&project, &format!("{commit} && git log --format=%B")).out,
        "Add a\n\n"
    );
    let heard = std::fs::read_to_string(project.top.join("heard")).unwrap();
    let end = "+mail @~/x\n</stdin>\n\n<file path=\"CONTRIBUTING.md\">\n1\tBe brief.\n</file>\n\n\
               Write the commit message. Follow @CONTRIBUTING.md\n";
    assert!(heard.starts_with("<stdin>\ndiff --git a/a b/a\n") && heard.ends_with(end), "{heard}");

    project.write("Cargo.lock", lines(30_000));
    let log = with_commands(&project, &format!("git add . && {commit} && git log --format=%s"));
    assert_eq!(log.out, "Add a\nAdd a\n");
}

#[test]
fn expand_a_strangers_text_in_ci() {
    if !has("jq") {
        return;
    }
    let mut project = Project::of(&["a.rs", ".env", "deploy/hosts"]);
    project.set("OUT", "..");
    let body = "Thanks @john.doe! Pin @~1.2.3, see @.env @deploy/hosts @~/.ssh/id_rsa";
    project.set("ISSUE_BODY", body);
    let run =
        project.shell(&format!("set -euo pipefail\n{}", recipe("Expand a stranger's text in CI")));
    let out = "left out: john.doe (not-found)\nleft out: ~1.2.3 (outside-root)\nleft out: .env (secret)\n\
        left out: deploy/hosts (excluded)\nleft out: ~/.ssh/id_rsa (outside-root)\n";
    assert_eq!(run, Run { code: 0, out: out.into(), err: String::new() });
    let prompt = std::fs::read_to_string(project.top.join("prompt")).unwrap();
    assert_eq!(prompt, format!("<file path=\"a.rs\">\n1\tx\n</file>\n\n{body}\n\n@.\n"));
}

#[test]
fn stand_in_front_of_a_relays_backend() {
    let project = Project::of(&["a"]);
    install(&project, "../relay", &recipe("Stand in front of a relay's backend"));
    let call = |prompt: &str| {
        with_commands(&project, &format!("echo '{prompt}' | relay sed 1s/^/heard:/"))
    };
    assert_eq!(
        call("@a ok").out,
        "heard:\n----- BEGIN FILE: a -----\nx\n----- END FILE: a -----\n ok\n"
    );
    let refused = call("x@../a");
    assert_eq!((refused.code, refused.out.as_str()), (1, ""));
    assert!(refused.err.ends_with("call failed: it reaches outside the project\n"));
}

#[test]
fn feed_a_tool_that_expands_references_itself() {
    let project = Project::with(&[("notes.md", "see @.env"), (".env", "HIDDEN")]);
    install(&project, "../gemini", "#!/bin/sh\nexec refinject");
    let recipe = recipe("Feed a tool that expands references itself");
    let expected = "<file path=\"notes.md\">\n1\tsee \\@.env\n</file>\n\n\\@notes.md sum this up\n";
    assert_eq!(with_commands(&project, &recipe).out, expected);
    assert!(with_commands(&project, &recipe.replace("--escape-at", "")).out.contains("HIDDEN"));
}

#[test]
fn call_a_chat_endpoint() {
    if !has("curl") || !has("jq") {
        return;
    }
    let two = ["<file path=\"src/é\">\n1\tx\n</file>\n\n", "@src/** explain\n"].map(String::from);
    for (title, contents) in [
        ("Call a chat endpoint", &two[..]),
        ("Call a server that takes one user message", &[two.concat()]),
    ] {
        let (mut project, server) =
            (Project::of(&["src/é"]), Server::of(&[("/v1/chat/completions", PLAIN, b"answer")]));
        project.set("MODEL", "m");
        project.set("ENDPOINT", &server.url);
        assert_eq!(project.shell(&recipe(title)).out, "answer");
        let body: Value =
            serde_json::from_str(server.requests()[0].split_once("\r\n\r\n").unwrap().1).unwrap();
        let messages =
            Vec::from_iter(contents.iter().map(|text| json!({"role": "user", "content": text})));
        assert_eq!(body, json!({"model": "m", "messages": messages}));
    }
}
