//! Runs a binary on a task as a user would, and reads from its output how much of the need it met.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::tasks::{self, Task};

/// One run.
pub struct Figures {
    /// The share of the needs that are shown.
    pub shown: f64,
    /// The best rank of a file that is needed.
    pub rank: usize,
    pub size: usize,
    pub seconds: f64,
}

/// `command` is the binary, with any flags and environment.
pub fn run(mut command: Command, task: &Task, folder: &Path) -> io::Result<Figures> {
    // A task's `@` is prose.
    let prompt = task.prompt.replace('@', "\\@");
    command.current_dir(folder).args(["--root=.", "--no-prompt", "--ledger=json"]);
    if let Some(reply) = &task.reply {
        command.arg(format!(
            "--rerank=printf %s {}",
            shlex::try_quote(reply).map_err(io::Error::other)?
        ));
    }
    let mut stdin = tempfile::tempfile()?;
    if task.piped.is_empty() {
        stdin.write_all(prompt.as_bytes())?;
    } else {
        stdin.write_all(task.piped.as_bytes())?;
        command.args(["--", &prompt]);
    }
    stdin.rewind()?;
    let start = Instant::now();
    let output = command.stdin(stdin).output()?;
    let (seconds, out) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout));
    if !output.status.success() {
        return Err(io::Error::other(format!(
            "{}: {}",
            task.id,
            String::from_utf8_lossy(&output.stderr)
        )));
    }
    let ledger: serde_json::Value = serde_json::from_slice(&output.stderr)?;
    let needs = [tasks::needs(&task.places), tasks::needs(&task.links)].concat();
    let sources = ledger["sources"].as_array().into_iter().flatten();
    let needed = sources.filter(|source| needs.iter().any(|(path, _)| source["label"] == *path));
    let rank = needed
        .filter_map(|source| source["rank"].as_u64())
        .min()
        .map_or(usize::MAX, |it| it as usize);
    let lines = shown_lines(&out);
    let met = needs.iter().filter(|(path, run)| match (lines.get(path), *run) {
        (Some(lines), Some(run)) => {
            task.is_enough((run.0..=run.1).filter(|it| lines.contains(it)).count() as u64, run)
        }
        (lines, _) => lines.is_some(),
    });
    Ok(Figures {
        shown: met.count() as f64 / needs.len() as f64,
        rank,
        size: out.chars().count(),
        seconds,
    })
}

fn shown_lines(out: &str) -> HashMap<&str, HashSet<u64>> {
    let (mut shown, mut path) = (HashMap::<_, HashSet<_>>::new(), "");
    for line in out.lines() {
        if let Some(rest) = line.strip_prefix("<file path=\"") {
            path = rest.split('"').next().unwrap_or_default();
        } else if let Some(Ok(number)) = line.split_once('\t').map(|(number, _)| number.parse()) {
            shown.entry(path).or_default().insert(number);
        }
    }
    shown
}

/// The figures of each task at each of some budgets, by set. The first budget is the default one.
#[derive(Default)]
pub struct Table(BTreeMap<String, Vec<Vec<Figures>>>);

impl Table {
    pub fn add(&mut self, task: &Task, figures: Vec<Figures>) {
        self.0.entry(task.set.clone()).or_default().push(figures);
    }

    pub fn print(&self, budgets: &[u64]) {
        let at =
            Vec::from_iter(budgets.iter().map(|budget| format!("Shown at {}k", budget / 1000)));
        println!(
            "| Set | Tasks | Right file first | In five | {} | Median size | Median time |",
            at.join(" | ")
        );
        for (set, tasks) in &self.0 {
            let mean = |of: &dyn Fn(&[Figures]) -> f64| {
                format!(
                    "{:.1}%",
                    100.0 * tasks.iter().map(|it| of(it)).sum::<f64>() / tasks.len() as f64
                )
            };
            let median = |of: fn(&Figures) -> f64| {
                let mut values = Vec::from_iter(tasks.iter().map(|it| of(&it[0])));
                values.sort_by(f64::total_cmp);
                values[values.len() / 2]
            };
            let mut cells = Vec::from([1, 5].map(|most| mean(&|it| f64::from(it[0].rank <= most))));
            cells.extend((0..budgets.len()).map(|budget| mean(&|it| it[budget].shown)));
            let (size, seconds) = (median(|it| it.size as f64), median(|it| it.seconds));
            println!(
                "| {set} | {} | {} | {size:.0} | {seconds:.2} s |",
                tasks.len(),
                cells.join(" | ")
            );
        }
    }
}
