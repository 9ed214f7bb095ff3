//! Finds the definitions of a text, with their lines, by the rules of its [`Language`].
//!
//! `parser` makes a syntax tree within a fixed amount of work, and `walk` reads the definitions and
//! the `facts` off it. `brackets` and `recovery` confine the errors in it. `prefilter` tells from the bare text when
//! parsing would be wasted. The `keys` of data are read the same way. Where there is no
//! tree, `line_reader` gives the same from the looks of lines.

mod blocks;
mod brackets;
pub mod by_line;
mod cache;
mod facts;
mod head;
mod keys;
pub mod line_reader;
mod lookup;
mod name;
mod parser;
mod prefilter;
mod recovery;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BTreeSet;
use std::iter;
use std::sync::Arc;

pub use super::languages::Language;
pub use super::languages::definition::{Definition, Kind};
pub use facts::{Context, Facts, Variable};
pub use keys::{DataFormat, Keys};
pub use name::{Case, Name};
pub use parser::ParseError;

use crate::base::limits;
use crate::base::lines::{Lines, Runs};
use crate::base::nearest::likeness;

/// A closure of fewer lines says too little without the function around it.
const SELF_CONTAINED_LINES: u64 = 20;
const MAX_NEAREST: usize = 5;

/// What a name was found as, the better first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    Definition,
    Field,
}

impl Definition {
    fn opening(&self) -> Lines {
        let names_itself = self.signature.contains(self.name_line);
        Lines::one(if names_itself { self.name_line } else { self.signature.first })
    }

    /// What it adds to one reading of a broken text, against another. Values add nothing, since
    /// the variables of a broken function can pass for them.
    fn worth(&self, has_parent: bool) -> usize {
        let counts = !self.is_local && !matches!(self.kind, Kind::Value | Kind::Field);
        if counts { 1 + usize::from(has_parent) } else { 0 }
    }

    fn stands_alone(&self) -> bool {
        match self.kind {
            Kind::Function | Kind::Type => true,
            Kind::Closure => !self.is_local || self.lines.count() >= SELF_CONTAINED_LINES,
            Kind::Prototype | Kind::Value | Kind::Group => !self.is_local,
            Kind::Variant | Kind::Field => false,
        }
    }
}

/// The definitions of one text. A copy is cheap.
#[derive(Clone, Debug)]
pub struct Definitions {
    /// In order of their first lines, each after the one around it.
    all: Arc<[Definition]>,
    /// Names in lower case, sorted, each with its place in `all`.
    by_name: Arc<[(String, usize)]>,
    /// Sorted by name, in lower case. Their parents are in `all`.
    fields: Arc<[Definition]>,
    /// `None` unless the text is code that was parsed.
    facts: Option<Arc<Facts>>,
}

impl Definitions {
    /// A text is parsed once in a run, however often it is asked for.
    pub fn parse(language: Language, text: &str) -> Result<Self, ParseError> {
        cache::get_or_parse(language, text, || {
            let (found, facts) = read(language, text)?;
            Ok(Self { facts: facts.map(Arc::new), ..Self::new(found) })
        })
    }

    /// `found` is in order of first lines, each after the one around it.
    pub fn new(found: Vec<Definition>) -> Self {
        let (all, mut fields) = set_fields_apart(found);
        fields.sort_by_cached_key(|field| field.name.to_lowercase());
        let named = all.iter().enumerate().filter(|(_, found)| found.kind != Kind::Group);
        let mut by_name: Vec<_> = named.map(|(at, it)| (it.name.to_lowercase(), at)).collect();
        by_name.sort_unstable();
        Self { all: all.into(), by_name: by_name.into(), fields: fields.into(), facts: None }
    }

    /// Every definition, in the order of the text.
    pub fn iter(&self) -> impl Iterator<Item = &Definition> {
        self.all.iter().filter(|definition| definition.kind != Kind::Group)
    }

    /// Each definition of `name`, under the opening lines of those around it.
    pub fn find(&self, name: &Name, case: Case) -> Runs {
        let key = name.last().to_lowercase();
        let start = self.by_name.partition_point(|(other, _)| *other < key);
        let mut found = Vec::new();
        for (_, at) in self.by_name[start..].iter().take_while(|(other, _)| *other == key) {
            let definition = &self.all[*at];
            if name.matches(&definition.name, self.scopes(definition), case) {
                found.push(definition);
            }
        }
        // A forward declaration adds nothing to the body, but one in a class has the doc comment.
        if found.iter().any(|definition| definition.kind == Kind::Function) {
            found.retain(|it| it.kind != Kind::Prototype || it.parent.is_some());
        }
        found.into_iter().flat_map(|it| self.openings(it).chain([it.lines])).collect()
    }

    /// The definitions of `name`, or else its fields: many of those share a name with a method.
    pub fn find_or_field(&self, name: &Name, case: Case) -> Option<(Runs, Match)> {
        let defined = self.find(name, case);
        if !defined.is_empty() {
            return Some((defined, Match::Definition));
        }
        let fields = self.find_field(name, case);
        if fields.is_empty() { None } else { Some((fields, Match::Field)) }
    }

    fn find_field(&self, name: &Name, case: Case) -> Runs {
        let key = name.last().to_lowercase();
        let start = self.fields.partition_point(|field| field.name.to_lowercase() < key);
        let alike = self.fields[start..].iter().take_while(|it| it.name.to_lowercase() == key);
        let found = alike.filter(|field| name.matches(&field.name, self.scopes(field), case));
        found.flat_map(|field| self.openings(field).chain([field.lines])).collect()
    }

