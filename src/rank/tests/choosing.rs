//! `--auto` on the ranker alone: what is wanted, and where that stops.

use super::*;

impl Project {
    /// The text of what `--auto` wants.
    fn wanted(&self, prompt: &str, piped: &str) -> String {
        let offers = self.select(Goal::Auto, prompt, piped, 200_000).offers;
        offers.iter().map(|offer| text_of(&self.texts[offer.file], &offer.lines)).collect()
    }
}

#[test]
fn offers_go_by_chance_for_each_character_and_filling_only_adds_to_them() {
    let (shop, prompt) = (Project::shop(), "when does a voucher expire?");
    let [needed, filled] =
        [Goal::Auto, Goal::AutoFit].map(|goal| shop.select(goal, prompt, "", 200_000));
    assert!(needed.offers.is_sorted_by(|a, b| a.worth() >= b.worth()));
    assert_eq!(needed.offers, filled.offers[..filled.wanted]);
    assert!(filled.offers.len() > filled.wanted);
}

#[test]
fn a_clear_answer_is_short_however_it_is_asked_for() {
    let shop = Project::shop();
    let answers =
        ["where is voucher expiry set?", "find where voucher expiry is set", "voucher expiry"]
            .map(|prompt| shop.wanted(prompt, ""));
    assert!(answers.iter().all(|it| it.contains("NEEDLE") && it.len() < 3000), "{answers:?}");
}

#[test]
fn the_best_match_brings_a_helper_that_has_none_of_the_words() {
    let shop = Project::shop()
        .with(
            "src/a.py",
            "from b import weigh_up\n\n\ndef postage(parcel):\n    return weigh_up(parcel)\n",
        )
        .with("src/b.py", &(module("scale", 30) + "def weigh_up(thing):\n    return HELPER\n"));
    assert!(shop.wanted("how is postage worked out?", "").contains("HELPER"));
}

#[test]
fn a_question_about_a_setting_gets_its_file_and_no_licence() {
    let shop = Project::shop()
        .with("config/app.yml", "session:\n  grant_timeout: SETTING\n")
        .with("src/session.py", &module("session", 30));
    let wanted = shop.wanted("what is the session's grant timeout?", "");
    assert!(wanted.contains("SETTING") && !wanted.contains("Permission"), "{wanted}");
}

#[test]
fn a_link_or_a_name_in_another_case_lifts_its_file() {
    let mut project = Project::default();
    for name in ["Twice", "Once", "Thrice", "ConstantCaseFixer", "CaseConstantSorter"] {
        project =
            project.with(&format!("src/{name}.php"), "<?php\nfunction cache() {\n  return 1;\n}\n");
    }
    assert_eq!(
        project.first("cache is stale\nSee https://x.test/blob/main/src/Once.php#L3"),
        "src/Once.php"
    );
    assert_eq!(project.first("constant_case breaks the cache"), "src/ConstantCaseFixer.php");
}

#[test]
fn every_use_is_counted_only_when_it_is_asked_for() {
    let mut shop = Project::shop().with("src/a.py", "def levy(amount):\n    return amount\n");
    for n in 0..40 {
        shop = shop
            .with(&format!("src/u{n}.py"), "from a import *\n\n\ndef f():\n    return levy(1)\n");
    }
    let counts = |prompt| {
        let uses = shop.select(Goal::Auto, prompt, "", 200_000).uses;
        Vec::from_iter(uses.iter().map(|(name, lines)| format!("{name} {}", lines.len())))
    };
    for prompt in ["who calls levy?", "where is `levy` used?", "rename `levy` to something clearer"]
    {
        assert_eq!(counts(prompt), ["levy 40"], "{prompt}");
    }
    assert!(counts("how does `levy` use the stock account?").is_empty());
}

#[test]
fn a_question_about_the_uses_of_a_name_gets_only_those() {
    let shop = Project::shop()
        .with("src/a.py", "def make_levy():\n    pass\n\n\ndef ring():\n    make_levy(CALLER)\n")
        .with("src/levy.py", "def make(levy):\n    return levy.make(WORDS)\n");
    let wanted = shop.wanted("who calls make_levy?", "");
    assert!(wanted.contains("CALLER") && !wanted.contains("WORDS"), "{wanted}");
}

#[test]
fn a_name_that_nothing_defines_brings_the_lines_that_hold_it() {
    let reader = "def max_size(self):\n    return self.config['MAX_SIZE']\n";
    let defaults = module("app", 200) + "DEFAULTS = {\n    'MAX_SIZE': SETTING,\n}\n";
    let shop = Project::shop().with("src/max_size.py", reader).with("src/app.py", &defaults);
    assert!(shop.wanted("what limits MAX_SIZE at first?", "").contains("SETTING"));
}

#[test]
fn a_word_is_unmatched_only_if_no_file_holds_it_at_all() {
    let shop = Project::shop().with("src/a.py", "autodetector = MAX_SIZE\n");
    let selection = shop.select(Goal::Auto, "detect the maximum xylophone voucher", "", 8000);
    assert_eq!(selection.unmatched, ["xylophone"]);
}
