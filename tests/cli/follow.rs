//! `--follow`: the code that a diff, an error or a search points at.

use crate::definitions::CART;
use crate::project::{MARKERS, Project, lines};

const FOLLOW: [&str; 2] = ["--follow", "why?"];
const DIFF: &str = "--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -3,2 +3,2 @@\n def helper():\n-    return 0\n+    return 1\n";

fn shop() -> Project {
    Project::with(&[("shop/cart.py", CART), ("notes", &lines(100)), (".git/HEAD", "")])
}

#[test]
fn a_line_brings_the_definition_that_holds_it() {
    let project = shop();
    let expected = project.run("@shop/cart.py#total", &["--no-prompt"]).out;
    for place in [
        "shop/cart.py:14:9: oops",
        "cart.py:14",
        "File \"/home/ci/app/shop/cart.py\", line 14",
        "FAILED shop/cart.py::Cart::total - assert",
        "```\n./shop/cart.py(14,1): error\n```",
    ] {
        assert_eq!(project.run(place, &["--follow", "--no-prompt"]).out, expected, "{place}");
    }
    assert_eq!(project.run("shop/cart.py:14", &["--follow", MARKERS]).code, 2);
}

#[test]
fn a_file_s_places_merge_and_files_keep_the_order_of_first_mention() {
    let run = shop().run(
        "notes:50:x\nshop/cart.py\nnotes:53:x\nnotes:999:x\n",
        &["--context=1", FOLLOW[0], FOLLOW[1]],
    );
    assert_eq!(
        (run.files(), run.line_numbers()),
        (vec!["notes", "shop/cart.py"], Vec::from_iter(49..=54))
    );
}

#[test]
fn what_a_named_source_shows_is_not_repeated() {
    let project = shop();
    assert_eq!(project.run("notes:50:x", &["--follow", "@notes"]).files(), ["notes"]);
    assert_eq!(project.run("notes:50:x", &["--follow", "@notes:50"]).line_numbers(), [50]);
    let run = project.run("notes:50:x", &["--follow", "@notes:1-40"]);
    assert_eq!(run.line_numbers(), Vec::from_iter(1..=70));
}

#[test]
fn a_place_is_followed_into_a_named_file_that_is_cut() {
    let project = Project::with(&[("big", &lines(1000))]);
    assert!(project.run("big:500:x", &["--follow", "-b4k", "@big"]).line_numbers().contains(&500));
}

#[test]
fn a_place_outlasts_any_cut_of_its_named_file_and_is_shown_once() {
    let project =
        Project::with(&[("a", &"x\n".repeat(900)), ("b", &lines(300)), ("c", &"x\n".repeat(900))]);
    for prompt in ["@b", "@a @b @c", "@a @b:1-299 @c"] {
        for budget in [2, 4, 7, 9, 11, 14, 20] {
            for place in [2, 150] {
                let args = ["--follow", &format!("-b{budget}k"), prompt];
                let run = project.audit(format!("b:{place}:x"), &args);
                let mut numbers = run.line_numbers();
                numbers.sort_unstable();
                assert!(numbers.contains(&place) && numbers.is_sorted_by(|a, b| a < b), "{args:?}");
                assert!(run.ledger()["budget"]["used"].as_u64().unwrap() <= budget * 1000);
                assert!(!run.out.contains("<omitted") && !run.err.contains("no-text"), "{args:?}");
            }
        }
    }
}

#[test]
fn a_named_file_that_fills_its_half_is_not_dropped_as_followed() {
    let project = Project::with(&[("a", &lines(150)), ("b", &lines(150))]);
    let run = project.audit("a:75:x\nb:75:x\n", &["--follow", "--strict", "-b3800", "@a @b"]);
    assert_eq!(run.rows(), ["stdin injected", "a injected", "b injected"]);
}

#[test]
fn no_block_is_blank() {
    let project = Project::with(&[("f", "one\n\ntwo\n \n")]);
    assert_eq!(project.run("f:1:x\nf:3:x", &["--follow", "@f:1 @f:3"]).files().len(), 2);
    assert_eq!(project.run("f:2:x\nf:3:x", &["--follow", "@f:1 @f:3"]).files().len(), 2);
    assert_eq!(project.run("f:2:x", &["--follow", "--context=0", "why?"]).files().len(), 0);
}

