//! Definitions, outlines and several ranges.

use crate::project::{MARKERS, NONE, Project, lines};

pub const CART: &str = "\
LIMIT = 9

def helper():
    return 1

class Cart:
    \"\"\"A basket.

    More.
    \"\"\"

    @property
    def total(self):
        return 2
";
const TOTAL: &str = "<file path=\"cart.py\" shows=\"excerpts\">\n6\tclass Cart:\n...\n\
                     12\t    @property\n13\t    def total(self):\n14\t        return 2\n</file>\n\n";
const BARE: [&str; 2] = ["--no-prompt", "--strict"];

#[test]
fn every_spelling_of_a_method() {
    let project = Project::with(&[("cart.py", CART)]);
    for part in [
        "#total",
        "#Cart.total",
        "#Cart::total",
        "::Cart::total[a:1]",
        ":total()",
        "#cart.TOTAL",
        "#total有问题",
        "#total's",
    ] {
        assert_eq!(project.run(format!("why @cart.py{part}?"), &BARE).out, TOTAL, "{part}");
    }
    assert_eq!(project.run("@cart.py:14", &["--no-prompt", "--context=def"]).out, TOTAL);
    assert_eq!(project.run("@cart.py#total @cart.py:6,12-14", &BARE).out, TOTAL);
}

#[test]
fn a_sentence_may_go_on_after_a_colon() {
    let project = Project::with(&[("cart.py", CART), ("a.rb", "def ok?\n  true\nend\n")]);
    for prompt in ["@\"cart.py\":explain", "@cart.py:有问题"] {
        assert_eq!(project.audit(prompt, &NONE).table("sources", &["shows"]), ["whole"]);
    }
    assert_eq!(
        project.audit("@\"cart.py\"#explain", &NONE).rows(),
        ["cart.py refused no-such-part"]
    );
    assert!(project.run("@a.rb#ok?", &BARE).out.contains("lines=\"1-3\""));
}

#[test]
fn gaps_name_their_lines_when_there_are_no_numbers() {
    let project = Project::with(&[("cart.py", CART)]);
    let content = "class Cart:\n[... lines 7-11 ...]\n    @property\n";
    assert!(project.run("@cart.py#total", &["--no-line-numbers"]).out.contains(content));
    for prompt in ["@cart.py#total", "@.#total"] {
        let out = project.run(prompt, &[MARKERS]).out;
        assert!(out.starts_with(&format!("\n----- BEGIN FILE: cart.py#total -----\n{content}")));
    }
}

#[test]
fn an_outline_has_signatures_and_summaries() {
    let project =
        Project::with(&[("s/cart.py", CART), ("s/R.md", "# A\nb\n## C\n"), ("s/d.txt", "x")]);
    let run = project.audit("@s/cart.py#*", &BARE);
    let expected = "<file path=\"s/cart.py\" shows=\"outline\">\n1\tLIMIT = 9\n3\tdef helper():\n\
                    6\tclass Cart:\n7\t    \"\"\"A basket.\n13\t    def total(self):\n</file>\n\n";
    assert_eq!(
        (run.out.as_str(), run.table("sources", &["shows"])),
        (expected, vec!["outline".into()])
    );
    let rows = ["s/R.md injected", "s/cart.py injected", "s/d.txt skipped no-such-part"];
    assert_eq!(project.audit("@s/#*", &BARE).rows(), rows);
    assert_eq!(project.audit("@s/*#*", &BARE).rows(), rows);
    assert_eq!(project.audit("@s/", &["--dirs=outline"]).rows(), ["s/ injected", rows[0], rows[1]]);
    assert_eq!(project.run("@s/", &["--dirs=outline", MARKERS]).code, 2);
}

#[test]
fn a_sweep_takes_the_exact_case_then_any_then_headings() {
    let project = Project::with(&[
        ("a.py", CART),
        ("b.go", "package b\nfunc Helper() {}\n"),
        ("use.py", "helper()\n"),
        ("R.md", "# helper\n# Install\n"),
    ]);
    assert_eq!(project.run("@.#helper", &BARE).files(), ["a.py"]);
    assert_eq!(project.run("@**#HELPER", &BARE).files(), ["a.py", "b.go"]);
    assert_eq!(project.run("@./#install", &BARE).files(), ["R.md"]);
}

