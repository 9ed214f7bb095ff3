//! The ledger for people: a headline, then a marked line for each thing worth knowing.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use super::{Ledger, Source, left_out};
use crate::access::reranker::Reranking;
use crate::base::label::Label;
use crate::base::wording::{Count, name_list};
use crate::budget::{Findings, NameCount, Rank};
use crate::model::candidate::{Tier, Why};
use crate::model::outcome::{Outcome, Shown};
use crate::rank::Reason;

/// How many lines of one sort show without `--verbose`.
const MAX_LINES: usize = 20;

#[derive(Clone, Copy)]
enum Mark {
    In,
    Out,
    Skipped,
    Warning,
}

impl Mark {
    fn symbol(self, is_coloured: bool) -> String {
        let (symbol, colour) = match self {
            Self::In => ('v', 32),
            Self::Out => ('x', 31),
            Self::Skipped => ('-', 2),
            Self::Warning => ('!', 33),
        };
        if is_coloured { format!("\x1b[{colour}m{symbol}\x1b[0m") } else { symbol.into() }
    }
}

pub fn write(ledger: &Ledger<'_>, stderr: &mut dyn Write, is_shortfall: bool) -> io::Result<()> {
    let is_coloured =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|v| v.is_empty());
    let most = if ledger.options.is_verbose { usize::MAX } else { MAX_LINES };
    let mut page = Page { ledger, stderr, is_coloured, most };
    page.headline()?;
    let mut shown =
        Vec::from_iter(ledger.sources().filter(|source| source.outcome.shown().is_some()));
    shown.sort_by_key(|source| source.place().filter(|_| !source.info.is_followed()));
    for sources in shown.chunk_by(are_listed_together) {
        page.went_in(sources)?;
    }
    page.capped(Mark::Out, left_out::groups(ledger).into_iter(), |group| group.line(ledger))?;
    let skips = Vec::from_iter(ledger.sources().filter(is_skipped_by_sweep));
    for sources in skips.chunk_by(have_one_origin) {
        page.skipped(sources)?;
    }
    if let Some(findings) = &ledger.plan.findings {
        page.findings(findings)?;
    }
    if let Some(&Reranking { request_chars, picked, .. }) = ledger.reranking {
        let (sent, picked) = (Count(request_chars, "character"), Count(picked, "place"));
        page.line(Mark::Skipped, format!("--rerank  was sent {sent}, and picked {picked}"))?;
    }
    page.capped(Mark::Warning, ledger.all_warnings().into_iter(), |(label, kind)| {
        format!("{label}  {kind}")
    })?;
    if let Some(advice) = &ledger.advice {
        page.line(Mark::Warning, advice)?;
    }
    if is_shortfall {
        let why = match ledger.plan.strict_failures() as u64 {
            0 if ledger.plan.is_empty() => "nothing went in".into(),
            0 => "--rerank got no reply of use".into(),
            failures => format!("{} did not go in whole", Count(failures, "source")),
        };
        writeln!(
            stderr,
            "refinject: {why}, so --strict wrote nothing. See above for what to try."
        )?;
    }
    Ok(())
}

struct Page<'a> {
    ledger: &'a Ledger<'a>,
    stderr: &'a mut dyn Write,
    is_coloured: bool,
    most: usize,
}

