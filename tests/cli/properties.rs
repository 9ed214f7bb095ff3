//! What must hold for every project, prompt and budget.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use serde_json::Value;

use crate::project::*;

fn files() -> impl Strategy<Value = BTreeMap<String, String>> {
    let line = prop_oneof!["[a-z @<>]{0,30}\n", "[汉é😀]{0,9}\r\n", "</file>\n", "x{300}"];
    let body =
        (vec(line, 0..6), 1..40_usize).prop_map(|(lines, times)| lines.concat().repeat(times));
    btree_map("(d/|e/f/)?[a-c]{1,2}\\.txt", body, 1..12)
}

/// Links to directories and to files, which may not exist.
fn links() -> impl Strategy<Value = BTreeMap<String, String>> {
    btree_map("(d/|e/|e/f/)?(l|l\\.txt)", "d|e|e/f|(d/|e/f/)?[a-c]\\.txt", 1..4)
}

fn prompt() -> impl Strategy<Value = String> {
    let word = prop_oneof![
        4 => "@(d/|e/f/)?[a-c]\\.txt[,.]?",
        2 => "@(\\*\\*|d/\\*|\\*\\.txt|d/|\\.|e)",
        1 => "[a-z汉`\"(\\\\]{1,6}(@b)?",
    ];
    vec((word, "[ \n\t]|\r\n"), 0..10)
        .prop_map(|words| words.into_iter().map(|(word, gap)| word + &gap).collect())
}

fn project(files: &BTreeMap<String, String>) -> Project {
    let project = Project::new();
    files.iter().for_each(|(name, body)| project.write(name, body));
    project
}

fn total(ledger: &Value, field: &str) -> u64 {
    ledger["sources"].as_array().unwrap().iter().map(|source| source[field].as_u64().unwrap()).sum()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_prompt_survives_the_ceiling_holds_and_the_total_is_exact(
        files in files(),
        prompt in prompt(),
        budget in 1000..6000_u64,
        in_tokens: bool,
        policy in prop_oneof!["--no-ignore", "--fit"],
        flag in prop_oneof!["-v", "--no-line-numbers", "--dirs=contents"],
    ) {
        let project = project(&files);
        let (limit, unit) = if in_tokens { (budget / 4, "tok") } else { (budget, "") };
        let args = [&format!("-b{limit}{unit}"), flag.as_str(), policy.as_str()];
        let run = project.audit(&prompt, &args);
        let ledger = run.ledger();
        let injection = run.out.strip_suffix(&prompt).unwrap();
        prop_assert_eq!(&ledger["chars"], injection.chars().count());
        let used = ledger["budget"]["used"].as_u64().unwrap();
        prop_assert!(used <= limit);
        prop_assert_eq!(&ledger[if in_tokens { "tokens" } else { "chars" }], used);

        let note = injection.rfind("<omitted f").map_or("", |at| &injection[at..]);
        prop_assert_eq!(total(&ledger, "chars") + note.chars().count() as u64, injection.chars().count() as u64);
        let dropped = run.rows().iter().filter(|row| row.contains("dropped")).count();
        prop_assert_eq!(note.split('"').nth(1).map_or(0, |count| count.parse().unwrap()), dropped);

        let body: Value = serde_json::from_str(&project.run(&prompt, &[args[0], args[1], args[2], JSON]).out).unwrap();
        let contents = body["messages"].as_array().unwrap().iter().map(|m| m["content"].as_str().unwrap());
        prop_assert_eq!(contents.collect::<String>(), run.out);
    }

    #[test]
    fn every_file_is_accounted_for_once(
        files in files(),
        prompt in prompt(),
        format in prop_oneof!["-ftext", "-fmarkers"],
    ) {
        let run = project(&files).audit(format!("@** {prompt}"), &["-b3k", &format]);
        let mut listed = run.table("sources", &["kind", "label", "reason"]);
        listed.retain(|row| row.starts_with("file") && !row.ends_with("not-found"));
        let mut labels: Vec<&str> = listed.iter().map(|row| row.split(' ').nth(1).unwrap()).collect();
        labels.sort_unstable();
        prop_assert_eq!(labels, files.keys().collect::<Vec<_>>());

        let rows = run.table("sources", &["kind", "status", "label"]);
        let went_in = rows.iter().filter_map(|row| row.strip_prefix("file injected ").or(row.strip_prefix("file truncated ")));
        prop_assert_eq!(went_in.collect::<Vec<_>>(), run.files());
    }

    #[test]
    #[cfg(unix)]
    fn every_link_that_a_glob_meets_is_accounted_for(
        files in files(),
        links in links(),
        start in prop_oneof!["", "d/", "e/", "e/f/"],
    ) {
        let project = project(&files);
        for (link, target) in &links {
            project.link(link, "../".repeat(link.matches('/').count()) + target);
        }
        let rows = project.audit(format!("@{start}**"), &[]).table("sources", &["label", "reason"]);
        let count = |label: &str| rows.iter().filter(|row| row.split(' ').next() == Some(label)).count();
        for file in files.keys() {
            prop_assert_eq!(count(file), usize::from(file.starts_with(&start)), "{:?}", rows);
        }
        for (link, target) in links.iter().filter(|(link, _)| link.starts_with(&start)) {
            if !project.root.join(target).exists() {
                prop_assert!(rows.contains(&format!("{link} not-regular")), "{rows:?}");
            } else if !target.starts_with(&start) {
                prop_assert!(rows.contains(&format!("{link} linked")), "{rows:?}");
            }
        }
    }
}
