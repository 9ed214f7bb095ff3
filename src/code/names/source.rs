//! A source is one text file, read for its names: its definitions, its imports, its variables, and
//! which of its words are code.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::OnceLock;

use tree_sitter::Point;

use super::imports::{self, Import};
use super::modules::Target;
use crate::base::file_name::stem;
use crate::base::lines::{LineIndex, Lines, Runs};
use crate::code::definitions::line_reader::{self, Reader, STRING};
use crate::code::definitions::{Context, Definition, Definitions, Facts, Kind, Variable};
use crate::code::role::{File, Role};

pub struct Source {
    pub text: String,
    pub lines: LineIndex,
    pub definitions: Definitions,
    pub(super) file: usize,
    pub(super) reader: Reader,
    pub(super) is_test: bool,
    /// The text with spaces for its comments and [`STRING`] for its strings.
    pub(super) code: Vec<u8>,
    /// The fields, and last the file itself if it is a component.
    pub(super) members: Vec<Definition>,
    pub(super) names: Names,
}

/// What a source brings in and declares. Each list is in the order of the text.
#[derive(Default)]
pub(super) struct Names {
    pub imports: Vec<Import>,
    imported: HashMap<String, usize>,
    /// The line and the index of each definition of a name.
    pub defined: HashMap<String, Vec<(u64, usize)>>,
    pub variables: HashMap<String, Vec<Variable<usize>>>,
    /// What each import leads to, and all of those files.
    pub targets: OnceLock<(Vec<Target>, HashSet<usize>)>,
    pub default_export: OnceLock<Option<String>>,
    pub words: OnceLock<HashSet<u64>>,
}

impl Source {
    /// Whatever no parse of the text has given, with its `definitions`, is read by lines.
    pub fn new(index: usize, file: &File, text: String, definitions: Option<Definitions>) -> Self {
        let (reader, lines) = (Reader::of(file.path, &text), LineIndex::new(&text));
        let definitions = definitions.unwrap_or_else(|| Definitions::new(reader.declared(&text)));
        let all = Lines { first: 1, last: lines.line_count().max(1) };
        let mut members = definitions.fields();
        let itself = || Definition::by_line(stem(file.path), Kind::Function, all, 1, None);
        members.extend(reader.syntax.is_component.then(itself));
        let mut source = Self {
            members,
            is_test: Role::of_path(file) == Role::Test,
            definitions: definitions.clone(),
            code: text.as_bytes().to_vec(),
            names: Names::default(),
            file: index,
            text,
            lines,
            reader,
        };
        if let Some(facts) = definitions.facts() {
            source.take_facts(facts);
        } else {
            source.read_by_lines(&all.into());
            source.import_by_lines();
        }
        source.list_names();
        source
    }

    fn list_names(&mut self) {
        let mut defined = HashMap::<_, Vec<_>>::new();
        for item in self.items().filter(|it| it.kind != Kind::Group) {
            defined.entry(item.name.clone()).or_default().push((item.name_line(), item.index));
        }
        defined.values_mut().for_each(|it| it.sort_unstable());
        let Self { text, names, .. } = self;
        let is_global =
            |it: &Variable<_>| text.as_bytes()[it.declaration.clone()].starts_with(b"global ");
        names.variables.retain(|_, all| !all.iter().any(is_global));
        names.variables.values_mut().for_each(|all| all.sort_by_key(|it| it.name.start));
        names.imported = names.imports.iter().map(|it| it.local.clone()).zip(0..).collect();
        names.defined = defined;
    }

    fn take_facts(&mut self, facts: &Facts) {
        for (span, context) in &facts.spans {
            let (bytes, is_string) = (self.bytes(span), *context == Context::String);
            line_reader::fill(&mut self.code[bytes], if is_string { STRING } else { b' ' });
        }
        for Variable { name, declaration, scope } in &facts.variables {
            let [name, declaration, scope] = [name, declaration, scope].map(|it| self.bytes(it));
            self.add_variable(Variable { name, declaration, scope });
        }
        for statement in &facts.imports {
            self.names.imports.extend(imports::read(self, self.bytes(statement)));
        }
        if !facts.hidden.is_empty() {
            self.read_by_lines(&facts.hidden);
        }
    }

    fn bytes(&self, span: &Range<Point>) -> Range<usize> {
        let [start, end] = [span.start, span.end].map(|point| {
            let line = self.line(point.row as u64 + 1);
            line.end.min(line.start + point.column)
        });
        start..end.max(start)
    }

    fn add_variable(&mut self, variable: Variable<usize>) {
        let name = self.word(variable.name.start).to_owned();
        self.names.variables.entry(name).or_default().push(variable);
    }

