use crate::tool_output::diff::locate::Located;
use proptest::prelude::*;

use super::*;
use crate::seeded;

/// Each section as `old > new: the line count of each hunk`.
fn summary(text: &str) -> Vec<String> {
    let summarise = |file: FileDiff<'_>| {
        let hunks: Vec<_> = file.hunks.iter().map(|hunk| hunk.span.lines.count()).collect();
        format!("{} > {}: {hunks:?}", file.old_paths.join("|"), file.new_paths.join("|"))
    };
    read(text).map(summarise).collect()
}

const COMMIT: [&str; 9] = [
    " > .env: [2]",
    " > empty: []",
    "gone.txt > : [2]",
    "logo.png > logo.png: []",
    "my notes.txt > my notes.txt: [6]",
    "run me.sh > run me.sh: []",
    "shop/café.py > shop/café.py: [9]",
    "old name.txt > shop/new \"name\".txt: []",
    "prices.txt > shop/prices.txt: []",
];

#[test]
fn one_commit_in_each_of_gits_styles() {
    for text in [
        include_str!("fixtures/git.diff"),
        include_str!("fixtures/colour.diff"),
        include_str!("fixtures/no-prefix.diff"),
        include_str!("fixtures/format-patch.diff"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_eq!(summary(&text.replace('\n', line_end)), COMMIT);
        }
    }
    let mut without_context = COMMIT;
    without_context[4] = "my notes.txt > my notes.txt: [5]";
    without_context[6] = "shop/café.py > shop/café.py: [2, 3]";
    assert_eq!(summary(include_str!("fixtures/mnemonic-u0.diff")), without_context);
}

#[test]
fn merges_graphs_and_plain_diff() {
    assert_eq!(summary(include_str!("fixtures/merge.diff")), ["shop/café.py > shop/café.py: [7]"]);
    assert_eq!(
        summary(include_str!("fixtures/log-graph.diff")),
        ["my notes.txt > my notes.txt: [6]", " > my notes.txt: [4]"]
    );
    assert_eq!(
        summary(include_str!("fixtures/recursive.diff")),
        [
            "old/.env|.env > new/.env|.env: [3]",
            "old/my notes.txt|my notes.txt > new/my notes.txt|my notes.txt: [3]"
        ]
    );
}

#[test]
fn spans_cover_whole_lines() {
    let text = "see\n--- a\n+++ a\n@@ -1 +1 @@\n-x\ry\n+z\n\nthanks\n";
    let [file] = &read(text).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(file.header, Some(Span { bytes: 4..16, lines: Lines { first: 2, last: 3 } }));
    assert_eq!(file.body, Some(Span { bytes: 16..36, lines: Lines { first: 4, last: 6 } }));
}

#[test]
fn a_log_prefix_hides_nothing_and_is_part_of_the_spans() {
    for prefix in crate::tool_output::log_prefix::SAMPLES {
        for text in [include_str!("fixtures/git.diff"), include_str!("fixtures/colour.diff")] {
            let log: String = text.lines().map(|line| format!("{prefix}{line}\n")).collect();
            assert_eq!(summary(&log), COMMIT, "{prefix}");
            let section = read(&log).nth(6).unwrap();
            assert_eq!(located(&log[section.header.unwrap().bytes.start..], CART), (vec![1, 6], 0));
            let body = &log[section.body.unwrap().bytes];
            assert!(body.starts_with(prefix) && body.ends_with('\n'), "{body}");
        }
    }
}

#[test]
fn prose_is_no_diff() {
    for text in
        ["diff the two files\n", "--- a rule\n+++ more\n", "@@ -x +y @@\n", "*** a\n--- b\n"]
    {
        assert_eq!(summary(text), [""; 0], "{text}");
    }
}

/// The changed lines of `file`, and the number of stale hunks.
fn located(diff: &str, file: &str) -> (Vec<u64>, usize) {
    let Located { lines, stale_hunks } = read(diff).next().unwrap().locate(&FileLines::new(file));
    (lines.iter().flat_map(|run| run.first..=run.last).collect(), stale_hunks)
}

const CART: &str =
    "def add(item):\n    items.append(item)\n\n\ndef total():\n    return sum(items) + tax\n";

