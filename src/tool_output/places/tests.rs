use proptest::prelude::*;

use super::*;
use crate::seeded;

/// The mentions, joined by `, `. A `|` parts the readings of a path, and a `?` marks a guess.
fn found(text: &str) -> String {
    let describe = |mention: &Mention<'_>| match mention {
        Mention::Diff(file) => format!("diff {}", file.all_paths[0]),
        Mention::Place(Place { paths, at, is_guess, .. }) => {
            let at = match at {
                At::Line(line) => format!(":{line}"),
                At::Name(name) => format!("::{name}"),
                At::Whole => String::new(),
            };
            format!("{}{at}{}", paths.join("|"), if *is_guess { "?" } else { "" })
        }
    };
    let mut mentions = Vec::from_iter(find(text).mentions.iter().map(describe));
    // A place may come again beside other folders.
    mentions.dedup_by(|a, b| a == b && !a.starts_with("diff "));
    mentions.join(", ")
}

#[test]
fn the_real_output_of_tools() {
    macro_rules! check {
        ($($name:literal),+ => $expected:expr) => {
            $(let text = include_str!(concat!("fixtures/", $name, ".txt"));
            assert_eq!(found(text), $expected, $name);
            assert_eq!(found(&text.replace('\n', "\r\n")), $expected, $name);
            for prefix in log_prefix::SAMPLES {
                let log: String = text.lines().map(|line| format!("{prefix}{line}\n")).collect();
                assert_eq!(found(&log), $expected, "{} behind {prefix}", $name);
            })+
        };
    }
    check!("rustc", "rustc-colour" => "src/bad.rs:5, src/cart.rs:1");
    check!("cargo-test" =>
        "src/cart.rs:2, /rustc/5980761/library/std/src/panicking.rs:689, \
        /rustc/5980761/library/core/src/panicking.rs:80, \
        /rustc/5980761/library/core/src/panicking.rs:271, src/lib.rs:5, src/lib.rs:4, \
        /rustc/5980761/library/core/src/ops/function.rs:250, adds_up?");
    check!("gcc", "gcc-colour" => "src/till.c:1, src/price.h:1, src/till.c:4");
    check!("python" =>
        "/home/ada/shop/ring up.py:3, /home/ada/shop/shop/cart.py:5, \
        /opt/python/lib/json/__init__.py:346, /opt/python/lib/json/decoder.py:337, \
        /opt/python/lib/json/decoder.py:355");
    check!("pytest" =>
        "tests/test_cart.py:8, tests/test_cart.py:12, shop/cart.py:5, \
        tests/test_cart.py::TestCart::test_total[[1, 2]], tests/test_cart.py::test_words");
    check!("node" =>
        "/home/ada/shop/web/old till.js|till.js:2, /home/ada/shop/web/old till.js|till.js:4");
    check!("node-esm" => "/home/ada/shop/web/my cart.mjs:2, /home/ada/shop/web/main.mjs:2");
    check!("tsc", "tsc-pretty" => "web/(shop)/[id]/page.ts:2, web/count.ts:1");
    check!("eslint" => "/home/ada/shop/web/old till.js:2?, /home/ada/shop/web/old till.js:4?");
    check!("java" =>
        "java/lang/NumberFormatException.java|NumberFormatException.java:67, \
        java/lang/Integer.java|Integer.java:668, java/lang/Integer.java|Integer.java:786, \
        shop/Till.java|Till.java:5, shop/Till.java|Till.java:8");
    check!("javac" => "src/main/java/shop/Bad.java:4");
    check!("go" => "/home/ada/shop/till/main.go:4, /home/ada/shop/till/main.go:8, till/bad.go:4");
    check!("php" => "/home/ada/shop/shop/cart.php:3, /home/ada/shop/shop/cart.php:5");
    check!("ruby" => "shop/cart.rb:2, items.sum?, shop/cart.rb:5");
    check!("grep", "grep-context", "grep-colour", "rg", "rg-context" =>
        "my docs/read me.md|me.md:2, my docs/read me.md|me.md:7, Makefile:2?, src/cart.rs:1, \
        shop/2024-01-02-notes.txt:2");
    check!("rg-heading", "rg-colour" =>
        "my docs/read me.md:2?, my docs/read me.md:7?, Makefile:2?, src/cart.rs:1, \
        shop/2024-01-02-notes.txt:2");
    check!("webpack" => "src/a.js:3, src/a.js:2, src/my bad.js|bad.js:3");
    check!("webpack-eval" => "src/t.js:2, src/t.js:4");
    check!("rollup" => "src/c.js:1, src/bad.js:3");
    check!("vite" => "src/c.js:1");
    check!("prettier" => "src/a.js, src/b.js, src/bad.js:3, src/c.js, src/my bad.js|bad.js:3");
    check!("ruff-github" => "/home/ada/shop/src/a, b.py:2, b.py:2");
    check!("maven" =>
        "shop/CartTest.java|CartTest.java:8, shop/CartTest.java|CartTest.java:11, \
        shop/CartTest.java|CartTest.java:5, Base.java|Base.kt:5, CartTest.java|CartTest.kt:5, \
        CartTest.java|CartTest.kt:11, CartTest.java|CartTest.kt:8");
    check!("git-name-status" => "Makefile?, café.py, my cart.py?, new name.py?");
    check!("git-status-short", "git-status-colour" =>
        "Makefile?, café.py, D  gone.py?, my cart.py?, new name.py?, stray.py");
    check!("git-status" => "Makefile?, new name.py?, café.py, my cart.py?, stray.py?");
    check!("rg-files" => "my docs/read me.md?, Makefile?, src/cart.rs, shop/2024-01-02-notes.txt");
}

