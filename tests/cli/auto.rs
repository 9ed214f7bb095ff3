//! `--auto`: following names from the code at hand, and stopping.

use std::collections::HashSet;

use proptest::prelude::*;

use crate::project::{MARKERS, Project, Run, seeded};

const CART: &str = "from shop.tax import levy_on\n\n\ndef total(items):\n    net = sum(items)\n    return net + levy_on(net)\n";
pub const DIFF: &str = "--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -5,2 +5,2 @@\n     net = sum(items)\n-    return net\n+    return net + levy_on(net)\n";

/// Functions that nothing uses.
pub fn filler(topic: &str) -> String {
    (0..30).map(|n| format!("def {topic}_step{n}(value):\n    return value + {n}\n\n\n")).collect()
}

pub fn shop() -> Project {
    let tax = filler("band")
        + "def levy_on(amount):\n    return squeeze(amount) * W_LEVY\n\n\n"
        + &filler("duty")
        + "def squeeze(figure):\n    return figure // W_DEEP\n";
    let till = format!(
        "from shop.cart import total\n\n\n{}def ring_up(goods):\n    return total(goods) + W_CALLER\n",
        filler("drawer")
    );
    Project::with(&[
        (".git/HEAD", ""),
        ("README.md", "# Shop\nW_README\n"),
        ("shop/cart.py", CART),
        ("shop/tax.py", &tax),
        ("shop/till.py", &till),
        ("shop/net.py", &(filler("socket") + "MAX_REDIRECTS = W_ANSWER\n")),
        ("other/tax.py", "def levy_on(amount):\n    return W_NAMESAKE\n"),
        ("other/words.py", "# total is only a word here\nW_COMMENT = 1\n"),
        (
            "tests/test_cart.py",
            "from shop.cart import total\n\n\ndef test_two():\n    assert total(W_TEST) == 3\n",
        ),
    ])
}

/// The marked words on stdout, sorted, each as often as it is there.
pub fn marks(run: &Run) -> String {
    let words = run.out.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut marks = Vec::from_iter(words.filter_map(|word| word.strip_prefix("W_")));
    marks.sort_unstable();
    marks.join(" ")
}

