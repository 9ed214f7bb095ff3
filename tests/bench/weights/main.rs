//! Fits every weight of the ranker and its threshold for stopping, and measures the result on
//! repositories that the fit has not seen. The format of a task is in `tasks.rs`.
//!
//! `cargo bench --features internals --bench weights -- --help`

#![allow(clippy::print_stdout, clippy::print_stderr)]

mod clones;
mod measure;
mod records;
mod regression;
mod tasks;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use clap::Parser;
use refinject::internals::fitting::{self, COLUMNS, NAMES};

use self::measure::Table;
use self::records::Record;
use self::regression::Weights;
use self::tasks::Task;

const BINARY: &str = env!("CARGO_BIN_EXE_refinject");
const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/rank/weights.txt");
/// The default budget, and a tight one.
const BUDGETS: [u64; 2] = [200_000, 50_000];
const FOLDS: usize = 5;
/// For the kind of request of each column, `--auto` stops at the highest threshold at which it still
/// shows this share of what a full default budget would. These are judgements, which trade size for
/// recall: a change needs all its places, while a question is often answered by the first.
const KEPT: [f64; COLUMNS] = [0.97, 0.93, 0.95, 0.935, 0.98, 0.95];

#[derive(Parser)]
struct Options {
    /// A folder with a clone of each repository, which has the repository's name in its path
    clones: Option<PathBuf>,
    /// Files of tasks
    tasks: Vec<PathBuf>,
    /// Keep the records of the runs here, and use those that are there already
    #[arg(long)]
    records: Option<PathBuf>,
    /// Give these features no weight, to see what they are worth, and write nothing
    #[arg(long, value_delimiter = ',')]
    without: Vec<String>,
    /// Give the held-out figures from the records, rather than by running every task again
    #[arg(long)]
    simulate: bool,
    /// Fit nothing, and measure this command, such as 'refinject --fit'
    #[arg(long)]
    measure: Option<String>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> io::Result<()> {
    let options = Options::parse();
    // A bare `cargo bench` runs every benchmark, and must not fail at this one.
    let Some(clones) = &options.clones else {
        eprintln!("weights: skipped, since it needs CLONES and TASKS");
        return Ok(());
    };
    let mut tasks = Vec::new();
    for path in &options.tasks {
        tasks.append(&mut tasks::read(path)?);
    }
    let measure = |command: &dyn Fn(&Task) -> Command| {
        let mut table = Table::default();
        tasks::each_checked_out(tasks.iter(), clones, |task, folder| {
            let runs = BUDGETS.map(|budget| {
                let mut command = command(task);
                command.arg(format!("--budget={budget}"));
                measure::run(command, task, folder)
            });
            runs.into_iter().collect::<io::Result<_>>().map(|figures| table.add(task, figures))
        })?;
        table.print(&BUDGETS);
        Ok(())
    };
    if let Some([program, flags @ ..]) =
        options.measure.as_deref().and_then(shlex::split).as_deref()
    {
        return measure(&|_| command(program, flags));
    }

    let scratch = tempfile::tempdir()?;
    let folder = options.records.clone().unwrap_or(scratch.path().into());
    let records = record(&tasks, clones, &std::path::absolute(folder)?)?;
    let all = Fit::new(&Vec::from_iter(&records), &options.without, None);
    if options.without.is_empty() {
        fs::write(TABLE, all.table())?;
    }
    let folds = folds(&tasks);
    let fits = Vec::from_iter((0..FOLDS).map(|fold| {
        let fitted = records.iter().filter(|it| folds[it.task.repo.as_str()] != fold);
        Fit::new(&Vec::from_iter(fitted), &options.without, Some(&all.weights))
    }));
    let held_out = |task: &Task| &fits[folds[task.repo.as_str()]];
    if options.simulate {
        simulate(&records, &held_out);
        return Ok(());
    }
    measure(&|task| {
        let mut command = command(BINARY, &["--auto".into()]);
        command.env(fitting::WEIGHTS, held_out(task).table());
        command
    })
}

fn command(program: &str, flags: &[String]) -> Command {
    let mut command = Command::new(program);
    command.args(flags);
    command
}

/// Runs the tasks that have no record in `folder` yet, with the weights as they are. Some features
/// come from the likeliest passages, so a fit from poor weights gains from a second round.
fn record<'a>(
    tasks: &'a [Task],
    clones: &std::path::Path,
    folder: &std::path::Path,
) -> io::Result<Vec<Record<'a>>> {
    let path = |task: &Task| folder.join(task.file_name());
    fs::create_dir_all(folder)?;
    tasks::each_checked_out(
        tasks.iter().filter(|task| !path(task).exists()),
        clones,
        |task, tree| {
            let (mut command, partial) =
                (command(BINARY, &["--auto".into()]), path(task).with_extension("part"));
            fs::write(&partial, "")?;
            command.env(fitting::RECORD, &partial);
            measure::run(command, task, tree)?;
            fs::rename(partial, path(task))
        },
    )?;
    tasks.iter().map(|task| Record::read(task, &path(task))).collect()
}

