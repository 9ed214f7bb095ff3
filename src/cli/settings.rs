//! Settings are the flags, checked against each other and with every default filled in.
//!
//! What the format changes about the earlier stages is decided here, so that they never ask.

use std::ffi::OsString;
use std::time::Duration;

use crate::access::filter::FilterOptions;
use crate::access::jail::Roots;
use crate::access::reranker::RerankOptions;
use crate::access::web::WebOptions;
use crate::base::size::{Budget, FileCap, Unit};
use crate::budget::Policy;
use crate::cli::exit::Fatal;
use crate::cli::flags::{Flags, Format, Switch};
use crate::load::{LineEnds, LoadOptions, Oversize, Redaction};
use crate::prompt::part::Context;
use crate::rank::Goal;
use crate::render::{Layout, Renderer};
use crate::report::{LedgerFormat, LedgerOptions};
use crate::select::{DiffOptions, Dirs, FollowOptions, Outside, SelectOptions};

const BUDGET_CHARS: u64 = 200_000;
const FILE_CAP: u64 = 200_000;
const FIT_FILE_CAP: u64 = 64 << 20;
/// In lines. A longer definition around a followed line is mostly about something else.
const LONGEST_FOLLOWED: u64 = 200;
const URL_TIMEOUT: Duration = Duration::from_secs(10);
const RERANK_TIMEOUT: Duration = Duration::from_secs(120);
const RELAY_BUDGET_BYTES: u64 = 2 << 20;
const RELAY_FILE_CAP: u64 = 256 << 10;

/// Each stage gets its own options, and no stage sees the rest.
#[derive(Debug)]
pub struct Settings {
    pub prompt: Option<OsString>,
    pub roots: Roots,
    pub filter: FilterOptions,
    pub select: SelectOptions,
    pub load: LoadOptions,
    pub policy: Policy,
    pub rerank: Option<RerankOptions>,
    pub renderer: Renderer,
    pub layout: Layout,
    pub ledger: LedgerOptions,
    pub is_strict: bool,
    pub is_dry_run: bool,
    pub is_quiet: bool,
}

impl Settings {
    pub fn new(flags: Flags) -> Result<Self, Fatal> {
        if let Some(conflict) = conflict(&flags) {
            return Err(Fatal::Usage(conflict));
        }
        let is_relay = flags.format == Format::Markers;
        let budget = budget(flags.budget, is_relay);
        let writes_prompt = !flags.no_prompt;
        Ok(Self {
            select: select_options(&flags, budget, is_relay),
            load: load_options(&flags, budget, is_relay),
            prompt: Some(flags.prompt.join(" ".as_ref())).filter(|_| !flags.prompt.is_empty()),
            roots: Roots { root: flags.root, added: flags.add_dir, is_single: is_relay },
            filter: FilterOptions {
                excludes: flags.exclude,
                obeys_git: !flags.no_ignore,
                is_untrusted: flags.untrusted,
            },
            policy: match (is_relay, flags.fit) {
                (_, true) if flags.auto => Policy::Choose(Goal::AutoFit),
                _ if flags.auto => Policy::Choose(Goal::Auto),
                (false, false) => Policy::InOrder,
                (false, true) => Policy::Choose(Goal::Fit),
                (true, false) => Policy::FirstFit,
                (true, true) => Policy::RankedFirstFit,
            },
            rerank: flags.rerank.map(|command| RerankOptions {
                command,
                timeout: flags.timeout.unwrap_or(RERANK_TIMEOUT),
            }),
            renderer: Renderer {
                estimator: flags.tokens,
                unit: budget.unit,
                escapes_at: flags.escape_at,
                numbers_lines: !flags.no_line_numbers,
                escapes_prompt: flags.untrusted,
            },
            layout: match flags.format {
                Format::Text => Layout::Text { writes_prompt },
                Format::Json => Layout::Json { writes_prompt, model: flags.model },
                Format::Markers => Layout::Markers,
            },
            ledger: LedgerOptions { format: flags.ledger, is_verbose: flags.verbose, budget },
            is_strict: flags.strict,
            is_dry_run: flags.dry_run,
            is_quiet: flags.quiet,
        })
    }

    /// Whether stderr may carry more than the ledger, such as a hint or a progress line.
    pub fn talks_to_people(&self) -> bool {
        self.ledger.format == LedgerFormat::Text
    }
}