#[test]
fn each_way_to_write_a_place() {
    for (text, expected) in [
        ("a.py:24:9: E999 oops", "a.py:24"),
        ("./shop/a.py:24:        return", "shop/a.py:24"),
        ("a.cs(24,9): error CS1002", "a.cs:24"),
        ("src/a.cs(24,9)", "src/a.cs:24"),
        ("a.cpp(24): error C2143", "a.cpp:24"),
        ("[ERROR] /p/A.java:[24,9] oops", "/p/A.java:24"),
        (r#"{"trace": "  File \"/p/a.py\", line 24, in f\n"}"#, "/p/a.py:24"),
        (r"   at Cart.Total() in C:\build\a.cs:line 24", "C:/build/a.cs:24"),
        ("at file:///C:/p/a%20b.js:24:9", "C:/p/a b.js:24"),
        (r#"File "D:\\a\\b.py", line 24"#, "D:/a/b.py:24"),
        ("e: /p/A.kt: (24, 9): Unresolved reference", "/p/A.kt:24"),
        ("apps/ui build: src/a.ts(24,9): error", "apps/ui/src/a.ts|src/a.ts:24"),
        ("in shop/a.php on line 24", "shop/a.php:24"),
        ("run.sh: line 24: x: not found", "run.sh:24"),
        ("    a_test.go:24: got 1", "a_test.go:24"),
        ("make: *** [Makefile:1200: all] Error 1", "Makefile:1200?"),
        ("why does `a.rs:3` call (b.rs:4), or c.rs:5?", "a.rs:3, b.rs:4, c.rs:5"),
        ("请看src/a.rs:3的问题", "请看src/a.rs|src/a.rs:3"),
        ("12:30:01 db.example.com:8080 lost.py:3", "lost.py:3"),
        ("a.rs:1\nb.rs:2\na.rs:1:5", "a.rs:1, b.rs:2"),
        ("SyntaxError: /p/a.js: Unexpected token, see b.js: x (24:9):", "/p/a.js:24"),
        ("::warning line=24,endLine=30,file=src/a.js::oops", "src/a.js:24"),
        ("::error title=x::src/a.js:24:9: oops", "src/a.js:24"),
        ("level=error file=shop/a.go line=24 msg=oops", "shop/a.go:24"),
        ("at f (http://localhost:5173/src/a%20b.js?t=1714557600:24:9)", "src/a b.js:24"),
        ("f@http://127.0.0.1:5173/@fs/p/a.ts:24:9", "/p/a.ts:24"),
        ("at f (webpack-internal:///(rsc)/./app/(shop)/page.tsx:24:9)", "app/(shop)/page.tsx:24"),
        ("[ERROR]   Run 2: CartTest$Tax.adds:24 oops", "CartTest.java|CartTest.kt:24"),
        ("[ERROR]   Cart.java:24 oops", "Cart.java:24"),
        ("R100    old.py    new.py", "new.py"),
        ("./src/a.rs\n.env\n", "src/a.rs, .env?"),
    ] {
        assert_eq!(found(text), expected, "{text}");
    }
}

#[test]
fn what_is_no_place() {
    for text in [
        "at 12:30, 09:15:02.120 or 2024-01-02T10:00:00Z",
        "[02/Jan/2024:10:00:00 +0000] T10:00",
        "localhost:3000 example.com:443 redis:6379 db.prod:5432 10.0.0.1:80 [::1]:8080",
        "dial api.example.com:8080: refused",
        "python:3.11 v1.2.3:4 org.slf4j:slf4j-api:2.0.9 sha256:12ab",
        "https://example.com/src/a.js:10:5 http://localhost.example.com/a.js:1:1",
        "http://localhost:3000/a.js http://localhost:3000/api/users:1",
        "backup.sh 09:30, a.py 10:05, a.py 10:30:00 and John 3:16",
        "Note: it failed (3:1)",
        " D gone.py\nD\tgone.py",
        "profile=a.js,deadline=3",
        "https://example.com/a.rs",
        "std::fs::read and point.scale(10,5)",
        "see @a.rs:10, a.rs:0 and a.rs:99999999999999999999",
        "  File \"<string>\", line 1",
    ] {
        assert_eq!(found(text), "", "{text}");
    }
}

#[test]
fn a_diff_is_one_mention_for_each_file_and_its_lines_are_none() {
    let text = include_str!("../diff/fixtures/log-graph.diff");
    assert_eq!(found(text), "shop/till.py:3, diff my notes.txt, diff my notes.txt");
    let text = "a.rs:1\n--- a/b.rs\n+++ b/b.rs\n@@ -1 +1 @@\n-c.rs:1\n+c.rs:2\nd.rs:1\n";
    assert_eq!(found(text), "a.rs:1, diff b.rs, d.rs:1");
}

#[test]
fn a_word_diff_ends_where_its_counts_do() {
    let text = "--- a/b.rs\n+++ b/b.rs\n@@ -1,2 +1,2 @@\n[-x-]{+y+}\nc.rs:1\nd.rs:1\n";
    assert_eq!(found(text), "diff b.rs, d.rs:1");
}

#[test]
fn guesses_cannot_crowd_out_a_place() {
    let mut text: String = (0..=MAX_GUESSES).map(|n| format!("key{n}x:1\n")).collect();
    text.push_str("a.rs:1\n");
    let Found { mentions, is_cut_short } = find(&text);
    assert_eq!((mentions.len(), is_cut_short), (MAX_GUESSES + 1, false));
    assert_eq!(mentions.last(), find("a.rs:1").mentions.last());
}

#[test]
fn the_limit_is_reported() {
    let text: String = (1..=MAX_MENTIONS + 1).map(|n| format!("a.c:{n}\n")).collect();
    let Found { mentions, is_cut_short } = find(&text);
    assert_eq!((mentions.len(), is_cut_short), (MAX_MENTIONS, true));
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a.py", ":1", "::t", "(1,2)", " line 1", "File ", "file://", "C:", "汉", "%ff", "\x1b[",
    "@@ -1 +1 @@\n", "--- a\n+++ a\n", " ", "\n", "\r", "\"", "'", "/", "\\", ".", ":", "(", ")",
    "[", "]", "é", "1", "-", "http://localhost/", " (1:1)", "file=", "line=1", "[ERROR]   ", "M ",
];

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn any_text_gives_places_with_a_path(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..20),
    ) {
        for mention in find(&pieces.concat()).mentions {
            if let Mention::Place(Place { paths, at, .. }) = mention {
                prop_assert!(!paths.is_empty() && at != At::Line(0));
            }
        }
    }
}
