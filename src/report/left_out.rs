//! The text ledger's words for what did not go in. Many sources may share one line.

use std::collections::BTreeMap;

use super::{Ledger, Source};
use crate::access::filter::{Refusal, SkipReason};
use crate::base::file_name;
use crate::base::label::Label;
use crate::base::wording::name_list;
use crate::formats::convert::Format;
use crate::model::candidate::{Tier, Why};
use crate::model::outcome::{DropWording, Outcome};
use crate::model::problem::Problem;
use crate::model::reason::Reason;

const MAX_SKIPPED_NAMES: usize = 10;
/// How many sources are named on a line that stands for many.
const MAX_NAMES: usize = 3;

/// The sorts of `x` line, in order. Refusals come first, so that nothing else can hide one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Named,
    Refused,
    Dropped,
    Mention,
}

/// The sources of one `x` line: a single one, a reference's dropped files, or all the mentions.
pub struct Group<'a> {
    sort: Sort,
    /// The best ranked, or else the first.
    some: Vec<Source<'a>>,
    count: usize,
}

pub fn groups<'a>(ledger: &Ledger<'a>) -> Vec<Group<'a>> {
    let mut by_sort: [Vec<Group<'a>>; 4] = Default::default();
    for source in ledger.sources() {
        let Some(sort) = Sort::of(source) else { continue };
        let groups = &mut by_sort[sort as usize];
        match groups.last_mut() {
            Some(last) if !ledger.options.is_verbose && last.takes(source) => last.add(source),
            _ => groups.push(Group { sort, some: vec![source], count: 1 }),
        }
    }
    by_sort.into_iter().flatten().collect()
}

impl Sort {
    fn of(source: Source<'_>) -> Option<Self> {
        match (source.outcome, source.info.tier()) {
            (Outcome::Shown(_) | Outcome::Unneeded, _) | (Outcome::Skipped(_), Tier::Derived) => {
                None
            }
            (Outcome::Skipped(Problem::Mention), Tier::Named) => Some(Self::Mention),
            (Outcome::Dropped, Tier::Derived) => Some(Self::Dropped),
            (_, Tier::Derived) => Some(Self::Refused),
            (_, Tier::Named) => Some(Self::Named),
        }
    }
}

impl<'a> Group<'a> {
    fn takes(&self, source: Source<'_>) -> bool {
        match self.sort {
            Sort::Named | Sort::Refused => false,
            Sort::Dropped => self.some[0].info.reference == source.info.reference,
            Sort::Mention => true,
        }
    }

    fn add(&mut self, source: Source<'a>) {
        let at = self.some.partition_point(|other| other.place() <= source.place());
        if at < MAX_NAMES {
            self.some.insert(at, source);
            self.some.truncate(MAX_NAMES);
        }
        self.count += 1;
    }

    pub fn line(&self, ledger: &Ledger<'_>) -> String {
        let (first, count) = (self.some[0], self.count);
        let names = name_list(self.some.iter().map(|source| &source.info.label), count);
        match self.sort {
            _ if count == 1 => explained(ledger, first),
            Sort::Mention => format!("{names}  not found, so taken for mentions"),
            _ => {
                let origin = origin(ledger, first);
                let DropWording { cause, advice } = ledger.drop_wording();
                format!("{origin}  {count} files {cause} ({names}). {advice}")
            }
        }
    }
}

/// What brought a derived source.
pub fn origin(ledger: &Ledger<'_>, source: Source<'_>) -> Label {
    let flag = match source.info.why {
        Why::Untracked => "--diff",
        _ if ledger.plan.findings.is_some() => "--auto",
        _ => "--follow",
    };
    ledger.reference(source.info).unwrap_or_else(|| Label::new(flag))
}

pub fn explained(ledger: &Ledger<'_>, Source { info, outcome, .. }: Source<'_>) -> String {
    format!(
        "{}  {}",
        info.full_name(ledger.references),
        outcome.message(ledger.drop_wording()).unwrap_or_default()
    )
}

/// `2 ignored, 1 secret (.env)`, and the next step.
pub fn summary(skips: &[Source<'_>]) -> String {
    let mut by_reason: BTreeMap<&str, Vec<&Label>> = BTreeMap::new();
    let mut advice = "";
    for Source { info, outcome, .. } in skips {
        let Outcome::Skipped(problem) = outcome else { continue };
        by_reason.entry(problem.reason().word()).or_default().push(&info.label);
        if let Problem::Filtered(Refusal::Skipped(
            SkipReason::GitIgnored | SkipReason::LockFile | SkipReason::Worktree,
        )) = problem
        {
            advice = ", and --no-ignore adds what ignore rules match";
        }
    }
    let mut binaries = by_reason.get(Reason::Binary.word()).into_iter().flatten();
    let convertible = binaries.find(|label| Format::of_extension(label.as_str()).is_some());
    let extension = convertible.map(|label| file_name::extension(label.as_str()));
    let converting = extension.map(|it| {
        format!(". A glob that ends in .{it} gives the text of such files, in text or json")
    });
    let mut counts = Vec::new();
    for (reason, labels) in by_reason {
        let mut count = format!("{} {reason}", labels.len());
        if [Reason::Secret.word(), Reason::TooLarge.word()].contains(&reason) {
            count +=
                &format!(" ({})", name_list(labels.iter().take(MAX_SKIPPED_NAMES), labels.len()));
        }
        counts.push(count);
    }
    format!("{}; --verbose lists them{advice}{}", counts.join(", "), converting.unwrap_or_default())
}