fn select_options(flags: &Flags, budget: Budget, is_relay: bool) -> SelectOptions {
    SelectOptions {
        checks_every_at: is_relay,
        reads_aliases: !is_relay,
        outside: flags.outside,
        follow: Some(follow_options(flags)).filter(|_| flags.follow || flags.auto),
        diff: flags.diff.clone().map(|revision| DiffOptions {
            revision,
            obeys_ignores: !flags.no_ignore,
            file_cap: file_cap(flags, budget),
        }),
        searches_project: flags.auto,
        dirs: flags.dirs.unwrap_or(if is_relay || flags.chooses() {
            Dirs::Contents
        } else {
            Dirs::Tree
        }),
        naming_wins: !is_relay,
        labels_parts: is_relay,
        withholds_secrets: !flags.no_redact,
        withholds_pictures: flags.follow || flags.chooses(),
        converts: !is_relay,
        attaches_images: flags.format == Format::Json,
        reads_attributes: flags.chooses(),
        context: flags.context.unwrap_or(Context::Lines(0)),
        encoding: flags.encoding.unwrap_or(encoding_rs::UTF_8),
        web: WebOptions {
            is_on: flags.urls.map_or(!is_relay && !flags.untrusted, |urls| urls == Switch::On),
            allowed: flags.allow_private_host.clone(),
            timeout: flags.timeout.unwrap_or(URL_TIMEOUT),
        },
    }
}

fn follow_options(flags: &Flags) -> FollowOptions {
    FollowOptions {
        context: flags.context.unwrap_or(Context::Definition { longest: LONGEST_FOLLOWED }),
    }
}

fn load_options(flags: &Flags, budget: Budget, is_relay: bool) -> LoadOptions {
    LoadOptions {
        encoding: flags.encoding.unwrap_or(encoding_rs::UTF_8),
        file_cap: file_cap(flags, budget),
        oversize: if is_relay { Oversize::KeepStart } else { Oversize::Refuse },
        line_ends: if is_relay { LineEnds::Keep } else { LineEnds::Normalise },
        redaction: match (flags.no_redact, flags.untrusted) {
            (true, _) => Redaction::Off,
            (false, true) => Redaction::All,
            (false, false) => Redaction::UnlessNamed,
        },
        context: flags.context.unwrap_or(Context::Lines(0)),
    }
}

fn conflict(flags: &Flags) -> Option<&'static str> {
    match flags.format {
        Format::Text | Format::Markers if flags.model.is_some() => {
            Some("--model is a field of the JSON request body. Add --format=json, or drop --model")
        }
        Format::Markers if matches!(flags.dirs, Some(Dirs::Tree | Dirs::Outline)) => {
            Some("--format=markers has no listings. Drop --dirs, or use --format=text")
        }
        Format::Markers if flags.rerank.is_some() => Some(
            "--format=markers puts files only where references are. Drop --rerank, or use --format=text",
        ),
        Format::Markers if flags.auto => Some(
            "--format=markers puts files only where references are. Write @. and pass --fit in place of --auto, or use --format=text",
        ),
        Format::Markers if flags.follow => Some(
            "--format=markers puts files only where references are. Drop --follow, or use --format=text",
        ),
        Format::Markers if flags.outside == Outside::Skip => Some(
            "--format=markers must refuse what a next tool could expand. Drop --outside=skip, or use --format=text",
        ),
        Format::Markers if flags.no_prompt => Some(
            "--format=markers puts the files inside the prompt. Drop --no-prompt, or use --format=text",
        ),
        Format::Markers if flags.budget.is_some_and(|budget| budget.unit == Unit::Tokens) => {
            Some("--format=markers counts bytes, not tokens. Give a size such as --budget=1MiB")
        }
        _ => None,
    }
}

fn budget(given: Option<Budget>, is_relay: bool) -> Budget {
    if is_relay {
        Budget { limit: given.map_or(RELAY_BUDGET_BYTES, |budget| budget.limit), unit: Unit::Bytes }
    } else {
        given.unwrap_or(Budget { limit: BUDGET_CHARS, unit: Unit::Chars })
    }
}

fn file_cap(flags: &Flags, budget: Budget) -> FileCap {
    match (flags.max_file_size, budget.unit) {
        (Some(bytes), _) => FileCap { bytes, flag: "--max-file-size" },
        (None, Unit::Bytes) => FileCap { bytes: RELAY_FILE_CAP, flag: "--max-file-size" },
        (None, _) if flags.chooses() => FileCap { bytes: FIT_FILE_CAP, flag: "--max-file-size" },
        (None, unit) => {
            FileCap { bytes: unit.in_bytes(budget.limit).max(FILE_CAP), flag: "--budget" }
        }
    }
}