    fn read_by_lines(&mut self, runs: &Runs) {
        let code = self.reader.code(&self.text);
        let is_markup = self.reader.syntax.is_component && self.is_parsed();
        for line in runs.iter().flat_map(|run| run.first..=run.last) {
            let bytes = self.line(line);
            // In a component's markup, the values of attributes are code.
            for at in bytes.clone().filter(|&at| code[at] != STRING || !is_markup) {
                self.code[at] = code[at];
            }
            if let Some(function) = self.function_at(line)
                && let Some(name) = self.reader.variable(&code[bytes.clone()])
            {
                let name = bytes.start + name.start..bytes.start + name.end;
                let scope = self.lines.bytes(function.lines);
                self.add_variable(Variable { name, declaration: bytes, scope });
            }
        }
    }

    fn import_by_lines(&mut self) {
        let mut end = 0;
        for line in 1..=self.lines.line_count() {
            let line = self.line(line);
            let text = self.text[line.clone()].trim_start();
            let start = line.end - text.len();
            let is_code = start >= end && self.context(start) == Context::Code;
            if is_code && self.reader.naming.opens_import(text) {
                let open = line.clone().find(|&at| b"({".contains(&self.code[at]));
                let close = open.and_then(|open| self.closing(open)).unwrap_or(start);
                end = self.line(self.lines.line_at(close)).end;
                self.names.imports.extend(imports::read(self, start..end));
            }
        }
    }

    /// The indices past [`Definitions::as_slice`] are those of the fields, and then of a component itself.
    pub fn definition(&self, index: usize) -> Option<&Definition> {
        let all = self.definitions.as_slice();
        all.get(index).or_else(|| self.members.get(index - all.len()))
    }

    pub(super) fn is_parsed(&self) -> bool {
        self.definitions.facts().is_some()
    }

    /// The index of the import that brings in `name`.
    pub(super) fn import_of(&self, name: &str) -> Option<usize> {
        self.names.imported.get(name).copied()
    }

    /// The bytes of a line.
    pub(super) fn line(&self, line: u64) -> Range<usize> {
        self.lines.bytes(Lines::one(line))
    }

    pub fn text_of(&self, lines: Lines) -> &str {
        &self.text[self.lines.bytes(lines)]
    }

    /// The innermost definition that holds `line` and is not inside a function.
    pub fn holder(&self, line: u64) -> Option<usize> {
        let all = self.definitions.as_slice();
        self.definitions.enclosing(line).find(|&index| {
            !all[index].is_local && !matches!(all[index].kind, Kind::Group | Kind::Variant)
        })
    }

    /// The [`holder`](Self::holder) of `line`, if that is a function.
    pub fn function_at(&self, line: u64) -> Option<&Definition> {
        self.definition(self.holder(line)?).filter(|it| it.is_function())
    }

    /// Whether `line` is in a file of tests, or in the `tests` module of a file of source.
    pub fn is_in_test(&self, line: u64) -> bool {
        let all = self.definitions.as_slice();
        self.is_test || self.definitions.enclosing(line).any(|index| all[index].name == "tests")
    }

    /// The line on which the brackets that open on `line` have closed again.
    pub fn statement_end(&self, line: u64) -> u64 {
        let opened = self.line(line).filter(|&at| b"([".contains(&self.code[at]));
        let last = opened.take(8).filter_map(|open| self.closing(open)).max();
        last.map_or(line, |close| self.lines.line_at(close))
    }

    /// The widest block of at most `most` lines that holds `line`, by indentation. A test that is a
    /// nameless callback is such a block, and no definition.
    pub fn block_around(&self, line: u64, most: u64) -> Option<Lines> {
        let indent = |line: u64| self.text_of(Lines::one(line)).find(|c: char| !c.is_whitespace());
        let (mut block, mut lines, mut depth) = (None, Lines::one(line), indent(line)?);
        while let Some(first) = (lines.last.saturating_sub(most).max(1)..lines.first)
            .rev()
            .find(|&it| indent(it).is_some_and(|it| it < depth))
        {
            depth = indent(first)?;
            let is_inside = |&line: &u64| indent(line).is_none_or(|it| it > depth);
            let end = (lines.last + 1..=self.lines.line_count() + 1)
                .take(most as usize)
                .find(|it| *it > self.lines.line_count() || !is_inside(it));
            let Some(end) = end.filter(|end| end - first <= most) else { break };
            let is_closed = self.text_of(Lines::one(end)).trim_start().starts_with(['}', ')', ']']);
            let last =
                if is_closed { end } else { (line..end).rev().find(|&it| indent(it).is_some())? };
            lines = Lines { first, last };
            block = Some(lines);
        }
        block
    }
}
