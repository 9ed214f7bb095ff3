//! `refinject` expands the `@` references in a prompt on stdout, within a budget, and accounts
//! for them on stderr. The command line is its interface; see the manual for what it does.
//!
//! # Architecture
//!
//! The folders are layers. Each imports only those above it here, and a test holds them to it.
//!
//! | Folder | Holds |
//! |---|---|
//! | `base` | Limits, sizes, decoding, labels, paths, lines and runs, words, tokens, threads, progress |
//! | `code` | The table of file types and their roles; definitions, uses and imports; which definition a name means |
//! | `tool_output` | What other programs print: diffs, places, search hits |
//! | `redact` | Credentials |
//! | `formats` | HTML, PDF, Office, notebooks, and the sections of markup |
//! | `prompt` | Scanning for references; globs; parts |
//! | `rank` | The query, the ranks of files and passages, links by name, what `--auto` needs, shortening, the tour |
//! | `access` | The jail, the filter, sweeps, the web, child processes and git |
//! | `model` | The values that pass between the stages, and the ledger's sentences about them |
//! | `select` | Prompt → references → candidates; the uncommitted work; followed places; completion |
//! | `load` | Candidate → document |
//! | `render` | Document and detail → block; blocks → stdout |
//! | `budget` | Candidates → plan, by one of five policies, which load and render as they need |
//! | `report` | Plan → the ledger |
//! | `cli` | Flags, settings, the standard streams, the manual, the exit status |
//!
//! Those above `access` are pure functions of text, but for `base/platform.rs` and `base/progress.rs`.
//! A language that is parsed is one file of `code/languages`, and any other type of file is one row
//! of `code/file_type.rs`. How a file gets its rank is at the top of `rank/mod.rs`.
//!
//! - Only the jail opens a path, and only a `JailedPath`, which nothing else can make. Every
//!   reference is checked against it before anything is read.
//! - The filter is the one judge of what is excluded, secret or ignored, on every route.
//! - A document's `Text` has one constructor, which withholds and redacts. Piped material and the
//!   diff of `--diff` are withheld from earlier, as they enter `select`, since following reads them.
//! - Whatever shows less than a whole text shows `Runs` of its lines, through one writer.
//! - Only `cli::settings` knows the format. It tells each stage what to do.
//! - Names from outside reach stdout and stderr only as a `Label`.

mod access;
mod base;
mod budget;
mod cli;
mod code;
mod formats;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod load;
mod model;
mod prompt;
mod rank;
mod redact;
mod render;
mod report;
mod select;
mod tool_output;

use std::ffi::OsStr;
use std::process::ExitCode;

use crate::access::filter::Filter;
use crate::access::jail::Jail;
use crate::base::progress::Progress;
use crate::budget::{Advice, Plan, Planner};
use crate::cli::exit::{Exit, Fatal};
use crate::cli::flags::Flags;
use crate::cli::input::{self, Input};
use crate::cli::output::{self, Delivery};
use crate::cli::settings::Settings;
use crate::load::{Conversions, Exclusions, Loader};
use crate::model::warning::{Warning, WarningKind};
use crate::prompt::scan;
use crate::report::{Ledger, rejection};
use crate::select::{Completer, Gathered, NearMisses, Rejections, Uncommitted};

/// Runs the command on this process's arguments and standard streams.
pub fn run() -> ExitCode {
    let result = match Flags::from_command_line() {
        Ok(Flags { generate: Some(document), .. }) => {
            output::to_stdout(&[document.text().into()]).map(|_| Exit::Done)
        }
        Ok(mut flags) => match flags.complete.take() {
            Some(word) => Settings::new(flags).and_then(|settings| complete(&word, &settings)),
            None => Settings::new(flags).and_then(|settings| expand(&settings)),
        },
        Err(usage) => usage.exit(),
    };
    let exit = result.unwrap_or_else(|fatal| {
        output::to_stderr(|stderr| writeln!(stderr, "refinject: {fatal}."));
        Exit::Failed
    });
    exit.into()
}

/// Reads stdin, works out the result, and writes both streams.
fn expand(settings: &Settings) -> Result<Exit, Fatal> {
    let jail = &Jail::new(&settings.roots).map_err(Fatal::Root)?;
    let input = input::read(settings)?;
    let progress = Progress::start(settings.talks_to_people() && !settings.is_quiet);
    let result = work_out(&input, jail, settings);
    drop(progress);
    match result? {
        Ok(expansion) => write(&expansion, &input.prompt, jail, settings),
        Err(rejections) => {
            let warnings = &input.warnings;
            output::to_stderr(|to| {
                rejection::write(&rejections, warnings, jail, settings.ledger, to)
            });
            Ok(Exit::Rejected)
        }
    }
}

