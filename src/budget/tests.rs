//! The policies, on sources that exist only in memory.

use std::sync::Mutex;

use super::*;
use crate::base::decode::Decoded;
use crate::base::size::FileCap;
use crate::model::candidate::{Kind, Origin, SourceInfo, Why};
use crate::model::outcome::Status::{self, Dropped, Injected, Truncated};
use crate::model::problem::Problem;

/// Records what it was asked for.
#[derive(Default)]
struct Memory(Mutex<Vec<String>>);

impl Load for Memory {
    fn load(&self, Candidate { info, origin }: &Candidate) -> Result<Document, Problem> {
        self.0.lock().unwrap().push(info.label.to_string());
        let Ok(Origin::Piped(piped)) = origin else { unreachable!() };
        Ok(Document::of_file(info.label.as_str(), &piped.text))
    }

    fn load_with_cap(&self, candidate: &Candidate, _: u64) -> Result<Document, Problem> {
        self.load(candidate)
    }

    fn file_cap(&self) -> FileCap {
        FileCap { bytes: u64::MAX, flag: "" }
    }

    fn skim(&self, candidate: &Candidate) -> Result<Option<Vec<u8>>, Problem> {
        Ok(Some(self.load(candidate)?.text().into()))
    }

    fn least_bytes(&self, _: &Candidate, _: u64) -> Result<u64, Problem> {
        Ok(0)
    }
}

/// The statuses of files `a`, `b`, … that have so many lines of ten bytes, and the order of loads.
fn planned(policy: Policy, why: Why, lines: &[usize]) -> (Vec<Status>, String) {
    let candidates = Vec::from_iter(('a'..).zip(lines).map(|(name, &lines)| Candidate {
        info: SourceInfo { why, ..SourceInfo::named(&name.to_string(), Kind::File) },
        origin: Ok(Origin::Piped(Decoded { text: "123456789\n".repeat(lines), loss: None }.into())),
    }));
    let loader = Memory::default();
    let planner = Planner {
        prompt: "",
        root: "/".as_ref(),
        candidates: &candidates,
        references: &[],
        loader: &loader,
        renderer: Renderer::PLAIN,
        budget: 1000,
        reranker: None,
    };
    let plan = planner.plan(policy);
    assert!(plan.used <= 1000);
    (plan.outcomes.iter().map(Outcome::status).collect(), loader.0.into_inner().unwrap().concat())
}

#[test]
fn named_sources_are_cut_without_being_read_again() {
    assert_eq!(
        planned(Policy::InOrder, Why::Named, &[90, 1, 90, 90]),
        (vec![Truncated, Injected, Truncated, Truncated], "abcd".into())
    );
}

#[test]
fn files_behind_the_cut_off_are_not_opened() {
    assert_eq!(
        planned(Policy::InOrder, Why::Swept, &[30, 30, 30, 1]),
        (vec![Injected, Injected, Dropped, Dropped], "abc".into())
    );
}

#[test]
fn a_relay_tries_later_files_until_the_budget_is_exactly_spent() {
    assert_eq!(
        planned(Policy::FirstFit, Why::Swept, &[60, 50, 40, 0]),
        (vec![Injected, Dropped, Injected, Dropped], "abc".into())
    );
}

#[test]
fn fit_cuts_nothing_that_fits_and_shortens_only_the_largest() {
    assert_eq!(planned(Policy::Choose(Goal::Fit), Why::Named, &[60, 1]).0, [Injected, Injected]);
    assert_eq!(planned(Policy::Choose(Goal::Fit), Why::Named, &[900, 20]).0, [Truncated, Injected]);
}
