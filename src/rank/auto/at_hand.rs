//! The code at hand is what the user has named, or what a diff or an error points at. This module
//! follows names from it.

use std::collections::HashSet;

use super::removed::Removed;
use crate::base::lines::{Lines, Runs};
use crate::code::definitions::{Case, Definition, Kind, Name};
use crate::code::names::{DefinitionId, Project, Reach, Source, Subject, SubjectKind};
use crate::rank::chances;
use crate::rank::links::walk::Start;
use crate::rank::links::{self, Detail, Link};
use crate::rank::passages::excerpt::Reason;
use crate::tool_output::places;

/// Names are followed from this many lines at most, and to the users of this many definitions.
const MAX_LINES: u64 = 5000;
const MAX_SUBJECTS: usize = 64;
const MAX_FRAMES: usize = 24;
/// A frame outside any function is followed from the block around it, up to this many lines.
const MAX_BLOCK_LINES: u64 = 60;
/// With at most this many definitions named, what they use comes in more detail.
const FEW_NAMED: usize = 3;
/// Any line of a type of at most this many lines is about the type.
const SMALL_TYPE_LINES: u64 = 30;

/// What is at hand of one file.
#[derive(Debug, Default)]
pub struct AtHand {
    pub file: usize,
    /// The lines that a reference names.
    pub named: Runs,
    /// The lines that a diff adds or changes.
    pub changed: Runs,
    /// The lines that errors or hits point at, in order, and the tests that they name.
    pub mentioned: Vec<u64>,
    pub tests: Vec<String>,
}

/// The function around each place that an error points at, the innermost frame first.
pub fn frames(project: &Project, at_hand: &[AtHand]) -> Vec<Start> {
    let pointed_at = at_hand.iter().filter(|it| !it.mentioned.is_empty() || !it.tests.is_empty());
    let mut frames = Vec::new();
    for one in pointed_at.take(MAX_FRAMES) {
        let mut of_file = frames_of_file(project, one);
        if places::is_innermost_last(project.files[one.file].path) {
            frames.splice(..0, of_file.into_iter().rev());
        } else {
            frames.append(&mut of_file);
        }
    }
    frames.truncate(MAX_FRAMES);
    for (depth, frame) in frames.iter_mut().enumerate() {
        // A test says what should have happened, however deep the trace is.
        frame.mass = if frame.is_in_test(project) { 1.0 } else { 2.0 / (2 + depth) as f32 };
    }
    let total: f32 = frames.iter().map(|frame| frame.mass).sum();
    for frame in &mut frames {
        frame.mass /= total;
    }
    frames
}

fn frames_of_file(project: &Project, at_hand: &AtHand) -> Vec<Start> {
    let Some(source) = project.source(at_hand.file) else { return Vec::new() };
    let start = |lines, focus| Start { file: at_hand.file, lines, focus, mass: 1.0 };
    let mut frames = Vec::new();
    for &line in at_hand.mentioned.iter().take(MAX_FRAMES) {
        frames.push(start(function_around(source, line), Some(line)));
    }
    for name in at_hand.tests.iter().take(MAX_FRAMES).filter_map(|name| Name::parse(name)) {
        if let Some(lines) = source.definitions.find(&name, Case::Exact).iter().last()
            && frames.iter().all(|frame| frame.lines != lines)
        {
            frames.push(start(lines, None));
        }
    }
    frames
}

fn function_around(source: &Source, line: u64) -> Lines {
    let holder = source.holder(line).map(|index| &source.definitions.as_slice()[index]);
    let function = holder.filter(|it| it.is_function()).map(|it| it.lines);
    function.or_else(|| source.block_around(line, MAX_BLOCK_LINES)).unwrap_or(Lines::one(line))
}

/// What a reader of an error needs whatever its cause: the block around each of the first frames, and
/// the definitions of the names on its line.
pub fn links_of_frames(project: &Project, frames: &[Start]) -> Vec<Link> {
    let mut links = Vec::new();
    for frame in frames {
        let used_on = |lines: Lines, chance: f32| {
            let (lines, chance) = ([(frame.file, lines)], chance * frame.mass);
            let few = chances::FEW_USED_ON_FRAME;
            links::definitions_used(project, &lines, Detail::CONTRACT, chance, few)
        };
        if frame.lines.count() <= MAX_BLOCK_LINES {
            let reason = Reason::Place { is_changed: false };
            links.extend(Link::to_lines(project, frame.file, frame.lines, frame.mass, reason));
        }
        if frame.is_in_test(project) {
            links.extend(used_on(frame.lines, chances::USED_BY_FAILING_TEST));
        }
        if let Some(line) = frame.focus {
            links.extend(used_on(Lines::one(line), chances::USED_ON_FRAME));
        }
    }
    links
}

