use super::*;

fn lines_matching(prompt: &str, text: &str) -> Vec<u64> {
    Query::new(prompt, "").line_matches(text).into_iter().map(|(line, _)| line).collect()
}

#[test]
fn asking_for_help_tells_nothing() {
    for prompt in [
        "",
        "explain",
        "What does this code do?",
        "review this",
        "объясни этот код",
        "这个项目是做什么的",
    ] {
        assert!(!Query::new(prompt, "").is_telling(), "{prompt}");
    }
    assert!(Query::new("explain `read`", "").is_telling());
    assert!(Query::new("explain", "pool exhausted").is_telling());
}

#[test]
fn a_word_matches_within_names_but_not_within_words() {
    assert_eq!(
        lines_matching("ports", "import x\nmaxPort\nportal\nPORT_A\nreport\nporting"),
        [2, 4, 6]
    );
}

#[test]
fn a_long_word_matches_when_it_is_spelled_as_two() {
    assert_eq!(
        lines_matching("lookaround or multiline", "look-around\nlook\nmulti_line\nMultiLine"),
        [1, 3, 4]
    );
}

#[test]
fn a_flag_is_one_name_in_any_spelling() {
    let matches =
        Query::new("--no-ignore", "").line_matches("ignore\nno_ignore\nNoIgnore\n--no-ignore\n");
    assert!(matches[1..].iter().all(|(_, weight)| *weight > matches[0].1), "{matches:?}");
    assert_eq!(matches.len(), 4);
}

#[test]
fn a_rare_word_weighs_more() {
    let matches = Query::new("Oslo or Lima", "").line_matches("Lima\nLima\nOslo\nLima\n");
    assert!(matches[2].1 > matches[0].1);
}

#[test]
fn lines_keep_their_numbers_in_a_long_text() {
    let text = format!("{}voucher\n", "filler line\n".repeat(10_000));
    assert_eq!(lines_matching("voucher", &text), [10_001]);
}

#[test]
fn a_huge_prompt_makes_few_terms_and_keeps_both_ends() {
    assert_eq!(Query::new(&"voucher ".repeat(1 << 18), "").terms.len(), 1);
    let words: String = (0..30_000).map(|n| format!("w{n}x ")).collect();
    let query = Query::new(&format!("vouchers\n{words}\nwhy expired?"), "");
    assert!(query.terms.len() <= 256);
    assert_eq!(query.line_matches("voucher\nexpiry\n").len(), 2);
}

#[test]
fn a_short_flag_is_a_name() {
    assert_eq!(lines_matching("what does -k do?", "k = 1\nadd(\"-k\")\n-keep\ntop-k\n"), [2]);
}

#[test]
fn a_line_with_only_an_abbreviation_is_no_match() {
    assert_eq!(lines_matching("which maximum?", "max\nmaximum\n"), [2]);
}