#[test]
fn changes_are_found_where_they_are_now() {
    for text in [
        include_str!("fixtures/git.diff"),
        include_str!("fixtures/colour.diff"),
        include_str!("fixtures/mnemonic-u0.diff"),
    ] {
        let diff = &text[read(text).nth(6).unwrap().header.unwrap().bytes.start..];
        assert_eq!(located(diff, CART), (vec![1, 6], 0));
        assert_eq!(located(diff, &CART.replace('\n', "\r\n")), (vec![1, 6], 0));
        assert!(located(diff, &format!("{}{CART}", "\n".repeat(100))).0.ends_with(&[106]));
        for other in ["", &"def other():\n    pass\n".repeat(30)] {
            assert!(matches!(located(diff, other), (lines, 1..) if lines.is_empty()));
        }
    }
    let merged = CART.replace("tax", "vat + tip");
    assert_eq!(located(include_str!("fixtures/merge.diff"), &merged), (vec![6], 0));
}

#[test]
fn an_edit_to_the_outer_context_is_survived_but_not_one_to_the_change() {
    let diff = "@@ -1,4 +1,5 @@\n first\n second\n+added\n third\n fourth\n";
    assert_eq!(located(diff, "0\n1st\nsecond\nadded\nthird\n4th\n"), (vec![4], 0));
    assert_eq!(located(diff, "first\nsecond\nedited\nthird\nfourth\n"), (vec![], 1));
}

#[test]
fn copies_are_told_apart_or_not_shown() {
    let body = "    open(file)\n    check(file)\n    close(file)\n";
    let file = format!("\n\n\n\ndef a():\n{body}def b():\n{body}");
    let hunk = "\n     open(file)\n+    check(file)\n     close(file)\n";
    assert_eq!(located(&format!("@@ -5,2 +5,3 @@ def b():{hunk}"), &file), (vec![11], 0));
    assert_eq!(located(&format!("@@ -5,2 +5,3 @@{hunk}"), &file), (vec![], 1));
    let lone = "@@ -1,0 +2 @@ name = a\n+version = 10\n";
    assert_eq!(located(lone, "name = a\nversion = 11\nname = b\nversion = 10\n"), (vec![], 1));
    assert_eq!(located("@@ -0,0 +1 @@\n+}\n", "a\n}\n"), (vec![], 1));
}

#[test]
fn a_cut_hunk_gives_the_lines_that_are_left() {
    let diff = "@@ -1,5 +1,9 @@\n def add(item):\n+    items.append(item)\n+\n+\n+def to";
    assert_eq!(located(diff, CART), (vec![2], 0));
}

#[test]
fn a_blank_line_counts_only_between_added_lines() {
    let diff = "@@ -1 +1,7 @@\n first line\n+\n+a\n+\n+b\n+\n+  \n";
    assert_eq!(located(diff, "first line\n\na\n\nb\n\n  \n"), (vec![3, 4, 5], 0));
    assert_eq!(located("@@ -1,2 +1 @@\n first line\n-\n", "first line\n"), (vec![], 0));
    assert_eq!(located("@@ -1,2 +1,2 @@\n first line\n-gone\n+\n", "first line\n\n"), (vec![1], 0));
}

#[test]
fn a_word_diff_is_read_past_brackets_and_removed_lines() {
    let file = "a[-1] = b[-2]\n- stays here\nlast = one\n";
    for hunk in [
        "a[-1] = [-c[-3]-]{+b[-2]+}\n- stays here\n[-def gone():-]\n\n\nlast = one[-+ two-]\n",
        "a[-1] = [-c]-]{+b[-2]+}\r\n- stays here\r\nlast = {+one+}\r\n",
    ] {
        let diff = format!("@@ -1,6 +1,3 @@\n{hunk}");
        assert_eq!(located(&diff, file), (vec![1, 3], 0), "{hunk}");
        assert_eq!(located(&diff, &format!("new\n{file}")), (vec![2, 4], 0));
        assert_eq!(located(&diff, &file.replace("one", "ten")), (vec![], 1));
    }
}

