//! The ledger for programs. Scripts depend on these fields: add to them, but change none.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{Ledger, Source};
use crate::access::jail::{Jail, OpenError};
use crate::access::reranker::Reranking;
use crate::base::label::Label;
use crate::base::size::{Budget, Unit};
use crate::budget::NameCount;
use crate::model::candidate::{Kind, Tier};
use crate::model::outcome::{Shows, Status};
use crate::model::problem::Problem;
use crate::model::reason::Reason;
use crate::model::warning::{Warning, WarningKind};
use crate::rank;

const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(bound = "R: Iterator<Item = Row> + Clone")]
struct Account<'a, R> {
    version: u32,
    root: Label,
    chars: u64,
    tokens: u64,
    budget: Spending,
    /// Rows are made as they are written, since a large tree has many.
    #[serde(serialize_with = "as_list")]
    sources: R,
    warnings: Vec<WarningRow<'a>>,
    advice: Option<String>,
    searched: Option<usize>,
    names: Option<&'a [NameCount]>,
    unmatched: Option<&'a [Label]>,
    rerank: Option<&'a Reranking>,
}

#[derive(Serialize)]
struct Spending {
    limit: u64,
    used: u64,
    unit: Unit,
}

#[derive(Serialize)]
struct Row {
    reference: Option<Label>,
    label: Label,
    kind: Kind,
    tier: Tier,
    status: Status,
    chars: u64,
    tokens: u64,
    base: Option<Label>,
    reason: Option<&'static str>,
    message: Option<String>,
    shows: Option<Shows>,
    rank: Option<u32>,
    matched: Option<Box<[Label]>>,
    because: Option<Vec<Because>>,
}

#[derive(Serialize)]
struct Because {
    link: &'static str,
    name: Option<Label>,
}

impl Because {
    fn new(reason: &rank::Reason) -> Self {
        let (link, name) = match reason {
            rank::Reason::Place { .. } => ("place", None),
            rank::Reason::Definition(name) => ("definition", Some(name)),
            rank::Reason::Caller(name) => ("caller", Some(name)),
            rank::Reason::Test(name) => ("test", Some(name)),
            rank::Reason::Words => ("words", None),
            rank::Reason::Picked => ("picked", None),
            rank::Reason::Tour => ("tour", None),
        };
        Self { link, name: name.map(|name| Label::new(name)) }
    }
}

#[derive(Serialize)]
struct WarningRow<'a> {
    label: &'a Label,
    reason: &'static str,
    message: String,
}

pub fn write(ledger: &Ledger<'_>, stderr: &mut dyn Write) -> io::Result<()> {
    let sources = ledger.sources().map(|source @ Source { info, outcome, rank }| Row {
        reference: ledger.reference(info),
        label: info.label.clone(),
        kind: info.kind,
        tier: info.tier(),
        status: outcome.status(),
        chars: outcome.shown().map_or(0, |shown| shown.chars),
        tokens: outcome.shown().map_or(0, |shown| shown.tokens),
        base: info.base.map(|base| Label::of_path(&ledger.jail.bases()[base.index()].path)),
        reason: outcome.reason().map(Reason::word),
        message: outcome.message(ledger.drop_wording()),
        shows: source.shows(),
        rank: source.place(),
        matched: rank.map(|rank| rank.matched.clone()),
        because: rank
            .filter(|_| ledger.plan.findings.is_some())
            .map(|rank| rank.because.iter().map(Because::new).collect()),
    });
    let mut account =
        Account::new(ledger.jail, ledger.options.budget, sources, ledger.all_warnings());
    (account.chars, account.tokens) = ledger.totals();
    account.budget.used = ledger.plan.used;
    account.advice = ledger.advice.as_ref().map(ToString::to_string);
    account.rerank = ledger.reranking;
    if let Some(findings) = &ledger.plan.findings {
        account.searched = Some(findings.searched);
        (account.names, account.unmatched) =
            (Some(&findings.names[..]), Some(&findings.unmatched[..]));
    }
    account.write(stderr)
}

pub fn write_rejection(
    targets: &[String],
    warnings: &[Warning],
    jail: &Jail,
    budget: Budget,
    stderr: &mut dyn Write,
) -> io::Result<()> {
    let problem = Problem::Open(OpenError::OutsideRoot);
    let sources = targets.iter().map(|target| Row {
        reference: Some(Label::new(target)),
        label: Label::new(target),
        kind: Kind::of_unfound(target),
        tier: Tier::Named,
        status: Status::Rejected,
        chars: 0,
        tokens: 0,
        base: None,
        reason: Some(problem.reason().word()),
        message: Some(problem.to_string()),
        shows: None,
        rank: None,
        matched: None,
        because: None,
    });
    let warnings = warnings.iter().map(|warning| (&warning.label, &warning.kind)).collect();
    Account::new(jail, budget, sources, warnings).write(stderr)
}

impl<'a, R: Iterator<Item = Row> + Clone> Account<'a, R> {
    fn new(
        jail: &Jail,
        Budget { limit, unit }: Budget,
        sources: R,
        warnings: Vec<(&'a Label, &WarningKind)>,
    ) -> Self {
        let warnings = warnings.into_iter().map(|(label, kind)| WarningRow {
            label,
            reason: kind.reason(),
            message: kind.to_string(),
        });
        let (root, budget) =
            (Label::of_path(jail.root().path()), Spending { limit, used: 0, unit });
        Self {
            version: VERSION,
            root,
            chars: 0,
            tokens: 0,
            budget,
            sources,
            warnings: warnings.collect(),
            advice: None,
            searched: None,
            names: None,
            unmatched: None,
            rerank: None,
        }
    }

    fn write(&self, stderr: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer(&mut *stderr, self)?;
        writeln!(stderr)
    }
}

fn as_list<S: Serializer>(
    rows: &(impl Iterator<Item = Row> + Clone),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows.clone())
}
