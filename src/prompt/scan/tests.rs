use proptest::prelude::*;

use super::*;
use crate::seeded;

fn targets(prompt: &str) -> Vec<String> {
    scan(prompt).unwrap().references.iter().map(|r| r.target.spelling().text).collect()
}

#[test]
fn where_a_target_ends() {
    for (prompt, target) in [
        ("see @a.rs, please", "a.rs"),
        ("(see @a.rs).", "a.rs"),
        ("@src/", "src/"),
        ("@src/...", "src/"),
        ("@.", "."),
        ("@.,", "."),
        ("@../..?", "../.."),
        ("@app/(shop)", "app/(shop)"),
        ("(in @app/(shop)).", "app/(shop)"),
        ("@*.{a,b}.", "*.{a,b}"),
        ("看 @a.rs。然后", "a.rs"),
        ("看\u{3000}@a.rs", "a.rs"),
        (r"@my\ file.js x", "my file.js"),
        ("@a\u{202F}PM.png x", "a\u{202F}PM.png"),
        (r#"@"my @file.js"."#, "my @file.js"),
        ("@'it is':1-2, x", "it is:1-2"),
        (r#"@"a": x"#, "a"),
        ("@img/a@2x.svg", "img/a@2x.svg"),
        ("@a.rs\r\n", "a.rs"),
        ("(see @src/#*).", "src/#*"),
        ("(see @a.rs#name()).", "a.rs#name()"),
        ("@.#Cart::total()?", ".#Cart::total()"),
        ("[see @a.py::Cart::test[case-1]],", "a.py::Cart::test[case-1]"),
        ("@a.py::test[(1,2)-[a.]].", "a.py::test[(1,2)-[a.]]"),
        ("@'my a.py'::test[case].", "my a.py::test[case]"),
        ("@'my a.py'#name(),", "my a.py#name()"),
    ] {
        assert_eq!(targets(prompt), [target], "{prompt}");
    }
}

#[test]
fn prose_holds_no_reference() {
    let long = format!("@{}", "x".repeat(4097));
    for prompt in
        ["eric@example.com", r"\@src", "a @ b", "@@ @... @?!", "@\"\"", "@\"a\nb\"", &long]
    {
        assert_eq!(targets(prompt), [""; 0], "{prompt}");
    }
}

#[test]
fn punctuation_goes_back_but_never_forms_dots() {
    let others = |word| Target::Bare(word).other_spellings().into_iter().map(|s| s.text);
    assert_eq!(others("a.rs?).").collect::<Vec<_>>(), ["a.rs?", "a.rs?)", "a.rs?)."]);
    assert_eq!(others("src/...").collect::<Vec<_>>(), ["src/..."]);
    assert_eq!(others(".,").collect::<Vec<_>>(), [".,"]);
}

#[test]
fn only_closed_fences_hide_references() {
    for (prompt, found) in [
        ("```\n@a\n```\n@b", &["b"][..]),
        ("```\r\n@a\r\n```\r\n@b", &["b"]),
        ("- x\n  ~~~java\n  @a\n  ~~~\n@b", &["b"]),
        ("````\n```\n@a\n```\n````\n@b", &["b"]),
        ("````\n@a\n```\n@b\n```\n@c", &["a", "c"]),
        ("```\n@a\n~~~\n@b", &["a", "b"]),
        ("```x``` @a\n```", &["a"]),
    ] {
        assert_eq!(targets(prompt), found, "{prompt}");
    }
}

#[test]
fn a_hunk_ends_where_its_counts_do() {
    for (prompt, found) in [
        ("@@ -1 +1 @@ @a\n- @b\n\\ No newline\n+ @c\n @d", &["d"][..]),
        ("@@ -1,2 +1,2 @@\n\n @a\n+ @b", &["b"]),
        ("@@ -1,9 +1,9 @@\n @a\nnow @b\n @c", &["b", "c"]),
        ("```diff\n@@ -1,2 +1,2 @@\n ```\n @a\n```\n@b", &["b"]),
        ("@@ -x +y @@\n @a", &["a"]),
    ] {
        assert_eq!(targets(prompt), found, "{prompt}");
    }
}

#[test]
fn a_repeat_is_one_reference_at_its_first_place() {
    let reference = Reference { at: 2, target: Target::Bare("a") };
    assert_eq!(scan("x @a @a").unwrap().references, [reference]);
}

#[test]
fn near_misses_are_kept_apart() {
    let found = scan("(@a.rs) 看@b.rs和@c.rs @'d e").unwrap();
    assert_eq!(found.references, []);
    assert_eq!(found.unspaced, ["a.rs)", "b.rs和", "c.rs"].map(Target::Bare));
    assert_eq!(found.unclosed, ["'d"]);
}

#[test]
fn a_backtick_or_a_comma_makes_a_near_miss() {
    let found = scan("`@a.rs`'s loop, ``@b.rs:3``, x,@c.rs,@d.rs (@e.rs`) `@`").unwrap();
    assert_eq!(found.references, []);
    assert_eq!(found.unspaced, ["a.rs", "b.rs:3", "c.rs,", "d.rs", "e.rs"].map(Target::Bare));
}

#[test]
fn an_outline_is_no_glob() {
    assert!(!Target::Bare("a.rs#*,").is_glob() && Target::Bare("*.rs#*").is_glob());
}

#[test]
fn every_target_ignores_the_rules_for_prose() {
    let found: Vec<_> = every_target("a@b@../c '@/d' @ \\@e,").collect();
    assert_eq!(found, ["b@../c", "../c", "/d'", "e,"]);
}

#[test]
fn pasteable_references() {
    for (path, reference) in [
        ("src/a.rs", "@src/a.rs:1"),
        ("my file", "@\"my file\":1"),
        ("say \"x\"", "@'say \"x\"':1"),
        ("it's \"x\"", "@it's\\ \"x\":1"),
        ("~a", "@\"./~a\":1"),
    ] {
        assert_eq!(pasteable(path, ":1").as_deref(), Some(reference));
    }
    assert_eq!(pasteable("a\nb", ""), None);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_prompt_gives_ordered_spans_on_character_boundaries(
        pieces in prop::collection::vec(
            r#"@| @|@@ -1,2 \+1 @@|```|~~~|[ \n\r\t"'\\.,/:#()*?+a-]|汉|。|\u{202F}|\u{A0}|😀"#,
            0..40,
        ),
    ) {
        let prompt = pieces.concat();
        let mut taken = 0;
        for Reference { at, target } in scan(&prompt).unwrap().references {
            prop_assert!(at >= taken && prompt[at..].starts_with('@'));
            prop_assert!(prompt[..at].chars().next_back().is_none_or(char::is_whitespace));
            for spelling in target.other_spellings().into_iter().chain([target.spelling()]) {
                prop_assert!(!spelling.text.is_empty() && prompt.is_char_boundary(at + 1 + spelling.length));
                taken = taken.max(at + 1 + spelling.length);
            }
        }
        prop_assert!(every_target(&prompt).all(|target| !target.contains(char::is_whitespace)));
    }

    #[test]
    fn a_pasteable_reference_scans_back_to_its_path(path in r#"[a "'\\.,:#()@。汉]{1,8}"#) {
        if let Some(reference) = pasteable(&path, ":1-2") {
            let found = targets(&format!("(see {reference})."));
            prop_assert!([format!("{path}:1-2"), format!("./{path}:1-2")].contains(&found[0]), "{found:?}");
        }
    }
}
