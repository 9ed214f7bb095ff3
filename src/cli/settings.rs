//! Settings are the flags, checked against each other and with every default filled in.
//!
//! What the format changes about the earlier stages is decided here, so that they never ask.

use std::ffi::OsString;
use std::time::Duration;

use encoding_rs::Encoding;

use crate::access::jail::Roots;
use crate::access::web;
use crate::base::size::{Budget, FileCap, Unit};
use crate::cli::exit::Fatal;
use crate::cli::flags::{Dirs, Flags, LedgerFormat, Switch};
use crate::render::Format;
use crate::text::tokens::Estimator;

const BUDGET_CHARS: u64 = 200_000;
const FILE_CAP: u64 = 200_000;
const TIMEOUT: Duration = Duration::from_secs(10);
const RELAY_BUDGET_BYTES: u64 = 2 << 20;
const RELAY_FILE_CAP: u64 = 256 << 10;

#[derive(Debug)]
pub struct Settings {
    pub prompt: Option<OsString>,
    pub roots: Roots,
    /// Whether the jail judges every `@`, even those that are no reference.
    pub checks_every_at: bool,
    pub excludes: Vec<String>,
    pub obeys_git: bool,
    pub is_untrusted: bool,
    pub redacts: bool,
    pub dirs: Dirs,
    /// Whether a file that is both swept and named stands where it is named.
    pub naming_wins: bool,
    pub context: u64,
    pub labels_parts: bool,
    pub attaches_images: bool,
    pub web: web::Access,
    pub encoding: &'static Encoding,
    pub file_cap: FileCap,
    pub budget: Budget,
    pub estimator: Estimator,
    pub format: Format,
    pub model: Option<String>,
    pub numbers_lines: bool,
    pub writes_prompt: bool,
    pub escapes_at: bool,
    pub is_strict: bool,
    pub is_dry_run: bool,
    pub ledger: LedgerStyle,
}

#[derive(Clone, Copy, Debug)]
pub struct LedgerStyle {
    pub format: LedgerFormat,
    pub is_quiet: bool,
    pub is_verbose: bool,
}

impl LedgerStyle {
    /// Whether stderr may carry more than the ledger, such as a hint or a progress line.
    pub fn is_for_people(self) -> bool {
        self.format == LedgerFormat::Text
    }
}

impl Settings {
    pub fn new(flags: Flags) -> Result<Self, Fatal> {
        if let Some(conflict) = conflict(&flags) {
            return Err(Fatal::Usage(conflict));
        }
        let is_relay = flags.format == Format::Markers;
        let budget = budget(flags.budget, is_relay);
        Ok(Self {
            prompt: flags.prompt,
            roots: Roots { root: flags.root, added: flags.add_dir, is_single: is_relay },
            checks_every_at: is_relay,
            excludes: flags.exclude,
            obeys_git: !flags.no_ignore,
            is_untrusted: flags.untrusted,
            redacts: !flags.no_redact,
            dirs: flags.dirs.unwrap_or(if is_relay { Dirs::Contents } else { Dirs::Tree }),
            naming_wins: !is_relay,
            context: flags.context,
            labels_parts: is_relay,
            attaches_images: flags.format == Format::Json,
            web: web::Access {
                is_on: flags.urls.map_or(!is_relay && !flags.untrusted, |urls| urls == Switch::On),
                allowed: flags.allow_private_host,
                timeout: flags.timeout.unwrap_or(TIMEOUT),
            },
            encoding: flags.encoding.unwrap_or(encoding_rs::UTF_8),
            file_cap: file_cap(flags.max_file_size, budget),
            budget,
            estimator: flags.tokens,
            format: flags.format,
            model: flags.model,
            numbers_lines: !flags.no_line_numbers,
            writes_prompt: !flags.no_prompt,
            escapes_at: flags.escape_at,
            is_strict: flags.strict,
            is_dry_run: flags.dry_run,
            ledger: LedgerStyle {
                format: flags.ledger,
                is_quiet: flags.quiet,
                is_verbose: flags.verbose,
            },
        })
    }
}

fn conflict(flags: &Flags) -> Option<&'static str> {
    match flags.format {
        Format::Text | Format::Markers if flags.model.is_some() => {
            Some("--model is a field of the JSON request body. Add --format=json, or drop --model")
        }
        Format::Markers if flags.dirs == Some(Dirs::Tree) => {
            Some("--format=markers has no listings. Drop --dirs=tree, or use --format=text")
        }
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

fn file_cap(given: Option<u64>, budget: Budget) -> FileCap {
    match (given, budget.unit) {
        (Some(bytes), _) => FileCap { bytes, flag: "--max-file-size" },
        (None, Unit::Bytes) => FileCap { bytes: RELAY_FILE_CAP, flag: "--max-file-size" },
        (None, unit) => {
            FileCap { bytes: unit.in_bytes(budget.limit).max(FILE_CAP), flag: "--budget" }
        }
    }
}
