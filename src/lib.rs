//! `refinject` expands the `@` references in a prompt on stdout, within a budget, and accounts
//! for them on stderr. The command line is its interface; see the manual for what it does.
//!
//! # Architecture
//!
//! Data flows one way, and each stage knows only the one before it:
//!
//! ```text
//! flags ─settings→ Settings
//! prompt ─scan→ references ─resolve→ targets ─gather→ candidates ─format→ sources ─output→ stdout
//!                            (jail)        (sweep, filter, web) (load, budget)  └─ledger→ stderr
//! ```
//!
//! - `scan`, `glob`, `budget`, `listing`, `redact`, `html` and `tokens` are pure functions of text and numbers.
//! - `jail` alone opens paths, and only as a `Place` that it made itself. `resolve` checks every
//!   reference against it before anything is read.
//! - `filter` is the one judge of what is excluded, secret or ignored, on every route.
//! - The formats share all of that. `settings` says how a format tunes the earlier stages, and
//!   `format` picks its budget policy and layout; no other module asks which format it is.
//! - The policy calls `load` for one candidate at a time, so a swept file behind the cut-off is
//!   never opened.
//! - `outcome` and `warning` hold every sentence of the ledger, beside its JSON `reason`.
//! - Names from outside reach stdout and stderr only as a `Label`.

mod access;
mod base;
mod budget;
mod cli;
mod load;
mod model;
mod render;
mod report;
mod select;
mod text;

use std::process::ExitCode;

use crate::access::jail::Jail;
use crate::base::progress::Progress;
use crate::cli::exit::{Exit, Fatal};
use crate::cli::flags::Flags;
use crate::cli::input::{self, Input};
use crate::cli::output::{self, Delivery};
use crate::cli::settings::Settings;
use crate::report::Ledger;
use crate::select::gather::{self, Gathered};
use crate::select::resolve;
use crate::text::scan;

/// Runs the command on this process's arguments and standard streams.
pub fn run() -> ExitCode {
    let result = match Flags::from_command_line() {
        Ok(Flags { generate: Some(document), .. }) => {
            output::to_stdout(&[document.text().into()]).map(|_| Exit::Done)
        }
        Ok(flags) => Settings::new(flags).and_then(|settings| expand(&settings)),
        Err(usage) => usage.exit(),
    };
    let exit = result.unwrap_or_else(|fatal| {
        output::to_stderr(|stderr| writeln!(stderr, "refinject: {fatal}."));
        Exit::Failed
    });
    exit.into()
}

fn expand(settings: &Settings) -> Result<Exit, Fatal> {
    let jail = &Jail::new(&settings.roots)?;
    let Input { prompt, piped, mut warnings } = input::read(settings)?;
    let progress = Progress::start(settings.ledger.is_for_people() && !settings.ledger.is_quiet);
    let scan = scan::scan(&prompt).map_err(Fatal::TooMany)?;
    let (injection, tokens) =
        match resolve::resolve(&prompt, &scan.references, jail, settings.checks_every_at) {
            Ok(resolved) => {
                let Gathered { tokens, candidates, warnings: spellings } =
                    gather::gather(resolved, piped, jail, settings)?;
                warnings.extend(spellings.into_iter().chain(resolve::near_misses(&scan, jail)));
                (render::admit(candidates, &tokens, jail, settings), tokens)
            }
            Err(rejections) => report::of_rejections(rejections),
        };
    drop(progress);
    let ledger =
        Ledger { injection: &injection, tokens: &tokens, warnings: &warnings, jail, settings };
    let exit = ledger.exit();
    if exit == Exit::Done && !settings.is_dry_run {
        let pieces = render::lay_out(&prompt, &tokens, &injection, settings);
        if output::to_stdout(&pieces)? == Delivery::ReaderLeft {
            return Ok(exit);
        }
    }
    ledger.write();
    // The process is about to end, which frees a large tree's sources much faster.
    std::mem::forget(injection);
    Ok(exit)
}

/// Property tests run the same cases every time, and leave no files behind.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
