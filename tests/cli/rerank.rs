//! `--rerank`, with shell scripts in place of a model.

use std::fs;
use std::process::Stdio;

use crate::project::*;
use crate::server::*;

const ASK: &str = "why is my bill so high? see the basket";
/// Starts a grandchild that holds the pipes, and notes both processes.
const FORK: &str = "sleep 600 & echo $$ $! >../pids.new; mv ../pids.new ../pids";

fn shop() -> Project {
    Project::with(&[
        (".git/HEAD", ""),
        ("shop/basket.py", "def basket_step(items):\n    return len(items)\n"),
        ("shop/tax.py", "RATE = 2\n\n\ndef levy_on(amount):\n    return amount * W_LEVY\n"),
        ("shop/till.py", "def ring_up(goods):\n    return W_TILL\n"),
    ])
}

/// The flag for a model that keeps its request and then runs `script`.
fn model(project: &Project, script: &str) -> &'static str {
    project.write("../my model.sh", format!("cat >>../request\n{script}\n"));
    project.write("../request", "");
    "--rerank=sh '../my model.sh'"
}

fn request(project: &Project) -> String {
    fs::read_to_string(project.top.join("request")).unwrap()
}

/// Waits for the processes of [`FORK`] to end. A zombie has ended.
fn assert_none_is_left(project: &Project) {
    for pid in fs::read_to_string(project.top.join("pids")).unwrap().split_whitespace() {
        let script = format!("kill -0 {pid} && ! grep -q zombie /proc/{pid}/status");
        wait_until(|| project.shell(&script).code != 0);
    }
    fs::remove_file(project.top.join("pids")).unwrap();
}

