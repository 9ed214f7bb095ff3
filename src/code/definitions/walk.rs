//! One pass over a syntax tree that collects its definitions and its facts. Trees can be as deep as their text
//! is long, so the pass moves a cursor and never recurses.

use tree_sitter::{Node, Tree};

use super::{Definition, Kind, facts, head};
use crate::base::lines::Lines;
use crate::base::words::is_among;
use crate::code::languages::node;
use crate::code::languages::syntax::{Rule, Syntax};

/// Definitions nested deeper are left out, which bounds every climb to the outermost one.
const MAX_NESTING: usize = 64;

/// What a kind of node means to the walk.
#[derive(Clone, Default)]
struct Role {
    rules: Vec<&'static Rule>,
    is_comment: bool,
    is_attribute: bool,
    is_closure: bool,
    is_block: bool,
    is_macro_call: bool,
}

/// A node that the cursor is inside, and what holds for its children.
#[derive(Clone, Copy)]
struct Level<'t> {
    node: Node<'t>,
    definition: Option<usize>,
    nesting: usize,
    is_local: bool,
    /// Whether the variables that are declared in it end with it.
    opens_scope: bool,
    /// Whether it is or is in a comment, an attribute or a macro's call, where no rule applies.
    is_opaque: bool,
}

/// Comments and attributes on consecutive lines of their own. They belong to what comes next.
#[derive(Clone, Copy)]
struct Preamble {
    lines: Lines,
    summary: Option<u64>,
}

struct Walk<'t> {
    syntax: &'static Syntax,
    text: &'t str,
    levels: Vec<Level<'t>>,
    preamble: Option<Preamble>,
    /// The latest text that serves as a doc comment.
    docstring: Option<Node<'t>>,
    found: Vec<Definition>,
}

/// `facts` is told of every node on the way.
pub(super) fn definitions<'t>(
    syntax: &'static Syntax,
    tree: &'t Tree,
    text: &'t str,
    mut facts: Option<&mut facts::Reader<'t>>,
) -> Vec<Definition> {
    let roles = roles(syntax, &tree.language());
    let no_role = Role::default();
    let mut walk = Walk {
        syntax,
        text,
        levels: Vec::new(),
        preamble: None,
        docstring: None,
        found: Vec::new(),
    };
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        let level = walk.enter(node, roles.get(usize::from(node.kind_id())).unwrap_or(&no_role));
        if let Some(facts) = &mut facts {
            facts.enter(&cursor, level.opens_scope, walk.docstring);
        }
        if (facts.is_some() || !level.is_opaque) && cursor.goto_first_child() {
            walk.levels.push(level);
            continue;
        }
        loop {
            if let Some(facts) = &mut facts {
                facts.leave();
            }
            if cursor.goto_next_sibling() {
                break;
            } else if !cursor.goto_parent() {
                return walk.found;
            }
            walk.levels.pop();
        }
    }
}

/// The role of each kind of node, by its number.
fn roles(syntax: &'static Syntax, grammar: &tree_sitter::Language) -> Vec<Role> {
    let mut roles = vec![Role::default(); grammar.node_kind_count()];
    let mut assign = |kinds: &str, change: &dyn Fn(&mut Role)| {
        for kind in kinds.split_ascii_whitespace() {
            // Zero is the answer for a kind that only a related grammar has.
            let id = usize::from(grammar.id_for_node_kind(kind, true));
            if let Some(role) = roles.get_mut(id).filter(|_| id != 0) {
                change(role);
            }
        }
    };
    for rule in syntax.rules {
        assign(rule.nodes, &|role| role.rules.push(rule));
    }
    assign(syntax.attributes, &|role| role.is_attribute = true);
    assign(syntax.closures, &|role| role.is_closure = true);
    assign(syntax.blocks, &|role| role.is_block = true);
    assign(syntax.macro_calls, &|role| role.is_macro_call = true);
    for (id, role) in (0..).zip(&mut roles) {
        role.is_comment = grammar.node_kind_for_id(id).is_some_and(|it| it.ends_with("comment"))
            && grammar.node_kind_is_named(id);
    }
    roles
}

impl<'t> Walk<'t> {
    fn extend_preamble(&mut self, node: Node<'t>, role: &Role) {
        let mut lines = node::lines(node);
        let spelling = node::spelling(node, self.text);
        let is_about_file = spelling.starts_with("#!")
            || self.syntax.inner_comments.iter().any(|opening| spelling.starts_with(opening));
        let continues = self.preamble.is_some_and(|it| it.lines.last == lines.first);
        if is_about_file || !(continues || self.starts_line(node)) {
            return;
        }
        let summary = if role.is_comment {
            node::summary(node, self.text)
        } else {
            self.docstring_summary(node)
        };
        if !role.is_comment {
            // Unlike a comment, an attribute reaches over blank lines.
            let after = self.text.get(node.end_byte()..).unwrap_or_default();
            let space = &after[..after.len() - after.trim_start().len()];
            lines.last += space.matches('\n').skip(1).count() as u64;
        }
        self.preamble = Some(match self.preamble {
            Some(earlier) if earlier.lines.last + 1 >= lines.first => Preamble {
                lines: Lines { first: earlier.lines.first, last: lines.last },
                summary: earlier.summary.or(summary),
            },
            _ => Preamble { lines, summary },
        });
    }

