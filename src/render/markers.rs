//! The `markers` format of the Gemini relays, byte for byte: each reference is replaced by its
//! files, and files go in first come, first served.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::block::{self, Block, Meter};
use super::{Injection, MOST_NAMES, name_list};
use crate::access::jail::Jail;
use crate::base::decode;
use crate::base::parallel;
use crate::cli::settings::Settings;
use crate::load::{Loader, Start};
use crate::model::candidate::{Candidate, Kind, Source, Token};
use crate::model::outcome::{Outcome, Problem, Remark};

const MARKERS: [&str; 5] = ["BEGIN FILE", "END FILE", "TRUNCATED", "OMITTED", "UNREADABLE"];

/// A candidate's outcome if there is room for it.
struct Offer {
    outcome: Outcome,
    /// The bytes of content that it spends, and the room that it needs.
    cost: u64,
    needs: u64,
}

pub fn admit(candidates: Vec<Candidate>, jail: &Jail, settings: &Settings) -> Injection {
    let budget = settings.budget.limit;
    let (mut outcomes, mut room) = (Vec::with_capacity(candidates.len()), budget);
    while room > 0 && outcomes.len() < candidates.len() {
        let taken = AtomicU64::new(0);
        let is_enough = |offer: &Offer| {
            offer.cost > 0 && taken.fetch_add(offer.cost, Relaxed) + offer.cost >= room
        };
        let waiting = &candidates[outcomes.len()..];
        for Offer { outcome, cost, needs } in
            parallel::map_until(waiting, |c| offer(c, room, jail, settings), is_enough)
        {
            match room {
                0 => break,
                _ if needs > room => outcomes.push(Outcome::Dropped),
                _ => {
                    room -= cost;
                    outcomes.push(outcome);
                }
            }
        }
    }
    outcomes.extend(candidates[outcomes.len()..].iter().map(Candidate::unloaded_outcome));
    let sources = Source::zip(candidates, outcomes);
    let note = Meter::new(settings).block(footers(&sources, budget));
    Injection { sources, note, used: budget - room }
}

fn offer(candidate: &Candidate, room: u64, jail: &Jail, settings: &Settings) -> Offer {
    let free = |outcome| Offer { outcome, cost: 0, needs: 0 };
    let Candidate { subject, origin: Ok(origin) } = candidate else {
        return free(candidate.unloaded_outcome());
    };
    let loader = Loader { subject, origin, jail, settings };
    let Start { text, shown, size, least } = match loader.start(room) {
        Ok(Some(start)) => start,
        Ok(None) => return free(Outcome::Dropped),
        Err(problem) => return free(Outcome::of(problem, subject.tier)),
    };
    let meter = Meter::new(settings);
    let content = meter.escaped(block::defused(text.content.into(), "----- ", is_marker));
    let label = &subject.label;
    let (mut truncation, mut remarks) = (String::new(), text.remarks);
    if shown < size {
        truncation = format!(
            "\n----- TRUNCATED: {label} is {size} bytes, only the first {shown} are shown -----"
        );
        let whole_lines = decode::newlines(&content);
        let last = origin.lines().map(|lines| lines.last.to_string()).unwrap_or_default();
        let rest = format!(":{}-{last}", origin.first_line() + whole_lines);
        let rest = loader.reference(&rest).filter(|_| whole_lines > 0);
        remarks.push(Remark::Capped { size, shown, rest });
    }
    let framed = format!(
        "\n----- BEGIN FILE: {label} -----\n{content}{truncation}\n----- END FILE: {label} -----\n"
    );
    let block = Block { remarks, cautions: text.cautions, ..meter.block(framed) };
    let cost = content.len() as u64;
    Offer { outcome: Outcome::In(block.into()), cost, needs: cost.max(least) }
}

fn is_marker(rest: &str) -> bool {
    MARKERS.iter().any(|marker| rest.starts_with(marker))
}

fn footers(sources: &[Source], budget: u64) -> String {
    let footer = |cause: &str, is_listed: fn(&Source) -> bool| {
        let listed = sources.iter().filter(|source| is_listed(source));
        let total = listed.clone().count();
        let names = name_list(
            listed.take(MOST_NAMES).map(|source| source.subject.label.to_string()),
            total,
        );
        if total == 0 {
            String::new()
        } else {
            format!("\n----- {cause}; {total} file(s) not included: {names} -----\n")
        }
    };
    let omitted = format!("OMITTED: the {budget} byte inline budget was reached");
    footer(&omitted, |source| matches!(source.outcome, Outcome::Dropped))
        + &footer("UNREADABLE: files exist but could not be read", |source| {
            source.subject.kind == Kind::File
                && matches!(source.outcome, Outcome::Refused(Problem::Unreadable(..)))
        })
}

pub fn lay_out<'a>(
    prompt: &'a str,
    tokens: &[Token],
    injection: &'a Injection,
    meter: Meter,
) -> Vec<Cow<'a, str>> {
    let (mut pieces, mut written) = (Vec::new(), 0);
    for Source { subject, outcome } in &injection.sources {
        let Some(block) = outcome.block() else { continue };
        // A token gives way to the first of its blocks.
        if let Some(Token { span, .. }) =
            subject.token.map(|token| token.of(tokens)).filter(|t| t.span.end > written)
        {
            pieces.push(meter.escaped(prompt[written..span.start].into()));
            written = span.end;
        }
        pieces.push(block.text.as_str().into());
    }
    pieces.extend([meter.escaped(prompt[written..].into()), injection.note.text.as_str().into()]);
    pieces
}
