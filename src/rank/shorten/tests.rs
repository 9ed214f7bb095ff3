use super::*;

/// The lines that are left when excerpts are granted in order while they fit.
fn kept(sort: ContentKind<'_>, question: &str, text: &str, room: usize) -> String {
    let measure = &|text: &str| text.len() as u64;
    let space = Room { size: room as u64, bytes: room as u64, per_line: 0, measure };
    let Shortening { clipped, excerpts, .. } =
        shorten(sort, &Query::new(question, ""), text, &space);
    let text = clipped.as_ref().map_or(text, |clipped| &clipped.text);
    let (index, mut kept) = (LineIndex::new(text), Runs::default());
    let text_of = |runs: &Runs| String::from_iter(runs.iter().map(|run| &text[index.bytes(run)]));
    for (excerpt, _) in excerpts {
        let more = kept.iter().chain(excerpt.iter()).collect();
        if text_of(&more).len() <= room {
            kept = more;
        }
    }
    text_of(&kept)
}

#[test]
fn a_sort_is_known_by_name_or_by_content() {
    let stamped = "Jan  1 10:00:01 host up\n".repeat(20);
    assert_eq!(ContentKind::of_file("a/T.CSV", ""), ContentKind::Table(&[]));
    assert_eq!(
        [ContentKind::of_file("a.log.1", ""), ContentKind::of_file("syslog", &stamped)],
        [ContentKind::Log; 2]
    );
    assert_eq!(
        ContentKind::of_file("log.rs", "fn f() {}"),
        ContentKind::Passages("log.rs", Structure::of("log.rs"))
    );
    assert_eq!(ContentKind::of_piped("--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b\n"), ContentKind::Diff);
}

#[test]
fn a_repeated_error_does_not_hide_a_rare_one_or_its_trace() {
    let noise =
        String::from_iter((0..300).map(|n| format!("ERROR retry {n}\ntest error::a ... ok\n")));
    let trace = "Traceback:\n  one\n  two\n  three\n  four\nKeyError: 1\n";
    let kept = kept(ContentKind::Log, "why?", &format!("FIRST\n{noise}{trace}{noise}LAST\n"), 500);
    assert!(
        kept.starts_with("FIRST") && kept.contains(trace) && kept.ends_with("LAST\n"),
        "{kept}"
    );
}

#[test]
fn a_table_keeps_its_header_its_ends_and_its_matches() {
    let rows = (1..=99).map(|n| format!("{n},{}\n", if n == 50 { "Oslo" } else { "Lima" }));
    let kept =
        kept(ContentKind::Table(&[]), "oslo", &format!("id,city\n{}", String::from_iter(rows)), 62);
    assert_eq!(kept, "id,city\n1,Lima\n2,Lima\n3,Lima\n50,Oslo\n97,Lima\n98,Lima\n99,Lima\n");
}

#[test]
fn a_diff_gives_up_a_lock_file_then_folds_its_headers_then_gives_up_what_matches_least() {
    let section = |name, lines: &str| {
        format!("--- a/{name}\n+++ b/{name}\n@@ -0,0 +1,9 @@\n{}", lines.repeat(9))
    };
    let lock = section("Cargo.lock", "+voucher\n");
    let (dull, best) = (section("a.py", "+a basket of things\n"), section("b.py", "+voucher\n"));
    let text = format!("{lock}{dull}{best}");
    let roomy = kept(ContentKind::Diff, "voucher", &text, 2000);
    assert_eq!(roomy, format!("--- a/Cargo.lock\n+++ b/Cargo.lock\n{dull}{best}"));
    let tight = kept(ContentKind::Diff, "voucher", &text, 200);
    assert!(
        tight.matches("+voucher").count() == 9 && tight.matches("basket").count() < 9,
        "{tight}"
    );
    assert!(tight.starts_with("--- a/Cargo.lock\n") && !tight.contains("+++ b/b.py"), "{tight}");
}

#[test]
fn a_piece_of_a_long_hunk_comes_with_its_position() {
    let body = String::from_iter(
        (1..=30)
            .map(|n| format!("+{} {}\n", if n == 20 { "zebra" } else { "horse" }, "x".repeat(90))),
    );
    let kept =
        kept(ContentKind::Diff, "zebra", &format!("--- a\n+++ a\n@@ -0,0 +1,30 @@\n{body}"), 200);
    assert!(kept.starts_with("--- a\n+++ a\n@@ -0,0 +1,30 @@\n+zebra"), "{kept}");
}

#[test]
fn a_row_keeps_all_of_its_lines_and_a_match_comes_before_the_samples() {
    let rows = "1,\"one two three four\"\n".repeat(20);
    let kept = kept(
        ContentKind::Table(&[]),
        "zebra",
        &format!("id,text\n{rows}7,\"a\nzebra\"\n{rows}"),
        35,
    );
    assert_eq!(kept, "id,text\n7,\"a\nzebra\"\n");
}

#[test]
fn a_match_is_found_after_a_colour_and_as_an_address_a_version_or_a_time() {
    let noise = "2026-05-01T10:00:00Z 10.42.7.190 took v3.14.20\n".repeat(300);
    for (question, line) in [
        ("zebra?", "\x1b[1;31mzebra\x1b[0m\n"),
        ("what about 10.42.7.19?", "from 10.42.7.19.\n"),
        ("who uses 3.14.2", "took v3.14.2\n"),
        ("what happened at 14:32:07?", "2026-05-01T14:32:07Z done\n"),
    ] {
        let kept = kept(ContentKind::Log, question, &format!("{noise}{line}{noise}"), 600);
        assert!(kept.contains(line), "{question}\n{kept}");
    }
}
