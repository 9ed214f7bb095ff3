//! To withhold a file from a diff is to keep its header and drop what it shows of the content.

use std::ops::Range;

use super::cursor::Cursor;
use super::{FileDiff, body};
use crate::base::colour;
use crate::code::file_type::FileType;
use crate::tool_output::log_prefix;

/// What kind of text holds a diff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// A patch, a log or a mail. Whatever follows a diff may be more of it.
    Output,
    /// A prompt or a document, whose writer goes on after a diff.
    Prose,
}

impl FileDiff<'_> {
    /// Every path whose content it may show. A path may be absolute, hold `..`, or name nothing.
    pub fn shown_paths(&self) -> Vec<String> {
        let mut paths = self.all_paths.clone();
        let may_hold_diff = |kind: FileType| !kind.is_code() && !kind.is_prose();
        if let Some(body) = &self.body
            && paths.iter().any(|path| may_hold_diff(FileType::of(path)))
        {
            paths.extend(paths_in_hunks(&self.text[body.bytes.clone()]));
        }
        paths
    }

    /// The lines that show the content, if any do.
    pub fn content(&self, host: Host) -> Option<Range<usize>> {
        let mut body = self.body.as_ref()?.bytes.clone();
        if host == Host::Prose {
            let counted = self.own_bytes().pop().filter(|_| !self.hunks.is_empty());
            let signed = self.end_in_prose(body.clone());
            body.end = counted.map_or(signed, |last| last.end.max(signed));
        }
        if body.is_empty() { None } else { Some(body) }
    }

    /// Where the hunks that directly follow the header end, with any signed lines that they miscount.
    fn end_in_prose(&self, body: Range<usize>) -> usize {
        let (mut cursor, mut hunks) =
            (Cursor::new(&self.text[body.clone()]), self.hunks.iter().peekable());
        let margin = self.hunks.first().map(|hunk| hunk.margin);
        let (top, mut at, mut end) = (cursor, body.start, body.start);
        let (mut is_counted, mut is_binary) = (false, false);
        while let Some(line) = cursor.next_line() {
            if let Some(hunk) = hunks.next_if(|hunk| hunk.span.bytes.start == at) {
                (end, is_counted) = (hunk.span.bytes.end, hunk.is_complete);
            }
            at = body.start + cursor.text_since(top).len();
            if at <= end {
                continue;
            }
            let text = line.after_margin(margin.unwrap_or(0)).unwrap_or(line.content());
            is_binary |= text == "GIT binary patch";
            let is_content = match text.bytes().next() {
                _ if is_counted => body::is_plainly_changed(text) || text.starts_with("@@"),
                Some(b'@') => text.starts_with("@@"),
                Some(_) if is_binary => is_of_binary_patch(text),
                Some(sign) => b"+- \t><!*\\0123456789".contains(&sign),
                None => continue,
            };
            if !is_content {
                break;
            }
            end = at;
        }
        end
    }
}

/// Its data is in lines of base85, each after one letter for its length.
fn is_of_binary_patch(line: &str) -> bool {
    ["GIT binary", "literal ", "delta "].iter().any(|start| line.starts_with(start))
        || (line.len() % 5 == 1 && !line.contains(' '))
}

/// The files that a patch or a log shows, when `hunks` are a diff of that patch or log.
fn paths_in_hunks(hunks: &str) -> Vec<String> {
    if !super::may_have_header(hunks) {
        return Vec::new();
    }
    let (mut inner, mut margin) = (String::new(), None);
    for line in hunks.lines() {
        let line = colour::strip(line);
        let line = log_prefix::strip(&line);
        let margin = *margin.get_or_insert_with(|| line.find("@@").unwrap_or(0));
        let signed = line.get(margin..).unwrap_or_default();
        // Git ends a hunk's first line with a line from further up, which may be a header.
        let heading = signed.strip_prefix("@@ ").and_then(|rest| Some(rest.split_once(" @@ ")?.1));
        inner.extend([heading.or(signed.get(1..)).unwrap_or_default(), "\n"]);
    }
    super::read(&inner).filter(|it| it.body.is_some()).flat_map(|it| it.all_paths).collect()
}

/// Whether every whole line of `text`, which is cut from a longer one, could be a hunk's.
pub fn may_be_all_hunks(text: &str) -> bool {
    let mut signs = text.lines().skip(1).filter_map(sign);
    signs.clone().all(|sign| b" +-@\\".contains(&sign)) && signs.any(|sign| sign != b' ')
}

