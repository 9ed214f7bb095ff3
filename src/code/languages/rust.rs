//! Rust.

use tree_sitter::Node;

use super::definition::Kind::{Field, Function, Group, Type, Value, Variant};
use super::definition::{Definition, Kind};
use super::naming::{Manifest, Naming, Visibility, entries};
use super::node;
use super::syntax::{PLAIN, Rule, Syntax};
use crate::base::file_name::folder;
use crate::base::lines::Lines;
use crate::base::words::is_among;

pub(super) const RUST: Syntax = Syntax {
    name: "Rust",
    extensions: "rs",
    interpreters: "rust-script cargo",
    naming: &NAMING,
    grammar: |_| tree_sitter_rust::LANGUAGE.into(),
    rules: &[
        Rule::new(Function, "function_item function_signature_item"),
        Rule::new(Type, "struct_item enum_item union_item trait_item mod_item"),
        Rule::new(Type, "type_item associated_type macro_definition"),
        Rule::new(Type, "impl_item").found_by(implementing_type).owned_by("trait"),
        Rule::new(Value, "const_item static_item").even_in_functions(),
        Rule::new(Variant, "enum_variant"),
        Rule::new(Field, "field_declaration"),
        Rule::new(Group, "foreign_mod_item").named("extern_modifier"),
    ],
    attributes: "attribute_item",
    closures: "closure_expression",
    macro_calls: "macro_invocation",
    macro_items,
    keywords: "fn struct enum union trait mod type macro_rules impl for const static",
    inner_comments: &["//!", "/*!"],
    ..PLAIN
};

const NAMING: Naming = Naming {
    family: "Rust",
    comments: "// /*",
    visibility: Visibility::File,
    has_implicit_self: false,
    has_properties: false,
    variables: "let_declaration let_condition parameter closure_parameters for_expression match_pattern",
    imports: "use_declaration",
    import_words: "use",
    index_files: "mod lib main",
    standard_library: "std core alloc",
    manifests: &[("Cargo.toml", cargo_toml)],
    ..Naming::PLAIN
};

fn cargo_toml(text: &str) -> Option<Manifest> {
    let (toml, mut manifest) =
        (toml::from_str::<serde_json::Value>(text).ok()?, Manifest::default());
    let in_code = |name: &str| name.replace('-', "_");
    if let Some(name) = toml["lib"]["name"].as_str().or(toml["package"]["name"].as_str()) {
        let root = toml["lib"]["path"].as_str().map_or("src", folder);
        manifest.packages.push((in_code(name), root.to_owned()));
    }
    for table in
        [&toml["dependencies"], &toml["dev-dependencies"], &toml["workspace"]["dependencies"]]
    {
        for (name, source) in entries(table) {
            match source["path"].as_str() {
                Some(path) => manifest.aliases.push((in_code(name), format!("{path}/src"))),
                None => manifest.dependencies.push(in_code(name)),
            }
        }
    }
    Some(manifest)
}

/// The `Stack` of `impl Show for &mut Stack<T>`.
fn implementing_type<'t>(block: Node<'t>, _: &str) -> Vec<Node<'t>> {
    let inwards = std::iter::successors(block.child_by_field_name("type"), |outer| {
        let is_wrapper = is_among(outer.kind(), "reference_type pointer_type generic_type");
        outer.child_by_field_name("type").filter(|_| is_wrapper)
    });
    Vec::from_iter(inwards.take(node::MAX_DESCENT).last())
}

/// Braces nested deeper are not looked into, which bounds the recursion.
const MAX_DEPTH: usize = 12;
const QUALIFIERS: &str = "pub unsafe async extern default # !";

/// Adds a call such as `cfg_if!` or `bitflags!` and its items to `found`, if it has any. The grammar
/// gives only tokens there, and each macro bends the syntax its own way, so an item is known by its
/// keyword and ends at a `;` or with its braces.
fn macro_items(call: Node, text: &str, parent: Option<usize>, found: &mut Vec<Definition>) {
    let tokens = Vec::from_iter(call.children(&mut call.walk()));
    Items { text, found }.add_item(&tokens, parent, 0);
}

struct Items<'a> {
    text: &'a str,
    found: &'a mut Vec<Definition>,
}