/// The fold of each repository. The largest go first, each to the fold that has the fewest tasks.
fn folds(tasks: &[Task]) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::<&str, usize>::new();
    tasks.iter().for_each(|task| *counts.entry(&task.repo).or_default() += 1);
    let mut repos = Vec::from_iter(counts);
    repos.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let (mut sizes, mut folds) = ([0; FOLDS], BTreeMap::new());
    for (repo, count) in repos {
        let fold = (0..FOLDS).min_by_key(|&fold| sizes[fold]).unwrap_or(0);
        sizes[fold] += count;
        folds.insert(repo, fold);
    }
    folds
}

/// Prints the held-out figures of the passages alone, and the loss.
fn simulate<'f>(records: &[Record], held_out: &dyn Fn(&Task) -> &'f Fit) {
    let (mut table, mut loss) = (Table::default(), 0.0);
    for record in records {
        let Fit { weights, stop } = held_out(record.task);
        table.add(record.task, record.simulate(weights, stop, &BUDGETS));
        loss += record.choices.iter().map(|(_, it)| it.loss(&it.chances(weights))).sum::<f64>();
    }
    table.print(&BUDGETS);
    println!("Loss: {:.4} nats a task", loss / records.len() as f64);
}

struct Fit {
    weights: Weights,
    /// The logarithm of the least worth that `--auto` shows, by column.
    stop: [f32; COLUMNS],
}

impl Fit {
    fn new(records: &[&Record], left_out: &[String], start: Option<&Weights>) -> Self {
        let choices =
            records.iter().flat_map(|record| &record.choices).map(|(_, labelled)| labelled);
        let weights = regression::fit(&Vec::from_iter(choices), left_out, start);
        // Each column is fitted on the tasks of its own kind, given those before it.
        let mut stop = [0.0; COLUMNS];
        for column in 0..COLUMNS {
            let own = records
                .iter()
                .filter(|it| it.columns().iter().rposition(|&it| it > 0.5) == Some(column));
            let shown = |stop: &[f32; COLUMNS]| {
                own.clone()
                    .map(|it| it.simulate(&weights, stop, &BUDGETS[..1])[0].shown)
                    .sum::<f64>()
            };
            let wanted = KEPT[column] * shown(&[-40.0; COLUMNS]);
            let (mut low, mut high) = if column == 0 { (-16.0_f32, -12.0) } else { (-2.0, 2.0) };
            for _ in 0..7 {
                stop[column] = low.midpoint(high);
                *if shown(&stop) >= wanted { &mut low } else { &mut high } = stop[column];
            }
            stop[column] = low;
        }
        Self { weights, stop }
    }

    fn table(&self) -> String {
        let mut table =
            "# Written by tests/bench/weights. The features and the columns are in model.rs.\n"
                .to_owned();
        table += "# Feature       Always   Brief Failure  Beside  Change   Picks\n";
        let stop = self.stop.map(f64::from);
        for (name, row) in
            NAMES.iter().zip(self.weights.chunks(COLUMNS)).chain([(&"Stop", &stop[..])])
        {
            table += &format!(
                "{name:14}{}\n",
                String::from_iter(row.iter().map(|it| format!("{it:8.3}")))
            );
        }
        table
    }
}
