//! The ledger is the account of a run on stderr: what went in, what did not, and what to try.

mod json;
mod text;

use std::io::{self, Write};

use crate::access::jail::Jail;
use crate::base::label::Label;
use crate::cli::exit::Exit;
use crate::cli::flags::LedgerFormat;
use crate::cli::output;
use crate::cli::settings::Settings;
use crate::model::candidate::{Index, Kind, Source, Subject, Token};
use crate::model::outcome::{Count, Outcome};
use crate::model::warning::{Caution, Warning};
use crate::render::Injection;
use crate::select::resolve::Rejections;

pub struct Ledger<'a> {
    pub injection: &'a Injection,
    pub tokens: &'a [Token],
    /// Those about the prompt. A source's own are in its block.
    pub warnings: &'a [Warning],
    pub jail: &'a Jail,
    pub settings: &'a Settings,
}

impl Ledger<'_> {
    pub fn exit(&self) -> Exit {
        let any =
            |test: fn(&Outcome) -> bool| self.injection.sources.iter().any(|s| test(&s.outcome));
        if any(|outcome| matches!(outcome, Outcome::Rejected)) {
            Exit::Rejected
        } else if self.settings.is_strict && any(Outcome::fails_strict) {
            Exit::Incomplete
        } else {
            Exit::Done
        }
    }

    pub fn write(&self) {
        let (exit, style) = (self.exit(), self.settings.ledger);
        if style.is_quiet && exit == Exit::Done {
            return;
        }
        output::to_stderr(|stderr| match (style.format, exit) {
            (LedgerFormat::Json, _) => json::write(self, stderr),
            (LedgerFormat::Text, Exit::Rejected) => self.write_rejection(stderr),
            (LedgerFormat::Text, Exit::Incomplete) => {
                text::write(self, stderr).and_then(|()| self.write_shortfall(stderr))
            }
            (LedgerFormat::Text, _) => text::write(self, stderr),
        });
    }

    fn write_rejection(&self, stderr: &mut dyn Write) -> io::Result<()> {
        let mut targets = self.injection.sources.iter().map(|source| &source.subject.label);
        let first = targets.next().cloned().unwrap_or_default();
        writeln!(
            stderr,
            "refinject: Refusing @file reference outside the project directory: \"@{first}\""
        )?;
        write!(stderr, "To allow its directory, pass --add-dir DIR")?;
        if first.as_str().starts_with('~') {
            write!(stderr, " and write the path without ~")?;
        }
        match self.settings.checks_every_at {
            true => writeln!(
                stderr,
                ". If it is prose, pipe it in as material: this format checks even \\@."
            )?,
            false => writeln!(stderr, ". If it is prose, write \\@ for @.")?,
        }
        match targets.count() as u64 {
            0 => Ok(()),
            more => writeln!(
                stderr,
                "Also refused: {}, which --ledger=json lists.",
                Count(more, "other reference")
            ),
        }
    }

    fn write_shortfall(&self, stderr: &mut dyn Write) -> io::Result<()> {
        let failures = self.injection.sources.iter().filter(|source| source.outcome.fails_strict());
        let failures = Count(failures.count() as u64, "source");
        writeln!(
            stderr,
            "refinject: {failures} did not go in whole, so --strict wrote nothing. See above for what to try."
        )
    }

    /// The characters and the estimated tokens that stdout gained.
    fn totals(&self) -> (u64, u64) {
        self.injection
            .blocks()
            .fold((0, 0), |(chars, tokens), block| (chars + block.chars, tokens + block.tokens))
    }

    fn all_warnings(&self) -> impl Iterator<Item = (&Label, &Caution)> {
        let of_sources = self.injection.sources.iter().flat_map(|Source { subject, outcome }| {
            outcome
                .block()
                .into_iter()
                .flat_map(|block| &block.cautions)
                .map(|caution| (&subject.label, caution))
        });
        self.warnings.iter().map(|warning| (&warning.label, &warning.caution)).chain(of_sources)
    }

    fn reference(&self, subject: &Subject) -> Option<Label> {
        subject.token.map(|token| Label::new(&token.of(self.tokens).text))
    }
}

/// The account of a run that read nothing, because these targets leave the jail.
pub fn of_rejections(Rejections(targets): Rejections) -> (Injection, Vec<Token>) {
    let source = |(token, target): (usize, &String)| Source {
        subject: Subject {
            token: Index::new(token),
            ..Subject::named(target, Kind::of_unfound(target))
        },
        outcome: Outcome::Rejected,
    };
    let sources = targets.iter().enumerate().map(source).collect();
    let tokens = targets.into_iter().map(|text| Token { text, span: 0..0 }).collect();
    (Injection { sources, ..Injection::default() }, tokens)
}