#[test]
fn a_word_diff_may_change_a_bracket_or_a_bullet() {
    assert_eq!(located("@@ -1 +1,2 @@\nfirst[-]-]\n{+}+}\n", "first\n}\n"), (vec![1, 2], 0));
    assert_eq!(located("@@ -1 +1,2 @@\nfirst\n{+if a {+}\n", "first\nif a {\n"), (vec![2], 0));
    let bullets = "\x1b[36m@@ -1 +1,2 @@\x1b[m\n- one\x1b[m\n\x1b[32m- two\x1b[m\n";
    assert_eq!(located(bullets, "- one\n- two\n"), (vec![2], 0));
}

#[test]
fn removed_blank_lines_do_not_end_a_word_diff() {
    let diff = "@@ -1,6 +1,2 @@\nfirst\n\n\n[-gone-]\n\n[-old-]{+new+}\n";
    assert_eq!(located(diff, "first\nnew\n"), (vec![2], 0));
}

#[test]
fn removed_lines_are_given_as_text() {
    let removed = |diff| Vec::from_iter(read(diff).next().unwrap().removed_lines());
    assert_eq!(removed("@@ -1,3 +1,2 @@\n a\n-b c\n-d\n+e\n"), ["b c", "d"]);
    assert_eq!(removed("@@ -1 +1 @@\na [-b c-]{+e+}\n"), ["b c"]);
}

#[test]
fn a_diff_is_undone_only_where_it_fits() {
    let section = read("@@ -2,2 +2,2 @@\n a\n-b\n+c\n@@ -5 +4,0 @@\n-e\n").next().unwrap();
    let removed = [3, 5].map(Lines::one).into_iter().collect();
    assert_eq!(section.undone("top\na\nc\nd\nf\n"), Some(("top\na\nb\nd\ne\nf".into(), removed)));
    assert_eq!(section.undone("a\nc\nd\n"), None);
}

#[test]
fn only_a_notebook_s_pictures_are_taken_out() {
    let (png, other) = ("iVBORw0KGgo".to_owned() + &"A/+9\\n".repeat(50), "QUJD".repeat(60));
    let body = format!(
        "@@ -1 +1,3 @@\n-\"png\": \"{png}\",\n+![](data:image/svg+xml;base64,{other})\n+{0}key = '{other}'\n+é\n",
        " ".repeat(50)
    );
    let [notebook, source] =
        ["a.ipynb", "a.py"].map(|it| format!("--- a/{it}\n+++ b/{it}\n{body}"));
    let text = format!("{notebook}{source}{notebook}");
    let (kept, notebooks) = without_pictures(&text);
    assert_eq!(notebooks, [Pictures { path: "a.ipynb".into(), count: 4 }]);
    assert!(kept.contains("-\"png\": \"[... a picture of 311 characters is withheld ...]\",\n"));
    assert_eq!((kept.matches(&png).count(), kept.matches(&other).count()), (1, 4));
    assert_eq!(summary(&kept), summary(&text));
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "@@ -1,2 +1,2 @@\n", "@@ -2 +1,0 @@ é\n", "@@ -0,0 +3,3 @@\n", "@@@ -1 -1 +1 @@@\n",
    "@@ -1 +18446744073709551615,2 @@\n", "diff --git ", "--- ", "+++ ", "+telling words\n",
    " telling words\n", "-é\n", "+é\n", " ", "\n", "\r", "\"", ">", "\\", "/", "é", "\x1b[m",
    "[-", "-]", "{+", "+}", "\x1b[31m", "10:00:00 ", "telling words\n",
];

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_gives_ordered_spans_and_lines_that_exist(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30),
        file in "((telling words|é|)\n){0,5}",
    ) {
        let (text, mut end) = (pieces.concat(), 0);
        for section in read(&text) {
            for span in section.header.iter().chain(&section.body) {
                prop_assert!(end <= span.bytes.start && text.get(span.bytes.clone()).is_some());
                end = span.bytes.end;
            }
            let own = section.own_bytes();
            prop_assert!(own.is_sorted_by(|a, b| a.end <= b.start));
            prop_assert!(own.iter().all(|it| it.end <= end && text.get(it.clone()).is_some()));
            let Located { lines, .. } = section.locate(&FileLines::new(&file));
            prop_assert!(lines.iter().all(|run| run.last <= file.lines().count() as u64));
        }
        prop_assert!(hunks(&text).eq(read(&text).flat_map(|section| section.hunks)));
    }
}