impl<'a> Items<'a> {
    fn spelling(&self, token: Node) -> &'a str {
        node::spelling(token, self.text)
    }

    fn is_braces(&self, token: Node) -> bool {
        token.kind() == "token_tree" && self.spelling(token).starts_with('{')
    }

    fn add_all(&mut self, brackets: Node, parent: usize, depth: usize) {
        let tokens = Vec::from_iter(brackets.children(&mut brackets.walk()));
        let [opener, inside @ .., _] = &tokens[..] else { return };
        let (mut item, mut previous_line) = (Vec::new(), node::lines(*opener).last);
        let mut has_value = false;
        for &token in inside {
            // A comment at the end of a line is about what came before.
            if item.is_empty() && token.is_extra() && node::lines(token).first == previous_line {
                continue;
            }
            item.push(token);
            has_value |= is_among(self.spelling(token), "const static type");
            has_value &= !is_among(self.spelling(token), "fn impl struct enum trait");
            if self.spelling(token) == ";" || (self.is_braces(token) && !has_value) {
                self.add_item(&std::mem::take(&mut item), Some(parent), depth);
                (previous_line, has_value) = (node::lines(token).last, false);
            }
        }
        self.add_item(&item, Some(parent), depth);
    }

    fn add_item(&mut self, tokens: &[Node], parent: Option<usize>, depth: usize) {
        let code = Vec::from_iter(tokens.iter().copied().filter(|token| !token.is_extra()));
        let Some(keyword) = code.iter().position(|&token| !self.is_qualifier(token)) else {
            return;
        };
        let (head, last) = (&code[keyword..], code[code.len() - 1]);
        let body = head.iter().copied().rfind(|token| token.kind() == "token_tree");
        let (kind, name) = self.kind_and_name(head).unwrap_or((Kind::Group, head[0]));
        let name_line = node::lines(name).first;
        let has_body = kind != Kind::Value && self.is_braces(last);
        let signature_end = if has_body { node::lines(last).first } else { name_line };
        let mut comments = tokens.iter().take_while(|&&it| it != name).filter(|it| it.is_extra());
        let at = self.found.len();
        self.found.push(Definition {
            name: self.spelling(name).to_owned(),
            kind,
            lines: Lines { first: node::lines(tokens[0]).first, last: node::lines(last).last },
            is_local: false,
            owners: Vec::new(),
            signature: Lines { first: node::lines(head[0]).first, last: signature_end },
            name_line,
            summary: comments.find_map(|&comment| node::summary(comment, self.text)),
            parent,
        });
        match body {
            Some(body) if self.spelling(head[0]) == "enum" => self.add_variants(body, at),
            Some(_) if self.spelling(head[0]) == "macro_rules" => {}
            Some(body) if matches!(kind, Kind::Type | Kind::Group) && depth < MAX_DEPTH => {
                self.add_all(body, at, depth + 1);
            }
            _ => {}
        }
        if kind == Kind::Group && self.found.len() == at + 1 {
            self.found.pop();
        }
    }

    /// Brackets before the keyword belong to an attribute or to `pub`.
    fn is_qualifier(&self, token: Node) -> bool {
        is_among(self.spelling(token), QUALIFIERS)
            || token.kind() == "string_literal"
            || (token.kind() == "token_tree" && !self.is_braces(token))
    }

    fn kind_and_name<'t>(&self, head: &[Node<'t>]) -> Option<(Kind, Node<'t>)> {
        let mut rest = head[1..].iter().copied().filter(|&token| {
            !is_among(self.spelling(token), QUALIFIERS)
                && !is_among(self.spelling(token), "mut ref")
        });
        let (kind, name) = match (self.spelling(head[0]), rest.next()?) {
            ("const", next) if self.spelling(next) == "fn" => (Kind::Function, rest.next()?),
            ("const" | "static", name) => (Kind::Value, name),
            ("fn", name) => (Kind::Function, name),
            ("struct" | "enum" | "union" | "trait" | "mod" | "type" | "macro_rules", name) => {
                (Kind::Type, name)
            }
            ("impl", _) => (Kind::Type, self.implemented_type(&head[1..])?),
            _ => return None,
        };
        Some((kind, name)).filter(|_| name.kind() == "identifier")
    }

    /// The last name of an `impl` block's head that is outside all angle brackets.
    fn implemented_type<'t>(&self, head: &[Node<'t>]) -> Option<Node<'t>> {
        let (mut depth, mut name) = (0_usize, None);
        for &token in head.iter().take_while(|&&token| self.spelling(token) != "where") {
            if token.kind() == "identifier" && depth == 0 {
                name = Some(token);
            } else if !token.is_named() && self.spelling(token) != "->" {
                depth += self.spelling(token).matches('<').count();
                depth = depth.saturating_sub(self.spelling(token).matches('>').count());
            }
        }
        name
    }

    fn add_variants(&mut self, braces: Node, parent: usize) {
        let tokens = Vec::from_iter(braces.children(&mut braces.walk()));
        let [_, inside @ .., _] = &tokens[..] else { return };
        for variant in inside.split(|token| token.kind() == ",") {
            let name = variant.iter().find(|token| token.kind() == "identifier");
            let (Some(&name), Some(&last)) = (name, variant.last()) else { continue };
            let lines =
                Lines { first: node::lines(variant[0]).first, last: node::lines(last).last };
            let (name, line) = (self.spelling(name), node::lines(name).first);
            self.found.push(Definition {
                lines,
                parent: Some(parent),
                ..Definition::on_line(name, Kind::Variant, line)
            });
        }
    }
}