impl Page<'_> {
    fn count(&self, test: fn(&Outcome) -> bool) -> u64 {
        self.ledger.sources().filter(|source| test(source.outcome)).count() as u64
    }

    fn headline(&mut self) -> io::Result<()> {
        let sources = Count(self.count(|outcome| outcome.shown().is_some()), "source");
        let (chars, tokens) = self.ledger.totals();
        let percent = (self.ledger.plan.used * 100).div_ceil(self.ledger.options.budget.limit);
        write!(
            self.stderr,
            "Injected {sources}, {chars} characters total (about {tokens} tokens, {percent}% of the reference budget)"
        )?;
        if let Some(Findings { searched, .. }) = self.ledger.plan.findings {
            write!(self.stderr, ", from {} searched", Count(searched as u64, "file"))?;
        }
        match self.count(|outcome| matches!(outcome, Outcome::Dropped)) {
            0 => writeln!(self.stderr),
            dropped => writeln!(
                self.stderr,
                "; {} dropped for lack of budget",
                Count(dropped, "more source")
            ),
        }
    }

    /// Those of one reference. A source that was cut is listed even past the cap, unless it was
    /// ranked: then that is the rule.
    fn went_in(&mut self, sources: &[Source<'_>]) -> io::Result<()> {
        let mut unlisted = 0;
        for (index, &source) in sources.iter().enumerate() {
            match source.outcome.shown() {
                Some(shown) if index < self.most || (shown.is_cut() && source.rank.is_none()) => {
                    self.line(Mark::In, self.entry(source, shown))?
                }
                _ => unlisted += 1,
            }
        }
        self.and_more(Mark::In, unlisted)
    }

    fn entry(&self, Source { info, outcome, rank }: Source<'_>, shown: &Shown) -> String {
        let (jail, mut notes) = (self.ledger.jail, Vec::new());
        match info.base.map(|base| &jail.bases()[base.index()]) {
            Some(base) if base.is_current => {}
            Some(base) if base.path == jail.root().path() => {
                notes.push("from the project root".to_owned())
            }
            Some(base) => notes.push(format!("from {}", Label::of_path(&base.path))),
            None => {}
        }
        notes.extend(outcome.message(self.ledger.drop_wording()).or(rank.map(|_| "whole".into())));
        notes.extend(rank.map(reasons).unwrap_or_default());
        let entry =
            format!("{}  {} chars - about {} tokens", info.label, shown.chars, shown.tokens);
        if notes.is_empty() { entry } else { format!("{entry} ({})", notes.join("; ")) }
    }

    /// What one reference's sweep passed over.
    fn skipped(&mut self, skips: &[Source<'_>]) -> io::Result<()> {
        let Some(&first) = skips.first() else { return Ok(()) };
        let origin = left_out::origin(self.ledger, first);
        self.line(Mark::Skipped, format!("{origin}  skipped {}", left_out::summary(skips)))?;
        if self.ledger.options.is_verbose {
            for &source in skips {
                self.line(Mark::Skipped, left_out::explained(self.ledger, source))?;
            }
        }
        Ok(())
    }

    fn findings(&mut self, Findings { names, unmatched, .. }: &Findings) -> io::Result<()> {
        let (complete, short): (Vec<_>, Vec<_>) = names.iter().partition(|it| it.shown == it.uses);
        for (mark, names) in [(Mark::Skipped, complete), (Mark::Warning, short)] {
            self.capped(mark, names.into_iter(), |NameCount { name, uses, shown }| match uses {
                0 => format!("{name}  no line uses it"),
                _ => format!("{name}  used on {}, {shown} shown", Count(*uses as u64, "line")),
            })?;
        }
        if !unmatched.is_empty() {
            self.line(
                Mark::Warning,
                format!("No searched file holds {}", name_list(unmatched.iter(), 0)),
            )?;
        }
        Ok(())
    }

    fn capped<T>(
        &mut self,
        mark: Mark,
        mut items: impl Iterator<Item = T>,
        text: impl Fn(T) -> String,
    ) -> io::Result<()> {
        for item in items.by_ref().take(self.most) {
            self.line(mark, text(item))?;
        }
        self.and_more(mark, items.count())
    }

    fn and_more(&mut self, mark: Mark, more: usize) -> io::Result<()> {
        if more == 0 {
            Ok(())
        } else {
            self.line(mark, format!("and {more} more (--verbose lists them)"))
        }
    }

    fn line(&mut self, mark: Mark, text: impl Display) -> io::Result<()> {
        writeln!(self.stderr, "  {} {text}", mark.symbol(self.is_coloured))
    }
}

/// Why a ranked file is there: `defines tax_rate, VAT`, `calls total`, or the words that it matches.
fn reasons(rank: &Rank) -> Vec<String> {
    let words = name_list(rank.matched.iter(), 0);
    let mut groups: Vec<(&str, Vec<Label>)> = Vec::new();
    for reason in &rank.because {
        let (verb, name) = match reason {
            Reason::Place { is_changed: true } => ("changed here", None),
            Reason::Place { is_changed: false } => ("pointed at", None),
            Reason::Definition(name) => ("defines", Some(name)),
            Reason::Caller(name) => ("calls", Some(name)),
            Reason::Test(name) => ("tests", Some(name)),
            Reason::Words if words.is_empty() => continue,
            Reason::Words => ("matches", Some(&words)),
            Reason::Picked => ("picked", None),
            Reason::Tour => ("in the tour", None),
        };
        let names = name.map(|name| Label::new(name));
        match groups.iter_mut().find(|(other, _)| *other == verb) {
            Some((_, known)) => known.extend(names),
            None => groups.push((verb, Vec::from_iter(names))),
        }
    }
    if rank.because.is_empty() && !words.is_empty() {
        return vec![words];
    }
    let said =
        groups.into_iter().map(|(verb, names)| format!("{verb} {}", name_list(names.iter(), 0)));
    said.map(|said| said.trim_end().to_owned()).collect()
}

fn have_one_reference(a: &Source<'_>, b: &Source<'_>) -> bool {
    a.info.reference == b.info.reference
}

fn have_one_origin(a: &Source<'_>, b: &Source<'_>) -> bool {
    have_one_reference(a, b) && (a.info.why == Why::Untracked) == (b.info.why == Why::Untracked)
}

/// Ranked files make one list, whichever reference swept them in.
fn are_listed_together(a: &Source<'_>, b: &Source<'_>) -> bool {
    a.info.tier() == b.info.tier()
        && a.rank.is_some() == b.rank.is_some()
        && (a.rank.is_some() || have_one_reference(a, b))
}

fn is_skipped_by_sweep(source: &Source<'_>) -> bool {
    matches!((source.outcome, source.info.tier()), (Outcome::Skipped(_), Tier::Derived))
}
