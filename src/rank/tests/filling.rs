use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn the_first_wish_is_the_whole_matching_definition() {
    let shop = Project::shop();
    let first = &shop.excerpts("when does a voucher expire?", 8000)[0];
    let expected = "def is_voucher_expired(voucher):\n    return voucher.expiry < NEEDLE\n\n\n";
    assert_eq!(
        (text_of(&shop.texts[first.file], &first.lines).as_str(), first.purpose),
        (expected, Purpose::Content)
    );
}

#[test]
fn a_method_comes_under_its_class() {
    let methods = module("step", 50).replace("\n ", "\n     ").replace("def ", "    def ");
    let text = format!("class Cart:\n{methods}    def total(self):\n        return 1\n{methods}");
    let excerpts = Project::default().with("a.py", &text).excerpts("Cart.total", 3000);
    let best: Runs = excerpts[..2].iter().flat_map(|excerpt| excerpt.lines.iter()).collect();
    assert_eq!(text_of(&text, &best), "class Cart:\n    def total(self):\n        return 1\n");
}

#[test]
fn tests_within_a_source_file_wait_until_they_are_asked_for() {
    let function =
        |name: &str| format!("fn {name}() {{\n{}    round();\n}}\n", "    step();\n".repeat(20));
    let tests = format!("mod tests {{\n    {}}}\n", function("checks").replace('\n', "\n    "));
    let text = [function("a").replace("round", "other"), function("price"), tests].concat();
    let project = Project::default().with("a.rs", &text);
    let first = |prompt| text_of(&text, &project.excerpts(prompt, 4000)[0].lines);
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
    let excerpts = shop.excerpts("explain", 10_000);
    let outline =
        excerpts.iter().find(|excerpt| shop.paths[excerpt.file] == "src/zones.py").unwrap();
    assert_eq!(outline.purpose, Purpose::Outline);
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
    let excerpts =
        excerpts_of_one(&Query::new("voucher", ""), "a.py", Structure::of("a.py"), &text, 3000);
    assert_eq!(text_of(&text, &excerpts[0].0), "def voucher():\n    return NEEDLE\n");
    assert_eq!(excerpts[1].1, Purpose::Outline);
}

#[test]
fn one_large_page_gives_its_best_section_and_the_other_headings() {
    let section = |title: &str| format!("## {title}\n{}", "Some words about it.\n".repeat(12));
    let text = ["Reading", "Writing", "Watching files", "Links"].map(section).concat();
    let excerpts = excerpts_of_one(
        &Query::new("how do I watch?", ""),
        "",
        Structure::Markup("page.md"),
        &text,
        3000,
    );
    assert_eq!(text_of(&text, &excerpts[0].0), section("Watching files"));
    assert_eq!(
        text_of(&text, &excerpts[1].0),
        "## Reading\n## Writing\n## Watching files\n## Links\n"
    );
}

#[test]
fn a_long_function_comes_whole_if_the_room_allows() {
    let steps = "    step()\n\n".repeat(200);
    let function = format!("def redeem():\n{steps}    voucher()\n{steps}");
    let text = [module("zone", 400), function.clone(), module("area", 400)].concat();
    let project = Project::default().with("a.py", &text);
    let first = |room| {
        let offers = project.excerpts("which voucher?", room).into_iter();
        offers.map(|it| text_of(&text, &it.lines)).find(|it| it.contains("voucher")).unwrap()
    };
    assert_eq!(first(40_000), function);
    assert!(first(8000).contains("voucher") && first(8000).len() < 1100);
    let excerpts =
        excerpts_of_one(&Query::new("voucher", ""), "a.py", Structure::of("a.py"), &text, 20_000);
    assert_eq!(text_of(&text, &excerpts[0].0), function);
}

#[test]
fn a_scrap_is_no_bargain_beside_a_matching_function() {
    let function = |n| format!("fn voucher{n}() {{\n{}}}\n", "    voucher.check();\n".repeat(20));
    let other = format!("fn other() {{\n{}}}\n", "    step();\n".repeat(400));
    let project = Project::default()
        .with("src/voucher.rs", &String::from_iter((0..40).map(function)))
        .with("src/lib.rs", &format!("pub mod voucher;\n{other}"));
    assert_eq!(project.excerpts("how is a voucher checked?", 12_000)[0].file, 0);
}

#[test]
fn a_file_of_nothing_but_scraps_is_still_shown() {
    let text = String::from_iter((0..900).map(|n| format!("def voucher{n}(): pass\n")));
    let shown = Project::shop().with("src/a.py", &text).shown("which voucher?", 4000);
    assert!(shown.matches("(): pass").count() > 20, "{shown}");
}

#[test]
fn a_question_is_shown_the_caller_of_its_answer() {
    let caller = "def pay(cart):\n    result = redeem(cart) + 1\n    return CALLER\n\n\n";
    let answer = "def redeem(cart):\n    return cart.voucher\n\n\n";
    let text = [&module("zone", 200), caller, &module("area", 200), answer].concat();
    let project = Project::default().with("a.py", &text);
    assert!(project.shown("which voucher?", 1000).contains("CALLER"));
}

#[test]
fn countless_definitions_make_few_wishes_and_the_last_is_still_found() {
    let text = format!("{}def voucher(): pass\n", "def f(): pass\n".repeat(150_000));
    let excerpts =
        excerpts_of_one(&Query::new("voucher", ""), "a.py", Structure::of("a.py"), &text, 40_000);
    assert!(excerpts.len() < 60_000, "{}", excerpts.len());
    assert!(text_of(&text, &excerpts[0].0).ends_with("def voucher(): pass\n"));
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
        for excerpt in Project::default().with(path, &text).excerpts(&prompt, room) {
            prop_assert!(excerpt.lines.iter().all(|lines| lines.first >= 1 && lines.last <= line_count));
        }
        let excerpts = excerpts_of_one(&Query::new(&prompt, &text), path, Structure::of(path), &text, room);
        let all: Runs = excerpts.iter().flat_map(|(runs, _)| runs.iter()).collect();
        prop_assert_eq!(text_of(&text, &all), text);
    }
}
