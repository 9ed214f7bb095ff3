//! `--fit`: choosing by the prompt, and shortening rather than refusing.

use crate::project::{MARKERS, NONE, Project, lines};

const FIT: &str = "--fit";

fn module(topic: &str, count: u32) -> String {
    (0..count)
        .map(|n| format!("def {topic}_{n}(value):\n    value += {n}\n    return value\n\n\n"))
        .collect()
}

fn shop() -> Project {
    let project = Project::with(&[("README.md", "# Shop\nIt sells things.\n"), ("logo.png", "\0")]);
    for topic in ["account", "basket", "catalog", "delivery", "email", "stock"] {
        project.write(format!("src/{topic}.py"), module(topic, 60));
    }
    let answer = "def is_voucher_expired(voucher):\n    return NEEDLE\n\n\n";
    project.write("src/zones.py", module("zone", 200) + answer + &module("area", 200));
    project.write("app.min.js", "var voucher=expire;".repeat(3000));
    project
}

#[test]
fn the_best_file_comes_first_and_the_ledger_says_why() {
    let (project, prompt) = (shop(), "@. when do vouchers expire?");
    let run = project.audit(prompt, &[FIT, "-b6k"]);
    assert!(
        run.out.starts_with("<directory path=\".\"")
            && run.out.contains("\n1002\t    return NEEDLE\n")
    );
    assert!(run.files()[0] == "src/zones.py" && !run.out.contains("var voucher"));
    let ledger = run.ledger();
    let best = ledger["sources"].as_array().unwrap().iter().find(|row| row["rank"] == 1).unwrap();
    assert_eq!((&best["status"], &best["shows"]), (&"truncated".into(), &"excerpts".into()));
    assert!(best["matched"].as_array().unwrap().contains(&"vouchers".into()));
    let rows = run.table("sources", &["label", "status", "reason", "shows"]);
    assert!(rows.contains(&"app.min.js dropped budget name".into()));
    let text = project.run(prompt, &[FIT, "-b6k", "--strict"]);
    assert!(text.code == 1 && text.entries()[1].contains("(excerpts, "), "{}", text.err);
}

#[test]
fn what_fits_goes_in_whole_and_in_the_usual_order() {
    let project = Project::with(&[("a", "x"), ("b", "voucher"), ("c", &lines(80))]);
    let run = project.run("@. voucher @c", &[FIT, "-b1100", "--strict", "--no-prompt"]);
    assert_eq!(run.out, project.run("@* @c", &["--no-prompt"]).out);
}

#[test]
fn references_are_not_words_of_the_question() {
    let run = shop().audit("@. @src/ @**/basket*.py explain", &[FIT, "-b6k"]);
    assert_eq!(run.files()[0], "README.md");
    assert!(run.out.contains("shows=\"outline\"") && !run.err.contains("\"matched\":[\""));
}

#[test]
fn a_generated_file_by_its_attributes_comes_last() {
    let project = shop();
    project.write("src/voucher.py", module("voucher_expire", 200));
    assert_eq!(project.run("@src/ voucher expire", &[FIT, "-b4k"]).files()[0], "src/voucher.py");
    project.write(".gitattributes", "src/voucher.py linguist-generated\n");
    assert_eq!(
        project.run("@src/ vouchers that expired", &[FIT, "-b4k"]).files()[0],
        "src/zones.py"
    );
}

#[test]
fn a_named_source_leaves_a_quarter_for_derived_ones_that_need_it() {
    let project = shop();
    let chars = |prompt| {
        project.audit(prompt, &[FIT, "-b8k"]).ledger()["sources"][0]["chars"].as_u64().unwrap()
    };
    assert!((7700..=8000).contains(&chars("@src/zones.py voucher")));
    assert!((5400..=6000).contains(&chars("@src/zones.py @src/ voucher stock")));
}

#[test]
fn each_gap_in_piped_material_is_marked() {
    let log = format!("{}ERROR pool exhausted\n{}", lines(30_000), lines(30_000));
    let run = Project::new().run(&log, &[FIT, "-b1k", "why?"]);
    assert!(run.out.starts_with("<stdin shows=\"excerpts\">\nline 1\n"), "{}", run.out);
    assert!(run.out.contains("-29998 ...]\nline 29999\nline 30000\nERROR pool exhausted\n"));
    assert!(run.out.ends_with("line 30000\n</stdin>\n\nwhy?"));
    assert!(Project::new().run(&log, &["why?"]).err.contains("Pass --fit"));
}

