//! To withhold a file from a diff is to keep its header and drop what it shows of the content.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Display;

#[derive(Debug, PartialEq, Eq)]
pub struct Withheld<Why> {
    /// As the diff gives it, which may be anything.
    pub path: String,
    pub why: Why,
}

/// `text` with one line in place of the body of each file that `judge` gives a reason for, and
/// those files, each once. The line shows the reason, which should be a word such as `secret`.
///
/// `judge` is asked about every path that a header may mean, before the change and after it, so a
/// rename hides nothing. A path may be absolute, hold `..`, or name nothing.
pub fn withhold<Why: Display>(
    text: &str,
    mut judge: impl FnMut(&str) -> Option<Why>,
) -> (Cow<'_, str>, Vec<Withheld<Why>>) {
    let (mut kept, mut copied) = (String::new(), 0);
    let (mut withheld, mut seen) = (Vec::new(), HashSet::new());
    for section in super::read(text) {
        let Some(body) = section.body else { continue };
        let mut paths = section.all_paths.into_iter();
        let Some((why, path)) = paths.find_map(|path| Some((judge(&path)?, path))) else {
            continue;
        };
        let before = &text[copied..body.bytes.start];
        let line_end = ["\r\n", "\r"].into_iter().find(|end| before.ends_with(end));
        kept.push_str(before);
        kept.push_str(&format!("[... the changes to this file are withheld: {why} ...]"));
        kept.push_str(line_end.unwrap_or("\n"));
        copied = body.bytes.end;
        if seen.insert(path.clone()) {
            withheld.push(Withheld { path, why });
        }
    }
    if withheld.is_empty() {
        return (Cow::Borrowed(text), withheld);
    }
    kept.push_str(&text[copied..]);
    (Cow::Owned(kept), withheld)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    const NOTE: &str = "[... the changes to this file are withheld: secret ...]";
    const HEADER: &str = "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n";
    const INNOCENT: &str = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-old\n+KEPT\n";

    fn without_secrets(text: &str) -> (Cow<'_, str>, Vec<Withheld<&str>>) {
        withhold(text, |path| (path.ends_with(".env") || path == "logo.png").then_some("secret"))
    }

    #[test]
    fn one_line_replaces_the_hunks() {
        let secret = format!("{HEADER}@@ -1 +1 @@ A=0\n-A=1\n+A=2\n@@ -9 +9 @@\n-B=1\n+B=2\n");
        let text = format!("{secret}{INNOCENT}{secret}\ntest result: ok\n  1 passed\n");
        let (kept, withheld) = without_secrets(&text);
        let note = format!("{HEADER}{NOTE}\n");
        assert_eq!(kept, format!("{note}{INNOCENT}{note}\ntest result: ok\n  1 passed\n"));
        assert_eq!(withheld, [Withheld { path: ".env".into(), why: "secret" }]);
    }

    #[test]
    fn a_text_with_nothing_to_withhold_is_not_copied() {
        let text =
            format!("{INNOCENT}diff --git a/.env b/.env\nold mode 100644\nnew mode 100755\nok\n");
        assert!(matches!(without_secrets(&text), (Cow::Borrowed(_), none) if none.is_empty()));
    }

    #[test]
    fn real_diffs_lose_only_the_content() {
        for text in [
            include_str!("fixtures/git.diff"),
            include_str!("fixtures/colour.diff"),
            include_str!("fixtures/no-prefix.diff"),
            include_str!("fixtures/mnemonic-u0.diff"),
            include_str!("fixtures/format-patch.diff"),
            include_str!("fixtures/recursive.diff"),
            include_str!("fixtures/context.diff"),
            include_str!("fixtures/normal.diff"),
        ] {
            let (kept, _) = without_secrets(text);
            assert!(!kept.contains("A=") && !kept.contains("JcmZ"), "{kept}");
            assert!(kept.ends_with(
                &text[text.find("my notes.txt\"").or(text.rfind("my notes")).unwrap()..]
            ));
        }
    }

    /// Each text loses every `HIDDEN`, whatever its line ends, and spares the file after it.
    fn assert_hidden(texts: &[String]) {
        for text in texts {
            for line_end in ["\n", "\r\n", "\r"] {
                let text = format!("{text}{INNOCENT}").replace('\n', line_end);
                let (kept, withheld) = without_secrets(&text);
                assert!(!kept.contains("HIDDEN") && kept.contains("KEPT"), "{kept:?}");
                assert_eq!(withheld.len(), 1);
            }
        }
    }

    #[test]
    fn wrong_counts_and_cuts_hide_more_and_never_less() {
        let bodies = [
            "@@ -1,9 +1,9 @@\n-HIDDEN\nHIDDEN\n",
            "@@ -1 +1 @@\n-a\n+b\n+HIDDEN\n HIDDEN\n",
            "@@ -1 +1 @@\n-a\n+b\n\n HIDDEN\n",
            "@@ -1 +1 @@\n-a\n+b\n--\n+HIDDEN\n",
            "@@ -1 +1 @@\n-a\n+b\n[cut]\nHIDDEN\n+HIDDEN\n HIDDEN\n",
            "@@ -1 +1 @@\n-a\n+b\n@@ ... @@ HIDDEN\n HIDDEN\n",
            "@@ -0,0 +0,0 @@\n+HIDDEN\n",
            "@@ -1 +1 @@\n  word diff\n[-HIDDEN-]{+HIDDEN+}\n",
            "@@ -1 +1 @@\n--- HIDDEN\n+++ HIDDEN\n@@ -5 +5 @@\n-HIDDEN\n+HIDDEN\n",
            "@@\n+HIDDEN\n",
            "HIDDEN\n",
        ];
        assert_hidden(&bodies.map(|body| format!("{HEADER}{body}")));
    }

    #[test]
    fn any_name_in_the_header_counts() {
        let headers = [
            "diff --git a/.env b/x y\nrename from .env\nrename to x y\n--- a/.env\n+++ b/x y\t\n",
            "diff --git a/x b/.env\ncopy from x\ncopy to .env\n--- a/x\n+++ b/.env\n",
            "diff --git a/.env b/.env\ndeleted file mode 100644\n--- a/.env\n+++ /dev/null\n",
            "diff --git a/.env b/.env\n--- a/x\n+++ b/x\n",
            "diff --git \"a/\\303\\251/.env\" \"b/\\303\\251/.env\"\n",
            "diff --cc x\n--- a/x\n--- a/.env\n+++ b/x\n",
            "Index: .env\n====\n--- .env\t(revision 1)\n+++ .env\t(working copy)\n",
            "+++ b/.env\n",
            "--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n-a\n+b\n--- a/.env\n+++ b/.env\n",
            "--- a/x\n+++ b/x\n@@ -1,9 +1,9 @@\n a\n--- .env\n+++ x\n",
        ];
        assert_hidden(&headers.map(|header| format!("{header}@@ -1 +1 @@\n-HIDDEN\n+HIDDEN\n")));
        assert_hidden(&[
            "--- a/.env\n+++ b/.env\n+HIDDEN\n".into(),
            "diff --git a/.env b/.env\n+HIDDEN\n".into(),
            "*** .env\n--- x\n***************\n*** 1 ****\n! HIDDEN\n".into(),
            "> --- a/.env\n> +++ b/.env\n> @@ -1 +1 @@\n> -a\n> +b\n> +HIDDEN\n".into(),
        ]);
    }

    #[test]
    fn a_log_keeps_its_messages() {
        let commit = "\ncommit 4cca965cb3a1\n\n    Add the tax\n\n- and a tip\n\n";
        for body in ["@@ -1 +1 @@\n-a\n+b\n", "@@ -1 +1 @@\nA=[-a-]{+b+}\n"] {
            let text = format!("{HEADER}{body}{commit}{INNOCENT}");
            assert_eq!(without_secrets(&text).0, format!("{HEADER}{NOTE}\n{commit}{INNOCENT}"));
        }
        let (kept, _) = withhold(include_str!("fixtures/log-graph.diff"), |_| Some("secret"));
        assert!(kept.contains("Open the shop") && !kept.contains("two"), "{kept}");
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn no_counts_or_cut_let_a_line_through(
            (old, new) in (0..6, 0..6),
            lines in prop::collection::vec("[ +-](HIDDEN|HIDDEN|-- HIDDEN|\\+\\+ HIDDEN)", 1..8),
            cut in 0..80_usize,
        ) {
            let body = format!("@@ -1,{old} +1,{new} @@\n{}\n", lines.join("\n"));
            let text = format!("{HEADER}{}", &body[..cut.min(body.len())]);
            prop_assert!(!without_secrets(&text).0.contains("HID"));
        }
    }
}