/// What a diff's new lines use, and what uses the definitions that it changes or removes.
pub fn links_of_changes(project: &Project, at_hand: &[AtHand], removed: &[Removed]) -> Vec<Link> {
    let lines = first_lines(at_hand, |it| &it.changed);
    let (chance, few) = (chances::USED_BY_CHANGE, chances::FEW_USED_BY_CHANGE);
    let mut links = links::definitions_used(project, &lines, Detail::CONTRACT, chance, few);
    let taken_away = removed.iter().flat_map(|it| it.subjects(project));
    let (mut rare, gone): (Vec<_>, Vec<_>) =
        taken_away.partition(|it| it.kind == SubjectKind::Rare);
    let gone = gone.into_iter().take(MAX_SUBJECTS).map(|it| (it, chances::CALLER_OF_REMOVED));
    links.extend(links::callers(project, &Vec::from_iter(gone), Reach::Exhaustive));
    let mut subjects = subjects_on(project, &lines, chances::CALLER_OF_CHANGE);
    subjects.truncate(MAX_SUBJECTS);
    rare.extend(lines.iter().flat_map(|&(file, lines)| project.rare_subjects(file, lines)));
    let mut seen = HashSet::new();
    let rare = rare.into_iter().filter(|it| seen.insert(it.name.clone())).take(MAX_SUBJECTS);
    subjects.extend(rare.map(|it| (it, chances::CALLER_OF_CHANGE * chances::FOR_TYPE)));
    links.extend(links::callers(project, &subjects, Reach::Everywhere));
    links
}

/// What named lines use, and what uses the definitions among them. The more is named, the less each
/// name in it matters.
pub fn links_of_named(project: &Project, at_hand: &[AtHand], reach: Reach) -> Vec<Link> {
    let lines = first_lines(at_hand, |it| &it.named);
    let mut subjects = subjects_on(project, &lines, chances::CALLER_OF_NAMED);
    subjects.truncate(MAX_SUBJECTS);
    let count = subjects.len();
    for (_, chance) in &mut subjects {
        *chance /= (count as f32).powf(1.5);
    }
    let detail = if count <= FEW_NAMED { Detail::SHORT_BODY } else { Detail::CONTRACT };
    let (chance, few) = (chances::USED_BY_NAMED, chances::FEW_USED_BY_NAMED);
    let mut links = links::definitions_used(project, &lines, detail, chance, few);
    links.extend(links::callers(project, &subjects, reach));
    links
}

/// The runs that `of` gives of each file, up to a limit.
fn first_lines(at_hand: &[AtHand], of: fn(&AtHand) -> &Runs) -> Vec<(usize, Lines)> {
    let (mut left, mut lines) = (MAX_LINES, Vec::new());
    for one in at_hand {
        for Lines { first, last } in of(one).iter() {
            if left > 0 {
                let run = Lines { first, last: last.min(first.saturating_add(left - 1)) };
                left -= run.count();
                lines.push((one.file, run));
            }
        }
    }
    lines
}

/// The definitions that have any of `lines`, outside tests, each with the chance of its first caller.
fn subjects_on(project: &Project, lines: &[(usize, Lines)], chance: f32) -> Vec<(Subject, f32)> {
    let (mut seen, mut subjects) = (HashSet::new(), Vec::new());
    for &(file, lines) in lines {
        let Some(source) = project.source(file) else { continue };
        for index in
            source.members_on(lines).into_iter().filter(|_| !source.is_in_test(lines.first))
        {
            let subject = project
                .subject(DefinitionId { file, index })
                .filter(|_| seen.insert((file, index)));
            subjects.extend(subject.map(|it| (it, chance * chances::FOR_TYPE)));
        }
        for line in lines.first..=lines.last.min(source.lines.line_count()) {
            let Some(index) = source.holder(line) else { continue };
            let definition = &source.definitions.as_slice()[index];
            let is_blank = source.text_of(Lines::one(line)).trim().is_empty();
            if is_blank || !is_about(definition, lines) || source.is_extension(definition) {
                continue;
            }
            if seen.insert((file, index))
                && !source.is_in_test(line)
                && let Some(subject) = project.subject(DefinitionId { file, index })
            {
                let share = if definition.is_function() { 1.0 } else { chances::FOR_TYPE };
                subjects.push((subject, chance * share));
            }
        }
    }
    subjects.sort_by(|a, b| b.1.total_cmp(&a.1));
    subjects
}

/// Whether `lines`, which reach into `definition`, concern its users. A line between the methods of
/// a large type does not, unless the type's header is among them.
fn is_about(definition: &Definition, lines: Lines) -> bool {
    if definition.kind != Kind::Type || definition.lines.count() <= SMALL_TYPE_LINES {
        return true;
    }
    let header_end = definition.lines.last.min(definition.name_line() + 2);
    lines.contains(definition.name_line()) && lines.last >= header_end
}
