//! Input past a limit, and hostile input below it.

use crate::project::*;

/// The command with its heap capped, where the system can do that.
pub fn capped(megabytes: u32, command: &str) -> String {
    let cap = if cfg!(target_os = "linux") {
        format!("ulimit -d {};", megabytes * 1024)
    } else {
        String::new()
    };
    format!("{cap} {command}")
}

#[test]
#[cfg(unix)]
fn an_endless_prompt_is_refused_under_a_memory_cap() {
    let run = Project::new().shell(&capped(100, "yes 2>&- | refinject"));
    assert_eq!((run.code, run.out.as_str()), (2, ""));
    assert!(
        run.err.starts_with("refinject: the prompt is over the limit of 64 MiB."),
        "{}",
        run.err
    );
}

#[test]
#[cfg(unix)]
fn a_prompt_of_exactly_the_limit_passes_under_the_same_cap() {
    let run =
        Project::new().shell(&capped(100, "yes 2>&- | head -c 67108864 | refinject -q | wc -c"));
    assert_eq!(run.out.trim(), "67108864");
}

#[test]
fn references_and_globs_are_limited_by_distinct_count() {
    let project = Project::new();
    let prompt = |count: u32, suffix: &str| {
        (0..count).map(|n| format!("@u{n}{suffix} ")).collect::<String>()
    };
    for (prompt, limit) in [
        (prompt(100_001, ""), "100,000 distinct references"),
        (prompt(1001, "*"), "1,000 distinct globs"),
    ] {
        let run = project.run(prompt, &[]);
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(limit), "{}", run.err);
    }
    for prompt in [prompt(1000, "*").repeat(2), prompt(1500, "?")] {
        assert_eq!(project.run(prompt, &[]).code, 0);
    }
}

#[test]
fn hostile_prompts_pass_through_with_a_short_ledger() {
    let project = Project::new();
    let fences: String = (3..600).rev().map(|length| "`".repeat(length) + "\n").collect();
    for prompt in [
        "@".repeat(200_000),
        " @\"".repeat(100_000),
        "(@".repeat(100_000),
        format!("@a{}", ".".repeat(4000)),
        fences + "@",
    ] {
        for args in [&[][..], &[MARKERS]] {
            let run = project.run(&prompt, args);
            assert!(run.code == 0 && run.out == prompt && run.err.len() < 2000);
        }
    }
}

#[test]
#[cfg(unix)]
fn a_huge_file_is_never_loaded() {
    let project = Project::with(&[("huge", &lines(100_000))]);
    std::fs::File::options()
        .write(true)
        .open(project.root.join("huge"))
        .unwrap()
        .set_len(8 << 30)
        .unwrap();
    let rows = |args: &str| {
        project.shell(&capped(50, &format!("refinject --ledger=json {args} @huge"))).rows()
    };
    assert_eq!(rows(""), ["huge refused too-large"]);
    assert_eq!(rows(MARKERS), ["huge truncated too-large"]);
}

#[test]
#[cfg(unix)]
fn many_parts_of_one_file_take_little_memory() {
    let project = Project::with(&[("a", &("x".repeat(999) + "\n").repeat(190))]);
    let prompt: String = (0..400).map(|n| format!("@a:{}-{} ", 1 + n / 20, 170 + n % 20)).collect();
    let run = project
        .shell(&capped(30, &format!("refinject --ledger=json --tokens=simple -b20k '{prompt}'")));
    assert_eq!((run.code, run.rows().len()), (0, 400));
}
