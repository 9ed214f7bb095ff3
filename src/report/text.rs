//! The ledger for people: a headline, then a marked line for each thing worth knowing.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use super::Ledger;
use crate::access::filter::Bar;
use crate::base::label::Label;
use crate::model::candidate::{Source, Tier, Token};
use crate::model::outcome::{Count, Outcome, Problem};
use crate::render::Block;

/// How many lines of one sort show without `--verbose`.
const MOST_LINES: usize = 20;
const MOST_SECRET_NAMES: usize = 10;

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

pub fn write(ledger: &Ledger<'_>, stderr: &mut dyn Write) -> io::Result<()> {
    let is_coloured =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|v| v.is_empty());
    let most = if ledger.settings.ledger.is_verbose { usize::MAX } else { MOST_LINES };
    let mut page = Page { ledger, stderr, is_coloured, most };
    let by_reference =
        || ledger.injection.sources.chunk_by(|a, b| a.subject.token == b.subject.token);
    page.headline()?;
    by_reference().try_for_each(|sources| page.went_in(sources))?;
    page.stayed_out()?;
    by_reference().try_for_each(|sources| page.skipped(sources))?;
    page.capped(Mark::Warning, ledger.all_warnings(), |(label, caution)| {
        format!("{label}  {caution}")
    })
}

struct Page<'a> {
    ledger: &'a Ledger<'a>,
    stderr: &'a mut dyn Write,
    is_coloured: bool,
    most: usize,
}

impl Page<'_> {
    fn headline(&mut self) -> io::Result<()> {
        let injection = self.ledger.injection;
        let count = |test: fn(&Outcome) -> bool| {
            injection.sources.iter().filter(|s| test(&s.outcome)).count() as u64
        };
        let sources = Count(count(|outcome| outcome.block().is_some()), "source");
        let (chars, tokens) = self.ledger.totals();
        let percent = (injection.used * 100).div_ceil(self.ledger.settings.budget.limit);
        write!(
            self.stderr,
            "Injected {sources}, {chars} characters total (about {tokens} tokens, {percent}% of the reference budget)"
        )?;
        match count(|outcome| matches!(outcome, Outcome::Dropped)) {
            0 => writeln!(self.stderr),
            dropped => writeln!(
                self.stderr,
                "; {} dropped for lack of budget",
                Count(dropped, "more source")
            ),
        }
    }

    /// Those of one reference. A source that was cut is listed even past the cap.
    fn went_in(&mut self, sources: &[Source]) -> io::Result<()> {
        let mut unlisted = 0;
        let blocks = sources.iter().filter_map(|source| Some((source, source.outcome.block()?)));
        for (index, (source, block)) in blocks.enumerate() {
            if index < self.most || block.is_cut() {
                self.line(Mark::In, self.entry(source, block))?;
            } else {
                unlisted += 1;
            }
        }
        self.and_more(Mark::In, unlisted)
    }

    fn entry(&self, Source { subject, outcome }: &Source, block: &Block) -> String {
        let jail = self.ledger.jail;
        let base = subject.base.map(|base| base.of(jail.bases())).filter(|base| !base.is_current);
        let base = base.map(|base| match base.path == jail.root().path() {
            true => "from the project root".to_owned(),
            false => format!("from {}", Label::of_path(&base.path)),
        });
        let entry =
            format!("{}  {} chars - about {} tokens", subject.label, block.chars, block.tokens);
        match Vec::from_iter(base.into_iter().chain(outcome.message())).join("; ").as_str() {
            "" => entry,
            remarks => format!("{entry} ({remarks})"),
        }
    }

    /// Refusals come first, so that a long run of drops or mentions cannot hide one.
    fn stayed_out(&mut self) -> io::Result<()> {
        let rank = |Source { subject, outcome }: &Source| match (outcome, subject.tier) {
            (Outcome::In(_), _) | (Outcome::Skipped(_), Tier::Derived) => None,
            (Outcome::Skipped(_), Tier::Named) => Some(3),
            (Outcome::Dropped, Tier::Derived) => Some(2),
            (_, Tier::Derived) => Some(1),
            (_, Tier::Named) => Some(0),
        };
        let sources = &self.ledger.injection.sources;
        let ranked =
            (0..=3).flat_map(|wanted| sources.iter().filter(move |s| rank(s) == Some(wanted)));
        let tokens = self.ledger.tokens;
        self.capped(Mark::Out, ranked, |source| explained(source, tokens))
    }

    /// What one reference's sweep passed over.
    fn skipped(&mut self, sources: &[Source]) -> io::Result<()> {
        let skips: Vec<(&Source, &Problem)> = sources
            .iter()
            .filter_map(|source| match &source.outcome {
                Outcome::Skipped(problem) if source.subject.tier == Tier::Derived => {
                    Some((source, problem))
                }
                _ => None,
            })
            .collect();
        let Some(reference) =
            skips.first().and_then(|(source, _)| self.ledger.reference(&source.subject))
        else {
            return Ok(());
        };
        self.line(Mark::Skipped, format!("{reference}  skipped {}", summary(&skips)))?;
        let listed = skips.iter().filter(|_| self.ledger.settings.ledger.is_verbose);
        listed.into_iter().try_for_each(|(source, _)| {
            self.line(Mark::Skipped, explained(source, self.ledger.tokens))
        })
    }

    fn capped<T>(
        &mut self,
        mark: Mark,
        mut items: impl Iterator<Item = T>,
        text: impl Fn(T) -> String,
    ) -> io::Result<()> {
        items.by_ref().take(self.most).try_for_each(|item| self.line(mark, text(item)))?;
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

fn explained(Source { subject, outcome }: &Source, tokens: &[Token]) -> String {
    format!("{}  {}", subject.full_name(tokens), outcome.message().unwrap_or_default())
}

/// `2 ignored, 1 secret (.env)`, and the next step.
fn summary(skips: &[(&Source, &Problem)]) -> String {
    let mut by_reason: BTreeMap<&str, Vec<&Label>> = BTreeMap::new();
    for (source, problem) in skips {
        by_reason.entry(problem.reason()).or_default().push(&source.subject.label);
    }
    let counts = by_reason.into_iter().map(|(reason, labels)| match labels.len() {
        count if reason == Problem::Barred(Bar::Secret).reason() => {
            let names = labels.iter().take(MOST_SECRET_NAMES).map(ToString::to_string);
            format!("{count} {reason} ({})", crate::render::name_list(names, count))
        }
        count => format!("{count} {reason}"),
    });
    let is_liftable = |(_, problem): &(_, &Problem)| {
        matches!(problem, Problem::Barred(Bar::GitIgnored | Bar::LockFile))
    };
    let advice =
        if skips.iter().any(is_liftable) { ", and --no-ignore adds what git ignores" } else { "" };
    format!("{}; --verbose lists them{advice}", counts.collect::<Vec<_>>().join(", "))
}
