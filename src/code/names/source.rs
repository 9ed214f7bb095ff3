//! A source is one text file, read for its names: its definitions, its imports, its variables, and
//! which of its words are code.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::OnceLock;

use tree_sitter::Point;

use super::by_lines::{self, Reader};
use super::imports::{self, Import};
use super::index::hash;
use super::modules::Target;
use crate::base::file_name::stem;
use crate::base::lines::{LineIndex, Lines, Runs};
use crate::base::words::{is_among, is_name_byte};
use crate::code::definitions::{Context, Definition, Definitions, Facts, Kind, Variable};
use crate::code::role::{File, Role};

/// What stands for each byte of a string in [`Source::code`].
pub const STRING: u8 = b'"';
/// Of more definitions of one name in one file, only this many are rivals.
const MAX_NAMESAKES: usize = 48;
const CONSTRUCTORS: &str = "__init__ __new__ constructor __construct init initialize";
/// What the body of a method holds when it is left to subtypes.
const EMPTY_BODY: &str = "pass raise NotImplementedError end";

pub struct Source {
    pub text: String,
    pub lines: LineIndex,
    pub definitions: Definitions,
    pub(super) reader: Reader,
    pub(super) is_parsed: bool,
    pub(super) is_test: bool,
    /// The text with spaces for its comments and [`STRING`] for its strings.
    pub(super) code: Vec<u8>,
    /// In the order of the text, and what each leads to.
    pub(super) imports: Vec<Import>,
    pub(super) targets: OnceLock<Vec<Target>>,
    pub(super) imported_files: OnceLock<HashSet<usize>>,
    import_by_local: HashMap<String, usize>,
    /// By name, and then in the order of the text.
    pub(super) variables: Vec<Variable<usize>>,
    /// The file itself, if it is a component.
    component: Option<Definition>,
    /// The indices of the definitions, by name and then by line.
    by_name: Vec<usize>,
    words: OnceLock<HashSet<u64>>,
    pub(super) default_export: OnceLock<Option<usize>>,
}

impl Source {
    /// Whatever no parse of the text has given, with its `definitions`, is read by lines.
    pub fn new(file: &File, text: String, definitions: Option<Definitions>) -> Self {
        let (reader, lines) = (Reader::of(file.path, &text), LineIndex::new(&text));
        let definitions = definitions.unwrap_or_else(|| reader.definitions(&text));
        let is_component = reader.language.is_some_and(|it| it.syntax().is_component);
        let all = Lines { first: 1, last: lines.line_count().max(1) };
        let mut source = Self {
            component: is_component
                .then(|| Definition::by_line(stem(file.path), Kind::Function, all, 1, None)),
            is_parsed: definitions.facts().is_some(),
            is_test: Role::of_path(file) == Role::Test,
            definitions: definitions.clone(),
            code: text.as_bytes().to_vec(),
            text,
            lines,
            reader,
            imports: Vec::new(),
            targets: OnceLock::new(),
            imported_files: OnceLock::new(),
            import_by_local: HashMap::new(),
            variables: Vec::new(),
            by_name: Vec::new(),
            words: OnceLock::new(),
            default_export: OnceLock::new(),
        };
        let statements = match definitions.facts() {
            Some(facts) => source.take_facts(facts),
            None => {
                source.read_by_lines(&all.into());
                reader.imports(&source.text, &source.code)
            }
        };
        for statement in statements {
            let keywords = reader.naming.import_words;
            imports::read(&source.text, &source.code, statement, keywords, &mut source.imports);
        }
        source.sort_by_name();
        source
    }

    /// Returns the statements that import.
    fn take_facts(&mut self, facts: &Facts) -> Vec<Range<usize>> {
        let offset = |point: Point| {
            let line = self.lines.bytes(Lines::one(point.row as u64 + 1));
            line.end.min(line.start + point.column)
        };
        let bytes = |it: &Range<Point>| offset(it.start)..offset(it.end).max(offset(it.start));
        for (span, context) in &facts.spans {
            let filler = if *context == Context::String { STRING } else { b' ' };
            by_lines::fill(&mut self.code[bytes(span)], filler);
        }
        self.variables.extend(facts.variables.iter().map(|it| Variable {
            name: bytes(&it.name),
            declaration: bytes(&it.declaration),
            scope_end: offset(it.scope_end),
        }));
        let statements = facts.imports.iter().map(bytes).collect();
        if !facts.hidden.is_empty() {
            self.read_by_lines(&facts.hidden);
        }
        statements
    }

    fn read_by_lines(&mut self, runs: &Runs) {
        let code = self.reader.code(&self.text);
        for line in runs.iter().flat_map(|run| run.first..=run.last) {
            let bytes = self.lines.bytes(Lines::one(line));
            // In a component's markup, the values of attributes are code.
            for at in bytes.clone().filter(|&at| code[at] != STRING || self.component.is_none()) {
                self.code[at] = code[at];
            }
            let holder = self.holder(line).and_then(|index| self.definition(index));
            if let Some(function) = holder.filter(|it| it.is_function() && it.name_line() < line) {
                let scope_end = self.lines.bytes(function.lines).end;
                self.variables.extend(self.reader.variable(&code, bytes, scope_end));
            }
        }
    }

    fn sort_by_name(&mut self) {
        let mut named = Vec::from_iter(self.all_definitions());
        named.retain(|(_, it)| it.kind != Kind::Group);
        named.sort_by_key(|(_, it)| (&it.name, it.name_line()));
        self.by_name = named.into_iter().map(|(index, _)| index).collect();
        let text = self.text.as_bytes();
        self.variables.sort_by_key(|it| (&text[it.name.clone()], it.name.start));
        let locals = self.imports.iter().enumerate().rev().map(|(at, it)| (it.local.clone(), at));
        self.import_by_local = locals.collect();
    }