#[test]
fn a_miss_names_the_nearest() {
    let project = Project::with(&[("s/cart.py", CART)]);
    for (prompt, advice) in
        [("@s/cart.py#totl", "Try @s/cart.py#total"), ("@s/#totl", "Try @s/#total")]
    {
        let run = project.run(prompt, &BARE);
        assert!(run.code == 1 && run.entries()[0].ends_with(advice), "{}", run.err);
    }
}

#[test]
fn ranges_merge_and_each_must_exist() {
    let project = Project::with(&[("f", &lines(50))]);
    assert_eq!(project.run("@f:40-41,2,1-3,-1", &BARE).line_numbers(), [1, 2, 3, 40, 41, 50]);
    assert_eq!(project.run("@f:1,9", &["--context=1"]).line_numbers(), [1, 2, 8, 9, 10]);
    assert_eq!(project.run("@f:25", &["--context=def"]).line_numbers(), Vec::from_iter(5..=45));
    assert_eq!(project.audit("@f:1,51", &NONE).rows(), ["f refused no-such-part"]);
}

#[test]
fn the_cap_applies_to_what_is_taken() {
    let project = Project::with(&[("cart.py", CART)]);
    let capped = |prompt| project.audit(prompt, &["--max-file-size=70"]).rows();
    assert_eq!(capped("@cart.py#helper"), ["cart.py injected"]);
    assert_eq!(capped("@cart.py#*"), ["cart.py refused too-large"]);
    assert_eq!(capped("@cart.py:1-7,9-14"), ["cart.py refused too-large"]);
    let run = project.audit("@cart.py:1,6-14", &["--max-file-size=15", MARKERS]);
    assert!(
        run.out.contains("LIMIT = 9\n[... lines 2-5 ...]\nclass\n----- TRUNCATED"),
        "{}",
        run.out
    );
}

#[test]
fn a_file_of_very_many_definitions_is_parsed() {
    let text = String::from_iter((0..10_000).map(|n| format!("def f{n}():\n    return {n}\n\n")));
    let run = Project::with(&[("big.py", &text)]).run("@big.py#f9999", &BARE);
    assert!(run.out.contains("lines=\"29998-29999\""), "{}", run.err);
}

#[test]
fn a_file_that_chokes_the_parser_costs_only_itself() {
    let project = Project::with(&[("deep.cpp", &"a<".repeat(500_000)), ("cart.py", CART)]);
    let rows = ["deep.cpp refused no-such-part", "cart.py injected"];
    assert_eq!(project.audit("@deep.cpp#* @cart.py#helper", &NONE).rows(), rows);
}

#[test]
fn exclusions_the_jail_and_redaction_bind_every_spelling() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let project = Project::with(&[
        (".refinjectignore", "s.py\n"),
        ("s.py", "def f(): HIDDEN\ndef HIDDEN(): 1\n"),
        ("k.py", &format!("def f(key='{token}'):\n    pass\n{token} = 1\n")),
    ]);
    for prompt in
        ["@s.py#f", "@s.py:g", "@s.py#*", "@.#f", "@.#g", "@*.py#*", "@k.py#ghp", "@.#ghp_a"]
    {
        let run = project.run(prompt, &["--untrusted"]);
        let all = run.out + &run.err;
        assert!(!all.contains("HIDDEN") && !all.contains(&token), "{prompt}: {all}");
    }
    for prompt in ["@../x.py#f", "@../#f", "@../*.py#*", "@../x.py::f"] {
        assert_eq!(project.run(prompt, &NONE).code, 3, "{prompt}");
    }
}

#[test]
fn names_as_their_languages_write_them() {
    let project = Project::with(&[
        ("a.cpp", "bool operator==(A a, A b) { return 1; }\n"),
        ("a.kt", "class A { fun f() = 1 }\nclass B { fun g() = 1 }\nfun `does a thing`() {}\n"),
        ("a.php", "<?php\nnamespace App {\nclass User {}\n}\n"),
        ("a.swift", "func load(_ a: Int) {}\n"),
    ]);
    for prompt in [
        "@a.cpp#operator==",
        "@a.kt#B.g",
        "@\"a.kt#does a thing\"",
        "@a.php#App\\User",
        "@a.swift#load(_:)",
    ] {
        assert_eq!(project.run(prompt, &BARE).code, 0, "{prompt}");
    }
}
