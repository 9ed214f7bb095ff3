//! The command line as it is typed. The help, the manual's options and the completions are all
//! made from these definitions.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{CommandFactory, FromArgMatches, Parser, ValueEnum, ValueHint};
use encoding_rs::Encoding;

use crate::access::git;
use crate::access::reranker::CommandLine;
use crate::access::web::AllowedHost;
use crate::base::size::{self, Budget};
use crate::base::tokens::Estimator;
use crate::cli::generate::Document;
use crate::prompt::part::Context;
use crate::report::LedgerFormat;
use crate::select::{Dirs, Outside};

const SUMMARY: &str = "Put the code that a prompt is about in front of it: found with -a, or named as @file, @dir/, \
    @glob or @https://...";

const SHORT_EXAMPLES: &str = "\
Examples:
  refinject -a 'why does login fail?' | llm
  refinject -ad 'review this' | llm
  refinject 'explain @src/cart.py#total' | llm";

const EXAMPLES: &str = "\
Examples:
  refinject -a 'why does login fail?'                the code that bears on it
  refinject -ad 'review this'                        your changes, and their uses
  refinject 'explain @src/cart.py#total'             one definition
  refinject 'what is in @src/#*'                     an outline of each file
  refinject 'sum up @paper.pdf#page=1-3'             some pages of a document
  refinject -n '@**/*.rs'                            only what would go in

Exit status:
  0  done, perhaps with refusals in the ledger
  1  --strict, and something did not go in whole
  2  bad usage, input past a limit, or stdin or stdout failed
  3  a reference tried to leave the project

The whole reference: refinject --generate man | man -l -";

const CHOOSING: &str = "Choosing";
const OUTPUT: &str = "Output";
const FILES: &str = "Files";
const URLS: &str = "URLs";
const SAFETY: &str = "Safety";
const LEDGER: &str = "Ledger";

#[derive(Debug, Default, Parser)]
#[command(version, about = SUMMARY, long_about = None, args_override_self = true, term_width = 80)]
#[command(after_help = SHORT_EXAMPLES, after_long_help = EXAMPLES)]
pub struct Flags {
    /// The prompt, in one word or many (default: stdin). With it, stdin is piped material
    ///
    /// Piped material is the first source, and is never scanned for references. A script whose
    /// stdin is open for something else passes </dev/null. Quote a prompt that holds a word such as
    /// -n, or put -- before it.
    pub prompt: Vec<OsString>,

    /// Work out what the prompt needs, and stop there
    ///
    /// It needs no reference. From a diff, an error, a named definition or the prompt's words, it
    /// follows names to their definitions, callers and tests.
    #[arg(short, long, help_heading = CHOOSING)]
    pub auto: bool,

    /// Choose what goes in by the prompt's words, and shorten rather than refuse
    ///
    /// A directory gives its contents. If they are too much, each file goes in whole, as excerpts,
    /// as an outline or by name, as it bears on the prompt.
    #[arg(long, help_heading = CHOOSING)]
    pub fit: bool,

    /// Add the code that a diff, an error or a list of hits points at
    ///
    /// It reads the prompt and the piped material. A line brings the definition that holds it, and a path
    /// alone on its line brings the file.
    #[arg(long, help_heading = CHOOSING)]
    pub follow: bool,

    /// Add the uncommitted work, new files too; with REV, all since the branch left it
    ///
    /// It runs git, and gives one diff that ends in the working tree. REV needs its =, as in --diff=main.
    #[arg(short, long, value_name = "REV", num_args = 0..=1, require_equals = true, default_missing_value = git::HEAD, value_hint = ValueHint::Other, help_heading = CHOOSING)]
    pub diff: Option<String>,

    /// As --auto, with one question to a model about which code to read
    ///
    /// COMMAND, such as 'llm -m MODEL', gets the prompt, any piped material or diff, and the names of
    /// likely files and their definitions on stdin. It runs once, with no shell.
    #[arg(long, value_name = "COMMAND", value_parser = CommandLine::parse, value_hint = ValueHint::CommandString, help_heading = CHOOSING)]
    pub rerank: Option<CommandLine>,

