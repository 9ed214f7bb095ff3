//! What to search for, given the prompt and what is named and piped with it.

use super::model::Context;
use super::query::task::{self, TASK_WORDS};
use super::query::terms::CodeName;
use super::query::{Query, trouble};
use super::seeds::Seed;
use super::select::Request;
use crate::base::lines::Lines;
use crate::code::names::Project;
use crate::tool_output::{diff, places};

/// How much of each named text, and how many lines of a failure, give words to search for.
const MAX_QUOTED_BYTES: usize = 16 << 10;
const MAX_FAILURE_LINES: usize = 4000;
/// The names of failing tests join the prompt while it stays this short, and so counts as its gist.
const MAX_GIST_BYTES: usize = 300;

pub struct Evidence {
    /// What is asked, and the text that says more about it.
    prompt: String,
    material: String,
    pub context: Context,
    /// Whether the prompt says anything beyond what is at hand.
    pub is_worth_a_search: bool,
    /// Whether the frames are of a program that ran, rather than of a compiler's error or a search's hits.
    pub has_run: bool,
    /// The names that the prompt writes as code.
    pub names: Vec<CodeName>,
    pub wants_every_use: bool,
    /// Whether the uses of those names are all that it asks for.
    pub wants_only_uses: bool,
}

impl Evidence {
    pub fn new(request: &Request, project: &Project, frames: &[Seed]) -> Self {
        let Request { piped, goal, .. } = *request;
        // Names lead from a diff to what it needs. Without names, its words must.
        let prompt = if goal.follows_names() {
            without_diffs(request.prompt)
        } else {
            request.prompt.into()
        };
        let own = Query::new(&prompt, "");
        let has_run = frames.iter().any(|frame| frame.is_in_test(project))
            || !frames.is_empty() && [piped, &prompt].into_iter().any(trouble::is_at_run_time);
        let (names, wants_every_use, says_more) = names_asked(&prompt, &own);
        let (context, material) = (own.context, String::new());
        let mut evidence = Self {
            prompt,
            material,
            context,
            is_worth_a_search: true,
            has_run,
            names,
            wants_every_use,
            wants_only_uses: wants_every_use && !says_more,
        };

        let has_code = !frames.is_empty()
            || request
                .at_hand
                .iter()
                .any(|it| !it.changed.is_empty() || is_named_code(project, it));
        let has_diff = [piped, request.diff].iter().any(|text| diff::read(text).next().is_some());
        if !goal.follows_names() {
            evidence.material = [piped, request.diff].join("\n");
        } else if has_run && (!piped.is_empty() || own.is_short) {
            evidence.add_failure(piped, project, frames);
        } else if !has_code && !has_diff && points_at_project(request) {
            let quoted = request.material.iter().map(|&text| {
                if text == piped {
                    text
                } else {
                    &text[..text.floor_char_boundary(MAX_QUOTED_BYTES)]
                }
            });
            evidence.material = Vec::from_iter(quoted).join("\n");
        } else if has_code || !request.material.is_empty() {
            let known = request.material.iter().copied().chain([TASK_WORDS]);
            evidence.is_worth_a_search = goal.fills() || !own.subjects_beyond(known).is_empty();
            evidence.context.is_beside = true;
        }
        evidence
    }

    /// `suggested` are the words of a reranker's reply.
    pub fn query(&self, suggested: &str) -> Query {
        let mut query = Query::with_suggested(&self.prompt, &self.material, suggested);
        if self.context.is_failure {
            // The name of a failing test does not make it a question about tests.
            query.asks.clear();
        }
        query
    }

    /// A failing test is evidence about the source: its name is the gist, and its code has the words.
    /// The frames of a trace have been followed, and most of their words are a test runner's.
    fn add_failure(&mut self, piped: &str, project: &Project, frames: &[Seed]) {
        let lines = Vec::from_iter(piped.lines());
        let (start, rest) = lines.split_at(lines.len().min(MAX_FAILURE_LINES / 2));
        let ends = start.iter().chain(&rest[rest.len().saturating_sub(MAX_FAILURE_LINES / 2)..]);
        let is_frame =
            |line: &str| line.starts_with([' ', '\t']) && !places::find(line).mentions.is_empty();
        let mut kept =
            Vec::from_iter(ends.copied().filter(|line| !is_frame(line) && !trouble::is_pass(line)));
        self.prompt = task::without_task_words(&self.prompt);
        for frame in frames.iter().filter(|frame| frame.is_in_test(project)) {
            let Some(source) = project.source(frame.file) else { continue };
            let opening = source.text_of(Lines::one(frame.lines.first)).trim();
            let title = source.function_at(frame.lines.last).map_or(opening, |it| &it.name);
            if self.prompt.len() + title.len() < MAX_GIST_BYTES {
                self.prompt.extend([" ", title]);
            }
            kept.push(source.text_of(frame.lines));
            kept.extend(frame.focus.map(|line| source.text_of(Lines::one(line))));
        }
        (self.material, self.context.is_failure) = (kept.join("\n"), true);
    }
}

fn is_named_code(project: &Project, at_hand: &super::AtHand) -> bool {
    let is_code =
        || crate::code::file_type::FileType::of(project.files[at_hand.file].path).is_code();
    !at_hand.named.is_empty() && is_code()
}

/// Whether material that is no code, such as a plan or a log, is about the project's.
fn points_at_project(request: &Request) -> bool {
    task::is_about_project(request.prompt) && !request.material.is_empty()
        || !trouble::first_reports(request.piped.as_bytes()).is_empty()
}

/// The names that the prompt writes, whether it wants all their uses, and whether it says more than them.
fn names_asked(prompt: &str, own: &Query) -> (Vec<CodeName>, bool, bool) {
    let mut names = own.code_names.clone();
    let written =
        own.code_names.iter().flat_map(|it| [it.owner.as_deref().unwrap_or_default(), &it.name]);
    let others = own.subjects_beyond(written.chain([TASK_WORDS]));
    // The one telling word of "who calls total?" is a name, though nothing marks it so.
    let says_more = others.len() > usize::from(names.is_empty());
    let wants_every_use = own.is_short && task::wants_every_use(prompt, says_more);
    if wants_every_use && !says_more {
        names.extend(others.iter().map(|term| CodeName { owner: None, name: term.typed.clone() }));
    }
    (names, wants_every_use, says_more)
}

fn without_diffs(text: &str) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for span in diff::read(text).flat_map(|section| [section.header, section.body]).flatten() {
        kept += text.get(from..span.bytes.start).unwrap_or_default();
        from = span.bytes.end;
    }
    kept + &text[from..]
}