#[test]
fn a_container_s_file_is_the_project_s_and_a_library_s_is_not() {
    let project = Project::of(&["app.py", "core/errors.py"]);
    let trace =
        "File \"/app/app.py\", line 1\nFile \"/v/site-packages/django/core/errors.py\", line 1";
    assert_eq!(project.run(trace, &FOLLOW).files(), ["app.py"]);
}

#[test]
fn a_tie_goes_to_the_folder_that_is_named_nearby() {
    let names = "src/a.ts apps/b/src/a.ts apps/b/src/c.ts ui/src/c.ts a_test.go users/a_test.go \
        orders/a_test.go lib/Makefile";
    let project = Project::of(&Vec::from_iter(names.split(' ')));
    let go = "    a_test.go:1: x\nFAIL\nFAIL\texample.com/shop/users\t0.1s\n";
    for (text, expected) in [
        ("src/c.ts(1,1): error", ""),
        ("apps/b build: src/a.ts(1,1): error", "apps/b/src/a.ts"),
        ("@shop/ui:build: src/c.ts(1,1): error", "ui/src/c.ts"),
        ("make: Entering directory '/ci/apps/b'\ncc\nsrc/c.ts:1: error", "apps/b/src/c.ts"),
        ("at f (/ci/shop/src/a.ts:1:1)", "src/a.ts"),
        ("/ci/lib/Makefile:1: warning", "lib/Makefile"),
        (&(go.to_owned() + &go.replace("users", "orders")), "users/a_test.go orders/a_test.go"),
        (&go.replace("/users", ""), "a_test.go"),
    ] {
        assert_eq!(project.run(text, &FOLLOW).files().join(" "), expected, "{text}");
    }
}

#[test]
fn an_excluded_file_that_wins_brings_no_namesake() {
    let project =
        Project::of(&["private/util/a.py", "shop/util/a.py", "shop/b.py", "old/shop/b.py"]);
    let text = "/ci/private/util/a.py:1\n/ci/old/shop/b.py:1\n";
    let run =
        project.audit(text, &["--exclude=private", "--exclude=old/*/*", FOLLOW[0], FOLLOW[1]]);
    assert_eq!(run.table("sources", &["reason"])[1..], ["excluded", "excluded"]);
}

#[test]
fn a_hunk_is_found_where_it_has_moved_and_never_guessed() {
    let mut project = shop();
    project.cd("shop");
    assert!(project.run(DIFF, &FOLLOW).out.contains("<file path=\"shop/cart.py\" lines=\"3-4\">"));
    project.write("shop/cart.py", "\n".repeat(100) + CART);
    assert!(project.run(DIFF, &FOLLOW).out.contains("lines=\"103-104\""));
    project.write("shop/cart.py", CART.replace("return 1", "return 7"));
    assert_eq!(
        project.audit(DIFF, &FOLLOW).rows(),
        ["stdin injected", "shop/cart.py skipped changed"]
    );
}

#[test]
#[cfg(unix)]
fn a_stranger_s_places_reach_nothing_and_fail_nothing() {
    let project = Project::of(&["../up.py", ".env", "s.py", "a/util.py", "b/util.py", "dist/x.js"]);
    project.link("out.py", project.top.join("up.py"));
    let text =
        "../up.py:1\nout.py:1\n.env:1\ns.py:1\nutil.py:1\ndist/x.js:1\n12:30 db:5432 v1.2:3\n";
    let run = project.audit(text, &["--strict", "--exclude=s.py", FOLLOW[0], FOLLOW[1]]);
    let reasons = ["outside-root", "outside-root", "secret", "excluded", "not-found", "ignored"];
    assert_eq!((run.code, run.files().len()), (0, 0));
    assert_eq!(run.table("sources", &["reason"])[1..], reasons);
}

#[test]
fn very_many_misses_are_one_line() {
    let log = String::from_iter((0..3000).map(|n| format!("lost{n}.py:3\n")));
    let run = shop().run(log, &FOLLOW);
    assert_eq!(run.entries()[1..], ["- --follow  skipped 3000 not-found; --verbose lists them"]);
}

