//! A seed is a place to follow names from. The first seeds are the code at hand: what the user has
//! named or written as code, and what a diff or an error points at.

use std::collections::HashSet;

use super::query::terms::CodeName;
use crate::base::file_name::{file_name, module_path};
use crate::base::lines::{Lines, Runs};
use crate::base::parallel;
use crate::base::words::{is_among, split};
use crate::code::definitions::{Case, Definition, Kind, Name};
use crate::code::file_type::FileType;
use crate::code::names::{DefinitionId, FLOOR, Meaning, Project, Source, Subject};
use crate::code::role::{File, Role};
use crate::tool_output::places;

/// Names are followed from this many lines at most, and to the users of this many definitions.
const MAX_LINES: u64 = 5000;
pub const MAX_SUBJECTS: usize = 64;
const MAX_FRAMES: usize = 24;
/// A frame outside any function is followed from the block around it, up to this many lines.
const MAX_BLOCK_LINES: u64 = 60;
const MAX_TESTED_FILES: usize = 10;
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

#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub file: usize,
    pub lines: Lines,
    /// The line that an error points at. Names on it count most, and those after it have not run.
    pub focus: Option<u64>,
    /// The seeds of one kind share a mass of about 1.
    pub mass: f32,
}

impl Seed {
    pub fn is_in_test(&self, project: &Project) -> bool {
        project.source(self.file).is_some_and(|source| source.is_in_test(self.lines.last))
    }
}

/// The function around each place that an error points at, the innermost frame first.
pub fn frames(project: &Project, at_hand: &[AtHand]) -> Vec<Seed> {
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

fn frames_of_file(project: &Project, at_hand: &AtHand) -> Vec<Seed> {
    let Some(source) = project.source(at_hand.file) else { return Vec::new() };
    let seed = |lines, focus| Seed { file: at_hand.file, lines, focus, mass: 1.0 };
    let mut frames = Vec::new();
    for &line in at_hand.mentioned.iter().take(MAX_FRAMES) {
        frames.push(seed(function_around(source, line), Some(line)));
    }
    for name in at_hand.tests.iter().take(MAX_FRAMES).filter_map(|name| Name::parse(name)) {
        if let Some(lines) = source.definitions.find(&name, Case::Exact).iter().last()
            && frames.iter().all(|frame| frame.lines != lines)
        {
            frames.push(seed(lines, None));
        }
    }
    frames
}

fn function_around(source: &Source, line: u64) -> Lines {
    let function = source.function_at(line).map(|it| it.lines);
    function.or_else(|| source.block_around(line, MAX_BLOCK_LINES)).unwrap_or(Lines::one(line))
}

/// The files of source that the files of `frames` are the tests of, by their names.
pub fn tested_files(files: &[File], frames: &[Seed]) -> Vec<usize> {
    let subject = |path: &str| {
        let words = split(file_name(module_path(path))).into_iter().map(str::to_ascii_lowercase);
        String::from_iter(words.filter(|word| !is_among(word, "test tests spec")))
    };
    let tests =
        frames.iter().map(|it| &files[it.file]).filter(|it| Role::of_path(it) == Role::Test);
    let subjects = Vec::from_iter(tests.map(|test| subject(test.path)));
    let is_tested =
        |file: &File| subjects.contains(&subject(file.path)) && Role::of_path(file) == Role::Source;
    let tested = (0..files.len()).filter(|&file| !subjects.is_empty() && is_tested(&files[file]));
    tested.take(MAX_TESTED_FILES).collect()
}

/// The definitions that a prompt may mean by the `names` that it writes as code, the surest first.
pub fn written(project: &Project, names: &[CodeName]) -> Vec<Meaning> {
    let asked = Vec::from_iter(unqualifying(names));
    let found = parallel::map_each(&asked, |CodeName { owner, name }| {
        // In "the `total` of `Cart`", any other name may be the owner.
        let others = names.iter().map(|other| other.name.as_str()).filter(|other| other != name);
        let owners = owner.as_deref().map_or(Vec::from_iter(others), |owner| vec![owner]);
        project.definitions_named(&owners, name, owner.is_some())
    });
    let mut meanings = found.concat();
    meanings.retain(|meaning| meaning.probability >= FLOOR);
    meanings.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    meanings
}

/// The runs that `of` gives of each file, up to a limit.
pub fn first_lines(at_hand: &[AtHand], of: fn(&AtHand) -> &Runs) -> Vec<(usize, Lines)> {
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

/// The definitions that have any of `lines`, outside tests.
pub fn subjects_on(project: &Project, lines: &[(usize, Lines)]) -> Vec<Subject> {
    let mut ids = Vec::new();
    for &(file, lines) in lines {
        let Some(source) = project.source(file) else { continue };
        for line in lines.first..=lines.last.min(source.lines.line_count()) {
            let Some(index) = source.holder(line) else { continue };
            let definition = &source.definitions.as_slice()[index];
            let is_blank = source.text_of(Lines::one(line)).trim().is_empty();
            if !is_blank && is_about(definition, lines) && !source.is_extension(definition) {
                ids.push(DefinitionId { file, index });
            }
        }
        ids.extend(source.members_on(lines).into_iter().map(|index| DefinitionId { file, index }));
    }
    let mut seen = HashSet::new();
    ids.retain(|&id| {
        seen.insert(id)
            && project.definition(id).is_some_and(|(source, it)| !source.is_in_test(it.name_line()))
    });
    ids.into_iter().filter_map(|id| project.subject(id)).take(MAX_SUBJECTS).collect()
}

/// A file that is named whole is used by its path and by its functions and types. Its fields, or the
/// attributes of a template, would bring all that has their everyday names.
pub fn ask_about_whole_files(project: &Project, at_hand: &[AtHand], subjects: &mut Vec<Subject>) {
    for AtHand { file, named, .. } in at_hand.iter().take(MAX_SUBJECTS) {
        let Some(source) = project.source(*file) else { continue };
        if named.line_count() >= source.lines.line_count() {
            let is_code = FileType::of(project.files[*file].path).is_code();
            let is_field =
                |index| source.definition(index).is_some_and(|it| it.kind == Kind::Field);
            subjects.retain(|it| it.file != *file || is_code && !it.index.is_some_and(is_field));
            subjects.insert(0, Subject::file(project.files[*file].path, *file));
        }
    }
}

/// The subjects of the `names` that a prompt writes: the definitions that are `written`, or else the
/// bare words.
pub fn subjects_named(project: &Project, names: &[CodeName], written: &[Meaning]) -> Vec<Subject> {
    let mut subjects = Vec::from_iter(written.iter().filter_map(|it| project.subject(it.id)));
    for name in unqualifying(names) {
        if subjects.iter().all(|it| it.name != name.name) {
            subjects.extend(project.subject_named(&name.name));
        }
    }
    subjects
}

/// `Cart.total` does not ask about all of `Cart`.
fn unqualifying(names: &[CodeName]) -> impl Iterator<Item = &CodeName> {
    names.iter().filter(|name| names.iter().all(|other| other.owner.as_ref() != Some(&name.name)))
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