/// All that the streams will say.
struct Expansion {
    gathered: Gathered,
    plan: Plan,
    advice: Option<Advice>,
    /// Whether `--strict` fails the run.
    is_shortfall: bool,
}

/// The pipeline, which touches no stream. It stops early if a reference leaves the project.
fn work_out(
    input: &Input,
    jail: &Jail,
    settings: &Settings,
) -> Result<Result<Expansion, Rejections>, Fatal> {
    let Input { prompt, piped, .. } = input;
    let scan = scan::scan(prompt).map_err(Fatal::TooMany)?;
    let resolved = match select::resolve(prompt, &scan.references, jail, &settings.select) {
        Ok(resolved) => resolved,
        Err(rejections) => return Ok(Err(rejections)),
    };
    let mut gathered = {
        let filter = &Filter::new(jail, &settings.filter).map_err(Fatal::Rules)?;
        let work = Uncommitted::read(jail, filter, &settings.select).map_err(Fatal::Diff)?;
        select::gather(prompt, resolved, piped, work.as_ref(), jail, filter, &settings.select)
            .map_err(Fatal::Rules)?
    };

    // The first filter is gone, and with it the memory of every directory that was swept.
    let exclusions = &Exclusions::new(Filter::new(jail, &settings.filter).map_err(Fatal::Rules)?);
    let conversions = &Conversions::default();
    let loader = &Loader { jail, exclusions, conversions, options: settings.load };
    let (candidates, references) = (&gathered.candidates, &gathered.references);
    let (renderer, budget) = (settings.renderer, settings.ledger.budget.limit);
    let planner = Planner {
        prompt,
        root: jail.root().path(),
        candidates,
        references,
        loader,
        renderer,
        budget,
    };
    let plan = planner.plan(settings.policy);

    let is_shortfall = settings.is_strict && plan.fails_strict();
    let mut advice = None;
    if is_shortfall || !settings.is_quiet {
        advice = Advice::new(planner, settings.policy, &plan, gathered.is_project_searched);
        let near_misses =
            Vec::from_iter(NearMisses::find(&scan, jail).warnings(planner.shown_paths(&plan)));
        gathered.warnings.splice(..0, input.warnings.iter().cloned());
        gathered.warnings.extend(near_misses);
        if settings.layout.lacks_message(&plan.blocks) {
            gathered.warnings.push(Warning::new("--no-prompt", WarningKind::NoMessage));
        }
    }
    exclusions.check().map_err(Fatal::Rules)?;
    Ok(Ok(Expansion { gathered, plan, advice, is_shortfall }))
}

fn write(
    expansion: &Expansion,
    prompt: &str,
    jail: &Jail,
    settings: &Settings,
) -> Result<Exit, Fatal> {
    let &Expansion { ref gathered, ref plan, ref advice, is_shortfall } = expansion;
    let Gathered { candidates, references, warnings, .. } = gathered;
    if !is_shortfall && !settings.is_dry_run {
        let pieces = settings.renderer.lay_out(&settings.layout, prompt, references, &plan.blocks);
        if output::to_stdout(&pieces)? == Delivery::ReaderLeft {
            return Ok(Exit::Done);
        }
    }
    if is_shortfall || !settings.is_quiet {
        let (advice, options) = (advice.as_ref(), settings.ledger);
        let ledger = Ledger { candidates, plan, references, warnings, advice, jail, options };
        output::to_stderr(|stderr| ledger.write(stderr, is_shortfall));
    }
    Ok(if is_shortfall { Exit::Incomplete } else { Exit::Done })
}

/// A shell is waiting at a prompt, so trouble with the project only means nothing to offer.
fn complete(word: &OsStr, settings: &Settings) -> Result<Exit, Fatal> {
    if let Ok(jail) = &Jail::new(&settings.roots)
        && let Ok(filter) = &Filter::new(jail, &settings.filter)
    {
        let completer = Completer { jail, filter, encoding: settings.select.encoding };
        let references = completer.complete(&word.to_string_lossy()).into_iter();
        output::to_stdout(&Vec::from_iter(references.map(|reference| (reference + "\n").into())))?;
    }
    Ok(Exit::Done)
}

/// Property tests run the same cases every time, and leave no files behind.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
