//! An import is a statement by which a file names a module, or something in one. All dialects write
//! it in one of two ways: with a path in quotes, or with a path of words.

use super::tokens::{Token, TokenKind};
use crate::base::file_name::split_extension;
use crate::base::lines::Lines;
use crate::base::words::is_among;
use crate::code::file_type::FileType;

/// A longer statement is taken for something else.
const MAX_STATEMENT_TOKENS: usize = 2000;
const MAX_SEGMENTS: usize = 16;
/// Words that may stand before the keyword, or among the names, and name nothing.
const MODIFIERS: &str = "pub crate export global static type typeof const let var function from \
    await testable default";
const KEYWORDS: &str = "import from use using include include_once require require_once \
    require_relative source";

/// One name that a statement brings in, or all those of a module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Import {
    pub start: Start,
    /// The path of the module. A path of words may run on to something in the module.
    pub segments: Vec<String>,
    /// What is taken from the module, if the statement sets that apart from the path.
    pub member: Option<String>,
    /// What the importing file calls it. Empty for a wildcard.
    pub local: String,
    pub is_wildcard: bool,
    pub line: u64,
}

/// Where the path of an import starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// At the top of some package, which may be a library.
    #[default]
    Package,
    /// This many folders above that of the importing file.
    Folder(usize),
    /// This many modules above the importing one: Rust's `self` and `super`.
    Module(usize),
    /// At the top of the importing file's own package: Rust's `crate`, or a bundler's `@/`.
    Root,
}

/// The imports, and the lines of the statements that only import.
pub fn imports(code: &str, tokens: &[Token]) -> (Vec<Import>, Vec<Lines>) {
    let (mut found, mut statements, mut at) = (Vec::new(), Vec::new(), 0);
    while at < tokens.len() {
        let line = tokens[at].line();
        let mut length = tokens[at..].iter().take_while(|token| token.line() == line).count();
        if is_import(code, &tokens[at..]) {
            length = statement_length(&tokens[at..]);
            let statement = &tokens[at..at + length];
            let before = found.len();
            read_statement(code, statement, &mut found);
            if found.len() > before {
                statements.push(Lines { first: line, last: statement[length - 1].line() });
            }
        }
        at += length;
    }
    (found, statements)
}

/// Whether the statement that starts a line with `tokens` may import.
fn is_import(code: &str, tokens: &[Token]) -> bool {
    let first = tokens[0].text(code);
    let next = tokens.get(1);
    if first == "export" {
        let brace = tokens[1..].iter().find(|token| token.text(code) != "type");
        return brace.is_some_and(|token| token.is(b"{*"));
    }
    if matches!(first, "const" | "let" | "var") {
        let mut value = tokens.iter().take(MAX_SEGMENTS * 4).skip_while(|token| !token.is(b"=;"));
        let called = value.find(|token| token.is_word() && token.text(code) != "await");
        return called.is_some_and(|token| {
            matches!(token.text(code), "require" | "import")
                && token.line() <= tokens[0].line() + MAX_SEGMENTS as u64
        });
    }
    if matches!(first, "pub" | "#" | "@" | "global") {
        let line = tokens.iter().take(6).take_while(|token| token.line() == tokens[0].line());
        let keyword = line
            .filter(|token| token.is_word())
            .map(|token| token.text(code))
            .find(|word| !is_among(word, MODIFIERS) && *word != "super");
        return keyword.is_some_and(|word| is_among(word, KEYWORDS));
    }
    // `source = 1`, `from(x)` and `using (x)` are no imports.
    let is_statement = next.is_some_and(|next| {
        !matches!(next.kind, TokenKind::Sign(_))
            || next.is(b"{*\\") && first != "source"
            || next.is(b".") && !tokens[0].touches(*next)
            || next.is(b"(") && matches!(first, "import" | "require" | "require_once")
    });
    is_statement
        && matches!(first.as_bytes().first(), Some(b'i' | b'f' | b'u' | b'r' | b's'))
        && is_among(first, KEYWORDS)
}

fn statement_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().take(MAX_STATEMENT_TOKENS) {
        depth += token.nesting();
        let ends_line = tokens.get(at + 1).is_none_or(|next| next.line() > token.line());
        if depth <= 0 && (token.is(b";") || ends_line && !token.is(b"\\,")) {
            return at + 1;
        }
    }
    tokens.len().min(MAX_STATEMENT_TOKENS)
}

fn read_statement(code: &str, statement: &[Token], found: &mut Vec<Import>) {
    let is_literal = |token: &Token| token.kind == TokenKind::Literal;
    let line = statement[0].line();
    if let [_, keyword, open, path @ .., close] = statement
        && keyword.text(code) == "include"
        && open.is(b"<")
        && close.is(b">")
    {
        let path = String::from_iter(path.iter().map(|token| token.text(code)));
        found.push(Import { is_wildcard: true, line, ..of_quoted_path(&path) });
    } else if statement.iter().filter(|token| is_literal(token)).count() > 1
        && statement[1].is(b"(")
    {
        // Go lists its packages, one a line.
        for one in statement[2..].chunk_by(|a, b| a.line() == b.line()) {
            read_quoted(code, one, found);
        }
    } else if statement.iter().any(is_literal) {
        read_quoted(code, statement, found);
    } else if statement[0].text(code) != "export" {
        read_words(code, statement, found);
    }
}