#[test]
fn followed_places_outlast_swept_files_and_are_not_ranked_again() {
    let project = shop();
    for name in ["a", "b", "c"] {
        project.write(name, lines(35));
    }
    let run = project.run("shop/cart.py:14", &["--follow", "-b1k", "@{a,b,c}"]);
    assert_eq!(run.files(), ["a", "b", "shop/cart.py"]);
    let run = project.run("shop/cart.py:14", &["--follow", "--fit", "-b1k", "@. cart total"]);
    assert_eq!((run.files()[0], run.out.matches("return 2").count()), ("shop/cart.py", 1));
}

#[test]
fn what_is_shortened_keeps_the_lines_that_were_pointed_at() {
    let project = Project::with(&[("f", &lines(900))]);
    for policy in ["--fit", "--no-ignore"] {
        let run = project
            .run("f\n300:x\n600:x\n", &["--follow", "--context=200", "-b1k", policy, "why?"]);
        assert!(
            [299, 300, 301, 600].iter().all(|line| run.line_numbers().contains(line)),
            "{}",
            run.out
        );
    }
    assert!(
        project.run("f:450:x", &["--follow", "-b4k", "@f:1-900"]).line_numbers().contains(&450)
    );
}

#[test]
fn a_block_that_a_swept_file_repeats_is_left_out() {
    let run = shop().audit("shop/cart.py:14", &["--follow", "@shop/*"]);
    assert_eq!(run.files(), ["shop/cart.py"]);
    assert_eq!(run.rows(), ["stdin injected", "shop/cart.py injected"]);
}

#[test]
fn the_hunks_tell_which_of_two_files_a_diff_means() {
    let mut project =
        Project::with(&[(".git/HEAD", ""), ("a", "TOP\nsame\n"), ("sub/a", "SUB\nsame\n")]);
    project.cd("sub");
    for (header, line, shown) in [("", "same", "SUB"), ("diff --git a/a b/a\n", "same", "TOP")] {
        let diff = format!("{header}--- a/a\n+++ b/a\n@@ -2 +2 @@\n-x\n+{line}\n");
        assert!(project.run(diff, &FOLLOW).out.contains(&format!("1\t{shown}")), "{header}");
    }
    let relative = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+SUB\n";
    assert!(project.run(relative, &FOLLOW).out.contains("1\tSUB"));
}

#[test]
fn a_deletion_with_no_context_is_not_shown_under_another_heading() {
    let project = Project::with(&[("a.py", "def f():\n    a\ndef g():\n    b\n    c\n")]);
    let diff = "--- a/a.py\n+++ b/a.py\n@@ -5 +4,0 @@ def f():\n-    x\n";
    assert_eq!(project.audit(diff, &FOLLOW).rows()[1], "a.py skipped changed");
}

#[test]
fn misses_are_reported_without_credentials_and_a_library_is_not_the_project() {
    let (project, token) = (Project::of(&["src/lib.rs"]), format!("ghp_{}", "a1B2".repeat(9)));
    let text = format!("{token}/a.py:3\n/home/me/.cargo/registry/src/x/serde-1/src/lib.rs:1:5\n");
    let run = project.audit(text, &FOLLOW);
    assert!(run.files().is_empty() && run.rows().len() == 3 && !run.err.contains(&token));
    let run = project.run("src/lib.rs:1:x\nsrc/lib.rs:99:x\n", &FOLLOW);
    assert!(run.entries()[1].ends_with("(line 1; 1 place not found in it)"), "{}", run.err);
}

#[test]
fn a_java_frame_of_another_package_brings_no_namesake() {
    let class = "class Thread {\n  void run() {}\n}\n";
    let own = "src/main/java/shop/Thread.java";
    let project = Project::with(&[(own, class), ("Flat.java", class)]);
    let files = |frame: &str| project.run(frame, &["--follow", "why?"]).files().join(" ");
    assert_eq!(files("\tat java.base/java.lang.Thread.run(Thread.java:2)\n"), "");
    assert_eq!(files("\tat shop.Thread.run(Thread.java:2)\n"), own);
    assert_eq!(files("\tat shop.Flat.run(Flat.java:2)\n"), "Flat.java");
}
