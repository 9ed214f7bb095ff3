//! A definition is a named piece of source code: a function, method, type, constant, macro or module.

use crate::base::lines::Lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    /// A function that is the value of a variable or a property.
    Closure,
    /// The declaration of a C or C++ function whose body is elsewhere.
    Prototype,
    /// A type, a module, or a block that adds to a type.
    Type,
    /// A constant, a macro, a property, or a variable outside any function.
    Value,
    /// A case of an enum. It can be asked for, but outlines leave it out.
    Variant,
    /// Nameless brackets around definitions, such as Go's `const (`.
    Group,
    /// A field, or another name too slight to be listed. Only a search for fields sees it.
    Field,
}

impl Kind {
    pub const fn is_variable(self) -> bool {
        matches!(self, Self::Value | Self::Prototype | Self::Group | Self::Field)
    }

    pub fn has_locals(self) -> bool {
        matches!(self, Self::Function | Self::Closure | Self::Prototype)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    pub kind: Kind,
    /// All of it, with its doc comment, attributes and decorators.
    pub lines: Lines,
    /// Whether it is inside a function's body.
    pub is_local: bool,
    /// The types that it names as its own, outermost first: a Go receiver, or C++'s `Type::`.
    pub(in crate::code) owners: Vec<String>,
    pub(in crate::code) signature: Lines,
    /// This follows the body in a `typedef`, and is otherwise part of the signature.
    pub(in crate::code) name_line: u64,
    /// The first line of its doc comment that has words in it.
    pub(in crate::code) summary: Option<u64>,
    pub(in crate::code) parent: Option<usize>,
}

impl Definition {
    /// One that is all on `line`, at the top of its file.
    pub fn on_line(name: &str, kind: Kind, line: u64) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            lines: Lines::one(line),
            is_local: false,
            owners: Vec::new(),
            signature: Lines::one(line),
            name_line: line,
            summary: None,
            parent: None,
        }
    }
}