    fn starts_line(&self, node: Node) -> bool {
        let before = self.text.get(..node.start_byte()).unwrap_or_default();
        let before = before.trim_end_matches([' ', '\t', '\u{feff}']);
        before.is_empty() || before.ends_with('\n')
    }

    /// Records what `node` defines, and gives what holds for its children.
    fn enter(&mut self, node: Node<'t>, role: &Role) -> Level<'t> {
        let level = match self.levels.last() {
            Some(outer) => Level { node, opens_scope: false, ..*outer },
            None => Level {
                node,
                definition: None,
                nesting: 0,
                is_local: false,
                opens_scope: false,
                is_opaque: false,
            },
        };
        if level.is_opaque {
            return level;
        } else if role.is_comment
            || (role.is_attribute && (self.syntax.is_attribute)(node, self.text))
        {
            self.extend_preamble(node, role);
        } else if role.is_macro_call {
            self.visit_macro_call(node);
        } else {
            return self.visit(level, role);
        }
        Level { is_opaque: true, ..level }
    }

    fn visit(&mut self, mut level: Level<'t>, role: &Role) -> Level<'t> {
        level.opens_scope = role.is_closure || role.is_block && !level.is_local;
        if level.nesting < MAX_NESTING
            && let Some(kind) = role.rules.iter().find_map(|rule| self.define(rule, level))
            && kind != Kind::Field
        {
            level.definition = self.found.len().checked_sub(1);
            level.nesting += 1;
            level.is_local |= kind.has_locals();
            level.opens_scope |= kind.has_locals() && kind != Kind::Closure;
        }
        level.is_local |= role.is_block || (role.is_closure && !self.is_module_wrapper(level));
        level
    }

    /// A call in a function or in a value makes an expression, and what it spells is not defined here.
    fn visit_macro_call(&mut self, call: Node) {
        let Some(&Level { definition: parent, nesting, is_local, .. }) = self.levels.last() else {
            return;
        };
        let is_in_value = parent.is_some_and(|parent| self.found[parent].kind == Kind::Value);
        if !is_local && !is_in_value && nesting < MAX_NESTING {
            (self.syntax.macro_items)(call, self.text, parent, &mut self.found);
        }
    }

    fn is_module_wrapper(&self, closure: Level) -> bool {
        let outer = self.levels.last().map(|outer| outer.node.kind());
        closure.definition.is_none()
            && outer.is_some_and(|kind| is_among(kind, self.syntax.module_wrappers))
    }

    fn define(&mut self, rule: &Rule, level: Level<'t>) -> Option<Kind> {
        let Level { node, is_local, definition: parent, .. } = level;
        let mut around = rule.within.iter().zip(self.levels.iter().rev());
        if (is_local && !rule.holds_in_functions)
            || !around.all(|(kinds, outer)| is_among(outer.node.kind(), kinds))
        {
            return None;
        }
        let names = head::names(self.syntax, rule, node, self.text);
        let mut signature = head::signature(self.syntax, rule.kind, node, names.first()?.line);
        let mut lines = (self.syntax.lines)(node);
        let outwards = self.levels.iter().rev().take(MAX_NESTING).map(|outer| outer.node);
        for wrapper in outwards.take_while(|outer| is_among(outer.kind(), self.syntax.wrappers)) {
            lines.first = node::lines(wrapper).first;
            signature.first = signature.first.min(head::first_code_line(self.syntax, wrapper));
        }
        let summary = self.attach_preamble(&mut lines, signature);
        let summary = self.docstring_summary(node).or(summary);
        for head::Named { name, owners, line: name_line } in names {
            let kind = rule.kind;
            self.found.push(Definition {
                name,
                kind,
                lines,
                is_local,
                owners,
                signature,
                name_line,
                summary,
                parent,
            });
        }
        Some(rule.kind)
    }

    /// Grows `lines` over the comments and attributes above them, and gives their summary.
    fn attach_preamble(&self, lines: &mut Lines, signature: Lines) -> Option<u64> {
        let preamble = self.preamble.filter(|it| it.lines.last + 1 >= lines.first);
        if let Some(preamble) = preamble {
            lines.first = lines.first.min(preamble.lines.first);
        }
        // Looking up a line needs the definitions in order.
        let earliest = self.found.last().map_or(1, |previous| previous.lines.first);
        lines.first = lines.first.max(earliest).min(signature.first);
        preamble?.summary
    }

    fn docstring_summary(&mut self, node: Node<'t>) -> Option<u64> {
        self.docstring = (self.syntax.docstring)(node, self.text);
        node::summary(self.docstring?, self.text)
    }
}
