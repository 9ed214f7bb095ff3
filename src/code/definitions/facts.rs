//! What a syntax tree says of the words in a text, beside its definitions: which are in comments,
//! strings and imports, and which are a function's own variables. The rules go by the customs of
//! naming nodes and fields that the grammars share.

use std::ops::Range;

use tree_sitter::{Node, Point, TreeCursor};

use crate::base::lines::{Lines, Runs};
use crate::base::words::is_among;
use crate::code::languages::node;
use crate::code::languages::syntax::Syntax;

/// What the kinds of string have in their names, and the kinds that have none of that.
const STRINGS: &str = "string heredoc nowdoc regex";
const OTHER_STRINGS: &str = "char_literal character_literal rune_literal sigil charlist text jsx_text \
    interpolated_string_expression";
/// What the kinds of node between a declaration and its names have in theirs.
const PATTERNS: &str =
    "pattern declarator expression_list variable_list variable_name assignment_statement";

/// Places are rows and columns, which neither CRLF nor a language's `prepare` moves far.
#[derive(Debug, Default)]
pub struct Facts {
    /// What is not code, in order.
    pub spans: Vec<(Range<Point>, Context)>,
    pub imports: Vec<Range<Point>>,
    pub variables: Vec<Variable<Point>>,
    /// The lines that the grammar was not shown, such as the bodies of C's functions.
    pub hidden: Runs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Context {
    #[default]
    Code,
    String,
    Comment,
}

/// A parameter, or a variable of a function.
#[derive(Clone, Debug)]
pub struct Variable<Place> {
    pub name: Range<Place>,
    /// What may give its type and its value.
    pub declaration: Range<Place>,
    pub scope: Range<Place>,
}

/// What a kind of node means here.
#[derive(Clone, Copy)]
struct Role {
    context: Context,
    /// Whether it is a piece of the string around it, and no code within that.
    is_in_string: bool,
    may_import: bool,
    declares: bool,
    /// Whether the names in it are declared, if it stands where a declared name may.
    is_pattern: bool,
    is_name: bool,
}

impl Role {
    fn of(syntax: &Syntax, kind: &str) -> Self {
        let has = |parts: &str| parts.split(' ').any(|part| kind.contains(part));
        let is_string = has(STRINGS) && !has("bitstring expression redirect interpolation")
            || is_among(kind, OTHER_STRINGS);
        let unless_comment = if is_string { Context::String } else { Context::Code };
        Self {
            context: if kind.ends_with("comment") { Context::Comment } else { unless_comment },
            is_in_string: has("content escape str_text _chars quote _start _end delimiter"),
            may_import: is_among(kind, syntax.naming.imports),
            declares: is_among(kind, syntax.naming.variables),
            is_pattern: has(PATTERNS),
            // `{ name }` takes a field apart, so it is a use of that field.
            is_name: is_among(kind, "identifier simple_identifier name"),
        }
    }
}

/// A node that the walk is inside, and what holds for its children.
#[derive(Clone, Copy, Default)]
struct Level<'t> {
    end: Point,
    context: Context,
    scope_end: Option<Point>,
    is_import: bool,
    /// The node that declares the names among its children.
    declaration: Option<Node<'t>>,
}

/// Is told of each node as the walk enters it and leaves it.
pub(super) struct Reader<'t> {
    syntax: &'static Syntax,
    /// What the grammar was given.
    text: &'t str,
    /// By the numbers of the kinds of node that have been met.
    roles: Vec<Option<Role>>,
    levels: Vec<Level<'t>>,
    /// Where the present context began.
    since: Point,
    facts: Facts,
}

impl<'t> Reader<'t> {
    pub fn new(syntax: &'static Syntax, text: &'t str) -> Self {
        Self {
            syntax,
            text,
            roles: Vec::new(),
            levels: Vec::new(),
            since: Point::default(),
            facts: Facts::default(),
        }
    }

    /// The string that holds `docstring` counts as a comment.
    pub fn enter(&mut self, cursor: &TreeCursor<'t>, opens_scope: bool, docstring: Option<Node>) {
        let (node, outer) = (cursor.node(), self.levels.last().copied().unwrap_or_default());
        let mut level = Level { declaration: None, ..outer };
        if node.is_named() && !node.is_error() && outer.context != Context::Comment {
            let role = self.role(node);
            level.end = node.end_position();
            level.scope_end = if opens_scope { Some(level.end) } else { outer.scope_end };
            let is_doc =
                || docstring.is_some_and(|it| node.byte_range().contains(&it.start_byte()));
            level.context = match role.context {
                _ if role.is_in_string => outer.context,
                Context::String if is_doc() => Context::Comment,
                context => context,
            };
            if role.may_import
                && !outer.is_import
                && self.syntax.naming.opens_import(node::spelling(node, self.text))
            {
                self.facts.imports.push(node.start_position()..level.end);
                level.is_import = true;
            }
            if !level.is_import {
                level.declaration = self.declare(cursor, role, outer);
            }
        }
        if level.context != outer.context {
            self.end_span(outer.context, node.start_position());
        }
        self.levels.push(level);
    }

    fn role(&mut self, node: Node) -> Role {
        let kind = usize::from(node.kind_id());
        self.roles.resize(self.roles.len().max(kind + 1), None);
        *self.roles[kind].get_or_insert_with(|| Role::of(self.syntax, node.kind()))
    }

    /// Records the variable that the node at `cursor` names, or gives the declaration of those in it.
    fn declare(
        &mut self,
        cursor: &TreeCursor<'t>,
        role: Role,
        outer: Level<'t>,
    ) -> Option<Node<'t>> {
        let node = cursor.node();
        let declaration = outer.declaration.filter(|_| {
            (role.is_name || role.is_pattern) && cursor.field_name().is_none_or(is_declared_field)
        });
        match (declaration, outer.scope_end) {
            (Some(declaration), _) if role.is_pattern => return Some(declaration),
            (Some(declaration), Some(scope_end)) => {
                // A bare name in a list of parameters has nothing to do with its neighbours' types.
                let own =
                    if declaration.kind().ends_with("parameters") { node } else { declaration };
                let body = own.child_by_field_name("body").map(|body| body.start_position());
                self.facts.variables.push(Variable {
                    name: node.start_position()..node.end_position(),
                    declaration: own.start_position()..body.unwrap_or(own.end_position()),
                    scope: node.start_position()..scope_end,
                });
            }
            _ => {}
        }
        Some(node).filter(|_| role.declares)
    }

    pub fn leave(&mut self) {
        let level = self.levels.pop().unwrap_or_default();
        if level.context != self.levels.last().map_or(Context::Code, |outer| outer.context) {
            self.end_span(level.context, level.end);
        }
    }

    fn end_span(&mut self, context: Context, end: Point) {
        if context != Context::Code {
            self.facts.spans.push((self.since..end, context));
        }
        self.since = end;
    }

    /// `whole` is the text before anything was hidden from the grammar.
    pub fn finish(self, whole: &str) -> Facts {
        let pairs = (1..).zip(whole.lines().zip(self.text.lines()));
        let hidden = pairs.filter(|(_, (own, shown))| own != shown && shown.trim().is_empty());
        Facts { hidden: hidden.map(|(line, _)| Lines::one(line)).collect(), ..self.facts }
    }
}

fn is_declared_field(field: &str) -> bool {
    is_among(field, "name pattern left declarator parameter item bound_identifier")
}
