//! Refits the weights of the ranker's signals on every other task, and compares them with the
//! current ones on both halves. It changes no file.
//!
//! `cargo bench --features internals --bench weights -- TASKS CLONES`
//!
//! TASKS is JSON Lines, each with a `repo` (`owner/name`), a `commit`, a `prompt`, and the right
//! `places` in that commit as `{path: [[first, last]]}`. CLONES is a folder that holds a clone of
//! each repository, with `name` in its path.

#![allow(clippy::print_stdout, clippy::print_stderr)]

mod clones;
mod regression;

use std::collections::HashMap;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use refinject::internals::fitting::{self, Choices, Rival};
use refinject::internals::lines::Lines;
use serde::Deserialize;

/// The default budget, which decides how long a passage may be.
const ROOM: u64 = 200_000;

#[derive(Deserialize)]
struct Task {
    repo: String,
    commit: String,
    prompt: String,
    places: HashMap<String, Vec<(u64, u64)>>,
}

fn main() -> ExitCode {
    let arguments = Vec::from_iter(env::args_os().skip(1).filter(|it| it != "--bench"));
    let result = match &arguments[..] {
        [tasks, clones] => run(tasks.as_ref(), clones.as_ref()),
        // A bare `cargo bench` runs every benchmark, and must not fail at this one.
        [] => {
            eprintln!("weights: skipped, since it needs TASKS and CLONES");
            Ok(())
        }
        _ => Err("usage: cargo bench --features internals --bench weights -- TASKS CLONES".into()),
    };
    if let Err(problem) = &result {
        eprintln!("weights: {problem}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

fn run(tasks: &Path, clones: &Path) -> Result<(), String> {
    let mut all = Vec::new();
    for task in read_tasks(tasks).map_err(|error| format!("{}: {error}", tasks.display()))? {
        let tree = clones::read_tree(clones, &task.repo, &task.commit)?;
        let places_in = |path: &str| {
            let places = task.places.get(path).into_iter().flatten();
            places.map(|&(first, last)| Lines { first, last }).collect()
        };
        all.push(fitting::choices(&task.prompt, &tree, places_in, ROOM));
    }
    // A question has weights of its own.
    for (is_question, kind) in [(false, "changes"), (true, "questions")] {
        let tasks = Vec::from_iter(all.iter().filter(|it| it.is_question == is_question));
        println!("# Tasks that are {kind}: {}\n", tasks.len());
        let current = fitting::weights(is_question);
        compare("Files", &current, &halves(&tasks, |it| std::slice::from_ref(&it.files)));
        compare("Passages", &current, &halves(&tasks, |it| &it.passages));
    }
    Ok(())
}

fn read_tasks(path: &Path) -> std::io::Result<Vec<Task>> {
    let text = fs::read_to_string(path)?;
    Ok(serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?)
}

/// The choices of the even tasks and of the odd ones, less those in which no rival is right.
fn halves<'a>(
    tasks: &[&'a Choices],
    choices_of: fn(&Choices) -> &[Vec<Rival>],
) -> [Vec<&'a [Rival]>; 2] {
    [0, 1].map(|half| {
        let choices = tasks.iter().skip(half).step_by(2).flat_map(|task| choices_of(task));
        choices.filter(|rivals| rivals.iter().any(|it| it.is_right)).map(Vec::as_slice).collect()
    })
}

fn compare(title: &str, current: &[(String, f32)], [fitted, held_out]: &[Vec<&[Rival]>; 2]) {
    if fitted.is_empty() || held_out.is_empty() {
        return;
    }
    let old = Vec::from_iter(current.iter().map(|(_, weight)| f64::from(*weight)));
    let new = regression::fit(fitted, old.len());
    println!("| {title} | Current | Refitted |\n|---|---|---|");
    for (signal, (name, _)) in current.iter().enumerate() {
        // A signal that no rival has is of the other kind, or has nothing to be fitted to.
        if fitted.iter().copied().flatten().any(|rival| rival.signals[signal] != 0.0) {
            println!("| `{name}` | {:.2} | {:.2} |", old[signal], new[signal]);
        }
    }
    for (half, choices) in [("fitted", fitted), ("held-out", held_out)] {
        let (count, both) = (choices.len(), [&old, &new]);
        let [before, after] = both.map(|weights| regression::log_loss(choices, weights));
        println!("| Log-loss, {count} {half} choices | {before:.3} | {after:.3} |");
        let [before, after] = both.map(|weights| 100.0 * regression::top_one(choices, weights));
        println!("| Top-1, {count} {half} choices | {before:.1}% | {after:.1}% |");
    }
    println!();
}
