//! The ledger is the account of a run on stderr: what went in, what did not, and what to try.

mod json;
mod left_out;
pub mod rejection;
mod text;

use std::io::{self, Write};

use crate::access::jail::Jail;
use crate::access::reranker::Reranking;
use crate::base::label::Label;
use crate::base::size::Budget;
use crate::budget::{Advice, Plan, Rank};
use crate::model::candidate::{Candidate, SourceInfo};
use crate::model::outcome::{DropWording, Outcome, Shows};
use crate::model::reference::ResolvedReference;
use crate::model::warning::{Warning, WarningKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LedgerFormat {
    /// Lines for people
    #[default]
    Text,
    /// One object that lists every source
    Json,
}

#[derive(Clone, Copy, Debug)]
pub struct LedgerOptions {
    pub format: LedgerFormat,
    pub is_verbose: bool,
    pub budget: Budget,
}

pub struct Ledger<'a> {
    pub candidates: &'a [Candidate],
    pub plan: &'a Plan,
    pub references: &'a [ResolvedReference],
    /// Those about the prompt. A source's own are in its outcome.
    pub warnings: &'a [Warning],
    pub advice: Option<&'a Advice>,
    pub reranking: Option<&'a Reranking>,
    pub jail: &'a Jail,
    pub options: LedgerOptions,
}

/// A candidate, and what became of it.
#[derive(Clone, Copy)]
struct Source<'a> {
    info: &'a SourceInfo,
    outcome: &'a Outcome,
    rank: Option<&'a Rank>,
}

impl Source<'_> {
    fn place(self) -> Option<u32> {
        self.rank.map(|rank| rank.place)
    }

    fn shows(self) -> Option<Shows> {
        match self.outcome.shown() {
            Some(shown) => Some(shown.shows),
            None if self.rank.is_some_and(|rank| rank.is_named) => Some(Shows::Name),
            None => None,
        }
    }
}

impl<'a> Ledger<'a> {
    /// `is_shortfall` says that `--strict` has failed the run.
    pub fn write(&self, stderr: &mut dyn Write, is_shortfall: bool) -> io::Result<()> {
        match self.options.format {
            LedgerFormat::Json => json::write(self, stderr),
            LedgerFormat::Text => text::write(self, stderr, is_shortfall),
        }
    }

    fn sources(&self) -> impl Iterator<Item = Source<'a>> + Clone {
        let plan = self.plan;
        let candidates = self.candidates.iter().zip(&plan.outcomes).enumerate();
        let candidates = candidates.map(|(index, (Candidate { info, .. }, outcome))| Source {
            info,
            outcome,
            rank: plan.ranks.get(index).and_then(Option::as_ref),
        });
        let candidates = candidates.filter(|source| source.outcome.is_source());
        candidates.chain(plan.overview.iter().map(|(info, outcome)| Source {
            info,
            outcome,
            rank: None,
        }))
    }

    /// The characters and the estimated tokens that stdout gained.
    fn totals(&self) -> (u64, u64) {
        let shown = self.plan.blocks.iter().map(|block| &block.shown);
        (shown.clone().map(|shown| shown.chars).sum(), shown.map(|shown| shown.tokens).sum())
    }

    fn all_warnings(&self) -> Vec<(&'a Label, &'a WarningKind)> {
        let mut all =
            Vec::from_iter(self.warnings.iter().map(|warning| (&warning.label, &warning.kind)));
        for Source { info, outcome, .. } in self.sources() {
            if let Some(shown) = outcome.shown() {
                all.extend(shown.warnings.iter().map(|kind| (&info.label, kind)));
            }
        }
        all
    }

    fn drop_wording(&self) -> DropWording {
        if self.plan.has_spare_room { DropWording::NO_USE } else { DropWording::NO_ROOM }
    }

    fn reference(&self, info: &SourceInfo) -> Option<Label> {
        info.reference.map(|id| Label::new(&id.get(self.references).text))
    }
}
