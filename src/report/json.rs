//! The ledger for programs. Scripts depend on these fields: add to them, but change none.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::Ledger;
use crate::base::label::Label;
use crate::base::size::Unit;
use crate::model::candidate::{Kind, Source, Tier};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Account<'a> {
    version: u32,
    root: Label,
    chars: u64,
    tokens: u64,
    budget: Spending,
    #[serde(serialize_with = "sources")]
    sources: &'a Ledger<'a>,
    warnings: Vec<Warning<'a>>,
}

#[derive(Serialize)]
struct Spending {
    limit: u64,
    used: u64,
    unit: Unit,
}

#[derive(Serialize)]
struct Row<'a> {
    reference: Option<Label>,
    label: &'a Label,
    kind: Kind,
    tier: Tier,
    status: &'static str,
    chars: u64,
    tokens: u64,
    base: Option<&'a Label>,
    reason: Option<&'static str>,
    message: Option<String>,
}

#[derive(Serialize)]
struct Warning<'a> {
    label: &'a Label,
    reason: &'static str,
    message: String,
}

pub fn write(ledger: &Ledger<'_>, stderr: &mut dyn Write) -> io::Result<()> {
    let ((chars, tokens), budget) = (ledger.totals(), ledger.settings.budget);
    let warnings = ledger.all_warnings().map(|(label, caution)| Warning {
        label,
        reason: caution.reason(),
        message: caution.to_string(),
    });
    let account = Account {
        version: VERSION,
        root: Label::of_path(ledger.jail.root().path()),
        chars,
        tokens,
        budget: Spending { limit: budget.limit, used: ledger.injection.used, unit: budget.unit },
        sources: ledger,
        warnings: warnings.collect(),
    };
    serde_json::to_writer(&mut *stderr, &account)?;
    writeln!(stderr)
}

/// Rows are made as they are written, since a large tree has many.
fn sources<S: Serializer>(ledger: &Ledger<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    let bases: Vec<Label> =
        ledger.jail.bases().iter().map(|base| Label::of_path(&base.path)).collect();
    serializer.collect_seq(ledger.injection.sources.iter().map(|Source { subject, outcome }| Row {
        reference: ledger.reference(subject),
        label: &subject.label,
        kind: subject.kind,
        tier: subject.tier,
        status: outcome.status(),
        chars: outcome.block().map_or(0, |block| block.chars),
        tokens: outcome.block().map_or(0, |block| block.tokens),
        base: subject.base.map(|base| base.of(&bases)),
        reason: outcome.reason(),
        message: outcome.message(),
    }))
}