    /// The layout
    #[arg(short, long, value_enum, default_value_t, help_heading = OUTPUT, hide_default_value = true)]
    pub format: Format,

    /// Write only the injection, for a system prompt or a fragment file
    #[arg(long, help_heading = OUTPUT, hide_short_help = true)]
    pub no_prompt: bool,

    /// Write files without line numbers
    #[arg(long, help_heading = OUTPUT, hide_short_help = true)]
    pub no_line_numbers: bool,

    /// Add a "model" field to the request body (json only)
    #[arg(long, value_name = "NAME", value_hint = ValueHint::Other, help_heading = OUTPUT, hide_short_help = true)]
    pub model: Option<String>,

    /// Most to inject: 200k characters, or as in 50ktok
    ///
    /// SIZE takes k and M (powers of 1000) or KiB and MiB, as in 1.5M, and is at least 1000. With "tok" it
    /// counts estimated tokens, at least 250. With markers it counts bytes of content, and the
    /// default is 2MiB.
    #[arg(short, long, value_name = "SIZE", value_parser = size::parse_budget, value_hint = ValueHint::Other, help_heading = OUTPUT)]
    pub budget: Option<Budget>,

    /// The file cap, in bytes
    ///
    /// A larger file is refused. The default is 200k or the budget (at 4 bytes a token),
    /// whichever is larger, and 64MiB with --auto or --fit. With markers a larger file is truncated, and the default is 256KiB.
    #[arg(long, value_name = "SIZE", value_parser = size::parse_size, value_hint = ValueHint::Other, help_heading = FILES, hide_short_help = true)]
    pub max_file_size: Option<u64>,

    /// What a directory gives (default: tree, or contents with --auto, --fit or markers)
    #[arg(long, value_enum, value_name = "MODE", help_heading = FILES, hide_short_help = true)]
    pub dirs: Option<Dirs>,

    /// Widen each line range by N lines, or with "def" to the definitions that hold it
    #[arg(long, value_name = "N|def", value_parser = parse_context, value_hint = ValueHint::Other, help_heading = FILES, hide_short_help = true)]
    pub context: Option<Context>,

    /// Let sweeps include git-ignored files and lock files
    #[arg(long, help_heading = FILES, hide_short_help = true)]
    pub no_ignore: bool,