/// `import a, { b as c } from "path"`, `const { b: c } = require("path")` or `#include "path"`.
fn read_quoted(code: &str, statement: &[Token], found: &mut Vec<Import>) {
    let Some(path) = statement.iter().position(|token| token.kind == TokenKind::Literal) else {
        return;
    };
    let mut module =
        Import { line: statement[0].line(), ..of_quoted_path(statement[path].text(code)) };
    if statement[0].text(code) == "require_relative" && module.start == Start::Package {
        module.start = Start::Folder(0);
    }
    let (before, mut is_in_braces, mut is_alias) = (found.len(), false, false);
    for token in &statement[..path] {
        let word = token.text(code);
        is_in_braces = (is_in_braces || token.is(b"{")) && !token.is(b"}");
        let is_name = token.is_word()
            && (is_in_braces && word != "type"
                || !is_among(word, MODIFIERS) && !is_among(word, KEYWORDS));
        if word == "as" || token.is(b":") {
            is_alias = is_in_braces;
        } else if is_name && let Some(last) = found[before..].last_mut().filter(|_| is_alias) {
            (last.local, is_alias) = (word.to_owned(), false);
        } else if is_name {
            let member = Some(word.to_owned()).filter(|_| is_in_braces);
            found.push(Import {
                member,
                local: word.to_owned(),
                line: token.line(),
                ..module.clone()
            });
        }
    }
    if found.len() == before {
        let local = module.segments.last().cloned().unwrap_or_default();
        found.push(Import { local, is_wildcard: true, ..module });
    }
}

fn of_quoted_path(path: &str) -> Import {
    let mut import = Import::default();
    for (at, segment) in path.split('/').take(MAX_SEGMENTS).enumerate() {
        match (segment, import.start) {
            ("@" | "~", _) if at == 0 => import.start = Start::Root,
            (".", Start::Package) => import.start = Start::Folder(0),
            ("..", Start::Package) => import.start = Start::Folder(1),
            ("..", Start::Folder(up)) => import.start = Start::Folder(up + 1),
            ("" | ".", _) => {}
            _ => import.segments.push(segment.to_owned()),
        }
    }
    if let Some(last) = import.segments.pop() {
        let stem = if FileType::of(&last).is_code() { split_extension(&last).0 } else { &last };
        import.segments.extend(Some(stem.to_owned()).filter(|stem| stem != "index"));
    }
    import
}

/// `use a::{b, c::d as e}`, `from .a import (b, c)`, `import a.b.*` or `using E = A.B`.
fn read_words(code: &str, statement: &[Token], found: &mut Vec<Import>) {
    let Some(keyword) = statement.iter().position(|token| is_among(token.text(code), KEYWORDS))
    else {
        return;
    };
    let mut current = Import::default();
    // The path that each open bracket, or Python's `from`, puts before the names in it.
    let mut prefixes = vec![current.clone()];
    let mut is_alias = false;
    for token in &statement[keyword + 1..] {
        let word = token.text(code);
        match token.kind {
            TokenKind::Word if word == "as" => is_alias = true,
            TokenKind::Word if std::mem::take(&mut is_alias) => current.local = word.to_owned(),
            TokenKind::Word if word == "import" => prefixes.push(current.clone()),
            TokenKind::Word => current.push(word, token.line()),
            TokenKind::Sign(b'.') if current.segments.is_empty() => {
                current.start =
                    Start::Folder(if let Start::Folder(up) = current.start { up + 1 } else { 0 });
            }
            TokenKind::Sign(b'=') => current.local = current.segments.pop().unwrap_or_default(),
            TokenKind::Sign(b'*') => (current.is_wildcard, current.line) = (true, token.line()),
            TokenKind::Sign(b'{') => prefixes.push(Import { line: 0, ..current.clone() }),
            TokenKind::Sign(sign @ (b',' | b'}')) => {
                found.extend(current.finished());
                if sign == b'}' && prefixes.len() > 1 {
                    prefixes.pop();
                }
                current = Import { line: 0, ..prefixes.last().cloned().unwrap_or_default() };
            }
            _ => {}
        }
    }
    found.extend(current.finished());
}

impl Import {
    /// Adds a word to the path.
    pub fn push(&mut self, word: &str, line: u64) {
        self.line = line;
        match (word, self.start) {
            ("self", _) if !self.segments.is_empty() => {}
            ("static" | "function", Start::Package) if self.segments.is_empty() => {}
            ("crate", _) => self.start = Start::Root,
            ("self", Start::Package) => self.start = Start::Module(0),
            ("super", Start::Module(up)) => self.start = Start::Module(up + 1),
            ("super", _) => self.start = Start::Module(1),
            _ if self.segments.len() < MAX_SEGMENTS => self.segments.push(word.to_owned()),
            _ => {}
        }
    }

    /// `None` if no word has been added to the prefix, as after a last comma.
    fn finished(mut self) -> Option<Self> {
        if self.local.is_empty() && !self.is_wildcard {
            self.local = self.segments.last()?.clone();
        }
        Some(self).filter(|import| import.line > 0)
    }

    /// The name that the imported thing has where it is defined.
    pub fn original(&self) -> &str {
        self.member.as_ref().or(self.segments.last()).map_or("", String::as_str)
    }
}