#[test]
fn one_long_line_keeps_its_ends() {
    let project = Project::with(&[("a.json", &format!("[START{}END]", "1,".repeat(200_000)))]);
    let run = project.run("@a.json", &[FIT, "-b2k"]);
    assert!(run.out.contains("[START1,") && run.out.contains("1,END]") && run.out.len() > 1900);
}

#[test]
fn markers_changes_only_which_files_are_offered_first() {
    let [a, b, z] = [module("account", 9), module("basket", 9), module("voucher", 9)];
    let project = Project::with(&[("a.py", &a), ("b.py", &b), ("z.py", &z)]);
    assert_eq!(project.run("@. voucher basket", &[MARKERS, FIT, "-b1k"]).files(), ["b.py", "z.py"]);
    assert_eq!(project.run("@. voucher basket", &[MARKERS, "-b1k"]).files(), ["a.py", "b.py"]);
}

#[test]
fn the_advised_budget_takes_a_named_source_whole() {
    let project = Project::with(&[("cut", &lines(9000)), ("refused", &"汉字\n".repeat(40_000))]);
    for (prompt, flags) in
        [("@cut", &NONE[..]), ("@refused @cut", &["-b9ktok"]), ("@cut @*", &[FIT, "-b9k"])]
    {
        let advice = project.audit(prompt, flags).ledger()["advice"].as_str().unwrap().to_owned();
        assert_eq!(advice.starts_with("--fit would choose"), !flags.contains(&FIT));
        let budget = advice.split(' ').find(|word| word.starts_with("--budget=")).unwrap();
        let run = project.audit(prompt, &[flags, &[budget]].concat());
        assert!(run.rows()[0].ends_with(" injected"), "{advice}: {:?}", run.rows());
    }
}

#[test]
fn the_note_is_there_at_every_budget() {
    let project = shop();
    for budget in (1000..1400).step_by(13) {
        let run = project.run("@src/ zone stock value", &[FIT, &format!("-b{budget}")]);
        assert!(run.out.contains("<omitted files="), "{budget}");
    }
}

#[test]
fn an_outline_that_is_shortened_says_so() {
    let run = shop().run("@src/zones.py#* voucher", &[FIT, "-b1k"]);
    assert!(
        run.out.contains("is_voucher_expired")
            && run.out.contains(" lines of the outline left out ...]\n</file>")
    );
}

#[test]
fn references_that_overlap_repeat_no_line_once_anything_is_shortened() {
    for prompt in [
        "@src/#is_voucher_expired @src/ is_voucher_expired",
        "@src/zones.py#is_voucher_expired @src/zones.py voucher",
        "@src/zones.py:990-1010 @src/zones.py:1000-1020 @src/",
    ] {
        let run = shop().run(prompt, &[FIT, "-b6k"]);
        assert_eq!(run.out.matches("NEEDLE").count(), 1, "{prompt}: {}", run.out);
    }
}

#[test]
fn the_note_names_no_file_that_is_shown() {
    let run = shop().run("src/zones.py:1002: oops\n", &[FIT, "--follow", "-b1500", "@src/ zone"]);
    let (blocks, note) = run.out.split_once("<omitted").unwrap();
    assert!(blocks.contains("NEEDLE") && !note.contains("zones.py"), "{}", run.out);
}

#[test]
fn a_question_about_the_whole_gets_the_tour_with_its_architecture() {
    let project = shop();
    project.write("docs/project-layout.md", "# Where things are\nLAYOUT\n");
    project.write("ARCHITECTURE.md", "# How it fits together\nSHAPE\n");
    project.write("docs/faq.md", "# Modules\n".to_owned() + &"Ask away.\n".repeat(900));
    for prompt in ["@. explain", "@. give me an overview of the architecture and main modules"] {
        let out = project.run(prompt, &[FIT, "-b9k"]).out;
        assert!(["LAYOUT", "SHAPE", "It sells things"].iter().all(|it| out.contains(it)), "{out}");
    }
}

#[test]
fn advice_is_given_only_where_it_would_help() {
    let project = shop();
    let unnamed = project.run("when do vouchers expire?", &[FIT]).err;
    assert!(unnamed.contains("@.") && unnamed.contains("--auto"), "{unnamed}");
    project.write("web/main.js", "export const start = 1\n");
    project.write("web/app.min.js", "var a=b;".repeat(40_000));
    let run = project.run("@web/ start", &[FIT]);
    assert!(run.out.len() < 50_000 && !run.err.contains("raise --budget"), "{}", run.err);
}