    /// The indices past [`Definitions::as_slice`] are those of the fields, and then of a component itself.
    pub fn definition(&self, index: usize) -> Option<&Definition> {
        let (all, fields) = (self.definitions.as_slice(), self.definitions.fields());
        let component = self.component.as_ref().filter(|_| index == all.len() + fields.len());
        all.get(index).or_else(|| fields.get(index - all.len())).or(component)
    }

    pub(super) fn all_definitions(&self) -> impl Iterator<Item = (usize, &Definition)> {
        (0..).map_while(|index| Some((index, self.definition(index)?)))
    }

    /// The definitions of `name` with their indices, or those around `line` if there are very many.
    pub(super) fn named(
        &self,
        name: &str,
        line: u64,
    ) -> impl Iterator<Item = (usize, &Definition)> {
        let before = |line: u64| {
            let key = |&index: &usize| {
                self.definition(index).map(|it| (it.name.as_str(), it.name_line()))
            };
            self.by_name.partition_point(|index| key(index) < Some((name, line)))
        };
        let (start, end) = (before(0), before(u64::MAX));
        let first =
            before(line).saturating_sub(MAX_NAMESAKES / 2).min(end.saturating_sub(MAX_NAMESAKES));
        let near = self.by_name[first.max(start)..end].iter().take(MAX_NAMESAKES);
        near.filter_map(|&index| Some((index, self.definition(index)?)))
    }

    pub(super) fn defines(&self, name: &str) -> bool {
        self.named(name, 0).any(|(_, it)| !self.is_extension(it))
    }

    /// The index of the import that brings in `local`.
    pub(super) fn import_of(&self, local: &str) -> Option<usize> {
        self.import_by_local.get(local).copied()
    }

    /// Whether the code has `word` anywhere.
    pub(super) fn has_word(&self, word: &str) -> bool {
        let all = || {
            self.code
                .split(|&byte| !is_name_byte(byte))
                .filter(|it| !it.is_empty())
                .map(hash)
                .collect()
        };
        self.words.get_or_init(all).contains(&hash(word.as_bytes()))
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

    /// Whether `line` is in a file of tests, or in the `tests` module of a file of source.
    pub fn is_in_test(&self, line: u64) -> bool {
        let all = self.definitions.as_slice();
        self.is_test || self.definitions.enclosing(line).any(|index| all[index].name == "tests")
    }

    /// The line on which the brackets that open on `line` have closed again.
    pub fn statement_end(&self, line: u64) -> u64 {
        let opened =
            self.lines.bytes(Lines::one(line)).filter(|&at| b"([".contains(&self.code[at]));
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

    /// The indices of the constructors of the type at `index`.
    pub fn constructors(&self, index: usize) -> Vec<usize> {
        let all = self.definitions.as_slice();
        let inside = all
            .iter()
            .enumerate()
            .skip(index + 1)
            .take_while(|(_, it)| it.lines.first <= all[index].lines.last);
        let own = inside.filter(|(_, it)| {
            it.is_function() && self.definitions.owner(it) == Some(&all[index].name)
        });
        own.filter(|(_, it)| self.is_constructor(it)).map(|(at, _)| at).collect()
    }

    pub fn is_constructor(&self, definition: &Definition) -> bool {
        let owner = self.definitions.owner(definition);
        definition.is_function()
            && owner.is_some_and(|owner| {
                owner == definition.name || is_among(&definition.name, CONSTRUCTORS)
            })
    }

    /// Whether `definition` is a method whose body is left to the types that implement it.
    pub fn is_abstract(&self, definition: &Definition) -> bool {
        if self.definitions.parent(definition).is_none() || definition.kind != Kind::Function {
            return definition.kind == Kind::Prototype
                && self.definitions.parent(definition).is_some();
        }
        let (head, end) =
            (self.lines.bytes(definition.signature()), self.lines.bytes(definition.lines).end);
        let after = self.parameters(definition).map_or(head.start, |it| it.end.min(head.end));
        !self.code[after..head.end].iter().any(|byte| b"{=".contains(byte))
            && self.words(after..head.end).all(|word| word != "return")
            && self.words(head.end..end).all(|word| is_among(word, EMPTY_BODY))
            && !self.code[head.end..end.max(head.end)].contains(&b'{')
    }

    /// Whether `definition` only adds to a type that is defined elsewhere.
    pub fn is_extension(&self, definition: &Definition) -> bool {
        self.is_type_opened_by(definition, "impl extension")
    }

    /// Whether `definition` only groups names. A `module` that has methods may be mixed in or called.
    pub fn is_namespace(&self, definition: &Definition) -> bool {
        let has_method = || {
            let all = self.definitions.as_slice();
            let later = &all[all.partition_point(|it| it.name_line() <= definition.name_line())..];
            let mut inside = later.iter().take_while(|it| it.lines.first <= definition.lines.last);
            inside.any(|it| it.is_function() && self.definitions.parent(it) == Some(definition))
        };
        self.is_type_opened_by(definition, "namespace mod package")
            || self.is_type_opened_by(definition, "module") && !has_method()
    }

    fn is_type_opened_by(&self, definition: &Definition, keywords: &str) -> bool {
        let words = self.words(self.lines.bytes(Lines::one(definition.signature().first))).take(4);
        definition.kind == Kind::Type
            && words
                .take_while(|word| *word != definition.name)
                .any(|word| is_among(word, keywords))
    }
}
