use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn the_first_wish_is_the_whole_matching_definition() {
    let shop = Project::shop();
    let first = &shop.wishes("when does a voucher expire?", 8000)[0];
    let expected = "def is_voucher_expired(voucher):\n    return voucher.expiry < NEEDLE\n\n\n";
    assert_eq!(
        (text_of(&shop.texts[first.file], &first.lines).as_str(), first.kind),
        (expected, Kind::Excerpt)
    );
}

#[test]
fn a_method_comes_under_its_class() {
    let methods = module("step", 50).replace("\n ", "\n     ").replace("def ", "    def ");
    let text = format!("class Cart:\n{methods}    def total(self):\n        return 1\n{methods}");
    let wishes = Project::default().with("a.py", &text).wishes("Cart.total", 3000);
    let best: Runs = wishes[..2].iter().flat_map(|wish| wish.lines.iter()).collect();
    assert_eq!(text_of(&text, &best), "class Cart:\n    def total(self):\n        return 1\n");
}

#[test]
fn tests_within_a_source_file_wait_until_they_are_asked_for() {
    let function =
        |name: &str| format!("fn {name}() {{\n{}    round();\n}}\n", "    step();\n".repeat(20));
    let tests = format!("mod tests {{\n    {}}}\n", function("checks").replace('\n', "\n    "));
    let text = [function("a").replace("round", "other"), function("price"), tests].concat();
    let project = Project::default().with("a.rs", &text);
    let first = |prompt| text_of(&text, &project.wishes(prompt, 4000)[0].lines);
    assert!(first("rounding").contains("fn price"));
    assert!(first("tests of rounding").contains("mod tests"));
}

#[test]
fn a_document_that_answers_is_shown_unasked() {
    let shop = Project::shop().with("docs/a.md", "# Hosting\nA voucher needs helm. DOC_TEXT\n");
    assert!(shop.shown("does a voucher need helm?", 4000).contains("DOC_TEXT"));
}

#[test]
fn a_tour_shows_the_readme_and_the_manifest_and_outlines_the_source() {
    let shop = Project::shop();
    let shown = shop.shown("explain", 10_000);
    assert!(
        ["README_TEXT", "MANIFEST_TEXT", "def zone_step0("].iter().all(|it| shown.contains(it))
    );
    assert!(!shown.contains("Permission") && !shown.contains("Fixed the voucher"));
    let wishes = shop.wishes("explain", 10_000);
    let outline = wishes.iter().find(|wish| shop.paths[wish.file] == "src/zones.py").unwrap();
    assert_eq!(outline.kind, Kind::Outline);
    assert!(!text_of(&shop.texts[outline.file], &outline.lines).contains("return"));
}

#[test]
fn room_that_the_matches_leave_goes_to_the_tour() {
    let shop = Project::shop().with("src/gift.py", "wrapping = 1\n");
    let shown = shop.shown("wrapping", 10_000);
    assert!(shown.starts_with("wrapping = 1\n") && shown.contains("README_TEXT"));
}

#[test]
fn one_large_source_gives_its_matches_and_then_its_outline() {
    let text = [&module("zone", 200), "def voucher():\n    return NEEDLE\n", &module("area", 200)]
        .concat();
    let wishes = passage_wishes(&Query::new("voucher", ""), "a.py", &text, 3000);
    assert_eq!(text_of(&text, &wishes[0].0), "def voucher():\n    return NEEDLE\n");
    assert_eq!(wishes[1].1, Kind::Outline);
}

#[test]
fn one_large_page_gives_its_best_section_and_the_other_headings() {
    let section = |title: &str| format!("## {title}\n{}", "Some words about it.\n".repeat(12));
    let text = ["Reading", "Writing", "Watching files", "Links"].map(section).concat();
    let wishes =
        passage_wishes(&Query::new("how do I watch?", ""), "https://a.test/fs", &text, 3000);
    assert_eq!(text_of(&text, &wishes[0].0), section("Watching files"));
    assert_eq!(
        text_of(&text, &wishes[1].0),
        "## Reading\n## Writing\n## Watching files\n## Links\n"
    );
}

fn any_text() -> impl Strategy<Value = String> {
    let pieces = "def |fn |class |impl<|struct |#define|# |===|```|\"\"\"|\n|\n|\n|    |(|)|{|}|@|--|.|/|:|_|12|\
        cart|Total|a.py|import |é|Ж|运费|İ|\r|?";
    let piece = proptest::sample::select(Vec::from_iter(pieces.split('|')));
    proptest::collection::vec(piece, 0..120).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn wishes_name_only_lines_that_exist(
        prompt in any_text(),
        text in any_text(),
        path in proptest::sample::select(vec!["a.py", "a.c", "README.md", "a", "é/运费.rs"]),
        room in proptest::sample::select(vec![0, 1, 300, 5000, u64::MAX]),
    ) {
        let line_count = LineIndex::new(&text).line_count();
        for wish in Project::default().with(path, &text).wishes(&prompt, room) {
            prop_assert!(wish.lines.iter().all(|lines| lines.first >= 1 && lines.last <= line_count));
        }
        let wishes = passage_wishes(&Query::new(&prompt, &text), path, &text, room);
        let all: Runs = wishes.iter().flat_map(|(runs, _)| runs.iter()).collect();
        prop_assert_eq!(text_of(&text, &all), text);
    }
}
