//! Definitions by their indices, for following names from one to another.

use std::collections::HashSet;

use super::{Definition, Definitions, Facts, Kind};
use crate::base::lines::Lines;

impl Definition {
    /// A definition that was found by the looks of the line that names it. `parent` is an index.
    pub fn by_line(
        name: &str,
        kind: Kind,
        lines: Lines,
        name_line: u64,
        parent: Option<usize>,
    ) -> Self {
        Self { lines, parent, ..Self::on_line(name, kind, name_line) }
    }

    /// From the first word after the attributes up to the body.
    pub fn signature(&self) -> Lines {
        self.signature
    }

    pub fn name_line(&self) -> u64 {
        self.name_line
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Function | Kind::Closure)
    }
}

impl Definitions {
    pub fn as_slice(&self) -> &[Definition] {
        &self.all
    }

    /// The fields, each once for its type. One that a method assigns is its type's, not the method's.
    pub fn fields(&self) -> Vec<Definition> {
        let mut fields = self.fields.to_vec();
        fields.sort_by_key(|field| field.is_local);
        for field in fields.iter_mut().filter(|field| field.is_local) {
            let method = self.around(field).filter(|it| it.is_function()).last();
            if let Some(Definition { parent, owners, is_local, .. }) = method {
                (field.parent, field.owners, field.is_local) = (*parent, owners.clone(), *is_local);
            }
        }
        let mut seen = HashSet::new();
        fields.retain(|it| seen.insert((it.parent, it.owners.clone(), it.name.clone())));
        fields
    }

    pub fn facts(&self) -> Option<&Facts> {
        self.facts.as_deref()
    }

    /// The indices of the definitions that hold `line`, innermost first.
    pub fn enclosing(&self, line: u64) -> impl Iterator<Item = usize> + '_ {
        let latest = self.all.partition_point(|it| it.lines.first <= line).checked_sub(1);
        let outwards = std::iter::successors(latest, |&index| self.all[index].parent);
        outwards.filter(move |&index| self.all[index].lines.contains(line))
    }

    /// The definition directly around `definition`.
    pub fn parent(&self, definition: &Definition) -> Option<&Definition> {
        self.around(definition).find(|outer| outer.kind != Kind::Group)
    }

    /// The type or module that `definition` is a member of.
    pub fn owner<'a>(&'a self, definition: &'a Definition) -> Option<&'a str> {
        // The one "owner" of a Rust `impl` block is its trait.
        let own = definition.owners.last().filter(|_| definition.kind != Kind::Type);
        own.or(self.parent(definition).map(|outer| &outer.name)).map(String::as_str)
    }
}