#[test]
fn picks_and_words_lead_to_code() {
    let project = shop();
    for reply in [
        "shop/tax.py:4",
        "REPLY, I think:\n```\n1. `shop/tax.py#levy_on`\n```",
        "- **shop/tax.py**",
    ] {
        let script = format!("echo '{reply}'; echo 'words: ring_up'; echo chatter >&2");
        let run = project.audit(ASK, &[model(&project, &script), "--strict"]);
        assert!(run.out.contains("W_LEVY") && run.out.contains("W_TILL"), "{reply}: {run:?}");
        assert!(!run.out.contains("REPLY") && run.out.ends_with(ASK), "{run:?}");
        assert!(run.err.contains(r#""link":"picked""#) && run.warnings().is_empty(), "{run:?}");
        let request = request(&project);
        assert!(request.matches(ASK).count() == 1 && request.contains("basket.py: basket_step:1"));
        let account = serde_json::json!({"request_chars": request.chars().count(), "picked": 1});
        assert_eq!(run.ledger()["rerank"], account);
    }
    let run = project.run(ASK, &[model(&project, "echo shop/tax.py:4")]);
    let size = request(&project).chars().count();
    let line = format!("- --rerank  was sent {size} characters, and picked 1 place");
    assert!(run.entries().contains(&line.as_str()), "{}", run.err);
}

#[test]
fn a_picked_function_is_whole_though_its_string_is_not_indented() {
    let project = shop();
    let help = "Some more help.\n\n".repeat(200);
    let go = format!("func usage() string {{\n\treturn `\n{help}` + W_END\n}}\n");
    project.write("shop/help.go", format!("package shop\n\n{go}"));
    project.write("shop/help.rb", format!("def usage\n  puts <<TEXT\n{help}TEXT\n  W_END\nend\n"));
    for reply in ["help.go:3", "help.go#usage", "help.rb:1"] {
        let run = project.run(ASK, &[model(&project, &format!("echo '{reply}'"))]);
        assert_eq!(run.out.matches("Some more help.").count(), 200, "{reply}: {run:?}");
        assert!(run.out.contains("W_END"), "{reply}: {run:?}");
    }
}

#[test]
fn the_request_keeps_references_and_the_titles_of_tests() {
    let project = shop();
    project.write("basket.test.js", "it('adds a levy', () => {\n  basket()\n})\n");
    project.run("why is @shop/tax.py in the basket?", &[model(&project, "")]);
    let request = request(&project);
    assert!(
        request.contains("why is \\@shop/tax.py in") && request.contains("adds a levy:1"),
        "{request}"
    );
}

#[test]
fn the_request_is_small_and_withholds() {
    let project = shop();
    project.write(".refinjectignore", "private/\n");
    project.write("private/basket.py", "def basket_HIDDEN():\n    pass\n");
    project.write(".env", "BASKET=HIDDEN\n");
    let token = format!("ghp_{}", "aB3dE5gH7jK9".repeat(3));
    let diff = |path: &str, line: &str| {
        format!(
            "diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-x\n+{line}\n"
        )
    };
    let piped = diff("private/basket.py", "basket_HIDDEN")
        + &diff("shop/basket.py", &format!("basket = '{token}'"));
    for piped in [piped.clone(), piped + &"mail @../up about the basket\n".repeat(3000)] {
        assert_eq!(project.run(piped, &[model(&project, "echo shop/tax.py"), ASK]).code, 0);
        let request = request(&project);
        assert!(request.contains(ASK) && request.chars().count() <= 24_000);
        assert!(!request.contains("HIDDEN") && !request.contains(&token), "{request}");
        assert_eq!(request.matches('@').count(), request.matches("\\@").count());
    }
}

#[test]
fn a_reply_points_only_at_what_is_searched() {
    let (project, server) = (shop(), Server::of(&[("/x", PLAIN, b"HIDDEN")]));
    project.write(".refinjectignore", "private/\n");
    project.write(".gitignore", "local.py\n");
    for name in ["private/a.py", ".env", "local.py", "../up.py", ".git/description"] {
        project.write(name, "HIDDEN\n");
    }
    let script = format!(
        "printf '%s\\n' private/a.py:1 .env local.py ../up.py:1 @../up.py {}/up.py @{}/x \
         .git/description shop/tax.py:4 'words: HIDDEN'",
        project.top.display(),
        server.url
    );
    let run = project.run(ASK, &[&server.allow, model(&project, &script)]);
    assert!(run.code == 0 && !run.out.contains("HIDDEN"), "{run:?}");
    assert!(run.err.contains("picked 1 place"), "{}", run.err);
    assert!(server.requests().is_empty());
}

#[test]
fn a_failure_is_plain_auto_with_a_warning() {
    let project = shop();
    let plain = project.run(ASK, &["-a"]).out;
    for (script, timeout, why) in [
        ("echo shop/tax.py; echo 'no such key' >&2; exit 1", "60", "sh failed (no such key), so"),
        ("echo I cannot help; echo hm >&2", "60", "sh named nothing of use (hm), so"),
        ("echo 'words: no_such_name'", "60", "sh named nothing of use, so"),
        ("echo https://me:hunter22@x.test/ >&2; exit 1", "60", "(https://me:[REDACTED"),
        ("yes shop/tax.py", "60", "sh wrote too much, so"),
        ("sleep 600", "0.2", "sh timed out, so"),
        ("exec sleep 600 >&- 2>&-", "0.2", "sh timed out, so"),
        ("yes >&2", "0.2", "sh timed out"),
    ] {
        let flags = [model(&project, script), "--timeout", timeout];
        let run = project.audit(ASK, &flags);
        assert_eq!((run.code, &run.out), (0, &plain), "{script}");
        assert!(run.warnings() == ["--rerank rerank"] && run.err.contains(why), "{}", run.err);
        let run = project.run(ASK, &[&flags[..], &["--strict", "--quiet"]].concat());
        assert!(run.code == 1 && run.out.is_empty() && run.err.contains(why), "{run:?}");
    }
}

#[test]
fn bad_commands_are_exit_2() {
    for (flags, why) in [
        (&["--rerank=no-such-model --key=HIDDEN"][..], "could not start no-such-model: "),
        (&["--rerank=KEY=HIDDEN llm"], "could not start KEY=: "),
        (&["--rerank="], "write a model's command"),
        (&["--rerank=llm 'a"], "close its quote"),
        (&["--rerank=llm", MARKERS], "Drop --rerank"),
    ] {
        let run = shop().run(ASK, flags);
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(why), "{run:?}");
        assert!(!run.err.contains("HIDDEN"));
    }
}

#[test]
fn it_has_no_shell_and_need_not_read() {
    let project = shop();
    let run = project.run(lines(3000), &["--rerank=echo shop/tax.py:4 >made", "--strict", ASK]);
    assert!(
        run.err.contains("picked 1 place") && !project.root.join("made").exists(),
        "{}",
        run.err
    );
}

#[test]
fn it_is_not_asked_where_nothing_is_searched() {
    let project = Project::of(&["a.txt"]);
    let run = project.audit("sum up @a.txt", &[model(&project, "echo a.txt"), "--strict"]);
    assert_eq!((run.files(), request(&project).as_str()), (vec!["a.txt"], ""));
    assert!(run.ledger()["rerank"].is_null());
}

#[test]
fn a_grandchild_neither_holds_up_the_run_nor_outlives_it() {
    let project = shop();
    for (end, timeout, warnings) in
        [("echo shop/tax.py", "600", 0), ("yes", "600", 1), ("wait", "3", 1)]
    {
        let flag = model(&project, &format!("{FORK}; {end}"));
        assert_eq!(project.audit(ASK, &[flag, "--timeout", timeout]).warnings().len(), warnings);
        assert_none_is_left(&project);
    }
}

#[test]
fn the_command_ends_when_refinject_is_killed() {
    let project = shop();
    let mut command = project.command(BINARY);
    command.args([model(&project, &format!("{FORK}; wait")), ASK]).stdin(Stdio::null());
    let mut running = command.spawn().unwrap();
    wait_until(|| project.top.join("pids").exists());
    running.kill().unwrap();
    running.wait().unwrap();
    assert_none_is_left(&project);
}

/// What a terminal shows of a run, while `keys` writes what is typed.
#[cfg(target_os = "linux")]
fn on_a_terminal(project: &Project, script: &str, keys: &str) -> String {
    let command = format!("refinject -n \\\"{}\\\" basket", model(project, script));
    project.shell(&format!("({keys}) | script -fqec \"{command}\" ../screen")).out
}

#[test]
#[cfg(target_os = "linux")]
fn the_progress_line_names_the_command_and_ctrl_c_ends_it() {
    if has("script") {
        let project = shop();
        let keys = "for _ in {1..600}; do grep -qs Waiting ../screen && [ -e ../pids ] && break; \
                    sleep 0.1; done; printf '\\3'";
        let screen = on_a_terminal(&project, &format!("trap '' INT; {FORK}; wait"), keys);
        assert!(screen.contains("Waiting for sh to pick the code..."), "{screen:?}");
        assert!(!screen.contains("Injected"), "{screen:?}");
        assert_none_is_left(&project);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn asking_for_a_password_is_a_warning() {
    if has("script") {
        for script in ["read password </dev/tty", "stty -echo </dev/tty; sleep 600"] {
            let screen = on_a_terminal(&shop(), script, ":");
            assert!(screen.contains("sh tried to use the terminal, so"), "{screen:?}");
        }
    }
}
