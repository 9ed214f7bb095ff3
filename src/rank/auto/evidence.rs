//! What to search for, given what is named and piped, and whether to search at all.

use super::Request;
use crate::base::lines::Lines;
use crate::code::names::Project;
use crate::rank::chances;
use crate::rank::links::walk::Start;
use crate::rank::query::{Query, intent, trouble};
use crate::tool_output::places;

/// How much of each named text, and how many lines of a failure, give words to search for.
const MAX_QUOTED_BYTES: usize = 16 << 10;
const MAX_FAILURE_LINES: usize = 4000;
/// The names of failing tests join the prompt while it stays this short, and so counts as its subject.
const MAX_SUBJECT_BYTES: usize = 300;
/// A question of this many telling words gets the usual amount of code.
const USUAL_SUBJECTS: f32 = 7.0;

/// The query, and the factor on the chances of its matches. `own` is the prompt's query alone.
pub fn query(request: &Request, own: Query, project: &Project, frames: &[Start]) -> (Query, f32) {
    let Request { prompt, piped, material, .. } = request;
    if !piped.is_empty() && !frames.is_empty() {
        return (query_of_failure(request, own, project, frames), 1.0);
    }
    let has_code = request.at_hand.iter().any(|it| {
        !it.named.is_empty() && project.source(it.file).is_some() || !it.changed.is_empty()
    });
    let is_about_project = intent::is_about_project(prompt);
    if !has_code && (material.is_empty() || is_about_project && own.subject_count() > 1) {
        let amount = amount_needed(&own);
        return (own, amount);
    }
    if !has_code && (is_about_project || !trouble::first_reports(piped.as_bytes()).is_empty()) {
        let quoted = material.iter().map(|&text| {
            if text == *piped { text } else { &text[..text.floor_char_boundary(MAX_QUOTED_BYTES)] }
        });
        return (Query::new(prompt, &Vec::from_iter(quoted).join("\n")), 1.0);
    }
    let says_enough = own.subject_count() > 1 || !own.code_names.is_empty();
    let is_elsewhere =
        says_enough && !own.is_only_about(material.iter().copied().chain([intent::TASK_WORDS]));
    (own, if is_elsewhere || request.fills { chances::FOR_WORDS_BESIDE_CODE } else { 0.0 })
}

/// How much code a prompt needs, beside a usual question. A telling word may be a subject of its own,
/// but less and less often as a question grows past the usual.
fn amount_needed(query: &Query) -> f32 {
    if query.is_question {
        let ratio = query.subject_count() as f32 / USUAL_SUBJECTS;
        ratio.min(ratio.sqrt()).clamp(0.7, 2.0)
    } else if query.is_short {
        chances::FOR_WORDS_OF_CHANGE
    } else {
        chances::FOR_WORDS_OF_REPORT
    }
}

/// A failing test is evidence about the source: its name is the subject, and its code has the words.
/// The frames of a trace have been followed, and most of their words are a test runner's.
fn query_of_failure(request: &Request, own: Query, project: &Project, frames: &[Start]) -> Query {
    let lines = Vec::from_iter(request.piped.lines());
    let (start, rest) = lines.split_at(lines.len().min(MAX_FAILURE_LINES / 2));
    let ends = start.iter().chain(&rest[rest.len().saturating_sub(MAX_FAILURE_LINES / 2)..]);
    let is_frame =
        |line: &str| line.starts_with([' ', '\t']) && !places::find(line).mentions.is_empty();
    let mut evidence =
        Vec::from_iter(ends.copied().filter(|line| !is_frame(line) && !trouble::is_pass(line)));
    let mut subject = request.prompt.to_owned();
    for frame in frames {
        let Some(source) = project.source(frame.file).filter(|_| frame.is_in_test(project)) else {
            continue;
        };
        let holder =
            source.holder(frame.lines.last).map(|index| &source.definitions.as_slice()[index]);
        let opening = source.text_of(Lines::one(frame.lines.first)).trim();
        let title = holder.filter(|it| it.is_function()).map_or(opening, |it| &it.name);
        if subject.len() + title.len() < MAX_SUBJECT_BYTES {
            subject.extend([" ", title]);
        }
        evidence.push(source.text_of(frame.lines));
        evidence.extend(frame.focus.map(|line| source.text_of(Lines::one(line))));
    }
    Query {
        asks: Vec::new(),
        code_names: own.code_names,
        ..Query::new(&subject, &evidence.join("\n"))
    }
}
