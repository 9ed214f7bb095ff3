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
//! | `rank` | The query, seeds, links, features and their fitted weights; the reranker's request; shortening; the tour |
//! | `access` | The jail, the filter, sweeps, the web, child processes, git and the reranker's command |
//! | `model` | The values that pass between the stages, and the ledger's sentences about them |
//! | `select` | Prompt → references → candidates; the uncommitted work; followed places; completion |
//! | `load` | Candidate → document |
//! | `render` | Document and detail → block; blocks → stdout |
//! | `budget` | Candidates → plan, by one of three policies, which load and render as they need |
//! | `report` | Plan → the ledger |
//! | `cli` | Flags, settings, the standard streams, the manual, the exit status |
//!
//! Those above `access` are pure functions of text, but for `base/platform.rs` and `base/progress.rs`.
//! A language that is parsed is one file of `code/languages`, and any other type of file is one row
//! of `code/file_type.rs`. How a file gets its rank is at the top of `rank/mod.rs`.
//!
//! - Only the jail opens a path, and only a `JailedPath`, which nothing else can make. Every
//!   reference is checked against it before any source is read.
//! - The filter is the one judge of what is excluded, secret or ignored, on every route.
//! - A document's `Text` has one constructor, which withholds and redacts. The prompt, piped material
//!   and the diff of `--diff` are withheld from as they enter `select`, since following reads them.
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

use std::borrow::Cow;
use std::ffi::OsStr;
use std::process::ExitCode;

use crate::access::filter::{Filter, Quote};
use crate::access::jail::Jail;
use crate::access::reranker::{RerankCommand, Reranking};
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
use crate::rank::rerank::Reranker;
use crate::report::{Ledger, rejection};
use crate::select::{Completer, Gathered, NearMisses, Rejections, Uncommitted, screen};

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
        Ok(expansion) => write(&expansion, jail, settings),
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
struct Expansion<'i> {
    /// Without what it quoted of withheld files, and without the credentials in its hunks.
    prompt: Cow<'i, str>,
    gathered: Gathered,
    plan: Plan,
    advice: Option<Advice>,
    reranking: Option<Reranking>,
    /// Whether `--strict` fails the run.
    is_shortfall: bool,
}

/// The pipeline, which touches no stream. It stops early if a reference leaves the project.
fn work_out<'i>(
    input: &'i Input,
    jail: &Jail,
    settings: &Settings,
) -> Result<Result<Expansion<'i>, Rejections>, Fatal> {
    let Input { prompt: written, piped, .. } = input;
    let mut scan = scan::scan(written).map_err(Fatal::TooMany)?;
    let targets = Vec::from_iter(scan.references.iter().map(|it| it.target.spelling().text));
    let new_filter = || Ok(Filter::new(jail, &settings.filter)?.naming(&targets));
    let mut warnings = input.warnings.clone();
    let screened = new_filter().and_then(|filter| {
        let withholder = settings.select.withholder(&filter);
        Ok((screen::without_quotes(written, withholder, &mut warnings)?, filter))
    });
    let (kept, filter) = match screened {
        Ok(screened) => screened,
        // A reference that leaves the project outranks rules that cannot be applied.
        Err(error) => match select::resolve(written, &scan.references, jail, &settings.select) {
            Ok(_) => return Err(Fatal::Rules(error)),
            Err(rejections) => return Ok(Err(rejections)),
        },
    };
    let prompt = &*kept;
    if matches!(kept, Cow::Owned(_)) {
        scan = scan::scan(prompt).map_err(Fatal::TooMany)?;
    }
    let resolved = match select::resolve(prompt, &scan.references, jail, &settings.select) {
        Ok(resolved) => resolved,
        Err(rejections) => return Ok(Err(rejections)),
    };
    let work = Uncommitted::read(jail, &filter, &settings.select).map_err(Fatal::Diff)?;
    let mut gathered = select::gather(
        &Quote::stub_notes(prompt),
        resolved,
        piped,
        work.as_ref(),
        jail,
        &filter,
        &settings.select,
    )
    .map_err(Fatal::Rules)?;
    let withholder = settings.select.withholder(&filter);
    let redacted = screen::without_credentials(prompt, withholder, &mut gathered);
    let prompt = redacted.as_deref().unwrap_or(prompt);
    let mistakes = filter.mistakes().into_iter();
    warnings.extend(mistakes.map(|(line, it)| Warning::new(&line, WarningKind::Pattern(it))));

    // With the first filter goes the memory of every directory that was swept.
    drop((filter, work));
    let exclusions = &Exclusions::new(new_filter().map_err(Fatal::Rules)?);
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
        reranker: None,
    };
    let command = settings.rerank.as_ref().map(RerankCommand::new);
    let reranker = command.as_ref().map(|command| command as &dyn Reranker);
    let plan = Planner { reranker, ..planner }.plan(settings.policy);
    let reranking = command.map_or(Ok(None), RerankCommand::finish).map_err(Fatal::Rerank)?;
    let failure = reranking.as_ref().and_then(|it| it.failure.clone());

    let is_shortfall = settings.is_strict && (plan.fails_strict() || failure.is_some());
    let mut advice = None;
    if is_shortfall || !settings.is_quiet {
        advice = Advice::new(planner, settings.policy, &plan, gathered.is_project_searched);
        let near_misses =
            Vec::from_iter(NearMisses::find(&scan, jail).warnings(planner.shown_paths(&plan)));
        let failure = failure.map(|why| Warning::new("--rerank", WarningKind::Rerank(why)));
        gathered.warnings.splice(..0, warnings.into_iter().chain(failure));
        gathered.warnings.extend(near_misses);
        if settings.layout.lacks_message(&plan.blocks) {
            gathered.warnings.push(Warning::new("--no-prompt", WarningKind::NoMessage));
        }
    }
    exclusions.check().map_err(Fatal::Rules)?;
    let prompt = redacted.map_or(kept, Cow::Owned);
    Ok(Ok(Expansion { prompt, gathered, plan, advice, reranking, is_shortfall }))
}

fn write(expansion: &Expansion<'_>, jail: &Jail, settings: &Settings) -> Result<Exit, Fatal> {
    let &Expansion { ref prompt, ref gathered, ref plan, ref advice, ref reranking, is_shortfall } =
        expansion;
    let Gathered { candidates, references, warnings, .. } = gathered;
    if !is_shortfall && !settings.is_dry_run {
        let pieces = settings.renderer.lay_out(&settings.layout, prompt, references, &plan.blocks);
        if output::to_stdout(&pieces)? == Delivery::ReaderLeft {
            return Ok(Exit::Done);
        }
    }
    if is_shortfall || !settings.is_quiet {
        let (advice, reranking, options) = (advice.as_ref(), reranking.as_ref(), settings.ledger);
        let ledger =
            Ledger { candidates, plan, references, warnings, advice, reranking, jail, options };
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