    /// The encoding of files and piped material that have no byte-order mark (default: utf-8)
    ///
    /// Any label that browsers know, such as windows-1252, gbk, shift_jis or utf-16le.
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding, value_hint = ValueHint::Other, help_heading = FILES, hide_short_help = true)]
    pub encoding: Option<&'static Encoding>,

    /// Whether to fetch URLs (default: on, or off with markers or --untrusted)
    #[arg(long, value_enum, value_name = "SWITCH", help_heading = URLS, hide_short_help = true)]
    pub urls: Option<Switch>,

    /// Let this private or loopback host be fetched (may be repeated)
    #[arg(long, value_name = "HOST[:PORT]", value_parser = AllowedHost::parse, value_hint = ValueHint::Hostname, help_heading = URLS, hide_short_help = true)]
    pub allow_private_host: Vec<AllowedHost>,

    /// The time allowed for each URL (default: 10), and for --rerank (default: 120)
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout, value_hint = ValueHint::Other, help_heading = URLS, hide_short_help = true)]
    pub timeout: Option<Duration>,

    /// The project root (default: the repository's top, else the current directory)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = SAFETY, hide_short_help = true)]
    pub root: Option<PathBuf>,

    /// Also allow references into DIR (may be repeated)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = SAFETY)]
    pub add_dir: Vec<PathBuf>,

    /// What a reference that leaves the project does
    #[arg(long, value_enum, value_name = "ACTION", default_value_t, help_heading = SAFETY, hide_short_help = true)]
    pub outside: Outside,

    /// Never inject what this gitignore pattern matches
    ///
    /// It binds named files too, and no ignore file can lift it. May be repeated.
    #[arg(long, value_name = "PATTERN", value_hint = ValueHint::AnyPath, help_heading = SAFETY)]
    pub exclude: Vec<String>,

    /// A stranger wrote the prompt
    ///
    /// Named paths then obey the filters for ignored and secret files, named files are redacted,
    /// and URLs are off.
    #[arg(long, help_heading = SAFETY)]
    pub untrusted: bool,

    /// Leave credentials in swept files and piped material
    #[arg(long, help_heading = SAFETY, hide_short_help = true)]
    pub no_redact: bool,

    /// Write every @ as \@, for a next tool that would expand references again
    #[arg(long, help_heading = SAFETY, hide_short_help = true)]
    pub escape_at: bool,

    /// Exit 1 unless everything asked for went in whole
    #[arg(long, help_heading = SAFETY)]
    pub strict: bool,

    /// Write the ledger only
    ///
    /// Its figures and the exit status are those of a real run.
    #[arg(short = 'n', long, help_heading = OUTPUT)]
    pub dry_run: bool,

    /// How to write the ledger on stderr
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t, help_heading = LEDGER, hide_short_help = true)]
    pub ledger: LedgerFormat,

    /// Write no ledger unless the run fails
    #[arg(short, long, overrides_with = "verbose", help_heading = LEDGER, hide_short_help = true)]
    pub quiet: bool,

    /// List every source in the ledger
    #[arg(short, long, help_heading = LEDGER, hide_short_help = true)]
    pub verbose: bool,

    /// How to estimate tokens
    #[arg(long, value_enum, value_name = "METHOD", default_value_t, help_heading = LEDGER, hide_short_help = true)]
    pub tokens: Estimator,

    /// Print the manual or a completion script
    #[arg(long, value_enum, value_name = "WHAT", hide_short_help = true)]
    pub generate: Option<Document>,

    /// Print the references that start like WORD, for the completion scripts
    #[arg(long, value_name = "WORD", allow_hyphen_values = true, value_hint = ValueHint::Other, hide_short_help = true)]
    pub complete: Option<OsString>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Tagged blocks, then the prompt
    #[default]
    Text,
    /// Each reference replaced by its files, as Gemini relays do
    Markers,
    /// A chat-completions request body, with the injection as a message of its own
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

impl Flags {
    /// Whether the run ranks files and shortens what is too large.
    pub fn chooses(&self) -> bool {
        self.auto || self.fit
    }

    pub fn from_command_line() -> Result<Self, clap::Error> {
        // Building the parser is 6% of a run on one file.
        if std::env::args_os().len() <= 1 {
            return Ok(Self::default());
        }
        let mut matches = Self::command().try_get_matches()?;
        // Asking for a ledger undoes an alias's `-q`. clap's own overriding works both ways, and
        // would let `-q` turn the JSON on a failed run back into text.
        let is_ledger_later = matches.value_source("ledger")
            == Some(clap::parser::ValueSource::CommandLine)
            && matches.index_of("ledger") > matches.index_of("quiet");
        let flags = Self::from_arg_matches_mut(&mut matches)?;
        let auto = flags.auto || flags.rerank.is_some();
        Ok(Self { auto, quiet: flags.quiet && !is_ledger_later, ..flags })
    }
}

fn parse_context(word: &str) -> Result<Context, &'static str> {
    match word {
        "def" => Ok(Context::Definition { longest: u64::MAX }),
        _ => word.parse().map(Context::Lines).map_err(|_| "write a number of lines, or def"),
    }
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("not a known encoding; try a label such as windows-1252, gbk, shift_jis or utf-16le")
}

fn parse_timeout(seconds: &str) -> Result<Duration, &'static str> {
    // Any more is as good as forever, and could overflow a clock.
    const LONGEST: f64 = 1e8;
    let seconds = seconds.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.min(LONGEST)))
        .ok_or("write a number of seconds above 0, such as 30 or 0.5")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_those_of_an_empty_command_line() {
        assert_eq!(format!("{:?}", Flags::default()), format!("{:?}", Flags::parse_from(["r"])));
    }
}