/// The first byte of a line that is not empty.
fn sign(line: &str) -> Option<u8> {
    log_prefix::strip(&colour::strip(line)).trim_end_matches(['\r', '\n']).bytes().next()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    const NOTE: &str = "[... the changes to this file are withheld: secret ...]";
    const HEADER: &str = "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n";
    const INNOCENT: &str = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-old\n+KEPT\n";

    /// `text` with a note for the content of each wanted file, and how many notes there are.
    fn withhold(text: &str, host: Host, is_wanted: impl Fn(&str) -> bool) -> (String, usize) {
        let (mut kept, mut copied, mut notes) = (String::new(), 0, 0);
        for section in crate::tool_output::diff::read(text) {
            if section.shown_paths().iter().any(|path| is_wanted(path))
                && let Some(body) = section.content(host)
            {
                kept.extend([&text[copied..body.start], NOTE, "\n"]);
                (copied, notes) = (body.end, notes + 1);
            }
        }
        (kept + &text[copied..], notes)
    }

    fn without_secrets(text: &str) -> (String, usize) {
        withhold(text, Host::Output, |path| path.ends_with(".env") || path == "logo.png")
    }

    #[test]
    fn one_line_replaces_the_hunks() {
        let secret = format!("{HEADER}@@ -1 +1 @@ A=0\n-A=1\n+A=2\n@@ -9 +9 @@\n-B=1\n+B=2\n");
        let text = format!("{secret}{INNOCENT}{secret}\ntest result: ok\n  1 passed\n");
        let (kept, withheld) = without_secrets(&text);
        let note = format!("{HEADER}{NOTE}\n");
        assert_eq!(kept, format!("{note}{INNOCENT}{note}\ntest result: ok\n  1 passed\n"));
        assert_eq!(withheld, 2);
    }

    #[test]
    fn a_header_alone_has_nothing_to_withhold() {
        let text =
            format!("{INNOCENT}diff --git a/.env b/.env\nold mode 100644\nnew mode 100755\nok\n");
        assert_eq!(without_secrets(&text), (text, 0));
    }

    #[test]
    fn prose_goes_on_after_a_diff() {
        for body in [
            "@@ -1 +1 @@\n-a\n+b\n+c\n",
            "@@ -1,9 +1,9 @@\n-a\n\n b\n",
            "@@\n a\n\n+b\n",
            "@@ -1 +1 @@\nA=[-a-]{+b+}\n",
            "GIT binary patch\nliteral 1\nIcmZQ0\n\nliteral 0\nHcmV?d00001\n",
        ] {
            for rest in ["```\n\n- one\n- two\n", "@a.md\n-x\n", "why?\n"] {
                let (kept, _) = withhold(&format!("{HEADER}{body}{rest}"), Host::Prose, |_| true);
                assert_eq!(kept, format!("{HEADER}{NOTE}\n{rest}"));
            }
        }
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
                assert!(withheld > 0);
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
    fn a_diff_of_a_patch_hides_what_the_patch_quotes() {
        let patch = format!("{HEADER}@@ -1 +1 @@\n-HIDDEN\n+HIDDEN\n");
        let added = String::from_iter(patch.lines().map(|line| format!("+{line}\n")));
        let diff = |name| format!("--- /dev/null\n+++ b/{name}\n@@ -0,0 +1,6 @@\n{added}");
        assert!(!without_secrets(&diff("fix.patch")).0.contains("HIDDEN"));
        let in_graph = String::from_iter(diff("fix.patch").lines().map(|it| format!("| {it}\n")));
        assert!(!without_secrets(&in_graph).0.contains("HIDDEN"));
        let edit =
            "--- a/p.diff\n+++ b/p.diff\n@@ -9 +9 @@ diff --git a/.env b/.env\n-+a\n++HIDDEN\n";
        assert!(!without_secrets(edit).0.contains("HIDDEN"));
        assert_eq!(without_secrets(&(diff("fixtures.py") + &diff("guide.rst"))).1, 0);
    }

    #[test]
    fn a_log_goes_on_after_hunks_that_add_up() {
        let rest = "Done.\n+ make test\n--- FAIL: TestTax\nwant 3\n";
        let text = format!("{HEADER}@@ -1 +1 @@\n-a\n+b\n+c\n{rest}");
        assert_eq!(without_secrets(&text).0, format!("{HEADER}{NOTE}\n{rest}"));
    }

    #[test]
    fn a_log_keeps_its_messages() {
        let commit = "\ncommit 4cca965cb3a1\n\n    Add the tax\n\n- and a tip\n\n";
        for body in ["@@ -1 +1 @@\n-a\n+b\n", "@@ -1 +1 @@\nA=[-a-]{+b+}\n"] {
            let text = format!("{HEADER}{body}{commit}{INNOCENT}");
            assert_eq!(without_secrets(&text).0, format!("{HEADER}{NOTE}\n{commit}{INNOCENT}"));
        }
        let (kept, _) = withhold(include_str!("fixtures/log-graph.diff"), Host::Output, |_| true);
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