    /// The signature and the summary of each definition that is outside every function's body.
    pub fn outline(&self) -> Runs {
        let mut lines = Vec::new();
        for definition in self.all.iter().filter(|it| !it.is_local && it.kind != Kind::Variant) {
            lines.extend([definition.signature, Lines::one(definition.name_line)]);
            lines.extend(definition.summary.map(Lines::one));
        }
        lines.into_iter().collect()
    }

    /// The innermost definition that holds `line` and makes sense alone.
    pub fn holding(&self, line: u64) -> Option<&Definition> {
        let started = self.all.partition_point(|definition| definition.lines.first <= line);
        let latest = self.all[..started].last()?;
        let mut outwards = iter::once(latest).chain(self.around(latest));
        outwards.find(|definition| definition.lines.contains(line) && definition.stands_alone())
    }

    /// The opening line of each definition around `definition`, innermost first.
    pub fn openings(&self, definition: &Definition) -> impl Iterator<Item = Lines> {
        self.around(definition).map(Definition::opening)
    }

    /// The names in `files` that are most like one that was not found, best first.
    pub fn nearest(files: &[Self], name: &Name) -> Vec<String> {
        let wanted = name.last().to_lowercase();
        let wanted_scope = name.scope().map(str::to_lowercase);
        let mut scored = Vec::new();
        for (file, (key, at)) in
            files.iter().flat_map(|file| iter::repeat(file).zip(&*file.by_name))
        {
            let definition = &file.all[*at];
            let mut score = likeness(&wanted, key);
            let mut spelling = definition.name.clone();
            if let (Some(wanted), Some(scope)) = (&wanted_scope, file.scopes(definition).next()) {
                score += likeness(wanted, &scope.to_lowercase()) / 4.0;
                spelling = format!("{scope}.{spelling}");
            }
            scored.push((score, spelling));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        scored.dedup_by(|a, b| a.1 == b.1);
        scored.iter().take(MAX_NEAREST).map(|(_, spelling)| spelling.clone()).collect()
    }

    /// What can be typed for the definitions that are not local, as `name` and `Type.name`, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names = BTreeSet::new();
        for definition in self.iter().filter(|definition| !definition.is_local) {
            names.insert(definition.name.clone());
            if let Some(scope) = self.scopes(definition).next() {
                names.insert(format!("{scope}.{}", definition.name));
            }
        }
        names.into_iter().filter(|name| Name::parse(name).is_some()).collect()
    }

    fn around(&self, definition: &Definition) -> impl Iterator<Item = &Definition> {
        iter::successors(definition.parent, |&at| self.all.get(at)?.parent)
            .filter_map(|at| self.all.get(at))
    }

    /// The names that may qualify `definition`, innermost first.
    fn scopes<'a>(&'a self, definition: &'a Definition) -> impl Iterator<Item = &'a str> {
        let named = self.around(definition).filter(|outer| outer.kind != Kind::Group);
        let outer =
            named.flat_map(|outer| iter::once(&outer.name).chain(outer.owners.iter().rev()));
        definition.owners.iter().rev().chain(outer).map(String::as_str)
    }
}

fn read(language: Language, text: &str) -> Result<(Vec<Definition>, Option<Facts>), ParseError> {
    if text.len() as u64 > limits::PARSED_BYTES {
        return Err(ParseError::TooLarge);
    }
    let syntax = language.syntax();
    let grammar = (syntax.grammar)(text);
    let code = language.code(text);
    let source = (syntax.prepare)(&code).ok_or(ParseError::TooComplex)?;
    if syntax.is_data() && source.lines().count() > syntax.max_lines {
        let found = recovery::definitions(syntax, &grammar, &source, &[], &Lines::ALL.into());
        return Ok((found.ok_or(ParseError::TooComplex)?, None));
    }
    let tree = parser::parse(&grammar, &source)?;
    let mut reader = (!syntax.is_data()).then(|| facts::Reader::new(syntax, &source));
    let found = walk::definitions(syntax, &tree, &source, reader.as_mut());
    let facts = reader.map(|reader| reader.finish(text));
    if !tree.root_node().has_error() {
        return Ok((found, facts));
    }
    let (damaged, balanced) = (recovery::damage(&tree), brackets::balance(&tree, &source));
    drop(tree);

    // One stray bracket can hide all that follows it, and so can syntax that the grammar lacks.
    let without_strays = balanced.and_then(|balanced| {
        let tree = parser::parse(&grammar, &balanced).ok()?;
        Some(walk::definitions(syntax, &tree, &balanced, None))
    });
    let in_pieces = recovery::definitions(syntax, &grammar, &source, &found, &damaged);
    let mut best = without_strays.filter(|again| worth(again) > worth(&found)).unwrap_or(found);
    if let Some(again) = in_pieces
        && (worth(&again), value_count(&again)) > (worth(&best), value_count(&best))
    {
        best = again;
    }
    Ok((best, facts))
}

fn worth(definitions: &[Definition]) -> usize {
    definitions.iter().map(|definition| definition.worth(definition.parent.is_some())).sum()
}

fn value_count(definitions: &[Definition]) -> usize {
    definitions.iter().filter(|definition| definition.kind == Kind::Value).count()
}

/// Divides `found` into the rest and the fields. Parents are among the rest.
fn set_fields_apart(found: Vec<Definition>) -> (Vec<Definition>, Vec<Definition>) {
    let (mut rest, mut fields, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for mut definition in found {
        definition.parent = definition.parent.and_then(|parent| places[parent]);
        if definition.kind == Kind::Field {
            places.push(definition.parent);
            fields.push(definition);
        } else {
            places.push(Some(rest.len()));
            rest.push(definition);
        }
    }
    (rest, fields)
}
