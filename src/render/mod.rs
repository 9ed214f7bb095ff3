//! A format is a budget policy, which decides what goes in, and a layout for stdout.

pub mod block;
mod json;
mod markers;
mod numbering;
pub mod tagged;

use std::borrow::Cow;

pub use block::Block;

use self::block::Meter;
use crate::access::jail::Jail;
use crate::budget::in_order;
use crate::cli::settings::Settings;
use crate::model::candidate::{Candidate, Source, Token};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Tagged blocks, then the prompt
    #[default]
    Text,
    /// Each reference replaced by its files, as Gemini relays do
    Markers,
    /// A chat-completions request body, with the injection as a message of its own
    Json,
}

/// What became of every candidate, and all that stdout gains.
#[derive(Debug, Default)]
pub struct Injection {
    pub sources: Vec<Source>,
    /// What tells the model that it does not have everything. It may be empty.
    pub note: Block,
    /// How much of the budget is spent, in its unit.
    pub used: u64,
}

impl Injection {
    /// The blocks that go in, with the note last.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.sources.iter().filter_map(|source| source.outcome.block()).chain([&self.note])
    }
}

/// Loads as much as the budget has room for.
pub fn admit(
    candidates: Vec<Candidate>,
    tokens: &[Token],
    jail: &Jail,
    settings: &Settings,
) -> Injection {
    match settings.format {
        Format::Text | Format::Json => in_order::admit(candidates, tokens, jail, settings),
        Format::Markers => markers::admit(candidates, jail, settings),
    }
}

/// The pieces of stdout, in order.
pub fn lay_out<'a>(
    prompt: &'a str,
    tokens: &[Token],
    injection: &'a Injection,
    settings: &Settings,
) -> Vec<Cow<'a, str>> {
    let meter = Meter::new(settings);
    let whole_prompt = || settings.writes_prompt.then(|| meter.escaped(prompt.into()));
    match settings.format {
        Format::Text => injection
            .blocks()
            .map(|block| block.text.as_str().into())
            .chain(whole_prompt())
            .collect(),
        Format::Json => {
            vec![json::body(injection, whole_prompt(), settings.model.as_deref()).into()]
        }
        Format::Markers => markers::lay_out(prompt, tokens, injection, meter),
    }
}

/// The most sources that a note names.
pub const MOST_NAMES: usize = 10;

/// `a, b, and 3 more`, for the first `names` of `total`.
pub fn name_list(names: impl Iterator<Item = String>, total: usize) -> String {
    let mut names: Vec<String> = names.collect();
    if (1..total).contains(&names.len()) {
        names.push(format!("and {} more", total - names.len()));
    }
    names.join(", ")
}