#[test]
fn a_diff_brings_what_it_uses_its_callers_and_a_test() {
    let run = shop().audit(DIFF, &["-a", "--strict", "review this"]);
    assert_eq!((run.code, marks(&run).as_str()), (0, "CALLER LEVY TEST"));
    assert_eq!(run.files()[0], "shop/cart.py");
    let ledger = run.ledger();
    let because = |label: &str| {
        let mut sources = ledger["sources"].as_array().unwrap().iter();
        let source = sources.find(|source| source["label"] == label).unwrap();
        format!("{} {}", source["status"], source["because"])
    };
    assert_eq!(because("shop/cart.py"), r#""injected" [{"link":"place","name":null}]"#);
    assert_eq!(because("shop/tax.py"), r#""injected" [{"link":"definition","name":"levy_on"}]"#);
    assert_eq!(because("shop/till.py"), r#""injected" [{"link":"caller","name":"total"}]"#);
    assert_eq!(because("tests/test_cart.py"), r#""injected" [{"link":"test","name":"total"}]"#);
    assert_eq!(ledger["searched"], 8);
    assert!(!run.err.contains("other/"), "a file that was only searched is no source");
}

#[test]
fn what_a_diff_removes_brings_what_still_uses_it() {
    let project = shop();
    project.write("shop/cart.py", CART.replace("def total", "def gross"));
    let renamed = "--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -4,2 +4,2 @@\n-def total(items):\n+def gross(items):\n     net = sum(items)\n";
    assert!(marks(&project.run(renamed, &["-a", "review"])).contains("CALLER"));
    std::fs::remove_file(project.root.join("shop/cart.py")).unwrap();
    let deleted =
        "--- a/shop/cart.py\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-def total(items):\n-    return 0\n";
    assert!(marks(&project.run(deleted, &["-a", "review"])).contains("CALLER"));
}

#[test]
fn a_failing_test_leads_several_calls_deep_and_not_to_other_tests() {
    let project = shop();
    project
        .write("tests/test_other.py", "def test_fails():\n    assert this_test_fails(W_OTHER)\n");
    for failure in
        ["tests/test_cart.py:5: AssertionError\n", "FAILED tests/test_cart.py::test_two\n"]
    {
        let marks = marks(&project.run(failure, &["-a", "why does this test fail?"]));
        assert!(["DEEP", "LEVY", "TEST"].iter().all(|mark| marks.contains(mark)), "{marks}");
        assert!(!marks.contains("OTHER"), "{marks}");
    }
}

#[test]
fn names_lead_both_ways_in_every_language() {
    for [extension, named, used, caller] in [
        [
            "py",
            "from b import levy\ndef total():\n    return levy()\n",
            "def levy():\n    return W_USED\n",
            "import a\ndef ring():\n    return a.total() + W_CALLER\n",
        ],
        [
            "rs",
            "use crate::b::levy;\npub fn total() -> u8 {\n    levy()\n}\n",
            "pub fn levy() -> u8 {\n    W_USED\n}\n",
            "use super::a::total as sum;\nfn ring() {\n    sum() + W_CALLER;\n}\n",
        ],
        [
            "js",
            "const { levy } = require('./b')\nfunction total() {\n  return levy()\n}\n",
            "exports.levy = () => W_USED\n",
            "const a = require('./a')\nconst ring = () => a.total() + W_CALLER\n",
        ],
        [
            "tsx",
            "import Levy from './b'\nexport const total = () => <Levy />\n",
            "export default function Rate() {\n  return W_USED\n}\n",
            "import { total } from './a'\nconst ring = () => `${total()}` + W_CALLER\n",
        ],
        [
            "go",
            "package a\nfunc total(t Tax) int {\n\treturn t.levy()\n}\ntype Tax interface {\n\tlevy() int\n}\n",
            "package a\nfunc (v *Vat) levy() int {\n\treturn W_USED\n}\n",
            "package a\nfunc ring() int {\n\treturn total(nil) + W_CALLER\n}\n",
        ],
        [
            "java",
            "class A {\n  static int total(Tax t) {\n    return t.levy();\n  }\n}\ninterface Tax {\n  int levy();\n}\n",
            "class B implements Tax {\n  public int levy() {\n    return W_USED;\n  }\n}\n",
            "class C {\n  int ring() {\n    return A.total(null) + W_CALLER;\n  }\n}\n",
        ],
        [
            "c",
            "int total(void)\n{\n\treturn levy();\n}\n",
            "int levy(void)\n{\n\treturn W_USED;\n}\n",
            "int ring(void)\n{\n\treturn total() + W_CALLER;\n}\n",
        ],
        [
            "cpp",
            "int total() {\n  return tax::levy();\n}\n",
            "namespace tax {\nint levy() {\n  return W_USED;\n}\n}\n",
            "int Till::ring() {\n  return total() + W_CALLER;\n}\n",
        ],
        [
            "cs",
            "class A {\n  public static int total() {\n    return new B().Levy;\n  }\n}\n",
            "class B {\n  public int Levy => W_USED;\n}\n",
            "class C {\n  int Ring() {\n    return A.total() + W_CALLER;\n  }\n}\n",
        ],
        [
            "rb",
            "def total\n  levy!\nend\n",
            "def levy!\n  W_USED\nend\n",
            "def ring\n  \"#{total}\" + W_CALLER\nend\n",
        ],
        [
            "php",
            "<?php\nfunction total() {\n  return Tax::levy();\n}\n",
            "<?php\nclass Tax {\n  static function levy() {\n    return W_USED;\n  }\n}\n",
            "<?php\nfunction ring() {\n  return total() + W_CALLER;\n}\n",
        ],
        [
            "kt",
            "fun total(): Int {\n  return levy()\n}\n",
            "fun levy() = W_USED\n",
            "fun ring() = total() + W_CALLER\n",
        ],
        [
            "swift",
            "func total() -> Int {\n  return levy()\n}\n",
            "func levy() -> Int {\n  return W_USED\n}\n",
            "func ring() -> Int {\n  return total() + W_CALLER\n}\n",
        ],
        [
            "sh",
            "total() {\n  add-levy 1\n}\n",
            "add-levy() {\n  echo W_USED\n}\n",
            "ring() {\n  echo \"$(total)\" W_CALLER\n}\n",
        ],
        [
            "vue",
            "<p>levy's</p>\n<script>\nimport { levy } from './b.vue'\nexport function total() {\n  return levy()\n}\n</script>\n",
            "<script>\nexport const levy = () => W_USED\n</script>\n",
            "<script>\nimport { total } from './a.vue'\nconst ring = () => total() + W_CALLER\n</script>\n",
        ],
    ] {
        let [a, b, c] = ["a", "b", "c"].map(|name| format!("src/{name}.{extension}"));
        let project = Project::with(&[(&a, named), (&b, used), (&c, caller)]);
        let run = project.run(format!("change @{a}#total"), &["-a", "--root=."]);
        assert_eq!(marks(&run), "CALLER USED", "{extension}");
    }
}

#[test]
fn it_stops_unless_asked_to_fill() {
    let (project, question) = (shop(), "where is the maximum number of redirects set?");
    let run = project.run(question, &["-a"]);
    assert_eq!(marks(&run), "ANSWER");
    assert!(run.out.len() < 1000, "{}", run.out);
    assert!(project.run(question, &["-a", "--fit"]).out.len() > 6000);
    assert_eq!(project.run("sum up @shop/cart.py", &["-a"]).files(), ["shop/cart.py"]);
    assert_eq!(project.run("The total is due.\n", &["-a", "is this polite?"]).files(), [""; 0]);
    assert!(
        marks(&project.run("Make levy_on round up.\n", &["-a", "implement this"])).contains("LEVY")
    );
}

#[test]
fn a_prompt_that_points_nowhere_gets_the_tour_or_nothing() {
    let project = shop();
    let tour = project.run("explain", &["-a", "--no-prompt", "--strict", "-b9k"]);
    assert!(
        tour.out.contains("W_README")
            && tour.out.starts_with("<directory")
            && tour.out.len() <= 3000
    );
    let nothing = project.run("xylophone?", &["-a"]);
    assert_eq!((nothing.code, nothing.out.as_str()), (0, "xylophone?"));
    assert!(nothing.err.contains("Nothing matches"));
    assert_eq!(project.run("xylophone?", &["-a", "--strict"]).code, 1);
    assert_eq!(project.run("x", &["-a", MARKERS]).code, 2);
}

#[test]
fn it_searches_only_a_project_and_a_directory_narrows_only_the_words() {
    let project = Project::with(&[("a/net.py", "MAX_REDIRECTS = W_A\n")]);
    let unasked = project.run("where is `MAX_REDIRECTS`?", &["-a"]);
    assert!(unasked.files().is_empty() && unasked.err.contains("Add @."));
    assert_eq!(marks(&project.run("@. where is `MAX_REDIRECTS`?", &["-a"])), "A");
    let project = shop();
    assert_eq!(marks(&project.run("@other/ how many redirects?", &["-a"])), "");
    assert!(marks(&project.run("@tests/ what does `test_two` check?", &["-a"])).contains("TEST"));
    assert!(project.run("@tests/ what does `test_two` check?", &["-a"]).out.contains("def total"));
}

#[test]
fn a_rewrite_takes_the_files_of_a_glob_whole() {
    let run = shop().run("translate @other/*.py into French", &["-a", "--strict"]);
    assert_eq!((run.code, marks(&run).as_str()), (0, "COMMENT NAMESAKE"));
}

#[test]
fn what_failed_to_come_is_not_replaced_by_the_tour() {
    assert_eq!(shop().run("explain @nope.py", &["-a"]).files(), [""; 0]);
    assert_eq!(shop().run("", &["-a", "review this"]).files(), [""; 0]);
    let tour = shop().run("", &["-a", "what is this?"]);
    assert!(tour.out.contains("W_README") && !tour.err.contains("alone"), "{}", tour.err);
}

#[test]
fn the_ledger_says_when_callers_are_left_out_and_a_rename_gets_them_all() {
    let project =
        Project::with(&[(".git/HEAD", ""), ("shop/tax.py", "def squeeze(a):\n    return a\n")]);
    for n in 0..60 {
        let user = format!("from tax import squeeze\n\n\ndef f{n}():\n    return squeeze(W_USE)\n");
        project.write(format!("shop/user{n}.py"), user);
    }
    let some = project.run("simplify @shop/tax.py#squeeze", &["-a"]);
    assert!(some.out.matches("W_USE").count() < 60);
    assert!(some.err.contains("Only the likeliest uses of squeeze"), "{}", some.err);
    for prompt in ["rename @shop/tax.py#squeeze", "what are all the callers of `squeeze`?"] {
        let all = project.run(prompt, &["-a"]);
        assert_eq!(all.out.matches("W_USE").count(), 60, "{prompt}");
        assert!(!all.err.contains("likeliest"), "{}", all.err);
    }
}

#[test]
fn a_name_leads_past_no_filter() {
    let project = shop();
    project.write(".refinjectignore", "tax.py\n");
    let run = project.audit(DIFF, &["-a", "review"]);
    assert_eq!(marks(&run), "CALLER TEST");
    assert!(!run.err.contains("squeeze"));
}

#[test]
fn strict_asks_only_for_what_was_named_or_pointed_at() {
    let project = shop();
    let long =
        "    amount += W_LONG + 1234567890 + 1234567890 + 1234567890 + 1234567890\n".repeat(20);
    project.write("shop/tax.py", format!("def levy_on(amount):\n{long}"));
    let run = project.audit(DIFF, &["-a", "--strict", "-b1k", "review"]);
    assert!(run.code == 0 && run.out.contains("<omitted"), "{}", run.err);
    assert!(run.table("sources", &["label", "status"]).contains(&"shop/tax.py dropped".to_owned()));
    assert_eq!(project.run("shop/tax.py:2: oops\n", &["-a", "--strict", "-b1k", "why?"]).code, 1);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_budget_is_overrun_and_no_line_goes_in_twice(
        budget in "[1-9][0-9]{3}|[3-9][0-9]{2}tok",
        prompt in "(@shop/cart.py#total |@shop/tax.py |@shop/tax.py:100-130 |@shop/ |@shop/#levy_on |@shop/#\\* |`ring_up` |duty step |redirects? |shop/till.py:125 ){1,4}",
        piped in prop::sample::select(vec!["", DIFF, "tests/test_cart.py:5: AssertionError\n", "shop/tax.py\n"]),
        fills in any::<bool>(),
    ) {
        let budget = format!("--budget={budget}");
        let mut args = vec!["-a", "--no-prompt", &budget, &prompt];
        args.extend(fills.then_some("--fit"));
        let run = shop().audit(piped, &args);
        let (ledger, mut seen, mut path) = (run.ledger(), HashSet::new(), "");
        prop_assert_eq!(&ledger["chars"], run.out.chars().count());
        prop_assert!(ledger["budget"]["used"].as_u64() <= ledger["budget"]["limit"].as_u64());
        for line in run.out.lines() {
            path = line.strip_prefix("<file path=\"").and_then(|rest| rest.split('"').next()).unwrap_or(path);
            if let Some((number, _)) = line.split_once('\t') {
                prop_assert!(seen.insert((path, number)), "{path}:{number} twice in\n{}", run.out);
            }
        }
    }
}
